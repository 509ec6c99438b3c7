// The VM's side of host.h: loop events, probes, staging, and the region object.
#include <algorithm>
#include <limits>

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

LoopEvent event_for(const Frame& frame, const ActiveLoop& loop) {
  return {{frame.code->unit.file, loop.node}, loop.entry, loop.turns};
}

// A part that runs a loop's body by itself has no record of the loop.
ActiveLoop* current_loop(Frame& frame) {
  const bool running = !frame.loops.empty() && frame.loops.back().node == frame.detail().node;
  return running ? &frame.loops.back() : nullptr;
}

// How many values an instruction leaves, if any values would do in their place; else negative.
int32_t replaceable_results(const Instruction& instruction) {
  using enum Op;
  switch (instruction.op) {
    case kStoreAttr:
    case kDeleteAttr:
    case kStoreItem:
    case kDeleteItem:
    case kJumpIfFalse: return 0;
    case kLoadAttr:
    case kLoadMethod:
    case kLoadItem:
    case kUnary:
    case kBinary:
    case kInplace:
    case kCompare:
    case kNot:
    case kIterate:
    case kCall:
    case kCallUnpacked: return 1;
    case kUnpack: return instruction.arg;
    case kIntrinsic: {
      const auto which = static_cast<Intrinsic>(instruction.flag);
      return which == Intrinsic::kImportFrom || which == Intrinsic::kContextMethod ? 1 : -1;
    }
    default: return -1;
  }
}

Value run_part(Vm& vm, const Args& args) {
  Region& region = args.self<Region>();
  const auto part = static_cast<RegionCode::Part>(args.data());
  const bool takes_value = part == RegionCode::kSetState ||
                           (part == RegionCode::kBody && region.code.node->is(NodeKind::kFor));
  args.drop(1).expect(takes_value ? 1 : 0);
  if (region.code.parts[part].entry < 0) {
    if (part == RegionCode::kFirstCall) return Value::none();
    throw Error("TypeError", cat("this region has no ", args.callee().spec.name));
  }
  return vm.interpreter().request({.kind = Request::Kind::kPart,
                                   .target = &region,
                                   .args = {args.values().begin() + 1, args.values().end()},
                                   .part = part});
}

template <class Names>
Value tuple_of_names(Vm& vm, const Names& names) {
  std::vector<Value> items;
  items.reserve(names.size());
  for (const std::string& name : names) items.emplace_back(&vm.intern(name));
  return vm.tuple(std::move(items));
}

const RegionCode& code_in(const Value& region) { return region.get<Region>().code; }

constexpr FunctionSpec kRegionMethods[] = {
    {"body", run_part, RegionCode::kBody},
    {"orelse", run_part, RegionCode::kOrElse},
    {"test", run_part, RegionCode::kTest},
    {"get_state", run_part, RegionCode::kGetState},
    {"set_state", run_part, RegionCode::kSetState},
    {"first_call", run_part, RegionCode::kFirstCall},
};

constexpr PropertySpec kRegionProperties[] = {
    {"names", [](Vm& vm, const Value& self) { return tuple_of_names(vm, code_in(self).state); }},
    {"assigned",
     [](Vm& vm, const Value& self) { return tuple_of_names(vm, code_in(self).assigned); }},
    {"live_in",
     [](Vm& vm, const Value& self) { return tuple_of_names(vm, code_in(self).live_in); }},
    {"live_after",
     [](Vm& vm, const Value& self) { return tuple_of_names(vm, code_in(self).live_after); }},
    {"outputs", [](Vm&, const Value& self) { return Value::integer(code_in(self).outputs); }},
    {"has_test",
     [](Vm&, const Value& self) {
       return Value::boolean(code_in(self).parts[RegionCode::kTest].entry >= 0);
     }},
    {"turns", [](Vm&, const Value& self) { return Value::integer(self.get<Region>().turns); }},
    {"line", [](Vm&, const Value& self) { return Value::integer(code_in(self).node->line); }},
    {"source",
     [](Vm& vm, const Value& self) {
       return vm.str(std::string(self.get<Region>().file.source_of(*code_in(self).node)));
     }},
    {"undefined", [](Vm& vm, const Value&) { return vm.interpreter().undefined(); }},
};

const TypeSpec kUndefinedType{.name = "undefined"};

}  // namespace

const TypeSpec Region::kType{
    .name = "region", .methods = kRegionMethods, .properties = kRegionProperties};

void Interpreter::add_host(Host& host) {
  hosts_.push_back(&host);
  if (host.watches_loops()) watchers_.push_back(&host);
  if (host.probes_values()) probers_.push_back(&host);
}

const Value& Interpreter::undefined() {
  if (undefined_.empty()) undefined_ = vm_.heap().make<Instance>(&vm_.type(kUndefinedType));
  return undefined_;
}

void Interpreter::enter_loop(Frame& frame, const Value& iterable) {
  frame.loops.push_back({frame.detail().node, ++loop_entries_});
  for (Host* host : watchers_)
    host->loop_entered(vm_, event_for(frame, frame.loops.back()), iterable);
}

bool Interpreter::begin_turn(Frame& frame) {
  ActiveLoop* loop = frame.owner == nullptr ? &frame.loops.back() : current_loop(frame);
  if (loop == nullptr) return true;
  for (Host* host : watchers_) {
    if (!host->turn_begins(vm_, event_for(frame, *loop))) return false;
  }
  ++loop->turns;
  return true;
}

void Interpreter::leave_loops(Frame& frame, size_t remaining) {
  while (frame.loops.size() > remaining) {
    const LoopEvent event = event_for(frame, frame.loops.back());
    frame.loops.pop_back();
    for (Host* host : watchers_) host->loop_left(vm_, event);
  }
}

void Interpreter::probe(Frame& frame, Instruction& instruction) {
  instruction.arg = 0;
  uint32_t skip = std::numeric_limits<int32_t>::max();
  for (Host* host : probers_) skip = std::min(skip, host->probe(vm_, frame.place(), frame.peek()));
  instruction.arg = static_cast<int32_t>(skip);
}

const Host* Interpreter::claimant(const Value& value) const {
  if (!value.is_object()) return nullptr;
  const auto found = std::find_if(hosts_.begin(), hosts_.end(),
                                  [&](const Host* host) { return host->claims(value); });
  return found != hosts_.end() ? *found : nullptr;
}

const Host* Interpreter::interceptor(const Value& callable, const Args& args) const {
  if (callable.is<Type>() || callable.is<NativeFunction>()) {
    for (const Value& argument : args.positional()) {
      const Host* host = claimant(argument);
      if (host != nullptr && host->intercepts(callable)) return host;
    }
  }
  const auto found = std::find_if(hosts_.begin(), hosts_.end(),
                                  [&](const Host* host) { return host->supervises(callable); });
  return found != hosts_.end() ? *found : nullptr;
}

// Empty when there is no host, or its handler leaves this to the VM.
Value Interpreter::handler_method(const Host* host, std::string_view name) {
  return host != nullptr ? find_attr(vm_, host->handler(), name) : Value();
}

bool Interpreter::stage(Frame& frame, const Instruction& instruction) {
  constexpr std::string_view kMethods[] = {"if_stmt", "for_stmt", "while_stmt", "loop_test",
                                           "if_exp",  "and_",     "or_"};
  const auto kind = static_cast<StageKind>(instruction.flag);
  const Host* host = nullptr;
  if (kind == StageKind::kWhile) {
    for (const Host* candidate : hosts_) {
      if (host == nullptr && candidate->stages() && candidate->offers_while()) host = candidate;
    }
  } else {
    host = claimant(frame.peek());
    for (Host* candidate : hosts_) {
      if (host != nullptr || kind != StageKind::kIf ||
          frame.code->regions[instruction.arg].is_guard)
        break;
      if (candidate->explores_both(frame.place(), frame.peek())) host = candidate;
    }
  }
  const Value method = handler_method(host, kMethods[instruction.flag]);
  if (method.empty()) return true;

  const ActiveLoop* loop = kind == StageKind::kLoopTest ? current_loop(frame) : nullptr;
  frame.region = vm_.make<Region>(frame, frame.code->regions[instruction.arg],
                                  loop != nullptr ? loop->turns : 0);
  if (kind == StageKind::kWhile) return complete(frame, 0, vm_.tail_call(method, {frame.region}));
  return complete(frame, 1, vm_.tail_call(method, {frame.peek(), frame.region}));
}

void Interpreter::return_from_handler(Frame& frame) {
  const Ref<Region> region = std::move(frame.region);
  region->owner = nullptr;
  frame.traced = {};
  if (static_cast<StageKind>(frame.next[-1].flag) != StageKind::kLoopTest) {
    frame.jump(region->code.after_host);
  }
}

void Interpreter::enter_part(const Region& region, RegionCode::Part which,
                             std::span<const Value> args) {
  if (region.owner == nullptr) throw Error("RuntimeError", "the region's statement has ended");
  Frame& owner = *region.owner;
  const RegionPart& part = region.code.parts[which];
  std::unique_ptr<Frame> frame = new_frame();
  frame->code = owner.code;
  frame->jump(part.entry);
  frame->function = owner.function;
  frame->globals = owner.globals;
  frame->is_user = true;
  frame->owner = &owner;
  frame->part_end = part.end;
  frame->slots = owner.slots;
  frame->storage.resize(owner.code->stack_size);
  frame->stack = frame->storage.data();
  frame->top = frame->stack + part.depth;
  for (const Value& argument : args) frame->push(argument);
  push(std::move(frame));
}

// Lets a host supply the value of the expression that failed.
bool Interpreter::recover(Frame& frame) {
  if (!frame.is_user || hosts_.empty() || frame.position() == 0) return false;
  const Instruction& instruction = frame.next[-1];
  const int32_t results = replaceable_results(instruction);
  if (results < 0) return false;
  for (const Frame* whole = &frame; whole != nullptr; whole = whole->owner) {
    if (std::any_of(whole->handlers.begin(), whole->handlers.end(),
                    [](const Handler& handler) { return handler.has_except_clause; })) {
      return false;
    }
  }
  for (Host* host : hosts_) {
    const Value value = host->failed_expression(vm_, frame.place(), raising_);
    if (value.empty()) continue;
    const int32_t blanks = instruction.op == Op::kLoadMethod ? 1 : 0;
    frame.drop(frame.depth() - (frame.detail().depth_after - results - blanks));
    if (blanks > 0) frame.push({});
    for (int32_t i = 0; i < results; ++i) frame.push(value);
    raising_ = {};
    return true;
  }
  return false;
}

}  // namespace graphloop::python
