// The insides of a Runtime and of a Session, which the executor and the kernels share.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "exec/buffer_pool.h"
#include "exec/eigen/elementwise.h"
#include "exec/host_call.h"
#include "exec/plan/plan_cache.h"
#include "exec/runtime.h"
#include "exec/wasm/compiler.h"
#include "exec/wasm/product_kernel.h"

namespace graphloop::exec {

/// How to undo a dry run: for each resource that it changed, what restores it.
struct Journal {
  std::map<std::shared_ptr<Payload>, std::function<void()>> restores;
};

class Executor;

struct Services {
  Services(Runtime& owner, Budget& run_budget, Files& run_files, Options run_options);
  ~Services();

  bool is_dry() const { return journal != nullptr; }
  /// Where products get their kernel. Eigen's backend keeps to the portable one.
  KernelSource tile_kernel() const {
    return options.backend == Backend::kEigen ? nullptr : emitted_tile_kernel;
  }
  void write(Stream stream, std::string_view text) const;
  void note(graph::Node node, std::string text);
  /// The tensor as `Options::perturb` changes it.
  Tensor perturbed(Tensor tensor) const;

  Runtime& runtime;
  Budget& budget;
  Files& files;
  Options options;
  Statistics statistics;
  std::vector<Note> notes;
  std::vector<TensorLifetime> timeline;
  BufferPool pool;
  ElementwisePrograms elementwise;
  WasmCompiler wasm;
  std::shared_ptr<int64_t> variable_bytes = std::make_shared<int64_t>(0);
  /// How many unseeded draws each site has had.
  std::map<uint64_t, uint64_t> keyed_draws;
  /// Set while a dry run is stepping.
  Journal* journal = nullptr;
  HostLink host;
  /// One that has finished and holds nothing, whose storage spares the next run its allocations.
  std::unique_ptr<Executor> idle_executor;
};

struct SessionState : std::enable_shared_from_this<SessionState> {
  SessionState(Services& runtime_services, std::shared_ptr<const graph::Graph> session_graph)
      : services(runtime_services), graph(std::move(session_graph)) {}

  /// An op's two seeds and its node.
  using SeededOp = std::tuple<int64_t, int64_t, graph::NodeId>;

  Services& services;
  std::shared_ptr<const graph::Graph> graph;
  PlanCache plans;
  std::map<std::pair<const graph::Graph*, graph::NodeId>, Tensor> node_states;
  /// Variables that have a `shared_name`.
  std::map<std::string, Tensor> shared_variables;
  /// How far each seeded op has gone in its stream.
  std::map<SeededOp, uint64_t> seeded_draws;
};

}  // namespace graphloop::exec
