// The message of a refused allocation, kept out of line so that charging stays small.
#include "base/budget.h"

#include "base/error.h"
#include "base/text.h"

namespace graphloop {

void Budget::Ledger::refuse(int64_t bytes) const {
  throw LimitError("memory",
                   cat("the program asked for ", format_bytes(bytes), " with ", format_bytes(total),
                       " in use, past the memory limit of ", format_bytes(limit)),
                   Setting::kMemoryBytes);
}

}  // namespace graphloop
