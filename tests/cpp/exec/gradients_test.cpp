// Every op's gradient against finite differences, with shapes both known and unknown.
#include <algorithm>
#include <array>

#include "gradient_check.h"

using namespace graphloop;
using namespace graphloop::graph;
using namespace graphloop::graph::testing;

namespace {

/// The op applied to all the inputs, and then to these integers.
GradientCase plain(const std::string& name, const Shapes& inputs, const Attrs& attrs = {},
                   const std::vector<Ints>& integers = {}, DType dtype = DType::kFloat64) {
  const auto build = [=](X x) {
    Values operands = x;
    for (const Ints& numbers : integers) operands.push_back(ints(x, numbers));
    return op_list(name, operands, attrs)[0];
  };
  return {name, inputs, build, dtype};
}

/// Likewise, and then to an axis.
GradientCase along(const std::string& name, const Shapes& inputs, int64_t axis,
                   const Attrs& attrs = {}) {
  return {name, inputs, [=](Values x) {
            x.push_back(one_int(x, axis));
            return op_list(name, x, attrs)[0];
          }};
}

std::vector<GradientCase> elementwise_cases() {
  std::vector<GradientCase> cases;
  for (const OpDef& def : all_ops()) {
    const std::string name(def.name);
    if (!def.is_elementwise() || !def.is_differentiable() || name == "Cast" || name == "SelectV2")
      continue;
    if (name == "Acosh") {
      cases.push_back({name, {{3}}, [](X x) { return op("Acosh", {1 + x[0]}); }});
    } else if (name == "ClipByValue") {
      cases.push_back({name, {{8}, {}, {8}}, [](X x) {
                         return op("ClipByValue", {(4 * x[0]) - 1, x[1], 1 + x[2]});
                       }});
    } else if (def.inputs.size() == 1) {
      cases.push_back(plain(name, {{2, 3}}));
    } else {
      cases.push_back(plain(name, {{2, 3}, {2, 3}}));
      if (!name.ends_with("Grad")) cases.push_back(plain(name, {{2, 1}, {3}}));
    }
  }
  for (const char* name :
       {"Abs", "Relu", "Relu6", "LeakyRelu", "Elu", "Selu", "Softplus", "Softsign", "Asinh"}) {
    const auto spread = [=](X x) { return op(name, {(16 * x[0]) - 6}); };
    cases.push_back({name, {{8}}, spread});
    if (name == std::string("Softsign")) continue;
    cases.push_back(
        {name, {{8}}, [=](X x) { return slope_of(op("Square", {0.1 * spread(x)}), x[0]); }});
  }
  cases.push_back(
      {"Cast", {{3}}, [](X x) { return cast_to(x[0], DType::kFloat64); }, DType::kFloat32});
  cases.push_back({"SelectV2", {{2, 1}, {3}}, [](X x) {
                     return op("SelectV2", {op("Less", {x[0], x[1]}), x[0], x[1]});
                   }});
  return cases;
}

std::vector<GradientCase> math_cases() {
  const auto regular = [](Value x) { return x + op("Diag", {filled(x, x.dtype(), {3}, 3)}); };
  std::vector<GradientCase> cases{
      plain("AddN", {{2}, {2}, {2}}),
      plain("AccumulateNV2", {{2}, {2}}, {{"shape", Shape{2}}}),
      {"Select",
       {{4}, {4}},
       [](X x) { return op("Select", {op("Less", {x[0], x[1]}), x[0], x[1]}); }},
      plain("Einsum", {{2, 2, 3}, {4, 3}}, {{"equation", std::string("...ij,kj->...ki")}}),
      plain("Einsum", {{1, 2, 3}, {2, 2, 3, 2}}, {{"equation", std::string("...ij,...jk->...ik")}}),
      plain("Einsum", {{2, 3, 1, 2}, {1, 2}}, {{"equation", std::string("i...j,...->...i")}}),
      plain("Einsum", {{2, 3}}, {{"equation", std::string("ij->j")}}),
      {"MatrixDeterminant",
       {{2, 3, 3}},
       [=](X x) { return op("MatrixDeterminant", {regular(x[0])}); }},
      {"Cholesky",
       {{3, 3}},
       [=](X x) {
         return op("Cholesky", {regular(op("MatMul", {x[0], x[0]}, {{"transpose_b", true}}))});
       }},
      {"Prod",
       {{3, 2}},
       [](X x) {
         const Value with_zeros = x[0] * cast_to(int_rows(x, {1, 0, 0, 0, 1, 1}, 2), x[0].dtype());
         return op("Prod", {with_zeros, one_int(x, 1)});
       }},
      {"UnsortedSegmentSum",
       {{4, 2}},
       [](X x) { return op("UnsortedSegmentSum", {x[0], ints(x, {2, -1, 0, 2}), one_int(x, 3)}); }},
      {"DynamicPartition",
       {{4, 2}},
       [](X x) {
         const Values parts = op_list("DynamicPartition", std::array{x[0], ints(x, {1, 0, 0, 1})},
                                      {{"num_partitions", int64_t{2}}});
         return in_order(parts);
       }},
      plain("Roll", {{3, 4}}, {}, {{1, -5}, {0, 1}}),
      plain("ReverseSequence", {{2, 3}}, {{"seq_dim", int64_t{1}}}, {{3, 2}}),
  };
  for (const std::string name : {"SegmentSum", "SegmentMean", "SegmentMax", "SegmentMin"}) {
    cases.push_back(plain(name, {{3, 2}}, {}, {{0, 0, 2}}));
  }
  for (const std::string name : {"UnsortedSegmentMax", "UnsortedSegmentMin"}) {
    cases.push_back({name, {{4, 2}}, [=](X x) {
                       return op(name, {x[0], ints(x, {1, -1, 0, 1}), one_int(x, 2)});
                     }});
  }
  for (const bool first : {false, true}) {
    cases.push_back({"MatrixInverse", {{3, 3}}, [=](X x) {
                       return op("MatrixInverse", {regular(x[0])}, {{"adjoint", first}});
                     }});
    for (const bool lower : {false, true}) {
      cases.push_back(
          {"MatrixTriangularSolve", {{lower ? 1 : 2, 3, 3}, {first ? 1 : 2, 3, 2}}, [=](X x) {
             return op("MatrixTriangularSolve", {regular(x[0]), x[1]},
                       {{"adjoint", first}, {"lower", lower}});
           }});
    }
    cases.push_back({"MatrixSolve", {{3, 3}, {3, 2}}, [=](X x) {
                       return op("MatrixSolve", {regular(x[0]), x[1]}, {{"adjoint", first}});
                     }});
    for (const char* name : {"Sum", "Mean", "Prod", "Max", "Min"}) {
      cases.push_back(plain(name, {{2, 3, 2}}, {{"keep_dims", first}}, {{0, -1}}));
      cases.push_back(plain(name, {{2, 3}}, {{"keep_dims", first}}, {{0, 1}}));
      cases.push_back(along(name, {{2, 3}}, 1, {{"keep_dims", first}}));
    }
    for (const bool second : {false, true}) {
      cases.push_back(
          plain("MatMul", {{3, 3}, {3, 3}}, {{"transpose_a", first}, {"transpose_b", second}}));
      cases.push_back(
          plain("BatchMatMulV2", {{3, 2, 2}, {2, 2}}, {{"adj_x", first}, {"adj_y", second}}));
      cases.push_back(along("Cumsum", {{2, 3}}, 1, {{"exclusive", first}, {"reverse", second}}));
      cases.push_back(along("Cumprod", {{2, 3}}, 1, {{"exclusive", first}, {"reverse", second}}));
    }
  }
  return cases;
}

std::vector<GradientCase> array_cases() {
  const Attrs in_two{{"num_split", int64_t{2}}};
  const auto paddings = [](X x) { return int_rows(x, {1, 0, 2, 1}, 2); };
  const auto corners = [](X x) { return int_rows(x, {0, 0, 1, 2}, 2); };
  return {
      plain("Identity", {{2}}),
      plain("PlaceholderWithDefault", {{2}}, {{"shape", Shape{2}}}),
      plain("EnsureShape", {{2}}, {{"shape", Shape{2}}}),
      plain("CheckNumerics", {{2}}, {{"message", std::string("checked")}}),
      plain("Print", {{2}}),
      {"IdentityN", {{2}, {2}}, [](X x) { return in_order(op_list("IdentityN", x)); }},
      {"Fill", {{}}, [](X x) { return op("Fill", {ints(x, {2, 3}), x[0]}); }},
      plain("Reshape", {{2, 3}}, {}, {{3, -1}}),
      along("ExpandDims", {{2, 3}}, 1),
      plain("Squeeze", {{2, 1, 3}}),
      plain("Transpose", {{2, 3, 2}}, {}, {{1, 2, 0}}),
      plain("BroadcastTo", {{3, 1}}, {}, {{2, 3, 2}}),
      plain("Diag", {{3}}),
      plain("DiagPart", {{3, 3}}),
      {"MatrixDiagV3",
       {{2, 3}},
       [](X x) {
         return op("MatrixDiagV3",
                   {x[0], one_int(x, 0), one_int(x, -1), one_int(x, -1), scalar(x[0], 0)});
       }},
      {"MatrixDiagPartV3",
       {{2, 3}},
       [](X x) { return op("MatrixDiagPartV3", {x[0], one_int(x, 0), scalar(x[0], 0)}); }},
      {"MatrixBandPart",
       {{3, 3}},
       [](X x) { return op("MatrixBandPart", {x[0], one_int(x, 1), one_int(x, 0)}); }},
      plain("Pack", {{3}, {3}}, {{"axis", int64_t{1}}}),
      {"Unpack",
       {{2, 3}},
       [](X x) {
         return in_order(op_list("Unpack", x, {{"num", int64_t{3}}, {"axis", int64_t{1}}}));
       }},
      along("ConcatV2", {{2, 1}, {2, 3}}, -1),
      along("ConcatV2", Shapes(17, {1, 2}), 0),
      {"Split",
       {{2, 4}},
       [=](X x) { return in_order(op_list("Split", Values{one_int(x, 1), x[0]}, in_two)); }},
      {"SplitV",
       {{4, 2}},
       [=](X x) {
         return in_order(op_list("SplitV", Values{x[0], ints(x, {1, -1}), one_int(x, 0)}, in_two));
       }},
      plain("Tile", {{2, 3}}, {}, {{3, 2}}),
      {"Pad", {{2, 3}}, [=](X x) { return op("Pad", {x[0], paddings(x)}); }},
      {"PadV2", {{2, 3}}, [=](X x) { return op("PadV2", {x[0], paddings(x), scalar(x[0], 2)}); }},
      {"MirrorPad",
       {{2, 3}},
       [=](X x) {
         return op("MirrorPad", {x[0], paddings(x)}, {{"mode", std::string("REFLECT")}});
       }},
      plain("Slice", {{3, 4}}, {}, {{1, 1}, {-1, 2}}),
      plain("StridedSlice", {{3, 5}}, {{"shrink_axis_mask", int64_t{1}}},
            {{1, 4}, {2, 0}, {1, -2}}),
      {"StridedSliceGrad",
       {{2}},
       [](X x) {
         return op("StridedSliceGrad",
                   {ints(x, {5}), ints(x, {1}), ints(x, {5}), ints(x, {2}), x[0]});
       }},
      plain("ReverseV2", {{2, 3}}, {}, {{1}}),
      {"GatherV2",
       {{3, 2}},
       [](X x) {
         const auto rows = [&](const Ints& ids) {
           return op("GatherV2", {x[0], int_rows(x, ids, 2), one_int(x, 0)});
         };
         return in_order({rows({0, 2, 2, 0}), rows({1, 2, 0, 0})});
       }},
      {"GatherV2",
       {{2, 3}},
       [](X x) {
         return op("GatherV2", {x[0], int_rows(x, {0, 2, 1, 1}, 2), one_int(x, 1)},
                   {{"batch_dims", int64_t{1}}});
       }},
      {"GatherV2",
       {{2, 3, 2}},
       [](X x) { return op("GatherV2", {x[0], int_rows(x, {0, 2, 2, 1}, 2), one_int(x, -2)}); }},
      {"GatherNd", {{2, 3}}, [=](X x) { return op("GatherNd", {x[0], corners(x)}); }},
      {"ScatterNd",
       {{2}},
       [=](X x) { return op("ScatterNd", {corners(x), x[0], ints(x, {2, 3})}); }},
      {"TensorScatterUpdate",
       {{2, 3}, {2}},
       [=](X x) { return op("TensorScatterUpdate", {x[0], corners(x), x[1]}); }},
      {"TensorScatterAdd",
       {{2, 3}, {2}},
       [=](X x) { return op("TensorScatterAdd", {x[0], corners(x), x[1]}); }},
      {"TensorScatterSub",
       {{2, 3}, {2}},
       [=](X x) { return op("TensorScatterSub", {x[0], corners(x), x[1]}); }},
      {"DynamicStitch",
       {{2}, {1}},
       [](X x) { return op("DynamicStitch", {ints(x, {2, 0}), ints(x, {1}), x[0], x[1]}); }},
      along("TopKV2", {{2, 4}}, 2),
  };
}

std::vector<GradientCase> nn_cases() {
  const Attrs conv{{"strides", Ints{1, 2, 1, 1}}, {"padding", std::string("SAME")}};
  Attrs pool = conv;
  pool.set("ksize", Ints{1, 2, 2, 1});
  const Shape image{1, 3, 3, 2};
  const Shape filter{2, 2, 2, 2};
  const Shape output{1, 2, 3, 2};
  const auto sizes = [](X x, const Shape& shape) { return ints(x, {shape.begin(), shape.end()}); };
  const auto dense_loss = [](X x) {
    return op("SoftmaxCrossEntropyWithLogits", {x[0], op("Softmax", {x[1]})});
  };
  return {
      plain("BiasAdd", {{2, 3}, {3}}),
      plain("BiasAddGrad", {{2, 3}}),
      plain("Softmax", {{2, 3}}),
      plain("LogSoftmax", {{2, 3}}),
      {"SoftmaxCrossEntropyWithLogits", {{2, 3}, {2, 3}}, dense_loss},
      {"SoftmaxCrossEntropyWithLogits",
       {{2, 3}, {2, 3}},
       [=](X x) { return slope_of(dense_loss(x), x[0]); }},
      plain("SparseSoftmaxCrossEntropyWithLogits", {{2, 3}}, {}, {{2, 0}}),
      plain("L2Loss", {{2, 3}}),
      plain("Conv2D", {image, filter}, conv),
      {"Conv2DBackpropInput",
       {filter, output},
       [=](X x) { return op("Conv2DBackpropInput", {sizes(x, image), x[0], x[1]}, conv); }},
      {"Conv2DBackpropFilter",
       {image, output},
       [=](X x) { return op("Conv2DBackpropFilter", {x[0], sizes(x, filter), x[1]}, conv); }},
      plain("DepthwiseConv2dNative", {image, filter},
            {{"strides", Ints{1, 2, 2, 1}}, {"padding", std::string("SAME")}}),
      plain("MaxPool", {image}, pool),
      plain("AvgPool", {image}, pool),
      {"AvgPoolGrad",
       {output},
       [=](X x) { return op("AvgPoolGrad", {sizes(x, image), x[0]}, pool); }},
      plain("LRN", {{1, 1, 2, 4}}, {{"depth_radius", int64_t{1}}}, {}, DType::kFloat32),
      plain("ResizeBilinear", {image}, {}, {{4, 2}}, DType::kFloat32),
      plain("ResizeNearestNeighbor", {image}, {}, {{4, 2}}),
  };
}

/// `read` of a variable that holds `x`, with its gradient passed on to `x`: the result has the
/// value of `read`, and as its slope the gradient with respect to the variable.
Value through_variable(Value x, bool resource, const std::function<Value(Value)>& read) {
  Graph& graph = graph_of(x);
  const Attrs type{{"dtype", x.dtype()}, {"shape", Shape{3, 2}}};
  const Output variable{graph.add(resource ? "VarHandleOp" : "VariableV2", {}, type), 0};
  const NodeId assign = graph.add(resource ? "AssignVariableOp" : "Assign", {variable, x.use()});
  graph.scope().push_control_inputs({&assign, 1});
  const Value y = reduce_sum(op("Square", {read(in(x, variable))}), index_vector(x, {0, 1}));
  graph.scope().pop_control_inputs();
  const Value slope = op("StopGradient", {slope_of(y, in(x, variable))});
  const Value nudge = slope * (x - op("StopGradient", {x}));
  return op("StopGradient", {y}) + reduce_sum(nudge, index_vector(x, {0, 1}));
}

std::vector<GradientCase> state_cases() {
  const Attrs dtype{{"dtype", DType::kFloat64}};
  const Attrs elements{{"element_dtype", DType::kFloat64}};
  const auto any = [](X x) { return one_int(x, -1); };
  const auto list = [=](X x) { return op("TensorListFromTensor", {x[0], any(x)}); };
  const auto stack = [=](X x, Value of) { return op("TensorListStack", {of, any(x)}, elements); };
  const auto arrays = [=](X x) {
    const Values array = op_list("TensorArrayV3", Values{one_int(x, 3)},
                                 {{"dtype", DType::kFloat64}, {"clear_after_read", false}});
    Value flow = op("TensorArrayScatterV3", {array[0], ints(x, {2, 0}), x[0], array[1]});
    flow = op("TensorArrayWriteV3", {array[0], one_int(x, 1), x[1], flow});
    return op("TensorArrayGatherV3", {array[0], ints(x, {0, 1}), flow}, dtype) *
           op("TensorArrayReadV3", {array[0], one_int(x, 1), flow}, dtype);
  };
  const auto variable = [](bool resource, const std::function<Value(Value)>& read) {
    return [=](X x) { return through_variable(x[0], resource, read); };
  };
  return {
      {"RefIdentity", {{3, 2}}, variable(false, [](Value v) { return op("RefIdentity", {v}); })},
      {"ReadVariableOp",
       {{3, 2}},
       variable(true, [=](Value v) { return op("ReadVariableOp", {v}, dtype); })},
      {"ResourceGather",
       {{3, 2}},
       variable(
           true,
           [=](Value v) { return op("ResourceGather", {v, index_vector(v, {2, 2, 0})}, dtype); })},
      {"TensorArrayScatterV3", {{2, 2}, {2}}, arrays},
      {"TensorArrayWriteV3", {{2, 2}, {2}}, arrays},
      {"TensorArrayGatherV3", {{2, 2}, {2}}, arrays},
      {"TensorArrayReadV3", {{2, 2}, {2}}, arrays},
      {"TensorListFromTensor", {{3, 2}}, [=](X x) { return stack(x, list(x)); }},
      {"TensorListStack", {{3, 2}}, [=](X x) { return stack(x, list(x)); }},
      {"TensorListGetItem",
       {{3, 2}},
       [=](X x) {
         const Value of = list(x);
         const auto item = [&](int64_t i) {
           return op("TensorListGetItem", {of, one_int(x, i), any(x)}, elements);
         };
         return in_order({item(0), item(2)});
       }},
      {"TensorListSetItem",
       {{3, 2}, {2}},
       [=](X x) { return stack(x, op("TensorListSetItem", {list(x), one_int(x, 1), x[1]})); }},
      {"TensorListSetItem",
       {{3, 2}, {2}},
       [=](X x) {
         return stack(x, op("TensorListSetItem", {list(x), one_int(x, 3), x[1]},
                            {{"resize_if_index_out_of_bounds", true}}));
       }},
      {"TensorListPushBack",
       {{3, 2}, {2}},
       [=](X x) { return stack(x, op("TensorListPushBack", {list(x), x[1]})); }},
      {"TensorListPopBack",
       {{3, 2}},
       [=](X x) {
         const Values popped = op_list("TensorListPopBack", Values{list(x), any(x)}, elements);
         return stack(x, popped[0]) * popped[1];
       }},
      {"TensorListResize",
       {{3, 2}},
       [=](X x) { return stack(x, op("TensorListResize", {list(x), one_int(x, 2)})); }},
      {"TensorListGather",
       {{3, 2}},
       [=](X x) {
         return op("TensorListGather", {list(x), ints(x, {2, 0, 2}), any(x)}, elements);
       }},
      {"TensorListScatterIntoExistingList",
       {{3, 2}, {2, 2}},
       [=](X x) {
         return stack(x, op("TensorListScatterIntoExistingList", {list(x), x[1], ints(x, {3, 1})}));
       }},
  };
}

std::vector<GradientCase> op_cases() {
  std::vector<GradientCase> cases;
  for (const auto& part :
       {elementwise_cases(), math_cases(), array_cases(), nn_cases(), state_cases()}) {
    cases.insert(cases.end(), part.begin(), part.end());
  }
  return cases;
}

}  // namespace

TEST_CASE("every op with a gradient has a case") {
  const std::vector<GradientCase> cases = op_cases();
  for (const OpDef& def : all_ops()) {
    // PreventGradient's rule only raises.
    if (!def.is_differentiable() || def.name == "PreventGradient") continue;
    // These rules are Python's, and conformance programs compare them with TensorFlow.
    if (def.name == "EagerPyFunc" || def.name == "CustomGradient") continue;
    CAPTURE(def.name);
    CHECK(std::any_of(cases.begin(), cases.end(),
                      [&](const GradientCase& test) { return test.op == def.name; }));
  }
}

TEST_CASE("the gradients of ops agree with finite differences") {
  for (const GradientCase& test : op_cases()) {
    for (const bool static_shapes : {true, false}) {
      CAPTURE(test.op, static_shapes);
      CHECK_NOTHROW([&] {
        GradientCheck check(test, static_shapes, exec::Backend::kEigen);
        CHECK(check.uses(test.op));
        check.run();
      }());
    }
  }
}
