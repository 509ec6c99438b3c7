// Gives each turn a graph of its own, so that the last one's can be freed.
#include <map>

#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

const Node& loop_over_items(const Draft& draft) {
  const Place& loop = draft.fault.loop;
  if (loop.node == nullptr || loop.file != &draft.patch.file()) throw Unfixable{};
  return *loop.node;
}

/// Whether each turn that runs anything opens a session of its own.
bool opens_own_sessions(const Draft& draft) {
  const Growth& growth = *draft.fault.growth[0];
  const Node& loop = statement_of(*draft.fault.loop.node);
  return std::all_of(draft.profile.run_sites.begin(), draft.profile.run_sites.end(),
                     [&](const RunSite& site) {
                       return site.graph != growth.graph || !has_frame_in(site.stack, loop) ||
                              site.sessions > 1 || site.runs == 1;
                     });
}

void write_reset_graph(Draft& draft) {
  const Node& loop = loop_over_items(draft);
  if (!opens_own_sessions(draft)) throw Unfixable{};
  // A comprehension has no room for a statement, but the function that it calls has.
  const Node& owner = is_loop_statement(loop) ? loop : draft.target;
  if (!is_loop_statement(owner) && !owner.is(NodeKind::kFunction)) throw Unfixable{};
  const Node& body = body_of(owner);
  draft.patch.insert_before(body[is_docstring(body[0]) && body.size() > 1 ? 1 : 0],
                            draft.patch.v1() + ".reset_default_graph()\n");
  draft.title = "Start each turn with a fresh graph";
  draft.note_random_draws();
  draft.second_choice = draft.fault.finding.rule == "op-in-loop";
}

struct Outside {
  std::map<std::string, Nodes> variables;
  Nodes sessions;
};

/// What the loop's body takes from the graph that was there before it.
Outside read_from_outside(const Draft& draft, const Node& loop) {
  const Bindings bindings(loop);
  Outside outside;
  for (const Node* variable : variables_read(body_of(loop))) {
    const Sample value = draft.profile.value(*variable);
    if (!value.is_symbolic() || !bindings.of(python::path_of(*variable)).empty()) continue;
    if (value.kind != Kind::kVariable || value.is_list) {
      throw Unfixable{
          cat("`", python::path_of(*variable), "` belongs to the old graph and is no variable")};
    }
    outside.variables[python::path_of(*variable)].push_back(variable);
  }
  for (const Node* call : nodes_of_kind(loop, NodeKind::kCall)) {
    if (!draft.profile.runs_at(*call)) continue;
    const Node* session =
        fetches_of(draft.profile, *call) != nullptr ? session_of(draft.profile, *call) : nullptr;
    if (session == nullptr) throw Unfixable{};
    outside.sessions.push_back(session);
  }
  if (outside.variables.empty() || outside.sessions.empty()) throw Unfixable{};
  return outside;
}

void write_carry_variables(Draft& draft) {
  const Node& loop = loop_over_items(draft);
  if (!is_loop_statement(loop) || opens_own_sessions(draft) ||
      has_kind(loop, {NodeKind::kBreak, NodeKind::kContinue, NodeKind::kReturn})) {
    throw Unfixable{};
  }
  const Outside outside = read_from_outside(draft, loop);
  const bool changes = any_has(draft.fault.growth, &Growth::makes_effects);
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
    before += cat(value, " = ", old_session, ".run(", name, ")\n");
    opening += cat(copy, " = ", patch.v1(), ".Variable(", value, ")\n");
    if (!changes) continue;
    closing += cat(value, " = ", session, ".run(", copy, ")\n");
    after += cat(name, ".load(", value, ", ", old_session, ")\n");
  }
  opening += cat(session, ".run(", patch.v1(), ".global_variables_initializer())\n");
  const std::string turn =
      cat("with ", patch.tf(), ".Graph().as_default(), ", patch.v1(), ".Session() as ", session,
          ":\n", patch.indented(cat(opening, patch.body_code(loop), closing)));
  const std::string header =
      loop.is(NodeKind::kFor) ? cat("for ", patch.text(loop[0]), " in ", patch.moved_text(loop[1]))
                              : "while " + patch.moved_text(loop[0]);
  patch.replace_statement(loop, cat(before, header, ":", patch.header_comment(loop), "\n",
                                    patch.indented(turn), after));
  draft.title = "Give each turn a fresh graph, and carry only the variables' values over";
}

}  // namespace

extern const FixKind kResetGraph = {
    .id = "reset-graph",
    .rules = "op-in-loop graph-per-item",
    .rank = 40,
    .summary = "Calls `tf.reset_default_graph()` in each turn, if each has a session of its own.",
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
