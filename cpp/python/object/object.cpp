// The class `object`, the singletons' classes, and `isinstance` and `issubclass`.
#include <algorithm>
#include <charconv>

#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

Value object_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  if (&cls.native_spec() != &kObjectType) {
    throw Error("TypeError", cat("cannot create '", cls.name, "' instances"));
  }
  if (args.values().size() > 1 && cls.special(Special::kInit).empty()) {
    throw Error("TypeError", cat(cls.name, "() takes no arguments"));
  }
  return vm.heap().make<Instance>(&cls);
}

// As in CPython, surplus arguments pass only if they were meant for another `__new__`.
Value object_init(Vm& vm, const Args& args) {
  if (args.drop(1).values().empty()) return Value::none();
  const NativeFunction* maker = type_of(vm, args[0]).special(Special::kNew).as<NativeFunction>();
  if (maker != nullptr && maker->spec.function == object_new) {
    throw Error("TypeError",
                "object.__init__() takes exactly one argument (the instance to initialize)");
  }
  return Value::none();
}

Value object_init_subclass(Vm& /*vm*/, const Args& args) {
  if (args.values().size() > 1) {
    throw Error("TypeError",
                cat(args.cls().name, ".__init_subclass__() takes no keyword arguments"));
  }
  return Value::none();
}

Value object_repr(Vm& vm, const Args& args) {
  args.expect(1);
  return vm.str(
      cat("<", dotted_name(type_of(vm, args[0])), " object", address_of(vm, args[0]), ">"));
}

Value object_str(Vm& vm, const Args& args) {
  args.expect(1);
  return invoke_special(vm, Value(type_of(vm, args[0]).special(Special::kRepr)), {args[0]});
}

Value object_format(Vm& vm, const Args& args) {
  args.expect(2);
  if (!to_text(vm, args[1]).empty()) {
    throw Error("TypeError", cat("unsupported format string passed to ",
                                 full_type_name(vm, args[0]), ".__format__"));
  }
  return vm.str(to_str(vm, args[0]));
}

Value object_hash(Vm& vm, const Args& args) {
  args.expect(1);
  return Value::integer(identity(vm, args[0]) / 16);
}

Value object_compare(Vm& vm, CompareOp op, const Value& self, const Value& other) {
  if (op == CompareOp::kEq) return self.same(other) ? Value::boolean(true) : Value();
  if (op != CompareOp::kNe) return {};
  const Value equal = call_special(vm, Special::kCompare + CompareOp::kEq, self, {other});
  if (equal.empty() || equal.same(vm.not_implemented())) return {};
  return Value::boolean(!truth(vm, equal));
}

Str& attribute_name(Vm& vm, const Args& args, size_t count) {
  args.expect(count);
  return vm.intern(to_text(vm, args[1], "attribute name"));
}

Value object_getattribute(Vm& vm, const Args& args) {
  Str& name = attribute_name(vm, args, 2);
  Value result = load_attr_plainly(vm, args[0], name);
  if (result.empty()) raise_missing_attribute(vm, args[0], name);
  return result;
}

Value object_setattr(Vm& vm, const Args& args) {
  Str& name = attribute_name(vm, args, 3);
  return store_attr_plainly(vm, args[0], name, args[2]);
}

Value object_delattr(Vm& vm, const Args& args) {
  Str& name = attribute_name(vm, args, 2);
  return store_attr_plainly(vm, args[0], name, {});
}

Value object_dir(Vm& vm, const Args& args) {
  args.expect(1);
  const Ref<List> names = vm.list();
  for (std::string& name : attribute_names(vm, args[0])) names->append(vm.str(std::move(name)));
  return names;
}

Value instance_dict(Vm& vm, const Value& self) {
  if (!self.is_object() || !self.object()->type().admits_attribute(vm.intern("__dict__")))
    return {};
  return &self.object()->ensure_attributes();
}

void replace_instance_dict(Vm& vm, const Value& self, const Value& dict) {
  if (instance_dict(vm, self).empty() || self.is<Type>() || self.is<Module>() || !dict.is<Dict>()) {
    throw Error("TypeError", "__dict__ must be set to a dictionary, on an instance that has one");
  }
  self.object()->share_attributes(dict.get<Dict>());
}

void replace_class(Vm& vm, const Value& self, const Value& cls) {
  if (!self.is<Instance>() || type_of(vm, self).is_native() || !cls.is<Type>() ||
      &cls.get<Type>().native_spec() != &kObjectType) {
    throw Error("TypeError", "__class__ assignment is only supported between plain classes");
  }
  Heap::set_type(*self.object(), cls.get<Type>());
}

constexpr FunctionSpec kObjectMethods[] = {
    {"__new__", object_new},
    {"__init__", object_init},
    {"__init_subclass__", object_init_subclass, 0, Binding::kClassMethod},
    {"__repr__", object_repr},
    {"__str__", object_str},
    {"__format__", object_format},
    {"__hash__", object_hash},
    {"__getattribute__", object_getattribute},
    {"__setattr__", object_setattr},
    {"__delattr__", object_delattr},
    {"__dir__", object_dir},
};

constexpr PropertySpec kObjectProperties[] = {
    {"__class__", [](Vm& vm, const Value& self) -> Value { return &type_of(vm, self); },
     replace_class},
    {"__dict__", instance_dict, replace_instance_dict},
};

constexpr FunctionSpec kEllipsisMethods[] = {
    {"__repr__", [](Vm& vm, const Args&) { return vm.str("Ellipsis"); }},
};
constexpr FunctionSpec kNotImplementedMethods[] = {
    {"__repr__", [](Vm& vm, const Args&) { return vm.str("NotImplemented"); }},
};
constexpr FunctionSpec kNoneSpecials[] = {
    {"__bool__", [](Vm&, const Args&) { return Value::boolean(false); }},
};

// `check` is kInstanceCheck or kSubclassCheck.
bool belongs(Vm& vm, Special check, const Value& subject, const Value& classes) {
  if (const Tuple* options = classes.as<Tuple>()) {
    const DepthGuard guard(vm);
    return std::any_of(options->items.begin(), options->items.end(),
                       [&](const Value& option) { return belongs(vm, check, subject, option); });
  }
  const bool of_instance = check == Special::kInstanceCheck;
  if (of_instance && classes.object() == &type_of(vm, subject)) return true;
  if (!classes.is<Type>() || !classes.object()->type().is_native()) {
    const Value verdict = call_special(vm, check, classes, {subject});
    if (!verdict.empty()) return truth(vm, verdict);
    throw Error("TypeError", cat(of_instance ? "isinstance" : "issubclass",
                                 "() arg 2 must be a type, a tuple of types, or a union"));
  }
  return belongs_by_descent(vm, check, subject, classes.get<Type>());
}

Value check_class(Vm& vm, const Args& args) {
  args.expect(2);
  return Value::boolean(belongs(vm, static_cast<Special>(args.data()), args[0], args[1]));
}

constexpr FunctionSpec kClassChecks[] = {
    {"isinstance", check_class, data_of(Special::kInstanceCheck)},
    {"issubclass", check_class, data_of(Special::kSubclassCheck)},
};

}  // namespace

const TypeSpec kObjectType{.name = "object",
                           .methods = kObjectMethods,
                           .properties = kObjectProperties,
                           .compare = object_compare};
const TypeSpec Instance::kType{.name = "instance"};
const TypeSpec kNoneType{.name = "NoneType", .methods = kNoneSpecials};
const TypeSpec kEllipsisType{.name = "ellipsis", .methods = kEllipsisMethods};
const TypeSpec kNotImplementedType{.name = "NotImplementedType", .methods = kNotImplementedMethods};

bool belongs_by_descent(Vm& vm, Special check, const Value& subject, const Type& cls) {
  if (check == Special::kInstanceCheck) return is_instance(vm, subject, cls);
  if (!subject.is<Type>()) throw Error("TypeError", "issubclass() arg 1 must be a class");
  return subject.get<Type>().is_subtype_of(cls);
}

bool is_instance_of_any(Vm& vm, const Value& value, const Value& classes) {
  return belongs(vm, Special::kInstanceCheck, value, classes);
}

std::string dotted_name(const Type& type) {
  return type.module == "builtins" ? type.qualified_name
                                   : cat(type.module, ".", type.qualified_name);
}

std::string address_of(Vm& vm, const Value& value) {
  char digits[16];
  const char* end = std::to_chars(digits, std::end(digits), identity(vm, value), 16).ptr;
  return cat(" at 0x", std::string_view(digits, end - digits));
}

void install_classes(Vm& vm) {
  Module& builtins = vm.builtins();
  for (const TypeSpec* spec :
       {&kObjectType, &Type::kType, &Super::kType, &Property::kType, &StaticMethod::kType,
        &ClassMethod::kType, &kBoolType, &kIntType, &kFloatType, &Str::kType, &Bytes::kType,
        &Tuple::kType, &List::kType, &Dict::kType, &Set::kType, &kFrozenSetType, &Range::kType,
        &Slice::kType}) {
    builtins.set(spec->name, &vm.type(*spec));
  }
  builtins.set("Ellipsis", vm.ellipsis());
  builtins.set("NotImplemented", vm.not_implemented());
  builtins.set("__debug__", Value::boolean(true));
  builtins.define(kClassChecks);
}

}  // namespace graphloop::python
