// An immutable snapshot of the user's project: its files and their trees, which imports which, and
// which TensorFlow each is for. Paths are from its top. It works out each of these when first
// asked.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "modules/mode.h"
#include "python/syntax/trees.h"

namespace graphloop::modules {

/// Whether a top-level module is one that a program gets from outside its project.
bool is_installed(std::string_view name);

class Project final : public FileSource {
 public:
  /// `programs` are the paths of all its scripts, modules and notebooks. `files` gives a notebook
  /// as its Python. `declared` is the TensorFlow that it says it needs.
  explicit Project(std::shared_ptr<const FileSource> files, std::vector<std::string> programs = {},
                   std::optional<Mode> declared = {});

  std::optional<std::string> read(const std::string& path) const override;
  std::optional<std::vector<std::string>> list(const std::string& folder) const override;
  const std::shared_ptr<python::Trees>& trees() const { return trees_; }

  /// The file that a module's name stands for in one of the project's files, or "".
  std::string locate(const std::string& from, const std::string& name) const;
  /// The files that import one, directly or not.
  std::vector<std::string> importers_of(const std::string& path) const;
  /// Whether a file is meant to be run: nothing imports it, or it asks whether it is `__main__`.
  bool is_entry_point(const std::string& path) const;
  /// Whether a file has TensorFlow in it, or is an entry point that imports one which has.
  bool needs_checking(const std::string& path) const;

  /// For a program with this path and text, which need not be the file's. The `others` count where
  /// neither it nor its imports show a version.
  ModeChoice mode_of(const python::SourceFile& program, std::optional<Mode> wanted,
                     std::span<const std::string> others = {}) const;

 private:
  struct Module;
  struct Cache;

  Module& module(const std::string& path) const;
  const Signs& signs_of(const std::string& path) const;
  std::string locate(Module& from, const std::string& name) const;
  const std::vector<std::string>& imports_of(Module& from) const;
  std::vector<std::string> imported_by(Module& first) const;
  const std::vector<std::string>& direct_importers_of(const std::string& path) const;

  std::shared_ptr<const FileSource> files_;
  std::vector<std::string> programs_;
  std::optional<Mode> declared_;
  std::shared_ptr<python::Trees> trees_ = std::make_shared<python::Trees>();
  std::shared_ptr<Cache> cache_;
};

}  // namespace graphloop::modules
