// Classes, and the descriptors that live in them. A class keeps a table of its special methods,
// so that an operator finds its function by index.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "python/object/builtin_types.h"
#include "python/object/native.h"
#include "python/object/value.h"

namespace graphloop::python {

// Special methods. The first five are families, indexed by operator through `operator+`.
enum class Special : uint8_t {
  kBinary = 0,
  kReflected = kBinary + kBinaryOpCount,
  kInplace = kReflected + kBinaryOpCount,
  kUnary = kInplace + kBinaryOpCount,
  kCompare = kUnary + kUnaryOpCount,
  kNew = kCompare + kRichCompareOpCount,
  kInit,
  kCall,
  kGetAttribute,
  kGetAttr,
  kSetAttr,
  kDelAttr,
  kGet,
  kSet,
  kDelete,
  kGetItem,
  kSetItem,
  kDelItem,
  kMissing,
  kLen,
  kContains,
  kIter,
  kNext,
  kBool,
  kHash,
  kRepr,
  kStr,
  kFormat,
  kIndex,
  kInt,
  kFloat,
  kEnter,
  kExit,
  kInstanceCheck,
  kSubclassCheck,
  kCount,
};
template <class Op>
constexpr Special operator+(Special family, Op op) {
  return static_cast<Special>(static_cast<int>(family) + static_cast<int>(op));
}
// Such as "__radd__".
std::string_view name_of(Special special);

class Type final : public Object {
 public:
  static const TypeSpec kType;

  // `spec` is null for a class written in Python. Throws TypeError when the bases conflict.
  Type(Vm& vm, std::string name, std::vector<Type*> bases, const TypeSpec* spec);

  Vm& owner() const { return vm_; }
  const std::vector<Type*>& bases() const { return bases_; }
  // This class first, `object` last.
  const std::vector<Type*>& mro() const { return mro_; }
  const std::vector<Type*>& subclasses() const { return subclasses_; }
  bool is_subtype_of(const Type& other) const;
  bool is_native() const { return spec_ != nullptr; }
  // The spec of this class, or of the native class that it extends.
  const TypeSpec& native_spec() const { return *native_spec_; }

  // Whether an instance's `__dict__` may hold this name.
  bool admits_attribute(const Str& name) const;
  // Applies `__slots__`.
  void restrict_attributes(std::vector<std::string> names);

  // Along the MRO, with no binding. Null when absent.
  const Value* lookup(const Str& name) const;
  const Value* lookup(std::string_view name) const;
  // The same by index. Empty when absent, and for the `__init__` and attribute hooks of `object`.
  const Value& special(Special which) const {
    if (specials_.empty()) fill_specials();
    return specials_[static_cast<size_t>(which)];
  }

  // The class's own attributes are `attributes()`. Change them only through these.
  void set(std::string_view name, Value value);
  bool remove(std::string_view name);
  void define(std::span<const FunctionSpec> methods);
  void define(std::span<const PropertySpec> properties);
  // Adds all that the class's spec lists.
  void define_from_spec();

  std::string name;  // "ndarray"
  std::string qualified_name;
  std::string module;  // "numpy"

 private:
  void fill_specials() const;
  void forget_specials();

  Vm& vm_;
  const TypeSpec* spec_;
  const TypeSpec* native_spec_;
  std::vector<Type*> bases_;
  std::vector<Type*> mro_;
  std::vector<Type*> subclasses_;
  bool open_;  // Instances take any attribute.
  std::vector<std::string> slots_;
  mutable std::vector<Value> specials_;
};

inline Vm& Object::vm() const { return type_->owner(); }

class Property final : public Object {
 public:
  static const TypeSpec kType;
  Value getter = Value::none();
  Value setter = Value::none();
  Value deleter = Value::none();
};

class NativeProperty final : public Object {
 public:
  static const TypeSpec kType;
  NativeProperty(const PropertySpec& spec, Type& owner) : spec(spec), owner(owner) {}
  const PropertySpec spec;
  Type& owner;
};

class StaticMethod final : public Object {
 public:
  static const TypeSpec kType;
  explicit StaticMethod(Value function) : function(std::move(function)) {}
  const Value function;
};

class ClassMethod final : public Object {
 public:
  static const TypeSpec kType;
  explicit ClassMethod(Value function) : function(std::move(function)) {}
  const Value function;
};

class Super final : public Object {
 public:
  static const TypeSpec kType;
  Super(Type& after, Value self, Type& start) : after(after), self(std::move(self)), start(start) {}
  Type& after;  // Lookup begins after this class in the MRO of `start`.
  const Value self;
  Type& start;
};

}  // namespace graphloop::python
