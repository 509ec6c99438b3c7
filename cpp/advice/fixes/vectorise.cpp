// Computes all turns of a nest of loops at once, when no turn depends on another. The statements
// stay, without their loops; what added up or appended the turns' results reduces or unstacks them.
#include "advice/rewrite/batching.h"
#include "advice/rewrite/bindings.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

class Vectoriser {
 public:
  Vectoriser(Draft& draft, const Node& whole)
      : profile_(draft.profile), patch_(draft.patch), whole_(whole), batching_(draft, whole) {}

  void rewrite_comprehension() {
    if (whole_.size() != 2) throw Unfixable{};
    batching_.open(whole_[1]);
    const std::string count = batching_.axes()[0].counter.count();
    rewrite_term(whole_[0]);
    const std::string counter = batching_.close();
    // The counter was the comprehension's own, and must not now overwrite a variable.
    const Node& scope = body_of(scope_of(whole_));
    if (!counter.empty() && !occurrences(scope, whole_[1][0].text).empty()) throw Unfixable{};
    const Node& user = *whole_.parent;
    if (stacks(user) && user.size() == 2) {
      patch_.unwrap(user, whole_[0], patch_.text(whole_[0]));
    } else {
      replace_comprehension(patch_, whole_, patch_.text(whole_[0]), count);
    }
    patch_.insert_before(statement_of(whole_), batching_.prologue() + counter);
  }

  void rewrite_nest() {
    const std::string code = flatten(whole_, python::Liveness(scope_of(whole_)));
    patch_.replace_statement(whole_, batching_.prologue() + code);
  }

  bool reads_data() const { return batching_.reads_data(); }

 private:
  size_t depth() const { return batching_.axes().size(); }

  /// The code that does all of a loop's turns.
  std::string flatten(const Node& loop, const python::Liveness& liveness) {
    batching_.open(loop);
    NameSet own = python::names_bound_by(loop[0]);
    for (const Node* statement : body_of(loop).children) {
      const std::string name(assigned_name(*statement));
      if (statement->is(NodeKind::kFor)) {
        patch_.replace_statement(*statement, flatten(*statement, liveness));
      } else if (!name.empty() && !liveness.before(body_of(loop)).contains(name)) {
        own.insert(name);
        batching_.define(name, batching_.rewrite(statement->last()), depth());
      } else if (is_append(*statement)) {
        rewrite_append(*statement, loop);
      } else {
        rewrite_sum(*statement);
      }
    }
    for (const std::string& name : own) {
      if (liveness.after(loop).contains(name)) throw Unfixable{};
    }
    const std::string body = patch_.body_code(loop);
    return batching_.close() + body;
  }

  /// A term that left an axis out would be counted once where the loop counted it in each turn.
  void rewrite_term(const Node& term) {
    if (!profile_.value(term).is_symbolic() ||
        batching_.rewrite(term) != Batching::first(depth())) {
      throw Unfixable{};
    }
  }

  void rewrite_append(const Node& statement, const Node& loop) {
    const Node& call = statement[0];
    const std::string list = patch_.text(*receiver(call));
    if (callee_name(call) != "append" || occurrences(loop, root_name(call)).size() > 1)
      throw Unfixable{};
    rewrite_term(call[1]);
    if (depth() == 1) {
      return patch_.replace(
          call, cat(list, ".extend(", patch_.tf(), ".unstack(", patch_.text(call[1]), ", ",
                    batching_.axes()[0].counter.count(), "))"));
    }
    // A list that one turn of the outer loop fills becomes a dimension of a batched value.
    const Node* start = starting_assignment(loop, list);
    if (start == nullptr || patch_.text(start->last()) != "[]") throw Unfixable{};
    patch_.replace_statement(*start, "");
    patch_.replace(call, cat(list, " = ", patch_.text(call[1])));
    batching_.define(list, Batching::first(depth() - 1), depth() - 1);
  }

  /// The statement itself for `x += term`, or the value of `x = x + term`. Either may subtract.
  const Node& addition_in(const Node& statement) const {
    const bool assigns = statement.is(NodeKind::kAssign) && statement.size() == 2 &&
                         statement[1].is(NodeKind::kBinary) &&
                         patch_.text(statement[1][0]) == patch_.text(statement[0]);
    if (!assigns && !statement.is(NodeKind::kAugAssign)) throw Unfixable{};
    const Node& addition = assigns ? statement[1] : statement;
    if (addition.binary_op() > python::BinaryOp::kSub) throw Unfixable{};
    return addition;
  }

  std::string summed(const Node& term, size_t from, int kept) const {
    std::vector<std::string> axes;
    for (size_t axis = from; axis < depth(); ++axis) {
      if (static_cast<int>(axis) != kept) axes.push_back(cat(axis));
    }
    if (axes.empty()) return patch_.operand(term);
    return cat(patch_.tf(), ".reduce_sum(", patch_.text(term),
               ", axis=", axes.size() == 1 ? axes[0] : cat("[", join(axes, ", "), "]"), ")");
  }

  void rewrite_sum(const Node& statement) {
    const Node& addition = addition_in(statement);
    const Node& term = addition[1];
    const Node& target = statement[0];
    rewrite_term(term);
    if (is_variable(target)) {
      const auto from = static_cast<size_t>(std::max(0, batching_.depth_of(target.text)));
      if (from > 0) batching_.define(target.text, Batching::first(from), from);
      return patch_.replace(term, summed(term, from, -1));
    }

    // `totals[i] += term`: the list's items become the rows of one tensor, taken apart again.
    const int kept = target.is(NodeKind::kSubscript) ? batching_.axis_of(target[1]) : -1;
    if (kept < 0 || addition.binary_op() != python::BinaryOp::kAdd) throw Unfixable{};
    const Counter& counter = batching_.axes()[kept].counter;
    const Sample list = profile_.observed(target[0]).first;
    if (!counter.is_plain() || !list.is_list || !list.is_data() || list.checksum != 0)
      throw Unfixable{};
    const std::string name = patch_.text(target[0]);
    const Node* start = starting_assignment(whole_, name);
    const bool is_whole =
        counter.stop == cat("len(", name, ")") ||
        (start != nullptr && patch_.text(*start).ends_with("] * " + counter.stop));
    patch_.replace(statement,
                   cat(name, is_whole ? "" : cat("[:", counter.stop, "]"), " = ", patch_.tf(),
                       ".unstack(", summed(term, 0, kept), ", ", counter.stop, ")"));
  }

  const Profile& profile_;
  Patch& patch_;
  const Node& whole_;
  Batching batching_;
};

void write_vectorise(Draft& draft) {
  const Node& target = draft.target;
  if (target.is(NodeKind::kWhile)) throw Unfixable{};
  const bool is_loop = target.is(NodeKind::kFor);
  Vectoriser vectoriser(draft, is_loop ? target : *target.parent);
  is_loop ? vectoriser.rewrite_nest() : vectoriser.rewrite_comprehension();
  draft.title = "Compute all turns at once";
  draft.needs_a_turn = true;
  // A loop over nothing but its counter is likely to be lengthened until it no longer fits. And
  // where only an inner loop can go, a graph loop in place of the outer one may do more.
  draft.second_choice = !vectoriser.reads_data() || &target != draft.fault.loop.node;
}

}  // namespace

extern const FixKind kVectorise = {
    .id = "vectorise",
    .rules = "unrolled-loop",
    .rank = 10,
    .summary = "Computes all turns at once by broadcasting, when they do not depend on each other.",
    .write = write_vectorise,
};

}  // namespace graphloop::advice
