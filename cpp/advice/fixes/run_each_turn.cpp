// Two ways in 1.x to build one turn of a loop and have the session run it again and again: with
// the state in a variable, or fed back in from Python.
#include "advice/rewrite/loop_code.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// A loop that does nothing but `x = f(x)`, perhaps in steps.
struct Chain {
  std::string name;
  std::string steps;  ///< The code before the last statement.
  std::string next;   ///< The expression for the new value.
  std::string header;
};

Chain read_chain(Draft& draft) {
  const Profile& profile = draft.profile;
  const Node& loop = draft.target;
  if (!profile.tf1 || !loop.is(NodeKind::kFor) || !loop[0].is(NodeKind::kName) ||
      loop.children.back() != nullptr || !read_range(draft, loop[1])) {
    throw Unfixable{};
  }
  const Node& body = loop[2];
  const Node& last = body.last();
  const bool assigns = last.is(NodeKind::kAugAssign) || !assigned_name(last).empty();
  if (!assigns || !last[0].is(NodeKind::kName) || !occurrences(body, loop[0].text).empty())
    throw Unfixable{};
  // The chain is run here and now, so it must not wait for a feed or for a variable's value.
  for (const Growth& growth : profile.growth) {
    if (growth.makes_variables || growth.makes_placeholders || growth.makes_random)
      throw Unfixable{};
  }
  Chain chain{.name = last[0].text, .next = new_value(draft.patch, last)};
  const python::Liveness liveness(scope_of(loop));
  for (const Node* statement : body.children) {
    if (statement == &last) break;
    const std::string_view name = assigned_name(*statement);
    if (name.empty() || name == chain.name || liveness.before(body).contains(name) ||
        liveness.after(loop).contains(name)) {
      throw Unfixable{};
    }
    chain.steps += draft.patch.moved_text(*statement) + "\n";
  }
  const Node* read = first_read(occurrences(body, chain.name));
  if (read == nullptr) throw Unfixable{};
  const Sample start = profile.observed(*read).first;
  if (start.kind != Kind::kTensor || start.is_list ||
      start.shape != assigned_value(profile, last[0]).shape) {
    throw Unfixable{};
  }
  chain.header = cat("for ", loop[0].text, " in ", draft.patch.moved_text(loop[1]), ":",
                     draft.patch.header_comment(loop), "\n");
  draft.runs_each_turn = true;
  draft.second_choice = true;
  return chain;
}

/// The `with tf.Session() as name:` that directly follows the loop, or null.
const Node* session_after(const Node& loop) {
  const Node* next = sibling(loop, 1);
  if (next == nullptr || !next->is(NodeKind::kWith) || next->size() != 2) return nullptr;
  const Node& item = (*next)[0];
  const bool is_named = item.children[1] != nullptr && item[1].is(NodeKind::kName);
  return is_named && callee_name(item[0]) == "Session" ? next : nullptr;
}

/// The session that is to run the chain: the program's own if that comes next, or else a new one.
struct Runner {
  explicit Runner(Draft& draft)
      : existing(session_after(draft.target)),
        name(existing != nullptr ? (*existing)[0][1].text : draft.patch.fresh_name("sess")) {}

  void replace_loop(Draft& draft, std::string building, std::string_view running) const {
    Patch& patch = draft.patch;
    if (existing == nullptr)
      building += cat("with ", patch.v1(), ".Session() as ", name, ":\n", patch.indented(running));
    patch.replace_statement(draft.target, building);
    if (existing != nullptr) patch.insert_before(body_of(*existing)[0], running);
  }

  const Node* existing;
  std::string name;
};

void write_variable_state(Draft& draft) {
  const Chain chain = read_chain(draft);
  Patch& patch = draft.patch;
  const std::string& x = chain.name;
  const std::string advance = patch.fresh_name("advance_" + x);
  const std::string building = cat(x, " = ", patch.v1(), ".Variable(", x, ", trainable=False)\n",
                                   chain.steps, advance, " = ", x, ".assign(", chain.next, ")\n");
  const Runner runner(draft);
  const std::string& session = runner.name;
  std::string running = cat(session, ".run(", x, ".initializer)\n", chain.header,
                            patch.indented(cat(session, ".run(", advance, ".op)\n")));
  // The variable's value ends with a session of the fix's own.
  if (runner.existing == nullptr)
    running += cat(x, " = ", patch.tf(), ".constant(", session, ".run(", x, "))\n");
  runner.replace_loop(draft, building, running);
  draft.title = cat("Keep `", x, "` in a variable, and run one assign for each turn");
}

void write_feed_back(Draft& draft) {
  const Chain chain = read_chain(draft);
  Patch& patch = draft.patch;
  const std::string& x = chain.name;
  const std::string next = patch.fresh_name("next_" + x);
  const std::string value = patch.fresh_name(x + "_value");
  const Runner runner(draft);
  const std::string& session = runner.name;
  const std::string running = cat(value, " = ", session, ".run(", x, ")\n", chain.header,
                                  patch.indented(cat(value, " = ", session, ".run(", next,
                                                     ", feed_dict={", x, ": ", value, "})\n")),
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
