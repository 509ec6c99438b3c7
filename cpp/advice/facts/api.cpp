#include "advice/facts/api.h"

namespace graphloop::advice {
namespace {

constexpr int kLongestImportChain = 8;

std::string_view first_part(std::string_view dotted) { return dotted.substr(0, dotted.find('.')); }

std::string_view without(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string canonical(std::string_view name) {
  const std::string_view package = first_part(name);
  std::string_view rest = name.substr(package.size());
  if (package == "builtins") return std::string(without(rest, "."));
  if (package == "six") return std::string(without(rest, ".moves."));
  if (package == "numpy") return cat("np", rest);
  if (package == "keras" || package == "tf_keras") return cat("tf.keras", rest);
  if (package != "tensorflow") return std::string(name);
  rest = without(without(rest, ".compat.v1"), ".compat.v2");
  if (rest.starts_with(".python.")) return cat("tf", rest.substr(rest.rfind('.')));
  for (const std::string_view space : {".math.", ".linalg.", ".dtypes.", ".debugging."}) {
    if (rest.starts_with(space)) return cat("tf.", rest.substr(space.size()));
  }
  return cat("tf", rest);
}

/// ".pkg.model" for "pkg/model.py".
std::string module_name(std::string_view path) {
  for (const std::string_view ending : {".py", "/__init__"}) {
    if (path.ends_with(ending)) path.remove_suffix(ending.size());
  }
  std::string name = cat(".", path);
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

Api::Api(const std::vector<const SourceFile*>& files) {
  for (const SourceFile* file : files) {
    if (file->root != nullptr) units_.push_back({file, python::Symbols(*file)});
  }
}

const Api::Unit& Api::unit_of(const Node& node) const {
  return *std::ranges::find_if(units_, [&](const Unit& unit) {
    return node.id < unit.file->nodes.size() && &unit.file->nodes[node.id] == &node;
  });
}

const Node& Api::owner(const Node& name) const {
  return unit_of(name).symbols.owner(name, python::bound_name(name));
}

NodeSpan Api::bindings(const Node& name) const {
  return unit_of(name).symbols.bindings(owner(name), python::bound_name(name));
}

Api::Resolved Api::follow(const std::string& qualified, int depth) const {
  const std::string dotted = cat(".", qualified.substr(qualified.find_first_not_of('.')));
  for (size_t end = dotted.size(); end > 0; end = dotted.rfind('.', end - 1)) {
    for (const Unit& unit : units_) {
      if (unit.file->id == 0 || !module_name(unit.file->path).ends_with(dotted.substr(0, end)))
        continue;
      if (end == dotted.size()) return {};
      const std::string_view name = first_part(std::string_view(dotted).substr(end + 1));
      const std::string rest = dotted.substr(end + 1 + name.size());
      const NodeSpan all = unit.symbols.bindings(*unit.file->root, name);
      const std::string further = all.empty() ? "" : unit.symbols.of(*all.back());
      if (!further.empty() && depth < kLongestImportChain) return follow(further + rest, depth + 1);
      return rest.empty() ? Resolved{.bindings = all} : Resolved{};
    }
  }
  return {.symbol = canonical(qualified)};
}

const Api::Resolved& Api::resolve(const Node& expression) const {
  if (const auto call = as<Call>(expression)) return resolve(call->callee);
  if (const auto known = resolved_.find(&expression); known != resolved_.end())
    return known->second;
  const std::string qualified = unit_of(expression).symbols.of(expression);
  Resolved found = qualified.empty() ? Resolved{} : follow(qualified, 0);
  if (found.symbol.empty() && found.bindings.empty() && expression.is(NodeKind::kAttribute))
    found.symbol = cat(".", expression.text);
  return resolved_[&expression] = std::move(found);
}

const std::string& Api::symbol(const Node& expression) const {
  static const std::string none;
  const auto call = as<Call>(expression);
  return call && Call::matches(call->callee) ? none : resolve(expression).symbol;
}

bool Api::is_library(const Node& expression) const {
  if (!expression.is(NodeKind::kName) && !expression.is(NodeKind::kAttribute)) return false;
  const std::string& name = symbol(expression);
  return !name.empty() && name[0] != '.';
}

NodeSpan Api::imported(const Node& expression) const { return resolve(expression).bindings; }

}  // namespace graphloop::advice
