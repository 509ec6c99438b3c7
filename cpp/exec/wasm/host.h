// All that emitted WebAssembly needs of the page or of Node. Natively there is no host.
#pragma once

#include <cstdint>
#include <span>

namespace graphloop::exec {

/// The one function that an emitted module exports. See emitter.h.
using WasmEntry = int32_t (*)(const void* const* table, int32_t begin, int32_t end, int32_t turns);

bool has_wasm_host();

/// Instantiates a module against the engine's own memory and function table, and adds its function
/// to that table. Null if the host refuses, as a page's content security policy may.
WasmEntry instantiate_wasm(std::span<const uint8_t> module);

void release_wasm(WasmEntry entry);

}  // namespace graphloop::exec
