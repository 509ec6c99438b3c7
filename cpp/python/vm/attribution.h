// The tables behind Origin. A site is an interned stack of user frames, and a turn one iteration of
// one run of a loop. Both are made only when `Vm::origin` asks, and consecutive turns share one
// record, so a flat loop of a million turns costs no memory here.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/budget.h"
#include "base/origin.h"
#include "python/object/exception.h"

namespace graphloop::python {

struct Site {
  SiteId caller = 0;  // The next user frame out, at its call; 0 for the outermost.
  Place place;        // The very expression: a kCall, kBinary, kSubscript, kAugAssign...
};

struct Turn {
  TurnId outer = 0;   // The turn of the enclosing loop, in this frame or a caller; or 0.
  SiteId loop = 0;    // Its place is the kFor, kWhile or kCompFor; its callers lead there.
  int64_t entry = 0;  // Tells one run of the loop from another: grows each time any is entered.
  int64_t index = 0;  // From 0. A `while` test belongs to the turn that it would begin.
};

class Attribution {
 public:
  explicit Attribution(Budget& budget);

  // An id of 0 describes nothing. Each turn below the count is valid.
  const Site& site(SiteId id) const { return sites_[id]; }
  Turn turn(TurnId id) const;
  size_t turn_count() const { return next_turn_; }

  // Both are outermost first.
  std::vector<Place> stack(SiteId id) const;
  std::vector<Turn> turns(TurnId id) const;
  // Of the innermost frame.
  Location location(SiteId id) const;

  SiteId intern(SiteId caller, const Place& place);
  TurnId add(const Turn& turn);

 private:
  // Turns with consecutive ids and indices.
  struct TurnRun {
    TurnId first_id;
    Turn first;
  };
  struct SiteKey {
    SiteId caller;
    const Node* node;
    bool operator==(const SiteKey&) const = default;
  };
  struct SiteKeyHash {
    size_t operator()(const SiteKey& key) const {
      return std::hash<const Node*>()(key.node) * 31 + key.caller;
    }
  };

  std::vector<Site> sites_;
  std::unordered_map<SiteKey, SiteId, SiteKeyHash> site_ids_;
  std::vector<TurnRun> runs_;
  TurnId next_turn_ = 1;
  Charge charge_;
};

}  // namespace graphloop::python
