// Subscripts, slices and ranges.
#include "python/object/indexing.h"

#include <algorithm>
#include <limits>

#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

constexpr int64_t kLargestIndex = std::numeric_limits<int64_t>::max();

// Unsigned, since the distance between two int64s may not be one.
int64_t count_steps(int64_t start, int64_t stop, int64_t step) {
  if (step > 0 ? start >= stop : start <= stop) return 0;
  const auto low = static_cast<uint64_t>(std::min(start, stop));
  const auto high = static_cast<uint64_t>(std::max(start, stop));
  const uint64_t stride = step > 0 ? step : 0 - static_cast<uint64_t>(step);
  return static_cast<int64_t>(std::min<uint64_t>((high - low - 1) / stride + 1, kLargestIndex));
}

int64_t slice_bound(Vm& vm, const Value& bound) {
  if (is_big_int(bound)) {
    return big_compare(bound, Value::integer(0)) < 0 ? -kLargestIndex : kLargestIndex;
  }
  if (!has_index(vm, bound)) {
    throw Error("TypeError", "slice indices must be integers or None or have an __index__ method");
  }
  return std::max(to_index(vm, bound), -kLargestIndex);
}

Value slice_parts(Vm& vm, const Value& value) {
  const Slice& slice = value.get<Slice>();
  return vm.tuple({slice.start, slice.stop, slice.step});
}

Value slice_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  return other.is<Slice>() ? compare(vm, op, slice_parts(vm, self), slice_parts(vm, other))
                           : Value();
}

Value slice_hash(Vm& vm, const Args& args) {
  return Value::integer(hash(vm, slice_parts(vm, &args.self<Slice>())));
}

class RangeIterator final : public Iterator {
 public:
  explicit RangeIterator(Range& range) : range_(&range) {}
  Value next(Vm& /*vm*/) override {
    return index_ < range_->length ? Value::integer(range_->at(index_++)) : Value();
  }

 private:
  Ref<Range> range_;
  int64_t index_ = 0;
};

Value range_iter(Vm& vm, const Args& args) { return vm.make<RangeIterator>(args.self<Range>()); }

Value range_len(Vm& /*vm*/, const Args& args) { return Value::integer(args.self<Range>().length); }

Value range_getitem(Vm& vm, const Args& args) {
  const Range& range = args.self<Range>();
  args.expect(2);
  const Slice* slice = args[1].as<Slice>();
  if (slice == nullptr) {
    return Value::integer(
        range.at(position_in(vm, args[1], range.length, "range", "range object")));
  }
  const SliceIndices picked = slice->indices(range.length);
  int64_t step = 0;
  if (__builtin_mul_overflow(range.step, picked.step, &step)) {
    throw Error("OverflowError", "the step of a range must fit 64 bits");
  }
  return vm.make<Range>(range.at(picked.start), range.at(picked.stop), step);
}

Value range_contains(Vm& vm, const Args& args) {
  const Range& range = args.self<Range>();
  args.expect(2);
  if (!args[1].is_int_or_bool()) return vm.tail_call("_core", "search", args);
  const int64_t value = args[1].as_int();
  const int64_t index = count_steps(range.start, value, range.step);
  return Value::boolean(index < range.length && range.at(index) == value);
}

// Ranges are equal when their items are.
Value range_essence(Vm& vm, const Range& range) {
  return vm.tuple({Value::integer(range.length),
                   range.length > 0 ? Value::integer(range.start) : Value::none(),
                   range.length > 1 ? Value::integer(range.step) : Value::none()});
}

Value range_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  if (!other.is<Range>() || (op != CompareOp::kEq && op != CompareOp::kNe)) return {};
  return compare(vm, op, range_essence(vm, self.get<Range>()),
                 range_essence(vm, other.get<Range>()));
}

Value range_hash(Vm& vm, const Args& args) {
  return Value::integer(hash(vm, range_essence(vm, args.self<Range>())));
}

Value iterator_iter(Vm& /*vm*/, const Args& args) { return &args.self<Iterator>(); }
Value iterator_next(Vm& vm, const Args& args) { return args.self<Iterator>().next(vm); }

constexpr FunctionSpec kSliceSpecials[] = {{"__hash__", slice_hash}};
constexpr FunctionSpec kRangeSpecials[] = {
    {"__iter__", range_iter},         {"__len__", range_len},   {"__getitem__", range_getitem},
    {"__contains__", range_contains}, {"__hash__", range_hash},
};
constexpr FunctionSpec kIteratorSpecials[] = {
    {"__iter__", iterator_iter},
    {"__next__", iterator_next},
};

}  // namespace

const TypeSpec Slice::kType{.name = "slice", .methods = kSliceSpecials, .compare = slice_compare};
const TypeSpec Range::kType{.name = "range", .methods = kRangeSpecials, .compare = range_compare};
const TypeSpec Iterator::kType{.name = "iterator", .methods = kIteratorSpecials};

Range::Range(int64_t start, int64_t stop, int64_t step)
    : start(start), stop(stop), step(step), length(count_steps(start, stop, step)) {}

int64_t Range::at(int64_t index) const {
  return static_cast<int64_t>(start + static_cast<uint64_t>(index) * step);
}

SliceIndices Slice::indices(int64_t length) const {
  const int64_t stride = step.given() ? slice_bound(vm(), step) : 1;
  if (stride == 0) throw Error("ValueError", "slice step cannot be zero");
  const int64_t lowest = stride < 0 ? -1 : 0;
  const int64_t highest = length + lowest;
  const auto clamp = [&](const Value& bound, bool is_start) {
    if (!bound.given()) return is_start == (stride > 0) ? lowest : highest;
    const int64_t index = slice_bound(vm(), bound);
    return std::clamp(index < 0 ? index + length : index, lowest, highest);
  };
  const int64_t first = clamp(start, true);
  const int64_t end = clamp(stop, false);
  return {first, end, stride, count_steps(first, end, stride)};
}

int64_t position_in(Vm& vm, const Value& key, int64_t length, std::string_view kind,
                    std::string_view what) {
  if (!has_index(vm, key)) {
    const std::string_view given = full_type_name(vm, key);
    throw Error("TypeError", kind == "string"
                                 ? cat("string indices must be integers, not '", given, "'")
                                 : cat(kind, " indices must be integers or slices, not ", given));
  }
  if (is_big_int(key)) throw Error("IndexError", "cannot fit 'int' into an index-sized integer");
  const int64_t index = to_index(vm, key);
  if (index < -length || index >= length)
    throw Error("IndexError", cat(what, " index out of range"));
  return index < 0 ? index + length : index;
}

void require_room(Vm& vm, int64_t count, size_t bytes) {
  int64_t total = 0;
  const bool overflows =
      count < 0 || __builtin_mul_overflow(count, static_cast<int64_t>(bytes), &total);
  vm.budget().require(overflows ? kLargestIndex : total);
}

std::optional<int64_t> repeat_count(Vm& vm, const Value& count, size_t bytes) {
  const Value& number = unboxed(count);
  if (!is_any_int(number)) return std::nullopt;
  const int64_t times = bytes == 0 ? 0 : std::max<int64_t>(slice_bound(vm, number), 0);
  require_room(vm, times, bytes);
  return times;
}

}  // namespace graphloop::python
