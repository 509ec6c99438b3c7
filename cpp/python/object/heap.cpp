// Allocates and frees objects.
#include "python/object/heap.h"

#include "python/object/type.h"
#include "python/vm/vm.h"

namespace graphloop::python {
namespace {

constexpr int32_t kPinned = 1 << 30;

Object* object_after(ObjectHeader* header) { return reinterpret_cast<Object*>(header + 1); }

}  // namespace

Heap::Heap(Budget& budget) : budget_(budget) { live_.previous = live_.next = &live_; }

Heap::~Heap() {
  destroy_objects();
  while (live_.next != &live_) deallocate(std::exchange(live_.next, live_.next->next));
}

Heap::Reservation::Reservation(Heap& heap, size_t size) : heap_(heap) {
  const size_t bytes = sizeof(ObjectHeader) + size;
  heap.budget_.charge(static_cast<int64_t>(bytes));
  header_ = new (::operator new(bytes))
      ObjectHeader{nullptr, nullptr, static_cast<int64_t>(bytes), 0, heap.next_serial_++};
}

void Heap::Reservation::adopt(Object& object, Type* type, const TypeSpec& layout) {
  object.type_ = type;
  object.layout_ = &layout;
  ObjectHeader* header = std::exchange(header_, nullptr);
  header->previous = &heap_.live_;
  header->next = heap_.live_.next;
  header->next->previous = heap_.live_.next = header;
}

void Heap::deallocate(ObjectHeader* header) noexcept {
  budget_.release(header->bytes);
  ::operator delete(header);
}

uint32_t Heap::remember(Object& object) {
  return remembered_.emplace(ObjectHeader::of(&object).serial, &object).first->first;
}

Object* Heap::find(uint32_t key) const {
  const auto found = remembered_.find(key);
  return found == remembered_.end() ? nullptr : found->second;
}

void Heap::free(Object* object) noexcept {
  ObjectHeader& header = ObjectHeader::of(object);
  if (!remembered_.empty()) remembered_.erase(header.serial);
  header.previous->next = header.next;
  header.next->previous = header.previous;
  header.next = std::exchange(doomed_, &header);
  if (std::exchange(freeing_, true)) return;
  while (doomed_ != nullptr) {
    ObjectHeader* next = std::exchange(doomed_, doomed_->next);
    object_after(next)->~Object();
    deallocate(next);
  }
  freeing_ = false;
}

void Heap::destroy_objects() noexcept {
  if (std::exchange(destroyed_, true)) return;
  for (ObjectHeader* at = live_.next; at != &live_; at = at->next) at->references += kPinned;
  for (ObjectHeader* at = live_.next; at != &live_; at = at->next) object_after(at)->~Object();
}

void free_object(Object* object) noexcept { object->vm().heap().free(object); }

bool Object::has_layout(const TypeSpec& spec) const {
  const TypeSpec* layout = layout_;
  while (layout != nullptr && layout != &spec) layout = layout->base;
  return layout != nullptr;
}

void Object::charge(int64_t bytes) {
  vm().budget().charge(bytes);
  ObjectHeader::of(this).bytes += bytes;
}

Dict* Object::attributes() const { return attributes_.get(); }

void Object::share_attributes(Dict& dict) { attributes_ = &dict; }

Dict& Object::ensure_attributes() {
  if (!attributes_) attributes_ = vm().dict();
  return *attributes_;
}

}  // namespace graphloop::python
