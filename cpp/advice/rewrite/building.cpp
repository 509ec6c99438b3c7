#include "advice/rewrite/building.h"

#include "advice/rewrite/hazards.h"

namespace graphloop::advice {
namespace {

constexpr Roles kMakesState = kMakesVariable | kSharesVariable | kMakesModel | kLoadsModel;

bool all_are_datasets(const Facts& facts, const Node& expression, Nodes& seen) {
  const Sources& sources = facts.values.of(expression);
  return !sources.empty() && std::ranges::all_of(sources, [&](const Source& source) {
    const Node& maker = *source.node;
    if (!Call::matches(maker) || source.depth > 0) return false;
    if (contains(seen, &maker) || facts.has(maker, kMakesDataset)) return true;
    seen.push_back(&maker);
    const std::string& symbol = facts.api.symbol(maker);
    if (symbol.ends_with(".list_files") || symbol.ends_with("dataset_from_directory")) return true;
    return facts.has(maker, kExtendsDataset) && Call(maker).receiver != nullptr &&
           all_are_datasets(facts, *Call(maker).receiver, seen);
  });
}

}  // namespace

bool is_dataset(const Facts& facts, const Node& expression) {
  Nodes seen;
  return all_are_datasets(facts, expression, seen);
}

Building::Building(const Draft& draft, Nodes code)
    : draft_(draft), facts_(draft.facts), code_(std::move(code)) {
  for (const Node* part : code_) add(part->is(NodeKind::kFunction) ? body_of(*part) : *part, false);
}

void Building::add(const Node& root, bool is_traced) {
  python::walk(root, [&](const Node& node) {
    if (&node != &root && Definition::matches(*node.parent) &&
        &node == &Definition(*node.parent).body)
      return false;
    (is_traced ? traced_ : eager_).push_back(&node);
    const bool defers = facts_.calls(
        node, {"tf.data.Dataset.from_generator", "tf.py_function", "tf.numpy_function"});
    const bool traces = is_traced || facts_.has(node, kTensorFlow);
    for (const Node* callee : facts_.values.callees(node)) {
      Nodes& entered = defers ? deferred_ : entered_[traces ? 1 : 0];
      if (contains(entered, callee)) continue;
      entered.push_back(callee);
      if (!defers) add(Definition(*callee).body, traces);
    }
    return true;
  });
}

bool Building::is_shuffle(const Node& node) const {
  return facts_.calls(node, {".shuffle"}) && facts_.has(node, kExtendsDataset);
}

void Building::check_call(const Node& node, bool is_traced) const {
  const Call call(node);
  const std::string& symbol = facts_.api.symbol(node);
  if (facts_.has(node, kMakesState) && (!is_traced || facts_.api.is_library(call.callee)))
    draft_.refuse(node, "makes or reads variables each time");
  if (symbol == ".cache") draft_.refuse(node, "starts an empty cache each time");
  if (facts_.has(node, kDraws)) {
    const bool has_own_seed = call.argument(Call::kKeywordOnly, "seed") != nullptr ||
                              call.unpacks() || (is_shuffle(node) && call.arguments.size() > 1);
    const Node* seed = has_own_seed ? &node : graph_seed(draft_);
    if (seed != nullptr)
      draft_.refuse(*seed, "fixes what each new pipeline draws. One that is kept would draw on");
  }
  if (is_traced || is_shuffle(node)) return;
  if (facts_.has(node, kDraws | kHasEffect) || symbol.starts_with("tf.io.") ||
      symbol.starts_with("tf.keras.") || symbol == "tf.timestamp" ||
      (symbol.starts_with("tf.data.") && !facts_.has(node, kMakesDataset)))
    draft_.refuse(node, "calls ", draft_.quote(call.callee),
                  ", which may give something else each time");
}

/// A variable that is converted as the pipeline is built leaves its value of that moment in it.
void Building::check_eager_read(const Node& read) const {
  if (facts_.api.is_library(read)) return;
  for (const Source& source : facts_.values.of(read)) {
    const Node& maker = *source.node;
    const bool may_be_variable = facts_.has(maker, kMakesState) ||
                                 (facts_.types.kinds({source}) == is::kUnknown &&
                                  !draft_.forms.is_data(read) && !is_callee(read)) ||
                                 (Access::matches(maker) && !is_callee(maker) &&
                                  facts_.effects.derived_from(maker, [&](const Node& node) {
                                    return facts_.has(node, kMakesState);
                                  }) != nullptr);
    if (may_be_variable && facts_.values.callees(user_of(read)).empty())
      draft_.refuse(read, "reads ", draft_.quote(read),
                    ", which may be a variable that has changed");
  }
}

/// What a generator closes over is now made once, so it must not be used up or changed.
void Building::check_closure(const Node& routine) const {
  for (const Node* node :
       find_all(routine, [](const Node& one) { return one.is(NodeKind::kName); })) {
    const Node& owner = facts_.api.owner(*node);
    if (within(owner, routine)) continue;
    const bool is_rebuilt = std::ranges::any_of(facts_.values.of(*node), [&](const Source& source) {
      return source.node->is_expression() && !source.is_routine() &&
             !facts_.api.is_library(*source.node) && evaluates(*source.node) &&
             !only(facts_.types.kinds({source}), is::kNumber | is::kText | is::kNone);
    });
    if (is_rebuilt || node->parent->is(NodeKind::kNonlocal))
      draft_.refuse(*node, "goes on with `", node->text,
                    "`, which each new pipeline started afresh");
  }
}

void Building::require_alike(const std::function<bool(const Effect&)>& may_intervene) const {
  for (const Node* node : eager_) {
    if (Call::matches(*node)) check_call(*node, false);
    if ((node->is(NodeKind::kName) || node->is(NodeKind::kAttribute)) && is_read(*node))
      check_eager_read(*node);
  }
  for (const Node* node : traced_) {
    if (Call::matches(*node)) check_call(*node, true);
  }
  for (const Node* routine : deferred_) check_closure(*routine);
  for (const Node* part : code_) {
    for (const Effect* effect : facts_.effects.of(*part)) {
      if (evaluates(*effect->at) && !is_shuffle(*effect->at))
        draft_.refuse(*effect->at, describe(draft_, *effect),
                      " each time, and would do so only once");
    }
    const auto change = facts_.effects.change(*part, [&](const Change& one) {
      return evaluates(*one.read) && !is_shuffle(*one.effect->at) && may_intervene(*one.effect);
    });
    if (change) refuse_change(draft_, *change);
  }
}

}  // namespace graphloop::advice
