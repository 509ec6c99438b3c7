// How far a count that was seen can be trusted: one that the input chooses has no bound, and one in
// a test is all that there will ever be.
#include "advice/grounds.h"
#include "advice/rules/rules.h"

namespace graphloop::advice {
namespace {

bool reads_input(const Facts& facts, const Node& node) {
  if (!node.is_expression()) return false;
  const std::string& symbol = facts.api.symbol(node);
  return (facts.api.roles(node) & kLoads) != 0 || mentions(symbol, "flags.FLAGS") ||
         is_one_of(symbol,
                   {"sys.argv", "sys.stdin", "os.environ", "os.getenv", "os.listdir", "glob.glob",
                    "input", "open", ".add_argument", ".parse_args", ".parse_known_args"});
}

}  // namespace

bool count_is_input(const Profile& profile, const Stack& stack, const Place& loop) {
  if (loop.node == nullptr) return false;
  const Node& count = For::matches(*loop.node) ? For(*loop.node).iterable : Branch(*loop.node).test;
  Stack frames = stack;
  frames.push_back(loop);
  const auto facts = profile.grounds().along(frames);
  return facts->effects.derived_from(
             count, [&](const Node& node) { return reads_input(*facts, node); }) != nullptr;
}

bool is_test(const SourceFile& file, const Node& function) {
  if (!function.is(NodeKind::kFunction)) return false;
  // These are the names by which pytest and unittest find what to call.
  if (function.text.starts_with("test") || function.text.starts_with("setUp")) {
    const std::string_view name = std::string_view(file.path).substr(file.path.rfind('/') + 1);
    const bool imports_a_runner = has_any(*file.root, [](const Node& node) {
      return (node.is(NodeKind::kAlias) || node.is(NodeKind::kImportFrom)) &&
             is_one_of(node.text, {"pytest", "unittest", "absl.testing"});
    });
    return name.starts_with("test") || name.ends_with("test.py") || imports_a_runner;
  }
  return std::ranges::any_of(Definition(function).decorators, [&](const Node* decorator) {
    const Node& callee = Call::matches(*decorator) ? Call(*decorator).callee : *decorator;
    return python::Symbols::in(file).of(callee).starts_with("pytest.");
  });
}

}  // namespace graphloop::advice
