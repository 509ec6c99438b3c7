// Planning and running: pruning, order, control flow, pausing and memory.
#include "running.h"

using namespace graphloop;
using namespace graphloop::exec;
using namespace graphloop::exec::testing;

TEST_CASE_METHOD(Running, "a run needs only what its fetches depend on") {
  const Output x = placeholder();
  const Output y = placeholder({2});
  const Output twice = add("AddV2", {x, x});
  const Output total = add("AddV2", {twice, y});

  CHECK(show(twice, {{x, floats({1, 2})}}) == "[2 4]");
  CHECK(show(total, {{twice, floats({5, 5})}, {y, floats({1, 2})}}) == "[6 7]");
  CHECK(error_of([&] { show(total, {{x, floats({1, 2})}}); }) ==
        "InvalidArgumentError: You must feed a value for placeholder tensor 'Placeholder_1' with "
        "dtype float and shape [2]\n\t [[{{node Placeholder_1}}]]");
  CHECK(error_of([&] {
          show(total, {{x, floats({1, 2, 3})}, {y, floats({1, 2})}});
        }).starts_with("InvalidArgumentError: Incompatible shapes: [3] vs. [2]"));
}

TEST_CASE_METHOD(Running, "a plan is made once, and stays right as the graph grows") {
  const Output x = placeholder();
  const Output square = add("Square", {x});
  for (int i = 0; i < 5; ++i) {
    CHECK(show(square, {{x, scalar(static_cast<float>(i))}}) == cat(i * i));
    add("Neg", {square});
  }
  CHECK(statistics().runs == 5);
  CHECK(statistics().plans == 1);
}

TEST_CASE_METHOD(Running, "a deep chain pauses, in planning too, and holds three tensors") {
  Output level = filled(10, 1);
  const Output factor = filled(10, -1);
  for (int i = 0; i < 100'001; ++i) level = add("Mul", {level, factor});

  Run run = session.start({.fetches = {&level, 1}});
  int pauses_while_planning = 0;
  int pauses_while_running = 0;
  while (run.step(Deadline::after(0)) != Status::kDone) {
    ++(statistics().nodes_run == 0 ? pauses_while_planning : pauses_while_running);
  }
  CHECK(pauses_while_planning > 10);
  CHECK(pauses_while_running > 10);
  CHECK(run.results().front().double_at(9) == -1);
  CHECK(statistics().tensor_peak_bytes == 3 * 40);
}

TEST_CASE("the peak is that of the graph as written, on every backend") {
  const auto peak_in_tensors = [](Backend backend, std::string_view op) {
    Running t({.backend = backend});
    const Output x = t.placeholder({1000});
    Outputs terms;
    for (int i = 0; i < 20; ++i)
      terms.push_back(t.add("Mul", {x, t.number(static_cast<float>(i))}));
    Output total = terms.front();
    if (op == "AddV2") {
      for (size_t i = 1; i < terms.size(); ++i) total = t.add(op, {total, terms[i]});
    } else {
      const Attrs attrs = op == "AddN" ? Attrs{} : Attrs{{"shape", Shape{1000}}};
      total = {t.graph->add(graph::op_def(op), terms, attrs, t.graph->unique_name(op)), 0};
    }
    for (int run = 0; run < 3; ++run) {
      CHECK(t.run({total}, {{x, t.floats(std::vector<float>(1000, 1))}})[0].double_at(7) == 190);
    }
    return t.statistics().tensor_peak_bytes / 4000;
  };
  for (const Backend backend : {Backend::kEigen, Backend::kWasm}) {
    CHECK(peak_in_tensors(backend, "AddN") == 21);
    CHECK(peak_in_tensors(backend, "AddV2") == 3);
    CHECK(peak_in_tensors(backend, "AccumulateNV2") == 2);
  }
}

TEST_CASE("the timeline is that of the run that held the most") {
  Running t({.record_timeline = true});
  const Output first = t.filled(100, 1);
  const Output second = t.add("Neg", {t.add("Reshape", {first, t.constant(t.ints({10, 10}))})});
  t.run({t.add("Abs", {second})});
  t.run({t.filled(3, 1)});
  std::string listing;
  for (const TensorLifetime& tensor : t.runtime.timeline()) {
    listing += cat(tensor.node, " ", tensor.bytes, " ", tensor.made, "-", tensor.freed, "; ");
  }
  CHECK(listing == "Fill 400 0-2; Neg 400 2-3; Abs 400 3-3; ");
}

TEST_CASE_METHOD(Running, "races on a 1.x variable come out as they do in TensorFlow") {
  const Output v = variable(scalar(1.0F));
  const Output read = add("Identity", {v});
  const Output step = add("AssignAdd", {v, number(1.0F)});
  const Output loss = add("Square", {read});

  const std::vector<Tensor> values = run({step, loss, read});
  CHECK(text(values[1]) == "1");
  CHECK(text(values[2]) == "2");
  CHECK(show(add("Square", {after(step, read)})) == "9");
  // What was fetched is a snapshot.
  CHECK(text(values[0]) == "2");
  CHECK(text(session.variables().front().value) == "3");

  Session other(runtime, graph);
  CHECK(
      error_of([&] {
        other.start({.fetches = {&read, 1}}).finish();
      }).starts_with("FailedPreconditionError: Attempting to use uninitialized value VariableV2"));
}

TEST_CASE_METHOD(Running, "a 1.x loop runs only the variables and assigns that are needed") {
  const Output used = variable(scalar(0));
  const Output skipped = variable(scalar(0));
  const Outputs last = loop(40, {number(0), placeholder({})}, [&](const Outputs& now) {
    add("AssignAdd", {skipped, number(1)});
    const Output before = add("Neg", {used});
    return Outputs{after(add("AssignAdd", {used, now[0]}), before), add("Neg", {now[2]})};
  });
  CHECK(show(last[0]) == "-741");
  CHECK(show(used) == "780");
  CHECK(show(skipped) == "0");
  CHECK(statistics().loop_turns == 40);
  CHECK(error_of([&] { show(last[1]); }).starts_with("InvalidArgumentError: You must feed"));
}

TEST_CASE_METHOD(Running, "loops and conds nest") {
  const Output count = variable(scalar(0));
  const Outputs last = loop(6, {number(0)}, [&](const Outputs& outer) {
    graph::begin_cond(*graph, add("Equal", {add("FloorMod", {outer[0], number(2)}), number(0)}));
    const Outputs inner = loop(5, {outer[1]}, [&](const Outputs& now) {
      return Outputs{add("AddV2", {now[1], add("Mul", {outer[0], now[0]})})};
    });
    const Outputs if_even = graph::begin_else(*graph, inner);
    const Output if_odd = after(add("AssignAdd", {count, number(1)}), outer[1]);
    return graph::end_cond(*graph, if_even, std::array{if_odd});
  });
  CHECK(show(last[0]) == "60");
  CHECK(show(count) == "3");
}

TEST_CASE("a loop's turn allocates no tensor") {
  for (const Backend backend : {Backend::kEigen, Backend::kWasm}) {
    Running t({.backend = backend});
    const Output weights = t.constant(t.floats({2, 2}, {0, 1, 1, 0}));
    const Outputs last = t.loop(20'000, {weights}, [&](const Outputs& now) {
      return Outputs{t.add("Abs", {t.add("Neg", {t.add("MatMul", {now[1], weights})})})};
    });
    Run run = t.session.start({.fetches = last});
    std::vector<int64_t> held;
    while (run.step(Deadline::after(0)) != Status::kDone) held.push_back(t.budget.used());
    REQUIRE(held.size() > 10);
    CHECK(std::ranges::max(held) == held[5]);
    CHECK(held.back() == held[5]);
  }
}

TEST_CASE_METHOD(Running, "a function's effects run in order, whether or not they are needed") {
  auto body = std::make_shared<graph::Graph>(budget, graph::Graph::Kind::kFunction);
  const graph::HandleData held{DType::kFloat32, {}};
  const Output handle = body->add_parameter({DType::kResource, {}, false, held}, "v");
  const Output x = body->add_parameter({DType::kFloat32, {}}, "x");
  const Output before{body->add("ReadVariableOp", {handle}, {{"dtype", DType::kFloat32}}), 0};
  body->add("AssignAddVariableOp", {handle, x});
  body->add("AssignAddVariableOp", {handle, before});
  const auto function =
      std::make_shared<const graph::Function>(graph::Function{"f", body, {handle, x}, {before}});

  const std::array arguments{make_variable(runtime, "v", scalar(1.0F)), scalar(10.0F)};
  Session& eager = runtime.eager_session();
  CHECK(text(eager.call(function, arguments).finish().front()) == "1");
  CHECK(text(eager.call(function, arguments).finish().front()) == "12");
  CHECK(text(eager.call(function, arguments, /*dry=*/true).finish().front()) == "34");
  CHECK(text(variable_of(arguments[0])->value()) == "34");
}

TEST_CASE("a dry run leaves no trace") {
  std::string written;
  Running t({.write = [&](Stream /*stream*/, std::string_view text) { written += text; }});
  const Output v = t.variable(t.floats({1, 2}));
  const Output noise =
      t.add("RandomUniform", {t.constant(t.ints({2}))}, {{"dtype", DType::kFloat32}});
  const Output step = t.add("Print", {t.add("AssignAdd", {v, noise}), t.number(7)});

  const int64_t nodes_run = t.statistics().nodes_run;
  const Tensor tried = t.session.start({.fetches = {&step, 1}, .dry = true}).finish().front();
  CHECK(t.statistics().nodes_run == nodes_run);
  CHECK(written.empty());
  CHECK(t.show(v) == "[1 2]");
  CHECK(t.show(step) == text(tried));
  CHECK(written == "[7]\n");
}

TEST_CASE("a random op keeps its values when it moves into a loop") {
  const auto draw = [](Running& t) {
    t.graph->scope().origin.site = 7;
    return t.add("RandomStandardNormal", {t.constant(t.ints({3}))}, {{"dtype", DType::kFloat32}});
  };
  Running unrolled;
  Output total = unrolled.filled(3, 0);
  for (int i = 0; i < 4; ++i) total = unrolled.add("Sub", {total, draw(unrolled)});
  Running rolled;
  const Outputs last = rolled.loop(4, {rolled.filled(3, 0)}, [&](const Outputs& now) {
    return Outputs{rolled.add("Sub", {now[1], draw(rolled)})};
  });
  const std::string first = unrolled.show(total);
  CHECK(rolled.show(last[0]) == first);
  CHECK(unrolled.show(total) != first);
}

TEST_CASE("constants, fills and feeds are perturbed alike") {
  Running t({.perturb = [](double value, int64_t index, const Shape& shape) {
    return shape.is_scalar() ? value : value + static_cast<double>(index);
  }});
  const Output x = t.placeholder();
  CHECK(t.show(t.constant(t.floats({1, 1}))) == "[1 2]");
  CHECK(t.show(t.filled(2, 1)) == "[1 2]");
  CHECK(t.show(x, {{x, t.floats({1, 1})}}) == "[1 2]");
  CHECK(t.show(t.constant(t.ints({1, 1}))) == "[1 1]");
}

TEST_CASE_METHOD(Running, "a tensor past the budget is refused, and the next run works") {
  const Output huge = add("Fill", {constant(ints({1'000'000, 1'000'000})), number(1.0F)});
  CHECK_THROWS_AS(show(huge), LimitError);
  CHECK(show(filled(2, 3)) == "[3 3]");
}
