// Ops that draw random numbers.
#include <array>

#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kDraw =
    "(shape: T) -> (output: dtype) [seed: int=0, seed2: int=0, dtype: {real}, T: {index}]";

void multinomial_shape(ShapeContext& c) {
  c.set_output(shape_from({with_rank(c.input(0), 2)[0], c.scalar(1)}));
}

constexpr auto kRandomOps = std::to_array<Entry>({
    {"RandomUniform", kDraw, shape_from_first_input, no_gradient, State::kRandom},
    {"RandomStandardNormal", kDraw, shape_from_first_input, no_gradient, State::kRandom},
    {"TruncatedNormal", kDraw, shape_from_first_input, no_gradient, State::kRandom},
    {"RandomUniformInt",
     "(shape: T, minval: Tout, maxval: Tout) -> (output: Tout) [seed: int=0, seed2: int=0, Tout: "
     "{index}, T: {index}]",
     shape_from_first_input, no_gradient, State::kRandom},
    {"RandomShuffle", "(value: T) -> (output: T) [seed: int=0, seed2: int=0, T: type]",
     unchanged_shape, nullptr, State::kRandom},
    {"Multinomial",
     "(logits: T, num_samples: int32) -> (output: output_dtype) [seed: int=0, seed2: int=0, T: "
     "{number}, output_dtype: {index}=int64]",
     multinomial_shape, no_gradient, State::kRandom},
});

}  // namespace

std::span<const Entry> random_ops() { return kRandomOps; }

}  // namespace graphloop::graph::ops
