// A Python value: None, bool, int64 and double inline, anything else a counted reference to an
// Object. Values belong to one Vm, and must be gone before it is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace graphloop::python {

class Dict;
class Object;
class Type;
class Vm;
struct TypeSpec;

// The bookkeeping that precedes each Object in its allocation. It outlives the object's
// destructor, which lets the heap destroy a cycle in any order.
struct alignas(std::max_align_t) ObjectHeader {
  ObjectHeader* previous;
  ObjectHeader* next;
  int64_t bytes;  // Charged to the run's budget.
  int32_t references;
  uint32_t serial;  // Counts the run's allocations.

  static ObjectHeader& of(const Object* object) {
    return *(reinterpret_cast<ObjectHeader*>(const_cast<Object*>(object)) - 1);
  }
};

// Frees an object that nothing refers to, and whatever only it held, without recursion.
void free_object(Object* object) noexcept;

inline void retain(const Object* object) { ++ObjectHeader::of(object).references; }
inline void release(Object* object) {
  if (--ObjectHeader::of(object).references == 0) free_object(object);
}

// A counted pointer to a T, which may be incomplete where the Ref is only held.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) retain(object_);
  }
  Ref(const Ref& other) : object_(other.object_) {
    if (object_ != nullptr) retain(object_);
  }
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) release(object_);
  }

  T* get() const { return static_cast<T*>(object_); }
  T* operator->() const { return get(); }
  T& operator*() const { return *get(); }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  Object* object_ = nullptr;
};

// The base of all that lives on the heap. Make one with `vm.make<T>(...)`. Each subclass names its
// Python class with a `static const TypeSpec kType`, and has Object as its first base.
// A destructor may drop references, but must not follow them: at the run's end they are gone.
class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  // The Python class, which may be a subclass written in Python. Not yet set in a constructor.
  Type& type() const { return *type_; }
  Vm& vm() const;

  // Whether the C++ class is the one that `spec` describes, or derives from it.
  bool has_layout(const TypeSpec& spec) const;
  template <class T>
  bool is() const {
    if constexpr (std::is_final_v<T>) return layout_ == &T::kType;
    return layout_ == &T::kType || has_layout(T::kType);
  }

  // Charges the budget for `bytes` that the object owns beyond its own size (negative to give
  // some back). Throws LimitError. All is given back when the object is freed.
  void charge(int64_t bytes);

  // The instance's `__dict__`: null until something is stored.
  Dict* attributes() const;
  Dict& ensure_attributes();
  void share_attributes(Dict& dict);

 private:
  friend class Heap;

  Type* type_ = nullptr;  // Classes live as long as their run.
  const TypeSpec* layout_ = nullptr;
  Ref<Dict> attributes_;
};

class Value {
 public:
  // The empty value is no Python value: it is an absent argument, an unbound variable, the end of
  // an iterator, or "not implemented" from an operator.
  Value() = default;
  Value(Object* object) : tag_(object != nullptr ? Tag::kObject : Tag::kEmpty) {
    payload_.object = object;
    if (object != nullptr) retain(object);
  }
  template <class T>
  Value(const Ref<T>& object) : Value(object.get()) {}

  static Value none() { return Value(Tag::kNone, 0); }
  static Value boolean(bool value) { return Value(Tag::kBool, value ? 1 : 0); }
  static Value integer(int64_t value) { return Value(Tag::kInt, value); }
  static Value real(double value) {
    Value result(Tag::kFloat, 0);
    result.payload_.real = value;
    return result;
  }
  // What `Vm::tail_call` and its kin give a native function to return: the result comes later.
  static Value pending() { return Value(Tag::kPending, 0); }

  Value(const Value& other) : payload_(other.payload_), tag_(other.tag_) {
    if (is_object()) retain(payload_.object);
  }
  Value(Value&& other) noexcept
      : payload_(other.payload_), tag_(std::exchange(other.tag_, Tag::kEmpty)) {}
  Value& operator=(const Value& other) { return *this = Value(other); }
  Value& operator=(Value&& other) noexcept {
    const Payload payload = other.payload_;
    const Tag tag = std::exchange(other.tag_, Tag::kEmpty);
    Object* const old = object();
    payload_ = payload;
    tag_ = tag;
    if (old != nullptr) release(old);
    return *this;
  }
  ~Value() {
    if (is_object()) release(payload_.object);
  }

  bool empty() const { return tag_ == Tag::kEmpty; }
  // Neither absent nor None: the usual test of an optional argument.
  bool given() const { return tag_ > Tag::kNone; }
  bool is_none() const { return tag_ == Tag::kNone; }
  bool is_bool() const { return tag_ == Tag::kBool; }
  // An int that fits 64 bits and is not a bool.
  bool is_int() const { return tag_ == Tag::kInt; }
  bool is_int_or_bool() const { return is_int() || is_bool(); }
  bool is_float() const { return tag_ == Tag::kFloat; }
  bool is_number() const { return is_int_or_bool() || is_float(); }
  bool is_object() const { return tag_ == Tag::kObject; }
  bool is_pending() const { return tag_ == Tag::kPending; }

  // Unchecked. `as_int` also reads a bool, and `as_double` any of the three.
  bool as_bool() const { return payload_.integer != 0; }
  int64_t as_int() const { return payload_.integer; }
  double as_double() const {
    return is_float() ? payload_.real : static_cast<double>(payload_.integer);
  }

  // Null for an inline value.
  Object* object() const { return is_object() ? payload_.object : nullptr; }
  // Whether this is a T, or an instance of a subclass of it.
  template <class T>
  bool is() const {
    return is_object() && payload_.object->is<T>();
  }
  // Null when it is not.
  template <class T>
  T* as() const {
    return is<T>() ? static_cast<T*>(payload_.object) : nullptr;
  }
  // Unchecked.
  template <class T>
  T& get() const {
    return *static_cast<T*>(payload_.object);
  }

  // Python's `is`.
  bool same(const Value& other) const;

 private:
  enum class Tag : uint8_t { kEmpty, kPending, kNone, kBool, kInt, kFloat, kObject };
  union Payload {
    int64_t integer;
    double real;
    Object* object;
  };

  Value(Tag tag, int64_t integer) : payload_{integer}, tag_(tag) {}

  Payload payload_{0};
  Tag tag_ = Tag::kEmpty;
};

inline bool Value::same(const Value& other) const {
  if (tag_ != other.tag_) return false;
  if (is_object()) return payload_.object == other.payload_.object;
  if (is_float()) {
    return __builtin_bit_cast(int64_t, payload_.real) ==
           __builtin_bit_cast(int64_t, other.payload_.real);
  }
  return empty() || payload_.integer == other.payload_.integer;
}

}  // namespace graphloop::python
