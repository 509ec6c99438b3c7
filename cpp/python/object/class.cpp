// The class `type`, and how a `class` statement makes a class.
#include "python/compiler/scopes.h"
#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

constexpr size_t kMaxAncestors = 1000;

// The most derived of `start` and the classes of the bases.
Type& metaclass_for(Vm& vm, Type& start, std::span<const Value> bases) {
  Type* winner = &start;
  for (const Value& base : bases) {
    Type& candidate = type_of(vm, base);
    if (winner->is_subtype_of(candidate)) continue;
    if (!candidate.is_subtype_of(*winner)) {
      throw Error("TypeError",
                  "metaclass conflict: the metaclass of a derived class must be a (non-strict) "
                  "subclass of the metaclasses of all its bases");
    }
    winner = &candidate;
  }
  return *winner;
}

// Runs the body, then calls the metaclass.
class BuildClassTask final : public Task {
 public:
  BuildClassTask(Vm& vm, const Args& args) : body_(args[0]), members_(vm.dict()) {
    const Function& body = body_.get<Function>();
    if (const Value* module = body.globals->find_name("__name__"))
      members_->set_name("__module__", *module);
    members_->set_name("__qualname__", vm.str(body.qualified_name));
    if (Value doc = docstring_of(vm, body.node()); doc.given())
      members_->set_name("__doc__", std::move(doc));
    const Value declared = vm.tuple({args.positional().begin() + 1, args.positional().end()});
    std::vector<Value> bases = real_bases(vm, declared);
    metaclass_ = args.keyword("metaclass");
    if (metaclass_.empty()) metaclass_ = &vm.type<Type>();
    if (Type* start = metaclass_.as<Type>()) metaclass_ = &metaclass_for(vm, *start, bases);
    arguments_ = {vm.str(body.name), vm.tuple(std::move(bases)), members_};
    std::vector<Value> names;
    for (size_t i = 0; i < args.keyword_count(); ++i) {
      if (args.keyword_name(i) == "metaclass") continue;
      names.push_back(args.names()->items[i]);
      arguments_.push_back(args.keyword_value(i));
    }
    keywords_ = vm.make<Tuple>(std::move(names));
  }

  Value resume(Vm& vm, const Value& cell) override {
    if (cell.empty()) return vm.call_and_resume(body_, {members_});
    if (cell.given()) members_->set_name("__classcell__", cell);
    return vm.tail_call(metaclass_, Args(arguments_, keywords_.get()));
  }

 private:
  // A base that is no class may name others to stand for it.
  static std::vector<Value> real_bases(Vm& vm, const Value& declared) {
    std::vector<Value> bases;
    for (const Value& base : declared.get<Tuple>().items) {
      if (base.is<Type>()) {
        bases.push_back(base);
        continue;
      }
      const Value entries = find_attr(vm, base, "__mro_entries__");
      if (entries.empty()) {
        throw Error("TypeError", cat("a base must be a class, not '", type_name(vm, base), "'"));
      }
      for (Value& entry : to_vector(vm, call(vm, entries, {declared})))
        bases.push_back(std::move(entry));
    }
    return bases;
  }

  Value body_;
  Ref<Dict> members_;
  Value metaclass_;
  std::vector<Value> arguments_;
  Ref<Tuple> keywords_;
};

// Tells a new class's members their names, and then its base of its birth.
class AnnounceClassTask final : public Task {
 public:
  AnnounceClassTask(Type& cls, const Args& keywords)
      : cls_(cls),
        keywords_(keywords.values().begin(), keywords.values().end()),
        names_(const_cast<Tuple*>(keywords.names())) {
    for (const Dict::Entry& member : *cls.attributes()) {
      const Value* hook = type_of(cls.owner(), member.value).lookup("__set_name__");
      if (hook != nullptr) namings_.push_back({*hook, member.value, member.key});
    }
  }

  Value resume(Vm& vm, const Value& /*result*/) override {
    if (next_ < namings_.size()) {
      const auto& [hook, member, name] = namings_[next_++];
      return vm.call_and_resume(hook, {member, &cls_, name});
    }
    const Value hook = get_attr(vm, vm.make<Super>(cls_, &cls_, cls_), "__init_subclass__");
    vm.tail_call(hook, Args(keywords_, names_.get()));
    return vm.interpreter().replace_result(&cls_);
  }

 private:
  Type& cls_;
  std::vector<Value> keywords_;
  Ref<Tuple> names_;
  std::vector<std::array<Value, 3>> namings_;
  size_t next_ = 0;
};

std::vector<Type*> checked_bases(Vm& vm, const Tuple& declared) {
  std::vector<Type*> bases;
  for (const Value& item : declared.items) {
    Type* base = item.as<Type>();
    if (base == nullptr) throw Error("TypeError", "bases must be types");
    if (base == &vm.type(kBoolType) || base == &vm.type(kNoneType)) {
      throw Error("TypeError", cat("type '", base->name, "' is not an acceptable base type"));
    }
    if (base->mro().size() >= kMaxAncestors)
      throw Error("RecursionError", "the class has too many ancestors", Cause::kLimit);
    bases.push_back(base);
  }
  if (bases.empty()) bases.push_back(&vm.type(kObjectType));
  return bases;
}

std::vector<std::string> slot_names(Vm& vm, std::string_view class_name, const Value& slots) {
  std::vector<std::string> names;
  for (const Value& slot : slots.is<Str>() ? std::vector{slots} : to_vector(vm, slots)) {
    names.push_back(member_name(class_name, to_text(vm, slot, "an item of __slots__")));
  }
  return names;
}

void add_members(Vm& vm, Type& cls, const Dict& members) {
  cls.ensure_attributes();
  for (const auto& [key, value, hash] : members) {
    const std::string& name = to_text(vm, key, "a member's name");
    if (name == "__del__")
      vm.note(
          cat(cls.name, ".__del__ is never called: in graphloop, freeing an object runs no code."));
    if (name == "__classcell__" && value.is<Cell>()) {
      value.get<Cell>().value = &cls;
    } else if (name == "__qualname__") {
      cls.qualified_name = to_text(vm, value, name);
    } else if (value.is<Function>() &&
               (name == "__init_subclass__" || name == "__class_getitem__")) {
      cls.set(name, vm.make<ClassMethod>(value));
    } else {
      cls.set(name, name == "__new__" && value.is<StaticMethod>()
                        ? value.get<StaticMethod>().function
                        : as_class_member(vm, value));
    }
  }
  Dict& own = *cls.attributes();
  if (own.find_name("__module__") == nullptr) cls.set("__module__", vm.str("__main__"));
  cls.module = to_text(vm, *own.find_name("__module__"), "__module__");
  if (own.find_name("__doc__") == nullptr) cls.set("__doc__", Value::none());
  if (own.find_name("__eq__") != nullptr && own.find_name("__hash__") == nullptr) {
    cls.set("__hash__", Value::none());
  }
}

Value type_new(Vm& vm, const Args& args) {
  if (args.size() != 4 || !args[1].is<Str>() || !args[2].is<Tuple>() || !args[3].is<Dict>()) {
    throw Error("TypeError", "type() takes an object, or a name, a tuple of bases and a dict");
  }
  const std::string& name = args[1].get<Str>().text();
  const Value* slots = args[3].get<Dict>().find_name("__slots__");
  std::vector<std::string> allowed =
      slots != nullptr ? slot_names(vm, name, *slots) : std::vector<std::string>();
  std::vector<Type*> bases = checked_bases(vm, args[2].get<Tuple>());
  Type& metaclass = metaclass_for(vm, args.cls(), args[2].get<Tuple>().items);
  const Ref<Type> cls = vm.make_as<Type>(metaclass, vm, name, std::move(bases), nullptr);
  if (slots != nullptr) cls->restrict_attributes(std::move(allowed));
  add_members(vm, *cls, args[3].get<Dict>());
  return vm.start(std::make_unique<AnnounceClassTask>(*cls, args.drop(4)));
}

Value type_call(Vm& vm, const Args& args) {
  Type& cls = args.self<Type>();
  return construct(vm, cls, args.drop(1));
}

Value type_repr(Vm& vm, const Args& args) {
  return vm.str(cat("<class '", dotted_name(args.self<Type>()), "'>"));
}

Value type_check(Vm& vm, const Args& args) {
  args.expect(2);
  return Value::boolean(
      belongs_by_descent(vm, static_cast<Special>(args.data()), args[1], args.self<Type>()));
}

Value type_union(Vm& vm, const Args& args) {
  args.expect(2);
  return union_of_classes(vm, args[0], args[1]);
}

std::vector<Value> as_values(const std::vector<Type*>& types) {
  return {types.begin(), types.end()};
}

constexpr FunctionSpec kTypeMethods[] = {
    {"__new__", type_new},
    {"__call__", type_call},
    {"__repr__", type_repr},
    {"__instancecheck__", type_check, data_of(Special::kInstanceCheck)},
    {"__subclasscheck__", type_check, data_of(Special::kSubclassCheck)},
    {"__or__", type_union},
    {"__ror__", type_union},
    {"mro",
     [](Vm& vm, const Args& args) -> Value { return vm.list(as_values(args.self<Type>().mro())); }},
    {"__subclasses__",
     [](Vm& vm, const Args& args) -> Value {
       return vm.list(as_values(args.self<Type>().subclasses()));
     }},
};

template <std::string Type::* kField>
constexpr PropertySpec text_property(std::string_view name) {
  return {name, [](Vm& vm, const Value& self) { return vm.str(self.get<Type>().*kField); },
          [](Vm& vm, const Value& self, const Value& text) {
            self.get<Type>().*kField = to_text(vm, text);
          }};
}

// A copy, since changing the real one would bypass the table of special methods.
Value class_dict(Vm& vm, const Value& self) {
  const Ref<Dict> copy = vm.dict();
  copy->update(self.object()->ensure_attributes());
  return copy;
}

constexpr PropertySpec kTypeProperties[] = {
    text_property<&Type::name>("__name__"),
    text_property<&Type::qualified_name>("__qualname__"),
    text_property<&Type::module>("__module__"),
    {"__mro__",
     [](Vm& vm, const Value& self) { return vm.tuple(as_values(self.get<Type>().mro())); }},
    {"__bases__",
     [](Vm& vm, const Value& self) { return vm.tuple(as_values(self.get<Type>().bases())); }},
    {"__base__",
     [](Vm&, const Value& self) {
       const std::vector<Type*>& bases = self.get<Type>().bases();
       return bases.empty() ? Value::none() : Value(bases[0]);
     }},
    {"__dict__", class_dict},
};

}  // namespace

const TypeSpec Type::kType{.name = "type", .methods = kTypeMethods, .properties = kTypeProperties};

Value union_of_classes(Vm& vm, const Value& left, const Value& right) {
  std::vector<Value> classes;
  for (const Value& side : {left, right}) {
    const Tuple* options = side.as<Tuple>();
    if (options != nullptr && options->items.size() < 2) return {};
    for (const Value& option :
         options != nullptr ? std::span(options->items) : std::span(&side, 1)) {
      classes.push_back(option.is_none() ? &vm.type(kNoneType) : option);
      if (!classes.back().is<Type>()) return {};
    }
  }
  return vm.tuple(std::move(classes));
}

Value build_class(Vm& vm, const Args& args) {
  return vm.start(std::make_unique<BuildClassTask>(vm, args));
}

}  // namespace graphloop::python
