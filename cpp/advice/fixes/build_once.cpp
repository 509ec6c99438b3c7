// Moves the building into a function that remembers its result for each set of arguments. The ops
// are then made at the same moment as before, and only that once, so this works where hoisting
// cannot: when they depend on a function's parameters, or on which variable is meant.
#include "advice/rewrite/slice.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

void write_build_once(Draft& draft) {
  Patch& patch = draft.patch;
  if (draft.fault.finding.severity == Severity::kError)
    throw Unfixable{};  // First use is too late.
  Slice slice(draft, {.leaves_scope = true});
  for (const Slice::Input& input : slice.inputs()) {
    const Sample value = draft.profile.value(*input.value);
    const bool is_inner = has_any(*input.value, [](const Node& node) {
      return node.is(NodeKind::kName) && inner_binder(node, statement_of(node)) != nullptr;
    });
    if (is_inner || value.kind == Kind::kArray || value.kind == Kind::kMapping)
      slice.require_no_inputs();
  }
  const Node& anchor = slice.anchor();
  const Slice::Moved moved = slice.cut({});
  if (moved.exports.empty()) throw Unfixable{};

  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (size_t i = 0; i < moved.arguments.size(); ++i) {
    const std::string& input = slice.inputs()[i].name;
    if (contains(parameters, input)) continue;
    const auto position = input == "self" ? 0 : std::ssize(parameters);
    parameters.insert(parameters.begin() + position, input);
    arguments.insert(arguments.begin() + position, moved.arguments[i]);
  }
  const bool in_function = draft.target.is(NodeKind::kFunction);
  const std::string subject = in_function                 ? draft.target.text + "_ops"
                              : moved.exports.size() == 1 ? moved.exports[0]
                                                          : "ops";
  const bool is_method =
      class_of_method(draft.target) != nullptr && !parameters.empty() && parameters[0] == "self";
  const std::string name = patch.fresh_name(
      cat(is_method ? "_build_" : "build_", subject.substr(subject.find_first_not_of('_'))));
  const std::string builder = is_method ? "self." + name : name;
  if (is_method) arguments.erase(arguments.begin());
  const std::string exports = join(moved.exports, ", ");
  const Node& top = is_method ? draft.target : top_level_statement(draft.target);
  patch.insert_before(
      top, cat(patch.follows_directly(top) ? "\n" : "", "@functools.lru_cache(maxsize=None)\ndef ",
               name, "(", join(parameters, ", "), "):\n",
               patch.indented(cat(moved.code, "return ", exports, "\n")), patch.gap_above(top)));
  patch.insert_before(anchor, patch.call_code(anchor, cat(exports, " = ", builder), arguments));
  patch.add_import("functools");
  draft.title =
      cat("Build the ops on first use", slice.has_feeds() ? ", and feed what changes" : "");
  draft.notes.push_back(cat("If you reset the graph, call `", builder, ".cache_clear()` as well."));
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
