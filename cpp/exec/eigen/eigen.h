// Eigen, configured. Few files include this, since it is slow to compile.
#pragma once

// Eigen takes a 32-bit target to have 8 vector registers, and halves its matmul kernel to fit.
// WebAssembly runs on processors that have 16 or more.
#ifdef __EMSCRIPTEN__
#define EIGEN_ARCH_DEFAULT_NUMBER_OF_REGISTERS 16
#endif

#include <Eigen/Core>
