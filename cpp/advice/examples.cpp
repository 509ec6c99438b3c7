#include "advice/examples.h"

#include "advice/syntax.h"
#include "base/text.h"
#include "python/syntax/symbols.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

/// The program runs twice more, so it has to be a snippet and not a training script.
constexpr double kLongestSnippet = 5;
constexpr double kSearchSeconds = 10;
/// A trace that gets this far is taken to work, so that a long loop is unrolled only once.
constexpr int64_t kSearchNodes = 50'000;
/// The search writes its answer so far between two of these, each time that it has a new one.
constexpr char kAnswerMark = '\x1e';

bool is_mentioned(const Node& root, const Node& definition) {
  return has_any(root, [&](const Node& node) {
    return (node.is(NodeKind::kName) || node.is(NodeKind::kAttribute)) &&
           node.text == definition.text && !within(node, definition);
  });
}

bool is_tf_function(const python::Symbols& symbols, const Node& definition) {
  if (!definition.is(NodeKind::kFunction) || definition.size() != 3) return false;
  const Node& decorator = definition[2];
  const std::string symbol = symbols.of(decorator.is(NodeKind::kCall) ? decorator[0] : decorator);
  return is_one_of(symbol, {"tensorflow.function", "tensorflow.compat.v1.function",
                            "tensorflow.compat.v2.function"});
}

/// The whole numbers in a definition, any of which may be the size of a dimension.
std::string numbers_in(const Node& definition) {
  std::vector<std::string> numbers;
  for (const Node* number : nodes_of_kind(definition, NodeKind::kInt))
    numbers.push_back(number->text);
  return cat("[", join(numbers, ", "), "]");
}

}  // namespace

std::optional<modules::ProgramOptions> search_for_examples(modules::ProgramOptions options,
                                                           const modules::Program& finished) {
  const modules::ProgramTotals totals = finished.totals();
  if (finished.ending() != modules::Ending::kFinished || totals.seconds > kLongestSnippet ||
      finished.mode().mode != modules::Mode::kTf2) {
    return std::nullopt;
  }
  const SourceFile& file = *finished.vm().sources()[0];
  const python::Symbols& symbols = python::Symbols::in(file);
  std::string wanted;
  for (const Node* definition : body_of(*file.root).children) {
    const bool is_class = definition->is(NodeKind::kClass);
    for (const Node* function : is_class ? body_of(*definition).children : Nodes{definition}) {
      if (!is_tf_function(symbols, *function) || is_mentioned(*file.root, *function)) continue;
      // These are called without being named.
      if (is_one_of(function->text, {"__call__", "call"}) &&
          is_mentioned(*file.root, *definition) && totals.traces > 0) {
        continue;
      }
      wanted += cat("('", is_class ? definition->text : "", "', '", function->text, "', ",
                    numbers_in(*definition), "), ");
    }
  }
  if (wanted.empty()) return std::nullopt;
  options.epilogue = cat("import _examples\n_examples.search(globals(), [", wanted, "])\n");
  options.observers.clear();
  options.limits.seconds = std::min(options.limits.seconds, totals.seconds + kSearchSeconds);
  options.limits.nodes = std::min(options.limits.nodes, totals.nodes + kSearchNodes);
  return options;
}

std::string examples_found(const modules::Program& search) {
  const std::string& output = search.standard_error();
  const size_t end = output.rfind(kAnswerMark);
  if (end == std::string::npos || end == 0) return "";
  const size_t begin = output.rfind(kAnswerMark, end - 1) + 1;
  return output.substr(begin, end - begin);
}

}  // namespace graphloop::advice
