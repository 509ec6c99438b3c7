// The op table, inference, and the values that shapes are worked out from.
#include <algorithm>
#include <array>

#include "building.h"
#include "graph/constant_value.h"

using namespace graphloop;
using namespace graphloop::graph;
using namespace graphloop::graph::testing;

TEST_CASE("every op is complete") {
  for (const OpDef& op : all_ops()) {
    CAPTURE(op.name);
    CHECK(find_op(op.name) == &op);
    CHECK(op.shape != nullptr);
    for (const ArgDef& arg : op.outputs) {
      CHECK((arg.number_attr.empty() || op.find_attr(arg.number_attr) != nullptr));
    }
    if (!op.is_elementwise()) continue;
    CHECK(op.outputs.size() == 1);
    const auto inputs_read =
        std::count_if(op.formula.begin(), op.formula.end(), [&](const Step& step) {
          return step.primitive == Primitive::kInput && step.index < op.inputs.size();
        });
    CHECK(inputs_read == std::ssize(op.inputs));
    // The kernel tells its cached programs apart by the value of one attribute.
    CHECK(std::ranges::count(op.formula, Primitive::kAttr, &Step::primitive) <= 1);
  }
}

TEST_CASE("a formula follows C's precedence, and repeats no step") {
  const std::array<std::string_view, 2> attrs{"T", "alpha"};
  CHECK(parse_formula("x > y - alpha * x", attrs) == Formula{{Primitive::kInput},
                                                             {Primitive::kInput, {}, 1},
                                                             {Primitive::kAttr, {}, 1},
                                                             {Primitive::kMul, {2, 0}},
                                                             {Primitive::kSub, {1, 3}},
                                                             {Primitive::kLess, {4, 0}}});
  CHECK_THROWS(parse_formula("beta * x", attrs));
}

TEST_CASE_METHOD(Building, "type attributes are inferred and checked") {
  const Output real = input({2});
  const Output whole = input({2}, DType::kInt32);
  const Node pack = graph.node(add("Pack", {real, real, real}));
  CHECK(pack.attrs() == Attrs{{"N", int64_t{3}}, {"T", DType::kFloat32}, {"axis", int64_t{0}}});
  CHECK(error_of([&] { add("Mul", {whole, real}); }) ==
        "TypeError: Input 'y' of 'Mul' Op has type float32 that does not match type int32 of "
        "argument 'x'.");
  CHECK(error_of([&] { add("Exp", {whole}); }) ==
        "TypeError: Value passed to parameter 'x' has DataType int32 not in list of allowed "
        "values: float32, float64, float16");
  CHECK(error_of([&] { add("Assign", {real, real}); }).find("mutable tensor") != std::string::npos);
  CHECK(error_of([&] { add("Pack", {real}, {{"axes", int64_t{0}}}); }).starts_with("TypeError"));
  CHECK(error_of([&] { add("Cast", {real}); }).starts_with("TypeError"));
  CHECK(error_of([&] { add("Mul", {real}); }).starts_with("TypeError"));
}

TEST_CASE("an eager op fails with InvalidArgumentError") {
  Budget budget;
  const std::array inputs{Tensor::zeros(budget, DType::kFloat32, {6}),
                          Tensor::vector<int32_t>(budget, {-1, 2})};
  CHECK(infer(op_def("Reshape"), inputs, {}).outputs[0].shape == Shape{3, 2});
  CHECK(error_of([&] { infer(op_def("Mul"), inputs, {}); }).starts_with("InvalidArgumentError"));
}

TEST_CASE_METHOD(Building, "shapes are inferred as far as they are known") {
  const Output batch = input({kAny, 4, 6});
  const Output matrix = input({4, 6});
  CHECK(shape(add("Sum", {batch, number(-1)})) == "[?,4]");
  CHECK(shape(add("Sum", {batch, number(1)})) == "[?,6]");
  CHECK(shape(add("MatMul", {matrix, matrix}, {{"transpose_a", true}})) == "[6,6]");
  CHECK(shape(add("ConcatV2", {batch, input({2, kAny, 1}), number(2)})) == "[2,4,7]");
  CHECK(shape(add("GatherV2", {batch, input({5, 7}, DType::kInt32), number(1)})) == "[?,5,7,6]");
  CHECK(shape(add("Tile", {batch, numbers({2, 2, 0})})) == "[?,8,0]");
  CHECK(shape(add("Range", {number(10), number(0), number(-3)})) == "[4]");
  CHECK(shape(add("Einsum", {batch, matrix}, {{"equation", std::string("...ij,kj->...ik")}})) ==
        "[?,4,4]");
  CHECK(shape(add("Conv2D", {input({kAny, 28, 27, 3}), input({5, 5, 3, 8})},
                  {{"strides", Ints{1, 2, 2, 1}}, {"padding", std::string("SAME")}})) ==
        "[?,14,14,8]");

  // batch[..., None, ::-2]
  const Attrs masks{{"ellipsis_mask", int64_t{1}},
                    {"new_axis_mask", int64_t{2}},
                    {"begin_mask", int64_t{4}},
                    {"end_mask", int64_t{4}}};
  const Output zeros = numbers({0, 0, 0});
  CHECK(shape(add("StridedSlice", {batch, zeros, zeros, numbers({1, 1, -2})}, masks)) ==
        "[?,4,1,3]");
}

TEST_CASE_METHOD(Building, "shapes that cannot fit are ValueErrors") {
  const Output matrix = input({4, 6});
  const auto rejects = [&](std::string_view op, std::initializer_list<Output> inputs,
                           const Attrs& attrs = {}) {
    return error_of([&] { add(op, inputs, attrs); }).starts_with("ValueError");
  };
  CHECK(rejects("MatMul", {matrix, matrix}));
  CHECK(rejects("Reshape", {matrix, numbers({5, -1})}));
  CHECK(rejects("Reshape", {matrix, numbers({-1, -1})}));
  CHECK(rejects("Sum", {matrix, number(2)}));
  CHECK(rejects("Transpose", {matrix, numbers({1, 1})}));
  CHECK(rejects("Split", {number(0), matrix}, {{"num_split", int64_t{3}}}));
  CHECK(rejects("Split", {number(0), matrix}, {{"num_split", int64_t{1} << 40}}));
  CHECK(rejects("Slice", {matrix, numbers({3, 0}), numbers({2, -1})}));
  CHECK(rejects("Range", {number(0), number(1), number(0)}));
  CHECK(rejects("Fill", {numbers({-2}), number(0)}));
}

TEST_CASE_METHOD(Building, "shapes follow from arithmetic on other shapes") {
  const Output images = input({kAny, 4, 6});
  const Output sizes = add("Shape", {images});
  const auto size = [&](int32_t axis) {
    return add("StridedSlice", {sizes, numbers({axis}), numbers({axis + 1}), numbers({1})},
               {{"shrink_axis_mask", int64_t{1}}});
  };
  const Output area = add("Mul", {size(1), size(2)});
  CHECK(shape(add("Reshape", {images, add("Pack", {size(0), area})})) == "[?,24]");
  CHECK_FALSE(constant_value(graph, area));
  CHECK(constant_value(graph, add("Cast", {add("Rank", {images})}, {{"DstT", DType::kFloat32}}))
            ->double_at(0) == 3);
}

TEST_CASE_METHOD(Building, "a value at the end of a long chain is simply not known") {
  Output total = number(0);
  for (int i = 0; i < 20'000; ++i) total = add("AddV2", {total, total});
  CHECK(shape(add("Fill", {add("Pack", {total}), total})) == "[?]");
}
