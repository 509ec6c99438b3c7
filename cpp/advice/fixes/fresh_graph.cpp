// Gives each turn a graph of its own, so that the last one's can be freed.
#include <map>

#include "advice/rewrite/feeds.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/nouns.h"

namespace graphloop::advice {
namespace {

const Node& loop_over_items(const Draft& draft) {
  const Place& loop = draft.fault.loop;
  if (loop.node == nullptr || loop.file != &draft.patch.file()) throw Unfixable{};
  return *loop.node;
}

/// Whether the value may be, or may hold, something that belongs to a graph and that `is_old` made.
bool holds_graph(const Facts& facts, const Node& value, const NodeTest& is_old) {
  return std::ranges::any_of(
      facts.values.deep(facts.values.of(value), !is_name(value, self_of(routine_of(value)))),
      [&](const Source& source) {
        const Node& maker = *source.node;
        const bool is_setting = facts.calls(maker, {"tf.ConfigProto", "tf.GPUOptions"}) ||
                                mentions(facts.api.symbol(maker), "_initializer");
        return (facts.types.kinds({source}) & is::kTensor) != 0 && !is_setting && is_old(maker);
      });
}

/// Each turn must be able to do without the old graph's tensors, but for `allowed`, and the rest of
/// the program without the turns'.
void require_independent_turns(const Draft& draft, const Node& turn, const Nodes& allowed,
                               bool replaces_graph) {
  const Facts& facts = draft.facts;
  const auto is_inside = [&](const Node& maker) { return facts.effects.reaches(turn, maker); };
  const auto is_outside = [&](const Node& maker) { return !is_inside(maker); };
  const Node& first = turn.is(NodeKind::kFunction) ? first_statement(turn) : turn;
  for (const Node* read : facts.values.expressions()) {
    const bool is_place = read->is(NodeKind::kName) || Access::matches(*read);
    if (!is_place || !is_read(*read) || contains(allowed, read) || facts.api.is_library(*read))
      continue;
    if (is_inside(*read)) {
      const bool is_carried = within(*read, turn) && is_variable(*read) &&
                              facts.flow.reaching_in(*read, turn).from_before &&
                              !read->parent->is(NodeKind::kAttribute) &&
                              holds_graph(facts, *read, is_inside);
      const bool is_allowed =
          std::ranges::any_of(allowed, [&](const Node* one) { return within(*one, *read); });
      if (is_carried || (!is_allowed && holds_graph(facts, *read, is_outside)))
        draft.refuse(*read, "uses ", draft.quote(*read), ", which may belong to an earlier graph");
    } else {
      const bool is_last_turn = replaces_graph && read->is(NodeKind::kName) &&
                                facts.kinds(*read) != is::kList && facts.kinds(*read) != is::kDict;
      const auto is_older = [&](const Node& maker) {
        return is_outside(maker) && facts.effects.may_follow(maker, first);
      };
      const bool is_in_wrong_graph = (!is_last_turn && holds_graph(facts, *read, is_inside)) ||
                                     (replaces_graph && holds_graph(facts, *read, is_older));
      if (is_in_wrong_graph && facts.effects.may_follow(first, *read))
        draft.refuse(*read, "uses ", draft.quote(*read),
                     " later, when its graph would not be the default one");
    }
  }
  if (const Node* seed = graph_seed(draft)) {
    const bool is_set_anew =
        is_inside(*seed) && (draw_in(draft, turn) == nullptr ||
                             (Call::matches(*seed) && !Call(*seed).arguments.empty() &&
                              draft.profile.observed(value_of(*Call(*seed).arguments[0])).varies));
    if (!is_set_anew)
      draft.refuse(*seed,
                   "seeds the graph. A fresh one would lose that seed, or with it repeat its draws "
                   "in each turn");
  }
  require_nodes_unnamed(draft, turn);
  if (facts.effects.find(turn, kCollects | kTrains) == nullptr && replaces_graph &&
      facts.effects.everywhere(kCollects).empty())
    return;
  if (replaces_graph) require_variables_unnamed(draft);
  for (const Node* reader : facts.effects.everywhere(kReadsCollections)) {
    if (!facts.has(*reader, kInitializes) && (replaces_graph || is_inside(*reader)))
      draft.refuse(*reader, "reads collections, which a fresh graph would not have in full");
  }
}

/// The loop with its body in a graph and a session of its own, between two pieces of code.
std::string loop_with_fresh_graph(const Patch& patch, const Node& loop, const std::string& session,
                                  const std::string& opening, const std::string& closing) {
  const std::string turn =
      cat("with ", patch.tf(), ".Graph().as_default(), ", patch.v1(), ".Session() as ", session,
          ":\n", patch.indented(cat(opening, patch.body_code(loop), closing)));
  const std::string header =
      loop.is(NodeKind::kFor)
          ? cat("for ", patch.text(For(loop).target), " in ", patch.moved_text(For(loop).iterable))
          : "while " + patch.moved_text(Branch(loop).test);
  return cat(header, ":", patch.header_comment(loop), "\n", patch.indented(turn));
}

/// For a loop that makes all of the program's variables, as from each image, and that shares
/// nothing but the session with the rest. The shapes and the dtypes may then differ freely.
void open_session_each_turn(Draft& draft, const Node& loop) {
  const Facts& facts = draft.facts;
  const Nodes openers = facts.effects.everywhere(kOpensSession);
  if (!is_loop_statement(loop) || loop.children.back() != nullptr || openers.size() != 1 ||
      !facts.calls(*openers[0], {"tf.Session", "tf.InteractiveSession"}) ||
      !Call(*openers[0]).arguments.empty() ||
      !any_has(draft.fault.growth, &Growth::remakes_variables)) {
    throw Unfixable{};
  }
  const Node& body = body_of(loop);
  for (const Node* node : facts.effects.everywhere(kCollects | kScope | kReadsCollections)) {
    if (!facts.effects.reaches(body, *node) || facts.has(*node, kSharesVariable)) throw Unfixable{};
  }
  // A helper may keep a tensor for its next call.
  for (const Effect* effect : facts.effects.of(body)) {
    const Node& changed = effect->kind == Effect::Kind::kMutates ? *effect->subject : *effect->at;
    if (effect->kind <= Effect::Kind::kMutates &&
        holds_graph(facts, changed, [](const Node&) { return true; }))
      throw Unfixable{};
  }
  const std::string session = draft.patch.fresh_name("turn_sess");
  Nodes allowed;
  for (const Node* read : facts.effects.reach(body)) {
    if (!read->is_expression() || !is_variable(*read) || !is_read(*read) ||
        facts.values.of(*read) != Sources{{openers[0]}})
      continue;
    const Node* definition = facts.flow.reaching(*read).sole();
    if (within(*read, body)) {
      draft.patch.replace(*read, session);
    } else if (definition == nullptr || !definition->is(NodeKind::kParameter) ||
               default_of(*definition) != nullptr ||
               definition->parent->parent != &routine_of(*read)) {
      throw Unfixable{};
    }
    allowed.push_back(read);
  }
  require_independent_turns(draft, loop, allowed, /*replaces_graph=*/false);
  require_variables_unnamed(draft);
  draft.patch.replace_statement(loop, loop_with_fresh_graph(draft.patch, loop, session, "", ""));
  draft.title = "Give each turn a graph and a session of its own";
  draft.mapping.shares_variables = true;
  draft.note_random_draws();
  draft.second_choice = true;
}

void write_reset_graph(Draft& draft) {
  const Facts& facts = draft.facts;
  const Node& loop = loop_over_items(draft);
  // A comprehension has no room for a statement, but the function that it calls has.
  const Node& turn = is_loop_statement(loop) ? loop : draft.target;
  if (!is_loop_statement(turn) && !turn.is(NodeKind::kFunction)) throw Unfixable{};
  if (facts.effects.find(turn, kOpensSession) == nullptr)
    return open_session_each_turn(draft, loop);
  require_independent_turns(draft, turn, {}, /*replaces_graph=*/true);
  for (const Node* manager : facts.effects.everywhere(kScope | kOpensSession)) {
    const bool stays_open =
        WithItem::matches(*manager->parent)
            ? facts.effects.reaches(With(statement_of(*manager)).body, first_statement(turn))
            : facts.calls(*manager, {"tf.InteractiveSession"});
    if (stays_open) draft.refuse(*manager, "opens what the graph cannot be reset within");
  }
  draft.patch.insert_before(first_statement(turn), draft.patch.v1() + ".reset_default_graph()\n");
  draft.title = "Start each turn with a fresh graph";
  draft.mapping.shares_variables = true;
  draft.note_random_draws();
  draft.second_choice = draft.fault.finding.rule == "op-in-loop";
}

struct OuterReads {
  std::map<std::string, Nodes> variables;
  Nodes sessions;
};

/// What the loop's body takes from the graph that was there before it.
OuterReads read_from_outside(const Draft& draft, const Node& loop) {
  const Facts& facts = draft.facts;
  OuterReads outside;
  Nodes allowed;
  for (const Node* read : find_all(body_of(loop), [](const Node& node) {
         return node.is_expression() && is_variable(node) && is_read(node);
       })) {
    const bool is_variable = std::ranges::all_of(facts.values.of(*read), [&](const Source& source) {
      return source.depth == 0 && facts.calls(*source.node, {"tf.Variable", "tf.get_variable"}) &&
             !within(*source.node, loop) &&
             Call(*source.node).argument(Call::kKeywordOnly, "validate_shape") == nullptr;
    });
    if (!is_variable || facts.effects.change(*read, [&](const Change& change) {
          return facts.effects.reaches(loop, *change.effect->at);
        }))
      continue;
    outside.variables[path_of(*read)].push_back(read);
    allowed.push_back(read);
  }
  for (const Node* call : facts.effects.reach(loop)) {
    if (!Call::matches(*call) || !facts.has(*call, kRuns | kOpensSession)) continue;
    const Node* session = within(*call, loop) && fetches_of(draft, *call) != nullptr
                              ? session_of(draft, *call)
                              : nullptr;
    if (session == nullptr ||
        (!outside.sessions.empty() && !same_code(*session, *outside.sessions[0])))
      throw Unfixable{};
    outside.sessions.push_back(session);
    allowed.push_back(session);
  }
  // Two names for one variable would become two variables.
  Sources distinct;
  for (const auto& [name, uses] : outside.variables) {
    for (const Source& source : facts.values.of(*uses[0])) {
      if (contains(distinct, source)) throw Unfixable{};
      distinct.push_back(source);
    }
  }
  if (outside.variables.empty() || outside.sessions.empty()) throw Unfixable{};
  require_independent_turns(draft, loop, allowed, /*replaces_graph=*/false);
  return outside;
}

void write_carry_variables(Draft& draft) {
  const Node& loop = loop_over_items(draft);
  if (!is_loop_statement(loop) || loop.children.back() != nullptr ||
      draft.facts.effects.find(loop, kCollects | kTrains | kInitializes) != nullptr ||
      has_kind(loop,
               {NodeKind::kBreak, NodeKind::kContinue, NodeKind::kReturn, NodeKind::kRaise})) {
    throw Unfixable{};
  }
  const OuterReads outside = read_from_outside(draft, loop);
  const bool changes = draft.facts.effects.find(loop, kHasEffect) != nullptr;
  Patch& patch = draft.patch;
  const std::string old_session = patch.text(*outside.sessions[0]);
  const std::string session = patch.fresh_name("turn_sess");
  for (const Node* use : outside.sessions) patch.replace(*use, session);

  std::string before;
  std::string opening;
  std::string closing;
  std::string after;
  for (const auto& [name, uses] : outside.variables) {
    const std::string value = patch.fresh_name(noun_for(*uses[0]) + "_value");
    const std::string copy = patch.fresh_name("turn_" + noun_for(*uses[0]));
    for (const Node* use : uses) patch.replace(*use, copy);
    before += cat(value, " = ", Patch::extra(old_session), ".run(", name, ")\n");
    opening += cat(copy, " = ", Patch::extra(patch.v1()), ".Variable(", value, ")\n");
    if (!changes) continue;
    closing += cat(value, " = ", Patch::extra(session), ".run(", copy, ")\n");
    after += cat(name, ".load(", value, ", ", old_session, ")\n");
  }
  opening += cat(session, ".run(", patch.v1(), ".global_variables_initializer())\n");
  patch.replace_statement(
      loop, cat(before, loop_with_fresh_graph(patch, loop, session, opening, closing), after));
  draft.title = "Give each turn a fresh graph, and carry only the variables' values over";
}

}  // namespace

extern const FixKind kResetGraph = {
    .id = "reset-graph",
    .rules = "op-in-loop graph-per-item",
    .rank = 40,
    .summary =
        "Calls `tf.reset_default_graph()` in each turn, if each has a session of its own. If the "
        "turns make their own variables and share only the session, opens a graph and a session "
        "for each.",
    .write = write_reset_graph,
};

extern const FixKind kCarryVariables = {
    .id = "carry-variables",
    .rules = "op-in-loop graph-per-item",
    .rank = 60,
    .summary = "Gives each turn a fresh graph, and carries only the variables' values over.",
    .write = write_carry_variables,
};

}  // namespace graphloop::advice
