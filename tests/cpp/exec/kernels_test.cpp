// Kernels, run eagerly. The conformance programs check many more of them against TensorFlow.
#include <algorithm>
#include <limits>

#include "exec/kernel.h"
#include "running.h"

using namespace graphloop;
using namespace graphloop::exec;
using namespace graphloop::exec::testing;

namespace {

struct Kernels : Running {
  std::string op(std::string_view name, std::initializer_list<Tensor> inputs,
                 const Attrs& attrs = {}) {
    return text(runtime.run_op(name, inputs, attrs));
  }
  Tensor strings(const std::vector<std::string>& values) {
    return Tensor::from_strings(budget, {std::ssize(values)}, values);
  }
};

/// The planner turns these into loops, conds and calls.
bool is_control_flow(std::string_view op) {
  constexpr std::array kEndings = {"Enter", "Exit", "Switch",         "Merge",
                                   "While", "If",   "PartitionedCall"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return op.ends_with(ending); });
}

}  // namespace

TEST_CASE("every op has a kernel") {
  for (const graph::OpDef& op : graph::all_ops()) {
    INFO(op.name);
    CHECK((kernel_for(op).run != nullptr) != is_control_flow(op.name));
  }
}

TEST_CASE_METHOD(Kernels, "every elementwise op runs on every dtype that it allows") {
  for (const graph::OpDef& op : graph::all_ops()) {
    const graph::AttrDef* type = op.find_attr("T");
    if (!op.is_elementwise() || type == nullptr) continue;
    for (const DType dtype : type->allowed) {
      if (!is_plain(dtype)) continue;
      const std::vector<Tensor> inputs(op.inputs.size(),
                                       runtime.run_op("Cast", {ints({1, 2})}, {{"DstT", dtype}}));
      std::vector<Tensor> outputs;
      INFO(op.name << " " << dtype_name(dtype));
      CHECK(error_of([&] { runtime.run_op(op, inputs, {}, outputs); }).empty());
      CHECK(outputs.at(0).shape() == Shape{2});
    }
  }
}

TEST_CASE_METHOD(Kernels, "elementwise ops broadcast, across tiles too") {
  CHECK(op("Sub", {ints({2, 1}, {10, 20}), ints({1, 2, 3})}) == "[[9 8 7] [19 18 17]]");
  CHECK(op("Add", {strings({"a", "b"}), strings({"!"})}) == R"(["a!" "b!"])");
  const Tensor many = runtime.run_op("Range", {scalar(0), scalar(2500), scalar(1)});
  const Tensor lowered = runtime.run_op("Minimum", {many, scalar(2000)});
  CHECK(op("Sum", {lowered, scalar(0)}) == "2999000");
}

TEST_CASE_METHOD(Kernels, "integers wrap, round down and refuse a zero divisor") {
  constexpr int32_t kLeast = std::numeric_limits<int32_t>::min();
  CHECK(op("FloorDiv", {ints({7, -7, kLeast}), ints({-2, 2, -1})}) == "[-4 -4 -2147483648]");
  CHECK(op("FloorMod", {ints({7, -7, kLeast}), ints({-2, 2, -1})}) == "[-1 1 0]");
  CHECK(op("Pow", {ints({2, -3}), ints({31, 3})}) == "[-2147483648 -27]");
  CHECK(op("AddV2", {scalar<uint8_t>(200), scalar<uint8_t>(100)}) == "44");
  CHECK(error_of([&] { op("FloorMod", {scalar(1), scalar(0)}); }) ==
        "InvalidArgumentError: Integer division by zero");
}

TEST_CASE_METHOD(Kernels, "subnormal results are flushed, and keep their sign") {
  CHECK(op("Mul", {floats({1e-30F, -1e-30F, 1, 1e-30F, -1e-30F}), scalar(1e-9F)}) ==
        "[0 -0 1e-09 0 -0]");
  CHECK(op("RealDiv", {scalar(1e-300), scalar(1e10)}) == "0");
  CHECK(op("Exp", {floats({-100, -100, -100, -100, -100})}) == "[0 0 0 0 0]");
}

TEST_CASE_METHOD(Kernels, "float matmuls of any size agree with integer ones") {
  const auto counting = [&](int32_t rows, int32_t columns) {
    const Tensor all = runtime.run_op("Range", {scalar(0), scalar(rows * columns), scalar(1)});
    return runtime.run_op("FloorMod", {all, scalar(7)}).reshaped({rows, columns});
  };
  for (const auto [rows, depth, columns] : {std::array{1, 3, 2},
                                            {4, 1, 8},
                                            {7, 5, 13},
                                            {5, 90, 99},
                                            {3, 40, 6},
                                            {9, 40, 3},
                                            {4, 1100, 5}}) {
    for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
      const auto as_float = [&](const Tensor& x) {
        return runtime.run_op("Cast", {x}, {{"DstT", dtype}});
      };
      const Attrs attrs{{"transpose_b", true}};
      const Tensor a = counting(rows, depth);
      const Tensor b = counting(columns, depth);
      CHECK(op("MatMul", {as_float(a), as_float(b)}, attrs) == op("MatMul", {a, b}, attrs));
    }
  }
}

TEST_CASE_METHOD(Kernels, "reductions take any axes, and empty tensors") {
  const Tensor cube = ints({2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(op("Sum", {cube, ints({0, 2})}) == "[14 22]");
  CHECK(op("Max", {cube, ints({-2})}, {{"keep_dims", true}}) == "[[[3 4]] [[7 8]]]");
  CHECK(op("Prod", {cube, ints({1, 2})}) == "[24 1680]");
  CHECK(op("Mean", {floats({}), scalar(0)}) == "nan");
  CHECK(op("Max", {ints({}), scalar(0)}) == "-2147483648");
  CHECK(op("UnsortedSegmentMax", {floats({-INFINITY}), ints({0}), scalar(1)}) ==
        "[-3.40282347e+38]");
  CHECK(op("ArgMax", {floats({1, NAN, 3, 3}), scalar(0)}) == "2");
  const Tensor tenths = runtime.run_op("Fill", {ints({1'000'000}), scalar(0.1F)});
  CHECK(std::abs(runtime.run_op("Sum", {tenths, scalar(0)}).double_at(0) - 1e5) < 1);
}

TEST_CASE_METHOD(Kernels, "a kernel checks the shapes that inference has not seen") {
  const auto fails_after = [&](std::string_view name, std::initializer_list<Tensor> good,
                               std::initializer_list<Tensor> bad) {
    op(name, good);
    return error_of([&] { op(name, bad); }).starts_with("InvalidArgumentError");
  };
  const Tensor square = floats({2, 2}, {1, 2, 3, 4});
  const Tensor row = floats({1, 3}, {1, 2, 3});
  CHECK(fails_after("MatMul", {square, square}, {square, row}));
  CHECK(fails_after("AddN", {square, square}, {square, row}));
  CHECK(fails_after("Pack", {square, square}, {square, row}));
  CHECK(fails_after("ConcatV2", {square, square, scalar(0)}, {square, row, scalar(0)}));
  CHECK(fails_after("Reshape", {square, ints({-1, 4})}, {row, ints({-1, 4})}));
  CHECK(fails_after("GatherV2", {row, ints({2}), scalar(1)}, {square, ints({2}), scalar(1)}));
  CHECK(fails_after("GatherNd", {square, ints({1, 1})}, {row, ints({1, 1})}));
  CHECK(fails_after("Slice", {row, ints({0, 1}), ints({1, 2})},
                    {square, ints({0, 1}), ints({1, 2})}));
  CHECK(fails_after("Transpose", {row, ints({1, 0})}, {row, ints({1, 1})}));
  CHECK(fails_after("BiasAdd", {square, floats({1, 2})}, {row, floats({1, 2})}));
  CHECK(fails_after("SparseSoftmaxCrossEntropyWithLogits", {row, ints({2})}, {row, ints({3})}));
}

TEST_CASE_METHOD(Kernels, "an empty tensor with a huge axis costs nothing, or is refused") {
  constexpr int64_t kHuge = int64_t{1} << 62;
  const Tensor tall = floats({kHuge, 0}, {});
  CHECK(runtime.run_op("GatherV2", {tall, ints({}), scalar(1)}).shape() == tall.shape());
  CHECK(runtime.run_op("TopKV2", {tall, scalar(0)}).shape() == tall.shape());
  CHECK(runtime.run_op("Multinomial", {floats({0, kHuge}, {}), scalar(1)}).shape() == Shape{0, 1});
  CHECK_THROWS_AS(op("TensorListFromTensor", {tall, scalar(-1)}), LimitError);

  // Inference has seen only the first call of each.
  const Tensor low = floats({1, 0}, {});
  op("ConcatV2", {low, low, scalar(0)});
  CHECK(error_of([&] { op("ConcatV2", {tall, tall, scalar(0)}); }) ==
        "InvalidArgumentError: Dimension size overflow");
  op("Tile", {low, ints({4, 1})});
  CHECK(error_of([&] { op("Tile", {tall, ints({4, 1})}); }) ==
        "InvalidArgumentError: Dimension size overflow");
}

TEST_CASE_METHOD(Kernels, "an empty batch keeps its width when it is flattened") {
  CHECK(runtime.run_op("Reshape", {floats({0, 2, 3}, {}), ints({0, -1})}).shape() == Shape{0, 6});
}

TEST_CASE_METHOD(Kernels, "acosh does not overflow on the way") {
  CHECK(std::abs(runtime.run_op("Acosh", {scalar(3e38F)}).double_at(0) - 89.29) < 1e-3);
}

TEST_CASE_METHOD(Kernels, "a pool visits only the taps within its image") {
  const Attrs attrs{{"ksize", graph::Ints{1, INT32_MAX, INT32_MAX, 1}},
                    {"strides", graph::Ints{1, 1, 1, 1}},
                    {"padding", std::string("SAME")}};
  CHECK(op("AvgPool", {floats({1, 2, 1, 1}, {1, 3})}, attrs) == "[[[[2]] [[2]]]]");
}

TEST_CASE_METHOD(Kernels, "top_k tells apart integers that round to one double") {
  constexpr uint64_t kLarge = (uint64_t{1} << 63U) - 1;
  CHECK(op("TopKV2", {Tensor::vector<uint64_t>(budget, {kLarge, kLarge + 1}), scalar(1)}) ==
        "[9223372036854775808]");
  CHECK(op("TopKV2", {Tensor::vector<int64_t>(budget, {INT64_MIN, INT64_MIN + 1}), scalar(1)}) ==
        "[-9223372036854775807]");
}

TEST_CASE_METHOD(Running, "an Einsum's equation is checked where the graph knew no rank") {
  const Output x = placeholder();
  for (const std::string equation : {"ij->k", "...j->j"}) {
    const Output y = add("Einsum", {x}, {{"equation", equation}});
    CHECK(error_of([&] { show(y, {{x, floats({1, 2}, {1, 2})}}); }).starts_with("InvalidArgument"));
  }
}

TEST_CASE_METHOD(Kernels, "a dataset is opened no further than it is read, within the budget") {
  const Attrs elements{{"output_types", graph::DTypes{DType::kInt64}},
                       {"output_shapes", graph::Shapes{Shape{}}}};
  const auto number = [&](int64_t value) { return scalar(value); };
  const Tensor iterator = runtime.run_op("AnonymousIteratorV3", {}, elements);
  const auto range = [&](int64_t stop) {
    return runtime.run_op("RangeDataset", {number(7), number(stop), number(1)}, elements);
  };

  Tensor doubled = range(8);
  for (int i = 0; i < 60; ++i) {
    doubled = runtime.run_op("ConcatenateDataset", {doubled, doubled}, elements);
  }
  runtime.run_op("MakeIterator", {doubled, iterator});
  for (int i = 0; i < 5; ++i) CHECK(op("IteratorGetNext", {iterator}, elements) == "7");

  const Charge most(budget, Use::kObjects, budget.limit() - budget.used() - 100'000);
  const Tensor shuffled =
      runtime.run_op("ShuffleDataset", {range(5000), number(5000), number(1), number(1)}, elements);
  runtime.run_op("MakeIterator", {shuffled, iterator});
  CHECK_THROWS_AS(op("IteratorGetNext", {iterator}, elements), LimitError);
}

TEST_CASE_METHOD(Kernels, "seeded ops give TensorFlow's values") {
  const Attrs seeds{{"seed", int64_t{3}}, {"seed2", int64_t{5}}};
  Attrs floating = seeds;
  floating.set("dtype", DType::kFloat32);
  const auto first_draw = [&](std::string_view name, std::initializer_list<Tensor> inputs,
                              const Attrs& attrs) {
    runtime.restart_seeded_ops();
    return runtime.run_op(name, inputs, attrs);
  };
  CHECK(first_draw("RandomUniform", {ints({2})}, floating).values<float>()[1] == 0.84256816F);
  CHECK(runtime.run_op("RandomUniform", {ints({2})}, floating).values<float>()[1] == 0.5227833F);
  CHECK(std::abs(first_draw("RandomStandardNormal", {ints({3})}, floating).double_at(2) +
                 1.9681302) < 1e-6);
  CHECK(std::abs(first_draw("TruncatedNormal", {ints({6})}, floating).double_at(5) - 0.3592746) <
        1e-6);
  CHECK(text(first_draw("RandomUniformInt", {ints({5}), scalar(0), scalar(100)}, seeds)) ==
        "[51 98 96 77 52]");
  CHECK(text(first_draw("RandomShuffle", {ints({0, 1, 2, 3, 4, 5})}, seeds)) == "[3 4 2 1 0 5]");
}

TEST_CASE_METHOD(Kernels, "tensors are summarised as TensorFlow does it") {
  const Tensor square = ints({3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
  CHECK(summarize_nested(square, 1) == "[[1 ... 3]\n ...\n [7 ... 9]]");
  CHECK(summarize_nested(floats({1.0F / 3, 1e10F}), 3) == "[0.333333343 1e+10]");
  CHECK(summarize_flat(ints({2, 2}, {1, 2, 3, 4}), 3) == "[1 2][3...]...");
}

TEST_CASE_METHOD(Kernels, "a checkpoint is read back, and a damaged one is refused") {
  const Tensor prefix = strings({"model"}).reshaped({});
  op("SaveV2", {prefix, strings({"w", "name"}), strings({"", ""}), floats({1, 2}), strings({"a"})});
  const auto restore = [&](const std::string& name, DType dtype) {
    return op("RestoreV2", {prefix, strings({name}), strings({""})},
              {{"dtypes", graph::DTypes{dtype}}});
  };
  CHECK(restore("w", DType::kFloat32) == "[1 2]");
  CHECK(restore("name", DType::kString) == R"(["a"])");
  CHECK(error_of([&] { restore("b", DType::kFloat32); }) ==
        "NotFoundError: Key b not found in checkpoint");
  files.write("model.data-00000-of-00001", "short");
  CHECK(error_of([&] { restore("w", DType::kFloat32); }).starts_with("DataLossError"));
}
