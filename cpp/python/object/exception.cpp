// The builtin exception classes.
#include "python/object/exception.h"

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/syntax/tree.h"

namespace graphloop::python {
namespace {

// Each base, then the classes that derive from it.
constexpr std::pair<std::string_view, std::string_view> kExceptionFamilies[] = {
    {"BaseException", "Exception GeneratorExit KeyboardInterrupt SystemExit"},
    {"Exception",
     "ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError "
     "MemoryError NameError OSError ReferenceError RuntimeError StopIteration SyntaxError "
     "SystemError TypeError ValueError Warning"},
    {"ArithmeticError", "FloatingPointError OverflowError ZeroDivisionError"},
    {"ImportError", "ModuleNotFoundError"},
    {"LookupError", "IndexError KeyError"},
    {"NameError", "UnboundLocalError"},
    {"OSError",
     "BrokenPipeError ConnectionError FileExistsError FileNotFoundError IsADirectoryError "
     "NotADirectoryError PermissionError TimeoutError"},
    {"RuntimeError", "NotImplementedError RecursionError"},
    {"SyntaxError", "IndentationError"},
    {"IndentationError", "TabError"},
    {"ValueError", "UnicodeError"},
    {"UnicodeError", "UnicodeDecodeError UnicodeEncodeError"},
    {"Warning",
     "DeprecationWarning FutureWarning ImportWarning PendingDeprecationWarning ResourceWarning "
     "RuntimeWarning SyntaxWarning UserWarning"},
};

Value exception_new(Vm& /*vm*/, const Args& args) {
  Type& cls = args.cls();
  return make_exception(cls, {args.positional().begin() + 1, args.positional().end()});
}

Value exception_init(Vm& vm, const Args& args) {
  Exception& self = args.self<Exception>();
  if (args.keyword_count() > 0) {
    throw Error("TypeError", cat(self.type().name, "() takes no keyword arguments"));
  }
  self.args = vm.make<Tuple>(std::vector(args.positional().begin() + 1, args.positional().end()));
  return Value::none();
}

Value exception_str(Vm& vm, const Args& args) {
  const DepthGuard guard(vm);
  const Ref<Tuple> arguments = args.self<Exception>().args;
  const std::vector<Value>& items = arguments->items;
  if (items.empty()) return vm.str("");
  if (items.size() == 1) {
    return vm.str(is_exception(vm, args[0], "KeyError") ? repr(vm, items[0])
                                                        : to_str(vm, items[0]));
  }
  if (items.size() > 3 || !is_exception(vm, args[0], "OSError")) return vm.str(repr(vm, arguments));
  std::string text = cat("[Errno ", to_str(vm, items[0]), "] ");
  text += to_str(vm, items[1]);
  return vm.str(items.size() == 3 ? cat(text, ": ", repr(vm, items[2])) : text);
}

Value exception_repr(Vm& vm, const Args& args) {
  const DepthGuard guard(vm);
  const Exception& self = args.self<Exception>();
  std::vector<std::string> parts;
  for (const Value& item : self.args->items) parts.push_back(repr(vm, item));
  return vm.str(cat(self.type().name, "(", join(parts, ", "), ")"));
}

Value exception_with_traceback(Vm& /*vm*/, const Args& args) { return &args.self<Exception>(); }

// The attributes that are really items of `args`. An instance can set its own over them.
Value exception_getattr(Vm& vm, const Args& args) {
  struct Alias {
    std::string_view type;
    std::string_view name;
    size_t index;
    size_t least;  // Arguments.
  };
  static constexpr Alias kAliases[] = {
      {"StopIteration", "value", 0, 1}, {"SystemExit", "code", 0, 1},  {"OSError", "errno", 0, 2},
      {"OSError", "strerror", 1, 2},    {"OSError", "filename", 2, 3}, {"SyntaxError", "msg", 0, 1},
      {"ImportError", "msg", 0, 1},
  };
  args.expect(2);
  const std::vector<Value>& items = args.self<Exception>().args->items;
  const std::string& name = to_text(vm, args[1]);
  for (const Alias& alias : kAliases) {
    if (alias.name != name || !is_exception(vm, args[0], alias.type)) continue;
    return items.size() >= alias.least ? items[alias.index] : Value::none();
  }
  return name == "__traceback__" ? Value::none() : Value();
}

constexpr FunctionSpec kExceptionMethods[] = {
    {"__new__", exception_new},         {"__init__", exception_init},
    {"__str__", exception_str},         {"__repr__", exception_repr},
    {"__getattr__", exception_getattr}, {"with_traceback", exception_with_traceback},
};

constexpr PropertySpec kExceptionProperties[] = {
    {"args", [](Vm&, const Value& self) -> Value { return self.get<Exception>().args; },
     [](Vm& vm, const Value& self, const Value& value) {
       self.get<Exception>().args = vm.make<Tuple>(to_vector(vm, value));
     }},
    {"__cause__", [](Vm&, const Value& self) { return self.get<Exception>().cause; },
     [](Vm&, const Value& self, const Value& value) { self.get<Exception>().cause = value; }},
    {"__context__", [](Vm&, const Value& self) { return self.get<Exception>().context; },
     [](Vm&, const Value& self, const Value& value) { self.get<Exception>().context = value; }},
    {"__suppress_context__",
     [](Vm&, const Value& self) { return Value::boolean(self.get<Exception>().suppress_context); }},
};

}  // namespace

const TypeSpec Exception::kType{.name = "BaseException",
                                .methods = kExceptionMethods,
                                .properties = kExceptionProperties,
                                .has_attributes = true};

void install_exceptions(Vm& vm) {
  Module& builtins = vm.builtins();
  vm.register_exception("BaseException", vm.type<Exception>());
  builtins.set("BaseException", &vm.type<Exception>());
  for (auto [base, names] : kExceptionFamilies) {
    while (!names.empty()) {
      const std::string_view name = names.substr(0, names.find(' '));
      names.remove_prefix(std::min(names.size(), name.size() + 1));
      builtins.set(name, &vm.define_exception(name, base));
    }
  }
  builtins.set("IOError", vm.exception_class("OSError"));
  builtins.set("EnvironmentError", vm.exception_class("OSError"));
}

Ref<Exception> make_exception(Type& type, std::vector<Value> args) {
  Vm& vm = type.owner();
  Ref<Exception> exception = vm.make_as<Exception>(type);
  exception->args = vm.make<Tuple>(std::move(args));
  return exception;
}

void raise(Vm& vm, std::string_view type, Value argument) {
  throw Raised{make_exception(*vm.exception_class(type), {std::move(argument)})};
}

bool is_exception(Vm& vm, const Value& exception, std::string_view type) {
  const Type* cls = vm.exception_class(type);
  return cls != nullptr && is_instance(vm, exception, *cls);
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string nearest = nearest_name(name, candidates);
  return nearest.empty() || nearest == name ? "" : cat(". Did you mean: '", nearest, "'?");
}

}  // namespace graphloop::python
