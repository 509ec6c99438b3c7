// The store, names, control flow and GraphDef export.
#include <algorithm>
#include <array>
#include <cctype>
#include <random>
#include <set>

#include "building.h"
#include "graph/control_flow.h"
#include "graph/gradients.h"
#include "graph/graph_def.h"
#include "graph/node_def.h"
#include "graph/structure.h"
#include "tensor/cast.h"

using namespace graphloop;
using namespace graphloop::graph;
using namespace graphloop::graph::testing;

namespace {

/// Unique names in the obvious way, with every one kept as text.
class PlainNames {
 public:
  std::string unique(const std::string& path) {
    std::string name = path;
    for (int suffix = 1; used_.contains(lower(name)); ++suffix) name = cat(path, "_", suffix);
    used_.insert(lower(name));
    return name;
  }

 private:
  static std::string lower(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(c));
    return text;
  }

  std::set<std::string> used_;
};

/// "name = Op(input, ^control)" for each node from `first` on.
Strings listing(const Graph& graph, NodeId first) {
  Strings lines;
  for (NodeId id = first; id < graph.size(); ++id) {
    const Node node = graph.node(id);
    lines.push_back(
        cat(node.name(), " = ", node.op().name, "(", join(input_names(node), ", "), ")"));
  }
  return lines;
}

Trace trace_in(Graph& outer, const std::string& name, std::span<const Output> like) {
  Trace trace{
      name, std::make_shared<Graph>(outer.budget(), Graph::Kind::kFunction, &outer), {}, {}};
  for (const Output tensor : like)
    trace.parameters.push_back(trace.graph->add_parameter(outer.type(tensor), "x"));
  return trace;
}

}  // namespace

TEST_CASE("names are unique without regard to case, however they are spelled") {
  Budget budget;
  Names names(budget);
  PlainNames expected;
  const std::array<std::string, 12> texts{"add",     "Add",     "add_1",     "ADD_2",
                                          "add_1_1", "add_7",   "add_0",     "add_01",
                                          "add/y",   "add_1/y", "add_1/Y_1", "_1"};
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  for (int i = 0; i < 500; ++i) {
    const std::string& text = texts[random() % texts.size()];
    const Name name = names.unique({}, text);
    const std::string spelled = names.spell(name);
    REQUIRE(spelled == expected.unique(text));
    REQUIRE(names.length(name) == spelled.size());
    REQUIRE(names.find(spelled) == name);
  }
}

TEST_CASE("a name's length counts the digits of its counter") {
  Budget budget;
  Names names(budget);
  for (int64_t power = 10; power <= 1'000'000'000; power *= 10) {
    for (const std::string& text : {cat("mul_", power - 1), cat("mul_", power)}) {
      CHECK(names.length(names.exact({}, text)) == text.size());
    }
  }
}

TEST_CASE_METHOD(Building, "nodes are found by name") {
  const Output x = input({});
  graph.scope().name = graph.unique_name("layer");
  const Output inner = add("Neg", {x});
  CHECK(graph.find("layer/Neg") == inner.node);
  const Output exact = add("Neg", {x}, {}, "layer/");
  CHECK(graph.name(exact) == "layer:0");
  CHECK(graph.find("layer") == exact.node);
  CHECK_FALSE(graph.find("layer/neg"));
  CHECK_FALSE(graph.find("layer/Neg_1"));
}

TEST_CASE_METHOD(Building, "a long chain takes at most 64 bytes a node, and has a gradient") {
  constexpr int64_t kNodes = 50'000;
  const Output first = input({1000});
  const int64_t before = budget.used();
  Output a = first;
  for (int64_t i = 0; i < kNodes; ++i) a = add("Mul", {a, first});
  CHECK(budget.used() - before <= 64 * kNodes);
  CHECK(count("Mul") == kNodes);
  CHECK(graph.name(a) == "Mul_49999:0");
  CHECK(shape(gradients(graph, {.ys = {a}, .xs = {first}})[0].values) == "[1000]");
}

TEST_CASE("a graph stops at the budget, and gives its memory back") {
  Budget budget(200'000);
  {
    Graph graph(budget);
    const auto grow = [&] {
      while (true) graph.add("NoOp", {});
    };
    CHECK_THROWS_AS(grow(), LimitError);
    CHECK(graph.totals().nodes == graph.size());
    CHECK(graph_def_bytes(graph) > graph.totals().node_bytes);
  }
  CHECK(budget.used() == 0);
}

TEST_CASE_METHOD(Building, "an op that fails, or meets a finalized graph, adds nothing") {
  const Output x = input({2});
  const Output y = input({3});
  CHECK(error_of([&] { add("Mul", {x, y}, {}, "mul"); }) ==
        "ValueError: Dimensions must be equal, but are 2 and 3 for 'mul' (op: 'Mul') with input "
        "shapes: [2], [3].");
  graph.finalize();
  CHECK(error_of([&] { number(1); }) == "RuntimeError: Graph is finalized and cannot be modified.");
  CHECK(graph.size() == 2);
}

TEST_CASE_METHOD(Building, "a control dependency is left out where an input implies it") {
  const Output x = input({});
  const NodeId first = graph.add("NoOp", {});
  graph.scope().push_control_inputs({&first, 1});
  add("Neg", {add("Abs", {x})});
  graph.scope().push_no_control_inputs();
  const Output free = add("Exp", {x});
  graph.scope().pop_control_inputs();
  add("Log", {free});
  CHECK(listing(graph, 2) == Strings{"Abs = Abs(Placeholder, ^NoOp)", "Neg = Neg(Abs)",
                                     "Exp = Exp(Placeholder)", "Log = Log(Exp, ^NoOp)"});
}

TEST_CASE_METHOD(Building, "a node's bytes follow its changes") {
  const Node node = graph.node(add("Neg", {input({})}));
  const int64_t before = node.bytes();
  graph.push_control_dependencies(std::array{node.id()});
  CHECK(node.bytes() > before);
  CHECK(graph.node(0).bytes() + node.bytes() == graph.totals().node_bytes);
  CHECK(graph_def_bytes(graph) == std::ssize(graph_def_binary(graph)));
}

TEST_CASE_METHOD(Building, "a 1.x loop has TensorFlow's nodes, and one structured view") {
  const Output limit = input({}, DType::kInt32);
  const std::array initial{number(0)};
  graph.scope().name = graph.unique_name("while");
  const Output i = begin_loop_body(graph, add("Less", {begin_loop(graph, initial)[0], limit}))[0];
  const Output next = add("AddV2", {i, number(1)});
  const Output result = end_loop(graph, {&next, 1})[0];
  CHECK(listing(graph, 2) ==
        Strings{
            "while/Enter = Enter(Const)", "while/Merge = Merge(while/Enter, while/NextIteration)",
            "while/Less/Enter = Enter(Placeholder)",
            "while/Less = Less(while/Merge, while/Less/Enter)",
            "while/LoopCond = LoopCond(while/Less)",
            "while/Switch = Switch(while/Merge, while/LoopCond)",
            "while/Identity = Identity(while/Switch:1)", "while/Const = Const(^while/Identity)",
            "while/AddV2 = AddV2(while/Identity, while/Const)",
            "while/NextIteration = NextIteration(while/AddV2)", "while/Exit = Exit(while/Switch)"});
  const Structure loop = structure_of(graph.node(result));
  CHECK(loop.inputs == std::vector{initial[0], limit});
  CHECK(loop.invariant == std::vector{false, true});
  CHECK_FALSE(is_fetchable(graph, next.node));
  CHECK(error_of([&] { add("Neg", {next}); }).find("is in a while loop") != std::string::npos);
  CHECK(graph_def_bytes(graph) == std::ssize(graph_def_binary(graph)));
}

TEST_CASE_METHOD(Building, "a loop variable must keep to its shape invariant") {
  const std::array initial{numbers({0})};
  const auto grow = [&](std::span<const Shape> invariants) {
    begin_loop(graph, initial, invariants);
    const Output list = begin_loop_body(graph, input({}, DType::kBool))[0];
    const Output next = add("ConcatV2", {list, list, number(0)});
    return end_loop(graph, {&next, 1})[0];
  };
  CHECK(shape(grow(std::array{Shape{kAny}})) == "[?]");
  CHECK(error_of([&] { grow({}); })
            .starts_with("ValueError: Input tensor 'Const:0' enters the loop with shape (1,), but "
                         "has shape (2,)"));
}

TEST_CASE_METHOD(Building, "a gradient is none, or an error, where it cannot be had") {
  const std::array x{input({})};
  const auto slope = [&](Output y) {
    return gradients(graph, {.ys = {y}, .xs = {x[0]}})[0].values;
  };
  CHECK_FALSE(slope(add("Exp", {add("StopGradient", {x[0]})})));
  CHECK(error_of([&] { slope(add("Lgamma", {x[0]})); }).starts_with("LookupError: No gradient"));

  begin_loop(graph, x);
  const Output squared = add("Square", {begin_loop_body(graph, input({}, DType::kBool))[0]});
  const Output first = slope(end_loop(graph, {&squared, 1})[0]);
  CHECK(error_of([&] { slope(first); }) ==
        "TypeError: Second-order gradient for while loops not supported.");
}

TEST_CASE_METHOD(Building, "an assign within a cond reaches its variable") {
  const Output variable = add("VariableV2", {}, {{"dtype", DType::kInt32}, {"shape", Shape{}}});
  begin_cond(graph, input({}, DType::kBool));
  const Output assigned = add("Assign", {variable, number(1)});
  const std::vector<Output> if_true = begin_else(graph, {&assigned, 1});
  const Output result = end_cond(graph, if_true, {&variable, 1})[0];
  CHECK(count("RefSwitch") == 2);
  CHECK(graph.node(result).op().name == "RefMerge");
  CHECK(structure_of(graph.node(result)).inputs.size() == 2);
}

TEST_CASE_METHOD(Building, "what a While captures goes round it unchanged") {
  const std::array initial{input({})};
  const Output limit = input({});
  const Output factor = input({});
  Trace condition = trace_in(graph, "condition", initial);
  condition.results = {{condition.graph->add("Less", {condition.parameters[0],
                                                      condition.graph->capture(graph, limit)}),
                        0}};
  Trace body = trace_in(graph, "body", initial);
  body.results = {
      {body.graph->add("Mul", {body.parameters[0], body.graph->capture(graph, factor)}), 0}};
  const Node node =
      graph.node(add_while(graph, initial, condition, body, graph.unique_name("while")));

  CHECK(node.op().name == "StatelessWhile");
  const Structure loop = structure_of(node);
  CHECK(loop.inputs == std::vector{initial[0], limit, factor});
  CHECK(loop.invariant == std::vector{false, true, true});
  CHECK(inner_nodes(graph) == 2);
  CHECK(graph_def_bytes(graph) == std::ssize(graph_def_binary(graph)));
}

TEST_CASE_METHOD(Building, "in a function, ops with effects are chained in program order") {
  Graph function(budget, Graph::Kind::kFunction);
  const Output handle =
      function.add_parameter({DType::kResource, {}, false, HandleData{DType::kFloat32, {2}}}, "v");
  const Output value{function.add("ReadVariableOp", {handle}, {{"dtype", DType::kFloat32}}), 0};
  const NodeId assign =
      function.add("AssignAddVariableOp", {handle, {function.add("Neg", {value}), 0}});
  CHECK(function.shape(value) == Shape{2});
  CHECK(listing(function, assign) ==
        Strings{"AssignAddVariableOp = AssignAddVariableOp(v, Neg, ^ReadVariableOp)"});
  CHECK(function.last_effect() == assign);
  CHECK(graph_def_text(*function.copy()) == graph_def_text(function));
}

TEST_CASE_METHOD(Building, "a constant is written as TensorFlow writes it") {
  const Output splat =
      graph.add_constant(Tensor::vector<float>(budget, {0.1F, 0.1F}), graph.unique_name("c"), 1);
  CHECK(node_def_text(graph.node(splat)) == R"(name: "c"
op: "Const"
attr {
  key: "dtype"
  value {
    type: DT_FLOAT
  }
}
attr {
  key: "value"
  value {
    tensor {
      dtype: DT_FLOAT
      tensor_shape {
        dim {
          size: 2
        }
      }
      float_val: 0.1
    }
  }
}
)");
  graph.scope().device = "/device:CPU:0";
  graph.scope().colocation = {"loc:@c"};
  for (const DType dtype :
       {DType::kFloat32, DType::kFloat64, DType::kInt8, DType::kInt32, DType::kInt64, DType::kUInt8,
        DType::kUInt32, DType::kUInt64, DType::kBool}) {
    for (const int64_t value : {0, 1, 127, 128, -1})
      constant(cast(budget, Tensor::scalar(budget, value), dtype));
  }
  numbers({});
  numbers(std::vector<int32_t>(300));
  constant(Tensor::from_strings(budget, {2}, {"", "\n\xff"}));
  CHECK(graph_def_bytes(graph) == std::ssize(graph_def_binary(graph)));
}

TEST_CASE_METHOD(Building, "constants that share a buffer reach the 2 GB limit in little memory") {
  const Tensor megabyte = Tensor::zeros(budget, DType::kUInt8, {1 << 20});
  for (int i = 0; i < 2047; ++i) constant(megabyte);
  CHECK_NOTHROW(check_graph_def_size(graph));
  constant(megabyte);
  CHECK(error_of([&] { graph_def_binary(graph); }) ==
        "ValueError: GraphDef cannot be larger than 2GB.");
  CHECK(budget.used() < 2 * megabyte.byte_size());
}
