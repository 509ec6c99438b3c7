// Passes a tf.function tensors in place of the Python numbers that made it trace again.
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/traced.h"

namespace graphloop::advice {
namespace {

/// If all that a function does with a parameter is `tensors[parameter]`, those lookups. The caller
/// can then make them, and the tensors need not have one shape.
Nodes lookups_by(const Draft& draft, const Node& parameter) {
  const Facts& facts = draft.facts;
  Nodes lookups;
  for (const Node* read : facts.reads_of(parameter, parameter)) {
    const Node& lookup = *read->parent;
    if (!lookup.is(NodeKind::kSubscript) || Access(lookup).index != read ||
        !is_variable(Access(lookup).object) || facts.flow.reaching(*read).sole() != &parameter ||
        !Flow::guards(lookup, draft.target).empty() ||
        facts.kinds(Access(lookup).object) != is::kList || !draft.forms.is_tensor(lookup) ||
        !is_read(lookup) || (!lookups.empty() && !same_code(lookup, *lookups[0]))) {
      return {};
    }
    lookups.push_back(&lookup);
  }
  return lookups;
}

bool pass_item(Draft& draft, const Node& parameter, const Nodes& calls) {
  const Facts& facts = draft.facts;
  const Nodes lookups = lookups_by(draft, parameter);
  if (lookups.empty()) return false;
  const Node& list = Access(*lookups[0]).object;
  std::vector<std::string> lists;
  for (const Node* call : calls) {
    const Node* given = facts.values.argument_for(*call, parameter);
    const Node* object = list.is(NodeKind::kAttribute) ? Call(*call).receiver : nullptr;
    const bool is_visible = object != nullptr ? !path_of(*object).empty()
                                              : list.is(NodeKind::kName) &&
                                                    &facts.api.unit_of(*call).symbols.owner(
                                                        *call, list.text) == &facts.api.owner(list);
    if (given == nullptr || given->parent != call || !is_visible) return false;
    lists.push_back(object != nullptr ? cat(draft.patch.text(*object), ".", list.text) : list.text);
  }
  for (size_t i = 0; i < calls.size(); ++i)
    draft.patch.wrap(*facts.values.argument_for(*calls[i], parameter), lists[i] + "[", "]");
  const std::string name = draft.patch.fresh_name(noun_for(list) + "_item");
  draft.patch.replace(parameter, name);
  for (const Node* lookup : lookups) draft.patch.replace(*lookup, name);
  return true;
}

/// An item of a dict, a list or a tuple that is an argument.
struct Part {
  std::string key;
  const Node* node;  ///< A lookup by a written key, or a name that the argument is unpacked into.
};

/// All the parts that the function takes of a parameter; none if it has any other use for it.
std::vector<Part> parts_read(const Draft& draft, const Node& parameter) {
  const Facts& facts = draft.facts;
  std::vector<Part> parts;
  if (facts.api.bindings(parameter).size() > 1) return {};
  for (const Node* read : facts.reads_of(parameter, parameter)) {
    const Node& user = *read->parent;
    if (user.is(NodeKind::kSubscript) && &Access(user).object == read && is_read(user) &&
        !is_target(user) && (user.last().is(NodeKind::kStr) || user.last().is(NodeKind::kInt))) {
      // One key may be written with either kind of quote.
      std::string key = draft.patch.text(user.last());
      for (const Part& other : parts) {
        if (same_code(*other.node, user)) key = other.key;
      }
      parts.push_back({key, &user});
      continue;
    }
    if (!user.is(NodeKind::kAssign) || user.size() != 2 || !is_sequence_display(user[0]) ||
        facts.kinds(parameter) != is::kList)
      return {};
    for (size_t i = 0; i < user[0].size(); ++i) {
      const Node& name = user[0][i];
      if (!name.is(NodeKind::kName) || facts.api.bindings(name).size() > 1) return {};
      parts.push_back({cat(i), &name});
    }
  }
  return parts;
}

/// The item of a display that a part stands for, or null.
const Node* written_item(const Node& display, const Part& part) {
  if (is_sequence_display(display) && !has_kind(display, {NodeKind::kStarred})) {
    for (size_t i = 0; i < display.size(); ++i) {
      if (part.key == cat(i)) return &display[i];
    }
  }
  if (!display.is(NodeKind::kDict) || !part.node->is(NodeKind::kSubscript) ||
      has_kind(display, {NodeKind::kDoubleStarred}))
    return nullptr;
  for (const Node* pair : display.children) {
    if (same_code((*pair)[0], part.node->last())) return &pair->last();
  }
  return nullptr;
}

/// Makes tensors of the changing numbers among the parts of an argument. They are converted where
/// the call writes them out, or else the call passes a new dict or list of the parts.
bool convert_parts(Draft& draft, Promotion& promotion, const Node& parameter, const Nodes& calls) {
  Patch& patch = draft.patch;
  const std::vector<Part> parts = parts_read(draft, parameter);
  const auto changes = [&](const Part& part) {
    return std::ranges::any_of(parts, [&](const Part& other) {
      return other.key == part.key && is_changing_number(draft.profile.observed(*other.node));
    });
  };
  if (std::ranges::none_of(parts, changes)) return false;
  const bool is_dict = draft.facts.kinds(parameter) == is::kDict;
  for (const Node* call : calls) {
    const Node* given = draft.facts.values.argument_for(*call, parameter);
    if (given == nullptr) draft.refuse(*call, "leaves `", parameter.text, "` to its default");
    std::vector<std::string> keys;
    std::vector<std::string> items;
    for (const Part& part : parts) {
      if (contains(keys, part.key)) continue;
      const Node* item = written_item(*given, part);
      // The caller now looks the part up, so the function must have been sure to.
      const bool is_sure =
          !path_of(*given).empty() && Flow::guards(*part.node, draft.target).empty() &&
          &routine_of(*part.node) == &draft.target && (is_dict || part.key == cat(keys.size()));
      if (item == nullptr && !is_sure)
        draft.refuse(*given, "passes ", draft.quote(*given), ", which may have no item ", part.key);
      keys.push_back(part.key);
      std::string code =
          item != nullptr ? patch.text(*item) : cat(patch.text(*given), "[", part.key, "]");
      if (changes(part)) code = as_constant(patch, code, promotion.wide_enough(*part.node));
      if (item == nullptr) {
        items.push_back(is_dict ? cat(part.key, ": ", code) : code);
      } else if (changes(part)) {
        patch.replace(*item, code);
      }
    }
    if (items.empty()) continue;
    for (const Node* outer = given; is_dict && !outer->is_statement(); outer = outer->parent) {
      if (outer->is(NodeKind::kFString))
        draft.refuse(*given, "is in an f-string, where a key's quotes need Python 3.12");
    }
    patch.replace(*given, cat(is_dict ? "{" : "[", join(items, ", "), is_dict ? "}" : "]"));
  }
  for (const Part& part : parts) {
    if (!is_read(*part.node)) promotion.leave(statement_of(*part.node));
    if (!changes(part)) continue;
    const DType dtype = promotion.wide_enough(*part.node);
    is_read(*part.node) ? promotion.leave(*part.node, dtype) : promotion.add(*part.node, dtype);
  }
  return true;
}

bool is_unpacked(const Facts& facts, const Node& parameter) {
  return std::ranges::any_of(facts.reads_of(parameter, parameter),
                             [](const Node* read) { return read->parent->is(NodeKind::kAssign); });
}

void write_pass_tensors(Draft& draft) {
  const Node& function = draft.target;
  if (!function.is(NodeKind::kFunction) || draft.fault.is_made_again()) throw Unfixable{};
  Patch& patch = draft.patch;
  Promotion promotion(draft, function);
  const Nodes calls = all_calls(draft);
  require_one_trace_enough(draft);
  std::vector<std::string> names;
  Nodes promoted;
  for (const Node* parameter : Definition(function).parameters) {
    const Observed seen = draft.profile.observed(*parameter);
    if (parameter->text == self_of(function)) continue;
    const bool changes = is_changing_number(seen) && seen.first.shape == seen.last.shape;
    const bool is_whole = changes && !(seen.last.is_list && is_unpacked(draft.facts, *parameter));
    if (is_whole ? pass_item(draft, *parameter, calls)
                 : convert_parts(draft, promotion, *parameter, calls)) {
      names.push_back(parameter->text);
    } else if (changes) {
      if (seen.last.is_list && !draft.forms.is_settled(*parameter, Aspect::kAlike)) continue;
      promotion.add(*parameter, promotion.wide_enough(*parameter));
      promoted.push_back(parameter);
      names.push_back(parameter->text);
    }
  }
  promotion.spread();
  for (const Node* parameter : promoted) {
    for (const Node* call : calls) {
      const DType dtype = promotion.held(*parameter);
      const Node* given = draft.facts.values.argument_for(*call, *parameter);
      if (given != nullptr) {
        patch.replace(*given, as_constant(patch, patch.text(*given), dtype));
      } else if (const Node* fallback = default_of(*parameter);
                 fallback != nullptr && number_of(*fallback)) {
        patch.append_item(
            *call, cat(parameter->text, "=", as_constant(patch, patch.text(*fallback), dtype)));
      } else {
        draft.refuse(*call, "leaves `", parameter->text, "` to its default");
      }
    }
  }
  if (names.empty()) throw Unfixable{};
  promote_body(draft, promotion);
  draft.title =
      cat("Pass `", join(names, "` and `"), names.size() == 1 ? "` as a tensor" : "` as tensors");
}

}  // namespace

extern const FixKind kPassTensors = {
    .id = "pass-tensors",
    .rules = "retracing",
    .rank = 20,
    .summary =
        "Passes Python numbers as tensors, also those in a dict or a list, and casts them in the "
        "body where needed.",
    .write = write_pass_tensors,
};

}  // namespace graphloop::advice
