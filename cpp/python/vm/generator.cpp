// The methods of a generator. The interpreter does the resuming.
#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

Request resumption(Request::Kind kind, Generator& generator, Value value) {
  return {.kind = kind, .target = &generator, .args = {std::move(value)}};
}

class CloseTask final : public Task {
 public:
  explicit CloseTask(Generator& generator) : generator_(&generator) {}

  Value resume(Vm& vm, const Value& yielded) override {
    if (!yielded.empty()) throw Error("RuntimeError", "generator ignored GeneratorExit");
    Request request = resumption(Request::Kind::kThrow, *generator_,
                                 make_exception(*vm.exception_class("GeneratorExit"), {}));
    request.purpose = Request::Purpose::kInput;
    return vm.interpreter().request(std::move(request));
  }
  Value fail(Vm& vm, const Value& exception) override {
    if (is_exception(vm, exception, "GeneratorExit") ||
        is_exception(vm, exception, "StopIteration")) {
      return Value::none();
    }
    throw Raised{exception};
  }

 private:
  Ref<Generator> generator_;
};

// `__next__`, or `send` with its one argument.
Value generator_send(Vm& vm, const Args& args) {
  Generator& generator = args.self<Generator>();
  args.drop(1).expect(args.data());
  return vm.interpreter().request(
      resumption(Request::Kind::kSend, generator, args.size() > 1 ? args[1] : Value::none()));
}

Value generator_throw(Vm& vm, const Args& args) {
  Generator& generator = args.self<Generator>();
  args.drop(1).expect(1, 3);
  const bool has_value = args.size() > 2 && args[2].given();
  Value exception = has_value && args[2].is<Exception>() ? args[2] : args[1];
  if (exception.is<Type>())
    exception = call(vm, exception, Args(args.values().subspan(2, has_value ? 1 : 0)));
  if (!exception.is<Exception>())
    throw Error("TypeError", "exceptions must derive from BaseException");
  return vm.interpreter().request(resumption(Request::Kind::kThrow, generator, exception));
}

Value generator_close(Vm& vm, const Args& args) {
  return vm.start(std::make_unique<CloseTask>(args.self<Generator>()));
}

Value generator_repr(Vm& vm, const Args& args) {
  const std::string& name = args.self<Generator>().function->qualified_name;
  return vm.str(cat("<generator object ", name, address_of(vm, args[0]), ">"));
}

constexpr FunctionSpec kGeneratorMethods[] = {
    {"__iter__", [](Vm&, const Args& args) -> Value { return &args.self<Generator>(); }},
    {"__next__", generator_send, 0},
    {"next", generator_send, 0},  // Python 2's name.
    {"send", generator_send, 1},
    {"throw", generator_throw},
    {"close", generator_close},
    {"__repr__", generator_repr},
};

constexpr PropertySpec kGeneratorProperties[] = {
    {"__name__",
     [](Vm& vm, const Value& self) { return vm.str(self.get<Generator>().function->name); }},
};

}  // namespace

const TypeSpec Generator::kType{
    .name = "generator", .methods = kGeneratorMethods, .properties = kGeneratorProperties};

}  // namespace graphloop::python
