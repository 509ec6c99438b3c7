// Calling ufuncs from Python: as `np.ufunc` objects, as operators, and as reductions. Arrays of
// text or objects, and the `where` argument, are handed to embedded Python.
#pragma once

#include "modules/numpy/bindings/objects.h"

namespace graphloop::modules::numpy {

/// Adds the class `ufunc` and each of its instances.
void define_ufuncs(Vm& vm, python::Module& module);

/// `sum`, `prod`, `max`, `min`, `any` and `all`, which serve as functions and as methods.
enum class Reduction : uint8_t { kSum, kProd, kMax, kMin, kAny, kAll };
Value call_reduction(Vm& vm, const Args& args);
constexpr FunctionSpec reduction_spec(std::string_view name, Reduction reduction) {
  return {name, call_reduction, static_cast<int>(reduction)};
}

/// The operator slots of arrays and scalars.
Value binary_operator(Vm& vm, python::BinaryOp op, const Value& left, const Value& right);
Value inplace_operator(Vm& vm, python::BinaryOp op, const Value& self, const Value& right);
Value unary_operator(Vm& vm, python::UnaryOp op, const Value& self);
Value compare_operator(Vm& vm, python::CompareOp op, const Value& self, const Value& other);

}  // namespace graphloop::modules::numpy
