// Applies the best verified fix of each warning and error, analysing again after each, until none
// is left that can be fixed. Run on its own result, it changes nothing.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "advice/analysis.h"

namespace graphloop::advice {

struct FixerOptions {
  bool unsafe = false;    ///< Also apply unverified fixes. One that failed is never applied.
  bool examples = false;  ///< These two are as for an Analysis.
  std::vector<std::string> ignored;
};

/// A line of the program as it was given, before any fix.
struct GivenLine {
  std::string sibling;  ///< Its path, or empty for the main file.
  uint32_t line = 0;
};

/// The finding and the fix refer to the source as it was just before this fix.
struct AppliedFix {
  Finding finding;
  Fix fix;
  GivenLine blamed;
};

class Fixer {
 public:
  explicit Fixer(modules::ProgramOptions program, FixerOptions options = {});

  Status step(Deadline deadline);
  /// Keeps the fixes applied so far, and applies no more. Keep calling `step`.
  void stop();
  Progress progress() const;

  /// The main file, with the fixes applied so far.
  const std::string& source() const { return program_.source; }
  /// The sibling modules that were changed, by path.
  const std::map<std::string, std::string>& changed_siblings() const { return siblings_; }
  std::span<const AppliedFix> applied() const { return applied_; }

  /// The analysis of the program as it was given.
  const Analysis& original() const { return original_ ? *original_ : *current_; }
  /// The analysis of `source()`. Once done, its findings are those that are left.
  const Analysis& current() const { return *current_; }

 private:
  bool advance();
  bool is_wanted(const Finding& finding) const;
  void analyse();
  GivenLine given_line(const Location& location) const;
  void apply(size_t finding, size_t fix);

  modules::ProgramOptions program_;
  FixerOptions options_;
  std::map<std::string, std::string> siblings_;
  std::map<std::string, std::string> given_;  ///< What the changed files were, by `sibling`.
  std::vector<AppliedFix> applied_;
  std::unique_ptr<Analysis> original_;
  std::unique_ptr<Analysis> current_;
  size_t finding_ = 0;  ///< The fix to verify next, or whose verdict is awaited.
  size_t fix_ = 0;
  bool awaited_ = false;
  bool stopped_ = false;
  bool done_ = false;
};

}  // namespace graphloop::advice
