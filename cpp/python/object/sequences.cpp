// The operators, subscripts and iteration of list and tuple.
#include <algorithm>
#include <bit>

#include "python/object/dispatch.h"
#include "python/object/indexing.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

using Items = std::vector<Value>;

class SequenceIterator final : public Iterator {
 public:
  explicit SequenceIterator(Value sequence) : sequence_(std::move(sequence)) {}
  Value next(Vm& /*vm*/) override {
    const Items* items = sequence_items(sequence_);
    if (items != nullptr && index_ < items->size()) return (*items)[index_++];
    sequence_ = {};
    return {};
  }

 private:
  Value sequence_;
  size_t index_ = 0;
};

const Items& own_items(const Args& args, size_t count) {
  args.expect(count);
  return args[0].is<Tuple>() ? args[0].get<Tuple>().items : args.self<List>().items;
}

bool are_alike(const Value& left, const Value& right) {
  return (left.is<List>() && right.is<List>()) || (left.is<Tuple>() && right.is<Tuple>());
}

Value sequence_like(Vm& vm, const Value& model, Items items) {
  return model.is<List>() ? Value(vm.list(std::move(items))) : vm.tuple(std::move(items));
}

// A question for each such item would restart a search once an item, so Python takes it over.
bool compares_in_python(const Value& item) {
  return item.is_object() &&
         item.object()->type().special(Special::kCompare + CompareOp::kEq).is<Function>();
}

// The first position at which both have an item and those differ; or the shorter one's length.
size_t first_difference(Vm& vm, const Items& left, const Items& right) {
  const size_t shorter = std::min(left.size(), right.size());
  for (size_t i = 0; i < shorter; ++i) {
    if (compares_in_python(left[i]) || compares_in_python(right[i])) {
      const Value found = settle(vm, vm.tail_call("_core", "first_difference",
                                                  {vm.tuple(left), vm.tuple(right),
                                                   Value::integer(static_cast<int64_t>(i))}));
      return found.is_none() ? shorter : std::min<size_t>(found.as_int(), shorter);
    }
    if (!equals(vm, left[i], right[i])) return i;
  }
  return shorter;
}

Value sequence_len(Vm& /*vm*/, const Args& args) {
  return Value::integer(static_cast<int64_t>(own_items(args, 1).size()));
}

Value sequence_iter(Vm& vm, const Args& args) {
  own_items(args, 1);
  return vm.make<SequenceIterator>(args[0]);
}

Value sequence_contains(Vm& vm, const Args& args) {
  const Items& items = own_items(args, 2);
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (compares_in_python(*item) || compares_in_python(args[1])) {
      return vm.tail_call("_core", "search", {vm.tuple({item, items.end()}), args[1]});
    }
    if (equals(vm, *item, args[1])) return Value::boolean(true);
  }
  return Value::boolean(false);
}

Value sequence_getitem(Vm& vm, const Args& args) {
  const Items& items = own_items(args, 2);
  const auto size = static_cast<int64_t>(items.size());
  const std::string_view kind = args[0].is<List>() ? "list" : "tuple";
  const Slice* slice = args[1].as<Slice>();
  if (slice == nullptr) return items[position_in(vm, args[1], size, kind, kind)];
  const SliceIndices picked = slice->indices(size);
  Items result;
  result.reserve(picked.count);
  for (int64_t i = 0; i < picked.count; ++i)
    result.push_back(items[picked.start + i * picked.step]);
  return sequence_like(vm, args[0], std::move(result));
}

Value sequence_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  if (op == BinaryOp::kAdd && are_alike(left, right)) {
    const Items& tail = *sequence_items(right);
    require_room(vm, static_cast<int64_t>(sequence_items(left)->size() + tail.size()),
                 sizeof(Value));
    Items items = *sequence_items(left);
    items.insert(items.end(), tail.begin(), tail.end());
    return sequence_like(vm, left, std::move(items));
  }
  if (op == BinaryOp::kOr) return union_of_classes(vm, left, right);
  if (op != BinaryOp::kMul) return {};
  const bool on_left = sequence_items(left) != nullptr;
  const Items& once = *sequence_items(on_left ? left : right);
  const auto times = repeat_count(vm, on_left ? right : left, once.size() * sizeof(Value));
  if (!times) return {};
  Items items;
  items.reserve(once.size() * *times);
  for (int64_t i = 0; i < *times; ++i) items.insert(items.end(), once.begin(), once.end());
  return sequence_like(vm, on_left ? left : right, std::move(items));
}

Value sequence_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  if (!are_alike(self, other)) return {};
  const DepthGuard guard(vm);
  const Items& left = *sequence_items(self);
  const Items& right = *sequence_items(other);
  const bool equality = op == CompareOp::kEq || op == CompareOp::kNe;
  if (!equality || left.size() == right.size()) {
    if (const size_t i = first_difference(vm, left, right);
        i < std::min(left.size(), right.size())) {
      return equality ? Value::boolean(op == CompareOp::kNe) : compare(vm, op, left[i], right[i]);
    }
  }
  return Value::boolean(holds(op, left.size(), right.size()));
}

// The xxHash variant that CPython uses, since a set's order shows it.
Value tuple_hash(Vm& vm, const Args& args) {
  constexpr uint64_t kPrime1 = 11400714785074694791ULL;
  constexpr uint64_t kPrime2 = 14029467366897019727ULL;
  constexpr uint64_t kPrime5 = 2870177450012600261ULL;
  const DepthGuard guard(vm);
  const Items& items = args.self<Tuple>().items;
  uint64_t state = kPrime5;
  for (const Value& item : items) {
    state = std::rotl(state + static_cast<uint64_t>(hash(vm, item)) * kPrime2, 31) * kPrime1;
  }
  return Value::integer(static_cast<int64_t>(state + (items.size() ^ kPrime5 ^ 3527539ULL)));
}

Value list_inplace(Vm& vm, BinaryOp op, const Value& self, const Value& right) {
  List& list = self.get<List>();
  if (op == BinaryOp::kAdd) {
    list.extend(to_vector(vm, right));
    return self;
  }
  const Value repeated = op == BinaryOp::kMul ? sequence_binary(vm, op, self, right) : Value();
  if (repeated.empty()) return {};
  list.items.clear();
  list.extend(repeated.get<List>().items);
  return self;
}

void assign_slice(Vm& vm, List& list, const Slice& slice, const Value& iterable) {
  if (!is_iterable(vm, iterable)) throw Error("TypeError", "can only assign an iterable");
  const Items fresh = to_vector(vm, iterable);
  Items& items = list.items;
  const SliceIndices picked = slice.indices(static_cast<int64_t>(items.size()));
  if (picked.step == 1) {
    list.reserve(items.size() - picked.count + fresh.size());
    const auto gap =
        items.erase(items.begin() + picked.start, items.begin() + picked.start + picked.count);
    items.insert(gap, fresh.begin(), fresh.end());
    return;
  }
  if (static_cast<int64_t>(fresh.size()) != picked.count) {
    throw Error("ValueError", cat("attempt to assign sequence of size ", fresh.size(),
                                  " to extended slice of size ", picked.count));
  }
  for (int64_t i = 0; i < picked.count; ++i) items[picked.start + i * picked.step] = fresh[i];
}

Value list_setitem(Vm& vm, const Args& args) {
  List& list = args.self<List>();
  args.expect(3);
  if (const Slice* slice = args[1].as<Slice>()) {
    assign_slice(vm, list, *slice, args[2]);
  } else {
    const auto size = static_cast<int64_t>(list.items.size());
    list.items[position_in(vm, args[1], size, "list", "list assignment")] = args[2];
  }
  return Value::none();
}

Value list_delitem(Vm& vm, const Args& args) {
  Items& items = args.self<List>().items;
  args.expect(2);
  const auto size = static_cast<int64_t>(items.size());
  if (const Slice* slice = args[1].as<Slice>()) {
    const SliceIndices picked = slice->indices(size);
    for (int64_t i = 0; i < picked.count; ++i) items[picked.start + i * picked.step] = {};
    std::erase_if(items, [](const Value& item) { return item.empty(); });
  } else {
    items.erase(items.begin() + position_in(vm, args[1], size, "list", "list assignment"));
  }
  return Value::none();
}

constexpr FunctionSpec kTupleSpecials[] = {
    {"__len__", sequence_len},
    {"__iter__", sequence_iter},
    {"__contains__", sequence_contains},
    {"__getitem__", sequence_getitem},
    {"__hash__", tuple_hash},
};
constexpr FunctionSpec kListSpecials[] = {
    {"__len__", sequence_len},           {"__iter__", sequence_iter},
    {"__contains__", sequence_contains}, {"__getitem__", sequence_getitem},
    {"__setitem__", list_setitem},       {"__delitem__", list_delitem},
};

}  // namespace

const TypeSpec Tuple::kType{.name = "tuple",
                            .methods = kTupleSpecials,
                            .binary = sequence_binary,
                            .compare = sequence_compare};
const TypeSpec List::kType{.name = "list",
                           .methods = kListSpecials,
                           .binary = sequence_binary,
                           .inplace = list_inplace,
                           .compare = sequence_compare};

void List::reserve(size_t count) {
  if (count <= charged_ && count <= items.capacity()) return;
  require_room(vm(), static_cast<int64_t>(count - std::min(count, charged_)), sizeof(Value));
  const size_t capacity = count <= items.capacity()
                              ? items.capacity()
                              : std::max(count, items.size() + items.size() / 2 + 4);
  charge((static_cast<int64_t>(capacity) - static_cast<int64_t>(charged_)) *
         int64_t{sizeof(Value)});
  charged_ = capacity;
  items.reserve(capacity);
}

void List::extend(std::span<const Value> more) {
  const std::less<> before;
  if (!more.empty() && !before(more.data(), items.data()) &&
      before(more.data(), items.data() + items.size())) {
    return extend(Items(more.begin(), more.end()));
  }
  reserve(items.size() + more.size());
  items.insert(items.end(), more.begin(), more.end());
}

const std::vector<Value>* sequence_items(const Value& value) {
  if (const List* list = value.as<List>()) return &list->items;
  if (const Tuple* tuple = value.as<Tuple>()) return &tuple->items;
  return nullptr;
}

bool is_repeatable(const Value& value) {
  return sequence_items(value) != nullptr || value.is<Str>() || value.is<Bytes>();
}

}  // namespace graphloop::python
