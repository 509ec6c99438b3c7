// Owns the objects of one run. Reference counts free most of them promptly; the heap lists them
// all, so that its end frees the cycles too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <unordered_map>
#include <utility>

#include "base/budget.h"
#include "python/object/value.h"

namespace graphloop::python {

class Heap {
 public:
  explicit Heap(Budget& budget);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  template <class T, class... Arguments>
  Ref<T> make(Type* type, Arguments&&... arguments) {
    static_assert(alignof(T) <= alignof(ObjectHeader));
    Reservation memory(*this, sizeof(T));
    T* object = new (memory.address()) T(std::forward<Arguments>(arguments)...);
    memory.adopt(*object, type, T::kType);
    Ref<T> result = object;
    if constexpr (requires { object->owned_bytes(); }) object->charge(object->owned_bytes());
    return result;
  }
  void free(Object* object) noexcept;
  static void set_type(Object& object, Type& type) { object.type_ = &type; }

  // Runs the destructor of every object. References may still be dropped until the heap is gone.
  void destroy_objects() noexcept;

  // Lets `find` give the object for as long as it lives, without keeping it alive.
  uint32_t remember(Object& object);
  // Null once the object that `remember` gave this key for is freed.
  Object* find(uint32_t key) const;

  Budget& budget() const { return budget_; }
  // The serial number that the next object will have.
  uint32_t next_serial() const { return next_serial_; }

 private:
  // Memory for an object under construction, given back if its constructor throws.
  class Reservation {
   public:
    Reservation(Heap& heap, size_t size);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() {
      if (header_ != nullptr) heap_.deallocate(header_);
    }
    void* address() const { return header_ + 1; }
    void adopt(Object& object, Type* type, const TypeSpec& layout);

   private:
    Heap& heap_;
    ObjectHeader* header_;
  };

  void deallocate(ObjectHeader* header) noexcept;

  Budget& budget_;
  ObjectHeader live_{};             // The sentinel of a circular list.
  ObjectHeader* doomed_ = nullptr;  // Unreferenced objects waiting their turn to be freed.
  std::unordered_map<uint32_t, Object*> remembered_;  // By serial number.
  uint32_t next_serial_ = 1;
  bool freeing_ = false;
  bool destroyed_ = false;
};

}  // namespace graphloop::python
