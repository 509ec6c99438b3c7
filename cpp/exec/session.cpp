// Sessions and runs: thin shells over the executor.
#include "exec/session.h"

#include <utility>

#include "base/time_limit.h"
#include "exec/executor.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr double kSliceSeconds = 0.01;
constexpr int64_t kSliceSteps = 10'000'000;

}  // namespace

Run::Run(std::unique_ptr<Executor> executor) : executor_(std::move(executor)) {}
Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

Status Run::step(Deadline deadline) { return executor_->step(deadline); }

std::span<Tensor> Run::results() { return executor_->results(); }

std::vector<Tensor> Run::finish() {
  executor_->forbid_gpu();
  while (step(Deadline::after(kSliceSeconds)) != Status::kDone) spend(kSliceSteps);
  std::vector<Tensor> values = std::move(executor_->results());
  recycle();
  return values;
}

void Run::recycle() { Executor::recycle(std::move(executor_)); }

Session::Session(Runtime& runtime, std::shared_ptr<const graph::Graph> graph)
    : state_(std::make_shared<SessionState>(runtime.services(), std::move(graph))) {}

Run Session::start(const Request& request) { return Run(Executor::for_request(*state_, request)); }

Run Session::call(const graph::FunctionPtr& function, std::span<const Tensor> arguments, bool dry) {
  return Run(Executor::for_call(*state_, function, arguments, dry));
}

std::vector<Session::NamedValue> Session::variables() const {
  std::vector<NamedValue> values;
  for (const auto& [place, handle] : state_->node_states) {
    const Variable* variable = variable_of(handle);
    if (place.first == state_->graph.get() && variable != nullptr && variable->is_initialized() &&
        !is_on_device(variable->value())) {
      values.push_back({place.second, variable->value()});
    }
  }
  return values;
}

}  // namespace graphloop::exec
