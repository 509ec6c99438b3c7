#include "advice/fixer.h"

#include <algorithm>

#include "advice/verify/trial.h"

namespace graphloop::advice {
namespace {

/// Each verified fix makes the graph smaller, but nothing bounds a series of unverified ones.
constexpr size_t kMostFixes = 64;

}  // namespace

Fixer::Fixer(modules::ProgramOptions program, FixerOptions options)
    : program_(std::move(program)), options_(options) {
  analyse();
}

void Fixer::analyse() {
  current_ = std::make_unique<Analysis>(
      program_, AnalysisOptions{.sketch = true, .examples = options_.examples && applied_.empty()});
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
  const auto& [outer, fix] = applied_.back();
  return fix.leaves_inner_loops && finding.rule == outer.rule &&
         finding.locations.back().begin >= fix.edits.front().begin;
}

/// Applies the fix that was just verified, or has the next one verified. False if none is left.
bool Fixer::advance() {
  const std::span<const Finding> findings = current_->findings();
  if (std::exchange(awaited_, false)) {
    if (findings[finding_].fixes[fix_].verdict == Verdict::kVerified) {
      apply(finding_, fix_);
      return true;
    }
    ++fix_;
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

void Fixer::apply(size_t finding, size_t fix) {
  const Finding& found = current_->findings()[finding];
  const Fix& chosen = found.fixes[fix];
  std::string source =
      apply_edits(chosen.file == 0 ? program_.source
                                   : program_.files->read(normal_path(chosen.path)).value_or(""),
                  chosen.edits);
  if (chosen.file != 0) siblings_[chosen.path] = source;
  program_ = with_source(std::move(program_), chosen.file, chosen.path, std::move(source));
  program_.epilogue = current_->example();
  applied_.push_back({found, chosen});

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
