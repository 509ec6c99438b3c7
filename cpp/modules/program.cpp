// Assembles a run from its parts, keeps it within its limits, and words its ending.
#include "modules/program.h"

#include <algorithm>
#include <array>

#include "base/embedded.h"
#include "base/text.h"
#include "base/time_limit.h"
#include "exec/accelerator.h"
#include "graph/graph_def.h"
#include "modules/autograph/tracing.h"
#include "modules/numpy/numpy.h"
#include "modules/tensorflow/module.h"
#include "modules/tensorflow/runtime.h"
#include "python/python.h"
#include "python/syntax/words.h"
#include "python/vm/finder.h"

namespace graphloop::modules {
namespace {

/// An import so usual that snippets leave it out.
struct UsualImport {
  std::string_view module;
  std::string_view alias;
};

constexpr std::array kUsualImports{UsualImport{"tensorflow", "tf"}, UsualImport{"numpy", "np"}};

/// The name under which `Vm::abort` is told of `Program::stop`.
constexpr std::string_view kStopped = "stop";

/// The limits on time and nodes are checked at least this often.
constexpr double kLongestSlice = 0.05;

void install_modules(python::Vm& vm) {
  vm.add_library(embedded_library());
  vm.add_module(numpy::kModule);
  vm.add_module(kTensorFlowModule);
  vm.add_module(kTracingModule);
  define_tensorflow_errors(vm);
}

int nesting_of(const Limits& limits) {
  return static_cast<int>(std::min<int64_t>(limits.nesting, python::kMaxNesting));
}

ProgramError error_from(const python::Failure& failure) {
  ProgramError error{failure.type, failure.message, {}, failure.cause, failure.setting};
  for (size_t i = 0; i < failure.locations.size(); ++i) {
    const std::string_view function = i < failure.places.size() ? failure.places[i].function() : "";
    error.frames.push_back({failure.locations[i], std::string(function)});
  }
  return error;
}

/// What `sys.exit(3)` was given. Anything but a number is a failure with a message.
std::optional<int> exit_code_of(python::Vm& vm, const python::Failure& failure) {
  if (failure.exception.empty() || !python::is_exception(vm, failure.exception, "SystemExit")) {
    return std::nullopt;
  }
  const auto& args = failure.exception.get<python::Exception>().args;
  if (!args || args->items.size() != 1 || !args->items[0].is_int()) return std::nullopt;
  return static_cast<int>(args->items[0].as_int());
}

constexpr std::string_view kPartialClass = " (graphloop has only part of this class)";

/// Whether the program asked one of TensorFlow's classes for an attribute that it may really have.
/// Tensors and variables are all but complete, so there the mistake is the program's.
bool may_lack_member(const python::Failure& failure) {
  if (failure.type != "AttributeError" || !failure.hint.empty()) return false;
  const python::Value* subject =
      failure.exception.get<python::Exception>().ensure_attributes().find_name("obj");
  if (subject == nullptr || !subject->is_object()) return false;
  const python::Type* cls = subject->as<python::Type>();
  const std::string& module = (cls != nullptr ? *cls : subject->object()->type()).module;
  return module.starts_with("tensorflow._src.") && !module.ends_with("variables");
}

}  // namespace

ModeChoice mode_for(const ProgramOptions& options, std::span<const std::string> others) {
  if (options.mode_choice) return *options.mode_choice;
  python::Trees own;
  const auto file = (options.trees ? *options.trees : own)
                        .parse(options.path, options.source, nesting_of(options.limits));
  if (options.project) return options.project->mode_of(*file, options.mode, others);
  return Project(options.files).mode_of(*file, options.mode, others);
}

struct Program::State {
  explicit State(ProgramOptions given)
      : options(std::move(given)),
        budget(options.limits.memory_bytes),
        files(budget, options.files, folder_of(options.path)),
        vm(budget, files,
           {.write =
                [this](python::Stream to, std::string_view text) {
                  write(to == python::Stream::kStdout ? standard_output : standard_error, text);
                },
            .arguments = options.arguments,
            .program = options.path,
            .imports = python::imported_names(options.source),
            .is_installed = is_installed,
            .trees = options.trees,
            .virtual_clock = options.virtual_clock,
            .recursion_limit =
                static_cast<int>(std::min<int64_t>(options.limits.recursion, INT32_MAX)),
            .nesting_limit = nesting_of(options.limits),
            .integer_bits = options.limits.integer_bits}),
        runtime(Runtime::of(vm)) {
    options.execution.write = [this](exec::Stream to, std::string_view text) {
      write(to == exec::Stream::kStdout ? standard_output : standard_error, text);
    };
    runtime.configure({mode_for(options), options.limits.nodes, options.enforce_finalize,
                       options.execution, options.observers});
    install_modules(vm);
    for (python::Host* host : options.hosts) vm.add_host(*host);
    const python::Words words = python::words_of(options.source);
    for (const UsualImport& usual : kUsualImports) {
      if (python::uses_without_import(words, usual.alias)) missing_imports.push_back(usual);
    }
  }

  void write(std::string& stream, std::string_view text) const {
    const int64_t most = options.limits.output_bytes;
    const int64_t room = most - std::ssize(standard_output) - std::ssize(standard_error);
    if (std::ssize(text) > room) {
      throw LimitError("output",
                       cat("the program printed past the output limit of ", format_bytes(most)),
                       Setting::kOutputBytes);
    }
    stream += text;
  }

  /// Supplies the missing imports one by one, and then starts the program itself.
  void start_next() {
    if (missing_imports.empty()) {
      vm.start_main(options.path, options.source);
    } else {
      const python::Value* import = vm.builtins().attributes()->find_name("__import__");
      vm.start_call(*import, {vm.str(std::string(missing_imports.front().module))});
    }
    started = true;
  }

  void finish_import() {
    const auto [module, alias] = missing_imports.front();
    vm.builtins().set(alias, vm.result());
    vm.note(cat("Added the missing `import ", module, " as ", alias, "`."));
    missing_imports.erase(missing_imports.begin());
    started = false;
  }

  Status step_slice(double slice_seconds) {
    count_wait();
    const double began = monotonic_seconds();
    if (!started) start_next();
    const TimeLimit time_limit(options.limits.seconds, seconds);
    const Status status = vm.step(Deadline::after(slice_seconds));
    seconds += monotonic_seconds() - began;
    if (status != Status::kDone) {
      check_limits();
    } else if (!missing_imports.empty() && !vm.failure()) {
      finish_import();
    } else if (!options.epilogue.empty() && !vm.failure()) {
      vm.start_main(std::string(kEpilogueFile), std::exchange(options.epilogue, ""));
    } else {
      finish();
    }
    if (ending != Ending::kRunning)
      return ending == Ending::kFinished ? drain_gpu() : Status::kDone;
    if (status != Status::kWaiting) return Status::kPaused;
    // The other thing to wait for is a download, which is not the program's time.
    if (const auto& gpu = options.execution.gpu; gpu && gpu->is_busy())
      waiting_since = monotonic_seconds();
    return status;
  }

  /// Adds the time since the last step, if it went on waiting for the GPU.
  void count_wait() {
    if (waiting_since) seconds += monotonic_seconds() - *waiting_since;
    waiting_since.reset();
  }

  /// Work whose result the program never asked for takes time too.
  Status drain_gpu() {
    count_wait();
    const auto& gpu = options.execution.gpu;
    if (gpu) gpu->flush();
    if (!gpu || !gpu->is_busy()) return Status::kDone;
    waiting_since = monotonic_seconds();
    return Status::kWaiting;
  }

  int64_t count_nodes() const {
    int64_t nodes = 0;
    for (const GraphRecord& record : runtime.graphs()) nodes += record.graph().size();
    return nodes;
  }

  void check_limits() {
    try {
      runtime.check_node_count(count_nodes());
    } catch (const LimitError& passed) {
      return abort(passed);
    }
    if (seconds > options.limits.seconds) {
      abort(out_of_time(options.limits.seconds));
    }
  }

  void abort(const LimitError& passed) {
    vm.abort(passed.limit(), passed.message(), passed.setting());
    finish();
  }

  void finish() {
    ending = Ending::kFinished;
    if (const auto& failure = vm.failure()) note_failure(*failure);
    runtime.report_open_sessions();
  }

  void note_failure(const python::Failure& failure) {
    if (failure.limit == kStopped) {
      ending = Ending::kStopped;
    } else if (const auto code = exit_code_of(vm, failure)) {
      exit_status = *code;
    } else {
      ending = failure.limit.empty() ? Ending::kFailed : Ending::kLimit;
      limit = failure.limit;
      error = error_from(failure);
      if (may_lack_member(failure)) {
        error->message += kPartialClass;
        error->cause = Cause::kUnsupported;
      }
    }
  }

  ProgramOptions options;
  std::string standard_output;
  std::string standard_error;
  Budget budget;
  Files files;
  python::Vm vm;
  Runtime& runtime;

  std::vector<UsualImport> missing_imports;
  bool started = false;
  double seconds = 0;
  std::optional<double> waiting_since;
  Ending ending = Ending::kRunning;
  std::optional<ProgramError> error;
  std::string limit;
  int exit_status = 0;
};

Program::Program(ProgramOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Program::~Program() { state_->runtime.forget_observers(); }

Status Program::step(Deadline deadline) {
  if (state_->ending != Ending::kRunning) {
    const bool drains = state_->ending == Ending::kFinished && state_->waiting_since;
    return drains ? state_->drain_gpu() : Status::kDone;
  }
  Status status = Status::kPaused;
  do {
    status = state_->step_slice(std::min(deadline.seconds_left(), kLongestSlice));
  } while (status == Status::kPaused && !deadline.passed());
  return status;
}

void Program::stop() {
  state_->count_wait();
  if (state_->ending != Ending::kRunning) return;
  if (state_->started) return state_->abort({std::string(kStopped), "the program was stopped"});
  state_->ending = Ending::kStopped;
}

ProgramTotals Program::totals() const {
  const Runtime& runtime = state_->runtime;
  ProgramTotals totals{
      .nodes = state_->count_nodes(),
      .tensor_bytes = state_->budget.used(Use::kTensors),
      .tensor_peak_bytes = execution().statistics().tensor_peak_bytes,
      .session_runs = runtime.session_runs,
      .traces = std::ssize(runtime.finished_traces()),
      .traces_since_reset = std::ssize(runtime.finished_traces()) - runtime.traces_at_reset,
      .longest_concatenation = runtime.longest_concatenation,
      .seconds = state_->seconds};
  for (const GraphRecord& record : runtime.graphs()) {
    // A body is counted in the library of the graph that holds it.
    if (record.info.kind == GraphInfo::Kind::kBody || record.graph().size() == 0) continue;
    totals.graph_bytes += graph::graph_def_bytes(record.graph());
  }
  return totals;
}

Ending Program::ending() const { return state_->ending; }
const std::optional<ProgramError>& Program::error() const { return state_->error; }
const std::string& Program::limit() const { return state_->limit; }
int Program::exit_status() const { return state_->exit_status; }
const std::string& Program::standard_output() const { return state_->standard_output; }
const std::string& Program::standard_error() const { return state_->standard_error; }
std::span<const std::string> Program::notes() const { return state_->vm.notes(); }
const Files& Program::files() const { return state_->files; }
const std::shared_ptr<const Project>& Program::project() const { return state_->options.project; }
const ModeChoice& Program::mode() const { return state_->runtime.mode(); }
python::Vm& Program::vm() const { return state_->vm; }
exec::Runtime& Program::execution() const { return state_->runtime.execution(); }

bool Program::used_tensorflow() const {
  return state_->vm.modules().find_name("tensorflow") != nullptr;
}

bool Program::described_graph_tensor() const { return state_->runtime.described_graph_tensor; }

std::vector<const GraphInfo*> Program::graphs() const {
  std::vector<const GraphInfo*> listed;
  for (const GraphRecord& record : state_->runtime.graphs()) {
    if (record.is_function() || record.graph().size() == 0) continue;
    // In eager code, a graph that was built only to be imported is counted in its copies.
    python::Dict* attributes = record.object.object()->attributes();
    const bool is_template = state_->runtime.mode().mode == Mode::kTf2 &&
                             record.info.nodes_when_run == 0 && attributes != nullptr &&
                             attributes->find_name("_was_imported") != nullptr;
    if (!is_template) listed.push_back(&record.info);
  }
  for (const GraphInfo* trace : state_->runtime.finished_traces()) {
    if (!trace->is_library) listed.push_back(trace);
  }
  return listed;
}

std::vector<const GraphInfo*> Program::library_traces() const {
  std::vector<const GraphInfo*> listed;
  for (const GraphInfo* trace : state_->runtime.finished_traces()) {
    if (trace->is_library) listed.push_back(trace);
  }
  return listed;
}

std::vector<const GraphInfo*> Program::counted_graphs() const {
  std::vector<const GraphInfo*> listed = graphs();
  for (const GraphInfo* trace : library_traces()) listed.push_back(trace);
  return listed;
}

std::vector<const GraphInfo*> Program::all_graphs() const {
  std::vector<const GraphInfo*> all;
  for (const GraphRecord& record : state_->runtime.graphs()) all.push_back(&record.info);
  return all;
}

}  // namespace graphloop::modules
