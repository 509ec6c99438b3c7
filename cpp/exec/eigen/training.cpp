// The optimizers' update ops. Each rule is written once, and serves the dense, resource and sparse
// forms of its op: they differ only in which elements it is applied to.
#include <array>
#include <cmath>

#include "exec/eigen/assignment.h"
#include "exec/eigen/indexing.h"
#include "exec/eigen/lanes.h"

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

/// One element of a stretch, or a vector of them.
template <typename V, typename T>
struct Elements {
  [[gnu::always_inline]] V gradient() const { return load<V>(stretch.gradient + index); }
  [[gnu::always_inline]] V slot(size_t which) const {
    return load<V>(stretch.slots[which] + index);
  }
  [[gnu::always_inline]] V set_slot(size_t which, V value) const {
    return store(stretch.slots[which] + index, flushed(value));
  }
  /// Moves the exponential average in a slot towards `value`, and returns it.
  [[gnu::always_inline]] V decay_towards(size_t which, V value, T decay) const {
    return set_slot(which, slot(which) + (value - slot(which)) * (1 - decay));
  }

  const Stretch<T>& stretch;
  size_t index;
};

/// Takes from each element of the variable what `step` gives for it, in one pass.
template <typename T, typename Step>
[[gnu::always_inline]] inline void descend(const Stretch<T>& shared, Step step) {
  // Nothing that is stored can change a copy, so it stays in registers.
  const Stretch<T> s = shared;
  for_lanes<T>(s.count, [&]<typename V>(V, size_t i) {
    const V change = step(Elements<V, T>{s, i});
    store(s.variable + i, flushed(load<V>(s.variable + i) - change));
  });
}

struct GradientDescent {
  static constexpr size_t kSlots = 0;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    descend(s, [rate = s.scalars[0]](auto e) { return e.gradient() * rate; });
  }
};

struct Momentum {
  static constexpr size_t kSlots = 1;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    descend(s, [rate = s.scalars[0], momentum = s.scalars[1], nesterov = s.option](auto e) {
      const auto g = e.gradient();
      const auto velocity = e.set_slot(0, e.slot(0) * momentum + g);
      return nesterov ? g * rate + velocity * momentum * rate : velocity * rate;
    });
  }
};

struct Adam {
  static constexpr size_t kSlots = 2;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    const auto [beta1_power, beta2_power, rate, beta1, beta2, epsilon] = s.scalars;
    const T step = rate * std::sqrt(1 - beta2_power) / (1 - beta1_power);
    descend(s, [=, nesterov = s.option](auto e) {
      const auto g = e.gradient();
      const auto mean = e.decay_towards(0, g, beta1);
      const auto square = e.decay_towards(1, g * g, beta2);
      const auto direction = nesterov ? g * (1 - beta1) + beta1 * mean : mean;
      return direction * step / (square_root(square) + epsilon);
    });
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
    descend(s, [=](auto e) {
      const auto g = e.gradient();
      auto variance = e.decay_towards(kSlots - 2, g * g, decay);
      if constexpr (kCentered) {
        const auto mean = e.decay_towards(0, g, decay);
        variance -= mean * mean;
      }
      return e.set_slot(kSlots - 1,
                        e.slot(kSlots - 1) * momentum + g * rate / square_root(variance + epsilon));
    });
  }
};

struct Adagrad {
  static constexpr size_t kSlots = 1;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    descend(s, [rate = s.scalars[0], updates_slot = s.option](auto e) {
      const auto g = e.gradient();
      return g * rate / square_root(updates_slot ? e.set_slot(0, e.slot(0) + g * g) : e.slot(0));
    });
  }
};

struct Adadelta {
  static constexpr size_t kSlots = 2;

  template <typename T>
  static void apply(const Stretch<T>& s) {
    descend(s, [rate = s.scalars[0], decay = s.scalars[1], epsilon = s.scalars[2]](auto e) {
      const auto g = e.gradient();
      const auto square = e.decay_towards(0, g * g, decay);
      const auto update = square_root(e.slot(1) + epsilon) / square_root(square + epsilon) * g;
      e.decay_towards(1, update * update, decay);
      return update * rate;
    });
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
