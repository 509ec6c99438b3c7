#include "advice/fixer.h"

#include <algorithm>
#include <ranges>

#include "advice/verify/trial.h"
#include "python/syntax/layout.h"

namespace graphloop::advice {
namespace {

/// Each verified fix makes the graph smaller, but nothing bounds a series of unverified ones.
constexpr size_t kMostFixes = 64;

std::string sibling_of(const Fix& fix) { return fix.file == 0 ? "" : fix.path; }

}  // namespace

Fixer::Fixer(modules::ProgramOptions program, FixerOptions options)
    : program_(std::move(program)), options_(std::move(options)) {
  analyse();
}

void Fixer::analyse() {
  current_ = std::make_unique<Analysis>(
      program_, AnalysisOptions{.will_verify = true,
                                .sketch = true,
                                .examples = options_.examples && applied_.empty(),
                                .ignored = options_.ignored});
  finding_ = 0;
  fix_ = 0;
  awaited_ = false;
}

Status Fixer::step(Deadline deadline) {
  while (!done_) {
    if (const Status status = current_->step(deadline); status != Status::kDone) return status;
    done_ = stopped_ || applied_.size() == kMostFixes || !advance();
  }
  return Status::kDone;
}

/// Notes are left alone, but for the short loops inside one that was just fixed.
bool Fixer::is_wanted(const Finding& finding) const {
  if (finding.severity != Severity::kInfo) return true;
  if (applied_.empty()) return false;
  const AppliedFix& outer = applied_.back();
  return outer.fix.leaves_inner_loops && finding.rule == outer.finding.rule &&
         finding.locations.back().begin >= outer.fix.edits.front().begin;
}

/// Applies the fix that was just verified, or has the next one verified. False if none is left.
bool Fixer::advance() {
  const std::span<const Finding> findings = current_->findings();
  if (std::exchange(awaited_, false)) {
    const std::vector<Fix>& fixes = findings[finding_].fixes;
    const bool is_best = fixes[fix_].verdict == Verdict::kVerified && !fixes[fix_].raises_peak();
    // One that raises the peak of live tensors is taken only once the others have failed.
    const size_t chosen =
        is_best ? fix_
                : std::ranges::find(fixes, Verdict::kVerified, &Fix::verdict) - fixes.begin();
    if (is_best || (++fix_ == fixes.size() && chosen < fixes.size())) {
      apply(finding_, chosen);
      return true;
    }
  }
  for (; finding_ < findings.size(); ++finding_, fix_ = 0) {
    if (!is_wanted(findings[finding_]) || fix_ == findings[finding_].fixes.size()) continue;
    current_->verify(finding_, fix_);
    awaited_ = true;
    return true;
  }
  for (size_t finding = 0; options_.unsafe && finding < findings.size(); ++finding) {
    const std::vector<Fix>& fixes = findings[finding].fixes;
    const auto fix = std::find_if(fixes.begin(), fixes.end(), [](const Fix& one) {
      return one.verdict == Verdict::kUnverified;
    });
    if (findings[finding].severity == Severity::kInfo || fix == fixes.end()) continue;
    apply(finding, fix - fixes.begin());
    return true;
  }
  return false;
}

GivenLine Fixer::given_line(const Location& location) const {
  const std::string sibling = location.file == 0 ? "" : current_->sources().at(location.file)->path;
  const auto given = given_.find(sibling);
  if (given == given_.end()) return {sibling, location.line};
  uint32_t offset = location.begin;
  for (const AppliedFix& earlier : std::views::reverse(applied_)) {
    if (sibling_of(earlier.fix) == sibling) offset = offset_before(earlier.fix.edits, offset);
  }
  return {sibling, static_cast<uint32_t>(python::LineTable(given->second).line_of(offset))};
}

void Fixer::apply(size_t finding, size_t fix) {
  const Finding& found = current_->findings()[finding];
  const Fix& chosen = found.fixes[fix];
  applied_.push_back(
      {found, chosen, found.locations.empty() ? GivenLine{} : given_line(found.locations[0])});
  const std::string before =
      chosen.file == 0 ? program_.source : program_.files->read(chosen.path).value_or("");
  given_.try_emplace(sibling_of(chosen), before);
  std::string source = apply_edits(before, chosen.edits);
  if (chosen.file != 0) siblings_[chosen.path] = source;
  program_ = with_source(std::move(program_), chosen.path, std::move(source));
  program_.epilogue = current_->example();

  // A loop that was too long to build is still too long to run, and its graph is complete early.
  if (current_->program().ending() == modules::Ending::kLimit) {
    program_.limits.seconds =
        std::min(program_.limits.seconds, 1 + current_->program().totals().seconds);
  }
  if (!original_) original_ = std::move(current_);
  analyse();
}

void Fixer::stop() {
  stopped_ = true;
  current_->stop();
}

Progress Fixer::progress() const {
  const Phase phase = std::min(current_->progress().phase, Phase::kVerifying);
  const std::span<const Finding> left = current_->findings();
  const auto fixable = std::count_if(left.begin(), left.end(), [](const Finding& finding) {
    return finding.severity != Severity::kInfo && !finding.fixes.empty();
  });
  const auto done = static_cast<int>(applied_.size());
  return {done_ ? Phase::kDone : phase, done, done + (done_ ? 0 : static_cast<int>(fixable))};
}

}  // namespace graphloop::advice
