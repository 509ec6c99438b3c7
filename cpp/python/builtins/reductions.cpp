// `sum`, `min`, `max`, `any`, `all` and sorting. Collections of plain values are done here; their
// twins take the rest one item at a time, so that a graph's nodes are made in CPython's order.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

std::optional<std::vector<Value>> plain_items(Vm& vm, const Value& iterable) {
  if (!is_collection(iterable)) return {};
  std::vector<Value> items = to_vector(vm, iterable);
  if (!all_plain(items)) return {};
  return items;
}

// Like CPython 3.12, adds floats with Neumaier's compensation for rounding.
Value sum_plain(Vm& vm, std::span<const Value> items, Value total) {
  double lost = 0;
  for (const Value& item : items) {
    const Value before = std::exchange(total, binary(vm, BinaryOp::kAdd, total, item));
    if (!before.is_float() || !item.is_float()) continue;
    const double a = before.as_double();
    const double b = item.as_double();
    lost += std::abs(a) >= std::abs(b) ? (a - total.as_double()) + b : (b - total.as_double()) + a;
  }
  return lost != 0 && std::isfinite(lost) ? Value::real(total.as_double() + lost) : total;
}

Value builtin_sum(Vm& vm, const Args& args) {
  const auto [iterable, given] = args.bind({"iterable", "start"}, 1);
  const Value start = given.empty() ? Value::integer(0) : given;
  if (start.is<Str>())
    throw Error("TypeError", "sum() can't sum strings [use ''.join(seq) instead]");
  if (const auto items = plain_items(vm, iterable); items && is_plain(start)) {
    return sum_plain(vm, *items, start);
  }
  return vm.tail_call(kTwins, "add_up", {iterable, start});
}

// The data is whether this is `max`.
Value builtin_extreme(Vm& vm, const Args& args) {
  const std::string_view name = args.callee().spec.name;
  const bool largest = args.data() != 0;
  const auto [key, fallback] = args.bind_keywords({"key", "default"});
  if (args.size() == 0) throw Error("TypeError", cat(name, " expected at least 1 argument, got 0"));
  if (args.size() > 1 && !fallback.empty()) {
    throw Error("TypeError", cat("Cannot specify a default for ", name,
                                 "() with multiple positional arguments"));
  }
  const Value iterable =
      args.size() == 1 ? args[0] : vm.tuple({args.positional().begin(), args.positional().end()});
  const auto items = key.given() ? std::nullopt : plain_items(vm, iterable);
  if (!items || items->empty()) {
    const Value fallbacks = fallback.empty() ? vm.tuple({}) : vm.tuple({fallback});
    return vm.tail_call(kTwins, "extreme",
                        {iterable, or_none(key), Value::boolean(largest), fallbacks});
  }
  Value best = items->front();
  for (const Value& item : std::span(*items).subspan(1)) {
    if (truth(vm, compare(vm, largest ? CompareOp::kGt : CompareOp::kLt, item, best))) best = item;
  }
  return best;
}

// The data is the truth that settles it: true for `any`, false for `all`.
Value builtin_any_or_all(Vm& vm, const Args& args) {
  args.expect(1);
  const bool settling = args.data() != 0;
  const auto items = plain_items(vm, args[0]);
  if (!items) return vm.tail_call(kTwins, settling ? "any_true" : "all_true", args);
  const auto settles = [&](const Value& item) { return truth(vm, item) == settling; };
  return Value::boolean(std::ranges::any_of(*items, settles) == settling);
}

// Puts `items` in the order of `keys`, unless comparing those could run Python.
bool sort_by_plain_keys(Vm& vm, std::vector<Value>& items, std::span<const Value> keys,
                        bool reverse) {
  if (keys.size() != items.size()) throw Error("ValueError", "list modified during sort");
  if (!all_plain(keys)) return false;
  std::vector<size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return reverse ? less(vm, keys[b], keys[a]) : less(vm, keys[a], keys[b]);
  });
  const std::vector<Value> unsorted = items;
  for (size_t i = 0; i < order.size(); ++i) items[i] = unsorted[order[i]];
  return true;
}

// Handed to the twin, which calls it once it has the keys: (list, keys, reverse).
Value sort_natively(Vm& vm, const Args& args) {
  args.expect(3);
  return Value::boolean(sort_by_plain_keys(vm, args.self<List>().items,
                                           args.drop(1).self<List>().items, args[2].as_bool()));
}

Value builtin_sorted(Vm& vm, const Args& args) {
  if (args.size() != 1)
    throw Error("TypeError", cat("sorted expected 1 argument, got ", args.size()));
  const auto [key, reverse] = args.bind_keywords({"key", "reverse"});
  const Value list = vm.list(to_vector(vm, args[0]));
  return sort_list(vm, list, key, reverse, list);
}

constexpr FunctionSpec kReductions[] = {
    {"sum", builtin_sum},           {"min", builtin_extreme, 0},    {"max", builtin_extreme, 1},
    {"any", builtin_any_or_all, 1}, {"all", builtin_any_or_all, 0}, {"sorted", builtin_sorted},
};

}  // namespace

Value sort_list(Vm& vm, const Value& list, const Value& key, const Value& reverse,
                const Value& result) {
  const bool descending = is_set(vm, reverse);
  std::vector<Value>& items = list.get<List>().items;
  if (!key.given() && sort_by_plain_keys(vm, items, items, descending)) return result;
  const Value native = vm.make<NativeFunction>(FunctionSpec{"sort", sort_natively});
  return vm.tail_call(kTwins, "sort",
                      {list, or_none(key), Value::boolean(descending), native, result});
}

void install_reductions(Vm& vm) { vm.builtins().define(kReductions); }

}  // namespace graphloop::python
