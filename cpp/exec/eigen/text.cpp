// Kernels that make strings, print them or raise them.
#include <cstdio>
#include <utility>

#include "exec/eigen/summarize.h"
#include "exec/kernel.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

void set_string(Context& c, std::string text) {
  c.set_output(0, Tensor::from_strings(c.budget(), {}, {std::move(text)}));
}

void string_format(Context& c) {
  std::string_view rest = c.attr<std::string>("template");
  const auto& placeholder = c.attr<std::string>("placeholder");
  std::string text;
  for (size_t i = 0; i < c.input_count(); ++i) {
    const size_t at = rest.find(placeholder);
    if (at == std::string_view::npos) invalid("The template has fewer placeholders than inputs");
    text += cat(rest.substr(0, at), summarize_nested(c.input(i), c.attr<int64_t>("summarize")));
    rest.remove_prefix(at + placeholder.size());
  }
  set_string(c, text.append(rest));
}

void string_join(Context& c) {
  Shape shape;
  for (size_t i = 0; i < c.input_count(); ++i) {
    if (shape.is_scalar()) shape = c.input(i).shape();
    if (c.input(i).rank() > 0)
      check_same_shape(shape, c.input(i).shape(), "Strings that are joined");
  }
  std::vector<std::string> joined(shape.num_elements());
  int64_t bytes = 0;
  for (size_t i = 0; i < c.input_count(); ++i) {
    const std::string_view gap = i > 0 ? c.attr<std::string>("separator") : std::string_view();
    for (size_t k = 0; k < joined.size(); ++k) {
      const std::string& part = c.input(i).strings()[c.input(i).rank() > 0 ? k : 0];
      c.budget().require(bytes += std::ssize(gap) + std::ssize(part));
      joined[k].append(gap).append(part);
    }
  }
  c.set_output(0, Tensor::from_strings(c.budget(), shape, std::move(joined)));
}

template <typename Value>
std::string printed(const std::string& format, Value value) {
  std::string text(static_cast<size_t>(std::snprintf(nullptr, 0, format.c_str(), value)), ' ');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
  return text;
}

/// AsString's attributes as the start of a printf conversion.
std::string conversion_of(const Context& c) {
  constexpr int64_t kMostDigits = 1000;
  const auto& fill = c.attr<std::string>("fill");
  const auto width = c.attr<int64_t>("width");
  const auto precision = c.attr<int64_t>("precision");
  if (fill.size() > 1 || fill.find_first_not_of(" +-0#") != std::string::npos) {
    invalid("Fill argument not supported: \"", fill, "\"");
  }
  if (std::max(width, precision) > kMostDigits) invalid("The width or precision is too large");
  if (precision >= 0 && !is_floating(c.input(0).dtype())) {
    invalid("precision is not supported for datatype ", dtype_name(c.input(0).dtype()));
  }
  return cat("%", fill, width > 0 ? cat(width) : "", precision >= 0 ? cat(".", precision) : "");
}

void as_string(Context& c) {
  const Tensor& x = c.input(0);
  if (x.dtype() == DType::kString) return c.set_output(0, x);
  const std::string conversion = conversion_of(c);
  const char style = c.attr<bool>("shortest") ? 'g' : (c.attr<bool>("scientific") ? 'e' : 'f');
  std::vector<std::string> texts;
  int64_t bytes = 0;
  for (int64_t i = 0; i < x.size(); ++i) {
    if (x.dtype() == DType::kBool) {
      texts.emplace_back(x.data<bool>()[i] ? "true" : "false");
    } else if (is_floating(x.dtype())) {
      texts.push_back(printed(conversion + style, x.double_at(i)));
    } else {
      texts.push_back(printed(conversion + (x.dtype() == DType::kUInt64 ? "llu" : "lld"),
                              static_cast<long long>(x.int_at(i))));
    }
    c.budget().require(bytes += static_cast<int64_t>(sizeof(std::string) + texts.back().size()));
  }
  c.set_output(0, Tensor::from_strings(c.budget(), x.shape(), std::move(texts)));
}

/// Saver asks whether a path starts with a scheme, and nothing else makes this op.
void matches_pattern(Context& c) {
  std::string_view pattern = c.attr<std::string>("pattern");
  if (pattern.starts_with('^')) pattern.remove_prefix(1);
  const bool is_prefix = pattern.ends_with(".*");
  if (is_prefix) pattern.remove_suffix(2);
  if (pattern.find_first_of("\\.+*?()|[]{}^$") != std::string_view::npos) {
    throw Error("UnimplementedError", "Regular expressions are not supported, but for a prefix");
  }
  bool* out = c.allocate_output(0, c.input(0).shape()).mutable_data<bool>();
  for (const std::string& text : c.input(0).strings()) {
    *out++ = is_prefix ? text.starts_with(pattern) : text == pattern;
  }
}

void sharded_filename(Context& c) {
  set_string(c, cat(c.string_input(0), printed("-%05d", static_cast<int>(c.int_input(1))),
                    printed("-of-%05d", static_cast<int>(c.int_input(2)))));
}

void print_string(Context& c) {
  const auto& stream = c.attr<std::string>("output_stream");
  const std::string text = c.string_input(0) + c.attr<std::string>("end");
  if (constexpr std::string_view kScheme = "file://"; stream.starts_with(kScheme)) {
    if (!c.services().is_dry()) c.services().files.append(stream.substr(kScheme.size()), text);
  } else {
    c.services().write(stream == "stdout" ? Stream::kStdout : Stream::kStderr, text);
  }
}

/// Each of the inputs after the first, in brackets.
std::string summarize_data(const Context& c, std::string_view separator) {
  std::vector<std::string> parts;
  for (size_t i = 1; i < c.input_count(); ++i) {
    parts.push_back(cat("[", summarize_flat(c.input(i), c.attr<int64_t>("summarize")), "]"));
  }
  return join(parts, separator);
}

void print_in_passing(Context& c) {
  c.set_output(0, c.input(0));
  if (c.services().is_dry()) return;
  if (const auto most = c.attr<int64_t>("first_n"); most >= 0) {
    Tensor& count = c.node_state();
    if (!count.has_value()) count = Tensor::scalar<int64_t>(c.budget(), 0);
    if ((*count.mutable_data<int64_t>())++ >= most) return;
  }
  c.services().write(Stream::kStderr,
                     cat(c.attr<std::string>("message"), summarize_data(c, ""), "\n"));
}

void assert_true(Context& c) {
  check_rank(c.input(0), 0, "The condition of an Assert");
  if (!*c.input(0).data<bool>()) invalid("assertion failed: ", summarize_data(c, " "));
}

/// Nothing reads summaries, so each is the serialised form of an empty one.
void empty_summary(Context& c) { set_string(c, ""); }

constexpr KernelDef kTextKernels[] = {
    {"StringFormat", string_format},
    {"StringJoin", string_join},
    {"AsString", as_string},
    {"StaticRegexFullMatch", matches_pattern},
    {"ShardedFilename", sharded_filename},
    {"PrintV2", print_string},
    {"Print", print_in_passing},
    {"Assert", assert_true},
    {"ScalarSummary", empty_summary},
    {"HistogramSummary", empty_summary},
    {"ImageSummary", empty_summary},
    {"MergeSummary", empty_summary},
};

}  // namespace

std::span<const KernelDef> text_kernels() { return kTextKernels; }

}  // namespace graphloop::exec
