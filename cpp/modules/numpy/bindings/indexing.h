// Subscripts: integers and slices, which give views, and index arrays and masks, which gather.
#pragma once

#include "modules/numpy/bindings/objects.h"

namespace graphloop::modules::numpy {

/// `__getitem__` and `__setitem__`.
Value get_subscript(Vm& vm, const Args& args);
Value set_subscript(Vm& vm, const Args& args);

}  // namespace graphloop::modules::numpy
