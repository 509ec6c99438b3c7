// `_tensorflow`, the native half of the package. lib/_tensorflow.pyi describes it to Python.
#pragma once

#include "python/object/native.h"

namespace graphloop::modules {

extern const python::ModuleSpec kTensorFlowModule;

/// Returns once no resource variable is on a GPU. May ask.
void await_variables(python::Vm& vm);
/// The same, but only for those that an op on these eager tensors may use.
void await_variables_of(python::Vm& vm, std::span<const python::Value> tensors);

/// Registers `tf.errors.InvalidArgumentError` and its kin, so that `Error` can name them.
void define_tensorflow_errors(python::Vm& vm);

}  // namespace graphloop::modules
