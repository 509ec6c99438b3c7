// The device's buffers, which are pooled, and the account of what is asked of it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "exec/webgpu/device.h"
#include "tensor/dtype.h"

namespace graphloop::exec::webgpu {

/// Every element is one word on the device.
inline constexpr int64_t kWordBytes = 4;

/// A bool is a whole word on the device. So is an int64, which goes there only if it fits.
constexpr DType word_dtype(DType dtype) { return dtype == DType::kFloat32 ? dtype : DType::kInt32; }

/// What has been asked of the device, for the report.
struct Traffic {
  int64_t dispatches = 0;
  int64_t bytes_to_device = 0;
  int64_t bytes_from_device = 0;
  int64_t peak_bytes = 0;  ///< Of its storage buffers, idle ones included.
};

/// A storage buffer, which goes back to the pool when its last owner lets go.
using Storage = std::shared_ptr<const BufferId>;

class Memory : public std::enable_shared_from_this<Memory> {
 public:
  explicit Memory(std::shared_ptr<Device> device) : device_(std::move(device)) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() { destroy_idle(); }

  Device& device() const { return *device_; }
  const Traffic& traffic() const { return traffic_; }

  /// Calls take effect in order, so a buffer may be given out while work on it is still queued.
  Storage allocate(int64_t words);
  void write(const Storage& storage, int64_t offset, std::span<const std::byte> bytes);
  Ticket read(const Storage& storage, int64_t bytes);
  void dispatch(const Dispatch& work);
  Ticket fence();

  /// Sends off the work that no fence or read has followed.
  void flush();
  /// Whether a fence or a read is still under way.
  bool is_busy() const { return last_ticket_ && !device_->is_done(*last_ticket_); }

 private:
  void destroy_idle() noexcept;

  std::shared_ptr<Device> device_;
  Traffic traffic_;
  std::multimap<int64_t, BufferId> idle_;  ///< By size.
  int64_t idle_bytes_ = 0;
  int64_t held_bytes_ = 0;
  std::optional<Ticket> last_ticket_;
  bool has_unsent_work_ = false;
};

}  // namespace graphloop::exec::webgpu
