// What the fixes that write tf.map_fn, tf.foldl and tf.scan share: the items of a Python sequence
// as one tensor, and the preconditions for building the code of one item in place of all.
#pragma once

#include <string>
#include <vector>

#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/promotion.h"

namespace graphloop::advice {

struct Elements {
  std::string tensor;  ///< Code for a tensor with one row for each item.
  Counter counter;
  DType dtype = DType::kInvalid;  ///< Set if the items were Python's numbers or NumPy's arrays.
};

/// `item` is the target or the parameter that takes each of them. Throws Unfixable.
Elements elements_of(Draft& draft, Promotion& promotion, const Node& iterable, const Node& item);

/// For an edit after which Python runs `code` once, inside a call of `graph_loop`.
void require_one_build_enough(Draft& draft, const Node& code, std::string_view graph_loop);
/// Refuses unless `item`, which `code` computes for each element, can be a row of one tensor.
void require_stackable(const Draft& draft, const Node& code, const Node& item);

/// A call of tf.map_fn or the like to go in the place of `code`. Seeded draws keep their order.
std::string graph_loop_call(const Draft& draft, const Node& code, std::string_view function,
                            std::vector<std::string> arguments);
/// The argument of tf.map_fn that gives the dtype of its results.
std::string output_dtype_argument(const Draft& draft, std::string_view dtype);
/// Adds code that `expression` needs above its statement. Throws Unfixable if the expression is
/// not evaluated exactly once there.
void insert_setup(Draft& draft, const Node& expression, const std::string& code);

}  // namespace graphloop::advice
