// The methods that search, split, pad and change the case of text. bytes borrows all of them.
#include <algorithm>

#include "python/builtins/known_letters.h"
#include "python/builtins/support.h"
#include "python/object/search.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

using utf8::Side;

constexpr size_t kNowhere = std::string_view::npos;

// Bits of a row's data.
constexpr int kFromRight = 1;
constexpr int kMustFind = 2;

bool from_right(const Args& args) { return (args.data() & kFromRight) != 0; }
std::string_view self_text(const Args& args) { return args.self<Str>().text(); }
Value make_text(Vm& vm, std::string_view text) { return vm.str(std::string(text)); }

std::string_view separator_argument(Vm& vm, const Value& value) {
  const std::string_view separator = to_text(vm, value);
  if (separator.empty()) throw Error("ValueError", "empty separator");
  return separator;
}

// What a method with the parameters (needle, start, end) looks in.
struct SearchWindow {
  Value needle;
  std::string_view text;
  int64_t start = 0;
  bool exists = false;
};

SearchWindow search_window(Vm& vm, const Args& args) {
  const Str& self = args.self<Str>();
  const auto [needle, from, to] = args.drop(1).bind({"sub", "start", "end"}, 1);
  const auto [start, stop] = search_bounds(vm, from, to, self.length());
  if (start > stop) return {needle};
  const size_t offset = self.offset(start);
  return {needle, self_text(args).substr(offset, self.offset(stop) - offset), start, true};
}

Value text_find(Vm& vm, const Args& args) {
  const auto [needle, text, start, exists] = search_window(vm, args);
  const std::string& sub = to_text(vm, needle);
  const size_t at = from_right(args) ? search_backwards(text, sub) : search(text, sub);
  if (exists && at != kNowhere) return Value::integer(start + utf8::length(text.substr(0, at)));
  if ((args.data() & kMustFind) != 0) throw Error("ValueError", "substring not found");
  return Value::integer(-1);
}

Value text_count(Vm& vm, const Args& args) {
  const auto [needle, text, start, exists] = search_window(vm, args);
  const std::string& sub = to_text(vm, needle);
  if (sub.empty()) return Value::integer(exists ? utf8::length(text) + 1 : 0);
  int64_t count = 0;
  for (size_t at = search(text, sub); at != kNowhere; at = search(text, sub, at + sub.size()))
    ++count;
  return Value::integer(count);
}

Value text_has_affix(Vm& vm, const Args& args) {
  const SearchWindow window = search_window(vm, args);
  const auto matches = [&](const Value& affix) {
    if (!affix.is<Str>()) {
      throw Error("TypeError", cat(args.callee().spec.name,
                                   " first arg must be str or a tuple of "
                                   "str, not ",
                                   type_name(vm, affix)));
    }
    const std::string& text = affix.get<Str>().text();
    return from_right(args) ? window.text.ends_with(text) : window.text.starts_with(text);
  };
  const Tuple* choices = window.needle.as<Tuple>();
  const bool found =
      choices != nullptr ? std::ranges::any_of(choices->items, matches) : matches(window.needle);
  return Value::boolean(found && window.exists);
}

Value text_remove_affix(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  std::string_view text = self_text(args);
  const std::string& affix = to_text(vm, args[1]);
  if (from_right(args) && text.ends_with(affix)) text.remove_suffix(affix.size());
  if (!from_right(args) && text.starts_with(affix)) text.remove_prefix(affix.size());
  return make_text(vm, text);
}

Value text_strip(Vm& vm, const Args& args) {
  const std::string_view text = self_text(args);
  const auto [characters] = args.drop(1).bind({"chars"}, 0);
  std::optional<std::string_view> set;
  if (characters.given()) set = to_text(vm, characters);
  return make_text(vm, utf8::strip(text, set, static_cast<Side>(args.data())));
}

// Where the first (or last) white space starts.
size_t find_space(std::string_view text, bool last) {
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t at = last ? text.size() - 1 - i : i;
    if ((text[at] & 0xC0) != 0x80 && utf8::is_space(utf8::code_at(text, at))) return at;
  }
  return kNowhere;
}

Value text_split(Vm& vm, const Args& args) {
  std::string_view rest = self_text(args);
  const auto [given, most] = args.drop(1).bind({"sep", "maxsplit"}, 0);
  const std::string_view separator = given.given() ? separator_argument(vm, given) : "";
  const bool backwards = from_right(args);
  const Ref<List> parts = vm.list();
  for (int64_t left = most.given() ? to_index(vm, most) : -1;; --left) {
    size_t at = 0;
    if (separator.empty()) {
      rest = utf8::strip(rest, std::nullopt, backwards ? Side::kRight : Side::kLeft);
      at = find_space(rest, backwards);
    } else {
      at = backwards ? search_backwards(rest, separator) : search(rest, separator);
    }
    if (left == 0 || at == kNowhere) break;
    const std::string_view before = rest.substr(0, at);
    const std::string_view after =
        rest.substr(separator.empty() ? utf8::next(rest, at) : at + separator.size());
    parts->append(make_text(vm, backwards ? after : before));
    rest = backwards ? before : after;
  }
  if (!separator.empty() || !rest.empty()) parts->append(make_text(vm, rest));
  if (backwards) std::ranges::reverse(parts->items);
  return parts;
}

bool breaks_line(char32_t code) {
  return (code >= '\n' && code <= '\r') || (code >= 0x1C && code <= 0x1E) || code == 0x85 ||
         code == 0x2028 || code == 0x2029;
}

Value text_splitlines(Vm& vm, const Args& args) {
  std::string_view rest = self_text(args);
  const bool keep_ends = is_set(vm, args.drop(1).bind({"keepends"}, 0)[0]);
  const Ref<List> lines = vm.list();
  while (!rest.empty()) {
    size_t end = 0;
    while (end < rest.size() && !breaks_line(utf8::code_at(rest, end))) end = utf8::next(rest, end);
    const size_t next = rest.substr(end).starts_with("\r\n")
                            ? end + 2
                            : std::min(utf8::next(rest, end), rest.size());
    lines->append(make_text(vm, rest.substr(0, keep_ends ? next : end)));
    rest.remove_prefix(next);
  }
  return lines;
}

Value text_partition(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  const std::string_view text = self_text(args);
  std::string_view separator = separator_argument(vm, args[1]);
  size_t at = from_right(args) ? search_backwards(text, separator) : search(text, separator);
  if (at == kNowhere) {
    at = from_right(args) ? 0 : text.size();
    separator = "";
  }
  return vm.tuple({make_text(vm, text.substr(0, at)), make_text(vm, separator),
                   make_text(vm, text.substr(at + separator.size()))});
}

Value text_replace(Vm& vm, const Args& args) {
  const std::string_view text = self_text(args);
  const auto [old_value, new_value, most] = args.drop(1).bind({"old", "new", "count"}, 2);
  const std::string& old_text = to_text(vm, old_value, "replace() argument 1");
  const std::string& new_text = to_text(vm, new_value, "replace() argument 2");
  std::string out;
  size_t copied = 0;
  size_t at = search(text, old_text);
  for (int64_t left = most.given() ? to_index(vm, most) : -1; left != 0 && at != kNowhere; --left) {
    vm.budget().require(std::ssize(out) + std::ssize(new_text));
    out.append(text.substr(copied, at - copied)).append(new_text);
    copied = at + old_text.size();
    at = search(text, old_text, old_text.empty() ? utf8::next(text, at) : copied);
  }
  return vm.str(out.append(text.substr(copied)));
}

Value text_join(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  const std::string_view separator = self_text(args);
  if (!is_iterable(vm, args[1])) throw Error("TypeError", "can only join an iterable");
  const std::vector<Value> items = to_vector(vm, args[1]);
  std::string out;
  for (size_t i = 0; i < items.size(); ++i) {
    if (!items[i].is<Str>()) {
      throw Error("TypeError", cat("sequence item ", i, ": expected str instance, ",
                                   type_name(vm, items[i]), " found"));
    }
    if (i > 0) out += separator;
    out += items[i].get<Str>().text();
    vm.budget().require(std::ssize(out));
  }
  return vm.str(std::move(out));
}

// The data is the alignment, as a format spec writes it; '=' is `zfill`.
Value text_pad(Vm& vm, const Args& args) {
  const std::string_view text = self_text(args);
  const auto [width_value, fill_value] = args.drop(1).bind({"width", "fillchar"}, 1);
  const int64_t width = std::max<int64_t>(to_index(vm, width_value), 0);
  std::string_view fill = args.data() == '=' ? "0" : " ";
  if (!fill_value.empty()) fill = to_text(vm, fill_value);
  if (utf8::length(fill) != 1) {
    throw Error("TypeError", "The fill character must be exactly one character long");
  }
  vm.budget().require(width);
  const int64_t missing = std::max<int64_t>(width - args.self<Str>().length(), 0);
  int64_t before = args.data() == '<' ? 0 : missing;
  if (args.data() == '^') before = missing / 2 + (missing & width & 1);
  const size_t sign =
      args.data() == '=' && (text.starts_with('-') || text.starts_with('+')) ? 1 : 0;
  return vm.str(cat(text.substr(0, sign), utf8::repeat(fill, before), text.substr(sign),
                    utf8::repeat(fill, missing - before)));
}

Value text_expandtabs(Vm& vm, const Args& args) {
  const std::string_view text = self_text(args);
  const auto [size_value] = args.drop(1).bind({"tabsize"}, 0);
  const int64_t size = size_value.empty() ? 8 : std::max<int64_t>(to_index(vm, size_value), 0);
  std::string out;
  int64_t column = 0;
  for (const char32_t code : utf8::decode(text)) {
    const int64_t spaces = size == 0 ? 0 : size - column % size;
    vm.budget().require(std::max<int64_t>(spaces, std::ssize(out)));
    out += code == '\t' ? utf8::repeat(" ", spaces) : utf8::encode(code);
    column = code == '\t' || code == '\n' || code == '\r' ? 0 : column + 1;
  }
  return vm.str(std::move(out));
}

enum Casing : uint8_t {
  kLowerCase,
  kFoldedCase,
  kUpperCase,
  kSwappedCase,
  kCapitalized,
  kTitleCase
};

bool has_case(char32_t code) { return utf8::to_lower(code) != utf8::to_upper(code); }

std::string recase(std::string_view text, int casing) {
  const std::u32string codes = utf8::decode(text);
  std::string out;
  bool after_cased = false;
  for (size_t i = 0; i < codes.size(); ++i) {
    const char32_t code = codes[i];
    check_case_is_known(code, casing == kLowerCase);
    const bool upper = casing == kUpperCase || (casing == kCapitalized && out.empty()) ||
                       (casing == kTitleCase && !after_cased) ||
                       (casing == kSwappedCase && utf8::to_lower(code) == code);
    const bool is_final_sigma =
        code == U'Σ' && casing != kFoldedCase && after_cased && !has_case(codes[i + 1]);
    out += utf8::encode(upper            ? utf8::to_upper(code)
                        : is_final_sigma ? U'ς'
                                         : utf8::to_lower(code));
    after_cased = has_case(code);
  }
  return out;
}

Value text_recase(Vm& vm, const Args& args) {
  args.drop(1).expect(0);
  return vm.str(recase(self_text(args), args.data()));
}

Value text_is_cased(Vm& /*vm*/, const Args& args) {
  const std::string_view text = self_text(args);
  const std::u32string codes = utf8::decode(text);
  for (const char32_t code : codes) check_case_is_known(code, false);
  return Value::boolean(std::ranges::any_of(codes, has_case) && recase(text, args.data()) == text);
}

bool is_alphanumeric(char32_t code) { return utf8::is_letter(code) || utf8::is_digit(code); }

enum Question : uint8_t { kOfClass, kIfNumeric, kIfSpace };

template <bool (*Test)(char32_t)>
Value text_is_all(Vm& /*vm*/, const Args& args) {
  const std::u32string codes = utf8::decode(self_text(args));
  return Value::boolean(!codes.empty() && std::ranges::all_of(codes, [&](char32_t code) {
    if (args.data() != kIfSpace) check_class_is_known(code, args.data() == kIfNumeric);
    return Test(code);
  }));
}

Value text_isascii(Vm& /*vm*/, const Args& args) {
  return Value::boolean(args.self<Str>().is_ascii());
}

constexpr FunctionSpec kTextMethods[] = {
    {"find", text_find},
    {"rfind", text_find, kFromRight},
    {"index", text_find, kMustFind},
    {"rindex", text_find, kFromRight | kMustFind},
    {"count", text_count},
    {"startswith", text_has_affix},
    {"endswith", text_has_affix, kFromRight},
    {"removeprefix", text_remove_affix},
    {"removesuffix", text_remove_affix, kFromRight},
    {"strip", text_strip, static_cast<int>(Side::kBoth)},
    {"lstrip", text_strip, static_cast<int>(Side::kLeft)},
    {"rstrip", text_strip, static_cast<int>(Side::kRight)},
    {"split", text_split},
    {"rsplit", text_split, kFromRight},
    {"splitlines", text_splitlines},
    {"partition", text_partition},
    {"rpartition", text_partition, kFromRight},
    {"replace", text_replace},
    {"join", text_join},
    {"ljust", text_pad, '<'},
    {"rjust", text_pad, '>'},
    {"center", text_pad, '^'},
    {"zfill", text_pad, '='},
    {"expandtabs", text_expandtabs},
    {"lower", text_recase, kLowerCase},
    {"casefold", text_recase, kFoldedCase},
    {"upper", text_recase, kUpperCase},
    {"swapcase", text_recase, kSwappedCase},
    {"capitalize", text_recase, kCapitalized},
    {"title", text_recase, kTitleCase},
    {"islower", text_is_cased, kLowerCase},
    {"isupper", text_is_cased, kUpperCase},
    {"istitle", text_is_cased, kTitleCase},
    {"isalpha", text_is_all<utf8::is_letter>},
    {"isalnum", text_is_all<is_alphanumeric>},
    {"isdigit", text_is_all<utf8::is_digit>},
    {"isdecimal", text_is_all<utf8::is_digit>},
    {"isnumeric", text_is_all<utf8::is_digit>, kIfNumeric},
    {"isspace", text_is_all<utf8::is_space>, kIfSpace},
    {"isascii", text_isascii},
};

}  // namespace

std::span<const FunctionSpec> text_methods() { return kTextMethods; }

}  // namespace graphloop::python
