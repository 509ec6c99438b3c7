// Kernels for the dense layers and losses of neural networks.
#include <algorithm>
#include <cmath>

#include "exec/eigen/copy.h"
#include "exec/eigen/elementwise.h"
#include "exec/eigen/lanes.h"
#include "exec/eigen/primitives.h"
#include "exec/eigen/reduction.h"
#include "exec/kernel.h"

namespace graphloop::exec {
namespace {

int channel_axis(const Context& c) {
  const int rank = c.input(0).rank();
  if (rank < 2) invalid("Input tensor must be at least 2D: ", c.input(0).shape().to_string());
  return c.attr<std::string>("data_format") == "NCHW" ? 1 : rank - 1;
}

void bias_add(Context& c) {
  const Tensor& x = c.input(0);
  const int axis = channel_axis(c);
  check_same_shape(c.input(1).shape(), {x.shape()[axis]}, "The biases and the input's channels");
  Shape aligned = c.input(1).shape();
  while (aligned.rank() < x.rank() - axis) aligned.push_back(1);
  Tensor biases =
      broadcast_to(c.pool(), c.input(1).reshaped(aligned), x.shape().slice(axis, x.rank()));
  Combiner(c.services(), "AddV2", x.dtype())
      .run(c.allocate_output(0, x.shape()).mutable_bytes(), x.bytes(),
           {.data = biases.bytes(), .repeats = true}, x.size(), biases.size());
  c.pool().release(biases);
}

void bias_add_gradient(Context& c) {
  const Tensor sums = reduce(c.pool(), c.input(0), ~(1U << channel_axis(c)), Reduction::kSum);
  c.set_output(0, sums.reshaped({sums.size()}));
}

void l2_loss(Context& c) {
  const Tensor& x = c.input(0);
  Tensor squares = c.allocate(x.dtype(), {x.size()});
  Combiner(c.services(), "Mul", x.dtype())
      .run(squares.mutable_bytes(), x.bytes(), {x.bytes()}, x.size());
  const Tensor sum = reduce(c.pool(), squares, 1, Reduction::kSum);
  visit_float(x.dtype(), [&]<typename T>(T) {
    *c.allocate_output(0, {}).mutable_data<T>() = *sum.data<T>() / 2;
  });
  c.pool().release(squares);
}

/// The softmax of one row.
template <typename T>
class SoftmaxRow {
 public:
  /// Writes the probabilities to `out`.
  SoftmaxRow(const T* logits, int64_t classes, T* out) : logits_(logits) {
    const auto count = static_cast<size_t>(classes);
    T greatest = logits[0];
    for (size_t k = 1; k < count; ++k) greatest = greatest < logits[k] ? logits[k] : greatest;
    greatest_ = greatest;
    for_lanes<T>(count,
                 [=]<typename V>(V, size_t k) { store(out + k, load<V>(logits + k) - greatest); });
    if (const PrimitiveLoop exp = vectorized_loop(Primitive::kExp, kDTypeOf<T>)) {
      exp(out, out, nullptr, nullptr, static_cast<int>(classes));
    } else {
      for (int64_t k = 0; k < classes; ++k) out[k] = std::exp(out[k]);
    }
    double sum = 0;
    for (size_t k = 0; k < count; ++k) sum += out[k];
    for_lanes<T>(count, [=]<typename V>(V, size_t k) {
      store(out + k, flushed(load<V>(out + k) / static_cast<T>(sum)));
    });
    log_sum_ = static_cast<T>(std::log(sum));
  }

  T log_probability(int64_t k) const { return logits_[k] - greatest_ - log_sum_; }

 private:
  const T* logits_;
  T greatest_;
  T log_sum_;
};

void softmax(Context& c, bool logarithm) {
  const Tensor& x = c.input(0);
  if (x.rank() == 0) invalid("logits must have >= 1 dimension, got []");
  const int64_t classes = x.shape()[x.rank() - 1];
  Tensor& out = c.allocate_output(0, x.shape());
  visit_float(x.dtype(), [&]<typename T>(T) {
    for (int64_t first = 0; first < x.size(); first += classes) {
      T* values = out.mutable_data<T>() + first;
      const SoftmaxRow<T> row(x.data<T>() + first, classes, values);
      for (int64_t k = 0; logarithm && k < classes; ++k) values[k] = row.log_probability(k);
    }
  });
}

void dense_cross_entropy(Context& c) {
  const std::optional<Shape> shape = broadcast_shapes(c.input(0).shape(), c.input(1).shape());
  if (!shape || shape->rank() != 2) {
    invalid("logits and labels must be broadcastable: logits_size=", c.input(0).shape().to_string(),
            " labels_size=", c.input(1).shape().to_string());
  }
  const Tensor logits = broadcast_to(c.pool(), c.input(0), *shape);
  const Tensor labels = broadcast_to(c.pool(), c.input(1), *shape);
  const int64_t classes = (*shape)[1];
  Tensor losses = zeros(c.pool(), logits.dtype(), {(*shape)[0]});
  Tensor& gradients = c.allocate_output(1, *shape);
  visit_float(logits.dtype(), [&]<typename T>(T) {
    for (int64_t first = 0; first < logits.size(); first += classes) {
      T* gradient = gradients.mutable_data<T>() + first;
      const T* label = labels.data<T>() + first;
      const SoftmaxRow<T> row(logits.data<T>() + first, classes, gradient);
      T& loss = losses.mutable_data<T>()[first / classes];
      for (int64_t k = 0; k < classes; ++k) {
        loss -= label[k] * row.log_probability(k);
        gradient[k] -= label[k];
      }
    }
  });
  c.set_output(0, std::move(losses));
}

void check_one_label_a_row(const Tensor& logits, const Tensor& labels) {
  check_rank(logits, 2, "logits");
  check_rank(labels, 1, "labels");
  if (labels.size() != logits.shape()[0]) {
    invalid("logits and labels must have the same first dimension, got logits shape ",
            logits.shape().to_string(), " and labels shape ", labels.shape().to_string());
  }
}

void sparse_cross_entropy(Context& c) {
  const Tensor& logits = c.input(0);
  const Tensor& labels = c.input(1);
  check_one_label_a_row(logits, labels);
  const int64_t classes = logits.shape()[1];
  Tensor& losses = c.allocate_output(0, labels.shape());
  Tensor& gradients = c.allocate_output(1, logits.shape());
  visit_float(logits.dtype(), [&]<typename T>(T) {
    for (int64_t i = 0; i < labels.size(); ++i) {
      const int64_t label = labels.int_at(i);
      if (label < 0 || label >= classes) {
        invalid("Received a label value of ", label, " which is outside the valid range of [0, ",
                classes, ").");
      }
      T* gradient = gradients.mutable_data<T>() + i * classes;
      const SoftmaxRow<T> row(logits.data<T>() + i * classes, classes, gradient);
      losses.mutable_data<T>()[i] = 0 - row.log_probability(label);
      gradient[label] -= 1;
    }
  });
}

void in_top_k(Context& c) {
  const Tensor& predictions = c.input(0);
  const Tensor& targets = c.input(1);
  check_one_label_a_row(predictions, targets);
  const int64_t classes = predictions.shape()[1];
  bool* out = c.allocate_output(0, targets.shape()).mutable_data<bool>();
  for (int64_t i = 0; i < targets.size(); ++i) {
    const auto row = predictions.values<float>().subspan(i * classes, classes);
    const int64_t target = targets.int_at(i);
    out[i] = target >= 0 && target < classes &&
             std::ranges::all_of(
                 row, [](float p) { return std::isfinite(p); }) &&
             std::ranges::count_if(row, [&](float p) { return p > row[target]; }) < c.int_input(2);
  }
}

constexpr KernelDef kNnKernels[] = {
    {"BiasAdd", bias_add},
    {"BiasAddGrad", bias_add_gradient},
    {"L2Loss", l2_loss},
    {"Softmax", [](Context& c) { softmax(c, false); }},
    {"LogSoftmax", [](Context& c) { softmax(c, true); }},
    {"SoftmaxCrossEntropyWithLogits", dense_cross_entropy},
    {"SparseSoftmaxCrossEntropyWithLogits", sparse_cross_entropy},
    {"InTopKV2", in_top_k},
};

}  // namespace

std::span<const KernelDef> nn_kernels() { return kNnKernels; }

}  // namespace graphloop::exec
