#include "advice/verify/behaviour.h"

#include <algorithm>
#include <optional>

#include "advice/lists.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr int64_t kMostDigestCost = 2'000'000;
constexpr size_t kMostDifferences = 256;

/// The first difference gives the check its words.
void differ(Comparison& comparison, const std::string& place, std::string detail) {
  if (std::exchange(comparison.check.passed, false)) comparison.check.detail = std::move(detail);
  if (comparison.differences.size() < kMostDifferences) add_once(comparison.differences, place);
}

std::string_view next_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::optional<Comparison> compare_output(const Behaviour& original, const Behaviour& fixed) {
  const bool whole = original.finished && fixed.finished;
  if (original.output.empty() && (fixed.output.empty() || !whole)) return std::nullopt;
  std::string_view before = original.output;
  std::string_view after = fixed.output;
  Comparison comparison{{"output", true}};
  int64_t lines = 0;
  // An array's lines may break elsewhere when its digits differ.
  const bool agree = same_text(before, after);
  const bool is_shifted =
      whole && std::ranges::count(before, '\n') != std::ranges::count(after, '\n');
  while (!before.empty() || !after.empty()) {
    if ((before.empty() && !original.finished) || (after.empty() && !fixed.finished)) break;
    const std::string_view was = next_line(before);
    const std::string_view now = next_line(after);
    ++lines;
    if (agree || same_text(was, now)) continue;
    std::string words(is_shifted ? "" : was);
    std::erase_if(words,
                  [](char c) { return mentions("0123456789.e+- ", std::string_view(&c, 1)); });
    constexpr size_t kShown = 80;
    differ(comparison, words,
           cat("line ", lines, " is \"", now.substr(0, kShown), "\", not \"", was.substr(0, kShown),
               "\""));
  }
  if (comparison.check.passed) comparison.check.detail = count_of(lines, "line");
  return comparison;
}

std::vector<const Result*> matched(const Version& version, const Results& results) {
  std::vector<const Result*> found;
  for (const Result& result : results.values) {
    if (result.source.file != version.file || !contains(version.unmatched, result.source.begin))
      found.push_back(&result);
  }
  return found;
}

std::optional<Comparison> compare_fetched(const Version& original, const Version& fixed) {
  const std::vector<const Result*> before = matched(original, original.behaviour.fetched);
  const std::vector<const Result*> after = matched(fixed, fixed.behaviour.fetched);
  const size_t both = std::min(before.size(), after.size());
  const Behaviour& shorter = before.size() < after.size() ? original.behaviour : fixed.behaviour;
  const bool lacks_some =
      before.size() != after.size() && shorter.finished && !shorter.fetched.truncated;
  if (both == 0 && !lacks_some) return std::nullopt;
  Comparison comparison{{"fetched values", true, count_of(static_cast<int64_t>(both), "tensor")}};
  for (size_t i = 0; i < both; ++i) {
    if (before[i]->value.agrees_with(after[i]->value)) continue;
    differ(comparison, cat(before[i]->source.file, ":", before[i]->source.line),
           cat("value ", i + 1, " is ", after[i]->value.summary(), ", not ",
               before[i]->value.summary()));
  }
  if (lacks_some)
    differ(comparison, "count",
           cat(count_of(std::ssize(after), "tensor"), ", not ", format_count(std::ssize(before))));
  return comparison;
}

/// Leaves the `wanted` variables that no later turn made again. A call that made several turns'
/// variables made as many in each, and the number of turns is the one that gives that count.
void keep_latest(std::vector<const Result*>& all, size_t wanted) {
  std::map<uint64_t, size_t> made;
  const auto call_of = [](const Result* one) {
    return (uint64_t{one->source.file} << 32U) | one->source.begin;
  };
  for (const Result* one : all) ++made[call_of(one)];
  for (size_t turns = 1; turns <= all.size(); ++turns) {
    std::map<uint64_t, size_t> left = made;
    std::vector<const Result*> kept = all;
    std::erase_if(kept, [&](const Result* one) {
      const size_t count = made[call_of(one)];
      return left[call_of(one)]-- > count / turns && count % turns == 0;
    });
    if (kept.size() == wanted) return all.swap(kept);
  }
}

/// The variables of the next session, which are taken off the list.
std::vector<const Result*> next_session(std::span<const Result* const>& rest) {
  const auto end = std::ranges::find_if(
      rest, [&](const Result* one) { return one->session != rest[0]->session; });
  std::vector<const Result*> session(rest.begin(), end);
  rest = rest.subspan(session.size());
  return session;
}

std::optional<Comparison> compare_variables(const Version& original, const Version& fixed,
                                            bool are_shared) {
  const std::vector<const Result*> before = matched(original, original.behaviour.variables);
  const std::vector<const Result*> after = matched(fixed, fixed.behaviour.variables);
  if ((before.empty() && after.empty()) || original.behaviour.variables.truncated ||
      fixed.behaviour.variables.truncated)
    return std::nullopt;
  Comparison comparison{{"final variables", true, count_of(std::ssize(after), "variable")}};
  std::span<const Result* const> rest_before = before;
  std::span<const Result* const> rest_after = after;
  while (!rest_before.empty() || !rest_after.empty()) {
    std::vector<const Result*> was = next_session(rest_before);
    std::vector<const Result*> now = next_session(rest_after);
    // Where each turn now has a session of its own, the last has the latest variables.
    while (are_shared && rest_before.empty() && !rest_after.empty()) now = next_session(rest_after);
    if (are_shared) keep_latest(was, now.size());
    if (was.size() != now.size()) {
      differ(
          comparison, "count",
          cat("a session ends with ", count_of(std::ssize(now), "variable"), ", not ", was.size()));
      continue;
    }
    for (size_t i = 0; i < was.size(); ++i) {
      if (!are_shared && was[i]->name != now[i]->name)
        differ(comparison, "name", cat(was[i]->name, " is called ", now[i]->name));
      if (!was[i]->value.agrees_with(now[i]->value))
        differ(
            comparison, cat(was[i]->source.file, ":", was[i]->source.line),
            cat(was[i]->name, " is ", now[i]->value.summary(), ", not ", was[i]->value.summary()));
    }
  }
  return comparison;
}

/// These hold the graph or its names, which a fix is meant to change.
bool is_tensorflow_file(std::string_view path) {
  return path.ends_with("checkpoint") || path.ends_with(".meta") || path.ends_with(".index") ||
         path.ends_with(".pb") || path.ends_with(".pbtxt") || mentions(path, ".data-") ||
         mentions(path, "tfevents");
}

std::optional<Comparison> compare_files(const Behaviour& original, const Behaviour& fixed) {
  if (original.files.empty() && fixed.files.empty()) return std::nullopt;
  Comparison comparison{{"files", true, count_of(std::ssize(original.files), "file")}};
  for (const auto& [path, contents] : original.files) {
    const auto other = fixed.files.find(path);
    if (other == fixed.files.end()) {
      differ(comparison, path, cat(path, " is not written"));
    } else if (!is_tensorflow_file(path) && !same_text(contents, other->second)) {
      differ(comparison, path, cat(path, " differs"));
    }
  }
  for (const auto& [path, contents] : fixed.files) {
    if (!original.files.contains(path)) differ(comparison, path, cat(path, " is new"));
  }
  return comparison;
}

std::optional<Comparison> compare_left_behind(const Behaviour& original, const Behaviour& fixed) {
  Comparison comparison{{"tensors left behind", true}};
  int64_t found = 0;
  for (const auto& [path, value] : original.left_behind) {
    const auto other = fixed.left_behind.find(path);
    if (other == fixed.left_behind.end()) continue;
    if (!value.agrees_with(other->second))
      differ(comparison, path,
             cat(path, " is ", other->second.summary(), ", not ", value.summary()));
    ++found;
  }
  if (found == 0) return std::nullopt;
  if (comparison.check.passed) comparison.check.detail = count_of(found, "tensor");
  return comparison;
}

}  // namespace

void Results::add(const Tensor& tensor, Location source, std::string name, int64_t session) {
  truncated |= cost > kMostDigestCost;
  if (truncated || !tensor.has_value()) return;
  values.push_back({Digest(tensor), source, std::move(name), session});
  cost += values.back().value.cost();
}

std::vector<Comparison> compare(const Version& original, const Version& fixed,
                                bool shares_variables) {
  std::vector<Comparison> all;
  const auto add = [&](std::optional<Comparison> comparison) {
    if (comparison) all.push_back(std::move(*comparison));
  };
  add(compare_output(original.behaviour, fixed.behaviour));
  add(compare_fetched(original, fixed));
  if (original.behaviour.finished && fixed.behaviour.finished) {
    add(compare_variables(original, fixed, shares_variables));
    add(compare_files(original.behaviour, fixed.behaviour));
    add(compare_left_behind(original.behaviour, fixed.behaviour));
  }
  return all;
}

}  // namespace graphloop::advice
