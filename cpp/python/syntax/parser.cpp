// From text to tree: the layout scan, tree-sitter, lowering and validation, and the search for the
// line at fault when the grammar finds none of its rules.
#include <tree_sitter/api.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "python/syntax/layout.h"
#include "python/syntax/lowering.h"
#include "python/syntax/tree.h"
#include "python/syntax/validate.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace graphloop::python {
namespace {

using ConcreteTree = std::unique_ptr<TSTree, decltype(&ts_tree_delete)>;

class Grammar {
 public:
  Grammar() { ts_parser_set_language(parser_.get(), tree_sitter_python()); }
  ConcreteTree parse(std::string_view text) {
    return {ts_parser_parse_string(parser_.get(), nullptr, text.data(), text.size()),
            ts_tree_delete};
  }

 private:
  std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser_{ts_parser_new(), ts_parser_delete};
};

bool has_error(const ConcreteTree& tree) {
  return ts_node_has_error(ts_tree_root_node(tree.get()));
}

uint32_t first_error_offset(const ConcreteTree& tree) {
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
  uint32_t offset = 0;
  for (bool more = true; more;) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    if (ts_node_has_error(node)) {
      offset = ts_node_start_byte(node);
      more = ts_tree_cursor_goto_first_child(&cursor);
    } else {
      more = ts_tree_cursor_goto_next_sibling(&cursor);
    }
  }
  ts_tree_cursor_delete(&cursor);
  return offset;
}

// What must precede a line that starts with `word` for it to be a program.
std::string_view context_for(std::string_view word) {
  if (word == "elif" || word == "else") return "if 0: 0\n";
  if (word == "except" || word == "finally") return "try: 0\n";
  return word == "case" ? "match 0:\n " : "";
}

// Error recovery can blame a whole function for one slip. Parsing the logical lines one at a time
// finds the line itself.
std::optional<SyntaxFault> check_line(Grammar& grammar, const Layout& layout, LogicalLine line) {
  const std::string_view text =
      std::string_view(layout.plain).substr(line.begin, line.end - line.begin);
  const std::string_view word = text.substr(0, text.find_first_of(" :(["));
  const std::string_view before = word != "case" || text.ends_with(':') ? context_for(word) : "";
  const std::string_view after = text.starts_with('@') ? "\ndef f(): 0\n" : "\n";
  const ConcreteTree tree = grammar.parse(cat(before, text, after));
  if (!has_error(tree)) return std::nullopt;
  if (word == "case" && !has_error(grammar.parse(cat(context_for(word), text, "\n")))) {
    return std::nullopt;
  }
  if (word != "match" && !has_error(grammar.parse(cat(before, text, ": 0\n"))) &&
      has_error(grammar.parse(cat(word, " = 0\n")))) {
    return SyntaxFault{"SyntaxError", "expected ':'", 0, line.end - 1, line.end};
  }
  const uint32_t offset =
      std::max<uint32_t>(first_error_offset(tree), before.size()) - before.size();
  return SyntaxFault{"SyntaxError", "invalid syntax", 0,
                     std::min(line.begin + offset, line.end - 1), line.end};
}

void throw_first_bad_line(Grammar& grammar, const Layout& layout) {
  for (const LogicalLine line : layout.lines) {
    if (auto fault = check_line(grammar, layout, line)) throw std::move(*fault);
  }
}

// How far below a node its children lie. The items of a `with`, and the clauses of a comprehension,
// are siblings in the tree, but each is compiled within the one before it.
int levels_in(const Node& node) {
  using enum NodeKind;
  const bool nests = node.is(kWith) || (node.kind >= kListComp && node.kind <= kGenerator);
  return nests ? static_cast<int>(node.size()) - 1 : 1;
}

// Sets parents and lines, and bounds the depth, which chains such as `elif` add to.
void link_nodes(SourceFile& file, const Node& root, const LineTable& lines, int nesting) {
  std::vector<std::pair<const Node*, int>> waiting{{&root, 0}};
  while (!waiting.empty()) {
    const auto [next, depth] = waiting.back();
    waiting.pop_back();
    Node& node = file.nodes[next->id];
    if (depth > nesting) {
      throw SyntaxFault{"SyntaxError", "the code is nested too deeply", 0, node.begin, node.end,
                        Cause::kLimit};
    }
    node.line = lines.line_of(node.begin);
    node.end_line = node.end > node.begin ? lines.line_of(node.end - 1) : node.line;
    for (const Node* child : node.children) {
      if (child == nullptr) continue;
      file.nodes[child->id].parent = &node;
      waiting.emplace_back(child, depth + levels_in(node));
    }
  }
}

const Node* build_tree(SourceFile& file, const LineTable& lines, int nesting) {
  Grammar grammar;
  const Layout layout = scan_layout(file.text, nesting);
  if (layout.fault) {
    throw_first_bad_line(grammar, layout);
    throw SyntaxFault(*layout.fault);
  }
  const ConcreteTree tree = grammar.parse(layout.plain);
  if (has_error(tree)) {
    throw_first_bad_line(grammar, layout);
    const uint32_t offset = first_error_offset(tree);
    throw SyntaxFault{"SyntaxError", "invalid syntax", 0, offset, offset + 1};
  }
  const Node* root =
      Lowering(file, layout, nesting).module(Concrete(ts_tree_root_node(tree.get())));
  link_nodes(file, *root, lines, nesting);
  validate(*root);
  return root;
}

}  // namespace

std::unique_ptr<SourceFile> parse(std::string path, std::string text, int nesting) {
  auto file = std::make_unique<SourceFile>();
  file->path = std::move(path);
  file->text = std::move(text);
  const LineTable lines(file->text);
  try {
    file->root = build_tree(*file, lines, nesting);
  } catch (SyntaxFault& fault) {
    fault.end = std::min<size_t>(fault.end, file->text.size());
    fault.begin = std::min(fault.begin, fault.end);
    fault.line = lines.line_of(fault.begin);
    file->fault = std::move(fault);
    file->nodes.clear();
  }
  return file;
}

}  // namespace graphloop::python
