#include "advice/topics.h"

#include <algorithm>
#include <cctype>

#include "advice/facts/api.h"
#include "advice/symptoms.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

/// A longer file, with nothing around it, is somebody's module and no question.
constexpr int kLongestFragment = 40;
/// With as many runs as these, the rules have had their chance.
constexpr int64_t kRunsThatTell = 3;

// What a call counts for. A phrase counts for `kTelling`.
constexpr int kSuggestive = 1;
constexpr int kTelling = 3;

struct Subject {
  Topic topic;
  int (*weigh)(const Api& api, const Node& call);
  std::string_view phrases;  ///< In lower case, with `|` between.
};

/// An excerpt calls the methods of objects that it never defines.
std::string symbol_at(const Api& api, const Node& node) {
  const std::string& symbol = api.symbol(node);
  const size_t dot = symbol.rfind('.');
  const bool is_library = symbol.starts_with("tf.") || symbol.starts_with("np.");
  return is_library || dot == std::string::npos ? symbol : symbol.substr(dot);
}

Roles roles_at(const Api& api, const Node& node) { return roles_of(symbol_at(api, node)); }

bool builds_ops(const Api& api, const Node& node) {
  if (!node.is(NodeKind::kCall)) return false;
  const Roles roles = roles_at(api, node);
  if ((roles & (kActs | kScope | kMakesGraph | kMakesPlaceholder | kMeasuresGraph)) != 0)
    return false;
  return api.symbol(node).starts_with("tf.") || (roles & (kHasEffect | kDifferentiates)) != 0;
}

const Node* loop_around(const Node& node) {
  const Node* outer = node.parent;
  while (outer != nullptr && !is_loop_statement(*outer) && !is_comprehension(*outer))
    outer = outer->parent;
  return outer;
}

bool is_looped(const Node& node) { return loop_around(node) != nullptr; }

int weigh_removal(const Api& api, const Node& call) {
  const bool is_surgery = (roles_at(api, call) & kResetsGraph) != 0 ||
                          is_one_of(symbol_at(api, call), {".get_operations", ".clear_collection",
                                                           "tf.graph_util.extract_sub_graph",
                                                           "tf.graph_util.remove_training_nodes"});
  return is_surgery ? kTelling : 0;
}

int weigh_update(const Api& api, const Node& call) {
  return (roles_at(api, call) & kUpdates) != 0 ? kTelling + kSuggestive : 0;
}

int weigh_sum(const Api& api, const Node& call) {
  if (is_one_of(api.symbol(call), {"tf.add_n", "tf.accumulate_n"})) return kTelling;
  const bool may_add_tensors = api.symbol(call) == "sum" && call.size() > 1 &&
                               !has_kind(call[1], {NodeKind::kInt, NodeKind::kFloat});
  return may_add_tensors ? 2 * kSuggestive : 0;
}

int weigh_step(const Api& api, const Node& call) {
  if (!builds_ops(api, call)) return 0;
  const Node& user = user_of(call);
  const bool is_run_at_once = user.is(NodeKind::kAttribute)
                                  ? (roles_at(api, user) & kRuns) != 0
                                  : user.is(NodeKind::kCall) && (roles_at(api, user) & kRuns) != 0;
  if (is_run_at_once && (roles_at(api, call) & kInitializes) == 0) return kTelling;
  const auto runs = [&](const Node& node) {
    return node.is(NodeKind::kCall) && (roles_at(api, node) & kRuns) != 0;
  };
  if (is_looped(call) && has_any(*loop_around(call), runs)) return kTelling;
  return (roles_at(api, call) & (kHasEffect | kDifferentiates)) != 0 ? kSuggestive : 0;
}

int weigh_loop(const Api& api, const Node& call) {
  if (is_one_of(api.symbol(call),
                {"tf.while_loop", "tf.scan", "tf.map_fn", "tf.foldl", "tf.nn.static_rnn"})) {
    return kTelling;
  }
  if (builds_ops(api, call) && is_looped(call)) return 2 * kSuggestive;
  const bool collects = is_one_of(api.symbol(call), {"tf.stack", "tf.pack", "tf.concat"});
  return collects && has_kind(scope_of(call), {NodeKind::kFor, NodeKind::kWhile}) ? kSuggestive : 0;
}

int weigh_model(const Api& api, const Node& call) {
  const bool loads = is_one_of(
      api.symbol(call),
      {"tf.train.import_meta_graph", "tf.import_graph_def", "tf.keras.models.load_model"});
  const bool builds = (roles_at(api, call) & (kMakesVariable | kSharesVariable)) != 0;
  return loads || (builds && is_looped(call)) ? 2 * kSuggestive : 0;
}

int weigh_data(const Api& api, const Node& call) {
  const std::string& symbol = api.symbol(call);
  const bool embeds =
      symbol.ends_with(".from_tensor_slices") || symbol.ends_with(".from_tensors") ||
      is_one_of(symbol,
                {"tf.constant_initializer", "tf.constant", "tf.Variable", "tf.convert_to_tensor"});
  if (!embeds || call.size() < 2) return 0;
  return has_kind(call[1], {NodeKind::kInt, NodeKind::kFloat, NodeKind::kStr}) ? 0 : kSuggestive;
}

int weigh_trace(const Api& api, const Node& call) {
  return (roles_at(api, call) & kTraces) != 0 ? 2 * kSuggestive : 0;
}

/// Of two that weigh the same, the earlier is taken.
const Subject kSubjects[] = {
    {{"update", "op-in-loop", "Updating a variable again and again",
      "`tf.assign` and the scatter updates change nothing by themselves. Each call adds an op to "
      "the graph, with a copy of every array that it is given, so a call in each step ends at the "
      "2 GB limit. Make the update once, from placeholders, and feed those in each step."},
     weigh_update,
     "scatter_|tf.assign|.assign("},
    {{"removal", "graph-per-item", "Removing nodes from a graph",
      "A graph only grows: no node can be taken out of it. `tf.reset_default_graph()` starts an "
      "empty one, without the variables. To keep their values, fetch them by name or save a "
      "checkpoint, build what you still need in the new graph, and load them into that. Better "
      "still, make each op once, so that there is nothing to remove."},
     weigh_removal,
     "reset_default_graph|clear_session|remove node|remove a node|removing node|delete node|"
     "delete a node|deleting node|remove op|delete op|nodes from|ops from|operations from|"
     "reset the graph|reset the entire graph|reset graph|clear the graph"},
    {{"sum", "large-sum", "Adding many tensors",
      "Python's `sum` makes a node for each tensor, and can let go of each once it is added. "
      "`tf.add_n` is one node, but needs all of them in memory at once. `tf.accumulate_n` is one "
      "node that adds them as they come in 1.x, and is `add_n` in 2.x."},
     weigh_sum,
     "add_n|accumulate_n|list of tensors|sum of tensors|many tensors"},
    {{"retracing", "retracing", "A tf.function that is traced again and again",
      "A `tf.function` builds and keeps a graph for each new Python value, shape or dtype that it "
      "is called with, and starts afresh whenever it is itself made again. Make it once, pass "
      "what changes as tensors, and give it an `input_signature`."},
     weigh_trace,
     "retrac|re-trac|input_signature"},
    {{"step", "op-in-loop", "Making ops in every step",
      "Each TensorFlow call adds nodes to the graph, also within `sess.run(...)`, and none is ever "
      "freed. If this runs in every step, the steps get slower and memory grows. Make the ops "
      "once, before the loop. `sess.graph.finalize()` then raises at any line that adds more."},
     weigh_step,
     "slower|slows down|slow down|memory leak|leaks memory|memory grow|memory usage|memory keeps|"
     "keeps growing|keeps increasing|graph grow|out of memory|too much memory"},
    {{"loop", "unrolled-loop", "A Python loop that builds a graph",
      "While a graph is built, a Python loop leaves a copy of its body in it for every turn. "
      "`tf.while_loop`, or a loop over `tf.range` in a `tf.function`, has one copy for any number "
      "of turns."},
     weigh_loop,
     "while_loop|unroll|for loop|for-loop|python loop"},
    {{"model", "graph-per-item", "Building a model for each item",
      "Closing a session frees its values, but not its graph, so a model that is built or loaded "
      "for each fold, file or request is added to all the earlier ones. Build it once, or give "
      "each a graph of its own."},
     weigh_model,
     "cross-validation|cross validation|each fold|multiple models|several models|many models|"
     "hyperparameter|each sentence|each example|each sample"},
    {{"data", "large-constant", "Data in the graph",
      "An array that is passed to an op, or that a variable starts from, is copied into the graph "
      "as a constant, and counts towards its limit of 2 GB. Feed it through a placeholder."},
     weigh_data,
     "pretrained|pre-trained|word2vec|large array|large numpy|large dataset|large constant"},
};

/// The prose and the comments, in lower case. A `#` in a string only adds some code to them.
std::string words_of(std::string_view prose, std::string_view code) {
  std::string words(prose);
  for (size_t at = 0; (at = code.find('#', at)) != std::string_view::npos;) {
    const size_t end = std::min(code.find('\n', at), code.size());
    words.append(code.substr(at, end - at));
    at = end;
  }
  for (char& c : words) c = static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  return words;
}

bool leaves_it_open(const modules::Program& judged, bool is_sketch, bool is_excerpt) {
  const modules::ProgramTotals totals = judged.totals();
  const modules::Ending ending = judged.ending();
  if (ending == modules::Ending::kLimit || ending == modules::Ending::kStopped) return false;
  // What a sketch runs is only what the excerpt shows, and the fault may be in what it leaves out.
  if (is_excerpt && is_sketch) return true;
  if (totals.session_runs >= kRunsThatTell || totals.traces > 0) return false;
  if (is_excerpt) return true;
  const SourceFile& file = *judged.vm().sources()[0];
  if (file.root == nullptr || std::ranges::count(file.text, '\n') > kLongestFragment) return false;
  return is_sketch || judged.error() ||
         (totals.session_runs == 0 && judged.standard_output().empty());
}

}  // namespace

std::string_view leak_note(const modules::Program& judged, std::span<const Finding> findings,
                           const Question& question) {
  const bool has_growth =
      std::ranges::any_of(findings, [](const Finding& one) { return !one.quoted; });
  if (has_growth || judged.ending() != modules::Ending::kFinished || judged.vm().sources().empty())
    return "";
  const std::string words = words_of(question.prose, judged.vm().sources()[0]->text);
  const std::string_view complaints =
      "leaks|a leak|memory leak|leaking|memory grow|memory usage|memory keeps|memory increas|out "
      "of memory|oom when";
  if (find_phrase(words, complaints) == std::string_view::npos) return "";
  return "No graph grows in this run, and nothing retraces, so a leak lies elsewhere. Look for "
         "tensors or "
         "arrays that are kept in a list, a dataset's cache or shuffle buffer, and memory that the "
         "allocator holds on to.";
}

std::optional<Topic> topic_of(const modules::Program& judged, bool is_sketch,
                              std::span<const Finding> findings, const Question& question) {
  const Finding* quoted = nullptr;
  for (const Finding& finding : findings) {
    if (finding.quoted && quoted == nullptr) quoted = &finding;
    if (!finding.quoted && finding.severity != Severity::kInfo) return std::nullopt;
  }
  if (judged.vm().sources().empty() || !leaves_it_open(judged, is_sketch, question.is_excerpt))
    return std::nullopt;
  const SourceFile* file = judged.vm().sources()[0];
  const Api api({file});
  const Nodes calls = file->root != nullptr ? nodes_of_kind(*file->root, NodeKind::kCall) : Nodes{};
  const std::string words = words_of(question.prose, file->text);

  std::optional<Topic> best;
  int most = 0;
  for (const Subject& subject : kSubjects) {
    Topic topic = subject.topic;
    int weight = 0;
    for (const Node* call : calls) {
      if (const int own = subject.weigh(api, *call); own > weight) {
        weight = own;
        topic.location = Place{file, call}.location();
      }
    }
    if (find_phrase(words, subject.phrases) != std::string_view::npos) weight += kTelling;
    if (weight > 0 && quoted != nullptr && quoted->rule == topic.rule) weight += kSuggestive;
    if (weight > most) best = topic;
    most = std::max(most, weight);
  }
  return best;
}

}  // namespace graphloop::advice
