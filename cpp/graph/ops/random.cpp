// Ops that draw random numbers.
#include <array>

#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kDraw =
    "(shape: T) -> (output: dtype) [seed: int=0, seed2: int=0, dtype: {real}, T: {index}]";

constexpr std::string_view kStatelessDraw =
    "(shape: Tshape, key: uint64, counter: uint64, alg: int32) -> (output: dtype) [dtype: "
    "{real}=float32, Tshape: {index}=int32]";

void key_and_counter_shape(ShapeContext& c) {
  merge_dims(with_rank(c.input(0), 1)[0], 2);
  c.set_output({1});
  c.set_output({2}, 1);
}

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
    {"StatelessRandomGetKeyCounter",
     "(seed: Tseed) -> (key: uint64, counter: uint64) [Tseed: {index}=int64]",
     key_and_counter_shape, no_gradient},
    {"StatelessRandomUniformV2", kStatelessDraw, shape_from_first_input, no_gradient},
    {"StatelessRandomNormalV2", kStatelessDraw, shape_from_first_input, no_gradient},
    {"StatelessTruncatedNormalV2", kStatelessDraw, shape_from_first_input, no_gradient},
    {"StatelessRandomUniformIntV2",
     "(shape: Tshape, key: uint64, counter: uint64, alg: int32, minval: dtype, maxval: dtype) -> "
     "(output: dtype) [dtype: {index}, Tshape: {index}=int32]",
     shape_from_first_input, no_gradient},
    {"StatelessRandomUniformFullIntV2",
     "(shape: Tshape, key: uint64, counter: uint64, alg: int32) -> (output: dtype) [dtype: "
     "{index|uint32|uint64}=uint64, Tshape: {index}=int32]",
     shape_from_first_input, no_gradient},
    {"StatelessMultinomial",
     "(logits: T, num_samples: int32, seed: Tseed) -> (output: output_dtype) [T: {number}, Tseed: "
     "{index}=int64, output_dtype: {index}=int64]",
     multinomial_shape, no_gradient},
});

}  // namespace

std::span<const Entry> random_ops() { return kRandomOps; }

}  // namespace graphloop::graph::ops
