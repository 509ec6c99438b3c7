// The fields of the JSON report that describe one analysis. web/engine/report.ts documents them.
#pragma once

#include <span>
#include <string>

#include "advice/analysis.h"
#include "advice/topics.h"
#include "api/findings.h"
#include "api/repair.h"

namespace graphloop::api {

/// How the work ended, which is how the program did unless the job itself refused or failed.
struct Conclusion {
  modules::Ending ending;
  std::optional<modules::ProgramError> error;
  std::string limit;
};

class ReportWriter final : public FindingWriter {
 public:
  /// `source` is the text that `program` ran, and `file` is what the user calls it. Locations
  /// refer to `sources`.
  ReportWriter(Json& json, const modules::Program& program,
               std::span<const python::SourceFile* const> sources, const PastedSource& source,
               std::string file);

  /// How the run went: output, notes, graphs and memory.
  void write_run(std::span<const std::string> further_notes);
  void write_conclusion(const Conclusion& conclusion);
  void write_coverage(std::span<const advice::FileCoverage> files);
  void write_topic(const advice::Topic& topic);
  /// What the user calls a sibling module, or given no path, the main file.
  std::string name_of(const std::string& sibling) const override;
  /// The way from the program's folder to a file of the project.
  std::string from_program(const std::string& path) const;

 private:
  void write_notes(std::span<const std::string> further_notes);
  void write_graphs();
  void write_timeline();
  std::optional<Repair> repair_for(const modules::ProgramError& error) const;

  const modules::Program& program_;
  const PastedSource& source_;
};

}  // namespace graphloop::api
