// Two ways in 1.x to build one turn of a loop and have the session run it again and again: with
// the state in a variable, or fed back in from Python.
#include "advice/rewrite/dtypes.h"
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/loop_code.h"

namespace graphloop::advice {
namespace {

/// A loop that does nothing but `x = f(x)`, perhaps in steps.
struct Chain {
  const Node& target;
  std::string steps;  ///< The code before the last statement.
  std::string next;   ///< The expression for the new value.
  std::string header;
};

Chain read_chain(Draft& draft) {
  const Facts& facts = draft.facts;
  const Node& loop = draft.target;
  // These need a session, which 2.x would not run.
  if (!draft.profile.tf1 || draft.profile.mode_guessed || !loop.is(NodeKind::kFor))
    throw Unfixable{};
  const For header(loop);
  const Node& body = body_of(loop);
  const auto last = as<Assignment>(body.last());
  if (!header.is_plain || !header.target.is(NodeKind::kName) ||
      !read_range(draft, header.iterable) || !last || !last->target.is(NodeKind::kName) ||
      !facts.reads_of(header.target, header.target).empty() || !facts.effects.of(loop).empty() ||
      facts.effects.find(loop, kCollects | kHasEffect) != nullptr) {
    throw Unfixable{};
  }
  const Node& result = *assigned_value(last->target);
  Chain chain{.target = last->target, .next = new_value(draft.patch, body.last())};
  for (const Node* statement : NodeSpan(body.children).first(body.size() - 1)) {
    if (assigned_name(*statement).empty() || assigned_name(*statement) == chain.target.text)
      throw Unfixable{};
    for (const Node* read : facts.reads_of(Assignment(*statement).target, *statement)) {
      if (!within(*read, body) || facts.flow.reaching_in(*read, loop).from_before)
        throw Unfixable{};
    }
    chain.steps += draft.patch.moved_text(*statement) + "\n";
  }
  const Nodes reads = facts.reads_of(chain.target, loop);
  const auto first =
      std::ranges::find_if(reads, [&](const Node* read) { return within(*read, body); });
  if (first == reads.end() || !draft.forms.is_tensor(**first) ||
      !draft.forms.is_settled(**first, Aspect::kShape) ||
      !DTypes(draft).follows(result, chain.target.text) || draft.profile.is_unread(**first) ||
      draft.profile.observed(**first).first.shape != draft.profile.assigned(chain.target).shape ||
      std::ranges::any_of(reads, [&](const Node* read) {
        return !within(*read, body) && facts.effects.reaches(body, *read);
      })) {
    throw Unfixable{};
  }
  // The chain is run here and now, so it must not wait for a feed or for a variable's value.
  require_same_at_any_time(draft, result);
  require_nodes_unnamed(draft, loop);
  if (!facts.effects.everywhere(kExports).empty() &&
      !measures_the_graph(facts, *facts.effects.everywhere(kExports)[0]))
    throw Unfixable{};
  chain.header = cat("for ", header.target.text, " in ", draft.patch.moved_text(header.iterable),
                     ":", draft.patch.header_comment(loop), "\n");
  draft.runs_each_turn = true;
  draft.second_choice = true;
  return chain;
}

/// The `with tf.Session() as name:` that directly follows the loop, or null.
const Node* session_after(const Draft& draft) {
  const Node* next = sibling(draft.target, 1);
  if (next == nullptr || !With::matches(*next) || With(*next).items.size() != 1) return nullptr;
  const WithItem item(*With(*next).items[0]);
  const bool is_named = item.target != nullptr && item.target->is(NodeKind::kName);
  return is_named && draft.facts.calls(item.manager, {"tf.Session"}) &&
                 Call(item.manager).argument(1, "graph") == nullptr
             ? next
             : nullptr;
}

/// The session that is to run the chain: the program's own if that comes next, or else a new one.
struct Runner {
  explicit Runner(Draft& draft)
      : existing(session_after(draft)),
        name(existing != nullptr ? WithItem(*With(*existing).items[0]).target->text
                                 : draft.patch.fresh_name("sess")) {}

  void replace_loop(Draft& draft, std::string building, std::string_view running) const {
    Patch& patch = draft.patch;
    if (existing == nullptr)
      building += cat("with ", patch.v1(), ".Session() as ", name, ":\n", patch.indented(running));
    patch.replace_statement(draft.target, building);
    if (existing != nullptr) patch.insert_before(first_statement(*existing), running);
  }

  const Node* existing;
  std::string name;
};

void write_variable_state(Draft& draft) {
  const Chain chain = read_chain(draft);
  Patch& patch = draft.patch;
  const std::string& x = chain.target.text;
  const std::string advance = patch.fresh_name("advance_" + x);
  const std::string building = cat(x, " = ", private_variable(draft, x, x), "\n", chain.steps,
                                   advance, " = ", x, ".assign(", chain.next, ")\n");
  const Runner runner(draft);
  const std::string& session = runner.name;
  std::string running = cat(session, ".run(", x, ".initializer)\n", chain.header,
                            patch.indented(cat(session, ".run(", advance, ".op)\n")));
  // The variable's value ends with the session, and it is not the tensor that other code expects.
  const bool is_only_fetched =
      runner.existing != nullptr &&
      std::ranges::all_of(draft.facts.reads_of(chain.target, draft.target), [&](const Node* read) {
        const Node& user = *read->parent;
        return within(*read, draft.target) ||
               (within(*read, *runner.existing) && fetches_of(draft, user) == read &&
                is_name(*Call(user).receiver, session));
      });
  if (!is_only_fetched)
    running += cat(x, " = ", patch.tf(), ".constant(", Patch::extra(session), ".run(", x, "))\n");
  runner.replace_loop(draft, building, running);
  draft.title = cat("Keep `", x, "` in a variable, and run one assign for each turn");
}

void write_feed_back(Draft& draft) {
  const Chain chain = read_chain(draft);
  Patch& patch = draft.patch;
  const std::string& x = chain.target.text;
  const std::string next = patch.fresh_name("next_" + x);
  const std::string value = patch.fresh_name(x + "_value");
  const Runner runner(draft);
  const std::string& session = runner.name;
  const std::string running =
      cat(value, " = ", Patch::extra(session), ".run(", x, ")\n", chain.header,
          patch.indented(cat(value, " = ", Patch::extra(session), ".run(", next, ", feed_dict={", x,
                             ": ", value, "})\n")),
          x, " = ", patch.tf(), ".constant(", value, ")\n");
  runner.replace_loop(draft, cat(chain.steps, next, " = ", chain.next, "\n"), running);
  draft.title = "Build one turn, and feed it its own result";
  draft.notes.emplace_back("The value travels between Python and the device in every turn.");
}

}  // namespace

extern const FixKind kVariableState = {
    .id = "variable",
    .rules = "unrolled-loop",
    .rank = 50,
    .summary = "In 1.x, keeps the state in a variable and runs one `assign` for each turn.",
    .write = write_variable_state,
};

extern const FixKind kFeedBack = {
    .id = "feed-back",
    .rules = "unrolled-loop",
    .rank = 60,
    .summary = "In 1.x, builds one turn and runs it repeatedly, feeding it its own result.",
    .write = write_feed_back,
};

}  // namespace graphloop::advice
