// The parser's trees and faults, and the analyses of names over them.
#include <catch2/catch_test_macros.hpp>

#include "base/error.h"
#include "base/text.h"
#include "python/syntax/names.h"
#include "python/syntax/packed.h"
#include "python/syntax/tree.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

// The first statement's tree, or the fault with its line.
std::string parsed(const std::string& source, int nesting = kDefaultNesting) {
  const auto file = parse("test.py", source, nesting);
  if (file->root != nullptr) return dump((*file->root)[0][0]);
  return cat(file->fault.line, " ", file->fault.type, ": ", file->fault.message);
}

std::string spaced(const NameSet& names) {
  return join(std::vector(names.begin(), names.end()), " ");
}

TEST_CASE("A packed tree is the same but for docstrings and annotations") {
  const auto tree = [](const std::string& source) { return parse("test.py", source); };
  const std::string body = "\n  return -a[:b] <= f'{é!r}' < '' and (b'\\0', {**c}, 1.5 // 2)";
  const auto full = tree("def f(a: int, *, b: str = 'x'):\n  'Says why.'" + body);
  CHECK(dump(*unpack("test.py", pack(*full->root))->root) ==
        dump(*tree("def f(a, *, b='x'):" + body)->root));
  CHECK_THROWS_AS(pack(*tree("x = b'\\xff'")->root), Error);
}

TEST_CASE("Expressions group as Python groups them") {
  CHECK(parsed("a = a * b + c") == "(Assign a (Binary+ (Binary* a b) c))");
  CHECK(parsed("a & b ^ c & d") == "(Expression (Binary^ (Binary& a b) (Binary& c d)))");
  CHECK(parsed("a or b or c and not d") == "(Expression (Or a b (And c (Not d))))");
  CHECK(parsed("x = *a.b(), *(c or d)") ==
        "(Assign x (Tuple (Starred (Call (Attribute b a))) (Starred (Or c d))))");
  CHECK(parsed("(x := a if b else c)") == "(Expression (Named x (Conditional b a c)))");
  CHECK(parsed("type(x).y = 1") == "(Assign (Attribute y (Call type x)) 1)");
  CHECK(parsed("type if a else b") == parsed("(type if a else b)"));
  CHECK(parsed("type") == parsed("(type)"));
}

TEST_CASE("Python 2's statements are understood") {
  CHECK(parsed("print 'a', b") == "(Print - 'a' b)");
  CHECK(parsed("print >>f, 10L") == "(Print f 10)");
  CHECK(parsed("raise E, 'why'") == "(Raise (Call E 'why') -)");
  CHECK(parsed("try: pass\nexcept E, e: pass") ==
        "(Try (Block (Pass)) - - (Except E e (Block (Pass))))");
}

TEST_CASE("Ranges are in bytes of the original text") {
  const auto file =
      parse("test.py", "s = 'é'  # ü\r\nfor i in r:\r\n\tf(i,\r\n  s)  # end\r\n\r\nz = 1");
  const Node& loop = (*file->root)[0][1];
  CHECK(file->source_of(loop) == "for i in r:\r\n\tf(i,\r\n  s)");
  CHECK(loop.line == 2);
  CHECK(loop.end_line == 4);
  CHECK(file->source_of(loop[2][0][0][2]) == "s");
  CHECK(loop[2][0].parent == &loop[2]);
}

TEST_CASE("Variants of a letter are one name, and keep their own ranges") {
  CHECK(parsed("f(µ, ϵ, ϕ, ℓ, ℝ, xᵢ, Ｗ＿１, 𝑥𝟐, 𝐙, 𝜃, 𝛀, 𝟉, \u2126)") ==
        parsed("f(μ, ε, φ, l, R, xi, W_1, x2, Z, θ, Ω, π, Ω)"));
  CHECK(parsed("def ℓ(µ: 'µ', *ϕ):\n import ℓ.ℓ as ϵ\n ℓ.µ(ϵ='µ')") ==
        parsed("def l(μ: 'µ', *φ):\n import l.l as ε\n l.μ(ε='µ')"));
  CHECK(parsed("é = 变量") == "(Assign é 变量)");
  const auto file = parse("test.py", "𝑥 = ℓ.µ");
  CHECK(file->source_of((*file->root)[0][0][0]) == "𝑥");
  CHECK(file->source_of((*file->root)[0][0][1]) == "ℓ.µ");
}

TEST_CASE("Bad syntax is named with its line") {
  const std::pair<const char*, const char*> cases[] = {
      {"a = 1\n  b = 2", "2 IndentationError: unexpected indent"},
      {"if a:\nb", "2 IndentationError: expected an indented block after 'if' statement on line 1"},
      {"def f():\n",
       "1 IndentationError: expected an indented block after function definition on line 1"},
      {"if a:\n    b\n  c",
       "3 IndentationError: unindent does not match any outer indentation level"},
      {"if a:\n\tb\n        c", "3 TabError: inconsistent use of tabs and spaces in indentation"},
      {"a\nfor i in r\n    b", "2 SyntaxError: expected ':'"},
      {"def f():\n    a = 1\n    b = = 2\n    return b", "3 SyntaxError: invalid syntax"},
      {"a = 1 +\nb", "1 SyntaxError: invalid syntax"},
      {"a\nelse:\n    b", "2 SyntaxError: invalid syntax"},
      {"a\n// comment", "2 SyntaxError: invalid syntax"},
      {"a = b as c", "1 SyntaxError: invalid syntax"},
      {"a\nf(1,\n2", "2 SyntaxError: '(' was never closed"},
      {"f(1]", "1 SyntaxError: closing parenthesis ']' does not match opening parenthesis '('"},
      {"a\nb = 'c\nd", "2 SyntaxError: unterminated string literal (detected at line 2)"},
      {"a = “b”", "1 SyntaxError: invalid character '“' (U+201C)"},
      {"with a as f(): pass", "1 SyntaxError: cannot assign to function call"},
      {"f(a=1, 2)", "1 SyntaxError: positional argument follows keyword argument"},
      {"def f(a=1, b): pass",
       "1 SyntaxError: parameter without a default follows parameter with a default"},
      {"while a:\n  def f(): break", "2 SyntaxError: 'break' outside loop"},
      {"class A:\n  return", "2 SyntaxError: 'return' outside function"},
      {"a = *b", "1 SyntaxError: can't use starred expression here"},
      {"try: a\nb", "1 SyntaxError: expected 'except' or 'finally' block"},
      {"type X = int", "1 SyntaxError: the 'type' statement is not supported"},
      {"a\ntype X[T] = list[T]", "2 SyntaxError: the 'type' statement is not supported"},
      {"async def f(): pass", "1 SyntaxError: 'async' and 'await' are not supported"},
  };
  for (const auto& [source, fault] : cases) CHECK(parsed(source) == fault);
}

TEST_CASE("Nesting is limited") {
  CHECK(parsed(utf8::repeat("(", 5000)) == "1 SyntaxError: too many nested parentheses");
  for (const std::string& source :
       {utf8::repeat("-", 5000) + "1", "1" + utf8::repeat(" + 1", 5000),
        "1" + utf8::repeat(" & 1", 5000), "a" + utf8::repeat(".b", 5000),
        "if a: b\n" + utf8::repeat("elif a: b\n", 1000),
        "with a" + utf8::repeat(", a", 5000) + ": b",
        "[a" + utf8::repeat(" for a in b", 5000) + "]"}) {
    CHECK(parsed(source).ends_with("SyntaxError: the code is nested too deeply"));
  }
}

TEST_CASE("Brackets get a fifth of the nesting limit, and indentation a tenth") {
  const auto bracketed = [](int levels) {
    return utf8::repeat("(", levels) + "1" + utf8::repeat(")", levels);
  };
  const auto indented = [](int levels) {
    std::string source;
    for (int level = 0; level < levels; ++level) source += "if 1:\n" + utf8::repeat(" ", level + 1);
    return source + "pass";
  };
  for (const int nesting : {50, kDefaultNesting, 1500}) {
    CAPTURE(nesting);
    CHECK(parsed(bracketed(nesting / 5), nesting) == "(Expression 1)");
    CHECK(parsed(bracketed(nesting / 5 + 1), nesting).ends_with("too many nested parentheses"));
    CHECK(parsed(indented(nesting / 10), nesting).starts_with("(If"));
    CHECK(parsed(indented(nesting / 10 + 1), nesting).ends_with("too many levels of indentation"));
    CHECK(parsed(utf8::repeat("-", nesting - 3) + "1", nesting).starts_with("(Expression"));
    CHECK(parsed(utf8::repeat("-", nesting - 2) + "1", nesting).ends_with("nested too deeply"));
  }
}

TEST_CASE("A statement's names leave out those of inner scopes") {
  const auto file =
      parse("test.py",
            "for i, (j, *k) in r:\n  self.n[i] += sum(x * w for x in x)\n  g = lambda p: p + q");
  const NameUse use = names_in((*file->root)[0][0]);
  CHECK(spaced(use.read) == "i q r self sum w x");
  CHECK(spaced(use.assigned) == "g i j k");
  REQUIRE(use.assigned_paths.size() == 1);
  CHECK(path_of(*use.assigned_paths[0]) == "self.n[i]");
}

TEST_CASE("Liveness follows loops, jumps, handlers and closures") {
  const auto file = parse("test.py", R"(
def peek(): return seen
for i in r:
    t = carried
    if t: break
    carried = t + i
    seen = dead = last = 0
try:
    spare = risky
except E:
    spare
last
)");
  const Node& body = (*file->root)[0];
  const Liveness live(*file->root);
  CHECK(spaced(live.before(body[1])) == "E carried last r risky seen spare");
  CHECK(spaced(live.before(body[1][2])) == "E carried i last risky seen spare");
  CHECK(spaced(live.after(body[1])) == "E last risky seen spare");
  CHECK(spaced(live.after(body[2])) == "last seen");
}

}  // namespace
}  // namespace graphloop::python
