// UTF-8 coding, character classes from short tables of ranges, and Python's quoting.
#include "python/syntax/utf8.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "base/time_limit.h"

namespace graphloop::python::utf8 {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

// Every `stride`th code point from `first` is a capital whose small letter is `distance` later.
struct CaseRange {
  char32_t first;
  char32_t last;
  char32_t distance;
  char32_t stride;
};

constexpr auto kCapitals = std::to_array<CaseRange>({
    {'A', 'Z', 32, 1},     {0xC0, 0xD6, 32, 1},   {0xD8, 0xDE, 32, 1},    {0x100, 0x12E, 1, 2},
    {0x132, 0x136, 1, 2},  {0x139, 0x147, 1, 2},  {0x14A, 0x176, 1, 2},   {0x179, 0x17D, 1, 2},
    {0x386, 0x386, 38, 1}, {0x388, 0x38A, 37, 1}, {0x38C, 0x38C, 64, 1},  {0x38E, 0x38F, 63, 1},
    {0x391, 0x3A1, 32, 1}, {0x3A3, 0x3AB, 32, 1}, {0x400, 0x40F, 80, 1},  {0x410, 0x42F, 32, 1},
    {0x460, 0x480, 1, 2},  {0x48A, 0x4BE, 1, 2},  {0x1E00, 0x1E94, 1, 2}, {0x1EA0, 0x1EFE, 1, 2},
});

constexpr auto kSpaceRanges = std::to_array<CodeRange>({
    {0x09, 0x0D},
    {0x1C, 0x20},
    {0x85, 0x85},
    {0xA0, 0xA0},
    {0x1680, 0x1680},
    {0x2000, 0x200A},
    {0x2028, 0x2029},
    {0x202F, 0x202F},
    {0x205F, 0x205F},
    {0x3000, 0x3000},
});

constexpr auto kLetterRanges = std::to_array<CodeRange>({
    {'A', 'Z'},
    {'a', 'z'},
    {0xAA, 0xAA},
    {0xB5, 0xB5},
    {0xBA, 0xBA},
    {0xC0, 0xD6},
    {0xD8, 0xF6},
    {0xF8, 0x2C1},
    {0x370, 0x167F},
    {0x1681, 0x1FFF},
    {0x3041, 0xD7FF},
    {0xF900, 0xFDFF},
    {0xFF21, 0xFF3A},
    {0xFF41, 0xFF5A},
    {0x20000, 0x323AF},
});

constexpr auto kHiddenRanges = std::to_array<CodeRange>({
    {0x00, 0x1F},
    {0x7F, 0xA0},
    {0xAD, 0xAD},
    {0x1680, 0x1680},
    {0x2000, 0x200F},
    {0x2028, 0x202F},
    {0x205F, 0x206F},
    {0x3000, 0x3000},
    {0xD800, 0xF8FF},
    {0xFEFF, 0xFEFF},
    {0xFFFE, 0xFFFF},
    {0xE0000, 0x10FFFF},
});

bool in_ranges(char32_t code, std::span<const CodeRange> ranges) {
  for (const CodeRange& range : ranges) {
    if (code <= range.last) return code >= range.first;
  }
  return false;
}

bool is_capital_in(const CaseRange& range, char32_t code) {
  return code >= range.first && code <= range.last && (code - range.first) % range.stride == 0;
}

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

void append_escape(std::string& out, char32_t code) {
  const auto append_hex = [&](const char* prefix, int digits) {
    out += prefix;
    while (digits-- > 0) out += "0123456789abcdef"[code >> (4 * digits) & 0xF];
  };
  if (code == '\n') {
    out += "\\n";
  } else if (code == '\r') {
    out += "\\r";
  } else if (code == '\t') {
    out += "\\t";
  } else if (code < 0x100) {
    append_hex("\\x", 2);
  } else if (code < 0x10000) {
    append_hex("\\u", 4);
  } else {
    append_hex("\\U", 8);
  }
}

std::string quote_units(std::string_view text, bool as_bytes) {
  const auto has = [&](char c) { return text.find(c) != std::string_view::npos; };
  const char mark = has('\'') && !has('"') ? '"' : '\'';
  std::string out(1, mark);
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = as_bytes ? at + 1 : next(text, at);
    const char32_t code = as_bytes ? static_cast<unsigned char>(text[at]) : code_at(text, at);
    if (!is_printable(code) || (as_bytes && code > 0x7F)) {
      append_escape(out, code);
      continue;
    }
    if (text[at] == mark || text[at] == '\\') out += '\\';
    out += text.substr(at, end - at);
  }
  return out + mark;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
}

int64_t length(std::string_view text) {
  // Every new string is measured, so this takes eight bytes at a time.
  int64_t count = std::ssize(text);
  for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    count -= std::popcount(word & ~(word << 1U) & 0x8080808080808080U);
  }
  return count - std::ranges::count_if(text, is_continuation);
}

size_t next(std::string_view text, size_t offset) {
  ++offset;
  while (offset < text.size() && is_continuation(text[offset])) ++offset;
  return offset;
}

size_t previous(std::string_view text, size_t offset) {
  --offset;
  while (offset > 0 && is_continuation(text[offset])) --offset;
  return offset;
}

size_t offset(std::string_view text, int64_t index) {
  size_t at = 0;
  for (; index > 0 && at < text.size(); --index) at = next(text, at);
  spend(static_cast<int64_t>(at));
  return at;
}

char32_t code_at(std::string_view text, size_t offset) {
  const auto lead = static_cast<unsigned char>(text[offset]);
  if (lead < 0x80) return lead;
  char32_t code = lead & (0x7FU >> std::countl_one(lead));
  for (size_t at = offset + 1, end = next(text, offset); at < end; ++at) {
    code = code << 6 | (static_cast<unsigned char>(text[at]) & 0x3FU);
  }
  return code;
}

std::string encode(char32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const size_t size = 2 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  std::string bytes(size, '\0');
  for (size_t i = size - 1; i > 0; --i, code >>= 6)
    bytes[i] = static_cast<char>(0x80 | (code & 0x3F));
  bytes[0] = static_cast<char>(0xFF00U >> size | code);
  return bytes;
}

std::u32string decode(std::string_view text) {
  std::u32string codes;
  for (size_t at = 0; at < text.size(); at = next(text, at)) codes += code_at(text, at);
  return codes;
}

std::optional<size_t> find_invalid(std::string_view bytes) {
  for (size_t at = 0, size = 1; at < bytes.size(); at += size) {
    size = static_cast<size_t>(std::countl_one(static_cast<unsigned char>(bytes[at])));
    if (size == 0) {
      size = 1;
      continue;
    }
    const std::string_view sequence = bytes.substr(at, size);
    const char32_t code = code_at(sequence, 0);
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code > kMaxCodePoint || is_surrogate || encode(code) != sequence) return at;
  }
  return {};
}

bool is_space(char32_t code) { return in_ranges(code, kSpaceRanges); }
bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
bool is_letter(char32_t code) { return in_ranges(code, kLetterRanges); }
bool is_printable(char32_t code) { return !in_ranges(code, kHiddenRanges); }

char32_t to_lower(char32_t code) {
  for (const CaseRange& range : kCapitals) {
    if (code < range.first) break;
    if (is_capital_in(range, code)) return code + range.distance;
  }
  return code;
}

char32_t to_upper(char32_t code) {
  if (code < 0x80) return code >= 'a' && code <= 'z' ? code - 32 : code;
  for (const CaseRange& range : kCapitals) {
    if (is_capital_in(range, code - range.distance)) return code - range.distance;
  }
  return code;
}

std::string repeat(std::string_view text, int64_t count) {
  if (count <= 0) return "";
  const size_t size = text.size() * static_cast<size_t>(count);
  std::string out(text);
  out.reserve(size);
  while (out.size() < size) out.append(out, 0, size - out.size());
  return out;
}

std::string_view strip(std::string_view text, std::optional<std::string_view> characters,
                       Side side) {
  const auto is_stripped = [&](size_t at) {
    if (!characters) return is_space(code_at(text, at));
    spend(std::ssize(*characters));
    return characters->find(text.substr(at, next(text, at) - at)) != std::string_view::npos;
  };
  while (side != Side::kRight && !text.empty() && is_stripped(0)) text.remove_prefix(next(text, 0));
  while (side != Side::kLeft && !text.empty() && is_stripped(previous(text, text.size()))) {
    text = text.substr(0, previous(text, text.size()));
  }
  return text;
}

std::string quote(std::string_view text) { return quote_units(text, false); }
std::string quote_bytes(std::string_view bytes) { return "b" + quote_units(bytes, true); }

std::string escape_non_ascii(std::string_view text) {
  std::string out;
  for (const char32_t code : decode(text)) {
    if (code < 0x80) {
      out += static_cast<char>(code);
    } else {
      append_escape(out, code);
    }
  }
  return out;
}

}  // namespace graphloop::python::utf8
