#include "advice/rewrite/forms.h"

namespace graphloop::advice {
namespace {

constexpr size_t kDeepestDerivation = 64;

bool is_about_sizes(Aspect aspect) { return aspect >= Aspect::kRow; }

bool is_dtype(const Facts& facts, const Node& expression) {
  const Sources& sources = facts.values.of(expression);
  return !sources.empty() && std::ranges::all_of(sources, [&](const Source& source) {
    if (Call::matches(*source.node)) return false;
    const std::string& symbol = facts.api.symbol(*source.node);
    const std::string_view name = std::string_view(symbol).substr(symbol.rfind('.') + 1);
    return name.ends_with("dtype") || name.starts_with("float") || name.starts_with("int") ||
           name.starts_with("uint") || is_one_of(name, {"bool", "bool_", "double", "string"});
  });
}

}  // namespace

const Node* dtype_argument(const Facts& facts, const Node& call) {
  if (facts.calls(call, {".astype", "tf.placeholder"})) return Call(call).argument(0, "dtype");
  if (facts.has(call, kCasts | kConverts)) return Call(call).argument(1, "dtype");
  for (const Node* argument : Call(call).arguments) {
    const bool is_named = argument->is(NodeKind::kKeyword) &&
                          is_one_of(argument->text, {"dtype", "output_type", "out_type"});
    if (is_named || is_dtype(facts, value_of(*argument))) return &value_of(*argument);
  }
  return nullptr;
}

bool Forms::is_tensor(const Node& expression) const {
  const Kinds kinds = facts_.kinds(expression) & ~is::kNone;
  const Sample seen = profile_.value(expression);
  if (seen.kind == Kind::kUnseen) return kinds == is::kTensor;
  return seen.is_tensor() && only(kinds, is::kTensor | is::kUnknown);
}

bool Forms::is_data(const Node& expression) const {
  const Sample seen = profile_.value(expression);
  const Kinds unseen = seen.is_data() ? is::kUnknown : 0;
  return only(facts_.types.leaves(expression), is::kNumber | is::kArray | unseen) &&
         (facts_.kinds(expression) & is::kDict) == 0;
}

Shape Forms::shape(const Node& expression) const {
  Shape shape = profile_.observed(expression).shape;
  if (only(facts_.kinds(expression), is::kNumber | is::kText)) return {};
  if (!profile_.observed(expression).seen() || !is_settled(expression, Aspect::kRank))
    return Shape::unknown_rank();
  if (is_settled(expression, Aspect::kShape)) return shape;
  const int open = is_settled(expression, Aspect::kRow) ? std::min(1, shape.rank()) : shape.rank();
  for (int axis = 0; axis < open; ++axis) shape[axis] = Shape::kUnknown;
  return shape;
}

bool Forms::may_be_empty(const Node& iterable) const {
  if (const auto comprehension = as<Comprehension>(iterable)) {
    return std::ranges::any_of(comprehension->clauses, [&](const Node* clause) {
      return !For(*clause).is_plain || may_be_empty(For(*clause).iterable);
    });
  }
  if (const std::optional<ItemCall> parts = facts_.values.item_call(iterable);
      parts && parts->kind != ItemCall::kReduce)
    return std::ranges::any_of(parts->sequences,
                               [&](const Node* one) { return may_be_empty(*one); });
  if (const auto call = as<Call>(iterable);
      facts_.calls(iterable, {"zip", "enumerate", "reversed", "list", "tuple"}) &&
      !call->arguments.empty()) {
    const size_t sequences = facts_.calls(iterable, {"zip"}) ? call->arguments.size() : 1;
    return std::ranges::any_of(call->arguments.first(sequences),
                               [&](const Node* one) { return may_be_empty(*one); });
  }
  if (const auto call = as<Call>(iterable);
      facts_.calls(iterable, {"range", "xrange"}) && call->arguments.size() < 3) {
    const double start =
        call->arguments.size() == 2 ? facts_.types.range(*call->arguments[0]).high : 0;
    if (facts_.types.range(*call->arguments.back()).low > start) return false;
  }
  const Sources& sources = facts_.values.of(iterable);
  const auto has_items = [&](const Source& source) {
    const Node& list = *source.node;
    if (source.depth > 0 || !list.is(NodeKind::kListComp) || contains(asked_, &list) ||
        facts_.effects.is_mutated(source))
      return false;
    asked_.push_back(&list);
    const bool is_filled = !may_be_empty(list);
    asked_.pop_back();
    return is_filled;
  };
  if (!sources.empty() && std::ranges::all_of(sources, has_items)) return false;
  const Sample seen = profile_.observed(iterable).first;
  const bool had_items = seen.length > 0 || (seen.shape.rank() > 0 && seen.shape[0] > 0);
  return !had_items || !is_settled(iterable, Aspect::kShape);
}

/// Arithmetic that never ran would have had the form of its widest tensor.
Sample Forms::sample(const Source& source) const {
  const Node& node = *source.node;
  Sample seen = profile_.value(node);
  for (int depth = 0; depth < source.depth && seen.shape.rank() > 0; ++depth) seen.shape.erase(0);
  const auto arithmetic = as<Arithmetic>(node);
  const bool is_elementwise =
      arithmetic
          ? arithmetic->op != BinaryOp::kMatMul
          : node.is(NodeKind::kUnary) || (Call::matches(node) && facts_.has(node, kElementwise));
  if (seen.kind != Kind::kUnseen || !is_elementwise || contains(sampled_, &node)) return seen;
  sampled_.push_back(&node);
  bool is_known = true;
  for (const Node* operand : Call::matches(node) ? Call(node).arguments : node.children) {
    if (only(facts_.kinds(value_of(*operand)), is::kNumber)) continue;
    Sample part;
    for (const Source& one : facts_.values.of(*operand)) {
      if (part.kind == Kind::kUnseen) part = sample(one);
    }
    is_known &= part.is_tensor() && (seen.kind == Kind::kUnseen || part.shape.is_scalar() ||
                                     seen.shape.is_scalar() || part.shape == seen.shape);
    if (seen.kind == Kind::kUnseen || part.shape.rank() > seen.shape.rank()) seen = part;
  }
  sampled_.pop_back();
  const bool may_turn_float =
      arithmetic && arithmetic->op == BinaryOp::kTrueDiv && !is_floating(seen.dtype);
  return is_known && !may_turn_float ? seen : Sample{};
}

bool Forms::agree(const Source& a, const Source& b, Aspect aspect) const {
  const Kinds kinds = facts_.types.kinds({a});
  const Kinds others = facts_.types.kinds({b});
  if (only(kinds | others, is::kNumber)) return kinds == others || aspect >= Aspect::kRank;
  if (kinds != others) return false;
  if (only(kinds, is::kObject | is::kText)) return same_code(*a.node, *b.node);
  const Sample first = sample(a);
  const Sample second = sample(b);
  if (first.kind == Kind::kUnseen || second.kind == Kind::kUnseen) return false;
  if (aspect == Aspect::kFloatness) return is_floating(first.dtype) == is_floating(second.dtype);
  if (aspect == Aspect::kDType) return first.dtype == second.dtype;
  if (first.shape.rank() != second.shape.rank()) return false;
  // A list of sizes decides the rank of what is made with it.
  if (aspect == Aspect::kRank)
    return !is_sequence_display(*a.node) || first.kind != Kind::kInt ||
           first.length == second.length;
  for (int axis = aspect == Aspect::kRow ? 1 : 0; axis < first.shape.rank(); ++axis) {
    if (first.shape[axis] != second.shape[axis]) return false;
  }
  return true;
}

// A value that is made from itself, turn after turn, is settled if all else that goes into it is.
// The number that such a sum starts from takes the form of what is added.
bool Forms::is_settled(Sources sources, Aspect aspect) const {
  const bool accumulates = std::ranges::any_of(sources, [&](const Source& source) {
    return (facts_.types.kinds({source}) & is::kTensor) != 0 && !asked_.empty() &&
           facts_.effects.may_follow(*source.node, *source.node);
  });
  std::erase_if(sources, [&](const Source& source) {
    const Kinds kinds = facts_.types.kinds({source});
    return kinds == 0 || (kinds == is::kNone && sources.size() > 1) ||
           (source.depth == 0 && contains(asked_, source.node)) ||
           (accumulates && only(kinds, is::kNumber));
  });
  return std::ranges::all_of(sources, [&](const Source& source) {
    if (&source != sources.data() && !agree(sources[0], source, aspect)) return false;
    const std::tuple key(source.node, int{source.depth}, aspect);
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    if (asked_.size() == kDeepestDerivation) return false;
    asked_.push_back(source.depth == 0 ? source.node : nullptr);
    const bool settled = settles(source, aspect);
    asked_.pop_back();
    // What was found settled may have rested on a question that is still open, and now fails.
    if (!settled) std::erase_if(known_, [](const auto& entry) { return entry.second; });
    return known_[key] = settled;
  });
}

bool Forms::settles(const Source& source, Aspect aspect) const {
  const Node& node = *source.node;
  const Kinds kinds = facts_.types.kinds({source});
  if ((kinds & is::kUnknown) != 0) return false;
  if (only(kinds, is::kNumber)) return aspect >= Aspect::kRank || (kinds & (kinds - 1)) == 0;
  if (kinds == is::kText) return !is_about_sizes(aspect) || node.is(NodeKind::kStr);
  if (kinds == is::kNone || Definition::matches(node) || facts_.api.is_library(node)) return true;
  if (source.depth > 0) {
    if (is_about_sizes(aspect) && profile_.is_unread(node) &&
        !only(facts_.kinds(node), is::kArray | is::kTensor) && !facts_.calls(node, {"tf.unstack"}))
      return false;
    const bool are_rows = !profile_.value(node).is_list || facts_.calls(node, {"tf.unstack"});
    if (aspect == Aspect::kAlike) return are_rows;
    const bool needs_rows = is_about_sizes(aspect) && !profile_.value(node).is_list;
    return is_settled({{&node}}, needs_rows ? Aspect::kRow : aspect);
  }
  if (is_sequence_display(node) || is_comprehension(node)) return settles_list(node, aspect);
  if (node.is(NodeKind::kSubscript)) return settles_lookup(node, aspect);
  if (node.is(NodeKind::kAttribute)) return is_settled(Access(node).object, aspect);
  if (Call::matches(node)) return settles_call(node, aspect);
  return node.kind >= NodeKind::kUnary && !node.is(NodeKind::kLambda) &&
         settles_arithmetic(node, aspect);
}

bool Forms::settles_list(const Node& node, Aspect aspect) const {
  const Aspect of_items = aspect == Aspect::kRow ? Aspect::kShape : aspect;
  if (facts_.effects.is_mutated({&node}))
    return aspect < Aspect::kAlike && is_settled(facts_.values.items({{&node}}), of_items);
  if (const auto comprehension = as<Comprehension>(node)) {
    return is_settled(comprehension->item, of_items) &&
           (aspect < Aspect::kAlike ||
            (comprehension->is_plain() &&
             is_settled(For(*comprehension->clauses[0]).iterable, aspect)));
  }
  return std::ranges::all_of(node.children,
                             [&](const Node* item) { return is_settled(*item, of_items); });
}

bool Forms::settles_arithmetic(const Node& node, Aspect aspect) const {
  const Kinds kinds = facts_.kinds(node);
  if (const auto parts = as<Arithmetic>(node); parts && aspect == Aspect::kFloatness) {
    if (parts->op == BinaryOp::kTrueDiv) return true;
    for (const Node* operand : node.children) {
      if (std::fmod(number_of(*operand).value_or(0), 1) != 0) return true;
    }
  }
  return std::ranges::all_of(node.children, [&](const Node* operand) {
    if (!only(facts_.kinds(*operand), is::kNumber)) return is_settled(*operand, aspect);
    if ((kinds & is::kList) != 0) return aspect == Aspect::kRow || settles_size(*operand, aspect);
    return (kinds & is::kTensor) != 0 || is_settled(*operand, aspect);
  });
}

bool Forms::settles_lookup(const Node& node, Aspect aspect) const {
  const Access access(node);
  const Nodes parts =
      access.index->is(NodeKind::kTuple) ? access.index->children : Nodes{access.index};
  bool keeps_first = false;
  for (const Node* part : aspect >= Aspect::kRank ? parts : Nodes{}) {
    const bool is_free = part == parts[0] && aspect == Aspect::kRow;
    if (part->is(NodeKind::kSlice)) {
      keeps_first |= part == parts[0];
      for (const Node* bound : part->children) {
        if (bound != nullptr && !is_free && !settles_size(*bound, aspect)) return false;
      }
    } else if (!part->is(NodeKind::kEllipsis)) {
      const bool is_mask = profile_.value(*part).dtype == DType::kBool ||
                           (profile_.is_unread(*part) &&
                            !only(facts_.kinds(*part), is::kInt | is::kNone | is::kText));
      if (!is_settled(*part, is_free ? Aspect::kRank : aspect)) return false;
      if (is_mask && is_about_sizes(aspect) && !is_free) return false;
    }
  }
  const bool drops_first =
      aspect == Aspect::kShape && !keeps_first && !parts[0]->is(NodeKind::kEllipsis);
  return is_settled(access.object, drops_first ? Aspect::kRow : aspect);
}

/// For a number or a list of them that may decide a dimension.
bool Forms::settles_size(const Node& size, Aspect aspect) const {
  if (!is_about_sizes(aspect) || is_constant(size)) return true;
  const auto differs = [&](const Node& node) {
    const auto is_item = [](const Node* definition) {
      return For::matches(statement_of(*definition));
    };
    return node.is(NodeKind::kAugAssign) || facts_.has(node, kActs & ~kPure) ||
           (node.is(NodeKind::kName) &&
            std::ranges::any_of(facts_.values.of(node),
                                [&](auto& one) { return one.depth > 0 && !one.is_instance(); })) ||
           (node.is(NodeKind::kName) &&
            std::ranges::any_of(facts_.flow.reaching(node).definitions, is_item));
  };
  return aspect == Aspect::kAlike && facts_.effects.derived_from(size, [&](const Node& node) {
    return facts_.kinds(node) != is::kText && differs(node);
  }) == nullptr;
}

bool Forms::settles_call(const Node& node, Aspect aspect) const {
  const Call call(node);
  const Roles roles = facts_.values.roles(node);
  if (aspect == Aspect::kFloatness && (roles & kReal) != 0) return true;
  const Node* dtype = dtype_argument(facts_, node);
  if (dtype != nullptr && aspect <= Aspect::kDType) {
    const Sources& choices = facts_.values.of(*dtype);
    if (aspect == Aspect::kFloatness && std::ranges::all_of(choices, [](const Source& source) {
          return source.node->text.starts_with("float");
        })) {
      return true;
    }
    return dtype->is(NodeKind::kAttribute) && !facts_.api.is_library(*dtype)
               ? is_settled(*dtype, aspect)
               : is_constant(*dtype);
  }
  if ((roles & kLoads) != 0 || roles == 0 || call.unpacks()) return false;
  if (aspect <= Aspect::kDType &&
      facts_.calls(node, {"tf.ones", "tf.zeros", "np.ones", "np.zeros"}))
    return true;
  const bool depends_on_values = facts_.calls(
      node, {"np.where", "np.unique", "np.nonzero", ".nonzero", ".run", ".eval", ".numpy"});
  if (depends_on_values && is_about_sizes(aspect)) return false;
  if ((roles & kReadsCollections) != 0) return false;
  if (call.receiver != nullptr && !facts_.api.is_library(call.callee) &&
      !facts_.calls(node, {".run"})) {
    const bool is_replaced = aspect >= Aspect::kRank && facts_.calls(node, {".reshape"});
    const Aspect needed =
        aspect == Aspect::kRank || aspect == Aspect::kRow ? Aspect::kRank : aspect;
    if (!(is_replaced && needed == Aspect::kRank) &&
        !is_settled(*call.receiver, is_replaced ? needed : aspect))
      return false;
  }
  const bool takes_values =
      (roles & (kElementwise | kConverts | kCasts | kUpdates | kMakesVariable)) != 0;
  for (const Node* argument : call.arguments) {
    const Node& given = value_of(*argument);
    if (&given == dtype ||
        (argument->is(NodeKind::kKeyword) && is_one_of(argument->text, {"name", "feed_dict"})))
      continue;
    const Kinds kinds = facts_.kinds(given);
    const bool is_first = argument == call.arguments[0];
    const bool may_be_sizes = only(facts_.types.leaves(given), is::kNumber | is::kNone) &&
                              (!takes_values || (!is_first && (roles & kConverts) != 0));
    if (kinds == is::kBool && aspect >= Aspect::kRank && !is_constant(given)) return false;
    if (kinds == is::kDict && (roles & kRuns) != 0) continue;
    if (!may_be_sizes || !is_about_sizes(aspect)) {
      const bool keeps_rows = (roles & (kElementwise | kConverts | kCasts)) != 0 ||
                              facts_.calls(node, {"np.array", "np.asarray"});
      if (!is_settled(given, aspect == Aspect::kRow && !keeps_rows ? Aspect::kShape : aspect))
        return false;
    } else if (aspect == Aspect::kRow && is_sequence_display(given) && given.size() > 0) {
      for (const Node* size : NodeSpan(given.children).subspan(1)) {
        if (!is_constant(*size)) return false;
      }
    } else if (!(aspect == Aspect::kRow && is_first && call.receiver != nullptr &&
                 only(kinds, is::kNumber)) &&
               !settles_size(given, aspect)) {
      return false;
    }
  }
  return true;
}

bool Forms::is_constant(const Node& expression) const {
  const Sources& sources = facts_.values.of(expression);
  if (sources.empty() || asked_.size() == kDeepestDerivation) return false;
  const Node& node = *sources[0].node;
  for (const Source& source : sources) {
    const bool is_literal =
        source.node->kind <= NodeKind::kBytes || facts_.api.is_library(*source.node);
    if (source.depth > 0 ||
        (source.node != &node && !(is_literal && same_code(*source.node, node))))
      return false;
  }
  const Roles roles = facts_.values.roles(node);
  if (facts_.api.is_library(node)) return (roles & kActs) == 0;
  if (node.kind > NodeKind::kName && node.kind <= NodeKind::kBytes) return true;
  if (!node.is_expression() || node.is(NodeKind::kName) || contains(asked_, &node) ||
      facts_.effects.is_mutated({&node})) {
    return false;
  }
  asked_.push_back(&node);
  bool constant = false;
  if ((roles & kReadsShape) != 0) {
    const Node* sized = facts_.subject(node);
    constant = sized != nullptr && is_settled(*sized, Aspect::kShape);
  } else if (!Call::matches(node) || (roles & kPure) != 0) {
    constant = std::ranges::all_of(node.children, [&](const Node* part) {
      return part == nullptr || is_constant(value_of(*part));
    });
  }
  asked_.pop_back();
  return constant;
}

}  // namespace graphloop::advice
