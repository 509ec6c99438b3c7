// Rewrites expressions so that they are computed for all turns of some loops at once. Each open
// loop is a leading axis, outermost first, and broadcasting does the rest: a value that depends on
// the loops has those axes and then its own dimensions. Whatever it cannot do throws Unfixable.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/promotion.h"

namespace graphloop::advice {

class Batching {
 public:
  /// One bit for each open loop that a value depends on.
  using Axes = uint32_t;

  struct Axis {
    Counter counter;  ///< Its name is empty if the loop goes over items.
    int64_t turns = 1;
    bool counter_is_read = false;  ///< Other than as an index.
    std::string bindings;          ///< Code that gives the loop's targets all their values.
  };

  /// `whole` is the outermost loop or comprehension.
  Batching(Draft& draft, const Node& whole);

  /// For a kFor or a kCompFor.
  void open(const Node& loop);
  /// Returns the code that must come before the loop's body.
  std::string close();
  const std::vector<Axis>& axes() const { return axes_; }
  /// The axis whose counter this is, or -1.
  int axis_of(const Node& node) const;
  static Axes first(size_t count) { return (Axes{1} << count) - 1; }

  Axes rewrite(const Node& expression);
  /// Says that a variable now has these axes, laid out for `depth` loops.
  void define(const std::string& name, Axes axes, size_t depth);
  /// The depth at which a variable was defined, or -1.
  int depth_of(std::string_view name) const;

  /// The code that must come before the whole.
  const std::string& prologue() const { return promotion_.tables_code(); }
  bool reads_data() const { return reads_data_; }

 private:
  struct Layout {
    Axes axes;
    size_t depth;
  };

  int rank_of(const Node& node) const { return profile_.value(node).shape.rank(); }
  void bind_items(const Node& target, const Node& sequence);
  std::string whole_of(const Node& sequence, const Node& item, DType& dtype);
  Axes batch(const Node& node);
  void batch_name(const Node& name);
  void batch_call(const Node& call);
  void batch_elementwise(const Node& node);
  void batch_comprehension(const Node& comprehension);
  void require_elementwise(const Node& call) const;
  void batch_lookup(const Node& subscript);
  std::string slice_for(const Node& index, const Node& object, int& axis) const;

  Draft& draft_;
  const Facts& facts_;
  const Profile& profile_;
  Patch& patch_;
  NameSet assigned_;
  Promotion promotion_;
  std::vector<Axis> axes_;
  std::map<std::string, Layout, std::less<>> layouts_;
  /// Edits that go around the casts, which are added when an expression is complete.
  std::vector<std::pair<const Node*, std::string>> suffixes_;
  bool reads_data_ = false;
};

}  // namespace graphloop::advice
