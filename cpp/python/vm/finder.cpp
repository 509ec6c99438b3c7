#include "python/vm/finder.h"

#include <algorithm>

#include "base/text.h"
#include "python/syntax/words.h"

namespace graphloop::python {
namespace {

// The name of a package whose folder is the top of the project.
constexpr std::string_view kTopPackage = "__project__";

size_t leading_dots(std::string_view name) {
  return std::min(name.find_first_not_of('.'), name.size());
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Reads a dotted name from `at`, and leaves that after it.
std::string dotted_name(const Words& words, size_t& at) {
  std::string name;
  for (; at < words.size() && words[at] != "import"; ++at) {
    const bool may_be_name = name.empty() || name.ends_with('.');
    if (words[at] != "." && !(may_be_name && is_name_word(words[at]))) break;
    name += words[at];
  }
  return name;
}

}  // namespace

std::vector<std::string> imported_names(std::string_view source) {
  const Words words = words_of(source);
  std::vector<std::string> names;
  for (size_t at = 0; at < words.size();) {
    const std::string_view word = words[at++];
    if (word != "import" && word != "from") continue;
    std::string prefix;
    if (word == "from") {
      prefix = dotted_name(words, at);
      if (at == words.size() || words[at] != "import") continue;
      names.push_back(prefix);
      if (!prefix.ends_with('.')) prefix += '.';
      ++at;
    }
    bool is_bracketed = false;
    for (bool is_due = true; at < words.size() && words[at] != ";"; ++at) {
      if (is_due && is_name_word(words[at])) {
        names.push_back(prefix + dotted_name(words, at));
        is_due = false;
        if (at == words.size() || words[at] == ";") break;
      }
      if (words[at] == "(") is_bracketed = true;
      if (words[at] == ",") is_due = true;
      if (words[at] == ")" || (words[at] == "\n" && !is_bracketed && words[at - 1] != "\\")) break;
    }
  }
  return names;
}

std::string absolute_name(std::string_view name, std::string_view package) {
  const size_t dots = leading_dots(name);
  if (dots == 0) return std::string(name);
  for (size_t up = 1; up < dots && !package.empty(); ++up)
    package = package.substr(0, mentions(package, ".") ? package.rfind('.') : 0);
  if (package.empty() || dots == name.size()) return std::string(package);
  return cat(package, ".", name.substr(dots));
}

Finder::Finder(const Files& files, std::string program, std::span<const std::string> its_imports)
    : files_(files), program_(std::move(program)), start_(folder_of(program_)) {
  std::vector<std::string> folders = {start_};  // From the program's own to the top package's.
  const auto is_package = [&](const std::string& folder) {
    return files.is_file(Files::absolute(folder + "/__init__.py"));
  };
  const auto can_go_up = [&] { return folders.back() != "."; };
  const bool is_in_package = is_package(start_);
  while (is_in_package && can_go_up() && folder_of(folders.back()) != "." &&
         is_package(folder_of(folders.back())))
    folders.push_back(folder_of(folders.back()));

  size_t levels = 0;
  bool names_its_package = false;
  for (const std::string& name : its_imports) {
    levels = std::max(levels, leading_dots(name));
    const std::string_view top = std::string_view(name).substr(0, name.find('.'));
    names_its_package |=
        is_in_package && top == last_name(folders.back()) && !module_at(cat(start_, "/", top));
  }
  if (levels == 0 && !names_its_package) return;
  // A namespace package has no mark, and is taken to begin at the top of the project or its `src`.
  while (!is_in_package && can_go_up() && !is_one_of(folder_of(folders.back()), {".", "src"}))
    folders.push_back(folder_of(folders.back()));
  while (folders.size() < levels && can_go_up()) folders.push_back(folder_of(folders.back()));

  const std::string& top = folders.back();
  package_ = top == "." ? kTopPackage : last_name(top);
  stems_[package_] = {top};
  start_ = folder_of(top);
  for (size_t i = folders.size() - 1; i > 0; --i) package_ += cat(".", last_name(folders[i - 1]));
}

std::optional<Finder::Found> Finder::module_at(const std::string& stem) const {
  for (const bool is_package : {true, false}) {
    const std::string path = normal_path(stem + (is_package ? "/__init__.py" : ".py"));
    if (files_.is_file(Files::absolute(path))) return Found{path, is_package};
  }
  return std::nullopt;
}

std::vector<std::string> Finder::stems_of(std::string_view top, std::span<const std::string> search,
                                          bool is_installed) const {
  std::vector<std::string> folders(search.begin(), search.end());
  for (std::string folder = start_; !is_installed; folder = folder_of(folder)) {
    folders.insert(folders.end(), {folder, folder + "/src"});
    if (folder != ".") continue;
    folders.push_back(folder_of(program_));
    break;
  }
  std::vector<std::string> namespaces;
  for (const std::string& folder : folders) {
    std::string stem = normal_path(cat(folder, "/", top));
    // A script named after a library that it imports means the library.
    if (const auto found = module_at(stem); found && found->path != program_) return {stem};
    if (!is_installed && files_.is_folder(Files::absolute(stem)))
      namespaces.push_back(std::move(stem));
  }
  return namespaces;
}

std::optional<Finder::Found> Finder::find(std::string_view name,
                                          std::span<const std::string> search,
                                          const IsInstalled& is_installed) {
  const std::string_view top = name.substr(0, name.find('.'));
  auto known = stems_.find(top);
  if (known == stems_.end()) {
    std::vector<std::string> stems = stems_of(top, search, is_installed(top));
    if (stems.empty()) return std::nullopt;
    known = stems_.emplace(top, std::move(stems)).first;
  }
  std::string rest(name.substr(top.size()));
  std::ranges::replace(rest, '.', '/');
  bool is_folder = false;
  for (const std::string& stem : known->second) {
    if (auto found = module_at(stem + rest)) return found;
    is_folder = is_folder || files_.is_folder(Files::absolute(stem + rest));
  }
  if (is_folder) return Found{"", true};
  return std::nullopt;
}

}  // namespace graphloop::python
