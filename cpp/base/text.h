// Building and searching text without iostreams, which would add a tenth to the WebAssembly
// download.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace graphloop {

/// One argument of `cat`: text, a character or a number. It owns nothing, so that the thousands of
/// messages in the engine need no code to clean up after them.
class Piece {
 public:
  Piece(std::string_view text) : kind_(Kind::kText), size_(text.size()), text_(text.data()) {}
  Piece(const std::string& text) : kind_(Kind::kString), string_(&text) {}
  Piece(const char* text) : kind_(Kind::kTerminated), text_(text) {}
  Piece(char c) : kind_(Kind::kCharacter), signed_(c) {}
  /// Six significant digits, as `%g` gives.
  Piece(double number) : kind_(Kind::kReal), real_(number) {}
  template <typename T>
    requires std::is_integral_v<T>
  Piece(T number)
      : kind_(std::is_signed_v<T> ? Kind::kSigned : Kind::kUnsigned),
        signed_(static_cast<int64_t>(number)) {}

  void append_to(std::string& text) const;

 private:
  enum class Kind : uint8_t { kText, kString, kTerminated, kCharacter, kReal, kSigned, kUnsigned };

  Kind kind_;
  size_t size_ = 0;
  union {
    const char* text_;
    const std::string* string_;
    int64_t signed_;
    double real_;
  };
};

std::string concatenate(std::initializer_list<Piece> pieces);

/// `cat("rank ", 3)` is "rank 3".
template <typename... Parts>
std::string cat(const Parts&... parts) {
  return concatenate({Piece(parts)...});
}

std::string join(std::span<const std::string> parts, std::string_view separator);

bool mentions(std::string_view text, std::string_view part);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);

/// "1,234,567".
std::string format_count(int64_t count);

/// "1 turn", "2,000 turns".
std::string count_of(int64_t count, std::string_view noun);

/// "512 B", "2.3 KB", "45 MB", in powers of 1024 as TensorFlow's "2GB" is.
std::string format_bytes(int64_t bytes);

/// The candidate that `name` is most likely a slip for, or "" when none is near.
std::string nearest_name(std::string_view name, std::span<const std::string> candidates);

}  // namespace graphloop
