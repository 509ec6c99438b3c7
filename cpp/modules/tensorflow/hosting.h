// The VM's side of exec/host_call.h: a task that calls Python whenever its work is suspended.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "exec/host_call.h"
#include "modules/tensorflow/builder.h"
#include "python/vm/task.h"

namespace graphloop::modules {

class HostingTask : public python::Task {
 public:
  python::Value resume(python::Vm& vm, const python::Value& result) final;

  /// For work that was suspended before it became a task.
  void take_over(python::Vm& vm, const exec::Suspended& suspended);

 protected:
  /// As `resume`. If it throws Suspended, it is called again once Python has answered.
  virtual python::Value proceed(python::Vm& vm, const python::Value& result) = 0;

 private:
  std::shared_ptr<exec::HostCall> call_;
  bool has_asked_ = false;
};

/// `Builder::apply`, for a native function to return. An eager op that needs Python becomes a task.
python::Value apply_op(python::Vm& vm, const graph::OpDef& op, NameRequest name,
                       std::span<const python::Value> inputs, const graph::Attrs& attrs);

/// For a task to return. It is resumed with a list of the named function's results. `function` is
/// in `tensorflow._src.callbacks`. May ask.
python::Value call_back(python::Vm& vm, const char* function, const std::string& token,
                        std::vector<python::Value> inputs);

}  // namespace graphloop::modules
