// The stack of kinds, and the runs that are folded off it.
#include "saved/repeats.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace graphloop::saved {
namespace {

constexpr uint64_t kHashBase = 0x9E3779B97F4A7C15U;
/// A turn has some kind that occurs in it less often than this, and is found at that kind.
constexpr int kPeriodsTried = 32;
/// These two bound the memory. The first is twice the longest turn that can be found.
constexpr size_t kTallestStack = 400'000;
constexpr size_t kMostRuns = 100'000;

bool is_notable(const Run& run) {
  return run.turns >= 8 || (run.turns >= 3 && run.amount().nodes >= 200);
}

}  // namespace

void Conduct::add(const Conduct& other) {
  does |= other.does;
  depth = std::max(depth, other.depth);
  input = std::min(input, other.input);
  variable = std::min(variable, other.variable);
  bundle = std::min(bundle, other.bundle);
  touch = std::min(touch, other.touch);
  variable_touch = std::min(variable_touch, other.variable_touch);
}

void Repeats::add(const Kinds& kinds, uint32_t kind, const Conduct& conduct, const Mark& before,
                  const Mark& after) {
  if (stack_.size() == kTallestStack) restart(is_in_function_);
  if (kind >= height_of_kind_.size()) {
    height_of_kind_.resize(kind + 1);
    count_of_kind_.resize(kind + 1);
  }
  const uint64_t below = stack_.empty() ? 0 : stack_.back().hash;
  const uint64_t own = kinds[kind].hash ^ (kinds[kind].hash >> 29U);
  stack_.push_back({kind, height_of_kind_[kind], count_of_kind_[kind]++, (below * kHashBase) + own,
                    before, conduct});
  height_of_kind_[kind] = static_cast<uint32_t>(stack_.size());
  if (powers_.size() <= stack_.size()) powers_.push_back(powers_.back() * kHashBase);
  if (const uint32_t period = repeated_period()) fold(kinds, period, after);
}

uint32_t Repeats::repeated_period() const {
  const auto top = static_cast<uint32_t>(stack_.size());
  const auto hash_at = [&](uint32_t height) { return height == 0 ? 0 : stack_[height - 1].hash; };
  uint32_t middle = stack_.back().previous;
  for (int tried = 0; tried < kPeriodsTried && 2 * middle >= top; ++tried) {
    const uint32_t period = top - middle;
    if (hash_at(top) - hash_at(middle) ==
        (hash_at(middle) - hash_at(middle - period)) * powers_[period]) {
      return period;
    }
    middle = stack_[middle - 1].previous;
  }
  return 0;
}

Repeats::Open Repeats::start_run(const Kinds& kinds, uint32_t period, const Mark& end) const {
  const std::span<const Item> second = std::span(stack_).last(period);
  const std::span<const Item> first = std::span(stack_).last(2 * size_t{period}).first(period);
  Open open{static_cast<uint32_t>(stack_.size()) - period, period};
  for (const Item& item : first) open.depth = std::max(open.depth, item.conduct.depth);
  // A layer is known by what it computes, and not by how its variables are set.
  const bool is_layer = std::ranges::any_of(
      second, [&](const Item& item) { return (kinds[item.kind].does & kIsVariable) != 0; });
  const auto rank = [&](const Item& item) {
    const uint32_t does = kinds[item.kind].does & ~(is_layer ? kChangesState : 0U);
    return std::tuple(does & kSaves, does & kTrains, does & kChangesState, does & kComputes,
                      item.conduct.depth, kinds[item.kind].hash);
  };
  Run& run = open.run;
  run.lead = std::ranges::max_element(second, {}, rank)->kind;
  const auto first_lead = [&](std::span<const Item> turn) {
    const auto found = std::ranges::find(turn, run.lead, &Item::kind);
    return found == turn.end() ? 0 : found->ordinal;
  };
  open.leads_before = first_lead(first);
  run.is_in_function = is_in_function_;
  run.first = first.front().start;
  const Mark& middle = second.front().start;
  run.second_turn = middle.next;
  // If the first turn went as the end of a longer one, it is taken to be as large as the second.
  const auto ends_longer_turn = [&](const Open& outer) {
    return outer.height > open.height - period && outer.period > period;
  };
  if (!open_.empty() && ends_longer_turn(open_.back()) &&
      middle.next - run.first.next > end.next - middle.next) {
    const uint32_t in_second = count_of_kind_[run.lead] - first_lead(second);
    open.leads_before =
        first_lead(second) - std::min(first_lead(second) - open.leads_before, in_second);
    run.first = {(2 * middle.next) - end.next,
                 std::max(run.first.bytes, (2 * middle.bytes) - end.bytes),
                 std::max(run.first.names, (2 * middle.names) - end.names)};
  }
  return open;
}

void Repeats::fold(const Kinds& kinds, uint32_t period, const Mark& end) {
  const uint32_t height = static_cast<uint32_t>(stack_.size()) - period;
  const auto is_within = [&](const Open& open) {
    return open.height > height || (open.height == height && open.period < period);
  };
  while (!open_.empty() && is_within(open_.back())) close_run();
  if (open_.empty() || open_.back().height != height || open_.back().period != period)
    open_.push_back(start_run(kinds, period, end));

  Run& run = open_.back().run;
  run.last_turn = stack_[height].start.next;
  Conduct turn;
  for (; stack_.size() > height; pop()) turn.add(stack_.back().conduct);
  stack_.back().conduct.add(turn);

  const NodeNumber first = run.first.next;
  ++run.turns;
  run.does |= turn.does;
  run.deeper += turn.depth > std::exchange(open_.back().depth, turn.depth) ? 1 : 0;
  run.read_outside += turn.input < first ? 1 : 0;
  run.read_new += turn.touch < first ? 1 : 0;
  run.read_variable += turn.variable < first ? 1 : 0;
  run.read_new_variable += turn.variable_touch < first ? 1 : 0;
  run.read_bundle += turn.bundle < first ? 1 : 0;
  // The runs around it that end at the same item grow with it.
  for (auto open = open_.rbegin(); open != open_.rend() && open->height == height; ++open) {
    open->run.end = end;
    open->run.leads = count_of_kind_[open->run.lead] - open->leads_before;
  }
}

void Repeats::pop() {
  height_of_kind_[stack_.back().kind] = stack_.back().previous;
  stack_.pop_back();
}

void Repeats::close_run() {
  const auto is_small = [&](const Run& run) { return run.amount().nodes < least_nodes_; };
  const Run& run = open_.back().run;
  if (is_notable(run) && !is_small(run)) runs_.push_back(run);
  open_.pop_back();
  // Where there are so many, those that hold them tell the story.
  while (runs_.size() >= kMostRuns) {
    least_nodes_ = std::max<int64_t>(16, 2 * least_nodes_);
    std::erase_if(runs_, is_small);
  }
}

void Repeats::restart(bool is_in_function) {
  while (!open_.empty()) close_run();
  while (!stack_.empty()) pop();
  is_in_function_ = is_in_function;
}

}  // namespace graphloop::saved
