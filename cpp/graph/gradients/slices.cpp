// The nodes that turn slices into dense gradients and back, and that add up either kind.
#include "graph/gradients/slices.h"

#include <algorithm>

namespace graphloop::graph {

Output to_dense(Emitter& emitter, const Gradient& gradient) {
  if (!gradient.indices) return gradient.values;
  const Value rows = element_of(Value::backward(emitter, gradient.dense_shape), 0);
  return op("UnsortedSegmentSum", {Value::backward(emitter, gradient.values),
                                   Value::backward(emitter, gradient.indices), rows})
      .use();
}

Gradient to_slices(Emitter& emitter, const Gradient& gradient) {
  if (gradient.indices || !gradient.values) return gradient;
  const Value shape = shape_of(Value::backward(emitter, gradient.values));
  return {gradient.values, range(element_of(shape, 0)).use(), shape.use()};
}

DType common_index_dtype(DType a, DType b) { return a == b ? a : DType::kInt64; }

Gradient aggregate(Emitter& emitter, std::span<const Gradient> terms) {
  if (terms.size() == 1) return terms[0];
  Values values;
  if (std::any_of(terms.begin(), terms.end(), [](const Gradient& term) { return !term.indices; })) {
    for (const Gradient& term : terms) {
      values.push_back(Value::backward(emitter, to_dense(emitter, term)));
    }
    return {op_list("AddN", values)[0].use()};
  }
  Values indices;
  DType dtype = emitter.backward().dtype(terms[0].indices);
  for (const Gradient& term : terms) {
    values.push_back(Value::backward(emitter, term.values));
    indices.push_back(Value::backward(emitter, term.indices));
    dtype = common_index_dtype(dtype, indices.back().dtype());
  }
  for (Value& part : indices) part = cast_to(part, dtype);
  const Value axis = index_scalar(values[0], 0);
  return {concat(values, axis).use(), concat(indices, axis).use(), terms[0].dense_shape};
}

Gradient zero_slices(Value x, int64_t count) {
  const Value shape = shape_of(x);
  const Value rows = concat({index_vector(x, {count}), elements_from(shape, 1)}, scalar(shape, 0));
  const DType dtype = x.type().handle ? x.type().handle->dtype : x.dtype();
  return {op("Fill", {rows, filled(x, dtype, {}, 0)}).use(),
          filled(x, DType::kInt32, {count}, 0).use(), shape.use()};
}

}  // namespace graphloop::graph
