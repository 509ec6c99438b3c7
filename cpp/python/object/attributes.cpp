// Getting, setting and deleting attributes, with Python's descriptor protocol.
#include <algorithm>

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

bool is_function(const Value& value) { return value.is<Function>() || value.is<NativeFunction>(); }

bool is_data_descriptor(const Value& value) {
  if (!value.is_object() || is_function(value)) return false;
  return value.is<NativeProperty>() || !value.object()->type().special(Special::kSet).empty();
}

Value* own_attribute(const Value& object, const Str& name) {
  Dict* attributes = object.is_object() ? object.object()->attributes() : nullptr;
  return attributes != nullptr ? attributes->find_name(name) : nullptr;
}

const NativeProperty& checked_for(Vm& vm, const NativeProperty& property, const Value& instance) {
  if (!is_instance(vm, instance, property.owner)) {
    throw Error("TypeError",
                cat("descriptor '", property.spec.name, "' for '", property.owner.name,
                    "' objects doesn't apply to a '", type_name(vm, instance), "' object"));
  }
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): callers pass no temporaries.
  return property;
}

Value load_through_super(Vm& vm, const Super& proxy, const Str& name) {
  const std::vector<Type*>& order = proxy.start.mro();
  const Value instance = proxy.self.object() == &proxy.start ? Value() : proxy.self;
  auto at = std::find(order.begin(), order.end(), &proxy.after);
  if (at != order.end()) ++at;
  for (; at != order.end(); ++at) {
    if (const Value* found = own_attribute(*at, name)) {
      return bind_attribute(vm, Value(*found), name.text() == "__new__" ? Value() : instance,
                            proxy.start);
    }
  }
  return {};
}

// Empty when `load` raises AttributeError.
template <class Load>
Value unless_missing(Vm& vm, const Load& load) {
  try {
    return settle(vm, load());
  } catch (const Raised& raised) {
    if (!is_exception(vm, raised.exception, "AttributeError")) throw;
  } catch (const Error& error) {
    if (error.type() != "AttributeError") throw;
  }
  return {};
}

Value load_from_module_hook(Vm& vm, const Module& module, Str& name) {
  const Value* hook = module.attributes()->find_name("__getattr__");
  if (hook == nullptr) return {};
  const Value argument = &name;
  if (const Ref<NativeFunction> native = hook->as<NativeFunction>()) {
    return native->spec.function(vm, {{&argument, 1}, nullptr, native.get()});
  }
  return invoke(vm, Value(*hook), Args({&argument, 1}));
}

Value store_through_descriptor(Vm& vm, const Value& descriptor, const Value& object,
                               const Str& name, const Value& value) {
  if (const auto* property = descriptor.as<NativeProperty>()) {
    if (property->spec.set == nullptr || value.empty()) {
      throw Error("AttributeError", cat("attribute '", name.text(), "' of '", type_name(vm, object),
                                        "' objects is not writable"));
    }
    checked_for(vm, *property, object).spec.set(vm, object, value);
    return Value::none();
  }
  const Special which = value.empty() ? Special::kDelete : Special::kSet;
  const Value method = descriptor.object()->type().special(which);
  if (method.empty()) throw Error("AttributeError", std::string(name_of(which)));
  return value.empty() ? invoke_special(vm, method, {descriptor, object})
                       : invoke_special(vm, method, {descriptor, object, value});
}

void store_in_class(Vm& vm, Type& cls, Str& name, const Value& value) {
  if (cls.module == "builtins" && vm.interpreter().is_in_user_code()) {
    throw Error("TypeError",
                cat("cannot set '", name.text(), "' attribute of immutable type '", cls.name, "'"));
  }
  if (!value.empty()) return cls.set(name.text(), as_class_member(vm, value));
  if (!cls.remove(name.text())) raise_missing_attribute(vm, &cls, name);
}

}  // namespace

Value as_class_member(Vm& vm, const Value& value) {
  const auto* native = value.as<NativeFunction>();
  const bool is_builtin =
      native != nullptr && native->owner == nullptr && vm.interpreter().is_in_user_code();
  return is_builtin ? Value(vm.make<StaticMethod>(value)) : value;
}

Value bind_attribute(Vm& vm, const Value& attribute, const Value& instance, Type& owner) {
  if (!attribute.is_object()) return attribute;
  if (is_function(attribute)) {
    return instance.empty() ? attribute : Value(vm.make<BoundMethod>(attribute, instance));
  }
  if (const auto* property = attribute.as<NativeProperty>()) {
    return instance.empty() ? attribute
                            : checked_for(vm, *property, instance).spec.get(vm, instance);
  }
  if (const auto* method = attribute.as<StaticMethod>()) return method->function;
  if (const auto* method = attribute.as<ClassMethod>()) {
    return vm.make<BoundMethod>(method->function, &owner);
  }
  const Value getter = attribute.object()->type().special(Special::kGet);
  if (getter.empty()) return attribute;
  return invoke_special(vm, getter,
                        {attribute, instance.empty() ? Value::none() : instance, &owner});
}

Value load_attr_plainly(Vm& vm, const Value& object, Str& name) {
  Type& type = type_of(vm, object);
  const Value* inherited = type.lookup(name);
  if (inherited == nullptr || !is_data_descriptor(*inherited)) {
    if (Type* cls = object.as<Type>()) {
      if (const Value* found = cls->lookup(name))
        return bind_attribute(vm, Value(*found), {}, *cls);
    } else if (const Value* found = own_attribute(object, name)) {
      return *found;
    }
  }
  return inherited != nullptr ? bind_attribute(vm, Value(*inherited), object, type) : Value();
}

Value load_attr(Vm& vm, const Value& object, Str& name) {
  if (const auto* proxy = object.as<Super>()) {
    if (Value found = load_through_super(vm, *proxy, name); !found.empty()) return found;
  }
  const Type& type = type_of(vm, object);
  const Value interceptor = type.special(Special::kGetAttribute);
  const Value fallback = type.special(Special::kGetAttr);
  const auto load = [&] {
    return interceptor.empty() ? load_attr_plainly(vm, object, name)
                               : invoke_special(vm, interceptor, {object, &name});
  };
  Value result = fallback.is<Function>() ? unless_missing(vm, load) : load();
  if (result.empty() && object.is<Module>()) {
    result = load_from_module_hook(vm, object.get<Module>(), name);
  }
  if (result.empty() && !fallback.empty()) result = invoke_special(vm, fallback, {object, &name});
  return result.empty() && name.text() == "__doc__" ? Value::none() : result;
}

const Value* find_method(Vm& vm, const Value& object, const Str& name) {
  const Type& type = type_of(vm, object);
  const Value* found = type.lookup(name);
  if (found == nullptr || !is_function(*found) || object.is<Type>() || object.is<Super>() ||
      own_attribute(object, name) != nullptr) {
    return nullptr;
  }
  return type.special(Special::kGetAttribute).empty() ? found : nullptr;
}

Value store_attr_plainly(Vm& vm, const Value& object, Str& name, const Value& value) {
  const Type& type = type_of(vm, object);
  const Value* inherited = type.lookup(name);
  if (inherited != nullptr && is_data_descriptor(*inherited)) {
    return store_through_descriptor(vm, Value(*inherited), object, name, value);
  }
  if (Type* cls = object.as<Type>()) {
    store_in_class(vm, *cls, name, value);
  } else if (!object.is_object() || !type.admits_attribute(name)) {
    if (inherited == nullptr) raise_missing_attribute(vm, object, name);
    throw Error("AttributeError",
                cat("'", type.name, "' object attribute '", name.text(), "' is read-only"));
  } else if (!value.empty()) {
    object.object()->ensure_attributes().set(&name, value);
  } else if (object.object()->ensure_attributes().remove(&name).empty()) {
    raise_missing_attribute(vm, object, name);
  }
  return Value::none();
}

Value store_attr(Vm& vm, const Value& object, Str& name, const Value& value) {
  const Value hook =
      type_of(vm, object).special(value.empty() ? Special::kDelAttr : Special::kSetAttr);
  if (hook.empty()) return store_attr_plainly(vm, object, name, value);
  return value.empty() ? invoke_special(vm, hook, {object, &name})
                       : invoke_special(vm, hook, {object, &name, value});
}

void raise_missing_attribute(Vm& vm, const Value& object, Str& name) {
  const std::string subject = object.is<Module>() ? cat("module '", object.get<Module>().name, "'")
                              : object.is<Type>()
                                  ? cat("type object '", object.get<Type>().name, "'")
                                  : cat("'", full_type_name(vm, object), "' object");
  const Ref<Exception> error =
      make_exception(*vm.exception_class("AttributeError"),
                     {vm.str(cat(subject, " has no attribute '", name.text(), "'"))});
  // If nothing catches it, the report suggests a near name from these.
  error->ensure_attributes().set_name("obj", object);
  error->ensure_attributes().set_name("name", &name);
  throw Raised{error};
}

Value get_attr(Vm& vm, const Value& object, std::string_view name) {
  Str& key = vm.intern(name);
  Value result = settle(vm, load_attr(vm, object, key));
  if (result.empty()) raise_missing_attribute(vm, object, key);
  return result;
}

Value find_attr(Vm& vm, const Value& object, std::string_view name) {
  return unless_missing(vm, [&] { return load_attr(vm, object, vm.intern(name)); });
}

void set_attr(Vm& vm, const Value& object, std::string_view name, const Value& value) {
  settle(vm, store_attr(vm, object, vm.intern(name), value));
}

void del_attr(Vm& vm, const Value& object, std::string_view name) {
  set_attr(vm, object, name, {});
}

std::vector<std::string> attribute_names(Vm& vm, const Value& object) {
  std::vector<std::string> names;
  const auto add = [&](const Object* holder) {
    if (holder == nullptr || holder->attributes() == nullptr) return;
    for (const Dict::Entry& entry : *holder->attributes()) {
      if (const Str* name = entry.key.as<Str>()) names.push_back(name->text());
    }
  };
  add(object.object());
  if (!object.is<Module>()) {
    for (const Type* type : (object.is<Type>() ? object.get<Type>() : type_of(vm, object)).mro())
      add(type);
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace graphloop::python
