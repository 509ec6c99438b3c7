// The instructions that execute.cpp leaves: those that define, build, delete, yield and raise.
#include <stdexcept>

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

bool Interpreter::execute_rest(Frame& frame, Instruction& instruction) {
  const int32_t arg = instruction.arg;
  const auto name = [&]() -> Str& { return *frame.code->names[arg].text; };
  const auto cell = [&]() -> Value& { return frame.slots[arg].get<Cell>().value; };
  const auto class_names = [&]() -> Dict& { return frame.slots[0].get<Dict>(); };
  switch (instruction.op) {
    case Op::kDeleteLocal:
    case Op::kDeleteCell:
      if (std::exchange(instruction.op == Op::kDeleteLocal ? frame.slots[arg] : cell(), {})
              .empty() &&
          instruction.flag == 0) {
        unbound_slot(frame, instruction);
      }
      return true;
    case Op::kLoadClassName: {
      const Value* found = class_names().find_name(name());
      frame.push(found != nullptr ? *found : load_global(frame, instruction));
      return true;
    }
    case Op::kStoreClassName: class_names().set(&name(), frame.pop()); return true;
    case Op::kDeleteGlobal: delete_name(*frame.globals, frame, instruction); return true;
    case Op::kDeleteClassName: delete_name(class_names(), frame, instruction); return true;
    case Op::kMakeCell: frame.slots[arg] = vm_.make<Cell>(); return true;

    case Op::kDeleteAttr:
      return complete(frame, 1, store_attr(vm_, frame.peek(), name(), {}), Awaiting::kEffect);
    case Op::kDeleteItem:
      return complete(frame, 2, store_item(vm_, frame.peek(2), frame.peek(), {}),
                      Awaiting::kEffect);
    case Op::kUnary:
      return complete(frame, 1, try_unary(vm_, static_cast<UnaryOp>(arg), frame.peek()));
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

    case Op::kCallUnpacked: return call_unpacked(frame, instruction.flag);
    case Op::kMakeFunction: make_function(frame, *frame.code->units[arg]); return true;
    case Op::kYield: yield(frame.pop()); return false;
    case Op::kSend:
    case Op::kThrow: return delegate(frame, instruction);

    case Op::kIterate: return complete(frame, 1, try_iterate(vm_, frame.peek()));
    case Op::kLoopEnter:
      enter_loop(frame, instruction.flag != 0 ? frame.peek() : Value());
      return true;
    case Op::kLoopExit: leave_loops(frame, frame.loops.size() - 1); return true;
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
    default: throw std::logic_error("an instruction has no case");
  }
}

bool Interpreter::negate(Frame& frame, bool staged) {
  const Value handler = staged ? handler_method(claimant(frame.peek()), "not_") : Value();
  if (!handler.empty()) return complete(frame, 1, vm_.tail_call(handler, {frame.peek()}));
  Value holds = try_truth(vm_, frame.peek());
  return complete(frame, 1, holds.is_pending() ? holds : Value::boolean(!holds.as_bool()));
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
