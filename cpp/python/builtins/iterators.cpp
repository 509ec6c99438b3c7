// `iter`, `next`, and the builtins that make iterators. Over native iterators they are native
// too; over generators, or with a function to call, they are generators from lib/_builtins.py.
#include <algorithm>

#include "python/builtins/support.h"

namespace graphloop::python {
namespace {

class ZipIterator final : public Iterator {
 public:
  static const TypeSpec kType;
  explicit ZipIterator(std::vector<Value> sources) : sources_(std::move(sources)) {}

  Value next(Vm& vm) override {
    const DepthGuard depth(vm);
    std::vector<Value> row;
    row.reserve(sources_.size());
    for (const Value& source : sources_) {
      row.push_back(source.get<Iterator>().next(vm));
      if (row.back().empty()) return {};
    }
    return row.empty() ? Value() : vm.tuple(std::move(row));
  }

 private:
  std::vector<Value> sources_;
};

class EnumerateIterator final : public Iterator {
 public:
  static const TypeSpec kType;
  EnumerateIterator(Value source, int64_t start) : source_(std::move(source)), index_(start) {}

  Value next(Vm& vm) override {
    const DepthGuard depth(vm);
    Value item = source_.get<Iterator>().next(vm);
    return item.empty() ? item : vm.tuple({Value::integer(index_++), std::move(item)});
  }

 private:
  Value source_;
  int64_t index_;
};

// Over a range, or a list or tuple, which may shrink meanwhile.
class ReversedIterator final : public Iterator {
 public:
  static const TypeSpec kType;
  ReversedIterator(Value sequence, int64_t size) : sequence_(std::move(sequence)), left_(size) {}

  Value next(Vm& /*vm*/) override {
    const std::vector<Value>* items = sequence_items(sequence_);
    if (items != nullptr && left_ > std::ssize(*items)) left_ = 0;
    if (left_ == 0) return {};
    --left_;
    if (items != nullptr) return (*items)[static_cast<size_t>(left_)];
    return Value::integer(sequence_.get<Range>().at(left_));
  }

 private:
  Value sequence_;
  int64_t left_;
};

const TypeSpec ZipIterator::kType{.name = "zip", .base = &Iterator::kType};
const TypeSpec EnumerateIterator::kType{.name = "enumerate", .base = &Iterator::kType};
const TypeSpec ReversedIterator::kType{.name = "reversed", .base = &Iterator::kType};

std::vector<Value> iterate_each(Vm& vm, std::span<const Value> iterables) {
  std::vector<Value> iterators;
  for (const Value& iterable : iterables) iterators.push_back(iterate(vm, iterable));
  return iterators;
}

Value builtin_iter(Vm& vm, const Args& args) {
  args.expect(1, 2);
  return args.size() == 2 ? vm.tail_call(kTwins, "call_until", args) : iterate(vm, args[0]);
}

Value builtin_next(Vm& vm, const Args& args) {
  args.expect(1, 2);
  return tail_next(vm, args[0], args.size() == 2 ? args[1] : Value());
}

Value builtin_zip(Vm& vm, const Args& args) {
  const bool strict = is_set(vm, args.bind_keywords({"strict"})[0]);
  std::vector<Value> sources = iterate_each(vm, args.positional());
  if (strict || !std::ranges::all_of(sources, &Value::is<Iterator>)) {
    return vm.tail_call(kTwins, "zip_iterators", {vm.list(sources), Value::boolean(strict)});
  }
  return vm.make<ZipIterator>(std::move(sources));
}

Value builtin_enumerate(Vm& vm, const Args& args) {
  const auto [iterable, start] = args.bind({"iterable", "start"}, 1);
  const BigInt first = start.empty() ? BigInt() : to_big_int(vm, start);
  const Value source = iterate(vm, iterable);
  if (source.is<Iterator>() && first.bit_length() < 63) {
    return vm.make<EnumerateIterator>(source, first.to_int64().value());
  }
  return vm.tail_call(kTwins, "number_items", {source, make_int(vm, first)});
}

Value builtin_reversed(Vm& vm, const Args& args) {
  args.expect(1);
  const Value& sequence = args[0];
  const Type& type = type_of(vm, sequence);
  if (const Value* method = type.lookup("__reversed__")) return vm.tail_call(*method, args);
  if (sequence.is<Dict>() || sequence.is<DictView>() || sequence.is<Str>()) {
    const Ref<List> items = vm.list(to_vector(vm, sequence));
    return vm.make<ReversedIterator>(items, std::ssize(items->items));
  }
  if (type.special(Special::kGetItem).empty() || type.special(Special::kLen).empty()) {
    throw Error("TypeError", cat("'", type.name, "' object is not reversible"));
  }
  const int64_t size = length(vm, sequence);
  if (type.is_native() && (sequence.is<Range>() || sequence_items(sequence) != nullptr)) {
    return vm.make<ReversedIterator>(sequence, size);
  }
  return vm.tail_call(kTwins, "walk_backwards", {sequence, Value::integer(size)});
}

// A `map` or `filter`: a twin's generator, under the class that Python 2 scripts' errors name.
class CallingIterator final : public Object {
 public:
  static const TypeSpec kType;
  explicit CallingIterator(Value generator) : generator(std::move(generator)) {}
  const Value generator;
};

Value make_calling_iterator(Vm& vm, const Args& args, std::string_view twin) {
  Type& cls = args.cls();
  const Value sources = vm.list(iterate_each(vm, args.positional().subspan(2)));
  const Value function = get_attr(vm, import_module(vm, kTwins), twin);
  return vm.make_as<CallingIterator>(cls, call(vm, function, {args[1], sources}));
}

Value map_new(Vm& vm, const Args& args) {
  if (args.size() < 3) throw Error("TypeError", "map() must have at least two arguments.");
  args.drop(1).expect(2, SIZE_MAX);
  return make_calling_iterator(vm, args, "map_items");
}

Value filter_new(Vm& vm, const Args& args) {
  args.drop(1).expect(2);
  return make_calling_iterator(vm, args, "filter_items");
}

// A loop then steps the generator directly.
Value calling_iter(Vm& /*vm*/, const Args& args) { return args.self<CallingIterator>().generator; }

Value calling_next(Vm& vm, const Args& args) { return tail_next(vm, calling_iter(vm, args), {}); }

constexpr FunctionSpec kCallingMethods[] = {{"__iter__", calling_iter}, {"__next__", calling_next}};
constexpr FunctionSpec kMapMethods[] = {{"__new__", map_new}};
constexpr FunctionSpec kFilterMethods[] = {{"__new__", filter_new}};

const TypeSpec CallingIterator::kType{.name = "calling_iterator", .methods = kCallingMethods};
constexpr TypeSpec kCallingTypes[] = {
    {.name = "map", .base = &CallingIterator::kType, .methods = kMapMethods},
    {.name = "filter", .base = &CallingIterator::kType, .methods = kFilterMethods},
};

constexpr FunctionSpec kIteratorFunctions[] = {
    {"iter", builtin_iter},           {"next", builtin_next},         {"zip", builtin_zip},
    {"enumerate", builtin_enumerate}, {"reversed", builtin_reversed},
};

}  // namespace

void install_iterators(Vm& vm) {
  vm.builtins().define(kIteratorFunctions);
  for (const TypeSpec& spec : kCallingTypes) vm.builtins().set(spec.name, &vm.type(spec));
}

}  // namespace graphloop::python
