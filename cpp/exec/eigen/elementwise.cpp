// Broadcasting for elementwise ops, and the few of them that take strings.
#include "exec/eigen/elementwise.h"

#include <array>
#include <utility>

#include "exec/eigen/copy.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr size_t kMostFormulaInputs = 3;

Shape broadcast_inputs(const Context& context) {
  Shape shape = context.input(0).shape();
  for (size_t i = 1; i < context.input_count(); ++i) {
    const Shape& other = context.input(i).shape();
    if (other.is_scalar() || other == shape) continue;
    const std::optional<Shape> joined = broadcast_shapes(shape, other);
    if (!joined) invalid("Incompatible shapes: ", shape.to_string(), " vs. ", other.to_string());
    shape = *joined;
  }
  return shape;
}

/// `==` on tensors whose shapes clash is False, and not an error, in TensorFlow 2.
bool answers_despite_shapes(Context& context) {
  const graph::AttrValue* strict = context.attrs().find("incompatible_shape_error");
  if (strict == nullptr || std::get<bool>(*strict) ||
      broadcast_shapes(context.input(0).shape(), context.input(1).shape())) {
    return false;
  }
  *context.allocate_output(0, {}).mutable_data<bool>() = context.op().name == "NotEqual";
  return true;
}

void run_on_strings(Context& context, const Shape& shape) {
  const Primitive primitive = context.op().formula.back().primitive;
  const size_t count = context.input_count();
  const DType from = context.input(count - 1).dtype();
  if (primitive == Primitive::kCast && from == context.output_dtype(0)) {
    return context.set_output(0, context.input(0));
  }
  if (primitive == Primitive::kCast || from != DType::kString) {
    throw Error("UnimplementedError",
                cat(context.op().name, " from ", dtype_name(from), " to ",
                    dtype_name(context.output_dtype(0)), " is not supported"));
  }
  BufferPool& pool = context.services().pool;
  const Tensor first = broadcast_to(pool, context.input(0), shape);
  const Tensor x = broadcast_to(pool, context.input(count - 2), shape);
  const Tensor y = broadcast_to(pool, context.input(count - 1), shape);
  if (context.output_dtype(0) == DType::kBool) {
    bool* out = context.allocate_output(0, shape).mutable_data<bool>();
    for (int64_t i = 0; i < x.size(); ++i) {
      out[i] = (x.strings()[i] == y.strings()[i]) == (primitive == Primitive::kEqual);
    }
    return;
  }
  context.budget().require(x.byte_size() + y.byte_size());
  std::vector<std::string> out;
  out.reserve(x.strings().size());
  for (int64_t i = 0; i < x.size(); ++i) {
    out.push_back(primitive == Primitive::kAdd ? x.strings()[i] + y.strings()[i]
                                               : (first.data<bool>()[i] ? x : y).strings()[i]);
  }
  context.set_output(0, Tensor::from_strings(context.budget(), shape, std::move(out)));
}

/// Broadcasts whatever is not whole, uniform or a repeated row, and then runs the program.
void run_broadcast(Context& context, TileProgram& program, std::span<Source> sources,
                   Tensor& output) {
  Services& services = context.services();
  std::array<Tensor, kMostFormulaInputs> spread;
  int64_t period = 0;
  for (size_t i = 0; i < sources.size(); ++i) {
    const Tensor& input = context.input(i);
    if (sources[i].uniform || input.size() == output.size()) continue;
    sources[i].repeats =
        (period == 0 || period == input.size()) && is_row_of(input.shape(), output.shape());
    if (sources[i].repeats) {
      period = input.size();
      continue;
    }
    spread[i] = broadcast_to(services.pool, input, output.shape());
    sources[i].data = spread[i].bytes();
  }
  const std::array outputs{output.mutable_bytes()};
  program.run(sources, outputs, output.size(), services.elementwise.scratch(), period);
  for (Tensor& each : spread) services.pool.release(each);
}

}  // namespace

TileProgram& ElementwisePrograms::find(const graph::OpDef& op, const graph::Attrs& attrs,
                                       std::span<const DType> dtypes, DType result) {
  float attr = 0;
  for (const graph::Step& step : op.formula) {
    if (step.primitive == Primitive::kAttr) attr = attrs.get<float>(op.attrs[step.index].name);
  }
  if (by_op_.size() <= op.index) by_op_.resize(op.index + 1U);
  std::vector<Entry>& entries = by_op_[op.index];
  auto entry = std::ranges::find_if(entries, [&](const Entry& each) {
    return each.operand == dtypes.back() && each.result == result;
  });
  if (entry != entries.end() && entry->attr == attr) return *entry->program;

  Entry made{dtypes.back(), result, attr,
             std::make_unique<TileProgram>(Region::of_op(op, attrs, dtypes, result))};
  if (entry != entries.end()) entries.erase(entry);
  return *entries.emplace_back(std::move(made)).program;
}

Combiner::Combiner(Services& services, std::string_view op, DType dtype)
    : program_(services.elementwise.find(graph::op_def(op), {}, std::array{dtype, dtype}, dtype)),
      scratch_(services.elementwise.scratch()) {}

void Combiner::run(std::byte* out, const std::byte* a, Source b, int64_t count,
                   int64_t period) const {
  program_.run(std::array{Source{a}, b}, std::array{out}, count, scratch_, period);
}

void run_elementwise(Context& context) {
  const size_t count = context.input_count();
  const DType result = context.output_dtype(0);
  if (result == DType::kBool && answers_despite_shapes(context)) return;
  const Shape shape = broadcast_inputs(context);
  if (!is_plain(context.input(count - 1).dtype()) || !is_plain(result)) {
    return run_on_strings(context, shape);
  }

  Tensor output = context.allocate(result, shape);
  std::array<DType, kMostFormulaInputs> dtypes{};
  std::array<Source, kMostFormulaInputs> sources;
  bool broadcasts = false;
  for (size_t i = 0; i < count; ++i) {
    const Tensor& input = context.input(i);
    const bool is_whole = input.size() == output.size();
    dtypes[i] = input.dtype();
    sources[i] = {input.bytes(), !is_whole && input.size() == 1};
    broadcasts |= !is_whole && input.size() != 1;
  }
  ElementwisePrograms& programs = context.services().elementwise;
  TileProgram& program =
      programs.find(context.op(), context.attrs(), std::span(dtypes).first(count), result);
  if (broadcasts) {
    run_broadcast(context, program, std::span(sources).first(count), output);
  } else {
    program.run(std::span(sources).first(count), std::array{output.mutable_bytes()}, output.size(),
                programs.scratch());
  }
  context.set_output(0, std::move(output));
}

void run_accumulate(Context& context) {
  Tensor sum = context.take(0);
  const Tensor& term = context.input(1);
  check_same_shape(sum.shape(), term.shape(), "The inputs of AccumulateNV2");
  const std::byte* before = sum.bytes();
  if (!sum.is_unique()) sum = context.allocate(sum.dtype(), sum.shape());
  Combiner(context.services(), "AddV2", sum.dtype())
      .run(sum.mutable_bytes(), before, {term.bytes()}, sum.size());
  context.set_output(0, std::move(sum));
}

}  // namespace graphloop::exec
