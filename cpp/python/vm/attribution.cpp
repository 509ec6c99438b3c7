// Interns sites and numbers turns.
#include "python/vm/attribution.h"

#include <algorithm>
#include <limits>

#include "base/error.h"

namespace graphloop::python {

Attribution::Attribution(Budget& budget) : sites_(1), charge_(budget, Use::kObjects) {}

Turn Attribution::turn(TurnId id) const {
  if (id == 0) return {};
  const TurnRun& run = std::upper_bound(
      runs_.begin(), runs_.end(), id,
      [](TurnId wanted, const TurnRun& candidate) { return wanted < candidate.first_id; })[-1];
  Turn turn = run.first;
  turn.index += id - run.first_id;
  return turn;
}

std::vector<Place> Attribution::stack(SiteId id) const {
  std::vector<Place> places;
  for (; id != 0; id = sites_[id].caller) places.push_back(sites_[id].place);
  std::reverse(places.begin(), places.end());
  return places;
}

std::vector<Turn> Attribution::turns(TurnId id) const {
  std::vector<Turn> nest;
  for (; id != 0; id = nest.back().outer) nest.push_back(turn(id));
  std::reverse(nest.begin(), nest.end());
  return nest;
}

Location Attribution::location(SiteId id) const { return sites_[id].place.location(); }

SiteId Attribution::intern(SiteId caller, const Place& place) {
  constexpr int64_t kBytesPerSite = 80;  // With its entry in the map.
  const SiteKey key{caller, place.node};
  if (const auto found = site_ids_.find(key); found != site_ids_.end()) return found->second;
  charge_.grow(kBytesPerSite);
  sites_.push_back({caller, place});
  return site_ids_[key] = static_cast<SiteId>(sites_.size() - 1);
}

TurnId Attribution::add(const Turn& turn) {
  if (next_turn_ == std::numeric_limits<TurnId>::max()) {
    throw LimitError("nodes", "the program made nodes on more than four billion loop turns");
  }
  const TurnRun* last = runs_.empty() ? nullptr : &runs_.back();
  const bool continues = last != nullptr && last->first.entry == turn.entry &&
                         last->first.outer == turn.outer && last->first.loop == turn.loop &&
                         last->first.index + (next_turn_ - last->first_id) == turn.index;
  if (!continues) {
    charge_.grow(sizeof(TurnRun));
    runs_.push_back({next_turn_, turn});
  }
  return next_turn_++;
}

}  // namespace graphloop::python
