#include "modules/numpy/core/ufunc.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "modules/numpy/core/stream.h"

namespace graphloop::modules::numpy {
namespace {

/// An operand as it can be streamed while `result` is written.
Array prepared_operand(const Array& operand, Kind kind, const Array& result) {
  // The lane holds more than the kind does, so a cast that loses something is made first.
  if (promote(operand.kind(), kind) != kind)
    return operand.copy_as(kind).broadcast_to(result.shape);
  Array view = operand.broadcast_to(result.shape);
  if (view.storage != result.storage) return view;
  const bool in_step =
      view.offset == result.offset &&
      std::equal(view.strides.begin(), view.strides.begin() + view.rank(), result.strides.begin());
  return in_step ? view : operand.copy().broadcast_to(result.shape);
}

}  // namespace

Kind Ufunc::operand_kind(Kind kind) const {
  if (kind == Kind::kBool && typing == Typing::kNoBool) {
    throw Error("TypeError", cat("numpy boolean ", name, " is not supported, use the `^` or `~` ",
                                 "operator or a logical function instead."));
  }
  if (is_real(kind) && on_real == nullptr) {
    throw Error("TypeError", cat("ufunc '", name, "' not supported for the input types, and the ",
                                 "inputs could not be safely coerced to any supported types"));
  }
  if (kind == Kind::kBool && typing == Typing::kCounting) return Kind::kInt8;
  if (is_real(kind) || on_integer != nullptr) return kind;
  return typing == Typing::kQuotient ? Kind::kFloat64 : promote(kind, Kind::kFloat16).kind;
}

Kernel Ufunc::kernel(Kind operands) const {
  if (is_real(operands)) return on_real;
  if (operands == Kind::kBool && name == "invert") return ufunc_named("logical_not").on_integer;
  return operands == Kind::kUInt64 && on_unsigned != nullptr ? on_unsigned : on_integer;
}

void apply(const Ufunc& ufunc, Kind kind, std::span<const Array> operands, const Array& result) {
  const Kernel kernel = ufunc.kernel(kind);
  const Kind lane = lane_of(kind);
  const Array first = prepared_operand(operands.front(), kind, result);
  const Array second = ufunc.arity == 2 ? prepared_operand(operands.back(), kind, result) : first;
  Writer writer(result);
  Reader a(first, lane);
  Reader b(second, lane);
  Chunk computed;
  for (int64_t left = result.size(); left > 0; left -= kChunk) {
    const int64_t count = std::min(left, kChunk);
    kernel(a.read(count), ufunc.arity == 2 ? b.read(count) : nullptr, computed.bytes.data(), count);
    writer.write(lane, computed.bytes.data(), count);
  }
}

Number apply(const Ufunc& ufunc, Kind kind, const Number& a, const Number& b) {
  Number result = a.to(kind).to(lane_of(kind));
  ufunc.kernel(kind)(result.bytes.data(), b.to(kind).to(result.kind).bytes.data(),
                     result.bytes.data(), 1);
  return result.to(ufunc.result_kind(kind));
}

}  // namespace graphloop::modules::numpy
