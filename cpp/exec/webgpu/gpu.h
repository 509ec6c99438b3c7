// The accelerator that runs fused loops on a WebGPU device.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "exec/accelerator.h"
#include "exec/webgpu/device.h"

namespace graphloop::exec::webgpu {

/// What has been asked of the device, for the report.
struct Traffic {
  int64_t dispatches = 0;
  int64_t bytes_to_device = 0;
  int64_t bytes_from_device = 0;
};

class Gpu final : public Accelerator {
 public:
  explicit Gpu(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// The job must not outlive this object.
  Offer offer(const FusedLoop& loop, Budget& budget) override;

  const DeviceInfo& info() const { return device_->info(); }
  const Traffic& traffic() const { return traffic_; }

 private:
  std::shared_ptr<Device> device_;
  Traffic traffic_;
};

}  // namespace graphloop::exec::webgpu
