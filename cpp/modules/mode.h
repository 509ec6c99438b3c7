// Which TensorFlow a program was written for. It is read from the symbols that the program uses,
// before it runs, since `import tensorflow` must already know.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace graphloop::modules {

/// Whether the program is one that builds graphs for sessions, or one that runs ops eagerly.
enum class Mode : uint8_t { kTf1 = 1, kTf2 = 2 };

struct ModeChoice {
  Mode mode = Mode::kTf1;
  bool from_evidence = false;  ///< False when nothing showed either way, or the user chose.
  std::string reason;          ///< "uses Session on line 7"
  /// Whether plain `tensorflow` is the 1.x API, with 2.x's behaviour off. It is not for a program
  /// of `kTf1` that was written for 2.x, and reaches sessions through `tf.compat.v1`.
  bool v1_api = true;
  bool starts_eager = false;
  /// What such a program takes from plain `tensorflow`, as "train.Saver". The first import looks
  /// these up, and sets `v1_api` if one of them is 1.x's alone.
  std::vector<std::string> plain_symbols;
};

/// TF1 if any source uses what only 1.x has, else TF2 if any shows a sign of 2.x, else TF1.
/// `wanted` settles the mode, and leaves the API to be read from the sources.
ModeChoice choose_mode(std::span<const std::string> sources, std::optional<Mode> wanted = {});

}  // namespace graphloop::modules
