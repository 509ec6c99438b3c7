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

Value builtin_map(Vm& vm, const Args& args) {
  if (args.size() < 2) throw Error("TypeError", "map() must have at least two arguments.");
  args.expect(2, SIZE_MAX);
  const Value sources = vm.list(iterate_each(vm, args.positional().subspan(1)));
  return vm.tail_call(kTwins, "map_items", {args[0], sources});
}

Value builtin_filter(Vm& vm, const Args& args) {
  args.expect(2);
  return vm.tail_call(kTwins, "filter_items", {args[0], iterate(vm, args[1])});
}

constexpr FunctionSpec kIteratorFunctions[] = {
    {"iter", builtin_iter},           {"next", builtin_next},         {"zip", builtin_zip},
    {"enumerate", builtin_enumerate}, {"reversed", builtin_reversed}, {"map", builtin_map},
    {"filter", builtin_filter},
};

}  // namespace

void install_iterators(Vm& vm) { vm.builtins().define(kIteratorFunctions); }

}  // namespace graphloop::python
