// Finds the tracebacks and log lines in pasted text, so that the code around them can run.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graphloop::api {

/// One traceback or warning, with the lines that continue it.
struct PastedMessage {
  uint32_t first_line = 0;  ///< From 1.
  uint32_t last_line = 0;
  std::string text;
};

/// Empties the lines of each message, and unless it `keeps_prose`, any sentences that came with
/// them. Text that has no message, outside its strings and comments, is left as it is.
std::vector<PastedMessage> take_messages(std::span<std::string_view> lines, bool keeps_prose);

}  // namespace graphloop::api
