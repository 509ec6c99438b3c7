// The host under Emscripten. It compiles bytes and evaluates no text.
#include "exec/wasm/host.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/em_js.h>

// clang-format off
EM_JS_DEPS(graphloop_wasm_host, "$addFunction,$removeFunction,$wasmTable");

EM_JS(int, graphloop_instantiate, (const uint8_t* bytes, size_t size), {
  try {
    const binary = HEAPU8.slice(bytes >>> 0, (bytes >>> 0) + size);
    // A host that validates lazily would meet an instruction that it lacks only in the first call.
    if (!WebAssembly.validate(binary)) return 0;
    const code = new WebAssembly.Module(binary);
    const imports = {"engine": {"memory": wasmMemory, "table": wasmTable}};
    return addFunction(new WebAssembly.Instance(code, imports).exports["run"]);
  } catch (error) {
    return 0;
  }
});

EM_JS(void, graphloop_release, (int index), { removeFunction(index); });
// clang-format on
#endif

namespace graphloop::exec {

#ifdef __EMSCRIPTEN__

bool has_wasm_host() { return true; }

WasmEntry instantiate_wasm(std::span<const uint8_t> module) {
  // A function pointer is an index into the table.
  return reinterpret_cast<WasmEntry>(graphloop_instantiate(module.data(), module.size()));
}

void release_wasm(WasmEntry entry) { graphloop_release(reinterpret_cast<int>(entry)); }

#else

bool has_wasm_host() { return false; }

WasmEntry instantiate_wasm(std::span<const uint8_t> /*module*/) { return nullptr; }

void release_wasm(WasmEntry /*entry*/) {}

#endif

}  // namespace graphloop::exec
