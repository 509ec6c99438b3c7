// A session's plans, by what they fetch and feed. A graph only grows, so a plan stays right.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "exec/plan/plan.h"

namespace graphloop::exec {

class PlanCache {
 public:
  using Key = std::vector<uint64_t>;

  /// Null if there is none.
  std::shared_ptr<Plan> find(const Key& key) const {
    const auto found = plans_.find(key);
    return found == plans_.end() ? nullptr : found->second;
  }

  /// A program that makes new ops for each run fills the cache with plans that it never repeats.
  /// Starting afresh then costs the plans that it does repeat one planning each.
  void add(const Key& key, std::shared_ptr<Plan> plan) {
    if (plans_.size() >= kMostPlans || bytes_ > kMostBytes) {
      plans_.clear();
      bytes_ = 0;
    }
    bytes_ += plan->charge.bytes();
    plans_[key] = std::move(plan);
  }

 private:
  static constexpr size_t kMostPlans = 1024;
  static constexpr int64_t kMostBytes = int64_t{64} << 20;

  std::map<Key, std::shared_ptr<Plan>> plans_;
  int64_t bytes_ = 0;
};

}  // namespace graphloop::exec
