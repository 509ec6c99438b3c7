// The engine as a native program, for debuggers, profilers and sanitizers. It always prints the
// JSON report; the command line for users is web/cli.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "api/graphloop.h"

namespace graphloop::api {
namespace {

namespace fs = std::filesystem;

class FolderFiles final : public FileSource {
 public:
  explicit FolderFiles(fs::path root) : root_(std::move(root)) {}

  std::optional<std::string> read(const std::string& path) const override {
    if (!fs::is_regular_file(root_ / path)) return std::nullopt;
    std::ifstream stream(root_ / path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(stream), {});
  }

  std::optional<std::vector<std::string>> list(const std::string& folder) const override {
    if (!fs::is_directory(root_ / folder)) return std::nullopt;
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(root_ / folder)) {
      names.push_back(entry.path().filename().string());
    }
    return names;
  }

 private:
  fs::path root_;
};

std::optional<Request> parse_request(const std::vector<std::string>& args) {
  const std::map<std::string, Command> commands = {{"run", Command::kRun},
                                                   {"check", Command::kCheck},
                                                   {"fix", Command::kFix},
                                                   {"export", Command::kExport}};
  if (args.empty() || !commands.contains(args[0])) return std::nullopt;
  Request request{.command = commands.at(args[0])};
  for (size_t i = 1; i < args.size(); ++i) {
    if (args[i] == "--backend") {
      request.backend = args.at(++i);
    } else if (args[i] == "--tf") {
      request.tensorflow = args.at(++i) == "2" ? 2 : 1;
    } else if (args[i] == "--verify") {
      request.verify = true;
    } else if (args[i] == "--unsafe") {
      request.unsafe = true;
    } else if (args[i] == "--text") {
      request.format = Format::kText;
    } else if (args[i] != "--json") {
      request.file = args[i];
    }
  }
  const fs::path path = fs::absolute(request.file);
  const auto files = std::make_shared<FolderFiles>(path.parent_path());
  request.project.emplace(files, std::vector<std::string>(), std::nullopt);
  const std::optional<std::string> source = files->read(path.filename().string());
  if (!source) return std::nullopt;
  request.source = *source;
  return request;
}

int run_native(const std::vector<std::string>& args) {
  const std::optional<Request> request = parse_request(args);
  if (!request) {
    std::fputs(
        "usage: graphloop-native run|check|fix|export FILE\n"
        "         [--tf 1|2] [--backend NAME] [--verify] [--unsafe] [--text]\n",
        stderr);
    return 2;
  }
  Job job(*request);
  while (job.step(0.01) != Status::kDone) {
  }
  const std::string report = job.report();
  const std::string output = job.exported().value_or(report + '\n');
  std::fwrite(output.data(), 1, output.size(), stdout);
  return report.find(R"("error":null)") == std::string::npos ? 1 : 0;
}

}  // namespace
}  // namespace graphloop::api

int main(int count, char** args) try {
  return graphloop::api::run_native({args + 1, args + count});
} catch (const std::exception& failure) {
  std::fprintf(stderr, "error: %s\n", failure.what());
  return 2;
}
