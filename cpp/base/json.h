// Writes JSON. The engine never reads any, so a library for it would be mostly dead download.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace graphloop {

class Json {
 public:
  /// Bytes that are not UTF-8 become U+FFFD.
  void value(std::string_view text);
  /// An infinity or a NaN becomes null.
  void value(double number);
  template <std::integral T>
  void value(T number) {
    if constexpr (std::same_as<T, bool>) {
      literal(number ? "true" : "false");
    } else {
      literal(cat(number));
    }
  }
  void null() { literal("null"); }

  /// Names the value that follows.
  Json& key(std::string_view name);
  template <typename T>
  void field(std::string_view name, const T& content) {
    key(name).value(content);
  }

  template <std::invocable Fields>
  void object(Fields fields) {
    literal("{");
    fields();
    text_ += '}';
  }
  /// Calls `write` with each item.
  template <typename Items, typename Write>
  void array(const Items& items, Write write) {
    literal("[");
    for (const auto& item : items) write(item);
    text_ += ']';
  }
  /// An object for each item, whose fields `write` gives.
  template <typename Items, typename Write>
  void objects(const Items& items, Write write) {
    array(items, [&](const auto& item) { object([&] { write(item); }); });
  }
  template <typename Items>
  void values(const Items& items) {
    array(items, [&](const auto& item) { value(item); });
  }

  std::string take() { return std::move(text_); }

 private:
  void literal(std::string_view token);

  std::string text_;
};

}  // namespace graphloop
