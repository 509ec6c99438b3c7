// Builds once what was built between runs: before the loop, in `__init__` if a method built it, or
// at the top level if a function did.
#include "advice/rewrite/slice.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

bool finalizes(const Node& code) {
  return has_any(code, [](const Node& node) {
    const std::string_view callee = callee_name(node);
    return is_one_of(callee, {"finalize", "Supervisor"}) ||
           (mentions(callee, "Monitored") && callee.ends_with("Session"));
  });
}

/// `statement`, or the earlier one of its scope that closes the graph to new nodes.
const Node& last_chance_before(const Node& statement) {
  const Node* place = &statement;
  const Node& scope = scope_of(statement);
  for (const Node* at = &statement; at != &scope; at = at->parent) {
    if (!at->is_statement()) continue;
    if (at->is(NodeKind::kWith) && finalizes((*at)[0])) place = at;
    for (const Node* before = sibling(*at, -1); before != nullptr; before = sibling(*before, -1)) {
      if (!has_kind(*before, {NodeKind::kBlock}) && finalizes(*before)) place = before;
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
  Slice slice(draft, {});
  slice.require_no_inputs();
  draft.title = title_for(draft, slice, "before the loop");
  draft.patch.insert_before(last_chance_before(draft.target), slice.cut({}).code);
}

void hoist_into_initializer(Draft& draft, const Node& owner) {
  if (initializer_of(owner) == nullptr || initializer_of(owner) == &draft.target) throw Unfixable{};
  const Node& initializer = *initializer_of(owner);

  Slice slice(draft, {.leaves_scope = true});
  slice.require_no_inputs("self");
  const Bindings in_initializer(initializer);
  Slice::Home home{.taken = locals_of(initializer), .prefix = "self."};
  for (const Node* variable : slice.free_variables()) {
    const std::string path = python::path_of(*variable);
    const bool is_shadowed = path != "self" && home.taken.contains(path);
    if (is_shadowed || (variable->is(NodeKind::kAttribute) && in_initializer.of(path).empty())) {
      throw Unfixable{cat("`", path, "` is not at hand in `__init__`")};
    }
  }
  for (const Node* attribute : nodes_of_kind(owner, NodeKind::kAttribute)) {
    home.taken.insert(python::path_of(*attribute));
  }
  for (const Node* member : body_of(owner).children) home.taken.insert("self." + member->text);

  draft.title = title_for(draft, slice, "in `__init__`");
  const std::string code = slice.cut(home).code;
  const Node& last = body_of(initializer).last();
  const Node& place = last_chance_before(last);
  if (finalizes(place)) return draft.patch.insert_before(place, code);
  draft.patch.insert_after(last, code);
}

void hoist_to_top_level(Draft& draft) {
  const Node& function = draft.target;
  const Place& entry = draft.fault.growth[0]->stack[0];
  const Node& root = *draft.patch.file().root;
  // Only a loop at the top level shows a place at which all that the function needs exists.
  const Node* outermost = nullptr;
  for (const Node* at = entry.node; at != nullptr; at = at->parent) {
    if (is_loop_statement(*at) || is_comprehension(*at)) outermost = &statement_of(*at);
  }
  if (outermost == nullptr || &scope_of(*outermost) != &root) throw Unfixable{};

  Slice slice(draft, {.leaves_scope = true});
  slice.require_no_inputs();
  const NameSet in_loop = python::names_in(*outermost).assigned;
  for (const Node* variable : slice.free_variables()) {
    if (in_loop.contains(variable->text)) throw Unfixable{};
  }
  Slice::Home home;
  for (const Node* name : nodes_of_kind(root, NodeKind::kName)) {
    if (!within(*name, function) && inner_binder(*name, root) == nullptr)
      home.taken.insert(name->text);
  }
  home.taken.merge(python::names_in(body_of(root)).assigned);
  draft.title = title_for(draft, slice, cat("outside `", function.text, "`"));
  const std::string code = slice.cut(home).code;
  const Node& place = last_chance_before(*outermost);
  draft.patch.insert_before(place,
                            std::count(code.begin(), code.end(), '\n') > 2 ? code + "\n" : code);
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
