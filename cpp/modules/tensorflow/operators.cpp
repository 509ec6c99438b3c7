// Each operator makes the nodes that TensorFlow's overload makes, under the same names: `a * 2` is
// `mul/y` and `mul`, and `2 * a` is `mul/x` and `mul`.
#include "modules/tensorflow/operators.h"

#include <array>

#include "base/text.h"
#include "modules/tensorflow/builder.h"
#include "modules/tensorflow/literals.h"
#include "python/python.h"

namespace graphloop::modules {

using python::BinaryOp;
using python::CompareOp;
using python::Value;
using python::Vm;

namespace {

struct BinaryOperator {
  std::string_view scope;
  const graph::OpDef* op = nullptr;  ///< Null if Python code makes its nodes, or nothing does.
};

const BinaryOperator& binary_operator(BinaryOp op) {
  const auto row = [](std::string_view scope, std::string_view op) {
    return BinaryOperator{scope, graph::find_op(op)};
  };
  // In the order of BinaryOp.
  static const std::array<BinaryOperator, python::kBinaryOpCount> table{row("add", "AddV2"),
                                                                        row("sub", "Sub"),
                                                                        row("mul", "Mul"),
                                                                        {"matmul"},
                                                                        row("truediv", "RealDiv"),
                                                                        row("floordiv", "FloorDiv"),
                                                                        row("mod", "FloorMod"),
                                                                        row("pow", "Pow"),
                                                                        {},
                                                                        {},
                                                                        row("and", "LogicalAnd"),
                                                                        row("or", "LogicalOr"),
                                                                        {"xor"}};
  return table[static_cast<size_t>(op)];
}

/// Integers divide as floats that are wide enough for them.
void widen_for_division(Builder& builder, std::array<Value, 2>& operands) {
  const DType dtype = dtype_of(operands[0]);
  if (dtype != dtype_of(operands[1])) {
    throw Error("TypeError", cat("`x` and `y` must have the same dtype, got tf.", dtype_name(dtype),
                                 " != tf.", dtype_name(dtype_of(operands[1])), "."));
  }
  if (!is_integer(dtype)) return;
  const graph::Attrs attrs{{"DstT", dtype_size(dtype) < 4 ? DType::kFloat32 : DType::kFloat64}};
  for (Value& operand : operands) {
    operand = builder.apply(graph::op_def("Cast"), "Cast", {&operand, 1}, attrs);
  }
}

Value make_binary(Vm& vm, BinaryOp op, std::array<Value, 2> operands) {
  const BinaryOperator& entry = binary_operator(op);
  Builder builder(vm, operands);
  auto& [x, y] = operands;
  const bool is_reflected = !is_tensor_like(x);
  // A variable is read before the operator's name scope opens, if the operator is its own.
  if (Value& self = is_reflected ? y : x; self.is<VariableCore>()) self = builder.convert(self, {});
  const graph::Name name = builder.enter(entry.scope);

  const DType dtype = dtype_of(is_reflected ? y : x);
  if (!x.is<SymbolicTensor>()) x = builder.convert(x, {dtype}, "x");
  if (!y.is<SymbolicTensor>()) {
    const bool lenient = is_tensor_like(y) || op == BinaryOp::kAdd || op == BinaryOp::kTrueDiv;
    y = builder.convert(y, lenient ? Wanted{.hint = dtype} : Wanted{dtype}, "y");
  }
  if (op == BinaryOp::kTrueDiv) widen_for_division(builder, operands);
  const bool joins_text = op == BinaryOp::kAdd && dtype == DType::kString;
  return builder.emit(joins_text ? graph::op_def("Add") : *entry.op, name, operands);
}

/// `make_binary` where it has nothing to convert, capture or nest, which is nearly every node of an
/// unrolled loop. Empty for any other case.
Value join_symbolic(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  const auto* x = left.as<SymbolicTensor>();
  const auto* y = right.as<SymbolicTensor>();
  if (x == nullptr || y == nullptr || &x->graph != &y->graph) return {};
  const BinaryOperator& entry = binary_operator(op);
  if (entry.op == nullptr || op == BinaryOp::kTrueDiv) return {};
  GraphRecord& record = x->graph;
  graph::Graph& graph = record.graph();
  const Runtime& runtime = Runtime::of(vm);
  if (runtime.traced_graph() != (record.is_function() ? &record : nullptr)) return {};
  if (graph.contexts().size() > 1 || graph.dtype(x->output) == DType::kString) return {};

  runtime.check_can_grow(record);
  graph.scope().origin = vm.origin();
  const std::array inputs{x->output, y->output};
  return wrap_output(vm, record,
                     {graph.add(*entry.op, inputs, {}, graph.unique_name(entry.scope)), 0});
}

/// An operator that is one op under that op's own name.
Value apply_named(Vm& vm, std::string_view op, std::span<Value> operands,
                  const graph::Attrs& attrs = {}) {
  Builder builder(vm, operands);
  if (operands[0].is<VariableCore>()) operands[0] = builder.convert(operands[0], {});
  return builder.apply(graph::op_def(op), op, operands, attrs);
}

}  // namespace

Value tensor_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  if (Value joined = join_symbolic(vm, op, left, right); !joined.empty()) return joined;
  if (!may_become_tensor(left) || !may_become_tensor(right)) return {};
  if (op == BinaryOp::kMatMul) {
    return vm.tail_call("tensorflow._src.linalg", "matmul_operator", {left, right});
  }
  if (op == BinaryOp::kXor) {
    return vm.tail_call("tensorflow._src.elementwise", "xor_operator", {left, right});
  }
  if (binary_operator(op).op == nullptr) return {};
  return make_binary(vm, op, {left, right});
}

Value tensor_unary(Vm& vm, python::UnaryOp op, const Value& self) {
  Value operand = self;
  switch (op) {
    case python::UnaryOp::kNeg: return apply_named(vm, "Neg", {&operand, 1});
    case python::UnaryOp::kAbs: return apply_named(vm, "Abs", {&operand, 1});
    case python::UnaryOp::kInvert: return apply_named(vm, "LogicalNot", {&operand, 1});
    default: return {};
  }
}

Value tensor_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  // In the order of CompareOp.
  static constexpr std::array<std::string_view, python::kRichCompareOpCount> kOps{
      "Less", "LessEqual", "Equal", "NotEqual", "Greater", "GreaterEqual"};
  if (!may_become_tensor(other)) return {};
  std::array operands{self, other};
  if (op != CompareOp::kEq && op != CompareOp::kNe) {
    return apply_named(vm, kOps[static_cast<size_t>(op)], operands);
  }
  if (other.is_none() || !compares_by_value(vm, self)) {
    return Value::boolean(self.same(other) == (op == CompareOp::kEq));
  }
  return apply_named(vm, kOps[static_cast<size_t>(op)], operands,
                     {{"incompatible_shape_error", false}});
}

bool compares_by_value(Vm& vm, const Value& tensor) {
  Runtime& runtime = Runtime::of(vm);
  if (!runtime.is_tf2() || runtime.outermost_graph() != nullptr) return false;
  const auto* symbolic = tensor.as<SymbolicTensor>();
  return symbolic == nullptr || symbolic->graph.is_function();
}

}  // namespace graphloop::modules
