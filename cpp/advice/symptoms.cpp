#include "advice/symptoms.h"

#include <algorithm>

#include "base/text.h"

namespace graphloop::advice {
namespace {

struct Symptom {
  std::string_view phrases;  ///< Any one of these, with `|` between.
  std::string_view rules;    ///< Those that can cause it, the likeliest first.
  std::string_view meaning;
  std::string_view advice;
  bool is_certain = true;  ///< False if a graph of any size can cause it too.
};

constexpr std::string_view kBuildFirst =
    "Make every op before the first run, with a placeholder for each value that changes.";

constexpr Symptom kSymptoms[] = {
    {"tensor proto whose content is larger than 2GB", "large-constant",
     "An array was to be copied into the graph as a constant, and is too large for one.",
     "Put a placeholder in its place, and feed the array when you run the initializer."},
    {"GraphDef cannot be larger than 2GB|maximum protobuf size of 2GB|"
     "Cannot serialize protocol buffer of type|message was rejected because it was too big|"
     "DecodeError: Error parsing message|Failed to serialize proto",
     "op-in-loop large-constant graph-per-item unrolled-loop",
     "The graph is too large to serialise. If that took many steps, ops are made between runs; if "
     "it happened at once, data is embedded as constants.",
     "Call sess.graph.finalize() before the loop: the line that adds nodes will then raise. Feed "
     "large arrays through placeholders."},
    {"Graph is finalized and cannot be modified", "op-in-loop graph-per-item",
     "An op was made after the graph was closed, as a MonitoredSession or a Supervisor closes it. "
     "The last line of yours in the traceback makes it.",
     kBuildFirst},
    {"Large unrolled loop detected|iteration limit exceeded", "unrolled-loop",
     "A Python loop in a tf.function is copying its body into the graph for every turn.",
     "Loop over tf.range, and collect results in a tf.TensorArray."},
    {"triggered tf.function retracing", "retracing model-per-item eager-jacobian",
     "A tf.function is building a new graph for call after call.",
     "Make the function once, pass what changes as tensors, and give it an input_signature. If "
     "the function named is Keras's own, a model is being built or loaded inside a loop."},
    {"already exists, disallowed. Did you mean to set reuse", "graph-per-item op-in-loop",
     "The model is being built a second time in the same graph.",
     "Build it once, or call tf.reset_default_graph() before each time.", false},
    {"OOM when allocating tensor|ran out of memory trying to allocate|ResourceExhaustedError|"
     "CUDA_ERROR_OUT_OF_MEMORY|std::bad_alloc|MemoryError|Out of memory: Kill|% of system memory|"
     "% of free system memory",
     "op-in-loop graph-per-item large-sum retracing unrolled-loop large-constant",
     "Memory ran out. If that took many steps, the graph is probably growing; if it happened in "
     "the first, the model or the batch is too large.",
     "Print len(tf.get_default_graph().get_operations()) in each step. It must not rise.", false},
};

/// The calls in a traceback can tell two causes of one message apart.
std::string_view likeliest_rule(const Symptom& symptom, std::string_view text) {
  const auto shows = [&](std::string_view rule, std::string_view calls) {
    return mentions(symptom.rules, rule) && find_phrase(text, calls) != std::string_view::npos;
  };
  if (shows("large-constant", "from_tensor_slices|constant_initializer")) return "large-constant";
  if (shows("large-sum", "AddN|add_n(")) return "large-sum";
  return symptom.rules.substr(0, symptom.rules.find(' '));
}

}  // namespace

size_t find_phrase(std::string_view text, std::string_view phrases) {
  size_t first = std::string_view::npos;
  while (!phrases.empty()) {
    const std::string_view phrase = phrases.substr(0, phrases.find('|'));
    first = std::min(first, text.find(phrase));
    phrases.remove_prefix(std::min(phrases.size(), phrase.size() + 1));
  }
  return first;
}

bool shows_a_symptom(std::string_view line) {
  return std::any_of(std::begin(kSymptoms), std::end(kSymptoms), [&](const Symptom& symptom) {
    return find_phrase(line, symptom.phrases) != std::string_view::npos;
  });
}

void explain_message(std::string_view text, uint32_t first_line, std::vector<Finding>& findings) {
  for (const Symptom& symptom : kSymptoms) {
    const size_t at = find_phrase(text, symptom.phrases);
    if (at == std::string_view::npos) continue;
    const auto line = static_cast<uint32_t>(std::count(text.begin(), text.begin() + at, '\n'));
    Finding finding{.rule = std::string(likeliest_rule(symptom, text)),
                    .severity = symptom.is_certain ? Severity::kWarning : Severity::kInfo,
                    .locations = {{.line = first_line + line}},
                    .message = std::string(symptom.meaning),
                    .quoted = true,
                    .by_hand = std::string(symptom.advice)};
    for (const Finding& cause : findings) {
      if (cause.quoted || cause.severity == Severity::kInfo || !mentions(symptom.rules, cause.rule))
        continue;
      finding.rule = cause.rule;
      finding.severity = Severity::kInfo;
      finding.message =
          cat("The fault on line ", cause.locations[0].line, " explains this message.");
      finding.by_hand.clear();
      break;
    }
    const bool is_repeat = std::any_of(findings.begin(), findings.end(), [&](const Finding& other) {
      return other.quoted && other.message == finding.message;
    });
    if (!is_repeat) findings.push_back(std::move(finding));
    return;
  }
}

}  // namespace graphloop::advice
