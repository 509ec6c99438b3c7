// Which of the dtypes and shapes that a run saw hold for every input. One does if the text leaves
// no choice on the way to it: no flag, caller or file could have given another. The run then only
// worked out what the text had already decided.
#pragma once

#include "advice/facts/facts.h"
#include "advice/profile/profile.h"

namespace graphloop::advice {

enum class Aspect : uint8_t {
  kFloatness,  ///< Whether its numbers are floats.
  kDType,
  kRank,
  kRow,    ///< Its dimensions after the first.
  kAlike,  ///< Its shape may depend on the input, but is the same throughout a run.
  kShape,
};

class Forms {
 public:
  Forms(const Facts& facts, const Profile& profile) : facts_(facts), profile_(profile) {}

  bool is_settled(const Node& expression, Aspect aspect) const {
    return is_settled(facts_.values.of(expression), aspect);
  }
  bool is_settled(Sources sources, Aspect aspect) const;
  /// What the run saw of a value, with the dimensions left open that the text does not settle.
  Shape shape(const Node& expression) const;
  /// Whether the text leaves it one value.
  bool is_constant(const Node& expression) const;
  /// Whether a loop over it may take no turn.
  bool may_be_empty(const Node& iterable) const;

  /// Whether it is always a tensor or a variable. What an unseen caller passes to a function that
  /// was seen to get a tensor is taken to be one.
  bool is_tensor(const Node& expression) const;
  /// Whether it is always numbers that Python holds: one, an array, or lists of them.
  bool is_data(const Node& expression) const;

 private:
  Sample sample(const Source& source) const;
  bool agree(const Source& a, const Source& b, Aspect aspect) const;
  bool settles(const Source& source, Aspect aspect) const;
  bool settles_list(const Node& node, Aspect aspect) const;
  bool settles_arithmetic(const Node& node, Aspect aspect) const;
  bool settles_lookup(const Node& node, Aspect aspect) const;
  bool settles_call(const Node& node, Aspect aspect) const;
  bool settles_size(const Node& size, Aspect aspect) const;

  const Facts& facts_;
  const Profile& profile_;
  mutable Nodes asked_;  ///< The sources that are being looked into.
  mutable Nodes sampled_;
  mutable std::map<std::tuple<const Node*, int, Aspect>, bool> known_;
};

/// The argument that gives a call's result its dtype, or null.
const Node* dtype_argument(const Facts& facts, const Node& call);

}  // namespace graphloop::advice
