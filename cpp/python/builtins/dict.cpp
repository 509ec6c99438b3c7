// The constructor and methods of dict, with Python 2's `iteritems` and `has_key`.
#include <algorithm>

#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

// Adds the items of a dict or a collection of pairs, if that can run no Python.
bool update_natively(Vm& vm, Dict& self, const Value& source) {
  if (const Dict* other = source.as<Dict>()) {
    for (const Dict::Entry& entry : *other) {
      if (self.size() > 0 && !is_plain(entry.key)) return false;
    }
    if (other != &self) self.update(*other);
    return true;
  }
  if (!is_collection(source)) return false;
  const std::vector<Value> pairs = to_vector(vm, source);
  const auto is_plain_pair = [](const Value& pair) {
    const std::vector<Value>* items = sequence_items(pair);
    return items != nullptr && items->size() == 2 && is_plain(items->front());
  };
  if (!std::ranges::all_of(pairs, is_plain_pair)) return false;
  for (const Value& pair : pairs)
    self.set(sequence_items(pair)->front(), sequence_items(pair)->back());
  return true;
}

Value dict_new(Vm& vm, const Args& args) { return vm.make_as<Dict>(args.cls()); }

Value dict_update(Vm& vm, const Args& args) {
  Dict& self = args.self<Dict>();
  if (args.size() > 2) {
    throw Error("TypeError", cat("dict expected at most 1 argument, got ", args.size() - 1));
  }
  if (args.size() == 2 && !update_natively(vm, self, args[1])) {
    return vm.tail_call(kTwins, "update_dict", args);
  }
  for (size_t i = 0; i < args.keyword_count(); ++i) {
    self.set_name(args.keyword_name(i), args.keyword_value(i));
  }
  return Value::none();
}

Value dict_get(Vm& /*vm*/, const Args& args) {
  Dict& self = args.self<Dict>();
  args.drop(1).expect(1, 2);
  if (const Value* found = self.find(args[1])) return *found;
  return args.size() == 3 ? args[2] : Value::none();
}

Value dict_setdefault(Vm& /*vm*/, const Args& args) {
  Dict& self = args.self<Dict>();
  args.drop(1).expect(1, 2);
  if (const Value* found = self.find(args[1])) return *found;
  Value value = args.size() == 3 ? args[2] : Value::none();
  self.set(args[1], value);
  return value;
}

Value dict_pop(Vm& vm, const Args& args) {
  Dict& self = args.self<Dict>();
  args.drop(1).expect(1, 2);
  if (Value removed = self.remove(args[1]); !removed.empty()) return removed;
  if (args.size() == 2) raise(vm, "KeyError", args[1]);
  return args[2];
}

Value dict_popitem(Vm& vm, const Args& args) {
  Dict& self = args.self<Dict>();
  args.drop(1).expect(0);
  if (self.size() == 0) throw Error("KeyError", "popitem(): dictionary is empty");
  const Dict::Entry entry = self.pop_last();
  return vm.tuple({entry.key, entry.value});
}

Value dict_clear(Vm& /*vm*/, const Args& args) {
  args.self<Dict>().clear();
  return Value::none();
}

Value dict_copy(Vm& vm, const Args& args) {
  const Ref<Dict> copy = vm.dict();
  copy->update(args.self<Dict>());
  return copy;
}

Value dict_has_key(Vm& /*vm*/, const Args& args) {
  args.drop(1).expect(1);
  return Value::boolean(args.self<Dict>().find(args[1]) != nullptr);
}

Value dict_view(Vm& vm, const Args& args) {
  args.drop(1).expect(0);
  return make_dict_view(vm, args.self<Dict>(), static_cast<DictPart>(args.data()));
}

Value dict_view_iterator(Vm& vm, const Args& args) { return iterate(vm, dict_view(vm, args)); }

Value dict_fromkeys(Vm& vm, const Args& args) { return vm.tail_call(kTwins, "fromkeys", args); }

constexpr FunctionSpec kDictMethods[] = {
    {"__new__", dict_new},
    {"__init__", dict_update},
    {"update", dict_update},
    {"get", dict_get},
    {"setdefault", dict_setdefault},
    {"pop", dict_pop},
    {"popitem", dict_popitem},
    {"clear", dict_clear},
    {"copy", dict_copy},
    {"fromkeys", dict_fromkeys, 0, Binding::kClassMethod},
    {"keys", dict_view, static_cast<int>(DictPart::kKeys)},
    {"values", dict_view, static_cast<int>(DictPart::kValues)},
    {"items", dict_view, static_cast<int>(DictPart::kItems)},
    {"iterkeys", dict_view_iterator, static_cast<int>(DictPart::kKeys)},
    {"itervalues", dict_view_iterator, static_cast<int>(DictPart::kValues)},
    {"iteritems", dict_view_iterator, static_cast<int>(DictPart::kItems)},
    {"has_key", dict_has_key},
};

}  // namespace

void install_dict(Vm& vm) { vm.type<Dict>().define(kDictMethods); }

}  // namespace graphloop::python
