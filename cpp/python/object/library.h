// What the core needs from builtins/ and stdlib/, which define everything declared here.
//
// The core (object/, vm/) gives the builtin types their data structures, operators, comparisons,
// `__hash__`, `__len__`, `__bool__`, `__contains__`, `__iter__` and indexing. It defines these
// whole, constructor and `__repr__` included, and puts them in `builtins`: object, type, super,
// property, staticmethod, classmethod, the exception classes, NotImplemented, Ellipsis; and also
// functions, methods, generators and modules. It supplies `__import__`, `globals`, `locals`,
// `isinstance` and `issubclass`, and puts the data types there under their names.
//
// The library gives the data types (NoneType, bool, int, float, str, bytes, tuple, list, dict and
// its views, set, frozenset, range, slice) their `__new__` or `__init__`, `__repr__`, `__str__`,
// `__format__`, `__reversed__`, named methods and properties, through `vm.type<List>().define()`.
// It has every other builtin, and the standard modules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "python/object/value.h"
#include "python/syntax/operators.h"

namespace graphloop::python {

// Called once as a Vm is made: fills `vm.builtins()`, adds to the data types, and registers the
// standard modules, native (`vm.add_module`) and embedded (`vm.add_library`). A `__getattr__` in
// `builtins` can supply names lazily; if native, it returns an empty value for an unknown one.
void install_library(Vm& vm);

// `repr(x)`, `str(x)`, `ascii(x)`, `format(x, spec)`, and `%` on a str or bytes. All may ask.
std::string repr(Vm& vm, const Value& value);
std::string to_str(Vm& vm, const Value& value);
std::string ascii(Vm& vm, const Value& value);
std::string format(Vm& vm, const Value& value, std::string_view spec);
Value percent_format(Vm& vm, const Value& pattern, const Value& arguments);

// Integers beyond 64 bits: objects whose class is `int`. A result that fits is always inline.
// An "int" below is inline, a bool, or big.
bool is_big_int(const Value& value);
inline bool is_any_int(const Value& value) { return value.is_int_or_bool() || is_big_int(value); }
// `int(text, base)`, of any size. Empty when the text is not a number.
Value parse_big_int(Vm& vm, std::string_view text, int base);
// For two ints when one is big or the result is. The divisor is not zero, a shift or an exponent
// is not negative, and `op` is not kMatMul.
Value big_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right);
// Negative, zero or positive. One side is big; the other is an int, or a float that is not NaN.
int big_compare(const Value& left, const Value& right);
int64_t big_hash(const Value& value);
// Raises OverflowError when it is too large.
double big_to_double(const Value& value);

}  // namespace graphloop::python
