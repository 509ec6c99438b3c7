// The steps of the optimizers, each of which updates a variable and its slots in place.
#include <array>

#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

/// The slots and the gradient are like the variable, and the rest are scalars.
template <size_t kGradient>
void apply_shape(ShapeContext& c) {
  const Shape shape = merge_shapes(held_shape(c.type(0)), c.input(kGradient));
  for (TensorType& output : c.outputs()) output.shape = shape;
}

constexpr auto kTrainingOps = std::to_array<Entry>({
    {"ApplyGradientDescent",
     "(var: &T, alpha: T, delta: T) -> (out: &T) [T: {number}, use_locking: bool=false]",
     apply_shape<2>, no_gradient, State::kChanges},
    {"ApplyMomentum",
     "(var: &T, accum: &T, lr: T, grad: T, momentum: T) -> (out: &T) [T: {number}, use_locking: "
     "bool=false, use_nesterov: bool=false]",
     apply_shape<3>, no_gradient, State::kChanges},
    {"ApplyAdam",
     "(var: &T, m: &T, v: &T, beta1_power: T, beta2_power: T, lr: T, beta1: T, beta2: T, epsilon: "
     "T, grad: T) -> (out: &T) [T: {number}, use_locking: bool=false, use_nesterov: bool=false]",
     apply_shape<9>, no_gradient, State::kChanges},
    {"ApplyRMSProp",
     "(var: &T, ms: &T, mom: &T, lr: T, rho: T, momentum: T, epsilon: T, grad: T) -> (out: &T) [T: "
     "{number}, use_locking: bool=false]",
     apply_shape<7>, no_gradient, State::kChanges},
    {"ApplyCenteredRMSProp",
     "(var: &T, mg: &T, ms: &T, mom: &T, lr: T, rho: T, momentum: T, epsilon: T, grad: T) -> (out: "
     "&T) [T: {number}, use_locking: bool=false]",
     apply_shape<8>, no_gradient, State::kChanges},
    {"ApplyAdagrad",
     "(var: &T, accum: &T, lr: T, grad: T) -> (out: &T) [T: {number}, use_locking: bool=false, "
     "update_slots: bool=true]",
     apply_shape<3>, no_gradient, State::kChanges},
    {"ApplyAdadelta",
     "(var: &T, accum: &T, accum_update: &T, lr: T, rho: T, epsilon: T, grad: T) -> (out: &T) [T: "
     "{number}, use_locking: bool=false]",
     apply_shape<6>, no_gradient, State::kChanges},

    {"ResourceApplyGradientDescent",
     "(var: resource, alpha: T, delta: T) -> () [T: {number}, use_locking: bool=false]",
     apply_shape<2>, no_gradient, State::kChanges},
    {"ResourceApplyMomentum",
     "(var: resource, accum: resource, lr: T, grad: T, momentum: T) -> () [T: {number}, "
     "use_locking: bool=false, use_nesterov: bool=false]",
     apply_shape<3>, no_gradient, State::kChanges},
    {"ResourceApplyAdam",
     "(var: resource, m: resource, v: resource, beta1_power: T, beta2_power: T, lr: T, beta1: T, "
     "beta2: T, epsilon: T, grad: T) -> () [T: {number}, use_locking: bool=false, use_nesterov: "
     "bool=false]",
     apply_shape<9>, no_gradient, State::kChanges},
    {"ResourceApplyRMSProp",
     "(var: resource, ms: resource, mom: resource, lr: T, rho: T, momentum: T, epsilon: T, grad: "
     "T) -> () [T: {number}, use_locking: bool=false]",
     apply_shape<7>, no_gradient, State::kChanges},
    {"ResourceApplyCenteredRMSProp",
     "(var: resource, mg: resource, ms: resource, mom: resource, lr: T, rho: T, momentum: T, "
     "epsilon: T, grad: T) -> () [T: {number}, use_locking: bool=false]",
     apply_shape<8>, no_gradient, State::kChanges},
    {"ResourceApplyAdagrad",
     "(var: resource, accum: resource, lr: T, grad: T) -> () [T: {number}, use_locking: "
     "bool=false, update_slots: bool=true]",
     apply_shape<3>, no_gradient, State::kChanges},
    {"ResourceApplyAdadelta",
     "(var: resource, accum: resource, accum_update: resource, lr: T, rho: T, epsilon: T, grad: T) "
     "-> () [T: {number}, use_locking: bool=false]",
     apply_shape<6>, no_gradient, State::kChanges},

    {"SparseApplyMomentum",
     "(var: &T, accum: &T, lr: T, grad: T, indices: Tindices, momentum: T) -> (out: &T) [T: "
     "{number}, Tindices: {index}, use_locking: bool=false, use_nesterov: bool=false]",
     unchanged_shape, no_gradient, State::kChanges},
    {"SparseApplyRMSProp",
     "(var: &T, ms: &T, mom: &T, lr: T, rho: T, momentum: T, epsilon: T, grad: T, indices: "
     "Tindices) -> (out: &T) [T: {number}, Tindices: {index}, use_locking: bool=false]",
     unchanged_shape, no_gradient, State::kChanges},
    {"SparseApplyAdagrad",
     "(var: &T, accum: &T, lr: T, grad: T, indices: Tindices) -> (out: &T) [T: {number}, Tindices: "
     "{index}, use_locking: bool=false, update_slots: bool=true]",
     unchanged_shape, no_gradient, State::kChanges},
    {"SparseApplyCenteredRMSProp",
     "(var: &T, mg: &T, ms: &T, mom: &T, lr: T, rho: T, momentum: T, epsilon: T, grad: T, indices: "
     "Tindices) -> (out: &T) [T: {number}, Tindices: {index}, use_locking: bool=false]",
     unchanged_shape, no_gradient, State::kChanges},
    {"SparseApplyAdadelta",
     "(var: &T, accum: &T, accum_update: &T, lr: T, rho: T, epsilon: T, grad: T, indices: "
     "Tindices) -> (out: &T) [T: {number}, Tindices: {index}, use_locking: bool=false]",
     unchanged_shape, no_gradient, State::kChanges},

    {"ResourceSparseApplyMomentum",
     "(var: resource, accum: resource, lr: T, grad: T, indices: Tindices, momentum: T) -> () [T: "
     "{number}, Tindices: {index}, use_locking: bool=false, use_nesterov: bool=false]",
     unchanged_shape, no_gradient, State::kChanges},
    {"ResourceSparseApplyRMSProp",
     "(var: resource, ms: resource, mom: resource, lr: T, rho: T, momentum: T, epsilon: T, grad: "
     "T, indices: Tindices) -> () [T: {number}, Tindices: {index}, use_locking: bool=false]",
     unchanged_shape, no_gradient, State::kChanges},
    {"ResourceSparseApplyCenteredRMSProp",
     "(var: resource, mg: resource, ms: resource, mom: resource, lr: T, rho: T, momentum: T, "
     "epsilon: T, grad: T, indices: Tindices) -> () [T: {number}, Tindices: {index}, use_locking: "
     "bool=false]",
     unchanged_shape, no_gradient, State::kChanges},
    {"ResourceSparseApplyAdagrad",
     "(var: resource, accum: resource, lr: T, grad: T, indices: Tindices) -> () [T: {number}, "
     "Tindices: {index}, use_locking: bool=false, update_slots: bool=true]",
     unchanged_shape, no_gradient, State::kChanges},
    {"ResourceSparseApplyAdadelta",
     "(var: resource, accum: resource, accum_update: resource, lr: T, rho: T, epsilon: T, grad: T, "
     "indices: Tindices) -> () [T: {number}, Tindices: {index}, use_locking: bool=false]",
     unchanged_shape, no_gradient, State::kChanges},
});

}  // namespace

std::span<const Entry> training_ops() { return kTrainingOps; }

}  // namespace graphloop::graph::ops
