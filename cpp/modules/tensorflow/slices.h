// What conversions and sessions do with a `tf.IndexedSlices`.
#pragma once

#include <vector>

#include "modules/tensorflow/builder.h"

namespace graphloop::modules {

/// The dense tensor that slices stand for. Raises ValueError if they have no dense shape.
python::Value add_up(Builder& builder, const SlicesCore& slices, Wanted wanted, NameRequest name);

/// The named tuple that slices are fetched as, given the value of each of their `tensors`.
python::Value fetched_slices(python::Vm& vm, const python::Value& slices,
                             std::vector<python::Value> values);

}  // namespace graphloop::modules
