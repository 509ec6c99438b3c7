// Feeds a slice's placeholders, at the runs that need them.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/slice.h"
#include "base/text.h"

namespace graphloop::advice {

const Slice::FeedSet& Slice::feeds_needed(const Node& node) {
  const auto [entry, is_new] = needed_.try_emplace(&node);
  if (!is_new) return entry->second;
  FeedSet needed;
  const auto add_from = [&](const Node& earlier) {
    const FeedSet& more = feeds_needed(earlier);
    needed.insert(more.begin(), more.end());
  };
  // What an iterator reads is needed by its initializer only.
  if (has_any(node, makes_one_shot_iterator)) return entry->second;
  for (size_t i = 0; i < feeds_.size(); ++i) {
    if (within(*feeds_[i].value, node)) needed.insert(i);
  }
  // What a variable starts from is needed by its initializer only.
  if (has_any(node, initializes_variables)) {
    for (const Node* call : find_all(region_, makes_variable)) add_from(*call);
  }
  const Nodes appends = find_all(region_, is_append);
  for (const Node* variable : variables_read(node)) {
    const Binding* binding = bindings_.reaching(*variable);
    if (binding == nullptr || binding->statement == nullptr || is_update(binding->statement) ||
        profile_.runs_in(*binding->statement) ||
        (stays(*variable) && unit_of(*variable) != nullptr)) {
      continue;
    }
    const bool is_tf_variable =
        binding->statement->is(NodeKind::kAssign) && makes_variable(binding->statement->last());
    if (is_tf_variable && variable->parent->text != "initializer") continue;
    const Unit* unit = unit_of(*binding->target);
    add_from(unit != nullptr ? *unit->node : *binding->statement);
    for (const Binding* other :
         unit == nullptr ? bindings_.of(binding->name) : std::vector<const Binding*>{}) {
      // Which of its branches gave the value is known only when the program runs.
      const Node* statement = other->statement;
      if (statement != nullptr && other->from < binding->from && reuses_its_name(*statement) &&
          !within(*variable, *binding->statement->parent)) {
        add_from(*statement);
      }
    }
    for (const Node* append : appends) {
      if (append->end > variable->begin) break;
      if (python::path_of(*receiver((*append)[0])) == binding->name) add_from(*append);
    }
  }
  return entry->second = std::move(needed);
}

/// Returns the runs to feed, once each value is sure to be at hand there.
Nodes Slice::plan_feeds() {
  Nodes runs = find_all(region_, [&](const Node& node) {
    return profile_.runs_at(node) || fetches_of(profile_, node) != nullptr;
  });
  std::erase_if(runs, [&](const Node* run) {
    const Node* fetches = fetches_of(profile_, *run);
    if (fetches != nullptr || feeds_needed(*run).empty()) return fetches == nullptr;
    throw Unfixable{cat("the call on line ", run->line, " runs these ops and takes no feed")};
  });
  for (size_t i = 0; i < feeds_.size(); ++i) {
    Nodes users;
    for (const Node* run : runs) {
      if (feeds_needed(*fetches_of(profile_, *run)).contains(i)) users.push_back(run);
    }
    if (!fed_in_place_.contains(i)) keep_value(feeds_[i], users);
  }
  return runs;
}

void Slice::feed_runs(const Nodes& runs) {
  // One run may be in another's feed, and must be edited first.
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const std::vector<std::string> fed = entries(feeds_needed(*fetches_of(profile_, **run)));
    if (!fed.empty()) add_feeds(profile_, patch_, **run, fed);
  }
}

/// A new one-shot iterator starts from the beginning. One that is made once has to be told to.
void Slice::restart_iterator(const Node& maker, const Home& home, Moved& moved) {
  const Nodes runs = find_all(region_, [&](const Node& node) {
    return node.end >= maker.end && node.is(NodeKind::kCall) &&
           fetches_of(profile_, node) != nullptr;
  });
  const Node* session = runs.empty() ? nullptr : session_of(profile_, *runs[0]);
  if (session == nullptr) throw Unfixable{"no session is at hand to start the iterator again"};
  const FeedSet feeds = feeds_needed(maker.size() > 1 ? maker.last() : *receiver(maker));
  fed_in_place_.insert(feeds.begin(), feeds.end());

  patch_.replace(maker[0], patch_.text(*receiver(maker)) + ".make_initializable_iterator");
  const Node& statement = statement_of(maker);
  std::string iterator;
  if (maker.parent == &statement && statement.is(NodeKind::kAssign)) {
    iterator = patch_.text(statement[0]);
  } else {
    iterator = home.prefix + patch_.fresh_name("iterator");
    units_[unit_of(maker) - units_.data()].prelude +=
        cat(iterator, " = ", patch_.moved_text(maker), "\n");
    patch_.replace(maker, iterator);
    moved.exports.push_back(iterator);
  }
  const Binding* opened = is_variable(*session) ? bindings_.reaching(*session) : nullptr;
  const std::string code =
      run_code(patch_.text(*session), iterator + ".initializer", entries(feeds));
  if (opened == nullptr || opened->from <= maker.begin) {
    units_[unit_of(maker) - units_.data()].residue += code;
  } else {
    insert_in_session(patch_, *opened->statement, code);
  }
}

/// A value is written out at its runs if that gives the same; else it is computed where it was.
void Slice::keep_value(Feed& feed, const Nodes& runs) {
  const Node& value = *feed.value;
  if (runs.empty()) {
    // Ops that nothing uses need no feed. Any other use would meet an empty placeholder.
    const size_t index = &feed - feeds_.data();
    const Nodes reads = variables_read(region_.is(NodeKind::kFunction) ? region_[1] : region_);
    const bool is_used = std::any_of(reads.begin(), reads.end(), [&](const Node* read) {
      return stays(*read) && !within(*read, value) && feeds_needed(*read).contains(index);
    });
    if (!is_used && unit_of(value)->node->is_statement()) return;
    throw Unfixable{cat("what line ", value.line, " builds is not run in the same turn")};
  }
  const Node& last_run = statement_of(*runs.back());
  const auto lies_between = [&](uint32_t position) {
    return position > value.end && position <= last_run.begin;
  };
  bool moves_freely = true;
  for (const Node* variable : variables_read(value)) {
    for (const Binding* binding : bindings_.of(python::path_of(*variable))) {
      moves_freely &= is_moved(binding) || !lies_between(binding->from);
    }
  }
  if (has_kind(value, {NodeKind::kCall})) {
    const Nodes calls = nodes_of_kind(region_, NodeKind::kCall);
    moves_freely &= runs.size() == 1 && last_run.parent == statement_of(value).parent &&
                    std::none_of(calls.begin(), calls.end(), [&](const Node* call) {
                      return lies_between(call->end) && unit_of(*call) == nullptr;
                    });
  }
  if (moves_freely) return;
  const std::string name = patch_.fresh_name(noun_for(value) + "_now");
  units_[unit_of(value) - units_.data()].residue += cat(name, " = ", feed.text, "\n");
  feed.text = name;
}

std::vector<std::string> Slice::entries(const FeedSet& feeds) const {
  std::vector<std::string> found;
  for (const size_t i : feeds) {
    std::string entry = feeds_[i].partner == nullptr
                            ? cat(feeds_[i].name, ": ", feeds_[i].text)
                            : cat("**dict(zip(", feeds_[i].name, ", ", feeds_[i].text, "))");
    add_once(found, entry);
  }
  return found;
}

}  // namespace graphloop::advice
