// Hoisting and fusion give what the graph as written gives.
#include <random>

#include "exec/accelerator.h"
#include "exec/eigen/tile_program.h"
#include "running.h"

using namespace graphloop;
using namespace graphloop::exec;
using namespace graphloop::exec::testing;

namespace {

/// Stands in for a GPU: it runs a fused loop on Eigen, and waits after each turn.
class FakeDevice final : public Accelerator {
 public:
  std::string refusal;
  std::string loss;  ///< If set, each job fails after its first turn.

  Offer offer(const FusedLoop& loop, Budget& budget) override {
    if (!refusal.empty()) return {.reason = refusal};
    return {.job = std::make_unique<Job>(loop, budget, loss)};
  }

 private:
  class Job final : public LoopJob {
   public:
    Job(const FusedLoop& loop, Budget& budget, std::string loss)
        : loop_(loop), budget_(budget), loss_(std::move(loss)), values_(loop.inputs) {}

    Status step(Deadline /*deadline*/) override {
      std::vector<Source> sources;
      sources.reserve(values_.size());
      for (size_t i = 0; i < values_.size(); ++i) {
        sources.push_back({values_[i].bytes(), loop_.turn[i].uniform});
      }
      std::vector<Tensor> next;
      std::vector<std::byte*> targets;
      for (const StepId output : loop_.turn.outputs()) {
        next.emplace_back(budget_, loop_.turn[output].dtype, Shape{loop_.elements});
        targets.push_back(next.back().mutable_bytes());
      }
      program_.run(sources, targets, loop_.elements, scratch_);
      for (size_t i = 0; i < loop_.state_count(); ++i) {
        values_[i] = Tensor(next[i].dtype(), values_[i].shape(), next[i].buffer());
      }
      turns_ += counter_.advance(1);
      CHECK(counter_.finished() == !*next.back().data<bool>());
      return counter_.finished() || !loss_.empty() ? Status::kDone : Status::kWaiting;
    }

    int64_t turns() const override { return turns_; }
    std::string failure() const override { return loss_; }
    std::vector<Tensor> take_state() override { return values_; }

   private:
    const FusedLoop& loop_;
    Budget& budget_;
    std::string loss_;
    std::vector<Tensor> values_;
    TileProgram program_{loop_.turn};
    TileScratch scratch_;
    LoopCounter counter_{loop_};
    int64_t turns_ = 0;
  };
};

struct OnDevice : Running {
  explicit OnDevice(Backend backend = Backend::kWebGpu)
      : Running({.backend = backend, .gpu = std::make_shared<FakeDevice>()}) {}

  FakeDevice& device() const { return static_cast<FakeDevice&>(*runtime.options().gpu); }

  std::string wait_for(const Outputs& fetches) {
    Run run = session.start({.fetches = fetches});
    while (run.step(Deadline::never()) != Status::kDone) {
    }
    std::string values;
    for (const Tensor& result : run.results()) values += text(result);
    return values;
  }

  Outputs doubling() {
    return loop(10, {filled(2, 1)},
                [&](const Outputs& now) { return Outputs{add("AddV2", {now[1], now[1]})}; });
  }
};

/// A loop over two matrices and a scalar, whose body is a random elementwise formula of them.
Outputs random_loop(Running& t, unsigned seed) {
  constexpr std::array kUnary = {"Neg", "Abs", "Relu", "Softsign", "Floor", "Sign"};
  constexpr std::array kBinary = {"AddV2",   "Sub",      "Mul",
                                  "Maximum", "DivNoNan", "SquaredDifference"};
  std::mt19937 random(seed);
  const Output row = t.constant(t.floats({0.5, -1.5, 2}));
  const Output matrix = t.constant(t.floats({2, 3}, {1, -2, 3, 0.25, 5, -6}));
  return t.loop(9, {matrix, matrix, t.number(0.5F)}, [&](const Outputs& now) {
    const Output counter = t.add("Cast", {now[0]}, {{"DstT", DType::kFloat32}});
    Outputs made{now[1], now[2], now[3], row, counter, t.number(0.75F)};
    const auto any = [&] { return made[random() % made.size()]; };
    for (int i = 0; i < 12; ++i) {
      switch (random() % 4) {
        case 0: made.push_back(t.add(kUnary[random() % kUnary.size()], {any()})); break;
        case 1:
          made.push_back(t.add("SelectV2", {t.add("Less", {any(), any()}), any(), any()}));
          break;
        default: made.push_back(t.add(kBinary[random() % kBinary.size()], {any(), any()}));
      }
    }
    const auto bounded = [&](Output a, Output b) {
      return t.add("Softsign", {t.add("Sub", {a, b})});
    };
    return Outputs{bounded(now[2], made.back()), bounded(now[1], any()), bounded(now[3], counter)};
  });
}

}  // namespace

TEST_CASE("random loops agree as written, with fused regions, and fused whole") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    INFO(seed);
    OnDevice written(Backend::kEigen);
    OnDevice regions(Backend::kWasm);
    OnDevice whole;
    const std::string expected = written.wait_for(random_loop(written, seed));
    CHECK(regions.wait_for(random_loop(regions, seed)) == expected);
    CHECK(whole.wait_for(random_loop(whole, seed)) == expected);
    CHECK(written.statistics().fused_regions == 0);
    CHECK(regions.statistics().fused_regions > 0);
    CHECK(whole.statistics().fused_loops == 1);
    CHECK(whole.statistics().loop_turns == 9);
  }
}

TEST_CASE_METHOD(OnDevice, "variables become part of a fused loop's state") {
  const Output level = variable(floats({1, 2}));
  const Outputs last = loop(10, {number(0)}, [&](const Outputs& now) {
    return Outputs{after(add("AssignAdd", {level, add("Abs", {level})}), now[0])};
  });
  CHECK(wait_for({last[0], level}) == "9[1024 2048]");
  CHECK(statistics().fused_loops == 1);
}

TEST_CASE_METHOD(OnDevice, "a loop that the device does not run finishes on the CPU, with a note") {
  Outputs fetches = doubling();
  std::string reason = "no luck";
  SECTION("declined") { device().refusal = reason; }
  SECTION("lost") { device().loss = reason; }
  SECTION("not elementwise") {
    reason = "Cumsum (Cumsum) is not elementwise";
    fetches = loop(10, {filled(2, 1024)}, [&](const Outputs& now) {
      return Outputs{add("Minimum", {now[1], add("Cumsum", {now[1], number(0)})})};
    });
  }
  CHECK(wait_for(fetches) == "[1024 1024]");
  CHECK(wait_for(fetches) == "[1024 1024]");
  CHECK(statistics().fused_loops == 0);
  CHECK(statistics().loop_turns == 20);
  REQUIRE(runtime.notes().size() == 1);
  CHECK(runtime.notes().front().text == cat("This loop ran on the CPU: ", reason, "."));
}

TEST_CASE_METHOD(OnDevice, "an integer division that fails late in a loop still raises its error") {
  const Outputs last = loop(50, {number(0)}, [&](const Outputs& now) {
    return Outputs{add("FloorDiv", {now[1], add("Sub", {now[0], number(40)})})};
  });
  CHECK(error_of([&] { wait_for(last); }) ==
        "InvalidArgumentError: Integer division by zero\n\t [[{{node FloorDiv}}]]");
}

TEST_CASE_METHOD(Running, "a fused region falls back when its inputs turn out to broadcast") {
  const Output x = placeholder();
  const Output y = placeholder();
  const Output result = add("Neg", {add("Mul", {add("Square", {x}), y})});
  for (int i = 0; i < 2; ++i) {
    CHECK(show(result, {{x, floats({1, 2})}, {y, floats({3, 4})}}) == "[-3 -16]");
  }
  CHECK(statistics().fused_regions == 1);
  CHECK(show(result, {{x, scalar(2.0F)}, {y, floats({3, 4})}}) == "[-12 -16]");
  CHECK(show(result, {{x, floats({2, 1}, {1, 2})}, {y, floats({3, 4})}}) == "[[-3 -4] [-12 -16]]");
}

TEST_CASE_METHOD(Running, "what a repeated run computes from constants alone is computed once") {
  const Output x = placeholder();
  const Output result = add("Mul", {x, add("Cumsum", {filled(3, 1), number(0)})});
  for (int i = 0; i < 2; ++i) show(result, {{x, scalar(1.0F)}});
  const int64_t before = statistics().nodes_run;
  CHECK(show(result, {{x, scalar(2.0F)}}) == "[2 4 6]");
  CHECK(statistics().nodes_run == before + 1);
}
