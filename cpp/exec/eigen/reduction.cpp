// Reductions, a run of neighbouring axes at a time. Floats are summed in pairs of halves, so that
// the error grows with the logarithm of their number, as it does in TensorFlow.
#include "exec/eigen/reduction.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "exec/eigen/copy.h"
#include "exec/eigen/indexing.h"
#include "exec/eigen/lanes.h"
#include "exec/eigen/ranking.h"
#include "exec/kernel.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

constexpr size_t kLongestPlainSum = 512;

/// `count` is not zero.
template <typename T>
T sum_floats(const T* values, size_t count) {
  if (count > kLongestPlainSum) {
    return sum_floats(values, count / 2) + sum_floats(values + count / 2, count - count / 2);
  }
  using V = Lanes<T>;
  constexpr size_t kWidth = kLanes<T>;
  T sum = values[0];
  size_t i = 1;
  if (count >= kWidth) {
    // Adding minus zero changes nothing, not even a zero's sign.
    V even = -V{};
    V odd = even;
    for (i = 0; i + 2 * kWidth <= count; i += 2 * kWidth) {
      even += load<V>(values + i);
      odd += load<V>(values + i + kWidth);
    }
    even += odd;
    for (; i + kWidth <= count; i += kWidth) even += load<V>(values + i);
    if constexpr (kWidth == 4) {
      sum = (even[0] + even[2]) + (even[1] + even[3]);
    } else {
      sum = even[0] + even[1];
    }
  }
  for (; i < count; ++i) sum += values[i];
  return sum;
}

/// `around.length` is not zero.
template <typename T>
void sum_axis(const T* in, T* out, const AroundAxis& around) {
  const auto inner = static_cast<size_t>(around.inner);
  const auto length = static_cast<size_t>(around.length);
  for (int64_t i = 0; i < around.outer; ++i, out += inner, in += length * inner) {
    if (inner == 1) {
      *out = sum_floats(in, length);
      continue;
    }
    std::copy_n(in, inner, out);
    for (const T* row = in + inner; row != in + length * inner; row += inner) {
      for_lanes<T>(inner, [=]<typename V>(V, size_t k) {
        store(out + k, load<V>(out + k) + load<V>(row + k));
      });
    }
  }
}

/// `around.length` is not zero.
template <typename T, typename Combine>
void fold_axis(const T* in, T* out, const AroundAxis& around, Combine combine) {
  const auto inner = static_cast<size_t>(around.inner);
  for (int64_t i = 0; i < around.outer; ++i, out += inner) {
    std::copy_n(in, inner, out);
    in += inner;
    for (int64_t row = 1; row < around.length; ++row, in += inner) {
      for (size_t k = 0; k < inner; ++k) out[k] = combine(out[k], in[k]);
    }
  }
}

template <typename T>
void reduce_axis(const T* in, T* out, const AroundAxis& around, Reduction reduction) {
  // Integers wrap.
  using Ring = std::conditional_t<std::is_floating_point_v<T>, T, uint64_t>;
  switch (reduction) {
    case Reduction::kSum:
    case Reduction::kMean:
      if constexpr (std::is_floating_point_v<T>) {
        return sum_axis(in, out, around);
      } else {
        return fold_axis(in, out, around, [](Ring a, Ring b) { return static_cast<T>(a + b); });
      }
    case Reduction::kProduct:
      return fold_axis(in, out, around,
                       [](Ring a, Ring b) { return static_cast<T>(flushed(a * b)); });
    case Reduction::kMax:
      return fold_axis(in, out, around, [](T a, T b) { return b > a || std::isnan(b) ? b : a; });
    case Reduction::kMin:
      return fold_axis(in, out, around, [](T a, T b) { return b < a || std::isnan(b) ? b : a; });
  }
}

/// Narrow integers and bools are compared and added as int64.
Tensor as_wide(Budget& budget, const Tensor& x) {
  const bool is_wide = is_floating(x.dtype()) || x.dtype() == DType::kUInt64;
  return is_wide ? x : cast(budget, x, DType::kInt64);
}

template <typename F>
void visit_wide(DType dtype, F&& f) {
  if (dtype == DType::kInt64) return f(int64_t{});
  if (dtype == DType::kUInt64) return f(uint64_t{});
  visit_float(dtype, f);
}

template <typename T>
T reduction_of_nothing(Reduction reduction) {
  using Limits = std::numeric_limits<T>;
  switch (reduction) {
    case Reduction::kSum: return 0;
    case Reduction::kMean: return Limits::quiet_NaN();
    case Reduction::kProduct: return 1;
    case Reduction::kMin: return Limits::has_infinity ? Limits::infinity() : Limits::max();
    case Reduction::kMax: break;
  }
  return Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
}

bool has_axis(unsigned axes, int axis) { return (axes & (1U << axis)) != 0; }

void run_reduction(Context& c, Reduction reduction) {
  const Tensor& x = c.input(0);
  unsigned axes = 0;
  for (int64_t i = 0; i < c.input(1).size(); ++i) {
    const int64_t axis = c.input(1).int_at(i);
    if (axis < -x.rank() || axis >= x.rank()) {
      invalid("Invalid reduction dimension (", axis, " for input with ", x.rank(), " dimension(s)");
    }
    axes |= 1U << checked_axis(axis, x.rank());
  }
  const Tensor result = reduce(c.pool(), x, axes, reduction);
  Shape shape = result.shape();
  for (int axis = x.rank() - 1; axis >= 0 && !c.attr<bool>("keep_dims"); --axis) {
    if (has_axis(axes, axis)) shape.erase(axis);
  }
  c.set_output(0, result.reshaped(shape));
}

/// The first of equal elements wins, and a NaN never does.
void find_extreme(Context& c, bool greatest) {
  const Tensor x = as_wide(c.budget(), c.input(0));
  const int axis = c.axis_input(1, x.rank());
  const AroundAxis around(x.shape(), axis);
  if (around.length == 0) {
    invalid("Reduction axis ", axis, " is empty in shape ", x.shape().to_string());
  }
  Shape shape = x.shape();
  shape.erase(axis);
  Tensor found = c.allocate(DType::kInt64, shape);
  visit_wide(x.dtype(), [&]<typename T>(T) {
    for (int64_t i = 0; i < found.size(); ++i) {
      const T* line =
          x.data<T>() + i / around.inner * around.length * around.inner + i % around.inner;
      T best = reduction_of_nothing<T>(greatest ? Reduction::kMax : Reduction::kMin);
      int64_t& place = found.mutable_data<int64_t>()[i] = 0;
      for (int64_t k = 0; k < around.length; ++k) {
        const T value = line[k * around.inner];
        if (!(greatest ? value > best : value < best)) continue;
        best = value;
        place = k;
      }
    }
  });
  c.set_output(0, cast(c.budget(), found, c.output_dtype(0)));
}

void top_k(Context& c) {
  const Tensor x = as_wide(c.budget(), c.input(0));
  if (x.rank() == 0) invalid("input must be >= 1-D, got shape []");
  const int axis = x.rank() - 1;
  const AroundAxis around(x.shape(), axis);
  const int64_t k = c.int_input(1);
  if (k < 0) invalid("Need k >= 0, got ", k);
  if (k > around.length) {
    invalid("input must have at least k columns. Had ", around.length, ", needed ", k);
  }
  Shape shape = x.shape();
  shape[axis] = k;
  Tensor found = c.allocate(DType::kInt64, shape);
  std::vector<int64_t> order(x.size() == 0 ? 0 : around.length);
  std::vector<double> values(order.size());
  for (int64_t row = 0; k > 0 && row < around.outer; ++row) {
    const int64_t first = row * around.length;
    int64_t* const greatest = found.mutable_data<int64_t>() + row * k;
    for (int64_t i = 0; i < around.length; ++i) values[i] = x.double_at(first + i);
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
      std::ranges::copy(rank_among_nans(values, k), greatest);
      continue;
    }
    const auto key = [&](int64_t i) {
      // Large integers may round to one double. They then have one sign, so their bits order them.
      const uint64_t bits = is_floating(x.dtype()) ? 0 : x.data<uint64_t>()[first + i];
      return std::tuple(values[i], bits, -i);
    };
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(order.begin(), order.begin() + k, order.end(),
                      [&](int64_t a, int64_t b) { return key(a) > key(b); });
    std::copy_n(order.begin(), k, greatest);
  }
  c.set_output(0, gather(c.pool(), c.input(0), found, axis, axis));
  c.set_output(1, cast(c.budget(), found, c.output_dtype(1)));
}

constexpr KernelDef kReductionKernels[] = {
    {"Sum", [](Context& c) { run_reduction(c, Reduction::kSum); }},
    {"Mean", [](Context& c) { run_reduction(c, Reduction::kMean); }},
    {"Prod", [](Context& c) { run_reduction(c, Reduction::kProduct); }},
    {"Max", [](Context& c) { run_reduction(c, Reduction::kMax); }},
    {"Min", [](Context& c) { run_reduction(c, Reduction::kMin); }},
    {"Any", [](Context& c) { run_reduction(c, Reduction::kMax); }},
    {"All", [](Context& c) { run_reduction(c, Reduction::kMin); }},
    {"ArgMax", [](Context& c) { find_extreme(c, true); }},
    {"ArgMin", [](Context& c) { find_extreme(c, false); }},
    {"TopKV2", top_k},
};

}  // namespace

Tensor reduce(BufferPool& pool, const Tensor& x, unsigned axes, Reduction reduction) {
  Shape shape = x.shape();
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (has_axis(axes, axis)) shape[axis] = 1;
  }
  if (x.size() == shape.num_elements()) return x.reshaped(shape);
  if (x.size() == 0) {
    Tensor identity(pool.budget(), x.dtype(), {});
    visit(x.dtype(),
          [&]<typename T>(T) { *identity.mutable_data<T>() = reduction_of_nothing<T>(reduction); });
    return broadcast_to(pool, identity, shape);
  }

  Tensor partial = as_wide(pool.budget(), x);
  for (int end = x.rank(), first = end; end > 0; end = first = first - 1) {
    while (first > 0 && has_axis(axes, first - 1)) --first;
    const Shape& now = partial.shape();
    const Shape grouped{now.slice(0, first).num_elements(), now.slice(first, end).num_elements(),
                        now.slice(end, now.rank()).num_elements()};
    if (grouped[1] == 1) continue;
    Tensor next =
        pool.allocate(partial.dtype(), now.slice(0, first).concat(shape.slice(first, x.rank())));
    visit_wide(next.dtype(), [&]<typename T>(T) {
      reduce_axis(partial.data<T>(), next.mutable_data<T>(), AroundAxis(grouped, 1), reduction);
    });
    pool.release(partial);
    partial = std::move(next);
  }
  if (reduction == Reduction::kMean) {
    visit_wide(partial.dtype(), [&]<typename T>(T) {
      const int64_t count = x.size() / partial.size();
      for (T& sum : partial.mutable_values<T>()) sum /= static_cast<T>(count);
    });
  }
  return cast(pool.budget(), partial, x.dtype());
}

void sum_floats_along(const Tensor& x, const AroundAxis& around, bool is_mean, Tensor& out) {
  visit_float(x.dtype(), [&]<typename T>(T) {
    sum_axis(x.data<T>(), out.mutable_data<T>(), around);
    if (!is_mean) return;
    for (T& sum : out.mutable_values<T>()) sum /= static_cast<T>(around.length);
  });
}

std::span<const KernelDef> reduction_kernels() { return kReductionKernels; }

}  // namespace graphloop::exec
