// The wire format, and the records that an event file wraps it in.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "saved/read/reader.h"

namespace graphloop::saved {
namespace {

constexpr size_t kRecordHeaderBytes = 12;
constexpr int64_t kRecordTrailerBytes = 4;
constexpr int64_t kNoEnd = std::numeric_limits<int64_t>::max() / 2;

enum Wire : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

template <typename T>
T little_endian(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  T value = 0;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

class BinaryReader final : public Reader {
 public:
  BinaryReader(const Field& root, Listener& listener)
      : listener_(&listener), has_records_(&root == &kEventRecord) {
    if (has_records_) return;
    listener.enter(root.role);
    open_.push_back({&root, root.fields(), 0, 0, kNoEnd});
  }

  size_t read(std::string_view piece) override {
    const size_t size = piece.size();
    for (size_t used = 1; used > 0;) {
      used = step(piece);
      piece.remove_prefix(used);
      offset_ += static_cast<int64_t>(used);
      while (!open_.empty() && open_.back().end == offset_) close();
    }
    return size - piece.size();
  }

  void finish(std::string_view rest) override {
    const int64_t size = offset_ + std::ssize(rest);
    const size_t roots = has_records_ ? 0 : 1;
    if (open_.size() == roots && rest.empty() && to_skip_ == 0) {
      if (!has_records_) close();
      return;
    }
    const int64_t end = open_.size() > roots ? open_[roots].end : offset_ + to_skip_;
    throw Error("DecodeError",
                cat("The file is cut short: it ends after ", count_of(size, "byte"),
                    end > size ? cat(", and should have at least ", format_count(end)) : "", "."));
  }

 private:
  struct Open {
    const Field* field;
    Message fields;
    int64_t tag;  ///< These three are offsets in the file.
    int64_t contents;
    int64_t end;
  };

  [[noreturn]] void damaged(std::string_view how) const {
    throw Error("DecodeError",
                cat("The file is damaged at byte ", format_count(offset_), ": ", how, "."));
  }

  /// Reads one thing. Returns the bytes that it used, which are none if it needs more.
  size_t step(std::string_view piece) {
    if (to_skip_ > 0) {
      const int64_t skipped = std::min<int64_t>(to_skip_, std::ssize(piece));
      to_skip_ -= skipped;
      return static_cast<size_t>(skipped);
    }
    return open_.empty() ? start_record(piece) : read_field(piece);
  }

  size_t start_record(std::string_view piece) {
    if (piece.size() < kRecordHeaderBytes) return 0;
    const auto length = little_endian<int64_t>(piece);
    if (!is_record_header(piece) || length < 0 || length > kNoEnd / 2)
      damaged("a record's length does not match its checksum");
    const int64_t contents = offset_ + static_cast<int64_t>(kRecordHeaderBytes);
    open_.push_back({&kEventRecord, kEventRecord.fields(), offset_, contents, contents + length});
    return kRecordHeaderBytes;
  }

  void close() {
    const Open& last = open_.back();
    const int64_t framed = offset_ - last.tag;
    listener_->leave(last.field->role, {offset_ - last.contents, framed, framed});
    if (last.field == &kEventRecord) to_skip_ = kRecordTrailerBytes;
    open_.pop_back();
  }

  /// Nearly every tag and length is one byte, and this much is worth inlining.
  bool read_varint(std::string_view piece, size_t& at, uint64_t& value) const {
    if (at == piece.size() || (piece[at] & 0x80) != 0) return read_long_varint(piece, at, value);
    value = static_cast<uint8_t>(piece[at++]);
    return true;
  }

  [[gnu::noinline]] bool read_long_varint(std::string_view piece, size_t& at,
                                          uint64_t& value) const {
    value = 0;
    for (unsigned shift = 0; at < piece.size(); shift += 7) {
      if (shift > 63) damaged("a number has more than 10 bytes");
      const auto byte = static_cast<uint8_t>(piece[at++]);
      value |= static_cast<uint64_t>(byte & 0x7FU) << shift;
      if (byte < 0x80) return true;
    }
    return false;
  }

  /// Null for one that has no role.
  const Field* field_numbered(uint64_t number, uint64_t wire) const {
    for (const Field& field : open_.back().fields) {
      if (field.number != number) continue;
      if (field.role == Role::kNone) break;
      const bool is_delimited = field.type == Type::kMessage || field.type == Type::kString;
      if (wire != (is_delimited ? kDelimited : kVarint))
        damaged(cat("the field `", field.name, "` has the wrong type"));
      return &field;
    }
    return nullptr;
  }

  size_t read_field(std::string_view piece) {
    size_t at = 0;
    uint64_t tag = 0;
    uint64_t value = 0;
    if (!read_varint(piece, at, tag)) return 0;
    const uint64_t wire = tag & 7U;
    const bool is_fixed = wire == kFixed32 || wire == kFixed64;
    if (tag < 8 || tag > UINT32_MAX || !(is_fixed || wire == kVarint || wire == kDelimited))
      damaged("no field starts like this");
    if (!is_fixed && !read_varint(piece, at, value)) return 0;

    static constexpr std::array<uint64_t, 6> kFixedBytes = {0, 8, 0, 0, 0, 4};
    const uint64_t length = wire == kDelimited ? value : kFixedBytes[wire];
    const int64_t contents = offset_ + static_cast<int64_t>(at);
    if (contents > open_.back().end || length > static_cast<uint64_t>(open_.back().end - contents))
      damaged(cat("a field is longer than the `", open_.back().field->name, "` that holds it"));

    const Field* field = field_numbered(tag >> 3U, wire);
    if (field != nullptr && field->type == Type::kString) {
      if (length > kLongestName) throw name_too_long();
      if (length > piece.size() - at) return 0;
      listener_->text(field->role, piece.substr(at, static_cast<size_t>(length)));
      return at + static_cast<size_t>(length);
    }
    if (field != nullptr && field->type != Type::kMessage) {
      listener_->number(field->role, value);
    } else if (field != nullptr && listener_->enter(field->role)) {
      const int64_t end = contents + static_cast<int64_t>(length);
      open_.push_back({field, field->fields(), offset_, contents, end});
    } else if (length <= piece.size() - at) {
      return at + static_cast<size_t>(length);
    } else {
      to_skip_ = static_cast<int64_t>(length);
    }
    return at;
  }

  Listener* listener_;
  bool has_records_;
  /// Only fields with roles are entered, and none of those holds itself, so this stays short.
  std::vector<Open> open_;
  int64_t offset_ = 0;
  int64_t to_skip_ = 0;
};

}  // namespace

bool is_record_header(std::string_view header) {
  if (header.size() < kRecordHeaderBytes) return false;
  // CRC-32C, masked as TensorFlow masks it.
  uint32_t crc = UINT32_MAX;
  for (const char byte : header.substr(0, 8)) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0x82F63B78U);
  }
  return std::rotr(~crc, 15) + 0xA282EAD8U == little_endian<uint32_t>(header.substr(8));
}

std::unique_ptr<Reader> binary_reader(const Field& root, Listener& listener) {
  return std::make_unique<BinaryReader>(root, listener);
}

}  // namespace graphloop::saved
