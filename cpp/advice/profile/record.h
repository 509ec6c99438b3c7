// Reads a profile from a record, and attaches the syntax of the sources that it holds.
// docs/record.md describes the file, and fields.h lists what is in a profile.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "advice/profile/profile.h"

namespace graphloop::advice {

/// A record names a node by its statement's first line, its kind, and how many such nodes come
/// before it. Python 3.7 can work that out, though it has no columns.
using NodeIndex = std::map<std::pair<int64_t, std::string_view>, Nodes>;
NodeIndex index_of(const Node& root);

class Record {
 public:
  /// Throws Error if the JSON is not a profile. What breaks an assumption of the rules is left out.
  explicit Record(std::string json, std::shared_ptr<const modules::Project> project = nullptr);

  const Profile& profile() const { return profile_; }
  /// For each source that does not parse, its path and why. Its frames are left out of the stacks.
  const std::vector<std::string>& unread() const { return unread_; }

 private:
  class Reader;

  std::vector<std::unique_ptr<SourceFile>> files_;
  std::vector<std::string> unread_;
  Profile profile_;
};

}  // namespace graphloop::advice
