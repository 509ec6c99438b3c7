// Rewrites `break`, `continue` and early `return` as assignments to flags, with the code that they
// skip guarded by those flags. Then no jump leaves a branch or a loop body, so each can be run by
// itself. The shape is AutoGraph's, since it decides which nodes a traced function gets.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "python/syntax/tree.h"

namespace graphloop::python {

// The `op` of a kIf that skips what follows a jump.
inline constexpr uint8_t kGuard = 2;

// Shares the original's expressions. Each new node has the `id` of the statement that it came from.
// A kFor may have a fifth child, the test of its flags.
struct FlaggedTree {
  const Node* root = nullptr;
  std::vector<std::string> flags;
  std::string result;  // The flag that holds the value to return, unbound until there is one.
  std::deque<Node> nodes;
};

// `scope` is a kModule or kFunction. Guards deepen the tree: RecursionError if it passes `nesting`.
void lower_jumps_to_flags(const Node& scope, int nesting, FlaggedTree& into);

}  // namespace graphloop::python
