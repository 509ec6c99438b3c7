// Which TensorFlow a program was written for, and which imports it takes for granted. Both are read
// from its words before it runs, since `import tensorflow` must already know.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace graphloop::modules {

enum class Mode : uint8_t { kTf1 = 1, kTf2 = 2 };

struct ModeChoice {
  Mode mode = Mode::kTf1;
  bool from_evidence = false;  ///< False when nothing showed either way, or the user chose.
  std::string reason;          ///< "uses tf.Session on line 7"
};

/// TF1 if any source uses what only 1.x has, else TF2 if any shows a sign of 2.x, else TF1.
/// Comments and strings do not count.
ModeChoice choose_mode(std::span<const std::string> sources);

/// `source`, and then the modules in `files` that it imports, directly or not.
std::vector<std::string> with_imported_siblings(std::string source, const FileSource* files);

/// Whether `source` uses `alias.something` and has nothing that could bind `alias`.
bool uses_without_import(std::string_view source, std::string_view alias);

}  // namespace graphloop::modules
