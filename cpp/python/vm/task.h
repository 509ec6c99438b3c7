// A native frame that can be suspended: to call Python, to let a time slice end, or to wait.
#pragma once

#include "python/object/exception.h"
#include "python/object/value.h"

namespace graphloop::python {

// A native function returns `vm.start(std::make_unique<MyTask>(...))`. Both methods return one of:
//   a value                          the task is over, and this is the function's result
//   vm.tail_call(f, args)            the task is over, and f's result is the function's
//   vm.call_and_resume(f, args)      `resume` gets f's result, or `fail` gets what it raised
//   vm.pause()                       `Vm::step` gives kPaused; the next step resumes the task
//   vm.wait()                        the same with kWaiting
// They may throw and ask as any native function does. After a question, the method is called
// again with the same argument.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  // `result` is empty at first, and after a pause or a wait. Work until `vm.deadline()`.
  virtual Value resume(Vm& vm, const Value& result) = 0;
  virtual Value fail(Vm& /*vm*/, const Value& exception) { throw Raised{exception}; }
};

}  // namespace graphloop::python
