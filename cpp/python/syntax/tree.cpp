// Prints a syntax tree.
#include "python/syntax/tree.h"

#include "base/text.h"

namespace graphloop::python {

std::string_view kind_name(NodeKind kind) {
  std::string_view names =
      "Name None True False Ellipsis Int Float Imaginary Str Bytes FString Field Tuple List Set "
      "Dict Pair Starred DoubleStarred Attribute Subscript Slice Call Keyword Unary Binary Compare "
      "Not And Or Conditional Named Lambda ListComp SetComp DictComp Generator CompFor Yield "
      "YieldFrom Expression Assign AugAssign AnnAssign Delete Pass Break Continue Return Raise "
      "Assert Print Global Nonlocal Import ImportFrom If While For Try With Match Function Class "
      "Module Block Alias Except WithItem Parameters Parameter Arguments Case PatternAs PatternOr "
      "PatternSequence PatternStar PatternMapping PatternClass";
  for (int i = 0; i < static_cast<int>(kind); ++i) names.remove_prefix(names.find(' ') + 1);
  return names.substr(0, names.find(' '));
}

std::string dump(const Node& node) {
  using enum NodeKind;
  if (node.is(kName) || node.is(kInt) || node.is(kFloat)) return node.text;
  if (node.is(kStr)) return cat("'", node.text, "'");
  std::string text = cat("(", kind_name(node.kind));
  if (node.is(kBinary) || node.is(kAugAssign)) {
    text += symbol(node.binary_op());
  } else if (node.is(kUnary)) {
    text += symbol(node.unary_op());
  } else if (node.is(kCompare)) {
    for (size_t i = 0; i + 1 < node.size(); ++i) text += cat(" ", symbol(node.compare_op(i)));
  } else if (!node.text.empty()) {
    text += cat(" ", node.text);
  }
  for (const Node* child : node.children) text += cat(" ", child != nullptr ? dump(*child) : "-");
  return text + ")";
}

}  // namespace graphloop::python
