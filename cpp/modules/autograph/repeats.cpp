// Tells the observers what a library has repeated, where no loop of the program's need show it.
#include <algorithm>

#include "modules/autograph/bindings.h"

namespace graphloop::modules::tracing {
namespace {

using python::Args;
using python::Value;
using python::Vm;

Value tell_of_repeat(Vm& vm, const RepeatEvent& repeat) {
  for (Observer* observer : Runtime::of(vm).observers()) observer->on_repeat(repeat);
  return Value::none();
}

Value note_concatenation(Vm& vm, const Args& args) {
  args.expect(1);
  const int64_t length = python::to_index(vm, args[0]);
  int64_t& longest = Runtime::of(vm).longest_concatenation;
  longest = std::max(longest, length);
  return tell_of_repeat(vm, {RepeatEvent::Kind::kConcatenation, length, vm.origin()});
}

class Unroller final : public python::Object {
 public:
  static const python::TypeSpec kType;

  SiteId declared = 0;
  graph::NodeId first = 0;
};

Value new_unroller(Vm& vm, const Args& args) {
  const auto unroller = vm.make_as<Unroller>(args.cls());
  unroller->declared = vm.origin().site;
  return unroller;
}

Value begin_unrolling(Vm& vm, const Args& args) {
  const GraphRecord* record = Runtime::of(vm).current_graph();
  args.self<Unroller>().first = record != nullptr ? record->graph().size() : 0;
  return Value::none();
}

Value end_unrolling(Vm& vm, const Args& args) {
  args.expect(2);
  const auto& unroller = args.self<Unroller>();
  RepeatEvent repeat{RepeatEvent::Kind::kUnrolledSteps, python::to_index(vm, args[1]), vm.origin(),
                     unroller.declared};
  const GraphRecord* record = Runtime::of(vm).current_graph();
  if (record == nullptr) return Value::none();
  for (graph::NodeId id = unroller.first; id < record->graph().size(); ++id, ++repeat.nodes)
    repeat.bytes += record->graph().node(id).bytes();
  return tell_of_repeat(vm, repeat);
}

constexpr python::FunctionSpec kUnrollerMethods[] = {
    {"__new__", new_unroller},
    {"begin", begin_unrolling},
    {"end", end_unrolling},
};
const python::TypeSpec Unroller::kType{.name = "_tracing.Unroller", .methods = kUnrollerMethods};

constexpr python::FunctionSpec kRepeatFunctions[] = {{"note_concatenation", note_concatenation}};

}  // namespace

void define_repeats(Vm& vm, python::Module& module) {
  module.define(kRepeatFunctions);
  module.set("Unroller", &vm.type<Unroller>());
}

}  // namespace graphloop::modules::tracing
