// This suite is linked with the rules alone: no VM, graph or executor.
#include "advice/profile/record.h"

#include <catch2/catch_test_macros.hpp>

#include "advice/rule.h"
#include "base/error.h"

namespace graphloop::advice {
namespace {

std::string profile_with(std::string_view places, std::string_view growth) {
  return cat(R"({"files": [{"path": "job.py", "text": "import tensorflow as tf\n)",
             R"(x = tf.ones([4])\nfor step in range(500):\n    x = x * x\n"}], "places": )", places,
             R"(, "graphs": [{"name": "graph"}], "growth": [)", growth, "]}");
}

constexpr std::string_view kPlaces = R"([[0, 4, "Binary", 0], [0, 3, "For", 0]])";
constexpr std::string_view kGrowth = R"({"stack": [0], "graph": 0, "nodes": 500, "bytes": 20000,
    "turns": 500, "rounds": 1, "later": "ignored",
    "loops": [{"loop": 1, "withinRun": 499, "longest": 500, "advance": 499}]})";

TEST_CASE("the rules find a fault in a record, at the expression that it names") {
  const Record record(profile_with(kPlaces, kGrowth));
  const std::vector<Diagnosis> found = diagnose(record.profile());
  REQUIRE(found.size() == 1);
  const Finding& finding = found[0].fault.finding;
  CHECK(finding.rule == "unrolled-loop");
  CHECK(finding.nodes == 500);
  const Location& at = finding.locations[0];
  CHECK(record.profile().files[0]->text.substr(at.begin, at.end - at.begin) == "x * x");
}

TEST_CASE("a place that the source lacks stands for its statement") {
  const Record record(profile_with(R"([[0, 4, "Await", 3], [0, 3, "For", 0]])", kGrowth));
  CHECK(record.profile().growth[0].place().node->is(NodeKind::kAssign));
}

TEST_CASE("what is named as a loop and is none is left out") {
  const Record record(profile_with(R"([[0, 4, "Binary", 0], [0, 2, "Call", 0]])", kGrowth));
  CHECK(record.profile().growth[0].loops.empty());
}

TEST_CASE("more nodes than bytes do not overflow a forecast") {
  std::string growth(kGrowth);
  growth.replace(growth.find("500"), 3, "4398046511104");
  const Record record(profile_with(kPlaces, growth));
  const std::optional<Forecast> forecast = diagnose(record.profile())[0].fault.finding.forecast;
  CHECK(forecast.value_or(Forecast{}).process_bytes > 0);
}

TEST_CASE("a damaged profile is refused") {
  for (const std::string_view growth :
       {R"({"stack": [7]})", R"({"graph": 1})", R"({"nodes": 1e300})", R"({"loops": 3})", "4", "{"})
    CHECK_THROWS_AS(Record(profile_with(kPlaces, growth)), Error);
}

}  // namespace
}  // namespace graphloop::advice
