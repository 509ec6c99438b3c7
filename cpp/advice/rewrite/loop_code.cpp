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

bool stacks(const Facts& facts, const Node& node) {
  if (!facts.calls(node, {"tf.stack", "tf.pack", "tf.convert_to_tensor"})) return false;
  const Call call(node);
  const Node* axis = call.argument(1, "axis");
  return call.only_argument() != nullptr ||
         (call.arguments.size() == 2 && axis != nullptr && number_of(*axis) == 0);
}

bool sums(const Facts& facts, const Node& node) {
  return facts.calls(node, {"sum", "tf.add_n", "tf.accumulate_n"}) &&
         Call(node).only_argument() != nullptr;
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

std::string Counter::tensor(const Patch& patch) const {
  Counter safe = *this;
  if (may_overshoot) safe.stop = cat(descends ? "min(" : "max(", stop, ", ", start, ")");
  return cat(patch.tf(), ".range(", safe.arguments(),
             dtype() == DType::kInt64 ? ", dtype=" + patch.dtype(dtype()) : "", ")");
}

std::string Counter::count() const {
  if (step == "-1" && (stop == "-1" || is_digits(stop))) return plus(start, -std::stoi(stop));
  if (step != "1") return cat("len(range(", arguments(), "))");
  if (start == "0") return stop;
  return is_digits(start) ? plus(stop, -std::stoi(start)) : cat(stop, " - ", bracketed(start));
}

const Node* reversed_sequence(const Facts& facts, const Node& node) {
  if (facts.calls(node, {"reversed"})) return Call(node).only_argument();
  const auto bounds =
      node.is(NodeKind::kSubscript) ? as<Bounds>(*Access(node).index) : std::nullopt;
  const bool reverses = bounds && bounds->start == nullptr && bounds->stop == nullptr &&
                        bounds->step != nullptr && number_of(*bounds->step) == -1;
  return reverses ? &Access(node).object : nullptr;
}

std::optional<Counter> read_range(const Draft& draft, const Node& iterable) {
  const Facts& facts = draft.facts;
  if (const Node* forwards = reversed_sequence(facts, iterable)) {
    std::optional<Counter> counter = read_range(draft, *forwards);
    if (!counter || counter->step != "1") return std::nullopt;
    counter->stop = plus(std::exchange(counter->start, plus(counter->stop, -1)), -1);
    counter->step = "-1";
    counter->descends = true;
    return counter;
  }
  if (!facts.calls(iterable, {"range", "xrange", "np.arange"})) return std::nullopt;
  const NodeSpan bounds = Call(iterable).arguments;
  const Kinds allowed = facts.has(iterable, kNumPy) ? is::kInt : ~is::kTensor;
  if (bounds.empty() || Call(iterable).argument(bounds.size() - 1) == nullptr ||
      !std::ranges::all_of(bounds,
                           [&](const Node* bound) { return only(facts.kinds(*bound), allowed); })) {
    return std::nullopt;
  }
  const auto code = [&](const Node& bound) {
    // A number may be added to it, which binds more tightly than `<<` does.
    const bool is_loose = bound.kind > NodeKind::kBinary ||
                          (bound.is(NodeKind::kBinary) && bound.binary_op() > BinaryOp::kPow);
    return is_loose ? draft.patch.operand(bound) : draft.patch.moved_text(bound);
  };
  Counter counter{.stop = code(*bounds[bounds.size() == 1 ? 0 : 1])};
  Range start{0, 0};
  Range step{1, 1};
  const Range stop = facts.types.range(*bounds[bounds.size() == 1 ? 0 : 1]);
  if (bounds.size() > 1)
    std::tie(counter.start, start) = std::pair(code(*bounds[0]), facts.types.range(*bounds[0]));
  if (bounds.size() > 2)
    std::tie(counter.step, step) = std::pair(code(*bounds[2]), facts.types.range(*bounds[2]));
  if (step.low <= 0 && step.high >= 0) draft.refuse(iterable, "may count up or down, by its input");
  counter.descends = step.high < 0;
  counter.may_overshoot = (counter.descends ? stop.high > start.low : stop.low < start.high) &&
                          draft.forms.may_be_empty(iterable);
  // The counter ends a step past its last value.
  const Range taken = facts.types.range(Source{&iterable, 1});
  counter.values = {taken.low + std::min(step.low, -1.0), taken.high + std::max(step.high, 1.0)};
  if (!counter.values.fits(64)) draft.refuse(iterable, "counts past what 64 bits can hold");
  return counter;
}

std::optional<int> offset_from(const Node& index, std::string_view name) {
  if (is_name(index, name)) return 0;
  const auto sum = as<Arithmetic>(index);
  if (!sum || sum->op > BinaryOp::kSub || !is_name(sum->left, name) ||
      !sum->right.is(NodeKind::kInt))
    return std::nullopt;
  const double size = std::min(number_of(sum->right).value_or(0), Types::kMostTurns);
  return static_cast<int>(sum->op == BinaryOp::kSub ? -size : size);
}

std::string new_value(const Patch& patch, const Node& assignment) {
  const Assignment parts(assignment);
  if (!parts.is_augmented) return patch.moved_text(parts.value);
  const Node& value = parts.value;
  const bool binds_tighter =
      value.is(NodeKind::kBinary) && assignment.binary_op() <= BinaryOp::kSub &&
      value.binary_op() >= BinaryOp::kMul && value.binary_op() <= BinaryOp::kPow;
  return cat(patch.text(parts.target), " ", python::symbol(assignment.binary_op()), " ",
             binds_tighter ? patch.moved_text(value) : patch.operand(value));
}

const Node* starting_assignment(const Facts& facts, const Node& loop, const Node& name) {
  const Node* target =
      name.is(NodeKind::kName) ? facts.flow.reaching_before(name, loop).sole() : nullptr;
  if (target == nullptr || assigned_name(*target->parent).empty() ||
      target->parent->parent != loop.parent)
    return nullptr;
  for (const Node* read : facts.reads_of(*target, *target)) {
    const bool comes_first = &routine_of(*read) != &routine_of(loop) || read->begin < loop.begin;
    if (comes_first && !facts.effects.reaches(loop, *read)) return nullptr;
  }
  return target->parent;
}

std::optional<std::pair<const Node*, const Node*>> appended_by(const Facts& facts,
                                                               const Node& statement) {
  const Node* node = call_in(statement);
  if (node == nullptr || !facts.calls(*node, {".append"})) return std::nullopt;
  const Call call(*node);
  if (!is_variable(*call.receiver) || call.only_argument() == nullptr) return std::nullopt;
  return std::pair(call.receiver, call.only_argument());
}

std::string if_any_turn(const Draft& draft, const Node& replaced, const std::string& code,
                        const Counter& counter, const std::string& otherwise) {
  if (!draft.profile.tf1 && has_kind(replaced, {NodeKind::kConditional}))
    draft.refuse(
        replaced,
        "may be empty, and a test for that would hide its conditional expression from AutoGraph");
  return cat("(", code, " if ", counter.has_a_turn(), " else ", otherwise, ")");
}

void replace_list(Draft& draft, const Node& list, const std::string& stacked,
                  const Counter& counter, const std::string& first) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& user = *list.parent;
  const bool is_stacked = stacks(facts, user);
  const bool is_summed = sums(facts, user);
  const bool stays_a_list = !is_stacked && !is_summed;
  if (stays_a_list && !list.is(NodeKind::kListComp) && !facts.calls(list, {"list", "tuple"}))
    throw Unfixable{};
  std::string code = is_stacked  ? stacked
                     : is_summed ? cat(patch.tf(), ".reduce_sum(", stacked, ", axis=0)")
                                 : cat(patch.tf(), ".unstack(", stacked, ", ",
                                       plus(counter.count(), first.empty() ? 0 : 1), ")");
  const Node& whole = stays_a_list ? list : user;
  if (draft.forms.may_be_empty(list)) {
    const std::string items = cat("[", first, "]");
    code = if_any_turn(draft, list, code, counter,
                       stays_a_list ? items : cat(patch.text(Call(user).callee), "(", items, ")"));
  } else {
    draft.needs_a_turn = true;
    if (is_stacked && is_comprehension(list))
      return patch.unwrap(whole, Comprehension(list).item, code);
  }
  patch.replace(whole, facts.calls(whole, {"tuple"}) ? cat("tuple(", code, ")") : code);
}

}  // namespace graphloop::advice
