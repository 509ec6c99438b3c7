// Cleaning pasted text, and taking edits back to it.
#include "api/pasted.h"

#include <catch2/catch_test_macros.hpp>

#include "api/positions.h"
#include "base/json.h"

using namespace graphloop;

namespace {

std::string plain_of(std::string given) { return api::PastedSource(std::move(given)).plain(); }

/// Replaces `old` in the plain text, and gives what that makes of the text as given.
std::string edited(std::string given, std::string_view old, std::string text) {
  const api::PastedSource source(std::move(given));
  const auto begin = static_cast<uint32_t>(source.plain().find(old));
  const advice::Edit edit{begin, begin + static_cast<uint32_t>(old.size()), std::move(text)};
  const std::array edits = {source.given_edit(edit)};
  return advice::apply_edits(source.given(), edits);
}

}  // namespace

TEST_CASE("wrapping is removed, and lines keep their numbers") {
  CHECK(plain_of("\xEF\xBB\xBFx = 1\r\ny = 2\r\n") == "x = 1\ny = 2\n");
  CHECK(plain_of("x = 1\ry = 2") == "x = 1\ny = 2");
  CHECK(plain_of("    if x:\n        y\n\n  # note\n    z\n") == "if x:\n    y\n\n  # note\nz\n");
  CHECK(plain_of("It's slow:\n```python\nx = 1\n```\nWhy?") == "\n\nx = 1\n\n");
  CHECK(plain_of("x = 1\n```\n") == "x = 1\n\n");
  CHECK(plain_of(">>> if x:\n...     y\n...\n3\n>>> z") == "if x:\n    y\n\n\nz");
  CHECK(plain_of("In [1]: if x:\n   ...:     y\nOut[1]: 3\n") == "if x:\n    y\n\n");
  CHECK(plain_of("In [ ]:\nx = 1\nOut[1]:\n1\nIn [2]:\ny") == "\nx = 1\n\n\n\ny");
  CHECK(plain_of("if x:\n\u00A0\u00A0y\u200B = '\u00A0'") == "if x:\n  y = '\u00A0'");
  CHECK(plain_of("%time x = 1\nif x:\n  !ls") == "x = 1\nif x:\n  pass  # !ls");
}

TEST_CASE("Python that only looks wrapped is left alone") {
  for (const char* source : {"'''\n```\n>>> x\n%d\n'''\n", "x = ('%d'\n  %n)\n", "x = 1 \\\n  %n\n",
                             "  x = 1\ny = 2\n", "", "\n", "%", "'"}) {
    CHECK(plain_of(source) == source);
  }
}

TEST_CASE("tracebacks that never reach an exception take linear time") {
  std::string text;
  for (int i = 0; i < 20'000; ++i) text += "Traceback (most recent call last):\nx = 1\n";
  CHECK(api::PastedSource(text).messages().size() == 20'000);
}

TEST_CASE("an edit takes on the line ends and the margin of the text as given") {
  CHECK(edited("a\r\nb\r\nc\r\n", "b\n", "x\ny\n") == "a\r\nx\r\ny\r\nc\r\n");
  CHECK(edited("  a\n  b\n  c\n", "b", "x\n\ny") == "  a\n  x\n\n  y\n  c\n");
  CHECK(edited("  a\n  b\n  c\n", "b\n", "") == "  a\n  c\n");
  CHECK(edited("  a\n  b\n", "b\n", "x\ny\n") == "  a\n  x\n  y\n");
  CHECK(edited("  a\n  b\n", "b", "\nx\n") == "  a\n\n  x\n\n");
  CHECK(edited(">>> a\n>>> b\n", "b", "x\ny") == ">>> a\n>>> x\n... y\n");
  CHECK(edited("\t>>> a\n\t>>> b\n", "b", "x\ny") == "\t>>> a\n\t>>> x\n\t... y\n");
  CHECK(edited("if\u00A0a: b", "b", "x") == "if\u00A0a: x");
}

TEST_CASE("positions count UTF-16 units") {
  const std::string text = "é\r\n😀x";
  const api::Position x = api::Positions(text).at(8);
  CHECK(x.line == 2);
  CHECK(x.column == 3);
  CHECK(x.offset == 5);
}

TEST_CASE("JSON stays well formed whatever the bytes") {
  Json json;
  json.object([&] {
    json.field("text", "\"é\\\x01\xFF\xED\xA0\x80:");
    json.key("list").values(std::array{0.5, std::numeric_limits<double>::infinity()});
  });
  CHECK(json.take() == R"({"text":"\"é\\\u0001\ufffd\ufffd\ufffd\ufffd:","list":[0.5,null]})");
}
