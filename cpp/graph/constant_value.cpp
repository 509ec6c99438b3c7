// Evaluates the small integer subgraphs that compute shapes, as far as their inputs are known.
#include "graph/constant_value.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "graph/strided_slice.h"
#include "tensor/cast.h"

namespace graphloop::graph {
namespace {

using Element = std::optional<int64_t>;

/// Bounds the work and the depth of recursion: a counter may have been added to a million times.
constexpr int kMostNodesEvaluated = 64;

/// Those that `tf.get_static_value` looks through.
constexpr auto kStaticValueOps =
    std::to_array<std::string_view>({"Const", "Shape", "Size", "Rank", "Range", "Cast", "ConcatV2",
                                     "Pack", "Unpack", "Fill", "Identity", "StopGradient"});

Element known_size(int64_t size) { return size == Shape::kUnknown ? Element() : size; }

Element apply_arithmetic(std::string_view op, int64_t a, int64_t b) {
  int64_t result = 0;
  if (op == "Add" || op == "AddV2")
    return __builtin_add_overflow(a, b, &result) ? Element() : result;
  if (op == "Sub") return __builtin_sub_overflow(a, b, &result) ? Element() : result;
  if (op == "Mul") return __builtin_mul_overflow(a, b, &result) ? Element() : result;
  if (op == "Maximum") return std::max(a, b);
  if (op == "Minimum") return std::min(a, b);
  if (b <= 0) return std::nullopt;
  const int64_t remainder = a % b;
  if (op == "FloorMod") return remainder < 0 ? remainder + b : remainder;
  if (op == "FloorDiv") return (a / b) - (remainder < 0 ? 1 : 0);
  return std::nullopt;
}

class IntEvaluator {
 public:
  IntEvaluator(const Graph& graph, bool static_value_only)
      : graph_(&graph), static_value_only_(static_value_only) {}

  std::optional<PartialInts> evaluate(Output tensor) {
    const TensorType& type = graph_->type(tensor);
    const int64_t size = type.shape.num_elements();
    const bool is_index = type.dtype == DType::kInt32 || type.dtype == DType::kInt64;
    if (!is_index || size == Shape::kUnknown || size > kMostKnownInts) return std::nullopt;

    const Node node = graph_->node(tensor);
    if (node.is_constant()) return ints_of(node.value());
    PartialInts elements;
    if (may_enter(node)) elements = evaluate(node, tensor.index, static_cast<size_t>(size));
    if (std::ssize(elements) != size) elements.assign(static_cast<size_t>(size), std::nullopt);
    if (type.dtype == DType::kInt32) {
      for (Element& element : elements) {
        if (element) element = static_cast<int32_t>(*element);
      }
    }
    return elements;
  }

 private:
  bool may_enter(Node node) {
    return ++evaluated_ <= kMostNodesEvaluated &&
           (!static_value_only_ || std::find(kStaticValueOps.begin(), kStaticValueOps.end(),
                                             node.op().name) != kStaticValueOps.end());
  }

  PartialInts input(Node node, size_t index) {
    return evaluate(node.input(index)).value_or(PartialInts{});
  }

  Element scalar_input(Node node, size_t index) {
    const PartialInts elements = input(node, index);
    return elements.size() == 1 ? elements[0] : std::nullopt;
  }

  /// Any other number of elements than `size` means that none is known.
  PartialInts evaluate(Node node, uint32_t output, size_t size) {
    const std::string_view op = node.op().name;
    if (op == "Placeholder") return captured(node);
    if (node.inputs().empty()) return {};
    const Shape& first = graph_->shape(node.input(0));
    if (op == "Shape" || op == "ShapeN") return sizes(graph_->shape(node.input(output)));
    if (op == "Size") return {known_size(first.num_elements())};
    if (op == "Rank") return {known_size(first.rank())};
    if (op == "Fill") return PartialInts(size, scalar_input(node, 1));
    if (op == "Range") return range(node, size);
    if (op == "Pack" || op == "ConcatV2") return joined(node);
    if (keeps_elements(node)) return input(node, 0);
    if (node.op().is_elementwise() && node.inputs().size() == 2) return arithmetic(node, size);
    return first.rank() == 1 ? from_vector(node, output, size) : PartialInts{};
  }

  static bool keeps_elements(Node node) {
    if (node.op().name == "Enter") return node.attr<bool>("is_constant");
    return is_one_of(node.op().name, {"Identity", "StopGradient", "Cast", "Reshape", "ExpandDims",
                                      "Squeeze", "Switch"});
  }

  static PartialInts sizes(const Shape& shape) {
    PartialInts elements;
    for (const int64_t size : shape) elements.push_back(known_size(size));
    return elements;
  }

  PartialInts captured(Node placeholder) const {
    for (const Capture& capture : graph_->captures()) {
      if (capture.inner.node == placeholder.id()) return capture.ints.value_or(PartialInts{});
    }
    return {};
  }

  PartialInts range(Node node, size_t size) {
    Element next = scalar_input(node, 0);
    const Element delta = scalar_input(node, 2);
    PartialInts elements;
    for (; next && delta && elements.size() < size; next = apply_arithmetic("Add", *next, *delta)) {
      elements.push_back(next);
    }
    return elements;
  }

  PartialInts joined(Node node) {
    const bool packs = node.op().name == "Pack";
    const bool along_first_axis =
        graph_->shape(node.output()).rank() == 1 ||
        (packs ? node.attr<int64_t>("axis") : scalar_input(node, node.inputs().size() - 1)) == 0;
    PartialInts elements;
    for (size_t i = 0; along_first_axis && i < node.inputs().size() - (packs ? 0 : 1); ++i) {
      const PartialInts part = input(node, i);
      elements.insert(elements.end(), part.begin(), part.end());
    }
    return elements;
  }

  PartialInts arithmetic(Node node, size_t size) {
    const PartialInts a = input(node, 0);
    const PartialInts b = input(node, 1);
    if ((a.size() != size && a.size() != 1) || (b.size() != size && b.size() != 1)) return {};
    PartialInts elements(size);
    for (size_t i = 0; i < size; ++i) {
      const Element x = a[i % a.size()];
      const Element y = b[i % b.size()];
      if (x && y) elements[i] = apply_arithmetic(node.op().name, *x, *y);
    }
    return elements;
  }

  PartialInts from_vector(Node node, uint32_t output, size_t size) {
    const std::string_view op = node.op().name;
    if (op == "Prod" && size == 1) {
      Element product = 1;
      const std::optional<PartialInts> factors = evaluate(node.input(0));
      for (const Element factor : factors.value_or(PartialInts(1))) {
        product = product && factor ? apply_arithmetic("Mul", *product, *factor) : std::nullopt;
      }
      return {product};
    }
    if (op == "InvertPermutation") return inverted(input(node, 0));
    const PartialInts positions = positions_read(node, output, size);
    const PartialInts source = positions.empty() ? PartialInts{} : input(node, 0);
    PartialInts elements;
    for (const Element position : positions) {
      const bool inside = position && *position >= 0 && *position < std::ssize(source);
      elements.push_back(inside ? source[static_cast<size_t>(*position)] : std::nullopt);
    }
    return elements;
  }

  static PartialInts inverted(const PartialInts& permutation) {
    PartialInts inverse;
    for (int64_t i = 0; i < std::ssize(permutation); ++i) {
      const auto place = std::find(permutation.begin(), permutation.end(), Element(i));
      inverse.push_back(place == permutation.end() ? Element() : place - permutation.begin());
    }
    return inverse;
  }

  /// Which elements of a vector an op picks.
  PartialInts positions_read(Node node, uint32_t output, size_t size) {
    const std::string_view op = node.op().name;
    if (op == "Unpack") return {int64_t{output}};
    if (op == "GatherV2") return input(node, 1);
    Element start;
    int64_t stride = 1;
    if (op == "Slice") start = scalar_input(node, 1);
    if (op == "StridedSlice") {
      const StridedSlice slice =
          resolve_strided_slice(graph_->shape(node.input(0)), input(node, 1), input(node, 2),
                                input(node, 3), node.attrs());
      start = slice.axes[0].start;
      stride = slice.axes[0].stride;
    }
    PartialInts positions;
    for (size_t i = 0; start && i < size; ++i) {
      positions.emplace_back(*start + (static_cast<int64_t>(i) * stride));
    }
    return positions;
  }

  const Graph* graph_;
  bool static_value_only_;
  int evaluated_ = 0;
};

}  // namespace

std::optional<Tensor> constant_value(const Graph& graph, Output tensor) {
  std::vector<DType> casts;
  Node source = graph.node(tensor);
  for (int depth = 0; depth < kMostNodesEvaluated; ++depth) {
    const std::string_view op = source.op().name;
    if (op != "Identity" && op != "StopGradient" && op != "Cast") break;
    casts.push_back(graph.dtype(tensor));
    tensor = source.input(0);
    source = graph.node(tensor);
  }

  Tensor value;
  if (source.is_constant()) {
    value = source.value();
  } else if (const auto ints = all_known(IntEvaluator(graph, true).evaluate(tensor))) {
    value = Tensor::from<int64_t>(graph.budget(), graph.shape(tensor), *ints);
    casts.push_back(graph.dtype(tensor));
  } else {
    return std::nullopt;
  }
  for (; !casts.empty(); casts.pop_back()) {
    if (casts.back() == value.dtype()) continue;
    if (!is_plain(casts.back()) || !is_plain(value.dtype())) return std::nullopt;
    value = cast(graph.budget(), value, casts.back());
  }
  return value;
}

std::optional<PartialInts> constant_ints(const Graph& graph, Output tensor) {
  return IntEvaluator(graph, false).evaluate(tensor);
}

}  // namespace graphloop::graph
