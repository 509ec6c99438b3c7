// Python as people save and paste it, made plain: Windows line ends, a byte-order mark, a Markdown
// fence, `>>>` and `In [1]:` prompts, notebook magics, non-breaking spaces, or an indent on every
// line. Lines keep their numbers, and offsets and edits can be taken back to the text as given.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "advice/finding.h"
#include "api/excerpt.h"
#include "api/transcript.h"

namespace graphloop::api {

/// How much is done for text that does not parse. Each does what the one before it does.
enum class Reading : uint8_t {
  kProgram,   ///< Nothing.
  kQuestion,  ///< Prose and omissions are passed over, and a block that is left empty does nothing.
  kFragment,  ///< Dots among arguments are dropped, and a `return` with nothing to leave goes on.
};

class PastedSource {
 public:
  explicit PastedSource(std::string given, Reading reading = Reading::kProgram);

  const std::string& given() const { return given_; }
  const std::string& plain() const { return plain_; }
  /// The lines that were magics or shell commands, and so are not run.
  std::span<const uint32_t> skipped_lines() const { return skipped_lines_; }
  /// What was made of an excerpt, in sentences. There are none for a whole program.
  std::span<const std::string> liberties() const { return liberties_; }
  /// The text around the code.
  const std::string& prose() const { return prose_; }
  /// Whether a statement was changed, so that no fix could be trusted.
  bool is_reworded() const { return is_reworded_; }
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

  void read_as_question(std::vector<std::string_view> lines);
  void read_as_fragment();
  void copy(std::span<const std::string_view> lines, std::span<const Filler> fillers);
  void keep(std::string_view part);
  void put(std::string_view text, std::string_view in_place_of);

  std::string given_;
  std::string plain_;
  std::vector<Anchor> anchors_;
  std::vector<uint32_t> skipped_lines_;
  std::vector<PastedMessage> messages_;
  std::string line_end_ = "\n";
  /// What a new line must start with, from each offset in `given` on.
  std::map<uint32_t, std::string> margins_;
  std::vector<std::string> liberties_;
  std::string prose_;
  bool is_reworded_ = false;
};

}  // namespace graphloop::api
