// The clock behind Deadline.
#include "base/deadline.h"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#else
#include <chrono>
#endif

namespace graphloop {

double monotonic_seconds() {
#ifdef __EMSCRIPTEN__
  // std::chrono goes through WASI's clock and a BigInt, which costs several times as much.
  return emscripten_get_now() / 1000;
#else
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}

}  // namespace graphloop
