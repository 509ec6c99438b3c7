// What only str has: its constructor, formatting and encoding, and `chr` and `ord`.
#include <algorithm>

#include "python/builtins/number_text.h"
#include "python/builtins/support.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

Value str_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  const auto [object, encoding, errors] = args.drop(1).bind({"object", "encoding", "errors"}, 0);
  std::string text;
  if (encoding.given() || errors.given()) {
    if (!object.is<Bytes>()) throw Error("TypeError", "decoding to str: need a bytes-like object");
    text = decode_bytes(vm, object.get<Bytes>().data, encoding, errors);
  } else if (!object.empty()) {
    text = to_str(vm, object);
  }
  return vm.make_as<Str>(cls, std::move(text));
}

Value str_to_str(Vm& vm, const Args& args) { return vm.str(args.self<Str>().text()); }

Value str_format_spec(Vm& vm, const Args& args) {
  args.expect(2);
  const std::string& spec = to_text(vm, args[1]);
  if (spec.empty()) return vm.str(to_str(vm, args[0]));
  return vm.str(format_text(args.self<Str>().text(), FormatSpec::parse(spec, "str")));
}

Value str_format(Vm& vm, const Args& args) {
  const Str& self = args.self<Str>();
  const Ref<Dict> named = vm.dict();
  for (size_t i = 0; i < args.keyword_count(); ++i) {
    named->set_name(args.keyword_name(i), args.keyword_value(i));
  }
  return vm.str(format_fields(vm, self.text(), args.positional().subspan(1), named));
}

Value str_format_map(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  return vm.str(format_fields(vm, args.self<Str>().text(), {}, args[1]));
}

Value str_encode(Vm& vm, const Args& args) {
  const Str& self = args.self<Str>();
  const auto [encoding, errors] = args.drop(1).bind({"encoding", "errors"}, 0);
  return vm.bytes(encode_text(vm, self.text(), encoding, errors));
}

Value str_isidentifier(Vm& /*vm*/, const Args& args) {
  const std::u32string codes = utf8::decode(args.self<Str>().text());
  return Value::boolean(!codes.empty() && !utf8::is_digit(codes[0]) &&
                        std::ranges::all_of(codes, [](char32_t code) {
                          return code == '_' || utf8::is_letter(code) || utf8::is_digit(code);
                        }));
}

Value str_isprintable(Vm& /*vm*/, const Args& args) {
  return Value::boolean(
      std::ranges::all_of(utf8::decode(args.self<Str>().text()), utf8::is_printable));
}

Value str_twin(Vm& vm, const Args& args) {
  return vm.tail_call(kTwins, args.callee().spec.name, args);
}

Value builtin_chr(Vm& vm, const Args& args) {
  args.expect(1);
  const int64_t code = to_index(vm, args[0]);
  if (code < 0 || code > utf8::kMaxCodePoint) {
    throw Error("ValueError", "chr() arg not in range(0x110000)");
  }
  return vm.str(utf8::encode(static_cast<char32_t>(code)));
}

Value builtin_ord(Vm& vm, const Args& args) {
  args.expect(1);
  const Value& text = args[0];
  if (!text.is<Str>() && !text.is<Bytes>()) {
    throw Error("TypeError",
                cat("ord() expected string of length 1, but ", type_name(vm, text), " found"));
  }
  if (const int64_t size = length(vm, text); size != 1) {
    throw Error("TypeError",
                cat("ord() expected a character, but string of length ", size, " found"));
  }
  if (text.is<Bytes>()) return Value::integer(static_cast<uint8_t>(text.get<Bytes>().data[0]));
  return Value::integer(utf8::code_at(text.get<Str>().text(), 0));
}

constexpr FunctionSpec kStrMethods[] = {
    {"__new__", str_new},
    {"__str__", str_to_str},
    {"__format__", str_format_spec},
    {"format", str_format},
    {"format_map", str_format_map},
    {"encode", str_encode},
    {"isidentifier", str_isidentifier},
    {"isprintable", str_isprintable},
    {"translate", str_twin},
    {"maketrans", str_twin, 0, Binding::kStaticMethod},
};

constexpr FunctionSpec kCharacterFunctions[] = {
    {"chr", builtin_chr},
    {"unichr", builtin_chr},
    {"ord", builtin_ord},
};

}  // namespace

void install_str(Vm& vm) {
  vm.type<Str>().define(text_methods());
  vm.type<Str>().define(kStrMethods);
  vm.builtins().define(kCharacterFunctions);
}

}  // namespace graphloop::python
