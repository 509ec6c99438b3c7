// Why something failed, as a type. It is said where the failure is raised, so that no decision has
// to read a message.
#pragma once

#include <cstdint>

namespace graphloop {

enum class Cause : uint8_t {
  kProgram,       ///< It would fail on Python and TensorFlow too.
  kUnsupported,   ///< It needs something that graphloop lacks.
  kMissingInput,  ///< It needs a module, a file, a name or an argument that it was not given.
  kLimit,         ///< It went past one of graphloop's limits.
};

/// The limits that a user can raise.
enum class Setting : uint8_t {
  kNone,
  kSeconds,
  kMemoryBytes,
  kNodes,
  kOutputBytes,
  kSourceBytes,
  kRecursion,
  kNesting,
  kIntegerBits,
};

}  // namespace graphloop
