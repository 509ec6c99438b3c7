// A loop whose condition is computed on a device would wait for it at every turn. If the loop has
// no effects it runs ahead instead: the device counts the turns whose condition held, that count is
// read once a batch, and the turns past the end are undone.
#pragma once

#include <cstdint>
#include <vector>

#include "exec/offload.h"
#include "exec/plan/plan.h"

namespace graphloop::exec {

class TurnsAhead {
 public:
  TurnsAhead() = default;
  /// It is allowed if a turn of this loop can be undone by forgetting its values.
  explicit TurnsAhead(const Control& loop);

  bool is_allowed() const { return is_allowed_; }
  void forbid() { is_allowed_ = false; }

  /// How many conditions have been taken on trust.
  int64_t size() const { return std::ssize(values_); }
  bool is_full() const { return size() == batch_; }

  /// Takes on trust the condition of a turn that starts from `values`.
  Offload::Outcome add(Offload& device, Services& services, const Tensor& condition,
                       const std::vector<Tensor>& values);

  /// How many of the conditions held before one did not. It is on the device.
  Tensor& held() { return held_; }

  /// Ends the batch, and returns the values that the loop had at one of its conditions.
  std::vector<Tensor> return_to(int64_t condition);

 private:
  bool is_allowed_ = false;
  int64_t batch_ = 2;
  std::vector<std::vector<Tensor>> values_;
  Tensor all_held_;
  Tensor held_;
};

}  // namespace graphloop::exec
