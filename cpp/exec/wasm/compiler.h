// Compiles hot regions and loops to WebAssembly, once for each structure.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "exec/accelerator.h"
#include "exec/runtime.h"
#include "exec/wasm/emitter.h"
#include "exec/wasm/host.h"

namespace graphloop::exec {

class WasmFunction {
 public:
  WasmFunction(WasmEntry entry, std::unique_ptr<Callbacks> callbacks)
      : entry_(entry), callbacks_(std::move(callbacks)) {}
  WasmFunction(const WasmFunction&) = delete;
  WasmFunction& operator=(const WasmFunction&) = delete;
  ~WasmFunction() { release_wasm(entry_); }

  int64_t run(const void* const* table, int64_t begin, int64_t end, int64_t turns) const {
    return entry_(table, static_cast<int32_t>(begin), static_cast<int32_t>(end),
                  static_cast<int32_t>(turns));
  }

 private:
  WasmEntry entry_;
  std::unique_ptr<Callbacks> callbacks_;
};

class WasmCompiler final : public Accelerator {
 public:
  explicit WasmCompiler(Statistics& statistics) : statistics_(statistics) {}

  /// Null where there is no host, or where Eigen would be as fast. `rows` is as in Layout.
  std::shared_ptr<WasmFunction> compile_region(const Region& region, uint64_t rows);

  /// Null where there is no host.
  std::shared_ptr<WasmFunction> compile(const Region& region, Layout layout);

  Offer offer(const FusedLoop& loop, Budget& budget) override;

 private:
  Statistics& statistics_;
  std::map<std::string, std::shared_ptr<WasmFunction>> functions_;
};

}  // namespace graphloop::exec
