// Has tensors do what Python did with its own numbers: arithmetic, comparisons, lookups and calls.
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/promotion.h"

namespace graphloop::advice {
namespace {

/// A longer table would be a large constant.
constexpr int64_t kLongestTable = 4096;

/// TensorFlow's function for one of `math`, NumPy or the builtins, or "".
std::string_view tensor_function(std::string_view symbol, size_t arguments) {
  const std::string_view name = symbol.substr(symbol.find('.') + 1);
  if (name != symbol && !symbol.starts_with("math.") && !symbol.starts_with("np.")) return {};
  if (arguments == 2) {
    if (symbol == "min" || name == "minimum") return "minimum";
    if (symbol == "max" || name == "maximum") return "maximum";
    return symbol == "math.pow" ? "pow" : "";
  }
  if (is_one_of(name, {"sin", "cos", "tan", "tanh", "exp", "sqrt", "abs"})) return name;
  return name == "log" ? "math.log" : name == "fabs" ? "abs" : "";
}

/// Whether an integer only goes on into floats, which Python rounds as a float64 does.
bool becomes_a_float(const Facts& facts, const Node& node) {
  const auto user = as<Arithmetic>(*node.parent);
  if (!user || user->op == BinaryOp::kFloorDiv || user->op == BinaryOp::kMod) return false;
  const Kinds result = facts.kinds(*node.parent);
  return result == is::kFloat || (result == is::kTensor && user->op == BinaryOp::kTrueDiv) ||
         (result == is::kInt && becomes_a_float(facts, *node.parent));
}

}  // namespace

DType Promotion::wide_enough(const Node& expression) const {
  const Kinds kinds = facts_.types.leaves(expression);
  if (!only(kinds, is::kNumber | is::kArray))
    draft_.refuse(expression, "has ", draft_.quote(expression),
                  ", which would have to be a tensor and may be no number");
  if (kinds == is::kBool) return DType::kBool;
  if ((kinds & is::kArray) != 0) {
    const DType seen = draft_.profile.value(expression).dtype;
    const bool is_known =
        seen != DType::kInvalid && draft_.forms.is_settled(expression, Aspect::kDType);
    return is_known ? seen : DType::kFloat64;
  }
  if ((kinds & is::kFloat) != 0) return DType::kFloat64;
  const Range range = facts_.kinds(expression) == kinds ? facts_.types.range(expression)
                                                        : Range{0, Types::kLargestInput};
  if (range.fits(32)) return DType::kInt32;
  if (std::isfinite(range.high - range.low) && becomes_a_float(facts_, expression))
    return DType::kFloat64;
  if (!range.fits(64))
    draft_.refuse(expression, "computes ", draft_.quote(expression),
                  ", which may not fit in 64 bits");
  return DType::kInt64;
}

/// A Python operand `converts_itself` to the dtype of the tensor that it meets, with no rounding on
/// the way.
void Promotion::lower_to(const Node& node, DType want, bool converts_itself) {
  if (!mentions_promoted(node)) {
    if (!converts_itself) patch_.pass_to(node, patch_.tf() + ".constant", patch_.dtype(want));
  } else if (lower(node) != want) {
    patch_.pass_to(node, patch_.tf() + ".cast", patch_.dtype(want));
  }
}

DType Promotion::lower(const Node& node) {
  if (const auto left = left_.find(&node); left != left_.end()) return left->second;
  const bool is_helper = Call::matches(node) && !facts_.values.callees(node).empty();
  if (is_helper && tabulate(node)) return left_[&node];
  const Patch before = patch_;
  try {
    return lower_unaided(node);
  } catch (const Unfixable&) {
    patch_ = before;
    if (!tabulate(node)) throw;
    return left_[&node];
  }
}

DType Promotion::lower_unaided(const Node& node) {
  using enum NodeKind;
  switch (node.kind) {
    case kName:
      for (const Node* definition : facts_.flow.reaching(node).definitions) {
        if (definitions_.contains(definition)) return held(*definition);
      }
      break;
    case kUnary:
      if (node.unary_op() != python::UnaryOp::kNeg) break;
      lower_to(operand_of(node), wide_enough(node));
      return wide_enough(node);
    case kBinary: return lower_arithmetic(node);
    case kCompare: return lower_comparison(node);
    case kSubscript: return lower_lookup(node);
    case kCall: return lower_call(node);
    case kNot:
    case kAnd:
    case kOr:
      if (draft_.profile.tf1 || facts_.kinds(node) != is::kBool) break;
      for (const Node* operand : node.children) rewrite_test(*operand);
      return DType::kBool;
    case kConditional: {
      const Branch choice(node);
      const bool is_staged = mentions_promoted(choice.test);
      if (is_staged) check_staged(node);
      rewrite_test(choice.test);
      for (const Node* arm : {&choice.then, choice.otherwise})
        lower_to(*arm, wide_enough(node), false);
      if (is_staged && draft_.profile.tf1) write_cond(node);
      return wide_enough(node);
    }
    default: break;
  }
  refuse(node, facts_.kinds(node) == is::kText ? "a string" : draft_.quote(node));
}

DType Promotion::lower_arithmetic(const Node& node) {
  const Arithmetic parts(node);
  const Kinds kinds = facts_.kinds(node);
  if (!only(kinds, is::kNumber | is::kArray) || parts.op > BinaryOp::kPow ||
      parts.op == BinaryOp::kMatMul)
    refuse(node, kinds == is::kText ? "a string" : draft_.quote(node));
  const bool updates = node.is(NodeKind::kAugAssign);
  DType want = updates ? held(parts.left) : wide_enough(node);
  // NumPy keeps an array's integers as narrow as they are, and lets them wrap.
  const DType seen = (kinds & is::kArray) != 0
                         ? draft_.profile.value(updates ? parts.left : node).dtype
                         : DType::kInvalid;
  if (kinds == is::kArray && !is_floating(want) &&
      draft_.profile.is_unread(updates ? parts.left : node))
    draft_.refuse(node, "computes ", draft_.quote(node),
                  " in a dtype that the record does not show");
  if (seen != DType::kInvalid && !is_floating(seen) && dtype_size(seen) < dtype_size(DType::kInt32))
    draft_.refuse(node, "computes ", draft_.quote(node), " in ", dtype_name(seen),
                  ", which TensorFlow has little arithmetic for");
  if (!updates && !is_floating(want) && seen != want) {
    for (const Node* operand : node.children) {
      const DType needed = wide_enough(*operand);
      if (!is_floating(needed) && dtype_size(needed) > dtype_size(want)) want = needed;
    }
  }
  const bool may_invert = parts.op == BinaryOp::kPow && facts_.types.range(parts.right).low < 0;
  if (may_invert && !is_floating(want)) refuse(node, "a power that may be negative");
  // Python 2 divides integers as `//` does.
  const bool floors =
      parts.op == BinaryOp::kTrueDiv && patch_.file().classic_division && (kinds & is::kInt) != 0;
  if (floors && (updates || kinds != is::kInt)) refuse(node, "a division");
  if (!updates) lower_to(parts.left, want);
  lower_to(parts.right, want);
  if (floors)
    patch_.replace(node, cat(patch_.operand(parts.left), " // ", patch_.operand(parts.right)));
  return want;
}

DType Promotion::lower_comparison(const Node& node) {
  const python::CompareOp op = node.compare_op(0);
  if (op >= python::CompareOp::kIs || (draft_.profile.tf1 && node.size() > 2))
    refuse(node, draft_.quote(node));
  DType want = DType::kInt32;
  for (const Node* operand : node.children) {
    const DType needed = wide_enough(*operand);
    if (is_floating(needed)) want = DType::kFloat64;
    if (needed == DType::kInt64 && want == DType::kInt32) want = needed;
  }
  for (const Node* operand : node.children) lower_to(*operand, want);
  if (draft_.profile.tf1 && (op == python::CompareOp::kEq || op == python::CompareOp::kNe)) {
    // In 1.x, `==` asks whether two tensors are the same object.
    patch_.replace(node, cat(patch_.tf(), op == python::CompareOp::kEq ? ".equal(" : ".not_equal(",
                             patch_.text(*node.children[0]), ", ", patch_.text(node.last()), ")"));
  }
  return DType::kBool;
}

DType Promotion::lower_lookup(const Node& node) {
  const Access access(node);
  DType dtype = DType::kInvalid;
  if (mentions_promoted(access.object)) {
    if (!is_python(access.object)) refuse(node, draft_.quote(node));
    dtype = lower(access.object);
  } else {
    const bool slices_a_list =
        access.index->is(NodeKind::kSlice) && facts_.kinds(access.object) != is::kArray;
    if (slices_a_list) refuse(node, "a slice of a list");
    patch_.replace(access.object, table(access.object, node, dtype));
  }
  for (const Node* part :
       access.index->is(NodeKind::kTuple) ? access.index->children : Nodes{access.index}) {
    for (const Node* index : part->is(NodeKind::kSlice) ? part->children : Nodes{part}) {
      if (index == nullptr || !mentions_promoted(*index)) continue;
      if (!only(facts_.kinds(*index), is::kInt | is::kArray)) refuse(node, "a key");
      lower_to(*index, DType::kInt32);
    }
  }
  return dtype;
}

DType Promotion::lower_call(const Node& node) {
  const Call call(node);
  if (facts_.values.roles(node) == 0 && !facts_.values.callees(node).empty())
    return enter_helper(node);
  const Node* only_one = call.only_argument();
  if (only_one != nullptr && facts_.calls(node, {"float", "np.float64", "int", "np.float32"})) {
    DType have = lower(*only_one);
    const DType want = facts_.calls(node, {"np.float32"}) ? DType::kFloat32 : wide_enough(node);
    // Arithmetic goes by what Python would have had, so a wider tensor need not be made yet.
    const bool rounds = want == DType::kFloat32 || (!is_floating(want) && is_floating(have));
    if (rounds) patch_.pass_to(*only_one, patch_.tf() + ".cast", patch_.dtype(have = want));
    patch_.replace(node, rounds ? patch_.text(*only_one) : patch_.operand(*only_one));
    return have;
  }
  const std::string_view function =
      facts_.values.roles(node) == 0
          ? ""
          : tensor_function(facts_.api.symbol(node), call.arguments.size());
  if (function.empty() || call.argument(call.arguments.size() - 1) == nullptr)
    refuse(node, draft_.quote(call.callee));
  const bool is_whole = only(facts_.kinds(node), is::kWhole);
  const DType want = is_whole ? wide_enough(node) : DType::kFloat64;
  for (const Node* argument : call.arguments)
    lower_to(*argument, want, call.arguments[0] != argument);
  patch_.replace(call.callee, cat(patch_.tf(), ".", function));
  return want;
}

std::string Promotion::table(const Node& sequence, const Node& item, DType& dtype) {
  const std::string text = patch_.moved_text(sequence);
  if (const auto known = tables_.find(text); known != tables_.end())
    return dtype = known->second.second, known->second.first;
  const auto refuse_table = [&](std::string_view why) {
    draft_.refuse(sequence, "needs the items of ", draft_.quote(sequence), " in one tensor, and ",
                  why);
  };
  if (within(sequence, code_) &&
      within(sequence, is_comprehension(code_)      ? Comprehension(code_).item
                       : Definition::matches(code_) ? Definition(code_).body
                                                    : code_.body())) {
    const bool changes = !facts_.effects.of(sequence).empty() ||
                         facts_.effects.change(sequence, [&](const Change& change) {
                           return facts_.effects.reaches(code_, *change.effect->at);
                         });
    if (changes) refuse_table("they change");
    // The table is made whether or not this line is reached.
    for (const Node* name : nodes_of_kind(sequence, NodeKind::kName)) {
      const bool is_sure =
          !facts_.flow.reaching(*name).from_before && (facts_.kinds(*name) & is::kNone) == 0;
      if (!is_sure && !Flow::guards(sequence, code_).empty()) refuse_table("it may not exist");
    }
  }
  const Kinds kinds = facts_.kinds(sequence);
  const auto is_iterator_or_set = [&](const Source& source) {
    const Node& maker = *source.node;
    return source.depth == 0 && (maker.is(NodeKind::kGenerator) || maker.is(NodeKind::kSet) ||
                                 facts_.calls(maker, {"iter", "filter", "reversed", "set"}));
  };
  if (!only(kinds, is::kList | is::kArray | is::kTensor | is::kSizes) ||
      std::ranges::any_of(facts_.values.of(sequence), is_iterator_or_set))
    refuse_table("it may be no list or array");
  const Sources items = facts_.values.items(facts_.values.of(sequence));
  const bool is_whole = kinds == is::kArray || draft_.forms.is_tensor(sequence);
  if (draft_.profile.value(sequence).ragged ||
      (!is_whole && !draft_.forms.is_settled(items, Aspect::kAlike)))
    refuse_table("their shapes may differ");
  const std::string name =
      add_table(noun_for(sequence), text, kinds == is::kArray ? sequence : item, dtype);
  tables_[text] = {name, dtype};
  return name;
}

std::string Promotion::add_table(const std::string& noun, const std::string& items,
                                 const Node& item, DType& dtype) {
  std::string name = patch_.fresh_name(noun + "_tensor");
  dtype = (facts_.types.leaves(item) & is::kTensor) != 0 ? DType::kInvalid : wide_enough(item);
  tables_code_ +=
      cat(name, " = ", patch_.tf(),
          dtype != DType::kInvalid ? cat(".constant(", items, ", ", patch_.dtype(dtype), ")\n")
                                   : cat(".stack(", items, ")\n"));
  draft_.needs_a_turn = true;
  return name;
}

void Promotion::allow_tables_by_turn(std::string counter, std::string index) {
  if (draft_.profile.value(For(code_).iterable).length > kLongestTable) return;
  counter_ = std::move(counter);
  index_of_turn_ = std::move(index);
}

bool Promotion::tabulate(const Node& expression) {
  if (counter_.empty() || !within(expression, code_) ||
      &routine_of(expression) != &routine_of(code_) || !Flow::guards(expression, code_).empty() ||
      has_kind(code_, {NodeKind::kBreak}) || !draft_.forms.is_data(expression) ||
      !draft_.forms.is_settled(expression, Aspect::kAlike) ||
      facts_.effects.find(expression, kTensorFlow) != nullptr) {
    return false;
  }
  const std::optional<Change> change = facts_.effects.change(expression, [&](const Change& found) {
    const Node& at = *found.effect->at;
    const bool is_counter = &at == &For(code_).target && within(*found.read, expression);
    return !is_counter && facts_.effects.reaches(code_, at) &&
           !facts_.effects.reaches(expression, at);
  });
  if (change) return false;
  const std::string items = cat("[", patch_.moved_text(expression), " for ", counter_, " in ",
                                patch_.moved_text(For(code_).iterable), "]");
  DType dtype = DType::kInvalid;
  const std::string name = add_table(noun_for_use(facts_, expression), items, expression, dtype);
  patch_.replace_by_atom(expression, cat(name, "[", index_of_turn_, "]"));
  leave(expression, dtype);
  return true;
}

}  // namespace graphloop::advice
