// A node is its kind, then its `op` and its text if it has them, then its children and an end mark.
// Text ends in a byte that UTF-8 never has. Marks compress better than counts and lengths do.
#include "python/syntax/packed.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace graphloop::python {
namespace {

constexpr char kNoChild = '\xFC';
constexpr char kOpFollows = '\xFD';
constexpr char kEndOfChildren = '\xFE';
constexpr char kEndOfText = '\xFF';
constexpr uint8_t kHasText = 0x80;
static_assert(static_cast<uint8_t>(NodeKind::kPatternClass) + kHasText <
              static_cast<uint8_t>(kNoChild));

bool is_leaf(NodeKind kind) { return kind <= NodeKind::kBytes; }

bool is_docstring(const Node& node) {
  return node.is(NodeKind::kExpression) && node[0].is(NodeKind::kStr);
}

bool refers_to(const Node* node, const std::string& name) {
  if (node == nullptr) return false;
  if (node->is(NodeKind::kName)) return node->text == name;
  return std::ranges::any_of(node->children,
                             [&](const Node* each) { return refers_to(each, name); });
}

// Annotations are left out, so an import that only they use would load its module for nothing.
bool serves_only_annotations(const Node& statement, const Node& block) {
  if (!statement.is(NodeKind::kImportFrom)) return false;
  if (statement.text != "typing" && statement.text != "collections.abc") return false;
  return std::ranges::none_of(statement.children, [&](const Node* alias) {
    const bool is_renamed = alias->size() > 0 && alias->children[0] != nullptr;
    return is_renamed || refers_to(&block, alias->text);
  });
}

void pack_node(const Node* node, std::string& out) {
  if (node == nullptr) return out.push_back(kNoChild);
  if (node->op != 0) out += {kOpFollows, static_cast<char>(node->op)};
  const bool has_text = !node->text.empty() && !node->is(NodeKind::kAnnAssign);
  out.push_back(static_cast<char>(static_cast<uint8_t>(node->kind) | (has_text ? kHasText : 0U)));
  if (has_text) {
    if (node->text.find(kEndOfText) != std::string::npos) {
      throw Error("ValueError", cat("line ", node->line, ": a literal cannot hold the byte 0xFF"));
    }
    out += node->text + kEndOfText;
  }
  if (is_leaf(node->kind)) return;
  for (size_t i = 0; i < node->size(); ++i) {
    const Node* child = node->children[i];
    if (node->is(NodeKind::kBlock) && is_docstring(*child)) continue;
    if (node->is(NodeKind::kBlock) && serves_only_annotations(*child, *node)) continue;
    pack_node(node->is(NodeKind::kParameter) && i == 1 ? nullptr : child, out);
  }
  out.push_back(kEndOfChildren);
}

class Unpacker {
 public:
  Unpacker(SourceFile& file, std::string_view bytes) : file_(file), rest_(bytes) {}

  const Node* read(const Node* parent) {
    if (take(kNoChild)) return nullptr;
    Node& node = file_.nodes.emplace_back();
    node.id = file_.nodes.size() - 1;
    node.parent = parent;
    if (take(kOpFollows)) node.op = next();
    const uint8_t head = next();
    node.kind = static_cast<NodeKind>(head & (kHasText - 1U));
    if (head >= kHasText) read_text(node.text);
    while (!is_leaf(node.kind) && !take(kEndOfChildren)) node.children.push_back(read(&node));
    return &node;
  }

 private:
  uint8_t next() {
    const auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  bool take(char mark) {
    const bool is_there = rest_.front() == mark;
    if (is_there) rest_.remove_prefix(1);
    return is_there;
  }

  void read_text(std::string& text) {
    const size_t length = rest_.find(kEndOfText);
    text = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
  }

  SourceFile& file_;
  std::string_view rest_;
};

}  // namespace

std::string pack(const Node& module) {
  std::string bytes;
  pack_node(&module, bytes);
  return bytes;
}

std::unique_ptr<SourceFile> unpack(std::string path, std::string_view bytes) {
  auto file = std::make_unique<SourceFile>();
  file->path = std::move(path);
  file->root = Unpacker(*file, bytes).read(nullptr);
  return file;
}

}  // namespace graphloop::python
