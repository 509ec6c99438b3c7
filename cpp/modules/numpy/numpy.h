// What the rest of the engine needs of `numpy`: tensors as arrays and back, and NumPy's printing.
// None of it needs the program to have imported `numpy`.
//
// An array and a tensor share their buffer wherever the layout allows. An array copies a shared
// buffer before its first write, so a constant or a variable never changes under it.
//
// Other classes take part through NumPy's own protocols, as class attributes:
//   `__array__(self)` returns an ndarray, and makes the object an array wherever one is taken.
//   `__array_priority__`, with any value, makes `array * object` and `array < object` give way to
//   the object's reflected method.
#pragma once

#include <optional>
#include <string>

#include "python/object/native.h"
#include "python/object/value.h"
#include "tensor/tensor.h"

namespace graphloop::modules::numpy {

/// `_numpy`, the native half of the package: for `Vm::add_module`.
extern const python::ModuleSpec kModule;

/// An ndarray of any rank. Strings become an object array of bytes.
python::Value to_ndarray(python::Vm& vm, const Tensor& tensor);
/// What `Session.run` gives: the same, but a NumPy scalar (or bytes) for rank 0.
python::Value to_numpy(python::Vm& vm, const Tensor& tensor);

/// `item()` of a tensor that has one element: a value of Python's own types.
python::Value to_item(python::Vm& vm, const Tensor& tensor);

bool is_ndarray(const python::Value& value);
/// Whether it is an ndarray or a NumPy number, and so has a dtype of its own.
bool is_numpy(const python::Value& value);

/// `np.asarray(value, dtype)` as a tensor, for arrays, scalars, nested sequences and whatever has
/// `__array__`. So with no `dtype` Python's floats give float64 and its ints int64, and with one
/// any cast is allowed. Text and bytes give strings. Raises ValueError for a ragged sequence, and
/// TypeError for other objects. May ask.
Tensor to_tensor(python::Vm& vm, const python::Value& value,
                 std::optional<DType> dtype = std::nullopt);

/// The tensor dtype for a `np.dtype` or a scalar class such as `np.float32`; else nothing.
std::optional<DType> tensor_dtype(python::Vm& vm, const python::Value& value);
/// The class `np.float32` and so on; `np.object_` for strings.
python::Value scalar_class(python::Vm& vm, DType dtype);

/// `str(array)` and `repr(array)` under the program's print options. A tensor of rank 0 prints as
/// its scalar does: "1.5" and "np.float32(1.5)". May ask, if the options hold a formatter.
std::string tensor_str(python::Vm& vm, const Tensor& tensor);
std::string tensor_repr(python::Vm& vm, const Tensor& tensor);

}  // namespace graphloop::modules::numpy
