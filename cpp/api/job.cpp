// A request becomes an Analysis or a Fixer, and their results become the report.
#include <algorithm>
#include <utility>

#include "advice/fixer.h"
#include "advice/rule.h"
#include "advice/symptoms.h"
#include "api/census.h"
#include "api/graphloop.h"
#include "api/picture/picture.h"
#include "api/report.h"
#include "base/error.h"
#include "base/text.h"
#include "exec/webgpu/gpu.h"
#include "graph/function.h"
#include "graph/graph_def.h"
#include "python/vm/vm.h"

namespace graphloop::api {
namespace {

/// A check runs whole training scripts, and growth shows in their first seconds.
constexpr double kCheckSeconds = 20;
/// Parsing cannot pause, so its input is bounded.
constexpr int64_t kSourceBytes = int64_t{8} << 20;

modules::Limits limits_for(const Request& request) {
  modules::Limits limits;
  if (request.command == Command::kCheck || request.command == Command::kFix) {
    limits.seconds = kCheckSeconds;
  }
  return {request.limits.seconds.value_or(limits.seconds),
          request.limits.memory_bytes.value_or(limits.memory_bytes),
          request.limits.nodes.value_or(limits.nodes),
          request.limits.output_bytes.value_or(limits.output_bytes),
          request.limits.recursion.value_or(limits.recursion),
          request.limits.nesting.value_or(limits.nesting),
          request.limits.integer_bits.value_or(limits.integer_bits)};
}

std::optional<Conclusion> refusal_of(const Request& request) {
  const int64_t most = request.limits.source_bytes.value_or(kSourceBytes);
  if (std::ssize(request.source) <= most) return std::nullopt;
  const std::string message = cat("the source is ", format_bytes(std::ssize(request.source)),
                                  ", past the source limit of ", format_bytes(most));
  return Conclusion{modules::Ending::kLimit,
                    {{"LimitError", message, {}, Cause::kLimit, Setting::kSourceBytes}},
                    "source"};
}

Reading reading_for(Command command) {
  if (command == Command::kCheck) return Reading::kFragment;
  return command == Command::kFix ? Reading::kQuestion : Reading::kProgram;
}

std::string_view phase_for_users(advice::Phase phase) {
  return phase == advice::Phase::kDiagnosing ? "analysing" : advice::phase_name(phase);
}

/// An error at the heaviest line of each graph that has more than `most` nodes.
std::vector<advice::Finding> over_budget(const modules::Program& program, int64_t most) {
  std::vector<advice::Finding> findings;
  for (const modules::GraphInfo* info : program.counted_graphs()) {
    const int64_t nodes = info->graph->size() + graph::inner_nodes(*info->graph);
    if (nodes <= most) continue;
    const Census census = by_main_line(count_by_site(*info->graph), program.vm().attribution());
    const auto heaviest =
        std::ranges::max_element(census, {}, [](const auto& entry) { return entry.second.nodes; });
    findings.push_back({
        .rule = "max-nodes",
        .severity = advice::Severity::kError,
        .locations = {{.line = std::max(heaviest->first, 1U)}},
        .message = cat(info->kind == modules::GraphInfo::Kind::kTrace ? "The trace of " : "The ",
                       info->name, " has ", format_count(nodes), " nodes, over the budget of ",
                       format_count(most), ". This line makes ",
                       format_count(heaviest->second.nodes), " of them."),
    });
  }
  return findings;
}

std::string prose_of(const PastedSource& source) {
  std::string prose = source.prose();
  for (const PastedMessage& message : source.messages()) prose += message.text;
  return prose;
}

/// How much of `text` is whole characters, so that output is never cut within one.
size_t whole_characters(std::string_view text) {
  for (size_t back = 1; back <= std::min<size_t>(3, text.size()); ++back) {
    const auto byte = static_cast<uint8_t>(text[text.size() - back]);
    if (byte < 0x80) break;
    if (byte >= 0xC0)
      return std::cmp_greater(std::countl_one(byte), back) ? text.size() - back : text.size();
  }
  return text.size();
}

}  // namespace

class Job::Work {
 public:
  explicit Work(Request request)
      : request_(std::move(request)),
        refusal_(refusal_of(request_)),
        source_(refusal_ ? "" : request_.source, reading_for(request_.command)) {
    if (request_.command == Command::kFix) {
      fixer_.emplace(program_options(), advice::FixerOptions{.unsafe = request_.unsafe,
                                                             .examples = !request_.example,
                                                             .ignored = request_.ignored});
    } else {
      const bool is_check = request_.command == Command::kCheck;
      analysis_.emplace(program_options(),
                        advice::AnalysisOptions{
                            .verify = is_check && request_.verify,
                            .sketch = is_check,
                            .ends_early = is_check && !request_.verify && !request_.limits.seconds,
                            .examples = is_check && !request_.example,
                            .notes_values = is_check && request_.verify,
                            .prints_values = request_.command != Command::kExport,
                            .ignored = request_.ignored});
    }
  }

  Status step(Deadline deadline) {
    if (done_) return Status::kDone;
    const Status status = fixer_ ? fixer_->step(deadline) : analysis_->step(deadline);
    done_ = status == Status::kDone;
    if (done_ && request_.command == Command::kExport && !refusal_) export_graph();
    return status;
  }

  void stop() { fixer_ ? fixer_->stop() : analysis_->stop(); }

  std::string progress() {
    const advice::Analysis& analysis = fixer_ ? fixer_->original() : *analysis_;
    const modules::Program& program = analysis.program();
    const modules::ProgramTotals totals = program.totals();
    const std::string_view output =
        analysis.output_may_change() ? std::string_view() : program.standard_output();
    std::string_view news = output.substr(std::min(printed_, output.size()));
    if (!done_) news = news.substr(0, whole_characters(news));
    printed_ += news.size();
    const advice::Progress stage = fixer_ ? fixer_->progress() : analysis_->progress();
    Json json;
    json.object([&] {
      json.field("phase", phase_for_users(stage.phase));
      json.field("fixesDone", stage.fixes_done);
      json.field("seconds", totals.seconds);
      json.field("turns", program.vm().attribution().turn_count() - 1);
      json.field("nodes", totals.nodes);
      json.field("graphBytes", totals.graph_bytes);
      json.field("tensorflowBytes", advice::process_bytes(program));
      json.field("tensorBytes", totals.tensor_bytes);
      json.field("stdout", news);
    });
    return json.take();
  }

  std::string report() const {
    const advice::Analysis& analysis = fixer_ ? fixer_->current() : *analysis_;
    const modules::Program& program = analysis.program();
    const PastedSource source = fixer_ ? fixed_source() : source_;
    Json json;
    ReportWriter writer(json, program, program.vm().sources(), source, request_.file);
    json.object([&] {
      json.field("schema", 1);
      json.field("file", request_.file);
      json.field("modeReason", program.mode().reason);
      json.field("basis", analysis.is_sketch() ? "sketch" : "run");
      if (!analysis.assumptions().empty()) json.key("assumptions").values(analysis.assumptions());
      if (!analysis.example().empty()) json.field("example", analysis.example());
      writer.write_run(notes_on(analysis, source));
      writer.write_conclusion(
          refusal_.value_or(Conclusion{program.ending(), program.error(), program.limit()}));
      write_advice(ReportWriter(json, program, analysis.sources(), source, request_.file), analysis,
                   source);
      if (!analysis.coverage().empty()) writer.write_coverage(analysis.coverage());
      const std::string reason = refusal_ ? refusal_->error->message : analysis.inconclusive();
      if (!reason.empty()) json.field("inconclusive", reason);
      if (gpu_) json.key("device").object([&] { write_device(json); });
      if (fixer_) write_fixes(json, writer, source);
    });
    return json.take();
  }

  std::string picture() const {
    return picture_json((fixer_ ? fixer_->current() : *analysis_).program(), usage_);
  }

  const std::optional<std::string>& exported() const { return exported_; }

  std::optional<std::string> graph_def(size_t index) const {
    const auto graphs = (fixer_ ? fixer_->current() : *analysis_).program().counted_graphs();
    if (index >= graphs.size()) return std::nullopt;
    try {
      return graph::graph_def_binary(*graphs[index]->graph);
    } catch (const Error&) {
      return std::nullopt;
    } catch (const LimitError&) {
      return std::nullopt;
    } catch (const std::bad_alloc&) {
      return std::nullopt;
    }
  }

 private:
  modules::ProgramOptions program_options() {
    modules::ProgramOptions options;
    const std::string name = request_.file.substr(request_.file.find_last_of("/\\") + 1);
    options.path = normal_path(cat(request_.folder, "/", name.empty() ? "program.py" : name));
    options.source = source_.plain();
    options.epilogue = request_.example.value_or("");
    if (request_.project) options.files = options.project = request_.project->snapshot();
    // A file keeps its tree for the project's other jobs, and text that was only pasted does not.
    const auto kept = options.project ? options.project->trees() : nullptr;
    const bool is_a_file = kept && options.project->read(options.path) == options.source;
    options.trees = is_a_file ? kept : std::make_shared<python::Trees>(kept);
    options.arguments = request_.arguments;
    options.limits = limits_for(request_);
    options.execution.backend =
        exec::backend_from_name(request_.backend).value_or(exec::Backend::kAuto);
    options.execution.record_timeline = request_.picture;
    if (request_.picture || request_.format == Format::kPicture)
      options.observers.push_back(&usage_);
    if (request_.tensorflow) options.mode = static_cast<modules::Mode>(*request_.tensorflow);
    if (!request_.others.empty()) options.mode_choice = modules::mode_for(options, request_.others);
    if (request_.device) {
      gpu_ = std::make_shared<exec::webgpu::Gpu>(request_.device);
      options.execution.gpu = gpu_;
    } else if (request_.backend == "webgpu") {
      options.execution.backend = exec::Backend::kWasm;
      notes_.push_back(cat("This ran on the CPU and not on WebGPU: ", request_.why_no_device, '.'));
    }
    return options;
  }

  std::vector<advice::Finding> findings_of(const advice::Analysis& analysis,
                                           const PastedSource& source) const {
    std::vector<advice::Finding> findings;
    if (request_.max_nodes) findings = over_budget(analysis.program(), *request_.max_nodes);
    findings.insert(findings.end(), analysis.findings().begin(), analysis.findings().end());
    for (const PastedMessage& message : source.messages())
      advice::explain_message(message.text, message.first_line, findings);
    for (advice::Finding& finding : findings) finding.code = advice::code_of(finding.rule);
    return findings;
  }

  std::vector<std::string> notes_on(const advice::Analysis& analysis,
                                    const PastedSource& source) const {
    std::vector<std::string> notes = notes_;
    const bool is_judged = analysis.progress().phase >= advice::Phase::kVerifying &&
                           !analysis.is_sketch() && analysis.inconclusive().empty() &&
                           request_.ignored.empty();
    if (request_.command != Command::kCheck || !is_judged) return notes;
    const std::string_view note =
        advice::leak_note(analysis.judged(), analysis.findings(), {prose_of(source)});
    if (!note.empty()) notes.emplace_back(note);
    return notes;
  }

  void write_advice(ReportWriter writer, const advice::Analysis& analysis,
                    const PastedSource& source) const {
    std::vector<advice::Finding> findings = findings_of(analysis, source);
    if (source.is_reworded()) {
      for (advice::Finding& finding : findings) finding.fixes.clear();
    }
    writer.write_findings(findings);
    if (request_.command != Command::kCheck) return;
    const std::string prose = prose_of(source);
    const advice::Question question{prose, !prose.empty() || !source.liberties().empty()};
    if (const auto topic = topic_of(analysis.judged(), analysis.is_sketch(), findings, question))
      writer.write_topic(*topic);
  }

  /// The fixer works on the plain text. Its edits are made again here on the text as given.
  PastedSource fixed_source() const {
    PastedSource source = source_;
    for (const advice::AppliedFix& applied : fixer_->applied()) {
      if (applied.fix.file != 0) continue;
      std::vector<advice::Edit> edits = applied.fix.edits;
      for (advice::Edit& edit : edits) edit = source.given_edit(edit);
      source = PastedSource(advice::apply_edits(source.given(), edits), Reading::kQuestion);
    }
    // Only the text that was verified may be handed back, even if that loses its wrapping.
    return source.plain() == fixer_->source() ? source : PastedSource(fixer_->source());
  }

  void write_fixes(Json& json, ReportWriter& writer, const PastedSource& source) const {
    json.field("source", refusal_ ? request_.source : source.given());
    json.key("changedFiles").object([&] {
      for (const auto& [path, text] : fixer_->changed_siblings())
        json.field(writer.from_program(path), text);
    });
    json.key("applied").objects(fixer_->applied(), [&](const advice::AppliedFix& applied) {
      json.field("rule", applied.finding.rule);
      json.field("file", writer.name_of(applied.blamed.sibling));
      json.field("line", applied.blamed.line);
      writer.write_verdict(applied.fix);
    });
  }

  void write_device(Json& json) const {
    json.field("name", gpu_->info().name);
    json.field("software", gpu_->info().software);
    json.field("dispatches", gpu_->traffic().dispatches);
    json.field("bytesToDevice", gpu_->traffic().bytes_to_device);
    json.field("bytesFromDevice", gpu_->traffic().bytes_from_device);
    json.field("peakBytes", gpu_->traffic().peak_bytes);
  }

  void export_graph() {
    const modules::Program& program = analysis_->program();
    if (program.ending() != modules::Ending::kFinished) return;
    const std::vector<const modules::GraphInfo*> graphs = program.counted_graphs();
    try {
      if (graphs.empty()) throw Error("ValueError", "The program built no graph to export.");
      const size_t own = program.graphs().size();
      const size_t index = request_.graph.value_or((own > 0 ? own : graphs.size()) - 1);
      if (index >= graphs.size()) {
        throw Error("IndexError",
                    cat("There is no graph ", index, ": the last is ", graphs.size() - 1, '.'));
      }
      const graph::Graph& graph = *graphs[index]->graph;
      switch (request_.format) {
        case Format::kBinary: exported_ = graph::graph_def_binary(graph); break;
        case Format::kText: exported_ = graph::graph_def_text(graph); break;
        case Format::kPicture: exported_ = picture_json(program, usage_, index); break;
      }
    } catch (const Error& error) {
      refusal_ = {modules::Ending::kFinished, {{error.type(), error.message(), {}}}, ""};
    } catch (const LimitError& error) {
      refusal_ = {modules::Ending::kLimit,
                  {{"LimitError", error.message(), {}, Cause::kLimit, error.setting()}},
                  error.limit()};
    } catch (const std::bad_alloc&) {
      refusal_ = {modules::Ending::kLimit,
                  {{"LimitError", "there is no room for the file", {}, Cause::kLimit}},
                  "memory"};
    }
  }

  Request request_;
  /// Set if the source is too long to run, or its graph cannot be exported.
  std::optional<Conclusion> refusal_;
  PastedSource source_;
  std::vector<std::string> notes_;
  std::shared_ptr<exec::webgpu::Gpu> gpu_;
  Usage usage_;
  // Exactly one of these two is set.
  std::optional<advice::Analysis> analysis_;
  std::optional<advice::Fixer> fixer_;
  size_t printed_ = 0;
  bool done_ = false;
  std::optional<std::string> exported_;
};

Job::Job(Request request) : work_(std::make_unique<Work>(std::move(request))) {}
Job::~Job() = default;

Status Job::step(double seconds) { return work_->step(Deadline::after(seconds)); }
void Job::stop() { work_->stop(); }
std::string Job::progress() { return work_->progress(); }
std::string Job::report() const { return work_->report(); }
std::string Job::picture() const { return work_->picture(); }
const std::optional<std::string>& Job::exported() const { return work_->exported(); }
std::optional<std::string> Job::graph_def(size_t index) const { return work_->graph_def(index); }

std::string rules() {
  Json json;
  json.objects(advice::rule_pages(), [&](const advice::RulePage& page) {
    json.field("name", page.id);
    json.field("code", page.code);
    json.field("summary", page.summary);
    json.field("page", page.text);
  });
  return json.take();
}

}  // namespace graphloop::api
