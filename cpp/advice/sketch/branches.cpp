#include "advice/sketch/branches.h"

namespace graphloop::advice {
namespace {

/// A test that waits on a counter has both its branches tried once it has come out the same this
/// often.
constexpr int64_t kStreakToTryBoth = 8;

/// `if step % 1000 == 0` or `if len(memory) < warm_up`, but not a test that ends the work.
bool waits_on_a_counter(const Branch& branch) {
  if (has_kind(branch.then, {NodeKind::kBreak, NodeKind::kRaise}) ||
      (has_kind(branch.then, {NodeKind::kReturn}) && has_kind(branch.then, {NodeKind::kCall}))) {
    return false;
  }
  return has_any(branch.test, [](const Node& node) {
    if (node.is(NodeKind::kBinary)) return node.binary_op() == python::BinaryOp::kMod;
    if (!node.is(NodeKind::kCompare)) return false;
    const python::CompareOp op = node.compare_op(0);
    return op == python::CompareOp::kLt || op == python::CompareOp::kLe ||
           op == python::CompareOp::kGt || op == python::CompareOp::kGe;
  });
}

bool ends_in_a_jump(const Node* block) {
  return block != nullptr &&
         (block->last().is(NodeKind::kReturn) || block->last().is(NodeKind::kContinue) ||
          block->last().is(NodeKind::kRaise));
}

/// Whether this outcome passes by a call or a loop: in the other arm, or after the statement.
bool hides_code(const Node& statement, bool outcome) {
  const Branch branch(statement);
  const Node* taken = outcome ? &branch.then : branch.otherwise;
  const Node* other = outcome ? branch.otherwise : &branch.then;
  if (other != nullptr && other->last().is(NodeKind::kRaise)) return false;
  if (other != nullptr && has_kind(*other, {NodeKind::kCall, NodeKind::kFor, NodeKind::kWhile}))
    return true;
  return ends_in_a_jump(taken) && !ends_in_a_jump(other);
}

/// Whether no input could make it come out the other way.
bool is_settled(const Node& test) {
  return !has_kind(test, {NodeKind::kName}) || has_any(test, [](const Node& node) {
    return (node.is(NodeKind::kName) || node.is(NodeKind::kAttribute)) &&
           is_one_of(node.text, {"__name__", "TYPE_CHECKING"});
  });
}

/// Whether the test reads only what is chosen once, and so is no cache that its arm would fill.
bool reads_settings(const SourceFile& file, const Node& statement) {
  const Node& test = Branch(statement).test;
  const auto is_read_by_test = [&](const Node& target) {
    return has_any(test, [&](const Node& node) {
      return node.kind == target.kind && node.text == target.text;
    });
  };
  const bool asks_an_object = has_any(test, [](const Node& node) {
    if (node.is(NodeKind::kCompare)) {
      const python::CompareOp op = node.compare_op(0);
      return (op == python::CompareOp::kIn || op == python::CompareOp::kNotIn) &&
             !is_sequence_display(node.last());
    }
    return Call::matches(node) && is_one_of(Call(node).callee.text, {"hasattr", "getattr", "len"});
  });
  return !asks_an_object && !has_any(*file.root, [&](const Node& node) {
    if (!node.is_expression() || !is_target(node)) return false;
    if (node.is(NodeKind::kName)) {
      return node.begin > statement.begin && &scope_of(node) == &scope_of(statement) &&
             is_read_by_test(node);
    }
    if (!Access::matches(node) || scope_of(node).text == "__init__") return false;
    return is_read_by_test(node.is(NodeKind::kAttribute) ? node : Access(node).object);
  });
}

bool is_in_a_loop(const Node& statement) {
  const Node* outer = statement.parent;
  while (outer != &scope_of(statement) && !is_loop_statement(*outer)) outer = outer->parent;
  return is_loop_statement(*outer);
}

}  // namespace

bool Branches::explores_both(const Profile& profile, const Place& statement, bool outcome,
                             bool is_running) {
  const Node& node = *statement.node;
  Seen& seen = seen_[&node];
  seen.outcomes[outcome ? 1 : 0] = true;
  seen.streak = std::exchange(seen.last, outcome) == outcome ? seen.streak + 1 : 1;
  // A sketch's loops are too short for their counters to get anywhere.
  if (is_running && seen.streak >= kStreakToTryBoth && !seen.is_counter)
    seen.is_counter = waits_on_a_counter(Branch(node));
  if (seen.is_counter.value_or(false)) return true;

  if (seen.outcomes[outcome ? 0 : 1] || seen.is_setting == false) return false;
  const Node& test = Branch(node).test;
  if (!std::exchange(seen.was_forced, true)) {
    const bool is_imported = statement.file->id != 0 && routine_of(node).is(NodeKind::kModule);
    if (!is_imported && !is_settled(test) && hides_code(node, outcome)) return true;
    seen.is_setting = false;
    return false;
  }
  // Once is enough to see the code. Under another setting it would run every time, but calls that
  // are only assumed are not also assumed to have other options.
  if (are_calls_assumed_ && !is_in_a_loop(node)) return false;
  const bool varies = has_any(
      test, [&](const Node& part) { return !is_callee(part) && profile.observed(part).varies; });
  if (varies || !seen.is_setting)
    seen.is_setting = !varies && reads_settings(*statement.file, node);
  return *seen.is_setting;
}

}  // namespace graphloop::advice
