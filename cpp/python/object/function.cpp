// Functions, methods and modules as Python sees them.
#include "python/object/function.h"

#include "python/compiler/scopes.h"
#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

const TypeSpec kCodeType{.name = "code", .has_attributes = true};

Value code_of(Vm& vm, const Function& function) {
  constexpr int kHasVarPositional = 0x04;
  constexpr int kHasVarKeyword = 0x08;
  constexpr int kIsGenerator = 0x20;
  const Unit& unit = function.unit;
  const Signature& signature = unit.signature;
  std::vector<Value> names;
  for (int slot = 0; slot < signature.count; ++slot) {
    if (slot == signature.var_positional || slot == signature.var_keyword) continue;
    names.emplace_back(&vm.intern(unit.slot_names[slot]));
  }
  const int64_t keyword_only = static_cast<int64_t>(names.size()) - signature.positional;
  for (const int slot : {signature.var_positional, signature.var_keyword}) {
    if (slot >= 0) names.emplace_back(&vm.intern(unit.slot_names[slot]));
  }
  const Ref<Instance> code = vm.heap().make<Instance>(&vm.type(kCodeType));
  Dict& fields = code->ensure_attributes();
  fields.set_name("co_name", vm.str(unit.name));
  fields.set_name("co_varnames", vm.tuple(std::move(names)));
  fields.set_name("co_argcount", Value::integer(signature.positional));
  fields.set_name("co_posonlyargcount", Value::integer(signature.positional_only));
  fields.set_name("co_kwonlyargcount", Value::integer(keyword_only));
  fields.set_name("co_flags",
                  Value::integer((signature.var_positional >= 0 ? kHasVarPositional : 0) |
                                 (signature.var_keyword >= 0 ? kHasVarKeyword : 0) |
                                 (unit.is_generator ? kIsGenerator : 0)));
  fields.set_name("co_filename", vm.str(unit.file->path));
  fields.set_name("co_firstlineno", Value::integer(unit.node->line));
  return code;
}

Value annotations_of(Vm& vm, const Node& node) {
  const Ref<Dict> annotations = vm.dict();
  if (!node.is(NodeKind::kFunction)) return annotations;
  for (const Node* parameter : node[0].children) {
    if (parameter->children[1] == nullptr) continue;
    annotations->set_name(parameter->text, vm.str((*parameter)[1].text));
  }
  return annotations;
}

// What is made only on demand, and can be set over as any attribute can.
Value function_getattr(Vm& vm, const Args& args) {
  args.expect(2);
  const Function& function = args.self<Function>();
  const std::string& name = to_text(vm, args[1]);
  if (name == "__doc__") return docstring_of(vm, function.node());
  if (name == "__annotations__") return annotations_of(vm, function.node());
  if (name == "__globals__") return function.globals;
  if (name == "__module__") {
    const Value* module = function.globals->find_name("__name__");
    return module != nullptr ? *module : Value::none();
  }
  if (name != "__code__") return {};
  if (function.unit.code_object.empty()) function.unit.code_object = code_of(vm, function);
  return function.unit.code_object;
}

Value function_repr(Vm& vm, const Args& args) {
  return vm.str(
      cat("<function ", args.self<Function>().qualified_name, address_of(vm, args[0]), ">"));
}

Value callable_call(Vm& vm, const Args& args) {
  const Args rest = args.drop(1);
  return invoke(vm, args[0], rest);
}

Value function_get(Vm& vm, const Args& args) {
  args.expect(2, 3);
  return args[1].is_none() ? args[0] : Value(vm.make<BoundMethod>(args[0], args[1]));
}

constexpr FunctionSpec kFunctionMethods[] = {
    {"__call__", callable_call},
    {"__get__", function_get},
    {"__getattr__", function_getattr},
    {"__repr__", function_repr},
};

constexpr PropertySpec kFunctionProperties[] = {
    {"__name__", [](Vm& vm, const Value& self) { return vm.str(self.get<Function>().name); },
     [](Vm& vm, const Value& self, const Value& name) {
       self.get<Function>().name = to_text(vm, name, "__name__");
     }},
    {"__qualname__",
     [](Vm& vm, const Value& self) { return vm.str(self.get<Function>().qualified_name); },
     [](Vm& vm, const Value& self, const Value& name) {
       self.get<Function>().qualified_name = to_text(vm, name, "__qualname__");
     }},
    {"__defaults__",
     [](Vm& vm, const Value& self) {
       const std::vector<Value>& defaults = self.get<Function>().defaults;
       return defaults.empty() ? Value::none() : vm.tuple(defaults);
     },
     [](Vm& vm, const Value& self, const Value& defaults) {
       self.get<Function>().defaults =
           defaults.given() ? to_vector(vm, defaults) : std::vector<Value>();
     }},
    {"__kwdefaults__",
     [](Vm&, const Value& self) {
       const Ref<Dict>& defaults = self.get<Function>().keyword_defaults;
       return defaults ? Value(defaults) : Value::none();
     }},
};

Value native_getattr(Vm& vm, const Args& args) {
  args.expect(2);
  const std::string& name = to_text(vm, args[1]);
  if (name == "__module__") return vm.str("builtins");
  if (name != "__name__" && name != "__qualname__") return {};
  return &vm.intern(args.self<NativeFunction>().spec.name);
}

Value native_repr(Vm& vm, const Args& args) {
  return vm.str(cat("<built-in function ", args.self<NativeFunction>().spec.name, ">"));
}

constexpr FunctionSpec kNativeFunctionMethods[] = {
    {"__call__", callable_call},
    {"__get__", function_get},
    {"__getattr__", native_getattr},
    {"__repr__", native_repr},
};

Value method_new(Vm& vm, const Args& args) {
  args.drop(1).expect(2);
  return vm.make<BoundMethod>(args[1], args[2]);
}

Value method_call(Vm& vm, const Args& args) {
  const BoundMethod& method = args.self<BoundMethod>();
  return invoke_with(vm, method.function, method.self, args.drop(1));
}

Value method_getattr(Vm& vm, const Args& args) {
  args.expect(2);
  const DepthGuard guard(vm);
  return find_attr(vm, args.self<BoundMethod>().function, to_text(vm, args[1]));
}

Value method_repr(Vm& vm, const Args& args) {
  const DepthGuard guard(vm);
  const BoundMethod& method = args.self<BoundMethod>();
  const Value name = find_attr(vm, method.function, "__qualname__");
  return vm.str(cat("<bound method ", name.is<Str>() ? name.get<Str>().text() : "?", " of ",
                    repr(vm, method.self), ">"));
}

Value method_hash(Vm& vm, const Args& args) {
  const BoundMethod& method = args.self<BoundMethod>();
  return Value::integer(identity(vm, method.function) / 16 ^ identity(vm, method.self));
}

Value method_compare(Vm& /*vm*/, CompareOp op, const Value& self, const Value& other) {
  if (!other.is<BoundMethod>() || (op != CompareOp::kEq && op != CompareOp::kNe)) return {};
  const BoundMethod& left = self.get<BoundMethod>();
  const BoundMethod& right = other.get<BoundMethod>();
  return Value::boolean((left.function.same(right.function) && left.self.same(right.self)) ==
                        (op == CompareOp::kEq));
}

constexpr FunctionSpec kBoundMethodMethods[] = {
    {"__new__", method_new},   {"__call__", method_call}, {"__getattr__", method_getattr},
    {"__repr__", method_repr}, {"__hash__", method_hash},
};

constexpr PropertySpec kBoundMethodProperties[] = {
    {"__func__", [](Vm&, const Value& self) { return self.get<BoundMethod>().function; }},
    {"__self__", [](Vm&, const Value& self) { return self.get<BoundMethod>().self; }},
};

Value module_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  const bool named = args.size() > 1 && args[1].is<Str>();
  const Ref<Module> module = vm.make_as<Module>(cls, named ? args[1].get<Str>().text() : "?");
  module->set("__name__", vm.str(module->name));
  return module;
}

Value module_init(Vm& vm, const Args& args) {
  const auto [self, name, doc] = args.bind({"self", "name", "doc"}, 2);
  args.self<Module>().set("__name__", vm.str(to_text(vm, name)));
  return Value::none();
}

Value module_repr(Vm& vm, const Args& args) {
  return vm.str(cat("<module '", args.self<Module>().name, "'>"));
}

Value module_dir(Vm& vm, const Args& args) {
  if (const Value* hook = args.self<Module>().ensure_attributes().find_name("__dir__")) {
    return vm.tail_call(*hook, {});
  }
  return vm.list(to_vector(vm, args.self<Module>().attributes()));
}

constexpr FunctionSpec kModuleMethods[] = {
    {"__new__", module_new},
    {"__init__", module_init},
    {"__repr__", module_repr},
    {"__dir__", module_dir},
};

}  // namespace

const TypeSpec Cell::kType{.name = "cell"};
const TypeSpec Function::kType{.name = "function",
                               .methods = kFunctionMethods,
                               .properties = kFunctionProperties,
                               .has_attributes = true};
const TypeSpec NativeFunction::kType{.name = "builtin_function_or_method",
                                     .methods = kNativeFunctionMethods,
                                     .has_attributes = true};
const TypeSpec BoundMethod::kType{.name = "method",
                                  .methods = kBoundMethodMethods,
                                  .properties = kBoundMethodProperties,
                                  .compare = method_compare};
const TypeSpec Module::kType{.name = "module", .methods = kModuleMethods, .has_attributes = true};

Function::Function(Unit& unit, Ref<Dict> globals)
    : unit(unit),
      globals(std::move(globals)),
      name(unit.name),
      qualified_name(unit.qualified_name) {}

const Node& Function::node() const { return *unit.node; }
const SourceFile& Function::file() const { return *unit.file; }
bool Function::is_generator() const { return unit.is_generator; }

void Module::define(std::span<const FunctionSpec> functions) {
  for (const FunctionSpec& function : functions)
    set(function.name, vm().make<NativeFunction>(function));
}

Value docstring_of(Vm& vm, const Node& definition) {
  const Node& body = definition.body();
  const bool documented = body.is(NodeKind::kBlock) && body.size() > 0 &&
                          body[0].is(NodeKind::kExpression) && body[0][0].is(NodeKind::kStr);
  return documented ? vm.str(body[0][0].text) : Value::none();
}

}  // namespace graphloop::python
