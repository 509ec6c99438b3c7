// Gathers the TensorFlow and Keras symbols that a program uses, and weighs them.
#include "modules/mode.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string_view>

#include "base/text.h"
#include "python/syntax/symbols.h"

namespace graphloop::modules {
namespace {

using python::Node;
using python::NodeKind;

// Each list has a space on both sides of each name.

/// Signs anywhere in TensorFlow or Keras.
constexpr std::string_view kTf1Names =
    " Session InteractiveSession MonitoredTrainingSession MonitoredSession Supervisor placeholder"
    " placeholder_with_default disable_v2_behavior disable_eager_execution"
    " global_variables_initializer initialize_all_variables get_variable variable_scope"
    " enable_eager_execution get_session ";
constexpr std::string_view kTf2Names =
    " GradientTape keras enable_v2_behavior TensorSpec executing_eagerly autograph vectorized_map ";

/// Signs only at the top of the API, and not where a 2.x program reaches into `compat.v1` for them.
constexpr std::string_view kTf1Members =
    " reset_default_graph get_default_graph contrib layers random_normal random_uniform"
    " truncated_normal set_random_seed trainable_variables assign ";
constexpr std::string_view kTf2Members = " function Module optimizers print ";

/// It is how eager code runs 1.x code, and so outweighs the signs within that.
constexpr std::string_view kWrapFunction = "wrap_function";

bool is_listed(std::string_view list, std::string_view name) {
  return mentions(list, cat(" ", name, " "));
}

std::string_view first_part(std::string_view dotted) { return dotted.substr(0, dotted.find('.')); }

std::string_view after_first_part(std::string_view dotted) {
  return dotted.substr(std::min(first_part(dotted).size() + 1, dotted.size()));
}

/// The first part of a dotted name that is in `list`, or "".
std::string_view listed_part(std::string_view list, std::string_view dotted) {
  while (!dotted.empty() && !is_listed(list, first_part(dotted))) dotted = after_first_part(dotted);
  return first_part(dotted);
}

/// One use of a symbol.
struct Mention {
  enum class Route : uint8_t { kPlain, kCompatV1, kOther };

  std::string path;  ///< Below `tensorflow` and any `compat`: "train.Saver", "keras.Model".
  Route route = Route::kPlain;
  int line = 0;
  bool is_in_function = false;
};

/// The path of `x.numpy()`, whose receiver the text does not show.
constexpr std::string_view kNumpyMethod = ".numpy()";

/// The path of `for batch in dataset`, which a 1.x graph does not allow.
constexpr std::string_view kDatasetLoop = "a loop over a dataset";

/// Nothing unless the symbol is TensorFlow's or Keras's. Another module may pass either on, as in
/// `from common import tf`, and a fragment may leave out the import of Keras's backend.
std::optional<Mention> mention_of(std::string_view symbol) {
  if (symbol.starts_with("builtins.K."))
    return Mention{cat("keras.backend", symbol.substr(symbol.find(".K.") + 2)),
                   Mention::Route::kOther};
  while (!symbol.empty() && !is_listed(" tensorflow tf keras tf_keras ", first_part(symbol)))
    symbol = after_first_part(symbol);
  if (symbol.empty()) return std::nullopt;
  std::string_view path = after_first_part(symbol);
  if (first_part(symbol).ends_with("keras"))
    return Mention{cat("keras.", path), Mention::Route::kOther};
  // The private modules are the same in both versions.
  Mention::Route route =
      first_part(path) == "python" ? Mention::Route::kOther : Mention::Route::kPlain;
  while (first_part(path) == "compat") {
    path = after_first_part(path);
    route = first_part(path) == "v1" ? Mention::Route::kCompatV1 : Mention::Route::kOther;
    path = after_first_part(path);
  }
  return Mention{std::string(path), route};
}

std::string imported_by(const Node& alias) {
  return alias.parent->is(NodeKind::kImportFrom) ? cat(alias.parent->text, ".", alias.text)
                                                 : alias.text;
}

/// The first import of each name.
using Imports = std::map<std::string_view, const Node*>;

/// As `Symbols::of`, but an import counts though the name is also given another value, as it is by
/// `except ImportError: tf = None`.
std::string symbol_of(const python::Symbols& symbols, const Imports& imports, const Node& node) {
  if (node.is(NodeKind::kAlias)) return imported_by(node);
  if (node.is(NodeKind::kAttribute)) {
    const std::string base = symbol_of(symbols, imports, node[0]);
    return base.empty() ? "" : cat(base, ".", node.text);
  }
  if (!node.is(NodeKind::kName)) return "";
  if (std::string symbol = symbols.of(node); !symbol.empty()) return symbol;
  const auto found = imports.find(node.text);
  if (found == imports.end()) return "";
  const Node& alias = *found->second;
  const bool is_same = &symbols.owner(alias, node.text) == &symbols.owner(node, node.text);
  return is_same ? imported_by(alias) : "";
}

bool is_in_function(const Node& node) {
  const Node* outer = node.parent;
  while (outer != nullptr && !outer->is(NodeKind::kFunction)) outer = outer->parent;
  return outer != nullptr;
}

/// The statements before the one that does not parse.
std::unique_ptr<python::SourceFile> what_parses_of(const python::SourceFile& file) {
  const std::string& source = file.text;
  size_t end = std::min<size_t>(file.fault.begin, source.size());
  const auto opens_statement = [&](size_t at) {
    return source[at - 1] == '\n' && !mentions(" \t\r\n#)]}", std::string_view(&source[at], 1));
  };
  while (end > 0 && !opens_statement(end)) --end;
  return python::parse("", source.substr(0, end), python::kMaxNesting);
}

/// Whether a chain of calls starts in `tf.data`, or with a name or function that was given one.
bool gives_a_dataset(const python::Symbols& symbols, const Node& node, int depth = 0) {
  constexpr int kMostSteps = 4;
  if (symbols.of(node).starts_with("tensorflow.data.")) return true;
  if (node.is(NodeKind::kCall)) {
    const bool counts = node.size() > 1 && symbols.of(node[0]) == "builtins.enumerate";
    return gives_a_dataset(symbols, node[counts ? 1 : 0], depth);
  }
  if (node.is(NodeKind::kAttribute)) return gives_a_dataset(symbols, node[0], depth);
  if (!node.is(NodeKind::kName) || depth == kMostSteps) return false;
  const auto bindings = symbols.bindings(symbols.owner(node, node.text), node.text);
  return std::ranges::any_of(
      bindings.first(std::min<size_t>(bindings.size(), kMostSteps)), [&](const Node* binding) {
        const Node& statement =
            binding->is(NodeKind::kFunction) ? binding->body().last() : *binding->parent;
        const bool gives = statement.is(NodeKind::kAssign) || statement.is(NodeKind::kReturn);
        return gives && statement.children.back() != nullptr &&
               gives_a_dataset(symbols, statement.last(), depth + 1);
      });
}

std::vector<Mention> mentions_in(const python::SourceFile& whole) {
  std::vector<Mention> uses;
  const auto part = whole.root == nullptr ? what_parses_of(whole) : nullptr;
  const python::SourceFile* file = part ? part.get() : &whole;
  if (file->root == nullptr) return uses;
  const python::Symbols& symbols = python::Symbols::in(*file);
  Imports imports;
  for (const Node& node : file->nodes) {
    if (node.is(NodeKind::kAlias)) imports.emplace(python::bound_name(node), &node);
  }
  python::walk(*file->root, [&](const Node& node) {
    if ((node.is(NodeKind::kFor) || node.is(NodeKind::kCompFor)) &&
        gives_a_dataset(symbols, node[1]))
      uses.push_back({std::string(kDatasetLoop), Mention::Route::kOther, node.line});
    const bool is_attribute = node.is(NodeKind::kAttribute);
    if (!is_attribute && !node.is(NodeKind::kName) && !node.is(NodeKind::kAlias)) return true;
    if (node.parent->is(NodeKind::kAttribute)) return true;
    const std::string symbol = symbol_of(symbols, imports, node);
    std::optional<Mention> use = mention_of(symbol);
    if (is_attribute && node.text == "numpy" && node.parent->is(NodeKind::kCall) &&
        &(*node.parent)[0] == &node && (symbol.empty() || symbol.starts_with("builtins."))) {
      use = Mention{std::string(kNumpyMethod), Mention::Route::kOther};
    }
    if (use && !use->path.empty()) {
      use->line = is_attribute ? node.end_line : node.line;
      use->is_in_function = is_in_function(node);
      uses.push_back(std::move(*use));
    }
    return is_attribute;
  });
  return uses;
}

/// How to name a use to the user, if it is a sign of 1.x; else "".
std::string tf1_sign(const Mention& use, bool has_plain_api) {
  const bool is_borrowed = use.route != Mention::Route::kPlain && has_plain_api;
  if (!is_borrowed && is_listed(kTf1Members, first_part(use.path)))
    return cat("tf.", first_part(use.path));
  // Keras has symbolic gradients only in a 1.x graph.
  if (use.path == "keras.backend.gradients") return use.path;
  return std::string(listed_part(kTf1Names, use.path));
}

std::string tf2_sign(const Mention& use) {
  if (use.path == kNumpyMethod || use.path == kDatasetLoop) return use.path;
  if (use.path == "random.set_seed") return cat("tf.", use.path);
  if (is_listed(kTf2Members, first_part(use.path))) return cat("tf.", first_part(use.path));
  return std::string(listed_part(kTf2Names, use.path));
}

}  // namespace

Signs::Signs(const python::SourceFile& file) {
  const std::vector<Mention> uses = mentions_in(file);
  const bool has_plain_api = std::ranges::any_of(
      uses, [](const Mention& use) { return use.route == Mention::Route::kPlain; });
  for (const Mention& use : uses) {
    const std::string of_tf1 = tf1_sign(use, has_plain_api);
    const std::string of_tf2 = tf2_sign(use);
    if (tf1_.name.empty()) tf1_ = {of_tf1, use.line};
    if (tf2_.name.empty()) tf2_ = {of_tf2, use.line};
    if (use.path == kWrapFunction) tf2_ = {use.path, use.line};
    const bool is_plain = use.route == Mention::Route::kPlain;
    if (is_plain) plain_symbols_.insert(use.path);
    if (!of_tf1.empty()) found_ |= is_plain ? kNeedsV1Api : kCompatibleSign;
    if (use.route == Mention::Route::kCompatV1) found_ |= kUsesCompatV1;
    if (is_listed(" disable_eager_execution disable_v2_behavior ", of_tf1))
      found_ |= use.is_in_function ? kLeavesEager : kLeavesEager | kLeavesOnImport | kMayStartEager;
    // Keras and `executing_eagerly` are at home in a 1.x graph too.
    if (first_part(use.path) == "Graph" || use.path == kNumpyMethod || of_tf2 == "GradientTape")
      found_ |= kMayStartEager;
  }
}

void Signs::add(const Signs& other) {
  if (tf1_.name.empty()) tf1_ = {other.tf1_.name};
  if (tf2_.name.empty()) tf2_ = {other.tf2_.name};
  found_ |= other.found_;
  plain_symbols_.insert(other.plain_symbols_.begin(), other.plain_symbols_.end());
}

ModeChoice Signs::choose(std::optional<Mode> wanted) const {
  const auto reason = [](const Sign& sign) {
    return cat("uses ", sign.name,
               sign.line > 0 ? cat(" on line ", sign.line) : " in another file");
  };
  ModeChoice choice{Mode::kTf1, false, "shows no sign of either version"};
  if (wanted) {
    choice = {*wanted, false, "was chosen by the user"};
  } else if (!tf1_.name.empty() &&
             (tf2_.name != kWrapFunction || has(kNeedsV1Api) || has(kLeavesEager))) {
    choice = {Mode::kTf1, true, reason(tf1_)};
  } else if (!tf2_.name.empty()) {
    choice = {Mode::kTf2, true, reason(tf2_)};
  }
  const bool was_written_for_v2 =
      !has(kNeedsV1Api) && has(kCompatibleSign) &&
      (has(kLeavesEager) || (has(kUsesCompatV1) && !plain_symbols_.empty()));
  choice.v1_api = choice.mode == Mode::kTf1 && !was_written_for_v2;
  choice.starts_eager = choice.mode == Mode::kTf2 || (!choice.v1_api && has(kMayStartEager));
  choice.plain_symbols.assign(plain_symbols_.begin(), plain_symbols_.end());
  return choice;
}

}  // namespace graphloop::modules
