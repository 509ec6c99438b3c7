// The operations of protocol.h in the form that the VM uses. Where Python code must run, these
// leave a request with the interpreter and return `Value::pending()`, which costs no C++ exception.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "python/object/builtin_types.h"
#include "python/object/native.h"
#include "python/object/type.h"

namespace graphloop::python {

class Function;
struct Node;

// Turns a pending value into a question (see native.h), and passes any other through.
Value settle(Vm& vm, Value value);

// ---- calls.cpp ----

Value invoke(Vm& vm, const Value& callable, const Args& args);
// Calls with `first` put before the arguments.
Value invoke_with(Vm& vm, const Value& callable, const Value& first, const Args& args);
// Calls something found in the class of `operands[0]`. A native one may give an empty value.
Value invoke_special(Vm& vm, const Value& method, std::initializer_list<Value> operands);
// The same, when the caller has more to do with the result: it is run again once there is one.
Value ask_special(Vm& vm, const Value& method, std::initializer_list<Value> operands);
// What calling a class does, unless its metaclass has a `__call__` of its own.
Value construct(Vm& vm, Type& cls, const Args& args);
// Fills a new frame's parameters. `self`, unless empty, comes before the arguments.
void bind_parameters(Vm& vm, const Function& function, const Value& self, const Args& args,
                     Value* slots);

// ---- attributes.cpp ----

// Empty when there is no such attribute.
Value load_attr(Vm& vm, const Value& object, Str& name);
// Without `__getattribute__` and `__getattr__`.
Value load_attr_plainly(Vm& vm, const Value& object, Str& name);
// The function that `object.name` would bind to `object`, or null if it is anything else.
const Value* find_method(Vm& vm, const Value& object, const Str& name);
// An empty `value` deletes.
Value store_attr(Vm& vm, const Value& object, Str& name, const Value& value);
Value store_attr_plainly(Vm& vm, const Value& object, Str& name, const Value& value);
// Applies the descriptor protocol. `instance` is empty for a look-up on the class.
Value bind_attribute(Vm& vm, const Value& attribute, const Value& instance, Type& owner);
// What to store in a class for `value`. Embedded Python makes methods of native functions, but to a
// program they are builtins, which do not bind.
Value as_class_member(Vm& vm, const Value& value);
[[noreturn]] void raise_missing_attribute(Vm& vm, const Value& object, Str& name);

// ---- operators.cpp ----

Value try_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right);
Value try_inplace(Vm& vm, BinaryOp op, const Value& left, const Value& right);
Value try_unary(Vm& vm, UnaryOp op, const Value& operand);
Value try_compare(Vm& vm, CompareOp op, const Value& left, const Value& right);
Value try_truth(Vm& vm, const Value& value);

// ---- type.cpp ----

// The spec whose operator family serves this special method of the class, or null if none does.
const TypeSpec* operator_slots_for(const Type& type, Special which);

// ---- protocol.cpp ----

Value load_item(Vm& vm, const Value& container, const Value& key);
// An empty `value` deletes.
Value store_item(Vm& vm, const Value& container, const Value& key, const Value& value);
Value try_iterate(Vm& vm, const Value& iterable);
// The iterator's `__next__`: empty at the end, unless that raises StopIteration.
Value try_next(Vm& vm, const Value& iterator);

// ---- numbers.cpp: for ints of any size, bools and floats. Empty for anything else. ----

Value number_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right);
Value number_compare(Vm& vm, CompareOp op, const Value& left, const Value& right);

// ---- sequences.cpp ----

// Whether it is a list, tuple, str or bytes: those that `*` repeats.
bool is_repeatable(const Value& value);

// ---- object.cpp, function.cpp, exception.cpp and class.cpp ----

// `isinstance` with its hooks and tuples. May ask.
bool is_instance_of_any(Vm& vm, const Value& value, const Value& classes);
// `isinstance` or `issubclass`, as `check` says, by the MRO alone.
bool belongs_by_descent(Vm& vm, Special check, const Value& subject, const Type& cls);
// "module.Class", and " at 0x10": for a `repr`.
std::string dotted_name(const Type& type);
std::string address_of(Vm& vm, const Value& value);
// Of a module, class or function; None when it has none.
Value docstring_of(Vm& vm, const Node& definition);

// Each adds its classes and functions to a new Vm.
void install_exceptions(Vm& vm);
void install_classes(Vm& vm);

// `int | None` is a tuple of classes, which serves `isinstance` as a union does. Empty unless each
// side is a class, None or such a tuple.
Value union_of_classes(Vm& vm, const Value& left, const Value& right);

// What a `class` statement calls: with the body as a function, the bases, and keywords.
Value build_class(Vm& vm, const Args& args);

// A spec's `data` for an enumerator.
template <class Enum>
constexpr int data_of(Enum value) {
  return static_cast<int>(value);
}

}  // namespace graphloop::python
