// How C++ describes functions, classes and modules to Python: constant tables of plain functions.
//
//   Value clamp(Vm& vm, const Args& args) {
//     const auto [x, low, high] = args.bind({"x", "low", "high"}, 1);   // 1 is required
//     return Value::real(std::max(to_double(vm, x), low.given() ? to_double(vm, low) : 0));
//   }
//   constexpr FunctionSpec kFunctions[] = {{"clamp", clamp}};
//   const ModuleSpec kModule{.name = "_clamp", .functions = kFunctions};
//
// To raise, `throw Error("ValueError", ...)`: it becomes the exception class of that name.
//
// Native code never re-enters the VM. It has three ways to get Python run:
//  1. Ask. `call`, `get_attr`, `to_vector`, `repr` and the rest of protocol.h look synchronous.
//     When the answer needs Python code, they unwind the native function, the VM runs that code,
//     and the function is RUN AGAIN FROM ITS START with the answer on file. So ask first and act
//     afterwards: a side effect before such a question happens twice. Never `catch (...)`.
//     n questions that need Python cost n restarts, so a loop over callbacks belongs in 2 or 3.
//  2. `return vm.tail_call(...)`: hand the whole job to a callable, such as embedded Python.
//  3. `return vm.start(task)`: a resumable frame that can call, pause and wait (task.h).
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "python/object/value.h"
#include "python/syntax/operators.h"

namespace graphloop::python {

class Module;
class NativeFunction;
class Tuple;

// The arguments of one call, borrowed for its duration. A method's `self` is the first.
class Args {
 public:
  // `values` holds the positional arguments, then one value for each of `names` (a tuple of str).
  Args(std::span<const Value> values, const Tuple* names = nullptr,
       const NativeFunction* callee = nullptr);

  size_t size() const { return positional_; }
  const Value& operator[](size_t index) const { return values_[index]; }
  std::span<const Value> positional() const { return values_.first(positional_); }

  size_t keyword_count() const { return values_.size() - positional_; }
  std::string_view keyword_name(size_t index) const;
  const Value& keyword_value(size_t index) const { return values_[positional_ + index]; }
  // Empty when it was not passed.
  Value keyword(std::string_view name) const;

  // Matches the arguments to parameters, of which the first `required` have no default. Those not
  // passed come back empty. Raises Python's TypeErrors for missing, surplus and unknown ones.
  template <size_t N>
  std::array<Value, N> bind(const std::string_view (&names)[N], size_t required) const {
    std::array<Value, N> bound;
    bind_into(names, required, bound);
    return bound;
  }
  void bind_into(std::span<const std::string_view> names, size_t required,
                 std::span<Value> bound) const;
  // For a function like `print(*args, sep, end)`: binds the keywords and ignores the rest.
  template <size_t N>
  std::array<Value, N> bind_keywords(const std::string_view (&names)[N]) const {
    return Args(values_.subspan(positional_), names_, callee_).bind(names, 0);
  }
  // Raises TypeError unless there are `least` to `most` positional arguments and no keywords.
  void expect(size_t least, size_t most) const;
  void expect(size_t count) const { expect(count, count); }

  // The first argument, which must be a T.
  template <class T>
  T& self() const {
    if (positional_ == 0 || !values_[0].is<T>()) fail_self(T::kType);
    return values_[0].get<T>();
  }
  // The first argument of `__new__` or of a class method, which must be a class.
  Type& cls() const;

  // The function being called: its name, and what it has captured.
  const NativeFunction& callee() const { return *callee_; }
  // The `data` of its FunctionSpec.
  int data() const;

  // For passing a call on: every value, the keyword names, and all but the first `count` values.
  std::span<const Value> values() const { return values_; }
  const Tuple* names() const { return names_; }
  Args drop(size_t count) const;

 private:
  [[noreturn]] void fail_self(const TypeSpec& expected) const;

  std::span<const Value> values_;
  size_t positional_;
  const Tuple* names_;
  const NativeFunction* callee_;
};

// Returns a value (`Value::none()` for nothing). A binary special method may return an empty one
// for NotImplemented, and `__getattr__` and `__next__` for "no such attribute" and "the end".
using NativeFn = Value (*)(Vm& vm, const Args& args);

enum class Binding : uint8_t { kMethod, kClassMethod, kStaticMethod };

struct FunctionSpec {
  std::string_view name;
  NativeFn function;
  int data = 0;  // Lets one function serve several rows: see `Args::data`.
  Binding binding = Binding::kMethod;
};

// `self` is always an instance of the class. Either function may tail-call.
struct PropertySpec {
  std::string_view name;
  Value (*get)(Vm& vm, const Value& self);
  void (*set)(Vm& vm, const Value& self, const Value& value) = nullptr;
};

// A native class. Special methods are rows of `methods` under their Python names, and the VM
// calls them through a per-class table with no lookup: `__new__` (gets the class, and returns
// `vm.make_as<T>(args.cls(), ...)`), `__init__`, `__call__`, `__getitem__`, `__setitem__`,
// `__len__`, `__iter__`, `__contains__`, `__bool__`, `__hash__`, `__repr__`, `__str__`,
// `__format__`, `__index__`, `__int__`, `__float__`, `__getattr__`, `__enter__` and so on.
// Without `__new__`, Python cannot make instances. Python can subclass any native class, and
// embedded Python can add to one: `Tensor.eval = _eval`.
struct TypeSpec {
  std::string_view name;  // With its module when that is not builtins: "numpy.ndarray".
  // Null for `object`. If this class has a C++ class and so has its base, one derives the other.
  const TypeSpec* base = nullptr;
  std::span<const FunctionSpec> methods = {};
  std::span<const PropertySpec> properties = {};

  // Whole families of operators, which also appear as `__add__`, `__radd__` and so on. Operands
  // come in source order, so the instance may be either one of `binary`'s; for the others it is
  // the first. They return an empty value for NotImplemented, and may tail-call.
  Value (*binary)(Vm& vm, BinaryOp op, const Value& left, const Value& right) = nullptr;
  Value (*inplace)(Vm& vm, BinaryOp op, const Value& self, const Value& right) = nullptr;
  Value (*unary)(Vm& vm, UnaryOp op, const Value& self) = nullptr;
  // A class with `compare` and no `__hash__` is unhashable, as in Python.
  Value (*compare)(Vm& vm, CompareOp op, const Value& self, const Value& other) = nullptr;

  // Whether instances take arbitrary attributes. Those of Python subclasses always do.
  bool has_attributes = false;
  // A further base, which has no C++ class.
  const TypeSpec* second_base = nullptr;
};

// A native module, made on its first import. Its state for the run is `vm.state<T>()`.
struct ModuleSpec {
  std::string_view name;
  std::span<const FunctionSpec> functions = {};
  std::span<const TypeSpec* const> types = {};           // Each under the last part of its name.
  void (*initialize)(Vm& vm, Module& module) = nullptr;  // For constants. Cannot run Python.
};

}  // namespace graphloop::python
