// The budget, message helpers and the in-memory file system.
#include <catch2/catch_test_macros.hpp>

#include "base/budget.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

using namespace graphloop;
using Names = std::vector<std::string>;

TEST_CASE("a refused charge counts nothing") {
  Budget budget(100);
  budget.charge(60, Use::kGraph);
  CHECK_THROWS_AS(budget.charge(41), LimitError);
  CHECK_THROWS_AS(budget.charge(INT64_MAX), LimitError);
  CHECK(budget.used() == 60);
  {
    const Charge held(budget, Use::kTensors, 40);
    CHECK(budget.used(Use::kTensors) == 40);
  }
  CHECK(budget.used() == 60);
}

TEST_CASE("a charge may outlive its budget") {
  auto budget = std::make_unique<Budget>(100);
  Charge held(*budget, Use::kTensors, 40);
  budget.reset();
  held.grow(10);
  CHECK(held.bytes() == 50);
}

TEST_CASE("numbers read well in messages") {
  CHECK(cat("rank ", 3, ' ', 0.5) == "rank 3 0.5");
  CHECK(format_count(1000006) == "1,000,006");
  CHECK(format_count(-100) == "-100");
  CHECK(format_bytes(512) == "512 B");
  CHECK(format_bytes(2355) == "2.3 KB");
  CHECK(format_bytes(int64_t{2} << 30) == "2.0 GB");
}

TEST_CASE("a near name is suggested, and a far one is not") {
  const Names names = {"matmul", "multiply", "Session", "ones"};
  CHECK(nearest_name("matmlu", names) == "matmul");
  CHECK(nearest_name("session", names) == "Session");
  CHECK(nearest_name("keras", names).empty());
}

TEST_CASE("written files lie over the supplied ones") {
  Budget budget;
  const std::map<std::string, std::string> given = {{"data/a.csv", "1"}, {"../secret", "x"}};
  Files files(budget, std::make_shared<MemoryFiles>(given));
  CHECK(files.read("./data//b/../a.csv") == "1");
  CHECK_FALSE(files.read("../secret"));

  files.append("data/a.csv", "2");
  files.write("/tmp/model/checkpoint", "3");
  CHECK(files.read("data/a.csv") == "12");
  CHECK(files.list(".") == Names{"data"});
  CHECK(files.list("/tmp") == Names{"model"});

  CHECK(files.remove("data"));
  CHECK_FALSE(files.is_file("data/a.csv"));
  CHECK_FALSE(files.remove("data"));
  CHECK(files.remove("/tmp"));
  CHECK(budget.used() == 0);
}
