// Arithmetic on shapes that may be partly unknown.
#include "tensor/shape.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/text.h"

namespace graphloop {
namespace {

void require_rank_fits(int64_t rank) {
  if (rank <= Shape::kMaxRank) return;
  throw Error(
      "ValueError",
      cat("graphloop supports up to ", Shape::kMaxRank, " dimensions, but this shape has ", rank),
      Cause::kUnsupported);
}

std::optional<int64_t> broadcast_dim(int64_t a, int64_t b) {
  if (a == b || b == 1) return a;
  if (a == 1 || a == Shape::kUnknown) return b;
  if (b == Shape::kUnknown) return a;
  return std::nullopt;
}

}  // namespace

[[gnu::noinline]] Shape::Shape() : dims_{} {}

[[gnu::noinline]] Shape::Shape(const Shape& other) noexcept
    : rank_(other.rank_), dims_(other.dims_) {}

[[gnu::noinline]] Shape& Shape::operator=(const Shape& other) noexcept {
  rank_ = other.rank_;
  dims_ = other.dims_;
  return *this;
}

Shape::Shape(std::span<const int64_t> dims) : dims_{} {
  require_rank_fits(std::ssize(dims));
  for (const int64_t dim : dims) (*this)[rank_++] = dim;
}

Shape Shape::unknown_rank() {
  Shape shape;
  shape.rank_ = -1;
  return shape;
}

Shape Shape::of_rank(int rank) {
  require_rank_fits(rank);
  Shape shape;
  shape.rank_ = rank;
  shape.dims_.fill(kUnknown);
  return shape;
}

bool Shape::is_fully_known() const {
  return has_rank() && std::ranges::all_of(dims(), [](int64_t dim) { return dim >= 0; });
}

void Shape::insert(int axis, int64_t dim) {
  if (!has_rank()) return;
  require_rank_fits(rank_ + 1);
  for (int i = rank_++; i > axis; --i) (*this)[i] = (*this)[i - 1];
  (*this)[axis] = dim;
}

void Shape::erase(int axis) {
  if (!has_rank()) return;
  --rank_;
  for (int i = axis; i < rank_; ++i) (*this)[i] = (*this)[i + 1];
}

Shape Shape::slice(int first, int last) const {
  Shape part;
  for (int axis = first; axis < last; ++axis) part.push_back((*this)[axis]);
  return part;
}

Shape Shape::concat(const Shape& other) const {
  if (!has_rank() || !other.has_rank()) return unknown_rank();
  Shape whole = *this;
  for (const int64_t dim : other) whole.push_back(dim);
  return whole;
}

int64_t Shape::num_elements() const {
  if (!has_rank()) return kUnknown;
  int64_t count = 1;
  for (const int64_t dim : dims()) {
    if (dim < 0) return kUnknown;
    // The overflow check is a library call in WebAssembly, and small factors cannot need it.
    if ((count | dim) >> 31 == 0) {
      count *= dim;
    } else if (__builtin_mul_overflow(count, dim, &count)) {
      count = std::numeric_limits<int64_t>::max();
    }
  }
  return count;
}

std::optional<Shape> Shape::merge(const Shape& other) const {
  if (!has_rank()) return other;
  if (!other.has_rank()) return *this;
  if (rank_ != other.rank_) return std::nullopt;
  Shape merged = *this;
  for (int axis = 0; axis < rank_; ++axis) {
    if (merged[axis] == kUnknown) merged[axis] = other[axis];
    if (other[axis] != kUnknown && other[axis] != merged[axis]) return std::nullopt;
  }
  return merged;
}

Shape Shape::relax(const Shape& other) const {
  if (rank_ != other.rank_) return unknown_rank();
  Shape relaxed = *this;
  for (int axis = 0; axis < rank_; ++axis) {
    if (relaxed[axis] != other[axis]) relaxed[axis] = kUnknown;
  }
  return relaxed;
}

std::string Shape::to_string() const {
  if (!has_rank()) return "<unknown>";
  std::string text = "[";
  for (int axis = 0; axis < rank_; ++axis) {
    if (axis > 0) text += ',';
    text += (*this)[axis] == kUnknown ? "?" : std::to_string((*this)[axis]);
  }
  return text + ']';
}

size_t Shape::hash() const {
  auto mixed = static_cast<size_t>(rank_);
  for (const int64_t dim : dims()) mixed = (mixed * 1000003U) ^ static_cast<size_t>(dim);
  return mixed;
}

bool Shape::operator==(const Shape& other) const {
  if (rank_ != other.rank_) return false;
  for (int axis = 0; axis < rank_; ++axis) {
    if ((*this)[axis] != other[axis]) return false;
  }
  return true;
}

std::optional<Shape> broadcast_shapes(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank()) return Shape::unknown_rank();
  const Shape& shorter = a.rank() < b.rank() ? a : b;
  Shape result = a.rank() < b.rank() ? b : a;
  const int offset = result.rank() - shorter.rank();
  for (int axis = 0; axis < shorter.rank(); ++axis) {
    const std::optional<int64_t> dim = broadcast_dim(result[offset + axis], shorter[axis]);
    if (!dim) return std::nullopt;
    result[offset + axis] = *dim;
  }
  return result;
}

}  // namespace graphloop
