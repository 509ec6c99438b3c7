// Classes of values, subscripts, iteration, hashing and conversions.
#include "python/object/protocol.h"

#include "base/time_limit.h"
#include "python/object/dispatch.h"
#include "python/object/indexing.h"
#include "python/python.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

// Deep enough for real data, and well within a WebAssembly thread's stack.
constexpr int kMaxNativeDepth = 1000;
// Containers that share their parts can take any time to compare, hash or show.
constexpr int64_t kStepsPerLevel = 100;

[[noreturn]] void raise_unable(Vm& vm, const Value& value, std::string_view what) {
  throw Error("TypeError", cat("'", full_type_name(vm, value), "' object ", what));
}

bool has_special(Vm& vm, const Value& value, Special which) {
  return type_of(vm, value).special(which).given();
}

Value next_method(Vm& vm, const Value& iterator) {
  Value method = type_of(vm, iterator).special(Special::kNext);
  if (!method.given()) raise_unable(vm, iterator, "is not an iterator");
  return method;
}

// Lists the items of an iterable that needs Python code.
class DrainTask final : public Task {
 public:
  DrainTask(Vm& vm, Value iterable) : iterable_(std::move(iterable)), items_(vm.list()) {}

  Value resume(Vm& vm, const Value& item) override {
    if (item.empty()) {
      iterator_ = iterate(vm, iterable_);
    } else {
      items_->append(item);
    }
    return vm.call_and_resume(next_method(vm, iterator_), {iterator_});
  }
  Value fail(Vm& vm, const Value& exception) override {
    if (!is_exception(vm, exception, "StopIteration")) throw Raised{exception};
    return items_;
  }

 private:
  Value iterable_;
  Value iterator_;
  Ref<List> items_;
};

class NextOrTask final : public Task {
 public:
  NextOrTask(Value iterator, Value fallback)
      : iterator_(std::move(iterator)), fallback_(std::move(fallback)) {}

  Value resume(Vm& vm, const Value& item) override {
    return item.empty() ? vm.call_and_resume(next_method(vm, iterator_), {iterator_}) : item;
  }
  Value fail(Vm& vm, const Value& exception) override {
    if (!is_exception(vm, exception, "StopIteration")) throw Raised{exception};
    return fallback_;
  }

 private:
  Value iterator_;
  Value fallback_;
};

// Gives a List, or is pending.
Value drain(Vm& vm, const Value& iterable) {
  Value iterator = iterable;
  if (type_of(vm, iterable).special(Special::kIter).is<NativeFunction>()) {
    iterator = iterate(vm, iterable);
  }
  Iterator* native = iterator.as<Iterator>();
  if (native == nullptr) return vm.start(std::make_unique<DrainTask>(vm, iterator));
  const Ref<List> items = vm.list();
  if (const Range* range = iterable.as<Range>()) require_room(vm, range->length, sizeof(Value));
  for (Value item; !(item = native->next(vm)).empty(); spend(kStepsPerLevel)) {
    items->append(std::move(item));
  }
  return items;
}

}  // namespace

Type& type_of(Vm& vm, const Value& value) {
  if (value.is_object()) return value.object()->type();
  return vm.type(value.is_int()     ? kIntType
                 : value.is_float() ? kFloatType
                 : value.is_bool()  ? kBoolType
                                    : kNoneType);
}

const std::string& type_name(Vm& vm, const Value& value) { return type_of(vm, value).name; }

std::string_view full_type_name(Vm& vm, const Value& value) {
  const Type& type = type_of(vm, value);
  return type.is_native() ? type.native_spec().name : std::string_view(type.name);
}

bool is_instance(Vm& vm, const Value& value, const Type& type) {
  return type_of(vm, value).is_subtype_of(type);
}

bool is_callable(Vm& vm, const Value& value) { return has_special(vm, value, Special::kCall); }

bool is_iterable(Vm& vm, const Value& value) {
  const Value& method = type_of(vm, value).special(Special::kIter);
  return method.empty() ? has_special(vm, value, Special::kGetItem) : method.given();
}

int64_t identity(Vm& /*vm*/, const Value& value) {
  if (value.is_object())
    return (int64_t{1} << 32) + int64_t{ObjectHeader::of(value.object()).serial} * 16;
  const int64_t kind = value.is_int() ? 1 : value.is_float() ? 3 : value.is_bool() ? 5 : 7;
  const auto bits =
      static_cast<uint64_t>(value.is_float() ? hash_double(value.as_double()) : value.as_int());
  return static_cast<int64_t>((bits << 4) >> 1) + kind;
}

int64_t hash(Vm& vm, const Value& value) {
  if (value.is_int_or_bool()) return hash_int(value.as_int());
  if (value.is_float()) return hash_double(value.as_double());
  if (value.is<Str>() && value.object()->type().is_native()) return value.get<Str>().hash();
  const Value result = call_special(vm, Special::kHash, value);
  if (result.empty())
    throw Error("TypeError", cat("unhashable type: '", full_type_name(vm, value), "'"));
  if (is_big_int(result)) return big_hash(result);
  if (!result.is_int_or_bool())
    throw Error("TypeError", "__hash__ method should return an integer");
  return result.as_int() == -1 ? -2 : result.as_int();
}

int64_t length(Vm& vm, const Value& value) {
  const Value result = call_special(vm, Special::kLen, value);
  if (result.empty()) {
    throw Error("TypeError", cat("object of type '", full_type_name(vm, value), "' has no len()"));
  }
  const int64_t count = to_index(vm, result);
  if (count < 0) throw Error("ValueError", "__len__() should return >= 0");
  return count;
}

Value load_item(Vm& vm, const Value& container, const Value& key) {
  const Value method = type_of(vm, container).special(Special::kGetItem);
  if (method.given()) return invoke_special(vm, method, {container, key});
  Type* cls = container.as<Type>();
  if (cls == nullptr) raise_unable(vm, container, "is not subscriptable");
  if (cls == &vm.type<Type>()) return container;
  const Value generic = find_attr(vm, container, "__class_getitem__");
  if (generic.empty()) throw Error("TypeError", cat("type '", cls->name, "' is not subscriptable"));
  return invoke(vm, generic, Args({&key, 1}));
}

Value store_item(Vm& vm, const Value& container, const Value& key, const Value& value) {
  const Value method =
      type_of(vm, container).special(value.empty() ? Special::kDelItem : Special::kSetItem);
  if (!method.given()) {
    raise_unable(
        vm, container,
        value.empty() ? "doesn't support item deletion" : "does not support item assignment");
  }
  return value.empty() ? invoke_special(vm, method, {container, key})
                       : invoke_special(vm, method, {container, key, value});
}

Value get_item(Vm& vm, const Value& container, const Value& key) {
  return settle(vm, load_item(vm, container, key));
}

Value try_iterate(Vm& vm, const Value& iterable) {
  if (!is_iterable(vm, iterable)) raise_unable(vm, iterable, "is not iterable");
  const Value method = type_of(vm, iterable).special(Special::kIter);
  return method.empty() ? vm.tail_call("_core", "iterate_by_index", {iterable})
                        : invoke_special(vm, method, {iterable});
}

Value iterate(Vm& vm, const Value& iterable) { return settle(vm, try_iterate(vm, iterable)); }

Value try_next(Vm& vm, const Value& iterator) {
  return invoke_special(vm, next_method(vm, iterator), {iterator});
}

Value tail_next(Vm& vm, const Value& iterator, const Value& fallback) {
  if (fallback.empty()) return invoke(vm, next_method(vm, iterator), Args({&iterator, 1}));
  Iterator* native = iterator.as<Iterator>();
  if (native == nullptr) return vm.start(std::make_unique<NextOrTask>(iterator, fallback));
  Value item = native->next(vm);
  return item.empty() ? fallback : item;
}

std::vector<Value> to_vector(Vm& vm, const Value& iterable) {
  const std::vector<Value>* items = sequence_items(iterable);
  if (items != nullptr && iterable.object()->type().special(Special::kIter).is<NativeFunction>()) {
    return *items;
  }
  if (!is_iterable(vm, iterable)) raise_unable(vm, iterable, "is not iterable");
  // Iterating may consume the iterable or make nodes, so a restart must not do it again.
  Interpreter& interpreter = vm.interpreter();
  const Value topic = &vm.type<Iterator>();
  const std::span<const Value> subject(&iterable, 1);
  if (const Value* known = interpreter.questions().recall(topic, subject)) {
    return known->get<List>().items;
  }
  const Value drained = drain(vm, iterable);
  if (drained.is_pending()) {
    interpreter.ask(topic, subject);
    return interpreter.await_request().get<List>().items;
  }
  interpreter.remember(topic, subject, drained);
  return drained.get<List>().items;
}

bool has_index(Vm& vm, const Value& value) {
  return value.is_int_or_bool() || (value.is_object() && has_special(vm, value, Special::kIndex));
}

int64_t to_index(Vm& vm, const Value& value) {
  if (value.is_int_or_bool()) return value.as_int();
  const Value index = call_special(vm, Special::kIndex, value);
  if (index.empty()) raise_unable(vm, value, "cannot be interpreted as an integer");
  if (unboxed(index).is_int_or_bool()) return unboxed(index).as_int();
  if (is_big_int(unboxed(index)))
    throw Error("OverflowError", "Python int too large to convert to C long");
  throw Error("TypeError", cat("__index__ returned non-int (type ", type_name(vm, index), ")"));
}

double to_double(Vm& vm, const Value& value) {
  if (value.is_number()) return value.as_double();
  Value number = call_special(vm, Special::kFloat, value);
  if (number.empty()) number = call_special(vm, Special::kIndex, value);
  if (number.empty())
    throw Error("TypeError", cat("must be real number, not ", type_name(vm, value)));
  if (unboxed(number).is_number()) return unboxed(number).as_double();
  if (is_big_int(number)) return big_to_double(number);
  if (is_instance(vm, number, vm.type(kFloatType)) && number.object()->type().is_native()) {
    return to_double(vm, number);
  }
  throw Error("TypeError", cat("__float__ returned non-float (type ", type_name(vm, number), ")"));
}

const std::string& to_text(Vm& vm, const Value& value, std::string_view what) {
  if (const Str* text = value.as<Str>()) return text->text();
  throw Error("TypeError", cat(what, " must be str, not ", type_name(vm, value)));
}

DepthGuard::DepthGuard(Vm& vm) : vm_(vm) {
  int& depth = vm.interpreter().native_depth();
  if (depth >= kMaxNativeDepth) {
    throw Error("RecursionError", "maximum recursion depth exceeded in nested data", Cause::kLimit);
  }
  spend(kStepsPerLevel);
  ++depth;
}

DepthGuard::~DepthGuard() { --vm_.interpreter().native_depth(); }

}  // namespace graphloop::python
