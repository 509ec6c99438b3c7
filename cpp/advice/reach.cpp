#include "advice/reach.h"

#include <map>

#include "modules/program.h"

namespace graphloop::advice {
namespace {

bool calls_tensorflow(const Api& api, const Node& node) {
  if (!Call::matches(node)) return false;
  const std::string& symbol = api.symbol(node);
  const bool runs_undefined =
      symbol.ends_with(".run") &&
      api.unit_of(node).symbols.of(Call(node).callee).starts_with("builtins.");
  return symbol.starts_with("tf.") || symbol == ".run" || runs_undefined ||
         (symbol.starts_with('.') && (api.roles(node) & (kUpdates | kTrains)) != 0);
}

Reason why_not_reached(const Pass& pass, const Node& call) {
  for (const Node* outer = &call; outer != nullptr; outer = outer->parent) {
    if (outer->is(NodeKind::kExcept)) return Reason::kHandler;
  }
  if (!pass.finished) return Reason::kStopped;
  const Node& routine = routine_of(call);
  const bool was_entered = routine.is(NodeKind::kModule) || pass.profile.has_run(routine.body());
  return was_entered ? Reason::kBranch : Reason::kUncalled;
}

/// Nothing for a line that was run.
using Lines = std::map<int, std::optional<Gap>>;

void add_call(Lines& lines, const Node& call, const Pass& run, const Pass* sketch) {
  std::optional<Gap>& gap = lines[call.line];
  if (run.profile.values.contains(&call) || (gap && !gap->sketched)) return;
  const bool sketched = sketch != nullptr && sketch->profile.values.contains(&call);
  gap = {call.line, sketched,
         why_not_reached(sketch != nullptr && !sketched ? *sketch : run, call)};
}

FileCoverage listed(std::string path, const Lines& lines) {
  FileCoverage file{std::move(path)};
  for (const auto& [line, gap] : lines) gap ? file.gaps.push_back(*gap) : file.run.push_back(line);
  return file;
}

bool might_build(const Api& api, const Node& statement) {
  return !statement.is(NodeKind::kRaise) && has_any(statement, [&](const Node& node) {
    if (!Call::matches(node)) return is_loop_statement(node);
    const Roles roles = api.roles(node);
    return roles == 0 || (roles & kTensorFlow) != 0;
  });
}

}  // namespace

std::string_view reason_name(Reason reason) {
  constexpr std::string_view kNames[] = {"stopped", "uncalled", "handler", "branch"};
  return kNames[static_cast<size_t>(reason)];
}

std::vector<FileCoverage> coverage_of(const Pass& run, const Pass* sketch) {
  if (run.profile.files.empty() || run.profile.files[0]->root == nullptr) return {};
  const SourceFile& main = *run.profile.files[0];
  const Api& names =
      *(sketch != nullptr && !sketch->profile.files.empty() ? sketch : &run)->profile.api;
  Lines own;
  for (const Node* call : nodes_of_kind(*main.root, NodeKind::kCall)) {
    if (calls_tensorflow(names, *call)) add_call(own, *call, run, sketch);
  }
  std::map<std::string, Lines> imported;
  for (const Pass* pass : {&run, sketch}) {
    if (pass == nullptr) continue;
    const Api& api = *pass->profile.api;
    for (const auto& [node, seen] : pass->profile.values) {
      if (!Call::matches(*node)) continue;
      const std::string& path = api.unit_of(*node).file->path;
      if (path != main.path && path != modules::kEpilogueFile && calls_tensorflow(api, *node))
        add_call(imported[path], *node, run, sketch);
    }
  }
  std::vector<FileCoverage> files = {listed(main.path, own)};
  for (const auto& [path, lines] : imported) files.push_back(listed(path, lines));
  return files;
}

bool left_code_unreached(const Profile& run) {
  bool found = false;
  for (const Api::Unit& unit : run.api->units()) {
    python::walk(*unit.file->root, [&](const Node& node) {
      if (found || node.is_expression() || node.is(NodeKind::kExcept)) return false;
      const bool is_main = unit.file->id == 0;
      if (node.is(NodeKind::kFunction)) return is_main || run.has_run(node.body());
      if (!node.is_statement() || node.is(NodeKind::kClass) || run.has_run(node)) return true;
      // What a module does when it is run as a program is for its own check.
      found = (is_main || !routine_of(node).is(NodeKind::kModule)) && might_build(*run.api, node);
      return false;
    });
  }
  return found;
}

}  // namespace graphloop::advice
