// The fields of the JSON report that describe one analysis. web/engine/report.ts documents them.
#pragma once

#include <map>
#include <span>
#include <string>

#include "advice/analysis.h"
#include "advice/topics.h"
#include "api/pasted.h"
#include "api/positions.h"
#include "api/repair.h"
#include "base/json.h"

namespace graphloop::api {

/// How the work ended, which is how the program did unless the job itself refused or failed.
struct Conclusion {
  modules::Ending ending;
  std::optional<modules::ProgramError> error;
  std::string limit;
};

class ReportWriter {
 public:
  /// `source` is the text that `program` ran, and `file` is what the user calls it. Locations
  /// refer to `sources`.
  ReportWriter(Json& json, const modules::Program& program,
               std::span<const python::SourceFile* const> sources, const PastedSource& source,
               std::string file);

  /// How the run went: output, notes, graphs and memory.
  void write_run(std::span<const std::string> further_notes);
  void write_conclusion(const Conclusion& conclusion);
  void write_findings(std::span<const advice::Finding> findings);
  void write_coverage(std::span<const advice::FileCoverage> files);
  void write_topic(const advice::Topic& topic);
  /// All of a fix's fields but its edits.
  void write_verdict(const advice::Fix& fix);
  /// What the user calls a sibling module, or given no path, the main file.
  std::string name_of(const std::string& sibling) const;
  /// The way from the program's folder to a file of the project.
  std::string from_program(const std::string& path) const;

 private:
  struct File {
    std::string name;
    Positions positions;
  };

  const File& file_of(uint32_t index);
  void write_range(uint32_t file, uint32_t begin, uint32_t end);
  void write_location(const Location& location);
  void write_notes(std::span<const std::string> further_notes);
  void write_graphs();
  void write_timeline();
  void write_finding(const advice::Finding& finding);
  void write_edits(uint32_t file, std::span<const advice::Edit> edits);
  std::optional<Repair> repair_for(const modules::ProgramError& error) const;
  void write_outcome(std::string_view name, const std::optional<advice::Outcome>& outcome);

  Json& json_;
  const modules::Program& program_;
  std::span<const python::SourceFile* const> sources_;
  const PastedSource& source_;
  std::map<uint32_t, File> files_;
};

}  // namespace graphloop::api
