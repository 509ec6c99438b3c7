// Takes a slice out of its region: names what it makes, and puts placeholders where data was read.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/slice.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// What a person would call the result of this expression.
std::string name_for_op(const Node& expression) {
  const std::string_view callee = callee_name(expression);
  if (initializes_variables(expression))
    return mentions(callee, "local") ? "local_init_op" : "init_op";
  if (callee == "Saver") return "saver";
  if (callee == "get_next") return "next_element";
  if (is_one_of(callee, {"minimize", "apply_gradients"})) return "train_op";
  if ((callee.starts_with("assign") || callee.starts_with("scatter")) && expression.size() > 1) {
    const bool is_method = expression.size() == 2 && receiver(expression) != nullptr;
    return cat(callee.starts_with("assign") ? "assign_" : "update_",
               noun_for(is_method ? *receiver(expression) : expression[1]));
  }
  if (is_comprehension(expression)) {
    const Node& item = expression[0];
    const std::string_view each = callee_name(item.is(NodeKind::kPair) ? item[1] : item);
    return cat(each.empty() ? "all" : each, "_ops");
  }

  const Node& statement = statement_of(expression);
  const bool is_all_that_is_run =
      !assigned_name(statement).empty() &&
      (expression.parent == &statement[1] || receiver(statement[1]) == &expression);
  if (is_all_that_is_run && statement[0].text != "_") return statement[0].text + "_op";
  if (callee.empty() && statement.is(NodeKind::kReturn) &&
      expression.parent == statement.children[0]) {
    return scope_of(statement).text + "_op";
  }
  if (callee.empty()) {
    return noun_for(expression) + (expression.is(NodeKind::kSubscript) ? "_slice" : "_op");
  }
  for (const std::string_view prefix : {"reduce_", "get_", "build_", "make_", "compute_", "_"}) {
    if (callee.starts_with(prefix) && callee != prefix)
      return cat(callee.substr(prefix.size()), "_op");
  }
  return cat(callee, callee.ends_with("_op") ? "" : "_op");
}

/// A Saver deletes all but the last five checkpoints that it wrote itself. One that was made for
/// each checkpoint never got that far, and sharing one must not start to delete the user's files.
void keep_all_checkpoints(Draft& draft, const Node& unit) {
  const bool saves =
      has_any(draft.target, [](const Node& node) { return callee_name(node) == "save"; });
  for (const Node* call : nodes_of_kind(unit, NodeKind::kCall)) {
    if (!saves || callee_name(*call) != "Saver" || argument(*call, 3, "max_to_keep") != nullptr)
      continue;
    draft.patch.append_item(*call, "max_to_keep=None");
    draft.notes.emplace_back(
        "A new Saver for each checkpoint never deleted an old one, so the shared Saver has "
        "max_to_keep=None. Lower that if you want only the latest.");
  }
}

}  // namespace

Slice::Moved Slice::cut(const Home& home) {
  Moved moved;
  name_variables(home, moved);
  name_expressions(home, moved);
  for (const Input& input : inputs_) {
    const bool is_list = profile_.value(*input.value).is_list;
    const std::string text = patch_.moved_text(*input.value);
    moved.arguments.push_back(is_list ? cat("tuple(", text, ")") : text);
    if (!input.value->is(NodeKind::kName)) patch_.replace(*input.value, input.name);
  }
  for (const Node* keyword : varying_names_) patch_.remove_argument(*keyword);
  replace_feeds(home, moved);
  for (const Node* loop : folds_) fold(*loop);
  for (const Node* maker : find_all(region_, makes_one_shot_iterator)) {
    if (unit_of(*maker) != nullptr) restart_iterator(*maker, home, moved);
  }
  for (const Node* update : options_.updates) fed_in_place_.merge(FeedSet(feeds_needed(*update)));
  const Nodes runs = plan_feeds();

  Nodes open_scopes;
  for (Unit& unit : units_) {
    const Nodes scopes = unit.plain ? Nodes{} : scopes_around(*unit.node);
    std::vector<std::string> managers;
    for (const Node* item : scopes) managers.push_back(patch_.moved_text(*item));
    if (!scopes.empty() && scopes != open_scopes)
      moved.code += cat("with ", join(managers, ", "), ":\n");
    open_scopes = scopes;
    const std::string code = cut_unit(unit);
    moved.code += scopes.empty() ? code : patch_.indented(code);
  }
  feed_runs(runs);
  draft_.note_random_draws();
  return moved;
}

/// A variable needs a new name if the code that stays also assigns it, or if its name is taken.
void Slice::name_variables(const Home& home, Moved& moved) {
  const NameSet live_after = region_.is(NodeKind::kFunction)
                                 ? NameSet{}
                                 : python::Liveness(scope_of(region_)).after(region_);
  NameSet done;
  for (const Binding& binding : bindings_.all()) {
    if (!is_moved(&binding) || !done.insert(binding.name).second) continue;
    const Nodes uses = find_all(region_, [&](const Node& node) {
      return node.is_expression() && is_variable(node) && python::path_of(node) == binding.name &&
             (!node.is(NodeKind::kName) || inner_binder(node, statement_of(node)) == nullptr) &&
             is_moved(bindings_.reaching(node));
    });
    const bool is_placeholder = std::any_of(feeds_.begin(), feeds_.end(), [&](const Feed& feed) {
      return feed.replaced != feed.value && feed.replaced->parent == binding.statement;
    });
    const bool is_iterator = binding.statement->is(NodeKind::kAssign) &&
                             makes_one_shot_iterator(binding.statement->last());
    const bool exported =
        is_placeholder || is_iterator || live_after.contains(binding.name) ||
        std::any_of(uses.begin(), uses.end(), [&](auto* use) { return stays(*use); });
    const std::vector<const Binding*> all = bindings_.of(binding.name);
    const bool shared =
        !std::all_of(all.begin(), all.end(), [&](auto* one) { return is_moved(one); });
    std::string name = binding.name;
    if (binding.target->is(NodeKind::kName)) {
      const std::string prefix = exported ? home.prefix : "";
      if (shared || home.taken.contains(cat(prefix, name)))
        name = patch_.fresh_name(cat(name, is_placeholder ? "_in" : "_op"));
      name.insert(0, prefix);
      for (const Node* use : name == binding.name ? Nodes{} : uses) patch_.replace(*use, name);
    }
    if (exported) moved.exports.push_back(name);
  }
}

void Slice::name_expressions(const Home& home, Moved& moved) {
  for (Unit& unit : units_) {
    if (is_update(unit.node)) {
      unit.name = patch_.fresh_name("advance_" + noun_for((*unit.node)[0]));
    } else if (unit.node->is_expression()) {
      unit.name = home.prefix + patch_.fresh_name(name_for_op(*unit.node));
      moved.exports.push_back(unit.name);
    }
  }
}

void Slice::replace_feeds(const Home& home, Moved& moved) {
  sort_by(feeds_, [](const Feed& feed) { return feed.value->begin; });
  for (auto feed = feeds_.begin(); feed != feeds_.end(); ++feed) {
    feed->text = patch_.moved_text(*feed->value);
    const Node& user = *feed->replaced->parent;
    feed->named_by_program =
        feed->replaced != feed->value && user.is(NodeKind::kAssign) && is_variable(user[0]);
    if (feed->named_by_program) {
      feed->name = patch_.text(user[0]);
      patch_.replace(*feed->replaced,
                     placeholder_code(patch_, feed->dtype, profile_.observed(*feed->value).shape));
      continue;
    }
    const auto same = std::find_if(feeds_.begin(), feed, [&](const Feed& other) {
      return feed->value->is(NodeKind::kName) && !other.named_by_program &&
             other.text == feed->text && other.dtype == feed->dtype &&
             bindings_.reaching(*other.value) == bindings_.reaching(*feed->value);
    });
    feed->declared = same != feed;
    feed->name =
        feed->declared
            ? same->name
            : home.prefix + patch_.fresh_name(noun_for_use(profile_, *feed->value) + "_in");
    if (!feed->declared) moved.exports.push_back(feed->name);
    patch_.replace_by_atom(*feed->replaced, feed->name);
  }
}

/// A loop over data that is now a placeholder cannot be unrolled.
void Slice::fold(const Node& loop) {
  const Node& body = loop[2];
  Nodes carried;
  for (const Node* variable : variables_read(body)) {
    const Binding* from = bindings_.reaching(*variable);
    if (from == nullptr || within(*from->target, loop)) continue;
    const std::vector<const Binding*> all = bindings_.of(from->name);
    const bool assigned =
        std::any_of(all.begin(), all.end(), [&](auto* one) { return within(*one->target, body); });
    if (assigned && (carried.empty() || carried[0]->text != variable->text))
      carried.push_back(variable);
  }
  const bool only_assigns = std::all_of(body.children.begin(), body.children.end(), [](auto* one) {
    return one->is(NodeKind::kAssign) || one->is(NodeKind::kAugAssign);
  });
  if (carried.size() != 1 || !only_assigns || !carried[0]->is(NodeKind::kName)) {
    throw Unfixable{cat("the loop on line ", loop.line, " does more than carry one tensor along")};
  }
  const std::string state = patch_.text(*carried[0]);
  const std::string parameters = cat(state, ", ", patch_.text(loop[0]));
  std::string code;
  std::string step = cat("lambda ", parameters, ": ", new_value(patch_, body[0]));
  if (body.size() > 1) {
    step = patch_.fresh_name("fold_step");
    code = cat("def ", step, "(", parameters, "):\n",
               patch_.indented(cat(patch_.body_code(loop), "return ", state, "\n")), "\n");
  }
  const std::string head = cat(state, " = ", patch_.tf(), ".foldl");
  patch_.replace_statement(
      loop, code + patch_.call_code(region_, head, {step, patch_.text(loop[1]), state}));
}

std::string Slice::cut_unit(Unit& unit) {
  const Node& node = *unit.node;
  std::string code;
  for (const Feed& feed : feeds_) {
    if (!within(*feed.value, node) || feed.named_by_program || feed.declared) continue;
    const std::string made =
        feed.partner == nullptr
            ? placeholder_code(patch_, feed.dtype, profile_.observed(*feed.value).shape)
            : cat("[", placeholder_code(patch_, feed.dtype, Shape::unknown_rank()), " for _ in ",
                  patch_.moved_text(*feed.partner), "]");
    const std::string line = cat(feed.name, " = ", made, "\n");
    // A `with` may choose the graph, so the placeholder goes inside it.
    const Node* place = &node;
    while (place->is(NodeKind::kWith) && within(*feed.value, place->last())) {
      const Nodes& block = place->last().children;
      place = *std::find_if(block.begin(), block.end(),
                            [&](auto* one) { return within(*feed.value, *one); });
    }
    if (place == &node) {
      code += line;
    } else {
      patch_.insert_before(*place, line);
    }
  }
  code += unit.prelude;
  keep_all_checkpoints(draft_, node);
  if (node.is_expression()) {
    code += patch_.assignment_code(unit.name, node);
    patch_.replace(node, unit.name);
    patch_.insert_before(statement_of(node), unit.residue);
    return code;
  }
  if (is_update(&node)) {
    code += cat(unit.name, " = ", patch_.text(node[0]), ".assign(", new_value(patch_, node), ")\n");
    patch_.replace_statement(node,
                             run_code(options_.session, unit.name, entries(feeds_needed(node))));
    return code;
  }
  const Nodes& block = node.parent->children;
  if (std::all_of(block.begin(), block.end(),
                  [&](const Node* one) { return !is_update(one) && unit_of(*one) != nullptr; })) {
    throw Unfixable{cat("whether line ", node.line, " builds anything differs from turn to turn")};
  }
  code += patch_.cut(node);
  patch_.insert_before(node, unit.residue);
  return code;
}

}  // namespace graphloop::advice
