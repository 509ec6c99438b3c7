// Gathers the TensorFlow and Keras symbols that a program uses, and weighs them.
#include "modules/mode.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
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

bool is_listed(std::string_view list, std::string_view name) {
  return mentions(list, cat(" ", name, " "));
}

bool has_word_of(std::string_view list, std::string_view text) {
  for (size_t at = 1; at < list.size(); at = list.find(' ', at) + 1) {
    if (mentions(text, list.substr(at, list.find(' ', at) - at))) return true;
  }
  return false;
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

/// The whole source, or else the statements before the one that does not parse.
std::unique_ptr<python::SourceFile> parse_what_can_be(const std::string& source) {
  auto file = python::parse("", source, python::kMaxNesting);
  if (file->root != nullptr) return file;
  size_t end = std::min<size_t>(file->fault.begin, source.size());
  const auto opens_statement = [&](size_t at) {
    return source[at - 1] == '\n' && !mentions(" \t\r\n#)]}", std::string_view(&source[at], 1));
  };
  while (end > 0 && !opens_statement(end)) --end;
  return python::parse("", source.substr(0, end), python::kMaxNesting);
}

std::vector<Mention> mentions_in(const std::string& source) {
  std::vector<Mention> uses;
  const auto file = parse_what_can_be(source);
  if (file->root == nullptr) return uses;
  const python::Symbols symbols(*file);
  Imports imports;
  for (const Node& node : file->nodes) {
    if (node.is(NodeKind::kAlias)) imports.emplace(python::bound_name(node), &node);
  }
  python::walk(*file->root, [&](const Node& node) {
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
  return std::string(listed_part(kTf1Names, use.path));
}

std::string tf2_sign(const Mention& use) {
  if (use.path == kNumpyMethod) return use.path;
  if (use.path == "random.set_seed") return cat("tf.", use.path);
  if (is_listed(kTf2Members, first_part(use.path))) return cat("tf.", first_part(use.path));
  return std::string(listed_part(kTf2Names, use.path));
}

/// What the sources show between them.
struct Evidence {
  void add(std::span<const Mention> uses, bool is_main) {
    const bool has_plain_api = std::ranges::any_of(
        uses, [](const Mention& use) { return use.route == Mention::Route::kPlain; });
    for (const Mention& use : uses) {
      const std::string of_tf1 = tf1_sign(use, has_plain_api);
      const std::string of_tf2 = tf2_sign(use);
      const std::string place = is_main ? cat("on line ", use.line) : "in another file";
      if (tf1.empty() && !of_tf1.empty()) tf1 = cat("uses ", of_tf1, " ", place);
      if (tf2.empty() && !of_tf2.empty()) tf2 = cat("uses ", of_tf2, " ", place);
      const bool is_plain = use.route == Mention::Route::kPlain;
      if (is_plain) plain_symbols.insert(use.path);
      if (!of_tf1.empty() && is_plain) needs_v1_api = true;
      if (!of_tf1.empty() && !is_plain) has_compatible_sign = true;
      if (use.route == Mention::Route::kCompatV1) uses_compat_v1 = true;
      const bool leaves_eager = is_listed(" disable_eager_execution disable_v2_behavior ", of_tf1);
      leaves_eager_execution = leaves_eager_execution || leaves_eager;
      // Keras and `executing_eagerly` are at home in a 1.x graph too.
      may_start_eager = may_start_eager || (leaves_eager && !use.is_in_function) ||
                        first_part(use.path) == "Graph" || use.path == kNumpyMethod ||
                        of_tf2 == "GradientTape";
    }
  }

  /// Of a program that builds graphs.
  bool was_written_for_v2() const {
    return !needs_v1_api && has_compatible_sign &&
           (leaves_eager_execution || (uses_compat_v1 && !plain_symbols.empty()));
  }

  std::string tf1;  ///< The first sign of each, as a reason.
  std::string tf2;
  std::set<std::string> plain_symbols;
  bool needs_v1_api = false;
  bool has_compatible_sign = false;  ///< Of 1.x, and reached in a way that 2.x has too.
  bool uses_compat_v1 = false;
  bool leaves_eager_execution = false;
  /// It makes its own way into a graph, or has eager code. Any other is given the default graph.
  bool may_start_eager = false;
};

}  // namespace

ModeChoice choose_mode(std::span<const std::string> sources, std::optional<Mode> wanted) {
  Evidence evidence;
  // Parsing is dear, and a project may be large. Most files have no word that could be a sign of
  // 1.x, and matter only while the rest leave something open.
  for (const bool is_likely : {true, false}) {
    for (const std::string& source : sources) {
      if (wanted == Mode::kTf2 || evidence.needs_v1_api) break;
      if (!is_likely && evidence.tf1.empty() && (wanted || !evidence.tf2.empty())) break;
      const bool is_main = &source == sources.data();
      if (is_likely ==
          (is_main || has_word_of(kTf1Names, source) || has_word_of(kTf1Members, source)))
        evidence.add(mentions_in(source), is_main);
    }
  }
  ModeChoice choice{Mode::kTf1, false, "shows no sign of either version"};
  if (wanted) {
    choice = {*wanted, false, "was chosen by the user"};
  } else if (!evidence.tf1.empty()) {
    choice = {Mode::kTf1, true, evidence.tf1};
  } else if (!evidence.tf2.empty()) {
    choice = {Mode::kTf2, true, evidence.tf2};
  }
  choice.v1_api = choice.mode == Mode::kTf1 && !evidence.was_written_for_v2();
  choice.starts_eager = choice.mode == Mode::kTf2 || (!choice.v1_api && evidence.may_start_eager);
  if (choice.mode == Mode::kTf1 && !choice.v1_api)
    choice.plain_symbols.assign(evidence.plain_symbols.begin(), evidence.plain_symbols.end());
  return choice;
}

}  // namespace graphloop::modules
