// The ops that the device runs, and the CPU kernels that can pass its tensors on unread.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "exec/kernel.h"
#include "exec/webgpu/compute.h"

namespace graphloop::exec::webgpu {

/// A set of an op's inputs. The last bit stands for all the inputs from there on.
using InputSet = uint32_t;

inline constexpr InputSet kNoInputs = 0;
inline constexpr InputSet kFirst = 1;
inline constexpr InputSet kSecond = 2;
inline constexpr InputSet kThird = 4;
inline constexpr InputSet kEvery = ~0U;
/// Every input but the last, which is an axis.
inline constexpr InputSet kAllButLast = kEvery - 1;
/// Every input but the one named `indices`, if there is one.
inline constexpr InputSet kAllButIndices = kEvery - 2;

struct DeviceKernel {
  std::string_view op;
  /// The inputs that may stay on the device. The others are indices, axes or shapes.
  InputSet data;
  /// Gives output 0, or the variable's new value if the op writes one, and sets any other output or
  /// variable itself. Null if the CPU kernel
  /// serves, because it reads none of `data`. Throws Error if the inputs do not fit, and the CPU
  /// kernel is then left to say why.
  Tensor (*run)(Context&, Compute&) = nullptr;

  bool is_data(const Context& context, size_t input) const;
};

/// Null if there is none.
const DeviceKernel* device_kernel_for(const graph::OpDef& op);

/// The value of an input, or of the variable that it is a handle to.
const Tensor& value_of_input(const Context& context, size_t input);

/// The region of one elementwise op.
Region region_of(const Context& context);

// What kernels share.

/// The shape of output 0, which must not be empty. Inference checks the inputs on the way.
Shape inferred_shape(const Context& context);
/// A binary primitive. `b` broadcasts to the shape of `a`.
Tensor combine(Compute& gpu, Primitive primitive, const Tensor& a, const Tensor& b);
/// `source` broadcast to `shape`, in a buffer of its own.
Tensor spread(Compute& gpu, const Tensor& source, const Shape& shape);
/// A scalar on the CPU.
Tensor number_of(const Context& context, DType dtype, int64_t value);
/// Indices on the CPU as int32, with -1 for any that is not below `limit`.
Tensor index_words(const Context& context, const Tensor& indices, int64_t limit);

// The parts of the table, each from the file of that name. A resource op shares the row of its 1.x
// twin, and a sparse optimizer step that of the dense one.
std::span<const DeviceKernel> array_device_kernels();
std::span<const DeviceKernel> math_device_kernels();
std::span<const DeviceKernel> nn_device_kernels();
std::span<const DeviceKernel> training_device_kernels();

}  // namespace graphloop::exec::webgpu
