// Checks each node against its surroundings.
#include "python/syntax/validate.h"

#include <span>

#include "base/text.h"
#include "python/syntax/names.h"

namespace graphloop::python {
namespace {

using enum NodeKind;

[[noreturn]] void reject(const Node& node, std::string message) {
  throw SyntaxFault{"SyntaxError", std::move(message), 0, node.begin, node.end};
}

// The function, lambda, class or module whose body holds the node.
const Node& enclosing_body(const Node& node) {
  for (const Node* inner = &node;; inner = inner->parent) {
    const Node& outer = *inner->parent;
    if (outer.is(kModule)) return outer;
    if ((outer.is(kFunction) || outer.is(kLambda) || outer.is(kClass)) && inner == &outer[1]) {
      return outer;
    }
  }
}

bool is_in_loop(const Node& node) {
  for (const Node* inner = &node; inner->parent != nullptr; inner = inner->parent) {
    const Node& outer = *inner->parent;
    if (outer.is(kFunction) || outer.is(kClass)) return false;
    if ((outer.is(kFor) || outer.is(kWhile)) && inner == &outer.body()) return true;
  }
  return false;
}

void check_one_star(const Node& sequence, NodeKind star) {
  int stars = 0;
  for (const Node* item : sequence.children) {
    if (item->is(star) && ++stars > 1) reject(*item, "multiple starred expressions in assignment");
  }
}

void check_target(const Node& target, std::string_view verb) {
  if (target.is(kName) || target.is(kAttribute) || target.is(kSubscript)) return;
  if (target.is(kStarred) && verb != "delete") return check_target(target[0], verb);
  if (!target.is(kTuple) && !target.is(kList)) {
    reject(target, cat("cannot ", verb, target.is(kCall) ? " function call" : " expression"));
  }
  check_one_star(target, kStarred);
  for (const Node* item : target.children) check_target(*item, verb);
}

void check_arguments(std::span<const Node* const> arguments) {
  NameSet keywords;
  bool unpacked_keywords = false;
  for (const Node* argument : arguments) {
    if (argument->is(kKeyword)) {
      if (!keywords.insert(argument->text).second) {
        reject(*argument, cat("keyword argument repeated: ", argument->text));
      }
    } else if (argument->is(kDoubleStarred)) {
      unpacked_keywords = true;
    } else if (unpacked_keywords) {
      reject(*argument, "positional argument follows keyword argument unpacking");
    } else if (!keywords.empty() && !argument->is(kStarred)) {
      reject(*argument, "positional argument follows keyword argument");
    }
  }
}

void check_parameters(const Node& parameters) {
  NameSet names;
  bool defaults = false;
  for (const Node* parameter : parameters.children) {
    if (!names.insert(parameter->text).second) {
      reject(*parameter, cat("duplicate argument '", parameter->text, "' in function definition"));
    }
    if (parameter->parameter_kind() > ParameterKind::kPositional) continue;
    if (defaults && parameter->children[0] == nullptr) {
      reject(*parameter, "parameter without a default follows parameter with a default");
    }
    defaults = parameter->children[0] != nullptr;
  }
}

void check_yield(const Node& node) {
  const Node& body = enclosing_body(node);
  if (!body.is(kFunction) && !body.is(kLambda)) reject(node, "'yield' outside function");
  for (const Node* outer = node.parent; outer != &body; outer = outer->parent) {
    if (outer->kind >= kListComp && outer->kind <= kGenerator) {
      const Node& iterable = (*outer)[1][1];
      if (node.begin < iterable.begin || node.end > iterable.end) {
        reject(node, "'yield' inside comprehension");
      }
    }
  }
}

void check_starred(const Node& node) {
  const Node& outer = *node.parent;
  const bool argument = (outer.is(kCall) && &outer[0] != &node) || outer.is(kArguments);
  if (node.parenthesized || !(argument || outer.is(kTuple) || outer.is(kList) || outer.is(kSet))) {
    reject(node, "can't use starred expression here");
  }
}

void check_node(const Node& node) {
  const std::span<const Node* const> children = node.children;
  switch (node.kind) {
    case kAssign:
      for (const Node* target : children.first(node.size() - 1)) check_target(*target, "assign to");
      break;
    case kAugAssign:
    case kAnnAssign:
      if (!node[0].is(kName) && !node[0].is(kAttribute) && !node[0].is(kSubscript)) {
        reject(node[0], cat("illegal target for ",
                            node.is(kAugAssign) ? "augmented assignment" : "annotation"));
      }
      break;
    case kFor:
    case kCompFor: return check_target(node[0], "assign to");
    case kWithItem:
      if (children[1] != nullptr) check_target(node[1], "assign to");
      break;
    case kDelete:
      for (const Node* target : children) check_target(*target, "delete");
      break;
    case kCall:
    case kPatternClass: return check_arguments(children.subspan(1));
    case kArguments: return check_arguments(children);
    case kParameters: return check_parameters(node);
    case kStarred: return check_starred(node);
    case kYield:
    case kYieldFrom: return check_yield(node);
    case kBreak:
      if (!is_in_loop(node)) reject(node, "'break' outside loop");
      break;
    case kContinue:
      if (!is_in_loop(node)) reject(node, "'continue' not properly in loop");
      break;
    case kReturn:
      if (!enclosing_body(node).is(kFunction)) reject(node, "'return' outside function");
      break;
    case kAlias:
      if (node.text == "*" && !enclosing_body(node).is(kModule)) {
        reject(node, "import * only allowed at module level");
      }
      break;
    case kPatternSequence: return check_one_star(node, kPatternStar);
    case kPatternStar:
      if (!node.parent->is(kPatternSequence) && !node.parent->is(kPatternMapping)) {
        reject(node, "invalid syntax");
      }
      break;
    case kKeyword:
      if (!node.parent->is(kCall) && !node.parent->is(kArguments) &&
          !node.parent->is(kPatternClass)) {
        reject(node, "invalid syntax");
      }
      break;
    default: break;
  }
}

}  // namespace

void validate(const Node& root) {
  walk(root, [](const Node& node) {
    check_node(node);
    return true;
  });
}

}  // namespace graphloop::python
