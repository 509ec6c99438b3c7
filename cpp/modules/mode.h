// Which TensorFlow a program was written for. It is read from the symbols that the program uses,
// before it runs, since `import tensorflow` must already know.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "python/syntax/tree.h"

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
  /// What the program takes from plain `tensorflow`, as "train.Saver". For such a program, the
  /// first import looks these up, and sets `v1_api` if one of them is 1.x's alone.
  std::vector<std::string> plain_symbols;
};

/// What some sources show of their TensorFlow.
class Signs {
 public:
  Signs() = default;
  explicit Signs(const python::SourceFile& file);

  /// Takes in those of another file.
  void add(const Signs& other);
  bool leaves_eager_on_import() const { return has(kLeavesOnImport); }
  /// TF1 if any source uses what only 1.x has, else TF2 if any shows a sign of 2.x, else TF1.
  /// `wanted` settles the mode, and leaves the API to be read from the sources.
  ModeChoice choose(std::optional<Mode> wanted = {}) const;

 private:
  struct Sign {
    std::string name;
    int line = 0;  ///< 0 in another file.
  };
  enum Flag : uint8_t {
    kNeedsV1Api = 1,
    kCompatibleSign = 2,  ///< Of 1.x, and reached in a way that 2.x has too.
    kUsesCompatV1 = 4,
    kLeavesEager = 8,
    kLeavesOnImport = 16,
    /// It makes its own way into a graph, or has eager code. Any other is given the default graph.
    kMayStartEager = 32,
  };

  bool has(Flag flag) const { return (found_ & flag) != 0; }

  Sign tf1_;  ///< The first of each.
  Sign tf2_;
  unsigned found_ = 0;
  std::set<std::string> plain_symbols_;
};

}  // namespace graphloop::modules
