// The form of each run, which of two nested runs answers for their nodes, and the traces.
#include "saved/series.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>

#include "base/text.h"

namespace graphloop::saved {
namespace {

/// Slots and partitions come in hundreds, and only a loop makes this many variables that nothing
/// uses.
constexpr int64_t kCountlessVariables = 2000;
constexpr int64_t kFewestTraces = 6;

bool has(const Run& run, uint32_t does) { return (run.does & does) != 0; }
bool in_most_turns(const Run& run, int64_t votes) { return 4 * votes >= 3 * (run.turns - 1); }
/// A loop over some variables, run again and again, reads new ones only in its first round.
bool in_many_turns(const Run& run, int64_t votes) { return 8 * votes > run.turns; }

Form form_with_variables(const Survey& graph, const Run& run) {
  if (in_most_turns(run, run.deeper)) return Form::kLayers;
  if (in_many_turns(run, run.read_new)) return Form::kForEach;
  if (has(run, kInitialises | kSaves)) return Form::kModels;
  if (3 * graph.read_from_afar(run) >= run.turns) return Form::kLayers;
  const bool is_whole = has(run, kTrains) || (has(run, kIsPlaceholder) && has(run, kWeighs));
  return run.turns >= (is_whole ? 10 : kCountlessVariables) ? Form::kModels : Form::kLayers;
}

Form form_of_chain(const Run& run) {
  if (has(run, kJoinsDatasets)) return Form::kDatasets;
  if (in_many_turns(run, run.read_new_variable)) return Form::kLayers;
  if (in_most_turns(run, run.read_variable)) return Form::kChain;
  if (in_many_turns(run, run.read_new)) return Form::kForEach;
  if (has(run, kIsPlaceholder) && has(run, kCalls)) return Form::kLayers;
  // The layers of a frozen graph have constants for weights.
  return has(run, kIsMatrix) && has(run, kWeighs) ? Form::kLayers : Form::kChain;
}

struct Judged {
  Run run;
  Form form;
  Amount amount;
  int64_t names;
  int64_t turns;
};

/// A loop that makes some ops only now and then folds into turns of any length. Its turns are then
/// better counted by the op that leads them.
bool has_even_turns(const Run& run) {
  const int64_t each = std::max<int64_t>(1, (run.leads + (run.turns / 2)) / run.turns);
  return std::abs(run.leads - (each * run.turns)) < each;
}

/// For one that ends no later. A run may start within a turn, and so after one that is inside it.
bool is_inside(const Run& inner, const Run& outer) {
  return inner.first.next + inner.end.next >= 2 * outer.first.next;
}

/// Takes off the end of `all` what `outer` answers for, and off `outer` what it does not.
void settle_nested(Judged& outer, std::vector<Judged>& all) {
  const auto is_inner = [&](const Judged& each) { return is_inside(each.run, outer.run); };
  const auto inside = std::find_if_not(all.rbegin(), all.rend(), is_inner).base();
  if (is_by_design(outer.form)) {
    const auto is_part = [](const Judged& inner) { return is_by_design(inner.form); };
    all.erase(std::remove_if(inside, all.end(), is_part), all.end());
    return;
  }
  int64_t unrolled = 0;
  for (auto inner = inside; inner != all.end(); ++inner) {
    if (inner->form == Form::kChain || inner->form == Form::kSideBySide)
      unrolled += inner->amount.nodes;
  }
  const bool repeats = outer.form == Form::kRepeated;
  const bool is_rebuilt = repeats && 2 * unrolled > outer.amount.nodes;
  const auto is_same_leak = [&](const Judged& inner) {
    return repeats && inner.form == Form::kRepeated && inner.run.lead == outer.run.lead;
  };
  const bool is_uneven = repeats && !is_rebuilt && !has_even_turns(outer.run);
  if (is_uneven || std::any_of(inside, all.end(), is_same_leak)) outer.turns = outer.run.leads;
  // A few copies of a long loop, as for training and for testing, are that loop's fault.
  const auto stands_alone = [&](const Judged& inner) {
    if (is_by_design(inner.form) || is_same_leak(inner)) return false;
    if (outer.form != Form::kModels && outer.run.turns < 10) return true;
    return repeats && !is_rebuilt && inner.form == Form::kRepeated;
  };
  all.erase(std::remove_if(inside, all.end(), std::not_fn(stands_alone)), all.end());
  for (auto inner = all.rbegin(); inner != all.rend() && is_inner(*inner); ++inner) {
    outer.amount += {-inner->amount.nodes, -inner->amount.bytes};
    outer.names -= inner->names;
  }
  if (is_rebuilt) outer.form = Form::kRebuilt;
}

std::vector<Series> series_of_nodes(const Survey& graph) {
  std::vector<Run> inner_first = graph.repeats.runs();
  std::ranges::sort(inner_first, {},
                    [](const Run& run) { return std::pair(run.end.next, ~run.first.next); });
  std::vector<Judged> all;
  for (const Run& run : inner_first) {
    Judged judged{run, form_of(graph, run), run.amount(), run.end.names - run.first.names,
                  run.turns};
    settle_nested(judged, all);
    // Two runs side by side may both have some of the nodes between them.
    if (!all.empty() && all.back().form == judged.form && !is_inside(all.back().run, run)) {
      const Mark& end = all.back().run.end;
      if (end.next > run.first.next)
        judged.amount += {-int64_t{end.next - run.first.next}, run.first.bytes - end.bytes};
    }
    if (judged.amount.nodes > 0 && judged.amount.bytes > 0) all.push_back(judged);
  }
  std::map<std::pair<uint64_t, Form>, Series> found;
  for (const auto& [run, form, amount, names, turns] : all) {
    const Kind& lead = graph.kinds[run.lead];
    // A SavedModel has one loop in several functions, under other names in each.
    const uint64_t key = run.is_in_function ? hash_of(lead.op, run.turns) : lead.hash;
    Series& series = found[{key, form}];
    if (series.places++ == 0) series = {form, key, lead.op, lead.name, 0, 0, 1};
    series.does |= run.does;
    series.turns += turns;
    series.longest = std::max(series.longest, turns);
    series.amount += amount;
    series.names += names;
  }
  std::vector<Series> list;
  list.reserve(found.size());
  for (auto& [key, series] : found) list.push_back(std::move(series));
  return list;
}

/// "step" for "__inference_step_57". The bodies of loops and branches have no such name.
std::string_view traced_name(std::string_view function) {
  constexpr std::string_view kTrace = "__inference_";
  if (function.starts_with(kTrace)) {
    function.remove_prefix(kTrace.size());
  } else if (!function.starts_with("Dataset_")) {
    return {};
  }
  return function.substr(0, function.rfind('_'));
}

std::vector<Series> series_of_traces(const Contents& contents) {
  std::map<std::string_view, Series> by_name;
  for (const Function& function : contents.graph->functions) {
    Series& series = by_name[traced_name(function.name)];
    ++series.turns;
    series.does |= function.does;
    series.amount += {function.end - function.first, function.bytes};
  }
  // A SavedModel lists the traces of each function, where names would mix those of many layers.
  std::map<std::string_view, int64_t> listed;
  for (const auto& [trace, traces] : contents.surroundings.functions) {
    int64_t& most = listed[traced_name(trace)];
    most = std::max(most, traces);
  }
  const bool has_list = contents.surroundings.objects_in_file > 0;
  std::vector<Series> list;
  for (auto& [name, series] : by_name) {
    const bool is_pipeline = name.starts_with("Dataset_");
    const int64_t named = series.turns;
    if (has_list && !is_pipeline) series.turns = std::min(named, listed[name]);
    // TensorFlow derives a function's gradient from each of its traces.
    if (name.empty() || name.starts_with("__backward_") || series.turns < kFewestTraces) continue;
    series.form = is_pipeline ? Form::kPipelines : Form::kTraces;
    series.key = hash_of(name);
    series.name = name;
    series.places = 1;
    series.longest = series.turns;
    series.amount = {series.amount.nodes / named * series.turns + series.amount.nodes % named,
                     series.amount.bytes / named * series.turns + series.amount.bytes % named};
    series.is_doubtful = !has_list && (series.does & (kTakesVariable | kCalls)) != 0;
    list.push_back(std::move(series));
  }
  return list;
}

}  // namespace

Form form_of(const Survey& graph, const Run& run) {
  if (!has(run, kIsForward)) return Form::kGradient;
  if (has(run, kIsVariable)) return form_with_variables(graph, run);
  if (has(run, kComputes) && in_most_turns(run, run.deeper)) return form_of_chain(run);
  if (in_many_turns(run, run.read_new) || in_many_turns(run, run.read_bundle))
    return Form::kForEach;
  if (!run.is_in_function && 3 * graph.read_from_afar(run) < run.turns) return Form::kRepeated;
  const bool has_own_inputs =
      has(run, kIsPlaceholder) || (has(run, kIsMatrix) && has(run, kWeighs));
  return has(run, kComputes) && !has_own_inputs && in_most_turns(run, run.read_outside)
             ? Form::kSideBySide
             : Form::kForEach;
}

std::vector<Series> series_of(const Contents& contents) {
  if (!contents.graph) return {};
  std::vector<Series> all = series_of_nodes(*contents.graph);
  for (Series& series : series_of_traces(contents)) all.push_back(std::move(series));
  std::ranges::stable_sort(all, std::greater(),
                           [](const Series& each) { return each.amount.bytes; });
  return all;
}

}  // namespace graphloop::saved
