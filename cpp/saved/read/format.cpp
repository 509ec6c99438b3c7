// Tells what a file is from its first bytes.
#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "saved/read/reader.h"

namespace graphloop::saved {
namespace {

[[noreturn]] void refuse_file(std::string_view what) {
  throw Error("InputError", cat("This is ", what));
}

[[noreturn]] void refuse_unknown(std::string_view name) {
  if (name.ends_with(".index") || mentions(name, ".data-") || name.ends_with("checkpoint"))
    refuse_file("a part of a checkpoint that has no graph. Open the .meta file beside it.");
  refuse_file("not a GraphDef, a .meta file, a SavedModel or an event file.");
}

void refuse_other_formats(std::string_view opening) {
  constexpr std::array<std::array<std::string_view, 2>, 6> kOthers = {{
      {"\x89HDF", "an HDF5 file, which holds Keras's layers and weights but no graph."},
      {"PK\x03\x04", "a zip or a .keras file. A zip must be unpacked, and Keras saves no graph."},
      {"\x1f\x8b", "compressed with gzip. Unpack it first."},
      {"version https://git-lfs", "a pointer of Git LFS. Fetch the file with `git lfs pull`."},
      {"\xff\xfe", "text in UTF-16, which TensorFlow does not read either. Save it as UTF-8."},
      {"\xfe\xff", "text in UTF-16, which TensorFlow does not read either. Save it as UTF-8."},
  }};
  for (const auto& [magic, what] : kOthers) {
    if (opening.starts_with(magic)) refuse_file(what);
  }
  if (opening.size() >= 8 && opening.substr(4, 4) == "TFL3")
    refuse_file("a TensorFlow Lite model. Open the graph that it was converted from.");
  if (opening.empty()) refuse_file("an empty file.");
}

bool is_plain_text(std::string_view opening) {
  return std::ranges::none_of(opening,
                              [](char c) { return c >= 0 && c < ' ' && (c < 9 || c > 13); });
}

/// Null if the first word names no field of theirs. Nothing but comments may be a GraphDef's.
const Field* text_root(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (;;) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\n\v\f\r")));
    if (!text.starts_with('#')) break;
    text.remove_prefix(std::min(text.size(), text.find_first_of("\r\n")));
  }
  if (text.empty()) return &kGraphDefFile;
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n:{<"));
  for (const Field* root : {&kGraphDefFile, &kMetaGraphFile, &kSavedModelFile}) {
    for (const Field& field : root->fields()) {
      if (field.name == word) return root;
    }
  }
  return nullptr;
}

/// Takes a tag of one byte and a length off the front, and gives the length if the tag is `tag`.
std::optional<size_t> take_header(std::string_view& bytes, char tag) {
  if (!bytes.starts_with(tag)) return std::nullopt;
  uint64_t length = 0;
  for (size_t i = 1; i < std::min<size_t>(bytes.size(), 6); ++i) {
    length |= static_cast<uint64_t>(bytes[i] & 0x7F) << (7 * (i - 1));
    if ((bytes[i] & 0x80) != 0) continue;
    bytes.remove_prefix(i + 1);
    return static_cast<size_t>(length);
  }
  return std::nullopt;
}

/// A GraphDef starts with a node's name and op. A MetaGraphDef may have its version in the first
/// place, but in the second it has a list.
bool starts_with_node(std::string_view bytes) {
  if (!take_header(bytes, '\x0a')) return false;
  const std::optional<size_t> name = take_header(bytes, '\x0a');
  if (!name) return false;
  if (*name >= bytes.size()) return true;
  bytes.remove_prefix(*name);
  return take_header(bytes, '\x12').value_or(0) > 0 && !bytes.starts_with('\x0a');
}

}  // namespace

Format format_of(std::string_view opening, std::string_view name) {
  if (is_record_header(opening)) return {&kEventRecord};
  refuse_other_formats(opening);
  if (is_plain_text(opening)) {
    if (const Field* root = text_root(opening)) return {root, true};
    // A binary file that is cut within its first name has no other bytes.
    if (!starts_with_node(opening)) refuse_unknown(name);
  }
  if (opening.starts_with("\x08\x01\x12")) return {&kSavedModelFile};
  if (starts_with_node(opening) || opening.starts_with('\x22')) return {&kGraphDefFile};
  if (opening.starts_with('\x0a')) return {&kMetaGraphFile};
  if (!opening.starts_with('\x12')) refuse_unknown(name);
  // All three may start with their second field.
  if (name.ends_with("saved_model.pb")) return {&kSavedModelFile};
  return {name.ends_with(".meta") ? &kMetaGraphFile : &kGraphDefFile};
}

}  // namespace graphloop::saved
