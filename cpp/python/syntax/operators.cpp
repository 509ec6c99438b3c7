// The spelling of Python's operators.
#include "python/syntax/operators.h"

#include <cstddef>

#include "base/text.h"

namespace graphloop::python {

std::string_view symbol(BinaryOp op) {
  static constexpr std::string_view kSymbols[] = {"+",  "-",  "*",  "@", "/", "//", "%",
                                                  "**", "<<", ">>", "&", "|", "^"};
  return kSymbols[static_cast<size_t>(op)];
}

std::string_view symbol(UnaryOp op) {
  static constexpr std::string_view kSymbols[] = {"-", "+", "~", "abs()"};
  return kSymbols[static_cast<size_t>(op)];
}

std::string_view symbol(CompareOp op) {
  static constexpr std::string_view kSymbols[] = {"<",  "<=", "==",     "!=", ">",
                                                  ">=", "is", "is not", "in", "not in"};
  return kSymbols[static_cast<size_t>(op)];
}

bool continues_expression(std::string_view word) {
  return is_one_of(word, {"and", "or", "not", "in", "is", "if"});
}

CompareOp swapped(CompareOp op) {
  switch (op) {
    case CompareOp::kLt: return CompareOp::kGt;
    case CompareOp::kLe: return CompareOp::kGe;
    case CompareOp::kGt: return CompareOp::kLt;
    case CompareOp::kGe: return CompareOp::kLe;
    default: return op;
  }
}

}  // namespace graphloop::python
