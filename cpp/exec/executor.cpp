// The executor's main loop, and its frames.
#include "exec/executor.h"

#include <utility>

#include "exec/eigen/elementwise.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr int64_t kWorkBetweenClocks = 100'000;
constexpr int64_t kWorkPerInstruction = 100;
constexpr size_t kMostKeptSlots = 64;
/// Keeps fetches, targets and feeds apart in a key.
constexpr uint64_t kKeySeparator = UINT64_MAX;

/// What is shared, such as a Const, costs nothing more to keep.
bool are_small(const std::vector<Tensor>& tensors) {
  constexpr int64_t kMostFoldedBytes = int64_t{16} << 20;
  int64_t bytes = 0;
  for (const Tensor& tensor : tensors) bytes += tensor.is_unique() ? tensor.byte_size() : 0;
  return bytes <= kMostFoldedBytes;
}

template <typename F>
class OnExit {
 public:
  explicit OnExit(F action) : action_(std::move(action)) {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  ~OnExit() { action_(); }

 private:
  F action_;
};

}  // namespace

Executor::Executor(Services& services)
    : services_(services),
      meter_(services_),
      offload_(services_.runtime.backend() == Backend::kWebGpu ? services_.options.gpu->offload()
                                                               : nullptr) {}

std::unique_ptr<Executor> Executor::for_session(SessionState& session, bool dry) {
  Services& services = session.services;
  std::unique_ptr<Executor> executor = std::move(services.idle_executor);
  if (!executor) executor = std::make_unique<Executor>(services);
  executor->session_ = session.shared_from_this();
  if (dry) {
    executor->dry_ = std::make_unique<DryRun>(session);
  } else {
    ++services.statistics.runs;
  }
  return executor;
}

void Executor::recycle(std::unique_ptr<Executor> executor) {
  Executor& spent = *executor;
  if (spent.dry_ || spent.offload_ != nullptr || spent.slots_.size() > kMostKeptSlots) return;
  spent.services_.idle_executor = std::move(executor);
  for (Tensor& slot : spent.slots_) slot.reset();
  spent.results_.clear();
  spent.planned_key_.clear();
  spent.plan_.reset();
  spent.session_.reset();
  spent.meter_.reset();
  spent.search_interval_ = spent.until_search_ = Repetition::kSearchInterval;
  spent.work_ = 0;
  spent.may_use_gpu_ = true;
  spent.finished_ = false;
}

std::unique_ptr<Executor> Executor::for_request(SessionState& session, const Request& request) {
  auto executor = for_session(session, request.dry);
  PlanCache::Key& key = executor->planned_key_;
  key.reserve(request.fetches.size() + request.targets.size() + request.feeds.size() + 2);
  for (const graph::Output fetch : request.fetches) key.push_back(fetch.key());
  key.push_back(kKeySeparator);
  for (const graph::NodeId target : request.targets) key.push_back(target);
  key.push_back(kKeySeparator);
  for (const Feed& feed : request.feeds) {
    key.push_back(feed.tensor.key());
    // The device keeps what it is sent for as long as the buffer lives, and an array may change.
    Tensor& value = executor->passed_.emplace_back(feed.value);
    if (executor->offload_ != nullptr) {
      value = value.clone(session.services.budget);
    } else if (session.services.options.perturb) {
      value = session.services.perturbed(value);
    }
  }
  executor->plan_ = session.plans.find(key);
  if (!executor->plan_) {
    executor->planner_ = std::make_unique<Planner>(session.services, *session.graph, request);
  }
  return executor;
}

std::unique_ptr<Executor> Executor::for_call(SessionState& session,
                                             const graph::FunctionPtr& function,
                                             std::span<const Tensor> arguments, bool dry) {
  if (arguments.size() != function->inputs.size()) {
    invalid(function->name, " takes ", function->inputs.size(), " tensors, but was given ",
            arguments.size());
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const DType expected = function->graph->dtype(function->inputs[i]);
    if (arguments[i].dtype() == expected) continue;
    invalid("Input ", i, " of ", function->name, " was expected to be a ", dtype_name(expected),
            " tensor, but is a ", dtype_name(arguments[i].dtype()), " tensor");
  }
  auto executor = for_session(session, dry);
  executor->passed_.assign(arguments.begin(), arguments.end());
  executor->planned_key_ = key_for(function);
  executor->plan_ = session.plans.find(executor->planned_key_);
  if (!executor->plan_) executor->planner_ = std::make_unique<Planner>(session.services, function);
  return executor;
}

PlanCache::Key Executor::key_for(const graph::FunctionPtr& function) {
  // A plan keeps its function alive, so the address cannot come to mean another.
  return {reinterpret_cast<uintptr_t>(function.get())};
}

Status Executor::step(Deadline deadline) {
  if (dry_) dry_->swap();
  meter_.resume();
  const OnExit leave_step([this] {
    meter_.pause();
    if (dry_) dry_->swap();
  });
  for (;;) {
    try {
      return advance(deadline);
    } catch (const Suspended&) {
      throw;
    } catch (const OpError&) {
      if (!undo_turns_ahead()) throw;
    } catch (const Error& error) {
      if (undo_turns_ahead()) continue;
      if (frames_.empty() || frames_.back().next == frames_.back().routine->code.size()) throw;
      throw OpError(error, current_node());
    } catch (const LimitError&) {
      if (!undo_turns_ahead()) throw;
    }
  }
}

Status Executor::advance(Deadline deadline) {
  while (!finished_) {
    if (std::exchange(must_wait_, false)) {
      if (may_use_gpu_) return Status::kWaiting;
      throw Error("UnimplementedError",
                  "A dataset's function cannot read a tensor that is on the GPU");
    }
    if (work_ > kWorkBetweenClocks) {
      work_ = 0;
      if (deadline.passed()) return Status::kPaused;
    }
    if (planner_ || accelerated_) {
      const Status status = planner_ ? continue_planning(deadline) : continue_accelerated(deadline);
      if (status != Status::kDone) return status;
    } else if (bound_) {
      if (const Status status = continue_bound(deadline); status != Status::kDone) return status;
    } else if (repetition_) {
      if (const Status status = continue_repetition(deadline); status != Status::kDone)
        return status;
    } else if (decision_is_due_) {
      decide_on_device();
    } else if (offer_is_due_) {
      offer_loop();
    } else if (frames_.empty()) {
      enter(*plan_, plan_->root(), Role::kRun, passed_);
      passed_.clear();
    } else {
      run_frame();
    }
  }
  return Status::kDone;
}

Status Executor::continue_planning(Deadline deadline) {
  // The constants that a plan keeps are not the run's tensors.
  meter_.pause();
  const Status status = planner_->step(deadline);
  meter_.resume();
  if (status != Status::kDone) return status;
  ++services_.statistics.plans;
  session_->plans.add(planned_key_, planner_->plan());
  if (!plan_) plan_ = planner_->plan();
  planner_.reset();
  return Status::kDone;
}

void Executor::run_frame() {
  const Frame& frame = frames_.back();
  while (work_ <= kWorkBetweenClocks) {
    work_ += kWorkPerInstruction;
    if (frame.next == frame.routine->code.size()) return leave();
    const Instruction& instruction = frame.routine->code[frame.next];
    if (instruction.code == Code::kControl) return start_control();
    if (instruction.code == Code::kFused) return start_fused();
    must_wait_ = !run_instruction(frame, instruction);
    if (must_wait_) return;
    retire();
    if (--until_search_ == 0 && start_repetition()) return;
  }
}

OpCall Executor::call_for(const Routine& routine, const Instruction& instruction) {
  return {.op = &routine.graph->node(instruction.node).op(),
          .graph = routine.graph,
          .node = instruction.node,
          .slots = top_slots(),
          .inputs = routine.inputs(instruction),
          .outputs = routine.outputs(instruction)};
}

bool Executor::run_instruction(const Frame& frame, const Instruction& instruction) {
  const Routine& routine = *frame.routine;
  if (instruction.code == Code::kConstant) {
    top_slots()[routine.outputs(instruction).front().slot] =
        frame.plan->constants[instruction.detail];
    return true;
  }
  const OpCall call = call_for(routine, instruction);
  Context context(*session_, call);
  auto outcome = Offload::Outcome::kLeftToCpu;
  if (offload_ != nullptr) {
    outcome = may_use_gpu_ ? offload_->run_op(context, call) : bring_back_inputs(call);
    if (outcome == Offload::Outcome::kWaiting) return false;
  }
  if (outcome == Offload::Outcome::kLeftToCpu) {
    const Kernel kernel =
        instruction.code == Code::kAccumulate ? run_accumulate : kernel_for(*call.op).run;
    (kernel != nullptr ? kernel : refuse_op)(context);
  }
  ++services_.statistics.nodes_run;
  return true;
}

void Executor::retire() {
  Frame& frame = frames_.back();
  const Instruction& instruction = frame.routine->code[frame.next++];
  Tensor* slots = top_slots();
  if (frame.as_written != nullptr) meter_.sample(*frame.routine, instruction, slots);
  for (const Operand operand : frame.routine->inputs_and_outputs(instruction)) {
    work_ += slots[operand.slot].size();
    if (operand.last != 0) services_.pool.release(slots[operand.slot]);
  }
}

void Executor::push(Frame frame, std::span<const Tensor> arguments) {
  if (!frames_.empty()) frame.base = frames_.back().base + frames_.back().routine->slot_count;
  const size_t end = frame.base + frame.routine->slot_count;
  if (slots_.size() < end) slots_.resize(end);
  for (const uint32_t used : frame.routine->used_arguments) {
    if (used < arguments.size()) slots_[frame.base + used] = arguments[used];
  }
  frames_.push_back(frame);
}

void Executor::enter(Plan& plan, Block& block, Role role, std::span<const Tensor> arguments,
                     Loop* loop) {
  int64_t elements = 0;
  for (const uint32_t used : block.written.used_arguments) elements += arguments[used].size();
  const bool is_new =
      !block.has_run || elements > block.most_elements || (loop != nullptr && loop->turns == 0);
  if (is_new || services_.options.backend == Backend::kEigen ||
      block.written.code.size() > kMostOptimizedInstructions) {
    // What is kept of the turns ahead would count in the memory that this measures.
    if (loop != nullptr && loop->turns > 0) loop->ahead.forbid();
    block.most_elements = std::max(block.most_elements, elements);
    return push({.routine = &block.written, .plan = &plan, .role = role, .as_written = &block},
                arguments);
  }

  const bool hoists_invariants = loop != nullptr && loop->hoists_invariants;
  std::shared_ptr<Optimized>& optimized = block.optimized[hoists_invariants ? 1 : 0];
  if (!optimized) {
    optimized =
        optimize(block.written, hoists_invariants ? loop->control->invariant : std::vector<bool>(),
                 offload_ == nullptr);
    services_.statistics.fused_regions += std::ssize(optimized->regions);
  }
  push({.routine = &optimized->fused, .plan = &plan, .role = role, .optimized = optimized.get()},
       arguments);
  Hoisted& hoisted =
      hoists_invariants ? loop->hoisted[role == Role::kBody ? 1 : 0] : optimized->constants;
  if (hoisted) return pass_hoisted(*hoisted);
  push({.routine = &optimized->prologue,
        .plan = &plan,
        .role = Role::kPrologue,
        .hoisted = &hoisted},
       arguments);
}

void Executor::pass_hoisted(const std::vector<Tensor>& hoisted) {
  std::ranges::copy(hoisted, top_slots() + frames_.back().routine->argument_count - hoisted.size());
}

void Executor::leave() {
  const Frame frame = frames_.back();
  Tensor* slots = top_slots();
  if (offload_ != nullptr && frame.role == Role::kRun) {
    for (const Operand result : frame.routine->results) has_on_cpu(slots[result.slot]);
    if (must_wait_) return;
  }
  for (const Operand result : frame.routine->results) {
    Tensor& value = slots[result.slot];
    passed_.push_back(result.last != 0 ? std::move(value) : value);
  }
  if (frame.as_written != nullptr) frame.as_written->has_run = true;
  frames_.pop_back();
  switch (frame.role) {
    case Role::kRun: return finish_run();
    case Role::kOutputs: return set_outputs(passed_);
    case Role::kCondition:
    case Role::kBody: return continue_loop(frame.role);
    case Role::kPrologue:
      // A loop's invariants go when it ends, but a plan's constants stay from run to run.
      if (frame.hoisted != &frames_.back().optimized->constants || are_small(passed_)) {
        *frame.hoisted = passed_;
      }
      pass_hoisted(passed_);
      return passed_.clear();
  }
}

void Executor::finish_run() {
  finished_ = true;
  std::swap(results_, passed_);
  for (size_t i = 0; i < results_.size(); ++i) {
    if (results_[i].dtype() != DType::kResource) continue;
    try {
      results_[i] = Tensor(Context::dereference(results_[i]));
    } catch (const Error& error) {
      throw OpError(error, plan_->root().written.graph->node(plan_->fetches[i]));
    }
  }
  meter_.publish_timeline();
  services_.pool.trim();
  if (offload_ != nullptr) offload_->trim();
}

}  // namespace graphloop::exec
