// How a kernel gets Python run. It throws Suspended, which leaves its instruction current. Whoever
// stepped the run calls Python, files the results with `resume`, and steps again: the kernel then
// starts over, and this time has its answer.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

class Context;
class Runtime;

struct HostCall {
  std::string token;  ///< Names the Python function.
  std::vector<Tensor> inputs;
  std::vector<Tensor> results;
  /// What the interrupted C++ frames need in order to go on, the outermost last.
  std::vector<std::shared_ptr<void>> kept;
};

/// To code that has no Python to call, it is an error like any other.
class Suspended : public Error {
 public:
  explicit Suspended(std::shared_ptr<HostCall> call);
  const std::shared_ptr<HostCall>& call() const { return call_; }

 private:
  std::shared_ptr<HostCall> call_;
};

/// The call that the stack is being unwound for, and the one that it is being built again for.
struct HostLink {
  std::weak_ptr<HostCall> unwinding;
  std::shared_ptr<HostCall> resuming;
};

HostLink& host_link(Runtime& runtime);
HostLink& host_link(const Context& context);

/// The results of the Python function. The first time, it throws Suspended.
std::vector<Tensor> call_host(const Context& context, const std::string& token,
                              std::vector<Tensor> inputs);

/// A local variable that keeps its value when its function is suspended and started over.
template <typename T>
class Kept {
 public:
  explicit Kept(const Context& context, T initial = {})
      : value(std::move(initial)), link_(host_link(context)) {
    if (!link_.resuming) return;
    value = std::move(*static_cast<T*>(link_.resuming->kept.back().get()));
    link_.resuming->kept.pop_back();
  }
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only if the heap is spent.
  ~Kept() {
    if (const auto call = link_.unwinding.lock())
      call->kept.push_back(std::make_shared<T>(std::move(value)));
  }

  T value;

 private:
  HostLink& link_;
};

}  // namespace graphloop::exec
