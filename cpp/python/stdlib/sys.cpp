// `sys`: the program's arguments, streams and exceptions.
#include <algorithm>

#include "python/builtins/support.h"
#include "python/stdlib/modules.h"
#include "python/syntax/tree.h"
#include "python/vm/importer.h"

namespace graphloop::python {
namespace {

class OutputStream final : public Object {
 public:
  static const TypeSpec kType;
  explicit OutputStream(Stream stream) : stream(stream) {}
  const Stream stream;
};

Value stream_write(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  vm.write(args.self<OutputStream>().stream, to_text(vm, args[1], "write() argument"));
  return Value::integer(args[1].get<Str>().length());
}

Value stream_writelines(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  for (const Value& line : to_vector(vm, args[1])) {
    vm.write(args.self<OutputStream>().stream, to_text(vm, line, "write() argument"));
  }
  return Value::none();
}

constexpr FunctionSpec kStreamMethods[] = {
    {"write", stream_write},
    {"writelines", stream_writelines},
    {"flush", [](Vm&, const Args&) { return Value::none(); }},
    {"isatty", [](Vm&, const Args&) { return Value::boolean(false); }},
};

constexpr PropertySpec kStreamProperties[] = {
    {"encoding", [](Vm& vm, const Value&) { return vm.str("utf-8"); }},
};

const TypeSpec OutputStream::kType{
    .name = "_io.TextIOWrapper", .methods = kStreamMethods, .properties = kStreamProperties};

// Set once the program has imported `sys`.
struct SysState {
  Ref<Module> module;
};

Value sys_exception(Vm& vm, const Args& args) {
  args.expect(0);
  return vm.handled_exception();
}

Value sys_exc_info(Vm& vm, const Args& args) {
  const Value exception = sys_exception(vm, args);
  const Value type = exception.is_none() ? exception : Value(&type_of(vm, exception));
  return vm.tuple({type, exception, Value::none()});
}

Value sys_getrecursionlimit(Vm& vm, const Args& args) {
  args.expect(0);
  return Value::integer(vm.options().recursion_limit);
}

Value sys_setrecursionlimit(Vm& vm, const Args& args) {
  args.expect(1);
  const int64_t limit = to_index(vm, args[0]);
  if (limit < 1) throw Error("ValueError", "recursion limit must be greater or equal than 1");
  vm.options().recursion_limit = static_cast<int>(std::min<int64_t>(limit, INT32_MAX));
  return Value::none();
}

Value sys_intern(Vm& vm, const Args& args) {
  args.expect(1);
  return &vm.intern(to_text(vm, args[0], "intern() argument"));
}

constexpr FunctionSpec kSysFunctions[] = {
    {"exit", exit_program},
    {"exception", sys_exception},
    {"exc_info", sys_exc_info},
    {"getrecursionlimit", sys_getrecursionlimit},
    {"setrecursionlimit", sys_setrecursionlimit},
    {"intern", sys_intern},
};

void initialize_sys(Vm& vm, Module& module) {
  vm.state<SysState>().module = &module;
  const std::string& program = vm.options().program;
  const Ref<List> argv = vm.list({vm.str(program.substr(program.rfind('/') + 1))});
  for (const std::string& argument : vm.options().arguments) argv->append(vm.str(argument));
  module.set("argv", argv);
  for (const auto& [name, stream] :
       {std::pair("stdout", Stream::kStdout), std::pair("stderr", Stream::kStderr)}) {
    const Value object = vm.make<OutputStream>(stream);
    module.set(name, object);
    module.set(cat("__", name, "__"), object);
  }
  module.set("modules", &vm.modules());
  module.set("path", vm.list({vm.str(Files::absolute(vm.importer().finder().start()))}));
  module.set("platform", vm.str("linux"));
  module.set("executable", vm.str("graphloop"));
  module.set("byteorder", vm.str("little"));
  module.set("maxsize", Value::integer(INT64_MAX));
  module.set("maxint", Value::integer(INT64_MAX));
  add_lazy_attributes(vm, module, "_sysinfo", {"float_info", "stdin", "version", "version_info"});
}

}  // namespace

const ModuleSpec kSysModule{
    .name = "sys", .functions = kSysFunctions, .initialize = initialize_sys};

Value replaced_stdout(Vm& vm) {
  const Ref<Module>& sys = vm.state<SysState>().module;
  const Value* target = sys ? sys->ensure_attributes().find_name("stdout") : nullptr;
  if (target == nullptr) return {};
  const OutputStream* own = target->as<OutputStream>();
  return own != nullptr && own->stream == Stream::kStdout ? Value() : *target;
}

Value exit_program(Vm& vm, const Args& args) {
  args.expect(0, 1);
  throw Raised{call(vm, vm.exception_class("SystemExit"), args)};
}

}  // namespace graphloop::python
