// Decides where each op runs: on the device if an input is there already or if it is large, and
// otherwise on the CPU. So a loop's counter stays on the CPU, and its turns are queued with no
// read-back between them.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "exec/offload.h"
#include "exec/webgpu/kernels.h"

namespace graphloop::exec::webgpu {

class Placer final : public Offload {
 public:
  explicit Placer(Memory& memory) : memory_(memory), tensors_(memory) {}

  Outcome run_op(Context& context, const OpCall& call) override;
  Outcome run_region(Services& services, const Region& region, const OpCall& call) override;
  bool bring_back(Services& services, Tensor& tensor) override;
  bool bring_back_resources(Services& services) override;
  bool bring_back_for(Services& services, std::span<const Tensor> inputs) override;
  void trim() override;

 private:
  /// Brings back each input that `kernel`, which may be null, does not take as data.
  bool bring_back_inputs(const Context& context, const OpCall& call, const DeviceKernel* kernel);
  Outcome leave_to_cpu(const Context& context, const OpCall& call, const std::string& reason);
  /// Why the device cannot take the op or the tensor, or "".
  std::string obstacle_to(const Context& context, const DeviceKernel& kernel) const;
  std::string obstacle_to(const Tensor& tensor) const;
  void deliver(Context& context, Tensor result);
  /// Notes the variables that an op is about to assign to, if eager code could read them.
  void track_resources(const Context& context);
  /// Whether the device is so far behind that more should not be queued.
  bool is_behind();

  Memory& memory_;
  DeviceTensors tensors_;
  std::vector<Tensor> resources_;
  std::set<std::pair<SiteId, std::string>> noted_;
  std::string failure_;
  std::optional<Ticket> fence_;
  int64_t work_since_fence_ = 0;
  int64_t dispatches_at_fence_ = 0;
};

}  // namespace graphloop::exec::webgpu
