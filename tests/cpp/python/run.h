// Runs a Python program for a test, and keeps what it printed.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "python/python.h"

namespace graphloop::python::testing {

struct Run {
  explicit Run(int64_t memory = int64_t{64} << 20,
               const std::map<std::string, std::string>& siblings = {})
      : budget(memory),
        files(budget, std::make_shared<MemoryFiles>(siblings)),
        vm(budget, files, {.write = [this](Stream, std::string_view text) { output += text; }}) {}

  // The output, then "Type: message" if the program failed.
  std::string operator()(const std::string& source) {
    output.clear();
    vm.start_main("main.py", source);
    while (vm.step(Deadline::never()) != Status::kDone) ++interruptions;
    return vm.failure() ? cat(output, vm.failure()->type, ": ", vm.failure()->message) : output;
  }

  std::vector<int> failure_lines() const {
    std::vector<int> lines;
    for (const Location& location : vm.failure()->locations)
      lines.push_back(static_cast<int>(location.line));
    return lines;
  }

  std::string output;
  int interruptions = 0;
  Budget budget;
  Files files;
  Vm vm;
};

}  // namespace graphloop::python::testing
