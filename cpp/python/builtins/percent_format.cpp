// The `%` operator on str and bytes. Each conversion is turned into a FormatSpec.
#include <algorithm>
#include <cstdlib>

#include "python/builtins/number_text.h"
#include "python/builtins/support.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

class PercentFormatter {
 public:
  PercentFormatter(Vm& vm, std::string_view pattern, bool is_bytes, const Value& arguments)
      : vm_(vm), pattern_(pattern), is_bytes_(is_bytes), arguments_(arguments) {
    const Tuple* tuple = arguments.as<Tuple>();
    unused_ = tuple != nullptr ? std::span(tuple->items) : std::span(&arguments, 1);
  }

  std::string run() {
    std::string out;
    while (at_ < pattern_.size()) {
      const char c = pattern_[at_++];
      if (c != '%' || accept('%')) {
        out += c;
      } else {
        out += next_conversion();
        vm_.budget().require(std::ssize(out));
      }
    }
    if (!unused_.empty() && !has_mapping()) {
      throw Error("TypeError", "not all arguments converted during string formatting");
    }
    return out;
  }

 private:
  bool has_mapping() const {
    return !arguments_.is<Tuple>() && !arguments_.is<Str>() &&
           !type_of(vm_, arguments_).special(Special::kGetItem).empty();
  }

  char peek() const {
    if (at_ == pattern_.size()) throw Error("ValueError", "incomplete format");
    return pattern_[at_];
  }

  bool accept(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  Value next_argument() {
    if (unused_.empty()) throw Error("TypeError", "not enough arguments for format string");
    Value argument = unused_.front();
    unused_ = unused_.subspan(1);
    return argument;
  }

  Value named_argument() {
    const size_t close = pattern_.find(')', at_);
    if (!has_mapping()) throw Error("TypeError", "format requires a mapping");
    if (close == std::string_view::npos) throw Error("ValueError", "incomplete format key");
    std::string key(pattern_.substr(at_, close - at_));
    at_ = close + 1;
    return get_item(vm_, arguments_, is_bytes_ ? vm_.bytes(key) : vm_.str(key));
  }

  int read_count() {
    int64_t count = accept('*') ? to_index(vm_, next_argument()) : 0;
    const auto fits = [&] {
      return count >= -FormatSpec::kMaxWidth && count <= FormatSpec::kMaxWidth;
    };
    while (fits() && peek() >= '0' && peek() <= '9') count = count * 10 + (pattern_[at_++] - '0');
    if (!fits()) throw Error("ValueError", "width too big");
    return static_cast<int>(count);
  }

  FormatSpec read_spec() {
    FormatSpec spec;
    const size_t first_flag = at_;
    at_ = std::min(pattern_.find_first_not_of("-+ #0", at_), pattern_.size());
    const std::string_view flags = pattern_.substr(first_flag, at_ - first_flag);
    const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
    const int width = read_count();
    spec.width = std::abs(width);
    if (has('-') || width < 0) spec.align = '<';
    if (has('+') || has(' ')) spec.sign = has('+') ? '+' : ' ';
    spec.alternate = has('#');
    spec.zero_pad = has('0') && spec.align == 0;
    if (accept('.')) spec.precision = std::max(read_count(), 0);
    if (peek() == 'l' || peek() == 'h' || peek() == 'L') ++at_;
    spec.type = peek();
    ++at_;
    return spec;
  }

  std::string next_conversion() {
    Value value = accept('(') ? named_argument() : Value();
    const FormatSpec spec = read_spec();
    if (value.empty()) value = next_argument();
    const auto is = [&](std::string_view types) { return types.find(spec.type) != types.npos; };
    if (is("diuoxX")) return integer_text(value, spec);
    if (is("eEfFgG")) return format_float(to_double(vm_, value), spec);
    if (is(is_bytes_ ? "srabc" : "srac")) {
      return format_text(
          plain_text(value, spec.type),
          {.align = spec.align == 0 ? '>' : '<', .width = spec.width, .precision = spec.precision});
    }
    const char32_t code = utf8::code_at(pattern_, at_ - 1);
    throw Error("ValueError", cat("unsupported format character '", utf8::encode(code), "' (",
                                  format_int(code, "#x"), ") at index ",
                                  utf8::length(pattern_.substr(0, at_ - 1))));
  }

  std::string plain_text(const Value& value, char type) {
    if (type == 'c') {
      if (!value.is<Str>()) return format_int(to_index(vm_, value), "c");
      if (value.get<Str>().length() != 1) throw Error("TypeError", "%c requires int or char");
    }
    if (type == 'r' || type == 'a') return type == 'r' ? repr(vm_, value) : ascii(vm_, value);
    if (!is_bytes_) return to_str(vm_, value);
    if (value.is<Bytes>()) return value.get<Bytes>().data;
    throw Error("TypeError", cat("%b requires a bytes-like object, or an object that implements "
                                 "__bytes__, not '",
                                 type_name(vm_, value), "'"));
  }

  std::string integer_text(const Value& value, FormatSpec spec) {
    const bool is_decimal = spec.type == 'd' || spec.type == 'i' || spec.type == 'u';
    const bool truncates = is_decimal && !type_of(vm_, value).special(Special::kInt).empty();
    if (!truncates && !has_index(vm_, value)) {
      throw Error("TypeError",
                  cat("%", spec.type, " format: ", is_decimal ? "a real number" : "an integer",
                      " is required, not ", type_name(vm_, value)));
    }
    const BigInt number = to_big_int(vm_, truncates ? convert_to_int(vm_, value) : value);
    if (is_decimal) spec.type = 'd';
    const int digits = std::exchange(spec.precision, -1);
    if (digits <= 0) return format_int(number, spec);
    // A precision is the least number of digits: pad with zeros to that, then to the width.
    FormatSpec inner{
        .sign = spec.sign, .alternate = spec.alternate, .zero_pad = true, .type = spec.type};
    inner.width = digits + (number.is_negative() || spec.sign != 0 ? 1 : 0) +
                  (spec.alternate && !is_decimal ? 2 : 0);
    if (spec.zero_pad) inner.width = std::max(inner.width, spec.width);
    return format_text(format_int(number, inner),
                       {.align = spec.align == 0 ? '>' : '<', .width = spec.width});
  }

  Vm& vm_;
  std::string_view pattern_;
  bool is_bytes_;
  const Value& arguments_;
  std::span<const Value> unused_;
  size_t at_ = 0;
};

}  // namespace

Value percent_format(Vm& vm, const Value& pattern, const Value& arguments) {
  if (const Bytes* bytes = pattern.as<Bytes>()) {
    return vm.bytes(PercentFormatter(vm, bytes->data, true, arguments).run());
  }
  return vm.str(PercentFormatter(vm, pattern.get<Str>().text(), false, arguments).run());
}

}  // namespace graphloop::python
