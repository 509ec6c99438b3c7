// Feeds a slice's placeholders, at the runs that need them.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/slice.h"

namespace graphloop::advice {

const Slice::FeedSet& Slice::feeds_needed(const Node& node) {
  const auto [entry, is_new] = needed_.try_emplace(&node);
  if (!is_new) return entry->second;
  FeedSet needed;
  const auto add_from = [&](const Node& earlier) {
    const FeedSet& more = feeds_needed(earlier);
    needed.insert(more.begin(), more.end());
  };
  const auto makes_variable = [&](const Node& call) {
    return Call::matches(call) && facts_.has(call, kMakesVariable | kSharesVariable);
  };
  // What an iterator reads is needed by its initializer only.
  if (has_any(node, [&](const Node& part) { return one_shot_dataset(facts_, part) != nullptr; }))
    return entry->second;
  for (size_t i = 0; i < feeds_.size(); ++i) {
    if (within(*feeds_[i].value, node)) needed.insert(i);
  }
  // What a variable starts from is needed by its initializer only.
  if (has_any(node, [&](const Node& part) { return facts_.has(part, kInitializes); })) {
    for (const Unit& unit : units_) {
      if (facts_.effects.find(*unit.node, kMakesVariable | kSharesVariable) != nullptr &&
          !within(node, *unit.node))
        add_from(*unit.node);
    }
  }
  for (const Node* variable : variables_read(node)) {
    if (stays(*variable) && unit_of(*variable) != nullptr) continue;
    for (const Node* definition : reaching(*variable).definitions) {
      const Node& statement = statement_of(*definition);
      if (definition->is(NodeKind::kParameter) || is_update(statement) ||
          (facts_.types.leaves(*variable) & (is::kTensor | is::kObject | is::kUnknown)) == 0 ||
          (Assignment::matches(statement) && makes_variable(statement.last()) &&
           facts_.calls(statement.last(), {"tf.Variable", "tf.get_variable"}))) {
        continue;
      }
      const Unit* unit = unit_of(*definition);
      add_from(unit != nullptr           ? *unit->node
               : For::matches(statement) ? For(statement).iterable
                                         : statement);
    }
    for (const Node* statement : nodes_of_kind(code_, NodeKind::kExpression)) {
      const auto append = appended_by(facts_, *statement);
      if (append && statement->end <= variable->begin && same_code(*append->first, *variable) &&
          unit_of(*statement) != nullptr)
        add_from(*statement);
    }
  }
  return entry->second = std::move(needed);
}

/// What is built on a placeholder can go only to the runs of this turn, which will feed it.
void Slice::check_uses() {
  const auto is_fed_use = [&](const Node& use) {
    for (const Node* at = &use; !at->is_statement(); at = at->parent) {
      if (at->parent->is_expression() && fetches_of(draft_, user_of(*at)) == at) return true;
      const bool is_helper = Call::matches(*at->parent) &&
                             facts_.effects.find(*at->parent, kRuns) != nullptr &&
                             fetches_of(draft_, *at->parent) == nullptr;
      if (is_helper) return false;
      if (is_callee(*at) && fetches_of(draft_, *at->parent) != nullptr) return true;
    }
    const Node& statement = statement_of(use);
    if (!Assignment::matches(statement) || !Assignment(statement).target.is(NodeKind::kName))
      return false;
    return std::ranges::all_of(
        facts_.reads_of(Assignment(statement).target, statement),
        [&](const Node* read) { return within(*read, code_) && !reaching(*read).from_before; });
  };
  for (const Node* read : variables_read(code_)) {
    if (unit_of(*read) == nullptr && !feeds_needed(*read).empty() && !is_fed_use(*read))
      draft_.refuse(*read, "takes ", draft_.quote(*read), " where no feed could follow it");
  }
  for (const Unit& unit : units_) {
    if (feeds_needed(*unit.node).empty()) continue;
    if (unit.node->is_expression() && !is_fed_use(*unit.node))
      draft_.refuse(*unit.node, "builds what is not run in the same turn");
    for (const Node* target : find_all(*unit.node, [](const Node& node) {
           return node.is_expression() && is_variable(node) && is_target(node);
         })) {
      const Node* value = statement_of(*target).children.back();
      if (!is_moved(*target) ||
          (value != nullptr && facts_.calls(*value, {"tf.Variable", "tf.get_variable"})))
        continue;
      Nodes outside = target->is(NodeKind::kName) ? facts_.reads_of(*target, *unit.node)
                                                  : facts_.values.expressions();
      std::erase_if(outside, [&](const Node* read) {
        return within(*read, code_) || read->kind != target->kind || read->text != target->text ||
               !is_read(*read);
      });
      if (!outside.empty())
        draft_.refuse(*outside[0], "uses ", draft_.quote(*outside[0]),
                      " later, where no feed could follow it");
    }
    // An initializer of all variables would also need the feeds of those that were built before.
    const bool is_built_again =
        options_.is_cached ? !inputs_.empty()
                           : !options_.leaves_scope && facts_.effects.is_reentered(region_);
    if (is_built_again &&
        facts_.effects.find(*unit.node, kMakesVariable | kSharesVariable) != nullptr)
      draft_.refuse(
          *unit.node,
          "starts a variable from data, and later initializers would have no feed for it");
    for (const Node* initializer : facts_.effects.find(*unit.node, kCollects) != nullptr
                                       ? facts_.effects.everywhere(kReadsCollections)
                                       : Nodes{}) {
      if (!within(*initializer, code_) && facts_.effects.may_follow(*builders_[0], *initializer))
        draft_.refuse(*initializer, "may run what ", draft_.where(*unit.node),
                      " builds, and would have no feed for it");
    }
  }
}

/// Returns the runs to feed, once each value is sure to be at hand there.
Nodes Slice::plan_feeds() {
  const Nodes runs =
      find_all(code_, [&](const Node& node) { return fetches_of(draft_, node) != nullptr; });
  for (size_t i = 0; i < feeds_.size(); ++i) {
    Nodes users;
    for (const Node* run : runs) {
      if (feeds_needed(*fetches_of(draft_, *run)).contains(i)) users.push_back(run);
    }
    if (!fed_in_place_.contains(i)) keep_value(feeds_[i], users);
  }
  return runs;
}

void Slice::feed_runs(const Nodes& runs) {
  // One run may be in another's feed, and must be edited first.
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const std::vector<std::string> fed = entries(feeds_needed(*fetches_of(draft_, **run)));
    if (!fed.empty()) add_feeds(draft_, **run, fed);
  }
}

/// A new one-shot iterator starts from the beginning. One that is made once has to be told to.
void Slice::restart_iterator(const Node& maker, const Home& home, Moved& moved) {
  const Nodes runs = find_all(code_, [&](const Node& node) {
    return node.end >= maker.end && fetches_of(draft_, node) != nullptr;
  });
  const Node* session = runs.empty() ? nullptr : session_of(draft_, *runs[0]);
  if (session == nullptr || !is_variable(*session) ||
      std::ranges::any_of(runs, [&](const Node* run) {
        return session_of(draft_, *run) == nullptr ||
               !same_code(*session_of(draft_, *run), *session) ||
               reaching(*session_of(draft_, *run)).definitions != reaching(*session).definitions;
      })) {
    draft_.refuse(maker,
                  "makes a one-shot iterator, and no one session is at hand to start it again");
  }
  const FeedSet feeds = feeds_needed(*one_shot_dataset(facts_, maker));
  fed_in_place_.insert(feeds.begin(), feeds.end());

  make_initializable(patch_, maker);
  Unit& unit = units_[unit_of(maker) - units_.data()];
  const Node& statement = statement_of(maker);
  std::string iterator;
  if (maker.parent == &statement && statement.is(NodeKind::kAssign)) {
    iterator = patch_.text(Assignment(statement).target);
  } else {
    iterator = home.prefix + patch_.fresh_name("iterator");
    unit.prelude += cat(iterator, " = ", patch_.moved_text(maker), "\n");
    patch_.replace(maker, iterator);
    moved.exports.push_back(iterator);
  }
  const Node* opened = reaching(*session).sole();
  const bool opens_later = opened != nullptr && opened->begin > maker.begin;
  for (const size_t i : feeds) keep_value(feeds_[i], {opens_later ? opened : &maker});
  const std::string code =
      run_code(patch_, patch_.text(*session), iterator + ".initializer", entries(feeds));
  if (opens_later) return insert_in_session(patch_, statement_of(*opened), code);
  unit.residue += code;
}

/// A value is written out at its runs if that gives the same; else it is computed where it was.
void Slice::keep_value(Feed& feed, const Nodes& runs) {
  const Node& value = *feed.value;
  const Node& statement = statement_of(value);
  const bool acts = !facts_.effects.of(value).empty();
  // A placeholder that is fetched gives back the very array that it was fed.
  const Node& wrapper = user_of(value);
  const bool is_fetched =
      facts_.has(wrapper, kConverts | kCasts) && std::ranges::any_of(runs, [&](const Node* run) {
        return fetches_of(draft_, *run) != nullptr &&
               contains(facts_.values.deep(facts_.values.of(*fetches_of(draft_, *run)), false),
                        {&wrapper});
      });
  if (is_fetched && !feed.stands_in && (facts_.kinds(value) & (is::kArray | is::kUnknown)) != 0)
    feed.text = cat(patch_.imported("copy"), ".copy(", feed.text, ")");
  // Whether something can happen after the value is taken and before a run that is fed it.
  const auto lies_between = [&](const Node& node) {
    return std::ranges::any_of(facts_.effects.sites(node), [&](const Node* site) {
      return within(*site, code_) && stays(*site) && !within(*site, value) &&
             site->end > value.end && std::ranges::any_of(runs, [&](const Node* run) {
               const bool shares_a_loop =
                   std::ranges::any_of(Flow::guards(*site, region_), [&](const Node* guard) {
                     return is_loop_statement(*guard->parent) && within(*run, *guard->parent) &&
                            !within(value, *guard->parent);
                   });
               return site != run && (site->end < run->end || shares_a_loop);
             });
    });
  };
  const auto change = facts_.effects.change(
      value, [&](const Change& found) { return lies_between(*found.effect->at); });
  const bool is_same_moment =
      runs.size() == 1 && within(value, *runs[0]) && Flow::guards(value, *runs[0]).empty();
  if (!change && (!acts || is_same_moment)) return;
  const bool shares_statement =
      unit_of(value)->node->is_expression() &&
      (!Flow::guards(value, statement).empty() || statement.is(NodeKind::kWhile) ||
       std::ranges::any_of(facts_.effects.of(statement), [&](const Effect* effect) {
         return within(*effect->at, statement) && effect->at->end <= value.begin &&
                unit_of(*effect->at) == nullptr;
       }));
  if (shares_statement)
    draft_.refuse(value, "computes ", draft_.quote(value),
                  " where no statement could keep its value");
  // A constant was a copy.
  const bool is_mutated = facts_.effects.change(value, [&](const Change& found) {
    return found.effect->kind >= Effect::Kind::kMutates && lies_between(*found.effect->at);
  }) && (facts_.kinds(value) & is::kMutable) != 0;
  const std::string name = patch_.fresh_name(noun_for_use(facts_, value) + "_now");
  units_[unit_of(value) - units_.data()].residue += cat(
      name, " = ",
      is_mutated ? cat(patch_.imported("copy"), ".deepcopy(", feed.text, ")") : feed.text, "\n");
  feed.text = name;
}

std::vector<std::string> Slice::entries(const FeedSet& feeds) const {
  std::vector<std::string> found;
  for (const size_t i : feeds) {
    const Feed& feed = feeds_[i];
    add_once(found, feed.partner == nullptr ? cat(feed.name, ": ", feed.text)
                                            : cat("**dict(zip(", feed.name, ", ", feed.text, "))"));
  }
  return found;
}

}  // namespace graphloop::advice
