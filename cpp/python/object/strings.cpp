// The operators, subscripts and iteration of str and bytes.
#include "python/object/dispatch.h"
#include "python/object/indexing.h"
#include "python/object/search.h"
#include "python/python.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

bool is_string(const Value& value) { return value.is<Str>() || value.is<Bytes>(); }
bool are_like_strings(const Value& left, const Value& right) {
  return (left.is<Str>() && right.is<Str>()) || (left.is<Bytes>() && right.is<Bytes>());
}
const std::string& content_of(const Value& value) {
  return value.is<Str>() ? value.get<Str>().text() : value.get<Bytes>().data;
}
const std::string& own_content(const Args& args, size_t count) {
  args.expect(count);
  return args[0].is<Bytes>() ? args[0].get<Bytes>().data : args.self<Str>().text();
}
int64_t length_of(const Value& value) {
  return value.is<Str>() ? value.get<Str>().length()
                         : static_cast<int64_t>(content_of(value).size());
}
Value string_like(Vm& vm, const Value& model, std::string content) {
  return model.is<Str>() ? vm.str(std::move(content)) : vm.bytes(std::move(content));
}

// The character or byte at `offset`, which moves past it.
Value take_element(Vm& vm, const Value& string, size_t& offset) {
  const std::string& content = content_of(string);
  if (string.is<Bytes>()) return Value::integer(static_cast<unsigned char>(content[offset++]));
  const size_t start = std::exchange(offset, utf8::next(content, offset));
  return vm.str(content.substr(start, offset - start));
}

class StringIterator final : public Iterator {
 public:
  explicit StringIterator(Value string) : string_(std::move(string)) {}
  Value next(Vm& vm) override {
    return offset_ < content_of(string_).size() ? take_element(vm, string_, offset_) : Value();
  }

 private:
  Value string_;
  size_t offset_ = 0;
};

Value string_len(Vm& /*vm*/, const Args& args) {
  own_content(args, 1);
  return Value::integer(length_of(args[0]));
}

Value string_iter(Vm& vm, const Args& args) {
  own_content(args, 1);
  return vm.make<StringIterator>(args[0]);
}

Value string_hash(Vm& /*vm*/, const Args& args) {
  return Value::integer(Str::hash_text(own_content(args, 1)));
}

Value string_contains(Vm& vm, const Args& args) {
  const std::string& content = own_content(args, 2);
  if (are_like_strings(args[0], args[1])) {
    return Value::boolean(search(content, content_of(args[1])) != std::string::npos);
  }
  if (args[0].is<Str>()) {
    throw Error("TypeError",
                cat("'in <string>' requires string as left operand, not ", type_name(vm, args[1])));
  }
  if (!has_index(vm, args[1])) {
    throw Error("TypeError",
                cat("a bytes-like object is required, not '", type_name(vm, args[1]), "'"));
  }
  const int64_t byte = to_index(vm, args[1]);
  if (byte < 0 || byte > 255) throw Error("ValueError", "byte must be in range(0, 256)");
  return Value::boolean(content.find(static_cast<char>(byte)) != std::string::npos);
}

Value string_getitem(Vm& vm, const Args& args) {
  const std::string& content = own_content(args, 2);
  const Str* text = args[0].as<Str>();
  const auto offset_of = [&](int64_t index) {
    return text != nullptr ? text->offset(index) : static_cast<size_t>(index);
  };
  const Slice* slice = args[1].as<Slice>();
  if (slice == nullptr) {
    const std::string_view kind = text != nullptr ? "string" : "byte";
    size_t offset = offset_of(position_in(vm, args[1], length_of(args[0]), kind, kind));
    return take_element(vm, args[0], offset);
  }
  const SliceIndices picked = slice->indices(length_of(args[0]));
  std::string result;
  if (picked.step == 1) {
    const size_t begin = offset_of(picked.start);
    result = content.substr(begin, offset_of(picked.start + picked.count) - begin);
  } else if (text == nullptr || text->is_ascii()) {
    for (int64_t i = 0; i < picked.count; ++i) result += content[picked.start + i * picked.step];
  } else {
    const std::u32string codes = utf8::decode(content);
    for (int64_t i = 0; i < picked.count; ++i)
      result += utf8::encode(codes[picked.start + i * picked.step]);
  }
  return string_like(vm, args[0], std::move(result));
}

Value string_binary(Vm& vm, BinaryOp op, const Value& left, const Value& right) {
  if (op == BinaryOp::kMod && is_string(left)) return percent_format(vm, left, right);
  if (op == BinaryOp::kAdd && are_like_strings(left, right)) {
    require_room(vm, 1, content_of(left).size() + content_of(right).size());
    return string_like(vm, left, content_of(left) + content_of(right));
  }
  if (op != BinaryOp::kMul) return {};
  const Value& string = is_string(left) ? left : right;
  const auto times = repeat_count(vm, is_string(left) ? right : left, content_of(string).size());
  return times ? string_like(vm, string, utf8::repeat(content_of(string), *times)) : Value();
}

// UTF-8 sorts as its code points do.
Value string_compare(Vm& /*vm*/, CompareOp op, const Value& self, const Value& other) {
  if (!are_like_strings(self, other)) return {};
  return Value::boolean(holds(op, content_of(self).compare(content_of(other)), 0));
}

constexpr FunctionSpec kStringSpecials[] = {
    {"__len__", string_len},           {"__iter__", string_iter},       {"__hash__", string_hash},
    {"__contains__", string_contains}, {"__getitem__", string_getitem},
};

}  // namespace

const TypeSpec Str::kType{
    .name = "str", .methods = kStringSpecials, .binary = string_binary, .compare = string_compare};
const TypeSpec Bytes::kType{.name = "bytes",
                            .methods = kStringSpecials,
                            .binary = string_binary,
                            .compare = string_compare};

Str::Str(std::string text) : text_(std::move(text)), length_(utf8::length(text_)) {}

size_t Str::offset(int64_t index) const { return is_ascii() ? index : utf8::offset(text_, index); }

// FNV-1a, made positive and never zero, which stands for "not yet computed".
int64_t Str::hash_text(std::string_view text) {
  uint64_t state = 14695981039346656037ULL;
  for (const char c : text) state = (state ^ static_cast<unsigned char>(c)) * 1099511628211ULL;
  return static_cast<int64_t>((state ^ (state >> 32)) >> 2) + 1;
}

}  // namespace graphloop::python
