// Describes a value of the running program for the profile.
#pragma once

#include "advice/profile/observed.h"
#include "tensor/tensor.h"

namespace graphloop::python {
class Value;
class Vm;
}  // namespace graphloop::python

namespace graphloop::advice {

Sample sample_of(python::Vm& vm, const python::Value& value);
double checksum_of(const Tensor& tensor);

}  // namespace graphloop::advice
