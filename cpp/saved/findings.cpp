// Which series and constants are faults, and the words for them.
#include "saved/findings.h"

#include <algorithm>

#include "base/text.h"
#include "saved/causes.h"

namespace graphloop::saved {
namespace {

constexpr Rule kUnrolledLoop{"unrolled-loop", "GL001"};
constexpr Rule kOpInLoop{"op-in-loop", "GL003"};
constexpr Rule kGraphPerItem{"graph-per-item", "GL004"};
constexpr Rule kRetracing{"retracing", "GL005"};
constexpr Rule kLargeConstant{"large-constant", "GL006"};
constexpr Rule kPipelinePerStep{"pipeline-per-step", "GL009"};
constexpr Rule kDatasetChain{"dataset-chain", "GL010"};

constexpr int64_t kManyNodes = 64;
constexpr int64_t kManyBytes = int64_t{1} << 20U;
constexpr size_t kMostFindings = 20;

enum class Gravity : uint8_t { kNothing, kNote, kWarning };

Gravity gravity_if(bool is_warning, bool is_note) {
  if (is_warning) return Gravity::kWarning;
  return is_note ? Gravity::kNote : Gravity::kNothing;
}

bool is_heavy(const Amount& amount) {
  return amount.nodes >= kManyNodes || amount.bytes >= kManyBytes;
}

/// The limits are those of each rule, but for a few more turns where a run would know more.
Gravity gravity_of(const Series& series) {
  const int64_t turns = series.longest;
  const int64_t nodes = series.amount.nodes * turns / series.turns;
  switch (series.form) {
    case Form::kRepeated: {
      // A model may well have a few dozen inputs or constants that nothing reads.
      if ((series.does & (kComputes | kInitialises)) == 0 && series.amount.bytes < kManyBytes)
        return gravity_if(turns >= 200, turns >= kManyNodes);
      const bool is_sure =
          is_heavy(series.amount) || (series.does & (kChangesState | kInitialises)) != 0;
      return gravity_if(series.turns >= 10 && is_sure, series.turns >= 10);
    }
    case Form::kRebuilt: return gravity_if(series.turns >= 10, false);
    case Form::kModels: return Gravity::kWarning;
    case Form::kChain:
    case Form::kSideBySide:
      return gravity_if((turns >= 16 && nodes >= kManyNodes) || (turns >= 12 && nodes >= 200) ||
                            (turns >= 8 && nodes >= 1000),
                        false);
    case Form::kDatasets: return gravity_if(turns >= 100, turns >= 32);
    case Form::kTraces: return gravity_if(!series.is_doubtful, true);
    case Form::kPipelines: return gravity_if(turns >= 16, turns >= 8);
    default: return Gravity::kNothing;
  }
}

std::pair<Rule, std::string_view> rule_and_reason(const Series& series) {
  switch (series.form) {
    case Form::kRebuilt:
      return {kGraphPerItem, "Each has a loop of its own, and none uses another."};
    case Form::kModels:
      return {kGraphPerItem, "Each has its own variables, and none uses another."};
    case Form::kChain: return {kUnrolledLoop, "Each builds on the last."};
    case Form::kSideBySide: return {kUnrolledLoop, "They work side by side on the same tensors."};
    case Form::kDatasets: return {kDatasetChain, "Each lies on top of the last."};
    case Form::kPipelines: return {kPipelinePerStep, "`tf.data` traces for each pipeline."};
    case Form::kTraces:
      return {kRetracing, series.is_doubtful
                              ? "That is as it should be if each has other variables."
                              : "Each new Python argument or shape makes one."};
    default: return {kOpInLoop, "They do the same again, and no other node reads them."};
  }
}

std::string share_text(int64_t bytes, const Survey& graph) {
  const int64_t percent = 100 * bytes / std::max<int64_t>(1, graph.bytes);
  return cat(format_bytes(bytes), percent > 0 ? cat(", ", percent, "% of the graph") : "");
}

std::optional<Finding> series_finding(const Survey& graph, Series series, int64_t added_turns) {
  const std::string title = title_of(series);
  auto [rule, reason] = rule_and_reason(series);
  // A chain that is longer in a later checkpoint is being built between runs.
  if (added_turns > 0 && series.form == Form::kChain) rule = kOpInLoop;
  const Gravity gravity = gravity_of(series);
  if (gravity == Gravity::kNothing) return std::nullopt;
  if (series.is_loop_in_places()) series.turns = series.longest;
  if (rule.code == kOpInLoop.code) series.form = Form::kRepeated;
  UsualCause cause = usual_cause(series);
  Finding finding{rule,         gravity == Gravity::kWarning, "",
                  cause.advice, std::move(cause.python),      series.turns,
                  series.amount};
  finding.message = cat(title, ": ", count_of(series.amount.nodes, "node"), " and ",
                        share_text(series.amount.bytes, graph), ". ", reason);
  if (!series.op.empty() && series.name != series.op)
    finding.message += cat(" Their names are like `", series.name, "`.");
  if (added_turns > 0)
    finding.message += cat(" The later file has ", format_count(added_turns), " more.");
  const auto left = turns_left({graph.bytes, series.amount.bytes, series.turns, series.names});
  if (left && finding.is_warning) finding.turn_at_limit = series.turns + *left;
  return finding;
}

/// Leaves out those that a series answers for, and those that TensorFlow made for its own ends.
std::vector<const Constant*> large_constants(const Contents& contents) {
  const Survey& graph = *contents.graph;
  std::vector<const Run*> leaks;
  for (const Run& run : graph.repeats.runs()) {
    if (run.turns >= 10 && run.amount().bytes >= kManyBytes &&
        form_of(graph, run) == Form::kRepeated)
      leaks.push_back(&run);
  }
  const bool has_objects = contents.surroundings.objects_in_file > 0;
  std::vector<const Constant*> large;
  for (const Constant& constant : graph.constants) {
    const auto holds = [&](const Run* run) {
      // Where a run starts within a turn, the rest of that turn lies outside it.
      const auto turn = static_cast<NodeNumber>(run->amount().nodes / run->turns);
      return run->first.next <= constant.node + turn && constant.node < run->end.next + turn;
    };
    if (constant.bytes >= kLargeConstantBytes && !constant.is_for_saver &&
        !(has_objects && constant.is_lone_string) && std::ranges::none_of(leaks, holds)) {
      large.push_back(&constant);
    }
  }
  return large;
}

std::optional<Finding> constant_finding(const Contents& contents) {
  const std::vector<const Constant*> large = large_constants(contents);
  if (large.empty()) return std::nullopt;
  const Survey& graph = *contents.graph;
  const bool may_be_frozen = (graph.does & (kIsVariable | kTakesVariable | kSlicesData)) == 0;
  Finding finding{kLargeConstant, !may_be_frozen};
  for (const Constant* constant : large) finding.amount += {1, constant->bytes};
  const Constant& first = *large.front();
  finding.message = cat("The constant `", first.name, "`, ", first.type, ", takes ",
                        share_text(first.bytes, graph), ".");
  if (large.size() > 1) {
    finding.message +=
        cat(" With ", format_count(std::ssize(large) - 1), " more of 100 KB or over, that is ",
            share_text(finding.amount.bytes, graph), ".");
  }
  if (may_be_frozen)
    finding.message += " The graph has no variables: if it is frozen, all is well.";
  finding.python = (graph.does & kSlicesData) != 0
                       ? "rows = tf.data.Dataset.from_tensor_slices(array)"
                       : "table = tf.Variable(array)  # or tf.constant";
  finding.advice = contents.surroundings.objects_in_file > 0
                       ? "Keep the array in a `tf.Variable`, whose value is saved apart."
                       : "Put a placeholder in its place, and feed the array.";
  return finding;
}

/// For growth between two files that no series explains.
Finding growth_finding(const Growth& growth) {
  Series series;
  if (!growth.ops.empty()) series.op = growth.ops.front().name;
  UsualCause cause = usual_cause(series);
  return {kOpInLoop,
          is_heavy(growth.added),
          cat("The graph gained ", count_of(growth.added.nodes, "node"), " and ",
              format_bytes(growth.added.bytes), " between the two files, most of it in `",
              series.op, "`. A job that builds its graph first gains none."),
          cause.advice,
          std::move(cause.python),
          1,
          growth.added};
}

}  // namespace

std::string title_of(const Series& series) {
  const std::string count =
      format_count(series.is_loop_in_places() ? series.longest : series.turns);
  if (series.op.empty()) return cat(count, " traces of `", series.name, "`");
  if (series.form == Form::kModels) return cat("A model made ", count, " times");
  if (series.form == Form::kRepeated && (series.does & kSaves) != 0)
    return cat("A Saver made ", count, " times");
  const int64_t each = (series.amount.nodes + (series.turns / 2)) / series.turns;
  std::string title = cat(count, " copies of `", series.op, "`");
  if (each > 1) title += cat(", with ", count_of(each - 1, "more node"), " each");
  if (series.is_loop_in_places()) return cat(title, ", in each of ", series.places, " places");
  const bool is_spread = series.places > 1 && series.form != Form::kRepeated;
  return is_spread ? cat(title, ", in ", format_count(series.places), " places") : title;
}

std::vector<Finding> findings_of(const Contents& contents, const std::vector<Series>& series,
                                 const std::optional<Growth>& growth) {
  if (!contents.graph) return {};
  const bool has_grown = growth && growth->missing == 0 && growth->added.nodes > 0;
  bool is_growth_explained = false;
  std::vector<Finding> findings;
  for (size_t i = 0; i < series.size() && findings.size() < kMostFindings; ++i) {
    const int64_t added = has_grown ? growth->added_turns[i] : 0;
    std::optional<Finding> finding = series_finding(*contents.graph, series[i], added);
    if (!finding) continue;
    finding->series = i;
    // That forecast is of all the growth, and in the job's own steps.
    if (has_grown && growth->step_at_limit) finding->turn_at_limit.reset();
    is_growth_explained = is_growth_explained || (added > 0 && finding->is_warning);
    findings.push_back(std::move(*finding));
  }
  if (has_grown && !is_growth_explained) findings.push_back(growth_finding(*growth));
  if (auto finding = constant_finding(contents)) findings.push_back(std::move(*finding));
  std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
    return std::pair(finding.is_warning, finding.amount.bytes);
  });
  return findings;
}

}  // namespace graphloop::saved
