// The dict: a vector of entries in insertion order, with an open-addressed index into it.
#include "python/object/dict.h"

#include <algorithm>
#include <bit>

#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

// CPython's probe sequence, which brings in the hash's high bits step by step.
class DictProbe {
 public:
  DictProbe(int64_t hash, size_t size) : perturb_(hash), mask_(size - 1), slot_(perturb_ & mask_) {}
  size_t slot() const { return slot_; }
  void advance() {
    perturb_ >>= 5;
    slot_ = (slot_ * 5 + perturb_ + 1) & mask_;
  }

 private:
  uint64_t perturb_;
  size_t mask_;
  size_t slot_;
};

void claim_slot(std::vector<int32_t>& index, int64_t hash, size_t position) {
  DictProbe probe(hash, index.size());
  while (index[probe.slot()] >= 0) probe.advance();
  index[probe.slot()] = static_cast<int32_t>(position);
}

bool is_text(const Value& key, std::string_view text) {
  return key.is<Str>() && key.get<Str>().text() == text;
}

}  // namespace

// The index may still point to where an entry was before `pop_last`.
template <class Matches>
int32_t Dict::probe(int64_t hash, Matches matches) const {
  if (size_ == 0) return -1;
  for (DictProbe probe(hash, index_.size());; probe.advance()) {
    const int32_t position = index_[probe.slot()];
    if (position < 0) return -1;
    if (static_cast<size_t>(position) >= entries_.size()) continue;
    const Entry& entry = entries_[position];
    if (entry.hash == hash && !entry.key.empty() && matches(entry.key)) return position;
  }
}

int32_t Dict::position_of(const Str& name) const {
  return probe(name.hash(), [&](const Value& key) {
    return key.object() == &name || is_text(key, name.text());
  });
}

int32_t Dict::position_of(const Value& key, int64_t hash) const {
  return probe(hash, [&](const Value& other) { return equals(vm(), other, key); });
}

Value* Dict::find(const Value& key) {
  const int32_t position = position_of(key, hash(vm(), key));
  return position < 0 ? nullptr : &entries_[position].value;
}

Value* Dict::find_name(const Str& name) {
  const int32_t position = position_of(name);
  return position < 0 ? nullptr : &entries_[position].value;
}

Value* Dict::find_name(std::string_view name) {
  const int32_t position =
      probe(Str::hash_text(name), [&](const Value& key) { return is_text(key, name); });
  return position < 0 ? nullptr : &entries_[position].value;
}

void Dict::set(const Value& key, Value value) {
  const int64_t key_hash = hash(vm(), key);
  const int32_t position = position_of(key, key_hash);
  if (position < 0) return insert_new(key, std::move(value), key_hash);
  entries_[position].value = std::move(value);
}

void Dict::set_name(std::string_view name, Value value) {
  Str& key = vm().intern(name);
  const int32_t position = position_of(key);
  if (position < 0) return insert_new(&key, std::move(value), key.hash());
  entries_[position].value = std::move(value);
}

void Dict::insert_new(const Value& key, Value value, int64_t hash) {
  Entry entry{key, std::move(value), hash};
  if (3 * (filled_ + 1) > 2 * index_.size()) rebuild();
  claim_slot(index_, hash, entries_.size());
  entries_.push_back(std::move(entry));
  ++filled_;
  ++size_;
}

void Dict::rebuild() {
  const size_t slots = std::bit_ceil(std::max<size_t>(8, size_ * 3));
  const size_t capacity = slots * 2 / 3;
  const int64_t bytes = static_cast<int64_t>(slots) * int64_t{sizeof(int32_t)} +
                        static_cast<int64_t>(capacity) * int64_t{sizeof(Entry)};
  charge(bytes - charged_);
  charged_ = bytes;
  std::erase_if(entries_, [](const Entry& entry) { return entry.key.empty(); });
  entries_.reserve(capacity);
  index_.assign(slots, -1);
  for (size_t i = 0; i < entries_.size(); ++i) claim_slot(index_, entries_[i].hash, i);
  filled_ = size_;
}

Value Dict::remove(const Value& key) {
  const int32_t position = position_of(key, hash(vm(), key));
  if (position < 0) return {};
  --size_;
  return std::exchange(entries_[position], {}).value;
}

void Dict::clear() {
  entries_ = std::vector<Entry>();
  index_ = std::vector<int32_t>();
  size_ = filled_ = 0;
  charge(-std::exchange(charged_, 0));
}

void Dict::update(const Dict& other) {
  if (&other == this) return;
  const bool was_empty = size_ == 0;
  for (const Entry& entry : other) {
    const int32_t position = was_empty ? -1 : position_of(entry.key, entry.hash);
    if (position < 0) {
      insert_new(entry.key, entry.value, entry.hash);
    } else {
      entries_[position].value = entry.value;
    }
  }
}

Dict::Entry Dict::pop_last() {
  while (entries_.back().key.empty()) entries_.pop_back();
  Entry last = std::move(entries_.back());
  entries_.pop_back();
  --size_;
  return last;
}

}  // namespace graphloop::python
