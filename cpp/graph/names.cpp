// Unique names. Every spelling has one form here: a last part that ends in `_7` is always counter 7
// of the part before it, whether TensorFlow's numbering made it or the user wrote it out.
#include "graph/names.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "graph/hash.h"

namespace graphloop::graph {
namespace {

constexpr size_t kFirstSlots = 64;
constexpr int64_t kStemOverhead = 128;
constexpr int64_t kUsedAheadBytes = 32;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

/// Without a loop or a division, since every node's size takes the length of three names or so.
uint32_t count_digits(uint32_t number) {
  static constexpr auto kPowers = std::to_array<uint32_t>(
      {1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000});
  const uint32_t estimate = static_cast<uint32_t>(std::bit_width(number)) * 77 / 256;  // log10(2)
  return estimate + (number >= kPowers[estimate] ? 1 : 0);
}

/// "mul_7" is {"mul", 7}, and "mul" or "mul_07" is itself with counter 0.
std::pair<std::string_view, uint32_t> split_counter(std::string_view part) {
  constexpr size_t kMostDigits = 9;
  size_t start = part.size();
  while (start > 0 && is_digit(part[start - 1])) --start;
  const std::string_view digits = part.substr(start);
  if (digits.empty() || digits.size() > kMostDigits || digits[0] == '0' || start < 2 ||
      part[start - 1] != '_') {
    return {part, 0};
  }
  uint32_t counter = 0;
  for (const char digit : digits) counter = (counter * 10) + static_cast<uint32_t>(digit - '0');
  return {part.substr(0, start - 1), counter};
}

/// Removes and returns what comes before the first slash.
std::string_view take_part(std::string_view& path) {
  const std::string_view part = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(part.size() + 1, path.size()));
  return part;
}

}  // namespace

Names::Names(Budget& budget)
    : families_(budget), charge_(budget, Use::kGraph), slots_(kFirstSlots) {
  families_.push_back({});
}

Name Names::unique(Name scope, std::string_view text) {
  if (text.empty() || text.back() == '/') return exact({}, text);
  // A loop asks for the same few names again and again, and they are the newest families.
  constexpr uint32_t kRecent = 4;
  if (!is_digit(text.back()) && used_ahead_.empty()) {
    for (uint32_t id = families_.size() - 1; id > 0 && id + kRecent >= families_.size(); --id) {
      const Family& family = families_[id];
      if (family.scope == scope && stems_[family.stem].text == text) {
        return {id, families_[family.leader].next++};
      }
    }
  }
  const Name name = next_free(scope, text);
  mark_used(name);
  return name;
}

Name Names::peek(Name scope, std::string_view text) {
  return text.empty() || text.back() == '/' ? exact({}, text) : next_free(scope, text);
}

Name Names::exact(Name scope, std::string_view text) {
  while (!text.empty()) {
    const auto [stem, counter] = split_counter(take_part(text));
    scope = {intern_family(scope, stem), counter};
  }
  return scope;
}

std::optional<Name> Names::find(std::string_view path) const {
  Name name;
  while (!path.empty()) {
    const auto [text, counter] = split_counter(take_part(path));
    const auto stem = stem_ids_.find(text);
    if (stem == stem_ids_.end()) return std::nullopt;
    name = {slots_[find_slot(name, stem->second)], counter};
    if (name.is_root()) return std::nullopt;
  }
  return name;
}

std::string Names::spell(Name name) const {
  std::string text(length(name), '/');
  for (; !name.is_root(); name = parent(name)) {
    const Family& family = families_[name.family];
    const std::string& stem = stems_[family.stem].text;
    text.replace(family.length - stem.size(), stem.size(), stem);
    if (name.counter == 0) continue;
    const std::string suffix = "_" + std::to_string(name.counter);
    text.replace(family.length, suffix.size(), suffix);
  }
  return text;
}

uint32_t Names::length(Name name) const {
  return families_[name.family].length + (name.counter == 0 ? 0 : 1 + count_digits(name.counter));
}

Name Names::next_free(Name scope, std::string_view text) {
  if (const size_t slash = text.rfind('/'); slash != std::string_view::npos) {
    scope = exact(scope, text.substr(0, slash));
    text.remove_prefix(slash + 1);
  }
  const auto [stem, counter] = split_counter(text);
  if (counter != 0) {
    const Name as_written{intern_family(scope, stem), counter};
    if (!is_used(as_written)) return as_written;
  }
  const uint32_t family = intern_family(scope, text);
  uint32_t& next = families_[families_[family].leader].next;
  // Counter 0 of the stem "mul_7" is the name just found to be in use.
  if (counter != 0) next = std::max(next, 1U);
  while (is_used({family, next})) ++next;
  return {family, next};
}

void Names::mark_used(Name name) {
  const uint32_t leader = families_[name.family].leader;
  if (name.counter == families_[leader].next) {
    ++families_[leader].next;
  } else {
    charge_.grow(kUsedAheadBytes);
    used_ahead_.insert(Name{leader, name.counter}.key());
  }
}

bool Names::is_used(Name name) const {
  const uint32_t leader = families_[name.family].leader;
  return name.counter < families_[leader].next ||
         (!used_ahead_.empty() && used_ahead_.contains(Name{leader, name.counter}.key()));
}

uint32_t Names::intern_stem(std::string_view text) {
  if (const auto found = stem_ids_.find(text); found != stem_ids_.end()) return found->second;
  std::string lower(text);
  for (char& c : lower) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  const uint32_t folded = lower == text ? static_cast<uint32_t>(stems_.size()) : intern_stem(lower);
  const auto id = static_cast<uint32_t>(stems_.size());
  charge_.grow(kStemOverhead + (2 * std::ssize(text)));
  stems_.push_back({std::string(text), folded});
  stem_ids_.emplace(text, id);
  return id;
}

uint32_t Names::intern_family(Name scope, std::string_view text) {
  const uint32_t stem = intern_stem(text);
  if (const uint32_t found = slots_[find_slot(scope, stem)]) return found;
  if (size_t{families_.size()} * 2 >= slots_.size()) grow_slots();

  const uint32_t id = families_.size();
  uint32_t leader = id;
  size_t slot = first_slot(scope, stem);
  for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
    const Family& other = families_[slots_[slot]];
    if (other.scope == scope && stems_[other.stem].folded == stems_[stem].folded) {
      leader = other.leader;
    }
  }
  const uint32_t prefix = scope.is_root() ? 0 : length(scope) + 1;
  families_.push_back({scope, stem, leader, 0, prefix + static_cast<uint32_t>(text.size())});
  slots_[slot] = id;
  return id;
}

size_t Names::first_slot(Name scope, uint32_t stem) const {
  return static_cast<size_t>(mix(mix(0, scope.key()), stems_[stem].folded)) & (slots_.size() - 1);
}

/// The slot that holds this family, or else the empty one where the search for it ends.
size_t Names::find_slot(Name scope, uint32_t stem) const {
  size_t slot = first_slot(scope, stem);
  for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
    const Family& family = families_[slots_[slot]];
    if (family.scope == scope && family.stem == stem) break;
  }
  return slot;
}

void Names::grow_slots() {
  charge_.grow(std::ssize(slots_) * int64_t{sizeof(uint32_t)});
  slots_.assign(slots_.size() * 2, 0);
  for (uint32_t id = 1; id < families_.size(); ++id) {
    size_t slot = first_slot(families_[id].scope, families_[id].stem);
    while (slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = id;
  }
}

bool is_valid_name(std::string_view text, bool nested) {
  const auto starts = [](char c) {
    return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '.';
  };
  if (!nested && (text.empty() || !starts(text[0]))) return false;
  return std::all_of(text.begin(), text.end(), [&](char c) {
    return starts(c) || std::string_view("_\\/>-").find(c) != std::string_view::npos;
  });
}

}  // namespace graphloop::graph
