// tf.data's values. A Dataset is an immutable recipe, carried by a variant tensor. A Cursor is one
// pass over it: plain data that can be copied, which is how a dry run is undone.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "exec/eigen/philox.h"
#include "exec/host_call.h"
#include "exec/kernel.h"

namespace graphloop::exec::data {

using Element = std::vector<Tensor>;

inline constexpr int64_t kInfinite = -1;
inline constexpr int64_t kUnknownLength = -2;

class Reader;
struct Cursor;

struct Dataset final : Payload {
  /// Gives a cursor's next element, or nothing at its end, however often it is asked.
  using Step = std::optional<Element> (*)(Reader& reader, Cursor& cursor);

  Step step = nullptr;
  std::vector<std::shared_ptr<const Dataset>> inputs;
  int depth = 0;               ///< Of the pipeline that it ends.
  bool holds_handles = false;  ///< Whether that pipeline was given one, such as a variable's.
  int64_t length = kUnknownLength;

  // What these mean is up to the step.
  std::array<int64_t, 3> numbers{};
  Element tensors;
  std::string token;  ///< Of a Python generator.
  graph::FunctionPtr function;
  Element captures;  ///< The function's last arguments.

  // What lasts from one pass to the next.
  mutable std::optional<Philox> seeds;
  mutable std::optional<std::deque<Element>> cached;
};

struct Cursor {
  explicit Cursor(std::shared_ptr<const Dataset> source) : dataset(std::move(source)) {}

  std::shared_ptr<const Dataset> dataset;
  /// Made at the first element, since a dataset joined to itself n times has 2^n of them in all.
  std::vector<Cursor> inputs;
  int64_t position = 0;
  std::deque<Element> held;
  std::optional<Philox> random;
};

/// Draws elements for one run of a kernel. That cannot pause, so it is bounded in time instead.
/// A step may be suspended in `next` or `call`, and holds what it has so far in a `Kept`.
class Reader {
 public:
  explicit Reader(Context& context) : context_(context) {}

  Context& context() const { return context_; }
  std::optional<Element> next(Cursor& cursor);
  /// Calls a dataset's function with these arguments and its captures.
  Element call(const Dataset& dataset, Element arguments);

 private:
  Context& context_;
};

/// The dataset that a variant tensor carries. Throws InvalidArgumentError for anything else.
std::shared_ptr<const Dataset> dataset_in(const Tensor& variant);

/// Whether this is a dataset or an iterator whose functions may use a variable.
bool reaches_handles(const Tensor& tensor);

}  // namespace graphloop::exec::data
