// Building messages without iostreams, which would add a tenth to the WebAssembly download.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace graphloop {

/// One argument of `cat`: text, a character or a number.
class Piece {
 public:
  Piece(std::string_view text) : view_(text) {}
  Piece(const std::string& text) : view_(text) {}
  Piece(const char* text) : view_(text) {}
  Piece(char c) : owned_(1, c) {}
  /// Six significant digits, as `%g` gives.
  Piece(double number);
  template <typename T>
    requires std::is_integral_v<T>
  Piece(T number) : owned_(std::to_string(number)) {}

  std::string_view text() const { return owned_.empty() ? view_ : owned_; }

 private:
  std::string_view view_;
  std::string owned_;
};

std::string concatenate(std::initializer_list<Piece> pieces);

/// `cat("rank ", 3)` is "rank 3".
template <typename... Parts>
std::string cat(const Parts&... parts) {
  return concatenate({Piece(parts)...});
}

std::string join(std::span<const std::string> parts, std::string_view separator);

/// "1,234,567".
std::string format_count(int64_t count);

/// "512 B", "2.3 KB", "45 MB", in powers of 1024 as TensorFlow's "2GB" is.
std::string format_bytes(int64_t bytes);

/// The candidate that `name` is most likely a slip for, or "" when none is near.
std::string nearest_name(std::string_view name, std::span<const std::string> candidates);

}  // namespace graphloop
