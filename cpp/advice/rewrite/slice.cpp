// Decides what belongs to a slice, and what becomes of each value that it reads.
#include "advice/rewrite/slice.h"

#include <ranges>

#include "advice/rewrite/hazards.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/nouns.h"

namespace graphloop::advice {
namespace {

bool has_only_variables(const Node& target) {
  if (!is_sequence_display(target)) return is_variable(target);
  return std::ranges::all_of(target.children,
                             [](const Node* item) { return has_only_variables(*item); });
}

/// Parts of an expression that have no value of their own.
bool is_scaffolding(const Node& node) {
  const bool is_method = node.is(NodeKind::kAttribute) && is_callee(node);
  const bool is_index = node.is(NodeKind::kTuple) && node.parent->is(NodeKind::kSubscript);
  return !node.is_expression() || is_method || is_index || node.is(NodeKind::kSlice) ||
         node.is(NodeKind::kKeyword) || node.is(NodeKind::kPair) || node.is(NodeKind::kStarred) ||
         node.is(NodeKind::kDoubleStarred) || node.is(NodeKind::kCompFor);
}

}  // namespace

Slice::Slice(Draft& draft, Options options)
    : draft_(draft),
      facts_(draft.facts),
      profile_(draft.profile),
      patch_(draft.patch),
      region_(draft.target),
      code_(region_.is(NodeKind::kFunction) ? body_of(region_) : region_),
      options_(std::move(options)) {
  for (const Growth* growth : draft.fault.growth) {
    for (const Place& frame : growth->stack) {
      if (within(*frame.node, code_)) add_once(builders_, frame.node);
    }
  }
  visit(code_);
  if (units_.empty()) throw Unfixable{"the call that makes the nodes also runs them"};
  sort_by(units_, [](const Unit& unit) { return unit.node->begin; });
  check_order();
  check_effects();
  check_guards();
  check_graph();
  check_state();
  check_draws();
  check_feeds();
}

/// The variables that are read at or below `root`, but for those that it binds for itself.
Nodes Slice::variables_read(const Node& root) const {
  return find_all(root, [&](const Node& node) {
    if (!node.is_expression() || !is_variable(node) || !is_read(node)) return false;
    const Node* owner = node.is(NodeKind::kName) ? &facts_.api.owner(node) : nullptr;
    return owner == nullptr || !within(*owner, root);
  });
}

/// All that assigns the variable in the region's own code.
Nodes Slice::definitions_of(const Node& variable) const {
  const bool is_path = variable.is(NodeKind::kAttribute);
  Nodes found = is_path ? uses_of(code_, path_of(variable)) : Nodes();
  if (!is_path)
    found.assign(facts_.api.bindings(variable).begin(), facts_.api.bindings(variable).end());
  std::erase_if(found, [&](const Node* one) {
    return !within(*one, region_) || (is_path && !is_target(*one));
  });
  return found;
}

bool Slice::builds(const Node& node) const {
  return std::ranges::any_of(builders_,
                             [&](const Node* builder) { return within(*builder, node); });
}

bool Slice::runs(const Node& node) const {
  return profile_.runs_in(node) ||
         (!node.is(NodeKind::kFunction) && facts_.effects.find(node, kRuns) != nullptr);
}

bool Slice::can_move(const Node& statement) const {
  const auto all_move = [&](const Node* block) {
    return block == nullptr || std::ranges::all_of(block->children, [&](const Node* inner) {
             return can_move(*inner);
           });
  };
  if (runs(statement)) return false;
  if (const auto assignment = as<Assignment>(statement)) {
    return has_only_variables(assignment->target) && !assignment->value.is(NodeKind::kDict) &&
           !(builds(statement) && profile_.value(assignment->value).is_data());
  }
  switch (statement.kind) {
    case NodeKind::kFunction: return true;
    case NodeKind::kExpression: {
      const auto append = appended_by(facts_, statement);
      if (!append) return contains(builders_, &operand_of(statement));
      const Node* list = reaching(*append->first).sole();
      return list != nullptr && !list->is(NodeKind::kParameter);
    }
    case NodeKind::kFor: return For(statement).is_plain && all_move(&body_of(statement));
    case NodeKind::kIf: {
      const Branch branch(statement);
      return is_invariant(branch.test) && all_move(&branch.then) && all_move(branch.otherwise);
    }
    case NodeKind::kWith:
      return std::ranges::all_of(
                 With(statement).items,
                 [&](const Node* item) { return facts_.has(WithItem(*item).manager, kScope); }) &&
             all_move(&With(statement).body);
    default: return false;
  }
}

/// Whether `op = ...` shares its name with other ops that are run: in another branch, or after a
/// run of this one. It then has to stay, and only its value can move.
bool Slice::reuses_its_name(const Node& statement) const {
  if (assigned_name(statement).empty()) return false;
  const Node& target = Assignment(statement).target;
  return std::ranges::any_of(facts_.reads_of(target, statement), [&](const Node* read) {
    if (!within(*read, region_) || !runs(statement_of(*read))) return false;
    const Reaching sources = reaching(*read);
    if (!contains(sources.definitions, &target)) return false;
    const bool is_chosen_late =
        sources.from_before || std::ranges::any_of(sources.definitions, [&](const Node* other) {
          const Node* whole = &statement_of(*other);
          while (!within(*read, *whole->parent)) whole = &statement_of(*whole->parent);
          return whole != &statement_of(*other) && (!builds(*whole) || !can_move(*whole));
        });
    return is_chosen_late || std::ranges::any_of(definitions_of(target), [&](const Node* other) {
             return other->begin > read->begin && builds(statement_of(*other)) &&
                    !runs(statement_of(*other));
           });
  });
}

void Slice::visit(const Node& node) {
  if (!builds(node) || unit_of(node) != nullptr) return;
  if (node.is_statement() && &node != &region_ &&
      (is_update(node) || (can_move(node) && !reuses_its_name(node))))
    return take(node);
  const bool is_whole = contains(builders_, &node) || node.is(NodeKind::kSubscript) ||
                        node.is(NodeKind::kListComp) || node.is(NodeKind::kDictComp);
  if (node.is_expression() && is_whole && !is_target(node) && !runs(node)) return take(node);
  if (contains(builders_, &node) && !profile_.runs_in(node))
    draft_.refuse(node, "makes nodes by a call that may also run the graph, or that cannot move");
  for (const Node* child : node.children) {
    if (child != nullptr) visit(*child);
  }
}

void Slice::take(const Node& node, bool plain) {
  if (unit_of(node) != nullptr) return;
  units_.push_back({&node, plain});
  for (const Node* item : plain ? Nodes{} : scopes_around(node)) {
    if (!is_invariant(WithItem(*item).manager))
      draft_.refuse(*item, "opens a scope that may differ from turn to turn");
    take_dependencies(WithItem(*item).manager);
  }
  scan(node, node);
}

Nodes Slice::scopes_around(const Node& node) const {
  Nodes items;
  for (const Node* at = &node; at != &region_; at = at->parent) {
    if (!at->is(NodeKind::kBlock) || !With::matches(*at->parent)) continue;
    for (const Node* item : With(*at->parent).items | std::views::reverse) {
      if (facts_.has(WithItem(*item).manager, kScope)) items.insert(items.begin(), item);
    }
  }
  return items;
}

void Slice::scan(const Node& node, const Node& unit) {
  for (const StandIn& stand_in : draft_.stand_ins) {
    if (stand_in.node != &node) continue;
    for (const Node* read : stand_in.reads) scan(*read, unit);
    for (const auto& [name, text] : stand_in.feeds)
      feeds_.push_back({&node, &node, &node, nullptr, name, text, "", false, true, true});
    return;
  }
  const auto varies_outside_graph = [&](const Node& value) {
    return !builds(value) && !reads_graph(value, unit) && !is_invariant(value);
  };
  if (node.is_expression() && is_variable(node) &&
      (!is_read(node) || takes_seed(node, unit) || reads_graph(node, unit)))
    return;
  if (node.is(NodeKind::kKeyword) && node.text == "name" && node.parent->size() > 2 &&
      facts_.has(*node.parent, kTensorFlow) && !facts_.has(*node.parent, kSharesVariable) &&
      varies_outside_graph(operand_of(node))) {
    return varying_names_.push_back(&node);
  }
  if (const auto loop = node.is(NodeKind::kFor) ? as<For>(node) : std::nullopt;
      loop && loop->target.is(NodeKind::kName) && varies_outside_graph(loop->iterable) &&
      draft_.forms.is_data(loop->iterable)) {
    const Nodes uses = facts_.reads_of(loop->target, loop->target);
    if (uses.empty() || (facts_.kinds(loop->iterable) & is::kSizes) != 0)
      draft_.refuse(node, "takes a number of turns that varies");
    feeds_.push_back({&loop->iterable, &loop->iterable, uses[0]});
    folds_.push_back(&node);
    return scan(body_of(node), unit);
  }
  // What never ran is still a part of the graph, if it makes a tensor.
  const bool is_unseen_op =
      !is_variable(node) && facts_.kinds(node) == is::kTensor && !profile_.has_run(node);
  if (!is_scaffolding(node) && !builds(node) && !is_unseen_op && !reads_graph(node, unit))
    return scan_leaf(node, unit);
  for (const Node* child : node.children) {
    // Once the value of a `tf.constant` is fed, the rest of the call is gone.
    if (!feeds_.empty() && feeds_.back().replaced == &node) return;
    if (child != nullptr) scan(*child, unit);
  }
}

/// The `[]` that the slice appends to, or the `0` that it adds to, is part of the graph too.
bool Slice::takes_seed(const Node& variable, const Node& unit) {
  const auto append = appended_by(facts_, statement_of(variable));
  const bool grows = (append && append->first == &variable) ||
                     std::ranges::any_of(definitions_of(variable),
                                         [&](const Node* one) { return within(*one, unit); });
  bool took = false;
  for (const Node* definition : grows ? reaching(variable).definitions : Nodes{}) {
    const Node& statement = *definition->parent;
    if (is_moved(*definition) || assigned_name(statement).empty() ||
        !is_invariant(Assignment(statement).value))
      continue;
    take(statement);
    took = true;
  }
  return took;
}

void Slice::scan_leaf(const Node& leaf, const Node& unit) {
  if (is_invariant(leaf) && !reads_unhashable_local(leaf)) return take_dependencies(leaf);

  const Node& user = user_of(leaf);
  const Sample value = profile_.value(leaf);
  if (value.is_list && facts_.types.leaves(leaf) == is::kArray && facts_.calls(user, {"zip"}) &&
      Call(user).arguments.size() == 2) {
    const Node* partner = sibling(leaf, &leaf == &user.last() ? -1 : 1);
    if (profile_.value(*partner).is_symbolic())
      return feeds_.push_back({&leaf, &leaf, &leaf, partner});
  }
  const bool is_path =
      facts_.kinds(leaf) == is::kText && (converted_value(facts_, user) == &leaf ||
                                          facts_.calls(user, {"tf.read_file", "tf.io.read_file"}));
  if (is_path || (draft_.forms.is_data(leaf) && DTypes(draft_).is_converted(leaf)))
    return feeds_.push_back({&leaf, converted_value(facts_, user) == &leaf ? &user : &leaf, &leaf});

  // An optimizer with a changing rate, say: it makes no node itself, but can take a placeholder.
  const auto is_assembled = [&](const Node& expression) {
    return is_sequence_display(expression) || facts_.calls(expression, {"zip"}) ||
           (Call::matches(expression) && facts_.has(expression, kTensorFlow) &&
            !facts_.has(expression, kActs) && facts_.api.is_library(Call(expression).callee));
  };
  if (is_assembled(leaf)) {
    for (const Node* child : leaf.children) scan(*child, unit);
    return;
  }
  if (is_variable(leaf)) {
    const Reaching sources = reaching(leaf);
    if (sources.from_before && value.is_symbolic() && !definitions_of(leaf).empty())
      throw Unfixable{cat("each turn builds on the `", path_of(leaf), "` of the last"),
                      /*is_vague=*/true};
    const Node* definition = sources.sole();
    if (definition != nullptr && !definition->is(NodeKind::kParameter) &&
        can_move(statement_of(*definition)) &&
        (definition->is(NodeKind::kFunction) ||
         (Assignment::matches(*definition->parent) && is_assembled(definition->parent->last())))) {
      return take(statement_of(*definition));
    }
  }
  add_input(leaf);
}

void Slice::take_dependencies(const Node& expression) {
  for (const Node* variable : variables_read(expression)) {
    const Node* definition = reaching(*variable).sole();
    if (definition != nullptr && !definition->is(NodeKind::kParameter)) {
      take(statement_of(*definition), /*plain=*/true);
    } else if (is_outer_local(*variable)) {
      add_input(*variable);
    }
  }
}

void Slice::add_input(const Node& value, std::string_view attribute) {
  for (const Input& input : inputs_) {
    if (input.attribute == attribute && same_code(*input.value, value))
      return inputs_.push_back({&value, std::string(input.name), attribute});
  }
  const std::string noun =
      cat(noun_for_use(facts_, value), !attribute.empty()               ? cat("_", attribute)
                                       : value.is(NodeKind::kSubscript) ? "_item"
                                                                        : "");
  // It will be a parameter, so only the names of the code that moves are in its way.
  const bool is_free =
      uses_of(region_, noun).empty() &&
      std::ranges::none_of(inputs_, [&](const Input& other) { return other.name == noun; });
  const bool keeps_name = value.is(NodeKind::kName) && attribute.empty();
  inputs_.push_back({&value,
                     keeps_name ? value.text
                     : is_free  ? noun
                                : patch_.fresh_name(noun),
                     attribute});
}

bool Slice::reads_graph(const Node& expression, const Node& unit) const {
  return std::ranges::any_of(variables_read(expression), [&](const Node* variable) {
    if (variable->is(NodeKind::kName) && within(facts_.api.owner(*variable), unit)) return true;
    for (const Node* update : options_.updates) {
      if (same_code(*variable, Assignment(*update).target)) return true;
    }
    return std::ranges::any_of(reaching(*variable).definitions, [&](const Node* definition) {
      return is_moved(*definition) && !unit_of(*definition)->plain;
    });
  });
}

/// Whether it can come between the building, which will be done once, and a use of what was built.
bool Slice::can_happen(const Effect& effect) const {
  return (options_.during != nullptr && facts_.effects.reaches(*options_.during, *effect.at)) ||
         (options_.since != nullptr &&
          facts_.effects.comes_between(effect, options_.is_cached ? *builders_[0] : *options_.since,
                                       *builders_[0]));
}

// The facts must show that it stays the same. The run can only show that it does not.
bool Slice::is_invariant(const Node& expression) const {
  if (!facts_.effects.of(expression).empty() ||
      facts_.effects.find(expression, kMakesGraph) != nullptr ||
      !std::ranges::all_of(variables_read(expression), [&](const Node* variable) {
        return is_invariant_variable(*variable);
      })) {
    return false;
  }
  const auto change = facts_.effects.change(expression, [&](const Change& found) {
    const bool is_followed =
        within(*found.read, expression) && is_variable(*found.read) &&
        found.effect->kind != Effect::Kind::kMutates &&
        (contains(definitions_of(*found.read), found.effect->at) ||
         (is_outer_local(*found.read) && found.effect->kind == Effect::Kind::kRebinds));
    return !is_followed && can_happen(*found.effect);
  });
  // Equal objects are often made afresh, as a TensorShape is, so their identity says nothing.
  bool changed = change.has_value();
  python::walk(expression, [&](const Node& node) {
    const Observed seen = profile_.observed(node);
    changed |= seen.varies && seen.last.kind != Kind::kOther;
    return !is_comprehension(node) && !node.is(NodeKind::kLambda);
  });
  return !changed;
}

bool Slice::is_invariant_variable(const Node& variable) const {
  if (variable.is(NodeKind::kName) && is_comprehension(facts_.api.owner(variable))) return false;
  const Nodes all = definitions_of(variable);
  const Node* definition = reaching(variable).sole();
  // What comes from outside and is seen to vary is better fed than made the key of a cache. But a
  // method may be called on several objects, and each keeps what is built for it.
  if (all.empty() || (definition != nullptr && definition->is(NodeKind::kParameter)))
    return is_name(variable, self_of(region_)) || !profile_.observed(variable).varies;
  if (definition == nullptr || all.size() > 1 || contains(asked_, definition)) return false;
  const Node& statement = statement_of(*definition);
  if (statement.is(NodeKind::kAugAssign) || !Assignment::matches(statement)) return false;
  asked_.push_back(definition);
  const bool invariant = can_move(statement) && is_invariant(Assignment(statement).value);
  asked_.pop_back();
  return invariant;
}

bool Slice::is_outer_local(const Node& variable) const {
  return options_.leaves_scope && variable.is(NodeKind::kName) &&
         facts_.api.owner(variable).is(NodeKind::kFunction) &&
         within(region_, facts_.api.owner(variable));
}

bool Slice::reads_unhashable_local(const Node& expression) const {
  return std::ranges::any_of(variables_read(expression), [&](const Node* variable) {
    const Node* definition = reaching(*variable).sole();
    if (definition != nullptr && Assignment::matches(statement_of(*definition)))
      return reads_unhashable_local(Assignment(statement_of(*definition)).value);
    return is_outer_local(*variable) && !is_name(*variable, self_of(region_)) &&
           (!can_be_key(draft_, *variable) ||
            (profile_.value(*variable).is_list && draft_.forms.is_data(*variable)));
  });
}

const Slice::Unit* Slice::unit_of(const Node& node) const {
  const auto found =
      std::ranges::find_if(units_, [&](const Unit& unit) { return within(node, *unit.node); });
  return found == units_.end() ? nullptr : &*found;
}

bool Slice::is_moved(const Node& definition) const {
  return unit_of(definition) != nullptr && !is_update(statement_of(definition));
}

bool Slice::has_moved_source(const Node& variable) const {
  if (!is_read(variable)) return is_moved(variable);
  return std::ranges::any_of(reaching(variable).definitions,
                             [&](const Node* one) { return is_moved(*one); });
}

bool Slice::stays(const Node& node) const {
  return unit_of(node) == nullptr ||
         std::ranges::any_of(feeds_, [&](const Feed& feed) { return within(node, *feed.value); }) ||
         std::ranges::any_of(varying_names_,
                             [&](const Node* name) { return within(node, *name); }) ||
         std::ranges::any_of(inputs_, [&](const Input& input) {
           return !input.value->is(NodeKind::kName) && within(node, *input.value);
         });
}

Nodes Slice::free_variables() const {
  Nodes found;
  for (const Unit& unit : units_) {
    for (const Node* variable : variables_read(*unit.node)) {
      if (!stays(*variable) && !has_moved_source(*variable)) found.push_back(variable);
    }
  }
  return found;
}

const Node& Slice::anchor() const {
  const Node* statement = &statement_of(*units_.front().node);
  while (!within(*units_.back().node, *statement->parent))
    statement = &statement_of(*statement->parent);
  return *statement;
}

}  // namespace graphloop::advice
