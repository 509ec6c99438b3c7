// Python's two hash tables. Dict keeps insertion order; Set probes as CPython does, so that a set
// of numbers iterates in the same order. Whatever takes a Value as key may ask (see native.h) for
// its `__hash__` and `__eq__`, and does so before it changes anything.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "python/object/builtin_types.h"
#include "python/object/value.h"

namespace graphloop::python {

class Dict final : public Object {
 public:
  static const TypeSpec kType;

  struct Entry {
    Value key;  // Empty for an entry that was removed.
    Value value;
    int64_t hash = 0;
  };

  size_t size() const { return size_; }

  // Null when the key is absent. The pointer is valid until the next insertion.
  Value* find(const Value& key);
  void set(const Value& key, Value value);
  // Returns the value that the key had, or an empty one.
  Value remove(const Value& key);
  void clear();
  // Never asks when this dict is empty.
  void update(const Dict& other);
  // Removes and returns the newest entry. The dict is not empty.
  Entry pop_last();

  // For keys that are strings. These never ask.
  Value* find_name(const Str& name);
  Value* find_name(std::string_view name);
  void set_name(std::string_view name, Value value);

  // Visits the entries in order: `for (const auto& [key, value, hash] : dict)`.
  class Cursor {
   public:
    Cursor(const Entry* at, const Entry* end) : at_(at), end_(end) { skip_removed(); }
    const Entry& operator*() const { return *at_; }
    Cursor& operator++() {
      ++at_;
      skip_removed();
      return *this;
    }
    bool operator==(const Cursor& other) const { return at_ == other.at_; }

   private:
    void skip_removed() {
      while (at_ != end_ && at_->key.empty()) ++at_;
    }
    const Entry* at_;
    const Entry* end_;
  };
  Cursor begin() const { return {entries_.data(), entries_.data() + entries_.size()}; }
  Cursor end() const {
    return {entries_.data() + entries_.size(), entries_.data() + entries_.size()};
  }

  // All entries by position, removed ones included: for iterators, and for caching a position.
  const std::vector<Entry>& entries() const { return entries_; }
  Value& value_at(size_t position) { return entries_[position].value; }
  // Negative when absent.
  int32_t position_of(const Str& name) const;

 private:
  template <class Matches>
  int32_t probe(int64_t hash, Matches matches) const;
  int32_t position_of(const Value& key, int64_t hash) const;
  void insert_new(const Value& key, Value value, int64_t hash);
  void rebuild();

  std::vector<Entry> entries_;
  std::vector<int32_t> index_;  // Positions in `entries_`, or -1. The size is a power of two.
  size_t size_ = 0;
  size_t filled_ = 0;  // Slots of `index_` in use.
  int64_t charged_ = 0;
};

// What `keys()`, `values()` and `items()` return. It iterates, and has `len` and `in`; those of
// keys and items compare and combine as sets.
enum class DictPart : uint8_t { kKeys, kValues, kItems };
class DictView final : public Object {
 public:
  static const TypeSpec kType;  // The base of dict_keys, dict_values and dict_items.
  DictView(Ref<Dict> dict, DictPart part) : dict(std::move(dict)), part(part) {}
  const Ref<Dict> dict;
  const DictPart part;
};
Value make_dict_view(Vm& vm, Dict& dict, DictPart part);

// Both set and frozenset: `vm.make<Set>()`, or `vm.make_as<Set>(vm.type(kFrozenSetType))`.
extern const TypeSpec kFrozenSetType;
class Set final : public Object {
 public:
  static const TypeSpec kType;

  struct Slot {
    Value key;  // Empty for a free slot.
    int64_t hash = 0;
    bool removed = false;
  };

  size_t size() const { return size_; }
  bool is_frozen() const;
  bool contains(const Value& key) const;
  // Each returns whether the set changed.
  bool add(const Value& key);
  bool remove(const Value& key);
  void update(const Set& other);
  void clear();
  // Removes and returns some element. The set is not empty.
  Value pop();

  // The elements, in the order of iteration.
  std::vector<Value> items() const;
  const std::vector<Slot>& slots() const { return slots_; }

 private:
  bool add(const Value& key, int64_t hash);
  int64_t position_of(const Value& key, int64_t hash) const;
  void place(Value key, int64_t hash);
  void resize(size_t least);

  std::vector<Slot> slots_;
  size_t size_ = 0;
  size_t filled_ = 0;  // Slots in use or removed.
  size_t finger_ = 0;  // Where `pop` looks next.
};

// The items of any iterable as a Set: the very object if it is one. May ask.
Value to_set(Vm& vm, const Value& iterable);

}  // namespace graphloop::python
