// Takes the subject of a `match` apart for a sequence, mapping or class pattern.
#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

// `case int(n)` binds the subject itself.
bool matches_whole(const Type& cls) {
  const TypeSpec* spec = &cls.native_spec();
  for (const TypeSpec* whole :
       {&kBoolType, &kIntType, &kFloatType, &Str::kType, &Bytes::kType, &List::kType, &Tuple::kType,
        &Dict::kType, &Set::kType, &kFrozenSetType}) {
    if (spec == whole) return true;
  }
  return false;
}

}  // namespace

Value match_sequence(Vm& vm, std::span<const Value> args) {
  if (sequence_items(args[0]) == nullptr && !args[0].is<Range>()) return Value::none();
  const int64_t before = args[1].as_int();
  const int64_t after = args[2].as_int();
  const int64_t count = length(vm, args[0]);
  if (after < 0 ? count != before : count < before + after) return Value::none();
  std::vector<Value> items =
      args[0].is<Range>() ? to_vector(vm, args[0]) : *sequence_items(args[0]);
  if (static_cast<int64_t>(items.size()) != count) return Value::none();
  return after < 0 ? vm.tuple(std::move(items)) : split_around_star(vm, items, before, after);
}

Value match_mapping(Vm& vm, std::span<const Value> args) {
  if (!args[0].is<Dict>()) return Value::none();
  const Ref<Dict> rest = vm.dict();
  rest->update(args[0].get<Dict>());
  std::vector<Value> parts;
  for (const Value& key : args.subspan(1)) {
    parts.push_back(rest->remove(key));
    if (parts.back().empty()) return Value::none();
  }
  parts.emplace_back(rest);
  return vm.tuple(std::move(parts));
}

Value match_class(Vm& vm, std::span<const Value> args) {
  const Value& subject = args[0];
  const Type* cls = args[1].as<Type>();
  if (cls == nullptr) throw Error("TypeError", "called match pattern must be a class");
  if (!is_instance_of_any(vm, subject, args[1])) return Value::none();
  const auto positional = static_cast<size_t>(args[2].as_int());
  const Value declared = find_attr(vm, args[1], "__match_args__");
  std::vector<Value> names = declared.empty() ? std::vector<Value>() : to_vector(vm, declared);
  std::vector<Value> parts;
  if (declared.empty() && positional == 1 && matches_whole(*cls)) {
    parts.push_back(subject);
  } else if (positional > names.size()) {
    throw Error("TypeError", cat(cls->name, "() accepts ", names.size(),
                                 " positional sub-patterns (", positional, " given)"));
  } else {
    names.resize(positional);
  }
  names.insert(names.end(), args.begin() + 3, args.end());
  for (const Value& name : names) {
    parts.push_back(find_attr(vm, subject, to_text(vm, name)));
    if (parts.back().empty()) return Value::none();
  }
  return vm.tuple(std::move(parts));
}

}  // namespace graphloop::python
