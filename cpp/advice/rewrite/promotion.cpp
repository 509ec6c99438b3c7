// Follows the numbers that become tensors through variables and helpers, and casts them where they
// meet TensorFlow.
#include "advice/rewrite/promotion.h"

#include "advice/rewrite/hazards.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {

Promotion::Promotion(Draft& draft, const Node& code)
    : draft_(draft), facts_(draft.facts), patch_(draft.patch), code_(code) {}

void Promotion::refuse(const Node& node, std::string_view what) const {
  draft_.refuse(node, "needs a Python number for ", what);
}

DType Promotion::held(const Node& definition) const {
  const auto found = definitions_.find(&definition);
  return found == definitions_.end() ? DType::kInvalid : found->second;
}

bool Promotion::is_python(const Node& node) const {
  if (!node.is_expression() || is_sequence_display(node) || node.is(NodeKind::kSlice) ||
      node.is(NodeKind::kKeyword) || node.is(NodeKind::kLambda) || is_callee(node)) {
    return false;
  }
  const Kinds kinds = facts_.kinds(node);
  if ((kinds & is::kTensor) != 0) return false;
  return (kinds & is::kUnknown) == 0 || draft_.profile.value(node).kind < Kind::kEager;
}

bool Promotion::mentions_promoted(const Node& node) const {
  if (const auto left = left_.find(&node); left != left_.end())
    return left->second != DType::kInvalid;
  if (node.is(NodeKind::kName)) {
    return is_read(node) &&
           std::ranges::any_of(facts_.flow.reaching(node).definitions, [&](const Node* definition) {
             return definitions_.contains(definition);
           });
  }
  // What went into a tensor has been cast there.
  return std::ranges::any_of(node.children, [&](const Node* child) {
    return child != nullptr &&
           (!child->is_expression() || is_callee(*child) ||
            (facts_.kinds(*child) & is::kTensor) == 0) &&
           mentions_promoted(*child);
  });
}

void Promotion::spread(const Node& code) {
  const Nodes names = nodes_of_kind(code, NodeKind::kName);
  const auto is_staged = [&](const Node& target) {
    return std::ranges::any_of(Flow::guards(target, code),
                               [&](const Node* test) { return is_promoted(*test); });
  };
  const auto is_left = [&](const Node& node) {
    return std::ranges::any_of(left_,
                               [&](const auto& entry) { return within(node, *entry.first); });
  };
  for (size_t known = SIZE_MAX; std::exchange(known, definitions_.size()) != definitions_.size();) {
    for (const Node* name : names) {
      if (is_left(*name)) continue;
      const Node* value = is_target(*name) ? assigned_value(*name) : nullptr;
      if (is_target(*name) && For::matches(*name->parent)) value = &For(*name->parent).iterable;
      const bool is_number =
          value != nullptr && !definitions_.contains(name) &&
          (value->is(NodeKind::kAugAssign) ? only(facts_.kinds(*value), is::kNumber | is::kArray)
                                           : is_python(*value));
      if (is_number && (mentions_promoted(*value) || is_staged(*name)))
        add(*name, wide_enough(value->is(NodeKind::kAugAssign) ? *value : *name));
      if (!is_read(*name) || !mentions_promoted(*name)) continue;
      for (const Node* other : facts_.flow.reaching(*name).definitions) {
        if (within(*other, code) && !definitions_.contains(other)) add(*other, wide_enough(*name));
      }
    }
  }
  unify(code);
}

/// All definitions that reach one read must give it one dtype.
void Promotion::unify(const Node& code) {
  const auto width = [](DType dtype) {
    return is_floating(dtype) ? 100 + dtype_size(dtype) : dtype_size(dtype);
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Node* name : nodes_of_kind(code, NodeKind::kName)) {
      if (!is_read(*name) || !mentions_promoted(*name) || left_.contains(name)) continue;
      Nodes all = facts_.flow.reaching(*name).definitions;
      if (is_target(*name)) all.push_back(name);
      std::erase_if(all,
                    [&](const Node* definition) { return !definitions_.contains(definition); });
      const DType widest = held(
          **std::ranges::max_element(all, {}, [&](const Node* one) { return width(held(*one)); }));
      for (const Node* definition : all)
        changed |= std::exchange(definitions_[definition], widest) != widest;
    }
  }
}

void Promotion::rewrite(const Node& node) {
  const auto left = left_.find(&node);
  if (left != left_.end() && left->second == DType::kInvalid) return;
  if (left != left_.end() || is_promoted(node)) return land(node);
  if (node.is(NodeKind::kName) && mentions_promoted(node))
    draft_.refuse(node, "reads ", draft_.quote(node),
                  ", which is a tensor at times and a Python number at others");
  if (node.kind >= NodeKind::kAssign && node.kind <= NodeKind::kAnnAssign)
    return rewrite_assignment(node);
  if (Branch::matches(node)) return rewrite_branch(node);
  if (Call::matches(node)) return rewrite_call(node);
  if (node.is(NodeKind::kReturn) && results_.contains(&routine_of(node)) &&
      results_[&routine_of(node)] != DType::kInvalid) {
    if (node.children[0] == nullptr) refuse(node, "a result that may be None");
    return lower_to(operand_of(node), results_[&routine_of(node)], false);
  }
  if (node.is(NodeKind::kSubscript) && mentions_promoted(*Access(node).index) &&
      !draft_.forms.is_tensor(Access(node).object)) {
    if (is_target(node)) refuse(node, "the place that it assigns to");
    lower_lookup(node);
    return;
  }
  if (node.is(NodeKind::kFor) && is_promoted(For(node).iterable)) {
    // AutoGraph makes a loop of its own of a `range` of tensors.
    const Node& range = For(node).iterable;
    if (draft_.profile.tf1 || !facts_.calls(range, {"range"})) refuse(node, "the turns of a loop");
    require_autograph(draft_, range);
    for (const Node* bound : Call(range).arguments) lower_to(*bound, held(For(node).target));
    return rewrite(body_of(node));
  }
  for (const Node* child : node.children) {
    if (child != nullptr) rewrite(*child);
  }
}

void Promotion::land(const Node& node) {
  if (facts_.calls(*node.parent, {"tf.print"}) && facts_.kinds(node) == is::kInt &&
      !is_floating(wide_enough(node)))
    return void(lower(node));
  const DTypes dtypes(draft_);
  const std::optional<DTypeCode> want = dtypes.converted(node);
  if (!want) {
    const Node& user = user_of(node);
    if (dtypes.is_converted(node))
      draft_.refuse(node, "gives ", draft_.quote(node),
                    " a dtype that depends on the input, and no tensor at hand has it");
    refuse(node, Call::matches(user) ? draft_.quote(Call(user).callee)
                                     : draft_.quote(user.is_expression() ? user : node));
  }
  const bool is_size = node.parent->is(NodeKind::kSlice) ||
                       (dtypes.keeps_own(node) && facts_.kinds(node) == is::kInt &&
                        converted_value(facts_, user_of(node)) != &node);
  if (const Node* compiled = is_size ? compiled_by(draft_, node) : nullptr)
    draft_.refuse(*compiled, "asks for XLA, which needs to know ", draft_.quote(node), " of ",
                  draft_.where(node), " when it compiles");
  const DType have = lower(node);
  const bool is_wrapped = converted_value(facts_, user_of(node)) == &node;
  if (have != want->written && !want->is_cast)
    patch_.pass_to(node, patch_.tf() + ".cast", want->code);
  // `tf.constant` takes no tensor.
  if (is_wrapped)
    patch_.replace(user_of(node), have == want->written ? patch_.operand(node) : patch_.text(node));
  else if (facts_.calls(user_of(*node.parent), {"tf.constant"}) &&
           is_sequence_display(*node.parent))
    patch_.replace(Call(user_of(*node.parent)).callee, patch_.tf() + ".convert_to_tensor");
}

void Promotion::rewrite_assignment(const Node& statement) {
  const NodeSpan targets = NodeSpan(statement.children).first(statement.size() - 1);
  Nodes promoted;
  for (const Node* target : targets) {
    for (const Node* name : nodes_of_kind(*target, NodeKind::kName)) {
      if (is_target(*name) && definitions_.contains(name)) promoted.push_back(name);
    }
  }
  if (promoted.empty()) {
    for (const Node* child : statement.children) {
      if (child != nullptr) rewrite(*child);
    }
    return;
  }
  if (statement.is(NodeKind::kAugAssign)) return void(lower_arithmetic(statement));
  if (targets.size() > 1) refuse(statement, "a chain of assignments");
  for (const Node* target :
       is_sequence_display(*targets[0]) ? targets[0]->children : Nodes{targets[0]}) {
    const Node* value = assigned_value(*target);
    if (value == nullptr) refuse(statement, "what it unpacks");
    if (!contains(promoted, target)) {
      rewrite(*value);
    } else if (is_python(*value)) {
      lower_to(*value, held(*target), false);
    } else {
      draft_.refuse(statement, "gives ", draft_.quote(*target),
                    " a tensor, where it is otherwise a Python number");
    }
  }
}

void Promotion::rewrite_call(const Node& node) {
  const Call call(node);
  const DTypes dtypes(draft_);
  if (!facts_.values.callees(node).empty() && facts_.values.roles(node) == 0 &&
      std::ranges::any_of(call.arguments, [&](const Node* argument) {
        return is_promoted(value_of(*argument)) && !dtypes.converted(value_of(*argument));
      })) {
    return void(enter_helper(node));
  }
  rewrite(call.callee);
  for (const Node* argument : call.arguments) {
    const Node& given = value_of(*argument);
    const bool differs = mentions_promoted(given) && facts_.has(node, kTensorFlow);
    const std::string_view keyword =
        argument->is(NodeKind::kKeyword) ? argument->text : std::string_view();
    if (differs && facts_.calls(node, {"tf.name_scope"}) && facts_.kinds(given) == is::kText) {
      patch_.replace(given, "\"turn\"");
    } else if (differs && keyword == "name" && call.arguments.size() > 1 &&
               !facts_.has(node, kCollects)) {
      patch_.remove_argument(*argument);
    } else if (differs && keyword == "reuse") {
      // `reuse=step > 0` has the first turn make what the others share.
      patch_.replace_by_atom(given, patch_.v1() + ".AUTO_REUSE");
    } else if (keyword == "reuse" && !draft_.forms.is_constant(given)) {
      draft_.refuse(given, "shares variables between turns for some inputs only");
    } else {
      rewrite(given);
    }
  }
}

/// Passes a helper tensors, and rewrites it for them. Returns the dtype of a result that was
/// Python's.
DType Promotion::enter_helper(const Node& call) {
  const Nodes& callees = facts_.values.callees(call);
  const Node* helper =
      callees.size() == 1 && callees[0]->is(NodeKind::kFunction) ? callees[0] : nullptr;
  if (helper == nullptr || facts_.values.is_open(*helper) || results_.contains(helper) ||
      facts_.api.unit_of(*helper).file != &patch_.file() ||
      !facts_.values.tracers(*helper).empty()) {
    refuse(call, draft_.quote(Call(call).callee));
  }
  if (facts_.values.callers(*helper).size() > 1)
    refuse(call, draft_.quote(Call(call).callee) + ", which has other callers");
  for (const Node* parameter : Definition(*helper).parameters) {
    const Node* given = facts_.values.argument_for(call, *parameter);
    if (given == nullptr) continue;
    is_promoted(*given) ? add(*parameter, lower(*given)) : rewrite(*given);
  }
  const std::map<const Node*, DType> passed = definitions_;
  spread(*helper);
  for (const Node* parameter : Definition(*helper).parameters) {
    if (passed.contains(parameter) && passed.at(parameter) != held(*parameter))
      patch_.pass_to(*facts_.values.argument_for(call, *parameter), patch_.tf() + ".cast",
                     patch_.dtype(held(*parameter)));
  }
  const DType result = results_[helper] = is_python(call) ? wide_enough(call) : DType::kInvalid;
  rewrite(body_of(*helper));
  return result;
}

void Promotion::rewrite_test(const Node& test) {
  if (!is_promoted(test)) return rewrite(test);
  require_autograph(draft_, test);
  if (lower(test) == DType::kBool) return;
  patch_.replace(test, draft_.profile.tf1
                           ? cat(patch_.tf(), ".not_equal(", patch_.text(test), ", 0)")
                           : cat(patch_.text(test), " != 0"));
}

void Promotion::check_staged(const Node& branch) const {
  // Each trace of a function took one way. A loop takes all that its counter leads to.
  const bool may_never_turn =
      code_.is(NodeKind::kFunction) || has_any(Branch(branch).test, [&](const Node& node) {
        return node.is_expression() && !mentions_promoted(node) &&
               only(facts_.kinds(node), is::kNumber) && !draft_.forms.is_constant(node);
      });
  require_both_arms_harmless(draft_, branch, may_never_turn,
                             [&](const Node& node) { return mentions_promoted(node); });
}

/// AutoGraph stages a branch by itself. In 1.x it becomes a tf.cond.
void Promotion::rewrite_branch(const Node& node) {
  const Branch branch(node);
  const bool is_staged = is_promoted(branch.test);
  if (is_staged) check_staged(node);
  rewrite_test(branch.test);
  rewrite(branch.then);
  if (branch.otherwise != nullptr) rewrite(*branch.otherwise);
  if (!is_staged) return;
  for (const Node* outer = node.parent; outer != nullptr && !draft_.profile.tf1;
       outer = outer->parent) {
    if (outer->is(NodeKind::kConditional))
      draft_.refuse(
          node, "has one conditional expression in another, where AutoGraph leaves it to Python");
  }
  if (node.is(NodeKind::kConditional) && (is_python(branch.then) || is_python(*branch.otherwise)))
    refuse(node, "a choice between a tensor and a number");
  if (const Node* maker = facts_.effects.find(node, kMakesVariable | kSharesVariable))
    draft_.refuse(*maker, "may make a variable, under a test that would be the graph's");
  if (draft_.profile.tf1) write_cond(node);
}

void Promotion::write_cond(const Node& node) {
  const Branch branch(node);
  const std::string test = patch_.moved_text(branch.test);
  if (node.is(NodeKind::kConditional)) {
    return patch_.replace_by_atom(
        node, cat(patch_.tf(), ".cond(", test, ", lambda: ", patch_.text(branch.then),
                  ", lambda: ", patch_.text(*branch.otherwise), ")"));
  }
  const auto sole_target = [&](const Node& block) {
    const auto assignment = block.size() == 1 ? as<Assignment>(block.last()) : std::nullopt;
    return assignment && assignment->target.is(NodeKind::kName) ? assignment->target.text
           : assignment && contains(draft_.carried, path_of(assignment->target))
               ? patch_.text(assignment->target)
               : "";
  };
  const std::string name = sole_target(branch.then);
  const bool is_elif = node.op == 1;
  if (name.empty() || is_elif || !node.is(NodeKind::kIf) ||
      (branch.otherwise != nullptr && sole_target(*branch.otherwise) != name)) {
    refuse(node, "a Python condition");
  }
  const std::string kept =
      branch.otherwise != nullptr ? new_value(patch_, branch.otherwise->last()) : name;
  patch_.replace_statement(
      node, patch_.call_code(
                node, cat(name, " = ", patch_.tf(), ".cond"),
                {test, "lambda: " + new_value(patch_, branch.then.last()), "lambda: " + kept}));
}

}  // namespace graphloop::advice
