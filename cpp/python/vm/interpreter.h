// The machine behind Vm: a stack of heap frames, and a loop that runs the top one for a while.
// Nothing here recurses into Python. Native code that wants Python run leaves a Request and
// returns, and the loop pushes a frame for it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "python/vm/attribution.h"
#include "python/vm/frame.h"
#include "python/vm/host.h"
#include "python/vm/questions.h"
#include "python/vm/vm.h"

namespace graphloop::python {

struct Request {
  enum class Kind : uint8_t { kCall, kTask, kSend, kThrow, kPart, kPause, kWait };
  // For the code that made it: its own result, an answer, or a task's next input.
  enum class Purpose : uint8_t { kResult, kQuestion, kInput };

  Kind kind = Kind::kCall;
  Purpose purpose = Purpose::kResult;
  Value target;  // The callable, generator or region.
  Value topic;   // Identifies the job as a question, where `target` does not.
  std::vector<Value> args;
  Ref<Tuple> keywords;
  std::unique_ptr<Task> task;
  RegionCode::Part part = RegionCode::kBody;
  Value replacement;
};

class Interpreter {
 public:
  explicit Interpreter(Vm& vm);

  // ---- interpreter.cpp: running, and what native code can ask for. ----

  void start(std::unique_ptr<Task> task);
  Status step(Deadline deadline);
  void abort(std::string limit, std::string message, Setting setting = Setting::kNone);
  Deadline deadline() const { return deadline_; }

  // Each returns `Value::pending()`.
  Value request(Request request);
  Value replace_result(Value result);
  // Makes the request into the question that `topic` and `operands` identify.
  void ask(const Value& topic, std::span<const Value> operands);
  // The request's answer if it is on file; else throws Restart.
  Value await_request();
  // Files a result that native code got at once, but must not get twice.
  void remember(const Value& topic, std::span<const Value> operands, Value result);
  Questions& questions() { return questions_; }
  int& native_depth() { return native_depth_; }

  std::optional<Failure> failure;
  Value result;

  // ---- inspection.cpp ----

  Origin origin();
  const Attribution& attribution() const { return attribution_; }
  std::vector<Place> stack() const;
  Value handled_exception() const;
  // The innermost frame of user code, and of any bytecode. Either may be null.
  Frame* user_frame() const;
  Frame* code_frame() const;
  bool is_in_user_code() const;

  // ---- regions.cpp ----

  void add_host(Host& host);
  const std::vector<Host*>& hosts() const { return hosts_; }
  // Stands for an unbound variable in a region's state.
  const Value& undefined();

 private:
  // ---- interpreter.cpp ----
  Frame& top() const { return *frames_.back(); }
  void abandon();
  void advance();
  void advance_guarded();
  void run_task(Frame& frame);
  void suspend(Frame& frame, Awaiting awaiting);
  void serve();
  void deliver(Value value);
  void raise(Value exception);
  void raise(const std::string& type, const std::string& message);
  void unwind();
  bool receive_exception(Frame& frame);
  bool handle_exception(Frame& frame);
  void add_to_traceback(Frame& frame);

  // ---- frames.cpp ----
  Code& code_for(Unit& unit);
  std::unique_ptr<Frame> new_frame();
  std::unique_ptr<Frame> frame_for(Function& function, const Value& self, const Args& args);
  Frame& push(std::unique_ptr<Frame> frame);
  std::unique_ptr<Frame> detach();
  void pop();
  void push_task(std::unique_ptr<Task> task, Value replacement);
  void enter(std::unique_ptr<Frame> frame);
  void finish(Value value);
  void resume_generator(Generator& generator, Value value, bool throws);
  void yield(Value value);
  void end_iteration(Value value);

  // ---- execute.cpp, execute_rest.cpp and variables.cpp. Those that return bool give false when
  // the top frame has changed or is waiting. ----
  void run_code(Frame& frame);
  inline bool execute(Frame& frame, Instruction& instruction);
  bool execute_rest(Frame& frame, Instruction& instruction);
  bool complete(Frame& frame, int operands, Value value, Awaiting awaiting = Awaiting::kResult);
  Value attribute(const Value& object, Str& name);
  bool load_method(Frame& frame, Str& name);
  bool operate(Frame& frame, const Instruction& instruction);
  Value operate_directly(BinaryOp op, const Value& left, const Value& right);
  bool branch(Frame& frame, const Instruction& instruction);
  bool negate(Frame& frame, bool staged);
  bool call(Frame& frame, int operands, const Value& callable, const Args& args, uint8_t flags);
  bool call_plain(Frame& frame, const Instruction& instruction);
  bool call_unpacked(Frame& frame, uint8_t flags);
  bool next_item(Frame& frame, const Value& iterator, int32_t exit, Awaiting awaiting);
  bool delegate(Frame& frame, const Instruction& instruction);
  void unpack(Frame& frame, int32_t count);
  void make_function(Frame& frame, Unit& unit);
  void raise_statement(Frame& frame, int operands);
  Value unbound_slot(const Frame& frame, const Instruction& instruction);
  Value load_global(Frame& frame, const Instruction& instruction);
  void store_global(Frame& frame, CodeName& name);
  void delete_name(Dict& names, Frame& frame, const Instruction& instruction);
  Value undefined_name(const Frame& frame, std::string_view name) const;

  // ---- regions.cpp ----
  void enter_loop(Frame& frame, const Value& iterable);
  bool begin_turn(Frame& frame);
  void leave_loops(Frame& frame, size_t remaining);
  void probe(Frame& frame, Instruction& instruction);
  const Host* claimant(const Value& value) const;
  const Host* interceptor(const Value& callable, const Args& args) const;
  Value handler_method(const Host* host, std::string_view name);
  bool stage(Frame& frame, const Instruction& instruction);
  void enter_part(const Region& region, RegionCode::Part part, std::span<const Value> args);
  static void return_from_handler(Frame& frame);
  bool recover(Frame& frame);

  // ---- inspection.cpp ----
  void locate(Frame& frame);
  SiteId site_at(Frame& frame);
  TurnId turn_at(Frame& frame);

  Vm& vm_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<std::unique_ptr<Frame>> spare_frames_;
  int user_depth_ = 0;
  int native_depth_ = 0;

  Request request_;
  bool has_request_ = false;
  Value raising_;
  bool reraising_ = false;  // The top frame is in the traceback already.
  Questions questions_;

  bool running_ = false;
  Deadline deadline_ = Deadline::never();
  int countdown_ = 0;  // Instructions until the next look at the clock.
  std::optional<Status> interruption_;

  std::vector<Host*> hosts_;
  std::vector<Host*> watchers_;
  std::vector<Host*> probers_;
  Value undefined_;
  Attribution attribution_;
  int64_t loop_entries_ = 0;
};

// intrinsics.cpp, and patterns.cpp for `match`.
Value run_intrinsic(Vm& vm, Intrinsic which, std::span<const Value> args);
Value split_around_star(Vm& vm, std::span<const Value> items, int64_t before, int64_t after);
Value match_sequence(Vm& vm, std::span<const Value> args);
Value match_mapping(Vm& vm, std::span<const Value> args);
Value match_class(Vm& vm, std::span<const Value> args);

// inspection.cpp: a frame's own bound variables, and the builtins `globals` and `locals`.
std::vector<std::pair<std::string, Value>> variables_of(const Frame& frame);
void install_frame_builtins(Vm& vm);

}  // namespace graphloop::python
