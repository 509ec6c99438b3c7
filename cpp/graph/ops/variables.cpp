// Variables, as 1.x refs and as resources, and the ops that read and assign them.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kAssignUpdate =
    "(ref: &T, value: T) -> (output_ref: &T) [T: {number}, use_locking: bool=false]";
constexpr std::string_view kScatterUpdate =
    "(ref: &T, indices: Tindices, updates: T) -> (output_ref: &T) [T: {number}, Tindices: {index}, "
    "use_locking: bool=false]";
constexpr std::string_view kScatterExtremum =
    "(ref: &T, indices: Tindices, updates: T) -> (output_ref: &T) [T: {real|index}, Tindices: "
    "{index}, use_locking: bool=false]";
constexpr std::string_view kScatterNdUpdate =
    "(ref: &T, indices: Tindices, updates: T) -> (output_ref: &T) [T: {number}, Tindices: {index}, "
    "use_locking: bool=false, bad_indices_policy: string='']";
constexpr std::string_view kResourceUpdate =
    "(resource: resource, value: dtype) -> () [dtype: type]";
constexpr std::string_view kResourceScatter =
    "(resource: resource, indices: Tindices, updates: dtype) -> () [dtype: {number}, Tindices: "
    "{index}]";
constexpr std::string_view kResourceScatterNd =
    "(ref: resource, indices: Tindices, updates: T) -> () [T: type, Tindices: {index}, "
    "use_locking: bool=true, bad_indices_policy: string='']";

/// For (variable, value). A ref op's output is the variable.
void update_shape(ShapeContext& c) {
  const Shape shape = merge_shapes(held_shape(c.type(0)), c.input(1));
  for (TensorType& output : c.outputs()) output.shape = shape;
}

void assign_shape(ShapeContext& c) {
  if (c.attr<bool>("validate_shape")) return update_shape(c);
  c.set_output(c.input(1));
}

/// For (variable, indices, updates), where the indices name rows and a scalar fills them.
void scatter_shape(ShapeContext& c) {
  if (!c.input(2).is_scalar()) {
    merge_shapes(c.input(2), c.input(1).concat(dims_from(held_shape(c.type(0)), 1)));
  }
  unchanged_shape(c);
}

void handle_shape(ShapeContext& c) {
  c.set_output({});
  c.outputs()[0].handle = {c.attr<DType>("dtype"), c.attr<Shape>("shape")};
}

void read_shape(ShapeContext& c) { c.set_output(held_shape(c.type(0))); }

void variable_shape_shape(ShapeContext& c) { c.set_output({held_shape(c.type(0)).rank()}); }

constexpr auto kVariableOps = std::to_array<Entry>({
    {"VariableV2",
     "() -> (ref: &dtype) [shape: shape, dtype: type, container: string='', shared_name: "
     "string='']",
     shape_from_attr, no_gradient, State::kHandle},
    {"IsVariableInitialized", "(ref: &dtype) -> (is_initialized: bool) [dtype: type]", scalar_shape,
     no_gradient, State::kOrdered},
    {"Assign",
     "(ref: &T, value: T) -> (output_ref: &T) [T: type, validate_shape: bool=true, use_locking: "
     "bool=true]",
     assign_shape, no_gradient, State::kChanges},
    {"AssignAdd", kAssignUpdate, update_shape, no_gradient, State::kChanges},
    {"AssignSub", kAssignUpdate, update_shape, no_gradient, State::kChanges},
    {"ScatterUpdate",
     "(ref: &T, indices: Tindices, updates: T) -> (output_ref: &T) [T: type, Tindices: {index}, "
     "use_locking: bool=true]",
     scatter_shape, nullptr, State::kChanges},
    {"ScatterAdd", kScatterUpdate, scatter_shape, no_gradient, State::kChanges},
    {"ScatterSub", kScatterUpdate, scatter_shape, no_gradient, State::kChanges},
    {"ScatterMul", kScatterUpdate, scatter_shape, no_gradient, State::kChanges},
    {"ScatterDiv", kScatterUpdate, scatter_shape, no_gradient, State::kChanges},
    {"ScatterMin", kScatterExtremum, scatter_shape, nullptr, State::kChanges},
    {"ScatterMax", kScatterExtremum, scatter_shape, nullptr, State::kChanges},
    {"ScatterNdUpdate",
     "(ref: &T, indices: Tindices, updates: T) -> (output_ref: &T) [T: type, Tindices: {index}, "
     "use_locking: bool=true, bad_indices_policy: string='']",
     scatter_nd_into_shape, no_gradient, State::kChanges},
    {"ScatterNdAdd", kScatterNdUpdate, scatter_nd_into_shape, no_gradient, State::kChanges},
    {"ScatterNdSub", kScatterNdUpdate, scatter_nd_into_shape, no_gradient, State::kChanges},

    {"VarHandleOp",
     "() -> (resource: resource) [container: string='', shared_name: string='', debug_name: "
     "string='', dtype: type, shape: shape, allowed_devices: strings=[]]",
     handle_shape, no_gradient, State::kHandle},
    {"VarIsInitializedOp", "(resource: resource) -> (is_initialized: bool)", scalar_shape,
     no_gradient, State::kOrdered},
    {"ReadVariableOp", "(resource: resource) -> (value: dtype) [dtype: type]", read_shape,
     identity_gradient, State::kOrdered},
    {"VariableShape", "(input: resource) -> (output: out_type) [out_type: {index}=int32]",
     variable_shape_shape, no_gradient, State::kOrdered},
    {"AssignVariableOp",
     "(resource: resource, value: dtype) -> () [dtype: type, validate_shape: bool=false]",
     update_shape, no_gradient, State::kChanges},
    {"AssignAddVariableOp", kResourceUpdate, update_shape, no_gradient, State::kChanges},
    {"AssignSubVariableOp", kResourceUpdate, update_shape, no_gradient, State::kChanges},
    {"ResourceScatterUpdate",
     "(resource: resource, indices: Tindices, updates: dtype) -> () [dtype: type, Tindices: "
     "{index}]",
     scatter_shape, no_gradient, State::kChanges},
    {"ResourceScatterAdd", kResourceScatter, scatter_shape, no_gradient, State::kChanges},
    {"ResourceScatterSub", kResourceScatter, scatter_shape, no_gradient, State::kChanges},
    {"ResourceScatterMul", kResourceScatter, scatter_shape, no_gradient, State::kChanges},
    {"ResourceScatterDiv", kResourceScatter, scatter_shape, no_gradient, State::kChanges},
    {"ResourceScatterMin", kResourceScatter, scatter_shape, no_gradient, State::kChanges},
    {"ResourceScatterMax", kResourceScatter, scatter_shape, no_gradient, State::kChanges},
    {"ResourceScatterNdUpdate", kResourceScatterNd, scatter_nd_into_shape, no_gradient,
     State::kChanges},
    {"ResourceScatterNdAdd", kResourceScatterNd, scatter_nd_into_shape, no_gradient,
     State::kChanges},
    {"ResourceScatterNdSub", kResourceScatterNd, scatter_nd_into_shape, no_gradient,
     State::kChanges},
});

}  // namespace

std::span<const Entry> variable_ops() { return kVariableOps; }

}  // namespace graphloop::graph::ops
