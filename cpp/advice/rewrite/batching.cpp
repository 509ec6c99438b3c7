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
  const bool is_plain =
      loop.is(NodeKind::kFor) ? loop.children.back() == nullptr : loop.size() == 2;
  if (!is_plain || axes_.size() == kMostAxes || batch(loop[1]) != 0) throw Unfixable{};
  if (loop.is(NodeKind::kCompFor)) promotion_.enter(*loop.parent);
  const Node* index = &loop[0];
  std::optional<Counter> counter = read_range(draft_, loop[1]);
  axes_.push_back(
      {counter.value_or(Counter{}), std::max<int64_t>(1, profile_.value(loop[1]).length)});
  if (!counter) {
    const bool enumerates = callee_name(loop[1]) == "enumerate" && loop[1].size() == 2 &&
                            is_sequence_display(loop[0]) && loop[0].size() == 2;
    index = enumerates ? &loop[0][0] : nullptr;
    // A comprehension has no room for the statements that would name the items.
    if (loop.is(NodeKind::kCompFor)) throw Unfixable{};
    bind_items(enumerates ? loop[0][1] : loop[0], enumerates ? loop[1][1] : loop[1]);
  }
  if (index == nullptr) return;
  if (!index->is(NodeKind::kName) || axes_.back().counter.descends) throw Unfixable{};
  axes_.back().counter.name = index->text;
  define(index->text, Axes{1} << (axes_.size() - 1), axes_.size());
  promotion_.add(index->text, DType::kInt32);
}

void Batching::bind_items(const Node& target, const Node& sequence) {
  if (callee_name(sequence) == "zip" && is_sequence_display(target) &&
      target.size() + 1 == sequence.size()) {
    for (size_t i = 0; i < target.size(); ++i) {
      const int64_t turns = axes_.back().turns;
      bind_items(target[i], sequence[i + 1]);
      // `zip` stops at the shortest, where broadcasting would fail or repeat.
      if (i > 0 && axes_.back().turns != turns) throw Unfixable{};
    }
    return;
  }
  const Sample all = profile_.value(sequence);
  if (!target.is(NodeKind::kName) || all.shape.rank() < 1) throw Unfixable{};
  const bool unstacks = callee_name(sequence) == "unstack" && sequence.size() == 2;
  const Sample item = profile_.value(target);
  const std::string source = unstacks ? patch_.operand(sequence[1]) : whole_of(sequence, item);
  if (all.is_list && all.is_data()) promotion_.add(target.text, promotion_.dtype_for(item));
  Axis& axis = axes_.back();
  axis.bindings += cat(target.text, " = ", source, "\n");
  axis.counter.stop = all.is_list && !unstacks ? cat("len(", patch_.text(sequence), ")")
                                               : cat("int(", source, ".shape[0])");
  axis.turns = std::max<int64_t>(1, all.shape[0]);
  define(target.text, Axes{1} << (axes_.size() - 1), axes_.size());
  reads_data_ = true;
}

std::string Batching::whole_of(const Node& sequence, const Sample& item) {
  if (!profile_.value(sequence).is_list) return patch_.operand(sequence);
  return promotion_.table(sequence, promotion_.dtype_for(item));
}

std::string Batching::close() {
  const Axis axis = std::move(axes_.back());
  axes_.pop_back();
  std::erase_if(layouts_, [&](const auto& entry) { return entry.second.depth > axes_.size(); });
  if (!axis.counter_is_read) return axis.bindings;
  return cat(axis.counter.name, " = ", patch_.tf(), ".range(", axis.counter.arguments(), ")\n",
             axis.bindings);
}

Batching::Axes Batching::rewrite(const Node& expression) {
  auto outer = std::exchange(suffixes_, {});
  const Axes axes = batch(expression);
  promotion_.rewrite(expression);
  for (const auto& [node, suffix] : std::exchange(suffixes_, std::move(outer))) {
    const bool is_cast = patch_.text(*node).starts_with(patch_.tf() + ".cast(") &&
                         patch_.text(*node).ends_with(')') && profile_.value(*node).is_data();
    patch_.replace(*node, (is_cast ? patch_.text(*node) : patch_.operand(*node)) + suffix);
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
  const std::vector<const Growth*> made = profile_.growth_in(node);
  if (any_has(made, &Growth::makes_random) || any_has(made, &Growth::makes_effects))
    throw Unfixable{};
  if (axes == 0) return 0;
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
  const std::string_view callee = callee_name(call);
  if (call.size() != 2 || call[1].is(NodeKind::kKeyword)) return batch_elementwise(call);
  const Node& given = call[1];
  const int rank = rank_of(given);
  const bool is_list = profile_.value(given).is_list;
  if (is_list && is_one_of(callee, {"stack", "convert_to_tensor", "sum", "add_n"})) {
    batch(given);
    if (sums(call)) {
      patch_.replace(call,
                     cat(patch_.tf(), ".reduce_sum(", patch_.text(given), ", axis=", -rank, ")"));
    } else {
      patch_.unwrap(call, is_comprehension(given) ? given[0] : given, patch_.text(given));
    }
    return promotion_.leave(call);
  }
  if (callee == "softmax") return void(batch(given));
  if (!callee.starts_with("reduce_") && (callee != "norm" || rank != 1))
    return batch_elementwise(call);
  batch(given);
  std::vector<std::string> own;
  for (int axis = -rank; axis < 0; ++axis) own.push_back(cat(axis));
  patch_.append_item(call, rank == 1 ? "axis=-1" : cat("axis=[", join(own, ", "), "]"));
}

void Batching::batch_elementwise(const Node& node) {
  const bool is_call = node.is(NodeKind::kCall);
  // A product of matrices broadcasts over leading axes as an elementwise op does.
  const bool multiplies =
      is_call ? callee_name(node) == "matmul"
              : node.is(NodeKind::kBinary) && node.binary_op() == python::BinaryOp::kMatMul;
  for (const Growth& growth : profile_.growth) {
    if (growth.passes(node) && !growth.only_elementwise && !multiplies) throw Unfixable{};
  }
  if (is_call && batch(node[0]) != 0) throw Unfixable{};
  for (size_t i = is_call ? 1 : 0; i < node.size(); ++i) {
    const Node& operand = node[i].is(NodeKind::kKeyword) ? node[i][0] : node[i];
    if (batch(operand) == 0 || rank_of(operand) == rank_of(node)) continue;
    suffixes_.emplace_back(&operand,
                           cat("[...", repeated(", None", rank_of(node) - rank_of(operand)),
                               repeated(", :", rank_of(operand)), "]"));
  }
}

/// The list becomes the first of the value's own dimensions.
void Batching::batch_comprehension(const Node& comprehension) {
  if (comprehension.size() != 2) throw Unfixable{};
  open(comprehension[1]);
  const Axes axes = rewrite(comprehension[0]);
  if (axes != first(axes_.size()) || !close().empty()) throw Unfixable{};
  const bool is_argument = comprehension.parent->is(NodeKind::kCall);
  patch_.replace(comprehension,
                 is_argument ? patch_.text(comprehension[0]) : patch_.operand(comprehension[0]));
  promotion_.leave(comprehension);
}

/// The slice of all that `i` or `i + 1` would have picked. Sets `axis`, to -1 for any other index.
std::string Batching::slice_for(const Node& index, const Node& object, int& axis) const {
  const bool is_offset = index.is(NodeKind::kBinary) &&
                         index.binary_op() <= python::BinaryOp::kSub && index[1].is(NodeKind::kInt);
  axis = axis_of(is_offset ? index[0] : index);
  if (axis < 0) return "";
  const Counter& counter = axes_[axis].counter;
  const std::string step = counter.step == "1" ? "" : ":" + counter.step;
  if (is_offset) {
    const int offset = static_cast<int>(profile_.value(index[1]).checksum) *
                       (index.binary_op() == python::BinaryOp::kSub ? -1 : 1);
    if (profile_.observed(index).first.checksum < 0) throw Unfixable{};  // It wraps around.
    return cat(plus(counter.start, offset), ":", plus(counter.stop, offset), step);
  }
  const std::string name = patch_.text(object);
  const bool is_all =
      index.parent->children[0] == &object &&
      (counter.stop == cat("len(", name, ")") || counter.stop == name + ".shape[0]");
  return cat(counter.start == "0" ? "" : counter.start, ":", is_all ? "" : counter.stop, step);
}

void Batching::batch_lookup(const Node& subscript) {
  Nodes indices;
  const Node* object = &subscript;
  for (; object->is(NodeKind::kSubscript); object = &(*object)[0]) {
    const Node& index = (*object)[1];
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

  const Sample all = profile_.value(*object);
  const Sample item = profile_.value(subscript);
  const std::string source = picks_own ? patch_.text(*object) : whole_of(*object, item);
  const std::string picked = join(parts, ", ");
  patch_.replace(subscript, picked == ":" ? source : cat(source, "[", picked, "]"));
  promotion_.leave(subscript,
                   all.is_list && all.is_data() ? promotion_.dtype_for(item) : DType::kInvalid);
  reads_data_ = true;
}

}  // namespace graphloop::advice
