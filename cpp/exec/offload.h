// A device that runs single ops and keeps their results.
//
// A tensor on the device has its true dtype and shape, and a payload in place of its elements. Such
// tensors stay within the executor's slots and in variables: whatever else needs one has it brought
// back first. That may take a wait, after which the executor asks again from the start.
#pragma once

#include <cstdint>
#include <span>

#include "exec/kernel.h"
#include "exec/region.h"

namespace graphloop::exec {

inline bool is_on_device(const Tensor& tensor) {
  return tensor.has_value() && is_plain(tensor.dtype()) && tensor.payload() != nullptr;
}

class Offload {
 public:
  enum class Outcome : uint8_t {
    kRan,
    kLeftToCpu,  ///< The inputs whose elements the CPU kernel reads are there.
    kWaiting,
  };

  virtual ~Offload() = default;

  /// For an AccumulateNV2, the inputs are the sum so far and the next term.
  virtual Outcome run_op(Context& context, const OpCall& call) = 0;
  /// After kLeftToCpu, inputs may still be on the device. The ops must then run one by one.
  virtual Outcome run_region(Services& services, const Region& region, const OpCall& call) = 0;

  /// Brings back a tensor, or the value of the variable that it is a handle to. False to wait.
  /// Throws InternalError if the device has lost it.
  virtual bool bring_back(Services& services, Tensor& tensor) = 0;
  /// Brings back every resource variable, for code that cannot wait. False to wait.
  virtual bool bring_back_resources(Services& services) = 0;
  /// Brings back just the variables that an eager op on these inputs may use. False to wait.
  virtual bool bring_back_for(Services& services, std::span<const Tensor> inputs) = 0;
  /// Frees what the device keeps of tensors and variables that no longer exist.
  virtual void trim() = 0;
};

}  // namespace graphloop::exec
