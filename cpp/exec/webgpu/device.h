// The little of WebGPU that the backend needs. The host implements it over the browser's API, and
// knows nothing of graphs. Calls take effect in order and never block: results are waited for by
// returning Status::kWaiting until a ticket is done.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace graphloop::exec::webgpu {

enum class BufferId : uint32_t {};
enum class Ticket : uint32_t {};

/// The defaults are what every adapter offers.
struct DeviceInfo {
  std::string name;
  bool software = false;
  int64_t max_binding_bytes = int64_t{128} << 20;
  int64_t max_workgroups = 65535;  ///< In each dimension.
  size_t max_buffers = 8;          ///< The storage buffers that one shader may bind.
};

struct Dispatch {
  /// The host adds what the text names of the folder `shaders`, and compiles each text once. The
  /// entry point is `main`.
  const std::string& wgsl;
  /// The uniform buffer at binding 0. Its size is a multiple of 16 bytes.
  std::span<const uint32_t> parameters;
  /// Storage buffers, at bindings 1 and up.
  std::span<const BufferId> buffers;
  uint32_t workgroups = 1;
};

class Device {
 public:
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;

  virtual BufferId create(int64_t bytes) = 0;
  virtual void destroy(BufferId buffer) noexcept = 0;
  virtual void write(BufferId buffer, int64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void dispatch(const Dispatch& work) = 0;

  /// Done when all the work so far is, and any error in it has been heard of.
  virtual Ticket fence() = 0;
  /// Like a fence, and brings back the start of a buffer for `take`.
  virtual Ticket read(BufferId buffer, int64_t bytes) = 0;
  virtual bool is_done(Ticket ticket) = 0;
  /// Copies out the bytes of a finished read, once.
  virtual void take(Ticket ticket, std::span<std::byte> bytes) = 0;

  /// Why results can no longer be trusted (a lost device, no memory, a rejected shader), or "".
  virtual std::string failure() = 0;
};

}  // namespace graphloop::exec::webgpu
