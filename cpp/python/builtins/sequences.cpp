// The constructors and methods of list, tuple, range and slice.
#include <algorithm>

#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

std::vector<Value> optional_items(Vm& vm, const Args& args) {
  args.drop(1).expect(0, 1);
  return args.size() == 2 ? to_vector(vm, args[1]) : std::vector<Value>();
}

// A list or tuple as it is, and a range as a tuple.
Value searched_sequence(Vm& vm, const Args& args) {
  if (args.size() > 0 && sequence_items(args[0]) != nullptr) return args[0];
  return vm.tuple(to_vector(vm, &args.self<Range>()));
}

// Negative when there is no such item.
int64_t find_item(Vm& vm, const Args& args) {
  const Value sequence = searched_sequence(vm, args);
  const std::vector<Value>& items = *sequence_items(sequence);
  const auto [item, from, to] = args.drop(1).bind({"value", "start", "stop"}, 1);
  const auto [start, stop] = search_bounds(vm, from, to, std::ssize(items));
  for (int64_t i = start; i < stop; ++i) {
    if (equals(vm, items[static_cast<size_t>(i)], item)) return i;
  }
  return -1;
}

Value sequence_index(Vm& vm, const Args& args) {
  if (const int64_t index = find_item(vm, args); index >= 0) return Value::integer(index);
  if (args[0].is<Tuple>()) throw Error("ValueError", "tuple.index(x): x not in tuple");
  throw Error("ValueError", cat(repr(vm, args.values()[1]), " is not in ",
                                args[0].is<List>() ? "list" : "range"));
}

Value sequence_count(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  const Value sequence = searched_sequence(vm, args);
  return Value::integer(std::ranges::count_if(
      *sequence_items(sequence), [&](const Value& item) { return equals(vm, item, args[1]); }));
}

Value list_new(Vm& vm, const Args& args) { return vm.make_as<List>(args.cls()); }

Value list_init(Vm& vm, const Args& args) {
  List& self = args.self<List>();
  const std::vector<Value> items = optional_items(vm, args);
  self.items.clear();
  self.extend(items);
  return Value::none();
}

Value list_append(Vm& /*vm*/, const Args& args) {
  List& self = args.self<List>();
  if (args.values().size() != 2 || args.size() != 2) args.drop(1).expect(1);
  self.append(args[1]);
  return Value::none();
}

Value list_extend(Vm& vm, const Args& args) {
  List& self = args.self<List>();
  args.drop(1).expect(1);
  self.extend(to_vector(vm, args[1]));
  return Value::none();
}

Value list_insert(Vm& vm, const Args& args) {
  List& self = args.self<List>();
  args.drop(1).expect(2);
  const int64_t size = std::ssize(self.items);
  const int64_t index = to_index(vm, args[1]);
  self.append(args[2]);
  const auto place =
      self.items.begin() + std::clamp<int64_t>(index < 0 ? index + size : index, 0, size);
  std::rotate(place, self.items.end() - 1, self.items.end());
  return Value::none();
}

Value list_pop(Vm& vm, const Args& args) {
  std::vector<Value>& items = args.self<List>().items;
  args.drop(1).expect(0, 1);
  int64_t index = args.size() == 2 ? to_index(vm, args[1]) : -1;
  if (items.empty()) throw Error("IndexError", "pop from empty list");
  if (index < 0) index += std::ssize(items);
  if (index < 0 || index >= std::ssize(items)) throw Error("IndexError", "pop index out of range");
  Value item = std::move(items[static_cast<size_t>(index)]);
  items.erase(items.begin() + index);
  return item;
}

Value list_remove(Vm& vm, const Args& args) {
  std::vector<Value>& items = args.self<List>().items;
  args.drop(1).expect(1);
  const int64_t index = find_item(vm, args);
  if (index < 0) throw Error("ValueError", "list.remove(x): x not in list");
  items.erase(items.begin() + index);
  return Value::none();
}

Value list_clear(Vm& /*vm*/, const Args& args) {
  args.self<List>().items.clear();
  return Value::none();
}

Value list_copy(Vm& vm, const Args& args) { return vm.list(args.self<List>().items); }

Value list_reverse(Vm& /*vm*/, const Args& args) {
  std::ranges::reverse(args.self<List>().items);
  return Value::none();
}

Value list_sort(Vm& vm, const Args& args) {
  List& self = args.self<List>();
  if (args.size() > 1) throw Error("TypeError", "sort() takes no positional arguments");
  const auto [key, reverse] = args.bind_keywords({"key", "reverse"});
  return sort_list(vm, &self, key, reverse, Value::none());
}

Value tuple_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  return vm.make_as<Tuple>(cls, optional_items(vm, args));
}

Value range_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  args.drop(1).expect(1, 3);
  const int64_t first = to_index(vm, args[1]);
  if (args.size() == 2) return vm.make_as<Range>(cls, 0, first, 1);
  const int64_t stop = to_index(vm, args[2]);
  const int64_t step = args.size() == 4 ? to_index(vm, args[3]) : 1;
  if (step == 0) throw Error("ValueError", "range() arg 3 must not be zero");
  return vm.make_as<Range>(cls, first, stop, step);
}

Value slice_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  args.drop(1).expect(1, 3);
  if (args.size() == 2) return vm.make_as<Slice>(cls, Value::none(), args[1], Value::none());
  return vm.make_as<Slice>(cls, args[1], args[2], args.size() == 4 ? args[3] : Value::none());
}

Value slice_indices_method(Vm& vm, const Args& args) {
  const Slice& self = args.self<Slice>();
  args.drop(1).expect(1);
  const int64_t size = to_index(vm, args[1]);
  if (size < 0) throw Error("ValueError", "length should not be negative");
  const SliceIndices picked = self.indices(size);
  return vm.tuple(
      {Value::integer(picked.start), Value::integer(picked.stop), Value::integer(picked.step)});
}

constexpr FunctionSpec kSearchMethods[] = {{"index", sequence_index}, {"count", sequence_count}};

constexpr FunctionSpec kListMethods[] = {
    {"__new__", list_new},     {"__init__", list_init}, {"append", list_append},
    {"extend", list_extend},   {"insert", list_insert}, {"pop", list_pop},
    {"remove", list_remove},   {"clear", list_clear},   {"copy", list_copy},
    {"reverse", list_reverse}, {"sort", list_sort},
};

constexpr FunctionSpec kTupleMethods[] = {{"__new__", tuple_new}};
constexpr FunctionSpec kRangeMethods[] = {{"__new__", range_new}};
constexpr FunctionSpec kSliceMethods[] = {{"__new__", slice_new},
                                          {"indices", slice_indices_method}};

constexpr PropertySpec kRangeProperties[] = {
    {"start", [](Vm&, const Value& self) { return Value::integer(self.get<Range>().start); }},
    {"stop", [](Vm&, const Value& self) { return Value::integer(self.get<Range>().stop); }},
    {"step", [](Vm&, const Value& self) { return Value::integer(self.get<Range>().step); }},
};

constexpr PropertySpec kSliceProperties[] = {
    {"start", [](Vm&, const Value& self) { return self.get<Slice>().start; }},
    {"stop", [](Vm&, const Value& self) { return self.get<Slice>().stop; }},
    {"step", [](Vm&, const Value& self) { return self.get<Slice>().step; }},
};

}  // namespace

void install_sequences(Vm& vm) {
  for (const TypeSpec* spec : {&List::kType, &Tuple::kType, &Range::kType}) {
    vm.type(*spec).define(kSearchMethods);
  }
  vm.type<List>().define(kListMethods);
  vm.type<Tuple>().define(kTupleMethods);
  vm.type<Range>().define(kRangeMethods);
  vm.type<Range>().define(kRangeProperties);
  vm.type<Slice>().define(kSliceMethods);
  vm.type<Slice>().define(kSliceProperties);
}

}  // namespace graphloop::python
