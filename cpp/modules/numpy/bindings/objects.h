// NumPy's objects as the VM holds them, and the ways from arrays and numbers to Python values.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>

#include "modules/numpy/core/array.h"
#include "python/python.h"

namespace graphloop::modules::numpy {

using python::Args;
using python::FunctionSpec;
using python::PropertySpec;
using python::TypeSpec;
using python::Value;
using python::Vm;

class NdArray final : public python::Object {
 public:
  static const TypeSpec kType;
  NdArray(Array array, Value base) : array(std::move(array)), base(std::move(base)) {}

  Array array;
  const Value base;  ///< The ndarray that owns the storage, or None.
};

/// A bool, integer or float. Its Python class is the subclass of `np.generic` for its kind.
class Scalar final : public python::Object {
 public:
  static const TypeSpec kType;
  explicit Scalar(const Number& number) : number(number) {}

  const Number number;
};

class DtypeObject final : public python::Object {
 public:
  static const TypeSpec kType;
  explicit DtypeObject(Descr descr) : descr(descr) {}

  const Descr descr;
};

/// What one run keeps.
struct State {
  explicit State(Vm& vm);

  std::array<Value, 2> booleans;
  std::array<Value, kKindCount> dtypes;
  python::Ref<python::Dict> print_options;  ///< Those that the program has set.
};

/// `parent` is the value that the array may be a view of.
Value wrap(Vm& vm, Array array, const Value& parent = {});
Value wrap_number(Vm& vm, const Number& number);
/// The same as `wrap`, but the element itself when the rank is 0.
Value wrap_result(Vm& vm, const Array& array, const Value& parent = {});
Value wrap_descr(Vm& vm, Descr descr);
Value wrap_shape(Vm& vm, const Shape& shape);

/// What indexing gives for the element at a distance from the first: a NumPy scalar or an object.
Value element_at(Vm& vm, const Array& array, int64_t distance);
/// What `item()` gives for it: a value of Python's own types.
Value item_at(Vm& vm, const Array& array, int64_t distance);
Value python_number(Vm& vm, const Number& number);

/// `np.float32`, `np.str_` and so on.
const TypeSpec& scalar_spec(Kind kind);
/// `np.generic` and the classes between it and the concrete ones.
std::span<const TypeSpec* const> abstract_scalar_specs();

/// The dtype that a value names: a `np.dtype`, a scalar class, a builtin class or a string.
std::optional<Descr> find_descr(Vm& vm, const Value& value);
/// The same for an optional argument. Raises TypeError if it is given and names none.
std::optional<Descr> descr_argument(Vm& vm, const Value& value);

}  // namespace graphloop::modules::numpy
