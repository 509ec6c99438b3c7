#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {
namespace {

/// A call of TensorFlow's whose result need not have the shape of its arguments.
bool reshapes(const Facts& facts, const Node& node) {
  return Call::matches(node) && facts.has(node, kTensorFlow) &&
         !facts.has(node, kElementwise | kConverts | kCasts | kUpdates | kRuns | kHasEffect |
                              kScope | kDraws);
}

/// A name, an attribute or an item that is read for itself, and not for a part of it.
bool is_place(const Node& node) {
  const bool is_owner = node.parent->is(NodeKind::kAttribute) && !is_callee(*node.parent);
  return (node.is(NodeKind::kName) || Access::matches(node)) && is_read(node) && !is_callee(node) &&
         !is_owner;
}

bool is_whole_numbers(const Facts& facts, const Node& node) {
  return facts.types.leaves(node) == is::kInt;
}

/// The calls that take a gradient of something that `code` computes.
Nodes gradients_through(const Facts& facts, const Node& code) {
  Nodes found = facts.effects.everywhere(kDifferentiates);
  std::erase_if(found, [&](const Node* gradient) {
    return !Call::matches(*gradient) || Call(*gradient).arguments.empty() ||
           facts.effects.reaches(code, *gradient) ||
           facts.effects.derived_from(*Call(*gradient).arguments[0], [&](const Node& node) {
             return within(node, code);
           }) == nullptr;
  });
  return found;
}

bool goes_into(const Facts& facts, const Node& part, const Node& whole) {
  return facts.effects.derived_from(whole, [&](const Node& node) { return &node == &part; }) !=
         nullptr;
}

/// A tensor that an arm reads besides those that it updates, or a call that cuts a gradient off.
const Node* other_path_for_gradients(const Facts& facts, const Node& arm) {
  for (const Node* node : facts.effects.reach(arm)) {
    if (facts.calls(*node, {"tf.stop_gradient"})) return node;
    if (!is_place(*node) || facts.api.is_library(*node) ||
        (facts.kinds(*node) & (is::kTensor | is::kUnknown)) == 0) {
      continue;
    }
    if (std::ranges::none_of(uses_of(arm, path_of(*node)),
                             [](const Node* use) { return is_target(*use); }))
      return node;
  }
  return nullptr;
}

}  // namespace

const Node* may_raise(const Draft& draft, const Node& code, const NodeTest& is_deferred) {
  const Facts& facts = draft.facts;
  const auto is_open = [&](const Node& node) {
    return !is_deferred(node) && !draft.forms.is_constant(node);
  };
  for (const Node* node : facts.effects.reach(code)) {
    if (!node->is_expression() || is_deferred(*node)) continue;
    const auto parts = as<Arithmetic>(*node);
    const bool divides = parts && (parts->op == BinaryOp::kTrueDiv ||
                                   parts->op == BinaryOp::kFloorDiv || parts->op == BinaryOp::kMod);
    if (divides && only(facts.kinds(*node), is::kNumber | is::kUnknown) &&
        !draft.profile.value(*node).is_tensor() && is_open(parts->right)) {
      const Range divisor = facts.types.range(parts->right);
      if (divisor.low <= 0 && divisor.high >= 0) return node;
    }
    if (node->is(NodeKind::kSubscript) && facts.kinds(Access(*node).object) == is::kList &&
        !Access(*node).index->is(NodeKind::kSlice) &&
        draft.forms.may_be_empty(Access(*node).object)) {
      return node;
    }
    for (const Node* argument : reshapes(facts, *node) ? Call(*node).arguments : NodeSpan{}) {
      const Node& given = value_of(*argument);
      const bool may_lack_terms = facts.has(*node, kOneDType) && facts.kinds(given) == is::kList &&
                                  !is_sequence_display(given) && draft.forms.may_be_empty(given);
      if (may_lack_terms || (facts.kinds(given) == is::kInt && is_open(given))) return &given;
    }
  }
  return nullptr;
}

const Node* size_from_input(const Draft& draft, const Node& value, const Node& loop) {
  const Facts& facts = draft.facts;
  const auto is_chosen = [&](const Node& node) {
    return is_place(node) && facts.kinds(node) == is::kInt && !draft.forms.is_constant(node) &&
           std::ranges::none_of(facts.values.of(node), [&](const Source& source) {
             return within(*source.node, loop) || has_any(*source.node, [&](const Node& part) {
                      return facts.has(part, kReadsShape);
                    });
           });
  };
  return facts.effects.derived_from(value, [&](const Node& node) {
    if (!node.is_expression() || !facts.effects.reaches(body_of(loop), node)) return false;
    const Node& user = node.parent->is(NodeKind::kKeyword) ? *node.parent->parent : *node.parent;
    const bool is_size = user.is(NodeKind::kSlice) || (reshapes(facts, user) && !is_callee(node) &&
                                                       is_whole_numbers(facts, node));
    return is_size && has_any(node, is_chosen);
  });
}

void require_both_arms_harmless(const Draft& draft, const Node& node, bool may_never_turn,
                                const NodeTest& is_deferred) {
  const Facts& facts = draft.facts;
  const Branch branch(node);
  const auto refuse = [&](const Node& at, std::string_view why) {
    draft.refuse(at, "has ", draft.quote(at), " under a test that would be the graph's, ", why);
  };
  bool may_reshape = false;
  for (const Node* arm : {&branch.then, branch.otherwise}) {
    if (arm == nullptr) continue;
    if (const Node* raiser = may_raise(draft, *arm, is_deferred))
      refuse(*raiser, "so it would be computed even for an input on which it raises");
    for (const Node* part : facts.effects.reach(*arm)) {
      may_reshape |=
          reshapes(facts, *part) ||
          (part->is(NodeKind::kSlice) && !draft.forms.is_settled(*part->parent, Aspect::kShape));
      if (reshapes(facts, *part) && facts.has(*part, kOneDType) &&
          !draft.profile.observed(*part).seen() && !draft.forms.is_settled(*part, Aspect::kShape))
        refuse(*part, "so it would be built even for an input whose shapes do not fit it");
    }
    const Node* other = may_never_turn && !gradients_through(facts, *arm).empty()
                            ? other_path_for_gradients(facts, *arm)
                            : nullptr;
    if (other != nullptr)
      refuse(*other,
             "so a gradient that was None would be zeros, which an optimizer does not skip");
  }
  for (const Node* reader : may_reshape ? facts.effects.everywhere(kReadsShape) : Nodes{}) {
    const Node* sized = facts.subject(*reader);
    if (sized != nullptr && !within(*reader, node) && (facts.kinds(*sized) & is::kTensor) != 0 &&
        !draft.forms.is_settled(*sized, Aspect::kShape) &&
        facts.effects.derived_from(*sized, [&](const Node& part) { return within(part, node); }) !=
            nullptr) {
      draft.refuse(*reader, "reads a static shape, which the graph's choice on ", draft.where(node),
                   " may leave open");
    }
  }
}

void require_unused_turns_harmless(const Draft& draft, const Node& loop, const Node& value) {
  const Facts& facts = draft.facts;
  const Node* steep = facts.effects.derived_from(value, [&](const Node& node) {
    return facts.calls(node, {"tf.log", "tf.log1p", "tf.sqrt", "tf.rsqrt", "tf.norm"}) &&
           facts.effects.reaches(loop, node);
  });
  for (const Node* gradient : steep != nullptr ? gradients_through(facts, loop) : Nodes{}) {
    if (goes_into(facts, *steep, *Call(*gradient).arguments[0]))
      draft.refuse(*steep,
                   "may have no finite gradient in a turn whose result is not used, and a graph "
                   "loop would make NaN of that");
  }
}

void require_unused_items_harmless(const Draft& draft, const Node& loop, const Node& list,
                                   const Node& item) {
  const Facts& facts = draft.facts;
  const Node* early = nullptr;
  for (const Node* node : facts.values.expressions()) {
    if (!node->is(NodeKind::kSubscript) || within(*node, loop) || !is_read(*node) ||
        std::ranges::none_of(facts.values.of(Access(*node).object), [&](const Source& source) {
          return contains(facts.values.of(list), source);
        })) {
      continue;
    }
    require_unused_turns_harmless(draft, loop, item);
    if (number_of(*Access(*node).index) != -1) early = node;
  }
  for (const Node* node :
       early != nullptr && draft.profile.tf1 ? facts.effects.reach(loop) : Nodes{}) {
    if (!node->is(NodeKind::kSubscript) || !draft.forms.is_tensor(Access(*node).object)) continue;
    const Node& index = *Access(*node).index;
    const Nodes parts = index.is(NodeKind::kTuple) ? index.children : Nodes{&index};
    const Shape shape = draft.profile.value(Access(*node).object).shape;
    for (int axis = 0; axis < std::ssize(parts); ++axis) {
      const bool is_open = axis >= shape.rank() || shape[axis] == Shape::kUnknown;
      if (is_open && facts.kinds(*parts[axis]) == is::kInt &&
          !draft.forms.is_constant(*parts[axis]))
        draft.refuse(
            *early,
            "picks among the turns, and the later ones may be beyond the end of what is fed for ",
            draft.quote(Access(*node).object));
    }
  }
}

void require_variables_connected(const Draft& draft, const Node& loop) {
  const Facts& facts = draft.facts;
  for (const Node* gradient : gradients_through(facts, loop)) {
    const Call call(*gradient);
    for (const Node* read : facts.effects.reach(loop)) {
      for (const Source& source : is_place(*read) ? facts.values.of(*read) : Sources{}) {
        const Node& maker = *source.node;
        if (!Call::matches(maker) || !facts.has(maker, kMakesVariable | kSharesVariable) ||
            goes_into(facts, maker, *call.arguments[0]))
          continue;
        const bool is_asked_for =
            call.arguments.size() < 2 || goes_into(facts, maker, *call.arguments[1]) ||
            facts.effects.derived_from(
                *call.arguments[1],
                [&](const Node& node) { return facts.has(node, kReadsCollections); }) != nullptr;
        if (is_asked_for)
          draft.refuse(*read, "reads ", draft.quote(*read),
                       ", whose gradient is None and would be zeros after a graph loop");
      }
    }
  }
}

}  // namespace graphloop::advice
