// `_numpy._BitGenerator`, which fills arrays with draws for `np.random`.
#pragma once

#include "python/object/native.h"

namespace graphloop::modules::numpy {

const python::TypeSpec& bit_generator_spec();

}  // namespace graphloop::modules::numpy
