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

FusedRegion::FusedRegion(Region region)
    : region_(std::move(region)),
      program_(region_),
      work_until_compiled_(kWorkBeforeCompiling),
      sources_(region_.input_count()),
      targets_(region_.outputs().size()) {}

const Shape* FusedRegion::bind_inputs(const Tensor* slots, std::span<const Operand> inputs) {
  const Shape* shape = nullptr;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = Context::dereference(slots[inputs[i].slot]);
    const bool uniform = region_[i].uniform;
    if (!uniform && shape == nullptr) shape = &input.shape();
    if (uniform ? input.rank() != 0 : input.shape() != *shape) return nullptr;
    if (is_on_device(input)) return nullptr;
    sources_[i] = {input.bytes(), uniform};
  }
  return shape != nullptr ? shape : &Context::dereference(slots[inputs.front().slot]).shape();
}

bool FusedRegion::run(Services& services, Tensor* slots, std::span<const Operand> inputs,
                      std::span<const Operand> outputs) {
  const Shape* shape = bind_inputs(slots, inputs);
  if (shape == nullptr) return false;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Step& step = region_[region_.outputs()[i]];
    // An op whose static shape is unknown may turn out to have only scalars as its inputs.
    if (step.uniform && !shape->is_scalar()) return false;
    Tensor& output = slots[outputs[i].slot] = services.pool.allocate(step.dtype, *shape);
    targets_[i] = output.mutable_bytes();
  }

  int64_t count = shape->num_elements();
  if (count >= kGroupElements && work_until_compiled_ > 0) {
    work_until_compiled_ -= count * std::ssize(region_.steps());
    if (work_until_compiled_ <= 0) compiled_ = services.wasm.compile_region(region_);
  }
  if (compiled_) count = run_compiled(count);
  program_.run(sources_, targets_, count, services.elementwise.scratch());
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
  compiled_->run(table_.data(), 0, whole, 1);
  return count - whole;
}

}  // namespace graphloop::exec
