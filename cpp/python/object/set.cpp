// The hash table of set and frozenset, and their operators. Probing and growth follow CPython's,
// because programs print sets of numbers and expect its order.
#include <algorithm>
#include <bit>

#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

constexpr size_t kSmallestSet = 8;

// Visits runs of ten neighbouring slots, and jumps between runs.
class SetProbe {
 public:
  SetProbe(int64_t hash, size_t size) : perturb_(hash), mask_(size - 1), run_(perturb_ & mask_) {}
  size_t slot() const { return run_ + offset_; }
  void advance() {
    constexpr size_t kNeighbours = 9;
    if (run_ + kNeighbours <= mask_ && offset_ < kNeighbours) {
      ++offset_;
      return;
    }
    perturb_ >>= 5;
    run_ = (run_ * 5 + 1 + perturb_) & mask_;
    offset_ = 0;
  }

 private:
  uint64_t perturb_;
  size_t mask_;
  size_t run_;
  size_t offset_ = 0;
};

class SetIterator final : public Iterator {
 public:
  explicit SetIterator(Set& set) : set_(&set), size_(set.size()) {}
  Value next(Vm& /*vm*/) override {
    if (set_->size() != size_) throw Error("RuntimeError", "Set changed size during iteration");
    while (position_ < set_->slots().size()) {
      const Value& key = set_->slots()[position_++].key;
      if (!key.empty()) return key;
    }
    return {};
  }

 private:
  Ref<Set> set_;
  size_t size_;
  size_t position_ = 0;
};

Value set_len(Vm& /*vm*/, const Args& args) {
  return Value::integer(static_cast<int64_t>(args.self<Set>().size()));
}

Value set_iter(Vm& vm, const Args& args) { return vm.make<SetIterator>(args.self<Set>()); }

Value set_contains(Vm& /*vm*/, const Args& args) {
  args.expect(2);
  return Value::boolean(args.self<Set>().contains(args[1]));
}

// Does not depend on the order of the elements.
Value frozenset_hash(Vm& /*vm*/, const Args& args) {
  uint64_t state = 0;
  for (const Set::Slot& slot : args.self<Set>().slots()) {
    const auto bits = static_cast<uint64_t>(slot.hash);
    if (!slot.key.empty()) state ^= (bits ^ 89869747U ^ (bits << 16)) * 3644798167U;
  }
  state ^= (uint64_t{args.self<Set>().size()} + 1) * 1927868237U;
  state ^= (state >> 11) ^ (state >> 25);
  return Value::integer(static_cast<int64_t>(state * 69069U + 907133923U));
}

Value set_binary(Vm& vm, BinaryOp op, const Value& left_value, const Value& right_value) {
  const Set* left = left_value.as<Set>();
  const Set* right = right_value.as<Set>();
  if (left == nullptr || right == nullptr || (op != BinaryOp::kSub && op < BinaryOp::kAnd))
    return {};
  const Ref<Set> result = vm.make_as<Set>(vm.type(left->is_frozen() ? kFrozenSetType : Set::kType));
  if (op == BinaryOp::kOr) {
    result->update(*left);
    result->update(*right);
  } else if (op == BinaryOp::kXor) {
    result->update(*right);
    for (const Value& item : left->items()) {
      if (!result->remove(item)) result->add(item);
    }
  } else {
    if (op == BinaryOp::kAnd && right->size() <= left->size()) std::swap(left, right);
    for (const Value& item : left->items()) {
      if (right->contains(item) == (op == BinaryOp::kAnd)) result->add(item);
    }
  }
  return result;
}

Value set_inplace(Vm& vm, BinaryOp op, const Value& self, const Value& right) {
  Set& set = self.get<Set>();
  if (op == BinaryOp::kOr && right.is<Set>()) {
    set.update(right.get<Set>());
    return self;
  }
  const Value result = set_binary(vm, op, self, right);
  if (result.empty()) return {};
  set.clear();
  set.update(result.get<Set>());
  return self;
}

Value set_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  if (!other.is<Set>()) return {};
  if (op == CompareOp::kGt || op == CompareOp::kGe)
    return set_compare(vm, swapped(op), other, self);
  const DepthGuard guard(vm);
  const Set& larger = other.get<Set>();
  const std::vector<Value> items = self.get<Set>().items();
  const bool result =
      holds(op == CompareOp::kNe ? CompareOp::kEq : op, items.size(), larger.size()) &&
      std::all_of(items.begin(), items.end(),
                  [&](const Value& item) { return larger.contains(item); });
  return Value::boolean(result != (op == CompareOp::kNe));
}

constexpr FunctionSpec kSetSpecials[] = {
    {"__len__", set_len},
    {"__iter__", set_iter},
    {"__contains__", set_contains},
    {"__hash__", frozenset_hash},
};

}  // namespace

const TypeSpec Set::kType{.name = "set",
                          .methods = std::span(kSetSpecials).first(3),
                          .binary = set_binary,
                          .inplace = set_inplace,
                          .compare = set_compare};
const TypeSpec kFrozenSetType{
    .name = "frozenset", .methods = kSetSpecials, .binary = set_binary, .compare = set_compare};

Value to_set(Vm& vm, const Value& iterable) {
  if (iterable.is<Set>()) return iterable;
  const std::vector<Value> items = to_vector(vm, iterable);
  const auto hashes_in_python = [&](const Value& item) {
    return type_of(vm, item).special(Special::kHash).is<Function>();
  };
  // A question for each such item would restart the caller once an item, so Python takes it over.
  if (std::ranges::any_of(items, hashes_in_python)) {
    Value made = settle(vm, vm.tail_call("_core", "collect_set", {vm.list(items)}));
    if (made.is<Set>()) return made;
  }
  const Ref<Set> set = vm.make<Set>();
  for (const Value& item : items) set->add(item);
  return set;
}

bool Set::is_frozen() const { return &type().native_spec() == &kFrozenSetType; }

int64_t Set::position_of(const Value& key, int64_t hash) const {
  if (size_ == 0) return -1;
  for (SetProbe probe(hash, slots_.size());; probe.advance()) {
    const Slot& slot = slots_[probe.slot()];
    if (slot.key.empty()) {
      if (!slot.removed) return -1;
    } else if (slot.hash == hash && equals(vm(), slot.key, key)) {
      return static_cast<int64_t>(probe.slot());
    }
  }
}

bool Set::contains(const Value& key) const { return position_of(key, hash(vm(), key)) >= 0; }

bool Set::add(const Value& key) { return add(key, hash(vm(), key)); }

bool Set::add(const Value& key, int64_t hash) {
  if (position_of(key, hash) >= 0) return false;
  if (slots_.empty()) resize(0);
  place(key, hash);
  if (filled_ * 5 >= (slots_.size() - 1) * 3) resize(size_ * (size_ > 50000 ? 2 : 4));
  return true;
}

// Reuses the last removed slot on the way to a free one.
void Set::place(Value key, int64_t hash) {
  Slot* reusable = nullptr;
  SetProbe probe(hash, slots_.size());
  for (; !slots_[probe.slot()].key.empty() || slots_[probe.slot()].removed; probe.advance()) {
    if (slots_[probe.slot()].removed) reusable = &slots_[probe.slot()];
  }
  if (reusable == nullptr) ++filled_;
  (reusable != nullptr ? *reusable : slots_[probe.slot()]) = {std::move(key), hash};
  ++size_;
}

void Set::resize(size_t least) {
  const size_t count = std::max(kSmallestSet, std::bit_ceil(least + 1));
  charge((static_cast<int64_t>(count) - static_cast<int64_t>(slots_.size())) *
         int64_t{sizeof(Slot)});
  std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(count));
  size_ = filled_ = 0;
  for (Slot& slot : old) {
    if (!slot.key.empty()) place(std::move(slot.key), slot.hash);
  }
}

bool Set::remove(const Value& key) {
  const int64_t position = position_of(key, hash(vm(), key));
  if (position < 0) return false;
  slots_[position] = {{}, 0, true};
  --size_;
  return true;
}

void Set::update(const Set& other) {
  if (&other == this || other.size_ == 0) return;
  if (slots_.empty()) resize(0);
  if ((filled_ + other.size_) * 5 >= (slots_.size() - 1) * 3) resize((size_ + other.size_) * 2);
  if (filled_ == 0 && slots_.size() == other.slots_.size() && other.filled_ == other.size_) {
    slots_ = other.slots_;
    size_ = filled_ = other.size_;
    return;
  }
  const bool was_empty = size_ == 0;
  for (const Slot& slot : other.slots_) {
    if (slot.key.empty()) continue;
    if (was_empty) {
      place(slot.key, slot.hash);
    } else {
      add(slot.key, slot.hash);
    }
  }
}

void Set::clear() {
  charge(-static_cast<int64_t>(slots_.size()) * int64_t{sizeof(Slot)});
  slots_ = std::vector<Slot>();
  size_ = filled_ = 0;
}

Value Set::pop() {
  finger_ %= slots_.size();
  while (slots_[finger_].key.empty()) finger_ = (finger_ + 1) % slots_.size();
  --size_;
  return std::exchange(slots_[finger_++], {{}, 0, true}).key;
}

std::vector<Value> Set::items() const {
  std::vector<Value> keys;
  keys.reserve(size_);
  for (const Slot& slot : slots_) {
    if (!slot.key.empty()) keys.push_back(slot.key);
  }
  return keys;
}

}  // namespace graphloop::python
