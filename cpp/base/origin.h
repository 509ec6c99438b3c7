// Where something came from in the user's program. The VM issues these ids and can expand them;
// the graph only stores them, and so needs to know nothing of Python.
#pragma once

#include <cstdint>

namespace graphloop {

/// A range of a source file. `file` indexes the run's files, and 0 is the main program.
struct Location {
  uint32_t file = 0;
  uint32_t line = 0;   ///< From 1, as CPython would report it; 0 when unknown.
  uint32_t begin = 0;  ///< Byte offsets into the file's UTF-8 text.
  uint32_t end = 0;

  bool operator==(const Location&) const = default;
};

/// An interned stack of the program's frames; 0 is outside the program.
using SiteId = uint32_t;
/// One turn of one run of a loop, within the turns of the loops around it; 0 is outside any loop.
using TurnId = uint32_t;

struct Origin {
  SiteId site = 0;
  TurnId turn = 0;

  bool operator==(const Origin&) const = default;
};

}  // namespace graphloop
