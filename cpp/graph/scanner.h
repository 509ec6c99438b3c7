// Reads the op table's two little languages, signatures and formulas, token by token.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "base/text.h"

namespace graphloop::graph {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text), rest_(text) {}

  bool at_end() {
    skip_spaces();
    return rest_.empty();
  }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }

  /// A name or an unsigned number.
  std::string_view word() {
    skip_spaces();
    const auto end = std::find_if_not(rest_.begin(), rest_.end(), [](char c) {
      return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
             c == '_' || c == '.';
    });
    if (end == rest_.begin()) fail();
    return take(static_cast<size_t>(end - rest_.begin()));
  }

  /// What comes before `close`, which is consumed too.
  std::string_view until(std::string_view close) {
    const std::string_view text = take(rest_.find(close));
    expect(close);
    return text;
  }

  /// A fault here is in the table, not in the user's program.
  [[noreturn]] void fail() const {
    throw std::logic_error(cat("Cannot read \"", text_, "\" at \"", rest_, "\""));
  }

 private:
  void skip_spaces() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace graphloop::graph
