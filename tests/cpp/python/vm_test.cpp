// What the recorded programs cannot show: native code's contract, limits, imports and memory.
#include <catch2/catch_test_macros.hpp>

#include "base/time_limit.h"
#include "python/run.h"
#include "python/syntax/tree.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

using testing::Run;

struct Attempts {
  int count = 0;
};

// Asks one of each kind of question, and returns the answers and how often it has been started.
Value interview(Vm& vm, const Args& args) {
  const auto [subject, items, callback] = args.bind({"subject", "items", "callback"}, 3);
  ++vm.state<Attempts>().count;
  std::vector<Value> answers = to_vector(vm, items);
  answers.push_back(get_attr(vm, subject, "first"));
  answers.push_back(get_attr(vm, subject, "second"));
  answers.push_back(call(vm, callback, {vm.list()}));
  answers.push_back(call(vm, callback, {vm.list()}));
  try {
    call(vm, callback, {});
  } catch (const Raised& raised) {
    answers.push_back(vm.str(type_name(vm, raised.exception)));
  }
  return vm.tuple({vm.list(answers), Value::integer(vm.state<Attempts>().count)});
}

// Pauses, waits, then calls back; gives the callback's result or its exception.
class Errand final : public Task {
 public:
  explicit Errand(Value callback) : callback_(std::move(callback)) {}
  Value resume(Vm& vm, const Value& result) override {
    if (!result.empty()) return result;
    return ++steps_ == 1 ? vm.pause() : steps_ == 2 ? vm.wait() : vm.call_and_resume(callback_, {});
  }
  Value fail(Vm& /*vm*/, const Value& exception) override { return exception; }

 private:
  Value callback_;
  int steps_ = 0;
};

constexpr FunctionSpec kProbeFunctions[] = {
    {"interview", interview},
    {"errand",
     [](Vm& vm, const Args& args) { return vm.start(std::make_unique<Errand>(args[0])); }},
    {"fail", [](Vm& vm, const Args& args) -> Value { throw Error(to_text(vm, args[0]), "why"); }},
};
const ModuleSpec kProbeModule{.name = "probe", .functions = kProbeFunctions};

TEST_CASE("Python code that a native function asks for runs once") {
  Run run;
  run.vm.add_module(kProbeModule);
  CHECK(run(R"(
import probe
class Lazy:
    def __getattr__(self, name):
        print("made", name)
        setattr(self, name, name.upper())
        return name.upper()
ticket = iter(range(9))
print(probe.interview(Lazy(), iter("ab"), callback=lambda fresh: next(ticket)))
)") == "made first\nmade second\n(['a', 'b', 'FIRST', 'SECOND', 0, 1, 'TypeError'], 6)\n");
}

TEST_CASE("A task can pause, wait, and catch what it calls") {
  Run run;
  run.vm.add_module(kProbeModule);
  run.vm.start_main("main.py", "import probe\nprint(probe.errand(lambda: 1 / 0))");
  CHECK(run.vm.step(Deadline::never()) == Status::kPaused);
  CHECK(run.vm.step(Deadline::never()) == Status::kWaiting);
  CHECK(run.vm.step(Deadline::never()) == Status::kDone);
  CHECK(run.output == "division by zero\n");
}

TEST_CASE("A native Error becomes the class of that name") {
  Run run;
  run.vm.add_module(kProbeModule);
  run.vm.define_exception("probe.ProbeError", "LookupError");
  CHECK(run("import probe\ntry: probe.fail('ProbeError')\nexcept LookupError as e: print(type(e), "
            "e)") == "<class 'probe.ProbeError'> why\n");
  CHECK(run("probe.fail('Unheard')") == "RuntimeError: Unheard: why");
  CHECK(run("probe.interview(1, 2, kallback=3)") ==
        "TypeError: interview() got an unexpected keyword argument 'kallback'");
}

TEST_CASE("An endless loop pauses at the deadline and can be stopped") {
  Run run;
  run.vm.start_main("main.py",
                    "def spin():\n  while True: pass\ntry: spin()\nfinally: print('no')");
  for (int i = 0; i < 20; ++i) REQUIRE(run.vm.step(Deadline::after(0)) == Status::kPaused);
  run.vm.abort("time", "too long");
  CHECK(run.vm.step(Deadline::never()) == Status::kDone);
  CHECK(run.vm.failure()->limit == "time");
  CHECK(run.failure_lines() == std::vector{3, 2});
  CHECK(run("print('next')") == "next\n");
}

TEST_CASE("The memory limit cannot be caught") {
  for (const char* greedy :
       {"'x' * 10**12", "[0] * 2**62", "list(range(10**12))", "[*range(10**12)]",
        "s = 'x'\n  while True: s += s", "s = 'x'\n  while True: s = f'{s}{s}'",
        "a = [0]\n  while True: a += a", "d = {}\n  while True: d[len(d)] = 0",
        "s = set()\n  while True: s.add(len(s))",
        "import sys; sys.setrecursionlimit(10**9)\n  f = lambda: f()\n  f()"}) {
    Run run(int64_t{4} << 20);
    INFO(greedy);
    CHECK(run(cat("try:\n  ", greedy, "\nexcept BaseException: print('caught')"))
              .starts_with("LimitError"));
  }
}

TEST_CASE("The nesting limit holds for the program and its modules, and not for the library") {
  const std::string deep = "print(1" + utf8::repeat(" + 1", 1499) + ")";
  Run run(int64_t{64} << 20, {{"deep.py", deep}});
  CHECK(run("import deep") == "SyntaxError: the code is nested too deeply");
  run.vm.options().nesting_limit = kMaxNesting;
  CHECK(run("import deep") == "1500\n");
  run.vm.options().nesting_limit = 10;
  CHECK(run("import re\nprint(re.sub('a+', 'b', 'caa'))") == "cb\n");
}

TEST_CASE("The integer limit is exact, however the integer is made") {
  Run run;
  run.vm.options().integer_bits = 100;
  CHECK(run("import random\ntop = 2**99\nprint(top.bit_length(), 1 / top > 0, 0 << top, (-1)**top, "
            "round(top, -10**9), int('0' * 200 + 'f' * 25, 16) == top - 1 + top)") ==
        "100 True 0 1 0 True\n");
  for (const char* source :
       {"top + top", "-top - top", "top * 2", "3**64", "top**top", "1 << 100", "int('f' * 26, 16)",
        "int(1e40)", "0x10000000000000000000000000", "random.getrandbits(101)"}) {
    INFO(source);
    CHECK(run(source) == "OverflowError: integer too large: graphloop's limit is 100 bits");
  }
  run.vm.options().integer_bits = int64_t{1} << 22;
  CHECK(run("print((1 << 2**21).bit_length())") == "2097153\n");
}

TEST_CASE("With no limit on integers, those on time and memory still hold") {
  for (const auto& [source, limit] : {std::pair("10**10**8", "time"),
                                      {"int('f' * 10**6 * 4, 16)", "time"},
                                      {"(1 << 10**8) // (1 << 10**7)", "time"},
                                      {"hex(1 << 10**8)", "time"},
                                      {"1 << 10**12", "memory"},
                                      {"2**10**12", "memory"}}) {
    INFO(source);
    Run run;
    run.vm.options().integer_bits = int64_t{1} << 53;
    const TimeLimit time_limit(0.2, 0);
    REQUIRE(run(source).starts_with("LimitError"));
    CHECK(run.vm.failure()->limit == limit);
  }
}

TEST_CASE("One quadratic call answers to the time limit") {
  for (const char* source : {"('a' * 10**7).strip('b' * 10**7 + 'a')",
                             "type('All', tuple([type('A', (), {})] * 10**6), {})"}) {
    INFO(source);
    const TimeLimit time_limit(0.2, 0);
    CHECK(Run(int64_t{256} << 20)(source).starts_with("LimitError: the program ran past the time"));
  }
}

TEST_CASE("A program that replaces the library's Python gets only errors") {
  Run run;
  run("import _builtins\n"
      "_builtins.sort = lambda items, key, reverse, native, result: native(1, 2, 3)\n"
      "_builtins.reprs = lambda items: [1]\n"
      "class A: __repr__ = lambda self: 'a'");
  CHECK(run("sorted([], key=len)").starts_with("TypeError"));
  CHECK(run("repr([A()] * 100)").starts_with("TypeError"));
}

TEST_CASE("Deep data and endless recursion never overflow the native stack") {
  Run run;
  CHECK(run("a = b = t = ()\nfor _ in range(50000): a, b, t = [a], [b], (t,)").empty());
  for (const char* source : {"a == b", "hash(t)", "repr(a)", "isinstance(1, t)",
                             "class A:\n  def __getattr__(self, n): return self.other\nA().x",
                             "class B: pass\nB.__call__ = B()\nB()()",
                             "class D: pass\nD.__get__ = D()\nclass E: d = D()\nE().d",
                             "class P: p = property()\nP.p.__init__(lambda s: s.p)\nP().p",
                             "def g(): yield from g()\nlist(g())"}) {
    INFO(source);
    CHECK(run(source).starts_with("RecursionError"));
  }
  CHECK(run("del a, b, t").empty());
}

TEST_CASE("The end of a run frees its cycles") {
  Budget budget;
  {
    Files files(budget);
    Vm vm(budget, files);
    vm.start_main("main.py", R"(
class Node:
    def steps(self): yield self
n = Node(); n.me = n; n.g = n.steps(); next(n.g)
a = [n]; a.append(a)
raise ValueError(a)
)");
    REQUIRE(vm.step(Deadline::never()) == Status::kDone);
    CHECK(vm.failure()->type == "ValueError");
  }
  CHECK(budget.used() == 0);
}

TEST_CASE("A base's constructor cannot make an object of the wrong shape") {
  Run run;
  CHECK(run("class L(list): pass\nobject.__new__(L)") ==
        "TypeError: object.__new__(L) is not safe, use list.__new__()");
  CHECK(run("class X(list, dict): pass") ==
        "TypeError: multiple bases have instance lay-out conflict");
  CHECK(run("list.__add__(1, [])").starts_with("TypeError"));
  CHECK(run("type(iter([]))()") == "TypeError: cannot create 'iterator' instances");
  CHECK(run("int.x = 1") == "TypeError: cannot set 'x' attribute of immutable type 'int'");
}

TEST_CASE("A builtin function stored in a class is not a method") {
  CHECK(Run()("import math\nclass A: f = math.sqrt\nA.g = len\nprint(A().f(4), A().g('ab'))") ==
        "2.0 2\n");
}

TEST_CASE("Long searches call a Python __eq__ once an item") {
  CHECK(Run()(R"(
class Key:
    calls = 0
    def __init__(self, n): self.n = n
    def __hash__(self): return self.n
    def __eq__(self, other):
        Key.calls += 1
        return self.n == other.n
a, b = ([Key(n) for n in range(3000)] for _ in "ab")
print(Key(2999) in a, a == b, len({key for key in a}), Key.calls)
)") == "True True 3000 6000\n");
}

TEST_CASE("A near name is suggested in the report, and not to the program") {
  Run run;
  CHECK(
      run("total = 1\ntry: totl\nexcept NameError as e: print(e)\ntotl") ==
      "name 'totl' is not defined\nNameError: name 'totl' is not defined. Did you mean: 'total'?");
  CHECK(run("[].apend") ==
        "AttributeError: 'list' object has no attribute 'apend'. Did you mean: 'append'?");
  CHECK(run("from math import sqroot, sqrtt")
            .starts_with("ImportError: cannot import name 'sqroot' from 'math'"));
}

TEST_CASE("Sibling modules and packages are imported, and appear in tracebacks") {
  Run run(int64_t{64} << 20,
          {{"net/__init__.py", "from .layers import *\nprint('net')"},
           {"net/layers.py", "from . import sizes\ndef dense(): return sizes.WIDE / 0"},
           {"net/sizes.py", "WIDE = 8"},
           {"bare/tool.py", "NAME = __name__"},
           {"broken.py", "\n\nx = = 1"}});
  CHECK(run("import net.layers as l, bare.tool, net\nprint(bare.tool.NAME, "
            "l.sizes.WIDE)\nnet.dense()") ==
        "net\nbare.tool 8\nZeroDivisionError: division by zero");
  CHECK(run.failure_lines() == std::vector{3, 2});
  CHECK(run.vm.sources()[run.vm.failure()->locations[1].file]->path == "net/layers.py");
  CHECK(run("import broken") == "SyntaxError: invalid syntax");
  CHECK(run.failure_lines() == std::vector{1, 3});
  CHECK(run("import net.absent") == "ModuleNotFoundError: No module named 'net.absent'");
}

TEST_CASE("A file with a print statement divides as Python 2 does") {
  CHECK(Run()("print 7 / 2, 7 / 2.0,\nprint 'on'\nprint") == "3 3.5 on\n\n");
  CHECK(Run()("from __future__ import division\nprint 7 / 2") == "3.5\n");
}

TEST_CASE("Scope errors are found before anything runs") {
  CHECK(Run()("print(1)\ndef f():\n  nonlocal x") ==
        "SyntaxError: no binding for nonlocal 'x' found");
  CHECK(Run()("raise SystemExit").empty());
}

}  // namespace
}  // namespace graphloop::python
