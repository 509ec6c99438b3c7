// Versions of a program that test a fix harder than the program itself does. A variant is a set of
// small edits to the original. The fix is written again on top of them, so that both programs get
// the same changes wherever the fix has moved the code.
#pragma once

#include <optional>
#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

struct Variant {
  std::optional<int> turns;  ///< Of the fault's loop, if not as written.
  bool perturbed = false;    ///< Floats are a little off, since ones times ones passes any fix.
  bool exposed = false;      ///< What a function's loop computes is put in a global.

  std::string name() const;
};

struct SourcePair {
  std::string original;
  std::string fixed;
};

/// Nothing if the variant does not apply: the loop is a `while`, say. In every variant, what
/// measures the graph itself is left out, since that is what a fix is meant to change.
std::optional<SourcePair> write_variant(const Profile& profile, const Fault& fault,
                                        const Proposal& proposal, const Variant& variant);

}  // namespace graphloop::advice
