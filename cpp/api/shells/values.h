// What the two embind shells share: plain data and the GPU, as JavaScript gives and takes them.
#pragma once

#include <emscripten/val.h>

#include <cstddef>
#include <memory>
#include <span>

#include "exec/webgpu/device.h"

namespace graphloop::api {

/// A Uint8Array of its own, which stays valid when the engine's memory grows.
emscripten::val copy_of_bytes(std::span<const std::byte> bytes);

/// The device behind a GpuHost (web/engine/gpu.ts).
std::shared_ptr<exec::webgpu::Device> device_from(const emscripten::val& host);

}  // namespace graphloop::api
