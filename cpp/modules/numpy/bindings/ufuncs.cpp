#include "modules/numpy/bindings/ufuncs.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "modules/numpy/bindings/conversion.h"
#include "modules/numpy/core/combine.h"
#include "modules/numpy/core/layout.h"
#include "modules/numpy/core/ufunc.h"

namespace graphloop::modules::numpy {
namespace {

constexpr std::string_view kObjectLoops = "numpy._objects";
constexpr std::string_view kUfuncExtras = "numpy._ufuncs";

class UfuncObject final : public python::Object {
 public:
  static const TypeSpec kType;
  explicit UfuncObject(const Ufunc& ufunc) : ufunc(ufunc) {}

  const Ufunc& ufunc;
};

Value or_none(const Value& value) { return value.empty() ? Value::none() : value; }
bool is_masked(const Value& where) { return !where.empty() && !where.same(Value::boolean(true)); }

/// The array behind `out=`, which may come in a tuple of one.
const Value& output_of(const Value& out) {
  const auto* const tuple = out.as<python::Tuple>();
  const Value& output = tuple != nullptr && tuple->items.size() == 1 ? tuple->items[0] : out;
  if (!output.is<NdArray>()) throw Error("TypeError", "return arrays must be of ArrayType");
  return output;
}

void check_output(std::string_view name, Kind kind, const Shape& shape, const Array& output) {
  if (!casts_within_kind(kind, output.kind())) {
    throw Error("UFuncTypeError",
                cat("Cannot cast ufunc '", name, "' output from dtype('", info(kind).name,
                    "') to dtype('", output.dtype.to_string(), "') with casting rule 'same_kind'"));
  }
  if (broadcast_shapes(shape, output.shape) != output.shape) {
    throw Error("ValueError",
                cat("non-broadcastable output operand with shape ", shape_text(output.shape),
                    " doesn't match the broadcast shape ", shape_text(shape)));
  }
}

/// A finished result, as the call returns it.
Value deliver(Vm& vm, std::string_view name, const Array& result, const Value& out) {
  if (!out.given()) return wrap_result(vm, result);
  const Array& output = output_of(out).get<NdArray>().array;
  check_output(name, result.kind(), result.shape, output);
  assign(output, cast_array(vm, result, output.dtype));
  return output_of(out);
}

/// An int that is too large for the integers beside it compares as infinity does. As a float it
/// could round to one of them.
Operand comparable(Vm& vm, const Operand& operand, const Operand& other) {
  const Value& value = operand.value();
  const Kind kind = other.dtype().kind;
  if (!python::is_big_int(value) || other.is_weak() || !is_integral(kind)) return operand;
  if (python::big_compare(value, Value::integer(0)) < 0) return {vm, Value::real(-INFINITY)};
  const bool fits = kind == Kind::kUInt64 && python::big_compare(value, Value::real(0x1p64)) < 0;
  return fits ? operand : Operand(vm, Value::real(INFINITY));
}

/// A Python int may be compared with integers that are too narrow to hold it.
Kind widened_to_compare(Kind kind, std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    if (!operand.is_weak() || !is_integral(kind)) continue;
    const Value& value = operand.value();
    if (!value.is_int()) {
      if (kind != Kind::kUInt64) return Kind::kFloat64;
    } else if (!Number::integer(value.as_int()).fits(kind)) {
      kind = promote(kind, Kind::kInt64).kind;
    }
  }
  return kind;
}

Value call_on_operands(Vm& vm, const Ufunc& ufunc, std::span<const Operand> operands,
                       const Value& out, std::optional<Descr> dtype) {
  const bool is_predicate = ufunc.typing == Typing::kPredicate;
  Kind kind = dtype && !is_predicate ? dtype->kind : result_type(operands).kind;
  // No kind holds both an int64 and a uint64, so they are compared as Python's ints.
  const auto is_whole = [](const Operand& operand) { return is_integral(operand.dtype().kind); };
  const bool needs_ints = is_predicate && is_real(kind) && std::ranges::all_of(operands, is_whole);
  if (needs_ints || !is_numeric(kind) || !is_numeric(result_type(operands).kind)) {
    std::vector<Value> inputs;
    for (const Operand& operand : operands) inputs.push_back(operand.value());
    return vm.tail_call(kObjectLoops, "apply",
                        {&vm.intern(ufunc.name), vm.tuple(std::move(inputs)), or_none(out)});
  }
  kind = ufunc.operand_kind(is_predicate ? widened_to_compare(kind, operands) : kind);
  const Kind result_kind = ufunc.result_kind(kind);
  if (!out.given() && operands.front().is_number() && operands.back().is_number()) {
    return wrap_number(vm, apply(ufunc, kind, to_number(vm, operands.front().value(), kind),
                                 to_number(vm, operands.back().value(), kind)));
  }
  std::vector<Array> arrays;
  for (const Operand& operand : operands) arrays.push_back(operand.array(vm, kind));
  const Shape shape = common_shape(arrays);
  if (out.given() && output_of(out).get<NdArray>().array.kind() == result_kind) {
    const Array& output = output_of(out).get<NdArray>().array;
    check_output(ufunc.name, result_kind, shape, output);
    apply(ufunc, kind, arrays, output);
    return output_of(out);
  }
  const Array result = Array::allocate(vm.budget(), result_kind, shape);
  apply(ufunc, kind, arrays, result);
  return deliver(vm, ufunc.name, laid_out_like(result, arrays), out);
}

Value call_unary(Vm& vm, const Ufunc& ufunc, const Value& x, const Value& out = {},
                 std::optional<Descr> dtype = {}) {
  return call_on_operands(vm, ufunc, std::array{Operand(vm, x)}, out, dtype);
}

Value call_binary(Vm& vm, const Ufunc& ufunc, const Value& x, const Value& y, const Value& out = {},
                  std::optional<Descr> dtype = {}) {
  std::array operands{Operand(vm, x), Operand(vm, y)};
  if (ufunc.typing == Typing::kPredicate && (python::is_big_int(x) || python::is_big_int(y))) {
    operands = {comparable(vm, operands[0], operands[1]), comparable(vm, operands[1], operands[0])};
  }
  return call_on_operands(vm, ufunc, operands, out, dtype);
}

Value ufunc_call(Vm& vm, const Args& args) {
  const Ufunc& ufunc = args.self<UfuncObject>().ufunc;
  const size_t given = args.size() - 1;
  const size_t arity = ufunc.arity;
  if (given < arity || given > arity + 1) {
    throw Error("TypeError", cat(ufunc.name, "() takes from ", arity, " to ", arity + 1,
                                 " positional arguments but ", given, " were given"));
  }
  auto [out, dtype, where] = args.bind_keywords({"out", "dtype", "where"});
  if (is_masked(where)) return vm.tail_call(kUfuncExtras, "call_where", args);
  if (given > arity) out = args[given];
  const std::optional<Descr> descr = descr_argument(vm, dtype);
  return arity == 1 ? call_unary(vm, ufunc, args[1], out, descr)
                    : call_binary(vm, ufunc, args[1], args[2], out, descr);
}

/// The kind in which a fold over an array runs.
Kind fold_kind(const Ufunc& ufunc, Kind kind, std::optional<Descr> dtype) {
  if (ufunc.arity != 2) throw Error("ValueError", "reduce only supported for binary functions");
  if (ufunc.typing == Typing::kPredicate) return Kind::kBool;
  if (dtype) return ufunc.operand_kind(dtype->kind);
  if (!is_real(kind) && (ufunc.name == "add" || ufunc.name == "multiply")) {
    return is_unsigned(kind) ? Kind::kUInt64 : Kind::kInt64;
  }
  return ufunc.operand_kind(kind);
}

AxisSet axes_of(Vm& vm, const Value& axis, int rank) {
  AxisSet axes;
  if (!axis.given()) return axes.set() >> (Shape::kMaxRank - rank);
  if (rank == 0 && axis.is_int() && (axis.as_int() == 0 || axis.as_int() == -1)) return axes;
  for (const int64_t one : to_shape(vm, axis)) {
    const int checked = checked_axis(one, rank);
    if (axes[checked]) throw Error("ValueError", "duplicate value in 'axis'");
    axes.set(checked);
  }
  return axes;
}

/// The arguments of `ufunc.reduce`, in its order.
using ReduceArguments = std::array<Value, 7>;

Value reduce_with(Vm& vm, const Ufunc& ufunc, const ReduceArguments& arguments) {
  const auto& [input, axis, dtype, out, keepdims, initial, where] = arguments;
  const Array array = to_array(vm, input);
  const AxisSet axes = axes_of(vm, axis, array.rank());
  const std::optional<Descr> descr = descr_argument(vm, dtype);
  const bool keeps = keepdims.given() && python::truth(vm, keepdims);
  if (is_masked(where) || !is_numeric(array.kind()) || (descr && !is_numeric(descr->kind))) {
    return vm.tail_call(
        kObjectLoops, "reduce",
        {vm.make<UfuncObject>(ufunc), wrap(vm, array), or_none(axis), or_none(dtype), or_none(out),
         Value::boolean(keeps), or_none(initial), or_none(where)});
  }
  const Kind kind = fold_kind(ufunc, array.kind(), descr);
  std::optional<Number> start;
  if (initial.given()) start = to_number(vm, initial, kind);
  const Array result = reduce(ufunc, kind, array, axes, start);
  Shape shape = result.shape;
  for (int one = shape.rank() - 1; one >= 0 && !keeps; --one) {
    if (axes[one]) shape.erase(one);
  }
  return deliver(vm, ufunc.name, laid_out_like(result, {&array, 1}).reshaped(shape), out);
}

Value ufunc_reduce(Vm& vm, const Args& args) {
  ReduceArguments arguments =
      args.drop(1).bind({"array", "axis", "dtype", "out", "keepdims", "initial", "where"}, 1);
  if (arguments[1].empty()) arguments[1] = Value::integer(0);
  return reduce_with(vm, args.self<UfuncObject>().ufunc, arguments);
}

Value ufunc_accumulate(Vm& vm, const Args& args) {
  const Ufunc& ufunc = args.self<UfuncObject>().ufunc;
  const auto [input, axis, dtype, out] = args.drop(1).bind({"array", "axis", "dtype", "out"}, 1);
  const Array array = to_array(vm, input);
  if (!is_numeric(array.kind())) return vm.tail_call(kObjectLoops, "accumulate", args);
  const int along = checked_axis(axis.given() ? python::to_index(vm, axis) : 0, array.rank());
  const Kind kind = fold_kind(ufunc, array.kind(), descr_argument(vm, dtype));
  return deliver(vm, ufunc.name, laid_out_like(accumulate(ufunc, kind, array, along), {&array, 1}),
                 out);
}

Value ufunc_extra(Vm& vm, const Args& args) {
  return vm.tail_call(kUfuncExtras, args.callee().spec.name, args);
}

const Ufunc& ufunc_in(const Value& self) { return self.get<UfuncObject>().ufunc; }

constexpr FunctionSpec kUfuncMethods[] = {
    {"__call__", ufunc_call},
    {"__repr__",
     [](Vm& vm, const Args& args) {
       return vm.str(cat("<ufunc '", args.self<UfuncObject>().ufunc.name, "'>"));
     }},
    {"reduce", ufunc_reduce},
    {"accumulate", ufunc_accumulate},
    {"outer", ufunc_extra},
    {"at", ufunc_extra},
};

constexpr PropertySpec kUfuncProperties[] = {
    {"__name__", [](Vm& vm, const Value& self) { return Value(&vm.intern(ufunc_in(self).name)); }},
    {"nin", [](Vm&, const Value& self) { return Value::integer(ufunc_in(self).arity); }},
    {"identity",
     [](Vm&, const Value& self) {
       const std::optional<int> identity = ufunc_in(self).identity;
       return identity ? Value::integer(*identity) : Value::none();
     }},
};

const TypeSpec UfuncObject::kType{
    .name = "numpy.ufunc", .methods = kUfuncMethods, .properties = kUfuncProperties};

// By operator, in the order of the enumerations.
constexpr std::string_view kBinaryUfuncs[python::kBinaryOpCount] = {
    "add",   "subtract",   "multiply",    "matmul",      "divide",     "floor_divide", "remainder",
    "power", "left_shift", "right_shift", "bitwise_and", "bitwise_or", "bitwise_xor"};
constexpr std::string_view kUnaryUfuncs[python::kUnaryOpCount] = {"negative", "positive", "invert",
                                                                  "absolute"};
constexpr std::string_view kComparisonUfuncs[python::kRichCompareOpCount] = {
    "less", "less_equal", "equal", "not_equal", "greater", "greater_equal"};
constexpr std::string_view kReductionUfuncs[] = {"add",     "multiply",   "maximum",
                                                 "minimum", "logical_or", "logical_and"};

bool is_own(const Value& value) { return value.is<NdArray>() || value.is<Scalar>(); }

/// Whether an operator on `own` leaves the work to the other operand's class.
bool gives_way(Vm& vm, const Value& own, const Value& other) {
  if (other.is_number() || is_own(other)) return false;
  if (python::type_of(vm, other).lookup("__array_priority__") != nullptr) return true;
  return own.is<Scalar>() && !is_array_like(vm, other) && !python::is_big_int(other) &&
         !other.is<python::Boxed>();
}

Value operate(Vm& vm, python::BinaryOp op, const Value& left, const Value& right,
              const Value& out) {
  const std::string_view name = kBinaryUfuncs[static_cast<int>(op)];
  if (op != python::BinaryOp::kMatMul) return call_binary(vm, ufunc_named(name), left, right, out);
  return deliver(vm, name, matrix_product(to_array(vm, left), to_array(vm, right)), out);
}

}  // namespace

void define_ufuncs(Vm& vm, python::Module& module) {
  module.set("ufunc", &vm.type<UfuncObject>());
  for (const Ufunc& ufunc : all_ufuncs()) module.set(ufunc.name, vm.make<UfuncObject>(ufunc));
}

Value call_reduction(Vm& vm, const Args& args) {
  const Ufunc& ufunc = ufunc_named(kReductionUfuncs[args.data()]);
  if (args.data() <= static_cast<int>(Reduction::kProd)) {
    return reduce_with(vm, ufunc,
                       args.bind({"a", "axis", "dtype", "out", "keepdims", "initial", "where"}, 1));
  }
  const auto [a, axis, out, keepdims, initial, where] =
      args.bind({"a", "axis", "out", "keepdims", "initial", "where"}, 1);
  return reduce_with(vm, ufunc, {a, axis, {}, out, keepdims, initial, where});
}

Value binary_operator(Vm& vm, python::BinaryOp op, const Value& left, const Value& right) {
  const auto& [own, other] = is_own(left) ? std::tie(left, right) : std::tie(right, left);
  const bool repeats_sequence =
      op == python::BinaryOp::kMul && own.is<Scalar>() && python::sequence_items(other) != nullptr;
  if (repeats_sequence || gives_way(vm, own, other)) return {};
  return operate(vm, op, left, right, {});
}

Value inplace_operator(Vm& vm, python::BinaryOp op, const Value& self, const Value& right) {
  return gives_way(vm, self, right) ? Value() : operate(vm, op, self, right, self);
}

Value unary_operator(Vm& vm, python::UnaryOp op, const Value& self) {
  return call_unary(vm, ufunc_named(kUnaryUfuncs[static_cast<int>(op)]), self);
}

Value compare_operator(Vm& vm, python::CompareOp op, const Value& self, const Value& other) {
  if (gives_way(vm, self, other)) return {};
  return call_binary(vm, ufunc_named(kComparisonUfuncs[static_cast<int>(op)]), self, other);
}

}  // namespace graphloop::modules::numpy
