#include "modules/project.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "python/syntax/words.h"
#include "python/vm/finder.h"

namespace graphloop::modules {
namespace {

bool is_source(std::string_view path) { return path.ends_with(".py") || path.ends_with(".ipynb"); }

bool is_tensorflows(std::string_view name) {
  return is_one_of(name, {"tensorflow", "keras", "tf_keras"});
}

/// Code may also be given TensorFlow by another module, or a session by its caller.
bool has_tensorflow(const python::Words& words) {
  for (size_t at = 0; at < words.size(); ++at) {
    const bool has_member = at + 1 < words.size() && words[at + 1] == ".";
    const bool runs_session = has_member && words[at].starts_with("sess") &&
                              at + 2 < words.size() && words[at + 2] == "run";
    if (runs_session || is_tensorflows(words[at]) || words[at] == "feed_dict" ||
        (words[at] == "tf" && has_member))
      return true;
  }
  return false;
}

/// All that can be reached from a path, nearest first.
template <class Neighbours>
std::vector<std::string> closure(const std::string& first, const Neighbours& next_to) {
  std::vector<std::string> paths = {first};
  std::set<std::string> seen = {first};
  for (size_t next = 0; next < paths.size(); ++next) {
    for (const std::string& path : next_to(paths[next])) {
      if (seen.insert(path).second) paths.push_back(path);
    }
  }
  paths.erase(paths.begin());
  return paths;
}

}  // namespace

bool is_installed(std::string_view name) {
  return is_tensorflows(name) || is_one_of(name, {"numpy", "builtins"});
}

struct Project::Module {
  Module(const Files& files, const std::string& path, std::string_view text)
      : path(path), names(python::imported_names(text)), finder(files, path, names) {
    const python::Words words = python::words_of(text);
    names_tensorflow = has_tensorflow(words);
    for (size_t at = 0; at + 1 < words.size(); ++at)
      has_main_guard |=
          words[at] == "__name__" && words[at + 1] == "=" && at > 0 && words[at - 1] != ".";
    edits_path = mentions(text, "sys.path");
  }

  std::string path;
  std::vector<std::string> names;
  python::Finder finder;
  bool names_tensorflow = false;
  bool has_main_guard = false;
  bool edits_path = false;
  std::map<std::string, std::string> located;
  std::optional<std::vector<std::string>> imports;
  std::optional<Signs> signs;
};

struct Project::Cache {
  /// Shows a Finder the project's files without owning the project.
  class View final : public FileSource {
   public:
    explicit View(const Project& project) : project_(project) {}
    std::optional<std::string> read(const std::string& path) const override {
      return project_.read(path);
    }
    std::optional<std::vector<std::string>> list(const std::string& folder) const override {
      return project_.list(folder);
    }

   private:
    const Project& project_;
  };

  explicit Cache(const Project& project) : files(budget, std::make_shared<View>(project)) {}

  Budget budget;
  Files files;
  std::map<std::string, std::optional<std::string>> sources;
  std::map<std::string, std::optional<std::vector<std::string>>> folders;
  std::map<std::string, Module> modules;
  std::optional<std::map<std::string, std::vector<std::string>>> importers;
};

Project::Project(std::shared_ptr<const FileSource> files, std::vector<std::string> programs,
                 std::optional<Mode> declared)
    : files_(std::move(files)),
      programs_(std::move(programs)),
      declared_(declared),
      cache_(std::make_shared<Cache>(*this)) {}

std::optional<std::string> Project::read(const std::string& path) const {
  if (!files_) return std::nullopt;
  if (!is_source(path)) return files_->read(path);
  const auto [known, is_new] = cache_->sources.try_emplace(path);
  if (is_new) known->second = files_->read(path);
  return known->second;
}

std::optional<std::vector<std::string>> Project::list(const std::string& folder) const {
  const auto [known, is_new] = cache_->folders.try_emplace(folder);
  if (is_new && files_) known->second = files_->list(folder);
  return known->second;
}

Project::Module& Project::module(const std::string& path) const {
  if (const auto known = cache_->modules.find(path); known != cache_->modules.end())
    return known->second;
  return cache_->modules.try_emplace(path, cache_->files, path, read(path).value_or(""))
      .first->second;
}

std::string Project::locate(Module& from, const std::string& name) const {
  const auto [known, is_new] = from.located.try_emplace(name);
  if (!is_new) return known->second;
  const std::string whole = python::absolute_name(name, from.finder.package());
  if (whole.empty()) return "";
  if (const auto found = from.finder.find(whole, {&from.finder.start(), 1}, is_installed))
    return known->second = found->path;
  if (!from.edits_path || is_installed(whole.substr(0, whole.find('.')))) return "";
  // Only a run can tell what was put on the path, so it may be any folder.
  std::string stem = "/" + whole;
  std::ranges::replace(stem, '.', '/');
  const auto match = std::ranges::find_if(programs_, [&](const std::string& path) {
    return ("/" + path).ends_with(stem + ".py") || ("/" + path).ends_with(stem + "/__init__.py");
  });
  return match == programs_.end() ? "" : known->second = *match;
}

std::string Project::locate(const std::string& from, const std::string& name) const {
  return locate(module(from), name);
}

const std::vector<std::string>& Project::imports_of(Module& from) const {
  if (from.imports) return *from.imports;
  std::set<std::string> paths;
  for (const std::string& name : from.names) {
    // Each package on the way is imported too.
    for (size_t end = name.find_first_not_of('.'); end != std::string::npos;) {
      end = name.find('.', end + 1);
      paths.insert(locate(from, name.substr(0, end)));
    }
    if (name.ends_with('.')) paths.insert(locate(from, name));
  }
  paths.erase("");
  paths.erase(from.path);
  return from.imports.emplace(paths.begin(), paths.end());
}

std::vector<std::string> Project::imported_by(Module& first) const {
  return closure(first.path, [&](const std::string& path) -> const auto& {
    return imports_of(path == first.path ? first : module(path));
  });
}

const std::vector<std::string>& Project::direct_importers_of(const std::string& path) const {
  if (!cache_->importers) {
    cache_->importers.emplace();
    for (const std::string& program : programs_) {
      for (const std::string& imported : imports_of(module(program)))
        (*cache_->importers)[imported].push_back(program);
    }
  }
  return (*cache_->importers)[path];
}

std::vector<std::string> Project::importers_of(const std::string& path) const {
  return closure(path,
                 [&](const std::string& one) -> const auto& { return direct_importers_of(one); });
}

bool Project::is_entry_point(const std::string& path) const {
  return module(path).has_main_guard ||
         (!path.ends_with("__init__.py") && direct_importers_of(path).empty());
}

bool Project::needs_checking(const std::string& path) const {
  const auto names_tensorflow = [&](const std::string& one) {
    return module(one).names_tensorflow;
  };
  if (names_tensorflow(path)) return true;
  return std::ranges::any_of(imported_by(module(path)), names_tensorflow) && is_entry_point(path);
}

const Signs& Project::signs_of(const std::string& path) const {
  Module& own = module(path);
  if (own.signs) return *own.signs;
  if (!own.names_tensorflow) return own.signs.emplace();
  return own.signs.emplace(*trees_->parse(path, read(path).value_or(""), python::kDefaultNesting));
}

ModeChoice Project::mode_of(const python::SourceFile& program, std::optional<Mode> wanted,
                            std::span<const std::string> others) const {
  Signs signs(program);
  if (wanted == Mode::kTf2) return signs.choose(wanted);
  if (!wanted && declared_ == Mode::kTf1)
    return {Mode::kTf1, true, "is in a project that declares TensorFlow 1.x"};
  const bool is_v2 = !wanted && declared_ == Mode::kTf2;
  Module own(cache_->files, program.path, program.text);
  for (const std::string& path : imported_by(own)) {
    // What a module keeps for 1.x says nothing of a program for 2.x, unless it takes effect.
    if (is_v2 && !mentions(read(path).value_or(""), ".disable_")) continue;
    if (!is_v2 || signs_of(path).leaves_eager_on_import()) signs.add(signs_of(path));
  }
  if (const ModeChoice choice = signs.choose(wanted); choice.from_evidence || wanted) return choice;
  if (is_v2) return {Mode::kTf2, true, "is in a project that declares TensorFlow 2", false, true};

  Signs around;
  for (const std::string& source : others) around.add(Signs(*python::parse("", source)));
  for (const std::string& path : importers_of(program.path)) around.add(signs_of(path));
  ModeChoice choice = around.choose({});
  if (!std::exchange(choice.from_evidence, false)) return signs.choose({});
  choice.reason = "other files of the project show it";
  // Another file may be what turns eager execution off, or opens the graph that this one builds in.
  choice.starts_eager = choice.mode == Mode::kTf2;
  return choice;
}

}  // namespace graphloop::modules
