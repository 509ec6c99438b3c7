// Python as people save and paste it, made plain: Windows line ends, a byte-order mark, a Markdown
// fence, `>>>` and `In [1]:` prompts, notebook magics, non-breaking spaces, or an indent on every
// line. Lines keep their numbers, and offsets and edits can be taken back to the text as given.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "advice/finding.h"
#include "api/transcript.h"

namespace graphloop::api {

class PastedSource {
 public:
  explicit PastedSource(std::string given);

  const std::string& given() const { return given_; }
  const std::string& plain() const { return plain_; }
  /// The lines that were magics or shell commands, and so are not run.
  std::span<const uint32_t> skipped_lines() const { return skipped_lines_; }
  /// The tracebacks and warnings that were pasted with the code, and are not run either.
  std::span<const PastedMessage> messages() const { return messages_; }

  /// An offset in `plain` as one in `given`.
  uint32_t given_offset(uint32_t plain_offset) const;
  /// An edit of `plain` as one of `given`, with that text's line ends and margin.
  advice::Edit given_edit(const advice::Edit& edit) const;

 private:
  /// From here on, the two texts run side by side.
  struct Anchor {
    uint32_t plain;
    uint32_t given;
  };

  void keep(std::string_view part);
  void put(std::string_view text, std::string_view in_place_of);

  std::string given_;
  std::string plain_;
  std::vector<Anchor> anchors_;
  std::vector<uint32_t> skipped_lines_;
  std::vector<PastedMessage> messages_;
  std::string line_end_ = "\n";
  std::string margin_;  ///< What a new line must start with.
};

}  // namespace graphloop::api
