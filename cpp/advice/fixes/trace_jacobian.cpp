// Puts an eager Jacobian and its tape in a tf.function: the function that they are in, or a new
// one.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/traced.h"

namespace graphloop::advice {
namespace {

constexpr Kinds kMayBeTensor = is::kTensor | is::kUnknown;

/// Whether Python needs the node's value, which a tensor does not have while it is traced.
bool is_asked_by_python(const Facts& facts, const Node& node) {
  const Node& user = user_of(node);
  if (Branch::matches(user)) return &Branch(user).test == &node;
  if (For::matches(user)) return &For(user).iterable == &node;
  if (const auto access = as<Access>(user))
    return access->index == &node && (facts.kinds(access->object) & ~is::kTensor) != 0;
  if (Call::matches(user) && !is_callee(node))
    return facts.values.roles(user) != 0 && !facts.has(user, kTensorFlow | kHolds | kMutates) &&
           !facts.calls(user, {"zip", "enumerate", "sum", "abs", "len"});
  return user.is(NodeKind::kAssert) || user.is(NodeKind::kNot) || user.is(NodeKind::kAnd) ||
         user.is(NodeKind::kOr) || user.is(NodeKind::kField) || user.is(NodeKind::kStarred);
}

/// Requires that tracing the code computes what running it did.
void require_traceable(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  for (const Node* node : facts.effects.reach(code)) {
    if (node->is(NodeKind::kTry) || node->is(NodeKind::kYield))
      draft.refuse(*node, "does what only eager code can");
    if (!node->is_expression() || !is_read(*node)) continue;
    const bool is_numpy = facts.has(user_of(*node), kNumPy) && !is_callee(*node);
    if (((facts.kinds(*node) & kMayBeTensor) != 0 && is_asked_by_python(facts, *node)) ||
        (is_numpy && (facts.types.leaves(*node) & kMayBeTensor) != 0))
      draft.refuse(*node, "needs the value of ", draft.quote(*node),
                   " in Python, which a trace does not have");
    if (facts.calls(*node, {"tf.executing_eagerly", "tf.get_static_value", "tf.boolean_mask",
                            "tf.unique"}) ||
        (facts.calls(*node, {"tf.where"}) && Call(*node).arguments.size() == 1))
      draft.refuse(*node, "gives something else, or a shape that is not known, in a trace");
    const bool makes_state = Call::matches(*node) && facts.api.is_library(Call(*node).callee) &&
                             facts.has(*node, kMakesVariable | kSharesVariable | kMakesModel);
    if (makes_state) draft.refuse(*node, "makes variables each time");
  }
}

/// A tf.function makes tensors of the arrays that it is given, and of all that it returns.
void require_passes_as_it_is(const Draft& draft, const Node& value, bool is_result) {
  const Facts& facts = draft.facts;
  const Kinds allowed =
      is::kTensor | is::kNone | (is_result ? 0 : is::kNumber | is::kText | is::kObject);
  const Sources all = facts.values.deep(facts.values.of(value), false);
  const bool changes = std::ranges::any_of(all, [&](const Source& source) {
    return facts.has(*source.node, kRecords) ||
           (is_result && facts.has(*source.node, kMakesVariable));
  });
  if (changes || !only(facts.types.leaves(value), allowed) ||
      (facts.kinds(value) & is::kSizes) != 0)
    draft.refuse(value, is_result ? "keeps " : "passes ", draft.quote(value),
                 ", which a tf.function would not leave as it is");
}

bool holds_its_tapes(const Facts& facts, const Nodes& code) {
  const auto reaches = [&](const Node& node) {
    return std::ranges::any_of(
        code, [&](const Node* part) { return facts.effects.reaches(*part, node); });
  };
  return std::ranges::all_of(facts.effects.everywhere(kDifferentiates), [&](const Node* call) {
    if (!reaches(*call) || !Call::matches(*call) || Call(*call).receiver == nullptr) return true;
    return std::ranges::all_of(facts.values.of(*Call(*call).receiver),
                               [&](const Source& tape) { return reaches(*tape.node); });
  });
}

void drop_vectorised_runs(Draft& draft, const Node& code) {
  for (const Node* node : draft.facts.effects.reach(code)) {
    const bool runs_a_trace =
        Call::matches(*node) &&
        (draft.facts.has(*node, kVectorizes) ||
         std::ranges::any_of(draft.facts.values.of(Call(*node).callee), &Source::traced));
    if (runs_a_trace && draft.facts.api.unit_of(*node).file == &draft.patch.file())
      add_once(draft.mapping.dropped_runs, node);
  }
}

void trace_function(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& function = draft.target;
  if (!Definition(function).decorators.empty() ||
      !scope_of(function).is(class_of_method(function) != nullptr ? NodeKind::kClass
                                                                  : NodeKind::kModule) ||
      !holds_its_tapes(facts, {&function}))
    throw Unfixable{};
  const Nodes calls = all_calls(draft);
  require_traceable(draft, function);
  require_one_trace_enough(draft);
  if (class_of_method(function) != nullptr &&
      !can_be_key(draft, *Definition(function).parameters[0]))
    draft.refuse(function,
                 "is a method of objects that cannot be hashed, which a traced method needs");
  for (const Node* result : nodes_of_kind(function, NodeKind::kReturn)) {
    if (&routine_of(*result) == &function && result->children[0] != nullptr)
      require_passes_as_it_is(draft, operand_of(*result), true);
  }
  for (const Node* parameter : Definition(function).parameters) {
    if (default_of(*parameter) != nullptr)
      require_passes_as_it_is(draft, *default_of(*parameter), false);
  }
  for (const Node* call : calls) {
    for (const Node* argument : Call(*call).arguments)
      require_passes_as_it_is(draft, value_of(*argument), false);
    patch.replace(*call, Patch::extra(patch.text(*call)));
  }
  drop_vectorised_runs(draft, function);
  patch.insert_before(function, cat("@", patch.tf(), ".function\n"));
  draft.title = cat("Make `", function.text, "` a tf.function");
}

/// From the statement that opens the first tape to the one that takes the Jacobian.
Nodes taped_statements(const Facts& facts, const Node& last) {
  Nodes code = {&last};
  while (!holds_its_tapes(facts, code)) {
    const Node* earlier = sibling(*code[0], -1);
    if (earlier == nullptr) throw Unfixable{};
    code.insert(code.begin(), earlier);
  }
  return code;
}

void trace_statements(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& last = statement_of(draft.target);
  const Node& loop = *last.parent->parent;
  if (!facts.has(draft.target, kVectorizes) || !is_loop_statement(loop) ||
      !last.is(NodeKind::kAssign))
    throw Unfixable{};
  const Nodes code = taped_statements(facts, last);
  const auto is_inside = [&](const Node* node) {
    return node->begin >= code[0]->begin && node->end <= last.end &&
           &scope_of(*node) == &scope_of(last);
  };
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  for (const Node* statement : code) {
    if (has_kind(*statement,
                 {NodeKind::kBreak, NodeKind::kContinue, NodeKind::kReturn, NodeKind::kFunction}))
      throw Unfixable{};
    require_traceable(draft, *statement);
    for (const Effect* effect : facts.effects.of(*statement))
      draft.refuse(*effect->at, describe(draft, *effect),
                   " in each turn, and a trace would do so once");
    if (const Node* draw = draw_in(draft, *statement);
        draw != nullptr &&
        (graph_seed(draft) != nullptr || op_seed_in(draft, *statement) != nullptr))
      draft.refuse(*draw, "draws from a seed, and would draw other values in a trace");
    for (const Node* name : nodes_of_kind(*statement, NodeKind::kName)) {
      if (&facts.api.owner(*name) != &scope_of(last)) continue;
      const bool is_set_in_loop = std::ranges::any_of(
          facts.api.bindings(*name), [&](const Node* one) { return within(*one, loop); });
      if (is_read(*name) && is_set_in_loop &&
          !std::ranges::all_of(facts.flow.reaching(*name).definitions, [&](const Node* one) {
            return is_inside(one) && one->begin < name->begin &&
                   &statement_of(*one) != &statement_of(*name);
          })) {
        require_passes_as_it_is(draft, *name, false);
        add_once(inputs, name->text);
      }
      for (const Node* read : is_target(*name) ? facts.reads_of(*name, *name) : Nodes{}) {
        if (is_inside(read) &&
            (read->begin > name->begin && &statement_of(*read) != &statement_of(*name)))
          continue;
        if (!Flow::guards(*name, *statement).empty() || &routine_of(*read) != &routine_of(*name))
          draft.refuse(*read, "reads `", name->text,
                       "`, which could not be handed out of a function");
        require_passes_as_it_is(draft, *read, true);
        add_once(outputs, name->text);
      }
    }
  }
  for (const Node* statement : code) {
    const auto change = facts.effects.change(*statement, [&](const Change& one) {
      const bool is_passed = one.effect->kind == Effect::Kind::kRebinds && is_inside(one.read);
      return !is_passed && facts.effects.reaches(loop, *one.effect->at);
    });
    if (change) refuse_change(draft, *change);
    drop_vectorised_runs(draft, *statement);
  }
  if (outputs.empty()) throw Unfixable{};
  const std::string call = cat(patch.fresh_name("differentiate"), "(", join(inputs, ", "), ")");
  std::string body;
  for (const Node* statement : code) body += patch.cut(*statement);
  patch.insert_first(*code[0], cat(join(outputs, ", "), " = ", Patch::extra(call), "\n"));
  patch.insert_before(
      loop, cat(patch.follows_directly(loop) ? "\n" : "", "@", patch.tf(), ".function\ndef ", call,
                ":\n", patch.indented(cat(body, "return ", join(outputs, ", "), "\n")), "\n"));
  draft.title = "Take the Jacobian in a tf.function";
}

void write_trace_jacobian(Draft& draft) {
  draft.target.is(NodeKind::kFunction) ? trace_function(draft) : trace_statements(draft);
}

}  // namespace

extern const FixKind kTraceJacobian = {
    .id = "trace-jacobian",
    .rules = "eager-jacobian",
    .rank = 10,
    .summary =
        "Makes a tf.function of the function that has the tape, or of those lines of the loop.",
    .write = write_trace_jacobian,
};

}  // namespace graphloop::advice
