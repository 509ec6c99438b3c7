#include "modules/numpy/bindings/indexing.h"

#include <cstring>
#include <optional>
#include <vector>

#include "modules/numpy/bindings/conversion.h"
#include "modules/numpy/core/search.h"
#include "modules/numpy/core/stream.h"
#include "modules/numpy/core/ufunc.h"

namespace graphloop::modules::numpy {
namespace {

/// One part of a key.
struct Subscript {
  enum Form : uint8_t { kInteger, kSlice, kNewAxis, kEllipsis, kPositions, kMask };

  /// The axes that it uses up, an ellipsis aside.
  int axes() const {
    if (form == kMask) return array.rank();
    return form == kNewAxis || form == kEllipsis ? 0 : 1;
  }

  Form form;
  int64_t index = 0;
  const python::Slice* slice = nullptr;
  Array array = {};
};

Subscript parse_subscript(Vm& vm, const Value& part) {
  if (part.is_int()) return {Subscript::kInteger, part.as_int()};
  if (const auto* const slice = part.as<python::Slice>()) return {Subscript::kSlice, 0, slice};
  if (part.is_none()) return {Subscript::kNewAxis};
  if (part.same(vm.ellipsis())) return {Subscript::kEllipsis};
  if (!part.is_bool() && !is_array_like(vm, part) && python::has_index(vm, part)) {
    return {Subscript::kInteger, python::to_index(vm, part)};
  }
  const Array array = to_array(vm, part);
  if (array.kind() == Kind::kBool) return {Subscript::kMask, 0, nullptr, array};
  if (is_integral(array.kind()) || (array.size() == 0 && !part.is<NdArray>())) {
    if (array.rank() == 0) return {Subscript::kInteger, array.number_at(0).to_int()};
    return {Subscript::kPositions, 0, nullptr, array};
  }
  throw Error("IndexError",
              part.is<NdArray>()
                  ? "arrays used as indices must be of integer (or boolean) type"
                  : "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and "
                    "integer or boolean arrays are valid indices");
}

/// How far the given position on an axis is from the axis's start.
int64_t distance_along(const Array& array, int axis, int64_t index) {
  const int64_t length = array.shape[axis];
  if (index < -length || index >= length) {
    throw Error("IndexError",
                cat("index ", index, " is out of bounds for axis ", axis, " with size ", length));
  }
  return (index < 0 ? index + length : index) * array.strides[axis];
}

/// What a key picks: one view, which index arrays repeat at each of a set of distances.
class Selection {
 public:
  Selection(Vm& vm, const Array& array, const Value& key) : array_(array), view_(array.corner()) {
    const auto* const tuple = key.as<python::Tuple>();
    std::vector<Subscript> subscripts;
    int used = 0;
    for (const Value& part : tuple != nullptr ? std::span(tuple->items) : std::span(&key, 1)) {
      subscripts.push_back(parse_subscript(vm, part));
      used += subscripts.back().axes();
    }
    if (used > array.rank()) {
      throw Error("IndexError", cat("too many indices for array: array is ", array.rank(),
                                    "-dimensional, but ", used, " were indexed"));
    }
    for (const Subscript& subscript : subscripts) take(subscript, array.rank() - used);
    keep_axes(array.rank() - axis_);
  }

  bool is_view() const { return !distances_.has_value(); }
  bool is_element() const { return is_view() && view_.rank() == 0 && !has_ellipsis_; }
  const Array& view() const { return view_; }

  Array gather() const {
    const Array blocks =
        Array::allocate(array_.budget(), array_.dtype, distances_->shape.concat(view_.shape));
    std::byte* const target = blocks.mutable_bytes();
    for_each_run([&](int64_t dense, const Cursor::Run& run, int size) {
      copy_strided(array_.kind(), view_.bytes() + run.start * size, run.stride,
                   target + dense * size, 1, run.count);
    });
    return in_key_order(blocks);
  }

  void scatter(const Array& values) const {
    const Array blocks =
        Array::allocate(array_.budget(), array_.dtype, distances_->shape.concat(view_.shape));
    assign(in_key_order(blocks), values);
    std::byte* const target = view_.mutable_bytes();
    for_each_run([&](int64_t dense, const Cursor::Run& run, int size) {
      copy_strided(array_.kind(), blocks.bytes() + dense * size, 1, target + run.start * size,
                   run.stride, run.count);
    });
  }

 private:
  void take(const Subscript& subscript, int spare_axes) {
    const bool is_advanced =
        subscript.form == Subscript::kInteger || subscript.form >= Subscript::kPositions;
    if (is_advanced && !after_advanced_) place_ = place_ ? 0 : view_.rank();
    after_advanced_ = is_advanced;
    switch (subscript.form) {
      case Subscript::kInteger:
        view_.offset += distance_along(array_, axis_++, subscript.index);
        return;
      case Subscript::kSlice: return take_slice(*subscript.slice);
      case Subscript::kNewAxis: return view_.add_axis(1, 0);
      case Subscript::kPositions: return take_positions(subscript.array);
      case Subscript::kMask: return take_mask(subscript.array);
      case Subscript::kEllipsis:
        if (std::exchange(has_ellipsis_, true)) {
          throw Error("IndexError", "an index can only have a single ellipsis ('...')");
        }
        return keep_axes(spare_axes);
    }
  }

  void keep_axes(int count) {
    for (; count > 0; --count, ++axis_) view_.add_axis(array_.shape[axis_], array_.strides[axis_]);
  }

  void take_slice(const python::Slice& slice) {
    const python::SliceIndices picked = slice.indices(array_.shape[axis_]);
    const int64_t stride = array_.strides[axis_++];
    if (picked.count > 0) view_.offset += picked.start * stride;
    view_.add_axis(picked.count, picked.count > 1 ? picked.step * stride : stride);
  }

  void take_positions(const Array& positions) {
    const Array distances = positions.copy_as(Kind::kInt64);
    for (int64_t& entry : std::span(distances.mutable_data<int64_t>(), distances.size())) {
      entry = distance_along(array_, axis_, entry);
    }
    ++axis_;
    add_distances(distances);
  }

  void take_mask(const Array& mask) {
    if (mask.rank() == 0) return add_distances(nonzero(mask.reshaped({1})).front());
    for (int own = 0; own < mask.rank(); ++own) {
      if (mask.shape[own] == array_.shape[axis_ + own]) continue;
      throw Error("IndexError",
                  cat("boolean index did not match indexed array along axis ", axis_ + own,
                      "; size of axis is ", array_.shape[axis_ + own],
                      " but size of corresponding boolean axis is ", mask.shape[own]));
    }
    for (const Array& positions : nonzero(mask)) take_positions(positions);
  }

  void add_distances(const Array& more) {
    if (!distances_) {
      distances_ = more;
      return;
    }
    const std::optional<Shape> shape = broadcast_shapes(distances_->shape, more.shape);
    if (!shape) {
      throw Error("IndexError",
                  cat("shape mismatch: indexing arrays could not be broadcast together with ",
                      "shapes ", shape_text(distances_->shape), " ", shape_text(more.shape), " "));
    }
    const Array sum = Array::allocate(array_.budget(), Kind::kInt64, *shape);
    apply(ufunc_named("add"), Kind::kInt64, std::array{*distances_, more}, sum);
    distances_ = sum;
  }

  /// Calls `visit` with each run of picked elements, and its place among all of them.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    const int size = info(array_.kind()).size;
    const int64_t block = view_.size();
    Cursor cursor(view_);
    int64_t dense = 0;
    for (const int64_t distance : std::span(distances_->data<int64_t>(), distances_->size())) {
      for (const int64_t end = dense + block; dense < end;) {
        Cursor::Run run = cursor.next_run(end - dense);
        run.start += distance;
        visit(dense, run, size);
        dense += run.count;
      }
    }
  }

  /// The index arrays' axes stand where the arrays did if those were side by side, else first.
  Array in_key_order(Array blocks) const {
    for (int moved = 0; moved < *place_; ++moved) {
      blocks = blocks.with_axis_moved(distances_->rank() + moved, moved);
    }
    return blocks;
  }

  const Array& array_;
  Array view_;
  std::optional<Array> distances_;
  std::optional<int> place_;
  int axis_ = 0;
  bool after_advanced_ = false;
  bool has_ellipsis_ = false;
};

void set_element(Vm& vm, const Array& element, const Value& value) {
  if (element.kind() == Kind::kObject) {
    *element.mutable_data<Value>() = value;
  } else if (is_numeric(element.kind()) && !is_array_like(vm, value)) {
    const Number number = to_number(vm, value, element.kind());
    std::memcpy(element.mutable_bytes(), number.bytes.data(), info(number.kind).size);
  } else {
    // NumPy took any array of one element here until 2.4, and TF1 scripts rely on it.
    const Array source = to_array(vm, value, element.dtype);
    if (source.size() != 1) throw Error("ValueError", "setting an array element with a sequence.");
    assign(element, source);
  }
}

}  // namespace

Value get_subscript(Vm& vm, const Args& args) {
  args.expect(2);
  const Array array = to_array(vm, args[0]);
  if (args[1].is_int() && array.rank() == 1) {
    return element_at(vm, array, distance_along(array, 0, args[1].as_int()));
  }
  if (args[0].is<Scalar>() && args[1].is_int()) {
    throw Error("IndexError", "invalid index to scalar variable.");
  }
  const Selection selection(vm, array, args[1]);
  if (selection.is_element()) return element_at(vm, selection.view(), 0);
  return wrap(vm, selection.is_view() ? selection.view() : selection.gather(), args[0]);
}

Value set_subscript(Vm& vm, const Args& args) {
  args.expect(3);
  const Array& array = args.self<NdArray>().array;
  const Selection selection(vm, array, args[1]);
  if (selection.is_element()) {
    set_element(vm, selection.view(), args[2]);
  } else if (selection.is_view()) {
    assign(selection.view(), to_array(vm, args[2], array.dtype));
  } else {
    selection.scatter(to_array(vm, args[2], array.dtype));
  }
  return Value::none();
}

}  // namespace graphloop::modules::numpy
