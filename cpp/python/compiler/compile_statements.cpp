// Compiles simple statements, `try` and `with`, and the jumps that leave them.
#include <algorithm>

#include "python/compiler/compiler.h"
#include "python/object/type.h"
#include "python/vm/vm.h"

namespace graphloop::python {

void Compiler::block(const Node* node) {
  if (node == nullptr) return;
  for (const Node* child : node->children) statement(*child);
}

void Compiler::statement(const Node& node) {
  using enum NodeKind;
  switch (node.kind) {
    case kExpression:
      if (node[0].is(kStr)) return;
      expression(node[0]);
      return out_.emit(node, Op::kPop);
    case kAssign:
      expression(node.last());
      for (size_t i = 0; i + 1 < node.size(); ++i) {
        if (i + 2 < node.size()) out_.emit(node, Op::kCopy, 1);
        store(node[i]);
      }
      return;
    case kAugAssign: return augmented_assignment(node);
    case kAnnAssign: return annotated_assignment(node);
    case kDelete:
      for (const Node* target : node.children) remove(*target);
      return;
    case kBreak:
    case kContinue: return loop_jump(node);
    case kReturn: return return_statement(node);
    case kRaise: {
      int32_t operands = 0;
      for (; operands < 2 && node.children[operands] != nullptr; ++operands) {
        expression(node[operands]);
      }
      return out_.emit(node, operands == 0 ? Op::kReraise : Op::kRaise, operands);
    }
    case kAssert: return assert_statement(node);
    case kPrint:
      out_.text(node, node.op != 0 ? " " : "\n");
      for (const Node* child : node.children) expression_or_none(node, child);
      out_.intrinsic(node, Intrinsic::kPrint, node.size() + 1);
      return out_.emit(node, Op::kPop);
    case kImport:
    case kImportFrom: return import_statement(node);
    case kIf: return if_statement(node);
    case kWhile: return while_statement(node);
    case kFor: return for_statement(node);
    case kTry: return try_statement(node);
    case kWith: return with_statement(node, 0);
    case kMatch: return match_statement(node);
    case kFunction:
    case kClass: return definition(node);
    default:  // `pass`, `global` and `nonlocal`.
      return;
  }
}

void Compiler::augmented_assignment(const Node& node) {
  const Node& target = node[0];
  const auto operate = [&] {
    probe(target);
    binary(node, Op::kInplace);
    probe(node);
  };
  if (target.is(NodeKind::kName)) {
    access(target, target.text, Access::kLoad);
    operate();
    access(target, target.text, Access::kStore);
  } else if (target.is(NodeKind::kAttribute)) {
    expression(target[0]);
    out_.emit(target, Op::kCopy, 1);
    out_.emit(target, Op::kLoadAttr, member_index(target.text));
    operate();
    out_.emit(target, Op::kSwap, 2);
    out_.emit(target, Op::kStoreAttr, member_index(target.text));
  } else {
    expression(target[0]);
    expression(target[1]);
    out_.emit(target, Op::kCopy, 2);
    out_.emit(target, Op::kCopy, 2);
    out_.emit(target, Op::kLoadItem);
    operate();
    out_.emit(target, Op::kSwap, 3);
    out_.emit(target, Op::kSwap, 2);
    out_.emit(target, Op::kStoreItem);
  }
}

// Annotations are never evaluated. A class keeps their text, as under `from __future__ import
// annotations`.
void Compiler::annotated_assignment(const Node& node) {
  if (node.children[1] != nullptr) {
    expression(node[1]);
    store(node[0]);
  }
  if (scope_->kind != Scope::Kind::kClass || !node[0].is(NodeKind::kName)) return;
  out_.emit(node, Op::kLoadLocal, 0);
  out_.text(node, node[0].text);
  out_.text(node, node.text);
  out_.intrinsic(node, Intrinsic::kAnnotate, 3);
  out_.emit(node, Op::kPop);
}

void Compiler::assert_statement(const Node& node) {
  Label holds;
  expression(node[0]);
  out_.jump(node, Op::kJumpIfTrue, holds);
  out_.constant(node, vm_.exception_class("AssertionError"));
  if (node.children[1] != nullptr) {
    expression(node[1]);
    out_.call(node, 1);
  }
  out_.emit(node, Op::kRaise, 1);
  out_.bind(holds);
}

void Compiler::import_statement(const Node& node) {
  const auto import = [&](std::string_view name, bool innermost) {
    out_.text(node, name);
    out_.constant(node, Value::boolean(innermost));
    out_.intrinsic(node, Intrinsic::kImport, 2);
  };
  if (node.is(NodeKind::kImport)) {
    for (const Node* alias : node.children) {
      import(alias->text, alias->children[0] != nullptr);
      access(*alias, imported_name(*alias), Access::kStore);
    }
    return;
  }
  if (node.text == "__future__") return;
  import(node.text, true);
  if (node[0].text == "*") {
    out_.intrinsic(node, Intrinsic::kImportAll, 1);
  } else {
    for (const Node* alias : node.children) {
      out_.emit(node, Op::kCopy, 1);
      out_.text(node, alias->text);
      out_.intrinsic(node, Intrinsic::kImportFrom, 2);
      access(*alias, imported_name(*alias), Access::kStore);
    }
  }
  out_.emit(node, Op::kPop);
}

void Compiler::return_statement(const Node& node) {
  const int32_t depth = out_.depth();
  const Node* value = node.children[0];
  if (value != nullptr && value->is(NodeKind::kName) && value->text == flagged_.result) {
    Label bound;
    access(node, value->text, Access::kLoad, /*quiet=*/true);
    out_.jump_unless_top_is(node, options_.undefined, bound);
    out_.constant(node, Value::none());
    out_.emit(node, Op::kReturn);
    out_.bind(bound);
  } else {
    expression_or_none(node, value);
  }
  const auto needs_code = [](const Enclosure& e) { return e.kind != Enclosure::Kind::kLoop; };
  if (std::any_of(enclosures_.begin(), enclosures_.end(), needs_code)) {
    const int32_t result = out_.new_slot();
    out_.emit(node, Op::kStoreLocal, result);
    for (size_t i = enclosures_.size(); i-- > 0;) wind_up(i);
    out_.emit(node, Op::kLoadLocal, result);
  }
  out_.emit(node, Op::kReturn);
  out_.set_depth(depth);
}

void Compiler::loop_jump(const Node& node) {
  const int32_t depth = out_.depth();
  size_t index = enclosures_.size() - 1;
  for (; enclosures_[index].kind != Enclosure::Kind::kLoop; --index) wind_up(index);
  const Enclosure loop = enclosures_[index];
  if (node.is(NodeKind::kBreak)) wind_up(index);
  out_.jump(node, Op::kJump, node.is(NodeKind::kBreak) ? *loop.on_break : *loop.on_continue);
  out_.set_depth(depth);
}

// Emits what leaving an enclosure takes, when no exception is the cause.
void Compiler::wind_up(size_t index) {
  const Enclosure enclosure = enclosures_[index];
  const Node& node = *enclosure.node;
  switch (enclosure.kind) {
    case Enclosure::Kind::kLoop: return leave_loop(node);
    case Enclosure::Kind::kTryBody: return out_.emit(node, Op::kPopHandler);
    case Enclosure::Kind::kFinally: {
      out_.emit(node, Op::kPopHandler);
      const std::vector<Enclosure> all = enclosures_;
      enclosures_.resize(index);
      block(&node[2]);
      enclosures_ = all;
      return;
    }
    case Enclosure::Kind::kWith:
      out_.emit(node, Op::kPopHandler);
      for (int i = 0; i < 3; ++i) out_.constant(node, Value::none());
      out_.call(node, 3);
      return out_.emit(node, Op::kPop);
    case Enclosure::Kind::kHandler:
      if (node.is(NodeKind::kExcept) && node.children[1] != nullptr) {
        access(node, node[1].text, Access::kDelete, /*quiet=*/true);
      }
      return out_.emit(node, Op::kEndHandling);
  }
}

// Emits the inside of an enclosure, and its ordinary exit.
void Compiler::enclosed(const Enclosure& enclosure, const Emitter& emit) {
  enclosures_.push_back(enclosure);
  emit();
  wind_up(enclosures_.size() - 1);
  enclosures_.pop_back();
}

void Compiler::try_statement(const Node& node) {
  if (node.children[2] == nullptr) return try_except(node);
  Label raised;
  Label end;
  out_.jump(node, Op::kPushHandler, raised);
  enclosed({Enclosure::Kind::kFinally, &node},
           [&] { node.size() > 3 ? try_except(node) : block(&node[0]); });
  out_.jump(node, Op::kJump, end);
  out_.bind(raised);
  enclosures_.push_back({Enclosure::Kind::kHandler, &node});
  block(&node[2]);
  enclosures_.pop_back();
  out_.emit(node, Op::kReraise);
  out_.bind(end);
}

void Compiler::try_except(const Node& node) {
  Label raised;
  Label end;
  out_.jump(node, Op::kPushHandler, raised, kHasExceptClause);
  enclosed({Enclosure::Kind::kTryBody, &node}, [&] { block(&node[0]); });
  block(node.children[1]);
  out_.jump(node, Op::kJump, end);
  out_.bind(raised);
  for (const Node* clause : Nodes(node.children).subspan(3)) {
    Label next;
    if (clause->children[0] != nullptr) {
      expression((*clause)[0]);
      out_.intrinsic(*clause, Intrinsic::kExceptionMatches, 1);
      out_.jump(*clause, Op::kJumpIfFalse, next);
    }
    if (clause->children[1] != nullptr) {
      out_.intrinsic(*clause, Intrinsic::kHandledException, 0);
      store((*clause)[1]);
    }
    enclosed({Enclosure::Kind::kHandler, clause}, [&] { block(&clause->last()); });
    out_.jump(*clause, Op::kJump, end);
    out_.bind(next);
  }
  out_.emit(node, Op::kReraise);
  out_.bind(end);
}

// The bound `__exit__` stays on the stack while the body runs.
void Compiler::with_statement(const Node& node, size_t item) {
  if (item + 1 == node.size()) return block(&node.last());
  const Node& at = node[item];
  Label raised;
  Label suppressed;
  Label end;
  expression(at[0]);
  out_.emit(at, Op::kCopy, 1);
  for (const Special method : {Special::kEnter, Special::kExit}) {
    out_.constant(at, Value::integer(static_cast<int>(method)));
    out_.intrinsic(at, Intrinsic::kContextMethod, 2);
    out_.emit(at, Op::kSwap, 2);
  }
  out_.call(at, 0);
  out_.jump(at, Op::kPushHandler, raised, kDropsTop);
  enclosed({Enclosure::Kind::kWith, &at}, [&] {
    at.children[1] != nullptr ? store(at[1]) : out_.emit(at, Op::kPop);
    with_statement(node, item + 1);
  });
  out_.jump(at, Op::kJump, end);
  out_.bind(raised);
  out_.intrinsic(at, Intrinsic::kExitWithException, 1);
  out_.jump(at, Op::kJumpIfTrue, suppressed);
  out_.emit(at, Op::kReraise);
  out_.bind(suppressed);
  out_.emit(at, Op::kEndHandling);
  out_.bind(end);
}

}  // namespace graphloop::python
