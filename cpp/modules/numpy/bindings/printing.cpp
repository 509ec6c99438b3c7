#include "modules/numpy/bindings/printing.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "modules/numpy/core/number_format.h"
#include "python/syntax/utf8.h"

namespace graphloop::modules::numpy {
namespace {

/// NumPy's defaults, under what the program has set.
struct PrintOptions {
  explicit PrintOptions(Vm& vm) {
    for (const auto& [key, value, hash] : *vm.state<State>().print_options) {
      set(vm, key.get<python::Str>().text(), value);
    }
  }

  void set(Vm& vm, std::string_view name, const Value& value) {
    if (name == "threshold") threshold = python::to_double(vm, value);
    if (name == "linewidth") line_width = python::to_double(vm, value);
    if (name == "edgeitems") edge_items = std::max<int64_t>(python::to_index(vm, value), 0);
    if (name == "formatter") formatter = value;
    if (name == "precision")
      style.precision = std::clamp<int64_t>(python::to_index(vm, value), 0, 400);
    if (name == "suppress") style.suppress = python::truth(vm, value);
    if (name == "sign") style.sign = python::to_text(vm, value)[0];
    if (name == "nanstr") style.nan = python::to_text(vm, value);
    if (name == "infstr") style.infinity = python::to_text(vm, value);
    if (name != "floatmode") return;
    const std::string& mode = python::to_text(vm, value);
    if (mode == "fixed") style.mode = FloatMode::kFixed;
    if (mode == "unique") style.mode = FloatMode::kUnique;
    if (mode == "maxprec_equal") style.mode = FloatMode::kMaxPrecisionEqual;
  }

  bool summarises(const Array& array) const {
    return static_cast<double>(array.size()) > threshold;
  }

  /// The program's own function for elements of this kind, if it has one.
  Value formatter_for(Kind kind) const {
    auto* const functions = formatter.as<python::Dict>();
    if (functions == nullptr) return {};
    std::string family = is_real(kind) ? "float" : (is_integral(kind) ? "int" : "bool");
    if (!is_numeric(kind)) family = is_text(kind) ? "str" : "object";
    for (const std::string& key : {family, family + "_kind", std::string("all")}) {
      const Value* const function = functions->find_name(key);
      if (function != nullptr && function->given()) return *function;
    }
    return {};
  }

  double threshold = 1000;  // Programs set these two to infinity.
  double line_width = 75;
  int64_t edge_items = 3;
  Value formatter;
  NumberStyle style;
};

int64_t columns_of(std::string_view text) { return python::utf8::length(text); }

int64_t last_line_columns(std::string_view text) {
  return columns_of(text.substr(text.rfind('\n') + 1));
}

std::string_view without_trailing_spaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    lines.push_back(text.substr(0, end));
  }
  lines.push_back(text);
  return lines;
}

/// Writes the elements that are shown, with their brackets, line breaks and ellipses.
class Layout {
 public:
  Layout(Vm& vm, const Array& array, std::string_view separator)
      : options_(vm), array_(array), separator_(separator), charge_(vm.budget(), Use::kObjects) {
    std::vector<int64_t> distances;
    list_shown(0, 0, distances);
    words_ = words_for(vm, distances);
  }

  std::string text(int64_t indent, int64_t margin) {
    text_.assign(indent, ' ');
    write_axis(0, indent + 1, options_.line_width - static_cast<double>(margin));
    return text_.substr(indent);
  }

 private:
  static constexpr int64_t kGap = -1;

  /// The positions shown on an axis, with kGap where the others are left out.
  std::vector<int64_t> shown_positions(int axis) const {
    const int64_t length = array_.shape[axis];
    const int64_t edge = options_.edge_items;
    const bool has_gap = options_.summarises(array_) && length - edge > edge;
    std::vector<int64_t> positions(has_gap ? edge : length);
    std::iota(positions.begin(), positions.end(), 0);
    if (!has_gap) return positions;
    positions.push_back(kGap);
    for (int64_t i = length - std::max<int64_t>(edge, 1); i < length; ++i) positions.push_back(i);
    return positions;
  }

  void list_shown(int axis, int64_t distance, std::vector<int64_t>& distances) {
    if (axis == array_.rank()) {
      charge_.grow(2 * sizeof(std::string));
      return distances.push_back(distance);
    }
    if (!options_.summarises(array_)) array_.budget().require(array_.shape[axis] * sizeof(int64_t));
    for (const int64_t position : shown_positions(axis)) {
      if (position == kGap) continue;
      list_shown(axis + 1, distance + position * array_.strides[axis], distances);
    }
  }

  std::vector<std::string> words_for(Vm& vm, const std::vector<int64_t>& distances) const {
    const Value formatter = options_.formatter_for(array_.kind());
    std::vector<std::string> words;
    std::vector<Number> numbers;
    for (const int64_t distance : distances) {
      if (formatter.given()) {
        const Value word = python::call(vm, formatter, {element_at(vm, array_, distance)});
        words.push_back(python::to_text(vm, word, "a formatter's result"));
      } else if (is_numeric(array_.kind())) {
        numbers.push_back(array_.number_at(distance));
      } else {
        const python::DepthGuard guard(vm);
        const Value item = item_at(vm, array_, distance);
        const std::string word = python::repr(vm, item);
        words.push_back(item.is<python::List>() ? cat("list(", word, ")") : word);
      }
    }
    return words.empty() ? aligned_texts(numbers, options_.style) : words;
  }

  /// `indent` is the column inside this axis's bracket, and `width` the last that it may reach.
  void write_axis(int axis, int64_t indent, double width) {
    const int axes_left = array_.rank() - axis;
    if (axes_left == 0) {
      text_ += words_[next_word_++];
      return;
    }
    const std::string_view mark = without_trailing_spaces(separator_);
    const double room = width - static_cast<double>(std::max<size_t>(mark.size(), 1));
    const std::string between =
        axes_left == 1 ? std::string(separator_)
                       : cat(mark, std::string(axes_left - 1, '\n'), std::string(indent, ' '));
    std::string_view before = "[";
    for (const int64_t position : shown_positions(axis)) {
      text_ += std::exchange(before, between);
      if (axes_left == 1) {
        write_word(position == kGap ? "..." : std::string_view(words_[next_word_++]), indent, room);
      } else if (position == kGap) {
        text_ += "...";
      } else {
        write_axis(axis + 1, indent + 1, width - 1);
      }
    }
    text_ += ']';
  }

  /// A word of several lines, the `repr` of an array within an array, stays a block.
  void write_word(std::string_view word, int64_t indent, double room) {
    const std::vector<std::string_view> lines = lines_of(word);
    int64_t widest = 0;
    for (const std::string_view line : lines) widest = std::max(widest, columns_of(line));
    // Measuring a line that never wraps, for every word, would take quadratic time.
    const bool surely_fits =
        lines.size() == 1 && static_cast<double>(text_.size() + widest) <= room;
    int64_t column = surely_fits ? 0 : last_line_columns(text_);
    if (column > indent && static_cast<double>(column + widest) > room) {
      column = indent;
      break_line(column);
    }
    text_ += lines.front();
    for (size_t i = 1; i < lines.size(); ++i) {
      break_line(column);
      text_ += lines[i];
    }
    text_.append(widest - columns_of(lines.back()), ' ');
  }

  void break_line(int64_t indent) {
    text_.resize(without_trailing_spaces(text_).size());
    text_ += '\n';
    text_.append(indent, ' ');
  }

  const PrintOptions options_;
  const Array& array_;
  std::string_view separator_;
  Charge charge_;
  std::vector<std::string> words_;
  size_t next_word_ = 0;
  std::string text_;
};

}  // namespace

std::string array_text(Vm& vm, const Array& array, std::string_view separator, int64_t indent,
                       int64_t margin) {
  if (array.size() == 0) return "[]";
  if (array.rank() == 0 && array.kind() == Kind::kBool) return number_text(array.number_at(0));
  return Layout(vm, array, separator).text(indent, margin);
}

std::string array_str(Vm& vm, const Array& array) {
  if (array.rank() > 0) return array_text(vm, array, " ", 0, 0);
  const python::DepthGuard guard(vm);
  return python::to_str(vm, element_at(vm, array, 0));
}

std::string array_repr(Vm& vm, const Array& array) {
  constexpr std::string_view kOpening = "array(";
  const PrintOptions options(vm);
  const bool is_empty = array.size() == 0;
  const Kind kind = array.kind();
  std::vector<std::string> extras;
  if ((is_empty && array.rank() != 1) || options.summarises(array)) {
    extras.push_back(cat("shape=", shape_text(array.shape, ", ")));
  }
  if (is_empty || (kind != Kind::kFloat64 && kind != Kind::kInt64 && kind != Kind::kBool)) {
    const std::string_view quote = is_text(kind) ? "'" : "";
    extras.push_back(cat("dtype=", quote, array.dtype.to_string(), quote));
  }
  const std::string text = cat(kOpening, array_text(vm, array, ", ", kOpening.size(), 1));
  if (extras.empty()) return text + ")";
  const std::string closing = join(extras, ", ") + ")";
  const bool fits =
      static_cast<double>(last_line_columns(text) + 2 + std::ssize(closing)) <= options.line_width;
  return cat(text, fits ? ", " : ",\n" + std::string(kOpening.size(), ' '), closing);
}

}  // namespace graphloop::modules::numpy
