// Calling any value, constructing instances, and binding a Python function's parameters.
#include <algorithm>
#include <array>

#include "python/compiler/scopes.h"
#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

// Runs `__new__` when that is not immediate, and then `__init__`.
class ConstructTask final : public Task {
 public:
  ConstructTask(Type& cls, const Args& args)
      : cls_(cls), args_{&cls}, names_(const_cast<Tuple*>(args.names())) {
    args_.insert(args_.end(), args.values().begin(), args.values().end());
  }

  Value resume(Vm& vm, const Value& made) override {
    if (made.empty()) return vm.call_and_resume(cls_.special(Special::kNew), {args_, names_.get()});
    const Value initializer = type_of(vm, made).special(Special::kInit);
    if (!is_instance(vm, made, cls_) || initializer.empty()) return made;
    args_[0] = made;
    vm.tail_call(initializer, {args_, names_.get()});
    return vm.interpreter().replace_result(made);
  }

 private:
  Type& cls_;
  std::vector<Value> args_;
  Ref<Tuple> names_;
};

// Calls `use` with `first` and the arguments, allocating only for a long list.
template <class Use>
Value with_first(const Value& first, const Args& args, const Use& use) {
  std::array<Value, 6> few;
  std::vector<Value> many;
  const size_t count = args.values().size() + 1;
  if (count > few.size()) many.resize(count);
  const std::span<Value> all = many.empty() ? std::span(few).first(count) : std::span(many);
  all[0] = first;
  std::copy(args.values().begin(), args.values().end(), all.begin() + 1);
  return use(Args(all, args.names()));
}

Value invoke_native(Vm& vm, const NativeFunction& native, const Args& args) {
  Value result = native.spec.function(vm, {args.values(), args.names(), &native});
  if (!result.empty()) return result;
  if (native.spec.name == "__next__") {
    throw Raised{make_exception(*vm.exception_class("StopIteration"), {})};
  }
  if (native.spec.name == "__getattr__" && args.size() == 2 && args[1].is<Str>()) {
    raise_missing_attribute(vm, args[0], args[1].get<Str>());
  }
  return vm.not_implemented();
}

// "'a'", "'a' and 'b'", "'a', 'b', and 'c'".
std::string listed(const std::vector<std::string_view>& names) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 < names.size() ? ", " : i == 1 ? " and " : ", and ";
    text += cat("'", names[i], "'");
  }
  return text;
}

class ParameterBinder {
 public:
  ParameterBinder(Vm& vm, const Function& function, Value* slots)
      : vm_(vm),
        function_(function),
        signature_(function.unit.signature),
        names_(function.unit.slot_names),
        slots_(slots) {}

  void bind(const Value& self, const Args& args) {
    size_t given = 0;
    std::vector<Value> surplus;
    const auto take = [&](const Value& value) {
      if (given < static_cast<size_t>(signature_.positional)) {
        slots_[given] = value;
      } else {
        surplus.push_back(value);
      }
      ++given;
    };
    if (!self.empty()) take(self);
    for (const Value& value : args.positional()) take(value);
    if (signature_.var_keyword >= 0) slots_[signature_.var_keyword] = vm_.dict();
    for (size_t i = 0; i < args.keyword_count(); ++i) {
      bind_keyword(args.names()->items[i], args.keyword_value(i));
    }
    if (signature_.var_positional >= 0) {
      slots_[signature_.var_positional] = vm_.tuple(std::move(surplus));
    } else if (!surplus.empty()) {
      fail_surplus(given);
    }
    if (given < static_cast<size_t>(signature_.positional)) fill(0, signature_.positional);
    fill(signature_.positional, signature_.count);
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw Error("TypeError", cat(function_.qualified_name, "() ", problem));
  }

  [[noreturn]] void fail_surplus(size_t given) const {
    const int most = signature_.positional;
    const int least = std::max(0, most - static_cast<int>(function_.defaults.size()));
    fail(cat("takes ", least < most ? cat("from ", least, " to ") : "", most,
             " positional argument", most == 1 && least == most ? "" : "s", " but ", given,
             given == 1 ? " was" : " were", " given"));
  }

  void bind_keyword(const Value& key, const Value& value) {
    const std::string& name = key.get<Str>().text();
    for (int slot = signature_.positional_only; slot < signature_.count; ++slot) {
      if (names_[slot] != name || slot == signature_.var_positional ||
          slot == signature_.var_keyword) {
        continue;
      }
      if (!slots_[slot].empty()) fail(cat("got multiple values for argument '", name, "'"));
      slots_[slot] = value;
      return;
    }
    if (signature_.var_keyword >= 0)
      return slots_[signature_.var_keyword].get<Dict>().set(key, value);
    const auto end = names_.begin() + signature_.positional_only;
    fail(std::find(names_.begin(), end, name) != end
             ? cat("got some positional-only arguments passed as keyword arguments: '", name, "'")
             : cat("got an unexpected keyword argument '", name, "'"));
  }

  const Value* default_for(int slot) const {
    if (slot >= signature_.positional) {
      return function_.keyword_defaults ? function_.keyword_defaults->find_name(names_[slot])
                                        : nullptr;
    }
    const int index = slot - signature_.positional + static_cast<int>(function_.defaults.size());
    return index >= 0 ? &function_.defaults[index] : nullptr;
  }

  void fill(int first, int end) {
    std::vector<std::string_view> missing;
    for (int slot = first; slot < end; ++slot) {
      if (!slots_[slot].empty()) continue;
      if (const Value* fallback = default_for(slot)) {
        slots_[slot] = *fallback;
      } else {
        missing.push_back(names_[slot]);
      }
    }
    if (missing.empty()) return;
    fail(cat("missing ", missing.size(), " required ",
             first < signature_.positional ? "positional" : "keyword-only", " argument",
             missing.size() == 1 ? "" : "s", ": ", listed(missing)));
  }

  Vm& vm_;
  const Function& function_;
  const Signature& signature_;
  const std::vector<std::string_view>& names_;
  Value* slots_;
};

}  // namespace

void bind_parameters(Vm& vm, const Function& function, const Value& self, const Args& args,
                     Value* slots) {
  ParameterBinder(vm, function, slots).bind(self, args);
}

Value invoke(Vm& vm, const Value& callable, const Args& args) {
  if (const auto* native = callable.as<NativeFunction>()) return invoke_native(vm, *native, args);
  if (callable.is<Function>()) return vm.tail_call(callable, args);
  const DepthGuard guard(vm);
  if (const auto* method = callable.as<BoundMethod>()) {
    return invoke_with(vm, method->function, method->self, args);
  }
  Type& type = type_of(vm, callable);
  if (callable.is<Type>() && type.is_native()) return construct(vm, callable.get<Type>(), args);
  const Value method = type.special(Special::kCall);
  if (!method.given()) throw Error("TypeError", cat("'", type.name, "' object is not callable"));
  if (method.is<Function>() || method.is<NativeFunction>()) {
    return invoke_with(vm, method, callable, args);
  }
  return invoke(vm, settle(vm, bind_attribute(vm, method, callable, type)), args);
}

Value invoke_with(Vm& vm, const Value& callable, const Value& first, const Args& args) {
  return with_first(first, args, [&](const Args& all) { return invoke(vm, callable, all); });
}

Value invoke_special(Vm& vm, const Value& method, std::initializer_list<Value> operands) {
  const DepthGuard guard(vm);
  const std::span<const Value> values(operands.begin(), operands.size());
  if (const Ref<NativeFunction> native = method.as<NativeFunction>()) {
    return native->spec.function(vm, {values, nullptr, native.get()});
  }
  if (method.is<Function>()) return vm.tail_call(method, operands);
  const Value bound = settle(vm, bind_attribute(vm, method, values[0], type_of(vm, values[0])));
  return invoke(vm, bound, Args(values.subspan(1)));
}

Value ask_special(Vm& vm, const Value& method, std::initializer_list<Value> operands) {
  Interpreter& interpreter = vm.interpreter();
  const std::span<const Value> values(operands.begin(), operands.size());
  if (const Value* known = interpreter.questions().recall(method, values)) return *known;
  Value result = invoke_special(vm, method, operands);
  if (result.is_pending()) interpreter.ask(method, values);
  return result;
}

Value construct(Vm& vm, Type& cls, const Args& args) {
  if (args.values().size() == 1 && &cls == &vm.type<Type>()) return &type_of(vm, args.values()[0]);
  const Value maker = cls.special(Special::kNew);
  const Value initializer = cls.special(Special::kInit);
  if (initializer.empty()) return invoke_with(vm, maker, &cls, args);
  Value made = maker.is<NativeFunction>() ? invoke_with(vm, maker, &cls, args) : Value::pending();
  if (made.is_pending()) return vm.start(std::make_unique<ConstructTask>(cls, args));
  if (!is_instance(vm, made, cls)) return made;
  // A restart would make the object anew, which Python code that has seen it could tell.
  const Value result = with_first(made, args, [&](const Args& all) {
    return cls.is_native() ? invoke(vm, initializer, all) : vm.tail_call(initializer, all);
  });
  return result.is_pending() ? vm.interpreter().replace_result(made) : made;
}

Value settle(Vm& vm, Value value) {
  if (value.is_pending()) return vm.interpreter().await_request();
  return value;
}

Value call(Vm& vm, const Value& callable, const Args& args) {
  Interpreter& interpreter = vm.interpreter();
  if (const Value* known = interpreter.questions().recall(callable, args.values())) return *known;
  Value result = invoke(vm, callable, args);
  if (result.is_pending()) {
    interpreter.ask(callable, args.values());
    return interpreter.await_request();
  }
  interpreter.remember(callable, args.values(), result);
  return result;
}

Value call(Vm& vm, const Value& callable, std::initializer_list<Value> args) {
  return call(vm, callable, Args({args.begin(), args.size()}));
}

Value call_special(Vm& vm, Special which, const Value& self, std::initializer_list<Value> args) {
  const Value method = type_of(vm, self).special(which);
  if (!method.given()) return {};
  if (args.size() == 0) return settle(vm, ask_special(vm, method, {self}));
  if (args.size() == 1) return settle(vm, ask_special(vm, method, {self, *args.begin()}));
  return call(vm, settle(vm, bind_attribute(vm, method, self, type_of(vm, self))), args);
}

}  // namespace graphloop::python
