#include "advice/facts/api.h"

#include "modules/program.h"
#include "python/vm/finder.h"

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

}  // namespace

Api::Api(const std::vector<const SourceFile*>& files,
         std::shared_ptr<const modules::Project> project)
    : project_(std::move(project)) {
  for (const SourceFile* file : files) {
    if (file->root == nullptr) continue;
    units_.push_back({file, python::Symbols::in(*file)});
    by_root_[file->root] = &units_.back();
  }
}

const Api::Unit& Api::unit_of(const Node& node) const {
  if (units_.size() == 1) return units_[0];
  const Node* root = &node;
  while (root->parent != nullptr) root = root->parent;
  return *by_root_.at(root);
}

const Node& Api::owner(const Node& name) const {
  return unit_of(name).symbols.owner(name, python::bound_name(name));
}

NodeSpan Api::bindings(const Node& name) const {
  return unit_of(name).symbols.bindings(owner(name), python::bound_name(name));
}

const Api::Unit* Api::unit_named(const Unit& from, const std::string& module) const {
  const auto first = [&](std::string SourceFile::* field, const std::string& value) -> const Unit* {
    const auto found =
        std::ranges::find_if(units_, [&](const Unit& unit) { return unit.file->*field == value; });
    return value.empty() || found == units_.end() ? nullptr : &*found;
  };
  const std::string name = python::absolute_name(module, from.file->package);
  if (const Unit* imported = from.is_outside() ? nullptr : first(&SourceFile::module, name))
    return imported;
  if (project_ && from.file->path != modules::kEpilogueFile)
    return first(&SourceFile::path, project_->locate(from.file->path, module));
  return first(&SourceFile::module, name);
}

Api::Resolved Api::follow(const Unit& from, const std::string& qualified, int depth) const {
  if (modules::is_installed(first_part(qualified))) return {.symbol = canonical(qualified)};
  const size_t dots = std::min(qualified.find_first_not_of('.'), qualified.size());
  // The longest start of it that is a module, which for `from . import x` may be just the dots.
  for (size_t end = qualified.size(); end > 0;) {
    if (const Unit* unit = unit_named(from, qualified.substr(0, end))) {
      if (end == qualified.size()) return {};
      const std::string_view after =
          std::string_view(qualified).substr(end == dots ? end : end + 1);
      const std::string_view name = first_part(after);
      const std::string rest(after.substr(name.size()));
      const NodeSpan all = unit->symbols.bindings(*unit->file->root, name);
      const std::string further = all.empty() ? "" : unit->symbols.of(*all.back());
      if (!further.empty() && depth < kLongestImportChain)
        return follow(*unit, further + rest, depth + 1);
      return rest.empty() ? Resolved{.bindings = all} : Resolved{};
    }
    if (end == dots) break;
    const size_t dot = qualified.rfind('.', end - 1);
    end = dot == std::string::npos || dot < dots ? dots : dot;
  }
  return {.symbol = dots > 0 ? cat("?", qualified) : canonical(qualified)};
}

const Api::Resolved& Api::resolve(const Node& expression) const {
  if (const auto call = as<Call>(expression)) return resolve(call->callee);
  if (const auto known = resolved_.find(&expression); known != resolved_.end())
    return known->second;
  const Unit& unit = unit_of(expression);
  const std::string qualified = unit.symbols.of(expression);
  Resolved found = qualified.empty() ? Resolved{} : follow(unit, qualified, 0);
  if (found.symbol.empty() && found.bindings.empty() && expression.is(NodeKind::kAttribute))
    found.symbol = cat(".", expression.text);
  return resolved_[&expression] = std::move(found);
}

const std::string& Api::symbol(const Node& expression) const {
  static const std::string none;
  const auto call = as<Call>(expression);
  return call && Call::matches(call->callee) ? none : resolve(expression).symbol;
}

Roles Api::roles(const Node& expression) const {
  const auto [known, is_new] = roles_.try_emplace(symbol(expression));
  if (is_new) known->second = roles_of(known->first);
  return known->second;
}

bool Api::is_library(const Node& expression) const {
  if (!expression.is(NodeKind::kName) && !expression.is(NodeKind::kAttribute)) return false;
  const std::string& name = symbol(expression);
  return !name.empty() && name[0] != '.';
}

NodeSpan Api::imported(const Node& expression) const { return resolve(expression).bindings; }

}  // namespace graphloop::advice
