// Buffers that a run has finished with, kept for the next tensor of the same size. A loop's turn
// takes back what the last turn gave up, and so allocates nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/budget.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

class BufferPool {
 public:
  explicit BufferPool(Budget& budget) : budget_(budget) {}

  /// Uninitialised elements of a plain dtype.
  Tensor allocate(DType dtype, const Shape& shape);
  /// Empties `tensor`, and keeps its buffer if nothing else shares it.
  void release(Tensor& tensor);
  /// Frees everything if that is more than is worth keeping between runs.
  void trim();

  Budget& budget() const { return budget_; }
  /// What lies here unused, though still charged to the budget.
  int64_t idle_bytes() const { return idle_bytes_; }

 private:
  void clear();

  Budget& budget_;
  std::vector<std::shared_ptr<Buffer>> idle_;  ///< The most recently used comes last.
  int64_t idle_bytes_ = 0;
};

}  // namespace graphloop::exec
