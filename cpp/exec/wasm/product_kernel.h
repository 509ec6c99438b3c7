// The kernel of float32 products, emitted at run time. The engine's own file must load on every
// host, so only code that is made here can use relaxed SIMD's fused multiply-add.
#pragma once

#include "exec/eigen/product.h"

namespace graphloop::exec {

/// With multiply-add where the host has it, and plain SIMD elsewhere. Null if the host compiles
/// neither. It is made once and never changes, so later runs find it optimised.
TileKernel emitted_tile_kernel();

}  // namespace graphloop::exec
