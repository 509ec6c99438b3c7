// Writes GraphDefs in text for the tests.
#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/text.h"

namespace graphloop::saved::testing {

inline std::string node(std::string_view name, std::string_view op,
                        std::initializer_list<std::string> inputs = {}) {
  std::string text = cat("node { name: '", name, "' op: '", op, "'");
  for (const std::string& input : inputs) text += cat(" input: '", input, "'");
  return text + " }\n";
}

/// A graph in which each byte says what to add, or to repeat. Changes to a file's own bytes seldom
/// make a long series.
inline std::string graph_from(std::string_view choices) {
  constexpr std::array kOps = {"Const",  "Mul",  "VariableV2",  "Assign",
                               "SaveV2", "NoOp", "Placeholder", "MatMul"};
  constexpr std::array kNames = {"a", "init", "s/a", "s/t/b"};
  constexpr size_t kMostNodes = 1500;
  std::string plan;
  for (const char choice : choices) {
    const size_t length = 1 + (choice & 15);
    const bool repeats = (choice & 0x80) != 0;
    if (!repeats) plan += choice;
    for (int copies = repeats ? (choice >> 4) & 7 : 0; copies > 0 && plan.size() >= length;
         --copies)
      plan += plan.substr(plan.size() - length);
    if (plan.size() > kMostNodes) break;
  }
  const auto name_of = [&](size_t i) { return cat(kNames[(plan[i] >> 3) & 3], "_", i); };
  std::string text;
  for (size_t i = 0; i < plan.size(); ++i) {
    const std::array<size_t, 4> sources = {0, i - (i > 0 ? 1 : 0), i / 2, (i + 3) % plan.size()};
    text += node(name_of(i), kOps[plan[i] & 7], {name_of(sources[plan[i] >> 5])});
  }
  return text;
}

}  // namespace graphloop::saved::testing
