// Decides when to sketch, and takes a sketch through its stages.
#include "advice/sketch/sketch.h"

#include <algorithm>

#include "advice/outcome.h"
#include "advice/sketch/sketch_host.h"
#include "advice/syntax.h"
#include "python/python.h"

namespace graphloop::advice {
namespace {

/// For the program, and as much again for its uncalled functions.
constexpr double kSketchSeconds = 30;

bool did_tensorflow_work(const modules::Program& program) {
  const modules::ProgramTotals totals = program.totals();
  return totals.nodes > 0 || totals.traces > 0 || program.execution().statistics().eager_ops > 0;
}

bool wanted_something(const modules::Program& program, const modules::ProgramError& error) {
  if (is_one_of(error.type, {"ModuleNotFoundError", "ImportError", "NameError", "FileNotFoundError",
                             "OSError", "NotFoundError", "EOFError", "NotImplementedError"}) ||
      mentions(error.message, "graphloop") || error.message.starts_with("module '")) {
    return true;
  }
  if (error.frames.empty()) return false;
  const Location& at = error.frames.back().location;
  const std::string_view text = program.vm().sources()[at.file]->text;
  const std::string_view failed = text.substr(at.begin, at.end - at.begin);
  return mentions(failed, "argv") || mentions(failed, "environ") || mentions(failed, "restore") ||
         mentions(failed, "walk(");
}

}  // namespace

bool needs_sketch(const modules::Program& program) {
  const auto& sources = program.vm().sources();
  if (sources.empty() || sources[0]->root == nullptr) return false;
  if (program.ending() == modules::Ending::kFailed) {
    return wanted_something(program, *program.error()) ||
           (program.error()->type == "SystemExit" && !did_tensorflow_work(program));
  }
  if (program.ending() != modules::Ending::kFinished) return false;
  // A search for files that are not here finds none, and the loop over them is never entered.
  const std::string_view text = sources[0]->text;
  const bool runs_graphs = mentions(text, "sess.run(") || mentions(text, "session.run(");
  const bool seeks_files = mentions(text, "glob(") || mentions(text, "os.walk(");
  return program.exit_status() != 0 || (seeks_files && program.totals().session_runs < 3) ||
         ((program.used_tensorflow() || runs_graphs) && !did_tensorflow_work(program));
}

modules::ProgramOptions for_sketch(modules::ProgramOptions options) {
  options.observers.clear();
  options.epilogue.clear();
  options.enforce_finalize = false;
  options.virtual_clock = true;
  options.limits.seconds = std::min(options.limits.seconds, kSketchSeconds);
  return options;
}

Sketch::Sketch(modules::Program& program) : program_(program) {
  python::Vm& vm = program.vm();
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
    vm.start_call(python::get_attr(vm, vm.state<SketchHost>().handler(), "enter_uncalled"), {});
    stage_ = Stage::kUncalled;
  }
  while (stage_ == Stage::kUncalled) {
    const double began = monotonic_seconds();
    const double left = kSketchSeconds - uncalled_seconds_;
    const Status status = vm.step(Deadline::after(std::min(deadline.seconds_left(), left)));
    uncalled_seconds_ += monotonic_seconds() - began;
    if (status == Status::kDone || uncalled_seconds_ >= kSketchSeconds) {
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
  stage_ = Stage::kDone;
}

std::vector<std::string> Sketch::assumptions() const {
  return program_.vm().state<SketchHost>().assumptions();
}

std::string Sketch::inconclusive() const {
  if (const auto& error = program_.error()) return "the sketch " + describe_stop(*error);
  if (program_.ending() == modules::Ending::kStopped) return "the sketch was stopped";
  const bool reached = did_tensorflow_work(program_) || program_.totals().session_runs > 0;
  return reached ? "" : "the sketch reached no code that builds or runs a TensorFlow graph";
}

}  // namespace graphloop::advice
