// A class's method resolution order, attributes and table of special methods.
#include "python/object/type.h"

#include <algorithm>

#include "base/time_limit.h"
#include "python/object/dispatch.h"
#include "python/python.h"

namespace graphloop::python {
namespace {

constexpr std::string_view kSpecialNames[] = {
    "__add__",
    "__sub__",
    "__mul__",
    "__matmul__",
    "__truediv__",
    "__floordiv__",
    "__mod__",
    "__pow__",
    "__lshift__",
    "__rshift__",
    "__and__",
    "__or__",
    "__xor__",
    "__radd__",
    "__rsub__",
    "__rmul__",
    "__rmatmul__",
    "__rtruediv__",
    "__rfloordiv__",
    "__rmod__",
    "__rpow__",
    "__rlshift__",
    "__rrshift__",
    "__rand__",
    "__ror__",
    "__rxor__",
    "__iadd__",
    "__isub__",
    "__imul__",
    "__imatmul__",
    "__itruediv__",
    "__ifloordiv__",
    "__imod__",
    "__ipow__",
    "__ilshift__",
    "__irshift__",
    "__iand__",
    "__ior__",
    "__ixor__",
    "__neg__",
    "__pos__",
    "__invert__",
    "__abs__",
    "__lt__",
    "__le__",
    "__eq__",
    "__ne__",
    "__gt__",
    "__ge__",
    "__new__",
    "__init__",
    "__call__",
    "__getattribute__",
    "__getattr__",
    "__setattr__",
    "__delattr__",
    "__get__",
    "__set__",
    "__delete__",
    "__getitem__",
    "__setitem__",
    "__delitem__",
    "__missing__",
    "__len__",
    "__contains__",
    "__iter__",
    "__next__",
    "__bool__",
    "__hash__",
    "__repr__",
    "__str__",
    "__format__",
    "__index__",
    "__int__",
    "__float__",
    "__enter__",
    "__exit__",
    "__instancecheck__",
    "__subclasscheck__",
};
static_assert(std::size(kSpecialNames) == static_cast<size_t>(Special::kCount));

// Serves each method of an operator family; its `data` is the Special.
Value call_operator_slot(Vm& vm, const Args& args) {
  const Type& owner = *args.callee().owner;
  const TypeSpec& spec = owner.native_spec();
  const auto which = static_cast<Special>(args.data());
  const auto index_from = [&](Special family) { return args.data() - data_of(family); };
  args.expect(which >= Special::kUnary && which < Special::kCompare ? 1 : 2);
  if (!is_instance(vm, args[0], owner)) {
    throw Error("TypeError", cat("descriptor '", name_of(which), "' requires a '", owner.name,
                                 "' object but received a '", type_name(vm, args[0]), "'"));
  }
  if (which < Special::kReflected) {
    return spec.binary(vm, static_cast<BinaryOp>(index_from(Special::kBinary)), args[0], args[1]);
  }
  if (which < Special::kInplace) {
    return spec.binary(vm, static_cast<BinaryOp>(index_from(Special::kReflected)), args[1],
                       args[0]);
  }
  if (which < Special::kUnary) {
    return spec.inplace(vm, static_cast<BinaryOp>(index_from(Special::kInplace)), args[0], args[1]);
  }
  if (which < Special::kCompare) {
    return spec.unary(vm, static_cast<UnaryOp>(index_from(Special::kUnary)), args[0]);
  }
  return spec.compare(vm, static_cast<CompareOp>(index_from(Special::kCompare)), args[0], args[1]);
}

// C3 linearisation.
std::vector<Type*> merge_orders(Type* cls, const std::vector<Type*>& bases) {
  std::vector<std::span<Type* const>> lists;
  lists.reserve(bases.size() + 1);
  for (const Type* base : bases) lists.emplace_back(base->mro());
  lists.emplace_back(bases);
  std::vector<Type*> order{cls};
  const auto is_in_a_tail = [&](const Type* type) {
    return std::any_of(lists.begin(), lists.end(), [&](std::span<Type* const> list) {
      spend(std::ssize(list));
      return std::find(list.begin() + 1, list.end(), type) != list.end();
    });
  };
  for (;;) {
    std::erase_if(lists, [](std::span<Type* const> list) { return list.empty(); });
    if (lists.empty()) return order;
    const auto next = std::find_if(lists.begin(), lists.end(), [&](std::span<Type* const> list) {
      return !is_in_a_tail(list.front());
    });
    if (next == lists.end()) {
      throw Error("TypeError",
                  "Cannot create a consistent method resolution order (MRO) for bases");
    }
    order.push_back(next->front());
    for (std::span<Type* const>& list : lists) {
      if (list.front() == order.back()) list = list.subspan(1);
    }
  }
}

const TypeSpec* most_derived_spec(Vm& vm, const std::vector<Type*>& bases) {
  const TypeSpec* best = &kObjectType;
  for (const Type* base : bases) {
    if (base->is_subtype_of(vm.type(*best))) {
      best = &base->native_spec();
    } else if (!vm.type(*best).is_subtype_of(vm.type(base->native_spec()))) {
      throw Error("TypeError", "multiple bases have instance lay-out conflict");
    }
  }
  return best;
}

}  // namespace

const TypeSpec* operator_slots_for(const Type& type, Special which) {
  const NativeFunction* method = type.special(which).as<NativeFunction>();
  const bool is_slot = method != nullptr && method->spec.function == call_operator_slot &&
                       method->spec.data == data_of(which) && type.is_subtype_of(*method->owner);
  return is_slot ? &method->owner->native_spec() : nullptr;
}

std::string_view name_of(Special special) { return kSpecialNames[static_cast<size_t>(special)]; }

Type::Type(Vm& vm, std::string name, std::vector<Type*> bases, const TypeSpec* spec)
    : name(std::move(name)),
      qualified_name(this->name),
      module("builtins"),
      vm_(vm),
      spec_(spec),
      native_spec_(spec != nullptr ? spec : most_derived_spec(vm, bases)),
      bases_(std::move(bases)),
      mro_(merge_orders(this, bases_)),
      open_(spec == nullptr || spec->has_attributes || (!bases_.empty() && bases_[0]->open_)) {
  retain(this);  // Instances do not count their references to it.
  for (Type* base : bases_) base->subclasses_.push_back(this);
}

bool Type::is_subtype_of(const Type& other) const {
  return this == &other || std::find(mro_.begin(), mro_.end(), &other) != mro_.end();
}

bool Type::admits_attribute(const Str& name) const {
  return open_ || std::find(slots_.begin(), slots_.end(), name.text()) != slots_.end();
}

void Type::restrict_attributes(std::vector<std::string> names) {
  slots_ = std::move(names);
  open_ = std::find(slots_.begin(), slots_.end(), "__dict__") != slots_.end();
  for (const Type* base : bases_) {
    open_ = open_ || base->open_;
    slots_.insert(slots_.end(), base->slots_.begin(), base->slots_.end());
  }
}

const Value* Type::lookup(const Str& name) const {
  for (const Type* type : mro_) {
    if (type->attributes() == nullptr) continue;
    if (const Value* found = type->attributes()->find_name(name)) return found;
  }
  return nullptr;
}

const Value* Type::lookup(std::string_view name) const { return lookup(vm_.intern(name)); }

void Type::fill_specials() const {
  std::vector<Value> table(std::size(kSpecialNames));
  for (size_t i = 0; i < table.size(); ++i) {
    if (const Value* found = lookup(kSpecialNames[i])) table[i] = *found;
  }
  for (const Special hook :
       {Special::kInit, Special::kGetAttribute, Special::kSetAttr, Special::kDelAttr}) {
    Value& method = table[static_cast<size_t>(hook)];
    const NativeFunction* native = method.as<NativeFunction>();
    if (native != nullptr && native->owner == mro_.back()) method = {};
  }
  specials_ = std::move(table);
}

void Type::forget_specials() {
  std::vector<Type*> family{this};
  for (size_t i = 0; i < family.size(); ++i) {
    family[i]->specials_.clear();
    for (Type* subclass : family[i]->subclasses_) {
      // A class with several bases is reached through only one of them.
      const auto& bases = subclass->bases_;
      if (family[i] == *std::find_if(bases.begin(), bases.end(), [&](const Type* base) {
            return base->is_subtype_of(*this);
          })) {
        family.push_back(subclass);
      }
    }
  }
}

void Type::set(std::string_view name, Value value) {
  ensure_attributes().set_name(name, std::move(value));
  if (name.starts_with("__")) forget_specials();
}

bool Type::remove(std::string_view name) {
  const bool found = !ensure_attributes().remove(&vm_.intern(name)).empty();
  forget_specials();
  return found;
}

void Type::define(std::span<const FunctionSpec> methods) {
  for (const FunctionSpec& method : methods) {
    const Ref<NativeFunction> function = vm_.make<NativeFunction>(method);
    function->owner = this;
    Value member = function;
    if (method.binding == Binding::kClassMethod) member = vm_.make<ClassMethod>(member);
    if (method.binding == Binding::kStaticMethod && method.name != "__new__") {
      member = vm_.make<StaticMethod>(member);
    }
    ensure_attributes().set_name(method.name, std::move(member));
  }
  forget_specials();
}

void Type::define(std::span<const PropertySpec> properties) {
  for (const PropertySpec& property : properties) {
    set(property.name, vm_.make<NativeProperty>(property, *this));
  }
}

void Type::define_from_spec() {
  std::vector<FunctionSpec> operators;
  const auto add_family = [&](bool present, Special first, Special end) {
    for (int which = data_of(first); present && which < data_of(end); ++which) {
      operators.push_back({kSpecialNames[which], call_operator_slot, which});
    }
  };
  add_family(spec_->binary != nullptr, Special::kBinary, Special::kInplace);
  add_family(spec_->inplace != nullptr, Special::kInplace, Special::kUnary);
  add_family(spec_->unary != nullptr, Special::kUnary, Special::kCompare);
  add_family(spec_->compare != nullptr, Special::kCompare, Special::kNew);
  define(operators);
  if (spec_->compare != nullptr) set("__hash__", Value::none());
  define(spec_->methods);
  define(spec_->properties);
}

}  // namespace graphloop::python
