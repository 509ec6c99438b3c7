// Counting a fused loop's turns on the CPU.
#include "exec/accelerator.h"

#include <cstring>

#include "exec/eigen/primitives.h"

namespace graphloop::exec {

struct LoopCounter::State {
  struct alignas(double) Element {
    std::array<std::byte, sizeof(double)> bytes{};
  };

  const FusedLoop& loop;
  std::vector<Element> values;  ///< Room for one element of each step.
  std::vector<std::pair<StepId, PrimitiveKernel>> operations;
  std::vector<Element> next;
  bool finished = false;
};

LoopCounter::LoopCounter(const FusedLoop& loop)
    : state_(std::make_unique<State>(
          State{.loop = loop,
                .values = std::vector<State::Element>(loop.turn.steps().size()),
                .next = std::vector<State::Element>(loop.state_count())})) {
  for (size_t id = 0; id < loop.turn.steps().size(); ++id) {
    const Step& step = loop.turn[id];
    auto* value = reinterpret_cast<std::byte*>(&state_->values[id]);
    if (!step.uniform) continue;
    if (step.primitive == Primitive::kInput) {
      std::memcpy(value, loop.inputs[id].bytes(), static_cast<size_t>(dtype_size(step.dtype)));
    } else if (step.primitive == Primitive::kConstant) {
      store_constant(step, value);
    } else {
      state_->operations.emplace_back(static_cast<StepId>(id), PrimitiveKernel(loop.turn, step));
    }
  }
}

LoopCounter::~LoopCounter() = default;

int64_t LoopCounter::advance(int64_t most) {
  auto& [loop, values, operations, next, finished] = *state_;
  int64_t turns = 0;
  for (; turns < most && !finished; ++turns) {
    for (const auto& [id, kernel] : operations) {
      const auto [a, b, c] = loop.turn[id].operands;
      kernel.run(&values[id], &values[a], &values[b], &values[c], 1);
    }
    finished = *value(loop.go_on()) == std::byte{0};
    for (size_t i = 0; i < next.size(); ++i) next[i] = values[loop.turn.outputs()[i]];
    std::ranges::copy(next, values.begin());
  }
  return turns;
}

bool LoopCounter::finished() const { return state_->finished; }

const std::byte* LoopCounter::value(size_t input) const {
  return reinterpret_cast<const std::byte*>(&state_->values[input]);
}

}  // namespace graphloop::exec
