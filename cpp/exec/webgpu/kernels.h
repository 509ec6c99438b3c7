// The ops that the device runs, and the CPU kernels that can pass its tensors on unread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "exec/kernel.h"
#include "exec/webgpu/compute.h"

namespace graphloop::exec::webgpu {

/// A set of an op's inputs. The last bit stands for all the inputs from there on.
using InputSet = uint32_t;

struct DeviceKernel {
  std::string_view op;
  /// The inputs that may stay on the device. The others are indices, axes or shapes.
  InputSet data;
  /// Gives output 0, or the variable's new value if the op writes one. Null if the CPU kernel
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

}  // namespace graphloop::exec::webgpu
