// Code for the dtype that a value has or is converted to, taken from a tensor that is at hand, so
// that it is right for any input. A dtype is written out only where the text settles it.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

struct DTypeCode {
  std::string code;                 ///< "x.dtype" or "tf.float32"
  DType written = DType::kInvalid;  ///< Set if it is written out.
  bool is_cast = false;             ///< The value goes into a cast to it, so any dtype would do.
};

class DTypes {
 public:
  using Test = std::function<bool(const Node& path)>;

  /// `is_at_hand` says which names and attributes the code may use. By default, any.
  explicit DTypes(const Draft& draft, Test is_at_hand = {});

  std::optional<DTypeCode> of(const Node& tensor) const;
  /// Whether the text shows a tensor to have the dtype of a variable, whatever that is.
  bool follows(const Node& tensor, const std::string& path) const;

  /// Whether all that becomes of this Python data is that TensorFlow makes a tensor of it.
  bool is_converted(const Node& data) const { return landing(data).kind != Landing::kNowhere; }
  /// The dtype of that tensor.
  std::optional<DTypeCode> converted(const Node& data) const;
  /// Whether it meets no tensor there, and is given no dtype.
  bool keeps_own(const Node& data) const;
  /// The variable that it is assigned to as a whole, or null.
  const Node* assigned_to(const Node& data) const;
  /// What TensorFlow makes of data that meets no tensor.
  std::optional<DTypeCode> own(const Node& data) const;

  /// The tensors that broadcast to the shape of one, leaving out the variable `except`.
  struct Likeness {
    std::vector<std::string> tensors;
    bool divides = false;  ///< So integers may become floats.
  };
  std::optional<Likeness> likeness(const Node& tensor, const std::string& except) const;
  /// Zeros of the dtype and shape of a tensor.
  std::optional<std::string> zeros_like(const Node& tensor, const std::string& except) const;

 private:
  struct Landing {
    enum Kind : uint8_t { kNowhere, kOwn, kIndex, kBeside, kGiven, kCast, kParameter, kAsSeen };

    Kind kind = kNowhere;
    const Node* node = nullptr;  ///< The tensor, the dtype, the parameter or the call.
    const Node* call = nullptr;
  };

  Landing landing(const Node& data) const;
  Landing landing_in_call(const Node& data, const Node& call) const;
  std::optional<DTypeCode> converted(const Node& use, const Node& data) const;
  std::optional<DTypeCode> witness(const Node& tensor, int depth) const;
  std::optional<DTypeCode> witness_in_call(const Node& call, int depth) const;
  std::optional<DTypeCode> given(const Node& dtype) const;
  std::optional<std::string> reference(const Node& path) const;
  bool gather(const Node& tensor, const std::string& except, Likeness& found, int depth) const;
  DTypeCode written(DType dtype) const { return {draft_.patch.dtype(dtype), dtype}; }

  const Draft& draft_;
  const Facts& facts_;
  const Forms& forms_;
  Test is_at_hand_;
  mutable Nodes calls_;  ///< Of the helpers that are being looked into, outermost first.
};

/// The expression that a function or a lambda returns, or null if there is not just one.
const Node* result_of(const Node& function);

/// The value of `tf.constant(value)` or `tf.convert_to_tensor(value)`, unless a shape is given.
const Node* converted_value(const Facts& facts, const Node& call);

}  // namespace graphloop::advice
