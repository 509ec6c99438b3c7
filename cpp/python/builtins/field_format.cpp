// The replacement fields of `str.format`: {name.attribute[key]!conversion:spec}.
#include <optional>

#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

// Its value when `text` is a short run of digits.
std::optional<int64_t> field_number(std::string_view text) {
  if (text.empty() || text.size() > 18 || text.find_first_not_of("0123456789") != text.npos)
    return {};
  return std::stoll(std::string(text));
}

// Removes and gives all that comes before the first of `stops`.
std::string_view take_until(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

// The same up to the brace that closes a field, which is dropped.
std::string_view take_field(std::string_view& text) {
  int depth = 1;
  for (size_t end = 0; end < text.size(); ++end) {
    if (text[end] == '{') ++depth;
    if (text[end] == '}' && --depth == 0) {
      const std::string_view field = text.substr(0, end);
      text.remove_prefix(end + 1);
      return field;
    }
  }
  throw Error("ValueError", text.empty() ? "Single '{' encountered in format string"
                                         : "expected '}' before end of string");
}

class FieldFormatter {
 public:
  FieldFormatter(Vm& vm, std::span<const Value> positional, const Value& named)
      : vm_(vm), positional_(positional), named_(named) {}

  // A spec may hold fields of its own, but only one level deep.
  std::string expand(std::string_view pattern, int depth = 0) {
    std::string out(take_until(pattern, "{}"));
    while (!pattern.empty()) {
      const char brace = pattern.front();
      pattern.remove_prefix(1);
      if (pattern.starts_with(brace)) {
        out += brace;
        pattern.remove_prefix(1);
      } else if (brace == '}') {
        throw Error("ValueError", "Single '}' encountered in format string");
      } else if (depth > 1) {
        throw Error("ValueError", "Max string recursion exceeded");
      } else {
        out += render(take_field(pattern), depth);
        vm_.budget().require(std::ssize(out));
      }
      out += take_until(pattern, "{}");
    }
    return out;
  }

 private:
  std::string render(std::string_view field, int depth) {
    Value value = argument(take_until(field, ".[!:"));
    while (field.starts_with('.') || field.starts_with('[')) value = follow(value, field);
    if (field.starts_with('!')) value = vm_.str(convert(value, take_until(field, ":").substr(1)));
    return format(vm_, value, field.empty() ? "" : expand(field.substr(1), depth + 1));
  }

  Value argument(std::string_view name) {
    std::optional<int64_t> index = field_number(name);
    if (!index && !name.empty()) return get_item(vm_, named_, vm_.str(std::string(name)));
    if (index ? next_index_ > 0 : is_manual_) {
      constexpr std::string_view kAutomatic = "automatic field numbering";
      constexpr std::string_view kManual = "manual field specification";
      throw Error("ValueError", cat("cannot switch from ", is_manual_ ? kManual : kAutomatic,
                                    " to ", is_manual_ ? kAutomatic : kManual));
    }
    is_manual_ = index.has_value();
    if (!index) index = next_index_++;
    if (*index >= std::ssize(positional_)) {
      throw Error("IndexError",
                  cat("Replacement index ", *index, " out of range for positional args tuple"));
    }
    return positional_[static_cast<size_t>(*index)];
  }

  // Takes one ".attribute" or "[key]" from `field`.
  Value follow(const Value& value, std::string_view& field) {
    const bool is_attribute = field.starts_with('.');
    field.remove_prefix(1);
    if (is_attribute) return get_attr(vm_, value, take_until(field, ".[!:"));
    const std::string_view key = take_until(field, "]");
    if (field.empty()) throw Error("ValueError", "Missing ']' in format string");
    field.remove_prefix(1);
    const std::optional<int64_t> index = field_number(key);
    return get_item(vm_, value, index ? Value::integer(*index) : vm_.str(std::string(key)));
  }

  std::string convert(const Value& value, std::string_view conversion) {
    if (conversion == "r") return repr(vm_, value);
    if (conversion == "s") return to_str(vm_, value);
    if (conversion == "a") return ascii(vm_, value);
    throw Error("ValueError", cat("Unknown conversion specifier ", conversion));
  }

  Vm& vm_;
  std::span<const Value> positional_;
  const Value& named_;
  int64_t next_index_ = 0;
  bool is_manual_ = false;
};

}  // namespace

std::string format_fields(Vm& vm, std::string_view pattern, std::span<const Value> positional,
                          const Value& named) {
  return FieldFormatter(vm, positional, named).expand(pattern);
}

}  // namespace graphloop::python
