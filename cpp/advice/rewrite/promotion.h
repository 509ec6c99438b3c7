// Rewrites code in which some Python numbers are about to become tensors, as a loop's counter does.
// TensorFlow converts a Python number to whatever it meets, but never a tensor. So this follows the
// values through the code and adds the casts, by the dtypes that the profile saw.
#pragma once

#include <map>
#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

class Promotion {
 public:
  /// `code` is a loop, a comprehension or a function. Its tensors decide what Python's floats
  /// become.
  Promotion(Draft& draft, const Node& code);

  /// What a Python number or an array of that kind becomes.
  DType dtype_for(const Sample& value) const;
  /// The same for a variable, which takes the dtype of the constant that was made of it, if any.
  DType dtype_for(std::string_view name, const Sample& value) const;
  void add(std::string name, DType dtype) { dtypes_[std::move(name)] = dtype; }
  /// Says that the names added also stand for this comprehension's own variables.
  void enter(const Node& comprehension) { entered_.push_back(&comprehension); }
  /// Marks code that is not to be touched, and gives its dtype if the caller made a tensor of it.
  void leave(const Node& node, DType dtype = DType::kInvalid) { left_[&node] = dtype; }

  /// Returns the dtype of an expression that was Python's and is now a tensor, else kInvalid.
  /// Throws Unfixable where only a Python value would do.
  DType rewrite(const Node& node);
  void rewrite_test(const Node& test);

  /// The name of a tensor that holds a list or an array, so that a tensor can index it.
  std::string table(const Node& sequence, DType dtype);
  /// The same for the code of a list. Its items are tensors if `dtype` is kInvalid.
  std::string add_table(const std::string& noun, const std::string& items, DType dtype);
  /// Lets a call that only Python can make be made for all turns of the loop beforehand. `index`
  /// is the code for a turn's place among them.
  void allow_tables_by_turn(std::string counter, std::string index);
  void add_setup(std::string_view code) { tables_code_ += code; }
  /// The code that must come first: what makes the tables, and what `add_setup` was given.
  const std::string& tables_code() const { return tables_code_; }

 private:
  DType rewrite_arithmetic(const Node& node);
  DType rewrite_comparison(const Node& node);
  DType rewrite_subscript(const Node& node);
  DType rewrite_call(const Node& node);
  DType tabulate(const Node& call);
  void rewrite_assignment(const Node& node);
  void rewrite_if(const Node& node);
  void coerce(const Node& node, DType have, DType want);
  [[noreturn]] void refuse(const Node& node, std::string_view what) const;

  const Profile& profile_;
  Patch& patch_;
  const Node& code_;
  const Node& body_;
  DType real_ = DType::kFloat32;
  std::map<std::string, DType, std::less<>> dtypes_;
  std::map<const Node*, DType> left_;
  Nodes entered_;
  std::map<std::string, std::string> tables_;
  std::string tables_code_;
  std::string counter_;
  std::string index_of_turn_;
};

}  // namespace graphloop::advice
