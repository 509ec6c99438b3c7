#include "modules/numpy/numpy.h"

#include <utility>
#include <vector>

#include "modules/numpy/bindings/conversion.h"
#include "modules/numpy/bindings/printing.h"
#include "modules/numpy/core/stream.h"

namespace graphloop::modules::numpy {
namespace {

Array array_of_tensor(Vm& vm, const Tensor& tensor) {
  vm.state<State>();  // It registers the exceptions that the array's methods raise.
  if (tensor.dtype() != DType::kString) return Array::from_tensor(vm.budget(), tensor);
  Array array = Array::allocate(vm.budget(), Kind::kObject, tensor.shape());
  auto* next = array.mutable_data<Value>();
  for (const std::string& text : tensor.strings().first(tensor.size())) *next++ = vm.bytes(text);
  return array;
}

Tensor string_tensor(Vm& vm, const Array& array) {
  std::vector<std::string> strings;
  Cursor cursor(array);
  for (int64_t left = array.size(); left > 0; --left) {
    const Value item = item_at(vm, array, cursor.next());
    if (const auto* const text = item.as<python::Str>()) {
      strings.push_back(text->text());
    } else if (const auto* const bytes = item.as<python::Bytes>()) {
      strings.push_back(bytes->data);
    } else {
      throw Error("TypeError",
                  cat("Expected binary or unicode string, got ", python::repr(vm, item)));
    }
  }
  return Tensor::from_strings(vm.budget(), array.shape, std::move(strings));
}

}  // namespace

Value to_ndarray(Vm& vm, const Tensor& tensor) { return wrap(vm, array_of_tensor(vm, tensor)); }

Value to_numpy(Vm& vm, const Tensor& tensor) {
  if (tensor.rank() == 0) return wrap_result(vm, array_of_tensor(vm, tensor));
  return vm.make<NdArray>(array_of_tensor(vm, tensor), Value::none());
}

Value to_item(Vm& vm, const Tensor& tensor) { return item_at(vm, array_of_tensor(vm, tensor), 0); }

bool is_ndarray(const Value& value) { return value.is<NdArray>(); }

bool is_numpy(const Value& value) { return value.is<NdArray>() || value.is<Scalar>(); }

Tensor to_tensor(Vm& vm, const Value& value, std::optional<DType> dtype) {
  // The usual feed needs no array of its own.
  if (const auto* fed = value.as<NdArray>(); fed != nullptr && dtype &&
                                             is_numeric(fed->array.kind()) &&
                                             fed->array.kind() == kind_of(*dtype)) {
    return fed->array.to_tensor();
  }
  const Array array = dtype ? to_array(vm, value, kind_of(*dtype)) : to_array(vm, value);
  return is_numeric(array.kind()) ? array.to_tensor() : string_tensor(vm, array);
}

std::optional<DType> tensor_dtype(Vm& vm, const Value& value) {
  const auto* const cls = value.as<python::Type>();
  if (!value.is<DtypeObject>() && (cls == nullptr || cls->module != "numpy")) return std::nullopt;
  const std::optional<Descr> descr = find_descr(vm, value);
  if (!descr) return std::nullopt;
  return info(descr->kind).tensor;
}

Value scalar_class(Vm& vm, DType dtype) { return &vm.type(scalar_spec(kind_of(dtype))); }

std::string tensor_str(Vm& vm, const Tensor& tensor) {
  return array_str(vm, array_of_tensor(vm, tensor));
}

std::string tensor_repr(Vm& vm, const Tensor& tensor) {
  return python::repr(vm, to_numpy(vm, tensor));
}

}  // namespace graphloop::modules::numpy
