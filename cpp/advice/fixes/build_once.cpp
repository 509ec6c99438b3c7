// Moves the building into a function that remembers its result for each graph and set of arguments.
// The ops are then made at the same moment as before, and only that once, so this works where
// hoisting cannot: when they depend on a function's parameters, or on which variable is meant.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/slice.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// A function that keeps its result for each set of arguments. Python 2 has no `lru_cache`.
std::string cached_function(Patch& patch, const std::string& name, const std::string& parameters,
                            const Slice::Moved& moved, bool by_type) {
  const std::string header = cat("def ", name, "(", parameters, "):\n");
  const std::string exports = join(moved.exports, ", ");
  if (!patch.is_python2()) {
    return cat("@", patch.imported("functools"), ".lru_cache(maxsize=None",
               by_type ? ", typed=True" : "", ")\n", header,
               patch.indented(cat(moved.code, "return ", exports, "\n")));
  }
  const std::string built = patch.fresh_name("built");
  const std::string key = cat(built, "[", parameters, ",]");
  return cat("def ", name, "(", parameters, ", ", built, "={}):\n",
             patch.indented(cat("if (", parameters, ",) not in ", built, ":\n",
                                patch.indented(cat(moved.code, key, " = ", exports, "\n")),
                                "return ", key, "\n")));
}

void write_build_once(Draft& draft) {
  Patch& patch = draft.patch;
  if (draft.fault.finding.severity == Severity::kError)
    throw Unfixable{};  // First use is too late.
  // A cache by tree would hold a graph for each.
  if (draft.fault.is_over_trees && draft.stand_ins.empty()) throw Unfixable{};
  Slice slice(draft, {.since = &draft.target, .leaves_scope = true, .is_cached = true});
  bool by_type = false;
  for (const Slice::Input& input : slice.inputs()) {
    const bool is_inner = has_any(*input.value, [&](const Node& node) {
      return node.is(NodeKind::kName) && is_comprehension(draft.facts.api.owner(node)) &&
             !within(draft.facts.api.owner(node), *input.value);
    });
    if (is_inner || (input.attribute.empty() && !can_be_key(draft, *input.value)))
      draft.refuse(*input.value, "builds with ", draft.quote(*input.value),
                   ", which can differ each time, and can be neither fed nor hashed");
    // 1 and 1.0 are one key.
    const Kinds numbers = draft.facts.types.leaves(*input.value) & is::kNumber;
    by_type |= (numbers & (numbers - 1)) != 0;
    if ((numbers & (numbers - 1)) != 0 &&
        (patch.is_python2() || draft.profile.value(*input.value).is_list))
      slice.require_no_inputs();
  }
  const Node& anchor = slice.anchor();
  const Slice::Moved moved = slice.cut({});
  if (moved.exports.empty()) throw Unfixable{};

  const std::string_view self = self_of(draft.target);
  std::vector<std::string> parameters = {patch.fresh_name("graph")};
  std::vector<std::string> arguments = {patch.v1() + ".get_default_graph()"};
  for (size_t i = 0; i < moved.arguments.size(); ++i) {
    const std::string& input = slice.inputs()[i].name;
    if (contains(parameters, input)) continue;
    const auto position = input == self ? 0 : std::ssize(parameters);
    parameters.insert(parameters.begin() + position, input);
    arguments.insert(arguments.begin() + position, moved.arguments[i]);
  }
  const bool in_function = draft.target.is(NodeKind::kFunction);
  const std::string subject = in_function                 ? draft.target.text + "_ops"
                              : moved.exports.size() == 1 ? moved.exports[0]
                                                          : "ops";
  const bool is_method = !self.empty() && parameters[0] == self;
  const std::string name = patch.fresh_name(
      cat(is_method ? "_build_" : "build_", subject.substr(subject.find_first_not_of('_'))));
  if (is_method) arguments.erase(arguments.begin());
  const Node& top = is_method ? draft.target : top_level_statement(draft.target);
  patch.insert_before(top, cat(patch.follows_directly(top) ? "\n" : "",
                               cached_function(patch, name, join(parameters, ", "), moved, by_type),
                               patch.gap_above(top)));
  patch.insert_first(anchor, patch.call_code(anchor,
                                             cat(join(moved.exports, ", "), " = ",
                                                 is_method ? cat(self, ".") : "", name),
                                             arguments));
  draft.title =
      cat("Build the ops on first use", slice.has_feeds() ? ", and feed what changes" : "");
}

}  // namespace

extern const FixKind kBuildOnce = {
    .id = "build-once",
    .rules = "op-in-loop graph-per-item",
    .rank = 50,
    .summary = "Moves the building into a cached function, so that it happens on first use.",
    .write = write_build_once,
};

}  // namespace graphloop::advice
