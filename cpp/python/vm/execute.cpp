// Runs bytecode: the dispatch, and the instructions that operate, call and iterate.
#include <array>

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

std::vector<Value> take_top(Frame& frame, int32_t count) {
  frame.top -= count;
  return {std::make_move_iterator(frame.top), std::make_move_iterator(frame.top + count)};
}

// `raise X` means `raise X()`.
Value instantiated(Vm& vm, const Value& value) {
  const Type* cls = value.as<Type>();
  Value exception =
      cls != nullptr && cls->is_subtype_of(vm.type<Exception>()) ? call(vm, value, {}) : value;
  if (!exception.is<Exception>())
    throw Error("TypeError", "exceptions must derive from BaseException");
  return exception;
}

}  // namespace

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
  const auto class_names = [&]() -> Dict& { return frame.slots[0].get<Dict>(); };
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
    case Op::kDeleteLocal:
    case Op::kDeleteCell:
      if (std::exchange(instruction.op == Op::kDeleteLocal ? frame.slots[arg] : cell(), {})
              .empty() &&
          instruction.flag == 0) {
        unbound_slot(frame, instruction);
      }
      return true;
    case Op::kLoadClassName:
      if (const Value* found = class_names().find_name(name())) {
        frame.push(*found);
        return true;
      }
      [[fallthrough]];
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
    case Op::kStoreClassName: class_names().set(&name(), frame.pop()); return true;
    case Op::kDeleteGlobal: delete_name(*frame.globals, frame, instruction); return true;
    case Op::kDeleteClassName: delete_name(class_names(), frame, instruction); return true;
    case Op::kMakeCell: frame.slots[arg] = vm_.make<Cell>(); return true;

    case Op::kLoadAttr: return complete(frame, 1, attribute(frame.peek(), name()));
    case Op::kLoadMethod: return load_method(frame, name());
    case Op::kStoreAttr:
      return complete(frame, 2, store_attr(vm_, frame.peek(), name(), frame.peek(2)),
                      Awaiting::kEffect);
    case Op::kDeleteAttr:
      return complete(frame, 1, store_attr(vm_, frame.peek(), name(), {}), Awaiting::kEffect);
    case Op::kLoadItem: return complete(frame, 2, load_item(vm_, frame.peek(2), frame.peek()));
    case Op::kStoreItem:
      return complete(frame, 3, store_item(vm_, frame.peek(2), frame.peek(), frame.peek(3)),
                      Awaiting::kEffect);
    case Op::kDeleteItem:
      return complete(frame, 2, store_item(vm_, frame.peek(2), frame.peek(), {}),
                      Awaiting::kEffect);

    case Op::kUnary:
      return complete(frame, 1, try_unary(vm_, static_cast<UnaryOp>(arg), frame.peek()));
    case Op::kBinary:
    case Op::kInplace: return operate(frame, instruction);
    case Op::kCompare:
      return complete(frame, 2,
                      try_compare(vm_, static_cast<CompareOp>(arg), frame.peek(2), frame.peek()));
    case Op::kNot: return negate(frame, instruction.flag != 0);

    case Op::kBuildTuple: frame.push(vm_.tuple(take_top(frame, arg))); return true;
    case Op::kBuildList: frame.push(vm_.list(take_top(frame, arg))); return true;
    case Op::kAppend: {
      Value item = frame.pop();
      frame.peek(arg).get<List>().append(std::move(item));
      return true;
    }
    case Op::kUnpack: unpack(frame, arg); return true;
    case Op::kIntrinsic:
      return complete(frame, arg,
                      run_intrinsic(vm_, static_cast<Intrinsic>(instruction.flag),
                                    {frame.top - arg, frame.top}));

    case Op::kCall: return call_plain(frame, instruction);
    case Op::kCallUnpacked: return call_unpacked(frame, instruction.flag);
    case Op::kMakeFunction: make_function(frame, *frame.code->units[arg]); return true;
    case Op::kReturn: finish(frame.pop()); return false;
    case Op::kYield: yield(frame.pop()); return false;
    case Op::kSend:
    case Op::kThrow: return delegate(frame, instruction);

    case Op::kJump: frame.jump(arg); return true;
    case Op::kJumpIfFalse:
    case Op::kJumpIfTrue:
    case Op::kJumpIfFalseOrPop:
    case Op::kJumpIfTrueOrPop: return branch(frame, instruction);
    case Op::kIterate: return complete(frame, 1, try_iterate(vm_, frame.peek()));
    case Op::kForNext: return next_item(frame, frame.peek(), arg, Awaiting::kItem);

    case Op::kLoopEnter:
      enter_loop(frame, instruction.flag != 0 ? frame.peek() : Value());
      return true;
    case Op::kLoopTurn:
      if (!begin_turn(frame)) frame.jump(arg);
      return true;
    case Op::kLoopBack:
      ++frame.loops.back().index;
      frame.loops.back().turn = 0;
      frame.jump(arg);
      return true;
    case Op::kLoopExit: leave_loops(frame, frame.loops.size() - 1); return true;
    case Op::kProbe:
      if (instruction.arg-- == 0) probe(frame, instruction);
      return true;
    case Op::kStage: return stage(frame, instruction);
    case Op::kPartEnd:
      if (frame.position() != frame.part_end) return true;
      finish(instruction.flag != 0 ? frame.pop() : Value::none());
      return false;

    case Op::kPushHandler:
      frame.handlers.push_back({arg, frame.depth() - ((instruction.flag & kDropsTop) != 0 ? 1 : 0),
                                static_cast<int32_t>(frame.loops.size()),
                                static_cast<int32_t>(frame.handling.size()),
                                (instruction.flag & kHasExceptClause) != 0});
      return true;
    case Op::kPopHandler: frame.handlers.pop_back(); return true;
    case Op::kEndHandling: frame.handling.pop_back(); return true;
    case Op::kRaise:
    case Op::kReraise: raise_statement(frame, arg); return false;
  }
  return true;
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

bool Interpreter::load_method(Frame& frame, Str& name) {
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

bool Interpreter::negate(Frame& frame, bool staged) {
  const Value handler = staged ? handler_method(claimant(frame.peek()), "not_") : Value();
  if (!handler.empty()) return complete(frame, 1, vm_.tail_call(handler, {frame.peek()}));
  Value holds = try_truth(vm_, frame.peek());
  return complete(frame, 1, holds.is_pending() ? holds : Value::boolean(!holds.as_bool()));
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

bool Interpreter::call_plain(Frame& frame, const Instruction& instruction) {
  const CallShape& shape = frame.code->calls[instruction.arg];
  const int operands = shape.count + ((instruction.flag & kAfterLoadMethod) != 0 ? 2 : 1);
  const Value* callable = frame.top - operands;
  if (callable->empty()) ++callable;
  const std::span<const Value> values(callable + 1, frame.top - callable - 1);
  return call(frame, operands, *callable, Args(values, shape.keywords.get()), instruction.flag);
}

bool Interpreter::call_unpacked(Frame& frame, uint8_t flags) {
  std::vector<Value> values = frame.peek(2).get<List>().items;
  std::vector<Value> names;
  for (const Dict::Entry& keyword : frame.peek().get<Dict>()) {
    if (!keyword.key.is<Str>()) throw Error("TypeError", "keywords must be strings");
    names.push_back(keyword.key);
    values.push_back(keyword.value);
  }
  const Ref<Tuple> keywords = names.empty() ? Ref<Tuple>() : vm_.make<Tuple>(std::move(names));
  return call(frame, 3, frame.peek(3), Args(values, keywords.get()), flags);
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

// One exchange of a `yield from`. Only a generator can be sent a value or an exception.
bool Interpreter::delegate(Frame& frame, const Instruction& instruction) {
  const bool throws = instruction.op == Op::kThrow;
  Value value = throws ? std::move(frame.handling.back()) : frame.pop();
  if (throws) frame.handling.pop_back();
  if (auto* generator = frame.peek().as<Generator>()) {
    frame.awaiting = Awaiting::kDelegate;
    resume_generator(*generator, std::move(value), throws);
    return false;
  }
  if (throws) throw Raised{value};
  if (!value.is_none()) raise_missing_attribute(vm_, frame.peek(), vm_.intern("send"));
  // The sent value is gone from the stack, so the instruction cannot be run again.
  if (!frame.peek().is<Iterator>()) {
    return complete(frame, 0, vm_.tail_call("builtins", "next", {frame.peek()}),
                    Awaiting::kDelegate);
  }
  return next_item(frame, frame.peek(), instruction.arg, Awaiting::kDelegate);
}

void Interpreter::unpack(Frame& frame, int32_t count) {
  const Value handler = frame.is_user ? handler_method(claimant(frame.peek()), "unpack") : Value();
  const Value iterable = handler.empty()
                             ? frame.peek()
                             : python::call(vm_, handler, {frame.peek(), Value::integer(count)});
  std::vector<Value> listed;
  const std::vector<Value>* items = sequence_items(iterable);
  if (items == nullptr || !iterable.object()->type().is_native()) {
    if (!is_iterable(vm_, iterable)) {
      throw Error("TypeError",
                  cat("cannot unpack non-iterable ", full_type_name(vm_, iterable), " object"));
    }
    listed = to_vector(vm_, iterable);
    items = &listed;
  }
  if (items->size() != static_cast<size_t>(count)) {
    throw Error("ValueError", items->size() > static_cast<size_t>(count)
                                  ? cat("too many values to unpack (expected ", count, ")")
                                  : cat("not enough values to unpack (expected ", count, ", got ",
                                        items->size(), ")"));
  }
  frame.drop(1);
  for (int32_t i = count; i-- > 0;) frame.push((*items)[i]);
}

void Interpreter::make_function(Frame& frame, Unit& unit) {
  const Ref<Function> function = vm_.make<Function>(unit, frame.globals);
  for (const Unit::Capture& capture : unit.captures) {
    function->closure.push_back(frame.slots[capture.outer_slot]);
  }
  if (unit.signature.defaults > 0) {
    const Value* value = frame.top - unit.signature.defaults;
    for (const Node* parameter : (*unit.node)[0].children) {
      if (parameter->children[0] == nullptr) continue;
      if (parameter->parameter_kind() != ParameterKind::kKeywordOnly) {
        function->defaults.push_back(*value++);
        continue;
      }
      if (!function->keyword_defaults) function->keyword_defaults = vm_.dict();
      function->keyword_defaults->set_name(parameter->text, *value++);
    }
    frame.drop(unit.signature.defaults);
  }
  frame.push(function);
  if (!frame.is_user || !unit.is_function()) return;
  for (Host* host : hosts_) host->function_defined(vm_, *function);
}

void Interpreter::raise_statement(Frame& frame, int operands) {
  if (operands == 0) {
    Value handled = handled_exception();
    if (handled.is_none()) throw Error("RuntimeError", "No active exception to reraise");
    raising_ = std::move(handled);
    reraising_ = true;
    return;
  }
  Value exception = instantiated(vm_, frame.peek(operands));
  if (operands == 2) {
    const Value& cause = frame.peek();
    exception.get<Exception>().cause = cause.is_none() ? cause : instantiated(vm_, cause);
    exception.get<Exception>().suppress_context = true;
  }
  raise(std::move(exception));
}

}  // namespace graphloop::python
