// Parses the formula in an elementwise op's row.
#include "graph/formula.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <string>

#include "graph/scanner.h"

namespace graphloop::graph {
namespace {

struct Callable {
  std::string_view name;
  Primitive primitive;
};

constexpr auto kCallables = std::to_array<Callable>({
    {"cast", Primitive::kCast},         {"abs", Primitive::kAbs},
    {"floor", Primitive::kFloor},       {"ceil", Primitive::kCeil},
    {"round", Primitive::kRound},       {"sqrt", Primitive::kSqrt},
    {"exp", Primitive::kExp},           {"expm1", Primitive::kExpm1},
    {"log", Primitive::kLog},           {"log1p", Primitive::kLog1p},
    {"sin", Primitive::kSin},           {"cos", Primitive::kCos},
    {"tan", Primitive::kTan},           {"asin", Primitive::kAsin},
    {"acos", Primitive::kAcos},         {"atan", Primitive::kAtan},
    {"sinh", Primitive::kSinh},         {"cosh", Primitive::kCosh},
    {"tanh", Primitive::kTanh},         {"erf", Primitive::kErf},
    {"lgamma", Primitive::kLgamma},     {"mod", Primitive::kMod},
    {"floordiv", Primitive::kFloorDiv}, {"floormod", Primitive::kFloorMod},
    {"min", Primitive::kMin},           {"max", Primitive::kMax},
    {"pow", Primitive::kPow},           {"atan2", Primitive::kAtan2},
    {"select", Primitive::kSelect},
});

struct Infix {
  std::string_view token;
  int precedence;
  Primitive primitive;
  bool swaps = false;
};

// A token comes before any that it starts with.
constexpr auto kInfixes = std::to_array<Infix>({
    {"||", 1, Primitive::kOr},
    {"&&", 2, Primitive::kAnd},
    {"==", 3, Primitive::kEqual},
    {"!=", 3, Primitive::kNotEqual},
    {"<=", 3, Primitive::kLessEqual},
    {">=", 3, Primitive::kLessEqual, true},
    {"<", 3, Primitive::kLess},
    {">", 3, Primitive::kLess, true},
    {"+", 4, Primitive::kAdd},
    {"-", 4, Primitive::kSub},
    {"*", 5, Primitive::kMul},
    {"/", 5, Primitive::kDiv},
});

class FormulaParser {
 public:
  FormulaParser(std::string_view text, std::span<const std::string_view> attrs)
      : scanner_(text), attrs_(attrs) {}

  Formula parse() {
    expression(0);
    if (!scanner_.at_end()) scanner_.fail();
    return std::move(steps_);
  }

 private:
  uint8_t emit(const Step& step) {
    const auto position = std::find(steps_.begin(), steps_.end(), step) - steps_.begin();
    if (position == std::ssize(steps_)) steps_.push_back(step);
    return static_cast<uint8_t>(position);
  }

  const Infix* infix_above(int precedence) {
    for (const Infix& infix : kInfixes) {
      if (infix.precedence > precedence && scanner_.accept(infix.token)) return &infix;
    }
    return nullptr;
  }

  uint8_t expression(int precedence) {
    uint8_t left = operand();
    while (const Infix* infix = infix_above(precedence)) {
      uint8_t right = expression(infix->precedence);
      if (infix->swaps) std::swap(left, right);
      left = emit({infix->primitive, {left, right}});
    }
    return left;
  }

  uint8_t operand() {
    if (scanner_.accept("-")) return emit({Primitive::kNeg, {operand()}});
    if (scanner_.accept("!")) return emit({Primitive::kNot, {operand()}});
    if (scanner_.accept("(")) {
      const uint8_t inner = expression(0);
      scanner_.expect(")");
      return inner;
    }
    const std::string_view word = scanner_.word();
    return scanner_.accept("(") ? call(word) : leaf(word);
  }

  uint8_t call(std::string_view name) {
    for (const Callable& callable : kCallables) {
      if (callable.name != name) continue;
      Step step{callable.primitive};
      for (int i = 0; i < arity(step.primitive); ++i) {
        if (i > 0) scanner_.expect(",");
        step.operands[static_cast<size_t>(i)] = expression(0);
      }
      scanner_.expect(")");
      return emit(step);
    }
    scanner_.fail();
  }

  uint8_t leaf(std::string_view word) {
    if (word == "x" || word == "y" || word == "z") {
      return emit({Primitive::kInput, {}, static_cast<uint8_t>(word[0] - 'x')});
    }
    if (word == "inf") {
      return emit({Primitive::kConstant, {}, 0, std::numeric_limits<double>::infinity()});
    }
    if (word[0] >= '0' && word[0] <= '9') {
      return emit({Primitive::kConstant, {}, 0, std::strtod(std::string(word).c_str(), nullptr)});
    }
    const auto attr = std::find(attrs_.begin(), attrs_.end(), word);
    if (attr == attrs_.end()) scanner_.fail();
    return emit({Primitive::kAttr, {}, static_cast<uint8_t>(attr - attrs_.begin())});
  }

  Scanner scanner_;
  std::span<const std::string_view> attrs_;
  Formula steps_;
};

}  // namespace

int arity(Primitive primitive) {
  if (primitive < Primitive::kCast) return 0;
  if (primitive < Primitive::kAdd) return 1;
  return primitive < Primitive::kSelect ? 2 : 3;
}

Formula parse_formula(std::string_view text, std::span<const std::string_view> attrs) {
  return FormulaParser(text, attrs).parse();
}

}  // namespace graphloop::graph
