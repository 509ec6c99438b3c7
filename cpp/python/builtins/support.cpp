// Tests that choose between a builtin's native path and its twin, and the library's one entry.
#include "python/builtins/support.h"

#include <algorithm>

#include "python/stdlib/modules.h"

namespace graphloop::python {
namespace {

// Longer ranges are left to Python loops, which can pause.
constexpr int64_t kLongestListedRange = int64_t{1} << 18;

bool is_plain_within(const Value& value, int depth) {
  if (!value.is_object()) return true;
  if (!value.object()->type().is_native()) return false;
  if (const Tuple* tuple = value.as<Tuple>()) {
    return depth > 0 && std::ranges::all_of(tuple->items, [&](const Value& item) {
             return is_plain_within(item, depth - 1);
           });
  }
  return value.is<Str>() || value.is<Bytes>() || is_big_int(value);
}

// `list[int]` is just `list`.
Value ignore_subscript(Vm& /*vm*/, const Args& args) { return &args.cls(); }

constexpr FunctionSpec kGenericMethods[] = {
    {"__class_getitem__", ignore_subscript, 0, Binding::kClassMethod},
};

}  // namespace

bool is_plain(const Value& value) { return is_plain_within(value, 3); }

bool all_plain(std::span<const Value> values) { return std::ranges::all_of(values, is_plain); }

bool is_collection(const Value& value) {
  if (!value.is_object() || !value.object()->type().is_native()) return false;
  if (const Range* range = value.as<Range>()) return range->length <= kLongestListedRange;
  return value.is<List>() || value.is<Tuple>() || value.is<Dict>() || value.is<DictView>() ||
         value.is<Set>() || value.is<Str>() || value.is<Bytes>();
}

std::pair<int64_t, int64_t> search_bounds(Vm& vm, const Value& start, const Value& stop,
                                          int64_t length) {
  const auto position = [&](const Value& bound, int64_t fallback) {
    const int64_t index = bound.given() ? to_index(vm, bound) : fallback;
    return index < 0 ? std::max<int64_t>(index + length, 0) : index;
  };
  return {position(start, 0), std::min(position(stop, length), length)};
}

void install_library(Vm& vm) {
  for (const auto install :
       {install_functions, install_iterators, install_reductions, install_numbers, install_reprs,
        install_str, install_bytes, install_sequences, install_dict, install_sets}) {
    install(vm);
  }
  for (const TypeSpec* spec :
       {&List::kType, &Tuple::kType, &Dict::kType, &Set::kType, &kFrozenSetType}) {
    vm.type(*spec).define(kGenericMethods);
  }
  for (const ModuleSpec* spec :
       {&kFilesModule, &kMathModule, &kRandomModule, &kRunModule, &kSysModule, &kTimeModule}) {
    vm.add_module(*spec);
  }
  vm.add_library(embedded_library());
}

}  // namespace graphloop::python
