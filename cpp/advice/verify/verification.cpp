#include "advice/verify/verification.h"

#include "advice/outcome.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// Beyond this, a fix that runs the session once a turn is tried on a shorter loop.
constexpr int64_t kMostSessionTurns = 20'000;
constexpr int kManyTurnsForAVariant = 100;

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

const Check* first_failed(const std::vector<Check>& checks) {
  const auto found =
      std::find_if(checks.begin(), checks.end(), [](const Check& check) { return !check.passed; });
  return found == checks.end() ? nullptr : &*found;
}

/// A tf.function may only assign, and then a printed float is all that shows of its result.
bool compares_values(const std::vector<Check>& checks, const Trial& run) {
  const std::string& output = run.behaviour().output;
  const bool prints_floats = run.behaviour().called_a_trace &&
                             std::adjacent_find(output.begin(), output.end(), [](char a, char b) {
                               return a == '.' && b >= '0' && b <= '9';
                             }) != output.end();
  return std::any_of(checks.begin(), checks.end(),
                     [&](const Check& check) { return check.name != "output" || prints_floats; });
}

std::string describe_error(const modules::ProgramError& error) {
  return cat(error.type, ": ", error.message.substr(0, error.message.find('\n')));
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
  options_.mode = baseline.program().mode().mode;
  options_.observers.clear();
  options_.hosts.clear();
  options_.execution = on_the_cpu(options_.execution);
  options_.limits.seconds = std::min(options_.limits.seconds, time_allowed(baseline));

  // Of a run that was cut short while it unrolled, there is nothing to compare with.
  const bool never_ran = baseline.program().ending() != modules::Ending::kFinished &&
                         baseline.program().ending() != modules::Ending::kFailed &&
                         fault.finding.rule == "unrolled-loop";
  const bool is_too_long = proposal.runs_each_turn && fault.finding.turns > kMostSessionTurns;
  if (!proposal.needs_a_turn) rounds_.push_back({Purpose::kVariant, {.turns = 0}});
  rounds_.push_back({Purpose::kVariant, {.turns = 1}});
  rounds_.push_back({Purpose::kVariant, {.turns = 3, .perturbed = true}});
  rounds_.push_back(never_ran || is_too_long
                        ? Round{Purpose::kVariant, {.turns = kManyTurnsForAVariant}}
                        : Round{Purpose::kAsWritten, {}});
}

std::unique_ptr<Trial> Verification::make_trial(std::string source, bool is_original,
                                                bool controlled) const {
  modules::ProgramOptions options = with_source(options_, fix_.file, fix_.path, std::move(source));
  // The graph stays open to the ops of another finding, which will have a fix of its own.
  const bool has_other_refusals =
      std::any_of(profile_.growth.begin(), profile_.growth.end(), [&](const Growth& growth) {
        return growth.after_finalize && !contains(fault_.growth, &growth);
      });
  options.enforce_finalize = !is_original && !has_other_refusals;
  const Control control = any_has(fault_.growth, &Growth::remakes_variables) ? Control::kSameDraws
                                                                             : Control::kKeyedDraws;
  return std::make_unique<Trial>(std::move(options), controlled ? control : Control::kNone);
}

bool Verification::start(const Round& round) {
  if (round.purpose == Purpose::kAsWritten) {
    fixed_ = make_trial(apply_edits(proposal_.target.file->text, fix_.edits), false, false);
    return true;
  }
  Variant variant = round.variant;
  variant.exposed = unfetched_;
  std::optional<SourcePair> sources = write_variant(profile_, fault_, proposal_, variant);
  if (!sources) return false;
  original_ = make_trial(std::move(sources->original), true, true);
  fixed_ = make_trial(std::move(sources->fixed), false, true);
  return true;
}

Status Verification::step(Deadline deadline) {
  while (!concluded_ && !rounds_.empty()) {
    const Round round = rounds_.back();
    if (fixed_ || start(round)) {
      Trial& original = original_ ? *original_ : baseline_;
      for (Trial* trial : {fixed_.get(), &original}) {
        if (const Status status = trial->complete(deadline, unfetched_); status != Status::kDone)
          return status;
      }
      rounds_.pop_back();
      round.purpose == Purpose::kVariant ? judge_variant(round.variant)
                                         : judge_whole(round, original);
      original_.reset();
      fixed_.reset();
    } else {
      rounds_.pop_back();
      if (round.purpose == Purpose::kControlled) conclude(Verdict::kFailed, fix_.reason);
      if (round.variant.perturbed && round.variant.turns) {
        // Either there is no float to perturb, or the loop cannot be shortened.
        rounds_.push_back({Purpose::kVariant, {.turns = 3}});
        if (baseline_.behaviour().finished)
          rounds_.push_back({Purpose::kVariant, {.perturbed = true}});
      }
    }
    if (deadline.passed()) return Status::kPaused;
  }
  if (!concluded_ && compared_values_) conclude(Verdict::kVerified, "");
  if (!concluded_)
    conclude(Verdict::kUnverified, "the program computes no value that could be compared");
  return Status::kDone;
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
    if (before.ending() == modules::Ending::kFailed && before.error()->type == after.error()->type)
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
  std::vector<Check> checks = compare(original.behaviour(), fixed_->behaviour());
  const Check* failed = first_failed(checks);
  if (failed != nullptr && round.purpose == Purpose::kAsWritten) {
    fix_.reason = cat(failed->name, ": ", failed->detail);
    return rounds_.push_back({Purpose::kControlled, {}});
  }
  compared_values_ |=
      compares_values(checks, *fixed_) && (!unfetched_ || !fixed_->behaviour().left_behind.empty());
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
  }
  const std::vector<Check> checks = compare(original_->behaviour(), fixed_->behaviour());
  if (const Check* failed = first_failed(checks)) {
    return record({{variant.name(), false, cat(failed->name, ": ", failed->detail)}});
  }
  if (checks.empty()) return;
  compared_values_ |= compares_values(checks, *fixed_) && variant.turns != 0 &&
                      (!unfetched_ || !fixed_->behaviour().left_behind.empty());
  std::vector<std::string> names;
  names.reserve(checks.size());
  for (const Check& check : checks) names.push_back(check.name);
  record({{variant.name(), true, join(names, ", ")}});
}

}  // namespace graphloop::advice
