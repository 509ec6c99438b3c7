#include "advice/analysis.h"

#include <algorithm>
#include <optional>

#include "advice/examples.h"
#include "advice/recorder/recorder.h"
#include "advice/recorder/runaway.h"
#include "advice/rule.h"
#include "advice/sketch/merging.h"
#include "advice/sketch/sketch.h"
#include "advice/verify/coherence.h"
#include "advice/verify/verification.h"
#include "base/text.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

/// A graph this large has grown, whatever the rules make of it.
constexpr int64_t kGrownNodes = 10'000;

/// A run with a profile. The recorder comes first, since it must outlive the program.
struct ProfiledRun {
  explicit ProfiledRun(modules::ProgramOptions options)
      : trial(recorded(std::move(options)), Control::kNone) {}

  modules::ProgramOptions recorded(modules::ProgramOptions options) {
    options.observers.push_back(&recorder);
    options.hosts.push_back(&recorder);
    return options;
  }

  Recorder recorder;
  Trial trial;
};

/// The runs of one analysis share their trees, so that a node of one is a node of all.
modules::ProgramOptions with_own_trees(modules::ProgramOptions options) {
  if (!options.trees) options.trees = std::make_shared<python::Trees>();
  return options;
}

/// Whether the run as 2.x got at least as far as the run as 1.x, which had described a tensor.
bool does_as_well(const modules::Program& eager, const modules::Program& graph) {
  if (eager.ending() == modules::Ending::kFinished) return true;
  const auto line_of = [](const modules::ProgramError& error) {
    return error.frames.empty() ? 0 : error.frames.back().location.line;
  };
  return graph.described_graph_tensor() && eager.error() && graph.error() &&
         eager.error()->type == graph.error()->type &&
         line_of(*eager.error()) == line_of(*graph.error());
}

std::string why_inconclusive(const modules::Program& program) {
  if (program.error() && program.ending() == modules::Ending::kFailed)
    return "the program " + describe_stop(*program.error());
  const auto& sources = program.vm().sources();
  if (!sources.empty() && sources[0]->root != nullptr && body_of(*sources[0]->root).size() == 0)
    return "there is no code to check";
  if (!program.used_tensorflow()) return "the program never imported TensorFlow";
  if (program.totals().nodes > 0 || program.execution().statistics().eager_ops > 0) return "";
  if (program.ending() != modules::Ending::kFinished) {
    return "the run was cut short before it reached any TensorFlow code";
  }
  return "the program ran no TensorFlow code; call the functions that it defines";
}

}  // namespace

struct Analysis::State {
  State(modules::ProgramOptions program_options, AnalysisOptions analysis_options)
      : program(with_own_trees(std::move(program_options))),
        options(std::move(analysis_options)),
        first(program) {
    if (!options.notes_values) first.trial.ignore_values();
  }

  /// The run that the measured findings are about.
  ProfiledRun& judged() { return second ? *second : shown(); }
  /// The run whose graphs and output are reported.
  ProfiledRun& shown() { return is_eager ? *eager : with_examples ? *with_examples : first; }

  Status run(Deadline deadline);
  Status find_examples(Deadline deadline);
  Status diagnose_run(Deadline deadline);
  bool found_fault() const;
  bool may_be_eager();
  bool start_eager_run();
  Status run_eagerly(Deadline deadline);
  bool start_sketch();
  Status diagnose_sketch(Deadline deadline);
  void conclude();
  Status verify_queued(Deadline deadline);
  void order_fixes();

  modules::ProgramOptions program;
  AnalysisOptions options;
  ProfiledRun first;
  /// One that left a tf.function uncalled is run again, with the calls that a search finds.
  std::optional<modules::Program> search;
  std::optional<ProfiledRun> with_examples;
  RunawayWatch runaway;
  SteadyWatch steady;
  /// A program that died on a finalized graph is run again with the graph left open, to see all
  /// that it meant to build.
  std::optional<ProfiledRun> second;
  /// One that was only guessed to be 1.x is run again as 2.x, which is shown if it does as well.
  std::optional<ProfiledRun> eager;
  bool is_eager = false;
  /// One that left code unreached is sketched. If it could not run here, the sketch stands for it.
  std::optional<ProfiledRun> sketched;
  bool is_sketch = false;
  std::optional<Sketch> sketch;
  Progress progress;
  std::vector<Diagnosis> diagnoses;
  std::vector<Finding> findings;
  std::vector<const SourceFile*> sources;
  std::vector<FileCoverage> coverage;
  std::string inconclusive;
  std::vector<std::string> assumptions;
  std::vector<std::pair<size_t, size_t>> queue;  ///< Of fixes to verify, by finding and fix.
  std::optional<Verification> verification;
};

Status Analysis::State::run(Deadline deadline) {
  if (const Status status = search ? find_examples(deadline) : Status::kDone;
      status != Status::kDone)
    return status;
  modules::Program& running = shown().trial.program();
  if (const Status status = running.step(deadline); status != Status::kDone) {
    if (options.sketch) runaway.check(running, shown().recorder.profile(), program.limits.nodes);
    if (options.ends_early && running.ending() == modules::Ending::kRunning)
      steady.check(running, shown().recorder.profile());
    return status;
  }
  if (std::exchange(options.examples, false)) {
    if (auto searching = search_for_examples(program, running)) {
      search.emplace(std::move(*searching));
      return run(deadline);
    }
  }
  if (first.recorder.was_refused() && first.trial.program().ending() == modules::Ending::kFailed) {
    modules::ProgramOptions open = program;
    open.enforce_finalize = false;
    open.observers.clear();
    open.limits.seconds =
        std::min(open.limits.seconds, 5 + 2 * first.trial.program().totals().seconds);
    second.emplace(std::move(open));
  }
  progress.phase = Phase::kDiagnosing;
  return Status::kDone;
}

Status Analysis::State::find_examples(Deadline deadline) {
  if (const Status status = search->step(deadline); status != Status::kDone) return status;
  if (search->ending() != modules::Ending::kStopped) program.epilogue = examples_found(*search);
  search.reset();
  if (!program.epilogue.empty()) with_examples.emplace(program);
  return Status::kDone;
}

bool Analysis::State::found_fault() const {
  return std::ranges::any_of(diagnoses, [](const Diagnosis& each) {
    return each.fault.finding.severity != Severity::kInfo;
  });
}

bool Analysis::State::may_be_eager() {
  const modules::Program& guessed = first.trial.program();
  if (!options.prints_values || program.mode || program.mode_choice ||
      guessed.mode().from_evidence || !guessed.used_tensorflow()) {
    return false;
  }
  const modules::ProgramTotals totals = guessed.totals();
  return totals.session_runs == 0 && totals.nodes < kGrownNodes &&
         (guessed.described_graph_tensor() || guessed.ending() == modules::Ending::kFailed);
}

bool Analysis::State::start_eager_run() {
  const modules::Program& guessed = first.trial.program();
  const bool was_cut_short =
      guessed.ending() == modules::Ending::kLimit || guessed.ending() == modules::Ending::kStopped;
  if (eager || was_cut_short || found_fault() || !may_be_eager()) return false;
  // 2.x would not supply what is missing. It can only show the values that were printed, and a
  // sketch, which looks for growth, comes before that.
  const bool lacks_input = guessed.error() && guessed.error()->cause == Cause::kMissingInput;
  if (lacks_input && (options.sketch || !guessed.described_graph_tensor())) return false;
  modules::ProgramOptions again = program;
  again.observers.clear();
  again.mode_choice = {.mode = modules::Mode::kTf2,
                       .reason = "shows no sign of either version, and no growth",
                       .v1_api = false,
                       .starts_eager = true};
  eager.emplace(std::move(again));
  eager->trial.ignore_values();
  return true;
}

Status Analysis::State::run_eagerly(Deadline deadline) {
  const Status status = eager->trial.program().step(deadline);
  if (status == Status::kDone)
    is_eager = does_as_well(eager->trial.program(), first.trial.program());
  return status;
}

bool Analysis::State::start_sketch() {
  const modules::Program& ended = judged().trial.program();
  if (!options.sketch || ended.ending() == modules::Ending::kStopped) return false;
  const bool is_needed = needs_sketch(ended);
  is_sketch = is_needed && !found_fault();
  if (!is_needed && !has_more_to_sketch(ended, judged().recorder.profile(), found_fault()))
    return false;
  modules::ProgramOptions again = for_sketch(program);
  again.mode_choice = ended.mode();
  sketched.emplace(std::move(again));
  sketched->trial.ignore_values();
  sketched->recorder.profile().estimated = true;
  sketch.emplace(sketched->trial.program(), sketched->recorder.profile());
  return true;
}

Status Analysis::State::diagnose_run(Deadline deadline) {
  if (sketch) return diagnose_sketch(deadline);
  if (const Status status = eager ? run_eagerly(deadline) : Status::kDone; status != Status::kDone)
    return status;
  ProfiledRun& profiled = judged();
  if (const Status status = profiled.trial.complete(deadline, false); status != Status::kDone)
    return status;
  if (profiled.recorder.read_graphs(profiled.trial.program(), deadline) != Status::kDone)
    return Status::kPaused;
  if (program.mode) profiled.recorder.profile().mode_guessed = false;
  diagnoses = diagnose(profiled.recorder.profile(),
                       {.ignored = options.ignored,
                        .program = options.verify || options.will_verify ? &program : nullptr});
  if (start_eager_run() || start_sketch()) return diagnose_run(deadline);
  conclude();
  return Status::kDone;
}

Status Analysis::State::diagnose_sketch(Deadline deadline) {
  if (const Status status = sketch->step(deadline); status != Status::kDone) return status;
  if (sketched->recorder.read_graphs(sketched->trial.program(), deadline) != Status::kDone)
    return Status::kPaused;
  if (program.mode) sketched->recorder.profile().mode_guessed = false;
  const auto is_news = [&](const Fault& fault) {
    return is_sketch || run_missed(judged().trial.program(), judged().recorder.profile(), fault);
  };
  sources = judged().recorder.profile().files;
  add_sketched(
      diagnoses, sources,
      diagnose(sketched->recorder.profile(), {.ignored = options.ignored, .keeps = is_news}),
      sketched->recorder.profile());
  conclude();
  return Status::kDone;
}

void Analysis::State::conclude() {
  const modules::Program& ended = judged().trial.program();
  if (sources.empty()) sources = ended.vm().sources();
  for (Diagnosis& diagnosis : diagnoses) {
    // An edit to a module that the program writes would be lost when it is next run.
    std::vector<Fix>& fixes = diagnosis.fault.finding.fixes;
    if (!fixes.empty() && fixes[0].file != 0 && ended.files().written().contains(fixes[0].path)) {
      fixes.clear();
      diagnosis.proposals.clear();
    }
    for (size_t fix = 0; options.verify && fix < diagnosis.proposals.size(); ++fix) {
      queue.emplace_back(findings.size(), fix);
    }
    findings.push_back(diagnosis.fault.finding);
  }
  const Pass run{judged().recorder.profile(), ended.ending() == modules::Ending::kFinished};
  if (sketch) {
    const Pass rest{sketched->recorder.profile(), sketch->is_complete()};
    coverage = coverage_of(run, &rest);
    inconclusive = sketch->inconclusive(coverage);
    assumptions = sketch->assumptions();
  } else {
    if (options.sketch) coverage = coverage_of(run, nullptr);
    inconclusive = why_inconclusive(ended);
  }
  progress.fixes_total = static_cast<int>(queue.size());
  progress.phase = Phase::kVerifying;
}

Status Analysis::State::verify_queued(Deadline deadline) {
  for (; !queue.empty(); queue.erase(queue.begin()), ++progress.fixes_done) {
    const auto [finding, fix] = queue.front();
    if (!verification) {
      Fix& chosen = findings[finding].fixes[fix];
      const SourceFile& file = *diagnoses[finding].proposals[fix].target.file;
      chosen.reason = incoherence(file, apply_edits(file.text, chosen.edits));
      if (!chosen.reason.empty()) chosen.verdict = Verdict::kFailed;
      if (findings[finding].estimated && chosen.reason.empty())
        chosen.reason = is_sketch ? "the program cannot run here, and was only sketched"
                                  : "this code did not run, and was only sketched";
      if (!chosen.reason.empty()) continue;
      verification.emplace(program, judged().trial, judged().recorder.profile(),
                           diagnoses[finding].fault, diagnoses[finding].proposals[fix],
                           findings[finding].fixes[fix]);
    }
    if (const Status status = verification->step(deadline); status != Status::kDone) return status;
    verification.reset();
  }
  if (options.verify) order_fixes();
  progress.phase = Phase::kDone;
  return Status::kDone;
}

/// Verified, then unverified, then failed; otherwise as they were.
void Analysis::State::order_fixes() {
  for (size_t i = 0; i < findings.size(); ++i) {
    std::vector<Fix> fixes;
    std::vector<Proposal> proposals;
    for (const Verdict verdict : {Verdict::kVerified, Verdict::kUnverified, Verdict::kFailed}) {
      for (size_t fix = 0; fix < findings[i].fixes.size(); ++fix) {
        if (findings[i].fixes[fix].verdict != verdict) continue;
        fixes.push_back(findings[i].fixes[fix]);
        proposals.push_back(diagnoses[i].proposals[fix]);
      }
    }
    findings[i].fixes = std::move(fixes);
    diagnoses[i].proposals = std::move(proposals);
  }
}

std::string_view phase_name(Phase phase) {
  switch (phase) {
    case Phase::kRunning: return "running";
    case Phase::kDiagnosing: return "diagnosing";
    case Phase::kVerifying: return "verifying";
    default: return "done";
  }
}

Analysis::Analysis(modules::ProgramOptions program, AnalysisOptions options)
    : state_(std::make_unique<State>(std::move(program), std::move(options))) {}

Analysis::~Analysis() = default;

Status Analysis::step(Deadline deadline) {
  State& state = *state_;
  Status status = Status::kDone;
  if (state.progress.phase == Phase::kRunning) status = state.run(deadline);
  if (state.progress.phase == Phase::kDiagnosing) status = state.diagnose_run(deadline);
  if (state.progress.phase == Phase::kVerifying) status = state.verify_queued(deadline);
  return status;
}

void Analysis::stop() {
  State& state = *state_;
  if (state.progress.phase < Phase::kVerifying) {
    if (state.sketch) return state.sketch->stop();
    if (state.eager) return state.eager->trial.program().stop();
    if (state.search) return state.search->stop();
    modules::Program& running = state.judged().trial.program();
    if (running.ending() == modules::Ending::kRunning) running.stop();
    return;
  }
  state.verification.reset();
  for (const auto& [finding, fix] : state.queue) {
    state.findings[finding].fixes[fix].reason = "verification was stopped";
  }
  state.queue.clear();
}

void Analysis::verify(size_t finding, size_t fix) {
  State& state = *state_;
  const Fix& chosen = state.findings.at(finding).fixes.at(fix);
  const std::pair request(finding, fix);
  if (chosen.verdict != Verdict::kUnverified || contains(state.queue, request)) {
    return;
  }
  state.queue.push_back(request);
  ++state.progress.fixes_total;
  state.progress.phase = Phase::kVerifying;
}

Progress Analysis::progress() const { return state_->progress; }
const modules::Program& Analysis::program() const { return state_->shown().trial.program(); }
const modules::Program& Analysis::judged() const {
  return (is_sketch() ? *state_->sketched : state_->judged()).trial.program();
}
bool Analysis::output_may_change() const {
  return state_->progress.phase < Phase::kVerifying && state_->may_be_eager();
}
const std::vector<const SourceFile*>& Analysis::sources() const {
  return state_->sources.empty() ? program().vm().sources() : state_->sources;
}
std::span<const FileCoverage> Analysis::coverage() const { return state_->coverage; }
const std::string& Analysis::example() const { return state_->program.epilogue; }
std::span<const Finding> Analysis::findings() const { return state_->findings; }
const std::string& Analysis::inconclusive() const { return state_->inconclusive; }
bool Analysis::is_sketch() const { return state_->is_sketch; }
std::span<const std::string> Analysis::assumptions() const { return state_->assumptions; }

}  // namespace graphloop::advice
