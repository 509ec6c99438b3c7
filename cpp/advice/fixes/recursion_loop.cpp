// Turns a function that calls itself once, with a counter that is one nearer to its base case, into
// a tf.while_loop. The base case stays as it is. A tail call loops towards it and then calls it;
// any other starts from its result and loops outwards.
#include "advice/rewrite/elements.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/settling.h"
#include "advice/rewrite/traced.h"

namespace graphloop::advice {
namespace {

class RecursionLoop {
 public:
  explicit RecursionLoop(Draft& draft)
      : draft_(draft),
        facts_(draft.facts),
        patch_(draft.patch),
        call_(draft.target),
        function_(routine_of(call_)),
        promotion_(draft, function_) {
    if (!Call::matches(call_) || !function_.is(NodeKind::kFunction) ||
        facts_.values.callees(call_) != Nodes{&function_} ||
        std::ranges::count_if(facts_.values.callers(function_), [&](const Node* caller) {
          return facts_.effects.reaches(function_, *caller);
        }) != 1) {
      throw Unfixable{};
    }
    if (facts_.values.is_open(function_) || !facts_.values.tracers(function_).empty())
      draft.refuse(function_, "defines a function that is also called in ways that cannot be seen");
    read_branch();
    read_arguments();
    read_test();
    require_one_build_enough(draft, function_, "while_loop");
    if (layer_call_around(facts_, call_) != nullptr || compiled_by(draft, call_) != nullptr)
      draft.refuse(call_, "may be compiled with XLA, which needs the number of turns beforehand");
  }

  void write() {
    const DType dtype = promotion_.wide_enough(*counter_);
    promotion_.add(*counter_, dtype);
    promotion_.leave(*test_);
    const bool is_tail = result_ == &call_;
    if (!is_tail && !carried_.empty())
      draft_.refuse(call_, "changes its arguments on the way down, and its result on the way up");
    promotion_.leave(is_tail ? *argument(*counter_) : call_);
    promotion_.spread();
    for (const Node* statement : statements_) promotion_.rewrite(*statement);

    const std::string& n = counter_->text;
    const std::string step = patch_.fresh_name(function_.text + "_step");
    std::vector<std::string> names;
    std::vector<std::string> values;
    bool is_settled = true;
    const auto carry = [&](const Node& state, const Node& value, const std::string& name) {
      if (!draft_.forms.is_tensor(value))
        draft_.refuse(value, "passes on ", draft_.quote(value), ", which may not be a tensor");
      is_settled &= has_settled_form(draft_, state, value);
      if (!settles_in_one_step(facts_, function_, value, state, carried_)) unsettled_ = &value;
      promotion_.rewrite(value);
      names.push_back(name);
    };
    for (const Node* parameter : carried_) {
      carry(*parameter, *argument(*parameter), parameter->text);
      values.push_back(patch_.moved_text(*argument(*parameter)));
      patch_.replace(*argument(*parameter), parameter->text);
    }
    patch_.replace(*argument(*counter_), stop_);
    const std::string base_call = patch_.moved_text(call_);
    if (!is_tail) {
      const std::string inner = patch_.fresh_name("inner");
      patch_.replace(call_, inner);
      carry(call_, *result_, inner);
      values.push_back(patch_.moved_text(*result_));
    }
    if (names.empty()) throw Unfixable{};

    const bool counts_up = (offset_ > 0) == is_tail;
    const std::string state = join(names, ", ");
    std::string first = is_tail ? n : plus(stop_, -offset_);
    if (dtype != DType::kInt32 || !is_settled) first = as_constant(patch_, first, dtype);
    const std::string starts = cat(first, ", ", is_tail ? state : base_call);
    if (!is_settled && unsettled_ != nullptr)
      draft_.refuse(*unsettled_, "may give ", draft_.quote(*unsettled_),
                    " another dtype or shape in each call, which a graph loop cannot");
    const std::string i = is_tail ? n : patch_.fresh_counter();
    std::vector<std::string> arguments = {
        cat("lambda ", i, ", ", state, ": ", i, counts_up ? " <" : " >", is_tail ? " " : "= ",
            is_tail ? stop_ : n),
        step,
        // The first step may broadcast or convert the start, which a step in the loop may not.
        is_settled ? cat("[", starts, "]") : cat(step, "(", starts, ")")};
    if (draw_in(draft_, function_) != nullptr && graph_seed(draft_) != nullptr)
      arguments.emplace_back("parallel_iterations=1");

    std::string body;
    for (const Node* statement : statements_) body += patch_.cut(*statement);
    body += cat("return ", plus(n, counts_up ? 1 : -1), ", ", join(values, ", "), "\n");
    const Node& last = statement_of(*result_);
    const bool returns_state = base_ != nullptr && is_tail && contains(names, path_of(*base_));
    replace_return(cat(
        promotion_.tables_code(), "\ndef ", step, "(", n, ", ", state, "):\n",
        patch_.indented(body), "\n",
        patch_.call_code(last,
                         cat(patch_.unused_name(n), ", ", state, " = ", patch_.tf(), ".while_loop"),
                         arguments),
        "return ",
        returns_state ? base_->text
        : is_tail     ? base_call
                      : state,
        "\n"));
    draft_.needs_a_turn = false;
    draft_.title = "Rewrite the recursion as `tf.while_loop`";
  }

 private:
  const Node* argument(const Node& parameter) const {
    return facts_.values.argument_for(call_, parameter);
  }

  /// Finds the test that chooses between the base case and the call, and the code on the call's
  /// side.
  void read_branch() {
    const Node& first = first_statement(function_);
    const Nodes guards = Flow::guards(call_, function_);
    if (guards.size() != 1 || !Branch::matches(*guards[0]->parent) ||
        &statement_of(*guards[0]) != &first || first.is(NodeKind::kWhile) ||
        has_kind(function_, {NodeKind::kYield, NodeKind::kYieldFrom, NodeKind::kNamed}))
      draft_.refuse(function_, "does not start with the one test that ends its recursion");
    test_ = guards[0];
    const Branch branch(*test_->parent);
    calls_if_true_ = within(call_, branch.then);
    if (first.is(NodeKind::kReturn)) {
      if (test_->parent != &operand_of(first)) throw Unfixable{};
      result_ = calls_if_true_ ? &branch.then : branch.otherwise;
      base_ = calls_if_true_ ? branch.otherwise : &branch.then;
      return;
    }
    if (test_->parent != &first) throw Unfixable{};
    const Node& block = *statement_of(call_).parent;
    const bool is_arm = &block == &branch.then || &block == branch.otherwise;
    if (!is_arm && (&block != first.parent || branch.otherwise != nullptr)) throw Unfixable{};
    for (const Node* statement : block.children) {
      if (statement->begin > first.begin) statements_.push_back(statement);
    }
    const Node& last = *statements_.back();
    statements_.pop_back();
    const Nodes returns = nodes_of_kind(function_, NodeKind::kReturn);
    if (!last.is(NodeKind::kReturn) || last.children[0] == nullptr || returns.size() != 2 ||
        std::ranges::any_of(statements_, [](const Node* statement) {
          return has_kind(*statement, {NodeKind::kReturn, NodeKind::kTry, NodeKind::kRaise});
        })) {
      throw Unfixable{};
    }
    result_ = &operand_of(last);
    if (!calls_if_true_ && branch.then.size() == 1) base_ = returns[0]->children[0];
  }

  /// Sorts the parameters into the counter, those that change, and those that are passed on.
  void read_arguments() {
    for (const Node* parameter : Definition(function_).parameters) {
      const Node* given = argument(*parameter);
      const bool is_rebound = facts_.api.bindings(*parameter).size() > 1;
      const bool is_passed_on =
          given != nullptr
              ? is_name(*given, parameter->text)
              : std::ranges::none_of(facts_.values.callers(function_), [&](const Node* caller) {
                  return facts_.values.argument_for(*caller, *parameter) != nullptr;
                });
      if (is_passed_on && !is_rebound) continue;
      if (given == nullptr) throw Unfixable{};
      const int offset = offset_from(*given, parameter->text).value_or(0);
      if (counter_ == nullptr && std::abs(offset) == 1 && !is_rebound &&
          facts_.kinds(*parameter) == is::kInt) {
        counter_ = parameter;
        offset_ = offset;
      } else {
        carried_.push_back(parameter);
      }
    }
    if (counter_ == nullptr) draft_.refuse(call_, "does not count its calls by one");
  }

  /// Works out the counter's value in the base case.
  void read_test() {
    using enum python::CompareOp;
    const bool is_negated = test_->is(NodeKind::kNot);
    if (is_name(is_negated ? operand_of(*test_) : *test_, counter_->text) &&
        is_negated != calls_if_true_) {
      stop_ = "0";
      return;
    }
    const auto is_fixed = [&](const Node& limit) {
      return facts_.kinds(limit) == is::kInt && limit.kind <= NodeKind::kBinary &&
             (!limit.is(NodeKind::kBinary) || limit.binary_op() <= BinaryOp::kPow) &&
             uses_of(limit, counter_->text).empty() &&
             std::ranges::all_of(
                 carried_, [&](const Node* one) { return uses_of(limit, one->text).empty(); });
    };
    if (test_->is(NodeKind::kCompare) && test_->size() == 2 &&
        is_name((*test_)[0], counter_->text) && is_fixed(test_->last())) {
      const python::CompareOp op = test_->compare_op(0);
      // A test for going on is read from the other side: `n > 0` ends where `n <= 0` does.
      const bool looks_up = (offset_ > 0) != calls_if_true_;
      const bool is_strict = op == (looks_up ? kGt : kLt);
      const bool is_equal = op == (calls_if_true_ ? kNe : kEq);
      if (is_strict || is_equal || op == (looks_up ? kGe : kLe)) {
        const bool passes_limit = !is_equal && is_strict != calls_if_true_;
        stop_ = plus(patch_.moved_text(test_->last()), passes_limit ? offset_ : 0);
        return;
      }
    }
    draft_.refuse(*test_, "does not compare `", counter_->text, "` with a fixed integer");
  }

  /// A conditional expression becomes an `if`, which has room for statements.
  void replace_return(const std::string& code) {
    const Node& last = statement_of(*result_);
    const std::string block = code.substr(code.find_first_not_of('\n'));
    if (!within(*test_, last))
      return patch_.replace_statement(
          last, statement_of(call_).parent == test_->parent->parent ? code : block);
    const std::string base = cat("return ", patch_.moved_text(*base_), "\n");
    patch_.replace_statement(
        last, cat("if ", patch_.moved_text(*test_), ":\n",
                  patch_.indented(calls_if_true_ ? block : base), calls_if_true_ ? base : code));
  }

  Draft& draft_;
  const Facts& facts_;
  Patch& patch_;
  const Node& call_;
  const Node& function_;
  Promotion promotion_;
  const Node* test_ = nullptr;
  bool calls_if_true_ = false;
  const Node* base_ = nullptr;    ///< What the base case returns, if that is all that it does.
  Nodes statements_;              ///< On the call's side of the test, but for the `return`.
  const Node* result_ = nullptr;  ///< What that side returns.
  const Node* counter_ = nullptr;
  int offset_ = 0;  ///< What the call adds to the counter.
  std::string stop_;
  Nodes carried_;
  const Node* unsettled_ = nullptr;  ///< A value whose shape may go on changing.
};

void write_recursion_loop(Draft& draft) { RecursionLoop(draft).write(); }

}  // namespace

extern const FixKind kRecursionLoop = {
    .id = "while-loop",
    .rules = "unrolled-calls",
    .rank = 40,
    .summary = "Turns a function that calls itself once, and counts by one, into `tf.while_loop`.",
    .write = write_recursion_loop,
    .makes_graph_loop = true,
};

}  // namespace graphloop::advice
