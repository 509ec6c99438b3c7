// Checking a fused region's inputs, and choosing what runs it.
#include "exec/fused_region.h"

#include <utility>

#include "exec/offload.h"
#include "exec/services.h"
#include "exec/wasm/emitter.h"

namespace graphloop::exec {
namespace {

/// In elements times steps. Compiling takes about as long as this much work.
constexpr int64_t kWorkBeforeCompiling = 2'000'000;

}  // namespace

FusedRegion::FusedRegion(Region region, uint64_t rows)
    : region_(std::move(region)),
      rows_(rows),
      program_(region_),
      work_until_compiled_(kWorkBeforeCompiling),
      sources_(region_.input_count()),
      targets_(region_.outputs().size()) {
  for (size_t i = 0; i < sources_.size(); ++i) {
    sources_[i] = {.uniform = region_[i].uniform, .repeats = i < 64 && (rows >> i & 1U) != 0};
  }
}

const Shape* FusedRegion::bind_inputs(const Tensor* slots, std::span<const Operand> inputs) {
  const Shape* shape = nullptr;
  const Tensor* row = nullptr;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = Context::dereference(slots[inputs[i].slot]);
    Source& source = sources_[i];
    if (source.repeats) {
      if (row == nullptr) row = &input;
      if (input.shape() != row->shape()) return nullptr;
    } else {
      if (!source.uniform && shape == nullptr) shape = &input.shape();
      if (source.uniform ? input.rank() != 0 : input.shape() != *shape) return nullptr;
    }
    if (is_on_device(input)) return nullptr;
    source.data = input.bytes();
  }
  if (row != nullptr) {
    // A bias of one element does not broadcast.
    if (shape == nullptr || row->rank() != 1 || shape->rank() < 2 ||
        row->size() != (*shape)[shape->rank() - 1]) {
      return nullptr;
    }
    period_ = row->size();
  }
  return shape != nullptr ? shape : &Context::dereference(slots[inputs.front().slot]).shape();
}

const Tensor* FusedRegion::input_to_overwrite(const Tensor* slots,
                                              std::span<const Operand> inputs) const {
  const DType dtype = region_[region_.outputs().front()].dtype;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = slots[inputs[i].slot];
    const bool is_whole = !sources_[i].uniform && !sources_[i].repeats;
    if (is_whole && inputs[i].last != 0 && input.dtype() == dtype && input.is_unique())
      return &input;
  }
  return nullptr;
}

bool FusedRegion::run(Services& services, Tensor* slots, std::span<const Operand> inputs,
                      std::span<const Operand> outputs) {
  const Shape* shape = bind_inputs(slots, inputs);
  if (shape == nullptr) return false;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Step& step = region_[region_.outputs()[i]];
    // An op whose static shape is unknown may turn out to have only scalars as its inputs.
    if (step.uniform && !shape->is_scalar()) return false;
    const Tensor* spent = outputs.size() == 1 ? input_to_overwrite(slots, inputs) : nullptr;
    Tensor& output = slots[outputs[i].slot] =
        spent != nullptr ? *spent : services.pool.allocate(step.dtype, *shape);
    targets_[i] = output.mutable_bytes();
  }

  int64_t count = shape->num_elements();
  if (count >= kGroupElements && work_until_compiled_ > 0) {
    work_until_compiled_ -= count * std::ssize(region_.steps());
    if (work_until_compiled_ <= 0) compiled_ = services.wasm.compile_region(region_, rows_);
  }
  if (compiled_ && period_ % kGroupElements == 0) count = run_compiled(count);
  program_.run(sources_, targets_, count, services.elementwise.scratch(), period_);
  return true;
}

int64_t FusedRegion::run_compiled(int64_t count) {
  const int64_t whole = count - count % kGroupElements;
  if (whole == 0) return count;
  table_.clear();
  for (size_t i = 0; i < sources_.size(); ++i) {
    table_.push_back(sources_[i].data);
    if (!sources_[i].uniform) sources_[i].data += whole * dtype_size(region_[i].dtype);
  }
  for (size_t i = 0; i < targets_.size(); ++i) {
    table_.push_back(targets_[i]);
    targets_[i] += whole * dtype_size(region_[region_.outputs()[i]].dtype);
  }
  compiled_->run(table_.data(), 0, whole, period_);
  return count - whole;
}

}  // namespace graphloop::exec
