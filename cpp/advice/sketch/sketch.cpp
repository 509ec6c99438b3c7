// Decides when to sketch, and takes a sketch through its stages.
#include "advice/sketch/sketch.h"

#include <algorithm>

#include "advice/outcome.h"
#include "advice/sketch/sketch_host.h"
#include "advice/syntax.h"
#include "modules/tensorflow/runtime.h"
#include "python/python.h"
#include "python/syntax/symbols.h"

namespace graphloop::advice {
namespace {

/// For the program, and as much again for its uncalled functions.
constexpr double kSketchSeconds = 30;

bool did_tensorflow_work(const modules::Program& program) {
  const modules::ProgramTotals totals = program.totals();
  return totals.nodes > 0 || totals.traces > 0 || program.execution().statistics().eager_ops > 0;
}

/// Whether the program hands its arguments on, to where a missing one is a plain IndexError.
bool reads_arguments(const SourceFile& file) {
  const python::Symbols& symbols = python::Symbols::in(file);
  return has_any(*file.root, [&](const Node& node) {
    const std::string symbol = symbols.of(node);
    return symbol == "sys.argv" ||
           (symbol.starts_with("tensorflow") && symbol.ends_with(".app.run"));
  });
}

/// Whether it may run a graph in a session that it is given, and so need not import TensorFlow.
bool may_run_graphs(const SourceFile& file) {
  const python::Symbols& symbols = python::Symbols::in(file);
  return has_any(*file.root, [&](const Node& node) {
    if (!node.is(NodeKind::kCall) || node.size() < 2) return false;
    const Node& callee = node[0];
    if (!callee.is(NodeKind::kAttribute) || callee.text != "run") return false;
    const std::string symbol = symbols.of(callee);
    return symbol.empty() || symbol.starts_with("builtins.");
  });
}

}  // namespace

bool needs_sketch(const modules::Program& program) {
  const auto& sources = program.vm().sources();
  if (sources.empty() || sources[0]->root == nullptr) return false;
  const bool lacked_files = program.files().searched_in_vain();
  if (program.ending() == modules::Ending::kFailed) {
    const modules::ProgramError& error = *program.error();
    if (error.cause == Cause::kUnsupported || error.cause == Cause::kMissingInput) return true;
    // Code that is being imported is no more at fault than a module that is missing.
    if (!error.frames.empty() && error.frames.back().location.file != 0 &&
        sources[error.frames.back().location.file]->root == nullptr)
      return true;
    if (error.type == "SystemExit") return !did_tensorflow_work(program);
    return error.cause == Cause::kProgram &&
           (lacked_files || (error.type == "IndexError" && reads_arguments(*sources[0])));
  }
  if (program.ending() != modules::Ending::kFinished) return false;
  // The loop over the files that a search did not find was never entered.
  return program.exit_status() != 0 || (lacked_files && program.totals().session_runs < 3) ||
         (!did_tensorflow_work(program) &&
          (program.used_tensorflow() || may_run_graphs(*sources[0])));
}

bool has_more_to_sketch(const modules::Program& program, const Profile& profile, bool found_fault) {
  if (profile.files.empty() || profile.files[0]->root == nullptr) return false;
  // Growth may come at every ten thousandth step.
  if (program.ending() == modules::Ending::kLimit && !found_fault) return program.used_tensorflow();
  return left_code_unreached(profile) &&
         (program.used_tensorflow() || mentions(profile.files[0]->text, "tensorflow") ||
          mentions(profile.files[0]->text, "keras"));
}

modules::ProgramOptions for_sketch(modules::ProgramOptions options) {
  options.observers.clear();
  options.epilogue.clear();
  options.enforce_finalize = false;
  options.virtual_clock = true;
  options.limits.seconds = std::min(options.limits.seconds, kSketchSeconds);
  return options;
}

Sketch::Sketch(modules::Program& program, const Profile& profile) : program_(program) {
  python::Vm& vm = program.vm();
  vm.state<SketchHost>().watch(profile);
  vm.add_module(kSketchingModule);
  vm.start_call(*vm.builtins().attributes()->find_name("__import__"), {vm.str("_sketch")});
}

Status Sketch::step(Deadline deadline) {
  python::Vm& vm = program_.vm();
  if (stage_ == Stage::kPreparing) {
    if (const Status status = vm.step(deadline); status != Status::kDone) return status;
    if (vm.failure())
      throw Error("SystemError", "the sketch could not start: " + vm.failure()->message);
    stage_ = Stage::kProgram;
  }
  if (stage_ == Stage::kProgram) {
    if (const Status status = program_.step(deadline); status != Status::kDone) return status;
    // What would have opened their graph, or turned eager execution off, may be uncalled too.
    if (program_.mode().mode == modules::Mode::kTf1 &&
        program_.execution().statistics().eager_ops == 0)
      modules::Runtime::of(vm).set_eager(false);
    vm.state<SketchHost>().assume_calls();
    vm.start_call(python::get_attr(vm, vm.state<SketchHost>().handler(), "enter_uncalled"), {});
    stage_ = Stage::kUncalled;
  }
  while (stage_ == Stage::kUncalled) {
    const double began = monotonic_seconds();
    const double left = kSketchSeconds - uncalled_seconds_;
    const Status status = vm.step(Deadline::after(std::min(deadline.seconds_left(), left)));
    uncalled_seconds_ += monotonic_seconds() - began;
    if (status == Status::kDone && !vm.failure()) {
      stage_ = Stage::kDone;
    } else if (status == Status::kDone || uncalled_seconds_ >= kSketchSeconds) {
      stop();
    } else if (status == Status::kWaiting || deadline.passed()) {
      return status;
    }
  }
  return Status::kDone;
}

void Sketch::stop() {
  if (stage_ != Stage::kProgram) program_.vm().abort("time", "the sketch was stopped");
  program_.stop();
  was_cut_ = true;
  stage_ = Stage::kDone;
}

std::vector<std::string> Sketch::assumptions() const {
  return program_.vm().state<SketchHost>().assumptions();
}

std::string Sketch::inconclusive(std::span<const FileCoverage> coverage) const {
  if (const auto& error = program_.error()) return "the sketch " + describe_stop(*error);
  if (program_.ending() == modules::Ending::kStopped) return "the sketch was stopped";
  if (was_cut_) return "the sketch met a limit among the functions that nothing calls";
  const bool reached = did_tensorflow_work(program_) || program_.totals().session_runs > 0 ||
                       std::ranges::any_of(coverage, [](const FileCoverage& file) {
                         return !file.run.empty() || std::ranges::any_of(file.gaps, &Gap::sketched);
                       });
  return reached ? "" : "the sketch reached no code that builds or runs a TensorFlow graph";
}

}  // namespace graphloop::advice
