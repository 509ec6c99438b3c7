// What a run can be seen to do, and how two runs are compared.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "advice/finding.h"
#include "tensor/tensor.h"

namespace graphloop::advice {

/// A tensor in bounded space. A small one is kept whole. A large one's floats are summed into
/// buckets, so that they can still be compared with a tolerance, and all else is hashed.
class Digest {
 public:
  explicit Digest(const Tensor& tensor);

  bool agrees_with(const Digest& other) const;
  int64_t cost() const { return 16 + std::ssize(buckets_); }
  /// "float32 [2,3] starting 0.5"
  std::string summary() const;

 private:
  DType dtype_;
  Shape shape_;
  std::vector<double> buckets_;
  double largest_ = 0;
  uint64_t hash_ = 0;
};

/// Digests in order, up to a bound on their memory.
struct Digests {
  std::vector<Digest> values;
  bool truncated = false;
  int64_t cost = 0;

  void add(const Tensor& tensor);
};

struct Behaviour {
  bool finished = false;
  bool called_a_trace = false;
  std::string output;
  Digests fetched;
  Digests variables;
  std::map<std::string, std::string> files;
  std::map<std::string, Digest> left_behind;  ///< Tensors in globals, by path.
};

/// The checks that had something to compare. A run that did not finish is compared as far as it
/// got.
std::vector<Check> compare(const Behaviour& original, const Behaviour& fixed);

/// Equal but for spacing and the rounding of floats.
bool same_text(std::string_view a, std::string_view b);

}  // namespace graphloop::advice
