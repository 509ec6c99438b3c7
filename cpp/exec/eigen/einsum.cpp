// Einsum as a batch of matrix products, between a rearrangement of each input and one of the
// result.
#include "graph/ops/einsum.h"

#include <map>
#include <string>

#include "exec/eigen/copy.h"
#include "exec/eigen/matmul.h"
#include "exec/eigen/reduction.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

using graph::ops::has_label;

class Contraction {
 public:
  explicit Contraction(Context& c) : c_(c) {
    std::vector<int> ranks(c.input_count());
    for (size_t i = 0; i < ranks.size(); ++i) ranks[i] = c.input(i).rank();
    equation_ = graph::ops::parse_einsum(c.attr<std::string>("equation"), ranks);
    for (size_t i = 0; i < ranks.size(); ++i) {
      for (int axis = 0; axis < ranks[i]; ++axis) {
        learn_size(equation_.inputs[i][axis], c.input(i).shape()[axis]);
      }
    }
  }

  Tensor run() {
    if (c_.input_count() == 1) {
      const std::string kept = labels(true, false, true);
      return to_output(arranged(0, kept), kept);
    }
    const std::string batch = labels(true, true, true);
    const std::string rows = labels(true, false, true);
    const std::string depth = labels(true, true, false);
    const std::string columns = labels(false, true, true);
    const Tensor a =
        arranged(0, batch + rows + depth).reshaped({count(batch), count(rows), count(depth)});
    const Tensor b =
        arranged(1, batch + depth + columns).reshaped({count(batch), count(depth), count(columns)});
    return to_output(matmul(c_.pool(), a, b, false, false, c_.services().tile_kernel()),
                     batch + rows + columns);
  }

 private:
  void learn_size(char label, int64_t size) {
    int64_t& known = sizes_.try_emplace(label, size).first->second;
    const bool broadcasts = label >= '0' && label <= '9';
    if (broadcasts && known == 1) known = size;
    if (size != known && !(broadcasts && size == 1)) {
      invalid("Expected dimension ", known, " for the label '", label, "' but got ", size);
    }
  }

  /// The labels that are in just these of the first input, the second and the output.
  std::string labels(bool in_first, bool in_second, bool in_output) const {
    const std::string_view second = c_.input_count() > 1 ? equation_.inputs[1] : std::string_view();
    std::string chosen;
    for (const auto& [label, size] : sizes_) {
      if (has_label(equation_.inputs[0], label) == in_first &&
          has_label(second, label) == in_second &&
          has_label(equation_.output, label) == in_output) {
        chosen += label;
      }
    }
    return chosen;
  }

  Shape shape_of(std::string_view labels) const {
    Shape shape;
    for (const char label : labels) shape.push_back(sizes_.at(label));
    return shape;
  }

  int64_t count(std::string_view labels) const { return shape_of(labels).num_elements(); }

  /// A tensor whose axes are `own`, seen with the axes `wanted`. A repeated label is a diagonal.
  View view_as(const Shape& shape, std::string_view own, std::string_view wanted) const {
    const View whole(shape);
    View view(shape_of(wanted));
    view.strides = {};
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (shape[axis] > 1) view.strides[wanted.find(own[axis])] += whole.strides[axis];
    }
    return view;
  }

  /// An input with the axes `kept`, summed over its others.
  Tensor arranged(size_t input, const std::string& kept) const {
    const std::string& own = equation_.inputs[input];
    std::string order = kept;
    for (const char label : own) {
      if (!has_label(order, label)) order += label;
    }
    const View view = view_as(c_.input(input).shape(), own, order);
    const Tensor gathered = gather_view(c_.pool(), c_.input(input), view, view.shape);
    return reduce(c_.pool(), gathered, ~0U << kept.size(), Reduction::kSum);
  }

  Tensor to_output(const Tensor& result, std::string_view order) const {
    const Shape shape = shape_of(equation_.output);
    TensorWriter writer(c_.pool(), result.dtype(), shape);
    writer.fill_with_zeros();
    writer.copy(view_as(shape, equation_.output, order), result, View(shape_of(order)));
    return writer.finish();
  }

  Context& c_;
  graph::ops::Einsum equation_;
  std::map<char, int64_t> sizes_;
};

constexpr KernelDef kEinsumKernels[] = {
    {"Einsum", [](Context& c) { c.set_output(0, Contraction(c).run()); }},
};

}  // namespace

std::span<const KernelDef> einsum_kernels() { return kEinsumKernels; }

}  // namespace graphloop::exec
