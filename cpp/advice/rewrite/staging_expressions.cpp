// Stages expressions, and follows calls into the program's helpers.
#include "advice/rewrite/dtypes.h"
#include "advice/rewrite/rows.h"
#include "advice/rewrite/staging.h"

namespace graphloop::advice {
namespace {

constexpr size_t kDeepestInlining = 8;
constexpr int64_t kMostKeys = 32;

bool any_holds(const StagedList& values, Staged::Kind kind) {
  return std::ranges::any_of(values, [&](const Staged& value) { return value.holds(kind); });
}

/// `zip(*pairs)`: a list for each place in the items.
Staged unzipped(const Staged& each) {
  StagedList lists;
  for (const Staged& item : each.items[0].items)
    lists.push_back(
        {Staged::kEach, cat("[", item.code, "]"), each.data, nullptr, 0, 0, false, false, {item}});
  return listed(lists, /*is_tuple=*/true);
}

}  // namespace

Staged listed(StagedList items, bool is_tuple) {
  Staged list{Staged::kList};
  for (std::string Staged::* side : {&Staged::code, &Staged::data}) {
    std::vector<std::string> texts;
    for (const Staged& item : items) texts.push_back(item.*side);
    if (contains(texts, "") || (side == &Staged::data && any_holds(items, Staged::kTensor)))
      continue;
    list.*side = is_tuple ? cat("(", join(texts, ", "), texts.size() == 1 ? ",)" : ")")
                          : cat("[", join(texts, ", "), "]");
  }
  list.items = std::move(items);
  return list;
}

std::string bare(const Staged& value) {
  const bool is_tuple = value.kind == Staged::kList && value.items.size() > 1 &&
                        value.code == listed(value.items, true).code && !mentions(value.code, "\n");
  return is_tuple ? value.code.substr(1, value.code.size() - 2) : value.code;
}

bool makes_record(const Facts& facts, const Node& call) {
  return Call::matches(call) && !facts.values.of(Call(call).callee).empty() &&
         std::ranges::all_of(facts.values.of(Call(call).callee), [&](const Source& source) {
           const std::string& symbol = facts.api.symbol(*source.node);
           return symbol == "collections.namedtuple" || symbol.ends_with(".LSTMStateTuple");
         });
}

std::string Staging::splice(const Node& node, NodeSpan parts, const StagedList& values,
                            std::string Staged::* side) const {
  const SourceFile& file = *facts_.api.unit_of(node).file;
  std::string edited = &file == &draft.patch.file() ? draft.patch.text(node) : "";
  if (parts.empty() && !edited.empty()) return edited;
  std::string text;
  uint32_t at = node.begin;
  const auto copy_up_to = [&](uint32_t end) {
    text += replace_all(file.text.substr(at, end - at), margin_.empty() ? "\n" : margin_, "\n");
  };
  for (size_t i = 0; i < parts.size(); ++i) {
    const Node& part = *parts[i];
    const std::string& code = values[i].*side;
    if (code.empty()) return "";
    const bool is_operand =
        (node.kind >= NodeKind::kUnary && node.kind <= NodeKind::kConditional) ||
        (i == 0 && (Access::matches(node) || Call::matches(node)));
    // A generator that is a call's only argument has the call's parentheses for its own.
    const bool needs_parentheses = part.is(NodeKind::kGenerator) && part.end == node.end &&
                                   Call::matches(node) && !code.starts_with('(');
    copy_up_to(part.begin);
    text += needs_parentheses                            ? cat("(", code, ")")
            : is_operand && part.kind <= NodeKind::kCall ? tight(code)
                                                         : code;
    at = part.end;
  }
  copy_up_to(node.end);
  // Verification may have replaced it, or put something around it.
  const std::string_view written = file.source_of(node);
  if (text == written && !edited.empty()) return edited;
  return edited.size() > written.size() && mentions(edited, written)
             ? replace_all(edited, written, text)
             : text;
}

bool Staging::is_graph(const Staged& value) const {
  if (value.kind != Staged::kShared)
    return value.kind == Staged::kTensor ||
           std::ranges::any_of(value.items, [&](const Staged& item) { return is_graph(item); });
  return value.node != nullptr && (draft.profile.value(*value.node).is_tensor() ||
                                   (facts_.kinds(*value.node) & ~is::kNone) == is::kTensor);
}

Staged Staging::evaluate(const Node& node) {
  Staged value = compute(node);
  if (value.node == nullptr || value.kind != Staged::kShared) value.node = &node;
  if (value.kind == Staged::kData) add_once(recursion.data_reads, &node);
  if (node.parenthesized && !is_sequence_display(node) && mentions(value.code, "\n"))
    value.code = tight(value.code);
  return value;
}

Staged Staging::read(const Node& name) {
  if (const Variable* variable = find(name)) {
    if (variable->value.is_joined && level == variable->value.highest_level())
      draft.refuse(name, "uses all of `", name.text, "` for each child");
    return variable->value;
  }
  const Node& owner = facts_.api.owner(name);
  const Api::Unit& home = facts_.api.unit_of(root_);
  const bool is_visible = &home.symbols.owner(is_node                         ? *home.file->root
                                              : root_.is(NodeKind::kFunction) ? root_.body()
                                                                              : root_,
                                              name.text) == &owner;
  const NodeSpan bindings = facts_.api.bindings(name);
  if ((!is_visible || &owner == &root_) && !owner.is(NodeKind::kModule)) {
    if (bindings.size() == 1 && bindings[0]->is(NodeKind::kFunction) && is_callee(name)) return {};
    // No branch has set it, so the original fails for such a node.
    if (is_node && frozen_ == 0 && clause_.empty() && contains(helpers_, &owner) &&
        bindings[0]->is(NodeKind::kName) && is_read(name)) {
      python += "raise ValueError(\"unknown kind of node\")\n";
      throw Stop{};
    }
    draft.refuse(name, "reads `", name.text, "`, which the fix cannot follow");
  }
  if (!is_visible && !bindings.empty() && facts_.api.symbol(name) != "tf") foreign_ = &name;
  if (region != nullptr && is_visible && !facts_.api.is_library(name)) {
    const bool is_set_there = std::ranges::any_of(bindings, [&](const Node* binding) {
      return within(*binding, *region) && !binding->is(NodeKind::kFunction);
    });
    const Observed seen = draft.profile.observed(name);
    const bool is_constant_parameter =
        !seen.varies && seen.last.kind == Kind::kOther && region->is(NodeKind::kFunction);
    if (is_set_there && !is_constant_parameter && !seen.last.is_symbolic() &&
        (facts_.types.leaves(name) & is::kTensor) == 0)
      return {Staged::kData, "", name.text};
    add_once(outer_names, &name);
  }
  const std::string text = splice(name, {}, {});
  return {Staged::kShared, text, text};
}

/// For a node that has only to be written again around its parts.
Staged Staging::combine(const Node& node, NodeSpan parts, StagedList values) {
  const bool is_call = Call::matches(node);
  const bool is_operator =
      Arithmetic::matches(node) ||
      (node.is(NodeKind::kCompare) && node.compare_op(0) < python::CompareOp::kIs);
  const bool has_data = any_holds(values, Staged::kData);
  const auto partner = std::ranges::find_if(values, [&](const Staged& value) {
    return value.kind < Staged::kList && is_graph(value) && !(is_call && &value == values.data());
  });
  const bool makes_op =
      is_call ? facts_.has(node, kTensorFlow)
              : (is_operator || node.is(NodeKind::kSubscript)) && partner != values.end();
  if (is_call && facts_.has(node, kTensorFlow) &&
      facts_.has(node, kDraws | kHasEffect | kMakesVariable | kMakesPlaceholder) && level > 0 &&
      !any_holds(values, Staged::kTensor))
    draft.refuse(node, "makes something new each time, and would do so once for a whole batch");
  // Python's half is written out again wherever it is used.
  if (is_call && has_data && facts_.has(node, kMutates))
    draft.refuse(node, "changes a part of the tree, in ", draft.quote(node));
  int highest = 0;
  for (const Staged& value : values) highest = std::max(highest, value.highest_level());
  if (!any_holds(values, Staged::kTensor) && !(has_data && makes_op)) {
    return {has_data ? Staged::kData : Staged::kShared, splice(node, parts, values),
            splice(node, parts, values, &Staged::data), nullptr, highest};
  }
  if (has_data && !makes_op && !is_sequence_display(node) && !node.is(NodeKind::kDict) &&
      !node.is(NodeKind::kPair) && !node.is(NodeKind::kSlice)) {
    draft.refuse(node, "has Python combine tensors with a part of the tree, in ",
                 draft.quote(node));
  }
  Staged cast;
  const bool shares_dtype = is_call ? facts_.has(node, kElementwise | kOneDType) : is_operator;
  const bool is_cast =
      is_call && (facts_.has(node, kCasts) ||
                  (facts_.has(node, kConverts) && dtype_argument(facts_, node) != nullptr));
  for (Staged& value : values)
    value = lifted(value, shares_dtype && partner != values.end() ? &*partner
                          : is_cast                               ? &cast
                                                                  : nullptr);
  if (is_call && has_data && facts_.has(node, kConverts)) {
    if (converted_value(facts_, node) == nullptr) draft.refuse(node, "reshapes a part of the tree");
    values[0].code = draft.patch.tf() + (is_cast ? ".cast" : ".convert_to_tensor");
  }
  if (highest > 0) return Rows(*this, node).apply(parts, std::move(values));
  if (node.is(NodeKind::kAugAssign)) {
    return {Staged::kTensor,
            cat(values[0].code, " ", symbol(node.binary_op()), " ", tight(values[1].code))};
  }
  return {Staged::kTensor, splice(node, parts, values)};
}

/// The children one by one, if they are unpacked, or if all nodes are written out with as many.
Staged Staging::counted(const Staged& children, const Node& loop) {
  if (!recursion.counts_children || !is_node || children.kind != Staged::kData) return children;
  const Node& user = *loop.parent;
  const bool is_unpacked = Assignment::matches(user) && is_sequence_display(user[0]) &&
                           !has_kind(user[0], {NodeKind::kStarred});
  size_t count = is_unpacked ? user[0].size() : 0;
  for (const Source& source : is_unpacked ? Sources() : facts_.values.of(*children.node)) {
    const Node& maker = *source.node;
    if (facts_.types.kinds({source}) == 0 ||
        only(facts_.types.kinds({source}), is::kNumber | is::kNone))
      continue;
    if (source.depth > 0 || !is_sequence_display(maker) || has_kind(maker, {NodeKind::kStarred}) ||
        facts_.effects.is_mutated(source) ||
        (count != 0 && maker.size() != 0 && count != maker.size()))
      return children;
    count = std::max(count, maker.size());
  }
  if (count == 0) return children;
  const std::string whole =
      children.data.ends_with(')') ? cat("list(", children.data, ")") : tight(children.data);
  python += cat("assert len(", whole, ") == ", count, "\n");
  StagedList items;
  for (size_t i = 0; i < count; ++i)
    items.push_back({Staged::kData, "", cat(whole, "[", i, "]"), children.node, children.level});
  return listed(items);
}

Staged Staging::comprehend(const Node& node) {
  const Comprehension whole(node);
  const Node& clause = *whole.clauses[0];
  const bool recurses = recursion.is_reached_from(facts_, whole.item);
  Staged iterable = evaluate(For(clause).iterable);
  if (recurses && whole.is_plain()) iterable = counted(iterable, node);
  const bool is_list =
      whole.clauses.size() == 1 && (node.is(NodeKind::kListComp) || node.is(NodeKind::kGenerator));
  const bool builds = recurses || (facts_.types.leaves(node) & is::kTensor) != 0;
  Staged result;
  if (iterable.kind == Staged::kList && is_list && whole.is_plain() && builds && frozen_ == 0) {
    StagedList items;
    for (const Staged& item : iterable.items) {
      std::erase_if(variables_, [&](const Variable& variable) { return variable.owner == &node; });
      assign(For(clause).target, item);
      items.push_back(evaluate(whole.item));
    }
    ++edits;
    result = listed(items);
  } else if (iterable.kind == Staged::kEach || recurses ||
             (builds && iterable.kind == Staged::kData)) {
    if (!is_list)
      draft.refuse(node, "keeps the results of children or trees in what is not a list");
    result = listed({});
    if (begin_each(clause, iterable)) {
      const Staged item = Rows(*this, node).for_all(lifted(evaluate(whole.item)));
      end_each();
      result = {Staged::kEach, cat("[", item.code, "]"), each_};
      result.items = {item};
    }
  } else {
    Nodes parts;
    StagedList values;
    const bool is_data = !builds && iterable.holds(Staged::kData);
    if (!is_data && (iterable.highest_level() > 0 || level > 0) &&
        (!whole.is_plain() || !is_list || iterable.level > 0))
      draft.refuse(node, "is a comprehension that has no batched form");
    frozen_ += is_data ? 0 : 1;
    for (const Node* next : whole.clauses) {
      const Staged items = next == &clause ? iterable : evaluate(For(*next).iterable);
      for (const Node* name : nodes_of_kind(For(*next).target, NodeKind::kName)) {
        const std::string text = unique(name->text);
        Staged item = items.kind == Staged::kAlike
                          ? items.items[0]
                          : Staged{.kind = is_data                        ? Staged::kData
                                           : items.holds(Staged::kTensor) ? Staged::kTensor
                                                                          : Staged::kShared,
                                   .node = name,
                                   .level = items.highest_level()};
        item.code = text;
        item.data = item.kind == Staged::kTensor ? "" : text;
        define(*name, item);
        parts.push_back(name);
        values.push_back({.code = text, .data = text});
      }
      for (const Node* part : NodeSpan(next->children).subspan(1)) {
        parts.push_back(part);
        values.push_back(part == next->children[1] ? items : evaluate(*part));
      }
    }
    parts.insert(parts.begin(), &whole.item);
    values.insert(values.begin(), evaluate(whole.item));
    frozen_ -= is_data ? 0 : 1;
    if (values[0].kind == Staged::kTensor && values[0].level > 0) {
      result = {Staged::kAlike, splice(node, parts, values)};
      result.items = {values[0]};
    } else {
      result = combine(node, parts, values);
    }
  }
  std::erase_if(variables_, [&](const Variable& variable) { return variable.owner == &node; });
  return result;
}

/// None, unless they are all strings or integers that are written out.
Nodes Staging::literals(const Sources& sources) const {
  Nodes found;
  for (const Source& source : sources) {
    if (source.depth > 0 || (!source.node->is(NodeKind::kStr) && !source.node->is(NodeKind::kInt)))
      return {};
    found.push_back(source.node);
  }
  return found;
}

/// `weights[node.op]`, of a list or a dict: each key makes a kind of node.
Staged Staging::choose(const Node& node, const Staged& container, const Staged& key) {
  const Sources& sources = facts_.values.of(*container.node);
  std::vector<std::pair<std::string, const Node*>> options;
  bool is_known = !sources.empty();
  const auto add_range = [&](double low, double high, const Node& maker) {
    is_known &= high - low < kMostKeys;
    for (auto i = static_cast<int64_t>(is_known ? low : 1);
         is_known && static_cast<double>(i) <= high; ++i)
      options.emplace_back(cat(i), is_sequence_display(maker) ? maker.children[i] : &maker);
  };
  const auto add_keys = [&](const Node& given, const Node* value) {
    const Nodes keys = literals(facts_.values.of(given));
    is_known &= value != nullptr && (!keys.empty() || facts_.kinds(given) == is::kInt);
    if (keys.empty() && is_known)
      add_range(facts_.types.range(given).low, facts_.types.range(given).high, *value);
    for (const Node* one : keys)
      options.emplace_back(facts_.api.unit_of(*one).file->source_of(*one), value);
  };
  for (const Node* part : facts_.values.expressions()) {
    if (part->is(NodeKind::kPair) && contains(sources, {part->parent}))
      add_keys((*part)[0], part->children[1]);
    if (part->is(NodeKind::kSubscript) && is_target(*part) &&
        facts_.values.of((*part)[0]) == sources)
      add_keys((*part)[1], assigned_value(*part));
  }
  for (const Source& source : sources) {
    const Node& maker = *source.node;
    if (maker.is(NodeKind::kDict) || maker.is(NodeKind::kDictComp)) continue;
    is_known &= sources.size() == 1 && !facts_.effects.is_mutated(source) &&
                (is_sequence_display(maker) ||
                 (maker.is(NodeKind::kListComp) && Comprehension(maker).is_plain() &&
                  draft.forms.is_constant(For(maker.last()).iterable)));
    if (is_known)
      add_range(0, static_cast<double>(draft.profile.value(maker).length - 1),
                is_sequence_display(maker) ? maker : maker[0]);
  }
  if (!is_known || options.empty())
    draft.refuse(node, "picks from ", draft.quote(*container.node),
                 ", whose keys the text does not show");
  ++edits;
  for (const auto& [literal, value] : options) {
    const bool is_ruled_out = std::ranges::any_of(known_, [&](const Known& known) {
      return known.subject == key.data &&
             known.holds != std::ranges::any_of(known.literals, [&](const Node* one) {
               return one->text ==
                      (one->is(NodeKind::kStr) ? literal.substr(1, literal.size() - 2) : literal);
             });
    });
    // A list also counts from its end.
    const std::string subject = facts_.kinds(*container.node) == is::kList
                                    ? cat(tight(key.data), " % ", options.size())
                                    : tight(key.data);
    if (is_ruled_out || !decide(node[1], cat(subject, " == ", literal))) continue;
    return {Staged::kShared, cat(tight(container.code), "[", literal, "]"),
            cat(tight(container.data), "[", literal, "]"), value};
  }
  python += cat("raise KeyError(", key.data, ")\n");
  throw Stop{};
}

Staged Staging::compute(const Node& node) {
  using enum NodeKind;
  if (node.is(kName)) return read(node);
  if (node.is(kCall)) return call(node);
  if (is_comprehension(node)) return comprehend(node);
  if (node.is(kNamed) || node.is(kYield) || node.is(kYieldFrom))
    draft.refuse(node, "has an expression that the fix cannot follow");
  if (node.is(kLambda) && level > 0) return {};
  if (node.is(kLambda)) {
    for (const Node* parameter : Definition(node).parameters)
      define(*parameter, {Staged::kShared, parameter->text, parameter->text});
    ++frozen_;
    const Staged body = lifted(evaluate(node.body()));
    --frozen_;
    return {Staged::kShared, splice(node, NodeSpan(node.children).subspan(1), {body})};
  }
  if (node.is(kConditional) && (facts_.effects.find(node, kTensorFlow) != nullptr ||
                                (facts_.types.leaves(node) & is::kTensor) != 0)) {
    const Staged value = evaluate(node[0]);
    if (is_node || value.kind != Staged::kShared || recursion.is_reached_from(facts_, node))
      return evaluate(node[test(node[0], value) ? 1 : 2]);
  }
  Nodes parts = node.children;
  std::erase(parts, nullptr);
  sort_by(parts, [](const Node* part) { return part->begin; });
  StagedList values;
  for (const Node* part : parts) values.push_back(evaluate(*part));

  if (is_sequence_display(node) &&
      !(node.parent->is(kSubscript) && node.is(kTuple) && &node.parent->last() == &node) &&
      std::ranges::none_of(parts, [](const Node* part) { return part->is(kStarred); }))
    return listed(values, node.is(kTuple));
  if (values.empty()) return combine(node, parts, values);
  const Staged& first = values[0];
  if (node.is(kNot) && first.kind == Staged::kEach && is_node && recursion.tests_for_children)
    return {Staged::kShared, "False", "False"};
  if (node.is(kNot) && first.kind == Staged::kEach)
    return {Staged::kData, "", "not " + tight(first.data), nullptr, level};
  if (node.is(kAugAssign) && !any_holds(values, Staged::kTensor)) {
    const std::string operation = cat(" ", symbol(node.binary_op()), " ");
    Staged result = combine(node, parts, values);
    if (result.kind == Staged::kTensor) return result;
    if (!result.code.empty()) result.code = cat(first.code, operation, tight(values[1].code));
    result.data = cat(tight(first.data), operation, tight(values[1].data));
    return result;
  }
  if ((node.is(kStarred) || node.is(kPair)) && values.back().holds(Staged::kTensor) &&
      !any_holds(values, Staged::kData)) {
    Staged result = values.back();
    result.code = splice(node, parts, values);
    return result;
  }
  if (Access::matches(node) && first.kind == Staged::kAlike &&
      !values.back().holds(Staged::kData) && !is_callee(node) && !node.last().is(kSlice)) {
    Staged item = first.items[0];
    item.code = splice(node, parts, values);
    return item;
  }
  if (node.is(kSubscript)) {
    const double index = number_of(node[1]).value_or(HUGE_VAL);
    const auto size = static_cast<double>(first.items.size());
    if (first.kind == Staged::kList && index >= -size && index < size)
      return first.items[static_cast<size_t>(index < 0 ? index + size : index)];
    // `table[i:i + 1]`
    const auto row = as<Bounds>(node[1]);
    if (row && values[1].kind == Staged::kData && first.kind == Staged::kShared &&
        row->start != nullptr && row->stop != nullptr && row->step == nullptr &&
        row->stop->is(kBinary) && row->stop->binary_op() == BinaryOp::kAdd &&
        same_code((*row->stop)[0], *row->start) && number_of(row->stop->last()) == 1 &&
        is_graph(first))
      return Rows(*this, node).one_row(first, lift(evaluate(*row->start)));
    const bool holds_parts =
        first.kind == Staged::kShared && !is_graph(first) && first.node != nullptr &&
        std::ranges::any_of(facts_.values.deep(facts_.values.of(node), false),
                            [&](const Source& one) {
                              return one.is_routine() || facts_.has(*one.node, kTensorFlow);
                            });
    if (holds_parts && values[1].kind == Staged::kData) return choose(node, first, values[1]);
  }
  return combine(node, parts, std::move(values));
}

/// `values` are those of the callee and the arguments.
StagedList Staging::arguments_for(const Node& node, const Node& function,
                                  const StagedList& values) {
  const Call call(node);
  StagedList given;
  if (class_of_method(function) != nullptr) {
    const bool is_named = call.receiver != nullptr && call.callee.text == function.text;
    if (!is_named && !is_one_of(function.text, {"call", "__call__"}))
      draft.refuse(node, "calls a method through a variable");
    if (facts_.values.argument_for(node, function[0][0]) == call.receiver || !is_named)
      given.push_back(is_named ? evaluate(*call.receiver) : values[0]);
  }
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Node& argument = *call.arguments[i];
    const Staged& value = values[i + 1];
    if (argument.is(NodeKind::kStarred) && value.kind == Staged::kList) {
      given.insert(given.end(), value.items.begin(), value.items.end());
    } else if (argument.is(NodeKind::kStarred) || argument.is(NodeKind::kDoubleStarred)) {
      draft.refuse(node, "passes arguments that cannot be counted");
    } else if (!argument.is(NodeKind::kKeyword)) {
      given.push_back(value);
    }
  }
  const NodeSpan parameters = Definition(function).parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Node& parameter = *parameters[i];
    const auto keyword = std::ranges::find_if(call.arguments, [&](const Node* one) {
      return one->is(NodeKind::kKeyword) && one->text == parameter.text;
    });
    const python::ParameterKind kind = parameter.parameter_kind();
    const bool is_missing = i >= given.size() && keyword == call.arguments.end();
    if (kind == python::ParameterKind::kVarPositional ||
        kind == python::ParameterKind::kVarKeyword ||
        (is_missing &&
         (default_of(parameter) == nullptr || !draft.forms.is_constant(*default_of(parameter)))))
      draft.refuse(parameter, "has a parameter that the fix cannot follow");
    if (i >= given.size())
      given.push_back(is_missing ? evaluate(*default_of(parameter))
                                 : values[keyword - call.arguments.begin() + 1]);
  }
  return given;
}

Staged Staging::inline_call(const Node& function, const StagedList& arguments) {
  const Definition definition(function);
  if (helpers_.size() == kDeepestInlining || contains(helpers_, &function))
    draft.refuse(function, "defines a second recursion");
  for (const Node* decorator : definition.decorators) {
    if (!is_name(*decorator, "staticmethod") && !facts_.has(*decorator, kTraces))
      draft.refuse(*decorator, "has a decorator that the new code would go without");
  }
  for (size_t i = 0; i < definition.parameters.size(); ++i) {
    Staged value = arguments[i];
    if (!value.holds(Staged::kData) &&
        uses_of(definition.body, definition.parameters[i]->text).size() > 1)
      keep(value, definition.parameters[i]->text);
    define(*definition.parameters[i], value);
  }
  helpers_.push_back(&function);
  const std::string margin = margin_;
  const Staged result =
      function.is(NodeKind::kLambda)
          ? evaluate(definition.body)
          : run(definition.body.children).value_or(Staged{.code = "None", .data = "None"});
  margin_ = margin;
  helpers_.pop_back();
  std::erase_if(variables_, [&](const Variable& variable) { return variable.owner == &function; });
  return result;
}

const Node& Staging::dispatch(const Node& call, Nodes methods, const Staged& object) {
  // A class is defined after its bases.
  sort_by(methods, [](const Node* method) { return -method->line; });
  for (const Node* method : methods.size() > 1 ? methods : Nodes{}) {
    const Node* owner = class_of_method(*method);
    if (object.kind != Staged::kData || owner == nullptr ||
        owner != &top_level_statement(*method) || Definition(*owner).parameters.size() > 1 ||
        facts_.api.unit_of(*method).file != &draft.patch.file())
      draft.refuse(call, "may call any of several functions");
    if (method == methods.back() ||
        decide(call, cat("isinstance(", object.data, ", ", owner->text, ")")))
      return *method;
  }
  return *methods[0];
}

void Staging::require_names_at_hand() const {
  if (foreign_ != nullptr)
    draft.refuse(*foreign_, "reads `", foreign_->text,
                 "`, which is not at hand where the new code goes");
}

/// The call stays if the helper can take a batch as it is written. Otherwise its code is copied.
Staged Staging::call_helper(const Node& node, const Node& function, const Nodes& parts,
                            const StagedList& values) {
  const std::string kept =
      any_holds(values, Staged::kData) || recursion.is_reached_from(facts_, function)
          ? ""
          : splice(node, parts, values);
  const bool is_one_value =
      std::ranges::all_of(values, [](const Staged& value) { return value.highest_level() == 0; });
  if (!kept.empty() && is_one_value &&
      (level == 0 ||
       facts_.effects.find(function, kDraws | kHasEffect | kMakesVariable) == nullptr)) {
    if (any_holds(values, Staged::kTensor)) return {Staged::kTensor, kept};
    return {Staged::kShared, kept, splice(node, parts, values, &Staged::data)};
  }
  const size_t size = code.size();
  const int edits_before = edits;
  const Node* foreign = foreign_;
  const NameSet taken = taken_;
  Staged result = inline_call(function, arguments_for(node, function, values));
  if (!kept.empty() && edits == edits_before) {
    code.resize(size);
    foreign_ = foreign;
    taken_ = taken;
    return named(result, kept);
  }
  ++edits;
  add_once(recursion.inlined, &function);
  if (facts_.values.is_layer_call(function) &&
      !facts_.api.unit_of(function).symbols.bindings(*class_of_method(function), "build").empty())
    draft.refuse(node, "calls a layer that Keras has to build");
  return result;
}

Staged Staging::call(const Node& node) {
  const Call call(node);
  Nodes parts = {&call.callee};
  for (const Node* argument : call.arguments) parts.push_back(&value_of(*argument));
  StagedList values;
  for (const Node* part : parts) values.push_back(evaluate(*part));
  if (recursion.is_called_by(facts_, node) && facts_.api.is_library(call.callee)) {
    StagedList items = counted(values.back(), node).items;
    if (items.empty() || !facts_.calls(node, {"map"}) || values.size() != 3 ||
        (*recursion.functions[0])[0].size() != 1)
      draft.refuse(node, "recurses through ", draft.quote(node), ". Write that as a comprehension");
    for (Staged& item : items) item = recurse(node, {item});
    return listed(items);
  }
  if (recursion.is_called_by(facts_, node))
    return recurse(node, arguments_for(node, *recursion.functions[0], values));

  const std::string& symbol = facts_.api.symbol(node);
  const Staged& last = values.back();
  if (values.size() == 2 && last.kind >= Staged::kList && last.holds(Staged::kTensor)) {
    if (symbol == "len" && last.kind == Staged::kEach)
      return {Staged::kData, "", cat("len(", last.data, ")"), nullptr, is_node ? 1 : 0};
    if (symbol == "len")
      return {Staged::kShared, splice(node, parts, values),
              last.kind == Staged::kList ? cat(last.items.size()) : ""};
    if (is_one_of(symbol, {"list", "tuple"})) return last;
    if (symbol == "zip" && parts[1]->is(NodeKind::kStarred) && last.kind == Staged::kEach &&
        last.items[0].kind == Staged::kList)
      return unzipped(last);
  }
  if (symbol == "zip" && values.size() > 2 &&
      std::all_of(values.begin() + 1, values.end(),
                  [](const Staged& value) { return value.kind == Staged::kEach; })) {
    StagedList items;
    for (size_t i = 1; i < values.size(); ++i) items.push_back(values[i].items[0]);
    Staged zipped = last;
    zipped.code = splice(node, parts, values);
    zipped.items = {listed(items, /*is_tuple=*/true)};
    return zipped;
  }
  const Node* chosen = values[0].node;
  Nodes callees = facts_.values.callees(node);
  if (call.callee.is(NodeKind::kSubscript) || call.callee.is(NodeKind::kName)) {
    const Sources& sources = facts_.values.of(*chosen);
    std::erase_if(callees, [&](const Node* callee) {
      return sources.size() == 1 && !sources[0].is_instance() && sources[0].node != callee;
    });
  }
  const bool builds = any_holds(values, Staged::kTensor) ||
                      values[0].code.empty() != (values[0].kind == Staged::kData) ||
                      (facts_.types.leaves(node) & is::kTensor) != 0 ||
                      draft.profile.value(node).is_tensor();
  if (!builds || callees.empty() || facts_.api.is_library(call.callee)) {
    if (recursion.is_reached_from(facts_, node) && !callees.empty())
      draft.refuse(node, "hands the recursion to ", draft.quote(call.callee));
    Staged result = combine(node, parts, std::move(values));
    if (region != nullptr && result.kind == Staged::kShared && !facts_.effects.of(node).empty())
      return {Staged::kData, "", result.data, nullptr, level};
    return result;
  }
  if (callees.size() == 1 && callees[0]->text != "__init__")
    return call_helper(node, *callees[0], parts, values);
  if (call.receiver != nullptr && values[0].kind == Staged::kData)
    return call_helper(node, dispatch(node, callees, evaluate(*call.receiver)), parts, values);
  if (any_holds(values, Staged::kData) || level > 0 ||
      recursion.is_reached_from(facts_, call.callee))
    draft.refuse(node, "calls ", draft.quote(call.callee), ", which the fix cannot follow");
  return combine(node, parts, std::move(values));
}

Staged Staging::recurse(const Node& call, const StagedList& arguments) {
  const NodeSpan parameters = Definition(*recursion.functions[0]).parameters;
  std::vector<std::string> described;
  std::vector<std::string> shared;
  std::string more(is_node ? kMoreArguments : "");
  std::string noun = "child";
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!contains(recursion.varying, parameters[i])) continue;
    const Staged& value = arguments[i];
    if (value.data.empty() || is_graph(value))
      draft.refuse(call,
                   "passes a tensor down the tree, and only results that go up can be batched");
    described.push_back(value.data);
    if (value.node != nullptr) add_once(recursion.data_reads, value.node);
    if (value.node != nullptr && value.node->is(NodeKind::kAttribute))
      noun = value.node->text + "_row";
  }
  for (size_t i = 0; i < recursion.shared.size(); ++i) {
    const Node& name = *recursion.shared[i];
    const Staged value = name.is(NodeKind::kParameter)
                             ? arguments[std::ranges::find(parameters, &name) - parameters.begin()]
                             : read(name);
    if (value.holds(Staged::kData) || value.highest_level() > 0 || value.code.empty() ||
        (is_node && value.data != recursion.shared_names[i]))
      draft.refuse(call, "gives `", name.text, "` a value that may differ from tree to tree");
    shared.push_back(value.code);
    if (contains(recursion.described_with, recursion.shared_names[i])) more += ", " + value.data;
  }
  ++edits;
  const bool is_each = level > (is_node && recursion.is_batched ? 1 : 0);
  const std::string tree =
      cat(recursion.describe, "(", join(described, ", "), more, ")", is_each ? clause_ : "");
  if (is_node && !recursion.state) throw Stop{};
  if (frozen_ > 0) draft.refuse(call, "makes the recursive call only at times");
  if (is_node && is_each && std::ranges::any_of(inputs, &Input::is_each))
    draft.refuse(call, "goes into each child a second time");
  const std::string name = unique(is_node ? noun : "schedule");
  inputs.push_back({name,
                    is_node ? tree : cat(recursion.schedule, "([", tree, "])"),
                    DType::kInvalid,
                    {},
                    is_each});
  shared.insert(shared.begin(), name);
  const std::string rows =
      is_node ? cat(state, "(", name, ")") : cat(recursion.graph, "(", join(shared, ", "), ")");
  if (level == 0) return is_node ? Staged{Staged::kTensor, rows} : Rows(*this, call).only_row(rows);
  Staged result = named(*recursion.state, rows);
  if (result.items.empty()) result.level = level;
  for (Staged& item : result.items) item.level = level;
  return result;
}

}  // namespace graphloop::advice
