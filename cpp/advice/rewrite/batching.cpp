#include "advice/rewrite/batching.h"

#include "base/text.h"

namespace graphloop::advice {
namespace {

/// All turns are in memory at once, so beyond this many elements a loop is the better fix.
constexpr int64_t kMostBatchedElements = 1 << 22;
constexpr size_t kMostAxes = 3;

std::string repeated(std::string_view text, int64_t times) {
  std::string result;
  for (int64_t i = 0; i < times; ++i) result += text;
  return result;
}

}  // namespace

Batching::Batching(Draft& draft, const Node& whole)
    : draft_(draft),
      facts_(draft.facts),
      profile_(draft.profile),
      patch_(draft.patch),
      assigned_(python::names_in(whole).assigned),
      promotion_(draft, whole) {}

void Batching::define(const std::string& name, Axes axes, size_t depth) {
  layouts_[name] = {axes, depth};
}

int Batching::depth_of(std::string_view name) const {
  const auto found = layouts_.find(name);
  return found == layouts_.end() ? -1 : static_cast<int>(found->second.depth);
}

int Batching::axis_of(const Node& node) const {
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    if (is_name(node, axes_[axis].counter.name)) return static_cast<int>(axis);
  }
  return -1;
}

void Batching::open(const Node& loop) {
  const For header(loop);
  if (!header.is_plain || axes_.size() == kMostAxes || batch(header.iterable) != 0 ||
      !facts_.effects.of(header.iterable).empty() ||
      (!axes_.empty() && draft_.forms.may_be_empty(header.iterable))) {
    throw Unfixable{};
  }
  const Node* index = &header.target;
  std::optional<Counter> counter = read_range(draft_, header.iterable);
  if (profile_.is_unread(header.iterable) && counter) throw Unfixable{};
  axes_.push_back(
      {counter.value_or(Counter{}), std::max<int64_t>(1, profile_.value(header.iterable).length)});
  axes_.back().counter.may_overshoot = false;
  if (!counter) {
    const Node* numbered = facts_.calls(header.iterable, {"enumerate"})
                               ? Call(header.iterable).only_argument()
                               : nullptr;
    const bool enumerates =
        numbered != nullptr && is_sequence_display(header.target) && header.target.size() == 2;
    index = enumerates ? header.target.children[0] : nullptr;
    // A comprehension has no room for the statements that would name the items.
    if (loop.is(NodeKind::kCompFor)) throw Unfixable{};
    bind_items(enumerates ? header.target.last() : header.target,
               enumerates ? *numbered : header.iterable);
  }
  if (index == nullptr) return;
  if (!index->is(NodeKind::kName) || axes_.back().counter.descends) throw Unfixable{};
  axes_.back().counter.name = index->text;
  define(index->text, Axes{1} << (axes_.size() - 1), axes_.size());
  promotion_.add(*index, axes_.back().counter.dtype());
}

void Batching::bind_items(const Node& target, const Node& sequence) {
  if (facts_.calls(sequence, {"zip"}) && is_sequence_display(target) &&
      target.size() == Call(sequence).arguments.size()) {
    for (size_t i = 0; i < target.size(); ++i) {
      const int64_t turns = axes_.back().turns;
      const Node& part = *Call(sequence).arguments[i];
      bind_items(*target.children[i], part);
      // `zip` stops at the shortest, where broadcasting would fail or repeat.
      if ((i > 0 && axes_.back().turns != turns) || !draft_.forms.is_settled(part, Aspect::kShape))
        throw Unfixable{};
    }
    return;
  }
  const Sample all = profile_.value(sequence);
  if (!target.is(NodeKind::kName) || all.shape.rank() < 1) throw Unfixable{};
  const Node* unstacked =
      facts_.calls(sequence, {"tf.unstack"}) ? Call(sequence).only_argument() : nullptr;
  DType dtype = DType::kInvalid;
  const std::string source =
      unstacked != nullptr ? patch_.operand(*unstacked) : whole_of(sequence, target, dtype);
  if (dtype != DType::kInvalid) promotion_.add(target, dtype);
  Axis& axis = axes_.back();
  axis.bindings += cat(target.text, " = ", source, "\n");
  axis.counter.stop = unstacked == nullptr && !draft_.forms.is_tensor(sequence)
                          ? cat("len(", patch_.text(sequence), ")")
                          : cat("int(", source, ".shape[0])");
  axis.turns = std::max<int64_t>(1, all.shape[0]);
  define(target.text, Axes{1} << (axes_.size() - 1), axes_.size());
  reads_data_ = true;
}

/// An array can be sliced and broadcast as it is. A list is made into a tensor.
std::string Batching::whole_of(const Node& sequence, const Node& item, DType& dtype) {
  const bool is_whole = facts_.kinds(sequence) == is::kArray || draft_.forms.is_tensor(sequence);
  return is_whole ? patch_.operand(sequence) : promotion_.table(sequence, item, dtype);
}

std::string Batching::close() {
  const Axis axis = std::move(axes_.back());
  axes_.pop_back();
  std::erase_if(layouts_, [&](const auto& entry) { return entry.second.depth > axes_.size(); });
  if (!axis.counter_is_read) return axis.bindings;
  return cat(axis.counter.name, " = ", axis.counter.tensor(patch_), "\n", axis.bindings);
}

Batching::Axes Batching::rewrite(const Node& expression) {
  auto outer = std::exchange(suffixes_, {});
  const Axes axes = batch(expression);
  promotion_.spread();
  expression.parent->is(NodeKind::kAssign) ? promotion_.rewrite(*expression.parent)
                                           : promotion_.rewrite(expression);
  for (const auto& [node, suffix] : std::exchange(suffixes_, std::move(outer))) {
    patch_.replace(*node, patch_.operand(*node) + suffix);
  }
  return axes;
}

Batching::Axes Batching::batch(const Node& node) {
  Axes axes = 0;
  for (const std::string& name : python::names_in(node).read) {
    const auto found = layouts_.find(name);
    if (found == layouts_.end() && assigned_.contains(name)) throw Unfixable{};
    if (found != layouts_.end()) axes |= found->second.axes;
  }
  if (facts_.effects.find(node, kDraws | kHasEffect | kCollects | kMakesPlaceholder) != nullptr ||
      !facts_.effects.of(node).empty())
    throw Unfixable{};
  if (axes == 0) return 0;
  // The code that is written here is for the ranks that the run saw.
  if (!draft_.forms.is_settled(node, Aspect::kRank)) throw Unfixable{};
  int64_t room = kMostBatchedElements;
  for (const Axis& axis : axes_) room /= axis.turns;
  if (rank_of(node) < 0 || std::max<int64_t>(1, profile_.value(node).shape.num_elements()) > room)
    throw Unfixable{};
  switch (node.kind) {
    case NodeKind::kName: batch_name(node); break;
    case NodeKind::kSubscript: batch_lookup(node); break;
    case NodeKind::kCall: batch_call(node); break;
    case NodeKind::kListComp: batch_comprehension(node); break;
    case NodeKind::kUnary:
    case NodeKind::kBinary:
    case NodeKind::kCompare: batch_elementwise(node); break;
    default: throw Unfixable{};
  }
  return axes;
}

/// A value from an outer loop has no axes yet for the loops that were opened since.
void Batching::batch_name(const Node& name) {
  if (axis_of(name) >= 0) axes_[axis_of(name)].counter_is_read = true;
  const int64_t missing = std::ssize(axes_) - depth_of(name.text);
  if (missing == 0) return;
  patch_.wrap(name, "",
              cat("[...", repeated(", None", missing), repeated(", :", rank_of(name)), "]"));
}

void Batching::batch_call(const Node& call) {
  const Node* given = Call(call).only_argument();
  if (given == nullptr) return batch_elementwise(call);
  const int rank = rank_of(*given);
  if (profile_.value(*given).is_list && (stacks(facts_, call) || sums(facts_, call))) {
    batch(*given);
    if (sums(facts_, call)) {
      patch_.replace(call,
                     cat(patch_.tf(), ".reduce_sum(", patch_.text(*given), ", axis=", -rank, ")"));
    } else {
      patch_.unwrap(call, is_comprehension(*given) ? Comprehension(*given).item : *given,
                    patch_.text(*given));
    }
    return promotion_.leave(call);
  }
  if (facts_.calls(call, {"tf.nn.softmax"})) return void(batch(*given));
  if (!facts_.has(call, kReduces) || (facts_.calls(call, {"tf.norm"}) && rank != 1))
    return batch_elementwise(call);
  batch(*given);
  std::vector<std::string> own;
  for (int axis = -rank; axis < 0; ++axis) own.push_back(cat(axis));
  patch_.append_item(call, rank == 1 ? "axis=-1" : cat("axis=[", join(own, ", "), "]"));
}

/// A helper will get whole arrays and tensors in place of their items, so it must do nothing but
/// arithmetic.
void Batching::require_elementwise(const Node& call) const {
  if (facts_.values.callees(call).empty()) {
    const bool converts = facts_.has(call, kCasts) || facts_.calls(call, {"float", "abs"}) ||
                          facts_.api.symbol(call).starts_with("math.");
    if (!facts_.has(call, kElementwise) && !converts && !facts_.calls(call, {"tf.matmul"}))
      throw Unfixable{};
    if (facts_.api.symbol(call).starts_with("math.") &&
        profile_.value(*Call(call).arguments[0]).kind == Kind::kArray)
      throw Unfixable{};
    return;
  }
  for (const Node* node : facts_.effects.reach(call)) {
    if (within(*node, call)) continue;
    const bool is_plain = node->kind <= NodeKind::kStr || node->is(NodeKind::kAttribute) ||
                          node->is(NodeKind::kUnary) ||
                          (node->is(NodeKind::kBinary) && node->binary_op() != BinaryOp::kMatMul) ||
                          node->is(NodeKind::kReturn) || node->is(NodeKind::kBlock) ||
                          !assigned_name(*node).empty() || is_docstring(*node) ||
                          (Call::matches(*node) && (facts_.has(*node, kElementwise) ||
                                                    !facts_.values.callees(*node).empty()));
    const bool widens = is_variable(*node) && is_read(*node) &&
                        !within(facts_.api.owner(*root_of(*node)), routine_of(*node)) &&
                        rank_of(*node) > 0;
    if (!is_plain || widens || facts_.has(*node, kReadsShape)) throw Unfixable{};
  }
}

void Batching::batch_elementwise(const Node& node) {
  const auto call = as<Call>(node);
  if (call) require_elementwise(node);
  if (call && batch(call->callee) != 0) throw Unfixable{};
  for (const Node* part : call ? call->arguments : node.children) {
    const Node& operand = value_of(*part);
    if (batch(operand) == 0 || rank_of(operand) == rank_of(node)) continue;
    suffixes_.emplace_back(&operand,
                           cat("[...", repeated(", None", rank_of(node) - rank_of(operand)),
                               repeated(", :", rank_of(operand)), "]"));
  }
}

/// The list becomes the first of the value's own dimensions.
void Batching::batch_comprehension(const Node& comprehension) {
  const Comprehension parts(comprehension);
  if (!parts.is_plain()) throw Unfixable{};
  open(*parts.clauses[0]);
  const Axes axes = rewrite(parts.item);
  if (axes != first(axes_.size()) || !close().empty()) throw Unfixable{};
  const bool is_argument = comprehension.parent->is(NodeKind::kCall);
  patch_.replace(comprehension, is_argument ? patch_.text(parts.item) : patch_.operand(parts.item));
  promotion_.leave(comprehension);
}

/// The slice of all that `i` or `i + 1` would have picked. Sets `axis`, to -1 for any other index.
std::string Batching::slice_for(const Node& index, const Node& object, int& axis) const {
  axis = axis_of(Arithmetic::matches(index) ? Arithmetic(index).left : index);
  const std::optional<int> offset =
      axis < 0 ? std::nullopt : offset_from(index, axes_[axis].counter.name);
  if (!offset) return axis = -1, "";
  if (facts_.types.range(index).low < 0) throw Unfixable{};  // It may wrap around.
  const Counter& counter = axes_[axis].counter;
  const std::string start = plus(counter.start, *offset);
  const bool is_all = *offset == 0 && index.parent->children[0] == &object &&
                      counter.stop == cat("len(", patch_.text(object), ")");
  return cat(start == "0" ? "" : start, ":", is_all ? "" : plus(counter.stop, *offset),
             counter.step == "1" ? "" : ":" + counter.step);
}

void Batching::batch_lookup(const Node& subscript) {
  Nodes indices;
  const Node* object = &subscript;
  for (; object->is(NodeKind::kSubscript); object = &Access(*object).object) {
    const Node& index = *Access(*object).index;
    const Nodes more = index.is(NodeKind::kTuple) ? index.children : Nodes{&index};
    const bool slices =
        std::any_of(more.begin(), more.end(), [](auto* one) { return one->is(NodeKind::kSlice); });
    if (slices && object != &subscript) throw Unfixable{};
    indices.insert(indices.begin(), more.begin(), more.end());
  }
  std::vector<std::string> parts;
  size_t next = 0;
  const auto layout = object->is(NodeKind::kName) ? layouts_.find(object->text) : layouts_.end();
  const bool is_batched_name = layout != layouts_.end() && layout->second.axes != 0;
  const bool picks_own = is_batched_name || batch(*object) != 0;
  if (picks_own) {
    parts.emplace_back("...");
    if (is_batched_name) parts.insert(parts.end(), axes_.size() - layout->second.depth, "None");
  } else {
    int next_axis = -1;
    for (int axis = 0; next < indices.size(); ++next, next_axis = axis + 1) {
      std::string slice = slice_for(*indices[next], *object, axis);
      if (axis < 0) break;
      if (axis < next_axis) throw Unfixable{};
      parts.insert(parts.end(), next_axis < 0 ? 0 : axis - next_axis, "None");
      parts.push_back(std::move(slice));
    }
    if (next_axis < 0) throw Unfixable{};
    parts.insert(parts.end(), axes_.size() - next_axis, "None");
  }
  for (; next < indices.size(); ++next) {
    if (batch(*indices[next]) != 0) throw Unfixable{};
    parts.push_back(patch_.text(*indices[next]));
  }
  if (picks_own && std::ssize(indices) > rank_of(*object)) throw Unfixable{};
  if (picks_own) parts.insert(parts.end(), rank_of(*object) - indices.size(), ":");

  DType dtype = DType::kInvalid;
  const std::string source = picks_own ? patch_.text(*object) : whole_of(*object, subscript, dtype);
  const std::string picked = join(parts, ", ");
  patch_.replace(subscript, picked == ":" ? source : cat(source, "[", picked, "]"));
  promotion_.leave(subscript, dtype);
  reads_data_ = true;
}

}  // namespace graphloop::advice
