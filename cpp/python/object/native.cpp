// Matches the arguments of a call to a native function's parameters.
#include "python/object/native.h"

#include <algorithm>

#include "python/python.h"

namespace graphloop::python {
namespace {

std::string label_of(const NativeFunction* callee) {
  if (callee == nullptr) return "function";
  const std::string_view name = callee->spec.name;
  if (callee->owner == nullptr) return cat(name, "()");
  if (name == "__new__" || name == "__init__") return cat(callee->owner->name, "()");
  return cat(callee->owner->name, ".", name, "()");
}

std::string counted_arguments(size_t count) {
  return cat(count, count == 1 ? " argument" : " arguments");
}

}  // namespace

Args::Args(std::span<const Value> values, const Tuple* names, const NativeFunction* callee)
    : values_(values),
      positional_(values.size() - (names != nullptr ? names->items.size() : 0)),
      names_(names),
      callee_(callee) {}

std::string_view Args::keyword_name(size_t index) const {
  return names_->items[index].get<Str>().text();
}

Value Args::keyword(std::string_view name) const {
  for (size_t i = 0; i < keyword_count(); ++i) {
    if (keyword_name(i) == name) return keyword_value(i);
  }
  return {};
}

void Args::bind_into(std::span<const std::string_view> names, size_t required,
                     std::span<Value> bound) const {
  if (positional_ > names.size()) {
    throw Error("TypeError", cat(label_of(callee_), " takes at most ",
                                 counted_arguments(names.size()), " (", positional_, " given)"));
  }
  std::copy_n(values_.begin(), positional_, bound.begin());
  for (size_t i = 0; i < keyword_count(); ++i) {
    const std::string_view name = keyword_name(i);
    const size_t index = std::find(names.begin(), names.end(), name) - names.begin();
    if (index == names.size()) {
      throw Error("TypeError",
                  cat(label_of(callee_), " got an unexpected keyword argument '", name, "'"));
    }
    if (!bound[index].empty()) {
      throw Error("TypeError",
                  cat(label_of(callee_), " got multiple values for argument '", name, "'"));
    }
    bound[index] = keyword_value(i);
  }
  for (size_t i = positional_; i < required; ++i) {
    if (bound[i].empty()) {
      throw Error("TypeError",
                  cat(label_of(callee_), " missing required argument '", names[i], "'"));
    }
  }
}

void Args::expect(size_t least, size_t most) const {
  if (keyword_count() > 0) {
    throw Error("TypeError", cat(label_of(callee_), " takes no keyword arguments"));
  }
  if (positional_ >= least && positional_ <= most) return;
  const std::string_view bound = least == most         ? "exactly"
                                 : positional_ < least ? "at least"
                                                       : "at most";
  throw Error("TypeError", cat(label_of(callee_), " takes ", bound, " ",
                               counted_arguments(positional_ < least ? least : most), " (",
                               positional_, " given)"));
}

Args Args::drop(size_t count) const {
  if (count > positional_) {
    throw Error("TypeError", cat(label_of(callee_), " needs at least ", counted_arguments(count)));
  }
  return {values_.subspan(count), names_, callee_};
}

Type& Args::cls() const {
  Type& cls = self<Type>();
  const Type* owner = callee_ != nullptr ? callee_->owner : nullptr;
  if (owner == nullptr || owner == &cls) return cls;
  if (!cls.is_subtype_of(*owner)) {
    throw Error("TypeError", cat(cls.name, " is not a subtype of ", owner->name));
  }
  if (callee_->spec.name != "__new__") return cls;
  // A base's constructor would make too small an object for a native subclass that has its own.
  const Type& native = cls.owner().type(cls.native_spec());
  const NativeFunction* maker = native.special(Special::kNew).as<NativeFunction>();
  if (maker != nullptr && maker->spec.function != callee_->spec.function) {
    throw Error("TypeError", cat(owner->name, ".__new__(", cls.name, ") is not safe, use ",
                                 native.name, ".__new__()"));
  }
  return cls;
}

int Args::data() const { return callee_->spec.data; }

void Args::fail_self(const TypeSpec& expected) const {
  throw Error("TypeError", cat(label_of(callee_), " needs a '", expected.name,
                               "' object as its first argument"));
}

}  // namespace graphloop::python
