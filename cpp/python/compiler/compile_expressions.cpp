// Compiles expressions. Each leaves one value on the stack.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "python/compiler/compiler.h"
#include "python/object/library.h"
#include "python/object/protocol.h"
#include "python/vm/vm.h"

namespace graphloop::python {
namespace {

bool has_kind(std::span<const Node* const> nodes, NodeKind kind) {
  return std::any_of(nodes.begin(), nodes.end(), [&](const Node* node) { return node->is(kind); });
}

bool has_unpacking(std::span<const Node* const> arguments) {
  return has_kind(arguments, NodeKind::kStarred) || has_kind(arguments, NodeKind::kDoubleStarred);
}

}  // namespace

void Compiler::expression(const Node& node) {
  if (literal(node)) return;
  operation(node);
  probe(node);
}

void Compiler::expression_or_none(const Node& at, const Node* node) {
  if (node != nullptr) return expression(*node);
  out_.constant(at, Value::none());
}

bool Compiler::literal(const Node& node) {
  using enum NodeKind;
  switch (node.kind) {
    case kNone: out_.constant(node, Value::none()); return true;
    case kTrue:
    case kFalse: out_.constant(node, Value::boolean(node.is(kTrue))); return true;
    case kEllipsis: out_.constant(node, vm_.ellipsis()); return true;
    case kInt:
    case kFloat:
    case kImaginary:
      out_.constant(node, number(node, false));
      if (node.is(kImaginary)) out_.intrinsic(node, Intrinsic::kImaginary, 1);
      return true;
    case kStr: out_.text(node, node.text); return true;
    case kBytes: out_.constant(node, vm_.bytes(node.text)); return true;
    case kUnary:
      if (probing_ || node.unary_op() != UnaryOp::kNeg) return false;
      if (!node[0].is(kInt) && !node[0].is(kFloat)) return false;
      out_.constant(node, number(node[0], true));
      return true;
    default: return false;
  }
}

Value Compiler::number(const Node& node, bool negated) {
  if (!node.is(NodeKind::kInt)) {
    const double value = std::strtod(node.text.c_str(), nullptr);
    return Value::real(negated ? -value : value);
  }
  std::string_view digits = node.text;
  const int base = digits.starts_with("0x")   ? 16
                   : digits.starts_with("0o") ? 8
                   : digits.starts_with("0b") ? 2
                                              : 10;
  if (base != 10) digits.remove_prefix(2);
  int64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ec ==
      std::errc()) {
    return Value::integer(negated ? -value : value);
  }
  const Value big = parse_big_int(vm_, digits, base);
  return negated ? big_binary(vm_, BinaryOp::kSub, Value::integer(0), big) : big;
}

void Compiler::operation(const Node& node) {
  using enum NodeKind;
  switch (node.kind) {
    case kName: return access(node, node.text, Access::kLoad);
    case kAttribute:
      expression(node[0]);
      return out_.emit(node, Op::kLoadAttr, member_index(node.text));
    case kSubscript:
      expression(node[0]);
      expression(node[1]);
      return out_.emit(node, Op::kLoadItem);
    case kSlice:
      for (const Node* bound : node.children) expression_or_none(node, bound);
      return out_.intrinsic(node, Intrinsic::kBuildSlice, 3);
    case kCall: return call(node);
    case kUnary: expression(node[0]); return out_.emit(node, Op::kUnary, node.op);
    case kBinary: expression(node[0]); return binary(node, Op::kBinary);
    case kCompare: return comparison(node);
    case kNot: expression(node[0]); return out_.emit(node, Op::kNot, 0, options_.staged);
    case kAnd:
    case kOr: return short_circuit(node, node.size(), [&](size_t i) { expression(node[i]); });
    case kConditional: return conditional(node);
    case kNamed:
      expression(node[1]);
      out_.emit(node, Op::kCopy, 1);
      return store(node[0]);
    case kFString: return formatted_string(node);
    case kDict: return dict_of(node, node.children, Intrinsic::kMergeDict);
    case kLambda: return make_function(node);
    case kListComp:
    case kSetComp:
    case kDictComp: return comprehension(node);
    case kGenerator:
      make_function(node);
      expression(node[1][1]);
      out_.emit(node, Op::kIterate);
      return out_.call(node, 1);
    case kYield: expression_or_none(node, node.children[0]); return out_.emit(node, Op::kYield);
    case kYieldFrom: return yield_from(node);
    default: return sequence(node);
  }
}

// With the left operand on the stack.
void Compiler::binary(const Node& node, Op op) {
  expression(node[1]);
  out_.emit(node, op, node.op,
            unit_.file->classic_division && node.binary_op() == BinaryOp::kTrueDiv);
}

void Compiler::sequence(const Node& node) {
  if (node.is(NodeKind::kTuple) && !has_unpacking(node.children)) {
    for (const Node* item : node.children) expression(*item);
    return out_.emit(node, Op::kBuildTuple, static_cast<int32_t>(node.size()));
  }
  list_of(node, node.children, 0);
  if (node.is(NodeKind::kTuple)) out_.intrinsic(node, Intrinsic::kToTuple, 1);
  if (node.is(NodeKind::kSet)) out_.intrinsic(node, Intrinsic::kToSet, 1);
}

// The first `leading` items are on the stack already.
void Compiler::list_of(const Node& at, Nodes items, size_t leading) {
  size_t plain = 0;
  for (; plain < items.size() && !items[plain]->is(NodeKind::kStarred); ++plain) {
    expression(*items[plain]);
  }
  out_.emit(at, Op::kBuildList, static_cast<int32_t>(leading + plain));
  for (const Node* item : items.subspan(plain)) {
    if (item->is(NodeKind::kStarred)) {
      expression((*item)[0]);
      out_.intrinsic(at, Intrinsic::kExtend, 2);
    } else {
      expression(*item);
      out_.emit(at, Op::kAppend, 1);
    }
  }
}

// Of kPair, kKeyword and kDoubleStarred items.
void Compiler::dict_of(const Node& at, Nodes items, Intrinsic merge) {
  size_t next = 0;
  const auto run_of_pairs = [&] {
    const size_t first = next;
    for (; next < items.size() && !items[next]->is(NodeKind::kDoubleStarred); ++next) {
      if (items[next]->is(NodeKind::kKeyword)) out_.text(at, items[next]->text);
      for (const Node* part : items[next]->children) expression(*part);
    }
    out_.intrinsic(at, Intrinsic::kBuildDict, 2 * (next - first));
  };
  run_of_pairs();
  while (next < items.size()) {
    if (items[next]->is(NodeKind::kDoubleStarred)) {
      expression((*items[next++])[0]);
    } else {
      run_of_pairs();
    }
    out_.intrinsic(at, merge, 2);
  }
}

void Compiler::call(const Node& node) {
  if (implicit_super(node)) return;
  const Node& callee = node[0];
  const Nodes arguments = Nodes(node.children).subspan(1);
  if (callee.is(NodeKind::kAttribute) && !probing_ && !has_unpacking(arguments)) {
    expression(callee[0]);
    out_.emit(callee, Op::kLoadMethod, member_index(callee.text));
    return call_with(node, arguments, 0, kAfterLoadMethod | (options_.staged ? kInterceptable : 0));
  }
  expression(callee);
  call_with(node, arguments, 0, options_.staged ? kInterceptable : 0);
}

// In a method, `super()` means `super(__class__, self)`.
bool Compiler::implicit_super(const Node& node) {
  if (node.size() != 1 || !node[0].is(NodeKind::kName) || node[0].text != "super" ||
      unit_.scope->kind != Scope::Kind::kFunction || unit_.signature.positional == 0 ||
      scope_->find(kClassVariable) == nullptr) {
    return false;
  }
  expression(node[0]);
  access(node, kClassVariable, Access::kLoad);
  access(node, unit_.slot_names[0], Access::kLoad);
  out_.call(node, 2);
  return true;
}

// With the callee and the first `leading` arguments on the stack.
void Compiler::call_with(const Node& at, Nodes arguments, size_t leading, uint8_t flags) {
  if (has_unpacking(arguments)) {
    std::vector<const Node*> positional;
    std::vector<const Node*> named;
    for (const Node* argument : arguments) {
      const bool is_named =
          argument->is(NodeKind::kKeyword) || argument->is(NodeKind::kDoubleStarred);
      (is_named ? named : positional).push_back(argument);
    }
    list_of(at, positional, leading);
    dict_of(at, named, Intrinsic::kMergeKeywords);
    return out_.emit(at, Op::kCallUnpacked, 0, flags);
  }
  std::vector<Value> keywords;
  for (const Node* argument : arguments) {
    if (argument->is(NodeKind::kKeyword)) keywords.emplace_back(&vm_.intern(argument->text));
    expression(argument->is(NodeKind::kKeyword) ? (*argument)[0] : *argument);
  }
  out_.call(at, leading + arguments.size(), std::move(keywords), flags);
}

// `a < b < c` is `a < b and b < c`. The plain form evaluates `b` once; the staged one twice, as
// AutoGraph does.
void Compiler::comparison(const Node& node) {
  const size_t count = node.size() - 1;
  const int32_t middle = count > 1 && !options_.staged ? out_.new_slot() : -1;
  short_circuit(node, count, [&](size_t i) {
    if (i > 0 && middle >= 0) {
      out_.emit(node, Op::kLoadLocal, middle);
    } else {
      expression(node[i]);
    }
    expression(node[i + 1]);
    if (i + 1 < count && middle >= 0) {
      out_.emit(node, Op::kCopy, 1);
      out_.emit(node, Op::kStoreLocal, middle);
    }
    out_.emit(node, Op::kCompare, static_cast<int32_t>(node.compare_op(i)));
  });
}

void Compiler::formatted_string(const Node& node) {
  for (const Node* piece : node.children) {
    if (literal(*piece)) continue;
    expression((*piece)[0]);
    out_.constant(*piece, Value::integer(piece->op));
    expression_or_none(*piece, piece->children[1]);
    out_.intrinsic(*piece, Intrinsic::kFormatField, 3);
  }
  if (node.size() != 1) out_.intrinsic(node, Intrinsic::kJoinStrings, node.size());
}

void Compiler::comprehension(const Node& node) {
  if (node.is(NodeKind::kDictComp)) {
    out_.intrinsic(node, Intrinsic::kBuildDict, 0);
  } else {
    out_.emit(node, Op::kBuildList, 0);
  }
  expression(node[1][1]);
  Scope* const outer = std::exchange(scope_, &unit_.table->scope_of(node));
  for (const auto& [name, variable] : scope_->variables) {
    if (variable.captured) out_.emit(node, Op::kMakeCell, variable.slot);
  }
  comprehension_clause(node, 1);
  for (const auto& [name, variable] : scope_->variables) {
    out_.emit(node, Op::kDeleteLocal, variable.slot, true);
  }
  scope_ = outer;
  if (node.is(NodeKind::kSetComp)) out_.intrinsic(node, Intrinsic::kToSet, 1);
}

// The first clause's iterable is on the stack already. Beneath the iterators is the result.
void Compiler::comprehension_clause(const Node& node, size_t index) {
  if (index == node.size()) {
    const auto iterators = static_cast<int32_t>(node.size() - 1);
    const Node& item = node[0];
    if (node.is(NodeKind::kDictComp)) {
      expression(item[0]);
      expression(item[1]);
      out_.emit(item, Op::kCopy, iterators + 3);
      out_.emit(item, Op::kSwap, 2);
      out_.emit(item, Op::kSwap, 3);
      return out_.emit(item, Op::kStoreItem);
    }
    expression(item);
    if (!node.is(NodeKind::kGenerator)) return out_.emit(item, Op::kAppend, iterators + 1);
    out_.emit(item, Op::kYield);
    return out_.emit(item, Op::kPop);
  }
  const Node& clause = node[index];
  if (index > 1) expression(clause[1]);
  Label top;
  Label next;
  Label exit;
  loop_op(clause, Op::kLoopEnter, true);
  out_.emit(clause, Op::kIterate);
  out_.bind(top);
  out_.jump(clause, Op::kForNext, exit);
  store(clause[0]);
  begin_turn(clause, exit);
  for (const Node* condition : Nodes(clause.children).subspan(2)) {
    expression(*condition);
    out_.jump(*condition, Op::kJumpIfFalse, next);
  }
  comprehension_clause(node, index + 1);
  out_.bind(next);
  end_turn(clause, top);
  out_.bind(exit);
  leave_loop(clause);
}

void Compiler::yield_from(const Node& node) {
  Label send;
  Label yield;
  Label thrown;
  Label done;
  expression(node[0]);
  out_.emit(node, Op::kIterate);
  out_.constant(node, Value::none());
  out_.bind(send);
  out_.jump(node, Op::kSend, done);
  out_.bind(yield);
  out_.jump(node, Op::kPushHandler, thrown, kDropsTop);
  out_.emit(node, Op::kYield);
  out_.emit(node, Op::kPopHandler);
  out_.jump(node, Op::kJump, send);
  out_.bind(thrown);
  out_.jump(node, Op::kThrow, done);
  out_.jump(node, Op::kJump, yield);
  out_.bind(done);
  out_.emit(node, Op::kSwap, 2);
  out_.emit(node, Op::kPop);
}

}  // namespace graphloop::python
