// Arrays as text, character for character as NumPy lays them out. These may ask: for a formatter
// in the print options, and for the `repr` of an object.
#pragma once

#include <string>
#include <string_view>

#include "modules/numpy/bindings/objects.h"

namespace graphloop::modules::numpy {

/// `np.array2string`: room is left for `indent` columns before the text and `margin` after it.
std::string array_text(Vm& vm, const Array& array, std::string_view separator, int64_t indent,
                       int64_t margin);
std::string array_str(Vm& vm, const Array& array);
std::string array_repr(Vm& vm, const Array& array);

}  // namespace graphloop::modules::numpy
