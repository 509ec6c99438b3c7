// The sketch: a second run of a program that needs modules, files or names that are not here. The
// same VM runs it, with an opaque value for whatever is unknown, and the same rules read its
// profile. What an opaque value does is Python, in modules/lib/_sketch; this is the host that
// brings it in.
#pragma once

#include <string>
#include <vector>

#include "base/deadline.h"
#include "modules/program.h"

namespace graphloop::advice {

/// Whether a run that has ended stopped for want of something, or did nothing with TensorFlow.
bool needs_sketch(const modules::Program& program);

/// The options for sketching a program.
modules::ProgramOptions for_sketch(modules::ProgramOptions options);

class Sketch {
 public:
  /// `program` has those options and has not started.
  explicit Sketch(modules::Program& program);

  /// Runs the program, and then the functions that it never called.
  Status step(Deadline deadline);
  void stop();

  /// What was taken for granted, as sentences.
  std::vector<std::string> assumptions() const;
  /// Why having no findings would prove nothing, or "".
  std::string inconclusive() const;

 private:
  enum class Stage : uint8_t { kPreparing, kProgram, kUncalled, kDone };

  modules::Program& program_;
  Stage stage_ = Stage::kPreparing;
  double uncalled_seconds_ = 0;
};

}  // namespace graphloop::advice
