// What a question is about, where too little of it runs to show any growth. A topic is a guess from
// the calls in its code and the words around them, and never a finding.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "advice/finding.h"
#include "modules/program.h"

namespace graphloop::advice {

struct Topic {
  std::string_view id;
  std::string_view rule;
  std::string_view title;
  std::string_view answer;
  std::optional<Location> location;  ///< The call that points to it, if the code has one.
};

/// What came with the code.
struct Question {
  std::string_view prose;
  bool is_excerpt = false;  ///< Prose, a message or an omission shows that it is not all there is.
};

/// What to tell someone who asks about memory, of a run in which nothing grew; or "".
std::string_view leak_note(const modules::Program& judged, std::span<const Finding> findings,
                           const Question& question);

/// `judged` is the run or the sketch that gave the `findings`.
std::optional<Topic> topic_of(const modules::Program& judged, bool is_sketch,
                              std::span<const Finding> findings, const Question& question);

}  // namespace graphloop::advice
