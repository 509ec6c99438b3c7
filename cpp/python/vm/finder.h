// Finds the file of one of the user's modules, as Python would if their project were installed.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace graphloop::python {

// What a source's import statements name, with any leading dots: for `from a import b`, both "a"
// and "a.b". It is read from the tokens, so the source need not parse.
std::vector<std::string> imported_names(std::string_view source);

// The name without its leading dots, in a module of `package`. Empty if they lead out of it.
std::string absolute_name(std::string_view name, std::string_view package);

// Paths are from the top of the project.
class Finder {
 public:
  struct Found {
    std::string path;  // Empty for a folder with no `__init__.py`.
    bool is_package = false;
  };
  // Top-level names that are not the user's unless their own search path says so.
  using IsInstalled = std::function<bool(std::string_view name)>;

  // A program that imports from its own package is run as `python -m` would run it.
  Finder(const Files& files, std::string program, std::span<const std::string> its_imports);

  // The program's `__package__`, and the folder that `sys.path` starts with.
  const std::string& package() const { return package_; }
  const std::string& start() const { return start_; }

  // Looks in the folders of `search`. Unless the name is installed, it then looks in those above
  // the program, each with its `src`, and in the program's own.
  std::optional<Found> find(std::string_view name, std::span<const std::string> search,
                            const IsInstalled& is_installed);

 private:
  std::optional<Found> module_at(const std::string& stem) const;
  std::vector<std::string> stems_of(std::string_view top, std::span<const std::string> search,
                                    bool is_installed) const;

  const Files& files_;
  std::string program_;
  std::string package_;
  std::string start_;
  // Where each top-level name was found, without ".py". A namespace package may be in several
  // places.
  std::map<std::string, std::vector<std::string>, std::less<>> stems_;
};

}  // namespace graphloop::python
