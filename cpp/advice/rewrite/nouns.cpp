#include "advice/rewrite/nouns.h"

namespace graphloop::advice {
namespace {

/// The last word of what a call calls, or "".
std::string_view verb_of(const Node& node) {
  const auto call = as<Call>(node);
  const bool is_named = call && (call->callee.is(NodeKind::kName) || call->receiver != nullptr);
  return is_named ? call->callee.text : std::string_view();
}

/// The variable that an assign or a scatter sets.
const Node* updated_by(const Facts& facts, const Node& node) {
  if (!Call::matches(node) || !facts.has(node, kUpdates)) return nullptr;
  return facts.api.is_library(Call(node).callee) ? Call(node).argument(0) : Call(node).receiver;
}

}  // namespace

std::string noun_for(const Node& expression) {
  if (expression.is(NodeKind::kName) || expression.is(NodeKind::kAttribute)) {
    const size_t start = expression.text.find_first_not_of('_');
    return start == std::string::npos ? "value" : expression.text.substr(start);
  }
  if (expression.is(NodeKind::kSubscript) && Access(expression).index->is(NodeKind::kStr)) {
    const std::string& key = Access(expression).index->text;
    if (!key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos)
      return key;
  }
  if (const auto call = as<Call>(expression)) {
    const std::string_view verb = verb_of(expression);
    if (is_one_of(verb, {"astype", "reshape", "copy", "flatten"}) && call->receiver != nullptr)
      return noun_for(*call->receiver);
    for (const std::string_view prefix : {"next_", "get_", "load_", "read_", "make_", "sample_"}) {
      if (verb.starts_with(prefix) && verb != prefix)
        return std::string(verb.substr(prefix.size()));
    }
    const bool converts = is_one_of(verb, {"array", "asarray", "float", "int", "float32"});
    return converts && !call->arguments.empty() ? noun_for(*call->arguments[0]) : "value";
  }
  for (const Node* child : expression.children) {
    if (child == nullptr) continue;
    if (std::string noun = noun_for(*child); noun != "value") return noun;
  }
  return "value";
}

std::string noun_for_use(const Facts& facts, const Node& expression) {
  const Node& user = *expression.parent;
  if (expression.kind <= NodeKind::kCall) {
    const bool is_vague = noun_for(expression) == "value" && !verb_of(expression).empty();
    return is_vague ? noun_for(Call(expression).callee) : noun_for(expression);
  }
  if (const auto bounds = as<Bounds>(user)) return bounds->start == &expression ? "start" : "stop";
  if (user.is(NodeKind::kKeyword)) return user.text;
  if (const Node* variable = updated_by(facts, user)) return noun_for(*variable);
  for (const Node* helper : Call::matches(user) ? facts.values.callees(user) : Nodes{}) {
    for (const Node* parameter : Definition(*helper).parameters) {
      if (facts.values.argument_for(user, *parameter) == &expression) return parameter->text;
    }
  }
  return noun_for(expression);
}

std::string noun_for_op(const Facts& facts, const Node& expression) {
  const std::string_view verb = verb_of(expression);
  if (facts.has(expression, kInitializes))
    return mentions(verb, "local") ? "local_init_op" : "init_op";
  if (facts.calls(expression, {"tf.train.Saver"})) return "saver";
  if (facts.calls(expression, {".get_next"})) return "next_element";
  if (facts.has(expression, kTrains)) return "train_op";
  if (const Node* variable = updated_by(facts, expression))
    return cat(verb.starts_with("assign") ? "assign_" : "update_", noun_for(*variable));
  if (const auto comprehension = as<Comprehension>(expression)) {
    const Node& item = comprehension->item;
    const std::string_view each = verb_of(item.is(NodeKind::kPair) ? item.last() : item);
    return cat(each.empty() ? "all" : each, "_ops");
  }

  const Node& statement = statement_of(expression);
  const Node* result = statement.children.empty() ? nullptr : statement.children.back();
  const bool is_all_that_is_run =
      result != nullptr && (expression.parent == result ||
                            (Call::matches(*result) && Call(*result).receiver == &expression));
  const std::string_view name = assigned_name(statement);
  if (is_all_that_is_run && !name.empty() && name != "_") return cat(name, "_op");
  if (verb.empty() && is_all_that_is_run && statement.is(NodeKind::kReturn))
    return scope_of(statement).text + "_op";
  if (verb.empty())
    return noun_for(expression) + (expression.is(NodeKind::kSubscript) ? "_slice" : "_op");
  for (const std::string_view prefix : {"reduce_", "get_", "build_", "make_", "compute_", "_"}) {
    if (verb.starts_with(prefix) && verb != prefix) return cat(verb.substr(prefix.size()), "_op");
  }
  return cat(verb, verb.ends_with("_op") ? "" : "_op");
}

}  // namespace graphloop::advice
