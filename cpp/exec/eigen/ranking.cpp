// A whole row is sorted by introsort, and the greatest few are picked with a heap.
#include "exec/eigen/ranking.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace graphloop::exec {
namespace {

using Positions = std::span<int64_t>;

/// Runs this short are left for the final insertion sort.
constexpr size_t kLongestUnsortedRun = 16;

class Ranking {
 public:
  Ranking(std::span<const double> row, bool breaks_ties) : row_(row), breaks_ties_(breaks_ties) {}

  void sort(Positions order) const {
    partition(order, 2 * (static_cast<int>(std::bit_width(order.size())) - 1));
    for (size_t i = 1; i < order.size(); ++i) {
      const int64_t moved = order[i];
      const bool leads = i < kLongestUnsortedRun && precedes(moved, order[0]);
      size_t place = i;
      for (; place > 0 && (leads || precedes(moved, order[place - 1])); --place) {
        order[place] = order[place - 1];
      }
      order[place] = moved;
    }
    // Each run of equal neighbours is then put in the order of its positions.
    const Ranking by_position(row_, true);
    for (auto run = order.begin(); run != order.end();) {
      const auto end = std::find_if(run + 1, order.end(),
                                    [&](int64_t other) { return row_[other] != row_[*run]; });
      by_position.make_heap({run, end});
      by_position.sort_heap({run, end});
      run = end;
    }
  }

  /// Leaves the `k` greatest at the front.
  void select(Positions order, size_t k) const {
    const Positions heap = order.first(k);
    make_heap(order.first(k + 1));
    pop(order.first(k + 1));
    for (const int64_t next : order.subspan(k + 1)) {
      if (!precedes(next, heap[0])) continue;
      pop(heap);
      rise(heap, k - 1, 0, next);
    }
    sort_heap(heap);
  }

 private:
  bool precedes(int64_t a, int64_t b) const {
    return row_[a] > row_[b] || (breaks_ties_ && !(row_[a] < row_[b]) && a < b);
  }

  int64_t& median(int64_t& a, int64_t& b, int64_t& c) const {
    if (precedes(a, b)) return precedes(b, c) ? b : precedes(a, c) ? c : a;
    return precedes(a, c) ? a : precedes(b, c) ? c : b;
  }

  void partition(Positions order, int depth) const {
    while (order.size() > kLongestUnsortedRun) {
      if (depth-- == 0) {
        make_heap(order);
        return sort_heap(order);
      }
      std::swap(order[0], median(order[1], order[order.size() / 2], order.back()));
      size_t low = 1;
      for (size_t high = order.size() - 1;; std::swap(order[low++], order[high--])) {
        while (low + 1 < order.size() && precedes(order[low], order[0])) ++low;
        while (precedes(order[0], order[high])) --high;
        if (low >= high) break;
      }
      partition(order.subspan(low), depth);
      order = order.first(low);
    }
  }

  void rise(Positions heap, size_t hole, size_t top, int64_t moved) const {
    for (; hole > top && precedes(heap[(hole - 1) / 2], moved); hole = (hole - 1) / 2) {
      heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = moved;
  }

  /// The hole goes all the way down, and `moved` rises from there.
  void sink(Positions heap, size_t top, int64_t moved) const {
    size_t hole = top;
    for (size_t child = 2 * hole + 1; child < heap.size(); child = 2 * hole + 1) {
      if (child + 1 < heap.size() && !precedes(heap[child + 1], heap[child])) ++child;
      heap[hole] = heap[child];
      hole = child;
    }
    rise(heap, hole, top, moved);
  }

  void make_heap(Positions heap) const {
    for (size_t parent = heap.size() / 2; parent-- > 0;) sink(heap, parent, heap[parent]);
  }

  void pop(Positions heap) const {
    if (heap.size() > 1) sink(heap.first(heap.size() - 1), 0, std::exchange(heap.back(), heap[0]));
  }

  void sort_heap(Positions heap) const {
    for (size_t size = heap.size(); size > 1; --size) pop(heap.first(size));
  }

  std::span<const double> row_;
  bool breaks_ties_;
};

}  // namespace

std::vector<int64_t> rank_among_nans(std::span<const double> row, int64_t k) {
  if (k == 1) {
    double greatest = -HUGE_VAL;
    for (const double value : row) greatest = value > greatest ? value : greatest;
    const auto found = std::ranges::find(row, greatest);
    return {found == row.end() ? 0 : found - row.begin()};
  }
  std::vector<int64_t> order(row.size());
  std::iota(order.begin(), order.end(), 0);
  if (k == std::ssize(row)) {
    Ranking(row, false).sort(order);
  } else {
    Ranking(row, true).select(order, static_cast<size_t>(k));
  }
  order.resize(static_cast<size_t>(k));
  return order;
}

}  // namespace graphloop::exec
