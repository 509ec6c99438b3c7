// Makes, pushes and pops frames, and suspends those of generators.
#include <algorithm>

#include "python/compiler/compiler.h"
#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

// Embedded Python and tasks do not count toward the recursion limit, but have one of their own.
constexpr size_t kHiddenFramesPerUserFrame = 16;
constexpr size_t kMaxSpareFrames = 64;

}  // namespace

Code& Interpreter::code_for(Unit& unit) {
  const bool is_user = unit.file->is_user();
  const bool staged =
      is_user && !unit.is_generator && !unit.node->is(NodeKind::kClass) &&
      std::any_of(hosts_.begin(), hosts_.end(), [](Host* host) { return host->stages(); });
  std::unique_ptr<Code>& code = staged ? unit.staged : unit.plain;
  if (!code) {
    code = Compiler::compile(
        vm_, unit,
        {.staged = staged,
         .probes = is_user && !probers_.empty(),
         .build_class = vm_.make<NativeFunction>(FunctionSpec{"__build_class__", build_class}),
         .undefined = staged ? undefined() : Value()});
  }
  return *code;
}

std::unique_ptr<Frame> Interpreter::new_frame() {
  if (spare_frames_.empty()) return std::make_unique<Frame>();
  std::unique_ptr<Frame> frame = std::move(spare_frames_.back());
  spare_frames_.pop_back();
  return frame;
}

std::unique_ptr<Frame> Interpreter::frame_for(Function& function, const Value& self,
                                              const Args& args) {
  Unit& unit = function.unit;
  Code& code = code_for(unit);
  std::unique_ptr<Frame> frame = new_frame();
  frame->code = &code;
  frame->next = code.instructions.data();
  frame->function = &function;
  frame->globals = function.globals.get();
  frame->is_user = unit.file->is_user();
  frame->storage.resize(code.slot_count + code.stack_size);
  frame->slots = frame->storage.data();
  frame->top = frame->stack = frame->slots + code.slot_count;
  bind_parameters(vm_, function, self, args, frame->slots);
  for (const int slot : unit.cells) {
    const Ref<Cell> cell = vm_.make<Cell>();
    cell->value = std::exchange(frame->slots[slot], cell);
  }
  for (size_t i = 0; i < unit.captures.size(); ++i) {
    frame->slots[unit.captures[i].slot] = function.closure[i];
  }
  return frame;
}

Frame& Interpreter::push(std::unique_ptr<Frame> frame) {
  const int limit = vm_.options().recursion_limit;
  const bool counts = frame->is_user && frame->owner == nullptr;
  if ((counts && user_depth_ >= limit) ||
      frames_.size() / kHiddenFramesPerUserFrame > static_cast<size_t>(std::max(limit, 64))) {
    throw Error("RecursionError", "maximum recursion depth exceeded", Cause::kLimit,
                Setting::kRecursion);
  }
  frame->charged = static_cast<int64_t>(sizeof(Frame) + frame->storage.size() * sizeof(Value));
  vm_.budget().charge(frame->charged);
  user_depth_ += counts ? 1 : 0;
  frame->user_below = user_frame();
  frame->located = false;
  return *frames_.emplace_back(std::move(frame));
}

std::unique_ptr<Frame> Interpreter::detach() {
  std::unique_ptr<Frame> frame = std::move(frames_.back());
  frames_.pop_back();
  vm_.budget().release(frame->charged);
  user_depth_ -= frame->is_user && frame->owner == nullptr ? 1 : 0;
  if (frame->generator) frame->generator->running = false;
  return frame;
}

void Interpreter::pop() {
  if (!top().loops.empty()) leave_loops(top(), 0);
  std::unique_ptr<Frame> frame = detach();
  if (frame->region) frame->region->owner = nullptr;
  if (spare_frames_.size() >= kMaxSpareFrames) return;
  frame->clear();
  spare_frames_.push_back(std::move(frame));
}

void Frame::clear() {
  awaiting = Awaiting::kNothing;
  answers.clear();
  replacement = traced = input = {};
  code = nullptr;
  function = {};
  storage.clear();
  handlers.clear();
  handling.clear();
  generator = {};
  owner = nullptr;
  part_end = -1;
  region = {};
  is_user = input_raised = false;
  task.reset();
}

void Interpreter::push_task(std::unique_ptr<Task> task, Value replacement) {
  std::unique_ptr<Frame> frame = new_frame();
  frame->task = std::move(task);
  frame->replacement = std::move(replacement);
  push(std::move(frame));
}

// Starts a function whose parameters are bound. The top frame is waiting for its result.
void Interpreter::enter(std::unique_ptr<Frame> frame) {
  if (frame->code->unit.is_generator) return deliver(vm_.make<Generator>(std::move(frame)));
  const Frame& entered = push(std::move(frame));
  if (!entered.is_user || !entered.code->unit.is_function()) return;
  for (Host* host : hosts_) host->function_entered(vm_, *entered.function);
}

void Interpreter::finish(Value value) {
  Frame& frame = top();
  if (!frame.replacement.empty()) value = std::move(frame.replacement);
  const bool is_generator = static_cast<bool>(frame.generator);
  pop();
  is_generator ? end_iteration(std::move(value)) : deliver(std::move(value));
}

void Interpreter::resume_generator(Generator& generator, Value value, bool throws) {
  if (generator.running) throw Error("ValueError", "generator already executing");
  if (!generator.frame) return throws ? raise(std::move(value)) : end_iteration(Value::none());
  if (!generator.started && !throws && !value.is_none()) {
    throw Error("TypeError", "can't send non-None value to a just-started generator");
  }
  Frame& frame = push(std::move(generator.frame));
  frame.generator = &generator;
  generator.running = true;
  for (ActiveLoop& loop : frame.loops) loop.site = loop.turn = 0;  // Its callers may be others now.
  const bool started = std::exchange(generator.started, true);
  if (throws) return raise(std::move(value));
  if (started) return frame.push(std::move(value));
  if (!frame.is_user || !frame.code->unit.is_function()) return;
  for (Host* host : hosts_) host->function_entered(vm_, *frame.function);
}

void Interpreter::yield(Value value) {
  std::unique_ptr<Frame> frame = detach();
  const Ref<Generator> generator = std::move(frame->generator);
  generator->frame = std::move(frame);
  deliver(std::move(value));
}

// An iterator that the top frame is waiting for has run out.
void Interpreter::end_iteration(Value value) {
  Frame& frame = top();
  if (frame.awaiting != Awaiting::kItem && frame.awaiting != Awaiting::kDelegate) {
    return raise(make_exception(*vm_.exception_class("StopIteration"),
                                value.is_none() ? std::vector<Value>() : std::vector{value}));
  }
  if (std::exchange(frame.awaiting, Awaiting::kNothing) == Awaiting::kDelegate)
    frame.push(std::move(value));
  frame.jump(frame.next[-1].arg);
}

}  // namespace graphloop::python
