// Takes a slice out of its region: names what it makes, and puts placeholders where data was read.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/slice.h"

namespace graphloop::advice {
namespace {

/// A Saver deletes all but the last few checkpoints that it wrote itself. One that was made for
/// each checkpoint never got that far, and sharing one must not start to delete the user's files.
void keep_all_checkpoints(Draft& draft, const Node& unit) {
  const Facts& facts = draft.facts;
  for (const Node* call : facts.effects.reach(unit)) {
    if (!facts.calls(*call, {"tf.train.Saver"}) ||
        std::ranges::none_of(facts.effects.reach(draft.target),
                             [&](const Node* node) { return facts.calls(*node, {".save"}); })) {
      continue;
    }
    const Node* limit = Call(*call).argument(3, "max_to_keep");
    if (limit != nullptr && limit->is(NodeKind::kNone)) continue;
    const Nodes saves =
        find_all(draft.target, [&](const Node& node) { return facts.calls(node, {".save"}); });
    const auto is_in_inner_loop = [&](const Node* save) {
      return std::ranges::any_of(Flow::guards(*save, draft.target), [&](const Node* guard) {
        return is_loop_statement(*guard->parent) && !within(unit, *guard->parent);
      });
    };
    if (!within(*call, unit) || saves.size() > 1 || std::ranges::any_of(saves, is_in_inner_loop))
      draft.refuse(*call,
                   "makes a Saver that deletes old checkpoints by its own count, which one shared "
                   "Saver would not match");
    limit != nullptr ? draft.patch.replace(*limit, "None")
                     : draft.patch.append_item(*call, "max_to_keep=None");
    draft.notes.emplace_back(
        "A new Saver for each checkpoint never deleted an old one, so the shared Saver has "
        "max_to_keep=None. Lower that if you want only the latest.");
  }
}

}  // namespace

Slice::Moved Slice::cut(const Home& home) {
  Moved moved;
  check_uses();
  name_variables(home, moved);
  name_expressions(home, moved);
  sort_by(feeds_, [](const Feed& feed) { return feed.value->begin; });
  needed_.clear();
  for (Feed& feed : feeds_) {
    feed.stands_in ? add_once(moved.exports, feed.name) : write_placeholder(feed);
  }
  for (const Input& input : inputs_) {
    const std::string text = patch_.moved_text(*input.value);
    moved.arguments.push_back(!input.attribute.empty()
                                  ? cat(patch_.operand(*input.value), ".", input.attribute)
                              : profile_.value(*input.value).is_list ? cat("tuple(", text, ")")
                                                                     : text);
    if (!input.value->is(NodeKind::kName) && input.attribute.empty())
      patch_.replace(*input.value, input.name);
  }
  for (const Node* keyword : varying_names_) patch_.remove_argument(*keyword);
  replace_feeds(home, moved);
  for (const Node* loop : folds_) fold(*loop);
  for (const Unit& unit : units_) {
    for (const Node* maker : facts_.effects.reach(*unit.node)) {
      if (one_shot_dataset(facts_, *maker) == nullptr) continue;
      if (!within(*maker, *unit.node))
        draft_.refuse(*maker, "makes a one-shot iterator, which cannot be started again");
      restart_iterator(*maker, home, moved);
    }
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
  NameSet done;
  for (const Node* definition : find_all(code_, [&](const Node& node) {
         const bool binds = node.is(NodeKind::kFunction) ||
                            (node.is_expression() && is_variable(node) && is_target(node));
         return binds && is_moved(node) &&
                (node.is(NodeKind::kAttribute) || &facts_.api.owner(node) == &scope_of(node)) &&
                &scope_of(node) == &scope_of(code_);
       })) {
    const bool is_plain = !definition->is(NodeKind::kAttribute);
    const std::string path = is_plain ? definition->text : path_of(*definition);
    if (!done.insert(path).second) continue;
    Nodes uses = uses_of(code_, path);
    std::erase_if(uses, [&](const Node* use) {
      return (is_plain && &facts_.api.owner(*use) != &facts_.api.owner(*definition)) ||
             !(has_moved_source(*use) || (is_moved(*use) && is_target(*use)));
    });
    const Node& statement = statement_of(*definition);
    const bool is_placeholder = std::ranges::any_of(feeds_, [&](const Feed& feed) {
      return feed.replaced != feed.value && feed.replaced->parent == &statement;
    });
    const bool is_iterator =
        Assignment::matches(statement) && one_shot_dataset(facts_, statement.last()) != nullptr;
    const Node* late = is_plain && !region_.is(NodeKind::kFunction)
                           ? facts_.read_after(*definition, region_)
                           : nullptr;
    const bool exported = is_placeholder || is_iterator || late != nullptr || !is_plain ||
                          std::ranges::any_of(uses, [&](const Node* use) { return stays(*use); });
    const bool shared = !std::ranges::all_of(definitions_of(*definition),
                                             [&](const Node* one) { return is_moved(*one); });
    // Until the loop has taken a turn, the name still stands for what it did before.
    const bool has_earlier_value =
        is_plain && !region_.is(NodeKind::kFunction) && late != nullptr && !shared &&
        !facts_.flow.reaching_before(*uses[0], region_).definitions.empty() &&
        std::ranges::any_of(facts_.flow.reaching(*late).definitions,
                            [&](const Node* one) { return !within(*one, region_); });
    if (has_earlier_value &&
        (!For::matches(region_) || draft_.forms.may_be_empty(For(region_).iterable) ||
         !Flow::guards(*definition, region_).empty()))
      draft_.refuse(*late, "reads `", path,
                    "`, which keeps its earlier value if the loop does not set it");
    std::string name = path;
    if (definition->is(NodeKind::kName)) {
      const std::string prefix = exported ? home.prefix : "";
      if (shared || home.taken.contains(cat(prefix, name)))
        name = patch_.fresh_name(cat(name, is_placeholder ? "_in" : "_op"));
      name.insert(0, prefix);
      if (name != path && late != nullptr &&
          std::ranges::any_of(facts_.flow.reaching(*late).definitions,
                              [&](const Node* one) { return is_moved(*one); }))
        draft_.refuse(*late, "reads `", path, "`, which may stand for any of several tensors");
      for (const Node* use : name == path ? Nodes{} : uses) patch_.replace(*use, name);
    }
    if (exported) moved.exports.push_back(name);
  }
}

void Slice::name_expressions(const Home& home, Moved& moved) {
  for (Unit& unit : units_) {
    if (is_update(*unit.node)) {
      unit.name = patch_.fresh_name("advance_" + noun_for(Assignment(*unit.node).target));
    } else if (unit.node->is_expression()) {
      unit.name = home.prefix + patch_.fresh_name(noun_for_op(facts_, *unit.node));
      moved.exports.push_back(unit.name);
    }
  }
}

/// The placeholder goes just before its unit, so its dtype may come from what is there by then.
void Slice::write_placeholder(Feed& feed) {
  const Node& unit = *unit_of(*feed.value)->node;
  const DTypes dtypes(draft_, [&](const Node& path) {
    if (!within(path, code_)) return false;
    const Node& root = *root_of(path);
    if (stays(path) || within(facts_.api.owner(root), unit)) return false;
    const Node& variable = is_variable(path) ? path : root;
    return std::ranges::none_of(reaching(variable).definitions, [&](const Node* one) {
      return within(*one, unit) && !is_update(unit);
    });
  });
  if (feed.partner != nullptr) {
    const std::string each = patch_.fresh_name("each");
    feed.placeholder = cat("[", placeholder_code(patch_, each + ".dtype.base_dtype", "None"),
                           " for ", each, " in ", patch_.moved_text(*feed.partner), "]");
    return;
  }
  std::optional<DTypeCode> dtype =
      facts_.kinds(*feed.use) == is::kText ? dtypes.own(*feed.use) : dtypes.converted(*feed.use);
  for (const Node* use :
       feed.use != feed.value
           ? facts_.reads_of(*facts_.flow.reaching(*feed.use).definitions[0], *feed.value->parent)
           : Nodes{}) {
    if (!dtypes.converted(*use) || (dtype && dtypes.converted(*use)->code != dtype->code))
      dtype.reset();
  }
  // An array that meets no tensor keeps its own dtype, so a cache has ops for each.
  const bool is_array =
      facts_.kinds(*feed.value) == is::kArray && facts_.effects.of(*feed.value).empty();
  if (!dtype && options_.is_cached && is_array && feed.use == feed.value &&
      dtypes.keeps_own(*feed.use)) {
    add_input(*feed.value, "dtype");
    dtype = {inputs_.back().name};
  }
  if (!dtype)
    draft_.refuse(*feed.value, "builds with ", draft_.quote(*feed.value),
                  ", whose dtype may differ from one input to another");
  std::string shape = Patch::shape(draft_.forms.shape(*feed.value));
  if (const Node* variable = dtypes.assigned_to(*feed.value);
      variable != nullptr && shape != "[]" &&
      dtype->code.starts_with(patch_.text(*variable) + ".dtype"))
    shape = patch_.text(*variable) + ".shape";
  for (const Input& input : inputs_) {
    if (input.value == feed.value && input.attribute == "shape") shape = input.name;
  }
  feed.placeholder = placeholder_code(patch_, dtype->code, shape);
}

void Slice::replace_feeds(const Home& home, Moved& moved) {
  for (auto feed = feeds_.begin(); feed != feeds_.end(); ++feed) {
    if (feed->stands_in) continue;
    feed->text = patch_.moved_text(*feed->value);
    const Node& user = *feed->replaced->parent;
    feed->named_by_program =
        feed->replaced != feed->value && user.is(NodeKind::kAssign) &&
        is_variable(Assignment(user).target) &&
        definitions_of(Assignment(user).target).size() <=
            1 + static_cast<size_t>(same_code(Assignment(user).target, *feed->value)) &&
        unit_of(user) != nullptr && unit_of(user)->node == &user;
    if (feed->named_by_program) {
      feed->name = patch_.text(Assignment(user).target);
      patch_.replace(*feed->replaced, feed->placeholder);
      continue;
    }
    const auto same = std::find_if(feeds_.begin(), feed, [&](const Feed& other) {
      return feed->value->is(NodeKind::kName) && !other.named_by_program &&
             other.text == feed->text && other.placeholder == feed->placeholder &&
             facts_.kinds(*feed->value) != is::kArray &&
             reaching(*other.value).definitions == reaching(*feed->value).definitions;
    });
    feed->declared = same != feed;
    feed->name = feed->declared
                     ? same->name
                     : home.prefix + patch_.fresh_name(noun_for_use(facts_, *feed->value) + "_in");
    if (!feed->declared) moved.exports.push_back(feed->name);
    patch_.replace_by_atom(*feed->replaced, feed->name);
  }
}

/// A loop over data that is now a placeholder cannot be unrolled.
void Slice::fold(const Node& loop) {
  const Node& body = body_of(loop);
  std::vector<std::string> carried;
  bool is_plain = std::ranges::all_of(body.children,
                                      [](const Node* one) { return Assignment::matches(*one); }) &&
                  facts_.effects.find(loop, kDraws | kHasEffect | kCollects) == nullptr;
  for (const Node* target :
       find_all(body, [](const Node& node) { return node.is_expression() && is_target(node); })) {
    is_plain &= target->is(NodeKind::kName);
    for (const Node* read : is_plain ? facts_.reads_of(*target, loop) : Nodes{}) {
      if (!within(*read, body) || facts_.flow.reaching_in(*read, loop).from_before)
        add_once(carried, patch_.text(*target));
      is_plain &= !within(*read, body) || draft_.forms.is_tensor(*read);
    }
  }
  if (carried.size() != 1 || !is_plain ||
      !draft_.forms.is_settled(For(loop).target, Aspect::kAlike))
    draft_.refuse(loop, "is a loop that does more than carry one tensor along");
  const std::string& state = carried[0];
  const std::string parameters = cat(state, ", ", patch_.text(For(loop).target));
  std::string code;
  std::string step = cat("lambda ", parameters, ": ", new_value(patch_, body.last()));
  if (body.size() > 1) {
    step = patch_.fresh_name("update_" + state.substr(state.rfind('.') + 1));
    code = cat("def ", step, "(", parameters, "):\n",
               patch_.indented(cat(patch_.body_code(loop), "return ", state, "\n")), "\n");
  }
  const std::string head = cat(state, " = ", patch_.tf(), ".foldl");
  patch_.replace_statement(
      loop, code + patch_.call_code(region_, head, {step, patch_.text(For(loop).iterable), state}));
}

std::string Slice::cut_unit(Unit& unit) {
  const Node& node = *unit.node;
  std::string code;
  for (const Feed& feed : feeds_) {
    if (!within(*feed.value, node) || feed.named_by_program || feed.declared) continue;
    const std::string line = cat(feed.name, " = ", feed.placeholder, "\n");
    // A `with` may choose the graph, so the placeholder goes inside it.
    const Node* place = &node;
    while (With::matches(*place) && within(*feed.value, With(*place).body))
      place = *std::ranges::find_if(With(*place).body.children,
                                    [&](const Node* one) { return within(*feed.value, *one); });
    if (place == &node) {
      code += line;
    } else {
      patch_.insert_before(*place, line);
    }
  }
  for (const StandIn& stand_in : draft_.stand_ins) {
    if (!within(*stand_in.node, node)) continue;
    const Node& statement = statement_of(*stand_in.node);
    within(node, statement) ? void(code += stand_in.prelude)
                            : patch_.insert_before(statement, stand_in.prelude);
  }
  code += unit.prelude;
  keep_all_checkpoints(draft_, node);
  if (node.is_expression()) {
    code += patch_.assignment_code(unit.name, node);
    patch_.replace(node, unit.name);
    patch_.insert_before(statement_of(node), unit.residue);
    return code;
  }
  if (is_update(node)) {
    code += cat(unit.name, " = ", patch_.text(Assignment(node).target), ".assign(",
                new_value(patch_, node), ")\n");
    patch_.replace_statement(node, run_code(patch_, Patch::extra(options_.session), unit.name,
                                            entries(feeds_needed(node))));
    return code;
  }
  // A block that would be left empty is one under a test, or a scope that has nothing more to do.
  const bool is_last_left =
      &node == &node.parent->last() &&
      std::ranges::all_of(node.parent->children, [&](const Node* one) {
        return !is_update(*one) && unit_of(*one) != nullptr && unit_of(*one)->residue.empty();
      });
  if (is_last_left) draft_.refuse(node, "builds in some turns and not in others");
  code += patch_.cut(node);
  patch_.insert_before(node, unit.residue);
  return code;
}

}  // namespace graphloop::advice
