// The WebGPU backend: it takes whole elementwise loops, and single ops.
#pragma once

#include <memory>

#include "exec/accelerator.h"
#include "exec/webgpu/memory.h"

namespace graphloop::exec::webgpu {

class Gpu final : public Accelerator {
 public:
  explicit Gpu(std::shared_ptr<Device> device);
  ~Gpu() override;

  /// The job must not outlive this object.
  Offer offer(const FusedLoop& loop, Budget& budget) override;
  Offload* offload() override { return placer_.get(); }
  void flush() override { memory_->flush(); }
  bool is_busy() const override { return memory_->is_busy(); }

  const DeviceInfo& info() const { return memory_->device().info(); }
  const Traffic& traffic() const { return memory_->traffic(); }

 private:
  std::shared_ptr<Memory> memory_;
  std::unique_ptr<Offload> placer_;
};

}  // namespace graphloop::exec::webgpu
