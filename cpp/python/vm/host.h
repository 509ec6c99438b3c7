// The one interface through which AutoGraph, the sketch and the profile watch and steer a program.
// It applies to user code only, never to embedded Python. No method may ask or tail-call.
//
// STAGING. Plain jumps cannot trace a body once or take both branches. So while some host
// `stages()`, each user function, lambda or module that is entered runs in a second compiled form
// (generators and class bodies excepted). There `break`, `continue` and `return` are lowered to
// flags named and placed as AutoGraph's are (`break_`, `continue_`, `do_return`, `retval_`), and
// each `if`, loop and short-circuit is a region. When a region meets a value that a host `claims`,
// the VM calls a method of that host's `handler()`, a Python object, in place of running it (if
// the handler has that method):
//
//   if_stmt(test, region)      Run `region.body()` and `region.orelse()` at will. Result ignored.
//   for_stmt(iterable, region) Run `region.body(item)`, guarded by `region.test()` when
//                              `region.has_test`. Return None; or return another iterable, and
//                              the VM loops over that as usual.
//   while_stmt(region)         Offered EVERY staged `while` before its first test, when the host
//                              `stages()` and `offers_while()`, since AutoGraph tries the test in
//                              a scratch graph. Run `region.test()` and `region.body()` and return
//                              True. Or, after one test that was plainly true, return False: the
//                              VM then runs the loop as usual, starting with the body.
//   loop_test(test, region)    A loop that the VM is running met a claimed test (a `while`'s, or a
//                              `for`'s break flag). Return whether to take another turn, or raise.
//   if_exp(test, region)       `region.body()` and `region.orelse()` return the two values.
//   and_(left, region)         `region.body()` returns the right operand. Chains nest to the
//   or_(left, region)          right, and `a < b < c` is `a < b and b < c`.
//   not_(operand)
//   call(callee, *args, **kwargs)   For a call that the host `intercepts` or `supervises`.
//   unpack(value, count)       For `a, b = value`, in any user code. Return what to unpack.
//
// A region runs its parts in the live frame, so they assign its real variables. It has:
//
//   names           The state, as AutoGraph picks and orders it: what the region assigns that is
//                   live before or after it, with paths such as "self.x" and "d['k']".
//   outputs         How many of `names`, from the first, are needed after it. (For `if`.)
//   get_state()     A tuple, one value for each name; `region.undefined` for an unbound one.
//                   An unbound `retval_` means that nothing was returned yet.
//   set_state(seq)  The reverse. `region.undefined` unbinds a variable, and skips a path.
//   assigned, live_in, live_after    Tuples of plain names.
//   turns           The turns that the VM has taken of this loop (for `loop_test`).
//   line, source    Of the statement or expression.
//   first_call()    Where a loop's body opens with a call to a `set_loop_options`, evaluates its
//                   arguments and returns `(args, kwargs)`; else None.
//
// A region is valid only until the handler returns. What the handler itself does is charged to
// the statement's line, and what a part does to the part's own lines.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/origin.h"
#include "python/object/exception.h"
#include "python/object/native.h"
#include "python/object/value.h"

namespace graphloop::python {

class Function;
class Module;

// A loop that the VM is running in a user frame: a kFor, a kWhile, or a comprehension's kCompFor.
// During each call below, `vm.variable()` reads that frame.
struct LoopEvent {
  Place loop;
  int64_t entry;  // Distinct for each time that any loop is entered, as in `Turn::entry`.
  int64_t turns;  // Begun before this event.
};

class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  // Watching. The next three are called only if this is true when the host is added.
  virtual bool watches_loops() const { return false; }
  // `iterable` is empty for a `while`.
  virtual void loop_entered(Vm& /*vm*/, const LoopEvent& /*event*/, const Value& /*iterable*/) {}
  // Before the body, with the loop's target assigned. False ends the loop as if it had run out.
  virtual bool turn_begins(Vm& /*vm*/, const LoopEvent& /*event*/) { return true; }
  // However it ends, an exception included; but not when a limit ends the run.
  virtual void loop_left(Vm& /*vm*/, const LoopEvent& /*event*/) {}

  virtual void function_defined(Vm& /*vm*/, Function& /*function*/) {}
  // With the parameters bound, and readable through `vm.variable()`.
  virtual void function_entered(Vm& /*vm*/, Function& /*function*/) {}

  // Probing. If this is true when the host is added, user code reports the value of each expression
  // that is not a literal, of each target as it is assigned, and of each kParameter on entry. For a
  // kAugAssign, the target reports the old value and the statement the new one.
  virtual bool probes_values() const { return false; }
  // Returns how many of this node's next values to skip.
  virtual uint32_t probe(Vm& /*vm*/, const Place& /*place*/, const Value& /*value*/) { return 0; }

  // Staging. `stages` is asked each time that user code is entered.
  virtual bool stages() const { return false; }
  virtual bool offers_while() const { return false; }
  // Asked of objects only. The first host added that claims a value gets it.
  virtual bool claims(const Value& /*value*/) const { return false; }
  // Asked when nobody claims the test of an `if` statement: true sends it to the handler anyway.
  virtual bool explores_both(const Place& /*branch*/, const Value& /*test*/) { return false; }
  // Asked in staged code of each call to a class or a native function, such as `range` or `len`,
  // that has a positional argument which this host claims.
  virtual bool intercepts(const Value& /*callee*/) const { return false; }
  // Asked in staged code of any other call: true sends it to the handler whatever its arguments.
  virtual bool supervises(const Value& /*callee*/) const { return false; }
  virtual Value handler() const { return {}; }

  // Filling gaps. Each returns the value to use, or an empty one to let the error be raised.
  virtual Value undefined_name(Vm& /*vm*/, std::string_view /*name*/) { return {}; }
  // `name` is the dotted name of a module that does not exist, or whose import failed. For
  // `import a.b`, asked of `a` first; what is returned stands for its submodules too.
  virtual Value missing_module(Vm& /*vm*/, std::string_view /*name*/) { return {}; }
  // Asked before the `__init__.py` of a user's package is run. True leaves it to the host to call
  // `body`, if ever.
  virtual bool defers(Vm& /*vm*/, Module& /*package*/, const Value& /*body*/) { return false; }
  // A call, operator, attribute, subscript or iteration in a user frame raised `exception`, and no
  // `try` of that frame is there to catch it. A value returned becomes that expression's result.
  virtual Value failed_expression(Vm& /*vm*/, const Place& /*place*/, const Value& /*exception*/) {
    return {};
  }
};

}  // namespace graphloop::python
