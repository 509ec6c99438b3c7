// The cache of compiled functions, and the job that calls a compiled loop in slices.
#include "exec/wasm/compiler.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "exec/eigen/copy.h"

namespace graphloop::exec {
namespace {

constexpr size_t kMostFunctions = 256;
/// A tile's groups are independent, so the processor overlaps them: eight cover the latency of a
/// multiplication on two ports.
constexpr int64_t kMostGroups = 8;
/// What V8 has to give out on x86-64.
constexpr int64_t kVectorRegisters = 15;
constexpr int64_t kMostTileSteps = 1024;
/// State is flushed between calls, so this bounds how long a decaying value stays subnormal.
constexpr int64_t kTurnsPerCall = 256;
constexpr int64_t kUniformTurnsPerCall = 1 << 14;
/// In elements times steps times turns: a fraction of a millisecond. V8 does not optimise a call
/// that is already running, so calls must be short.
constexpr int64_t kWorkPerCall = 1 << 22;

/// How many groups can keep all their inputs in registers.
int64_t groups_in_registers(const Region& turn) {
  int64_t vectors = 0;
  for (const Step& input : turn.steps().first(turn.input_count())) {
    if (!input.uniform) vectors += dtype_size(input.dtype) == 8 ? 2 : 1;
  }
  return kVectorRegisters / std::max<int64_t>(vectors, 1);
}

int groups_for(const FusedLoop& loop) {
  const int64_t needed = (loop.elements + kGroupElements - 1) / kGroupElements;
  const int64_t affordable = kMostTileSteps / std::ssize(loop.turn.steps());
  // Giving up one group costs less than spilling state, but giving up more does not.
  const int64_t best = kMostGroups - (groups_in_registers(loop.turn) == kMostGroups - 1 ? 1 : 0);
  return static_cast<int>(std::clamp<int64_t>(std::min(needed, affordable), 1, best));
}

class WasmLoopJob final : public LoopJob {
 public:
  WasmLoopJob(const FusedLoop& loop, Budget& budget, std::shared_ptr<WasmFunction> function)
      : loop_(loop), function_(std::move(function)) {
    const int64_t tile = groups_for(loop) * kGroupElements;
    padded_ = (loop.elements + tile - 1) / tile * tile;
    const int64_t work_per_tile = tile * std::ssize(loop.turn.steps()) * kTurnsPerCall;
    chunk_ = std::max<int64_t>(kWorkPerCall / work_per_tile, 1) * tile;
    for (size_t i = 0; i < loop.inputs.size(); ++i) {
      const Tensor& input = loop.inputs[i];
      const int64_t size = loop.turn[i].uniform ? 1 : padded_;
      const bool is_usable = i >= loop.state_count() && size == input.size();
      values_.push_back(is_usable ? input : padded_copy(budget, input, size));
    }
    // Uniform state is read again for each chunk, so its next value is written apart from it.
    for (const StepId output : loop.turn.outputs()) {
      const Step& step = loop.turn[output];
      const size_t index = values_.size() - loop.inputs.size();
      values_.push_back(step.uniform ? Tensor(budget, step.dtype, {}) : Tensor(values_[index]));
    }
    for (const Tensor& value : values_) table_.push_back(value.bytes());
  }

  Status step(Deadline deadline) override {
    const int64_t most_turns = loop_.elements > 1 ? kTurnsPerCall : kUniformTurnsPerCall;
    for (int64_t work = 0;;) {
      const int64_t end = std::min(next_ + chunk_, padded_);
      const int64_t turns = function_->run(table_.data(), next_, end, most_turns);
      work += (end - next_) * turns * std::ssize(loop_.turn.steps());
      next_ = end;
      if (next_ == padded_ && !finish_slice(turns)) return Status::kDone;
      if (work < kWorkPerCall) continue;
      work = 0;
      if (deadline.passed()) return Status::kPaused;
    }
  }

  int64_t turns() const override { return turns_; }

  std::vector<Tensor> take_state() override {
    std::vector<Tensor> state;
    state.reserve(loop_.state_count());
    for (size_t i = 0; i < loop_.state_count(); ++i) {
      state.emplace_back(values_[i].dtype(), loop_.inputs[i].shape(), values_[i].buffer());
    }
    return state;
  }

 private:
  /// The padding repeats a real element, so that it neither fails nor slows anything down.
  static Tensor padded_copy(Budget& budget, const Tensor& source, int64_t size) {
    Tensor copy(budget, source.dtype(), {size});
    std::memcpy(copy.mutable_bytes(), source.bytes(), static_cast<size_t>(source.byte_size()));
    fill_elements(copy.mutable_bytes() + source.byte_size(), source.bytes(),
                  dtype_size(source.dtype()), size - source.size());
    return copy;
  }

  /// Every element has had these turns. Returns whether more follow.
  bool finish_slice(int64_t turns) {
    turns_ += turns;
    next_ = 0;
    for (size_t i = 0; i < loop_.state_count(); ++i) {
      const size_t output = loop_.inputs.size() + i;
      std::swap(values_[i], values_[output]);
      std::swap(table_[i], table_[output]);
    }
    return *values_.back().data<bool>();
  }

  const FusedLoop& loop_;
  std::shared_ptr<WasmFunction> function_;
  std::vector<Tensor> values_;  ///< The inputs and then the outputs.
  std::vector<const void*> table_;
  int64_t padded_ = 0;
  int64_t chunk_ = 0;
  int64_t next_ = 0;  ///< The first element that has not had the current slice of turns.
  int64_t turns_ = 0;
};

}  // namespace

std::shared_ptr<WasmFunction> WasmCompiler::compile_region(const Region& region, uint64_t rows) {
  const auto is_emitted = [&](const Step& step) { return is_emitted_inline(region, step); };
  if (!std::ranges::all_of(region.steps(), is_emitted)) return nullptr;
  return compile(region, {.rows = rows});
}

Offer WasmCompiler::offer(const FusedLoop& loop, Budget& budget) {
  if (!has_wasm_host()) return {};
  auto function = compile(loop.turn, {.is_loop = true, .groups = groups_for(loop)});
  if (!function) return {.reason = "the host refused to compile WebAssembly, so Eigen ran it"};
  return {.job = std::make_unique<WasmLoopJob>(loop, budget, std::move(function))};
}

std::shared_ptr<WasmFunction> WasmCompiler::compile(const Region& region, Layout layout) {
  if (!has_wasm_host()) return nullptr;
  if (functions_.size() == kMostFunctions) functions_.clear();
  const auto [entry, is_new] = functions_.try_emplace(
      cat(layout.is_loop, layout.groups, " ", layout.rows, " ", region.key()));
  if (is_new) {
    auto callbacks = std::make_unique<Callbacks>();
    if (const WasmEntry function = instantiate_wasm(emit_module(region, layout, *callbacks))) {
      entry->second = std::make_shared<WasmFunction>(function, std::move(callbacks));
      ++statistics_.wasm_modules;
    }
  }
  return entry->second;
}

}  // namespace graphloop::exec
