// Each program in tests/fixes has a .snap beside it: its findings, and each fix with its verdict
// and its diff. Run with GRAPHLOOP_UPDATE_SNAPSHOTS=1 to write them, and read what changed.
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "advice/support.h"

namespace graphloop::advice::testing {
namespace {

std::set<std::filesystem::path> files_ending(std::string_view extension) {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(TESTS_FOLDER "/fixes")) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() == extension && path.stem().has_extension()) paths.insert(path);
  }
  return paths;
}

TEST_CASE("findings and fixes match their snapshots") {
  for (const std::filesystem::path& program : files_ending(".py")) {
    INFO(program.filename().string());
    const std::string source = read_file(program);
    const std::string found = describe(*analyse({.source = source}), source);
    const auto snapshot = std::filesystem::path(program).replace_extension(".snap");
    if (std::getenv("GRAPHLOOP_UPDATE_SNAPSHOTS") != nullptr) std::ofstream(snapshot) << found;
    CHECK(found == read_file(snapshot));
  }
}

TEST_CASE("every fix that a rule's page lists is verified in some snapshot") {
  std::string snapshots;
  for (const std::filesystem::path& path : files_ending(".snap")) snapshots += read_file(path);
  for (const RulePage& page : rule_pages()) {
    const std::string_view table = page.text.substr(page.text.find("| fix |"));
    for (const std::string_view row : lines_of(table)) {
      if (!row.starts_with("| `")) continue;
      const std::string_view id = row.substr(3, row.find('`', 3) - 3);
      INFO(id);
      CHECK(snapshots.find(cat("@@ ", id, ", verified")) != std::string::npos);
    }
  }
}

}  // namespace
}  // namespace graphloop::advice::testing
