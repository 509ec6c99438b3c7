// Computes all turns of a nest of loops at once, when no turn depends on another. Each loop becomes
// a leading axis, outermost first, and broadcasting does the rest: a value that depends on the
// counters has those axes and then its own.
#include <map>

#include "advice/fixes/fixes.h"
#include "advice/rewrite/bindings.h"
#include "advice/rewrite/graph_loop.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// All turns are in memory at once, so beyond this many elements a loop is the better fix.
constexpr int64_t kMostVectorisedElements = 1 << 22;

using Axes = uint32_t;  ///< One bit for each loop that a value depends on.

std::string repeated(std::string_view text, int64_t times) {
  std::string result;
  for (int64_t i = 0; i < times; ++i) result += text;
  return result;
}

class Vectoriser {
 public:
  Vectoriser(Draft& draft, const Node& whole)
      : draft_(draft),
        profile_(draft.profile),
        patch_(draft.patch),
        whole_(whole),
        promotion_(draft, whole) {}

  void rewrite_comprehension() {
    if (whole_.size() != 2 || whole_[1].size() != 2) throw Unfixable{};
    add_loop(whole_[1]);
    if (batch(whole_[0]) != all_axes()) throw Unfixable{};
    finish(whole_[0]);
    replace_comprehension(patch_, whole_, patch_.text(whole_[0]), counters_[0].count());
    patch_.insert_before(statement_of(whole_), prologue());
  }

  void rewrite_loop() {
    const Node* loop = &whole_;
    add_loop(*loop);
    while (body_of(*loop).size() == 1 && body_of(*loop)[0].is(NodeKind::kFor)) {
      loop = &body_of(*loop)[0];
      add_loop(*loop);
    }
    const python::Liveness liveness(scope_of(whole_));
    for (const Node* statement : (*loop)[2].children) {
      const std::string_view name = assigned_name(*statement);
      if (name.empty() ||
          (!occurrences(statement->last(), name).empty() && !axes_.contains(name))) {
        gather(*statement);
        continue;
      }
      if (liveness.before((*loop)[2]).contains(name) || liveness.after(whole_).contains(name))
        throw Unfixable{};
      axes_[std::string(name)] = batch(statement->last());
      finish(*statement);
    }
    for (const Counter& counter : counters_) {
      if (liveness.after(whole_).contains(counter.name)) throw Unfixable{};
    }
    const std::string body = patch_.body_code(*loop);
    patch_.replace_statement(whole_, prologue() + body);
  }

  bool indexes_data() const { return indexes_data_; }

 private:
  Axes all_axes() const { return (Axes{1} << counters_.size()) - 1; }
  int rank_of(const Node& node) const { return profile_.value(node).shape.rank(); }

  void add_loop(const Node& loop) {
    std::optional<Counter> counter = read_range(draft_, loop[1]);
    if (!counter || counter->descends || !loop[0].is(NodeKind::kName) || counters_.size() == 3 ||
        profile_.observed(loop[1]).varies ||
        (loop.is(NodeKind::kFor) && loop.children.back() != nullptr)) {
      throw Unfixable{};
    }
    counter->name = loop[0].text;
    axes_[counter->name] = Axes{1} << counters_.size();
    promotion_.add(counter->name, DType::kInt32);
    counters_.push_back(std::move(*counter));
    turns_ *= std::max<int64_t>(1, profile_.value(loop[1]).length);
  }

  int axis_of(const Node& node) const {
    for (size_t axis = 0; axis < counters_.size(); ++axis) {
      if (is_name(node, counters_[axis].name)) return static_cast<int>(axis);
    }
    return -1;
  }

  std::string prologue() const {
    std::string code = promotion_.tables_code();
    for (size_t axis = 0; axis < counters_.size(); ++axis) {
      if ((bare_counters_ >> axis & 1U) == 0) continue;
      const std::string inner = repeated(", None", std::ssize(counters_) - 1 - axis);
      code += cat(counters_[axis].name, " = ", patch_.tf(), ".range(", counters_[axis].arguments(),
                  ")", inner.empty() ? "" : cat("[:", inner, "]"), "\n");
    }
    return code;
  }

  /// Casts the counters, and then makes room for the dimensions that broadcasting adds.
  void finish(const Node& code) {
    promotion_.rewrite(code);
    for (const auto& [node, dimensions] : std::exchange(widened_, {})) {
      const bool is_cast = patch_.text(*node).starts_with(patch_.tf() + ".cast(");
      patch_.replace(*node, cat(is_cast ? patch_.text(*node) : patch_.operand(*node), "[...",
                                repeated(", None", dimensions), "]"));
    }
  }

  Axes batch(const Node& node) {
    const NameSet read = python::names_in(node).read;
    const NameSet assigned = python::names_in(whole_).assigned;
    Axes axes = 0;
    for (const std::string& name : read) {
      const auto found = axes_.find(name);
      if (found == axes_.end() && assigned.contains(name)) throw Unfixable{};
      if (found != axes_.end()) axes |= found->second;
    }
    for (const Growth* growth : profile_.growth_in(node)) {
      if (growth->makes_random || growth->makes_effects) throw Unfixable{};
    }
    if (axes == 0) return 0;
    const int64_t elements = std::max<int64_t>(1, profile_.value(node).shape.num_elements());
    if (rank_of(node) < 0 || elements > kMostVectorisedElements / turns_) throw Unfixable{};
    if (node.is(NodeKind::kName)) {
      if (axis_of(node) >= 0) bare_counters_ |= axes;
    } else if (node.is(NodeKind::kSubscript)) {
      batch_lookup(node);
    } else if (callee_name(node).starts_with("reduce_") && node.size() == 2) {
      batch_reduction(node);
    } else {
      batch_elementwise(node);
    }
    return axes;
  }

  void batch_elementwise(const Node& node) {
    const bool is_call = node.is(NodeKind::kCall);
    if (!is_call && !node.is(NodeKind::kBinary) && !node.is(NodeKind::kUnary) &&
        !node.is(NodeKind::kCompare)) {
      throw Unfixable{};
    }
    for (const Growth& growth : profile_.growth) {
      if (growth.passes(node) && !growth.only_elementwise) throw Unfixable{};
    }
    for (size_t i = is_call ? 1 : 0; i < node.size(); ++i) {
      const Node& operand = node[i].is(NodeKind::kKeyword) ? node[i][0] : node[i];
      if (batch(operand) == 0 || rank_of(operand) == rank_of(node)) continue;
      if (rank_of(operand) != 0) throw Unfixable{};
      widened_.emplace_back(&operand, rank_of(node));
    }
  }

  void batch_reduction(const Node& call) {
    batch(call[1]);
    std::vector<std::string> own;
    for (int axis = -rank_of(call[1]); axis < 0; ++axis) own.push_back(cat(axis));
    patch_.append_item(call, own.size() == 1 ? "axis=-1" : cat("axis=[", join(own, ", "), "]"));
  }

  /// `x[i]`, `x[i, j]` or `x[i][j]` becomes a slice of all that the loops would have picked.
  void batch_lookup(const Node& node) {
    Nodes indices;
    const Node* object = &node;
    for (; object->is(NodeKind::kSubscript); object = &(*object)[0]) {
      const Node& index = (*object)[1];
      const Nodes more = index.is(NodeKind::kTuple) ? index.children : Nodes{&index};
      indices.insert(indices.begin(), more.begin(), more.end());
    }
    if (batch(*object) != 0) throw Unfixable{};
    const Sample value = profile_.value(*object);
    const DType dtype = promotion_.dtype_for(profile_.value(node));
    const std::string source =
        value.is_list ? promotion_.table(*object, dtype) : patch_.operand(*object);
    std::string slices;
    int next_axis = axis_of(*indices[0]);
    for (const Node* index : indices) {
      const int axis = axis_of(*index);
      if (axis < 0 || axis < next_axis) throw Unfixable{};
      const Counter& counter = counters_[axis];
      const bool is_all =
          index == indices[0] && is_one_of(counter.stop, {cat("len(", patch_.text(*object), ")"),
                                                          cat(patch_.text(*object), ".shape[0]")});
      slices += cat(slices.empty() ? "" : ", ", repeated("None, ", axis - next_axis),
                    counter.start == "0" ? "" : counter.start, ":", is_all ? "" : counter.stop,
                    counter.step == "1" ? "" : ":" + counter.step);
      next_axis = axis + 1;
    }
    slices += repeated(", None", std::ssize(counters_) - next_axis);
    patch_.replace(node, slices == ":" ? source : cat(source, "[", slices, "]"));
    promotion_.leave(node, value.is_list && value.is_data() ? dtype : DType::kInvalid);
    indexes_data_ = true;
  }

  /// The term that `target += term` or `target = target + term` adds.
  const Node& term_of(const Node& statement) const {
    const auto same = [&](const Node& a, const Node& b) {
      return patch_.file().source_of(a) == patch_.file().source_of(b);
    };
    if (statement.is(NodeKind::kAugAssign) && statement.binary_op() <= python::BinaryOp::kSub)
      return statement[1];
    if (!statement.is(NodeKind::kAssign) || statement.size() != 2) throw Unfixable{};
    const Node& sum = statement[1];
    if (!sum.is(NodeKind::kBinary) || sum.binary_op() > python::BinaryOp::kSub ||
        !same(sum[0], statement[0])) {
      throw Unfixable{};
    }
    return sum[1];
  }

  /// A statement that collects the turns' results: by appending them, or by adding them up.
  void gather(const Node& statement) {
    const bool appends = is_append(statement) && callee_name(statement[0]) == "append";
    const Node& term = appends ? statement[0][1] : term_of(statement);
    const Node& target = appends ? *receiver(statement[0]) : statement[0];
    if (!profile_.value(term).is_tensor() || batch(term) != all_axes()) throw Unfixable{};
    finish(term);
    const std::string& tf = patch_.tf();
    draft_.needs_a_turn = true;
    if (appends) {
      if (counters_.size() > 1) throw Unfixable{};
      return patch_.replace(statement[0], cat(patch_.text(target), ".extend(", tf, ".unstack(",
                                              patch_.text(term), ", ", counters_[0].count(), "))"));
    }
    const int kept = target.is(NodeKind::kSubscript) ? axis_of(target[1]) : -1;
    if (kept < 0 ? !is_variable(target) : !counters_[kept].is_plain()) throw Unfixable{};
    std::vector<std::string> summed;
    for (int axis = 0; axis < std::ssize(counters_); ++axis) {
      if (axis != kept) summed.push_back(cat(axis));
    }
    const std::string axes = summed.size() == 1 ? summed[0] : cat("[", join(summed, ", "), "]");
    const std::string total =
        summed.empty() ? patch_.text(term)
                       : cat(tf, ".reduce_sum(", patch_.text(term), ", axis=", axes, ")");
    if (kept < 0) return patch_.replace(term, total);

    // The list's items become the rows of one tensor, which is taken apart again.
    const Observed list = profile_.observed(target[0]);
    const bool subtracts =
        (statement.is(NodeKind::kAugAssign) ? statement : statement[1]).binary_op() ==
        python::BinaryOp::kSub;
    if (!list.first.is_list || !list.first.is_data() || list.first.checksum != 0 || subtracts)
      throw Unfixable{};
    const std::string& count = counters_[kept].stop;
    const std::string name = patch_.text(target[0]);
    const Node* start = starting_assignment(whole_, name);
    const bool is_whole = count == cat("len(", name, ")") ||
                          (start != nullptr && patch_.text(*start).ends_with("] * " + count));
    patch_.replace(statement, cat(name, is_whole ? "" : cat("[:", count, "]"), " = ", tf,
                                  ".unstack(", total, ", ", count, ")"));
  }

  Draft& draft_;
  const Profile& profile_;
  Patch& patch_;
  const Node& whole_;
  Promotion promotion_;
  std::vector<Counter> counters_;
  std::map<std::string, Axes, std::less<>> axes_;
  std::vector<std::pair<const Node*, int>>
      widened_;             ///< Operands, and how many dimensions each gains.
  Axes bare_counters_ = 0;  ///< Those that are used other than as an index.
  int64_t turns_ = 1;
  bool indexes_data_ = false;
};

void write_vectorise(Draft& draft) {
  const Node& target = draft.target;
  if (target.is(NodeKind::kWhile)) throw Unfixable{};
  const bool is_loop = target.is(NodeKind::kFor);
  Vectoriser vectoriser(draft, is_loop ? target : *target.parent);
  is_loop ? vectoriser.rewrite_loop() : vectoriser.rewrite_comprehension();
  draft.title = "Compute all turns at once";
  draft.needs_a_turn = true;
  // A loop over nothing but its counter is likely to be lengthened until it no longer fits.
  draft.second_choice = !vectoriser.indexes_data();
}

}  // namespace

const FixKind kVectorise = {"vectorise", write_vectorise};

}  // namespace graphloop::advice
