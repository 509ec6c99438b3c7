// The answers on file for one instruction or task step that needed Python code to run, and is being
// run again (see object/native.h).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "python/object/heap.h"
#include "python/object/value.h"

namespace graphloop::python {

// Unwinds native code that has asked a question. Not a std::exception, so that nothing catches it.
struct Restart {};

struct Answer {
  Value topic;  // Usually the callable.
  std::vector<Value> operands;
  Value result;
  bool raised = false;
};

// A second attempt need not ask what the first did: a cache may have been filled meanwhile. So
// answers are matched by their question, in order, and those not asked for are passed over.
class Questions {
 public:
  explicit Questions(const Heap& heap) : heap_(heap) {}

  // Null when there is no answer yet. Throws Raised when the answer was an exception.
  const Value* recall(const Value& topic, std::span<const Value> operands) {
    return next_ < answers_.size() ? search(topic, operands) : nullptr;
  }
  bool empty() const { return answers_.empty(); }
  void add(const Value& topic, std::span<const Value> operands, Value result);

  // A frame holds its answers while Python code works out the last.
  std::vector<Answer> suspend();
  void resume(std::vector<Answer> answers);
  void forget() {
    answers_.clear();
    next_ = 0;
  }

 private:
  const Value* search(const Value& topic, std::span<const Value> operands);
  bool stands_for(const Value& now, const Value& before, int depth) const;
  bool all_stand_for(std::span<const Value> now, std::span<const Value> before, int depth) const;

  const Heap& heap_;
  std::vector<Answer> answers_;
  size_t next_ = 0;
  uint32_t first_serial_ = 0;  // Of the objects that this attempt has made.
};

}  // namespace graphloop::python
