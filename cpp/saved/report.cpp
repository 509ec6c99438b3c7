// The fields that every report has, and then those of a saved graph.
#include "saved/report.h"

#include <algorithm>
#include <map>
#include <span>

#include "base/json.h"
#include "base/process_bytes.h"
#include "base/text.h"
#include "saved/findings.h"

namespace graphloop::saved {
namespace {

constexpr size_t kRowsListed = 10;
/// Few models have more.
constexpr int64_t kNodesOfALargeModel = 200'000;

template <typename T>
std::span<const T> first_rows(const std::vector<T>& rows) {
  return std::span(rows).first(std::min(rows.size(), kRowsListed));
}

std::string_view form_name(Form form) {
  constexpr std::array kNames = {"repeated",     "rebuilt",  "models",  "chain",
                                 "side-by-side", "datasets", "traces",  "pipelines",
                                 "layers",       "for-each", "gradient"};
  return kNames[static_cast<size_t>(form)];
}

class ReportWriter {
 public:
  ReportWriter(const Contents& contents, const Contents* earlier, std::optional<Steps> steps)
      : contents_(&contents),
        earlier_(earlier),
        graph_(contents.graph.get()),
        series_(series_of(contents)) {
    if (graph_ != nullptr && earlier != nullptr && earlier->is_whole() && contents.is_whole())
      growth_ = growth_between(*earlier, contents, series_, steps);
    findings_ = findings_of(contents, series_, growth_);
  }

  std::string write() {
    json_.object([&] {
      write_setting();
      write_ending();
      json_.key("notes").values(notes());
      json_.key("graphs").objects(std::span(graph_, graph_ != nullptr ? 1 : 0),
                                  [&](const Survey& graph) { write_graph(graph); });
      json_.key("memory").object([&] { write_memory(); });
      json_.key("findings").objects(findings_, [&](const Finding& each) { write_finding(each); });
      if (const std::string doubt = inconclusive(); !doubt.empty())
        json_.field("inconclusive", doubt);
      json_.key("saved").object([&] { write_saved(); });
    });
    return json_.take();
  }

 private:
  const Contents* failed() const {
    if (contents_->failure) return contents_;
    return earlier_ != nullptr && earlier_->failure ? earlier_ : nullptr;
  }

  void write_setting() {
    const bool is_tf2 = contents_->surroundings.objects_in_file > 0;
    json_.field("schema", 1);
    json_.field("file", contents_->name);
    json_.field("basis", "saved");
    json_.field("mode", is_tf2 ? "tf2" : "tf1");
    json_.field("modeReason", is_tf2 ? "it has an object graph" : "it has no object graph");
    json_.field("backend", "eigen");
    for (const char* name : {"exitCode", "seconds", "sessionRuns"}) json_.field(name, 0);
    for (const char* name : {"stdout", "stderr"}) json_.field(name, "");
    for (const char* name : {"fallbacks", "library", "lineCosts", "moduleCosts"}) write_empty(name);
  }

  void write_empty(std::string_view name) { json_.key(name).values(std::span<const int>()); }

  void write_ending() {
    if (failed() == nullptr) {
      json_.field("ending", contents_->was_stopped ? "stopped" : "finished");
      return json_.key("error").null();
    }
    const Failure& failure = *failed()->failure;
    json_.field("ending", failure.limit.empty() ? "failed" : "limit");
    json_.key("error").object([&] {
      json_.field("type", failure.type);
      json_.field("cause", failure.limit.empty() ? "missing-input" : "limit");
      json_.field("message", cat(failed()->name, ": ", failure.message));
      if (!failure.limit.empty()) json_.field("limit", failure.limit);
      write_empty("lines");
      write_empty("frames");
    });
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (!contents_->is_whole() && graph_ != nullptr)
      notes.emplace_back("The figures are of the part that could be read.");
    if (contents_->graph_count > 1) {
      notes.push_back(cat("The file holds ", count_of(contents_->graph_count, "graph"),
                          ". The figures are of the largest."));
    }
    if (contents_->is_size_guessed)
      notes.emplace_back(
          "The graph has fields that graphloop does not know, so its bytes are estimated.");
    if (growth_ && growth_->missing > 0) {
      notes.push_back(
          cat("The later graph lacks ", count_of(growth_->missing, "node"),
              " of the earlier, so it did not grow from it, and there is no forecast."));
    }
    return notes;
  }

  std::string inconclusive() const {
    if (std::ranges::any_of(findings_, &Finding::is_warning)) return "";
    if (!contents_->is_whole()) return "the file was not read to its end";
    if (10 * graph_->out_of_order > graph_->node_count())
      return "its nodes are not in the order that they were made, which hides their series";
    if (graph_->top_level.nodes < kNodesOfALargeModel) return "";
    return "few models have so many nodes, but no series explains them";
  }

  void write_graph(const Survey& graph) {
    std::map<std::string_view, int64_t> ops;
    for (const Kind& kind : graph.kinds.all()) {
      if (kind.in_graph.nodes > 0) ops[kind.op] += kind.in_graph.nodes;
    }
    json_.field("name", "graph");
    json_.field("nodes", graph.top_level.nodes);
    json_.field("inner", graph.node_count() - graph.top_level.nodes);
    json_.field("bytes", graph.bytes);
    json_.key("ops").object([&] {
      for (const auto& [op, nodes] : ops) json_.field(op, nodes);
    });
    json_.key("lines").object([] {});
  }

  void write_memory() {
    const int64_t bytes = graph_ != nullptr ? graph_->bytes : 0;
    const int64_t nodes = graph_ != nullptr ? graph_->node_count() : 0;
    json_.field("graphBytes", bytes);
    json_.field("tensorflowBytes", bytes + (nodes * kProcessBytesPerNode));
    json_.field("engineGraphBytes", 0);
    json_.field("tensorPeakBytes", 0);
  }

  void write_finding(const Finding& finding) {
    const double nodes_per_turn =
        static_cast<double>(finding.amount.nodes) / static_cast<double>(finding.turns);
    json_.field("rule", finding.rule.name);
    json_.field("code", finding.rule.code);
    json_.field("severity", finding.is_warning ? "warning" : "info");
    for (const char* name : {"lines", "locations", "otherLines", "fixes"}) write_empty(name);
    json_.field("message", finding.message);
    json_.field("advice", finding.advice);
    json_.field("usualCause", finding.python);
    json_.field("estimated", false);
    json_.field("turns", finding.turns);
    json_.field("nodesPerTurn", nodes_per_turn);
    json_.field("bytesPerTurn", finding.amount.bytes / finding.turns);
    if (!finding.turn_at_limit) return;
    const double nodes =
        static_cast<double>(graph_->node_count()) +
        (nodes_per_turn * static_cast<double>(*finding.turn_at_limit - finding.turns));
    json_.key("forecast").object([&] {
      json_.field("turn", *finding.turn_at_limit);
      json_.field("tensorflowBytes",
                  (static_cast<int64_t>(nodes) * kProcessBytesPerRunNode) + kGraphDefLimit);
      json_.field("measuredTurns", finding.turns);
    });
  }

  void write_amount(const Amount& amount) {
    json_.field("nodes", amount.nodes);
    json_.field("bytes", amount.bytes);
  }

  void write_shares(std::string_view name, const std::vector<Share>& shares) {
    json_.key(name).objects(first_rows(shares), [&](const Share& share) {
      json_.field("name", share.name);
      write_amount(share.amount);
    });
  }

  void write_saved() {
    if (contents_->format.root != nullptr) json_.field("format", contents_->format.root->name);
    json_.field("text", contents_->format.is_text);
    json_.field("fileBytes", contents_->file_bytes);
    if (!contents_->surroundings.version.empty())
      json_.field("tensorflow", contents_->surroundings.version);
    if (graph_ == nullptr) {
      for (const char* name : {"parts", "ops", "scopes", "constants", "series"}) write_empty(name);
      return;
    }
    write_parts();
    write_shares("ops", shares_by_op(*graph_));
    write_shares("scopes", shares_by_scope(*graph_));
    json_.key("constants").objects(first_rows(graph_->constants), [&](const Constant& constant) {
      json_.field("name", constant.name);
      json_.field("type", constant.type);
      json_.field("bytes", constant.bytes);
    });
    json_.key("series").array(series_, [&](const Series& series) {
      const size_t index = &series - series_.data();
      const auto finding = std::ranges::find(findings_, std::optional(index), &Finding::series);
      if (index >= kRowsListed && finding == findings_.end()) return;
      json_.object([&] {
        write_series(series, index);
        if (finding != findings_.end()) json_.field("rule", finding->rule.name);
      });
    });
    if (growth_) json_.key("growth").object([&] { write_growth(*growth_); });
  }

  void write_parts() {
    const Surroundings& around = contents_->surroundings;
    std::vector<std::pair<std::string_view, int64_t>> parts = {
        {"constants", graph_->constants_in_file},
        {"other nodes", graph_->nodes_in_file},
        {"functions", graph_->functions_in_file},
        {"collections", around.collections_in_file},
        {"object graph", around.objects_in_file}};
    int64_t rest = contents_->file_bytes;
    for (const auto& [name, bytes] : parts) rest -= bytes;
    parts.emplace_back("the rest", rest);
    std::erase_if(parts, [](const auto& part) { return part.second <= 0; });
    json_.key("parts").objects(parts, [&](const auto& part) {
      json_.field("name", part.first);
      json_.field("bytes", part.second);
    });
  }

  void write_series(const Series& series, size_t index) {
    json_.field("title", title_of(series));
    json_.field("form", form_name(series.form));
    json_.field("name", series.name);
    if (!series.op.empty()) json_.field("op", series.op);
    json_.field("turns", series.turns);
    write_amount(series.amount);
    if (growth_) json_.field("addedTurns", growth_->added_turns[index]);
  }

  void write_growth(const Growth& growth) {
    json_.field("since", earlier_->name);
    write_amount(growth.added);
    write_shares("ops", growth.ops);
    if (growth.steps)
      json_.key("steps").values(std::array{growth.steps->earlier, growth.steps->later});
    if (growth.step_at_limit) json_.field("stepAtLimit", *growth.step_at_limit);
  }

  const Contents* contents_;
  const Contents* earlier_;
  const Survey* graph_;
  std::vector<Series> series_;
  std::optional<Growth> growth_;
  std::vector<Finding> findings_;
  Json json_;
};

}  // namespace

std::string report_json(const Contents& contents, const Contents* earlier,
                        std::optional<Steps> steps) {
  return ReportWriter(contents, earlier, steps).write();
}

}  // namespace graphloop::saved
