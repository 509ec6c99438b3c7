// What a run can be seen to do, and how two runs are compared.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "advice/finding.h"
#include "advice/verify/digest.h"

namespace graphloop::advice {

/// A tensor that a run fetched, or the last value of a variable.
struct Result {
  Digest value;
  Location source;   ///< The call that ran the graph, or that made the variable.
  std::string name;  ///< Of a variable.
  int64_t session = 0;
};

/// Results in order, up to a bound on their memory.
struct Results {
  std::vector<Result> values;
  bool truncated = false;
  int64_t cost = 0;

  void add(const Tensor& tensor, Location source, std::string name = {}, int64_t session = 0);
};

struct Behaviour {
  bool finished = false;
  bool called_a_trace = false;
  std::string output;
  Results fetched;
  Results variables;
  std::map<std::string, std::string> files;
  std::map<std::string, Digest> left_behind;  ///< Tensors in globals, by path.
};

/// One version's behaviour, and the calls in its text that the other version has nothing for.
struct Version {
  const Behaviour& behaviour;
  uint32_t file = 0;
  std::vector<uint32_t> unmatched;  ///< Where they begin.
};

struct Comparison {
  Check check;
  /// Which of the original's results differ: a line without its numbers, a call, or a name.
  std::vector<std::string> differences;
};

/// The checks that had something to compare. A run that did not finish is compared as far as it
/// got. If the fix `shares_variables`, the original may have several for each one of its.
std::vector<Comparison> compare(const Version& original, const Version& fixed,
                                bool shares_variables);

}  // namespace graphloop::advice
