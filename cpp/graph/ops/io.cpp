// Ops on strings, and those that print, check, summarise, save and restore.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

/// Scalars are joined to every element.
void string_join_shape(ShapeContext& c) {
  std::optional<Shape> shape;
  for (size_t i = 0; i < c.num_inputs(); ++i) {
    if (!c.input(i).is_scalar()) shape = merge_shapes(shape.value_or(c.input(i)), c.input(i));
  }
  c.set_output(shape.value_or(Shape{}));
}

void scalar_summary_shape(ShapeContext& c) {
  merge_shapes(c.input(0), c.input(1));
  scalar_shape(c);
}

constexpr auto kIoOps = std::to_array<Entry>({
    {"AsString",
     "(input: T) -> (output: string) [T: {number|bool|string}, precision: int=-1, scientific: "
     "bool=false, shortest: bool=false, width: int=-1, fill: string='']",
     unchanged_shape, no_gradient},
    {"StringJoin", "(inputs: N*string) -> (output: string) [N: int, separator: string='']",
     string_join_shape, no_gradient},
    {"StringFormat",
     "(inputs: T) -> (output: string) [T: types, template: string='%s', placeholder: string='%s', "
     "summarize: int=3]",
     scalar_shape, no_gradient},
    {"StaticRegexFullMatch", "(input: string) -> (output: bool) [pattern: string]", unchanged_shape,
     no_gradient},

    {"PrintV2", "(input: string) -> () [output_stream: string='stderr', end: string='\n']",
     unknown_shape, no_gradient, State::kChanges},
    {"Print",
     "(input: T, data: U) -> (output: T) [T: type, U: types, message: string='', first_n: int=-1, "
     "summarize: int=3]",
     unchanged_shape, identity_gradient, State::kChanges},
    {"Assert", "(condition: bool, data: T) -> () [T: types, summarize: int=3]", unknown_shape,
     no_gradient, State::kOrdered},

    {"ScalarSummary", "(tags: string, values: T) -> (summary: string) [T: {number}]",
     scalar_summary_shape, no_gradient},
    {"HistogramSummary", "(tag: string, values: T) -> (summary: string) [T: {number}=float32]",
     scalar_shape, no_gradient},
    {"ImageSummary",
     "(tag: string, tensor: T) -> (summary: string) [max_images: int=3, T: {real|uint8}=float32]",
     scalar_shape, no_gradient},
    {"MergeSummary", "(inputs: N*string) -> (summary: string) [N: int]", scalar_shape, no_gradient},

    {"SaveV2",
     "(prefix: string, tensor_names: string, shape_and_slices: string, tensors: dtypes) -> () "
     "[dtypes: types]",
     unknown_shape, no_gradient, State::kOrdered},
    {"RestoreV2",
     "(prefix: string, tensor_names: string, shape_and_slices: string) -> (tensors: dtypes) "
     "[dtypes: types]",
     unknown_shape, no_gradient, State::kOrdered},
    {"MergeV2Checkpoints",
     "(checkpoint_prefixes: string, destination_prefix: string) -> () [delete_old_dirs: bool=true, "
     "allow_missing_files: bool=false]",
     unknown_shape, no_gradient, State::kOrdered},
    {"ShardedFilename", "(basename: string, shard: int32, num_shards: int32) -> (filename: string)",
     scalar_shape, no_gradient},
});

}  // namespace

std::span<const Entry> io_ops() { return kIoOps; }

}  // namespace graphloop::graph::ops
