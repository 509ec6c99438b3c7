// Kernels that make a tensor from next to nothing, or pass one on.
#include <cmath>

#include "exec/eigen/copy.h"
#include "exec/eigen/tensor_list.h"
#include "exec/kernel.h"
#include "exec/services.h"
#include "graph/range.h"

namespace graphloop::exec {
namespace {

void pass_inputs(Context& c) {
  for (size_t i = 0; i < c.output_count(); ++i) c.set_output(i, c.input(i));
}

void constant(Context& c) {
  if (!c.node()) refuse_op(c);
  c.set_output(0, c.services().perturbed(c.node()->value()));
}

void placeholder(Context& c) {
  if (!c.node()) refuse_op(c);
  const Shape& shape = c.attr<Shape>("shape");
  const DType dtype = c.output_dtype(0);
  const std::string_view dtype_text =
      dtype == DType::kFloat32 ? "float"
                               : (dtype == DType::kFloat64 ? "double" : dtype_name(dtype));
  invalid("You must feed a value for placeholder tensor '", c.node()->name(), "' with dtype ",
          dtype_text, shape.rank() > 0 ? cat(" and shape ", shape.to_string()) : "");
}

/// Stands for a value that only the other branch of a cond makes, and that nothing reads.
void fake_parameter(Context& c) {
  const DType dtype = c.output_dtype(0);
  const bool is_handle = dtype == DType::kResource || dtype == DType::kVariant;
  c.set_output(0, is_handle ? Tensor::from_payload(c.budget(), dtype, nullptr)
                            : zeros(c.pool(), dtype, {0}));
}

void ensure_shape(Context& c) {
  const Shape& expected = c.attr<Shape>("shape");
  if (!expected.is_compatible_with(c.input(0).shape())) {
    invalid("Shape of tensor ", c.input(0).shape().to_string(),
            " is not compatible with expected shape ", expected.to_string(), ".");
  }
  pass_inputs(c);
}

void check_numerics(Context& c) {
  const Tensor& x = c.input(0);
  bool has_nan = false;
  bool has_inf = false;
  for (int64_t i = 0; i < x.size(); ++i) {
    has_nan |= std::isnan(x.double_at(i));
    has_inf |= std::isinf(x.double_at(i));
  }
  if (has_nan || has_inf) {
    invalid(c.attr<std::string>("message"), " : Tensor had ", has_inf ? "Inf" : "",
            has_inf && has_nan ? " and " : "", has_nan ? "NaN" : "", " values");
  }
  pass_inputs(c);
}

void fill(Context& c) {
  const Tensor& value = c.input(1);
  if (value.size() != 1) check_rank(value, 0, "The value of a Fill");
  const Tensor filled = broadcast_to(c.pool(), value.reshaped({}), c.shape_input(0));
  c.set_output(0, c.services().perturbed(filled));
}

void zeros_like(Context& c) {
  const Tensor& x = c.input(0);
  c.set_output(0, x.dtype() == DType::kVariant ? zeros_like_list(c, c.payload<TensorList>(0))
                                               : zeros(c.pool(), x.dtype(), x.shape()));
}

void ones_like(Context& c) {
  c.set_ints(0, {}, std::array<int64_t, 1>{1});
  c.set_output(0, broadcast_to(c.pool(), c.output(0), c.input(0).shape()));
}

void range(Context& c) {
  for (size_t i = 0; i < 3; ++i) check_rank(c.input(i), 0, "Each bound of a Range");
  Tensor& out = c.allocate_output(0, {graph::range_size(c.input(0), c.input(1), c.input(2))});
  visit(out.dtype(), [&]<typename T>(T) {
    using Wide = std::conditional_t<std::is_floating_point_v<T>, T, uint64_t>;
    const auto start = static_cast<Wide>(*c.input(0).data<T>());
    const auto delta = static_cast<Wide>(*c.input(2).data<T>());
    for (int64_t i = 0; i < out.size(); ++i) {
      out.mutable_data<T>()[i] = static_cast<T>(start + static_cast<Wide>(i) * delta);
    }
  });
}

void linspace(Context& c) {
  for (size_t i = 0; i < 3; ++i) check_rank(c.input(i), 0, "Each input of a LinSpace");
  const int64_t count = c.int_input(2);
  if (count <= 0) invalid("Requires num > 0: ", count);
  Tensor& out = c.allocate_output(0, {count});
  visit_float(out.dtype(), [&]<typename T>(T) {
    const T start = *c.input(0).data<T>();
    const T stop = *c.input(1).data<T>();
    T* values = out.mutable_data<T>();
    values[count - 1] = stop;
    values[0] = start;
    for (int64_t i = 1; i < count - 1; ++i) {
      values[i] = start + (stop - start) / static_cast<T>(count - 1) * static_cast<T>(i);
    }
  });
}

constexpr KernelDef kIdentityKernels[] = {
    {"Identity", pass_inputs},        {"RefIdentity", pass_inputs},
    {"StopGradient", pass_inputs},    {"PlaceholderWithDefault", pass_inputs},
    {"PreventGradient", pass_inputs}, {"LoopCond", pass_inputs},
    {"NextIteration", pass_inputs},
};

constexpr KernelDef kSourceKernels[] = {
    {"NoOp", pass_inputs},         {"ControlTrigger", pass_inputs},   {"IdentityN", pass_inputs},
    {"Const", constant},           {"Placeholder", placeholder},      {"FakeParam", fake_parameter},
    {"EnsureShape", ensure_shape}, {"CheckNumerics", check_numerics}, {"Fill", fill},
    {"ZerosLike", zeros_like},     {"OnesLike", ones_like},           {"Range", range},
    {"LinSpace", linspace},
};

}  // namespace

std::span<const KernelDef> identity_kernels() { return kIdentityKernels; }
std::span<const KernelDef> source_kernels() { return kSourceKernels; }

}  // namespace graphloop::exec
