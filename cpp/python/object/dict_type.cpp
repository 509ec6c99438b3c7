// The operators, subscripts and iteration of dict and its views.
#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

class DictIterator final : public Iterator {
 public:
  DictIterator(Dict& dict, DictPart part) : dict_(&dict), part_(part), size_(dict.size()) {}

  Value next(Vm& vm) override {
    if (!dict_) return {};
    if (dict_->size() != size_)
      throw Error("RuntimeError", "dictionary changed size during iteration");
    while (position_ < dict_->entries().size()) {
      const Dict::Entry& entry = dict_->entries()[position_++];
      if (entry.key.empty()) continue;
      if (part_ == DictPart::kItems) return vm.tuple({entry.key, entry.value});
      return part_ == DictPart::kKeys ? entry.key : entry.value;
    }
    dict_ = {};
    return {};
  }

 private:
  Ref<Dict> dict_;
  DictPart part_;
  size_t size_;
  size_t position_ = 0;
};

Dict& own_dict(const Args& args, size_t count) {
  args.expect(count);
  return args.self<Dict>();
}

Value dict_len(Vm& /*vm*/, const Args& args) {
  return Value::integer(static_cast<int64_t>(own_dict(args, 1).size()));
}

Value dict_iter(Vm& vm, const Args& args) {
  return vm.make<DictIterator>(own_dict(args, 1), DictPart::kKeys);
}

Value dict_contains(Vm& /*vm*/, const Args& args) {
  Dict& dict = own_dict(args, 2);
  return Value::boolean(dict.find(args[1]) != nullptr);
}

Value dict_getitem(Vm& vm, const Args& args) {
  Dict& dict = own_dict(args, 2);
  if (const Value* found = dict.find(args[1])) return *found;
  const Value missing = dict.type().special(Special::kMissing);
  if (missing.empty()) raise(vm, "KeyError", args[1]);
  return invoke_special(vm, missing, {args[0], args[1]});
}

Value dict_setitem(Vm& /*vm*/, const Args& args) {
  Dict& dict = own_dict(args, 3);
  dict.set(args[1], args[2]);
  return Value::none();
}

Value dict_delitem(Vm& vm, const Args& args) {
  Dict& dict = own_dict(args, 2);
  if (dict.remove(args[1]).empty()) raise(vm, "KeyError", args[1]);
  return Value::none();
}

Value dict_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  if (op != BinaryOp::kOr || !left.is<Dict>() || !right.is<Dict>()) return {};
  const Ref<Dict> merged = vm.dict();
  merged->update(left.get<Dict>());
  merged->update(right.get<Dict>());
  return merged;
}

Value dict_inplace(Vm& /*vm*/, BinaryOp op, const Value& self, const Value& right) {
  if (op != BinaryOp::kOr || !right.is<Dict>()) return {};
  self.get<Dict>().update(right.get<Dict>());
  return self;
}

Value dict_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  if (!other.is<Dict>() || (op != CompareOp::kEq && op != CompareOp::kNe)) return {};
  const DepthGuard guard(vm);
  const Dict& left = self.get<Dict>();
  bool equal = left.size() == other.get<Dict>().size();
  for (auto entry = left.begin(); equal && entry != left.end(); ++entry) {
    const Value* counterpart = other.get<Dict>().find((*entry).key);
    equal = counterpart != nullptr && equals(vm, (*entry).value, *counterpart);
  }
  return Value::boolean(equal == (op == CompareOp::kEq));
}

Value view_len(Vm& /*vm*/, const Args& args) {
  return Value::integer(static_cast<int64_t>(args.self<DictView>().dict->size()));
}

Value view_iter(Vm& vm, const Args& args) {
  const DictView& view = args.self<DictView>();
  return vm.make<DictIterator>(*view.dict, view.part);
}

Value view_contains(Vm& vm, const Args& args) {
  const DictView& view = args.self<DictView>();
  args.expect(2);
  if (view.part == DictPart::kKeys) return Value::boolean(view.dict->find(args[1]) != nullptr);
  if (view.part == DictPart::kValues) {
    return Value::boolean(contains(vm, vm.list(to_vector(vm, args[0])), args[1]));
  }
  const Tuple* pair = args[1].as<Tuple>();
  if (pair == nullptr || pair->items.size() != 2) return Value::boolean(false);
  const Value* found = view.dict->find(pair->items[0]);
  return Value::boolean(found != nullptr && equals(vm, *found, pair->items[1]));
}

Value view_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  if (op != BinaryOp::kSub && op < BinaryOp::kAnd) return {};
  // A copy, so that the result is a plain set even beside a frozenset.
  const Ref<Set> first = vm.make<Set>();
  first->update(to_set(vm, left).get<Set>());
  return binary(vm, op, first, to_set(vm, right));
}

Value view_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  if (!other.is<Set>() && !other.is<DictView>()) return {};
  const Value first = to_set(vm, self);
  return compare(vm, op, first, to_set(vm, other));
}

constexpr FunctionSpec kDictSpecials[] = {
    {"__len__", dict_len},         {"__iter__", dict_iter},       {"__contains__", dict_contains},
    {"__getitem__", dict_getitem}, {"__setitem__", dict_setitem}, {"__delitem__", dict_delitem},
};
constexpr FunctionSpec kViewSpecials[] = {
    {"__len__", view_len},
    {"__iter__", view_iter},
    {"__contains__", view_contains},
};

// By DictPart.
const TypeSpec kViewTypes[] = {
    {.name = "dict_keys", .base = &DictView::kType, .binary = view_binary, .compare = view_compare},
    {.name = "dict_values", .base = &DictView::kType},
    {.name = "dict_items",
     .base = &DictView::kType,
     .binary = view_binary,
     .compare = view_compare},
};

}  // namespace

const TypeSpec Dict::kType{.name = "dict",
                           .methods = kDictSpecials,
                           .binary = dict_binary,
                           .inplace = dict_inplace,
                           .compare = dict_compare};
const TypeSpec DictView::kType{.name = "dict_view", .methods = kViewSpecials};

Value make_dict_view(Vm& vm, Dict& dict, DictPart part) {
  return vm.make_as<DictView>(vm.type(kViewTypes[static_cast<size_t>(part)]), &dict, part);
}

}  // namespace graphloop::python
