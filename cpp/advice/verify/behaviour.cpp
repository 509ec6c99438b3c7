#include "advice/verify/behaviour.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <optional>

#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr int64_t kBuckets = 251;
constexpr int64_t kMostDigestCost = 2'000'000;
/// A fix may change the order in which floats are summed.
constexpr double kRelativeTolerance = 1e-4;
constexpr double kToleranceOfLargest = 1e-5;
constexpr double kAbsoluteTolerance = 1e-7;

bool is_near(double a, double b, double slack) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return true;
  return std::isfinite(a - b) &&
         std::abs(a - b) <= kRelativeTolerance * std::max(std::abs(a), std::abs(b)) + slack;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A number, or else one character.
std::string_view next_token(std::string_view& text) {
  while (!text.empty() && std::isspace(static_cast<uint8_t>(text[0])) != 0) text.remove_prefix(1);
  const auto digit_at = [&](size_t i) { return i < text.size() && is_digit(text[i]); };
  size_t length = std::min<size_t>(1, text.size());
  if (digit_at(0) || (text.starts_with('-') && digit_at(1))) {
    length = std::min(text.find_first_not_of("0123456789.", 1), text.size());
    if (text.substr(length).starts_with('e') && digit_at(length + 2)) {
      length = std::min(text.find_first_not_of("0123456789", length + 2), text.size());
    }
  }
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

bool same_token(std::string_view a, std::string_view b) {
  if (a == b) return true;
  const auto is_float = [](std::string_view token) {
    return token.size() > 1 && std::count(token.begin(), token.end(), '.') == 1;
  };
  if (!is_float(a) || !is_float(b)) return false;
  // Near values can round to different last digits, which matters only with several decimals.
  const auto decimals =
      static_cast<double>(std::max(a.size() - a.find('.'), b.size() - b.find('.')) - 1);
  const double last_digit = 1.01 * std::pow(10.0, -std::clamp(decimals, 3.0, 6.0));
  return is_near(std::strtod(std::string(a).c_str(), nullptr),
                 std::strtod(std::string(b).c_str(), nullptr), last_digit);
}

std::string_view next_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::optional<Check> compare_output(const Behaviour& original, const Behaviour& fixed) {
  const bool whole = original.finished && fixed.finished;
  if (original.output.empty() && (fixed.output.empty() || !whole)) return std::nullopt;
  std::string_view before = original.output;
  std::string_view after = fixed.output;
  int64_t lines = 0;
  // An array's lines may break elsewhere when its digits differ.
  const bool agree = same_text(before, after);
  while (!before.empty() || !after.empty()) {
    if ((before.empty() && !original.finished) || (after.empty() && !fixed.finished)) break;
    const std::string_view was = next_line(before);
    const std::string_view now = next_line(after);
    ++lines;
    if (agree || same_text(was, now)) continue;
    constexpr size_t kShown = 80;
    return Check{"output", false,
                 cat("line ", lines, " is \"", now.substr(0, kShown), "\", not \"",
                     was.substr(0, kShown), "\"")};
  }
  return Check{"output", true, count_of(lines, "line")};
}

/// A fix may fetch more or less than the original, as when it feeds a result back or drops a fetch
/// that was only there to assign. What the one that fetches less gets, the other must get in order.
std::optional<Check> compare_fetched(const Digests& original, const Digests& fixed) {
  const bool original_is_shorter = original.values.size() <= fixed.values.size();
  const Digests& shorter = original_is_shorter ? original : fixed;
  const Digests& longer = original_is_shorter ? fixed : original;
  if (shorter.values.empty()) return std::nullopt;
  const bool in_step = shorter.values.size() == longer.values.size() && !longer.truncated;
  size_t next = 0;
  int64_t matched = 0;
  for (const Digest& value : shorter.values) {
    const size_t expected = std::min(next, longer.values.size() - 1);
    while (next < longer.values.size() && !value.agrees_with(longer.values[next])) {
      next = in_step ? longer.values.size() : next + 1;
    }
    if (next++ >= longer.values.size()) {
      if (longer.truncated && 2 * matched > std::ssize(shorter.values)) break;
      const Digest& other = longer.values[expected];
      return Check{
          "fetched values", false,
          cat("value ", matched + 1, " is ", (original_is_shorter ? other : value).summary(),
              ", not ", (original_is_shorter ? value : other).summary())};
    }
    ++matched;
  }
  return Check{"fetched values", true, count_of(matched, "tensor")};
}

/// Names do not count, since a model that is built once is not numbered as its copies were.
std::optional<Check> compare_variables(const Digests& original, const Digests& fixed) {
  constexpr size_t kMostPairs = 25'000'000;
  const bool original_is_smaller = original.values.size() <= fixed.values.size();
  const std::vector<Digest>& fewer = (original_is_smaller ? original : fixed).values;
  const std::vector<Digest>& more = (original_is_smaller ? fixed : original).values;
  if (fewer.empty() || original.truncated || fixed.truncated ||
      more.size() > kMostPairs / fewer.size()) {
    return std::nullopt;
  }
  std::vector<bool> taken(more.size());
  for (const Digest& value : fewer) {
    size_t i = 0;
    while (i < more.size() && (taken[i] || !value.agrees_with(more[i]))) ++i;
    if (i == more.size()) {
      return Check{"final variables", false,
                   cat("only the ", original_is_smaller ? "original" : "fixed program",
                       " ends with ", value.summary())};
    }
    taken[i] = true;
  }
  return Check{"final variables", true, count_of(std::ssize(fewer), "variable")};
}

/// These hold the graph or its names, which a fix is meant to change.
bool is_tensorflow_file(std::string_view path) {
  return path.ends_with("checkpoint") || path.ends_with(".meta") || path.ends_with(".index") ||
         path.ends_with(".pb") || path.ends_with(".pbtxt") || mentions(path, ".data-") ||
         mentions(path, "tfevents");
}

std::optional<Check> compare_files(const Behaviour& original, const Behaviour& fixed) {
  if (original.files.empty() && fixed.files.empty()) return std::nullopt;
  for (const auto& [path, contents] : original.files) {
    const auto other = fixed.files.find(path);
    if (other == fixed.files.end()) return Check{"files", false, cat(path, " is not written")};
    if (!is_tensorflow_file(path) && !same_text(contents, other->second)) {
      return Check{"files", false, cat(path, " differs")};
    }
  }
  for (const auto& [path, contents] : fixed.files) {
    if (!original.files.contains(path)) return Check{"files", false, cat(path, " is new")};
  }
  return Check{"files", true, count_of(std::ssize(original.files), "file")};
}

std::optional<Check> compare_left_behind(const Behaviour& original, const Behaviour& fixed) {
  int64_t matched = 0;
  for (const auto& [path, value] : original.left_behind) {
    const auto other = fixed.left_behind.find(path);
    if (other == fixed.left_behind.end()) continue;
    if (!value.agrees_with(other->second)) {
      return Check{"tensors left behind", false,
                   cat(path, " is ", other->second.summary(), ", not ", value.summary())};
    }
    ++matched;
  }
  if (matched == 0) return std::nullopt;
  return Check{"tensors left behind", true, count_of(matched, "tensor")};
}

}  // namespace

Digest::Digest(const Tensor& tensor) : dtype_(tensor.dtype()), shape_(tensor.shape()) {
  const std::hash<std::string_view> hash;
  if (dtype_ == DType::kString) {
    for (const std::string& text : tensor.strings()) hash_ = hash_ * 31 + hash(text);
  }
  if (!is_plain(dtype_) || tensor.size() == 0) return;
  if (!is_floating(dtype_)) {
    hash_ = hash(
        {reinterpret_cast<const char*>(tensor.bytes()), static_cast<size_t>(tensor.byte_size())});
    buckets_.push_back(tensor.double_at(0));
    return;
  }
  buckets_.resize(std::min(tensor.size(), kBuckets));
  const auto fill = [&](auto elements) {
    size_t bucket = 0;
    for (const double element : elements) {
      buckets_[bucket] += element;
      if (std::isfinite(element)) largest_ = std::max(largest_, std::abs(element));
      if (++bucket == buckets_.size()) bucket = 0;
    }
  };
  dtype_ == DType::kFloat32 ? fill(tensor.values<float>()) : fill(tensor.values<double>());
}

bool Digest::agrees_with(const Digest& other) const {
  if (dtype_ != other.dtype_ || hash_ != other.hash_ || shape_ != other.shape_) return false;
  const double slack = kToleranceOfLargest * largest_ + kAbsoluteTolerance;
  return std::equal(buckets_.begin(), buckets_.end(), other.buckets_.begin(),
                    [&](double a, double b) { return is_near(a, b, slack); });
}

std::string Digest::summary() const {
  std::string text = cat(dtype_name(dtype_), " ", shape_.to_string());
  if (buckets_.empty()) return text;
  if (is_floating(dtype_) && shape_.num_elements() > kBuckets)
    return cat(text, " reaching ", largest_);
  return cat(text, shape_.is_scalar() ? " " : " starting ", buckets_[0]);
}

void Digests::add(const Tensor& tensor) {
  truncated |= cost > kMostDigestCost;
  if (!truncated && tensor.has_value()) cost += values.emplace_back(tensor).cost();
}

bool same_text(std::string_view a, std::string_view b) {
  while (!a.empty() || !b.empty()) {
    if (!same_token(next_token(a), next_token(b))) return false;
  }
  return true;
}

std::vector<Check> compare(const Behaviour& original, const Behaviour& fixed) {
  std::vector<Check> checks;
  const auto add = [&](std::optional<Check> check) {
    if (check) checks.push_back(std::move(*check));
  };
  add(compare_output(original, fixed));
  add(compare_fetched(original.fetched, fixed.fetched));
  if (original.finished && fixed.finished) {
    add(compare_variables(original.variables, fixed.variables));
    add(compare_files(original, fixed));
    add(compare_left_behind(original, fixed));
  }
  return checks;
}

}  // namespace graphloop::advice
