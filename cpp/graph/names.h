// Node names and name scopes, made unique as TensorFlow makes them. A name is a family and a
// counter, so a million nodes called `mul_1` to `mul_999999` store no text of their own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "graph/column.h"

namespace graphloop::graph {

/// A whole path, such as `layer/mul_7/y`, in one graph. The default is the root scope.
struct Name {
  uint32_t family = 0;
  uint32_t counter = 0;

  bool is_root() const { return family == 0; }
  uint64_t key() const { return (uint64_t{family} << 32U) | counter; }
  bool operator==(const Name&) const = default;
};

class Names {
 public:
  explicit Names(Budget& budget);

  /// TensorFlow's `unique_name`: `scope/text`, with the first of `_1`, `_2`... that makes it new
  /// without regard to case. Marks it as used. `text` may hold slashes. Text that ends in a slash
  /// is a whole path, taken as it stands; empty text is the root.
  Name unique(Name scope, std::string_view text);

  /// What `unique` would give, without marking it.
  Name peek(Name scope, std::string_view text);

  /// `scope/text` as it stands, used or not.
  Name exact(Name scope, std::string_view text);

  /// The name with this spelling, if the table can express it. It may name no node.
  std::optional<Name> find(std::string_view path) const;

  /// Without a trailing slash; empty for the root.
  std::string spell(Name name) const;

  /// `spell(name).size()`, in constant time.
  uint32_t length(Name name) const;

  Name parent(Name name) const { return families_[name.family].scope; }

 private:
  /// The names `scope/stem`, `scope/stem_1` and so on.
  struct Family {
    Name scope;
    uint32_t stem;
    uint32_t leader;  ///< The first family that differs at most in case, which counts for all.
    uint32_t next;    ///< Every lower counter is in use.
    uint32_t length;
  };

  struct Stem {
    std::string text;
    uint32_t folded;  ///< The stem in lower case.
  };

  struct TextHash {
    using is_transparent = void;
    size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
  };

  Name next_free(Name scope, std::string_view text);
  void mark_used(Name name);
  bool is_used(Name name) const;
  uint32_t intern_stem(std::string_view text);
  uint32_t intern_family(Name scope, std::string_view text);
  size_t first_slot(Name scope, uint32_t stem) const;
  size_t find_slot(Name scope, uint32_t stem) const;
  void grow_slots();

  Column<Family> families_;
  Charge charge_;
  std::vector<uint32_t> slots_;  ///< Families by scope and folded stem, in open addressing.
  std::vector<Stem> stems_;
  std::unordered_map<std::string, uint32_t, TextHash, std::equal_to<>> stem_ids_;
  std::unordered_set<uint64_t> used_ahead_;  ///< Used names at or past their leader's `next`.
};

/// Whether TensorFlow accepts this as the name of an op or, if `nested`, of a scope within a scope.
bool is_valid_name(std::string_view text, bool nested);

}  // namespace graphloop::graph
