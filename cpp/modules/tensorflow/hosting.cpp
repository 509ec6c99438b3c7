// Carries tensors from a suspended kernel to Python, and back.
#include "modules/tensorflow/hosting.h"

#include "modules/tensorflow/objects.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Value;
using python::Vm;

namespace {

class SuspendedOp final : public HostingTask {
 public:
  SuspendedOp(const graph::OpDef& op, std::span<const Value> inputs, graph::Attrs attrs)
      : op_(op), inputs_(inputs.begin(), inputs.end()), attrs_(std::move(attrs)) {}

 protected:
  Value proceed(Vm& vm, const Value& /*result*/) override {
    return Builder(vm, inputs_).apply(op_, op_.name, inputs_, attrs_);
  }

 private:
  const graph::OpDef& op_;
  std::vector<Value> inputs_;
  graph::Attrs attrs_;
};

}  // namespace

Value apply_op(Vm& vm, const graph::OpDef& op, NameRequest name, std::span<const Value> inputs,
               const graph::Attrs& attrs) {
  try {
    return Builder(vm, inputs).apply(op, name, inputs, attrs);
  } catch (const exec::Suspended& suspended) {
    auto task = std::make_unique<SuspendedOp>(op, inputs, attrs);
    task->take_over(vm, suspended);
    return vm.start(std::move(task));
  }
}

Value call_back(Vm& vm, const char* function, const std::string& token, std::vector<Value> inputs) {
  const Value module = python::import_module(vm, "tensorflow._src.callbacks");
  return vm.call_and_resume(python::get_attr(vm, module, function),
                            {vm.str(token), vm.list(std::move(inputs))});
}

void HostingTask::take_over(Vm& vm, const exec::Suspended& suspended) {
  exec::host_link(Runtime::of(vm).execution()).unwinding.reset();
  call_ = suspended.call();
}

Value HostingTask::resume(Vm& vm, const Value& result) {
  if (has_asked_) {
    for (const Value& each : python::to_vector(vm, result)) {
      if (!each.is<EagerTensor>()) throw Error("TypeError", "Python must return eager tensors.");
      call_->results.push_back(each.get<EagerTensor>().value);
    }
    has_asked_ = false;
    exec::host_link(Runtime::of(vm).execution()).resuming = std::exchange(call_, nullptr);
  }
  if (!call_) {
    try {
      return proceed(vm, result);
    } catch (const exec::Suspended& suspended) {
      take_over(vm, suspended);
    }
  }
  std::vector<Value> inputs;
  inputs.reserve(call_->inputs.size());
  for (const Tensor& input : call_->inputs) inputs.push_back(wrap_tensor(vm, input));
  Value pending = call_back(vm, "run", call_->token, std::move(inputs));
  has_asked_ = true;
  return pending;
}

}  // namespace graphloop::modules
