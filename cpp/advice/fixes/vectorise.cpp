// Computes all turns of a nest of loops at once, when no turn depends on another. The statements
// stay, without their loops; what added up or appended the turns' results reduces or unstacks them.
#include "advice/rewrite/batching.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {
namespace {

class Vectoriser {
 public:
  Vectoriser(Draft& draft, const Node& whole)
      : draft_(draft),
        facts_(draft.facts),
        patch_(draft.patch),
        whole_(whole),
        batching_(draft, whole) {}

  void rewrite_comprehension() {
    const Comprehension parts(whole_);
    if (!parts.is_plain() || !Flow::guards(whole_, statement_of(whole_)).empty()) throw Unfixable{};
    batching_.open(*parts.clauses[0]);
    const Counter counter = batching_.axes()[0].counter;
    rewrite_term(parts.item);
    const std::string range = batching_.close();
    // The counter was the comprehension's own, and must not now overwrite a variable.
    const bool is_taken =
        std::ranges::any_of(uses_of(*patch_.file().root, counter.name), [&](const Node* use) {
          return !is_comprehension(facts_.api.owner(*use)) && within(*use, scope_of(whole_));
        });
    if (!range.empty() && (is_taken || draft_.forms.may_be_empty(For(*parts.clauses[0]).iterable)))
      throw Unfixable{};
    draft_.needs_a_turn = false;
    replace_list(draft_, whole_, patch_.text(parts.item), counter);
    patch_.insert_before(statement_of(whole_), batching_.prologue() + range);
  }

  void rewrite_nest() {
    std::string code = flatten(whole_);
    code.insert(0, batching_.prologue());
    draft_.needs_a_turn = guard_.empty();
    patch_.replace_statement(
        whole_, guard_.empty() ? code : cat("if ", guard_, ":\n", patch_.indented(code)));
  }

  bool reads_data() const { return batching_.reads_data(); }

 private:
  size_t depth() const { return batching_.axes().size(); }

  /// The code that does all of a loop's turns.
  std::string flatten(const Node& loop) {
    batching_.open(loop);
    if (&loop == &whole_ && draft_.forms.may_be_empty(For(loop).iterable))
      guard_ = batching_.axes()[0].counter.has_a_turn();
    Nodes own = nodes_of_kind(For(loop).target, NodeKind::kName);
    for (const Node* statement : body_of(loop).children) {
      const auto is_carried = [&](const Node* read) {
        return within(*read, loop) && facts_.flow.reaching_in(*read, loop).from_before;
      };
      if (statement->is(NodeKind::kFor)) {
        patch_.replace_statement(*statement, flatten(*statement));
      } else if (!assigned_name(*statement).empty() &&
                 std::ranges::none_of(facts_.reads_of(Assignment(*statement).target, loop),
                                      is_carried)) {
        own.push_back(&Assignment(*statement).target);
        batching_.define(own.back()->text, batching_.rewrite(Assignment(*statement).value),
                         depth());
      } else if (const auto append = appended_by(facts_, *statement)) {
        rewrite_append(*statement, *append->first, *append->second, loop);
      } else {
        rewrite_sum(*statement);
      }
    }
    if (std::ranges::any_of(
            own, [&](const Node* name) { return facts_.read_after(*name, loop) != nullptr; }))
      throw Unfixable{};
    const std::string body = patch_.body_code(loop);
    return batching_.close() + body;
  }

  /// A term that left an axis out would be counted once where the loop counted it in each turn.
  void rewrite_term(const Node& term) {
    if (!draft_.forms.is_tensor(term) || batching_.rewrite(term) != Batching::first(depth()))
      throw Unfixable{};
  }

  /// Nothing may look at a list or a sum before it is complete.
  void require_unread(const Node& result, const Node& term, const Node& loop) const {
    const Node& statement = statement_of(term);
    for (const Node* node : facts_.effects.reach(loop)) {
      if ((!within(*node, statement) || within(*node, term)) && node->kind == result.kind &&
          node->text == result.text)
        throw Unfixable{};
    }
  }

  void rewrite_append(const Node& statement, const Node& list, const Node& item, const Node& loop) {
    const std::string name = patch_.text(list);
    require_unread(list, item, loop);
    if (facts_.kinds(list) != is::kList) throw Unfixable{};
    require_unused_items_harmless(draft_, loop, list, item);
    rewrite_term(item);
    if (depth() == 1) {
      return patch_.replace(*call_in(statement),
                            cat(name, ".extend(", patch_.tf(), ".unstack(", patch_.text(item), ", ",
                                batching_.axes()[0].counter.count(), "))"));
    }
    // A list that one turn of the outer loop fills becomes a dimension of a batched value.
    const Node* start = starting_assignment(facts_, loop, list);
    if (start == nullptr || !start->last().is(NodeKind::kList) || start->last().size() > 0)
      throw Unfixable{};
    patch_.replace_statement(*start, "");
    patch_.replace(*call_in(statement), cat(name, " = ", patch_.text(item)));
    batching_.define(name, Batching::first(depth() - 1), depth() - 1);
  }

  /// The statement itself for `x += term`, or the value of `x = x + term`. Either may subtract.
  static Arithmetic addition_in(const Node& statement) {
    const auto assignment = as<Assignment>(statement);
    const auto sum =
        assignment ? as<Arithmetic>(*assigned_value(assignment->target)) : std::nullopt;
    if (!sum || sum->op > BinaryOp::kSub || !same_code(sum->left, assignment->target))
      throw Unfixable{};
    return *sum;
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
    const Arithmetic addition = addition_in(statement);
    const Node& term = addition.right;
    const Node& target = Assignment(statement).target;
    rewrite_term(term);
    if (is_variable(target)) {
      require_unread(target, term, *statement.parent->parent);
      // A start that is wider than the terms would broadcast against the loops' axes.
      const auto from = static_cast<size_t>(std::max(0, batching_.depth_of(target.text)));
      if (from > 0 && draft_.profile.assigned(target).last.shape.rank() !=
                          draft_.profile.value(term).shape.rank())
        throw Unfixable{};
      if (from > 0) batching_.define(target.text, Batching::first(from), from);
      return patch_.replace(term, summed(term, from, -1));
    }

    // `totals[i] += term`: the list's items become the rows of one tensor, taken apart again.
    const int kept =
        target.is(NodeKind::kSubscript) ? batching_.axis_of(*Access(target).index) : -1;
    if (kept < 0 || addition.op != BinaryOp::kAdd) throw Unfixable{};
    const Counter& counter = batching_.axes()[kept].counter;
    const Node& list = Access(target).object;
    require_unread(list, term, whole_);
    const Node* start = starting_assignment(facts_, whole_, list);
    const auto zeros = start != nullptr ? as<Arithmetic>(Assignment(*start).value) : std::nullopt;
    if (!counter.is_plain() || !zeros || zeros->op != BinaryOp::kMul ||
        !zeros->left.is(NodeKind::kList) || zeros->left.size() != 1 ||
        number_of(zeros->left.last()) != 0) {
      throw Unfixable{};
    }
    const bool is_whole =
        counter.stop == cat("len(", list.text, ")") || patch_.text(zeros->right) == counter.stop;
    patch_.replace(statement,
                   cat(list.text, is_whole ? "" : cat("[:", counter.stop, "]"), " = ", patch_.tf(),
                       ".unstack(", summed(term, 0, kept), ", ", counter.stop, ")"));
  }

  Draft& draft_;
  const Facts& facts_;
  Patch& patch_;
  const Node& whole_;
  Batching batching_;
  std::string
      guard_;  ///< A test of whether there is a turn; empty if the text shows that there is.
};

void vectorise(Draft& draft) {
  const Node& target = draft.target;
  if (target.is(NodeKind::kWhile)) throw Unfixable{};
  const bool is_loop = target.is(NodeKind::kFor);
  const Node& whole = is_loop ? target : *target.parent;
  const auto stale = draft.facts.effects.change(whole, [&](const Change& change) {
    return within(*change.effect->at, whole) && !within(*change.read, whole);
  });
  if (stale) throw Unfixable{};
  require_nodes_unnamed(draft, whole);
  require_intermediates_unused(draft, whole);
  Vectoriser vectoriser(draft, whole);
  is_loop ? vectoriser.rewrite_nest() : vectoriser.rewrite_comprehension();
  draft.title = "Compute all turns at once";
  // A loop over nothing but its counter is likely to be lengthened until it no longer fits. And
  // where only an inner loop can go, a graph loop in place of the outer one may do more.
  draft.second_choice = !vectoriser.reads_data() || &target != draft.fault.loop.node;
}

/// Few loops can be vectorised, so why this one cannot is no reason to give for having no fix.
void write_vectorise(Draft& draft) {
  try {
    vectorise(draft);
  } catch (const Unfixable&) {
    throw Unfixable{};
  }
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
