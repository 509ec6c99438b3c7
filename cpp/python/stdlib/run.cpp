// `_run`: what embedded modules need to know of the program's frames, and notes for its report.
#include <algorithm>

#include "python/stdlib/modules.h"
#include "python/syntax/tree.h"
#include "python/vm/causes.h"

namespace graphloop::python {
namespace {

// (file, line, function)
Value describe_place(Vm& vm, const Place& place) {
  return vm.tuple({vm.str(place.file->path), Value::integer(place.line()),
                   vm.str(std::string(place.function()))});
}

// The innermost frame of the program.
Value run_caller(Vm& vm, const Args& /*args*/) {
  const std::vector<Place> stack = vm.stack();
  if (stack.empty()) return vm.tuple({vm.str("<unknown>"), Value::integer(0), vm.str("<module>")});
  return describe_place(vm, stack.back());
}

// The frames that an exception has passed, outermost first.
Value run_frames(Vm& vm, const Args& args) {
  args.expect(1);
  const Ref<List> frames = vm.list();
  if (const Exception* exception = args[0].as<Exception>()) {
    for (const Place& place : exception->traceback) frames->append(describe_place(vm, place));
  }
  std::ranges::reverse(frames->items);
  return frames;
}

Value run_note(Vm& vm, const Args& args) {
  args.expect(1);
  vm.note(to_text(vm, args[0]));
  return Value::none();
}

template <Cause kCause>
Value run_state_cause(Vm& /*vm*/, const Args& args) {
  args.self<Exception>().stated_cause = kCause;
  return args[0];
}

Value run_searched_in_vain(Vm& vm, const Args& /*args*/) {
  vm.files().note_vain_search();
  return Value::none();
}

Value run_is_unsupported(Vm& vm, const Args& args) {
  return Value::boolean(cause_of(vm, &args.self<Exception>()) == Cause::kUnsupported);
}

Value run_weak_key(Vm& vm, const Args& args) {
  args.expect(1);
  if (!args[0].is_object()) throw Error("TypeError", "Only an object can be referred to weakly.");
  return Value::integer(vm.heap().remember(*args[0].object()));
}

Value run_weak_target(Vm& vm, const Args& args) {
  args.expect(1);
  Object* target = vm.heap().find(static_cast<uint32_t>(args[0].as_int()));
  return target != nullptr ? Value(target) : Value::none();
}

constexpr FunctionSpec kRunFunctions[] = {
    {"is_unsupported", run_is_unsupported},
    {"weak_key", run_weak_key},
    {"weak_target", run_weak_target},
    {"caller", run_caller},
    {"frames", run_frames},
    {"note", run_note},
    {"mistake", run_state_cause<Cause::kProgram>},
    {"unsupported", run_state_cause<Cause::kUnsupported>},
    {"missing_input", run_state_cause<Cause::kMissingInput>},
    {"searched_in_vain", run_searched_in_vain},
};

}  // namespace

const ModuleSpec kRunModule{.name = "_run", .functions = kRunFunctions};

}  // namespace graphloop::python
