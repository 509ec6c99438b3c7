// Runs bytecode: the dispatch, and the instructions in which a loop spends its time. V8 compiles a
// function whole, and optimises a large one both sooner and more slowly, so the dispatch is kept
// small: execute_rest.cpp has the other instructions.
#include <array>

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {

// Replaces an instruction's operands with its result, now or once Python code has supplied it.
[[gnu::flatten]] bool Interpreter::complete(Frame& frame, int operands, Value value,
                                            Awaiting awaiting) {
  if (value.is_pending()) [[unlikely]] {
    const bool is_question = request_.purpose == Request::Purpose::kQuestion;
    if (!is_question) frame.drop(operands);
    suspend(frame, is_question ? Awaiting::kAnswer : awaiting);
    return false;
  }
  frame.drop(operands);
  if (awaiting != Awaiting::kEffect) frame.push(std::move(value));
  return true;
}

[[gnu::always_inline]] inline bool Interpreter::execute(Frame& frame, Instruction& instruction) {
  const int32_t arg = instruction.arg;
  const auto name = [&]() -> Str& { return *frame.code->names[arg].text; };
  const auto cell = [&]() -> Value& { return frame.slots[arg].get<Cell>().value; };
  switch (instruction.op) {
    case Op::kConstant: frame.push(frame.code->constants[arg]); return true;
    case Op::kPop: frame.drop(1); return true;
    case Op::kCopy: frame.push(frame.peek(arg)); return true;
    case Op::kSwap: std::swap(frame.peek(), frame.peek(arg)); return true;

    case Op::kLoadLocal:
    case Op::kLoadCell: {
      const Value& value = instruction.op == Op::kLoadLocal ? frame.slots[arg] : cell();
      frame.push(value.empty() ? unbound_slot(frame, instruction) : value);
      return true;
    }
    case Op::kStoreLocal: frame.slots[arg] = frame.pop(); return true;
    case Op::kStoreCell: cell() = frame.pop(); return true;
    case Op::kLoadGlobal:
      if (const Value* found = frame.cached_global(frame.code->names[arg])) {
        frame.push(*found);
      } else {
        frame.push(load_global(frame, instruction));
      }
      return true;
    case Op::kStoreGlobal:
      if (Value* found = frame.cached_global(frame.code->names[arg])) {
        *found = frame.pop();
      } else {
        store_global(frame, frame.code->names[arg]);
      }
      return true;

    case Op::kLoadAttr: return complete(frame, 1, attribute(frame.peek(), name()));
    case Op::kLoadMethod: return load_method(frame, name());
    case Op::kStoreAttr:
      return complete(frame, 2, store_attr(vm_, frame.peek(), name(), frame.peek(2)),
                      Awaiting::kEffect);
    case Op::kLoadItem: return complete(frame, 2, load_item(vm_, frame.peek(2), frame.peek()));
    case Op::kStoreItem:
      return complete(frame, 3, store_item(vm_, frame.peek(2), frame.peek(), frame.peek(3)),
                      Awaiting::kEffect);

    case Op::kBinary:
    case Op::kInplace: return operate(frame, instruction);
    case Op::kCompare:
      return complete(frame, 2,
                      try_compare(vm_, static_cast<CompareOp>(arg), frame.peek(2), frame.peek()));
    case Op::kCall: return call_plain(frame, instruction);
    case Op::kReturn: finish(frame.pop()); return false;

    case Op::kJump: frame.jump(arg); return true;
    case Op::kJumpIfFalse:
    case Op::kJumpIfTrue:
    case Op::kJumpIfFalseOrPop:
    case Op::kJumpIfTrueOrPop: return branch(frame, instruction);
    case Op::kForNext: return next_item(frame, frame.peek(), arg, Awaiting::kItem);

    case Op::kLoopTurn:
      if (!begin_turn(frame)) frame.jump(arg);
      return true;
    case Op::kLoopBack:
      ++frame.loops.back().index;
      frame.loops.back().turn = 0;
      frame.jump(arg);
      return true;
    case Op::kProbe:
      if (instruction.arg-- == 0) probe(frame, instruction);
      return true;
    case Op::kStage: return stage(frame, instruction);

    default: return execute_rest(frame, instruction);
  }
}

void Interpreter::run_code(Frame& frame) {
  while (execute(frame, *frame.next++) && --countdown_ > 0) {
  }
}

Value Interpreter::attribute(const Value& object, Str& name) {
  Value value = load_attr(vm_, object, name);
  if (value.empty()) raise_missing_attribute(vm_, object, name);
  return value;
}

[[gnu::noinline]] bool Interpreter::load_method(Frame& frame, Str& name) {
  if (const Value* method = find_method(vm_, frame.peek(), name)) {
    frame.push(std::exchange(frame.peek(), *method));
    return true;
  }
  Value callable = attribute(frame.peek(), name);
  frame.peek() = {};
  return complete(frame, 0, std::move(callable));
}

// `a * b` on two instances of one native class is the hot path of building a graph, so it skips
// the search for a method. Empty when that search is needed after all.
[[gnu::flatten]] Value Interpreter::operate_directly(BinaryOp op, const Value& left,
                                                     const Value& right) {
  if (!left.is_object() || !right.is_object() || !questions_.empty()) return {};
  const Type& type = left.object()->type();
  const Special which = Special::kBinary + op;
  const TypeSpec* slots =
      &type == &right.object()->type() ? operator_slots_for(type, which) : nullptr;
  if (slots == nullptr) return {};
  Value result = slots->binary(vm_, op, left, right);
  if (result.is_pending()) ask(type.special(which), std::array{left, right});
  if (result.object() == vm_.not_implemented().object()) result = {};
  return result;
}

[[gnu::flatten]] bool Interpreter::operate(Frame& frame, const Instruction& instruction) {
  const Value& left = frame.peek(2);
  const Value& right = frame.peek();
  const bool floors = instruction.flag != 0 && is_any_int(left) && is_any_int(right);
  const BinaryOp op = floors ? BinaryOp::kFloorDiv : static_cast<BinaryOp>(instruction.arg);
  Value result = left.is_number() && right.is_number() ? number_binary(vm_, op, left, right)
                 : instruction.op == Op::kBinary       ? operate_directly(op, left, right)
                                                       : Value();
  if (result.empty()) {
    result = instruction.op == Op::kBinary ? try_binary(vm_, op, left, right)
                                           : try_inplace(vm_, op, left, right);
  }
  return complete(frame, 2, std::move(result));
}

bool Interpreter::branch(Frame& frame, const Instruction& instruction) {
  Value holds = try_truth(vm_, frame.peek());
  if (holds.is_pending()) return complete(frame, 0, std::move(holds));
  const Op op = instruction.op;
  const bool jumps = holds.as_bool() == (op == Op::kJumpIfTrue || op == Op::kJumpIfTrueOrPop);
  if (!jumps || op == Op::kJumpIfTrue || op == Op::kJumpIfFalse) frame.drop(1);
  if (jumps) frame.jump(instruction.arg);
  return true;
}

bool Interpreter::call(Frame& frame, int operands, const Value& callable, const Args& args,
                       uint8_t flags) {
  const Value handler =
      (flags & kInterceptable) != 0 ? handler_method(interceptor(callable, args), "call") : Value();
  if (!handler.empty()) return complete(frame, operands, invoke_with(vm_, handler, callable, args));
  const auto* method = callable.as<BoundMethod>();
  if (auto* function = (method != nullptr ? method->function : callable).as<Function>()) {
    auto callee = frame_for(*function, method != nullptr ? method->self : Value(), args);
    frame.drop(operands);
    frame.awaiting = Awaiting::kResult;
    enter(std::move(callee));
    return false;
  }

  return complete(frame, operands, invoke(vm_, callable, args));
}

[[gnu::noinline]] bool Interpreter::call_plain(Frame& frame, const Instruction& instruction) {
  const CallShape& shape = frame.code->calls[instruction.arg];
  const int operands = shape.count + ((instruction.flag & kAfterLoadMethod) != 0 ? 2 : 1);
  const Value* callable = frame.top - operands;
  if (callable->empty()) ++callable;
  const std::span<const Value> values(callable + 1, frame.top - callable - 1);
  return call(frame, operands, *callable, Args(values, shape.keywords.get()), instruction.flag);
}

[[gnu::flatten]] bool Interpreter::next_item(Frame& frame, const Value& iterator, int32_t exit,
                                             Awaiting awaiting) {
  if (auto* generator = iterator.as<Generator>()) {
    frame.awaiting = awaiting;
    resume_generator(*generator, Value::none(), false);
    return false;
  }
  auto* native = iterator.as<Iterator>();
  frame.awaiting = awaiting;  // A native `__next__` may throw StopIteration.
  Value item =
      native != nullptr && native->type().is_native() ? native->next(vm_) : try_next(vm_, iterator);
  frame.awaiting = Awaiting::kNothing;
  if (!item.empty()) return complete(frame, 0, std::move(item), awaiting);
  if (awaiting == Awaiting::kDelegate) frame.push(Value::none());
  frame.jump(exit);
  return true;
}

}  // namespace graphloop::python
