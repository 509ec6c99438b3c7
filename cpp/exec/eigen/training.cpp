// The optimizers' update ops. Each rule is written once, and serves the dense, resource and sparse
// forms of its op: they differ only in which elements it is applied to.
#include <array>
#include <cmath>

#include "exec/eigen/assignment.h"
#include "exec/eigen/indexing.h"
#include "exec/eigen/subnormals.h"

namespace graphloop::exec {
namespace {

/// Some elements of a variable and of its slots, with their gradients.
template <typename T>
struct Stretch {
  T* variable;
  std::array<T*, 3> slots;
  const T* gradient;
  size_t count;
  std::array<T, 6> scalars;  ///< The op's other inputs, in order.
  bool option;               ///< The value of its one bool attribute that matters.
};

struct GradientDescent {
  static constexpr size_t kSlots = 0;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    for (size_t i = 0; i < s.count; ++i) {
      s.variable[i] = flushed(s.variable[i] - s.gradient[i] * s.scalars[0]);
    }
  }
};

struct Momentum {
  static constexpr size_t kSlots = 1;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    const T rate = s.scalars[0];
    const T momentum = s.scalars[1];
    for (size_t i = 0; i < s.count; ++i) {
      const T velocity = s.slots[0][i] = flushed(s.slots[0][i] * momentum + s.gradient[i]);
      s.variable[i] -=
          s.option ? s.gradient[i] * rate + velocity * momentum * rate : velocity * rate;
    }
  }
};

/// Moves an exponential average towards `value`, and returns it.
template <typename T>
T decay_towards(T& average, T value, T decay) {
  return average = flushed(average + (value - average) * (1 - decay));
}

struct Adam {
  static constexpr size_t kSlots = 2;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    const auto [beta1_power, beta2_power, rate, beta1, beta2, epsilon] = s.scalars;
    const T step = rate * std::sqrt(1 - beta2_power) / (1 - beta1_power);
    for (size_t i = 0; i < s.count; ++i) {
      const T g = s.gradient[i];
      const T mean = decay_towards(s.slots[0][i], g, beta1);
      const T square = decay_towards(s.slots[1][i], g * g, beta2);
      const T direction = s.option ? g * (1 - beta1) + beta1 * mean : mean;
      s.variable[i] -= direction * step / (std::sqrt(square) + epsilon);
    }
  }
};

template <bool kCentered>
struct RmsProp {
  static constexpr size_t kSlots = kCentered ? 3 : 2;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    const T rate = s.scalars[0];
    const T decay = s.scalars[1];
    const T momentum = s.scalars[2];
    const T epsilon = s.scalars[3];
    for (size_t i = 0; i < s.count; ++i) {
      const T g = s.gradient[i];
      const T mean = kCentered ? decay_towards(s.slots[0][i], g, decay) : 0;
      const T variance = decay_towards(s.slots[kSlots - 2][i], g * g, decay) - mean * mean;
      T& velocity = s.slots[kSlots - 1][i];
      velocity = flushed(velocity * momentum + g * rate / std::sqrt(variance + epsilon));
      s.variable[i] -= velocity;
    }
  }
};

struct Adagrad {
  static constexpr size_t kSlots = 1;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    for (size_t i = 0; i < s.count; ++i) {
      if (s.option) s.slots[0][i] += s.gradient[i] * s.gradient[i];
      s.variable[i] -= s.gradient[i] * s.scalars[0] / std::sqrt(s.slots[0][i]);
    }
  }
};

struct Adadelta {
  static constexpr size_t kSlots = 2;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    const T rate = s.scalars[0];
    const T decay = s.scalars[1];
    const T epsilon = s.scalars[2];
    for (size_t i = 0; i < s.count; ++i) {
      const T g = s.gradient[i];
      const T square = decay_towards(s.slots[0][i], g * g, decay);
      const T update = std::sqrt(s.slots[1][i] + epsilon) / std::sqrt(square + epsilon) * g;
      s.variable[i] -= update * rate;
      decay_towards(s.slots[1][i], update * update, decay);
    }
  }
};

bool option_of(const Context& c) {
  for (const std::string_view name : {"use_nesterov", "update_slots"}) {
    if (const graph::AttrValue* value = c.attrs().find(name)) return std::get<bool>(*value);
  }
  return false;
}

/// The inputs are the variable, its slots, and then scalars among which lie the gradient and, for a
/// sparse op, its indices.
template <typename T>
void apply_rule(Context& c, size_t slot_count, void (*rule)(const Stretch<T>&)) {
  Stretch<T> whole{.option = option_of(c)};
  Tensor gradient;
  Tensor indices;
  for (size_t i = slot_count + 1, scalars = 0; i < c.input_count(); ++i) {
    const std::string_view name = c.op().inputs[i].name;
    if (name == "grad" || name == "delta") {
      gradient = c.input(i);
    } else if (name == "indices") {
      indices = c.input(i);
    } else {
      check_rank(c.input(i), 0, name);
      whole.scalars[scalars++] = *c.input(i).data<T>();
    }
  }
  Tensor& variable = value_to_change(c, 0, kDTypeOf<T>);
  for (size_t i = 0; i < slot_count; ++i) {
    Tensor& slot = value_to_change(c, i + 1, kDTypeOf<T>);
    check_same_shape(variable.shape(), slot.shape(), "A variable and its slots");
    whole.slots[i] = slot.mutable_data<T>();
  }

  whole.variable = variable.mutable_data<T>();
  whole.gradient = gradient.data<T>();
  whole.count = static_cast<size_t>(variable.size());
  if (!indices.has_value()) {
    check_same_shape(variable.shape(), gradient.shape(), "A variable and its gradient");
    return rule(whole);
  }
  const Selection rows = select_rows(variable.shape(), indices);
  check_same_shape(rows.shape, gradient.shape(), "The rows of a variable and their gradient");
  whole.count = static_cast<size_t>(rows.block);
  for (const int64_t start : rows.starts) {
    Stretch<T> row = whole;
    row.variable += start;
    for (size_t i = 0; i < slot_count; ++i) row.slots[i] += start;
    rule(row);
    whole.gradient += rows.block;
  }
}

template <typename Rule>
void update(Context& c) {
  visit_float(c.attr<DType>("T"),
              [&]<typename T>(T) { apply_rule<T>(c, Rule::kSlots, Rule::template apply<T>); });
}

constexpr KernelDef kTrainingKernels[] = {
    {"ApplyGradientDescent", update<GradientDescent>, true},
    {"ResourceApplyGradientDescent", update<GradientDescent>, true},
    {"ApplyMomentum", update<Momentum>, true},
    {"ResourceApplyMomentum", update<Momentum>, true},
    {"SparseApplyMomentum", update<Momentum>, true},
    {"ResourceSparseApplyMomentum", update<Momentum>, true},
    {"ApplyAdam", update<Adam>, true},
    {"ResourceApplyAdam", update<Adam>, true},
    {"ApplyRMSProp", update<RmsProp<false>>, true},
    {"ResourceApplyRMSProp", update<RmsProp<false>>, true},
    {"SparseApplyRMSProp", update<RmsProp<false>>, true},
    {"ResourceSparseApplyRMSProp", update<RmsProp<false>>, true},
    {"ApplyCenteredRMSProp", update<RmsProp<true>>, true},
    {"ResourceApplyCenteredRMSProp", update<RmsProp<true>>, true},
    {"SparseApplyCenteredRMSProp", update<RmsProp<true>>, true},
    {"ResourceSparseApplyCenteredRMSProp", update<RmsProp<true>>, true},
    {"ApplyAdagrad", update<Adagrad>, true},
    {"ResourceApplyAdagrad", update<Adagrad>, true},
    {"SparseApplyAdagrad", update<Adagrad>, true},
    {"ResourceSparseApplyAdagrad", update<Adagrad>, true},
    {"ApplyAdadelta", update<Adadelta>, true},
    {"ResourceApplyAdadelta", update<Adadelta>, true},
    {"SparseApplyAdadelta", update<Adadelta>, true},
    {"ResourceSparseApplyAdadelta", update<Adadelta>, true},
};

}  // namespace

std::span<const KernelDef> training_kernels() { return kTrainingKernels; }

}  // namespace graphloop::exec
