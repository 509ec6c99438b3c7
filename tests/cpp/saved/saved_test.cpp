// The readers' grammar and limits, the series of graphs made to order, and the fuzzer's properties.
#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <iterator>
#include <random>

#include "saved/findings.h"
#include "saved/graphs.h"
#include "saved/properties.h"

namespace graphloop::saved::testing {
namespace {

std::string sample(std::string_view name) {
  std::ifstream file(cat(TESTS_FOLDER, "/saved/", name), std::ios::binary);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

Contents read_whole(std::string_view file) {
  FileReading reading("file", true);
  reading.add(file);
  return reading.finish(true);
}

std::string failure_of(std::string_view file) {
  return read_whole(file).failure.value_or(Failure()).message;
}

/// "op-in-loop 40; large-constant 1".
std::string warnings_of(std::string_view file) {
  const Contents contents = read_whole(file);
  std::vector<std::string> warnings;
  for (const Finding& finding : findings_of(contents, series_of(contents), std::nullopt)) {
    if (finding.is_warning) warnings.push_back(cat(finding.rule.name, " ", finding.turns));
  }
  return join(warnings, "; ");
}

TEST_CASE("every spelling of the text format gives the same graph") {
  const int64_t bytes = read_whole(R"(node { name: "ab" op: "Op" input: "x" input: "y"
                           attr { key: "k" value { list { i: 1 i: 300 } } } })")
                            .graph->bytes;
  CHECK(bytes == 30);
  for (
      const char* text : {
          "node:<name:'a' \"b\",op:'\\x4fp';input:['x','y'] attr{key:'k'value{list{i:[1,0x12c]}}}>",
          "\xef\xbb\xbf# A graph.\r\nnode: [{ name: '\\141b' op: 'Op' device: '' input: 'x' # {\r\n"
          "input: 'y' attr { key: 'k' value { list { i: 01 i: 300 } } } }]",
      }) {
    const Contents contents = read_whole(text);
    REQUIRE(contents.is_whole());
    CHECK(contents.graph->bytes == bytes);
    CHECK(contents.graph->kinds[0].op == "Op");
  }
}

TEST_CASE("damage is reported with its place, and what came before it is kept") {
  const std::string good = node("a", "Const");
  CHECK(failure_of(good + "node { name: 3 }") ==
        "The file is damaged at line 2: the field `name` cannot have this value.");
  CHECK(mentions(failure_of(good + "node { name: 'b\n' }"), "no closing quote"));
  CHECK(mentions(failure_of(good + "node { name: 'b' }"), "node 2 has no op"));
  CHECK(mentions(failure_of(good + "}"), "name is missing"));
  CHECK(read_whole(good + "node { na").graph->node_count() == 1);
  CHECK(mentions(failure_of(sample("chain.pb") + "\x0a\x02\x0a\x7f"), "longer than the `node`"));
  CHECK(mentions(failure_of(sample("events.out.tfevents.1") + std::string(20, 'x')), "checksum"));
}

TEST_CASE("a file that is cut within a field says so") {
  for (const char* name : {"savers.meta", "events.out.tfevents.1", "retraced/saved_model.pb"}) {
    const std::string file = sample(name);
    for (const size_t size : {file.size() / 3, file.size() / 2, file.size() - 1})
      CHECK(mentions(failure_of(file.substr(0, size)), "cut short"));
  }
}

TEST_CASE("nesting and names have limits") {
  std::string deep = "node { op: 'Op' ";
  for (int i = 0; i < 100; ++i) deep += "a { ";
  CHECK(read_whole(deep).failure->limit == "source");
  CHECK(read_whole(node(std::string(kLongestName, 'n'), "Op")).is_whole());
  CHECK(read_whole(node(std::string(kLongestName + 1, 'n'), "Op")).failure->limit == "source");
}

TEST_CASE("a leak is found though other ops come between its turns at random") {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  std::string text = node("v", "VariableV2");
  for (int step = 0; step < 3000; ++step) {
    text += node(cat("Assign_", step, "/value"), "Const");
    text += node(cat("Assign_", step), "Assign", {"v", cat("Assign_", step, "/value")});
    if (random() % 50 == 0) text += node(cat("Mean_", step), "Mean", {"v"});
  }
  const Contents contents = read_whole(text);
  const Series first = series_of(contents).at(0);
  CHECK((first.op == "Assign" && first.form == Form::kRepeated));
  CHECK((first.turns > 2950 && first.turns <= 3000));
}

TEST_CASE("the same ops are a fault on one variable, and none on one variable each") {
  std::string variables;
  std::string on_one;
  std::string on_each;
  for (int i = 0; i < 100; ++i) {
    variables += node(cat("v_", i), "VariableV2");
    on_one += node(cat("Assign_", i), "Assign", {"v_0"});
    on_each += node(cat("Assign_", i), "Assign", {cat("v_", i)});
  }
  CHECK(warnings_of(variables + on_one) == "op-in-loop 100");
  CHECK(warnings_of(variables + on_each).empty());
}

TEST_CASE("the forecast allows for longer names") {
  CHECK(turns_left({.bytes = kGraphDefLimit - 1000, .added = 100, .turns = 10}) == 100);
  CHECK(turns_left({.bytes = kGraphDefLimit + 1, .added = 100, .turns = 10}) == 0);
  CHECK(!turns_left({.bytes = 5, .added = 0, .turns = 10}));
  CHECK(turns_left({500, 500, 10, 20}) < turns_left({500, 500, 10, 0}));
}

TEST_CASE("the fuzzer's properties hold for changed samples and planned graphs") {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(2);
  for (const char* name :
       {"chain.pb", "odd_types.pbtxt", "scatter-20.meta", "events.out.tfevents.1"}) {
    std::string file = sample(name);
    for (int change = 0; change < 10; ++change) {
      CHECK(try_saved(file).empty());
      file[file.size() - 1 - (random() % (file.size() * (change + 1) / 10))] =
          static_cast<char>(random());
    }
  }
  for (int graph = 0; graph < 20; ++graph) {
    std::string choices(30, '\0');
    for (char& choice : choices) choice = static_cast<char>(random());
    CHECK(try_saved(graph_from(choices)).empty());
  }
}

}  // namespace
}  // namespace graphloop::saved::testing
