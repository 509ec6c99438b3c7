// Lowers statements, Python 2's forms among them.
#include <algorithm>

#include "python/syntax/lowering.h"

namespace graphloop::python {

Node* Lowering::statement(Concrete from) {
  using enum NodeKind;
  static constexpr Rule kRules[] = {
      {"expression_statement", &Lowering::expression_statement, kExpression},
      {"return_statement", &Lowering::simple, kReturn},
      {"if_statement", &Lowering::if_statement, kIf},
      {"function_definition", &Lowering::definition, kFunction},
      {"class_definition", &Lowering::definition, kClass},
      {"decorated_definition", &Lowering::decorated, kFunction},
      {"for_statement", &Lowering::loop, kFor},
      {"while_statement", &Lowering::loop, kWhile},
      {"with_statement", &Lowering::with_statement, kWith},
      {"try_statement", &Lowering::try_statement, kTry},
      {"raise_statement", &Lowering::raise_statement, kRaise},
      {"import_statement", &Lowering::import_statement, kImport},
      {"import_from_statement", &Lowering::import_statement, kImportFrom},
      {"future_import_statement", &Lowering::import_statement, kImportFrom},
      {"pass_statement", &Lowering::leaf, kPass},
      {"break_statement", &Lowering::leaf, kBreak},
      {"continue_statement", &Lowering::leaf, kContinue},
      {"assert_statement", &Lowering::simple, kAssert},
      {"delete_statement", &Lowering::delete_statement, kDelete},
      {"global_statement", &Lowering::each_part, kGlobal},
      {"nonlocal_statement", &Lowering::each_part, kNonlocal},
      {"print_statement", &Lowering::print_statement, kPrint},
      {"match_statement", &Lowering::match_statement, kMatch},
  };
  note_line_start(from);
  Node* node = apply(kRules, from);
  // The grammar's blocks take in the blank lines after them.
  uint32_t block_end = 0;
  for (const Node* child : node->children) {
    if (child != nullptr && (child->is(kBlock) || child->is(kExcept) || child->is(kCase))) {
      block_end = std::max(block_end, child->end);
    }
  }
  if (block_end != 0) node->end = block_end;
  return node;
}

Node* Lowering::block(Concrete from) {
  Node* node = make(NodeKind::kBlock, from);
  for (const Concrete part : from.parts()) node->children.push_back(statement(part));
  if (!node->children.empty()) {
    node->begin = from.first_part().begin();
    node->end = node->last().end;
  } else if (from.type() != "module") {
    fail(from);
  }
  return node;
}

// The body of an `else`, `elif`, `except`, `finally` or `case`.
Node* Lowering::clause_block(Concrete clause) {
  if (!clause) return nullptr;
  note_line_start(clause);
  return block(clause.parts().back());
}

Node* Lowering::expression_statement(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  if (parts[0].type().ends_with("assignment")) return assignment(parts[0]);
  return make(kind, from, {tuple_or_single(from, parts, from.has_token(","))});
}

Node* Lowering::assignment(Concrete from) {
  Node* node = make(NodeKind::kAssign, from, {expression(from.field("left"))});
  Concrete right = from.field("right");
  if (const Concrete op = from.field("operator")) {
    node->kind = NodeKind::kAugAssign;
    node->op = binary_op(op, op.type().substr(0, op.type().size() - 1));
  } else if (const Concrete annotation = from.field("type")) {
    node->kind = NodeKind::kAnnAssign;
    node->text = text_of(annotation);
  } else {
    for (; right.type() == "assignment" && !right.field("type"); right = right.field("right")) {
      node->children.push_back(expression(right.field("left")));
    }
  }
  node->children.push_back(optional_expression(right));
  return node;
}

// `return` and `assert`, whose last child may be left out.
Node* Lowering::simple(Concrete from, NodeKind kind) {
  Node* node = each_part(from, kind);
  const size_t children = kind == NodeKind::kAssert ? 2 : 1;
  if (node->size() > children) fail(from);
  node->children.resize(children);
  return node;
}

Node* Lowering::delete_statement(Concrete from, NodeKind kind) {
  const Concrete targets = from.first_part();
  Node* node = each_part(targets.type() == "expression_list" ? targets : from, kind);
  node->begin = from.begin();
  return node;
}

Node* Lowering::raise_statement(Concrete from, NodeKind kind) {
  const Concrete raised = from.first_part();
  const Concrete cause = from.field("cause");
  if (cause && cause.begin() == raised.begin()) fail(from);
  Node* exception = optional_expression(raised);
  if (raised && raised.type() == "expression_list") {
    // Python 2's `raise ValueError, "why"`.
    if (exception->size() != 2) fail(raised);
    exception->kind = NodeKind::kCall;
  }
  return make(kind, from, {exception, optional_expression(cause)});
}

Node* Lowering::print_statement(Concrete from, NodeKind kind) {
  Node* node = make(kind, from, {nullptr});
  for (const Concrete part : from.parts()) {
    if (part.type() == "chevron") {
      node->children[0] = expression(part.first_part());
    } else {
      node->children.push_back(expression(part));
    }
  }
  node->op = text_of(from).ends_with(',') ? 1 : 0;
  return node;
}

Node* Lowering::import_statement(Concrete from, NodeKind kind) {
  const auto dotted = [&](Concrete path) {
    std::string text = name_of(path);
    std::erase_if(text, [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\\'; });
    return text;
  };
  Node* node = make(kind, from);
  std::vector<Concrete> parts = from.parts();
  if (from.type() == "future_import_statement") {
    node->text = "__future__";
  } else if (kind == NodeKind::kImportFrom) {
    node->text = dotted(parts[0]);
    parts.erase(parts.begin());
  }
  for (const Concrete part : parts) {
    const bool renamed = part.type() == "aliased_import";
    Node* alias =
        make(NodeKind::kAlias, part, {renamed ? expression(part.field("alias")) : nullptr});
    alias->text = dotted(renamed ? part.field("name") : part);
    if (kind == NodeKind::kImportFrom && alias->text.find('.') != std::string::npos) fail(part);
    node->children.push_back(alias);
  }
  return node;
}

Node* Lowering::if_statement(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  std::vector<Node*> chain{make(kind, from, {expression(parts[0]), block(parts[1]), nullptr})};
  uint32_t end = (*chain[0])[1].end;
  for (const Concrete clause : std::span(parts).subspan(2)) {
    Node* body = clause_block(clause);
    end = body->end;
    if (clause.type() == "else_clause") {
      chain.back()->children[2] = body;
      break;
    }
    Node* elif = make(kind, clause, {expression(clause.first_part()), body, nullptr});
    elif->op = 1;
    Node* wrapper = make(NodeKind::kBlock, clause, {elif});
    chain.back()->children[2] = wrapper;
    chain.insert(chain.end(), {wrapper, elif});
  }
  for (Node* link : chain) link->end = end;
  return chain[0];
}

Node* Lowering::loop(Concrete from, NodeKind kind) {
  if (from.has_token("async")) unsupported(from, kind);
  Node* node =
      kind == NodeKind::kFor
          ? make(kind, from, {expression(from.field("left")), expression(from.field("right"))})
          : make(kind, from, {expression(from.field("condition"))});
  node->children.push_back(block(from.field("body")));
  node->children.push_back(clause_block(from.field("alternative")));
  return node;
}

Node* Lowering::try_statement(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  Node* node = make(kind, from, {block(parts[0]), nullptr, nullptr});
  for (const Concrete clause : std::span(parts).subspan(1)) {
    if (clause.type() == "except_clause") {
      if (node->size() > 3 && node->last().children[0] == nullptr) {
        fail(clause, "default 'except:' must be last");
      }
      node->children.push_back(except_clause(clause));
    } else {
      node->children[clause.type() == "else_clause" ? 1 : 2] = clause_block(clause);
    }
  }
  if (node->size() == 3 && (node->children[1] != nullptr || node->children[2] == nullptr)) {
    fail(from, "expected 'except' or 'finally' block");
  }
  return node;
}

Node* Lowering::except_clause(Concrete from) {
  if (from.has_token("*")) fail(from, "'except*' is not supported", Cause::kUnsupported);
  const std::vector<Concrete> parts = from.parts();
  if (parts.size() > 3) fail(from, "multiple exception types must be parenthesized");
  const Node* alias = nullptr;
  const Node* caught = parts.size() > 1 ? with_alias(parts[0], alias) : nullptr;
  if (parts.size() == 3) alias = expression(parts[1]);  // Also Python 2's `except E, e`.
  if (alias != nullptr && !alias->is(NodeKind::kName)) fail(from);
  const Node* body = clause_block(from);
  return make(NodeKind::kExcept, from.begin(), body->end, {caught, alias, body});
}

Node* Lowering::with_alias(Concrete from, const Node*& alias) {
  alias_ = &alias;
  Node* value = expression(from);
  alias_ = nullptr;
  return value;
}

Node* Lowering::with_statement(Concrete from, NodeKind kind) {
  if (from.has_token("async")) unsupported(from, kind);
  Node* node = make(kind, from);
  for (const Concrete item : from.first_part().parts()) {
    const Node* target = nullptr;
    const Node* manager = with_alias(item.first_part(), target);
    node->children.push_back(make(NodeKind::kWithItem, item, {manager, target}));
  }
  node->children.push_back(block(from.field("body")));
  return node;
}

Node* Lowering::definition(Concrete from, NodeKind kind) {
  if (layout_.plain[from.begin()] == 'a') unsupported(from, kind);
  const Node* head = nullptr;
  if (kind == NodeKind::kFunction) {
    head = parameters(from.field("parameters"), from);
  } else if (const Concrete bases = from.field("superclasses")) {
    head = each_part(bases, NodeKind::kArguments);
  } else {
    head = make(NodeKind::kArguments, from.field("name").end(), from.field("name").end());
  }
  Node* node = make(kind, from, {head, block(from.field("body"))});
  node->text = name_of(from.field("name"));
  return node;
}

Node* Lowering::decorated(Concrete from, NodeKind /*kind*/) {
  const std::vector<Concrete> parts = from.parts();
  Node* node = statement(parts.back());
  for (const Concrete decorator : std::span(parts).first(parts.size() - 1)) {
    note_line_start(decorator);
    node->children.push_back(expression(decorator.first_part()));
  }
  return node;
}

}  // namespace graphloop::python
