// Decides what belongs to a slice, and what becomes of each value that it reads.
#include "advice/rewrite/slice.h"

#include "advice/rewrite/feeds.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

bool is_graph_scope(const Node& with_item) {
  return is_one_of(callee_name(with_item[0]),
                   {"name_scope", "variable_scope", "device", "as_default", "control_dependencies",
                    "colocate_with"});
}

bool has_only_variables(const Node& target) {
  if (!is_sequence_display(target)) return is_variable(target);
  return std::all_of(target.children.begin(), target.children.end(),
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

/// Whether it is an index of a tensor, or a bound of a slice of one.
bool is_tensor_index(const Profile& profile, const Node& node) {
  const Node* at = &node;
  while (at->parent->is(NodeKind::kSlice) || at->parent->is(NodeKind::kTuple)) at = at->parent;
  const Node& user = *at->parent;
  return user.is(NodeKind::kSubscript) && at == &user[1] && profile.value(user[0]).is_tensor();
}

}  // namespace

Slice::Slice(Draft& draft, Options options)
    : draft_(draft),
      profile_(draft.profile),
      patch_(draft.patch),
      region_(draft.target),
      options_(std::move(options)),
      bindings_(region_) {
  for (const Growth* growth : draft.fault.growth) {
    for (const Place& frame : growth->stack) builders_.insert(frame.node);
  }
  for (const Node* outer = &region_; options_.leaves_scope && outer != nullptr;
       outer = outer->parent) {
    if (outer->is(NodeKind::kFunction)) outer_locals_.merge(locals_of(*outer));
  }
  visit(region_.is(NodeKind::kFunction) ? region_[1] : region_);
  if (units_.empty()) throw Unfixable{"the call that makes the nodes also runs them"};
  sort_by(units_, [](const Unit& unit) { return unit.node->begin; });
  check_order();
}

bool Slice::builds(const Node& node) const {
  return std::any_of(builders_.begin(), builders_.end(),
                     [&](const Node* builder) { return within(*builder, node); });
}

bool Slice::can_move(const Node& statement) const {
  const auto all_move = [&](const Node* block) {
    return block == nullptr || std::all_of(block->children.begin(), block->children.end(),
                                           [&](const Node* inner) { return can_move(*inner); });
  };
  if (profile_.runs_in(statement)) return false;
  switch (statement.kind) {
    case NodeKind::kFunction: return true;
    case NodeKind::kAugAssign: return is_variable(statement[0]);
    case NodeKind::kAssign:
      return statement.size() == 2 && has_only_variables(statement[0]) &&
             !statement[1].is(NodeKind::kDict) &&
             !(builds(statement) && profile_.value(statement[1]).is_data());
    case NodeKind::kExpression: {
      if (!is_append(statement)) return builders_.contains(&statement[0]);
      const Binding* list = bindings_.reaching(*receiver(statement[0]));
      return list != nullptr && list->statement != nullptr;
    }
    case NodeKind::kFor: return statement.children[3] == nullptr && all_move(&statement[2]);
    case NodeKind::kIf:
      return !profile_.observed(statement[0]).varies && all_move(statement.children[1]) &&
             all_move(statement.children[2]);
    case NodeKind::kWith:
      return std::all_of(statement.children.begin(), statement.children.end() - 1,
                         [](const Node* item) { return is_graph_scope(*item); }) &&
             all_move(&statement.last());
    default: return false;
  }
}

bool Slice::is_update(const Node* statement) const { return contains(options_.updates, statement); }

/// Whether `op = ...` shares its name with other ops that are run: in another branch, or after a
/// run of this one. It then has to stay, and only its value can move.
bool Slice::reuses_its_name(const Node& statement) const {
  const std::vector<const Binding*> all = bindings_.of(assigned_name(statement));
  return std::any_of(all.begin(), all.end(), [&](const Binding* other) {
    if (other->statement == nullptr || other->statement == &statement || !builds(*other->statement))
      return false;
    const Node& mine = *statement.parent;
    const Node& theirs = *other->statement->parent;
    if (!within(mine, theirs) && !within(theirs, mine)) return true;
    return has_any(mine, [&](const Node& run) {
      return run.begin >= statement.end && run.end <= other->statement->begin &&
             profile_.runs_at(run) &&
             std::ranges::any_of(occurrences(run, other->name), [&](const Node* use) {
               return bindings_.reaching(*use)->statement == &statement;
             });
    });
  });
}

void Slice::visit(const Node& node) {
  if (!builds(node) || unit_of(node) != nullptr) return;
  if (node.is_statement() && &node != &region_ && can_move(node) && !reuses_its_name(node))
    return take(node);
  const bool is_whole = builders_.contains(&node) || node.is(NodeKind::kSubscript) ||
                        node.is(NodeKind::kListComp) || node.is(NodeKind::kDictComp);
  if (node.is_expression() && is_whole && !is_target(node) && !profile_.runs_in(node)) {
    return take(node);
  }
  for (const Node* child : node.children) {
    if (child != nullptr) visit(*child);
  }
}

void Slice::take(const Node& node, bool plain) {
  if (unit_of(node) != nullptr) return;
  units_.push_back({&node, plain});
  for (const Node* item : plain ? Nodes{} : scopes_around(node)) {
    if (!is_invariant((*item)[0])) {
      throw Unfixable{cat("the scope on line ", item->line, " differs from turn to turn")};
    }
    take_dependencies((*item)[0]);
  }
  scan(node, node);
}

Nodes Slice::scopes_around(const Node& node) const {
  Nodes items;
  for (const Node* at = &node; at != &region_; at = at->parent) {
    if (!at->is(NodeKind::kBlock) || !at->parent->is(NodeKind::kWith)) continue;
    for (size_t i = at->parent->size() - 1; i-- > 0;) {
      if (is_graph_scope((*at->parent)[i])) items.insert(items.begin(), at->parent->children[i]);
    }
  }
  return items;
}

void Slice::scan(const Node& node, const Node& unit) {
  const auto varies_outside_graph = [&](const Node& value) {
    return !builds(value) && !reads_graph(value, unit) && !is_invariant(value);
  };
  if (node.is_expression() && is_variable(node) &&
      (!is_read(node) || takes_seed(node, unit) || reads_graph(node, unit)))
    return;
  if (node.is(NodeKind::kKeyword) && node.text == "name" && node.parent->size() > 2 &&
      varies_outside_graph(node[0])) {
    return varying_names_.push_back(&node);
  }
  if (node.is(NodeKind::kFor) && varies_outside_graph(node[1]) &&
      profile_.value(node[1]).is_data() && node[0].is(NodeKind::kName)) {
    const Nodes uses = occurrences(node[2], node[0].text);
    const DType dtype =
        uses.empty() ? profile_.value(node[1]).dtype : dtype_to_feed(profile_, *uses[0]);
    feeds_.push_back({&node[1], &node[1], dtype});
    folds_.push_back(&node);
    return scan(node[2], unit);
  }
  if (!is_scaffolding(node) && !builds(node) && !reads_graph(node, unit)) {
    return scan_leaf(node, unit);
  }
  for (const Node* child : node.children) {
    // Once the value of a `tf.constant` is fed, the rest of the call is gone.
    if (!feeds_.empty() && feeds_.back().replaced == &node) return;
    if (child != nullptr) scan(*child, unit);
  }
}

/// The `[]` that the slice appends to, or the `0` that it adds to, is part of the graph too.
bool Slice::takes_seed(const Node& variable, const Node& unit) {
  const Binding* binding = bindings_.reaching(variable);
  if (binding == nullptr || binding->statement == nullptr || is_moved(binding)) return false;
  const Node& statement = statement_of(variable);
  const std::vector<const Binding*> others = bindings_.of(binding->name);
  const bool grows = (is_append(statement) && receiver(statement[0]) == &variable) ||
                     std::any_of(others.begin(), others.end(), [&](const Binding* other) {
                       return within(*other->target, unit);
                     });
  if (!grows || assigned_name(*binding->statement).empty() ||
      !is_invariant(binding->statement->last())) {
    return false;
  }
  take(*binding->statement);
  return true;
}

void Slice::scan_leaf(const Node& leaf, const Node& unit) {
  if (is_invariant(leaf) && !reads_unhashable_local(leaf)) return take_dependencies(leaf);

  const Sample value = profile_.value(leaf);
  if (value.is_list && value.kind == Kind::kArray && callee_name(*leaf.parent) == "zip" &&
      leaf.parent->size() == 3) {
    const Node* partner = sibling(leaf, &leaf == &leaf.parent->last() ? -1 : 1);
    const Sample others = profile_.value(*partner);
    if (others.is_symbolic()) return feeds_.push_back({&leaf, &leaf, others.dtype, partner});
  }
  if (value.kind == Kind::kInt && !value.is_list && is_tensor_index(profile_, leaf))
    return feeds_.push_back({&leaf, &leaf, DType::kInt32});
  if (value.kind == Kind::kText && !value.is_list && converted_value(*leaf.parent) == &leaf)
    return feeds_.push_back({&leaf, leaf.parent, DType::kString});
  if (value.kind == Kind::kText && !value.is_list && callee_name(*leaf.parent) == "read_file")
    return feeds_.push_back({&leaf, &leaf, DType::kString});
  DType converted = value.is_data() ? profile_.converted_dtype(leaf) : DType::kInvalid;
  // A flag that a helper branches on looks like any constant 0 or 1.
  if (value.kind == Kind::kBool && !value.is_list && !leaf.parent->is(NodeKind::kBinary) &&
      converted != DType::kBool)
    converted = DType::kInvalid;
  if (converted != DType::kInvalid || (value.is_data() && value.kind == Kind::kArray)) {
    const Node* replaced = converted_value(user_of(leaf)) == &leaf ? &user_of(leaf) : &leaf;
    return feeds_.push_back({&leaf, replaced, dtype_to_feed(profile_, leaf)});
  }

  // An optimizer with a changing rate, say: it makes no node itself, but can take a placeholder.
  const auto is_assembled = [&](const Node& expression) {
    return is_sequence_display(expression) || callee_name(expression) == "zip" ||
           (expression.is(NodeKind::kCall) && root_name(expression) == patch_.tf());
  };
  if (is_assembled(leaf)) {
    for (const Node* child : leaf.children) scan(*child, unit);
    return;
  }
  if (is_variable(leaf)) {
    const Binding* binding = bindings_.reaching(leaf);
    if (binding == nullptr && value.is_symbolic() && !bindings_.of(python::path_of(leaf)).empty()) {
      throw Unfixable{cat("each turn builds on the `", python::path_of(leaf), "` of the last")};
    }
    if (binding != nullptr && binding->statement != nullptr && can_move(*binding->statement) &&
        (binding->target->is(NodeKind::kFunction) ||
         (binding->statement->is(NodeKind::kAssign) && is_assembled(binding->statement->last())))) {
      return take(*binding->statement);
    }
  }
  add_input(leaf);
}

void Slice::take_dependencies(const Node& expression) {
  for (const Node* variable : variables_read(expression)) {
    const Binding* binding = bindings_.reaching(*variable);
    if (binding != nullptr && binding->statement != nullptr) {
      take(*binding->statement, /*plain=*/true);
    } else if (is_outer_local(*variable)) {
      add_input(*variable);
    }
  }
}

void Slice::add_input(const Node& value) {
  const std::string_view source = patch_.file().source_of(value);
  for (const Input& input : inputs_) {
    if (patch_.file().source_of(*input.value) == source)
      return inputs_.push_back({&value, input.name});
  }
  const std::string noun =
      noun_for_use(profile_, value) + (value.is(NodeKind::kSubscript) ? "_item" : "");
  // It will be a parameter, so only the names of the code that moves are in its way.
  const bool is_free = !has_any(region_, [&](const Node& node) {
    return is_name(node, noun);
  }) && std::ranges::none_of(inputs_, [&](const Input& other) { return other.name == noun; });
  inputs_.push_back({&value, value.is(NodeKind::kName) ? value.text
                             : is_free                 ? noun
                                                       : patch_.fresh_name(noun)});
}

bool Slice::reads_graph(const Node& expression, const Node& unit) const {
  const Nodes variables = variables_read(expression);
  return std::any_of(variables.begin(), variables.end(), [&](const Node* variable) {
    if (variable->is(NodeKind::kName) && inner_binder(*variable, unit) != nullptr) return true;
    for (const Node* update : options_.updates) {
      if (python::path_of(*variable) == python::path_of((*update)[0])) return true;
    }
    const Binding* binding = bindings_.reaching(*variable);
    return is_moved(binding) && !unit_of(*binding->target)->plain;
  });
}

// The text says what could change and the profile what did. Both must agree, since the text cannot
// see a mutation or a random draw, and one run cannot vouch for every input.
bool Slice::is_invariant(const Node& expression) const {
  if (profile_.runs_in(expression)) return false;
  const Nodes variables = variables_read(expression);
  if (!std::all_of(variables.begin(), variables.end(),
                   [&](const Node* variable) { return is_invariant_variable(*variable); })) {
    return false;
  }
  // Equal objects are often made afresh, as a TensorShape is, so their identity says nothing.
  const auto changes = [&](const Node& node) {
    const Observed seen = profile_.observed(node);
    return seen.varies && seen.last.kind != Kind::kOther;
  };
  bool changed = false;
  python::walk(expression, [&](const Node& node) {
    changed |= changes(node);
    return !is_comprehension(node) && !node.is(NodeKind::kLambda);
  });
  return !changed;
}

bool Slice::is_invariant_variable(const Node& variable) const {
  const Node& statement = statement_of(variable);
  if (variable.is(NodeKind::kName) && inner_binder(variable, statement) != nullptr) return false;
  const std::vector<const Binding*> bindings = bindings_.of(python::path_of(variable));
  const Binding* binding = bindings_.reaching(variable);
  if (binding == nullptr && !bindings.empty()) return false;
  if (binding == nullptr || binding->statement == nullptr) {
    // A method may be called on several objects, and each keeps what is built for it.
    return is_name(variable, "self") || !profile_.observed(variable).varies;
  }
  return bindings.size() == 1 && binding->statement->is(NodeKind::kAssign) &&
         can_move(*binding->statement) && is_invariant(binding->statement->last());
}

bool Slice::is_outer_local(const Node& variable) const {
  return variable.is(NodeKind::kName) && outer_locals_.contains(variable.text);
}

/// Such a variable could not be the key of a cache.
bool Slice::reads_unhashable_local(const Node& expression) const {
  const Nodes variables = variables_read(expression);
  return std::any_of(variables.begin(), variables.end(), [&](const Node* variable) {
    const Binding* binding = bindings_.reaching(*variable);
    if (binding != nullptr && binding->statement != nullptr) {
      return reads_unhashable_local(binding->statement->last());
    }
    return is_outer_local(*variable) && !profile_.value(*variable).is_hashable();
  });
}

const Slice::Unit* Slice::unit_of(const Node& node) const {
  const auto found = std::find_if(units_.begin(), units_.end(),
                                  [&](const Unit& unit) { return within(node, *unit.node); });
  return found == units_.end() ? nullptr : &*found;
}

bool Slice::is_moved(const Binding* binding) const {
  return binding != nullptr && !is_update(binding->statement) &&
         unit_of(*binding->target) != nullptr;
}

bool Slice::stays(const Node& node) const {
  return unit_of(node) == nullptr ||
         std::any_of(feeds_.begin(), feeds_.end(),
                     [&](const Feed& feed) { return within(node, *feed.value); });
}

/// What stays behind will see only the last value that the slice gives a variable.
void Slice::check_order() const {
  for (const Node* variable :
       variables_read(region_.is(NodeKind::kFunction) ? region_[1] : region_)) {
    const Binding* binding = bindings_.reaching(*variable);
    if (!stays(*variable) || !is_moved(binding)) continue;
    for (const Binding* other : bindings_.of(binding->name)) {
      if (!is_moved(other)) continue;
      const Node& mine = *unit_of(*binding->target)->node;
      const Node& theirs = *unit_of(*other->target)->node;
      if (other->from > binding->from ||
          !within(*variable, *theirs.parent) != !within(*variable, *mine.parent) ||
          (&mine != &theirs && !within(*variable, *mine.parent))) {
        throw Unfixable{cat("`", binding->name, "` stands for several tensors in one turn")};
      }
    }
  }
}

Nodes Slice::free_variables() const {
  Nodes found;
  for (const Unit& unit : units_) {
    for (const Node* variable : variables_read(*unit.node)) {
      if (!stays(*variable) && !is_moved(bindings_.reaching(*variable))) found.push_back(variable);
    }
  }
  return found;
}

const Node& Slice::anchor() const {
  const Node* statement = &statement_of(*units_.front().node);
  while (!within(*units_.back().node, *statement->parent)) {
    statement = &statement_of(*statement->parent);
  }
  return *statement;
}

void Slice::require_no_inputs(std::string_view except) const {
  for (const Input& input : inputs_) {
    if (input.name == except) continue;
    throw Unfixable{cat("line ", input.value->line, " builds with `",
                        patch_.file().source_of(*input.value),
                        "`, which can differ each time and is nothing that could be fed")};
  }
}

}  // namespace graphloop::advice
