#include "advice/rewrite/loop_code.h"

#include "base/text.h"

namespace graphloop::advice {
namespace {

bool is_digits(const std::string& code) {
  return !code.empty() && code.size() < 10 &&
         code.find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace

std::string bracketed(const std::string& code) {
  return code.find_first_of(" +-/%") == std::string::npos ? code : cat("(", code, ")");
}

bool stacks(const Node& node) {
  return is_one_of(callee_name(node), {"stack", "pack", "convert_to_tensor"});
}

bool sums(const Node& node) {
  return is_one_of(callee_name(node), {"sum", "add_n", "accumulate_n"}) && node.size() == 2;
}

Nodes uses_of(const Node& root, std::string_view path) {
  if (path.find_first_of(".[") == std::string_view::npos) return occurrences(root, path);
  return find_all(root, [&](const Node& node) { return python::path_of(node) == path; });
}

std::string plus(const std::string& code, int offset) {
  if (offset == 0) return code;
  if (is_digits(code) || code == "-1") return cat(std::stoi(code) + offset);
  const std::string undone = cat(offset < 0 ? " + " : " - ", std::abs(offset));
  if (code.ends_with(undone)) return code.substr(0, code.size() - undone.size());
  return cat(code, offset < 0 ? " - " : " + ", std::abs(offset));
}

std::string Counter::arguments() const {
  if (step != "1") return cat(start, ", ", stop, ", ", step);
  return start == "0" ? stop : cat(start, ", ", stop);
}

std::string Counter::count() const {
  if (step == "-1" && (stop == "-1" || is_digits(stop))) return plus(start, -std::stoi(stop));
  if (step != "1") return cat("len(range(", arguments(), "))");
  if (start == "0") return stop;
  return is_digits(start) ? plus(stop, -std::stoi(start)) : cat(stop, " - ", bracketed(start));
}

const Node* reversed_sequence(const Node& node) {
  if (callee_name(node) == "reversed" && node.size() == 2) return &node[1];
  if (!node.is(NodeKind::kSubscript) || !node[1].is(NodeKind::kSlice)) return nullptr;
  const Nodes& bounds = node[1].children;
  const Node* step = bounds[0] == nullptr && bounds[1] == nullptr ? bounds[2] : nullptr;
  const bool reverses = step != nullptr && step->is(NodeKind::kUnary) &&
                        step->unary_op() == python::UnaryOp::kNeg && is_number(*step) &&
                        (*step)[0].text == "1";
  return reverses ? &node[0] : nullptr;
}

std::optional<Counter> read_range(const Draft& draft, const Node& iterable) {
  if (const Node* forwards = reversed_sequence(iterable)) {
    const std::optional<Counter> inner = read_range(draft, *forwards);
    if (!inner || inner->step != "1") return std::nullopt;
    return Counter{.start = plus(inner->stop, -1),
                   .stop = plus(inner->start, -1),
                   .step = "-1",
                   .descends = true};
  }
  const std::string_view callee = callee_name(iterable);
  const bool counts = (is_one_of(callee, {"range", "xrange"}) && receiver(iterable) == nullptr) ||
                      (callee == "arange" && is_integer(draft.profile.value(iterable).dtype));
  if (!counts || iterable.size() < 2 || argument(iterable, iterable.size() - 2) == nullptr) {
    return std::nullopt;
  }
  const auto code = [&](size_t index) {
    const Node& bound = iterable[index];
    // A number may be added to it, which binds more tightly than `<<` does.
    const bool is_loose =
        bound.kind > NodeKind::kBinary ||
        (bound.is(NodeKind::kBinary) && bound.binary_op() > python::BinaryOp::kPow);
    return is_loose ? draft.patch.operand(bound) : draft.patch.moved_text(bound);
  };
  if (iterable.size() == 2) return Counter{.stop = code(1)};
  if (iterable.size() == 3) return Counter{.start = code(1), .stop = code(2)};
  return Counter{.start = code(1),
                 .stop = code(2),
                 .step = code(3),
                 .descends = draft.profile.value(iterable[3]).checksum < 0};
}

std::string new_value(const Patch& patch, const Node& assignment) {
  if (!assignment.is(NodeKind::kAugAssign)) return patch.moved_text(assignment.last());
  const Node& value = assignment[1];
  const bool binds_tighter =
      value.is(NodeKind::kBinary) && assignment.binary_op() <= python::BinaryOp::kSub &&
      value.binary_op() >= python::BinaryOp::kMul && value.binary_op() <= python::BinaryOp::kPow;
  return cat(patch.text(assignment[0]), " ", python::symbol(assignment.binary_op()), " ",
             binds_tighter ? patch.moved_text(value) : patch.operand(value));
}

Observed assigned_value(const Profile& profile, const Node& target) {
  return profile.observed(target.parent->is(NodeKind::kAugAssign) ? *target.parent : target);
}

const Node* starting_assignment(const Node& loop, std::string_view name) {
  for (const Node* before = sibling(loop, -1); before != nullptr; before = sibling(*before, -1)) {
    if (assigned_name(*before) == name) return before;
    if (!occurrences(*before, name).empty()) return nullptr;
  }
  return nullptr;
}

void replace_comprehension(Patch& patch, const Node& comprehension, std::string_view stacked,
                           std::string_view count) {
  const Node& user = *comprehension.parent;
  if (stacks(user) && user.size() == 2) {
    patch.replace(user, std::string(stacked));
  } else if (sums(user)) {
    patch.replace(user, cat(patch.tf(), ".reduce_sum(", stacked, ", axis=0)"));
  } else if (comprehension.is(NodeKind::kListComp)) {
    patch.replace(comprehension, cat(patch.tf(), ".unstack(", stacked, ", ", count, ")"));
  } else {
    throw Unfixable{};
  }
}

}  // namespace graphloop::advice
