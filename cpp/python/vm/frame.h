// A frame on the VM's own stack, running either bytecode or a native Task; and the two objects that
// refer to one: a generator, which owns its frame while suspended, and a region.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/origin.h"
#include "python/compiler/code.h"
#include "python/compiler/scopes.h"
#include "python/object/function.h"
#include "python/vm/questions.h"
#include "python/vm/task.h"

namespace graphloop::python {

class Generator;
class Region;

// What a frame will do with the outcome of the frame above it.
enum class Awaiting : uint8_t {
  kNothing,
  kResult,    // Push it, or pass it to the task.
  kEffect,    // Drop it.
  kAnswer,    // File it, and run the instruction or the task's step again.
  kItem,      // Push it; but on StopIteration take the instruction's jump.
  kDelegate,  // The same, pushing the StopIteration's value before the jump.
};

struct Handler {
  int32_t target;
  int32_t stack_depth;
  int32_t loop_depth;
  int32_t handling_depth;
  bool has_except_clause;
};

struct ActiveLoop {
  const Node* node;
  int64_t entry;
  int64_t index = 0;  // Of the current turn, from when the previous one ends.
  int64_t turns = 0;  // Whose body has begun.
  SiteId site = 0;    // Both are 0 until an origin needs them.
  TurnId turn = 0;
};

struct Frame {
  [[gnu::always_inline, gnu::flatten]] void push(Value value) { *top++ = std::move(value); }
  [[gnu::always_inline]] Value pop() { return std::move(*--top); }
  Value& peek(int from_top = 1) const { return top[-from_top]; }
  void drop(int count) {
    while (count-- > 0) *--top = {};
  }
  int32_t depth() const { return static_cast<int32_t>(top - stack); }
  void jump(int32_t position) { next = code->instructions.data() + position; }
  int32_t position() const { return static_cast<int32_t>(next - code->instructions.data()); }

  // A global stays at one position in its dict, so each use remembers where it was.
  [[gnu::always_inline]] Value* cached_global(const CodeName& name) const {
    const auto position = static_cast<size_t>(name.position);
    const auto& entries = globals->entries();
    const bool valid = position < entries.size() && entries[position].key.object() == name.text;
    return valid ? &globals->value_at(position) : nullptr;
  }

  // Of the instruction that is running, or of the first one.
  InstructionDetail& detail() const { return code->details[position() > 0 ? position() - 1 : 0]; }
  Place place() const { return {code->unit.file, detail().node}; }
  // The next user frame out, as a traceback shows them: a part stands in for its owner.
  Frame* caller() const {
    const Frame* whole = this;
    while (whole->owner != nullptr) whole = whole->owner;
    return whole->user_below;
  }

  // For reuse: keeps only the capacity of the vectors.
  void clear();

  Awaiting awaiting = Awaiting::kNothing;
  std::vector<Answer> answers;
  Value replacement;  // If not empty, the frame's result whatever it returns.
  int64_t charged = 0;

  // Bytecode.
  Code* code = nullptr;
  Instruction* next = nullptr;
  Ref<Function> function;
  Dict* globals = nullptr;
  std::vector<Value> storage;  // The slots, unless they are an owner's; then the stack.
  Value* slots = nullptr;
  Value* stack = nullptr;
  Value* top = nullptr;
  std::vector<Handler> handlers;
  std::vector<Value> handling;  // Exceptions, innermost last.
  std::vector<ActiveLoop> loops;
  Ref<Generator> generator;

  // A frame that runs one part of a region, in the variables of the region's owner.
  Frame* owner = nullptr;
  int32_t part_end = -1;
  // As an owner.
  Ref<Region> region;
  Value traced;  // An exception whose traceback has this frame already, by way of a part.

  // Attribution. The last two are valid once `located`.
  bool is_user = false;
  bool located = false;
  Frame* user_below = nullptr;
  SiteId caller_site = 0;
  TurnId outer_turn = 0;

  // A task.
  std::unique_ptr<Task> task;
  Value input;
  bool input_raised = false;
};

class Generator final : public Object {
 public:
  static const TypeSpec kType;
  explicit Generator(std::unique_ptr<Frame> suspended)
      : function(suspended->function), frame(std::move(suspended)) {}
  size_t owned_bytes() const { return sizeof(Frame) + frame->storage.size() * sizeof(Value); }

  const Ref<Function> function;
  std::unique_ptr<Frame> frame;  // Null while running, and once finished.
  bool started = false;
  bool running = false;
};

// What a host's handler is given: see host.h.
class Region final : public Object {
 public:
  static const TypeSpec kType;
  Region(Frame& owner, const RegionCode& code, int64_t turns)
      : owner(&owner), file(*owner.code->unit.file), code(code), turns(turns) {}

  Frame* owner;  // Null once the handler has returned.
  const SourceFile& file;
  const RegionCode& code;
  const int64_t turns;
};

}  // namespace graphloop::python
