// Writes a protocol buffer in its binary or its text form, or only counts the binary form's bytes.
// A message is described once for all three, so the count cannot drift from the file.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace graphloop::graph {

struct Field {
  uint32_t number;
  std::string_view name;
};

constexpr int64_t varint_bytes(uint64_t value) {
  return (static_cast<int64_t>(std::bit_width(value | 1U)) + 6) / 7;
}

/// The bytes of a string or message of this length, in a field numbered below 16.
constexpr int64_t delimited_bytes(int64_t length) {
  return 1 + varint_bytes(static_cast<uint64_t>(length)) + length;
}

class ProtoWriter {
 public:
  enum class Form : uint8_t { kCount, kBinary, kText };

  explicit ProtoWriter(Form form) : form_(form) {}

  void begin_message(Field field);
  void end_message();

  /// Between these, write each element of a repeated number to the same field.
  void begin_packed(Field field);
  void end_packed();

  void write_int(Field field, int64_t value);
  void write_unsigned(Field field, uint64_t value);
  void write_bool(Field field, bool value);
  void write_enum(Field field, int value, std::string_view name);
  void write_float(Field field, float value);
  void write_double(Field field, double value);
  void write_string(Field field, std::string_view value);

  /// Of the binary form.
  int64_t size() const { return size_; }
  std::string take() { return std::move(out_); }

 private:
  enum class WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

  void put(std::string_view bytes);
  void put_varint(uint64_t value);
  void put_tag(Field field, WireType type);
  void put_line(std::string_view name, std::string_view rest);
  void open(Field field);
  void close();

  static constexpr size_t kMostDepth = 12;

  Form form_;
  bool packing_ = false;
  size_t depth_ = 0;
  std::array<int64_t, kMostDepth> starts_{};
  int64_t size_ = 0;
  std::string out_;
};

}  // namespace graphloop::graph
