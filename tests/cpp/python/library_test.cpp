// The builtins and standard modules. Conformance programs compare them with CPython; the tests
// here cover exact text, which that comparison is lenient about, and graphloop's own behaviour.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <limits>
#include <map>
#include <string>

#include "python/builtins/bigint.h"
#include "python/builtins/number_text.h"
#include "python/python.h"
#include "python/stdlib/mersenne_twister.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

struct LibraryRun {
  std::string text;  // What it printed, then the type of its failure.
  std::vector<std::string> notes;
  std::map<std::string, std::string> written;
};

LibraryRun run_library(const std::string& source,
                       const std::map<std::string, std::string>& given = {},
                       int64_t megabytes = 64) {
  Budget budget(megabytes << 20);
  Files files(budget, std::make_shared<MemoryFiles>(given));
  LibraryRun run;
  Vm vm(budget, files,
        {.write = [&](Stream, std::string_view text) { run.text += text; }, .virtual_clock = true});
  vm.start_main("main.py", source);
  while (vm.step(Deadline::never()) != Status::kDone) {
  }
  if (vm.failure()) run.text += vm.failure()->type;
  run.notes = vm.notes();
  run.written = files.written();
  return run;
}

std::string shown(const std::string& expression) {
  return run_library(cat("print(", expression, ", end='')")).text;
}

TEST_CASE("floats print with the fewest digits that read back") {
  CHECK(float_repr(0.1 + 0.2) == "0.30000000000000004");
  CHECK(float_repr(1e15) == "1000000000000000.0");
  CHECK(float_repr(1e16) == "1e+16");
  CHECK(float_repr(1e-5) == "1e-05");
  CHECK(float_repr(-0.0) == "-0.0");
  CHECK(float_repr(0x1p-44) == "5.684341886080802e-14");
  CHECK(float_repr(std::numeric_limits<double>::denorm_min()) == "5e-324");
  CHECK(shortest_digits(0.1F).digits == "1");
}

TEST_CASE("format specs pad, group and round") {
  CHECK(format_float(1234.5, "015,.2f") == "0,000,001,234.50");
  CHECK(format_float(-0.04, "z.0f") == "0");
  CHECK(format_float(0.256, "*^9.1%") == "**25.6%**");
  CHECK(format_float(100.0, ".3") == "1e+02");
  CHECK(format_int(255, "#012_b") == "0b0_1111_1111");
  CHECK(format_int(-42, "=6") == "-   42");
  CHECK(shown("'%5s|%-5s|%5.3d|% d' % ('é', 'b', 7, 5)") == "    é|b    |  007| 5");
  CHECK(shown("['ab'.center(5), 'a'.center(4), 'a\\tb'.expandtabs(4)]") ==
        "['  ab ', ' a  ', 'a   b']");
}

TEST_CASE("big division agrees with multiplication") {
  MersenneTwister twister(1);
  // Words of all ones and all zeros are the ones that make a quotient's guess too large.
  const auto draw = [&] {
    std::vector<uint32_t> words(1 + twister.next() % 6);
    for (uint32_t& word : words)
      word = twister.next() % 2 == 0 ? twister.next() : 0 - twister.next() % 2;
    return BigInt::from_words(words, twister.next() % 2 == 0);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const BigInt a = draw();
    const BigInt b = draw();
    if (b.is_zero()) continue;
    const auto [quotient, rest] = BigInt::divmod(a, b);
    REQUIRE(quotient * b + rest == a);
    REQUIRE(rest.abs() < b.abs());
    REQUIRE((rest.is_zero() || rest.is_negative() == b.is_negative()));
    REQUIRE(BigInt::parse(a.to_string(), 10) == a);
  }
}

TEST_CASE("the Mersenne Twister gives the reference sequence") {
  MersenneTwister twister(5489);
  for (int i = 1; i < 10000; ++i) twister.next();
  CHECK(twister.next() == 4123659995U);
}

TEST_CASE("invalid UTF-8 is found") {
  CHECK_FALSE(utf8::find_invalid("aé€😀").has_value());
  for (const char* bad : {"a\x80", "a\xC0\x80", "a\xE2\x82", "a\xED\xA0\x80", "a\xFF"}) {
    CHECK(utf8::find_invalid(bad) == 1);
  }
}

TEST_CASE("builtins refuse what would not fit") {
  CHECK(shown("10 ** 10 ** 10") == "OverflowError");
  CHECK(shown("1 << 10 ** 30") == "OverflowError");
  CHECK(shown("'%1000000000d' % 1") == "ValueError");
  CHECK(shown("'a'.ljust(10 ** 12)") == "LimitError");
  CHECK(shown("bytes(10 ** 12)") == "LimitError");
  CHECK(shown("('a' * 10 ** 6).join(['b'] * 10 ** 4)") == "LimitError");
  CHECK(run_library("print(['a' * 10 ** 5] * 10 ** 4)", {}, 2).text == "LimitError");
  CHECK(run_library("a = []\nfor _ in range(100000): a = [a]\nprint(a)").text == "RecursionError");
  CHECK(shown("eval('1')") == "NotImplementedError");
}

TEST_CASE("odd arguments give what CPython gives") {
  const std::string imports =
      "import collections, copy, datetime, io, json, operator, random, re, time\n"
      "class Slim:\n"
      "  __slots__ = 'a', '__b', 'unset'\n"
      "  def __init__(self): self.a, self.__b = [1], 2\n";
  const std::pair<const char*, const char*> cases[] = {
      {"copy.deepcopy(Slim()).a, copy.copy(Slim())._Slim__b", "[1] 2\n"},
      {"copy.copy(ValueError(1, 2)).args", "(1, 2)\n"},
      {"copy.deepcopy(random.Random(1)).random()", "0.13436424411240122\n"},
      {"isinstance(None, int | str | None), isinstance(1, (str | bytes) | (float | int))",
       "True True\n"},
      {"(1, 2) | None", "TypeError"},
      {"frozenset([1]) | {2: 0}.keys()", "{1, 2}\n"},
      {R"('a\x85b\u2028c\r\nd'.splitlines(), b'a\x1cb'.split())",
       "['a', 'b', 'c', 'd'] [b'a\\x1cb']\n"},
      {"round(1.5, -2**63), operator.index(2**64)", "0.0 18446744073709551616\n"},
      {"datetime.date(2020, 1, 2) - datetime.timedelta(hours=1)", "2020-01-02\n"},
      {"time.strptime('2020-13-02', '%Y-%m-%d')", "ValueError"},
      {"collections.Counter('aab').most_common(-1)", "[]\n"},
      {R"(json.dumps('\x7f'), re.match(r'(?i)(a)\1', 'aA')[0])", "\"\\u007f\" aA\n"},
      {"re.match(b'a', b'a')", "NotImplementedError"},
      {"io.StringIO('abc').readline(2)", "ab\n"},
      {"io.StringIO('abc').seek(-1)", "ValueError"},
  };
  for (const auto& [expression, expected] : cases) {
    CAPTURE(expression);
    CHECK(run_library(cat(imports, "print(", expression, ")")).text == expected);
  }
}

TEST_CASE("a folder can be moved, and a last ** finds files") {
  CHECK(run_library("import glob, os, shutil\n"
                    "os.makedirs('old/empty'), os.makedirs('all')\n"
                    "os.rename('old/', 'new'), shutil.move('new', 'all')\n"
                    "print(sorted(glob.glob('all/**', recursive=True)), os.listdir())",
                    {{"old/in/a.txt", "a"}})
            .text ==
        "['all/', 'all/new', 'all/new/empty', 'all/new/in', 'all/new/in/a.txt'] ['all']\n");
}

TEST_CASE("a constructor's result is charged once") {
  CHECK(run_library("a = bytes(3 * 2**20)", {}, 4).text.empty());
  CHECK(run_library("a = 'a' * 3 * 2**20\nb = str(a)", {}, 8).text.empty());
}

TEST_CASE("Python 2's names work") {
  CHECK(shown("list(xrange(2)), list({1: 2}.iteritems()), {1: 2}.has_key(1)") ==
        "[0, 1] [(1, 2)] True");
  CHECK(shown("reduce(max, [1, 3]), long(2.5), isinstance('', basestring), cmp(1, 2)") ==
        "3 2 True -1");
  CHECK(run_library("from six.moves import xrange, reduce\nprint(reduce(max, xrange(3)))").text ==
        "2\n");
}

TEST_CASE("the virtual clock and unseeded numbers repeat, and sleep only moves the clock") {
  const std::string source =
      "import random, time\n"
      "start = time.time()\n"
      "time.sleep(86400)\n"
      "print(int(time.time() - start), start, random.random())";
  CHECK(run_library(source).text.starts_with("86400 1700000000."));
  CHECK(run_library(source).text == run_library(source).text);
}

TEST_CASE("a program reads the files it was given and writes to memory") {
  const LibraryRun run = run_library(
      "import os\n"
      "here = os.path.dirname(os.path.abspath(__file__))\n"
      "open('out/copy.txt', 'w').write(open(here + '/data.txt').read().upper())\n"
      "open('absent.txt')",
      {{"data.txt", "abc"}});
  CHECK(run.written == std::map<std::string, std::string>{{"out/copy.txt", "ABC"}});
  CHECK(run.text == "FileNotFoundError");
}

TEST_CASE("matplotlib is ignored with one note") {
  const LibraryRun run = run_library(
      "import matplotlib.pyplot as plt\n"
      "from mpl_toolkits.mplot3d import Axes3D\n"
      "figure, (left, right) = plt.subplots(1, 2)\n"
      "line, = left.plot([1])\n"
      "plt.rcParams['font.size'] = 8\n"
      "plt.show()\n"
      "print(len(plt.subplots(2, 3)[1].flatten()))");
  CHECK(run.text == "6\n");
  CHECK(run.notes.size() == 1);
}

TEST_CASE("a native module lists the attributes that it has not loaded yet") {
  CHECK(run_library("from math import *\nprint(factorial(4), sqrt(4))").text == "24 2.0\n");
  CHECK(run_library("import time\ntime.nothing").text == "AttributeError");
}

TEST_CASE("every embedded module can be imported") {
  for (const EmbeddedFile& file : embedded_library()) {
    std::string name(
        file.path.substr(0, file.path.rfind(file.path.ends_with("/__init__.py") ? '/' : '.')));
    std::ranges::replace(name, '/', '.');
    CAPTURE(name);
    CHECK(run_library("import " + name).text.empty());
  }
}

}  // namespace
}  // namespace graphloop::python
