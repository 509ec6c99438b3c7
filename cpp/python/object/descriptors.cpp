// `property`, `staticmethod`, `classmethod` and `super`.
#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

constexpr Value Property::* kAccessors[] = {&Property::getter, &Property::setter,
                                            &Property::deleter};

Value property_new(Vm& vm, const Args& args) { return vm.make_as<Property>(args.cls()); }

Value property_init(Vm& /*vm*/, const Args& args) {
  Property& property = args.self<Property>();
  const auto given = args.drop(1).bind({"fget", "fset", "fdel", "doc"}, 0);
  for (size_t i = 0; i < std::size(kAccessors); ++i) {
    if (given[i].given()) property.*kAccessors[i] = given[i];
  }
  if (given[3].given()) property.ensure_attributes().set_name("__doc__", given[3]);
  return Value::none();
}

// `__get__`, `__set__` or `__delete__`, by the index of its accessor.
Value property_access(Vm& vm, const Args& args) {
  constexpr std::string_view kRoles[] = {"getter", "setter", "deleter"};
  const Property& property = args.self<Property>();
  const size_t operands = args.data() == 1 ? 2 : 1;
  args.expect(1 + operands, 3);
  if (args.data() == 0 && args[1].is_none()) return args[0];
  const Value accessor = property.*kAccessors[args.data()];
  if (accessor.given()) return invoke(vm, accessor, Args(args.values().subspan(1, operands)));
  const Function* getter = property.getter.as<Function>();
  throw Error("AttributeError",
              cat("property ", getter != nullptr ? cat("'", getter->name, "' ") : "", "of '",
                  type_name(vm, args[1]), "' object has no ", kRoles[args.data()]));
}

// `getter`, `setter` or `deleter`: a copy with one accessor replaced.
Value property_with(Vm& vm, const Args& args) {
  const Property& property = args.self<Property>();
  args.expect(2);
  const Ref<Property> copy = vm.make_as<Property>(property.type());
  for (const auto accessor : kAccessors) (*copy).*accessor = property.*accessor;
  (*copy).*kAccessors[args.data()] = args[1];
  return copy;
}

constexpr FunctionSpec kPropertyMethods[] = {
    {"__new__", property_new},          {"__init__", property_init},
    {"__get__", property_access, 0},    {"__set__", property_access, 1},
    {"__delete__", property_access, 2}, {"getter", property_with, 0},
    {"setter", property_with, 1},       {"deleter", property_with, 2},
};

constexpr PropertySpec kPropertyProperties[] = {
    {"fget", [](Vm&, const Value& self) { return self.get<Property>().getter; }},
    {"fset", [](Vm&, const Value& self) { return self.get<Property>().setter; }},
    {"fdel", [](Vm&, const Value& self) { return self.get<Property>().deleter; }},
};

Value descriptor_get(Vm& vm, const Args& args) {
  args.expect(2, 3);
  Type& owner = args.size() == 3 && args[2].is<Type>() ? args[2].get<Type>() : type_of(vm, args[1]);
  if (!args[0].is<NativeProperty>() && !args[0].is<StaticMethod>()) args.self<ClassMethod>();
  return bind_attribute(vm, args[0], args[1].is_none() ? Value() : args[1], owner);
}

template <class Wrapper>
Value wrapper_new(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  return vm.make_as<Wrapper>(args.cls(), args[1]);
}

template <class Wrapper>
Value wrapper_getattr(Vm& vm, const Args& args) {
  args.expect(2);
  const DepthGuard guard(vm);
  const Value& function = args.self<Wrapper>().function;
  const std::string& name = to_text(vm, args[1]);
  return name == "__func__" || name == "__wrapped__" ? function : find_attr(vm, function, name);
}

Value staticmethod_call(Vm& vm, const Args& args) {
  const Value& function = args.self<StaticMethod>().function;
  return invoke(vm, function, args.drop(1));
}

constexpr FunctionSpec kStaticMethodMethods[] = {
    {"__new__", wrapper_new<StaticMethod>},
    {"__getattr__", wrapper_getattr<StaticMethod>},
    {"__get__", descriptor_get},
    {"__call__", staticmethod_call},
};
constexpr FunctionSpec kClassMethodMethods[] = {
    {"__new__", wrapper_new<ClassMethod>},
    {"__getattr__", wrapper_getattr<ClassMethod>},
    {"__get__", descriptor_get},
};
constexpr FunctionSpec kNativePropertyMethods[] = {{"__get__", descriptor_get}};

// The compiler supplies the arguments of a bare `super()`.
Value super_new(Vm& vm, const Args& args) {
  if (args.size() == 1) throw Error("RuntimeError", "super(): no arguments");
  args.drop(1).expect(2);
  Type* after = args[1].as<Type>();
  if (after == nullptr) {
    throw Error("TypeError",
                cat("super() argument 1 must be a type, not ", type_name(vm, args[1])));
  }
  Type* start = args[2].as<Type>();
  if (start == nullptr || !start->is_subtype_of(*after)) start = &type_of(vm, args[2]);
  if (!start->is_subtype_of(*after)) {
    throw Error("TypeError", "super(type, obj): obj must be an instance or subtype of type");
  }
  return vm.make_as<Super>(args.cls(), *after, args[2], *start);
}

constexpr FunctionSpec kSuperMethods[] = {{"__new__", super_new}};

}  // namespace

const TypeSpec Property::kType{.name = "property",
                               .methods = kPropertyMethods,
                               .properties = kPropertyProperties,
                               .has_attributes = true};
const TypeSpec NativeProperty::kType{.name = "getset_descriptor",
                                     .methods = kNativePropertyMethods};
const TypeSpec StaticMethod::kType{
    .name = "staticmethod", .methods = kStaticMethodMethods, .has_attributes = true};
const TypeSpec ClassMethod::kType{
    .name = "classmethod", .methods = kClassMethodMethods, .has_attributes = true};
const TypeSpec Super::kType{.name = "super", .methods = kSuperMethods};

}  // namespace graphloop::python
