// Where each expression's value may have been made, and so what each call may call. It follows
// values through names, parameters, results, attributes and containers until nothing more arrives.
// All objects of one class count as one, and so do all calls of one function.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "advice/facts/flow.h"

namespace graphloop::advice {

/// The expression or definition that made a value. A parameter stands for whatever a caller that
/// cannot be seen may pass.
struct Source {
  const Node* node = nullptr;
  uint8_t depth = 0;    ///< 1 for an item of that value, or an object of that class.
  bool traced = false;  ///< It is a tf.function, or went into one, which makes tensors of arrays.

  bool operator==(const Source&) const = default;
  bool is_instance() const { return node->is(NodeKind::kClass) && depth == 1; }
  bool is_routine() const {
    return depth == 0 && (node->is(NodeKind::kFunction) || node->is(NodeKind::kLambda));
  }
};
using Sources = std::vector<Source>;

/// A call of `functools.reduce`, `itertools.accumulate` or `map`: each calls a function for every
/// item of a sequence.
struct ItemCall {
  enum Kind : uint8_t { kReduce, kAccumulate, kMap };

  Kind kind;
  const Node* function;  ///< Null for an `accumulate` that adds.
  Nodes sequences;
  const Node* start = nullptr;
};

class Values {
 public:
  Values(const Api& api, const Flow& flow);

  /// For a target or a parameter that is not also read, what it is given.
  const Sources& of(const Node& expression) const;
  /// What a definition binds, also where it is the target of `+=`.
  const Sources& given(const Node& definition) const;
  Sources items(const Sources& containers) const;
  /// `sources`, and all that can be reached through their items and, if `attributes`, those too.
  Sources deep(Sources sources, bool attributes) const;

  /// Of a call or an attribute. A call of the program's own function has none.
  Roles roles(const Node& node) const;
  /// Whether a call may go to something of which nothing is known.
  bool is_unresolved(const Node& call) const;
  /// The program's functions and lambdas that evaluating this one node may enter.
  const Nodes& callees(const Node& node) const;
  /// The nodes that may enter a function.
  const Nodes& callers(const Node& function) const;
  /// Whether it may also be called in ways that `callers` and their arguments do not show.
  bool is_open(const Node& function) const { return contains(open_, &function); }
  /// What a call of the parameter's function passes for it, or null if that is left to the default.
  const Node* argument_for(const Node& call, const Node& parameter) const;
  std::optional<ItemCall> item_call(const Node& node) const;
  /// The parameters that such a call passes to its function: for `map` one for each sequence, and
  /// else the result so far and the item. None, if the function does not take them plainly.
  Nodes item_parameters(const Node& call, const Source& function) const;
  /// The `tf.function` and `tf.function(...)` expressions that are applied to a function.
  const Nodes& tracers(const Node& function) const;

  /// Whether it is the `call` of a Keras layer or model, which Keras also runs without AutoGraph.
  bool is_layer_call(const Node& function) const;

  /// Every expression and `+=` of the program.
  const Nodes& expressions() const { return expressions_; }

 private:
  using Field = std::tuple<const Node*, uint8_t, std::string>;

  template <class T>
  void grow(std::vector<T>& list, const std::vector<T>& more);
  void grow(Roles& roles, Roles more);
  Sources field(const Source& object, std::string_view name) const;
  void store(const Sources& objects, const std::string& name, const Sources& values);
  void store_item(const Sources& containers, const Node* key, const Sources& values);
  Sources members(const Node& owner, std::string_view name, bool inherited_only = false) const;
  bool holds_items(const Node& node) const;
  size_t bound_parameters(const Node& call, const Node& function) const;

  void settle();
  void visit(const Node& node);
  void define(const Node& definition);
  void assign(const Node& target, const Sources& values);
  Sources iterated(const Sources& iterables) const;
  Sources unpack(const Sources& values, size_t position, size_t count) const;
  Sources evaluate(const Node& node);
  Sources read_attribute(const Node& node);
  Sources read_item(const Node& node);
  Sources call(const Node& node);
  Sources call_library(const Node& node, Roles roles);
  Sources enter(const Node& site, const Source& callee);
  bool pass_items(const Node& site, const Node& function);
  void hand_over(const Node& site, const Sources& values, bool opens);
  bool extends_keras(const Node& owner, int depth = 0) const;
  bool runs_layers(const Node& maker, Roles called) const;
  void enter_layers(const Node& site);
  Sources decorate(const Node& definition, const Node& decorator, const Sources& decorated);
  void declare_option(const Node& node);
  void open(const Node& function);

  const Api& api_;
  const Flow& flow_;
  Nodes expressions_;
  Nodes routines_;
  Nodes open_;
  Nodes run_by_models_;  ///< Layers' `call`, and the functions given to a layer or to `compile`.
  Nodes unresolved_;
  bool changed_ = false;
  std::unordered_map<const Node*, Sources> read_;
  std::unordered_map<const Node*, Sources> given_;  ///< To each definition.
  std::map<Field, Sources> heap_;
  std::unordered_map<const Node*, Roles> roles_;
  std::unordered_map<const Node*, Roles> families_;  ///< What its methods are taken to be.
  std::unordered_map<const Node*, Nodes> callees_;
  std::unordered_map<const Node*, Nodes> callers_;
  std::unordered_map<const Node*, Nodes> tracers_;
};

}  // namespace graphloop::advice
