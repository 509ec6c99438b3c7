// The operations that compiled code calls by number. compiler/code.h gives their arguments.
#include <algorithm>

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/importer.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

using Operands = std::span<const Value>;

Value build_dict(Vm& vm, Operands args) {
  const Ref<Dict> dict = vm.dict();
  for (size_t i = 0; i < args.size(); i += 2) dict->set(args[i], args[i + 1]);
  return dict;
}

Value extend_list(Vm& vm, Operands args) {
  if (!is_iterable(vm, args[1])) {
    throw Error("TypeError",
                cat("Value after * must be an iterable, not ", type_name(vm, args[1])));
  }
  args[0].get<List>().extend(to_vector(vm, args[1]));
  return args[0];
}

Ref<Dict> as_dict(Vm& vm, const Value& mapping) {
  if (Dict* dict = mapping.as<Dict>()) return dict;
  const Value keys = find_attr(vm, mapping, "keys");
  if (keys.empty())
    throw Error("TypeError", cat("'", type_name(vm, mapping), "' object is not a mapping"));
  Ref<Dict> dict = vm.dict();
  for (const Value& key : to_vector(vm, call(vm, keys, {})))
    dict->set(key, get_item(vm, mapping, key));
  return dict;
}

Value merge_dict(Vm& vm, Operands args, bool keywords) {
  Dict& into = args[0].get<Dict>();
  const Ref<Dict> more = as_dict(vm, args[1]);
  for (const Dict::Entry& entry : *more) {
    if (keywords && into.find(entry.key) != nullptr) {
      throw Error("TypeError",
                  cat("got multiple values for keyword argument ", repr(vm, entry.key)));
    }
  }
  into.update(*more);
  return args[0];
}

Value split_for_assignment(Vm& vm, Operands args) {
  const std::vector<Value> items = to_vector(vm, args[0]);
  const int64_t least = args[1].as_int() + args[2].as_int();
  if (static_cast<int64_t>(items.size()) < least) {
    throw Error("ValueError", cat("not enough values to unpack (expected at least ", least,
                                  ", got ", items.size(), ")"));
  }
  return split_around_star(vm, items, args[1].as_int(), args[2].as_int());
}

Value format_field(Vm& vm, Operands args) {
  const int64_t conversion = args[1].as_int();
  const Value value = conversion == 'r'   ? vm.str(repr(vm, args[0]))
                      : conversion == 's' ? vm.str(to_str(vm, args[0]))
                      : conversion == 'a' ? vm.str(ascii(vm, args[0]))
                                          : args[0];
  return vm.str(
      format(vm, value, args[2].given() ? std::string_view(args[2].get<Str>().text()) : ""));
}

Value join_strings(Vm& vm, Operands args) {
  std::string text;
  for (const Value& piece : args) {
    vm.budget().require(static_cast<int64_t>(text.size() + piece.get<Str>().text().size()));
    text += piece.get<Str>().text();
  }
  return vm.str(std::move(text));
}

Value print_statement(Vm& vm, Operands args) {
  std::vector<Value> values(args.begin() + 2, args.end());
  values.insert(values.end(), {args[0], args[1]});
  const Ref<Tuple> names =
      vm.make<Tuple>(std::vector<Value>{&vm.intern("end"), &vm.intern("file")});
  return vm.tail_call("builtins", "print", Args(values, names.get()));
}

Value annotate(Vm& vm, Operands args) {
  Dict& members = args[0].get<Dict>();
  if (members.find_name("__annotations__") == nullptr)
    members.set_name("__annotations__", vm.dict());
  return store_item(vm, Value(*members.find_name("__annotations__")), args[1], args[2]);
}

Value context_method(Vm& vm, Operands args) {
  Type& type = type_of(vm, args[0]);
  const Value method = type.special(static_cast<Special>(args[1].as_int()));
  if (method.empty()) {
    throw Error("TypeError", cat("'", full_type_name(vm, args[0]),
                                 "' object does not support the context manager protocol"));
  }
  return bind_attribute(vm, method, args[0], type);
}

bool exception_matches(Vm& vm, const Value& exception, const Value& wanted) {
  bool matches = false;
  for (const Value& option :
       wanted.is<Tuple>() ? Operands(wanted.get<Tuple>().items) : Operands(&wanted, 1)) {
    const Type* cls = option.as<Type>();
    if (cls == nullptr || !cls->is_subtype_of(vm.type<Exception>())) {
      throw Error("TypeError",
                  "catching classes that do not inherit from BaseException is not allowed");
    }
    matches = matches || is_instance(vm, exception, *cls);
  }
  return matches;
}

}  // namespace

Value split_around_star(Vm& vm, std::span<const Value> items, int64_t before, int64_t after) {
  std::vector<Value> parts(items.begin(), items.begin() + before);
  parts.emplace_back(vm.list({items.begin() + before, items.end() - after}));
  parts.insert(parts.end(), items.end() - after, items.end());
  return vm.tuple(std::move(parts));
}

Value run_intrinsic(Vm& vm, Intrinsic which, std::span<const Value> args) {
  switch (which) {
    case Intrinsic::kBuildDict: return build_dict(vm, args);
    case Intrinsic::kBuildSlice: return vm.make<Slice>(args[0], args[1], args[2]);
    case Intrinsic::kExtend: return extend_list(vm, args);
    case Intrinsic::kMergeDict:
    case Intrinsic::kMergeKeywords: return merge_dict(vm, args, which == Intrinsic::kMergeKeywords);
    case Intrinsic::kToTuple: return vm.tuple(args[0].get<List>().items);
    case Intrinsic::kToSet: return to_set(vm, args[0]);
    case Intrinsic::kSplitStarred: return split_for_assignment(vm, args);
    case Intrinsic::kFormatField: return format_field(vm, args);
    case Intrinsic::kJoinStrings: return join_strings(vm, args);
    case Intrinsic::kImaginary:
      return vm.tail_call("builtins", "complex", {Value::real(0), args[0]});
    case Intrinsic::kPrint: return print_statement(vm, args);
    case Intrinsic::kImport:
      return vm.importer().import_statement(args[0].get<Str>().text(), args[1].as_bool());
    case Intrinsic::kImportFrom:
      return vm.importer().import_from(args[0], args[1].get<Str>().text());
    case Intrinsic::kImportAll: return vm.importer().import_all(args[0]);
    case Intrinsic::kAnnotate: return annotate(vm, args);
    case Intrinsic::kContextMethod: return context_method(vm, args);
    case Intrinsic::kExitWithException: {
      const Value exception = vm.handled_exception();
      return vm.tail_call(args[0], {&type_of(vm, exception), exception, Value::none()});
    }
    case Intrinsic::kHandledException: return vm.handled_exception();
    case Intrinsic::kExceptionMatches:
      return Value::boolean(exception_matches(vm, vm.handled_exception(), args[0]));
    case Intrinsic::kMatchSequence: return match_sequence(vm, args);
    case Intrinsic::kMatchMapping: return match_mapping(vm, args);
    case Intrinsic::kMatchClass: return match_class(vm, args);
  }
  return {};
}

}  // namespace graphloop::python
