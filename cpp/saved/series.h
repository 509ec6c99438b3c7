// Says what each repeating stretch of a graph is. A file has no Python in it, so this goes by what
// the copies read: a model's layers each have weights of their own, and an optimizer's updates each
// take another variable, but a loop that leaks does the same to the same nodes again.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "saved/contents.h"

namespace graphloop::saved {

enum class Form : uint8_t {
  kRepeated,    ///< The same ops on the same tensors, and nothing reads their results.
  kRebuilt,     ///< The same, with a loop of its own in each copy.
  kModels,      ///< Whole models, none of which uses another.
  kChain,       ///< Each copy builds on the last.
  kSideBySide,  ///< Copies on the same tensors, whose results are gathered.
  kDatasets,    ///< A chain of `concatenate`.
  kTraces,      ///< Of one function.
  kPipelines,   ///< Traces that `tf.data` made of one function.
  // These are by design.
  kLayers,
  kForEach,  ///< One copy for each variable or input.
  kGradient,
};

inline bool is_by_design(Form form) { return form >= Form::kLayers; }

struct Series {
  Form form = Form::kRepeated;
  uint64_t key = 0;  ///< With the form, it finds the series in a later file.
  std::string op;    ///< Empty for traces.
  std::string name;  ///< Of one of its nodes, or of the function.
  uint32_t does = 0;
  int64_t turns = 0;
  int64_t places = 0;
  int64_t longest = 0;  ///< The most turns in one place.
  Amount amount;
  int64_t names = 0;
  /// For traces: whether they may as well be those of several layers, each with its own variables.
  bool is_doubtful = false;

  /// Whether it is one loop that was unrolled whole in each of several places.
  bool is_loop_in_places() const {
    return (form == Form::kChain || form == Form::kSideBySide) && places > 1 &&
           longest * places == turns;
  }
};

Form form_of(const Survey& graph, const Run& run);

/// The heaviest first. No node is in two that are faults.
std::vector<Series> series_of(const Contents& contents);

}  // namespace graphloop::saved
