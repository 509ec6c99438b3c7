// What the two halves of Values share.
#pragma once

#include "advice/facts/values.h"

namespace graphloop::advice {

// Fields of the heap that no attribute can be called.
inline const std::string kEveryItem = "[]";
inline const std::string kAnyKey = "[?]";
inline const std::string kKeys = "[keys]";
inline const std::string kResult = "()";
inline constexpr Roles kInherited = kTensorFlow | kNumPy | kGivesArray | kActs | kSharesVariable;

template <class Map>
const typename Map::mapped_type& or_empty(const Map& map, const typename Map::key_type& key) {
  static const typename Map::mapped_type empty{};
  const auto found = map.find(key);
  return found == map.end() ? empty : found->second;
}

inline void merge(Sources& sources, const Sources& more) {
  for (const Source& source : more) add_once(sources, source);
}

inline bool is_decorated(const Node& function, std::string_view name) {
  return std::ranges::any_of(Definition(function).decorators,
                             [&](const Node* decorator) { return is_name(*decorator, name); });
}

template <class T>
void Values::grow(std::vector<T>& list, const std::vector<T>& more) {
  for (const T& item : std::vector<T>(more)) {
    if (contains(list, item)) continue;
    list.push_back(item);
    changed_ = true;
  }
}

}  // namespace graphloop::advice
