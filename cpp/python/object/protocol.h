// Python's operations on any value, for native code. Each may ask (see native.h): when it needs
// Python code to run, the calling native function is run again from its start. None ever does for
// values of the builtin types that hold only such values. All raise as Python would.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "python/object/native.h"
#include "python/object/type.h"
#include "python/object/value.h"

namespace graphloop::python {

// Classes. These never ask, and ignore `__instancecheck__`.
Type& type_of(Vm& vm, const Value& value);
const std::string& type_name(Vm& vm, const Value& value);
// As error messages give it: with its module for a native class, such as "numpy.ndarray".
std::string_view full_type_name(Vm& vm, const Value& value);
bool is_instance(Vm& vm, const Value& value, const Type& type);
bool is_callable(Vm& vm, const Value& value);
// Whether it has `__iter__`, or `__getitem__` to stand in for it.
bool is_iterable(Vm& vm, const Value& value);
// What `id()` gives: small, and the same in each run of a program.
int64_t identity(Vm& vm, const Value& value);

// Calls. If the callee raises, these throw Raised, which the caller may catch.
Value call(Vm& vm, const Value& callable, std::initializer_list<Value> args);
Value call(Vm& vm, const Value& callable, const Args& args);
// Calls a special method of `self`'s class. Empty when it has none.
Value call_special(Vm& vm, Special which, const Value& self,
                   std::initializer_list<Value> args = {});
Value import_module(Vm& vm, std::string_view name);

// Attributes. `find_attr` is empty where `get_attr` raises AttributeError.
Value get_attr(Vm& vm, const Value& object, std::string_view name);
Value find_attr(Vm& vm, const Value& object, std::string_view name);
void set_attr(Vm& vm, const Value& object, std::string_view name, const Value& value);
void del_attr(Vm& vm, const Value& object, std::string_view name);
// Its own attributes and its class's, sorted. Never asks.
std::vector<std::string> attribute_names(Vm& vm, const Value& object);

// Operators.
Value binary(Vm& vm, BinaryOp op, const Value& left, const Value& right);
Value unary(Vm& vm, UnaryOp op, const Value& operand);
Value compare(Vm& vm, CompareOp op, const Value& left, const Value& right);
bool truth(Vm& vm, const Value& value);
// As containers compare their items: identical, or `==`.
bool equals(Vm& vm, const Value& left, const Value& right);
bool less(Vm& vm, const Value& left, const Value& right);
// CPython's own for numbers and tuples of them.
int64_t hash(Vm& vm, const Value& value);
int64_t hash_int(int64_t value);
int64_t hash_double(double value);

// Containers.
int64_t length(Vm& vm, const Value& value);
Value get_item(Vm& vm, const Value& container, const Value& key);
bool contains(Vm& vm, const Value& container, const Value& item);

// Iteration. `iterate` is `iter(x)`: when the result `is<Iterator>()` it can be stepped natively;
// otherwise (a generator, a class with `__next__`) drain it with `to_vector`, or leave it to
// embedded Python.
Value iterate(Vm& vm, const Value& iterable);
// Every item of any iterable. At most one question, and safe to repeat after a restart.
std::vector<Value> to_vector(Vm& vm, const Value& iterable);
// `next(iterator, fallback)` as a native function's result: it may be a tail call. With an empty
// `fallback` the end raises StopIteration.
Value tail_next(Vm& vm, const Value& iterator, const Value& fallback);

// Conversions, which raise TypeError for what does not convert.
// An int, a bool, or anything with `__index__`. OverflowError when it needs more than 64 bits.
int64_t to_index(Vm& vm, const Value& value);
bool has_index(Vm& vm, const Value& value);
// A number, or anything with `__float__` or `__index__`.
double to_double(Vm& vm, const Value& value);
// The text of a str; `what` names the argument in the error.
const std::string& to_text(Vm& vm, const Value& value, std::string_view what = "argument");

// Held by native code while it recurses into a value. Raises RecursionError when too deep.
class DepthGuard {
 public:
  explicit DepthGuard(Vm& vm);
  DepthGuard(const DepthGuard&) = delete;
  DepthGuard& operator=(const DepthGuard&) = delete;
  ~DepthGuard();

 private:
  Vm& vm_;
};

}  // namespace graphloop::python
