// The outer loop: serves requests, delivers results, and unwinds exceptions.
#include "python/vm/interpreter.h"

#include <new>
#include <stdexcept>

#include "base/time_limit.h"
#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

constexpr int kInstructionsBetweenClocks = 512;

// Calls something native from a frame of its own, where it can ask and be run again.
class CallTask final : public Task {
 public:
  explicit CallTask(Request& request)
      : callable_(std::move(request.target)),
        args_(std::move(request.args)),
        keywords_(std::move(request.keywords)) {}

  Value resume(Vm& vm, const Value& /*result*/) override {
    return invoke(vm, callable_, Args(args_, keywords_.get()));
  }

 private:
  Value callable_;
  std::vector<Value> args_;
  Ref<Tuple> keywords_;
};

}  // namespace

Interpreter::Interpreter(Vm& vm) : vm_(vm), questions_(vm.heap()), attribution_(vm.budget()) {}

void Interpreter::start(std::unique_ptr<Task> task) {
  failure.reset();
  result = {};
  request({.kind = Request::Kind::kTask, .task = std::move(task)});
  has_request_ = true;
}

Status Interpreter::step(Deadline deadline) {
  deadline_ = deadline;
  running_ = true;
  interruption_.reset();
  TimeLimit::hasten(countdown_);
  while (!interruption_ && (has_request_ || !frames_.empty())) {
    if (countdown_ <= 0) countdown_ = kInstructionsBetweenClocks;
    try {
      advance_guarded();
    } catch (const LimitError& error) {
      abort(error.limit(), error.message(), error.setting());
    } catch (const std::bad_alloc&) {
      abort("memory", "the program ran out of memory");
    } catch (const std::length_error&) {
      abort("memory", "the program ran out of memory");
    } catch (const std::exception& error) {
      failure = Failure{.type = "SystemError",
                        .message = cat("a fault in graphloop: ", error.what()),
                        .cause = Cause::kUnsupported};
      abandon();
    }
    questions_.forget();
    if (--countdown_ <= 0 && !interruption_ && deadline.passed()) interruption_ = Status::kPaused;
  }
  running_ = false;
  return has_request_ || !frames_.empty() ? *interruption_ : Status::kDone;
}

void Interpreter::advance_guarded() {
  try {
    advance();
  } catch (const Restart&) {
    suspend(top(), Awaiting::kAnswer);
  } catch (const Raised& raised) {
    raise(raised.exception);
  } catch (const Error& error) {
    raise(error.type(), error.message());
    raising_.get<Exception>().stated_cause = error.cause();
    raising_.get<Exception>().setting = error.setting();
  }
}

void Interpreter::advance() {
  if (std::exchange(has_request_, false)) return serve();
  if (!raising_.empty()) return unwind();
  Frame& frame = top();
  if (!frame.answers.empty()) {
    questions_.resume(std::exchange(frame.answers, {}));
    countdown_ = 1;  // The answers are for one instruction only.
  }
  frame.task ? run_task(frame) : run_code(frame);
}

void Interpreter::abort(std::string limit, std::string message, Setting setting) {
  failure = Failure{.type = "LimitError",
                    .message = std::move(message),
                    .limit = std::move(limit),
                    .cause = Cause::kLimit,
                    .setting = setting};
  abandon();
}

void Interpreter::abandon() {
  failure->places = stack();
  for (const Place& place : failure->places) failure->locations.push_back(place.location());
  while (!frames_.empty()) {
    top().loops.clear();
    pop();
  }
  request_ = {};
  has_request_ = false;
  raising_ = {};
}

Value Interpreter::request(Request request) {
  request_ = std::move(request);
  return Value::pending();
}

Value Interpreter::replace_result(Value result) {
  request_.replacement = std::move(result);
  return Value::pending();
}

void Interpreter::ask(const Value& topic, std::span<const Value> operands) {
  questions_.add(topic, operands, {});
  request_.purpose = Request::Purpose::kQuestion;
}

Value Interpreter::await_request() {
  if (!running_)
    throw Error("RuntimeError", "Python code cannot run between the steps of a program");
  if (request_.purpose != Request::Purpose::kQuestion) {
    const Value& topic = request_.topic.empty() ? request_.target : request_.topic;
    if (const Value* known = questions_.recall(topic, request_.args)) {
      request_ = {};
      return *known;
    }
    ask(topic, request_.args);
  }
  throw Restart{};
}

void Interpreter::remember(const Value& topic, std::span<const Value> operands, Value result) {
  if (!running_) return;
  questions_.add(topic, operands, std::move(result));
  countdown_ = 0;
}

void Interpreter::run_task(Frame& frame) {
  Value outcome = frame.input_raised ? frame.task->fail(vm_, frame.input)
                                     : frame.task->resume(vm_, frame.input);
  if (!outcome.is_pending()) return finish(outcome.empty() ? Value::none() : std::move(outcome));
  if (request_.purpose == Request::Purpose::kResult) {
    if (!frame.replacement.empty()) request_.replacement = frame.replacement;
    pop();
    has_request_ = true;
    return;
  }
  frame.input = {};
  frame.input_raised = false;
  if (request_.kind == Request::Kind::kPause) {
    interruption_ = Status::kPaused;
  } else if (request_.kind == Request::Kind::kWait) {
    interruption_ = Status::kWaiting;
  } else {
    suspend(frame, Awaiting::kResult);
  }
}

void Interpreter::suspend(Frame& frame, Awaiting awaiting) {
  frame.awaiting = awaiting;
  if (awaiting == Awaiting::kAnswer) frame.answers = questions_.suspend();
  has_request_ = true;
}

void Interpreter::serve() {
  Request request = std::exchange(request_, {});
  switch (request.kind) {
    case Request::Kind::kCall:
      if (auto* function = request.target.as<Function>()) {
        auto frame = frame_for(*function, {}, Args(request.args, request.keywords.get()));
        frame->replacement = std::move(request.replacement);
        return enter(std::move(frame));
      }
      request.task = std::make_unique<CallTask>(request);
      [[fallthrough]];
    case Request::Kind::kTask:
      return push_task(std::move(request.task), std::move(request.replacement));
    case Request::Kind::kSend:
    case Request::Kind::kThrow:
      return resume_generator(request.target.get<Generator>(), std::move(request.args[0]),
                              request.kind == Request::Kind::kThrow);
    case Request::Kind::kPart:
      return enter_part(request.target.get<Region>(), request.part, request.args);
    default: throw std::logic_error("only a task can pause or wait");
  }
}

// Gives the top frame what it was waiting for.
void Interpreter::deliver(Value value) {
  if (frames_.empty()) {
    result = std::move(value);
    return;
  }
  Frame& frame = top();
  const Awaiting awaiting = std::exchange(frame.awaiting, Awaiting::kNothing);
  if (awaiting == Awaiting::kAnswer) {
    frame.answers.back().result = std::move(value);
    if (!frame.task) --frame.next;
  } else if (frame.task) {
    frame.input = std::move(value);
  } else if (awaiting != Awaiting::kEffect) {
    if (frame.region) return_from_handler(frame);
    frame.push(std::move(value));
  }
}

void Interpreter::raise(Value exception) {
  Value& context = exception.get<Exception>().context;
  if (context.is_none()) {
    Value handled = handled_exception();
    if (!handled.same(exception)) context = std::move(handled);
  }
  raising_ = std::move(exception);
  reraising_ = false;
}

void Interpreter::raise(const std::string& type, const std::string& message) {
  Type* cls = vm_.exception_class(type);
  raise(cls != nullptr ? make_exception(*cls, {vm_.str(message)})
                       : make_exception(*vm_.exception_class("RuntimeError"),
                                        {vm_.str(cat(type, ": ", message))}));
}

// Takes the exception one frame further.
void Interpreter::unwind() {
  Frame& frame = top();
  if (receive_exception(frame)) return;
  if (!frame.task) {
    const bool resumable = recover(frame);
    if (frame.region) std::exchange(frame.region, {})->owner = nullptr;
    if (resumable) return;
    add_to_traceback(frame);
    if (handle_exception(frame)) return;
  }
  const bool leaves_generator = static_cast<bool>(frame.generator);
  pop();
  if (leaves_generator && is_exception(vm_, raising_, "StopIteration")) {
    const Value cause = raising_;
    raise("RuntimeError", "generator raised StopIteration");
    raising_.get<Exception>().cause = cause;
  }
  if (frames_.empty()) raising_ = {};
}

// Whether the frame was waiting for an outcome in a way that takes in this exception.
bool Interpreter::receive_exception(Frame& frame) {
  const Awaiting awaiting = frame.awaiting;
  if ((awaiting == Awaiting::kItem || awaiting == Awaiting::kDelegate) &&
      is_exception(vm_, raising_, "StopIteration")) {
    const Ref<Tuple> args = std::exchange(raising_, {}).get<Exception>().args;
    end_iteration(args->items.empty() ? Value::none() : args->items[0]);
    return true;
  }
  if (awaiting == Awaiting::kAnswer) {
    frame.answers.back().raised = true;
  } else if (frame.task && awaiting == Awaiting::kResult) {
    frame.input_raised = true;
  } else {
    frame.awaiting = Awaiting::kNothing;
    return false;
  }
  deliver(std::exchange(raising_, {}));
  return true;
}

void Interpreter::add_to_traceback(Frame& frame) {
  const bool by_part = std::exchange(frame.traced, {}).same(raising_);
  if (!std::exchange(reraising_, false) && frame.is_user && !by_part) {
    Exception& exception = raising_.get<Exception>();
    exception.charge(sizeof(Place));
    exception.traceback.push_back(frame.place());
  }
  if (frame.owner != nullptr) frame.owner->traced = raising_;
}

bool Interpreter::handle_exception(Frame& frame) {
  if (frame.handlers.empty()) return false;
  const Handler handler = frame.handlers.back();
  frame.handlers.pop_back();
  leave_loops(frame, handler.loop_depth);
  frame.drop(frame.depth() - handler.stack_depth);
  frame.handling.resize(handler.handling_depth);
  frame.handling.push_back(std::exchange(raising_, {}));
  frame.jump(handler.target);
  return true;
}

}  // namespace graphloop::python
