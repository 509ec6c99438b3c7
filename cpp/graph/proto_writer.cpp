// The wire format and the text format of protocol buffers.
#include "graph/proto_writer.h"

#include <array>
#include <cstdio>
#include <cstdlib>

namespace graphloop::graph {
namespace {

static_assert(std::endian::native == std::endian::little, "Numbers are written as they are held");

std::string encode_varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  return bytes += static_cast<char>(value);
}

template <typename T>
std::string_view raw_bytes(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// The fewest digits that read back as the same T.
template <typename T>
std::string shortest_decimal(T value) {
  std::array<char, 32> buffer{};
  for (int digits = 6; digits <= 17; ++digits) {
    const int length =
        std::snprintf(buffer.data(), buffer.size(), "%.*g", digits, static_cast<double>(value));
    if (length < 0 || static_cast<T>(std::strtod(buffer.data(), nullptr)) == value) break;
  }
  const std::string text = buffer.data();
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string quote_bytes(std::string_view bytes) {
  constexpr std::string_view kEscaped = "\n\r\t\"'\\";
  constexpr std::string_view kEscapes = "nrt\"'\\";
  std::string text = "\"";
  for (const char c : bytes) {
    const unsigned code = static_cast<unsigned char>(c);
    if (const size_t escape = kEscaped.find(c); escape != std::string_view::npos) {
      text += {'\\', kEscapes[escape]};
    } else if (code >= ' ' && code <= '~') {
      text += c;
    } else {
      text += '\\';
      for (const unsigned shift : {6U, 3U, 0U})
        text += static_cast<char>('0' + ((code >> shift) & 7U));
    }
  }
  return text += '"';
}

}  // namespace

void ProtoWriter::begin_message(Field field) {
  if (form_ != Form::kText) return open(field);
  put_line(field.name, " {");
  ++depth_;
}

void ProtoWriter::end_message() {
  if (form_ != Form::kText) return close();
  --depth_;
  put_line("}", "");
}

void ProtoWriter::begin_packed(Field field) {
  if (form_ != Form::kText) open(field);
  packing_ = true;
}

void ProtoWriter::end_packed() {
  packing_ = false;
  if (form_ != Form::kText) close();
}

void ProtoWriter::write_int(Field field, int64_t value) {
  if (form_ == Form::kText) return put_line(field.name, ": " + std::to_string(value));
  write_unsigned(field, static_cast<uint64_t>(value));
}

void ProtoWriter::write_unsigned(Field field, uint64_t value) {
  if (form_ == Form::kText) return put_line(field.name, ": " + std::to_string(value));
  put_tag(field, WireType::kVarint);
  put_varint(value);
}

void ProtoWriter::write_bool(Field field, bool value) {
  write_enum(field, value ? 1 : 0, value ? "true" : "false");
}

void ProtoWriter::write_enum(Field field, int value, std::string_view name) {
  if (form_ == Form::kText) return put_line(field.name, ": " + std::string(name));
  write_int(field, value);
}

void ProtoWriter::write_float(Field field, float value) {
  if (form_ == Form::kText) return put_line(field.name, ": " + shortest_decimal(value));
  put_tag(field, WireType::kFixed32);
  put(raw_bytes(value));
}

void ProtoWriter::write_double(Field field, double value) {
  if (form_ == Form::kText) return put_line(field.name, ": " + shortest_decimal(value));
  put_tag(field, WireType::kFixed64);
  put(raw_bytes(value));
}

void ProtoWriter::write_string(Field field, std::string_view value) {
  if (form_ == Form::kText) return put_line(field.name, ": " + quote_bytes(value));
  put_tag(field, WireType::kDelimited);
  put_varint(value.size());
  put(value);
}

void ProtoWriter::put(std::string_view bytes) {
  size_ += std::ssize(bytes);
  if (form_ == Form::kBinary) out_ += bytes;
}

void ProtoWriter::put_varint(uint64_t value) {
  size_ += varint_bytes(value);
  if (form_ == Form::kBinary) out_ += encode_varint(value);
}

void ProtoWriter::put_tag(Field field, WireType type) {
  if (!packing_) put_varint((field.number << 3U) | static_cast<uint32_t>(type));
}

void ProtoWriter::put_line(std::string_view name, std::string_view rest) {
  out_.append(2 * depth_, ' ').append(name).append(rest) += '\n';
}

void ProtoWriter::open(Field field) {
  put_tag(field, WireType::kDelimited);
  starts_[depth_++] = size_;
}

void ProtoWriter::close() {
  const int64_t start = starts_[--depth_];
  const auto length = static_cast<uint64_t>(size_ - start);
  size_ += varint_bytes(length);
  if (form_ == Form::kBinary) out_.insert(static_cast<size_t>(start), encode_varint(length));
}

}  // namespace graphloop::graph
