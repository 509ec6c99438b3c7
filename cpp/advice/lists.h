// For the short lists that advice keeps. Sets and std::sort would make far more machine code.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace graphloop::advice {

template <class T>
bool contains(const std::vector<T>& list, const std::type_identity_t<T>& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

template <class T>
void add_once(std::vector<T>& list, const std::type_identity_t<T>& item) {
  if (!contains(list, item)) list.push_back(item);
}

/// Stable, and quadratic.
template <class T, class Key>
void sort_by(std::vector<T>& list, Key key) {
  for (size_t next = 1; next < list.size(); ++next) {
    for (size_t i = next; i > 0 && key(list[i]) < key(list[i - 1]); --i)
      std::swap(list[i], list[i - 1]);
  }
}

}  // namespace graphloop::advice
