// AutoGraph's place in the VM: it says when the program runs converted, and which values take a
// statement to the Python in tensorflow/_src/autograph. It also warns of long Python loops.
#include "python/vm/host.h"

#include <algorithm>

#include "modules/autograph/bindings.h"

namespace graphloop::modules::tracing {
namespace {

using python::Args;
using python::Value;
using python::Vm;

/// TensorFlow warns if a turn after this many adds a node.
constexpr int64_t kLongestQuietUnroll = 50'000;
constexpr std::string_view kOverloadedBuiltins[] = {"abs",   "float",     "int", "len",
                                                    "range", "enumerate", "zip"};

class AutoGraphHost final : public python::Host {
 public:
  void install(Vm& vm, const Value& handler, const Value& composite_class) {
    handler_ = handler;
    composite_class_ = composite_class;
    for (const std::string_view name : kOverloadedBuiltins) {
      overloaded_.push_back(python::get_attr(vm, &vm.builtins(), name));
    }
    vm.add_host(*this);
  }

  bool set_converting(bool converting) { return std::exchange(converting_, converting); }

  bool stages() const override { return converting_; }
  bool offers_while() const override { return true; }
  Value handler() const override { return handler_; }

  bool claims(const Value& value) const override {
    return converting_ &&
           (is_tensor_like(value) ||
            python::is_instance(value.object()->vm(), value, composite_class_.get<python::Type>()));
  }

  bool intercepts(const Value& callee) const override {
    return std::any_of(overloaded_.begin(), overloaded_.end(),
                       [&](const Value& builtin) { return builtin.same(callee); });
  }

  bool watches_loops() const override { return true; }

  bool turn_begins(Vm& vm, const python::LoopEvent& event) override {
    if (!converting_ || event.turns < kLongestQuietUnroll) return true;
    const GraphRecord* graph = Runtime::of(vm).traced_graph();
    if (graph == nullptr) return true;
    if (event.turns == kLongestQuietUnroll) nodes_before_turn_ = graph->graph().size();
    if (event.turns == kLongestQuietUnroll + 1 && graph->graph().size() > nodes_before_turn_) {
      vm.write(python::Stream::kStderr,
               cat("WARNING:tensorflow:Large unrolled loop detected. Did you mean to use a TF "
                   "loop? The loop on line ",
                   event.loop.line(), " still adds ops after iteration ", event.turns, ".\n"));
    }
    return true;
  }

 private:
  Value handler_;
  Value composite_class_;
  std::vector<Value> overloaded_;
  bool converting_ = false;
  graph::NodeId nodes_before_turn_ = 0;
};

Value install_autograph(Vm& vm, const Args& args) {
  args.expect(2);
  if (!args[1].is<python::Type>()) throw Error("TypeError", "Expected a class.");
  vm.state<AutoGraphHost>().install(vm, args[0], args[1]);
  return Value::none();
}

Value set_converting(Vm& vm, const Args& args) {
  args.expect(1);
  return Value::boolean(vm.state<AutoGraphHost>().set_converting(python::truth(vm, args[0])));
}

constexpr python::FunctionSpec kHostFunctions[] = {
    {"install_autograph", install_autograph},
    {"set_converting", set_converting},
};

}  // namespace

void define_host(Vm& /*vm*/, python::Module& module) { module.define(kHostFunctions); }

}  // namespace graphloop::modules::tracing
