// Words, signs, comments, and strings with their escapes.
#include "saved/read/tokens.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "saved/read/reader.h"

namespace graphloop::saved {
namespace {

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-' || c == '+' || c == '.' || c == '/';
}

}  // namespace

void Tokens::damaged(std::string_view how) const {
  throw Error("DecodeError",
              cat("The file is damaged at line ", format_count(line_), ": ", how, "."));
}

void Tokens::skip_space(std::string_view& piece) {
  for (; !piece.empty(); piece.remove_prefix(1)) {
    const char c = piece.front();
    if (c == '\n') ++line_;
    is_in_comment_ = c == '#' || (is_in_comment_ && c != '\n' && c != '\r');
    if (!is_in_comment_ && c != ' ' && (c < '\t' || c > '\r')) return;
  }
}

std::optional<Token> Tokens::take(std::string_view& piece) {
  if (quote_ == 0) {
    skip_space(piece);
    if (piece.empty()) return std::nullopt;
    const char first = piece.front();
    if (first != '"' && first != '\'') {
      const size_t word = std::ranges::find_if_not(piece, is_word_character) - piece.begin();
      if (word > kLongestName) throw name_too_long();
      if (word == piece.size()) return std::nullopt;
      const Token token{word > 0 ? Token::Kind::kWord : Token::Kind::kSign,
                        piece.substr(0, std::max<size_t>(word, 1))};
      piece.remove_prefix(token.text.size());
      return token;
    }
    quote_ = first;
    string_.clear();
    string_bytes_ = 0;
    piece.remove_prefix(1);
  }
  if (!take_string(piece)) return std::nullopt;
  quote_ = 0;
  return Token{Token::Kind::kString, string_, string_bytes_};
}

void Tokens::keep(std::string_view bytes) {
  string_bytes_ += std::ssize(bytes);
  if (string_.size() < kLongestName) string_ += bytes.substr(0, kLongestName - string_.size());
}

bool Tokens::take_string(std::string_view& piece) {
  for (;;) {
    const auto is_special = [&](char c) { return c == quote_ || c == '\\' || c == '\n'; };
    const size_t plain = std::ranges::find_if(piece, is_special) - piece.begin();
    keep(piece.substr(0, plain));
    piece.remove_prefix(plain);
    if (piece.empty()) return false;
    if (piece.front() == '\n') damaged("a string has no closing quote");
    if (piece.front() == quote_) {
      piece.remove_prefix(1);
      return true;
    }
    if (!take_escape(piece)) return false;
  }
}

bool Tokens::take_escape(std::string_view& piece) {
  if (piece.size() < 2) return false;
  const char letter = piece[1];
  const bool is_octal = letter >= '0' && letter <= '7';
  const bool is_unicode = letter == 'u' || letter == 'U';
  if (!is_octal && !is_unicode && letter != 'x') {
    const size_t known = std::string_view("abfnrtv?\\'\"").find(letter);
    if (known == std::string_view::npos) damaged("a string has an escape that does not exist");
    keep(std::string_view("\a\b\f\n\r\t\v?\\'\"").substr(known, 1));
    piece.remove_prefix(2);
    return true;
  }
  const size_t start = is_octal ? 1 : 2;
  const size_t most = letter == 'U' ? 10 : (is_unicode ? 6 : 4);
  const char* end = piece.data() + std::min(most, piece.size());
  uint32_t code = 0;
  const char* last = std::from_chars(piece.data() + start, end, code, is_octal ? 8 : 16).ptr;
  if (last == end && piece.size() < most) return false;
  if (last == piece.data() + start) damaged("an escape has no digits");
  piece.remove_prefix(last - piece.data());
  // Names are ASCII, so for any other character only its length in UTF-8 matters.
  const size_t length =
      1 + (code > 0x7F ? 1 : 0) + (code > 0x7FF ? 1 : 0) + (code > 0xFFFF ? 1 : 0);
  const auto byte = static_cast<char>(code);
  keep(is_unicode && length > 1 ? std::string_view("????").substr(0, length)
                                : std::string_view(&byte, 1));
  return true;
}

}  // namespace graphloop::saved
