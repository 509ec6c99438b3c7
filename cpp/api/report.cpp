#include "api/report.h"

#include <algorithm>
#include <utility>

#include "api/census.h"
#include "base/text.h"
#include "exec/runtime.h"
#include "graph/function.h"
#include "graph/graph_def.h"
#include "python/syntax/tree.h"
#include "python/vm/vm.h"

namespace graphloop::api {
namespace {

// In the order of `Cause` and of `Setting`.
constexpr std::string_view kCauseNames[] = {"program", "unsupported", "missing-input", "limit"};
constexpr std::string_view kSettingNames[] = {"",          "seconds",     "memoryBytes",
                                              "nodes",     "outputBytes", "sourceBytes",
                                              "recursion", "nesting",     "integerBits"};

std::string_view ending_name(modules::Ending ending) {
  switch (ending) {
    case modules::Ending::kFinished: return "finished";
    case modules::Ending::kFailed: return "failed";
    case modules::Ending::kLimit: return "limit";
    default: return "stopped";
  }
}

/// A program that lifts the recursion limit can end millions of calls deep.
std::vector<modules::ErrorFrame> both_ends(std::vector<modules::ErrorFrame> frames) {
  constexpr ptrdiff_t kKept = 1000;
  if (std::ssize(frames) > 2 * kKept) frames.erase(frames.begin() + kKept, frames.end() - kKept);
  return frames;
}

/// An exception's text is the program's own, and no limit on output has held it.
std::string shortened(std::string_view message) {
  constexpr size_t kLongestMessage = 64 << 10;
  return cat(message.substr(0, kLongestMessage), message.size() > kLongestMessage ? "..." : "");
}

}  // namespace

ReportWriter::ReportWriter(Json& json, const modules::Program& program,
                           std::span<const python::SourceFile* const> sources,
                           const PastedSource& source, std::string file)
    : FindingWriter(json, sources), program_(program), source_(source) {
  set_main_file(std::move(file), source);
}

std::string ReportWriter::name_of(const std::string& sibling) const {
  const std::string& main = main_name();
  if (sibling.empty()) return main;
  if (sibling == modules::kEpilogueFile) return sibling;
  const std::string way = from_program(sibling);
  const std::string whole = main.substr(0, main.find_last_of("/\\") + 1) + way;
  return way.starts_with("../") ? normal_path(whole) : whole;
}

std::string ReportWriter::from_program(const std::string& path) const {
  std::string way;
  std::string folder = program_.files().working_folder();
  for (; folder != "." && !path.starts_with(folder + "/"); folder = folder_of(folder)) way += "../";
  return way + path.substr(folder == "." ? 0 : folder.size() + 1);
}

void ReportWriter::write_coverage(std::span<const advice::FileCoverage> files) {
  const std::vector<advice::Gap>& gaps = files[0].gaps;
  const auto sketched = std::ranges::count_if(gaps, &advice::Gap::sketched);
  json_.key("coverage").object([&] {
    json_.field("run", files[0].run.size());
    json_.field("sketched", sketched);
    json_.field("notReached", std::ssize(gaps) - sketched);
    json_.key("files").objects(files, [&](const advice::FileCoverage& file) {
      json_.field("file", name_of(&file == files.data() ? "" : file.path));
      json_.key("run").values(file.run);
      json_.key("gaps").objects(file.gaps, [&](const advice::Gap& gap) {
        json_.field("line", gap.line);
        json_.field("sketched", gap.sketched);
        json_.field("reason", advice::reason_name(gap.reason));
      });
    });
  });
}

void ReportWriter::write_run(std::span<const std::string> further_notes) {
  const modules::ProgramTotals totals = program_.totals();
  const exec::Runtime& executor = program_.execution();
  json_.field("mode", program_.mode().mode == modules::Mode::kTf1 ? "tf1" : "tf2");
  json_.field("backend", exec::backend_name(executor.backend()));
  json_.key("fallbacks").objects(executor.notes(), [&](const exec::Note& note) {
    const uint32_t line = program_.vm().attribution().location(note.origin.site).line;
    json_.field("what", line == 0 ? note.node : cat(note.node, " (line ", line, ')'));
    json_.field("reason", note.text);
  });
  json_.field("exitCode", program_.exit_status());
  json_.field("seconds", totals.seconds);
  json_.field("sessionRuns", totals.session_runs);
  json_.field("stdout", program_.standard_output());
  json_.field("stderr", program_.standard_error());
  write_notes(further_notes);
  write_graphs();
  if (executor.options().record_timeline) write_timeline();
  json_.key("memory").object([&] {
    json_.field("graphBytes", totals.graph_bytes);
    json_.field("tensorflowBytes", advice::process_bytes(program_));
    json_.field("engineGraphBytes", program_.vm().budget().used(Use::kGraph));
    json_.field("tensorPeakBytes", totals.tensor_peak_bytes);
  });
}

void ReportWriter::write_timeline() {
  json_.key("timeline")
      .objects(program_.execution().timeline(), [&](const exec::TensorLifetime& life) {
        json_.field("node", life.node);
        json_.field("line", main_line(program_.vm().attribution(), life.origin.site));
        json_.field("bytes", life.bytes);
        json_.field("made", life.made);
        json_.field("freed", life.freed);
      });
}

void ReportWriter::write_notes(std::span<const std::string> further_notes) {
  std::vector<std::string> notes(program_.notes().begin(), program_.notes().end());
  for (const uint32_t line : source_.skipped_lines()) {
    notes.push_back(cat("Line ", line, " is a notebook command, and was skipped."));
  }
  for (const PastedMessage& message : source_.messages()) {
    notes.push_back(message.first_line == message.last_line
                        ? cat("Line ", message.first_line, " is a pasted message, and was not run.")
                        : cat("Lines ", message.first_line, " to ", message.last_line,
                              " are a pasted message, and were not run."));
  }
  notes.insert(notes.end(), source_.liberties().begin(), source_.liberties().end());
  notes.insert(notes.end(), further_notes.begin(), further_notes.end());
  json_.key("notes").values(notes);
}

void ReportWriter::write_graphs() {
  const python::Attribution& attribution = program_.vm().attribution();
  SiteCensus sites;
  json_.key("graphs").objects(program_.graphs(), [&](const modules::GraphInfo* info) {
    const graph::Graph& graph = *info->graph;
    json_.field("name", info->name);
    json_.field("nodes", graph.size());
    if (info->kind == modules::GraphInfo::Kind::kTrace)
      json_.field("inner", graph::inner_nodes(graph));
    json_.key("ops").object([&] {
      const std::vector<int64_t>& counts = graph.totals().ops;
      for (size_t op = 0; op < counts.size(); ++op) {
        if (counts[op] > 0) json_.field(graph::all_ops()[op].name, counts[op]);
      }
    });
    json_.field("bytes", graph::graph_def_bytes(graph));
    const SiteCensus own = count_by_site(graph);
    const Census census = by_main_line(own, attribution);
    add_census(sites, own);
    if (info->kind == modules::GraphInfo::Kind::kTrace)
      add_census(sites, count_bodies_by_site(graph));
    json_.key("lines").object([&] {
      for (const auto& [line, cost] : census) json_.field(cat(line), cost.nodes);
    });
  });
  json_.key("library").objects(program_.library_traces(), [&](const modules::GraphInfo* info) {
    const graph::Graph& graph = *info->graph;
    json_.field("name", info->name);
    json_.field("line", main_line(attribution, info->origin.site));
    json_.field("nodes", graph.size());
    json_.field("inner", graph::inner_nodes(graph));
    json_.field("bytes", graph::graph_def_bytes(graph));
    add_census(sites, count_by_site(graph));
    add_census(sites, count_bodies_by_site(graph));
  });
  json_.key("moduleCosts").objects(by_module_line(sites, attribution), [&](const auto& entry) {
    json_.field("file", file_of(entry.first.first).name);
    json_.field("line", entry.first.second);
    json_.field("nodes", entry.second.nodes);
    json_.field("bytes", entry.second.bytes);
  });
  Census whole = by_main_line(sites, attribution);
  whole.erase(0);
  json_.key("lineCosts").objects(whole, [&](const auto& entry) {
    json_.field("line", entry.first);
    json_.field("nodes", entry.second.nodes);
    json_.field("bytes", entry.second.bytes);
  });
}

std::optional<Repair> ReportWriter::repair_for(const modules::ProgramError& error) const {
  const std::vector<const python::SourceFile*>& sources = program_.vm().sources();
  if (sources.empty() || sources[0]->root != nullptr || error.frames.empty()) return std::nullopt;
  return likely_repair(source_.plain(), sources[0]->fault.line);
}

void ReportWriter::write_conclusion(const Conclusion& conclusion) {
  const std::optional<modules::ProgramError>& error = conclusion.error;
  json_.field("ending", ending_name(conclusion.ending));
  json_.key("error");
  if (!error) return json_.null();
  const std::optional<Repair> repair = repair_for(*error);
  json_.object([&] {
    json_.field("type", error->type);
    json_.field("cause", kCauseNames[static_cast<size_t>(error->cause)]);
    if (error->setting != Setting::kNone)
      json_.field("setting", kSettingNames[static_cast<size_t>(error->setting)]);
    const std::string message = shortened(error->message);
    json_.field("message", repair ? cat(message, ". ", repair->cause) : message);
    const std::vector<modules::ErrorFrame> frames = both_ends(error->frames);
    json_.key("lines").array(frames, [&](const auto& at) { json_.value(at.location.line); });
    json_.key("frames").objects(frames, [&](const modules::ErrorFrame& frame) {
      write_location(frame.location);
      json_.field("function", frame.function);
    });
    if (conclusion.ending == modules::Ending::kLimit) json_.field("limit", conclusion.limit);
    if (!repair) return;
    json_.key("repair").object([&] {
      json_.field("title", repair->title);
      write_edits(0, repair->edits);
    });
  });
}

void ReportWriter::write_topic(const advice::Topic& topic) {
  json_.key("topic").object([&] {
    json_.field("id", topic.id);
    json_.field("rule", topic.rule);
    json_.field("title", topic.title);
    json_.field("answer", topic.answer);
    if (topic.location) json_.key("location").object([&] { write_location(*topic.location); });
  });
}

}  // namespace graphloop::api
