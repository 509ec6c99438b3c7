// The sketch: a second run of a program that needs modules, files or names that are not here. The
// same VM runs it, with an opaque value for whatever is unknown, and the same rules read its
// profile. What an opaque value does is Python, in modules/lib/_sketch; this is the host that
// brings it in.
#pragma once

#include <string>
#include <vector>

#include "advice/reach.h"
#include "base/deadline.h"
#include "modules/program.h"

namespace graphloop::advice {

/// Whether a run that has ended stopped for want of something, or did nothing with TensorFlow.
bool needs_sketch(const modules::Program& program);

/// Whether a run that needs no sketch in its place has left something for one to look at.
bool has_more_to_sketch(const modules::Program& program, const Profile& profile, bool found_fault);

/// The options for sketching a program.
modules::ProgramOptions for_sketch(modules::ProgramOptions options);

class Sketch {
 public:
  /// `program` has those options and has not started. `profile` is the one being made of it.
  Sketch(modules::Program& program, const Profile& profile);

  /// Runs the program, and then the functions that it never called.
  Status step(Deadline deadline);
  void stop();

  /// What was taken for granted, as sentences.
  std::vector<std::string> assumptions() const;
  /// Why having no findings would prove nothing, or "".
  std::string inconclusive(std::span<const FileCoverage> coverage) const;
  /// Whether it got to its end.
  bool is_complete() const { return program_.ending() == modules::Ending::kFinished && !was_cut_; }

 private:
  enum class Stage : uint8_t { kPreparing, kProgram, kUncalled, kDone };

  modules::Program& program_;
  Stage stage_ = Stage::kPreparing;
  double uncalled_seconds_ = 0;
  bool was_cut_ = false;  ///< Among the uncalled functions.
};

}  // namespace graphloop::advice
