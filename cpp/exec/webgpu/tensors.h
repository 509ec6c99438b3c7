// Tensors on the device, and their ways there and back.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "exec/webgpu/memory.h"
#include "tensor/tensor.h"

namespace graphloop::exec::webgpu {

class DeviceTensors {
 public:
  explicit DeviceTensors(Memory& memory) : memory_(memory) {}

  /// Uninitialised. It is charged to the budget as it would be on the CPU. Throws Error if it is
  /// too large for the adapter.
  Tensor allocate(Budget& budget, DType dtype, const Shape& shape);

  /// The elements of a tensor, wherever it is. One on the CPU is sent, unless it has been before.
  Storage storage_of(Budget& budget, const Tensor& tensor);

  /// A copy on the CPU of a tensor on the device, or nothing while that is on its way.
  /// `keep_on_device` spares sending that copy, should the device need it again.
  std::optional<Tensor> fetch(Budget& budget, const Tensor& tensor, bool keep_on_device);

  /// Drops the device's copies of tensors that no longer exist on the CPU.
  void sweep();

 private:
  Memory& memory_;
  /// A buffer that is shared is never written to, so holding one here keeps its copy true.
  std::map<std::shared_ptr<Buffer>, Storage> copies_;
};

}  // namespace graphloop::exec::webgpu
