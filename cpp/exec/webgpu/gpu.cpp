// A fused loop on the device: upload once, run batches of turns, read the state back once.
#include "exec/webgpu/gpu.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "exec/webgpu/loop_shader.h"
#include "exec/webgpu/placer.h"
#include "tensor/cast.h"

namespace graphloop::exec::webgpu {
namespace {

// A system resets a GPU that one dispatch holds for a second or two, and adapters differ in speed
// ten thousandfold. So the first batch is small enough for any, and the next ones are sized by
// the clock. Mesa's software driver also cuts every loop off at 65,535 turns.
constexpr int64_t kFirstBatchSteps = int64_t{1} << 22;
constexpr double kBatchSeconds = 0.03;
constexpr double kMostGrowth = 8;
constexpr int64_t kMostTurns = 32768;

class DeviceLoop final : public LoopJob {
 public:
  DeviceLoop(Memory& memory, const FusedLoop& loop, LoopShader shader, Budget& budget)
      : memory_(memory),
        device_(memory.device()),
        loop_(loop),
        shader_(std::move(shader)),
        budget_(budget),
        counter_(loop),
        batch_(std::clamp<int64_t>(kFirstBatchSteps / loop.elements / shader_.steps, 1, 1024)) {}

  Status step(Deadline /*deadline*/) override {
    if (slabs_.empty()) {
      upload();
    } else {
      if (!device_.is_done(awaited_)) return Status::kWaiting;
      failure_ = device_.failure();
      if (!failure_.empty() || counter_.finished()) return Status::kDone;
      resize_batch();
    }
    run_batch();
    awaited_ = counter_.finished() ? read_back() : memory_.fence();
    return Status::kWaiting;
  }

  int64_t turns() const override { return turns_; }
  std::string failure() const override { return failure_; }

  std::vector<Tensor> take_state() override {
    std::vector<Tensor> state;
    for (size_t i = 0; i < loop_.state_count(); ++i) {
      Tensor& value = state.emplace_back(budget_, loop_.inputs[i].dtype(), loop_.inputs[i].shape());
      if (!loop_.turn[i].uniform) continue;
      std::memcpy(value.mutable_bytes(), counter_.value(i), static_cast<size_t>(value.byte_size()));
    }
    for (const Slab& slab : slabs_) download(slab, state);
    return state;
  }

 private:
  /// As many elements as one binding and one dispatch can hold.
  struct Slab {
    int64_t first;
    int64_t count;
    Storage buffer;
    Ticket read = {};
  };

  int64_t state_bytes(const Slab& slab) const {
    return static_cast<int64_t>(shader_.state_arrays) * slab.count * kWordBytes;
  }

  void upload() {
    const int64_t arrays = std::ssize(shader_.arrays);
    const int64_t most = std::min(device_.info().max_binding_bytes / (arrays * kWordBytes),
                                  device_.info().max_workgroups * kWorkgroupSize);
    for (int64_t first = 0; first < loop_.elements; first += most) {
      const int64_t count = std::min(most, loop_.elements - first);
      slabs_.push_back({first, count, memory_.allocate(arrays * count)});
    }
    for (int64_t array = 0; array < arrays; ++array) {
      const Tensor& input = loop_.inputs[shader_.arrays[static_cast<size_t>(array)]];
      const Tensor words = cast(budget_, input, word_dtype(input.dtype()));
      for (const Slab& slab : slabs_) {
        const int64_t bytes = slab.count * kWordBytes;
        memory_.write(slab.buffer, array * bytes,
                      {words.bytes() + (slab.first * kWordBytes), static_cast<size_t>(bytes)});
      }
    }
  }

  void run_batch() {
    std::vector<uint32_t> parameters(shader_.parameter_words());
    for (size_t i = 0; i < shader_.scalars.size(); ++i) {
      const size_t input = shader_.scalars[i];
      const auto size = static_cast<size_t>(dtype_size(loop_.turn[input].dtype));
      std::memcpy(&parameters[i + 2], counter_.value(input), size);
    }
    const int64_t turns = counter_.advance(batch_);
    turns_ += turns;
    parameters[0] = static_cast<uint32_t>(turns);
    for (const Slab& slab : slabs_) {
      parameters[1] = static_cast<uint32_t>(slab.count);
      const auto workgroups =
          static_cast<uint32_t>((slab.count + kWorkgroupSize - 1) / kWorkgroupSize);
      memory_.dispatch({shader_.wgsl, parameters, {slab.buffer.get(), 1}, workgroups});
    }
    sent_at_ = monotonic_seconds();
  }

  void resize_batch() {
    const double seconds = std::max(monotonic_seconds() - sent_at_, kBatchSeconds / kMostGrowth);
    const double wanted = static_cast<double>(batch_) * kBatchSeconds / seconds;
    // Waiting has a cost of its own, which a batch that is small already cannot shrink away.
    const int64_t least = std::max<int64_t>(1, kFirstBatchSteps / loop_.elements / shader_.steps);
    batch_ = std::min(std::max(static_cast<int64_t>(wanted) + 1, least), kMostTurns);
  }

  /// Tickets finish in order, so the last stands for all.
  Ticket read_back() {
    for (Slab& slab : slabs_) slab.read = memory_.read(slab.buffer, state_bytes(slab));
    return slabs_.back().read;
  }

  void download(const Slab& slab, std::vector<Tensor>& state) {
    const Buffer words(budget_, state_bytes(slab));
    device_.take(slab.read, {words.data(), static_cast<size_t>(words.size())});
    const std::byte* next = words.data();
    for (size_t array = 0; array < shader_.state_arrays; ++array) {
      Tensor& value = state[shader_.arrays[array]];
      std::byte* target = value.mutable_bytes() + (slab.first * dtype_size(value.dtype()));
      cast_elements(word_dtype(value.dtype()), next, value.dtype(), target, slab.count);
      next += slab.count * kWordBytes;
    }
  }

  Memory& memory_;
  Device& device_;
  const FusedLoop& loop_;
  LoopShader shader_;
  Budget& budget_;
  LoopCounter counter_;
  std::vector<Slab> slabs_;
  int64_t batch_;
  int64_t turns_ = 0;
  double sent_at_ = 0;
  Ticket awaited_ = {};
  std::string failure_;
};

}  // namespace

Gpu::Gpu(std::shared_ptr<Device> device)
    : memory_(std::make_shared<Memory>(std::move(device))),
      placer_(std::make_unique<Placer>(*memory_)) {}

Gpu::~Gpu() = default;

Offer Gpu::offer(const FusedLoop& loop, Budget& budget) {
  if (std::string failure = memory_->device().failure(); !failure.empty())
    return {.reason = failure};
  LoopShader shader = compile_loop(loop);
  if (!shader.obstacle.empty()) return {.reason = shader.obstacle};
  return {.job = std::make_unique<DeviceLoop>(*memory_, loop, std::move(shader), budget)};
}

}  // namespace graphloop::exec::webgpu
