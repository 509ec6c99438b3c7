// Holds a slice to the facts: built once, it must give what it gave when it was built each time.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/slice.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {

const Node* Slice::find(Roles roles) const {
  for (const Unit& unit : units_) {
    if (const Node* found = facts_.effects.find(*unit.node, roles)) return found;
  }
  return nullptr;
}

void Slice::require_no_inputs(std::string_view except) const {
  for (const Input& input : inputs_) {
    if (input.name == except) continue;
    const auto change = facts_.effects.change(
        *input.value, [&](const Change& found) { return can_happen(*found.effect); });
    if (change && !within(*change->effect->at, region_)) refuse_change(draft_, *change);
    draft_.refuse(*input.value, "builds with ", draft_.quote(*input.value),
                  ", which can differ each time and is nothing that could be fed");
  }
}

/// Moved code runs straight through, once. What stays behind then sees only the last value that it
/// gives a variable.
void Slice::check_order() const {
  for (const Node* variable : variables_read(code_)) {
    const Nodes all = definitions_of(*variable);
    const Reaching sources = reaching(*variable);
    const auto moved = [&](const Node* definition) { return is_moved(*definition); };
    if (std::ranges::none_of(all, moved) || (!has_moved_source(*variable) && !sources.from_before))
      continue;
    bool is_sound = !sources.from_before && std::ranges::all_of(sources.definitions, moved);
    uint32_t latest = 0;
    for (const Node* definition : is_sound ? sources.definitions : Nodes{}) {
      const Node& unit = *unit_of(*definition)->node;
      const bool is_inner = within(*variable, unit) && has_kind(unit, {NodeKind::kBlock});
      is_sound &= is_inner || (unit.end <= variable->begin &&
                               (sources.sole() != nullptr || within(*variable, *unit.parent)));
      latest = std::max(latest, definition->begin);
    }
    for (const Node* other : stays(*variable) ? all : Nodes{})
      is_sound &= !is_moved(*other) || other->begin <= latest;
    if (!is_sound)
      draft_.refuse(*variable, "reads `", path_of(*variable),
                    "`, which may stand for any of several tensors");
  }
  // A value that a cache is asked for is taken where the slice begins.
  for (const Input& input : inputs_) {
    const auto change = facts_.effects.change(*input.value, [&](const Change& found) {
      const Node& at = *found.effect->at;
      return facts_.effects.reaches(code_, at) &&
             (!within(at, code_) ||
              (at.begin >= anchor().begin && at.begin < input.value->begin && !is_moved(at)) ||
              (within(at, anchor()) && stays(at) && For::matches(statement_of(at))));
    });
    if (change || !facts_.effects.of(*input.value).empty()) require_no_inputs();
  }
}

void Slice::check_effects() const {
  const auto is_moved_list = [&](const Effect& effect) {
    return effect.kind == Effect::Kind::kMutates && within(*effect.at, code_) &&
           root_of(*effect.subject) != nullptr && is_variable(*effect.subject) &&
           (has_moved_source(*effect.subject) || is_update(*effect.at));
  };
  for (const Unit& unit : units_) {
    for (const Effect* effect : unit.node->is(NodeKind::kFunction)
                                    ? std::vector<const Effect*>()
                                    : facts_.effects.of(*unit.node)) {
      const Node& at = *effect->at;
      const bool is_own =
          within(at, *unit.node) &&
          (is_moved_list(*effect) || (effect->kind == Effect::Kind::kStores && is_variable(at)));
      const auto computes = [&](const Feed& feed) {
        return facts_.effects.reaches(*feed.value, at);
      };
      if (!is_own && std::ranges::none_of(feeds_, computes))
        draft_.refuse(at, describe(draft_, *effect), " each time that the ops are built");
    }
    // What the slice itself reads has been dealt with. What its helpers read cannot be fed.
    const auto change = facts_.effects.change(*unit.node, [&](const Change& found) {
      const bool is_hidden =
          !within(*found.read, *unit.node) && std::ranges::none_of(feeds_, [&](const Feed& feed) {
            return facts_.effects.reaches(*feed.value, *found.read);
          });
      const bool is_fed = found.effect->kind == Effect::Kind::kMutates &&
                          facts_.flow.reaching(*found.read).sole() != nullptr &&
                          facts_.flow.reaching(*found.read).sole()->is(NodeKind::kParameter) &&
                          draft_.forms.is_data(*found.read);
      return is_hidden && !is_fed && (stays(*found.effect->at) || options_.leaves_scope) &&
             can_happen(*found.effect);
    });
    if (change) refuse_change(draft_, *change);
  }
  for (const Effect* effect : facts_.effects.of(region_)) {
    if (stays(*effect->at) && is_moved_list(*effect))
      draft_.refuse(*effect->at, describe(draft_, *effect), ", which would be made only once");
  }
  // An attribute that is set once must not be set elsewhere in between.
  for (const Node* target : find_all(code_, [&](const Node& node) {
         return node.is(NodeKind::kAttribute) && is_target(node) && is_moved(node);
       })) {
    for (const Node* other : facts_.values.expressions()) {
      const bool is_rival = other->is(NodeKind::kAttribute) && other->text == target->text &&
                            !within(*other, code_) && (options_.is_cached || is_target(*other)) &&
                            facts_.effects.may_follow(*other, *target);
      if (is_rival && routine_of(*other).text != "__init__")
        draft_.refuse(*other, "also uses ", draft_.quote(*other), ", which would be set only once");
    }
  }
  if (!varying_names_.empty()) require_nodes_unnamed(draft_, code_);
}

/// The ops are built whether or not their line is reached, so what a test keeps from them must not
/// be something that they need.
void Slice::check_guards() const {
  const Node& start = options_.is_cached ? *anchor().parent : region_;
  const bool is_entered = options_.is_cached || (For::matches(region_) &&
                                                 !draft_.forms.may_be_empty(For(region_).iterable));
  const auto is_fed = [&](const Node& node) {
    return std::ranges::any_of(feeds_, [&](const Feed& feed) {
      return within(node, *feed.value) ||
             (feed.stands_in && facts_.effects.reaches(*feed.value, node));
    });
  };
  for (const Unit& unit : units_) {
    const bool is_sure = is_entered && Flow::guards(*unit.node, start).empty();
    if (const Node* raiser = is_sure ? nullptr : may_raise(draft_, *unit.node, is_fed))
      draft_.refuse(*raiser, "is reached only at times, and at others ", draft_.quote(*raiser),
                    " may not be fit to build with");
  }
  for (const Node* variable : free_variables()) {
    const Nodes guards = Flow::guards(*unit_of(*variable)->node, start);
    if ((guards.empty() && is_entered) || facts_.api.is_library(*variable)) continue;
    const Node& owner = facts_.api.owner(*root_of(*variable));
    const bool may_be_unset =
        variable->is(NodeKind::kName) &&
        std::ranges::all_of(facts_.api.bindings(*variable),
                            [&](const Node* binding) {
                              return !binding->is(NodeKind::kParameter) &&
                                     std::ranges::any_of(
                                         Flow::guards(*binding, owner), [&](const Node* test) {
                                           return !contains(Flow::guards(region_, owner), test) &&
                                                  !within(region_, statement_of(*test));
                                         });
                            }) &&
        (&owner != &scope_of(*variable) || facts_.flow.reaching(*variable).from_before);
    const bool is_tested = std::ranges::any_of(guards, [&](const Node* test) {
      return test->is_expression() && !For::matches(*test->parent) && !is_comprehension(*test) &&
             (facts_.kinds(*variable) & is::kTensor) == 0 &&
             !is_name(*variable, self_of(region_)) && !uses_of(*test, path_of(*variable)).empty();
    });
    if (may_be_unset || is_tested || (facts_.kinds(*variable) & is::kNone) != 0)
      draft_.refuse(*variable, "is reached only at times, and at others `", path_of(*variable),
                    "` may not be fit to build with");
  }
}

/// The ops must go into the graph, and under the scopes, that they went into before.
void Slice::check_graph() const {
  const Node& builder = *builders_[0];
  for (const Node* reset : options_.is_cached ? Nodes{} : facts_.effects.everywhere(kResetsGraph)) {
    if (can_happen({Effect::Kind::kActs, reset}))
      draft_.refuse(*reset, "starts a new graph, which would not have the ops");
  }
  for (const Node* manager : facts_.effects.everywhere(kScope | kOpensSession)) {
    const bool is_session = facts_.has(*manager, kOpensSession);
    if (!WithItem::matches(*manager->parent) ||
        (is_session &&
         (!Call::matches(*manager) || Call(*manager).argument(1, "graph") == nullptr)))
      continue;
    const Node& block = With(statement_of(*manager)).body;
    const bool is_graph = is_session || facts_.has(*manager, kEntersGraph);
    if (within(block, code_) && (!is_session || !builds(block))) continue;
    const Node& place = options_.since != nullptr ? *options_.since : *options_.during;
    const bool differs = options_.is_cached ? facts_.effects.reaches(block, builder) && !is_graph &&
                                                  find(kSharesVariable) != nullptr
                                            : facts_.effects.reaches(block, builder) !=
                                                      facts_.effects.reaches(block, place) ||
                                                  (facts_.effects.reaches(block, place) &&
                                                   !within(place, block) && options_.leaves_scope);
    if (differs || (within(block, code_) && builds(block)))
      draft_.refuse(
          *manager,
          "chooses the graph or the scope of the ops, and they would be built outside it");
  }
}

/// Variables and collections are the state that building has.
void Slice::check_state() const {
  const bool makes_variables =
      any_has(draft_.fault.growth, &Growth::remakes_variables) || find(kMakesVariable) != nullptr;
  const bool collects = find(kCollects) != nullptr;
  const auto is_in_slice = [&](const Node& node) {
    return std::ranges::any_of(
        units_, [&](const Unit& unit) { return facts_.effects.reaches(*unit.node, node); });
  };
  if (const Node* reader = find(kReadsCollections | kTrains)) {
    for (const Node* writer : facts_.effects.everywhere(
             kCollects | (facts_.has(*reader, kTrains) ? 0 : Roles{kTrains}))) {
      const bool is_constructor = routine_of(*writer).text == "__init__" &&
                                  options_.since != nullptr &&
                                  within(*options_.since, routine_of(*writer));
      if (Call::matches(*writer) && !is_in_slice(*writer) &&
          !(is_constructor && facts_.has(*reader, kTrains)) &&
          can_happen({Effect::Kind::kActs, writer}))
        draft_.refuse(*reader, "looks at the graph's collections each time, and ",
                      draft_.where(*writer), " adds to them");
    }
  }
  for (const Node* reader :
       collects && !makes_variables ? facts_.effects.everywhere(kReadsCollections) : Nodes{}) {
    if (!facts_.has(*reader, kInitializes) && facts_.effects.may_follow(*builders_[0], *reader) &&
        !facts_.has(*find(kCollects), kSharesVariable))
      draft_.refuse(*reader, "reads a collection that ", draft_.where(*find(kCollects)),
                    " adds to each time");
  }
  if (!makes_variables) return;
  require_variables_unnamed(draft_);
  for (const Node* reader : facts_.effects.everywhere(kReadsCollections)) {
    if (!facts_.has(*reader, kInitializes))
      draft_.refuse(*reader, "depends on which variables there are, which would change");
  }
  // Each turn's variables were its own, and code that keeps them would now get the same ones.
  for (const Node* variable : variables_read(code_)) {
    const Node& statement = statement_of(*variable);
    const bool is_kept =
        statement.is(NodeKind::kReturn) || appended_by(facts_, statement) ||
        (Assignment::matches(statement) && !is_variable(Assignment(statement).target));
    if (stays(*variable) && has_moved_source(*variable) && is_kept &&
        (facts_.types.leaves(statement.last()) & (is::kTensor | is::kObject)) != 0 &&
        (!appended_by(facts_, statement) ||
         (facts_.types.leaves(*appended_by(facts_, statement)->second) &
          (is::kTensor | is::kObject)) != 0)) {
      draft_.refuse(*variable, "keeps ", draft_.quote(*variable),
                    ", and all turns would share one set of variables");
    }
  }
  draft_.mapping.shares_variables = true;
}

// A seeded op starts its stream again in each session. A seed of its own gives every new op the
// same stream, and the graph's gives each another.
void Slice::check_draws() const {
  const Node* opener = facts_.effects.find(code_, kOpensSession);
  bool keeps_session = opener == nullptr;
  for (const Node* other : facts_.effects.everywhere(kOpensSession))
    keeps_session &=
        !facts_.effects.comes_between({Effect::Kind::kActs, other}, *builders_[0], *builders_[0]);
  const bool has_own_session =
      opener != nullptr && within(*opener, code_) && Flow::guards(*opener, region_).empty();
  for (const Unit& unit : units_) {
    const Node* draw = draw_in(draft_, *unit.node);
    const Node* seeded = op_seed_in(draft_, *unit.node);
    if (seeded != nullptr && !has_own_session)
      draft_.refuse(*seeded,
                    "has a seed, so each new op draws the same values. One op would draw new ones");
    if (draw != nullptr && seeded == nullptr && graph_seed(draft_) != nullptr && !keeps_session)
      draft_.refuse(*draw, "draws anew for each session. With the seed of ",
                    draft_.where(*graph_seed(draft_)), ", one op would draw the same in each");
  }
}

void Slice::check_feeds() {
  for (const Feed& feed : feeds_) {
    const Node& value = *feed.value;
    const Node& unit = *unit_of(value)->node;
    const Nodes guards = Flow::guards(value, *unit.parent);
    const bool is_guarded =
        std::ranges::any_of(guards, [&](const Node* guard) { return within(*guard, unit); });
    if (is_guarded &&
        (!facts_.effects.of(value).empty() ||
         (!value.is(NodeKind::kName) && std::ranges::any_of(guards, [&](const Node* guard) {
           return within(*guard, unit) && Branch::matches(*guard->parent);
         })))) {
      draft_.refuse(value, "computes ", draft_.quote(value),
                    " under a test or in a loop of its own, where it cannot be fed");
    }
    // Data that does not fit made building raise, and will make running raise something else.
    for (const Node* guard : Flow::guards(value, region_)) {
      const bool catches =
          guard->is(NodeKind::kTry) && within(value, *guard->children[0]) &&
          std::ranges::any_of(NodeSpan(guard->children).subspan(3), [&](const Node* handler) {
            return handler->children[0] != nullptr &&
                   !is_one_of(facts_.api.symbol(*handler->children[0]),
                              {"tf.errors.OutOfRangeError", "KeyboardInterrupt", "Exception"});
          });
      if (catches)
        draft_.refuse(
            *guard,
            "may catch an error of building, which would be another error when the graph runs");
    }
    // A static shape that Python reads, or that a variable takes, has to be the true one.
    const bool may_be_sizes =
        only(facts_.types.leaves(value), is::kInt) &&
        (value.parent->is(NodeKind::kSlice) || DTypes(draft_).keeps_own(value));
    if ((draft_.forms.shape(value).is_fully_known() && !may_be_sizes) || feed.partner != nullptr)
      continue;
    const Node* reader = nullptr;
    for (const Node* node : facts_.effects.reach(code_)) {
      const bool reads = facts_.has(*node, kReadsShape | kMakesVariable) && !is_callee(*node) &&
                         !within(*node, value);
      const Node* sized = reads ? facts_.subject(*node) : nullptr;
      if (sized != nullptr && (within(value, *sized) || facts_.kinds(*sized) == is::kTensor) &&
          !(within(value, *sized) && runs(*sized)) &&
          facts_.effects.derived_from(*sized, [&](const Node& part) { return &part == &value; }) !=
              nullptr) {
        reader = node;
      }
    }
    if (reader == nullptr) continue;
    if (!options_.is_cached || facts_.kinds(value) != is::kArray ||
        !facts_.effects.of(value).empty())
      draft_.refuse(*reader, "needs the shape of ", draft_.quote(value),
                    ", which may differ each time");
    add_input(value, "shape");
  }
}

}  // namespace graphloop::advice
