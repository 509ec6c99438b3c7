// Reuse of the device's buffers by exact size.
#include "exec/webgpu/memory.h"

#include <algorithm>

namespace graphloop::exec::webgpu {
namespace {

constexpr int64_t kMostIdleDeviceBytes = int64_t{128} << 20;
constexpr size_t kMostIdleDeviceBuffers = 256;

}  // namespace

Storage Memory::allocate(int64_t words) {
  const int64_t bytes = words * kWordBytes;
  BufferId buffer{};
  if (const auto idle = idle_.extract(bytes)) {
    buffer = idle.mapped();
    idle_bytes_ -= bytes;
  } else {
    if (idle_bytes_ > kMostIdleDeviceBytes || idle_.size() > kMostIdleDeviceBuffers) destroy_idle();
    buffer = device_->create(bytes);
    held_bytes_ += bytes;
    traffic_.peak_bytes = std::max(traffic_.peak_bytes, held_bytes_);
  }
  const auto give_back = [memory = shared_from_this(), bytes](const BufferId* released) {
    memory->idle_.emplace(bytes, *released);
    memory->idle_bytes_ += bytes;
    delete released;
  };
  return {new BufferId(buffer), give_back};
}

void Memory::write(const Storage& storage, int64_t offset, std::span<const std::byte> bytes) {
  device_->write(*storage, offset, bytes);
  traffic_.bytes_to_device += std::ssize(bytes);
}

Ticket Memory::read(const Storage& storage, int64_t bytes) {
  traffic_.bytes_from_device += bytes;
  has_unsent_work_ = false;
  return last_ticket_.emplace(device_->read(*storage, bytes));
}

Ticket Memory::fence() {
  has_unsent_work_ = false;
  return last_ticket_.emplace(device_->fence());
}

void Memory::flush() {
  if (has_unsent_work_) fence();
}

void Memory::dispatch(const Dispatch& work) {
  device_->dispatch(work);
  has_unsent_work_ = true;
  ++traffic_.dispatches;
}

void Memory::destroy_idle() noexcept {
  for (const auto& [bytes, buffer] : idle_) device_->destroy(buffer);
  idle_.clear();
  held_bytes_ -= std::exchange(idle_bytes_, 0);
}

}  // namespace graphloop::exec::webgpu
