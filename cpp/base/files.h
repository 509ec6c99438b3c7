// The only file system that a program sees: the files it was given, under those it has written.
// Nothing is ever written outside memory.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.h"

namespace graphloop {

/// The files that the user supplied, by normal path from the top of their project.
class FileSource {
 public:
  virtual ~FileSource() = default;
  virtual std::optional<std::string> read(const std::string& path) const = 0;
  /// The names in a folder ("." for the top), or nothing if there is no such folder.
  virtual std::optional<std::vector<std::string>> list(const std::string& folder) const = 0;
};

/// Supplied files that are all in memory already.
class MemoryFiles final : public FileSource {
 public:
  explicit MemoryFiles(const std::map<std::string, std::string>& files);
  std::optional<std::string> read(const std::string& path) const override;
  std::optional<std::vector<std::string>> list(const std::string& folder) const override;

 private:
  std::map<std::string, std::string> files_;
};

/// "./a//b/../c" is "a/c", and "" is ".".
std::string normal_path(std::string_view path);

/// "a/b" for "a/b/c", and "." for "c".
std::string folder_of(std::string_view path);

/// Every method takes a path as the program spelled it. Of the given files that are not under its
/// working folder, it sees only the modules.
class Files {
 public:
  /// Where the program finds the top of the project.
  static constexpr std::string_view kTop = "/project";

  explicit Files(Budget& budget, std::shared_ptr<const FileSource> given = nullptr,
                 std::string working_folder = ".");

  /// How a program spells a path from the top of the project, and the reverse.
  static std::string absolute(std::string_view path);
  std::string from_top(std::string_view spelled) const;
  const std::string& working_folder() const { return working_folder_; }

  std::optional<std::string> read(std::string_view path) const;
  bool is_file(std::string_view path) const;
  bool is_folder(std::string_view path) const { return list(path).has_value(); }
  /// The sorted names in a folder, or nothing if there is no such folder.
  std::optional<std::vector<std::string>> list(std::string_view folder) const;

  /// Creates or replaces a file. The folders above it come to exist.
  void write(std::string_view path, std::string contents);
  void append(std::string_view path, std::string_view contents);
  void make_folder(std::string_view path);
  /// Removes a file, or a folder with all that is in it. False if there was neither.
  bool remove(std::string_view path);

  /// What the program wrote, by path from the top.
  const std::map<std::string, std::string>& written() const { return written_; }

  /// Whether a search of the program's, by a pattern or through a folder, found nothing.
  bool searched_in_vain() const { return searched_in_vain_; }
  void note_vain_search() { searched_in_vain_ = true; }

 private:
  bool may_ask_source(const std::string& path) const;
  bool may_show(const std::string& path) const;

  std::shared_ptr<const FileSource> given_;
  std::string working_folder_;
  std::map<std::string, std::string> written_;
  std::set<std::string> folders_;
  std::set<std::string> removed_;
  Charge charge_;
  bool searched_in_vain_ = false;
};

}  // namespace graphloop
