// Rewrites code in which some Python numbers are about to become tensors, as a loop's counter does.
// Python's arithmetic on them goes on in tensors that are as wide as Python's numbers need:
// float64, and int64 where the range of an integer calls for it. Where Python handed such a number
// to TensorFlow, it is cast to what TensorFlow would have made of it.
#pragma once

#include <map>
#include <string>

#include "advice/rewrite/dtypes.h"

namespace graphloop::advice {

class Promotion {
 public:
  /// `code` is a loop, a comprehension or a function.
  Promotion(Draft& draft, const Node& code);

  /// The dtype of a tensor that can stand for this number or array. Throws Unfixable if none can.
  DType wide_enough(const Node& expression) const;
  /// Says that what a target or a parameter is given is now a tensor.
  void add(const Node& definition, DType dtype) { definitions_[&definition] = dtype; }
  /// Marks code that is not to be touched, and gives its dtype if the caller made a tensor of it.
  void leave(const Node& node, DType dtype = DType::kInvalid) { left_[&node] = dtype; }
  /// Finds the variables that become tensors because others do. Call it before `rewrite`.
  void spread() { spread(code_); }
  /// The dtype in which a definition's variable is now held, or kInvalid.
  DType held(const Node& definition) const;

  /// For a statement, or an expression whose value TensorFlow takes. Throws Unfixable where only a
  /// Python value would do.
  void rewrite(const Node& node);
  void rewrite_test(const Node& test);

  /// The name of a tensor that holds a list or an array, so that a tensor can index it. `item` is
  /// one of its items, whose dtype is given in `dtype` if they were Python's.
  std::string table(const Node& sequence, const Node& item, DType& dtype);
  /// The same for the code of a list of such items.
  std::string add_table(const std::string& noun, const std::string& items, const Node& item,
                        DType& dtype);
  /// Lets what only Python can compute be computed for all turns of the loop beforehand. `index`
  /// is the code for a turn's place among them.
  void allow_tables_by_turn(std::string counter, std::string index);
  /// Does that for an expression, if it can be done. It is then left alone.
  bool tabulate(const Node& expression);
  /// The code that makes the tables, which must come first.
  const std::string& tables_code() const { return tables_code_; }

 private:
  bool is_python(const Node& node) const;
  bool mentions_promoted(const Node& node) const;
  bool is_promoted(const Node& node) const { return is_python(node) && mentions_promoted(node); }
  void spread(const Node& code);
  void unify(const Node& code);

  // promotion.cpp: where the numbers meet TensorFlow.
  void land(const Node& node);
  void rewrite_assignment(const Node& statement);
  void rewrite_call(const Node& node);
  void check_staged(const Node& branch) const;
  void rewrite_branch(const Node& node);
  void write_cond(const Node& statement);
  DType enter_helper(const Node& call);

  // promotion_numbers.cpp: Python's own arithmetic. Each gives the dtype of its tensor.
  DType lower(const Node& node);
  DType lower_unaided(const Node& node);
  DType lower_arithmetic(const Node& node);
  DType lower_comparison(const Node& node);
  DType lower_lookup(const Node& node);
  DType lower_call(const Node& node);
  void lower_to(const Node& node, DType want, bool converts_itself = true);
  [[noreturn]] void refuse(const Node& node, std::string_view what) const;

  Draft& draft_;
  const Facts& facts_;
  Patch& patch_;
  const Node& code_;
  std::map<const Node*, DType> definitions_;
  std::map<const Node*, DType> left_;
  std::map<const Node*, DType> results_;  ///< Of the helpers that were rewritten.
  std::map<std::string, std::pair<std::string, DType>> tables_;
  std::string tables_code_;
  std::string counter_;
  std::string index_of_turn_;
};

}  // namespace graphloop::advice
