// The shape of a tensor. A value's shape is always fully known; in a graph a dimension, or the
// rank itself, may not be.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>

namespace graphloop {

class Shape {
 public:
  static constexpr int64_t kUnknown = -1;
  /// Dimensions are held inline, so copying a shape never allocates. More raise ValueError.
  static constexpr int kMaxRank = 8;

  /// A scalar's shape.
  Shape();
  // The compiler's own would copy with an instruction that V8 makes into a slow call.
  Shape(const Shape& other) noexcept;
  Shape& operator=(const Shape& other) noexcept;
  ~Shape() = default;
  Shape(std::initializer_list<int64_t> dims) : Shape(std::span(dims.begin(), dims.size())) {}
  explicit Shape(std::span<const int64_t> dims);
  static Shape unknown_rank();
  /// `rank` unknown dimensions.
  static Shape of_rank(int rank);

  bool has_rank() const { return rank_ >= 0; }
  /// -1 when unknown.
  int rank() const { return rank_; }
  bool is_scalar() const { return rank_ == 0; }
  bool is_fully_known() const;

  std::span<const int64_t> dims() const { return {dims_.data(), stored()}; }
  const int64_t* begin() const { return dims_.data(); }
  const int64_t* end() const { return dims_.data() + stored(); }
  int64_t operator[](int axis) const { return dims_[static_cast<size_t>(axis)]; }
  int64_t& operator[](int axis) { return dims_[static_cast<size_t>(axis)]; }

  /// Makes it a scalar's.
  void clear() { rank_ = 0; }
  void push_back(int64_t dim) { insert(rank_, dim); }
  void insert(int axis, int64_t dim);
  void erase(int axis);
  /// The dimensions from `first` up to `last`, of a shape whose rank is known.
  Shape slice(int first, int last) const;
  /// These dimensions and then those of `other`; of unknown rank if either is.
  Shape concat(const Shape& other) const;

  /// kUnknown unless fully known. Saturates at INT64_MAX, which no budget admits.
  int64_t num_elements() const;

  bool is_compatible_with(const Shape& other) const { return merge(other).has_value(); }
  /// All that the two say together, or nothing if they disagree.
  std::optional<Shape> merge(const Shape& other) const;
  /// The most specific shape that covers both.
  Shape relax(const Shape& other) const;

  /// "[2,?]" or "<unknown>", as TensorFlow's op errors have it.
  std::string to_string() const;
  size_t hash() const;
  bool operator==(const Shape& other) const;

 private:
  size_t stored() const { return rank_ < 0 ? 0 : static_cast<size_t>(rank_); }

  int rank_ = 0;
  std::array<int64_t, kMaxRank> dims_;
};

/// NumPy's broadcasting, with TensorFlow's reading of unknown dimensions; nothing if they clash.
std::optional<Shape> broadcast_shapes(const Shape& a, const Shape& b);

}  // namespace graphloop
