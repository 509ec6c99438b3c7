#include "advice/facts/types.h"

namespace graphloop::advice {
namespace {

Kinds kinds_given(Roles roles) {
  if ((roles & kGivesBool) != 0) return is::kBool;
  if ((roles & kGivesInt) != 0) return is::kInt;
  if ((roles & kGivesFloat) != 0) return is::kFloat;
  if ((roles & kGivesText) != 0) return is::kText;
  if ((roles & kGivesSizes) != 0) return is::kSizes;
  return 0;
}

Kinds kinds_of_items(Kinds container) {
  return (container & (is::kArray | is::kTensor | is::kText | is::kUnknown)) |
         ((container & is::kSizes) != 0 ? is::kInt : 0) |
         ((container & is::kObject) != 0 ? is::kUnknown : 0);
}

/// Of arithmetic on any one of `left` with any one of `right`.
Kinds combined(Kinds left, Kinds right) {
  left &= ~is::kNone;
  right &= ~is::kNone;
  if (left == 0 || right == 0) return 0;
  Kinds result = 0;
  for (const Kinds winner : {is::kTensor, is::kUnknown, is::kObject, is::kArray, is::kText,
                             is::kList, is::kSizes, is::kDict, is::kFloat}) {
    if (((left | right) & winner) != 0) result |= winner == is::kObject ? is::kUnknown : winner;
    left &= ~winner;
    right &= ~winner;
    if (left == 0 || right == 0) return result;
  }
  return result | is::kInt;
}

Range hull(std::initializer_list<double> ends) {
  if (std::ranges::any_of(ends, [](double end) { return std::isnan(end); })) return {};
  return {std::min(ends), std::max(ends)};
}

Range apply(BinaryOp op, const Range& a, const Range& b) {
  const double largest = std::max(std::abs(a.low), std::abs(a.high));
  switch (op) {
    case BinaryOp::kAdd: return hull({a.low + b.low, a.high + b.high});
    case BinaryOp::kSub: return hull({a.low - b.high, a.high - b.low});
    case BinaryOp::kMul:
      return hull({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    case BinaryOp::kTrueDiv:
    case BinaryOp::kFloorDiv: {
      if (b.low <= 0) return op == BinaryOp::kFloorDiv ? Range{-largest, largest} : Range{};
      const Range all = hull({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
      return op == BinaryOp::kTrueDiv ? all : Range{std::floor(all.low), std::floor(all.high)};
    }
    case BinaryOp::kMod:
      if (a.is_one_value() && b.is_one_value() && a.low >= 0 && b.low > 0)
        return hull({std::fmod(a.low, b.low)});
      return {std::min(0.0, b.low), std::max(0.0, b.high)};
    case BinaryOp::kPow: {
      if (b.low < 0) return {};
      const double most = std::max(1.0, std::pow(largest, b.high));
      if (a.low < 0) return {-most, most};
      return a.low >= 1 ? hull({std::pow(a.low, b.low), most}) : Range{0, most};
    }
    case BinaryOp::kLShift:
      return apply(BinaryOp::kMul, a, hull({std::exp2(b.low), std::exp2(b.high)}));
    default: return {};
  }
}

/// Whether the node is `x += step`, or the `x + step` of `x = x + step` or of a recursive call. It
/// may also subtract.
bool is_step_of(const Values& values, const Node& node, const std::string& path) {
  const auto arithmetic = as<Arithmetic>(node);
  if (!arithmetic || arithmetic->op > BinaryOp::kSub || path.empty()) return false;
  if (contains(values.callees(user_of(node)), &routine_of(node)))
    return path_of(arithmetic->left) == path;
  const auto assignment = as<Assignment>(statement_of(node));
  return assignment && path_of(arithmetic->left) == path && path_of(assignment->target) == path;
}

}  // namespace

Types::Types(const Api& api, const Values& values) : api_(api), values_(values) {
  for (const Node* node : values.expressions()) made_[node] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Node* node : values.expressions()) {
      const Kinds more = made_by(*node);
      changed |= (more & ~made_[node]) != 0;
      made_[node] |= more;
    }
  }
}

Kinds Types::kinds(const Sources& sources) const {
  Kinds all = 0;
  for (const Source& source : sources) all |= kinds_of(source);
  return all;
}

Kinds Types::leaves(const Node& expression) const {
  Kinds all = kinds(values_.deep(values_.of(expression), false));
  if ((all & is::kSizes) != 0) all |= is::kInt;
  return all & ~(is::kList | is::kDict | is::kSizes);
}

Kinds Types::kinds_of(const Source& source) const {
  const Node& node = *source.node;
  if (Definition::matches(node)) return source.depth < 2 ? is::kObject : is::kUnknown;
  const auto found = made_.find(&node);
  Kinds made = found != made_.end() ? found->second : is::kUnknown;
  if (source.depth > 0 && Call::matches(node)) {
    const std::string& symbol = api_.symbol(node);
    if (symbol == "enumerate" && source.depth == 2) return is::kInt;
    if (is_one_of(symbol, {"zip", "enumerate", ".items"})) {
      if (source.depth == 1) return is::kList;
      return is::kUnknown;
    }
  }
  for (int depth = 0; depth < source.depth; ++depth) made = kinds_of_items(made);
  return source.traced && (made & is::kArray) != 0 ? (made & ~is::kArray) | is::kTensor : made;
}

/// Whether it is what a JSON file or the command line gave, or an item of that.
bool Types::is_setting(const Node& source) const {
  const Node* whole = &source;
  while (whole->is(NodeKind::kSubscript)) whole = &Access(*whole).object;
  const Sources& sources = values_.of(*whole);
  return !sources.empty() && std::ranges::all_of(sources, [&](const Source& one) {
    const Node* given = Call::matches(*one.node) ? Call(*one.node).only_argument() : nullptr;
    if (given == nullptr || api_.symbol(*one.node) != "vars")
      return given != nullptr && api_.symbol(*one.node).starts_with("json.load");
    return std::ranges::all_of(values_.of(*given), [&](const Source& owner) {
      return api_.symbol(*owner.node) == ".parse_args";
    });
  });
}

Kinds Types::operand_kinds(const Node& operand, bool needs_numbers) const {
  Kinds all = 0;
  for (const Source& source : values_.of(operand)) {
    all |= needs_numbers && is_setting(*source.node) ? is::kInt | is::kFloat : kinds_of(source);
  }
  return all;
}

/// What the node gives where it is the source of a value.
Kinds Types::made_by(const Node& node) const {
  using enum NodeKind;
  switch (node.kind) {
    case kNone: return is::kNone;
    case kTrue:
    case kFalse:
    case kNot: return is::kBool;
    case kInt: return is::kInt;
    case kFloat: return is::kFloat;
    case kStr:
    case kBytes:
    case kFString: return is::kText;
    case kDict:
    case kDictComp: return is::kDict;
    case kCall: return made_by_call(node);
    case kUnary: return combined(kinds(operand_of(node)), is::kInt);
    case kCompare: {
      if (node.compare_op(0) >= python::CompareOp::kIs) return is::kBool;
      const Kinds both = combined(kinds(node[0]), kinds(node.last()));
      const Kinds elementwise = both & (is::kTensor | is::kArray | is::kUnknown);
      return elementwise | (both != elementwise ? is::kBool : 0);
    }
    case kBinary:
    case kAugAssign: {
      const Arithmetic parts(node);
      if (kinds(parts.left) == is::kText) return is::kText;
      // Text and lists can be added and repeated. Other arithmetic takes only the numbers among
      // settings.
      const bool needs_numbers = (parts.op != BinaryOp::kAdd && parts.op != BinaryOp::kMul &&
                                  parts.op != BinaryOp::kMod) ||
                                 parts.left.is(kFloat) || parts.right.is(kFloat) ||
                                 kinds(parts.left) == is::kFloat ||
                                 kinds(parts.right) == is::kFloat;
      const Kinds result = combined(operand_kinds(parts.left, needs_numbers),
                                    operand_kinds(parts.right, needs_numbers));
      if ((result & is::kInt) == 0) return result;
      if (parts.op == BinaryOp::kTrueDiv && !api_.unit_of(node).file->classic_division)
        return (result & ~is::kInt) | is::kFloat;
      const bool may_invert = parts.op == BinaryOp::kPow && parts.right.is(kUnary);
      return result | (may_invert ? is::kFloat : 0);
    }
    case kSubscript: {
      const Kinds object = kinds(Access(node).object);
      return Access(node).index->is(kSlice) ? object : kinds_of_items(object);
    }
    case kName:
    case kAttribute: {
      const Kinds given = kinds_given(values_.roles(node));
      if (api_.is_library(node)) {
        if (is_one_of(node.text, {"pi", "e", "inf", "nan", "tau"})) return is::kFloat;
        return node.text == "newaxis" ? is::kNone : given == is::kText ? given : is::kObject;
      }
      if (given != 0 || node.is(kName)) return given != 0 ? given : is::kUnknown;
      if (is_one_of(node.text, {"dtype", "base_dtype"})) return is::kObject;
      const Kinds object = kinds(Access(node).object);
      const Kinds kept = object & (is::kArray | is::kTensor);
      return kept | ((object & ~is::kNone) != kept ? is::kUnknown : 0);
    }
    default: break;
  }
  const bool is_list = (node.kind >= kTuple && node.kind <= kSet) || is_comprehension(node);
  return is_list ? is::kList : is::kUnknown;
}

Kinds Types::made_by_option(const Node& declaration) const {
  const std::string& symbol = api_.symbol(declaration);
  const Call call(declaration);
  if (call.argument(Call::kKeywordOnly, "nargs") != nullptr) return is::kUnknown;
  if (const Node* action = call.argument(Call::kKeywordOnly, "action"))
    return action->text.starts_with("store_") ? is::kBool : is::kUnknown;
  if (const Node* type = call.argument(Call::kKeywordOnly, "type")) {
    const Kinds given = kinds_given(values_.roles(*type));
    return given != 0 ? given : is::kUnknown;
  }
  if (symbol.ends_with("_integer")) return is::kInt;
  if (symbol.ends_with("_float")) return is::kFloat;
  if (mentions(symbol, "_bool")) return is::kBool;
  return symbol.ends_with("_string") || symbol[0] == '.' ? is::kText : is::kUnknown;
}

Kinds Types::made_by_call(const Node& node) const {
  const Roles roles = values_.roles(node);
  const std::string& symbol = api_.symbol(node);
  const Call call(node);
  const Node* first = call.argument(0);
  if (symbol == ".add_argument" || mentions(symbol, ".DEFINE_")) return made_by_option(node);
  if (const Kinds given = kinds_given(roles); given != 0) return given;
  if ((roles & kLoads) != 0 && (roles & kNumPy) == 0) return is::kUnknown;
  if (symbol == ".tolist") return is::kList | is::kArray;
  if (symbol == ".item") return is::kInt | is::kFloat;
  if ((roles & kGivesArray) != 0) return is::kArray;
  if ((roles & kTensorFlow) != 0) return is::kTensor;
  if (symbol[0] == '.' && (roles & kPure) != 0 && call.receiver != nullptr)
    return (roles & kHolds) != 0 && symbol != ".copy" ? is::kList : kinds(*call.receiver);
  if (first != nullptr && symbol == "sum") return combined(leaves(*first), is::kInt);
  if (first != nullptr && is_one_of(symbol, {"abs", "pow"}))
    return combined(kinds(*first), is::kInt);
  if (symbol == "round") return call.arguments.size() == 1 ? is::kInt : is::kFloat;
  if (first != nullptr && symbol.starts_with("copy.")) return kinds(*first);
  if (symbol == "dict" || symbol.ends_with("Dict") || symbol.ends_with("defaultdict"))
    return is::kDict;
  const bool is_generator = roles == 0 && !values_.is_unresolved(node);
  return (roles & kHolds) != 0 || is_generator || is_one_of(symbol, {"zip", "enumerate"})
             ? is::kList
             : is::kUnknown;
}

/// A variable that only moves by steps stays within its starts and as many steps as there can be.
Range Types::range(const Node& expression) const {
  const auto [known, is_new] = ranges_.try_emplace(&expression);
  if (!is_new) return known->second;
  Range all{INFINITY, -INFINITY};
  Nodes steps;
  Sources sources = values_.of(expression);
  for (size_t i = 0; i < sources.size(); ++i) {
    const Source source = sources[i];
    if (source.depth == 0 && is_step_of(values_, *source.node, path_of(expression))) {
      steps.push_back(source.node);
      for (const Source& earlier : values_.of(Arithmetic(*source.node).left))
        add_once(sources, earlier);
    } else if (kinds_of(source) != 0) {
      all = all.or_else(range(source));
    }
  }
  if (all.low > all.high) return {};
  for (const Node* step : steps) all = stepped(*step, all);
  return ranges_[&expression] = all;
}

Range Types::stepped(const Node& step, Range start) const {
  const Arithmetic parts(step);
  Range size = range(parts.right);
  if (parts.op == BinaryOp::kSub) size = {-size.high, -size.low};
  Range reached = {start.low + std::min(0.0, size.low) * kMostTurns,
                   start.high + std::max(0.0, size.high) * kMostTurns};
  // `while i < n` bounds an `i += 1` that is directly within it.
  const Node& loop = *statement_of(step).parent->parent;
  const Node* test = loop.is(NodeKind::kWhile) ? &Branch(loop).test : nullptr;
  if (test == nullptr || !test->is(NodeKind::kCompare) || !same_code((*test)[0], parts.left))
    return reached;
  const Range limit = range((*test)[1]);
  const python::CompareOp op = test->compare_op(0);
  if (op == python::CompareOp::kLt || op == python::CompareOp::kLe)
    reached.high = std::min(reached.high, std::max(start.high, limit.high + size.high));
  if (op == python::CompareOp::kGt || op == python::CompareOp::kGe)
    reached.low = std::max(reached.low, std::min(start.low, limit.low + size.low));
  return reached;
}

Range Types::range(const Source& source) const {
  const Node& node = *source.node;
  const Kinds kinds = kinds_of(source);
  if (kinds == is::kBool) return {0, 1};
  if (Call::matches(node)) return range_of_call(node, source.depth);
  if (source.depth == 0) {
    if (const std::optional<double> number = number_of(node)) return {*number, *number};
    if (const auto parts = as<Arithmetic>(node)) {
      const bool floors = parts->op == BinaryOp::kTrueDiv && kinds == is::kInt;
      return apply(floors ? BinaryOp::kFloorDiv : parts->op, range(parts->left),
                   range(parts->right));
    }
    if (node.is(NodeKind::kUnary) && node.unary_op() == python::UnaryOp::kNeg)
      return apply(BinaryOp::kSub, {0, 0}, range(operand_of(node)));
  }
  // What is left of the integers is a size, or an item of a shape.
  return kinds == is::kInt ? Range{0, kMostTurns} : Range{-kLargestInput, kLargestInput};
}

Range Types::range_of_call(const Node& node, int depth) const {
  const std::string& symbol = api_.symbol(node);
  const Call call(node);
  const Node* first = call.argument(0);
  const Node* second = call.argument(1, "start");
  if (depth == 1 && is_one_of(symbol, {"range", "xrange", "np.arange"}) && first != nullptr) {
    const Range start = second != nullptr ? range(*first) : Range{0, 0};
    const Range stop = range(second != nullptr ? *second : *first);
    if (call.argument(2) != nullptr && range(*call.argument(2)).low <= 0)
      return start.or_else(stop);
    const bool is_open = stop.high == kLargestInput && call.argument(2) == nullptr;
    return {start.low, std::max(start.low, is_open ? start.high + kMostTurns : stop.high - 1)};
  }
  if (symbol == "enumerate" && second != nullptr)
    return apply(BinaryOp::kAdd, range(*second), {0, kMostTurns});
  if (is_one_of(symbol, {"len", "enumerate"}) || (values_.roles(node) & kGivesSizes) != 0)
    return {0, kMostTurns};
  if (depth == 0 && first != nullptr && only(kinds(*first), is::kNumber)) {
    const Range given = range(*first);
    if (symbol == "float") return given;
    if (symbol == "int") return {std::trunc(given.low), std::trunc(given.high)};
    if (symbol == "abs") return {0, std::max(-given.low, given.high)};
    if (is_one_of(symbol, {"round", "math.ceil", "math.floor"}))
      return {std::floor(given.low), std::ceil(given.high)};
    if (kinds(node) == is::kInt && (values_.roles(node) & kPure) != 0) return {};
  }
  return {-kLargestInput, kLargestInput};
}

}  // namespace graphloop::advice
