// Compiles `match`. Each subject and part of one sits in a slot, so a mismatch has no stack to
// undo.
#include "python/compiler/compiler.h"

namespace graphloop::python {

void Compiler::match_statement(const Node& node) {
  const int32_t subject = out_.new_slot();
  Label end;
  expression(node[0]);
  out_.emit(node, Op::kStoreLocal, subject);
  for (const Node* clause : Nodes(node.children).subspan(1)) {
    Label next;
    pattern((*clause)[0], subject, next);
    if (clause->children[1] != nullptr) {
      expression((*clause)[1]);
      out_.jump(*clause, Op::kJumpIfFalse, next);
    }
    block(&clause->last());
    out_.jump(*clause, Op::kJump, end);
    out_.bind(next);
  }
  out_.bind(end);
}

void Compiler::pattern(const Node& node, int32_t subject, Label& mismatch) {
  using enum NodeKind;
  if (node.is(kPatternAs) || node.is(kPatternStar)) {
    if (node.is(kPatternAs) && node.children[0] != nullptr) pattern(node[0], subject, mismatch);
    if (node.children.back() == nullptr) return;
    out_.emit(node, Op::kLoadLocal, subject);
    store(node.last());
  } else if (node.is(kPatternOr)) {
    Label matched;
    for (const Node* option : node.children) {
      Label next;
      pattern(*option, subject, next);
      out_.jump(node, Op::kJump, matched);
      out_.bind(next);
    }
    out_.jump(node, Op::kJump, mismatch);
    out_.bind(matched);
  } else if (node.is_expression()) {
    const bool singleton = node.is(kNone) || node.is(kTrue) || node.is(kFalse);
    out_.emit(node, Op::kLoadLocal, subject);
    expression(node);
    out_.emit(node, Op::kCompare,
              static_cast<int32_t>(singleton ? CompareOp::kIs : CompareOp::kEq));
    out_.jump(node, Op::kJumpIfFalse, mismatch);
  } else {
    destructure(node, subject, mismatch);
  }
}

// An intrinsic takes the subject apart into a tuple, or gives None.
void Compiler::destructure(const Node& node, int32_t subject, Label& mismatch) {
  const int32_t depth = out_.depth();
  const int32_t parts = out_.new_slot();
  out_.emit(node, Op::kLoadLocal, subject);
  const std::vector<const Node*> patterns = pattern_operands(node);
  out_.intrinsic(node,
                 node.is(NodeKind::kPatternSequence)  ? Intrinsic::kMatchSequence
                 : node.is(NodeKind::kPatternMapping) ? Intrinsic::kMatchMapping
                                                      : Intrinsic::kMatchClass,
                 out_.depth() - depth);
  out_.emit(node, Op::kCopy, 1);
  out_.emit(node, Op::kStoreLocal, parts);
  out_.constant(node, Value::none());
  out_.emit(node, Op::kCompare, static_cast<int32_t>(CompareOp::kIs));
  out_.jump(node, Op::kJumpIfTrue, mismatch);
  const int32_t part = out_.new_slot();
  for (size_t i = 0; i < patterns.size(); ++i) {
    out_.emit(node, Op::kLoadLocal, parts);
    out_.constant(node, Value::integer(static_cast<int64_t>(i)));
    out_.emit(node, Op::kLoadItem);
    out_.emit(node, Op::kStoreLocal, part);
    pattern(*patterns[i], part, mismatch);
  }
}

// Emits the intrinsic's other arguments, and returns the patterns for the parts that it gives.
std::vector<const Node*> Compiler::pattern_operands(const Node& node) {
  using enum NodeKind;
  const Nodes items = Nodes(node.children).subspan(node.is(kPatternClass) ? 1 : 0);
  int64_t leading = 0;
  for (const Node* item : items) {
    if (item->is(kPatternStar) || item->is(kKeyword)) break;
    ++leading;
  }
  if (node.is(kPatternClass)) expression(node[0]);
  if (!node.is(kPatternMapping)) out_.constant(node, Value::integer(leading));
  if (node.is(kPatternSequence)) {
    out_.constant(node, Value::integer(static_cast<int64_t>(items.size()) - leading - 1));
  }
  std::vector<const Node*> patterns;
  for (const Node* item : items) {
    if (item->is(kPair)) expression((*item)[0]);
    if (item->is(kKeyword)) out_.text(node, item->text);
    patterns.push_back(item->is(kPair) || item->is(kKeyword) ? &item->last() : item);
  }
  return patterns;
}

}  // namespace graphloop::python
