// Compiles the outline of a unit, its variables and assignment targets, and its definitions.
#include "python/compiler/compiler.h"

#include <algorithm>

#include "python/vm/vm.h"

namespace graphloop::python {

std::unique_ptr<Code> Compiler::compile(Vm& vm, Unit& unit, const CompileOptions& options) {
  auto code = std::make_unique<Code>(unit, vm.budget());
  code->slot_count = static_cast<int32_t>(unit.slot_names.size());
  Compiler(vm, *code, options).unit_body();
  return code;
}

Compiler::Compiler(Vm& vm, Code& code, const CompileOptions& options)
    : vm_(vm),
      code_(code),
      unit_(code.unit),
      options_(options),
      out_(vm, *unit_.file, code),
      scope_(unit_.scope),
      probing_(options.probes) {}

void Compiler::unit_body() {
  using enum NodeKind;
  const Node* node = unit_.node;
  if (node->is(kClass)) return class_body();
  if (probing_ && (node->is(kFunction) || node->is(kLambda))) {
    for (const Node* parameter : (*node)[0].children) {
      access(*parameter, parameter->text, Access::kLoad);
      probe(*parameter);
      out_.emit(*parameter, Op::kPop);
    }
  }
  if (node->is(kLambda)) {
    expression((*node)[1]);
    return out_.emit(*node, Op::kReturn);
  }
  if (node->is(kGenerator)) {
    out_.emit(*node, Op::kLoadLocal, 0);
    comprehension_clause(*node, 1);
  } else {
    if (options_.staged) {
      lower_jumps_to_flags(*node, vm_.options().nesting_limit, flagged_);
      node = flagged_.root;
      liveness_.emplace(*node, /*lambdas_escape=*/false);
      for (const std::string& flag : flagged_.flags) flag_slots_[flag] = out_.new_slot();
    }
    block(&node->body());
  }
  out_.constant(*node, Value::none());
  out_.emit(*node, Op::kReturn);
}

// Returns the cell through which methods will know the class, or None.
void Compiler::class_body() {
  const Node& node = *unit_.node;
  block(&node[1]);
  const Variable& cell = scope_->variables.at(kClassVariable);
  if (cell.captured) {
    out_.emit(node, Op::kLoadLocal, cell.slot);
  } else {
    out_.constant(node, Value::none());
  }
  out_.emit(node, Op::kReturn);
}

void Compiler::access(const Node& at, std::string_view name, Access how, bool quiet) {
  const auto emit = [&](Op load, int32_t arg) {
    out_.emit(at, static_cast<Op>(static_cast<int>(load) + static_cast<int>(how)), arg, quiet);
  };
  if (const auto flag = flag_slots_.find(name);
      flag != flag_slots_.end() && scope_ == unit_.scope) {
    emit(Op::kLoadLocal, flag->second);
  } else if (Variable* variable = scope_->find(name)) {
    emit(variable->captured ? Op::kLoadCell : Op::kLoadLocal, unit_.slot_of(*variable));
  } else if (scope_->kind == Scope::Kind::kClass && !scope_->globals.contains(name)) {
    emit(Op::kLoadClassName,
         scope_->class_names.contains(name) ? member_index(name) : out_.name_index(name));
  } else {
    emit(Op::kLoadGlobal, out_.name_index(name));
  }
}

int32_t Compiler::member_index(std::string_view name) {
  return out_.name_index(member_name(unit_.class_name, name));
}

void Compiler::store(const Node& target) {
  using enum NodeKind;
  if (target.is(kStarred)) return store(target[0]);
  if (target.is(kTuple) || target.is(kList)) return unpack(target);
  probe(target);
  if (target.is(kName)) return access(target, target.text, Access::kStore);
  expression(target[0]);
  if (target.is(kAttribute)) return out_.emit(target, Op::kStoreAttr, member_index(target.text));
  expression(target[1]);
  out_.emit(target, Op::kStoreItem);
}

void Compiler::unpack(const Node& target) {
  const auto& items = target.children;
  const auto star = std::find_if(items.begin(), items.end(),
                                 [](const Node* item) { return item->is(NodeKind::kStarred); });
  if (star != items.end()) {
    out_.constant(target, Value::integer(star - items.begin()));
    out_.constant(target, Value::integer(items.end() - star - 1));
    out_.intrinsic(target, Intrinsic::kSplitStarred, 3);
  }
  out_.emit(target, Op::kUnpack, static_cast<int32_t>(items.size()));
  for (const Node* item : items) store(*item);
}

void Compiler::remove(const Node& target) {
  if (target.is(NodeKind::kName)) return access(target, target.text, Access::kDelete);
  if (target.is(NodeKind::kAttribute)) {
    expression(target[0]);
    out_.emit(target, Op::kDeleteAttr, member_index(target.text));
  } else if (target.is(NodeKind::kSubscript)) {
    expression(target[0]);
    expression(target[1]);
    out_.emit(target, Op::kDeleteItem);
  } else {
    for (const Node* item : target.children) remove(*item);
  }
}

void Compiler::probe(const Node& node) {
  if (probing_ && &unit_.file->nodes[node.id] == &node) out_.emit(node, Op::kProbe);
}

void Compiler::make_function(const Node& node) {
  if (node.is(NodeKind::kFunction) || node.is(NodeKind::kLambda)) {
    for (const Node* parameter : node[0].children) {
      if (parameter->children[0] != nullptr) expression((*parameter)[0]);
    }
  }
  code_.units.push_back(unit_.table->scope_of(node).unit);
  out_.emit(node, Op::kMakeFunction, static_cast<int32_t>(code_.units.size() - 1));
}

void Compiler::definition(const Node& node) {
  const Nodes decorators = Nodes(node.children).subspan(2);
  for (const Node* decorator : decorators) expression(*decorator);
  if (node.is(NodeKind::kClass)) out_.constant(node, options_.build_class);
  make_function(node);
  if (node.is(NodeKind::kClass)) call_with(node, node[0].children, 1, 0);
  for (size_t i = decorators.size(); i-- > 0;) out_.call(*decorators[i], 1);
  access(node, node.text, Access::kStore);
}

}  // namespace graphloop::python
