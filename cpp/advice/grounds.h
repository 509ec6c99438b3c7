// Which files' text stands behind a fix, and the facts of those files.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "advice/facts/facts.h"
#include "advice/profile/profile.h"
#include "modules/program.h"

namespace graphloop::advice {

/// The facts cannot take in more files than this beyond those that ran.
inline constexpr size_t kMostImporters = 40;

/// The files that import one of a run's, and that the run did not itself import.
std::vector<std::string> outside_importers(const modules::ProgramOptions& program,
                                           const Profile& profile, const std::string& path);

class Grounds {
 public:
  /// Given the `program` that was profiled, the facts also cover the project's other callers.
  explicit Grounds(const Profile& profile, const modules::ProgramOptions* program = nullptr)
      : profile_(profile), program_(program) {}

  /// For an edit of this file.
  std::shared_ptr<const Facts> for_editing(const SourceFile& file);
  /// Of the files that a stack goes through, which may be far fewer than were imported.
  std::shared_ptr<const Facts> along(const Stack& stack);

 private:
  struct Whole;

  std::shared_ptr<const Facts> of(const std::vector<const SourceFile*>& files,
                                  const std::vector<std::string>& more);

  const Profile& profile_;
  const modules::ProgramOptions* program_;
  std::map<std::vector<std::string>, std::shared_ptr<const Facts>> known_;
};

}  // namespace graphloop::advice
