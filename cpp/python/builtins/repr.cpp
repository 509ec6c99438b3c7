// `repr`, `str`, `ascii` and `format` of any value, and the `__repr__` of the builtin containers.
#include <algorithm>

#include "python/builtins/number_text.h"
#include "python/builtins/support.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

// Each `__repr__` written in Python restarts the container's, so past this many a twin takes over.
constexpr int64_t kMostReprRestarts = 32;

// The containers whose `__repr__` is under way, outermost first.
struct OpenContainers {
  std::vector<const Object*> objects;
};

class ReprScope {
 public:
  ReprScope(Vm& vm, const Object& container)
      : depth_(vm),
        open_(vm.state<OpenContainers>().objects),
        is_cycle_(std::ranges::find(open_, &container) != open_.end()) {
    open_.push_back(&container);
  }
  ReprScope(const ReprScope&) = delete;
  ReprScope& operator=(const ReprScope&) = delete;
  ~ReprScope() { open_.pop_back(); }

  bool is_cycle() const { return is_cycle_; }

 private:
  DepthGuard depth_;
  std::vector<const Object*>& open_;
  bool is_cycle_;
};

std::string text_result(Vm& vm, const Value& result, Special method) {
  if (const Str* text = result.as<Str>()) return text->text();
  throw Error("TypeError",
              cat(name_of(method), " returned non-string (type ", type_name(vm, result), ")"));
}

// "a, b", or for the alternating keys and values of a dict, "a: b, c: d".
std::string join_reprs(Vm& vm, const Object& container, std::vector<Value> items, bool pairs) {
  const ReprScope scope(vm, container);
  if (scope.is_cycle()) return "...";
  const auto has_python_repr = [&](const Value& item) {
    return type_of(vm, item).special(Special::kRepr).is<Function>();
  };
  if (std::ranges::count_if(items, has_python_repr) > kMostReprRestarts) {
    const Value twin = get_attr(vm, import_module(vm, kTwins), "reprs");
    items = to_vector(vm, call(vm, twin, {vm.list(std::move(items))}));
  } else {
    // Held as values, so that the budget sees a repr that multiplies its parts.
    for (Value& item : items) item = vm.str(repr(vm, item));
  }
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += pairs && i % 2 == 1 ? ": " : ", ";
    text += to_text(vm, items[i]);
  }
  return text;
}

Value list_repr(Vm& vm, const Args& args) {
  const List& self = args.self<List>();
  return vm.str(cat("[", join_reprs(vm, self, self.items, false), "]"));
}

Value tuple_repr(Vm& vm, const Args& args) {
  const Tuple& self = args.self<Tuple>();
  return vm.str(
      cat("(", join_reprs(vm, self, self.items, false), self.items.size() == 1 ? ",)" : ")"));
}

Value dict_repr(Vm& vm, const Args& args) {
  const Dict& self = args.self<Dict>();
  std::vector<Value> items;
  for (const Dict::Entry& entry : self) items.insert(items.end(), {entry.key, entry.value});
  return vm.str(cat("{", join_reprs(vm, self, std::move(items), true), "}"));
}

Value view_repr(Vm& vm, const Args& args) {
  const DictView& self = args.self<DictView>();
  return vm.str(
      cat(self.type().name, "([", join_reprs(vm, self, to_vector(vm, args[0]), false), "])"));
}

Value set_repr(Vm& vm, const Args& args) {
  const Set& self = args.self<Set>();
  if (self.size() == 0) return vm.str(self.type().name + "()");
  const std::string body = cat("{", join_reprs(vm, self, self.items(), false), "}");
  return vm.str(&self.type() == &vm.type<Set>() ? body : cat(self.type().name, "(", body, ")"));
}

Value range_repr(Vm& vm, const Args& args) {
  const Range& self = args.self<Range>();
  const std::string step = self.step == 1 ? "" : cat(", ", self.step);
  return vm.str(cat("range(", self.start, ", ", self.stop, step, ")"));
}

Value slice_repr(Vm& vm, const Args& args) {
  const Slice& self = args.self<Slice>();
  return vm.str(
      cat("slice(", join_reprs(vm, self, {self.start, self.stop, self.step}, false), ")"));
}

Value str_repr(Vm& vm, const Args& args) { return vm.str(utf8::quote(args.self<Str>().text())); }

Value bytes_repr(Vm& vm, const Args& args) {
  return vm.str(utf8::quote_bytes(args.self<Bytes>().data));
}

Value builtin_repr(Vm& vm, const Args& args) {
  args.expect(1);
  return vm.str(repr(vm, args[0]));
}

Value none_or_bool_repr(Vm& vm, const Args& args) {
  args.expect(1);
  if (args[0].is_object())
    throw Error("TypeError", "descriptor '__repr__' requires None or a bool");
  return vm.str(repr(vm, args[0]));
}

Value builtin_ascii(Vm& vm, const Args& args) {
  args.expect(1);
  return vm.str(ascii(vm, args[0]));
}

Value builtin_format(Vm& vm, const Args& args) {
  args.expect(1, 2);
  const std::string spec = args.size() == 2 ? to_text(vm, args[1], "format() argument 2") : "";
  return vm.str(format(vm, args[0], spec));
}

constexpr std::pair<const TypeSpec*, NativeFn> kReprs[] = {
    {&kNoneType, none_or_bool_repr}, {&kBoolType, none_or_bool_repr}, {&Str::kType, str_repr},
    {&Bytes::kType, bytes_repr},     {&List::kType, list_repr},       {&Tuple::kType, tuple_repr},
    {&Dict::kType, dict_repr},       {&DictView::kType, view_repr},   {&Set::kType, set_repr},
    {&kFrozenSetType, set_repr},     {&Range::kType, range_repr},     {&Slice::kType, slice_repr},
};

constexpr FunctionSpec kTextFunctions[] = {
    {"repr", builtin_repr},
    {"ascii", builtin_ascii},
    {"format", builtin_format},
};

}  // namespace

std::string repr(Vm& vm, const Value& value) {
  if (value.is_int()) return cat(value.as_int());
  if (value.is_float()) return float_repr(value.as_double());
  if (value.is_bool()) return value.as_bool() ? "True" : "False";
  if (!value.is_object()) return "None";
  return text_result(vm, call_special(vm, Special::kRepr, value), Special::kRepr);
}

std::string to_str(Vm& vm, const Value& value) {
  if (!value.is_object()) return repr(vm, value);
  if (value.is<Str>() && value.object()->type().is_native()) return value.get<Str>().text();
  const Value result = call_special(vm, Special::kStr, value);
  return result.empty() ? repr(vm, value) : text_result(vm, result, Special::kStr);
}

std::string ascii(Vm& vm, const Value& value) { return utf8::escape_non_ascii(repr(vm, value)); }

std::string format(Vm& vm, const Value& value, std::string_view spec) {
  if (spec.empty() && is_plain(value)) return to_str(vm, value);
  if (value.is_float()) return format_float(value.as_double(), spec);
  const Value result = call_special(vm, Special::kFormat, value, {vm.str(std::string(spec))});
  if (!result.empty()) return text_result(vm, result, Special::kFormat);
  if (spec.empty()) return to_str(vm, value);
  throw Error("TypeError",
              cat("unsupported format string passed to ", type_name(vm, value), ".__format__"));
}

void install_reprs(Vm& vm) {
  for (const auto& [spec, function] : kReprs) {
    const FunctionSpec method[] = {{"__repr__", function}};
    vm.type(*spec).define(method);
  }
  vm.builtins().define(kTextFunctions);
}

}  // namespace graphloop::python
