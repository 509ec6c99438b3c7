// String algorithms on UTF-8, the form in which `str` is kept. Offsets are in bytes and indices in
// code points. Case and character classes are exact for Latin, Greek and Cyrillic; other scripts
// count as letters without case.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace graphloop::python::utf8 {

inline constexpr int64_t kMaxCodePoint = 0x10FFFF;

bool is_ascii(std::string_view text);
int64_t length(std::string_view text);
// The offset of the code point after, or before, the one that starts at `offset`.
size_t next(std::string_view text, size_t offset);
size_t previous(std::string_view text, size_t offset);
// The offset of code point `index`, or the size when the text is shorter.
size_t offset(std::string_view text, int64_t index);
char32_t code_at(std::string_view text, size_t offset);
std::string encode(char32_t code);
std::u32string decode(std::string_view text);
// The offset of the first byte that is not part of a valid sequence.
std::optional<size_t> find_invalid(std::string_view bytes);

bool is_space(char32_t code);
bool is_digit(char32_t code);
bool is_letter(char32_t code);
bool is_printable(char32_t code);
char32_t to_lower(char32_t code);
char32_t to_upper(char32_t code);

std::string repeat(std::string_view text, int64_t count);

enum class Side : uint8_t { kLeft, kRight, kBoth };
// Removes any of `characters`, or white space, from the ends.
std::string_view strip(std::string_view text, std::optional<std::string_view> characters,
                       Side side);

// `repr` of a str, and of bytes (with its `b`).
std::string quote(std::string_view text);
std::string quote_bytes(std::string_view bytes);
// What `ascii` does to a repr.
std::string escape_non_ascii(std::string_view text);

}  // namespace graphloop::python::utf8
