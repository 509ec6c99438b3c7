// What a kernel sees of the op that it runs, and the table of kernels.
//
// Dtypes and attributes have been checked by inference. Shapes and values have not, since a graph
// may not know them: a kernel checks whatever it relies on.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "exec/buffer_pool.h"
#include "exec/runtime.h"
#include "exec/variable.h"
#include "graph/function.h"
#include "graph/graph.h"

namespace graphloop::exec {

struct SessionState;

/// Where an input or output is kept.
struct Operand {
  uint32_t slot : 31;
  uint32_t last : 1;  ///< Nothing reads the slot after this.
};

[[noreturn]] void throw_invalid(std::initializer_list<Piece> message);

/// Throws InvalidArgumentError, with the message that `cat` would make.
template <typename... Parts>
[[noreturn]] void invalid(const Parts&... parts) {
  throw_invalid({Piece(parts)...});
}

/// One of `rank` axes, from the end if it is negative.
int checked_axis(int64_t axis, int rank);
/// Throws InvalidArgumentError unless `tensor`, which the message calls `what`, has this rank.
void check_rank(const Tensor& tensor, int rank, std::string_view what);
void check_same_shape(const Shape& a, const Shape& b, std::string_view what);

/// Calls `f(T{})` with the C++ type of a floating dtype.
template <typename F>
void visit_float(DType dtype, F&& f) {
  if (dtype == DType::kFloat32) return f(float{});
  if (dtype == DType::kFloat64) return f(double{});
  if (dtype == DType::kFloat16) throw_not_plain(dtype);
  invalid("This op has no kernel for ", dtype_name(dtype));
}

/// One application of an op: a node's, or an eager one.
struct OpCall {
  const graph::OpDef* op = nullptr;
  const graph::Graph* graph = nullptr;  ///< Null for an eager op.
  graph::NodeId node = graph::kNoNode;
  Tensor* slots = nullptr;
  std::span<const Operand> inputs;
  std::span<const Operand> outputs;

  // What an eager op has in place of a node.
  const graph::Attrs* attrs = nullptr;
  const DType* output_dtypes = nullptr;
  Origin origin;
};

class Context {
 public:
  Context(SessionState& session, const OpCall& call) : session_(session), call_(call) {}

  const graph::OpDef& op() const { return *call_.op; }
  /// Nothing for an eager op.
  std::optional<graph::Node> node() const;
  Origin origin() const;
  const graph::Attrs& attrs() const;
  template <typename T>
  const T& attr(std::string_view name) const {
    return attrs().get<T>(name);
  }

  // Inputs, with lists flattened.

  size_t input_count() const { return call_.inputs.size(); }
  /// A 1.x variable gives its current value.
  const Tensor& input(size_t index) const { return dereference(handle(index)); }
  /// A 1.x variable gives its handle.
  const Tensor& handle(size_t index) const { return call_.slots[call_.inputs[index].slot]; }
  /// `count` inputs from `first`.
  std::vector<Tensor> inputs(size_t first, size_t count) const;
  /// The input, moved if nothing else will read it: it may then be unique, and so writable.
  Tensor take(size_t index);
  /// An input that names one of `rank` axes, from the end if it is negative.
  int axis_input(size_t index, int rank) const;
  /// An input that must hold one integer.
  int64_t int_input(size_t index) const;
  /// An input that must hold one string.
  const std::string& string_input(size_t index) const;
  /// An input that must list sizes.
  Shape shape_input(size_t index) const;
  /// What a resource or variant input stands for.
  template <typename T>
  T& payload(size_t index) const {
    auto* found = dynamic_cast<T*>(handle(index).payload().get());
    if (found == nullptr) invalid("Input ", index, " is the wrong kind of handle for ", op().name);
    return *found;
  }

  // Outputs.

  size_t output_count() const { return call_.outputs.size(); }
  DType output_dtype(size_t index) const;
  void set_output(size_t index, Tensor value) {
    call_.slots[call_.outputs[index].slot] = std::move(value);
  }
  /// One that has been set.
  const Tensor& output(size_t index) const { return call_.slots[call_.outputs[index].slot]; }
  /// Sets an output of a plain dtype to uninitialised elements, and returns it.
  Tensor& allocate_output(size_t index, const Shape& shape);
  /// Uninitialised elements of a plain dtype, in a reused buffer if there is one.
  Tensor allocate(DType dtype, const Shape& shape);

  /// Sets an output of any plain dtype from integers.
  void set_ints(size_t index, const Shape& shape, std::span<const int64_t> values);
  /// Runs another op, for a kernel that is made of others.
  Tensor run_op(std::string_view op, std::initializer_list<Tensor> inputs,
                const graph::Attrs& attrs = {}) const;

  // State.

  Budget& budget() const;
  BufferPool& pool() const;
  Services& services() const;
  SessionState& session() const { return session_; }
  /// What the session keeps for this node from run to run: empty at first, and for an eager op.
  Tensor& node_state();
  /// To be called before changing a resource, so that a dry run can undo the change.
  void will_change(const Tensor& handle);
  /// Runs a function to its end, without pausing. It may be suspended: see host_call.h.
  std::vector<Tensor> call(const graph::FunctionPtr& function, std::span<const Tensor> arguments);

  /// The value of a 1.x variable, and any other tensor as it is.
  static const Tensor& dereference(const Tensor& tensor) {
    return *(tensor.dtype() == DType::kResource ? dereference_handle(&tensor) : &tensor);
  }

 private:
  static const Tensor* dereference_handle(const Tensor* handle);

  SessionState& session_;
  const OpCall& call_;
};

using Kernel = void (*)(Context&);

struct KernelDef {
  std::string_view op;
  Kernel run = nullptr;
  /// Where a graph leaves the order open, such an op waits for everything else that is ready.
  bool writes_variable = false;
};

/// `run` is null for an op that has no kernel. Elementwise ops all share one.
const KernelDef& kernel_for(const graph::OpDef& op);

/// Stands in for a missing kernel, and throws UnimplementedError.
void refuse_op(Context& context);

// The parts of the table, each from the file of that name.
std::span<const KernelDef> array_kernels();
std::span<const KernelDef> checkpoint_kernels();
std::span<const KernelDef> convolution_kernels();
std::span<const KernelDef> dataset_kernels();
std::span<const KernelDef> einsum_kernels();
std::span<const KernelDef> host_kernels();      ///< In host_call.cpp.
std::span<const KernelDef> identity_kernels();  ///< In source.cpp.
std::span<const KernelDef> image_kernels();
std::span<const KernelDef> indexing_kernels();
std::span<const KernelDef> iterator_kernels();
std::span<const KernelDef> linalg_kernels();
std::span<const KernelDef> list_kernels();
std::span<const KernelDef> math_kernels();
std::span<const KernelDef> nn_kernels();
std::span<const KernelDef> random_kernels();
std::span<const KernelDef> reduction_kernels();
std::span<const KernelDef> segment_kernels();
std::span<const KernelDef> shape_kernels();
std::span<const KernelDef> slicing_kernels();
std::span<const KernelDef> source_kernels();
std::span<const KernelDef> tensor_array_kernels();
std::span<const KernelDef> text_kernels();
std::span<const KernelDef> training_kernels();
std::span<const KernelDef> variable_kernels();

}  // namespace graphloop::exec
