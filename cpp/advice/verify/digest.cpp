#include "advice/verify/digest.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <functional>

#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr int64_t kBuckets = 251;
/// Relative. A fix may change the order in which floats are summed.
constexpr double kFloatTolerance = 1e-4;
constexpr double kDoubleTolerance = 1e-9;
/// An element in which larger terms cancel is held to the scale of its tensor.
constexpr double kShareOfLargest = 0.1;
constexpr int kFewestRoundedDigits = 3;

bool is_near(double a, double b, double tolerance, double slack) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return true;
  return std::isfinite(a - b) &&
         std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b)) + slack;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A number, the start of a symbolic tensor's text, or else one character.
std::string_view next_token(std::string_view& text) {
  while (!text.empty() && std::isspace(static_cast<uint8_t>(text[0])) != 0) text.remove_prefix(1);
  for (const std::string_view opening : {"Tensor(\"", "<tf.Tensor '", "<tf.Operation '"}) {
    const size_t end = text.starts_with(opening) ? text.find(opening.back(), opening.size())
                                                 : std::string_view::npos;
    if (end == std::string_view::npos) continue;
    text.remove_prefix(end + 1);
    return opening;
  }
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

/// What the last digit of a float is worth, if it has enough digits for that to be rounding.
double last_digit(std::string_view token) {
  const std::string_view digits = token.substr(0, token.find('e'));
  const size_t first = digits.find_first_of("123456789");
  if (first == std::string_view::npos ||
      std::ranges::count_if(digits.substr(first), is_digit) < kFewestRoundedDigits)
    return 0;
  const size_t point = std::min(digits.find('.'), digits.size() - 1);
  const double exponent =
      digits.size() < token.size()
          ? std::strtod(std::string(token.substr(digits.size() + 1)).c_str(), nullptr)
          : 0;
  return std::pow(10.0, exponent - static_cast<double>(digits.size() - point - 1));
}

bool same_token(std::string_view a, std::string_view b) {
  if (a == b) return true;
  const auto is_float = [](std::string_view token) {
    return token.size() > 1 && is_digit(token[token[0] == '-' ? 1 : 0]) &&
           std::ranges::count(token, '.') <= 1 &&
           token.find_first_of(".e") != std::string_view::npos;
  };
  if (!is_float(a) || !is_float(b)) return false;
  // Near values can round to different last digits.
  return is_near(std::strtod(std::string(a).c_str(), nullptr),
                 std::strtod(std::string(b).c_str(), nullptr), kFloatTolerance,
                 1.01 * last_digit(a.size() > b.size() ? a : b));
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
  if (dtype_ == DType::kFloat16) {
    std::vector<double> wide;
    wide.reserve(static_cast<size_t>(tensor.size()));
    for (int64_t i = 0; i < tensor.size(); ++i) wide.push_back(tensor.double_at(i));
    fill(std::span<const double>(wide));
    return;
  }
  dtype_ == DType::kFloat32 ? fill(tensor.values<float>()) : fill(tensor.values<double>());
}

bool Digest::agrees_with(const Digest& other) const {
  if (dtype_ != other.dtype_ || hash_ != other.hash_ || shape_ != other.shape_) return false;
  const double tolerance = dtype_ == DType::kFloat64 ? kDoubleTolerance : kFloatTolerance;
  const double slack = tolerance * kShareOfLargest * largest_;
  return std::equal(buckets_.begin(), buckets_.end(), other.buckets_.begin(),
                    [&](double a, double b) { return is_near(a, b, tolerance, slack); });
}

std::string Digest::summary() const {
  std::string text = cat(dtype_name(dtype_), " ", shape_.to_string());
  if (buckets_.empty()) return text;
  if (is_floating(dtype_) && shape_.num_elements() > kBuckets)
    return cat(text, " reaching ", largest_);
  return cat(text, shape_.is_scalar() ? " " : " starting ", buckets_[0]);
}

bool same_text(std::string_view a, std::string_view b) {
  while (!a.empty() || !b.empty()) {
    if (!same_token(next_token(a), next_token(b))) return false;
  }
  return true;
}

}  // namespace graphloop::advice
