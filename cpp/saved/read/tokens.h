// The tokens of protobuf's text format. A string may be far longer than a piece of the file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace graphloop::saved {

struct Token {
  enum class Kind : uint8_t { kWord, kSign, kString };

  Kind kind = Kind::kWord;
  /// Of a string, only the start of what it stands for. It lasts until the next token.
  std::string_view text;
  int64_t string_bytes = 0;
};

class Tokens {
 public:
  /// Takes the next token off `piece`. Without one, what is left must start the next piece.
  std::optional<Token> take(std::string_view& piece);

  bool is_in_string() const { return quote_ != 0; }
  int64_t line() const { return line_; }
  /// Throws the Error for a fault on the present line.
  [[noreturn]] void damaged(std::string_view how) const;

 private:
  void skip_space(std::string_view& piece);
  bool take_string(std::string_view& piece);
  bool take_escape(std::string_view& piece);
  void keep(std::string_view bytes);

  int64_t line_ = 1;
  bool is_in_comment_ = false;
  char quote_ = 0;
  std::string string_;
  int64_t string_bytes_ = 0;
};

}  // namespace graphloop::saved
