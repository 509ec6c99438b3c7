// The names that a patch may use: the file's own for its modules, and new ones that hide nothing.
#include "advice/rewrite/patch.h"
#include "base/text.h"

namespace graphloop::advice {

void Patch::read_conventions() {
  bool indent_known = false;
  is_python2_ = source_.starts_with("#!") && mentions(source_.substr(0, line_end(0)), "python2");
  python::walk(*file_->root, [&](const Node& node) {
    const bool is_named = node.is(NodeKind::kParameter) || node.is(NodeKind::kAlias) ||
                          Definition::matches(node) || (node.is_expression() && is_variable(node));
    if (is_named) names_.emplace(python::bound_name(node));
    is_python2_ |= node.is(NodeKind::kPrint) ||
                   (node.is(NodeKind::kAlias) && is_one_of(node.text, {"print_function", "six"})) ||
                   (is_name(node, "xrange") && api_->bindings(node).empty());
    if (!indent_known && node.is(NodeKind::kBlock) && !indent_at(node.begin).empty()) {
      indent_ = indent_at(node.begin);
      indent_known = true;
    }
    return true;
  });
}

/// Whether a name, or what an import binds, means the same where the patch works.
bool Patch::is_visible(const Node& name) const {
  const Node& inside = place_->is(NodeKind::kFunction) ? body_of(*place_) : *place_;
  const python::Symbols& symbols = api_->unit_of(name).symbols;
  return &symbols.owner(inside, python::bound_name(name)) == &api_->owner(name);
}

void Patch::read_names_for_tensorflow() {
  bool reaches_for_v1 = false;
  for (const Api::Unit& unit : api_->units()) {
    if (unit.is_outside()) continue;
    python::walk(*unit.file->root, [&](const Node& node) {
      const bool is_alias = node.is(NodeKind::kAlias);
      if (!is_alias && !node.is(NodeKind::kName) && !node.is(NodeKind::kAttribute)) return true;
      const bool is_v1 = unit.symbols.of(node).starts_with("tensorflow.compat.v1");
      reaches_for_v1 |= is_v1;
      if (unit.file != file_ || node.is(NodeKind::kAttribute) || api_->symbol(node) != "tf" ||
          !is_visible(node)) {
        return !is_alias;
      }
      if (is_v1) v1_ = python::bound_name(node);
      if (tf_.empty() || is_v1) tf_ = python::bound_name(node);
      return !is_alias;
    });
  }
  if (tf_.empty()) {
    tf_ = fresh_name("tf");
    unbound_module_ = "tensorflow";
  }
  if (v1_.empty()) v1_ = reaches_for_v1 || !unbound_module_.empty() ? tf_ + ".compat.v1" : tf_;
}

void Patch::add_import(std::string_view module, std::string_view name) {
  const Node* place = nullptr;
  for (const Node* statement : body_of(*file_->root).children) {
    const bool leads = is_docstring(*statement) ||
                       (statement->is(NodeKind::kImportFrom) && statement->text == "__future__");
    if (place == nullptr && !leads) place = statement;
  }
  insert_first(*place, cat("import ", module, name == module ? "" : cat(" as ", name), "\n"));
}

std::string Patch::imported(std::string_view module) {
  if (const auto known = imported_.find(module); known != imported_.end()) return known->second;
  for (const Node* statement : body_of(*file_->root).children) {
    if (!statement->is(NodeKind::kImport) || statement->begin > place_->begin) continue;
    for (const Node* alias : statement->children) {
      if (alias->text == module && api_->bindings(*alias).size() == 1 && is_visible(*alias))
        return std::string(python::bound_name(*alias));
    }
  }
  const std::string name = fresh_name(module);
  add_import(module, name);
  return imported_[std::string(module)] = name;
}

void Patch::import_tensorflow_if_needed() {
  const bool is_used =
      std::ranges::any_of(edits_, [&](const Edit& edit) { return mentions(edit.text, tf_ + "."); });
  if (is_used && !unbound_module_.empty()) add_import(unbound_module_, tf_);
}

std::string Patch::fresh_name(std::string_view wanted) {
  std::string name(wanted);
  for (int suffix = 2; !names_.insert(name).second; ++suffix) name = cat(wanted, "_", suffix);
  return name;
}

std::string Patch::unused_name(std::string_view counter) {
  const bool is_taken =
      has_any(*file_->root, [](const Node& node) { return is_name(node, "_") && is_read(node); });
  return is_taken ? fresh_name(cat("last_", counter)) : "_";
}

std::string Patch::fresh_counter() {
  for (const char* name : {"i", "j", "k", "index"}) {
    if (names_.insert(name).second) return name;
  }
  return fresh_name("turn");
}

std::string Patch::dtype(DType dtype) const { return cat(tf_, ".", dtype_name(dtype)); }

std::string Patch::shape(const Shape& shape) {
  if (!shape.has_rank()) return "None";
  std::vector<std::string> dims;
  for (const int64_t dim : shape) dims.push_back(dim == Shape::kUnknown ? "None" : cat(dim));
  return cat("[", join(dims, ", "), "]");
}

}  // namespace graphloop::advice
