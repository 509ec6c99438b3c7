// Kernels for sums of many tensors, matrix products and running totals.
#include <cstring>

#include "exec/eigen/copy.h"
#include "exec/eigen/elementwise.h"
#include "exec/eigen/matmul.h"
#include "exec/eigen/tensor_list.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

void add_n(Context& c) {
  if (c.input(0).dtype() == DType::kVariant) return c.set_output(0, add_lists(c));
  if (c.input_count() == 1) return c.set_output(0, c.input(0));
  Tensor& sum = c.allocate_output(0, c.input(0).shape());
  const Combiner add(c.services(), "AddV2", sum.dtype());
  for (size_t i = 1; i < c.input_count(); ++i) {
    check_same_shape(sum.shape(), c.input(i).shape(), "The inputs of AddN");
    add.run(sum.mutable_bytes(), (i == 1 ? c.input(0) : sum).bytes(), {c.input(i).bytes()},
            sum.size());
  }
}

void multiply_two(Context& c) {
  check_rank(c.input(0), 2, "In[0] of a MatMul");
  check_rank(c.input(1), 2, "In[1] of a MatMul");
  c.set_output(0, matmul(c.pool(), c.input(0), c.input(1), c.attr<bool>("transpose_a"),
                         c.attr<bool>("transpose_b"), c.services().tile_kernel()));
}

void multiply_batches(Context& c) {
  c.set_output(0, matmul(c.pool(), c.input(0), c.input(1), c.attr<bool>("adj_x"),
                         c.attr<bool>("adj_y"), c.services().tile_kernel()));
}

void cumulate(Context& c, std::string_view op, int64_t identity) {
  const Tensor& x = c.input(0);
  const auto [outer, length, inner] = AroundAxis(x.shape(), c.axis_input(1, x.rank()));
  c.set_ints(0, {}, std::array{identity});
  const Tensor start = broadcast_to(c.pool(), c.output(0), {inner});
  Tensor& out = c.allocate_output(0, x.shape());
  const Combiner combine(c.services(), op, x.dtype());
  const bool exclusive = c.attr<bool>("exclusive");
  const bool reverse = c.attr<bool>("reverse");
  const int64_t row_bytes = start.byte_size();
  const int64_t step = reverse ? -row_bytes : row_bytes;
  for (int64_t i = 0; i < outer && length > 0; ++i) {
    int64_t at = (i * length + (reverse ? length - 1 : 0)) * row_bytes;
    std::memcpy(out.mutable_bytes() + at, exclusive ? start.bytes() : x.bytes() + at, row_bytes);
    for (int64_t done = 1; done < length; ++done, at += step) {
      combine.run(out.mutable_bytes() + at + step, out.bytes() + at,
                  {x.bytes() + (exclusive ? at : at + step)}, inner);
    }
  }
}

constexpr KernelDef kMathKernels[] = {
    {"AddN", add_n},
    {"AccumulateNV2", add_n},
    {"MatMul", multiply_two},
    {"BatchMatMulV2", multiply_batches},
    {"Cumsum", [](Context& c) { cumulate(c, "AddV2", 0); }},
    {"Cumprod", [](Context& c) { cumulate(c, "Mul", 1); }},
};

}  // namespace

std::span<const KernelDef> math_kernels() { return kMathKernels; }

}  // namespace graphloop::exec
