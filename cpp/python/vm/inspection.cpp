// Reads the running program: its origin, its stack and its variables.
#include <algorithm>

#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

const Frame& calling_frame(Vm& vm, const Args& args) {
  args.expect(0);
  const Frame* frame = vm.interpreter().code_frame();
  if (frame == nullptr) throw Error("RuntimeError", "no Python code is running");
  return *frame;
}

Value builtin_globals(Vm& vm, const Args& args) { return calling_frame(vm, args).globals; }

Value builtin_locals(Vm& vm, const Args& args) {
  const Frame& frame = calling_frame(vm, args);
  const Node& node = *frame.code->unit.node;
  if (node.is(NodeKind::kModule)) return frame.globals;
  if (node.is(NodeKind::kClass)) return frame.slots[0];
  const Ref<Dict> locals = vm.dict();
  for (auto& [name, value] : variables_of(frame)) locals->set_name(name, std::move(value));
  return locals;
}

constexpr FunctionSpec kFrameBuiltins[] = {{"globals", builtin_globals},
                                           {"locals", builtin_locals}};

// Empty when unbound, or hidden from the program.
Value slot_value(const Frame& frame, size_t slot) {
  if (frame.code->unit.slot_names[slot].starts_with('.')) return {};
  const Value& value = frame.slots[slot];
  return value.is<Cell>() ? value.get<Cell>().value : value;
}

}  // namespace

void install_frame_builtins(Vm& vm) { vm.builtins().define(kFrameBuiltins); }

std::vector<std::pair<std::string, Value>> variables_of(const Frame& frame) {
  std::vector<std::pair<std::string, Value>> variables;
  const Unit& unit = frame.code->unit;
  if (unit.node->is(NodeKind::kModule) || unit.node->is(NodeKind::kClass)) {
    for (const auto& [key, value, hash] :
         unit.node->is(NodeKind::kClass) ? frame.slots[0].get<Dict>() : *frame.globals) {
      if (const Str* name = key.as<Str>()) variables.emplace_back(name->text(), value);
    }
  }
  for (size_t slot = 0; slot < unit.slot_names.size(); ++slot) {
    Value value = slot_value(frame, slot);
    if (!value.empty()) variables.emplace_back(unit.slot_names[slot], std::move(value));
  }
  return variables;
}

Value Vm::variable(std::string_view name) const {
  const Frame* frame = interpreter_->user_frame();
  if (frame == nullptr) return {};
  const Unit& unit = frame->code->unit;
  // A comprehension's variables come after those that they hide.
  for (size_t slot = unit.slot_names.size(); slot-- > 0;) {
    if (unit.slot_names[slot] != name) continue;
    if (Value value = slot_value(*frame, slot); !value.empty()) return value;
  }
  if (unit.scope->variables.contains(name)) return {};
  const Value* found =
      unit.node->is(NodeKind::kClass) ? frame->slots[0].get<Dict>().find_name(name) : nullptr;
  if (found == nullptr) found = frame->globals->find_name(name);
  return found != nullptr ? *found : Value();
}

Frame* Interpreter::user_frame() const {
  if (frames_.empty()) return nullptr;
  return top().is_user ? &top() : top().user_below;
}

Frame* Interpreter::code_frame() const {
  const auto found = std::find_if(frames_.rbegin(), frames_.rend(),
                                  [](const auto& frame) { return frame->code != nullptr; });
  return found != frames_.rend() ? found->get() : nullptr;
}

bool Interpreter::is_in_user_code() const {
  const Frame* frame = code_frame();
  return frame != nullptr && frame->is_user;
}

std::vector<Place> Interpreter::stack() const {
  std::vector<Place> places;
  for (const Frame* frame = user_frame(); frame != nullptr; frame = frame->caller()) {
    places.push_back(frame->place());
  }
  std::reverse(places.begin(), places.end());
  return places;
}

Value Interpreter::handled_exception() const {
  for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
    if (!(*frame)->handling.empty()) return (*frame)->handling.back();
  }
  return Value::none();
}

Origin Interpreter::origin() {
  Frame* frame = user_frame();
  if (frame == nullptr) return {};
  if (!frame->located) locate(*frame);
  return {site_at(*frame), turn_at(*frame)};
}

// What lies beneath a frame cannot change while it runs, so each frame works that out once.
void Interpreter::locate(Frame& frame) {
  std::vector<Frame*> waiting;
  for (Frame* next = &frame; next != nullptr && !next->located; next = next->user_below) {
    waiting.push_back(next);
  }
  for (; !waiting.empty(); waiting.pop_back()) {
    Frame& next = *waiting.back();
    Frame* caller = next.caller();
    next.caller_site = caller != nullptr ? site_at(*caller) : 0;
    next.outer_turn = next.user_below != nullptr ? turn_at(*next.user_below) : 0;
    next.located = true;
  }
}

SiteId Interpreter::site_at(Frame& frame) {
  InstructionDetail& detail = frame.detail();
  if (detail.site == 0 || detail.caller != frame.caller_site) {
    detail.site = attribution_.intern(frame.caller_site, frame.place());
    detail.caller = frame.caller_site;
  }
  return detail.site;
}

TurnId Interpreter::turn_at(Frame& frame) {
  TurnId turn = frame.outer_turn;
  for (ActiveLoop& loop : frame.loops) {
    if (loop.turn == 0) {
      if (loop.site == 0)
        loop.site = attribution_.intern(frame.caller_site, {frame.code->unit.file, loop.node});
      loop.turn = attribution_.add({turn, loop.site, loop.entry, loop.index});
    }
    turn = loop.turn;
  }
  return turn;
}

}  // namespace graphloop::python
