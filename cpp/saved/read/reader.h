// Reads a file of protocol buffers in pieces of any size, and holds none of its constants.
//
// The protobuf libraries, protozero too, want a whole message in memory, and here one message may
// be the whole file. So the wire format and the text format each have a small reader of their own.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "saved/read/schema.h"

namespace graphloop::saved {

/// Of a name, an op or a device.
inline constexpr size_t kLongestName = 65'536;
inline constexpr size_t kDeepestNesting = 100;
/// How much of a file is enough to tell what it is.
inline constexpr size_t kOpeningBytes = 4096;

inline LimitError name_too_long() { return {"source", "A name is over the limit of 64 KB."}; }

/// The size of a message.
struct Extent {
  int64_t contents = 0;  ///< When serialised.
  int64_t framed = 0;    ///< The same, with its tag and length.
  int64_t in_file = 0;   ///< In a text file this is larger.
};

/// Is told of each field that has a role.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  /// False passes over the message, and then `leave` is not called.
  virtual bool enter(Role role) = 0;
  virtual void leave(Role role, const Extent& extent) = 0;
  virtual void number(Role role, uint64_t value) = 0;
  virtual void text(Role role, std::string_view value) = 0;
  /// A field of a graph in text is not in the schema, so its serialised size is a guess.
  virtual void guessed() = 0;
};

/// Both methods throw an Error for a damaged file, and a LimitError for one past a limit.
class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  /// Returns how many bytes it used. The rest must start the next piece.
  virtual size_t read(std::string_view piece) = 0;
  /// Takes what the last `read` left.
  virtual void finish(std::string_view rest) = 0;
};

struct Format {
  const Field* root = nullptr;
  bool is_text = false;
};

/// Goes by the file's first bytes, and by its name only where they do not tell. Throws an Error
/// that says what else the file is.
Format format_of(std::string_view opening, std::string_view name);

/// Whether these 12 bytes are a record's length and its checksum.
bool is_record_header(std::string_view header);

std::unique_ptr<Reader> binary_reader(const Field& root, Listener& listener);
std::unique_ptr<Reader> text_reader(const Field& root, Listener& listener);

}  // namespace graphloop::saved
