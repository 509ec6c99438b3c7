// Kernels that make, read and assign to variables.
#include <utility>

#include "exec/eigen/assignment.h"
#include "exec/eigen/elementwise.h"
#include "exec/eigen/indexing.h"
#include "exec/eigen/slicing.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

void check_variable_dtype(const Variable& variable, DType dtype) {
  if (variable.value().dtype() == dtype) return;
  invalid("Trying to use variable ", variable.name(), " with wrong dtype. Expected ",
          dtype_name(variable.value().dtype()), " got ", dtype_name(dtype));
}

void variable_handle(Context& c, Variable::Kind kind) {
  Tensor& handle = c.node_state();
  if (!handle.has_value()) {
    const auto& shared_name = c.attr<std::string>("shared_name");
    Tensor unshared;
    Tensor& named =
        c.node() && !shared_name.empty() ? c.session().shared_variables[shared_name] : unshared;
    if (!named.has_value()) {
      auto variable = std::make_shared<Variable>(kind, c.node() ? c.node()->name() : shared_name,
                                                 c.services().variable_bytes);
      named = Tensor::from_payload(c.budget(), DType::kResource, std::move(variable));
    }
    handle = named;
  }
  c.set_output(0, c.node() ? handle : std::move(handle));
}

void is_initialized(Context& c) {
  const Variable* variable = variable_of(c.handle(0));
  // What is fed in place of a variable has a value.
  *c.allocate_output(0, {}).mutable_data<bool>() =
      variable == nullptr || variable->is_initialized();
}

const Tensor& value_to_read(Context& c) {
  const Variable* variable = variable_of(c.handle(0));
  if (variable == nullptr) invalid("Input 0 of ", c.op().name, " is not a variable");
  check_variable_dtype(*variable, c.output_dtype(0));
  return variable->value();
}

void gather_from_variable(Context& c) {
  const int axis = checked_axis(c.attr<int64_t>("batch_dims"), c.input(1).rank() + 1);
  c.set_output(0, gather(c.pool(), value_to_read(c), c.input(1), axis, axis));
}

void assign(Context& c) {
  Variable& variable = variable_to_change(c);
  Tensor value = c.take(1);
  Tensor old;
  if (variable.is_initialized()) {
    check_variable_dtype(variable, value.dtype());
    old = variable.value();
    if (old.shape() != value.shape() && c.attr<bool>("validate_shape")) {
      invalid("Assign requires shapes of both tensors to match. lhs shape= ",
              old.shape().to_string(), " rhs shape= ", value.shape().to_string());
    }
  } else if (c.node() && variable.kind() == Variable::Kind::kReference &&
             c.attr<bool>("validate_shape")) {
    const Shape& declared = c.node()->graph().shape(c.node()->input(0));
    if (!declared.is_compatible_with(value.shape())) {
      invalid("Assign requires shapes of both tensors to match. lhs shape= ", declared.to_string(),
              " rhs shape= ", value.shape().to_string());
    }
  }
  variable.assign(std::move(value));
  c.pool().release(old);
}

void assign_combined(Context& c, std::string_view op) {
  // A copy, so that it stays as it is if it is the variable's own value.
  const Tensor update = c.input(1);
  Tensor& value = value_to_change(c, 0, update.dtype());
  check_same_shape(value.shape(), update.shape(), "A variable and its update");
  Combiner(c.services(), op, value.dtype())
      .run(value.mutable_bytes(), value.bytes(), {update.bytes()}, value.size());
}

using Selector = Selection (*)(const Shape&, const Tensor&);

void scatter_into_variable(Context& c, Selector select, std::string_view op) {
  const Tensor updates = c.input(2);
  const Tensor& value = value_to_change(c, 0, updates.dtype());
  const Selection selection = select(value.shape(), c.input(1));
  variable_to_change(c).assign(scatter(c, value, selection, updates, op));
}

void assign_to_slice(Context& c) {
  const Tensor updates = c.input(4);
  const Tensor& value = value_to_change(c, 0, updates.dtype());
  TensorWriter writer(c.pool(), value);
  assign_slice(c.pool(), writer, strided_slice_of(c, value.shape()), updates);
  variable_to_change(c).assign(writer.finish());
}

void assign_add(Context& c) { assign_combined(c, "AddV2"); }
void assign_sub(Context& c) { assign_combined(c, "Sub"); }
void update_rows(Context& c) { scatter_into_variable(c, select_rows, ""); }
void add_to_rows(Context& c) { scatter_into_variable(c, select_rows, "AddV2"); }
void subtract_from_rows(Context& c) { scatter_into_variable(c, select_rows, "Sub"); }
void multiply_rows(Context& c) { scatter_into_variable(c, select_rows, "Mul"); }
void divide_rows(Context& c) { scatter_into_variable(c, select_rows, "Div"); }
void lower_rows(Context& c) { scatter_into_variable(c, select_rows, "Minimum"); }
void raise_rows(Context& c) { scatter_into_variable(c, select_rows, "Maximum"); }
void update_cells(Context& c) { scatter_into_variable(c, select_cells, ""); }
void add_to_cells(Context& c) { scatter_into_variable(c, select_cells, "AddV2"); }
void subtract_from_cells(Context& c) { scatter_into_variable(c, select_cells, "Sub"); }

constexpr KernelDef kVariableKernels[] = {
    {"VariableV2", [](Context& c) { variable_handle(c, Variable::Kind::kReference); }},
    {"VarHandleOp", [](Context& c) { variable_handle(c, Variable::Kind::kResource); }},
    {"IsVariableInitialized", is_initialized},
    {"VarIsInitializedOp", is_initialized},
    {"ReadVariableOp", [](Context& c) { c.set_output(0, value_to_read(c)); }},
    {"ResourceGather", gather_from_variable},
    {"Assign", assign, true},
    {"AssignVariableOp", assign, true},
    {"AssignAdd", assign_add, true},
    {"AssignAddVariableOp", assign_add, true},
    {"AssignSub", assign_sub, true},
    {"AssignSubVariableOp", assign_sub, true},
    {"ScatterUpdate", update_rows, true},
    {"ResourceScatterUpdate", update_rows, true},
    {"ScatterAdd", add_to_rows, true},
    {"ResourceScatterAdd", add_to_rows, true},
    {"ScatterSub", subtract_from_rows, true},
    {"ResourceScatterSub", subtract_from_rows, true},
    {"ScatterMul", multiply_rows, true},
    {"ResourceScatterMul", multiply_rows, true},
    {"ScatterDiv", divide_rows, true},
    {"ResourceScatterDiv", divide_rows, true},
    {"ScatterMin", lower_rows, true},
    {"ResourceScatterMin", lower_rows, true},
    {"ScatterMax", raise_rows, true},
    {"ResourceScatterMax", raise_rows, true},
    {"ScatterNdUpdate", update_cells, true},
    {"ResourceScatterNdUpdate", update_cells, true},
    {"ScatterNdAdd", add_to_cells, true},
    {"ResourceScatterNdAdd", add_to_cells, true},
    {"ScatterNdSub", subtract_from_cells, true},
    {"ResourceScatterNdSub", subtract_from_cells, true},
    {"StridedSliceAssign", assign_to_slice, true},
    {"ResourceStridedSliceAssign", assign_to_slice, true},
};

}  // namespace

Variable& variable_to_change(Context& context, size_t input) {
  const Tensor& handle = context.handle(input);
  Variable* variable = variable_of(handle);
  if (variable == nullptr) {
    invalid("Input ", input, " of ", context.op().name, " must be a variable, and cannot be fed");
  }
  context.will_change(handle);
  if (input == 0 && context.output_count() > 0) context.set_output(0, handle);
  return *variable;
}

Tensor& value_to_change(Context& context, size_t input, DType dtype) {
  Variable& variable = variable_to_change(context, input);
  check_variable_dtype(variable, dtype);
  return variable.mutable_value(context.budget());
}

std::span<const KernelDef> variable_kernels() { return kVariableKernels; }

}  // namespace graphloop::exec
