// Binding each instruction of a loop to its buffers, and running the turns.
#include "exec/bound_loop.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "exec/eigen/copy.h"
#include "exec/eigen/matmul.h"
#include "exec/eigen/reduction.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

/// Beyond this the kernels take all the time, and the executor's reuse of buffers spares the cache.
constexpr int64_t kMostBoundElements = 1 << 18;
constexpr int64_t kMostPackedBytes = 16 << 20;
/// Binding must not be what exhausts the budget.
constexpr int64_t kLeastFreeBytes = 4 * kMostPackedBytes;
/// A tile this wide makes a call of an Eigen kernel worth while.
constexpr int kGroupsWithCallbacks = 8;
constexpr int kGroupsWithTanh = 4;
constexpr int64_t kBoundTileElements = kGroupsWithCallbacks * kGroupElements;
constexpr int64_t kElementsBetweenClocks = 1 << 17;

bool has_room(const Budget& budget) { return budget.limit() - budget.used() > kLeastFreeBytes; }

/// With no write in the loop, even a read of a variable gives the same each time.
bool is_pure(const Routine& routine) {
  return std::ranges::all_of(routine.code, [&](const Instruction& instruction) {
    if (instruction.code != Code::kKernel) return instruction.code == Code::kFused;
    const graph::Node node = routine.graph->node(instruction.node);
    const graph::OpDef& op = node.op();
    for (uint32_t i = 0; i < instruction.output_count; ++i) {
      if (!is_plain(routine.graph->dtype({instruction.node, i}))) return false;
    }
    const auto is_op = [&](const KernelDef& kernel) { return kernel.op == op.name; };
    return (!op.is_stateful() || op.name == "ReadVariableOp") && kernel_for(op).run != nullptr &&
           !kernel_for(op).writes_variable && std::ranges::none_of(host_kernels(), is_op);
  });
}

Region region_of(const OpCall& call) {
  std::vector<DType> dtypes;
  dtypes.reserve(call.inputs.size());
  for (const Operand input : call.inputs) dtypes.push_back(call.slots[input.slot].dtype());
  const graph::Attrs& attrs = call.graph->node(call.node).attrs();
  const bool is_bias =
      call.op->name == "BiasAdd" && attrs.get<std::string>("data_format") == "NHWC";
  if (!is_bias && !call.op->is_elementwise()) return {};
  if (!std::ranges::all_of(dtypes, has_lanes)) return {};
  return Region::of_op(is_bias ? graph::op_def("AddV2") : *call.op, attrs, dtypes,
                       call.slots[call.outputs.front().slot].dtype());
}

bool is_alike(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.shape() == b.shape();
}

}  // namespace

std::unique_ptr<BoundLoop> BoundLoop::bind(SessionState& session, const Control& control,
                                           std::span<const Tensor> values, Part condition,
                                           Part body) {
  if (!has_wasm_host() || !has_room(session.services.budget) ||
      !is_pure(condition.optimized.fused) || !is_pure(body.optimized.fused)) {
    return nullptr;
  }
  auto loop = std::make_unique<BoundLoop>(session);
  for (const uint32_t carried : control.carried) {
    const Tensor& value = values[carried];
    if (!is_plain(value.dtype()) || value.size() > kMostBoundElements) return nullptr;
    loop->state_.push_back(loop->padded(value));
    if (loop->elements_ > kMostBoundElements) return nullptr;
  }
  try {
    if (!loop->bind_block(loop->condition_, condition, control, values)) return nullptr;
    const Tensor& go_on = loop->condition_.slots[loop->condition_.routine.results.front().slot];
    if (go_on.dtype() != DType::kBool || go_on.size() != 1) return nullptr;
    loop->actions_.emplace_back([holds = go_on.data<bool>()] { return *holds; });
    if (!loop->bind_block(loop->body_, body, control, values)) return nullptr;
  } catch (const Error&) {
    return nullptr;
  }
  return loop->bind_carrying() ? std::move(loop) : nullptr;
}

bool BoundLoop::bind_block(Block& block, Part part, const Control& control,
                           std::span<const Tensor> values) {
  Routine& routine = block.routine = with_single_assignment(part.optimized.fused);
  for (Operand& operand : routine.operands) operand.last = 0;
  block.slots.resize(routine.slot_count);
  block.varies.resize(routine.slot_count);
  const size_t first_hoisted = routine.argument_count - part.hoisted.size();
  for (const uint32_t used : routine.used_arguments) {
    const auto carried = std::ranges::find(control.carried, used);
    block.varies[used] = used < first_hoisted && carried != control.carried.end();
    block.slots[used] =
        block.varies[used]
            ? state_[static_cast<size_t>(carried - control.carried.begin())]
            : Context::dereference(used < first_hoisted ? values[used]
                                                        : part.hoisted[used - first_hoisted]);
  }
  return std::ranges::all_of(routine.code, [&](const Instruction& instruction) {
    return bind_instruction(block, instruction, part.optimized);
  });
}

bool BoundLoop::bind_instruction(Block& block, const Instruction& instruction,
                                 Optimized& optimized) {
  const Routine& routine = block.routine;
  const OpCall call{.op = &routine.graph->node(instruction.node).op(),
                    .graph = routine.graph,
                    .node = instruction.node,
                    .slots = block.slots.data(),
                    .inputs = routine.inputs(instruction),
                    .outputs = routine.outputs(instruction)};
  FusedRegion* fused =
      instruction.code == Code::kFused ? &optimized.regions[instruction.detail].region : nullptr;
  if (fused == nullptr) {
    Context context(session_, call);
    kernel_for(*call.op).run(context);
  } else if (!fused->run(session_.services, call.slots, call.inputs, call.outputs)) {
    return false;
  }

  const auto varies = [&](Operand input) -> bool { return block.varies[input.slot]; };
  if (std::ranges::none_of(call.inputs, varies)) return has_room(session_.services.budget);
  for (const Operand output : call.outputs) block.varies[output.slot] = true;
  for (const Operand input : call.inputs) elements_read_ += call.slots[input.slot].size();
  // An Identity or a Reshape gives its input's buffer, and so has nothing to do.
  if (call.outputs.size() == 1 && std::ranges::none_of(call.inputs.subspan(1), varies) &&
      call.slots[call.outputs[0].slot].buffer() == call.slots[call.inputs[0].slot].buffer()) {
    return true;
  }
  for (const Operand output : call.outputs) {
    Tensor& value = call.slots[output.slot];
    if (value.size() == 0 || elements_ + value.size() > kMostBoundElements) return false;
    value = padded(value);
  }
  if (fused != nullptr) return bind_region(fused->region(), block, call);
  if (!bind_region(region_of(call), block, call) && !bind_product(block, call) &&
      !bind_sum(block, call)) {
    bind_kernel(call);
  }
  return true;
}

bool BoundLoop::bind_region(const Region& region, const Block& block, const OpCall& call) {
  if (region.outputs().empty()) return false;
  const Tensor& result = call.slots[call.outputs.front().slot];
  // A scalar result is computed as a vector is, since compiled code stores only those.
  Region bound;
  std::vector<StepId> steps;
  Layout layout;
  for (const Step& step : region.steps()) {
    if (!has_lanes(step.dtype) || may_fail(step)) return false;
    if (result.size() >= kBoundTileElements) {
      if (step.primitive == Primitive::kTanh)
        layout.groups = std::max(layout.groups, kGroupsWithTanh);
      if (!is_emitted_inline(region, step)) layout.groups = kGroupsWithCallbacks;
    }
    if (step.primitive == Primitive::kInput) {
      const Tensor& input = call.slots[call.inputs[steps.size()].slot];
      // `==` answers even for shapes that clash.
      if (broadcast_shapes(input.shape(), result.shape()) != result.shape()) return false;
      steps.push_back(bound.add_input(step.dtype, input.size() == 1 && result.size() > 1));
    } else {
      std::array<StepId, 3> operands{};
      std::ranges::transform(step.used_operands(), operands.begin(),
                             [&](StepId operand) { return steps[operand]; });
      steps.push_back(bound.add(step.primitive, step.dtype, operands, step.constant));
    }
  }
  for (const StepId output : region.outputs()) {
    if (bound[steps[output]].uniform) return false;
    bound.add_output(steps[output]);
  }
  std::shared_ptr<WasmFunction> function = session_.services.wasm.compile(bound, layout);
  if (!function) return false;

  BufferPool& pool = session_.services.pool;
  std::vector<Tensor> spread;
  std::vector<const void*> table;
  for (const Operand operand : call.inputs) {
    const Tensor& input = call.slots[operand.slot];
    const bool varies = block.varies[operand.slot];
    if (bound[table.size()].uniform || (varies && input.size() == result.size())) {
      table.push_back(input.bytes());
      continue;
    }
    const Tensor& whole = spread.emplace_back(padded(broadcast_to(pool, input, result.shape())));
    table.push_back(whole.bytes());
    if (!varies) continue;
    actions_.emplace_back([&pool, &input, whole] {
      TensorWriter(pool, whole)
          .copy(View(whole.shape()), input, View(input.shape()).broadcast(whole.shape()));
      return true;
    });
  }
  for (const Operand output : call.outputs) table.push_back(call.slots[output.slot].bytes());
  actions_.emplace_back([function, table, spread, count = result.size()] {
    function->run(table.data(), 0, count, 0);
    return true;
  });
  return true;
}

bool BoundLoop::bind_product(const Block& block, const OpCall& call) {
  if (call.op->name != "MatMul") return false;
  const Tensor& a = call.slots[call.inputs[0].slot];
  const Tensor& b = call.slots[call.inputs[1].slot];
  if ((a.dtype() != DType::kFloat32 && a.dtype() != DType::kFloat64) || a.size() == 0) return false;
  Services& services = session_.services;
  const graph::Attrs& attrs = call.graph->node(call.node).attrs();
  FixedProduct product(a, b, call.slots[call.outputs[0].slot], attrs.get<bool>("transpose_a"),
                       attrs.get<bool>("transpose_b"), services.tile_kernel());
  if (!block.varies[call.inputs[1].slot] && b.byte_size() <= kMostPackedBytes / 4 &&
      has_room(services.budget)) {
    product.pack_once(services.budget);
  }
  actions_.emplace_back([product] {
    product.run();
    return true;
  });
  return true;
}

bool BoundLoop::bind_sum(const Block& block, const OpCall& call) {
  const bool is_mean = call.op->name == "Mean";
  if ((!is_mean && call.op->name != "Sum") || block.varies[call.inputs[1].slot]) return false;
  const Tensor& x = call.slots[call.inputs[0].slot];
  if ((x.dtype() != DType::kFloat32 && x.dtype() != DType::kFloat64) || x.size() == 0) return false;
  unsigned axes = 0;
  for (const int64_t axis : call.slots[call.inputs[1].slot].to_ints()) {
    axes |= 1U << checked_axis(axis, x.rank());
  }
  const int first = std::countr_zero(axes);
  const int end = std::bit_width(axes);
  if (end - first != std::popcount(axes)) return false;
  const Shape& shape = x.shape();
  const AroundAxis around(
      {shape.slice(0, first).num_elements(), shape.slice(first, end).num_elements(),
       shape.slice(end, x.rank()).num_elements()},
      1);
  actions_.emplace_back([&x, &sums = call.slots[call.outputs[0].slot], around, is_mean] {
    sum_floats_along(x, around, is_mean, sums);
    return true;
  });
  return true;
}

void BoundLoop::bind_kernel(const OpCall& call) {
  std::vector<Tensor> places;
  places.reserve(call.outputs.size());
  for (const Operand output : call.outputs) places.push_back(call.slots[output.slot]);
  actions_.emplace_back([this, call, places]() mutable {
    Context context(session_, call);
    kernel_for(*call.op).run(context);
    for (size_t i = 0; i < places.size(); ++i) {
      Tensor& made = call.slots[call.outputs[i].slot];
      if (!is_alike(made, places[i])) return false;
      std::memcpy(places[i].mutable_bytes(), made.bytes(), static_cast<size_t>(made.byte_size()));
      session_.services.pool.release(made);
      made = places[i];
    }
    return true;
  });
}

bool BoundLoop::bind_carrying() {
  std::vector<Tensor> next;
  for (size_t i = 0; i < state_.size(); ++i) {
    const Tensor& result = body_.slots[body_.routine.results[i].slot];
    if (!is_alike(result, state_[i])) return false;
    // A result that is an earlier part of the state would be overwritten before it is read.
    const auto is_result = [&](const Tensor& each) { return each.buffer() == result.buffer(); };
    const bool is_state = std::ranges::any_of(std::span(state_).first(i), is_result);
    next.push_back(is_state ? padded(result) : result);
    bind_copy(next.back(), result);
  }
  for (size_t i = 0; i < state_.size(); ++i) bind_copy(state_[i], next[i]);
  return true;
}

void BoundLoop::bind_copy(Tensor target, const Tensor& source) {
  if (target.buffer() == source.buffer()) return;
  const auto bytes = static_cast<size_t>(source.byte_size());
  actions_.emplace_back([to = target.mutable_bytes(), from = source.bytes(), bytes, target] {
    // Every buffer has room for one vector, and a copy of a known size is not a call.
    bytes > 0 && bytes <= Buffer::kAlignment ? std::memcpy(to, from, Buffer::kAlignment)
                                             : std::memcpy(to, from, bytes);
    return true;
  });
}

Tensor BoundLoop::padded(const Tensor& tensor) {
  const int64_t size =
      (tensor.size() + kBoundTileElements - 1) / kBoundTileElements * kBoundTileElements;
  elements_ += size;
  Tensor copy = Tensor::zeros(session_.services.budget, tensor.dtype(), {size});
  std::memcpy(copy.mutable_bytes(), tensor.bytes(), static_cast<size_t>(tensor.byte_size()));
  return {tensor.dtype(), tensor.shape(), copy.buffer()};
}

bool BoundLoop::run_turn() {
  try {
    for (const Action& action : actions_) {
      if (!action()) return false;
    }
  } catch (const Error&) {
    return false;
  }
  ++session_.services.statistics.loop_turns;
  return true;
}

Status BoundLoop::step(Deadline deadline) {
  for (int64_t work = 0; run_turn();) {
    work += elements_ + elements_read_ + kBoundTileElements;
    if (work < kElementsBetweenClocks) continue;
    work = 0;
    if (deadline.passed()) return Status::kPaused;
  }
  return Status::kDone;
}

void BoundLoop::deliver(std::span<const uint32_t> carried, std::span<Tensor> values) const {
  for (size_t i = 0; i < carried.size(); ++i) {
    values[carried[i]] = state_[i].clone(session_.services.budget);
  }
  ++session_.services.statistics.fused_loops;
}

}  // namespace graphloop::exec
