// The data structures behind str, bytes, tuple, list, range and slice, and the bases of native
// iterators and of instances. Their named methods and constructors are in builtins/.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "python/object/native.h"
#include "python/object/value.h"

namespace graphloop::python {

// The classes that have no C++ class. A native class may name one as its base, as numpy.float64
// does float; it then supplies `__float__` or `__index__`.
extern const TypeSpec kObjectType;
extern const TypeSpec kNoneType;
extern const TypeSpec kIntType;
extern const TypeSpec kBoolType;
extern const TypeSpec kFloatType;
extern const TypeSpec kEllipsisType;
extern const TypeSpec kNotImplementedType;

// An instance of a Python class that has no native base but `object`.
class Instance final : public Object {
 public:
  static const TypeSpec kType;
};

// An instance of a Python subclass of int or float.
class Boxed final : public Object {
 public:
  static const TypeSpec kType;
  explicit Boxed(Value value) : value(std::move(value)) {}
  const Value value;
};
// The number inside a Boxed; any other value as it is.
const Value& unboxed(const Value& value);

// Immutable text, held as UTF-8 and indexed by code point. Make one with `vm.str`.
class Str final : public Object {
 public:
  static const TypeSpec kType;
  explicit Str(std::string text);

  const std::string& text() const { return text_; }
  int64_t length() const { return length_; }
  bool is_ascii() const { return length_ == static_cast<int64_t>(text_.size()); }
  // The byte at which a code point starts, for an `index` from 0 to length().
  size_t offset(int64_t index) const;
  int64_t hash() const { return hash_ != 0 ? hash_ : hash_ = hash_text(text_); }

  size_t owned_bytes() const { return text_.size(); }

  static int64_t hash_text(std::string_view text);

 private:
  std::string text_;
  int64_t length_;
  mutable int64_t hash_ = 0;
};

class Bytes final : public Object {
 public:
  static const TypeSpec kType;
  explicit Bytes(std::string data) : data(std::move(data)) {}
  size_t owned_bytes() const { return data.size(); }
  const std::string data;
};

class Tuple final : public Object {
 public:
  static const TypeSpec kType;
  explicit Tuple(std::vector<Value> items) : items(std::move(items)) {}
  size_t owned_bytes() const { return items.size() * sizeof(Value); }
  const std::vector<Value> items;
};

class List final : public Object {
 public:
  static const TypeSpec kType;

  void append(Value item) {
    if (items.size() == items.capacity()) reserve(items.size() + 1);
    items.push_back(std::move(item));
  }
  // `more` may be a view of this list.
  void extend(std::span<const Value> more);
  // Makes room for `count` items and charges for it. Call it before growing `items` directly.
  void reserve(size_t count);

  std::vector<Value> items;

 private:
  size_t charged_ = 0;  // Items of capacity.
};

// The items of a list or tuple, or null. Valid while the value is alive and unchanged.
const std::vector<Value>* sequence_items(const Value& value);

class Range final : public Object {
 public:
  static const TypeSpec kType;
  // `step` is not zero.
  Range(int64_t start, int64_t stop, int64_t step);
  int64_t at(int64_t index) const;

  const int64_t start;
  const int64_t stop;
  const int64_t step;
  const int64_t length;
};

// The positions that a slice picks: `count` of them, from `start`, `step` apart.
struct SliceIndices {
  int64_t start;
  int64_t stop;
  int64_t step;
  int64_t count;
};

class Slice final : public Object {
 public:
  static const TypeSpec kType;
  Slice(Value start, Value stop, Value step)
      : start(std::move(start)), stop(std::move(stop)), step(std::move(step)) {}

  // Clamped to a sequence of `length`, as `slice.indices` does. May ask (for `__index__`).
  SliceIndices indices(int64_t length) const;

  const Value start;  // Each is None when left out.
  const Value stop;
  const Value step;
};

// The base of iterators that never need Python code: `for` and `to_vector` step them directly.
// A subclass may do without a `kType` of its own; if it has one, its base is `Iterator::kType`.
class Iterator : public Object {
 public:
  static const TypeSpec kType;
  // Empty at the end. Must not ask or tail-call.
  virtual Value next(Vm& vm) = 0;
};

}  // namespace graphloop::python
