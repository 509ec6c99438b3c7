// Global variables, and what happens when a variable has no value.
#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

Value* find_global(Dict& globals, CodeName& name) {
  name.position = globals.position_of(*name.text);
  return name.position < 0 ? nullptr : &globals.value_at(name.position);
}

[[noreturn]] void raise_name_error(Vm& vm, const Frame& frame, const std::string& name) {
  const Ref<Exception> error = make_exception(*vm.exception_class("NameError"),
                                              {vm.str(cat("name '", name, "' is not defined"))});
  error->ensure_attributes().set_name("name", vm.str(name));
  std::vector<std::string> candidates;
  for (auto& [known, value] : variables_of(frame)) candidates.push_back(std::move(known));
  for (const Dict* names : {frame.globals, vm.builtins().attributes()}) {
    for (const Dict::Entry& entry : *names) {
      if (const Str* known = entry.key.as<Str>()) candidates.push_back(known->text());
    }
  }
  error->hint = did_you_mean(name, candidates);
  throw Raised{error};
}

}  // namespace

Value Interpreter::undefined_name(const Frame& frame, std::string_view name) const {
  if (!frame.is_user) return {};
  for (Host* host : hosts_) {
    if (Value supplied = host->undefined_name(vm_, name); !supplied.empty()) return supplied;
  }
  return {};
}

Value Interpreter::unbound_slot(const Frame& frame, const Instruction& instruction) {
  if (instruction.flag != 0) return undefined();
  const Unit& unit = frame.code->unit;
  const auto slot = static_cast<size_t>(instruction.arg);
  const std::string_view name = slot < unit.slot_names.size() ? unit.slot_names[slot] : "?";
  if (Value supplied = undefined_name(frame, name); !supplied.empty()) return supplied;
  for (const Unit::Capture& capture : unit.captures) {
    if (capture.slot != instruction.arg) continue;
    throw Error("NameError", cat("cannot access free variable '", name,
                                 "' where it is not associated with a value in enclosing scope"));
  }
  throw Error("UnboundLocalError", cat("cannot access local variable '", name,
                                       "' where it is not associated with a value"));
}

Value Interpreter::load_global(Frame& frame, const Instruction& instruction) {
  CodeName& name = frame.code->names[instruction.arg];
  if (const Value* found = find_global(*frame.globals, name)) return *found;
  if (instruction.flag != 0) return undefined();
  Dict& builtins = *vm_.builtins().attributes();
  if (const Value* found = builtins.find_name(*name.text)) return *found;
  Value supplied = find_attr(vm_, &vm_.builtins(), name.text->text());
  if (supplied.empty()) supplied = undefined_name(frame, name.text->text());
  if (supplied.empty()) raise_name_error(vm_, frame, name.text->text());
  return supplied;
}

void Interpreter::store_global(Frame& frame, CodeName& name) {
  if (Value* found = find_global(*frame.globals, name)) {
    *found = frame.pop();
  } else {
    frame.globals->set(name.text, frame.pop());
  }
}

void Interpreter::delete_name(Dict& names, Frame& frame, const Instruction& instruction) {
  Str& name = *frame.code->names[instruction.arg].text;
  if (names.remove(&name).empty() && instruction.flag == 0 &&
      undefined_name(frame, name.text()).empty()) {
    raise_name_error(vm_, frame, name.text());
  }
}

}  // namespace graphloop::python
