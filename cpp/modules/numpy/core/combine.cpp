#include "modules/numpy/core/combine.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "exec/eigen/matmul.h"
#include "modules/numpy/core/layout.h"
#include "modules/numpy/core/stream.h"

namespace graphloop::modules::numpy {
namespace {

void check_joinable(const Array& first, const Array& part, size_t index, int axis) {
  if (part.rank() != first.rank()) {
    throw Error("ValueError", cat("all the input arrays must have same number of dimensions, but ",
                                  "the array at index 0 has ", first.rank(),
                                  " dimension(s) and the array at index ", index, " has ",
                                  part.rank(), " dimension(s)"));
  }
  for (int other = 0; other < first.rank(); ++other) {
    if (other == axis || part.shape[other] == first.shape[other]) continue;
    throw Error("ValueError",
                cat("all the input array dimensions except for the concatenation axis must match ",
                    "exactly, but along dimension ", other, ", the array at index 0 has size ",
                    first.shape[other], " and the array at index ", index, " has size ",
                    part.shape[other]));
  }
}

/// The kind in which the executor multiplies matrices of `kind`.
Kind product_kind(Kind kind) {
  if (!is_real(kind)) return Kind::kInt64;
  return kind == Kind::kFloat64 ? kind : Kind::kFloat32;
}

void check_multipliable(const Array& a, const Array& b) {
  const int64_t columns = a.shape[a.rank() - 1];
  const int64_t rows = b.shape[b.rank() - 2];
  if (columns != rows) {
    throw Error("ValueError",
                cat("matmul: Input operand 1 has a mismatch in its core dimension 0, ",
                    "with gufunc signature (n?,k),(k,m?)->(n?,m?) (size ", rows,
                    " is different from ", columns, ")"));
  }
  if (!broadcast_shapes(a.shape.slice(0, a.rank() - 2), b.shape.slice(0, b.rank() - 2))) {
    throw Error("ValueError", cat("operands could not be broadcast together with shapes ",
                                  shape_text(a.shape), " ", shape_text(b.shape)));
  }
}

}  // namespace

Array concatenate_arrays(std::span<const Array> parts, int64_t axis) {
  const Array& first = parts.front();
  if (first.rank() == 0) {
    throw Error("ValueError", "zero-dimensional arrays cannot be concatenated");
  }
  const int along = checked_axis(axis, first.rank());
  Shape shape = first.shape;
  for (size_t i = 1; i < parts.size(); ++i) {
    check_joinable(first, parts[i], i, along);
    shape[along] += parts[i].shape[along];
  }
  Array joined = Array::allocate(first.budget(), first.dtype, shape);
  int64_t start = 0;
  for (const Array& part : parts) {
    assign(joined.narrowed(along, start, part.shape[along]), part);
    start += part.shape[along];
  }
  return laid_out_like(joined, parts);
}

Array choose_where(const Array& condition, const Array& if_true, const Array& if_false) {
  const Shape shape = common_shape(std::array{condition, if_true, if_false});
  const Array mask = condition.broadcast_to(shape).dense(Kind::kBool);
  const Array chosen = if_true.broadcast_to(shape).dense(if_true.kind());
  Array result = if_false.broadcast_to(shape).copy();
  const int size = info(result.kind()).size;
  const bool* const flags = mask.data<bool>();
  const bool* const end = flags + mask.size();
  const std::byte* const source = chosen.bytes();
  std::byte* const target = result.mutable_bytes();
  for (const bool* run = std::find(flags, end, true); run != end;) {
    const bool* const run_end = std::find(run, end, false);
    const int64_t start = (run - flags) * size;
    copy_strided(result.kind(), source + start, 1, target + start, 1, run_end - run);
    run = std::find(run_end, end, true);
  }
  return result;
}

Array matrix_product(const Array& left, const Array& right) {
  if (left.rank() == 0 || right.rank() == 0) {
    throw Error("ValueError", cat("matmul: Input operand ", left.rank() == 0 ? 0 : 1,
                                  " does not have enough dimensions"));
  }
  const Kind kind = promote(left.dtype, right.dtype).kind;
  if (!is_numeric(kind)) {
    throw Error("TypeError", cat("matmul is not supported for arrays of ", info(kind).name));
  }
  const Array a = left.rank() == 1 ? left.reshaped({1, left.size()}) : left;
  const Array b = right.rank() == 1 ? right.reshaped({right.size(), 1}) : right;
  check_multipliable(a, b);
  const Tensor product = exec::matmul(a.budget(), a.dense(product_kind(kind)).to_tensor(),
                                      b.dense(product_kind(kind)).to_tensor());
  Shape shape = product.shape();
  if (left.rank() == 1) shape.erase(shape.rank() - 2);
  if (right.rank() == 1) shape.erase(shape.rank() - 1);
  return Array::from_tensor(a.budget(), product.reshaped(shape)).dense(kind);
}

}  // namespace graphloop::modules::numpy
