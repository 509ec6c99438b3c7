#include "advice/facts/effects.h"

#include <unordered_set>

namespace graphloop::advice {
namespace {

using EffectKind = Effect::Kind;

bool is_routine(const Node& node) {
  return node.is(NodeKind::kFunction) || node.is(NodeKind::kLambda);
}

/// Whether the node is the object of an attribute, or of an item with a key that is written out.
const Node* literal_key(const Node& object) {
  const auto access = as<Access>(*object.parent);
  const bool has_key = access && &access->object == &object && access->index != nullptr &&
                       access->index->is(NodeKind::kStr);
  return has_key ? access->index : nullptr;
}

/// Whether it is a local name for a list or a dict that was written out in the same function.
bool is_new_container(const Flow& flow, const Node& subject) {
  if (!subject.is(NodeKind::kName)) return false;
  const Nodes& definitions = flow.reaching(subject).definitions;
  return !definitions.empty() && std::ranges::all_of(definitions, [&](const Node* one) {
    const Node* value = one->is(NodeKind::kName) ? assigned_value(*one) : nullptr;
    return value != nullptr && (value->is(NodeKind::kList) || value->is(NodeKind::kDict)) &&
           &routine_of(*one) == &routine_of(subject) && is_routine(routine_of(subject));
  });
}

}  // namespace

Effects::Effects(const Api& api, const Flow& flow, const Values& values, const Types& types)
    : api_(api), flow_(flow), values_(values), types_(types) {
  for (const Api::Unit& unit : api.units()) {
    python::walk(*unit.file->root, [&](const Node& node) {
      if (node.parent != nullptr) add_effects(node);
      return !node.is(NodeKind::kAlias);
    });
  }
}

void Effects::add_effects(const Node& node) {
  const auto add = [&](EffectKind kind, const Node* subject = nullptr) {
    effects_.push_back({kind, &node, subject});
  };
  const bool defines = node.is(NodeKind::kFunction) || node.is(NodeKind::kClass);
  if (defines || node.is(NodeKind::kAlias) || (node.is(NodeKind::kName) && is_target(node)))
    add(EffectKind::kRebinds);
  if (Access::matches(node) && is_target(node)) {
    const Access access(node);
    add(access.index != nullptr ? EffectKind::kMutates : EffectKind::kStores, &access.object);
  }
  if (node.is(NodeKind::kAugAssign) &&
      (types_.kinds(Assignment(node).target) & is::kMutable & ~is::kUnknown) != 0) {
    add(EffectKind::kMutates, &Assignment(node).target);
  }
  if (node.is(NodeKind::kPrint)) add(EffectKind::kActs);
  if (const auto loop = as<For>(node)) {
    // Going over an iterator uses it up.
    for (const Source& source : values_.of(loop->iterable)) {
      const Node& maker = *source.node;
      const bool is_iterator =
          maker.is(NodeKind::kGenerator) ||
          (Call::matches(maker) && (values_.roles(maker) == 0 ||
                                    is_one_of(api_.symbol(maker), {"iter", "zip", "map", "open"})));
      if (is_iterator && source.depth == 0) add(EffectKind::kMutates, &loop->iterable);
    }
  }
  const Roles roles = values_.roles(node);
  if (node.is(NodeKind::kAttribute) && (roles & kReflects) != 0) add(EffectKind::kUnknown);
  const auto call = as<Call>(node);
  if (!call) return;
  if (values_.is_unresolved(node) || (roles & kReflects) != 0) add(EffectKind::kUnknown);
  if ((roles & kActs) != 0 && (roles & kPure) == 0) add(EffectKind::kActs);
  const Node* subject = api_.is_library(call->callee) ? call->argument(0) : call->receiver;
  if ((roles & kMutates) != 0 && subject != nullptr) add(EffectKind::kMutates, subject);
  if (const Node* out = output_of(node)) add(EffectKind::kMutates, out);
}

/// The array that a call writes its result into, or null.
const Node* Effects::output_of(const Node& node) const {
  const Call call(node);
  if (const Node* out = call.argument(Call::kKeywordOnly, "out")) return out;
  const std::string& symbol = api_.symbol(node);
  if (!symbol.starts_with("np.") || call.arguments.size() < 2 ||
      (values_.roles(node) & (kActs | kMutates)) != 0)
    return nullptr;
  // NumPy takes it last among the positional arguments. A call whose result is dropped has one.
  const size_t inputs =
      symbol == "np.clip" ? 3
      : is_one_of(symbol, {"np.add", "np.subtract", "np.multiply", "np.divide", "np.power",
                           "np.minimum", "np.maximum", "np.dot", "np.matmul"})
          ? 2
      : (values_.roles(node) & kElementwise) != 0 ? 1
      : node.parent->is(NodeKind::kExpression)    ? call.arguments.size() - 1
                                                  : Call::kKeywordOnly;
  return call.argument(inputs);
}

const Effects::Extent& Effects::extent(const Node& code) const {
  const auto [entry, is_new] = extents_.try_emplace(&code);
  Extent& extent = entry->second;
  if (!is_new) return extent;
  const auto add = [&](const Node& root) {
    python::walk(root, [&](const Node& node) {
      if (&node != &root && is_routine(*node.parent) && &node == &Definition(*node.parent).body)
        return false;
      extent.nodes.push_back(&node);
      for (const Node* callee : values_.callees(node)) add_once(extent.routines, callee);
      return true;
    });
  };
  code.is(NodeKind::kFunction) ? extent.routines.push_back(&code) : add(code);
  for (size_t i = 0; i < extent.routines.size(); ++i) add(Definition(*extent.routines[i]).body);
  return extent;
}

bool Effects::reaches(const Node& code, const Node& node) const {
  const Node& routine = routine_of(node);
  return contains(extent(code).routines, &routine) ||
         (within(node, code) && &routine == &routine_of(code) && !code.is(NodeKind::kFunction));
}

const Node* Effects::find(const Node& code, Roles roles) const {
  for (const Node* node : reach(code)) {
    if ((values_.roles(*node) & roles) != 0 && !is_callee(*node)) return node;
  }
  return nullptr;
}

Nodes Effects::everywhere(Roles roles) const {
  Nodes found;
  for (const Node* node : values_.expressions()) {
    const bool is_part = node->parent->is(NodeKind::kAttribute) && api_.is_library(*node->parent);
    if ((values_.roles(*node) & roles) != 0 && !is_callee(*node) && !is_part) found.push_back(node);
  }
  return found;
}

/// Adds what each may be a view or a part of.
Sources Effects::aliases(Sources sources) const {
  for (size_t i = 0; i < sources.size(); ++i) {
    const Source source{sources[i].node, sources[i].depth};
    sources[i] = source;
    const Node& node = *source.node;
    if (source.depth > 0 && !node.is(NodeKind::kClass)) add_once(sources, {&node});
    const Node* base = nullptr;
    if (Access::matches(node) && !api_.is_library(node)) base = &Access(node).object;
    if (node.is(NodeKind::kAugAssign)) base = &Assignment(node).target;
    if (const auto call = as<Call>(node)) {
      const bool views = (values_.roles(node) & kViews) != 0 ||
                         call->argument(Call::kKeywordOnly, "copy") != nullptr;
      base = !views                          ? output_of(node)
             : api_.is_library(call->callee) ? call->argument(0)
                                             : call->receiver;
    }
    for (const Source& more : base != nullptr ? values_.of(*base) : Sources{}) {
      if ((types_.kinds({more}) & is::kMutable) != 0) add_once(sources, {more.node, more.depth});
    }
  }
  return sources;
}

bool Effects::overlap(const Sources& a, const Sources& b) const {
  // What an unseen caller passes may be any object.
  const auto meets_unseen = [&](const Sources& one, const Sources& other) {
    return (types_.kinds(other) & is::kMutable) != 0 &&
           std::ranges::any_of(
               one, [](const Source& source) { return source.node->is(NodeKind::kParameter); });
  };
  const Sources first = aliases(a);
  const Sources second = aliases(b);
  return meets_unseen(first, second) || meets_unseen(second, first) ||
         std::ranges::any_of(first, [&](const Source& source) {
           return contains(second, source) && !api_.is_library(*source.node) &&
                  (types_.kinds({source}) & (is::kMutable | is::kTensor)) != 0;
         });
}

bool Effects::is_private(const Effect& effect, const Node& code) const {
  if (effect.kind == EffectKind::kRebinds) {
    const Node& owner = api_.owner(*effect.at);
    return contains(extent(code).routines, is_comprehension(owner) ? &routine_of(owner) : &owner) ||
           (within(owner, code) && (&owner != &code || is_comprehension(code)));
  }
  if (effect.subject == nullptr) return false;
  const Node& routine = routine_of(*effect.at);
  if (routine.text == "__init__" && &routine != &code && is_name(*effect.subject, self_of(routine)))
    return reaches(code, *effect.at);
  const Sources objects = aliases(values_.of(*effect.subject));
  return std::ranges::all_of(objects, [&](const Source& object) {
    return object.node->is_expression() && !api_.is_library(*object.node) &&
           reaches(code, *object.node);
  });
}

std::vector<const Effect*> Effects::of(const Node& code) const {
  std::vector<const Effect*> found;
  for (const Effect& effect : effects_) {
    if (!reaches(code, *effect.at) || is_private(effect, code)) continue;
    const bool is_own_name = effect.kind == EffectKind::kRebinds && within(*effect.at, code) &&
                             &api_.owner(*effect.at) == &scope_of(*effect.at);
    if (!is_own_name) found.push_back(&effect);
  }
  return found;
}

bool Effects::touches(const Effect& effect, const Node& read) const {
  const Node& at = *effect.at;
  const Sources& value = values_.of(read);
  switch (effect.kind) {
    case EffectKind::kRebinds:
      if (std::ranges::count(api_.imported(read), &at) > 0) return true;
      return read.is(NodeKind::kName) && python::bound_name(at) == read.text &&
             &api_.owner(at) == &api_.owner(read);
    case EffectKind::kStores:
      // A library's object, such as a model, may read the attributes of any other when it is
      // called.
      if (is_callee(read) && !api_.is_library(read) && values_.callees(*read.parent).empty() &&
          (types_.kinds(value) & is::kTensor) != 0 && !api_.is_library(at) &&
          !std::ranges::all_of(values_.of(*effect.subject), &Source::is_instance))
        return true;
      if (read.text != at.text || (!read.is(NodeKind::kAttribute) && !read.is(NodeKind::kName)))
        return false;
      if (const NodeSpan global = api_.imported(at); !global.empty())
        return global.data() == api_.imported(read).data() ||
               (read.is(NodeKind::kName) && global.data() == api_.bindings(read).data());
      return read.is(NodeKind::kAttribute) &&
             (api_.is_library(at) || (types_.kinds(*effect.subject) & is::kObject) != 0 ||
              overlap(values_.of(*effect.subject), values_.of(Access(read).object)));
    case EffectKind::kMutates: {
      const Node* key = literal_key(read);
      const Node* their_key = literal_key(*effect.subject);
      Sources changed = values_.of(*effect.subject);
      // What an unknown call made, such as a named tuple, may hold its arguments.
      const Node* root = Access::matches(*effect.subject) ? root_of(*effect.subject) : nullptr;
      for (const Source& holder : root != nullptr ? values_.of(*root) : Sources{}) {
        if (!Call::matches(*holder.node) || !values_.is_unresolved(*holder.node)) continue;
        for (const Node* argument : Call(*holder.node).arguments) {
          for (const Source& source : values_.of(value_of(*argument))) add_once(changed, source);
        }
      }
      if (key != nullptr && their_key != nullptr && key->text != their_key->text) return false;
      const Sources seen = key != nullptr ? value : values_.deep(value, false);
      if (!is_new_container(flow_, *effect.subject)) return overlap(changed, seen);
      // What the function's caller passed is older than a list that this very call made.
      return std::ranges::any_of(aliases(seen), [&](const Source& source) {
        const bool is_unseen = source.node->is(NodeKind::kParameter);
        return is_unseen ? source.node->parent->parent != &routine_of(at)
                         : contains(changed, source);
      });
    }
    case EffectKind::kActs: return false;
    case EffectKind::kUnknown: break;
  }
  const auto call = as<Call>(at);
  const bool is_foreign = call && (values_.roles(at) & kReflects) == 0 &&
                          (api_.is_library(call->callee) || call->receiver != nullptr);
  if (!is_foreign) {
    return !read.is(NodeKind::kName) || api_.owner(read).is(NodeKind::kModule) ||
           (types_.kinds(value) & is::kMutable) != 0;
  }
  // Code of others can change only what it is given.
  Sources given = call->receiver != nullptr ? values_.of(*call->receiver) : Sources{};
  for (const Node* argument : call->arguments) {
    for (const Source& source : values_.of(value_of(*argument))) add_once(given, source);
  }
  const auto is_tensor = [&](const Source& one) { return types_.kinds({one}) == is::kTensor; };
  std::erase_if(given, is_tensor);
  given = values_.deep(given, true);
  std::erase_if(given, is_tensor);
  return overlap(given, values_.deep(value, false));
}

std::optional<Change> Effects::change(const Node& code,
                                      const std::function<bool(const Change&)>& counts) const {
  for (const Node* read : reach(code)) {
    const bool is_place = read->is(NodeKind::kName) || Access::matches(*read);
    if (!is_place || !is_read(*read)) continue;
    // A name may stand for one of a library's functions now, and for another later.
    const bool has_choices = read->is(NodeKind::kName) && api_.bindings(*read).size() > 1;
    if (api_.is_library(*read) && is_callee(*read) && !has_choices) continue;
    for (const Effect& effect : effects_) {
      if (effect.kind == EffectKind::kUnknown && api_.is_library(*read)) continue;
      if (touches(effect, *read) && !is_private(effect, code) && counts({read, &effect}))
        return Change{read, &effect};
    }
  }
  return std::nullopt;
}

bool Effects::comes_between(const Effect& effect, const Node& from, const Node& to) const {
  const Node& at = *effect.at;
  // What a constructor stores when it is called again, it stores in another object.
  const Node& routine = routine_of(at);
  const bool constructs = routine.text == "__init__" && effect.subject != nullptr &&
                          is_name(*effect.subject, self_of(routine)) && !reaches(routine, to) &&
                          (&from == &to || within(from, routine));
  return !constructs && may_follow(from, at) && may_follow(at, to);
}

bool Effects::is_mutated(const Source& source) const {
  return std::ranges::any_of(effects_, [&](const Effect& effect) {
    return effect.kind == EffectKind::kMutates &&
           contains(values_.of(*effect.subject), {source.node, source.depth});
  });
}

Nodes Effects::sites(const Node& node) const {
  Nodes found = {&node};
  for (size_t i = 0; i < found.size(); ++i) {
    for (const Node* caller : values_.callers(routine_of(*found[i]))) add_once(found, caller);
  }
  return found;
}

bool Effects::may_follow(const Node& earlier, const Node& later) const {
  const Nodes befores = sites(earlier);
  const Nodes afters = sites(later);
  // A function that nothing is seen to call may be called at any time once its module has run.
  const auto is_unseen = [&](const Node* site) {
    return is_routine(routine_of(*site)) && values_.callers(routine_of(*site)).empty();
  };
  if (std::ranges::any_of(afters, is_unseen)) return true;
  for (const Node* before : befores) {
    for (const Node* after : afters) {
      const Node& first = scope_of(*before);
      const Node& second = scope_of(*after);
      if (&first == &second) {
        // A library may call what it was given any number of times.
        const bool repeats = before == after && before != &earlier && values_.roles(*before) != 0;
        if (repeats || flow_.leads_to(*before, *after)) return true;
      } else if (first.is(NodeKind::kModule) && second.is(NodeKind::kModule)) {
        // A module's importers go on after it. The program itself starts with its imports.
        const Api::Unit& earlier_unit = api_.unit_of(first);
        if (api_.unit_of(second).is_outside() ||
            (earlier_unit.file->id != 0 && !earlier_unit.is_outside()))
          return true;
      }
    }
  }
  return false;
}

bool Effects::is_reentered(const Node& statement) const {
  const Node& routine = routine_of(statement);
  for (const Node* outer = statement.parent; outer != &routine; outer = outer->parent) {
    if (is_loop_statement(*outer)) return true;
  }
  const Nodes& callers = values_.callers(routine);
  return is_routine(routine) && (callers.size() != 1 || may_follow(*callers[0], *callers[0]));
}

const Node* Effects::derived_from(const Node& expression, const NodeTest& test) const {
  Nodes pending = {&expression};
  std::unordered_set<const Node*> seen;
  while (!pending.empty()) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (!seen.insert(&node).second || node.is(NodeKind::kClass)) continue;
    if (test(node)) return &node;
    for (const Node* child : node.children) {
      if (child != nullptr && !node.is(NodeKind::kFunction)) pending.push_back(child);
    }
    if (!node.is_expression()) continue;
    for (const Source& source : values_.deep(values_.of(node), false))
      pending.push_back(source.node);
    for (const Node* definition :
         node.is(NodeKind::kName) ? flow_.reaching(node).definitions : Nodes{}) {
      if (definition->is(NodeKind::kName) && assigned_value(*definition) != nullptr)
        pending.push_back(assigned_value(*definition));
      for (const Node* call : definition->is(NodeKind::kParameter)
                                  ? values_.callers(*definition->parent->parent)
                                  : Nodes{}) {
        if (const Node* given =
                Call::matches(*call) ? values_.argument_for(*call, *definition) : nullptr)
          pending.push_back(given);
      }
    }
    for (const Node* callee : values_.roles(node) != 0 ? values_.callees(node) : Nodes{})
      pending.push_back(&Definition(*callee).body);
  }
  return nullptr;
}

}  // namespace graphloop::advice
