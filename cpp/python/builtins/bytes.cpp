// bytes and the codecs. Its searching and splitting methods are those of str, run on a copy in
// which each byte that is not plain text is a private-use character: it has no case and is no
// space.
#include <optional>

#include "python/builtins/number_text.h"
#include "python/builtins/support.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

constexpr char32_t kStandInBase = 0xE000;

struct Codec {
  std::string_view name;
  char32_t limit;  // The first code point that it lacks; 0 for UTF-8.
};

Codec find_codec(Vm& vm, const Value& encoding) {
  if (!encoding.given()) return {"utf-8", 0};
  std::string name;
  for (const char32_t code : utf8::decode(to_text(vm, encoding, "encoding"))) {
    if (code != '-' && code != '_') name += utf8::encode(utf8::to_lower(code));
  }
  if (name == "utf8") return {"utf-8", 0};
  if (name == "ascii" || name == "usascii") return {"ascii", 0x80};
  if (name == "latin1" || name == "latin" || name == "iso88591") return {"latin-1", 0x100};
  throw Error("LookupError", cat("unknown encoding: ", to_text(vm, encoding)));
}

// What stands for a unit that cannot be coded, unless `errors` is strict.
std::optional<std::string_view> substitute(Vm& vm, const Value& errors, std::string_view mark) {
  const std::string handler = errors.given() ? to_text(vm, errors, "errors") : "strict";
  if (handler == "strict") return {};
  if (handler == "ignore") return "";
  if (handler == "replace") return mark;
  throw Error("LookupError", cat("unknown error handler name '", handler, "'"));
}

std::string_view undecodable_reason(const Codec& codec, std::string_view rest) {
  if (codec.limit != 0) return "ordinal not in range(128)";
  const auto lead = static_cast<uint8_t>(rest[0]);
  if (lead < 0xC2 || lead > 0xF4) return "invalid start byte";
  return rest.size() == 1 ? "unexpected end of data" : "invalid continuation byte";
}

Value bytes_to_stand_in(Vm& vm, const Value& value) {
  if (value.is<Str>()) throw Error("TypeError", "a bytes-like object is required, not 'str'");
  if (!value.is<Bytes>()) return value;
  std::string text;
  for (const char c : value.get<Bytes>().data) {
    const auto byte = static_cast<uint8_t>(c);
    const bool is_text = byte < 0x1C || (byte >= ' ' && byte < 0x80);
    text += utf8::encode(is_text ? byte : kStandInBase + byte);
  }
  return vm.str(std::move(text));
}

Value bytes_from_stand_in(Vm& vm, const Value& value) {
  if (!value.is<Str>()) return value;
  std::string data;
  for (const char32_t code : utf8::decode(value.get<Str>().text())) data += static_cast<char>(code);
  return vm.bytes(std::move(data));
}

// Converts a value, or each item of a list or tuple.
Value convert_each(Vm& vm, const Value& value, Value (*convert)(Vm&, const Value&)) {
  if (sequence_items(value) == nullptr) return convert(vm, value);
  std::vector<Value> items = *sequence_items(value);
  for (Value& item : items) item = convert(vm, item);
  return value.is<List>() ? Value(vm.list(std::move(items))) : vm.tuple(std::move(items));
}

// The data is the method's index in `text_methods()`.
Value bytes_text_method(Vm& vm, const Args& args) {
  args.self<Bytes>();
  const std::string_view name = text_methods()[static_cast<size_t>(args.data())].name;
  std::vector<Value> values(args.values().begin(), args.values().end());
  if (name == "join" && values.size() > 1) values[1] = vm.list(to_vector(vm, values[1]));
  for (Value& value : values) value = convert_each(vm, value, bytes_to_stand_in);
  const Value result = call(vm, *vm.type<Str>().lookup(name), Args(values, args.names()));
  return convert_each(vm, result, bytes_from_stand_in);
}

std::string bytes_from(Vm& vm, const Value& source) {
  if (source.is<Str>()) throw Error("TypeError", "string argument without an encoding");
  if (is_integer(source)) {
    const int64_t count = to_index(vm, source);
    if (count < 0) throw Error("ValueError", "negative count");
    vm.budget().require(count);
    return utf8::repeat(std::string_view("\0", 1), count);
  }
  std::string data;
  for (const Value& item : to_vector(vm, source)) {
    const int64_t byte = to_index(vm, item);
    if (byte < 0 || byte > 0xFF) throw Error("ValueError", "bytes must be in range(0, 256)");
    data += static_cast<char>(byte);
  }
  return data;
}

Value bytes_new(Vm& vm, const Args& args) {
  Type& cls = args.cls();
  const auto [source, encoding, errors] = args.drop(1).bind({"source", "encoding", "errors"}, 0);
  std::string data;
  if (encoding.given()) {
    if (!source.is<Str>()) throw Error("TypeError", "encoding without a string argument");
    data = encode_text(vm, source.get<Str>().text(), encoding, errors);
  } else if (!source.empty()) {
    data = bytes_from(vm, source);
  }
  return vm.make_as<Bytes>(cls, std::move(data));
}

Value bytes_decode(Vm& vm, const Args& args) {
  const Bytes& self = args.self<Bytes>();
  const auto [encoding, errors] = args.drop(1).bind({"encoding", "errors"}, 0);
  return vm.str(decode_bytes(vm, self.data, encoding, errors));
}

Value bytes_hex(Vm& vm, const Args& args) {
  args.drop(1).expect(0);
  std::string text;
  for (const char byte : args.self<Bytes>().data)
    text += format_int(static_cast<uint8_t>(byte), "02x");
  return vm.str(std::move(text));
}

constexpr FunctionSpec kBytesMethods[] = {
    {"__new__", bytes_new},
    {"decode", bytes_decode},
    {"hex", bytes_hex},
};

}  // namespace

std::string encode_text(Vm& vm, std::string_view text, const Value& encoding, const Value& errors) {
  const Codec codec = find_codec(vm, encoding);
  if (codec.limit == 0) return std::string(text);
  const std::u32string codes = utf8::decode(text);
  std::string data;
  for (size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] < codec.limit) {
      data += static_cast<char>(codes[i]);
    } else if (const auto mark = substitute(vm, errors, "?")) {
      data += *mark;
    } else {
      throw Error("UnicodeEncodeError",
                  cat("'", codec.name, "' codec can't encode character '",
                      utf8::escape_non_ascii(utf8::encode(codes[i])), "' in position ", i,
                      ": ordinal not in range(", int64_t{codec.limit}, ")"));
    }
  }
  return data;
}

std::string decode_bytes(Vm& vm, std::string_view bytes, const Value& encoding,
                         const Value& errors) {
  const Codec codec = find_codec(vm, encoding);
  std::string text;
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (codec.limit == 0) {
      const size_t valid = utf8::find_invalid(bytes.substr(at)).value_or(bytes.size() - at);
      text += bytes.substr(at, valid);
      at += valid;
      if (at == bytes.size()) break;
    }
    const auto byte = static_cast<uint8_t>(bytes[at]);
    if (byte < codec.limit) {
      text += utf8::encode(byte);
    } else if (const auto mark = substitute(vm, errors, "\xEF\xBF\xBD")) {
      text += *mark;
    } else {
      throw Error("UnicodeDecodeError",
                  cat("'", codec.name, "' codec can't decode byte ", format_int(byte, "#x"),
                      " in position ", at, ": ", undecodable_reason(codec, bytes.substr(at))));
    }
  }
  return text;
}

void install_bytes(Vm& vm) {
  std::vector<FunctionSpec> borrowed;
  for (const FunctionSpec& method : text_methods()) {
    borrowed.push_back({method.name, bytes_text_method, static_cast<int>(borrowed.size())});
  }
  vm.type<Bytes>().define(borrowed);
  vm.type<Bytes>().define(kBytesMethods);
}

}  // namespace graphloop::python
