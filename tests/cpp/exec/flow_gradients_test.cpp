// The gradients of loops, conds and calls, nested in each other, against finite differences.
#include <array>

#include "gradient_check.h"
#include "graph/control_flow.h"

using namespace graphloop;
using namespace graphloop::graph;
using namespace graphloop::graph::testing;

namespace {

/// Of (counter, carried, invariant) in a loop, and of (counter, x, y) elsewhere.
using Body = std::function<Value(X)>;

/// Builds control flow from 1.x nodes, or from functions.
struct Flow {
  bool functional;

  Value loop(X x, int64_t turns, const Body& body) const {
    Graph& graph = graph_of(x[1]);
    const std::array initial{one_int(x, 0).use(), x[1].use()};
    const auto more = [=](X v) { return Values{op("Less", {v[0], one_int(v, turns)})}; };
    const auto next = [&](X v) { return Values{1 + v[0], body(v)}; };
    if (functional) {
      const Values start{in(x[1], initial[0]), x[1], x[2]};
      return in(x[1], {add_while(graph, initial, trace(start, 2, more), trace(start, 2, next),
                                 graph.unique_name("while")),
                       1});
    }
    const Values counter{in(x[1], begin_loop(graph, initial)[0])};
    const std::vector<Output> current = begin_loop_body(graph, more(counter)[0].use());
    const Values results = next({in(x[1], current[0]), in(x[1], current[1]), x[2]});
    return in(x[1], end_loop(graph, std::array{results[0].use(), results[1].use()})[1]);
  }

  /// Takes `if_odd` if the counter is.
  Value branch(X x, const Body& if_odd, const Body& if_even) const {
    Graph& graph = graph_of(x[1]);
    const Output odd = op("Equal", {x[0] % one_int(x, 2), one_int(x, 1)}).use();
    if (functional) {
      return in(
          x[1],
          {add_if(graph, odd, trace(x, if_odd), trace(x, if_even), graph.unique_name("cond")), 0});
    }
    begin_cond(graph, odd);
    const std::vector<Output> if_true = begin_else(graph, std::array{if_odd(x).use()});
    return in(x[1], end_cond(graph, if_true, std::array{if_even(x).use()})[0]);
  }

  static Value call(X x, const Body& body) {
    const FunctionPtr callee =
        to_function(trace(x, x.size(), [&](X v) { return Values{body(v)}; }));
    return in(
        x[1],
        {add_call(graph_of(x[1]), callee, std::array{x[0].use(), x[1].use(), x[2].use()}), 0});
  }

  static Trace trace(X x, const Body& body) {
    return trace(x, 0, [&](X v) { return Values{body(v)}; });
  }

  /// The first of `x` are parameters, and the rest captured.
  static Trace trace(X x, size_t parameters, const std::function<Values(X)>& body) {
    Graph& outer = graph_of(x[1]);
    Trace trace{
        "f", std::make_shared<Graph>(outer.budget(), Graph::Kind::kFunction, &outer), {}, {}};
    Emitter emitter(*trace.graph, *trace.graph);
    Values inner;
    for (const Value value : x) {
      const bool is_parameter = inner.size() < parameters;
      const Output tensor = is_parameter ? trace.graph->add_parameter(value.type(), "x")
                                         : trace.graph->capture(outer, value.use());
      if (is_parameter) trace.parameters.push_back(tensor);
      inner.push_back(Value::backward(emitter, tensor));
    }
    for (const Value result : body(inner)) trace.results.push_back(result.use());
    return trace;
  }
};

std::vector<GradientCase> control_flow_cases(Flow flow) {
  const Body step = [](X v) { return op("Tanh", {(v[1] * v[2]) + cast_to(v[0], v[1].dtype())}); };
  const Body ignore_y = [](X v) { return op("Sin", {v[1] * v[1]}); };
  const Body branching = [=](X v) { return flow.branch(v, step, ignore_y); };
  const Body looping = [=](X v) { return flow.loop(v, 3, step); };
  const Body calling = [=](X v) { return Flow::call(v, branching); };
  std::vector<std::pair<std::string, Body>> bodies{
      {"a loop", looping},
      {"a loop of no turns", [=](X v) { return flow.loop(v, 0, step); }},
      {"a loop that forgets",
       [=](X v) { return flow.loop(v, 2, [](X w) { return w[2] * w[2]; }); }},
      {"a loop in a loop", [=](X v) { return flow.loop(v, 2, looping); }},
      {"a cond", branching},
      {"the other branch", [=](X v) { return flow.branch(v, ignore_y, step); }},
      {"a cond in a cond", [=](X v) { return flow.branch(v, branching, step); }},
      {"a cond in a loop", [=](X v) { return flow.loop(v, 4, branching); }},
      {"a loop in a cond in a loop",
       [=](X v) {
         return flow.loop(v, 4, [=](X w) { return flow.branch(w, looping, ignore_y); });
       }},
      {"the slope of a cond", [=](X v) { return slope_of(branching(v), v[1]); }},
      {"a slope taken within a loop",
       [=](X v) { return flow.loop(v, 2, [=](X w) { return slope_of(step(w), w[2]); }); }},
  };
  if (flow.functional) {
    bodies.emplace_back("a call", calling);
    bodies.emplace_back("a call in a loop", [=](X v) { return flow.loop(v, 3, calling); });
    bodies.emplace_back("a loop in a call", [=](X v) { return Flow::call(v, looping); });
    bodies.emplace_back("the slope of a call", [=](X v) { return slope_of(calling(v), v[1]); });
    bodies.emplace_back("the slope of a loop", [=](X v) { return slope_of(looping(v), v[2]); });
  }
  std::vector<GradientCase> cases;
  cases.reserve(bodies.size());
  for (const auto& [name, body] : bodies) {
    cases.push_back({name, {{2}, {2}}, [body](X x) { return body({one_int(x, 1), x[0], x[1]}); }});
  }
  return cases;
}

}  // namespace

TEST_CASE("the gradients of loops, conds and calls agree with finite differences") {
  for (const bool functional : {false, true}) {
    for (const GradientCase& test : control_flow_cases({functional})) {
      for (const exec::Backend backend : {exec::Backend::kEigen, exec::Backend::kWasm}) {
        for (const bool static_shapes : {true, false}) {
          CAPTURE(test.op, functional, exec::backend_name(backend), static_shapes);
          CHECK_NOTHROW(GradientCheck(test, static_shapes, backend).run());
        }
      }
    }
  }
}
