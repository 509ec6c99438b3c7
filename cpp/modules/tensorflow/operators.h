// Python's operators on tensors and variables, which share them.
#pragma once

#include "python/object/value.h"
#include "python/syntax/operators.h"

namespace graphloop::modules {

python::Value tensor_binary(python::Vm& vm, python::BinaryOp op, const python::Value& left,
                            const python::Value& right);
python::Value tensor_unary(python::Vm& vm, python::UnaryOp op, const python::Value& self);
python::Value tensor_compare(python::Vm& vm, python::CompareOp op, const python::Value& self,
                             const python::Value& other);

/// Whether `==` on it compares elements, as in 2.x, and so it cannot be hashed.
bool compares_by_value(python::Vm& vm, const python::Value& tensor);

}  // namespace graphloop::modules
