// Findings and fixes as the JSON report has them. Locations are taken back to the text as the user
// gave it on their way out.
#pragma once

#include <map>
#include <span>
#include <string>

#include "advice/finding.h"
#include "api/pasted.h"
#include "api/positions.h"
#include "base/json.h"
#include "python/syntax/tree.h"

namespace graphloop::api {

class FindingWriter {
 public:
  /// Locations refer to `sources`.
  FindingWriter(Json& json, std::span<const python::SourceFile* const> sources)
      : json_(json), sources_(sources) {}
  virtual ~FindingWriter() = default;

  void write_findings(std::span<const advice::Finding> findings);
  /// All of a fix's fields but its edits.
  void write_verdict(const advice::Fix& fix);
  /// What the user calls a file.
  virtual std::string name_of(const std::string& path) const { return path; }

 protected:
  struct File {
    std::string name;
    Positions positions;
  };

  /// Says that the first source is the plain form of a text that the user calls `name`.
  void set_main_file(std::string name, const PastedSource& source);
  const std::string& main_name() const { return files_.at(0).name; }
  const File& file_of(uint32_t index);
  void write_location(const Location& location);
  void write_edits(uint32_t file, std::span<const advice::Edit> edits);

  Json& json_;

 private:
  void write_range(uint32_t file, uint32_t begin, uint32_t end);
  void write_finding(const advice::Finding& finding);
  void write_outcome(std::string_view name, const std::optional<advice::Outcome>& outcome);

  std::span<const python::SourceFile* const> sources_;
  const PastedSource* pasted_ = nullptr;
  std::map<uint32_t, File> files_;
};

}  // namespace graphloop::api
