// Follows values into calls and out of them: the program's own functions, and the libraries'.
#include "advice/facts/values_support.h"

namespace graphloop::advice {
namespace {

bool is_generator(const Node& function) {
  return has_any(function, [&](const Node& node) {
    return (node.is(NodeKind::kYield) || node.is(NodeKind::kYieldFrom)) &&
           &routine_of(node) == &function;
  });
}

}  // namespace

size_t Values::bound_parameters(const Node& call, const Node& function) const {
  if (function.is(NodeKind::kFunction) && is_decorated(function, "classmethod")) return 1;
  if (class_of_method(function) == nullptr) return 0;
  const Node* receiver = call.is(NodeKind::kCall) ? Call(call).receiver : nullptr;
  const bool is_unbound =
      receiver != nullptr && std::ranges::any_of(of(*receiver), [](const Source& source) {
        return source.node->is(NodeKind::kClass) && source.depth == 0;
      });
  return is_unbound ? 0 : 1;
}

const Node* Values::argument_for(const Node& call, const Node& parameter) const {
  const Node& function = *parameter.parent->parent;
  const NodeSpan all = Definition(function).parameters;
  const auto position = static_cast<size_t>(std::ranges::find(all, &parameter) - all.begin());
  const size_t bound = bound_parameters(call, function);
  if (position < bound) return Call(call).receiver;
  const bool by_position = parameter.parameter_kind() <= python::ParameterKind::kPositional;
  return Call(call).argument(by_position ? position - bound : Call::kKeywordOnly, parameter.text);
}

/// Notes that `site` calls a function, passes its arguments, and returns the result.
Sources Values::enter(const Node& site, const Source& callee) {
  const Node& function = *callee.node;
  grow(callees_[&site], {&function});
  grow(callers_[&function], {&site});
  const NodeSpan parameters = Definition(function).parameters;
  for (size_t i = bound_parameters(site, function);
       site.is(NodeKind::kCall) && i < parameters.size(); ++i) {
    const Node& parameter = *parameters[i];
    const Node* given = argument_for(site, parameter);
    const python::ParameterKind kind = parameter.parameter_kind();
    if (kind == python::ParameterKind::kVarPositional ||
        kind == python::ParameterKind::kVarKeyword || (given == nullptr && Call(site).unpacks())) {
      open(function);
    }
    if (given == nullptr) given = default_of(parameter);
    Sources passed = given != nullptr ? of(*given) : Sources{};
    for (Source& source : passed) source.traced |= callee.traced;
    grow(given_[&parameter], passed);
  }
  if (!is_generator(function)) return field({&function}, kResult);
  store_item({{&site}}, nullptr, field({&function}, kEveryItem));
  return {{&site}};
}

std::optional<ItemCall> Values::item_call(const Node& node) const {
  if (!Call::matches(node) || Call(node).unpacks() || Call(node).argument(0) == nullptr)
    return std::nullopt;
  const Call call(node);
  const std::string& symbol = api_.symbol(node);
  if (symbol == "itertools.accumulate") {
    const Node* start = call.argument(Call::kKeywordOnly, "initial");
    return ItemCall{ItemCall::kAccumulate, call.argument(1, "func"), {call.argument(0)}, start};
  }
  if (call.argument(1) == nullptr || call.argument(call.arguments.size() - 1) == nullptr)
    return std::nullopt;
  if (is_one_of(symbol, {"functools.reduce", "reduce"}))
    return ItemCall{ItemCall::kReduce, call.argument(0), {call.argument(1)}, call.argument(2)};
  if (symbol != "map") return std::nullopt;
  return ItemCall{ItemCall::kMap, call.argument(0),
                  Nodes(call.arguments.begin() + 1, call.arguments.end())};
}

Nodes Values::item_parameters(const Node& call, const Source& function) const {
  const std::optional<ItemCall> parts = item_call(call);
  if (!parts || parts->function == nullptr || !function.is_routine() || function.traced ||
      !Definition(*function.node).decorators.empty())
    return {};
  NodeSpan parameters = Definition(*function.node).parameters;
  if (class_of_method(*function.node) != nullptr) {
    if (!parts->function->is(NodeKind::kAttribute) ||
        !std::ranges::all_of(of(Access(*parts->function).object), &Source::is_instance))
      return {};
    parameters = parameters.subspan(1);
  }
  const size_t count = parts->kind == ItemCall::kMap ? parts->sequences.size() : 2;
  const bool are_plain = std::ranges::all_of(parameters, [](const Node* parameter) {
    return parameter->parameter_kind() <= python::ParameterKind::kPositional;
  });
  if (!are_plain || parameters.size() != count) return {};
  return {parameters.begin(), parameters.end()};
}

/// Gives the function of an ItemCall what it will be passed. False if that cannot be told.
bool Values::pass_items(const Node& site, const Node& function) {
  const std::optional<ItemCall> parts = item_call(site);
  if (!parts || parts->function != &function) return false;
  const Sources callees = of(function);
  if (std::ranges::any_of(callees,
                          [&](const Source& one) { return item_parameters(site, one).empty(); }))
    return false;
  for (const Source& callee : callees) {
    const Nodes parameters = item_parameters(site, callee);
    grow(callees_[&site], {callee.node});
    grow(callers_[callee.node], {&site});
    grow(open_, {callee.node});
    for (size_t i = 0; i < parts->sequences.size(); ++i) {
      const Node* parameter = parameters[parts->kind == ItemCall::kMap ? i : 1];
      grow(given_[parameter], iterated(of(*parts->sequences[i])));
    }
    if (parts->kind == ItemCall::kMap) continue;
    Sources state = field(callee, kResult);
    if (parts->start != nullptr) merge(state, of(*parts->start));
    // `accumulate` takes a start of None for no start.
    if (parts->start == nullptr || std::ranges::any_of(state, [](const Source& source) {
          return source.node->is(NodeKind::kNone);
        }))
      merge(state, iterated(of(*parts->sequences[0])));
    grow(given_[parameters[0]], state);
  }
  return true;
}

/// What a library or an operator is given, it may call: an object's special methods, a generator's
/// body, and if it `opens` them, functions.
void Values::hand_over(const Node& site, const Sources& values, bool opens) {
  for (const Source& value : Sources(values)) {
    Nodes entered;
    if (value.is_routine() && opens) entered = {value.node};
    if (value.depth == 0 && value.node->is(NodeKind::kCall)) {
      entered = callees(*value.node);
      std::erase_if(entered, [](const Node* one) { return !is_generator(*one); });
    }
    for (const Node* member : value.is_instance() ? body_of(*value.node).children : Nodes{}) {
      if (member->is(NodeKind::kFunction) && member->text.ends_with("__") &&
          !is_one_of(member->text, {"__init__", "__call__"})) {
        entered.push_back(member);
      }
    }
    for (const Node* function : entered) {
      grow(callees_[&site], {function});
      grow(callers_[function], {&site});
      if (!value.node->is(NodeKind::kCall)) open(*function);
    }
  }
}

/// Whether calling what this node made may run the program's own layers, losses or metrics.
bool Values::runs_layers(const Node& maker, Roles called) const {
  if (!Call::matches(maker))
    return (called & (kUsesModel | kSetsWeights)) != 0 && !maker.text.ends_with("_weights");
  const auto is_own = [](const Source& source) { return Definition::matches(*source.node); };
  return (roles(maker) & (kMakesModel | kLoadsModel)) != 0 ||
         ((roles(maker) & kSharesVariable) != 0 && api_.symbol(maker).starts_with("tf.keras.") &&
          std::ranges::any_of(Call(maker).arguments, [&](const Node* argument) {
            return std::ranges::any_of(deep(of(value_of(*argument)), false), is_own);
          }));
}

/// Which layers a model has is not followed, so it may have any but the one that calls it.
void Values::enter_layers(const Node& site) {
  for (const Node* function : Nodes(run_by_models_)) {
    if (within(site, *function)) continue;
    grow(callees_[&site], {function});
    grow(callers_[function], {&site});
  }
}

Sources Values::call(const Node& node) {
  Sources found;
  for (const Source& callee : Sources(of(Call(node).callee))) {
    if (callee.is_routine()) {
      merge(found, enter(node, callee));
    } else if (callee.node->is(NodeKind::kClass) && callee.depth < 2) {
      if (!callee.is_instance()) add_once(found, {callee.node, 1});
      Sources methods = members(*callee.node, callee.is_instance() ? "__call__" : "__init__");
      if (callee.is_instance() && methods.empty() && extends_keras(*callee.node))
        methods = members(*callee.node, "call");
      for (const Source& method : methods) {
        if (!method.is_routine() || class_of_method(*method.node) == nullptr) continue;
        grow(given_[Definition(*method.node).parameters[0]], {{callee.node, 1}});
        const Sources result = enter(node, method);
        if (callee.is_instance()) merge(found, result);
      }
      if (callee.is_instance() && methods.empty()) grow(unresolved_, {&node});
    } else {
      // A layer, or a method that the table lacks, is known by what made its object.
      const Roles family = or_empty(families_, callee.node);
      Roles known = roles(*callee.node);
      if (!api_.is_library(*callee.node)) {
        if (callee.node->is(NodeKind::kCall)) known &= kWraps | kTraces;
        known |= known == 0 ? family : family & (kTensorFlow | kNumPy | kGivesArray);
        if ((family & kTensorFlow) == 0 && roles(*callee.node) == 0 && known != 0)
          known |= kMutates;
        if ((family & kTensorFlow) != 0 && callee.node->is(NodeKind::kAttribute))
          known |= roles_on_tensorflow_object(api_.symbol(*callee.node));
        if (runs_layers(*callee.node, known)) enter_layers(node);
      }
      if (known == 0) grow(unresolved_, {&node});
      merge(found, call_library(node, known));
    }
  }
  return found;
}

Sources Values::call_library(const Node& node, Roles roles) {
  const Call call(node);
  const Sources itself = {{&node}};
  const std::string& symbol = api_.symbol(node);
  const bool is_method = call.receiver != nullptr && !api_.is_library(call.callee);
  const Node* subject = is_method ? call.receiver : call.argument(0, "func");
  grow(roles_[&node], roles);
  const bool loads = (roles & kTouchesNoFile) != 0 && (roles & kTensorFlow) != 0;
  const bool gives_data = (roles & (kRuns | kUsesModel | kGivesSizes | kGivesText)) != 0;
  grow(families_[&node], gives_data
                             ? ((roles & (kRuns | kUsesModel)) != 0 ? kNumPy | kGivesArray : 0)
                             : roles & kInherited & ~(is_method || loads ? Roles{kActs} : 0));
  if ((roles & kWraps) != 0 && subject != nullptr && !is_method) {
    Sources functions = of(*subject);
    for (Source& wrapped : functions) {
      wrapped.traced |= (roles & kTraces) != 0;
      // In `tf.function(jit_compile=True)(f)` it is the first call that has the options.
      if ((roles & kTraces) != 0 && wrapped.is_routine())
        grow(tracers_[wrapped.node], {Call::matches(call.callee) ? &call.callee : &node});
    }
    return functions;
  }
  if (symbol == ".add_argument" || mentions(symbol, ".DEFINE_")) declare_option(node);

  Sources picked =
      (roles & kPicks) != 0 && subject != nullptr && (is_method || call.only_argument())
          ? items(of(*subject))
          : Sources{};
  if ((roles & kHolds) != 0 && is_method) store_item(itself, nullptr, items(of(*subject)));
  for (const Node* argument : call.arguments) {
    const Sources given = of(value_of(*argument));
    const bool is_last = argument == call.arguments.back();
    if (!pass_items(node, value_of(*argument))) hand_over(node, given, true);
    if (symbol.starts_with("tf.keras.layers.") || (roles & kShapesModel) != 0) {
      for (const Source& source : deep(given, false)) {
        if (source.is_routine()) grow(run_by_models_, {source.node});
      }
    }
    if ((roles & kHolds) != 0)
      store_item(itself, nullptr, argument->is(NodeKind::kKeyword) ? given : items(given));
    if ((roles & kMutates) != 0 && is_method && is_last) {
      const bool spreads =
          is_one_of(symbol, {".extend", ".update"}) && !argument->is(NodeKind::kKeyword);
      store_item(of(*subject), nullptr, spreads ? items(given) : given);
    }
    if ((roles & kPicks) != 0 && call.arguments.size() > 1 && (!is_method || is_last))
      merge(picked, symbol == "next" && !is_last ? items(given) : given);
  }
  if (symbol == "sum" && subject != nullptr) {
    for (const Source& term : items(of(*subject)))
      grow(families_[&node], or_empty(families_, term.node));
  }
  // A template is an object of TensorFlow's, and a call of it is a call of its function.
  if (const Node* function = symbol == "tf.make_template" ? call.argument(1, "func_") : nullptr) {
    picked = itself;
    merge(picked, of(*function));
    return picked;
  }
  return (roles & kPicks) != 0 ? picked : itself;
}

/// A command-line option is an attribute of no object in particular. Its value is the default, or
/// else something that the declaration made.
void Values::declare_option(const Node& node) {
  const Call call(node);
  std::string name;
  for (const Node* argument : call.arguments) {
    const Node& given = value_of(*argument);
    const bool names = argument->is(NodeKind::kKeyword)
                           ? argument->text == "dest"
                           : name.empty() || (name.size() == 1 && given.text.starts_with("--"));
    if (names && given.is(NodeKind::kStr))
      name = given.text.substr(std::min(given.text.size(), given.text.find_first_not_of('-')));
  }
  std::ranges::replace(name, '-', '_');
  store({{}}, name, {{&node}});
  if (const Node* fallback = call.argument(Call::kKeywordOnly, "default"))
    store({{}}, name, of(*fallback));
}

}  // namespace graphloop::advice
