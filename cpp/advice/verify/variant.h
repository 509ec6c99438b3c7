// Versions of a program that test a fix harder than the program itself does. A variant is a set of
// small edits to the original. The fix is written again on top of them, so that both programs get
// the same changes wherever the fix has moved the code.
#pragma once

#include <optional>
#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

struct Variant {
  std::optional<int> turns;   ///< Of the fault's loop, if not as written.
  bool from_the_end = false;  ///< They are its last turns, where its numbers are largest.
  bool perturbed = false;     ///< Floats are a little off, since ones times ones passes any fix.
  bool exposed = false;       ///< What a function's loop computes is put in a global.
  const Node* flipped = nullptr;       ///< A test that is made to give the opposite.
  std::vector<std::string> arguments;  ///< More for the command line.
  bool is_eager = false;               ///< It runs as 2.x, though it was taken for 1.x.

  /// Whether it stands for another input, which the original may well not take.
  bool is_other_input() const { return flipped != nullptr || !arguments.empty() || is_eager; }
  std::string name() const;
};

/// Both have the marks of `Patch::extra` on the calls that the other lacks.
struct SourcePair {
  std::string original;
  std::string fixed;
};

/// Nothing if the variant does not apply: the loop is a `while`, say. In every variant, what
/// measures the graph itself is left out, since that is what a fix is meant to change.
std::optional<SourcePair> write_variant(const Profile& profile, const Fault& fault,
                                        const Proposal& proposal, const Variant& variant);

/// Variants for inputs that the run did not have: the other way at each test that went one way
/// only, arguments if the program looks for any, and the other TensorFlow if that was a guess.
std::vector<Variant> other_inputs(const Profile& profile, const Proposal& proposal);

}  // namespace graphloop::advice
