// Builds once what was built between runs: before the loop, in `__init__` if a method built it, or
// at the top level if a function did.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/slice.h"

namespace graphloop::advice {
namespace {

bool finalizes(const Facts& facts, const Node& code) {
  return facts.effects.find(code, kFinalizes) != nullptr;
}

/// `statement`, or the earlier one of its scope that closes the graph to new nodes.
const Node& last_chance_before(const Facts& facts, const Node& statement) {
  const Node* place = &statement;
  const Node& scope = scope_of(statement);
  for (const Node* at = &statement; at != &scope; at = at->parent) {
    if (!at->is_statement()) continue;
    if (at->is(NodeKind::kWith) && finalizes(facts, *With(*at).items[0])) place = at;
    for (const Node* before = sibling(*at, -1); before != nullptr; before = sibling(*before, -1)) {
      if (!has_kind(*before, {NodeKind::kBlock}) && finalizes(facts, *before)) place = before;
    }
  }
  return *place;
}

std::string title_for(const Draft& draft, const Slice& slice, std::string_view where) {
  const bool is_model = draft.fault.finding.rule == "graph-per-item";
  return cat(is_model ? "Build one shared graph " : "Build the ops once, ", where,
             slice.has_feeds() ? ", and feed what changes" : "");
}

void hoist_out_of_loop(Draft& draft) {
  const Node& place = last_chance_before(draft.facts, draft.target);
  Slice slice(draft,
              {.during = &draft.target, .since = &place == &draft.target ? nullptr : &place});
  slice.require_no_inputs();
  draft.title = title_for(draft, slice, "before the loop");
  draft.patch.insert_before(place, slice.cut({}).code);
}

void hoist_into_initializer(Draft& draft, const Node& owner) {
  const Facts& facts = draft.facts;
  const Node* initializer = sure_initializer(facts, draft.target);
  const std::string self(self_of(draft.target));
  if (initializer == nullptr) throw Unfixable{};
  const Node& last = body_of(*initializer).last();
  const Node& place = last_chance_before(facts, last);
  Slice slice(draft, {.since = &place, .leaves_scope = true});
  slice.require_no_inputs(self);
  Slice::Home home{.taken = python::names_in(body_of(*initializer)).assigned, .prefix = self + "."};
  for (const Node* parameter : Definition(*initializer).parameters)
    home.taken.insert(parameter->text);
  for (const Node* variable : slice.free_variables()) {
    const std::string path = path_of(*variable);
    const bool is_shadowed = path != self && home.taken.contains(path);
    const bool is_unset = variable->is(NodeKind::kAttribute) &&
                          std::ranges::none_of(uses_of(*initializer, path), [&](const Node* use) {
                            return is_target(*use) && Flow::guards(*use, *initializer).empty() &&
                                   (use->begin < place.begin || !finalizes(facts, place));
                          });
    if (is_shadowed || is_unset) throw Unfixable{cat("`", path, "` is not at hand in `__init__`")};
  }
  for (const Node* attribute : facts.values.expressions()) {
    if (attribute->is(NodeKind::kAttribute) && !facts.api.is_library(*attribute))
      home.taken.insert(home.prefix + attribute->text);
  }
  for (const Node* member : body_of(owner).children) home.taken.insert(home.prefix + member->text);

  draft.title = title_for(draft, slice, "in `__init__`");
  const std::string code = slice.cut(home).code;
  if (finalizes(facts, place)) return draft.patch.insert_before(place, code);
  draft.patch.insert_after(last, code);
}

void hoist_to_top_level(Draft& draft) {
  const Facts& facts = draft.facts;
  const Node& function = draft.target;
  const Node& root = *draft.patch.file().root;
  // Only a loop at the top level shows a place at which all that the function needs exists.
  const Node* outermost = nullptr;
  for (const Node* at = draft.fault.growth[0]->stack[0].node; at != nullptr; at = at->parent) {
    if (is_loop_statement(*at) || is_comprehension(*at)) outermost = &statement_of(*at);
  }
  if (outermost == nullptr || &scope_of(*outermost) != &root) throw Unfixable{};
  for (const Node* site : facts.effects.sites(body_of(function).last())) {
    const Node& caller = routine_of(*site);
    if (caller.is(NodeKind::kModule) ? !within(*site, *outermost)
                                     : facts.values.callers(caller).empty())
      draft.refuse(*site, "may also call `", function.text, "`, when the ops would not be there");
  }

  const Node& place = last_chance_before(facts, *outermost);
  Slice slice(
      draft,
      {.during = outermost, .since = &place == outermost ? nullptr : &place, .leaves_scope = true});
  slice.require_no_inputs();
  Slice::Home home{.taken = python::names_in(body_of(root)).assigned};
  for (const Node* name : nodes_of_kind(root, NodeKind::kName)) {
    if (&facts.api.owner(*name) == &root) home.taken.insert(name->text);
  }
  draft.title = title_for(draft, slice, cat("outside `", function.text, "`"));
  const std::string code = slice.cut(home).code;
  draft.patch.insert_before(place, std::ranges::count(code, '\n') > 2 ? code + "\n" : code);
}

void write_hoist(Draft& draft) {
  if (!draft.target.is(NodeKind::kFunction)) return hoist_out_of_loop(draft);
  const Node* owner = class_of_method(draft.target);
  if (owner != nullptr) return hoist_into_initializer(draft, *owner);
  hoist_to_top_level(draft);
}

}  // namespace

extern const FixKind kHoist = {
    .id = "hoist",
    .rules = "op-in-loop graph-per-item",
    .rank = 10,
    .summary =
        "Moves the building before the loop, into `__init__` or to the top level, and feeds what "
        "varies. A loop over an item that is now fed becomes `tf.foldl`.",
    .write = write_hoist,
};

}  // namespace graphloop::advice
