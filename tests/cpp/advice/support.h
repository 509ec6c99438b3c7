// Running an analysis or a fixer to its end, and describing what it found as text.
#pragma once

#include <algorithm>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "advice/analysis.h"
#include "advice/fixer.h"
#include "base/text.h"

namespace graphloop::advice::testing {

template <class Job>
void finish(Job& job) {
  while (job.step(Deadline::after(0.01)) != Status::kDone) {
  }
}

inline std::unique_ptr<Analysis> analyse(modules::ProgramOptions options, bool verify = true) {
  auto analysis = std::make_unique<Analysis>(std::move(options), AnalysisOptions{.verify = verify});
  finish(*analysis);
  return analysis;
}

inline std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

/// Every line of both texts, marked ' ', '-' or '+'.
inline std::string diff(std::string_view before, std::string_view after) {
  const auto a = lines_of(before);
  const auto b = lines_of(after);
  std::vector<std::vector<int>> common(a.size() + 1, std::vector<int>(b.size() + 1));
  for (size_t i = a.size(); i-- > 0;) {
    for (size_t j = b.size(); j-- > 0;) {
      common[i][j] =
          a[i] == b[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::string text;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    if (i < a.size() && j < b.size() && a[i] == b[j]) {
      text += cat(a[i].empty() ? "" : " ", a[i], "\n");
      ++i;
      ++j;
    } else if (i < a.size() && (j == b.size() || common[i + 1][j] >= common[i][j + 1])) {
      text += cat("-", a[i++], "\n");
    } else {
      text += cat("+", b[j++], "\n");
    }
  }
  return text;
}

inline std::string describe(const Fix& fix, std::string_view source) {
  std::vector<std::string> checks;
  checks.reserve(fix.checks.size());
  for (const Check& check : fix.checks) checks.push_back(check.name);
  return cat("\n@@ ", fix.id, ", ", verdict_name(fix.verdict), ": ", fix.title, "\n@@ ",
             fix.verdict == Verdict::kVerified ? join(checks, "; ") : fix.reason, "\n",
             diff(source, apply_edits(source, fix.edits)));
}

inline std::string describe(const Analysis& analysis, std::string_view source) {
  std::string text;
  if (!analysis.inconclusive().empty())
    text += cat("== inconclusive: ", analysis.inconclusive(), "\n");
  for (const Finding& finding : analysis.findings()) {
    text += cat("== ", severity_name(finding.severity), " ", finding.rule, " at");
    for (const Location& location : finding.locations) text += cat(" ", location.line);
    text += cat("\n== ", finding.message, "\n");
    if (finding.fixes.empty()) text += cat("== ", finding.by_hand, "\n");
    for (const Fix& fix : finding.fixes) text += describe(fix, source);
  }
  return text.empty() ? "== no findings\n" : text;
}

}  // namespace graphloop::advice::testing
