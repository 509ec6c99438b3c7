#include "advice/verify/verification.h"

#include "advice/outcome.h"
#include "advice/rules/rules.h"
#include "advice/verify/coverage.h"
#include "base/text.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

/// Beyond this, a fix that runs the session once a turn is tried on a shorter loop.
constexpr int64_t kMostSessionTurns = 20'000;
constexpr int kManyTurnsForAVariant = 100;
/// Other inputs are many, and each is compared as far as it gets in this time.
constexpr double kSecondsForOtherInputs = 1;

bool is_unfetched(const Profile& profile, const Fault& fault) {
  if (!profile.tf1 || fault.gain == Gain::kGraphBytes) return false;
  for (const Growth* growth : fault.growth) {
    if (growth->rounds > 1 || growth->after_finalize) return false;
    for (const RunSite& site : profile.run_sites) {
      if (site.graph == growth->graph && site.needs(growth->last_node)) return false;
    }
  }
  return true;
}

/// A program that never ends must not have its fixes run for ever.
double time_allowed(const Trial& baseline) {
  const double seconds = baseline.program().totals().seconds;
  const modules::Ending ending = baseline.program().ending();
  const bool was_cut_short =
      ending == modules::Ending::kLimit || ending == modules::Ending::kStopped;
  return was_cut_short ? std::clamp(seconds, 2.0, 10.0) : std::max(30.0, 10 * seconds);
}

std::vector<Check> checks_of(const std::vector<Comparison>& comparisons) {
  std::vector<Check> checks;
  checks.reserve(comparisons.size());
  for (const Comparison& comparison : comparisons) checks.push_back(comparison.check);
  return checks;
}

const Check* first_failed(const std::vector<Check>& checks) {
  const auto found = std::ranges::find(checks, false, &Check::passed);
  return found == checks.end() ? nullptr : &*found;
}

std::vector<uint32_t> dropped_as_written(const Proposal& proposal) {
  std::vector<uint32_t> offsets;
  offsets.reserve(proposal.mapping.dropped_runs.size());
  for (const Node* run : proposal.mapping.dropped_runs) offsets.push_back(run->begin);
  return offsets;
}

/// A tf.function may only assign, and then a printed float is all that shows of its result.
/// A pipeline's elements are not fetched, so they show only in the numbers that are printed.
bool compares_values(const std::vector<Check>& checks, const Trial& run, const Fault& fault) {
  const std::string& output = run.behaviour().output;
  const bool is_pipeline = fault.gain == Gain::kChainLength ||
                           (!fault.traces.empty() && is_pipeline_trace(*fault.traces[0]));
  if (is_pipeline && !checks.empty() && output.find_first_of("0123456789") != std::string::npos)
    return true;
  const bool prints_floats = run.behaviour().called_a_trace &&
                             std::adjacent_find(output.begin(), output.end(), [](char a, char b) {
                               return a == '.' && b >= '0' && b <= '9';
                             }) != output.end();
  return std::any_of(checks.begin(), checks.end(),
                     [&](const Check& check) { return check.name != "output" || prints_floats; });
}

/// The code at which a program failed, without any arguments, which a fix may have added to.
std::string failing_code(const modules::Program& program) {
  if (program.error()->frames.empty()) return "";
  const Location& at = program.error()->frames.back().location;
  const std::string_view code =
      std::string_view(program.vm().sources()[at.file]->text).substr(at.begin, at.end - at.begin);
  return std::string(code.substr(0, code.find('(')));
}

}  // namespace

Verification::Verification(const modules::ProgramOptions& options, Trial& baseline,
                           const Profile& profile, const Fault& fault, const Proposal& proposal,
                           Fix& fix)
    : options_(options),
      baseline_(baseline),
      profile_(profile),
      fault_(fault),
      proposal_(proposal),
      fix_(fix),
      unfetched_(is_unfetched(profile, fault)) {
  fix_.checks.clear();
  fix_.after.reset();
  fix_.compared.reset();
  options_.mode_choice = baseline.program().mode();
  options_.observers.clear();
  options_.hosts.clear();
  options_.execution = on_the_cpu(options_.execution);
  options_.limits.seconds = std::min(options_.limits.seconds, time_allowed(baseline));

  // Of a run that was cut short while it unrolled, there is nothing to compare with.
  const bool never_ran = baseline.program().ending() != modules::Ending::kFinished &&
                         baseline.program().ending() != modules::Ending::kFailed &&
                         fault.finding.rule == "unrolled-loop";
  const bool is_too_long = proposal.runs_each_turn && fault.finding.turns > kMostSessionTurns;
  for (Variant& variant : other_inputs(profile, proposal)) {
    if (never_ran || is_too_long) variant.turns = 3;
    rounds_.insert(rounds_.begin(), {Purpose::kVariant, std::move(variant)});
  }
  if (never_ran) rounds_.push_back({Purpose::kVariant, {.turns = 3, .from_the_end = true}});
  if (!proposal.needs_a_turn) rounds_.push_back({Purpose::kVariant, {.turns = 0}});
  rounds_.push_back({Purpose::kVariant, {.turns = 1}});
  rounds_.push_back({Purpose::kVariant, {.turns = 3, .perturbed = true}});
  rounds_.push_back(never_ran || is_too_long
                        ? Round{Purpose::kVariant, {.turns = kManyTurnsForAVariant}}
                        : Round{Purpose::kAsWritten, {}});
}

std::unique_ptr<Trial> Verification::make_trial(std::string source, bool is_original,
                                                const Round& round) {
  (is_original ? dropped_ : added_) = Patch::take_marks(source);
  modules::ProgramOptions options = with_source(options_, fix_.path, std::move(source));
  // The graph stays open to the ops of another finding, which will have a fix of its own.
  const bool has_other_refusals = std::ranges::any_of(profile_.growth, [&](const Growth& growth) {
    return growth.after_finalize && !contains(fault_.growth, &growth);
  });
  options.enforce_finalize = !is_original && !has_other_refusals && !round.variant.is_other_input();
  if (round.variant.is_other_input())
    options.limits.seconds = std::min(options.limits.seconds, kSecondsForOtherInputs);
  options.arguments.insert(options.arguments.end(), round.variant.arguments.begin(),
                           round.variant.arguments.end());
  if (round.variant.is_eager)
    options.mode_choice = {.mode = modules::Mode::kTf2, .v1_api = false, .starts_eager = true};
  const Control control = any_has(fault_.growth, &Growth::remakes_variables)
                              ? Control::kDrawsByRun
                              : Control::kDrawsInOrder;
  return std::make_unique<Trial>(std::move(options),
                                 round.purpose == Purpose::kAsWritten ? Control::kNone : control);
}

bool Verification::start(const Round& round) {
  if (round.purpose == Purpose::kAsWritten) {
    dropped_ = dropped_as_written(proposal_);
    fixed_ = make_trial(proposal_.write(Patch(proposal_.facts->api, *proposal_.target.node)), false,
                        round);
    return true;
  }
  Variant variant = round.variant;
  variant.exposed = unfetched_;
  std::optional<SourcePair> sources = write_variant(profile_, fault_, proposal_, variant);
  if (!sources) return false;
  original_ = make_trial(std::move(sources->original), true, round);
  fixed_ = make_trial(std::move(sources->fixed), false, round);
  return true;
}

Status Verification::step(Deadline deadline) {
  while (!concluded_ && !rounds_.empty()) {
    const Round round = rounds_.back();
    if (fixed_ || start(round)) {
      Trial& original = original_ ? *original_ : baseline_;
      if (const Status status = original.complete(deadline, unfetched_); status != Status::kDone)
        return status;
      // An input that the original does not take says nothing of the fix.
      const bool is_refused =
          round.variant.is_other_input() && original.program().ending() == modules::Ending::kFailed;
      if (const Status status = is_refused ? Status::kDone : fixed_->complete(deadline, unfetched_);
          status != Status::kDone)
        return status;
      rounds_.pop_back();
      if (!is_refused)
        round.purpose == Purpose::kVariant ? judge_variant(round.variant)
                                           : judge_whole(round, original);
      original_.reset();
      fixed_.reset();
    } else {
      rounds_.pop_back();
      if (round.purpose == Purpose::kControlled) record(checks_of(first_differences_));
      if (round.variant.is_eager && round.variant.turns)
        rounds_.push_back({Purpose::kVariant, {.is_eager = true}});
      if (round.variant.perturbed && round.variant.turns) {
        // Either there is no float to perturb, or the loop cannot be shortened.
        rounds_.push_back({Purpose::kVariant, {.turns = 3}});
        if (baseline_.behaviour().finished)
          rounds_.push_back({Purpose::kVariant, {.perturbed = true}});
      }
    }
    if (deadline.passed()) return Status::kPaused;
  }
  if (concluded_) return Status::kDone;
  if (others_) return try_others(deadline);
  if (!proposal_.mapping.assumption.empty()) {
    conclude(Verdict::kUnverified, proposal_.mapping.assumption);
    return Status::kDone;
  }
  const std::string gap = compared_values_ ? uncovered_lines(baseline_.program(), profile_, fault_,
                                                             *proposal_.facts, fix_)
                                           : "the program computes no value that could be compared";
  if (!gap.empty()) {
    conclude(Verdict::kUnverified, gap);
    return Status::kDone;
  }
  others_.emplace(options_, profile_, fault_, proposal_);
  return try_others(deadline);
}

Status Verification::try_others(Deadline deadline) {
  if (const Status status = others_->step(deadline); status != Status::kDone) return status;
  record(std::move(others_->checks()));
  if (!concluded_)
    conclude(others_->inconclusive().empty() ? Verdict::kVerified : Verdict::kUnverified,
             others_->inconclusive());
  return Status::kDone;
}

std::vector<Comparison> Verification::compare_with(const Trial& original) const {
  return compare({original.behaviour(), fix_.file, dropped_},
                 {fixed_->behaviour(), fix_.file, added_}, proposal_.mapping.shares_variables);
}

/// A difference that was found as written is excused only in a result that time, chance or the
/// size of the graph goes into: one that the original itself gives otherwise under control.
void Verification::keep_first_differences() {
  const std::vector<Comparison> unsteady =
      compare({baseline_.behaviour(), fix_.file, dropped_as_written(proposal_)},
              {original_->behaviour(), fix_.file, dropped_}, false);
  for (const Comparison& first : first_differences_) {
    const auto same = std::ranges::find(unsteady, first.check.name,
                                        [](const Comparison& one) { return one.check.name; });
    const bool is_excused = std::ranges::all_of(first.differences, [&](const std::string& place) {
      return same != unsteady.end() &&
             (contains(same->differences, place) ||
              (contains(same->differences, "") && first.check.name == "output"));
    });
    if (!is_excused) record({first.check});
  }
}

void Verification::conclude(Verdict verdict, std::string reason) {
  fix_.verdict = verdict;
  fix_.reason = std::move(reason);
  concluded_ = true;
}

void Verification::record(std::vector<Check> checks) {
  for (Check& check : checks) {
    if (!check.passed && !concluded_)
      conclude(Verdict::kFailed, cat(check.name, ": ", check.detail));
    fix_.checks.push_back(std::move(check));
  }
}

/// Whether the fixed program ended no worse than the original.
bool Verification::judge_ending(const Trial& original) {
  const modules::Program& before = original.program();
  const modules::Program& after = fixed_->program();
  if (after.ending() == modules::Ending::kFinished) return true;
  if (after.ending() == modules::Ending::kFailed) {
    if (before.ending() == modules::Ending::kFailed &&
        before.error()->type == after.error()->type &&
        before.error()->cause == after.error()->cause &&
        failing_code(before) == failing_code(after))
      return true;
    const std::string error = describe_error(*after.error());
    if (before.ending() == modules::Ending::kFinished) {
      record({{"runs", false, error}});
    } else {
      conclude(Verdict::kUnverified,
               cat("the original did not finish, and the fixed program fails with ", error));
    }
    return false;
  }
  if (before.ending() != modules::Ending::kFinished) return true;
  conclude(Verdict::kUnverified, cat("the fixed program hit the ", after.limit(), " limit"));
  return false;
}

void Verification::check_size() {
  fix_.before = outcome_of(baseline_.program());
  fix_.after = outcome_of(fixed_->program());
  const Outcome& before = *fix_.before;
  const Outcome& after = *fix_.after;
  // A note on a sum is for comparing, and a program that a finalized graph killed gains by running
  // at all.
  const Severity severity = fault_.finding.severity;
  if (severity == Severity::kError) return;
  if (fault_.gain == Gain::kPeakBytes) {
    if (severity == Severity::kInfo) return;
    return record({{"less memory", after.tensor_peak_bytes < before.tensor_peak_bytes,
                    cat("a peak of ", format_bytes(after.tensor_peak_bytes), ", from ",
                        format_bytes(before.tensor_peak_bytes))}});
  }
  if (proposal_.mapping.releases_traces) {
    const int64_t was = baseline_.program().totals().traces_since_reset;
    const int64_t now = fixed_->program().totals().traces_since_reset;
    return record({{"fewer traces kept", now < was,
                    cat(count_of(now, "trace"), " since the session was cleared, from ",
                        format_count(was))}});
  }
  if (fault_.gain == Gain::kChainLength) {
    const int64_t was = baseline_.program().totals().longest_concatenation;
    const int64_t now = fixed_->program().totals().longest_concatenation;
    return record({{"shallower pipeline", now < was,
                    cat(count_of(now, "concatenation"), " deep, from ", format_count(was))}});
  }
  const bool smaller = fault_.gain == Gain::kGraphBytes ? after.graph_bytes < before.graph_bytes
                                                        : after.nodes < before.nodes;
  record({{"smaller graph", smaller,
           cat(count_of(after.nodes, "node"), " (", format_bytes(after.graph_bytes), "), from ",
               format_count(before.nodes), " (", format_bytes(before.graph_bytes), ")")}});
}

void Verification::judge_whole(const Round& round, const Trial& original) {
  if (!judge_ending(original)) return;
  if (!fix_.after) check_size();
  if (concluded_) return;
  std::vector<Comparison> comparisons = compare_with(original);
  std::vector<Check> checks = checks_of(comparisons);
  if (first_failed(checks) != nullptr && round.purpose == Purpose::kAsWritten) {
    first_differences_ = std::move(comparisons);
    return rounds_.push_back({Purpose::kControlled, {}});
  }
  if (round.purpose == Purpose::kControlled)
    fix_.compared = {original.program().standard_output(), fixed_->program().standard_output()};
  if (first_failed(checks) == nullptr && round.purpose == Purpose::kControlled)
    keep_first_differences();
  if (concluded_) return;
  compared_values_ |= compares_values(checks, *fixed_, fault_) &&
                      (!unfetched_ || !fixed_->behaviour().left_behind.empty());
  record(std::move(checks));
}

void Verification::judge_variant(const Variant& variant) {
  const modules::Ending ending = original_->program().ending();
  if (ending == modules::Ending::kFailed && original_->behaviour().fetched.values.empty()) {
    // The program needs its loop as long as it is: to fill a shape, say.
    if (variant.perturbed && variant.turns)
      rounds_.push_back({Purpose::kVariant, {.perturbed = true}});
    return;
  }
  if (ending == modules::Ending::kFinished &&
      fixed_->program().ending() == modules::Ending::kFailed) {
    return record({{variant.name(), false, describe_error(*fixed_->program().error())}});
  }
  if (!fix_.after) {
    check_size();
    fix_.after->turns = variant.turns;
    fix_.compared = {original_->program().standard_output(), fixed_->program().standard_output()};
  }
  const std::vector<Check> checks = checks_of(compare_with(*original_));
  if (const Check* failed = first_failed(checks)) {
    return record({{variant.name(), false, cat(failed->name, ": ", failed->detail)}});
  }
  if (checks.empty()) return;
  compared_values_ |= compares_values(checks, *fixed_, fault_) && variant.turns != 0 &&
                      !variant.is_other_input() &&
                      (!unfetched_ || !fixed_->behaviour().left_behind.empty());
  std::vector<std::string> names;
  names.reserve(checks.size());
  for (const Check& check : checks) names.push_back(check.name);
  record({{variant.name(), true, join(names, ", ")}});
}

}  // namespace graphloop::advice
