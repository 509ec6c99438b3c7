// Chooses the method that an operator calls, by Python's rules for reflection and subclasses.
#include "base/time_limit.h"
#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

// One instruction may search or sort a list of any length.
constexpr int64_t kStepsPerComparison = 30;

// Empty when the class has no such method, or it declines.
Value attempt(Vm& vm, Special which, const Value& self, const Value& other) {
  const Value method = type_of(vm, self).special(which);
  if (!method.given()) return {};
  Value result = ask_special(vm, method, {self, other});
  return result.same(vm.not_implemented()) ? Value() : result;
}

// The right operand goes first when its class is a subclass that has its own idea.
Value attempt_both(Vm& vm, Special forward, Special reflected, const Value& left,
                   const Value& right, bool reflected_first) {
  Value result = reflected_first ? attempt(vm, reflected, right, left) : Value();
  if (result.empty()) result = attempt(vm, forward, left, right);
  if (result.empty() && !reflected_first) result = attempt(vm, reflected, right, left);
  return result;
}

Value attempt_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) return number_binary(vm, op, left, right);
  const Type& left_type = type_of(vm, left);
  const Type& right_type = type_of(vm, right);
  if (&left_type == &right_type) return attempt(vm, Special::kBinary + op, left, right);
  const Special reflected = Special::kReflected + op;
  Value result =
      attempt_both(vm, Special::kBinary + op, reflected, left, right,
                   right_type.is_subtype_of(left_type) &&
                       !right_type.special(reflected).same(left_type.special(reflected)));
  if (!result.empty() || op != BinaryOp::kMul || left.is_number() || right.is_number())
    return result;
  // An object with `__index__` repeats a sequence, once it has declined to multiply it.
  const Value& sequence = is_repeatable(left) ? left : right;
  const Value& count = is_repeatable(left) ? right : left;
  if (!is_repeatable(sequence) || !has_index(vm, count)) return {};
  return attempt(vm, Special::kBinary + op, sequence, Value::integer(to_index(vm, count)));
}

[[noreturn]] void raise_unsupported(Vm& vm, BinaryOp op, bool inplace, const Value& left,
                                    const Value& right) {
  const std::string_view left_name = full_type_name(vm, left);
  const std::string_view right_name = full_type_name(vm, right);
  if (op == BinaryOp::kAdd && is_repeatable(left)) {
    throw Error("TypeError", left.is<Bytes>() ? cat("can't concat ", right_name, " to bytes")
                                              : cat("can only concatenate ", left_name, " (not \"",
                                                    right_name, "\") to ", left_name));
  }
  if (op == BinaryOp::kMul && (is_repeatable(left) || is_repeatable(right))) {
    throw Error("TypeError", cat("can't multiply sequence by non-int of type '",
                                 is_repeatable(left) ? right_name : left_name, "'"));
  }
  throw Error("TypeError", cat("unsupported operand type(s) for ", symbol(op),
                               inplace                ? "="
                               : op == BinaryOp::kPow ? " or pow()"
                                                      : "",
                               ": '", left_name, "' and '", right_name, "'"));
}

Value rich_compare(Vm& vm, CompareOp op, const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) return number_compare(vm, op, left, right);
  const Type& left_type = type_of(vm, left);
  const Type& right_type = type_of(vm, right);
  Value result =
      attempt_both(vm, Special::kCompare + op, Special::kCompare + swapped(op), left, right,
                   &left_type != &right_type && right_type.is_subtype_of(left_type));
  if (!result.empty()) return result;
  if (op == CompareOp::kEq || op == CompareOp::kNe) {
    return Value::boolean(left.same(right) == (op == CompareOp::kEq));
  }
  throw Error("TypeError",
              cat("'", symbol(op), "' not supported between instances of '",
                  full_type_name(vm, left), "' and '", full_type_name(vm, right), "'"));
}

Value try_contains(Vm& vm, const Value& container, const Value& item) {
  const Value method = type_of(vm, container).special(Special::kContains);
  if (method.given()) {
    Value found = ask_special(vm, method, {container, item});
    return found.is_pending() ? found : try_truth(vm, found);
  }
  if (!is_iterable(vm, container)) {
    throw Error("TypeError",
                cat("argument of type '", full_type_name(vm, container), "' is not iterable"));
  }
  return settle(vm, vm.tail_call("_core", "search", {container, item}));
}

}  // namespace

Value try_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  Value result = attempt_binary(vm, op, left, right);
  if (result.empty()) raise_unsupported(vm, op, false, left, right);
  return result;
}

Value try_inplace(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  Value result;
  // Numeric methods come before a list's own, so `a_list += an_array` adds and does not extend.
  if (left.is<List>() && left.object()->type().is_native() && !is_repeatable(right)) {
    if (right.is_object()) result = attempt(vm, Special::kReflected + op, right, left);
  }
  if (result.empty() && left.is_object()) result = attempt(vm, Special::kInplace + op, left, right);
  if (result.empty()) result = attempt_binary(vm, op, left, right);
  if (result.empty()) raise_unsupported(vm, op, true, left, right);
  return result;
}

Value try_unary(Vm& vm, UnaryOp op, const Value& operand) {
  const Value method = type_of(vm, operand).special(Special::kUnary + op);
  Value result = method.given() ? invoke_special(vm, method, {operand}) : Value();
  if (result.empty()) {
    throw Error("TypeError", cat("bad operand type for ", op == UnaryOp::kAbs ? "" : "unary ",
                                 symbol(op), ": '", full_type_name(vm, operand), "'"));
  }
  return result;
}

Value try_compare(Vm& vm, CompareOp op, const Value& left, const Value& right) {
  if (op == CompareOp::kIs || op == CompareOp::kIsNot) {
    return Value::boolean(left.same(right) == (op == CompareOp::kIs));
  }
  if (op != CompareOp::kIn && op != CompareOp::kNotIn) return rich_compare(vm, op, left, right);
  Value found = try_contains(vm, right, left);
  return found.is_pending() ? found : Value::boolean(found.as_bool() == (op == CompareOp::kIn));
}

Value try_truth(Vm& vm, const Value& value) {
  if (!value.is_object()) return Value::boolean(value.given() && value.as_double() != 0);
  const Type& type = value.object()->type();
  const bool has_bool = type.special(Special::kBool).given();
  const Value method = type.special(has_bool ? Special::kBool : Special::kLen);
  if (!method.given()) return Value::boolean(true);
  Value result = ask_special(vm, method, {value});
  if (result.is_pending() || result.is_bool()) return result;
  if (has_bool) {
    throw Error("TypeError", cat("__bool__ should return bool, returned ", type_name(vm, result)));
  }
  return Value::boolean(to_index(vm, result) != 0);
}

Value binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  return settle(vm, try_binary(vm, op, left, right));
}

Value unary(Vm& vm, UnaryOp op, const Value& operand) {
  return settle(vm, try_unary(vm, op, operand));
}

Value compare(Vm& vm, CompareOp op, const Value& left, const Value& right) {
  return settle(vm, try_compare(vm, op, left, right));
}

bool truth(Vm& vm, const Value& value) { return settle(vm, try_truth(vm, value)).as_bool(); }

bool equals(Vm& vm, const Value& left, const Value& right) {
  if (left.same(right)) return true;
  if (left.is<Str>() && right.is<Str>() && left.object()->type().is_native() &&
      right.object()->type().is_native()) {
    return left.get<Str>().text() == right.get<Str>().text();
  }
  spend(kStepsPerComparison);
  return truth(vm, compare(vm, CompareOp::kEq, left, right));
}

bool less(Vm& vm, const Value& left, const Value& right) {
  spend(kStepsPerComparison);
  return truth(vm, compare(vm, CompareOp::kLt, left, right));
}

bool contains(Vm& vm, const Value& container, const Value& item) {
  return compare(vm, CompareOp::kIn, item, container).as_bool();
}

}  // namespace graphloop::python
