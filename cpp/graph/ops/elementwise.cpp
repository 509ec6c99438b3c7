// The elementwise ops. A row is the whole op: its formula serves every backend.
#include <array>
#include <numbers>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kUnaryReal = "(x: T) -> (y: T) [T: {real}]";
constexpr std::string_view kUnarySigned = "(x: T) -> (y: T) [T: {signed}]";
constexpr std::string_view kBinary = "(x: T, y: T) -> (z: T) [T: {number}]";
constexpr std::string_view kBinaryReal = "(x: T, y: T) -> (z: T) [T: {real}]";
constexpr std::string_view kBinaryWide = "(x: T, y: T) -> (z: T) [T: {real|index}]";
constexpr std::string_view kTest = "(x: T) -> (y: bool) [T: {real}]";
constexpr std::string_view kComparison = "(x: T, y: T) -> (z: bool) [T: {number}]";
constexpr std::string_view kEquality =
    "(x: T, y: T) -> (z: bool) [T: type, incompatible_shape_error: bool=true]";
constexpr std::string_view kLogical = "(x: bool, y: bool) -> (z: bool)";
constexpr std::string_view kActivation = "(features: T) -> (activations: T) [T: {real}]";
constexpr std::string_view kRectifier = "(features: T) -> (activations: T) [T: {number}]";
constexpr std::string_view kGradOfOutput = "(y: T, dy: T) -> (z: T) [T: {real}]";
constexpr std::string_view kRectifierGrad =
    "(gradients: T, features: T) -> (backprops: T) [T: {number}]";
constexpr std::string_view kActivationGrad =
    "(gradients: T, outputs: T) -> (backprops: T) [T: {real}]";
constexpr std::string_view kSoftGrad = "(gradients: T, features: T) -> (backprops: T) [T: {real}]";

Value square(Value x) { return op("Square", {x}); }
Value inverse(Value x) { return op("Reciprocal", {x}); }
Value inverse_sqrt(Value x) { return op("Rsqrt", {x}); }
Value select(Value condition, Value a, Value b) { return op("SelectV2", {condition, a, b}); }

/// Sets both inputs' gradients from ones that have the shape of the output.
void set_broadcast(G g, Value dx, Value dy) {
  const auto [x_grad, y_grad] = unbroadcast(g.input(0), g.input(1), dx, dy);
  g.set(0, x_grad);
  g.set(1, y_grad);
}

bool inputs_are_alike(G g) {
  return g.input(0).shape().is_fully_known() && g.input(0).shape() == g.input(1).shape();
}

bool skips_scalar(G g) { return !g.wants(1) && g.input(1).shape().is_scalar(); }

/// Likewise, but TensorFlow makes no shapes for these ops when it sees that none was broadcast.
void set_broadcast_unless_alike(G g, Value dx, Value dy) {
  if (!inputs_are_alike(g) && !skips_scalar(g)) return set_broadcast(g, dx, dy);
  g.set(0, dx);
  g.set(1, dy);
}

/// Of inputs that are alike, even a tape builds both gradients.
bool builds(G g, size_t input) {
  return g.wants(input) || (inputs_are_alike(g) && !skips_scalar(g));
}

/// Slices pass through a sum where TensorFlow sees that it has nothing to add up. Eagerly it looks
/// only for a scalar that needs no gradient.
bool keeps_slices(G g, size_t input) {
  if (!g.is_sparse()) return false;
  if (g.may_skip(1) && g.input(1).shape().is_scalar()) return input == 0;
  return !g.ran_eagerly() && !may_be_broadcast(g.input(input), g.input(1 - input));
}

void sum_gradient(G g, bool subtracts) {
  const auto signed_for = [&](size_t input, Value grad) {
    return subtracts && input == 1 ? -grad : grad;
  };
  const std::array sparse{keeps_slices(g, 0), keeps_slices(g, 1)};
  const Value dx = sparse[0] ? Value() : g.grad();
  set_broadcast_unless_alike(g, dx, builds(g, 1) && !sparse[1] ? signed_for(1, g.grad()) : Value());
  for (size_t i = 0; i < sparse.size(); ++i) {
    if (sparse[i]) g.set_rows(i, signed_for(i, g.rows()));
  }
}

void add_gradient(G g) { sum_gradient(g, false); }
void sub_gradient(G g) { sum_gradient(g, true); }

void mul_gradient(G g) {
  const Value dx = builds(g, 0) ? g.grad() * g.input(1) : Value();
  set_broadcast_unless_alike(g, dx, builds(g, 1) ? g.grad() * g.input(0) : Value());
}

void quotient_gradient(G g, std::string_view divide) {
  const Value y = g.input(1);
  const Value dx = op(divide, {g.grad(), y});
  set_broadcast(g, dx, g.grad() * op(divide, {op(divide, {-g.input(0), y}), y}));
}

void div_gradient(G g) { quotient_gradient(g, "RealDiv"); }

void mul_no_nan_gradient(G g) {
  const Value dx = op("MulNoNan", {g.grad(), g.input(1)});
  set_broadcast(g, dx, op("MulNoNan", {g.input(0), g.grad()}));
}

void floor_mod_gradient(G g) {
  set_broadcast(g, g.grad(), g.grad() * -op("FloorDiv", {g.input(0), g.input(1)}));
}

void pow_gradient(G g) {
  const Value x = g.input(0);
  const Value y = g.input(1);
  const Value dx = g.wants(0) ? g.grad() * y * op("Pow", {x, y - 1}) : Value();
  if (!g.wants(1)) return set_broadcast_unless_alike(g, dx, {});
  const Value positive = op("Greater", {x, scalar(x, 0)});
  const Value log = op("Log", {op("Select", {positive, x, fill_as(x, 1)})});
  set_broadcast(g, dx, g.grad() * g.output() * op("Select", {positive, log, zeros_like(x)}));
}

void extremum_gradient(G g, std::string_view prefers_x) {
  const Value zeros = zeros_like(g.grad());
  const Value chosen = op(prefers_x, {g.input(0), g.input(1)});
  const Value dx = g.wants(0) ? select(chosen, g.grad(), zeros) : Value();
  if (!g.wants(1)) return set_broadcast_unless_alike(g, dx, {});
  set_broadcast(g, dx, select(chosen, zeros, g.grad()));
}

void clip_gradient(G g) {
  const Value zeros = zeros_like(g.grad());
  const Value below = op("Less", {g.input(0), g.input(1)});
  const Value above = op("Greater", {g.input(0), g.input(2)});
  const std::array grads{select(op("LogicalOr", {below, above}), zeros, g.grad()),
                         select(below, g.grad(), zeros), select(above, g.grad(), zeros)};
  for (size_t i = 0; i < grads.size(); ++i) {
    g.set(i, unbroadcast(g.input(i), g.output(), grads[i], {}).first);
  }
}

void squared_difference_gradient(G g) {
  const Value dx = 2 * g.grad() * (g.input(0) - g.input(1));
  set_broadcast_unless_alike(g, dx, g.wants(1) ? -dx : Value());
}

void atan2_gradient(G g) {
  const Value scaled = g.grad() / (square(g.input(0)) + square(g.input(1)));
  set_broadcast(g, g.input(1) * scaled, -g.input(0) * scaled);
}

/// 1 where x is not 0, where the ops that treat it specially have no slope.
Value nonzero(Value x) { return cast_to(op("NotEqual", {x, scalar(x, 0)}), x.dtype()); }

void xlogy_gradient(G g) {
  const Value dx = op("Xlogy", {nonzero(g.input(0)), g.input(1)}) * g.grad();
  set_broadcast(g, dx, op("Xdivy", {g.input(0), g.input(1)}) * g.grad());
}

void xlog1py_gradient(G g) {
  const Value dx = op("Xlog1py", {nonzero(g.input(0)), g.input(1)}) * g.grad();
  set_broadcast(g, dx, op("Xdivy", {g.input(0), 1 + g.input(1)}) * g.grad());
}

void xdivy_gradient(G g) {
  const Value dx = op("Xdivy", {nonzero(g.input(0)), g.input(1)}) * g.grad();
  set_broadcast(g, dx, op("Xdivy", {-g.input(0), square(g.input(1))}) * g.grad());
}

void select_v2_gradient(G g) {
  const Value zero = scalar(g.grad(), 0);
  g.set(1, unbroadcast(g.input(1), g.output(), select(g.input(0), g.grad(), zero), {}).first);
  g.set(2, unbroadcast(g.input(2), g.output(), select(g.input(0), zero, g.grad()), {}).first);
}

void cast_gradient(G g) {
  if (is_floating(g.input().dtype())) g.set_rows(0, cast_to(g.rows(), g.input().dtype()));
}

Value erf_slope(G g, double sign) {
  return sign * 2 * std::numbers::inv_sqrtpi * g.grad() * op("Exp", {-square(g.input())});
}

void reciprocal_gradient(G g) { g.set(op("ReciprocalGrad", {g.output(), g.grad()})); }

/// For an op of the form `dy * f(y)`, given as (y, dy), whose `f'` is `slope`.
void grad_of_output_gradient(G g, Value slope) {
  g.set(0, g.grad() * g.input(1) * slope);
  g.set(1, op(g.node().op().name, {g.input(0), g.grad()}));
}

void sqrt_grad_gradient(G g) {
  const Value ratio = g.grad() / g.input();
  g.set(0, -ratio * g.output());
  g.set(1, 0.5 * ratio);
}

/// For an op of the form `gradients * f(features)`. `of_features` is its second input's gradient.
void activation_grad_gradient(G g, Value of_features) {
  const std::string_view name = g.node().op().name;
  g.set(0, op(name, {g.grad(), g.input(1)}, g.attrs_for(name)));
  g.set(1, of_features);
}

void rectifier_grad_gradient(G g) { activation_grad_gradient(g, zeros_like(g.input(1))); }

void elu_grad_gradient(G g) {
  const Value zero = scalar(g.grad(), 0);
  activation_grad_gradient(g, select(op("Less", {g.input(1), zero}), g.grad() * g.input(0), zero));
}

void softplus_grad_gradient(G g) {
  const Value x = g.input(1);
  activation_grad_gradient(g, g.grad() * g.input(0) / (2 + op("Exp", {-x}) + op("Exp", {x})));
}

constexpr auto kElementwiseOps = std::to_array<ElementwiseEntry>({
    // Arithmetic.
    {"Add", "(x: T, y: T) -> (z: T) [T: {number|string}]", "x + y", add_gradient},
    {"AddV2", kBinary, "x + y", add_gradient},
    {"Sub", kBinary, "x - y", sub_gradient},
    {"Mul", kBinary, "x * y", mul_gradient},
    {"Div", kBinary, "x / y", div_gradient},
    {"RealDiv", kBinary, "x / y", div_gradient, "tf: realdiv"},
    {"TruncateDiv", kBinary, "select(x / y < 0, ceil(x / y), floor(x / y))", no_gradient,
     "tf: truncatediv"},
    {"FloorDiv", kBinary, "floordiv(x, y)", no_gradient, "v1: floor_div"},
    {"FloorMod", kBinary, "floormod(x, y)", floor_mod_gradient, "v1 tf.math: floormod mod"},
    {"Mod", kBinaryWide, "mod(x, y)", nullptr},
    {"TruncateMod", kBinaryWide, "mod(x, y)", nullptr, "tf: truncatemod"},
    {"DivNoNan", kBinaryReal, "select(y == 0, 0, x / y)",
     [](G g) { quotient_gradient(g, "DivNoNan"); }},
    {"MulNoNan", kBinaryReal, "select(y == 0, 0, x * y)", mul_no_nan_gradient},
    {"Pow", "(x: T, y: T) -> (z: T) [T: {signed}]", "pow(x, y)", pow_gradient},
    {"Maximum", kBinary, "max(x, y)", [](G g) { extremum_gradient(g, "GreaterEqual"); }},
    {"Minimum", kBinary, "min(x, y)", [](G g) { extremum_gradient(g, "LessEqual"); }},
    {"ClipByValue", "(t: T, clip_value_min: T, clip_value_max: T) -> (output: T) [T: {number}]",
     "max(min(x, z), y)", clip_gradient},
    {"SquaredDifference", kBinaryWide, "(x - y) * (x - y)", squared_difference_gradient},
    {"Xlogy", kBinaryReal, "select(x == 0, 0, x * log(y))", xlogy_gradient, "tf.math: xlogy"},
    {"Xlog1py", kBinaryReal, "select(x == 0, 0, x * log1p(y))", xlog1py_gradient},
    {"Xdivy", kBinaryReal, "select(x == 0, 0, x / y)", xdivy_gradient},
    {"Neg", kUnarySigned, "-x", [](G g) { g.set_rows(0, -g.rows()); }},
    {"Abs", kUnarySigned, "abs(x)", [](G g) { g.set(g.grad() * op("Sign", {g.input()})); }},
    {"Sign", kUnarySigned, "select(x > 0, 1, select(x < 0, -1, abs(x)))",
     [](G g) { g.set(zeros_like(g.input())); }},
    {"Square", "(x: T) -> (y: T) [T: {number}]", "x * x",
     [](G g) { g.set(g.grad() * (2 * g.input())); }},
    {"Sqrt", kUnaryReal, "sqrt(x)", [](G g) { g.set(op("SqrtGrad", {g.output(), g.grad()})); }},
    {"Rsqrt", kUnaryReal, "1 / sqrt(x)",
     [](G g) { g.set(op("RsqrtGrad", {g.output(), g.grad()})); }},
    {"Reciprocal", kUnarySigned, "1 / x", reciprocal_gradient, "v1 tf.math: reciprocal"},
    {"Inv", kUnarySigned, "1 / x", reciprocal_gradient},
    {"Floor", kUnaryReal, "floor(x)", no_gradient},
    {"Ceil", kUnaryReal, "ceil(x)", no_gradient},
    {"Round", kUnarySigned, "round(x)", no_gradient},
    {"Rint", kUnaryReal, "round(x)", no_gradient, "v1 tf.math: rint"},
    {"Cast", "(x: SrcT) -> (y: DstT) [SrcT: type, DstT: type, Truncate: bool=false]", "cast(x)",
     cast_gradient},

    // Transcendental functions.
    {"Exp", kUnaryReal, "exp(x)", [](G g) { g.set(g.grad() * g.output()); }},
    {"Expm1", kUnaryReal, "expm1(x)", [](G g) { g.set(g.grad() * op("Exp", {g.input()})); },
     "v1 tf.math: expm1"},
    {"Log", kUnaryReal, "log(x)", [](G g) { g.set(g.grad() * inverse(g.input())); }},
    {"Log1p", kUnaryReal, "log1p(x)", [](G g) { g.set(g.grad() * inverse(1 + g.input())); }},
    {"Sin", kUnaryReal, "sin(x)", [](G g) { g.set(g.grad() * op("Cos", {g.input()})); },
     "tf tf.math: sin"},
    {"Cos", kUnaryReal, "cos(x)", [](G g) { g.set(-g.grad() * op("Sin", {g.input()})); }},
    {"Tan", kUnaryReal, "tan(x)",
     [](G g) { g.set(g.grad() * square(inverse(op("Cos", {g.input()})))); }, "tf tf.math: tan"},
    {"Asin", kUnaryReal, "asin(x)",
     [](G g) { g.set(g.grad() * inverse_sqrt(1 - square(g.input()))); }, "tf tf.math: asin"},
    {"Acos", kUnaryReal, "acos(x)",
     [](G g) { g.set(-g.grad() * inverse_sqrt(1 - square(g.input()))); }, "tf tf.math: acos"},
    {"Atan", kUnaryReal, "atan(x)", [](G g) { g.set(g.grad() * inverse(1 + square(g.input()))); },
     "tf tf.math: atan"},
    {"Atan2", "(y: T, x: T) -> (z: T) [T: {real}]", "atan2(x, y)", atan2_gradient},
    {"Sinh", kUnaryReal, "sinh(x)", [](G g) { g.set(g.grad() * op("Cosh", {g.input()})); },
     "tf tf.math: sinh"},
    {"Cosh", kUnaryReal, "cosh(x)", [](G g) { g.set(g.grad() * op("Sinh", {g.input()})); },
     "tf tf.math: cosh"},
    {"Tanh", kUnaryReal, "tanh(x)", [](G g) { g.set(op("TanhGrad", {g.output(), g.grad()})); }},
    {"Asinh", kUnaryReal,
     "select(x < 0, -1, 1) * select(abs(x) > 1e9, log(abs(x)) + 0.6931471805599453, log1p(abs(x) + "
     "x * x / (1 + sqrt(1 + x * x))))",
     [](G g) { g.set(g.grad() / op("Cosh", {g.output()})); }, "tf tf.math: asinh"},
    {"Acosh", kUnaryReal,
     "select(x > 1e9, log(x) + 0.6931471805599453, log(x + sqrt(x - 1) * sqrt(x + 1)))",
     [](G g) { g.set(g.grad() / op("Sinh", {g.output()})); }, "tf tf.math: acosh"},
    {"Atanh", kUnaryReal, "0.5 * (log1p(x) - log1p(-x))",
     [](G g) { g.set(g.grad() * inverse(1 - square(g.input()))); }, "tf tf.math: atanh"},
    {"Erf", kUnaryReal, "erf(x)", [](G g) { g.set(erf_slope(g, 1)); }, "v1 tf.math: erf"},
    // In the tail, where 1 - erf(x) has no digits left, a continued fraction is good to 1e-6.
    {"Erfc", kUnaryReal,
     "select(x < 2.2, 1 - erf(x), 0.5641895835477563 * exp(-x * x) / (x + 0.5 / (x + 1 / (x + 1.5 "
     "/ (x + 2 / (x + 2.5 / (x + 3 / (x + 3.5 / (x + 4 / (x + 4.5 / (x + 5 / (x + 5.5 / (x + 6 / "
     "x)))))))))))))",
     [](G g) { g.set(erf_slope(g, -1)); }},
    {"Lgamma", kUnaryReal, "lgamma(x)", nullptr, "v1 tf.math: lgamma"},

    // Tests and logic.
    {"IsNan", kTest, "x != x", no_gradient, "v1 tf.math: is_nan"},
    {"IsInf", kTest, "abs(x) == inf", no_gradient, "v1 tf.math: is_inf"},
    {"IsFinite", kTest, "abs(x) < inf", no_gradient},
    {"Less", kComparison, "x < y", no_gradient},
    {"LessEqual", kComparison, "x <= y", no_gradient},
    {"Greater", kComparison, "x > y", no_gradient, "tf tf.math: greater"},
    {"GreaterEqual", kComparison, "x >= y", no_gradient, "tf tf.math: greater_equal"},
    {"Equal", kEquality, "x == y", no_gradient},
    {"NotEqual", kEquality, "x != y", no_gradient},
    {"LogicalAnd", kLogical, "x && y", no_gradient},
    {"LogicalOr", kLogical, "x || y", no_gradient},
    {"LogicalNot", "(x: bool) -> (y: bool)", "!x", no_gradient},
    {"SelectV2", "(condition: bool, t: T, e: T) -> (output: T) [T: type]", "select(x, y, z)",
     select_v2_gradient},

    // Activations.
    {"Sigmoid", kUnaryReal, "1 / (1 + exp(-x))",
     [](G g) { g.set(op("SigmoidGrad", {g.output(), g.grad()})); }},
    {"Relu", kRectifier, "max(x, 0)", [](G g) { g.set(op("ReluGrad", {g.grad(), g.output()})); }},
    {"Relu6", kRectifier, "min(max(x, 0), 6)",
     [](G g) { g.set(op("Relu6Grad", {g.grad(), g.output()})); }},
    {"LeakyRelu", "(features: T) -> (activations: T) [alpha: float=0.2, T: {real}=float32]",
     "select(x > 0, x, alpha * x)",
     [](G g) { g.set(op("LeakyReluGrad", {g.grad(), g.input()}, g.attrs_for("LeakyReluGrad"))); }},
    {"Elu", kActivation, "select(x < 0, expm1(x), x)",
     [](G g) { g.set(op("EluGrad", {g.grad(), g.output()})); }},
    {"Selu", kActivation, "select(x < 0, 1.7580993408473768 * expm1(x), 1.0507009873554805 * x)",
     [](G g) { g.set(op("SeluGrad", {g.grad(), g.output()})); }},
    {"Softplus", kActivation, "max(x, 0) + log1p(exp(-abs(x)))",
     [](G g) { g.set(g.grad() * op("Sigmoid", {g.input()})); }},
    {"Softsign", kActivation, "x / (1 + abs(x))",
     [](G g) { g.set(op("SoftsignGrad", {g.grad(), g.input()})); }},

    // What gradients are made of. Which of them make 0 of `0 * inf` is TensorFlow's choice.
    {"TanhGrad", kGradOfOutput, "y * (1 - x * x)",
     [](G g) { grad_of_output_gradient(g, -2 * g.input()); }},
    {"SigmoidGrad", kGradOfOutput, "y * x * (1 - x)",
     [](G g) { grad_of_output_gradient(g, 1 - 2 * g.input()); }},
    {"SqrtGrad", kGradOfOutput, "select(y == 0, 0, 0.5 * y / x)", sqrt_grad_gradient},
    {"RsqrtGrad", kGradOfOutput, "select(y == 0, 0, -0.5 * y * x * x * x)",
     [](G g) { grad_of_output_gradient(g, -1.5 * square(g.input())); }},
    {"ReciprocalGrad", kGradOfOutput, "select(y == 0, 0, -y * x * x)",
     [](G g) { grad_of_output_gradient(g, -2 * g.input()); }},
    {"ReluGrad", kRectifierGrad, "x * select(y > 0, 1, 0)", rectifier_grad_gradient},
    {"Relu6Grad", kRectifierGrad, "x * select(y > 0 && y < 6, 1, 0)", rectifier_grad_gradient},
    {"LeakyReluGrad",
     "(gradients: T, features: T) -> (backprops: T) [alpha: float=0.2, T: {real}=float32]",
     "select(y > 0, x, alpha * x)", rectifier_grad_gradient},
    {"EluGrad", kActivationGrad, "select(y < 0, x * (y + 1), x)", elu_grad_gradient},
    {"SeluGrad", kActivationGrad, "x * select(y < 0, y + 1.7580993408473768, 1.0507009873554805)",
     elu_grad_gradient},
    {"SoftplusGrad", kSoftGrad, "x / (1 + exp(-y))", softplus_grad_gradient},
    {"SoftsignGrad", kSoftGrad, "x / ((1 + abs(y)) * (1 + abs(y)))", nullptr},
});

}  // namespace

std::span<const ElementwiseEntry> elementwise_ops() { return kElementwiseOps; }

}  // namespace graphloop::graph::ops
