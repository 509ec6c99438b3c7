// Hosts: loop events, probes, staged regions and the filling of gaps; and attribution.
#include "python/vm/host.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "python/run.h"
#include "python/syntax/tree.h"
#include "python/syntax/utf8.h"
#include "python/vm/attribution.h"

namespace graphloop::python {
namespace {

using testing::Run;

std::string text_at(const Place& place) { return std::string(place.file->source_of(*place.node)); }

// `mark()` describes its origin: "lines | loop line:turn...".
Value mark(Vm& vm, const Args& /*args*/) {
  const Origin origin = vm.origin();
  std::string text;
  for (const Place& place : vm.attribution().stack(origin.site)) text += cat(place.line(), " ");
  text += "|";
  for (const Turn& turn : vm.attribution().turns(origin.turn)) {
    text += cat(" ", vm.attribution().location(turn.loop).line, ":", turn.index);
  }
  return vm.str(text);
}
constexpr FunctionSpec kMark[] = {{"mark", mark}};

// Claims instances of the program's class `Staged`, and hands them to its class `Handler`.
class StagingHost final : public Host {
 public:
  explicit StagingHost(Vm& vm) : vm_(vm) { vm.add_host(*this); }
  bool stages() const override { return true; }
  bool offers_while() const override { return true; }
  bool claims(const Value& value) const override { return type_name(vm_, value) == "Staged"; }
  bool intercepts(const Value& callee) const override {
    return callee.object() == &vm_.type<Range>();
  }
  Value handler() const override { return *vm_.main_module().attributes()->find_name("Handler"); }

 private:
  Vm& vm_;
};

TEST_CASE("An origin names the user frames and the turn of each loop") {
  Run run;
  run.vm.builtins().define(kMark);
  CHECK(run(R"(def layers():
    for n in range(2):
        yield mark()
for epoch in range(2):
    print(list(map(lambda _: mark(), "x")), [m for m in layers()] if epoch else mark())
print(mark())
)") == "['5 5 | 4:0'] 5 | 4:0\n['5 5 | 4:1'] ['5 3 | 4:1 5:0 2:0', '5 3 | 4:1 5:1 2:1']\n6 |\n");
}

TEST_CASE("The turns of a flat loop cost no memory") {
  Run run;
  run.vm.builtins().define(kMark);
  run("for i in range(10): mark()");
  const int64_t before = run.budget.used();
  run("for i in range(5000): last = mark()");
  CHECK(run.budget.used() - before < 5000);
  CHECK(run("print(last)") == "1 | 1:4999\n");
}

TEST_CASE("A watcher hears each loop however it ends, and can cut it short") {
  struct Watcher final : Host {
    bool watches_loops() const override { return true; }
    void loop_entered(Vm& /*vm*/, const LoopEvent& event, const Value& /*iterable*/) override {
      log += cat("<", event.loop.line(), " ");
    }
    bool turn_begins(Vm& vm, const LoopEvent& event) override {
      log += cat(repr(vm, vm.variable("i")), " ");
      return event.turns < 2;
    }
    void loop_left(Vm& /*vm*/, const LoopEvent& event) override { log += cat(event.turns, "> "); }
    std::string log;
  } watcher;
  Run run;
  run.vm.add_host(watcher);
  run(R"(def find():
    for i in range(7, 99):
        return i
for i in range(10**9): pass
find()
try: [1 / i for i in (1, 0)]
except ZeroDivisionError: pass
while True: break
)");
  CHECK(watcher.log == "<4 0 1 2 2> <2 7 1> <6 1 0 2> <8 0 1> ");
}

TEST_CASE("Probes report values until told to skip") {
  struct Prober final : Host {
    bool probes_values() const override { return true; }
    uint32_t probe(Vm& vm, const Place& place, const Value& value) override {
      if (value.is_int()) log += cat(text_at(place), "=", repr(vm, value), "; ");
      return 1;
    }
    std::string log;
  } prober;
  Run run;
  run.vm.add_host(prober);
  run("def f(p): return p\nt = f(1)\nfor i in 5, 6, 7: t += 1");
  CHECK(prober.log == "p=1; p=1; f(1)=1; t=1; i=5; t=1; t += 1=2; i=7; t=3; t += 1=4; ");
}

TEST_CASE("Lowering jumps to flags keeps the meaning of plain code") {
  const std::string source = R"(
class Handler: pass
def search(rows, wanted):
    for r, row in enumerate(rows):
        if not row: continue
        c = 0
        while c < len(row):
            c += 1
            if row[c - 1] < 0: break
            try:
                if row[c - 1] == wanted: return r, c
            except TypeError: pass
            else: print("passed", row[c - 1])
            finally: print("looked")
        else:
            if r > 2: break
            continue
        print("negative")
    else:
        if wanted: return "absent"
    print("fell off")
def sign(n):
    if n < 0: return -1
    elif n == 0: print("zero")
    else: return 1
    break_ = 0 <= n < 1
    return break_
for wanted in 2, 5, 9, 0:
    print(search([[], [1, 2], [-1, 9], [5]][:wanted + 2], wanted), sign(wanted - 2))
)";
  Run staged;
  const StagingHost host(staged.vm);
  const std::string expected = Run()(source);
  CHECK(expected.find("Error") == std::string::npos);
  CHECK(staged(source) == expected);
}

TEST_CASE("The guards of nested loops together answer to the nesting limit") {
  Run run;
  const StagingHost host(run.vm);
  run.vm.options().nesting_limit = 100;
  const std::string outer = "for i in '':\n" + utf8::repeat(" if i: continue\n", 30);
  CHECK(run(outer).empty());
  CHECK(run(outer + " for j in '':\n" + utf8::repeat("  if j: continue\n", 30)) ==
        "RecursionError: the function has too many nested branches to be traced");
}

TEST_CASE("A handler runs both branches in the live frame") {
  Run run;
  const StagingHost host(run.vm);
  CHECK(run(R"(
class Staged: pass
class Handler:
    def if_stmt(test, region):
        before = region.get_state()
        region.body()
        first = region.get_state()
        region.set_state(before)
        region.orelse()
        pairs = zip(first, region.get_state())
        region.set_state([tuple("?" if v is region.undefined else v for v in p) for p in pairs])
        print(region.line, region.names, region.outputs)
    def if_exp(test, region): return region.body(), region.orelse()
    def and_(left, region): return "and", region.body()
    def or_(left, region): return "or", region.body()
    def not_(operand): return "not"
    def call(callee, *args): return callee.__name__
def f(c, box):
    used = 1
    if c:
        used = scratch = fresh = used + 1
        box.n = scratch
    else:
        box.n = 0
    return fresh, box.n
def g(c):
    if c: return "early"
    return "late"
c = Staged()
print(f(c, Staged()), g(c))
print(1 if c else 2, 0 or c or 3, c and 1 and c and 2, (lambda: not c)(), range(c))
)") == "20 ('box.n', 'fresh', 'used') 2\n27 ('do_return', 'retval_') 2\n"
       "((2, '?'), (2, 0)) ('early', 'late')\n"
       "(1, 2) ('or', 3) ('and', ('and', 2)) not range\n");
}

TEST_CASE("A handler runs a loop's parts, or leaves it to the VM") {
  Run run;
  run.vm.builtins().define(kMark);
  const StagingHost host(run.vm);
  CHECK(run(R"(
class Staged: pass
class Handler:
    def for_stmt(iterable, region):
        print(region.names, region.has_test, region.first_call())
        if not region.has_test: return "ab"
        region.body(1), region.body(7)
        print(region.test())
        Handler.stale = region
    def while_stmt(region): return not region.test()
    def loop_test(test, region): return region.turns < 2
def f(c, total=0):
    for x in c:
        set_loop_options(3, most=total)
        total += x
        if x > 5: break
        print(mark())
    for y in c: print(y, mark())
    while c: total += 100
    while not total: pass
    else: return total
set_loop_options = lambda *args, **kwargs: None
print(f(Staged()))
Handler.stale.test()
)") == "('total', 'break_') True ((3,), {'most': 0})\n23 17 |\nFalse\n"
       "() False None\na 23 18 | 18:0\nb 23 18 | 18:1\n208\n"
       "RuntimeError: the region's statement has ended");
}

TEST_CASE("A traceback shows a part in place of its statement") {
  Run run;
  const StagingHost host(run.vm);
  run(R"(class Staged: pass
class Handler:
    def if_stmt(test, region): region.body()
def f(c):
    if c:
        if c:
            1 / 0
f(Staged())
)");
  CHECK(run.failure_lines().front() == 8);
  CHECK(run.failure_lines().back() == 7);
  CHECK(std::ranges::count(run.failure_lines(), 5) + std::ranges::count(run.failure_lines(), 6) ==
        0);
}

TEST_CASE("A host can fill in for names, modules and failed expressions") {
  struct Filler final : Host {
    Value undefined_name(Vm& vm, std::string_view name) override {
      return vm.str(cat("<", name, ">"));
    }
    Value missing_module(Vm& vm, std::string_view name) override {
      return vm.str(cat("[", name, "]"));
    }
    Value failed_expression(Vm& vm, const Place& place, const Value& /*exception*/) override {
      return vm.str(cat("{", text_at(place), "}"));
    }
  } filler;
  Run run;
  run.vm.add_host(filler);
  CHECK(run(R"(
import gym
print(gym, absent, 1 / 0, gym.make(1), sorted([1, "a"]))
gym[0] = first, second = 0
try: 1 / 0
except ZeroDivisionError: print("its own", second)
)") == "[gym] <absent> {1 / 0} {gym.make(1)} {sorted([1, \"a\"])}\nits own {first, second}\n");
}

}  // namespace
}  // namespace graphloop::python
