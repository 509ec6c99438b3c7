// What a loop's body may do and still run only once in Python, and the order of the rewriting.
#include "advice/rewrite/graph_loop.h"

#include "advice/rewrite/hazards.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kRunsOnce =
    " in each turn, and the body of a graph loop runs in Python only once";

/// The `scope.reuse_variables()` of a statement that is no more than that, perhaps under an `if`:
/// how later turns share the first one's variables.
const Node* reuse_in(const Facts& facts, const Node& statement) {
  if (statement.is(NodeKind::kIf)) {
    const Branch branch(statement);
    return branch.otherwise == nullptr && branch.then.size() == 1
               ? reuse_in(facts, branch.then.last())
               : nullptr;
  }
  const Node* call = call_in(statement);
  return call != nullptr && facts.calls(*call, {".reuse_variables"}) ? &statement : nullptr;
}

const Node& checked_loop(const Draft& draft) {
  if (!is_loop_statement(draft.target)) throw Unfixable{};
  return draft.target;
}

}  // namespace

GraphLoop::GraphLoop(Draft& draft)
    : draft_(draft),
      facts_(draft.facts),
      forms_(draft.forms),
      patch_(draft.patch),
      loop_(checked_loop(draft)),
      body_(body_of(loop_)),
      promotion_(draft, loop_),
      before_(draft, [this](const Node& path) { return is_at_hand(path); }) {
  check_body();
  if (loop_.is(NodeKind::kFor)) {
    read_header();
  } else if (!surely_begins()) {
    guard_ = patch_.moved_text(Branch(loop_).test);
  }

  NameSet done;
  Nodes lists;
  for (const Node* statement :
       find_all(body_, [](const Node& node) { return node.is_statement(); })) {
    const std::optional<Write> write = write_by(*statement);
    // A list that each turn starts afresh is the turn's own business.
    if (!write || !facts_.flow.reaching_in(*write->list, loop_).from_before) continue;
    if (done.insert(path_of(*write->list)).second) lists.push_back(write->list);
    if (write->place == Write::Place::kCounter) promotion_.leave(Assignment(*statement).target);
  }
  for (const Node* list : lists) {
    for (const Node* use : uses_of(body_, path_of(*list))) {
      if (use->parent->is(NodeKind::kSubscript)) promotion_.leave(*use->parent);
    }
  }
  check_effects(lists);
  // The body is built even for no turns.
  draft.needs_a_turn |= facts_.effects.find(body_, kSharesVariable) != nullptr;

  Nodes first_turns;
  for (const Node* statement : body_.children) {
    if (const Node* reuse = reuse_in(facts_, *statement)) {
      // The body now runs once, so only the code after the loop needs it.
      epilogue_ += patch_.text(*reuse) + "\n";
      patch_.replace_statement(*statement, "");
    } else if (count_afterwards(*statement)) {
      done.insert(Assignment(*statement).target.text);
    } else if (start_from_nothing(*statement)) {
      done.insert(carried_.back().name);
      first_turns.push_back(statement);
    } else {
      continue;
    }
    promotion_.leave(*statement);
  }

  std::vector<State> numbers;
  std::vector<State> tensors;
  for (const Node* target : find_all(body_, [&](const Node& node) {
         const bool is_own = node.is(NodeKind::kName) && is_target(node) &&
                             &facts_.api.owner(node) == &scope_of(loop_);
         return is_own || is_state(node);
       })) {
    if (!done.insert(path_of(*target)).second) continue;
    State state = state_of(*target);
    if (state.early_read == nullptr && state.late_read == nullptr) continue;
    const bool is_number = std::ranges::all_of(state.targets, [&](const Node* one) {
      return only(facts_.types.kinds(facts_.values.given(*one)), is::kNumber | is::kArray);
    });
    for (const Node* one : is_number ? state.targets : Nodes{})
      promotion_.add(*one, promotion_.wide_enough(
                               one->parent->is(NodeKind::kAugAssign) ? *one->parent : *one));
    if (!is_number && only(facts_.types.kinds(state.start), is::kTensor | is::kUnknown))
      started_.push_back(state.path);
    if (!is_number) draft.carried.push_back(state.path);
    (is_number ? numbers : tensors).push_back(std::move(state));
  }
  promotion_.spread();
  for (const State& state : tensors) carry_tensor(state);
  for (const State& state : numbers) carry_number(state);

  if (loop_.is(NodeKind::kWhile)) promotion_.rewrite_test(Branch(loop_).test);
  promotion_.rewrite(body_);
  for (const Node* branch : first_turns) {
    const Node& later = Branch(*branch).otherwise->last();
    promotion_.rewrite(later);
    patch_.replace_statement(*branch, patch_.moved_text(later) + "\n");
  }
  for (const Node* list : lists) collect(*list);
  for (const Carried& one : carried_) {
    const Node* compiled = one.may_change_shape ? compiled_by(draft, loop_) : nullptr;
    if (compiled != nullptr)
      draft.refuse(*compiled, "asks for XLA, in whose loops the shape of `", one.name,
                   "` could not change");
  }
  draft.note_random_draws();
}

bool GraphLoop::is_while_loop() const {
  return draft_.profile.tf1 || layer_call_around(facts_, loop_) != nullptr;
}

/// Whether the text shows that the test of a `while` holds at first, as `i < 30` does from 0.
bool GraphLoop::surely_begins() const {
  const Node& test = Branch(loop_).test;
  if (!test.is(NodeKind::kCompare) || test.size() != 2 || !test.children[0]->is(NodeKind::kName))
    return false;
  const Node* start = facts_.flow.reaching_before(*test.children[0], loop_).sole();
  const std::optional<double> first = start != nullptr && assigned_value(*start) != nullptr
                                          ? number_of(*assigned_value(*start))
                                          : std::nullopt;
  if (!first || !only(facts_.kinds(test.last()), is::kNumber)) return false;
  const Range limit = facts_.types.range(test.last());
  const python::CompareOp op = test.compare_op(0);
  if (op == python::CompareOp::kLt || op == python::CompareOp::kLe) return *first < limit.low;
  return (op == python::CompareOp::kGt || op == python::CompareOp::kGe) && *first > limit.high;
}

void GraphLoop::check_body() const {
  if (loop_.children.back() != nullptr) draft_.refuse(loop_, "is a loop with an `else`");
  python::walk(body_, [&](const Node& node) {
    if (Definition::matches(node)) return false;
    const bool jumps = node.is(NodeKind::kBreak) || node.is(NodeKind::kContinue);
    if (node.is(NodeKind::kReturn) || node.is(NodeKind::kYield) || (jumps && is_while_loop()))
      draft_.refuse(node, "leaves a turn early");
    if (node.is(NodeKind::kTry) || node.is(NodeKind::kDelete))
      draft_.refuse(node, "does what only Python can", kRunsOnce);
    return true;
  });
}

// One call of Python's that draws or counts can be made for all turns beforehand, in the same
// order, if nothing else in the loop has an effect or looks at what it changes.
void GraphLoop::check_effects(const Nodes& lists) {
  const Node* made_early = nullptr;
  for (const Effect* effect : facts_.effects.of(loop_)) {
    const Node& at = *effect->at;
    const bool is_header = loop_.is(NodeKind::kFor) &&
                           facts_.effects.reaches(For(loop_).iterable, at) &&
                           !facts_.effects.reaches(body_, at);
    const std::optional<Write> write =
        within(at, body_) ? write_by(statement_of(at)) : std::nullopt;
    const bool fills = write && !within(at, *write->value) &&
                       std::ranges::any_of(
                           lists, [&](const Node* list) { return same_code(*list, *write->list); });
    const bool is_carried =
        within(at, body_) &&
        (is_state(at) || (at.is(NodeKind::kAugAssign) && facts_.kinds(at) != is::kArray &&
                          (facts_.kinds(at) & is::kList) == 0));
    if (is_header || fills || is_carried ||
        (made_early != nullptr && facts_.effects.reaches(*made_early, at)))
      continue;
    const Nodes calls = find_all(body_, [&](const Node& node) {
      return Call::matches(node) && !node.parent->is(NodeKind::kExpression) &&
             facts_.effects.reaches(node, at) && forms_.is_data(node);
    });
    if (made_early != nullptr || calls.empty() || !promotion_.tabulate(*calls[0]))
      draft_.refuse(at, describe(draft_, *effect), kRunsOnce);
    made_early = calls[0];
  }
  // The body's own reads are rewritten. A helper's would see what Python had before the loop.
  const auto stale = facts_.effects.change(body_, [&](const Change& change) {
    const Node& at = *change.effect->at;
    const bool is_early = made_early != nullptr && facts_.effects.reaches(*made_early, at);
    if (is_early) return !facts_.effects.reaches(*made_early, *change.read);
    if (!within(at, loop_) || change.effect->kind == Effect::Kind::kRebinds)
      return within(at, loop_) && !within(*change.read, loop_);
    const Node& changed = is_state(at) ? at : *change.effect->subject;
    return !is_state(at) &&
           !(within(*change.read, body_) && same_code(*root_of(*change.read), *root_of(changed)));
  });
  if (stale) refuse_change(draft_, *stale);
  require_fit_for_graph_loop(draft_, loop_);
}

/// Whether it is an attribute or an item that is the same place in every turn, as `self.mean` is.
bool GraphLoop::is_state(const Node& target) const {
  if (!Access::matches(target) || !is_target(target) || path_of(target).empty()) return false;
  const Node* index = Access(target).index;
  return (index == nullptr || index->is(NodeKind::kStr) || index->is(NodeKind::kInt)) &&
         facts_.flow.reaching_in(*root_of(target), loop_).definitions.empty();
}

/// Whether code before the loop can read a name or an attribute that the body reads.
bool GraphLoop::is_at_hand(const Node& path) const {
  if (!within(path, body_)) return true;
  const Node& root = *root_of(path);
  if (contains(started_, path_of(path))) return true;
  const auto is_assigned = [&](const Node& place) {
    return std::ranges::any_of(uses_of(loop_, path_of(place)),
                               [](const Node* use) { return is_target(*use); });
  };
  const bool may_be_missing =
      facts_.flow.reaching(root).from_before || (facts_.kinds(path) & is::kNone) != 0;
  return !is_assigned(path) && !is_assigned(root) && !within(facts_.api.owner(root), loop_) &&
         (!may_be_missing || Flow::guards(path, loop_).empty());
}

/// The assignment that starts a variable, if the fix may edit it.
const Node* GraphLoop::own_start(const Node& name) const {
  return guard_.empty() ? starting_assignment(facts_, loop_, name) : nullptr;
}

/// Moves `count += 1` out of the loop, so that `count` stays a Python number.
bool GraphLoop::count_afterwards(const Node& statement) {
  if (!counter_ || !statement.is(NodeKind::kAugAssign) || statement.binary_op() != BinaryOp::kAdd)
    return false;
  const Assignment step(statement);
  if (!step.target.is(NodeKind::kName) || !step.value.is(NodeKind::kInt) ||
      facts_.kinds(statement) != is::kInt || uses_of(loop_, step.target.text).size() > 1 ||
      has_kind(body_, {NodeKind::kBreak, NodeKind::kContinue})) {
    return false;
  }
  const std::string turns = counter_->count();
  epilogue_ += cat(
      step.target.text,
      " += ", step.value.text == "1" ? turns : cat(step.value.text, " * ", bracketed(turns)), "\n");
  patch_.replace_statement(statement, "");
  draft_.needs_a_turn |= counter_->may_overshoot;
  return true;
}

bool GraphLoop::takes_turns_in_order() const {
  return draw_in(draft_, loop_) != nullptr && graph_seed(draft_) != nullptr;
}

void GraphLoop::replace_loop(const std::string& code) const {
  if (!draft_.needs_a_turn || guard_.empty())
    return patch_.replace_statement(loop_, kept_bounds_ + code);
  const Node& test = loop_.is(NodeKind::kWhile) ? Branch(loop_).test : For(loop_).iterable;
  if (loop_.is(NodeKind::kWhile) && (facts_.kinds(test) & is::kTensor) != 0)
    draft_.refuse(loop_, "may take no turn, and only the graph could tell");
  draft_.needs_a_turn = false;
  const size_t first = code.find_first_not_of('\n');
  patch_.replace_statement(
      loop_, cat(kept_bounds_, "if ", guard_, ":\n", patch_.indented(code.substr(first))));
}

}  // namespace graphloop::advice
