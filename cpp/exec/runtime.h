// What one run of a program shares among its sessions, functions and eager ops: the choice of
// backend, the memory budget, files, output, random streams, and the figures for the report.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.h"
#include "base/error.h"
#include "base/files.h"
#include "base/origin.h"
#include "graph/graph.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

class Accelerator;
class Session;
struct Services;

enum class Backend : uint8_t {
  kAuto,    ///< kWasm, whose results are the same on every machine.
  kEigen,   ///< Node by node, as written. The reference.
  kWasm,    ///< Hoists, fuses, and emits SIMD code for what is hot.
  kWebGpu,  ///< kWasm, but large ops and elementwise loops go to the GPU first.
};

std::string_view backend_name(Backend backend);
std::optional<Backend> backend_from_name(std::string_view name);

enum class Stream : uint8_t { kStdout, kStderr };

/// An op failed, and the message names its node. `type()` is TensorFlow's class, such as
/// "InvalidArgumentError", "FailedPreconditionError", "OutOfRangeError" or "NotFoundError".
class OpError : public Error {
 public:
  OpError(const Error& cause, graph::Node node);
};

/// One run of a random op. Two with the same `seeds` would give the same values.
struct Draw {
  Origin origin;
  std::array<uint64_t, 3>
      seeds{};  ///< Both seeds and the place in their stream; zeros if it has none.
};

struct Options {
  Backend backend = Backend::kAuto;

  /// Takes what print ops write. If unset, that is dropped.
  std::function<void(Stream, std::string_view)> write;

  /// If set, it chooses the stream of every draw, seeded or not. Verification uses it to give two
  /// versions of a program the same values. Otherwise a seeded op gives TensorFlow's own, and any
  /// other draws from a stream named by where the program made it.
  std::function<std::pair<uint64_t, uint64_t>(const Draw& draw)> choose_stream;

  /// If set, replaces each element of every float Const, Fill and feed. A Fill's scalar has been
  /// through it once already as a Const, so it is best to leave scalars as they are.
  std::function<double(double value, int64_t index, const Shape& shape)> perturb;

  /// Used under kWebGpu alone.
  std::shared_ptr<Accelerator> gpu;

  /// Whether to keep `Runtime::timeline`.
  bool record_timeline = false;
};

/// Totals so far. They move while a run is paused, so they also show progress.
struct Statistics {
  int64_t runs = 0;        ///< Of sessions and functions.
  int64_t plans = 0;       ///< How many of those found no plan in the cache.
  int64_t nodes_run = 0;   ///< Kernels called, a fused region counting as one.
  int64_t loop_turns = 0;  ///< Of in-graph loops, wherever they ran.
  int64_t eager_ops = 0;
  int64_t fused_regions = 0;  ///< Made, however often each then ran.
  int64_t fused_loops = 0;    ///< Runs of a loop that an accelerator took.
  int64_t wasm_modules = 0;

  /// The most that any run held in live tensors, each freed at its last use. Constants, feeds and
  /// variables are not counted.
  int64_t tensor_peak_bytes = 0;
  /// The most that variables held at once.
  int64_t variable_peak_bytes = 0;
};

/// Work that did not run where the user asked, for the report. Each is given once.
struct Note {
  std::string node;
  Origin origin;
  std::string text;

  bool operator==(const Note&) const = default;
};

/// One tensor of a run. A step is one op, counted from 0, and the tensor is live in both of these.
struct TensorLifetime {
  std::string node;
  Origin origin;
  int64_t bytes = 0;
  int64_t made = 0;
  int64_t freed = 0;  ///< The run's last step if it was fetched, or kept by a variable.
};

class Runtime {
 public:
  /// `budget` and `files` must outlive it, and it must outlive its runs.
  Runtime(Budget& budget, Files& files, Options options = {});
  ~Runtime();

  Budget& budget() const;
  const Options& options() const;
  /// The one in force, which is never kAuto.
  Backend backend() const;
  const Statistics& statistics() const;
  std::span<const Note> notes() const;
  /// The first 300 tensors of the run that set `tensor_peak_bytes`, in the order they were made.
  std::span<const TensorLifetime> timeline() const;

  /// The session of no graph, in which functions are called from eager code.
  Session& eager_session() { return *eager_session_; }

  /// Resource variables stay on a GPU from run to run. They must be back before an op runs eagerly
  /// on a handle. False to wait and ask again.
  bool bring_back_variables();

  /// Runs one op now, and replaces the contents of `outputs`. Attributes are as for `graph::infer`,
  /// which is called only for a new combination of op, attributes and dtypes. Throws Error.
  /// Loops, conds and calls cannot be run this way, since they must be able to pause.
  void run_op(const graph::OpDef& op, std::span<const Tensor> inputs, const graph::Attrs& attrs,
              std::vector<Tensor>& outputs, Origin origin = {});

  /// For brevity, where there is one output.
  Tensor run_op(std::string_view op, std::initializer_list<Tensor> inputs,
                const graph::Attrs& attrs = {});

  /// `tf.random.set_seed`: seeded ops that run eagerly or in functions start their sequences again.
  void restart_seeded_ops();

  /// For the rest of this layer.
  Services& services() { return *services_; }

 private:
  class EagerSignatures;

  std::unique_ptr<Services> services_;
  std::unique_ptr<Session> eager_session_;
  std::unique_ptr<EagerSignatures> eager_signatures_;
};

}  // namespace graphloop::exec
