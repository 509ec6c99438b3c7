// The text format. It works out what each message would take when serialised, since that is the
// size that TensorFlow limits.
#include <algorithm>
#include <bit>
#include <charconv>
#include <vector>

#include "base/text.h"
#include "saved/read/reader.h"
#include "saved/read/tokens.h"

namespace graphloop::saved {
namespace {

int64_t varint_size(uint64_t value) {
  return (static_cast<int64_t>(std::bit_width(value | 1U)) + 6) / 7;
}

int64_t tag_size(const Field& field) { return varint_size(uint64_t{field.number} << 3U); }

int64_t delimited_size(const Field& field, int64_t length) {
  return tag_size(field) + varint_size(length) + length;
}

std::optional<uint64_t> parse_integer(std::string_view word) {
  if (is_one_of(word, {"true", "True", "t"})) return 1;
  if (is_one_of(word, {"false", "False", "f"})) return 0;
  const bool is_negative = word.starts_with('-');
  word.remove_prefix(is_negative ? 1 : 0);
  const bool is_hex = word.starts_with("0x") || word.starts_with("0X");
  const int base = is_hex ? 16 : (word.starts_with('0') ? 8 : 10);
  word.remove_prefix(is_hex ? 2 : 0);
  uint64_t value = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value, base);
  if (failure != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return is_negative ? 0 - value : value;
}

/// Only its length matters: these are the ids below 128.
uint64_t full_type_number(std::string_view name) {
  if (name == "TFT_UNSET") return 0;
  const bool is_short = is_one_of(
      name, {"TFT_VAR", "TFT_ANY", "TFT_PRODUCT", "TFT_NAMED", "TFT_FOR_EACH", "TFT_CALLABLE"});
  return is_short ? 1 : 128;
}

class TextReader final : public Reader {
 public:
  TextReader(const Field& root, Listener& listener) : listener_(&listener) {
    listener.enter(root.role);
    open_.push_back({.field = &root, .is_heard = true, .is_in_graph = root.role == Role::kGraph});
  }

  size_t read(std::string_view piece) override {
    const size_t size = piece.size();
    const int64_t start = offset_;
    if (start == 0 && piece.starts_with("\xef\xbb\xbf")) piece.remove_prefix(3);
    for (bool has_more = true; has_more;) {
      const std::optional<Token> token = tokens_.take(piece);
      offset_ = start + static_cast<int64_t>(size - piece.size());
      has_more = token.has_value();
      if (token) accept(*token);
    }
    return size - piece.size();
  }

  void finish(std::string_view rest) override {
    // A word ends only at what follows it.
    if (open_.size() == 1 && !tokens_.is_in_string()) read(cat(rest, ' '));
    if (expects_ == Expects::kMoreString) end_string();
    if (open_.size() > 1 || expects_ != Expects::kName || tokens_.is_in_string()) {
      throw Error("DecodeError", cat("The file is cut short: it ends within a field, at line ",
                                     format_count(tokens_.line()), "."));
    }
    close();
  }

 private:
  enum class Expects : uint8_t { kName, kExtension, kValue, kMoreString };

  struct Open {
    const Field* field = nullptr;  ///< Null if it is not in the schema.
    bool is_heard = false;
    bool is_in_graph = false;
    char closer = 0;
    int64_t start = 0;
    int64_t bytes = 0;
    const Field* member = nullptr;  ///< The field whose value comes next.
    bool is_in_list = false;
    const Field* packing = nullptr;
    int64_t packed_bytes = 0;
    int64_t members = 0;
  };

  void accept(const Token& token) {
    const char sign = token.kind == Token::Kind::kSign ? token.text.front() : '\0';
    if (expects_ == Expects::kMoreString && token.kind != Token::Kind::kString) end_string();
    if (expects_ == Expects::kExtension) {
      if (sign == ']') expects_ = Expects::kValue;
    } else if (expects_ == Expects::kName) {
      accept_name(token, sign);
    } else {
      accept_value(token, sign);
    }
  }

  void accept_name(const Token& token, char sign) {
    Open& holder = open_.back();
    if (sign == ',' || sign == ';') return;
    if (sign != 0 && sign == holder.closer) {
      close();
      return end_value();
    }
    if (token.kind != Token::Kind::kWord && sign != '[')
      tokens_.damaged("a field's name is missing");
    const Message fields = holder.field != nullptr ? holder.field->fields() : Message();
    const auto found = std::ranges::find(fields, token.text, &Field::name);
    holder.member = found == fields.end() ? nullptr : &*found;
    if (holder.member == nullptr && holder.is_in_graph) listener_->guessed();
    ++holder.members;
    name_start_ = offset_ - std::ssize(token.text);
    expects_ = sign == '[' ? Expects::kExtension : Expects::kValue;
  }

  void accept_value(const Token& token, char sign) {
    Open& holder = open_.back();
    if (token.kind == Token::Kind::kString) return add_string(token);
    if (token.kind == Token::Kind::kWord) return add_word(token.text);
    if (sign == '{' || sign == '<') return begin_message(sign == '{' ? '}' : '>');
    if (sign == (holder.is_in_list ? ',' : ':')) return;
    if (sign != (holder.is_in_list ? ']' : '[')) tokens_.damaged("a field's value is missing");
    holder.is_in_list = !holder.is_in_list;
    end_value();
  }

  void end_value() {
    expects_ = open_.back().is_in_list ? Expects::kValue : Expects::kName;
    name_start_ = offset_;
  }

  void require(bool is_right) const {
    if (!is_right)
      tokens_.damaged(cat("the field `", open_.back().member->name, "` cannot have this value"));
  }

  bool is_member_heard() const {
    const Open& holder = open_.back();
    return holder.is_heard && holder.member != nullptr && holder.member->role != Role::kNone;
  }

  void begin_message(char closer) {
    const Field* field = open_.back().member;
    require(field == nullptr || field->type == Type::kMessage);
    if (open_.size() > kDeepestNesting)
      throw LimitError("source",
                       cat("Messages are nested past the limit of ", kDeepestNesting, "."));
    const bool is_heard = is_member_heard() && listener_->enter(field->role);
    const bool is_in_graph =
        open_.back().is_in_graph || (field != nullptr && field->role == Role::kGraph);
    open_.push_back({field, is_heard, is_in_graph, closer, name_start_});
    expects_ = Expects::kName;
  }

  void close() {
    end_packing();
    Open last = open_.back();
    open_.pop_back();
    // A map's entry is serialised with its key and its value, though the text omits an empty one.
    const Message fields = last.field != nullptr ? last.field->fields() : Message();
    if (!fields.empty() && fields[0].name == "key")
      last.bytes += 2 * std::max<int64_t>(0, 2 - last.members);
    const int64_t framed =
        delimited_size(last.field != nullptr ? *last.field : Field(), last.bytes);
    if (last.is_heard)
      listener_->leave(last.field->role, {last.bytes, framed, offset_ - last.start});
    if (!open_.empty()) open_.back().bytes += framed;
  }

  void end_packing() {
    Open& holder = open_.back();
    if (holder.packing != nullptr)
      holder.bytes += delimited_size(*holder.packing, holder.packed_bytes);
    holder.packing = nullptr;
    holder.packed_bytes = 0;
  }

  /// Strings side by side are one.
  void add_string(const Token& token) {
    require(open_.back().member == nullptr || open_.back().member->type == Type::kString);
    string_bytes_ += token.string_bytes;
    if (is_member_heard()) {
      if (string_bytes_ > static_cast<int64_t>(kLongestName)) throw name_too_long();
      string_ += token.text;
    }
    expects_ = Expects::kMoreString;
  }

  void end_string() {
    Open& holder = open_.back();
    const Field field = holder.member != nullptr ? *holder.member : Field();
    if (is_member_heard()) listener_->text(field.role, string_);
    if (string_bytes_ > 0 || field.presence == Presence::kAlways)
      holder.bytes += delimited_size(field, string_bytes_);
    string_.clear();
    string_bytes_ = 0;
    end_value();
  }

  uint64_t number_of(const Field& field, std::string_view word) const {
    require(field.type != Type::kMessage && field.type != Type::kString);
    if (field.type == Type::kFloat || field.type == Type::kDouble) return 1;
    if (field.type == Type::kFullType) return full_type_number(word);
    if (field.type == Type::kDType && word.starts_with("DT_")) {
      constexpr uint64_t kNewerDType = 99;
      return dtype_number(word).value_or(kNewerDType);
    }
    const std::optional<uint64_t> number = parse_integer(word);
    require(number.has_value());
    return *number;
  }

  void add_word(std::string_view word) {
    Open& holder = open_.back();
    if (holder.member == nullptr) {
      holder.bytes += 2;
      return end_value();
    }
    const Field& field = *holder.member;
    const uint64_t number = number_of(field, word);
    if (is_member_heard()) listener_->number(field.role, number);
    const int64_t size =
        field.type == Type::kFloat ? 4 : (field.type == Type::kDouble ? 8 : varint_size(number));
    if (field.presence == Presence::kPacked) {
      if (holder.packing != &field) end_packing();
      holder.packing = &field;
      holder.packed_bytes += size;
    } else if (number != 0 || field.presence == Presence::kAlways) {
      holder.bytes += tag_size(field) + size;
    }
    end_value();
  }

  Listener* listener_;
  Tokens tokens_;
  std::vector<Open> open_;
  Expects expects_ = Expects::kName;
  int64_t offset_ = 0;
  int64_t name_start_ = 0;
  std::string string_;
  int64_t string_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Reader> text_reader(const Field& root, Listener& listener) {
  return std::make_unique<TextReader>(root, listener);
}

}  // namespace graphloop::saved
