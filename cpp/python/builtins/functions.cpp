// The builtins that print and that inspect objects, Python 2's names, and the refusals of those
// that graphloop lacks.
#include "python/builtins/support.h"
#include "python/stdlib/modules.h"

namespace graphloop::python {
namespace {

std::string print_option(Vm& vm, const Value& value, std::string_view name, const char* fallback) {
  if (!value.given()) return fallback;
  if (value.is<Str>()) return value.get<Str>().text();
  throw Error("TypeError", cat(name, " must be None or a string, not ", type_name(vm, value)));
}

Value builtin_print(Vm& vm, const Args& args) {
  const auto [sep, end, file, flush] = args.bind_keywords({"sep", "end", "file", "flush"});
  const std::string separator = print_option(vm, sep, "sep", " ");
  std::string text;
  for (size_t i = 0; i < args.size(); ++i) {
    if (i > 0) text += separator;
    text += to_str(vm, args[i]);
    vm.budget().require(std::ssize(text));
  }
  text += print_option(vm, end, "end", "\n");
  const Value target = file.given() ? file : replaced_stdout(vm);
  if (target.empty()) {
    vm.write(Stream::kStdout, text);
  } else if (!target.is_none()) {
    call(vm, get_attr(vm, target, "write"), {vm.str(std::move(text))});
  }
  return Value::none();
}

Value builtin_len(Vm& vm, const Args& args) {
  args.expect(1);
  return Value::integer(length(vm, args[0]));
}

Value builtin_hash(Vm& vm, const Args& args) {
  args.expect(1);
  return Value::integer(hash(vm, args[0]));
}

Value builtin_id(Vm& vm, const Args& args) {
  args.expect(1);
  return Value::integer(identity(vm, args[0]));
}

Value builtin_callable(Vm& vm, const Args& args) {
  args.expect(1);
  return Value::boolean(is_callable(vm, args[0]));
}

const std::string& attribute_argument(Vm& vm, const Args& args, size_t least, size_t most) {
  args.expect(least, most);
  if (const Str* name = args[1].as<Str>()) return name->text();
  throw Error("TypeError",
              cat("attribute name must be string, not '", type_name(vm, args[1]), "'"));
}

Value builtin_getattr(Vm& vm, const Args& args) {
  const std::string& name = attribute_argument(vm, args, 2, 3);
  if (args.size() == 2) return get_attr(vm, args[0], name);
  const Value found = find_attr(vm, args[0], name);
  return found.empty() ? args[2] : found;
}

Value builtin_hasattr(Vm& vm, const Args& args) {
  const std::string& name = attribute_argument(vm, args, 2, 2);
  return Value::boolean(!find_attr(vm, args[0], name).empty());
}

Value builtin_setattr(Vm& vm, const Args& args) {
  const std::string& name = attribute_argument(vm, args, 3, 3);
  set_attr(vm, args[0], name, args[2]);
  return Value::none();
}

Value builtin_delattr(Vm& vm, const Args& args) {
  const std::string& name = attribute_argument(vm, args, 2, 2);
  del_attr(vm, args[0], name);
  return Value::none();
}

Value builtin_vars(Vm& vm, const Args& args) {
  args.expect(0, 1);
  if (args.size() == 0) return call(vm, get_attr(vm, &vm.builtins(), "locals"), {});
  if (Value attributes = find_attr(vm, args[0], "__dict__"); !attributes.empty()) return attributes;
  throw Error("TypeError", "vars() argument must have __dict__ attribute");
}

Value builtin_dir(Vm& vm, const Args& args) {
  args.expect(0, 1);
  // Every class has `__dir__`, from `object` if not its own.
  const Value names = args.size() == 0
                          ? builtin_vars(vm, args)
                          : call(vm, *type_of(vm, args[0]).lookup("__dir__"), {args[0]});
  const Value list = vm.list(to_vector(vm, names));
  return sort_list(vm, list, {}, {}, list);
}

Value builtin_open(Vm& vm, const Args& args) { return vm.tail_call("io", "open", args); }

Value builtin_input(Vm& vm, const Args& args) {
  args.expect(0, 1);
  if (args.size() == 1) vm.write(Stream::kStdout, to_str(vm, args[0]));
  throw Error("EOFError", "EOF when reading a line");
}

Value builtin_reduce(Vm& vm, const Args& args) { return vm.tail_call("functools", "reduce", args); }
Value builtin_cmp(Vm& vm, const Args& args) { return vm.tail_call(kTwins, "cmp", args); }

Value refuse_builtin(Vm& /*vm*/, const Args& args) {
  throw Error("NotImplementedError",
              cat("graphloop does not support ", args.callee().spec.name, "()"));
}

Value refuse_instance(Vm& /*vm*/, const Args& args) {
  throw Error("NotImplementedError", cat("graphloop does not support ", args.cls().name, "()"));
}

constexpr FunctionSpec kBuiltinFunctions[] = {
    {"print", builtin_print},     {"len", builtin_len},           {"hash", builtin_hash},
    {"id", builtin_id},           {"callable", builtin_callable}, {"getattr", builtin_getattr},
    {"hasattr", builtin_hasattr}, {"setattr", builtin_setattr},   {"delattr", builtin_delattr},
    {"vars", builtin_vars},       {"dir", builtin_dir},           {"open", builtin_open},
    {"input", builtin_input},     {"exit", exit_program},         {"quit", exit_program},
    {"reduce", builtin_reduce},   {"cmp", builtin_cmp},           {"raw_input", builtin_input},
    {"eval", refuse_builtin},     {"exec", refuse_builtin},       {"compile", refuse_builtin},
    {"help", refuse_builtin},     {"breakpoint", refuse_builtin},
};

constexpr FunctionSpec kComplexConstructor[] = {
    {"__new__", [](Vm& vm, const Args& args) -> Value {
       import_module(vm, "_complex");  // It gives the class its methods.
       return vm.heap().make<Instance>(&args.cls());
     }}};

// But for `complex` these have no instances, though `isinstance` may still name them.
constexpr FunctionSpec kRefusedConstructor[] = {{"__new__", refuse_instance}};
constexpr TypeSpec kLesserTypes[] = {
    {.name = "complex", .methods = kComplexConstructor, .has_attributes = true},
    {.name = "bytearray", .methods = kRefusedConstructor},
    {.name = "memoryview", .methods = kRefusedConstructor},
};

constexpr std::pair<std::string_view, const TypeSpec*> kPython2Types[] = {
    {"xrange", &Range::kType},
    {"long", &kIntType},
    {"unicode", &Str::kType},
    {"basestring", &Str::kType},
};

}  // namespace

void install_functions(Vm& vm) {
  Module& builtins = vm.builtins();
  builtins.define(kBuiltinFunctions);
  for (const TypeSpec& spec : kLesserTypes) builtins.set(spec.name, &vm.type(spec));
  for (const auto& [name, spec] : kPython2Types) builtins.set(name, &vm.type(*spec));
}

}  // namespace graphloop::python
