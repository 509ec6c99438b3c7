// Matches a repeated question to its answer.
#include "python/vm/questions.h"

#include <algorithm>

#include "python/object/exception.h"
#include "python/object/function.h"

namespace graphloop::python {

void Questions::add(const Value& topic, std::span<const Value> operands, Value result) {
  answers_.push_back({topic, {operands.begin(), operands.end()}, std::move(result)});
  next_ = answers_.size();
}

std::vector<Answer> Questions::suspend() {
  next_ = 0;
  return std::exchange(answers_, {});
}

void Questions::resume(std::vector<Answer> answers) {
  answers_ = std::move(answers);
  next_ = 0;
  first_serial_ = heap_.next_serial();
}

const Value* Questions::search(const Value& topic, std::span<const Value> operands) {
  constexpr int kDepth = 3;
  for (size_t i = next_; i < answers_.size(); ++i) {
    const Answer& answer = answers_[i];
    if (!stands_for(topic, answer.topic, kDepth) ||
        !all_stand_for(operands, answer.operands, kDepth)) {
      continue;
    }
    next_ = i + 1;
    if (answer.raised) throw Raised{answer.result};
    return &answer.result;
  }
  return nullptr;
}

// An object that this attempt made stands for the like one that an earlier attempt made.
bool Questions::stands_for(const Value& now, const Value& before, int depth) const {
  if (now.same(before)) return true;
  if (!now.is_object() || !before.is_object() ||
      &now.object()->type() != &before.object()->type()) {
    return false;
  }
  if (now.is<Str>()) return now.get<Str>().text() == before.get<Str>().text();
  const uint32_t age = ObjectHeader::of(now.object()).serial - first_serial_;
  if (age >= heap_.next_serial() - first_serial_) return false;
  if (depth == 0) return true;
  if (now.is<Tuple>())
    return all_stand_for(now.get<Tuple>().items, before.get<Tuple>().items, depth - 1);
  if (const auto* method = now.as<BoundMethod>()) {
    return stands_for(method->function, before.get<BoundMethod>().function, depth - 1) &&
           stands_for(method->self, before.get<BoundMethod>().self, depth - 1);
  }
  return true;
}

bool Questions::all_stand_for(std::span<const Value> now, std::span<const Value> before,
                              int depth) const {
  return std::equal(now.begin(), now.end(), before.begin(), before.end(),
                    [&](const Value& a, const Value& b) { return stands_for(a, b, depth); });
}

}  // namespace graphloop::python
