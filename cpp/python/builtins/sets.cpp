// The constructors and methods of set and frozenset. A method that takes iterables makes sets of
// them and applies an operator, so that `self` changes only when no question is left to ask.
#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

Value replace_elements(Set& self, const Set& elements) {
  if (&self != &elements) {
    self.clear();
    self.update(elements);
  }
  return Value::none();
}

// Plain items go in one by one, which gives CPython's order and keeps a loop of updates linear.
void add_elements(Vm& vm, Set& self, const Value& iterable) {
  const std::vector<Value> items = to_vector(vm, iterable);
  if (!all_plain(items)) {
    const Value added = to_set(vm, iterable.is<Set>() ? iterable : Value(vm.list(items)));
    replace_elements(self, binary(vm, BinaryOp::kOr, &self, added).get<Set>());
  } else if (const Set* other = iterable.as<Set>()) {
    self.update(*other);
  } else {
    for (const Value& item : items) self.add(item);
  }
}

Value set_new(Vm& vm, const Args& args) { return vm.make_as<Set>(args.cls()); }

Value set_init(Vm& vm, const Args& args) {
  Set& self = args.self<Set>();
  args.drop(1).expect(0, 1);
  self.clear();
  if (args.size() == 2) add_elements(vm, self, args[1]);
  return Value::none();
}

Value frozenset_new(Vm& vm, const Args& args) {
  const Ref<Set> made = vm.make_as<Set>(args.cls());
  args.drop(1).expect(0, 1);
  if (args.size() == 2) add_elements(vm, *made, args[1]);
  return made;
}

Value set_update(Vm& vm, const Args& args) {
  Set& self = args.self<Set>();
  args.drop(1).expect(0, SIZE_MAX);
  if (args.size() > 2) return vm.tail_call(kTwins, "update_set", args);
  if (args.size() == 2) add_elements(vm, self, args[1]);
  return Value::none();
}

Value set_copy(Vm& vm, const Args& args) {
  const Set& self = args.self<Set>();
  const Ref<Set> copy = vm.make_as<Set>(vm.type(self.is_frozen() ? kFrozenSetType : Set::kType));
  copy->update(self);
  return copy;
}

// The data is the BinaryOp.
Value set_combine(Vm& vm, const Args& args) {
  args.drop(1).expect(0, SIZE_MAX);
  Value result = set_copy(vm, args);
  for (const Value& other : args.positional().subspan(1)) {
    result = binary(vm, static_cast<BinaryOp>(args.data()), result, to_set(vm, other));
  }
  return result;
}

Value set_combine_in_place(Vm& vm, const Args& args) {
  Set& self = args.self<Set>();
  return replace_elements(self, set_combine(vm, args).get<Set>());
}

// The data is the CompareOp.
Value set_includes(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  return compare(vm, static_cast<CompareOp>(args.data()), &args.self<Set>(), to_set(vm, args[1]));
}

Value set_isdisjoint(Vm& vm, const Args& args) {
  args.expect(2);
  const Value common = binary(vm, BinaryOp::kAnd, to_set(vm, args[0]), to_set(vm, args[1]));
  return Value::boolean(common.get<Set>().size() == 0);
}

Value set_add(Vm& /*vm*/, const Args& args) {
  args.drop(1).expect(1);
  args.self<Set>().add(args[1]);
  return Value::none();
}

Value set_discard(Vm& /*vm*/, const Args& args) {
  args.drop(1).expect(1);
  args.self<Set>().remove(args[1]);
  return Value::none();
}

Value set_remove(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  if (!args.self<Set>().remove(args[1])) raise(vm, "KeyError", args[1]);
  return Value::none();
}

Value set_pop(Vm& /*vm*/, const Args& args) {
  Set& self = args.self<Set>();
  args.drop(1).expect(0);
  if (self.size() == 0) throw Error("KeyError", "pop from an empty set");
  return self.pop();
}

Value set_clear(Vm& /*vm*/, const Args& args) {
  args.self<Set>().clear();
  return Value::none();
}

constexpr FunctionSpec kAnySetMethods[] = {
    {"copy", set_copy},
    {"union", set_combine, static_cast<int>(BinaryOp::kOr)},
    {"intersection", set_combine, static_cast<int>(BinaryOp::kAnd)},
    {"difference", set_combine, static_cast<int>(BinaryOp::kSub)},
    {"symmetric_difference", set_combine, static_cast<int>(BinaryOp::kXor)},
    {"issubset", set_includes, static_cast<int>(CompareOp::kLe)},
    {"issuperset", set_includes, static_cast<int>(CompareOp::kGe)},
    {"isdisjoint", set_isdisjoint},
};

constexpr FunctionSpec kSetMethods[] = {
    {"__new__", set_new},
    {"__init__", set_init},
    {"add", set_add},
    {"discard", set_discard},
    {"remove", set_remove},
    {"pop", set_pop},
    {"clear", set_clear},
    {"update", set_update},
    {"intersection_update", set_combine_in_place, static_cast<int>(BinaryOp::kAnd)},
    {"difference_update", set_combine_in_place, static_cast<int>(BinaryOp::kSub)},
    {"symmetric_difference_update", set_combine_in_place, static_cast<int>(BinaryOp::kXor)},
};

constexpr FunctionSpec kFrozenSetMethods[] = {{"__new__", frozenset_new}};
constexpr FunctionSpec kViewMethods[] = {{"isdisjoint", set_isdisjoint}};

}  // namespace

void install_sets(Vm& vm) {
  vm.type<Set>().define(kAnySetMethods);
  vm.type<Set>().define(kSetMethods);
  vm.type(kFrozenSetType).define(kAnySetMethods);
  vm.type(kFrozenSetType).define(kFrozenSetMethods);
  vm.type<DictView>().define(kViewMethods);
}

}  // namespace graphloop::python
