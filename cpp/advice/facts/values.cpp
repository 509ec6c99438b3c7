#include "advice/facts/values.h"

#include <ranges>

#include "advice/facts/values_support.h"

namespace graphloop::advice {
namespace {

constexpr uint8_t kDeepestItem = 3;

}  // namespace

void Values::grow(Roles& roles, Roles more) {
  changed_ |= (more & ~roles) != 0;
  roles |= more;
}

// What is still without a value once all has settled comes from somewhere that cannot be seen.
Values::Values(const Api& api, const Flow& flow) : api_(api), flow_(flow) {
  for (const Api::Unit& unit : api.units()) {
    python::walk(*unit.file->root, [&](const Node& node) {
      if (node.is_expression() || node.is(NodeKind::kAugAssign)) expressions_.push_back(&node);
      if (node.is(NodeKind::kFunction) || node.is(NodeKind::kLambda)) routines_.push_back(&node);
      return true;
    });
  }
  settle();
  for (const Node* routine : routines_) {
    if (callers(*routine).empty()) open(*routine);
  }
  settle();
  for (const Node* node : expressions_) {
    if (!node->is(NodeKind::kSubscript) && is_read(*node) && of(*node).empty())
      read_[node] = {{node}};
  }
  settle();
}

void Values::settle() {
  do {
    changed_ = false;
    for (const Api::Unit& unit : api_.units()) visit(*unit.file->root);
  } while (changed_);
}

const Sources& Values::of(const Node& expression) const {
  const bool is_given = expression.is(NodeKind::kParameter) || !is_read(expression);
  return or_empty(is_given ? given_ : read_, &expression);
}

const Sources& Values::given(const Node& definition) const { return or_empty(given_, &definition); }
Roles Values::roles(const Node& node) const { return or_empty(roles_, &node); }
const Nodes& Values::callees(const Node& node) const { return or_empty(callees_, &node); }
const Nodes& Values::callers(const Node& function) const { return or_empty(callers_, &function); }
const Nodes& Values::tracers(const Node& function) const { return or_empty(tracers_, &function); }

bool Values::is_unresolved(const Node& call) const {
  return contains(unresolved_, &call) && roles(call) == 0;
}

Sources Values::field(const Source& object, std::string_view name) const {
  Sources found = or_empty(heap_, {object.node, object.depth, std::string(name)});
  for (Source& source : found) source.traced |= object.traced && !object.is_instance();
  return found;
}

void Values::store(const Sources& objects, const std::string& name, const Sources& values) {
  for (const Source& object : objects) grow(heap_[{object.node, object.depth, name}], values);
}

void Values::store_item(const Sources& containers, const Node* key, const Sources& values) {
  store(containers, kEveryItem, values);
  store(containers, key != nullptr && key->is(NodeKind::kStr) ? "[" + key->text : kAnyKey, values);
  if (key != nullptr) store(containers, kKeys, of(*key));
}

/// Whether the heap has all the items of what the node makes.
bool Values::holds_items(const Node& node) const {
  return (node.kind >= NodeKind::kTuple && node.kind <= NodeKind::kDict) ||
         is_comprehension(node) ||
         (node.is(NodeKind::kCall) && ((roles(node) & kHolds) != 0 || roles(node) == 0) &&
          !is_unresolved(node) && (Call(node).receiver == nullptr || roles(node) == 0));
}

Sources Values::items(const Sources& containers) const {
  Sources found;
  for (const Source& container : containers) {
    merge(found, field(container, kEveryItem));
    if (container.depth > 0 || !holds_items(*container.node)) {
      const uint8_t depth = std::min<uint8_t>(container.depth + 1, kDeepestItem);
      if (!container.node->is(NodeKind::kClass) || depth > 1)
        add_once(found, {container.node, depth, container.traced});
    }
  }
  return found;
}

Sources Values::deep(Sources sources, bool attributes) const {
  for (size_t i = 0; i < sources.size(); ++i) {
    const Source object = sources[i];
    for (auto entry = heap_.lower_bound({object.node, object.depth, ""});
         entry != heap_.end() && std::get<0>(entry->first) == object.node &&
         std::get<1>(entry->first) == object.depth;
         ++entry) {
      const std::string& name = std::get<2>(entry->first);
      if (name == kEveryItem || (attributes && name != kResult)) merge(sources, entry->second);
    }
  }
  return sources;
}

Sources Values::members(const Node& owner, std::string_view name, bool inherited_only) const {
  Sources found;
  Nodes classes = {&owner};
  for (size_t i = 0; i < classes.size() && found.empty(); ++i) {
    const Node& next = *classes[i];
    if (i > 0 || !inherited_only) {
      for (const Node* binding : api_.unit_of(next).symbols.bindings(next, name))
        merge(found, or_empty(given_, binding));
      merge(found, field({&next}, name));
    }
    for (const Node* base : Definition(next).parameters) {
      for (const Source& source : of(*base)) {
        if (source.node->is(NodeKind::kClass)) add_once(classes, source.node);
      }
    }
  }
  return found;
}

void Values::open(const Node& function) {
  grow(open_, {&function});
  for (const Node* parameter : Definition(function).parameters) {
    if (parameter->text != self_of(function)) grow(given_[parameter], {{parameter}});
  }
}

void Values::visit(const Node& node) {
  using enum NodeKind;
  for (const Node* child : node.children) {
    if (child != nullptr) visit(*child);
  }
  if ((node.is_expression() && is_read(node)) || node.is(kAugAssign))
    grow(read_[&node], evaluate(node));
  if (node.is(kFunction) || node.is(kClass) || node.is(kLambda)) define(node);

  const Source result{&routine_of(node)};
  if (node.is(kAssign) || node.is(kNamed) || (node.is(kAnnAssign) && Assignment::matches(node))) {
    for (size_t i = 0; i + 1 < node.size(); ++i) assign(node[i], of(node.last()));
  } else if (node.is(kAugAssign)) {
    assign(Assignment(node).target, of(node));
  } else if (const auto loop = as<For>(node)) {
    assign(loop->target, iterated(of(loop->iterable)));
    hand_over(loop->iterable, of(loop->iterable), false);
  } else if (const auto item = as<WithItem>(node)) {
    if (item->target != nullptr) assign(*item->target, of(item->manager));
    hand_over(item->manager, of(item->manager), false);
  } else if (node.is(kReturn) && node.children[0] != nullptr) {
    store({result}, kResult, of(operand_of(node)));
  } else if ((node.is(kYield) || node.is(kYieldFrom)) && node.children[0] != nullptr) {
    const Sources& given = of(operand_of(node));
    store({result}, kEveryItem, node.is(kYield) ? given : items(given));
  }
}

void Values::define(const Node& definition) {
  const Definition parts(definition);
  const bool is_traced = std::ranges::any_of(parts.decorators, [&](const Node* decorator) {
    return (api_.roles(*decorator) & kTraces) != 0;
  });
  grow(given_[&definition], {{&definition, 0, is_traced}});
  if (definition.is(NodeKind::kLambda)) store({{&definition}}, kResult, of(parts.body));
  if (definition.is(NodeKind::kClass)) return;
  if (const Node* owner = class_of_method(definition))
    grow(given_[parts.parameters[0]], {{owner, 1}});
  if (is_layer_call(definition)) {
    open(definition);
    grow(run_by_models_, {&definition});
  }
  Sources decorated = {{&definition, 0, is_traced}};
  for (const Node* decorator : std::views::reverse(parts.decorators)) {
    const Roles applied = api_.roles(*decorator);
    if ((applied & kTraces) != 0) grow(tracers_[&definition], {decorator});
    if ((applied & kWraps) != 0) continue;
    open(definition);
    merge(decorated, decorate(definition, *decorator, decorated));
    grow(given_[&definition], decorated);
  }
}

/// Passes what has been decorated so far to a decorator of the program's own.
Sources Values::decorate(const Node& definition, const Node& decorator, const Sources& decorated) {
  Sources results;
  for (const Source& source : Sources(of(decorator))) {
    if (!source.is_routine()) continue;
    merge(results, field(source, kResult));
    const NodeSpan parameters = Definition(*source.node).parameters;
    if (parameters.size() != 1 || class_of_method(*source.node) != nullptr ||
        parameters[0]->parameter_kind() > python::ParameterKind::kPositional) {
      open(*source.node);
      continue;
    }
    grow(callers_[source.node], {&definition});
    grow(given_[parameters[0]], decorated);
  }
  return results;
}

bool Values::extends_keras(const Node& owner, int depth) const {
  constexpr int kDeepestBase = 8;
  return std::ranges::any_of(Definition(owner).parameters, [&](const Node* base) {
    return api_.symbol(*base).starts_with("tf.keras.") ||
           (depth < kDeepestBase && std::ranges::any_of(
                                        of(*base),
                                        [&](const Source& source) {
                                          return source.node->is(NodeKind::kClass) &&
                                                 extends_keras(*source.node, depth + 1);
                                        }));
  });
}

bool Values::is_layer_call(const Node& function) const {
  const Node* owner = function.text == "call" ? class_of_method(function) : nullptr;
  return owner != nullptr && extends_keras(*owner);
}

/// What a loop over them gives: their items, or a dict's keys.
Sources Values::iterated(const Sources& iterables) const {
  Sources each;
  for (const Source& source : iterables) {
    const bool is_dict = source.node->is(NodeKind::kDict) || source.node->is(NodeKind::kDictComp);
    merge(each, is_dict ? field(source, kKeys) : items({source}));
  }
  return each;
}

Sources Values::unpack(const Sources& values, size_t position, size_t count) const {
  Sources found;
  for (const Source& value : values) {
    const Node& node = *value.node;
    const std::string_view maker =
        node.is(NodeKind::kCall) && value.depth == 1 ? api_.symbol(node) : std::string_view();
    const Node* zipped = maker == "zip" ? Call(node).argument(position) : nullptr;
    if (value.depth == 0 && node.is(NodeKind::kTuple) && node.size() == count &&
        !has_kind(node, {NodeKind::kStarred})) {
      merge(found, of(node[position]));
    } else if (zipped != nullptr) {
      merge(found, items(of(*zipped)));
    } else if (maker == "enumerate" && Call(node).argument(0) != nullptr) {
      merge(found, position == 0 ? Sources{{&node, 2}} : items(of(*Call(node).argument(0))));
    } else if (maker == ".items") {
      for (const Source& dict : of(*Call(node).receiver))
        merge(found, position == 0 ? field(dict, kKeys) : items({dict}));
    } else {
      merge(found, items({value}));
    }
  }
  return found;
}

void Values::assign(const Node& target, const Sources& values) {
  if (is_sequence_display(target)) {
    for (size_t i = 0; i < target.size(); ++i) assign(target[i], unpack(values, i, target.size()));
    return;
  }
  if (target.is(NodeKind::kStarred)) return assign(operand_of(target), {{&target}});
  grow(given_[&target], values);
  const auto access = as<Access>(target);
  if (!access) return;
  if (access->index != nullptr) {
    const bool is_slice = access->index->is(NodeKind::kSlice);
    return store_item(of(access->object), access->index, is_slice ? items(values) : values);
  }
  store(of(access->object), target.text, values);
  for (const Node* binding : api_.imported(target)) grow(given_[binding], values);
}

Sources Values::evaluate(const Node& node) {
  using enum NodeKind;
  Sources itself = {{&node}};
  Sources found;
  if (node.is(kName) || node.is(kAttribute)) {
    const bool is_flag = api_.is_library(node) && mentions(api_.symbol(node), "FLAGS.");
    if (is_flag) return field({}, node.text);
    if (api_.is_library(node)) return roles_[&node] = api_.roles(node), itself;
    NodeSpan definitions = api_.imported(node);
    if (definitions.empty() && node.is(kAttribute)) return read_attribute(node);
    if (definitions.empty()) definitions = flow_.reaching(node).definitions;
    for (const Node* definition : definitions) merge(found, or_empty(given_, definition));
    return found;
  }
  if (node.is(kSubscript)) return read_item(node);
  if (node.is(kCall)) return call(node);
  if (node.is(kConditional) || node.is(kAnd) || node.is(kOr) || node.is(kNamed)) {
    const size_t first = node.is(kAnd) || node.is(kOr) ? 0 : 1;
    for (size_t i = first; i < node.size(); ++i) merge(found, of(node[i]));
    return found;
  }
  const NodeSpan parts = NodeSpan(node.children).first(is_comprehension(node) ? 1 : node.size());
  for (const Node* part : parts) {
    if (part == nullptr || node.is(kLambda)) continue;
    if (part->is(kPair)) {
      store_item(itself, part->children[0], of(part->last()));
    } else if (part->is(kStarred) || part->is(kDoubleStarred)) {
      store_item(itself, nullptr, items(of(operand_of(*part))));
    } else if (holds_items(node)) {
      store_item(itself, nullptr, of(*part));
    } else if (Arithmetic::matches(node) || node.is(kUnary) || node.is(kCompare)) {
      hand_over(node, of(*part), false);
      for (const Source& operand : of(*part)) {
        grow(families_[&node], or_empty(families_, operand.node));
        store_item(itself, nullptr, field(operand, kEveryItem));
      }
    }
  }
  if (!node.is(kAugAssign)) return itself;
  // A list grows in place.
  for (const Source& source : of(Assignment(node).target)) {
    if (source.depth == 0 && holds_items(*source.node))
      store_item({source}, nullptr, items(of(Assignment(node).value)));
  }
  return itself;
}

Sources Values::read_attribute(const Node& node) {
  Sources found;
  for (const Source& object : Sources(of(Access(node).object))) {
    const std::string_view maker =
        object.node->is(NodeKind::kCall) ? api_.symbol(*object.node) : std::string_view();
    const Node& method = scope_of(*object.node);
    const bool is_super = maker == "super" && class_of_method(method) != nullptr;
    merge(found, field(object, node.text));
    if (maker == ".parse_args" || maker == ".parse_known_args") {
      merge(found, field({}, node.text));
    } else if (object.node->is(NodeKind::kClass) || is_super) {
      const Node& owner = is_super ? *class_of_method(method) : *object.node;
      for (const Source& member : members(owner, node.text, is_super)) {
        const bool is_method = member.is_routine() && class_of_method(*member.node) != nullptr;
        if (is_method && (is_super || object.is_instance())) {
          grow(given_[Definition(*member.node).parameters[0]],
               is_super ? of(*Definition(method).parameters[0]) : Sources{{object.node, 1}});
        }
        const bool is_property = is_method && is_decorated(*member.node, "property");
        merge(found, is_property ? enter(node, member) : Sources{member});
      }
    } else {
      add_once(found, {&node});
      grow(families_[&node], or_empty(families_, object.node));
      grow(roles_[&node], api_.roles(node));
    }
  }
  return found;
}

Sources Values::read_item(const Node& node) {
  const Node& index = *Access(node).index;
  const Sources containers = of(Access(node).object);
  hand_over(node, containers, false);
  Sources found;
  for (const Source& container : containers) {
    const Node& maker = *container.node;
    const double position = number_of(index).value_or(-1);
    grow(families_[&node], or_empty(families_, &maker));
    if (index.is(NodeKind::kSlice)) {
      store_item({{&node}}, nullptr, field(container, kEveryItem));
    } else if (position >= 0 && (maker.is(NodeKind::kTuple) || container.depth == 1) &&
               container.depth < 2 &&
               (maker.is(NodeKind::kCall) || position < static_cast<double>(maker.size()))) {
      merge(found, unpack({container}, static_cast<size_t>(position), maker.size()));
      continue;
    } else if (index.is(NodeKind::kStr)) {
      merge(found, field(container, "[" + index.text));
      merge(found, field(container, kAnyKey));
    } else {
      merge(found, field(container, kEveryItem));
    }
    if (index.is(NodeKind::kSlice) || container.depth > 0 || !holds_items(maker))
      add_once(found, {&node, 0, container.traced});
  }
  return found;
}

}  // namespace graphloop::advice
