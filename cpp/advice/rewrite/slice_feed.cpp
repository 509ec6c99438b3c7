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

/// What a layer or a template is applied to is no part of its variables' initial values.
bool Slice::starts_variable_from_feed(const Node& unit) const {
  const auto is_fed = [&](const Node& node) {
    return std::ranges::any_of(feeds_, [&](const Feed& feed) { return feed.value == &node; });
  };
  return std::ranges::any_of(facts_.effects.reach(unit), [&](const Node* node) {
    if (!Call::matches(*node) || !facts_.has(*node, kMakesVariable | kSharesVariable)) return false;
    const Call call(*node);
    const bool shares = !facts_.has(*node, kMakesVariable);
    if (shares && !facts_.api.is_library(call.callee)) return false;
    return std::ranges::any_of(call.arguments, [&](const Node* argument) {
      return !(shares && argument == call.argument(0)) &&
             facts_.effects.derived_from(*argument, is_fed) != nullptr;
    });
  });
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
    const bool is_shared = !any_has(draft_.fault.growth, &Growth::remakes_variables) &&
                           facts_.effects.find(*unit.node, kSharesVariable) != nullptr;
    const bool may_make_variables =
        draft_.stand_ins.empty() || any_has(draft_.fault.growth, &Growth::makes_variables);
    if ((is_built_again || is_shared) && may_make_variables &&
        starts_variable_from_feed(*unit.node))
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

/// Has the helper that makes a one-shot iterator make an initializable one, and return that too.
void Slice::return_iterator(const Node& maker) {
  const Node& helper = routine_of(maker);
  const Node* result = helper.is(NodeKind::kFunction) ? result_of(helper) : nullptr;
  const auto is_moved_call = [&](const Node* call) {
    const Unit* unit = unit_of(*call);
    return Call::matches(*call) && facts_.values.callees(*call).size() == 1 && unit != nullptr &&
           (unit->node->is_expression() || unit->node == &statement_of(*call));
  };
  if (result == nullptr || result->parent != &body_of(helper).last() ||
      facts_.api.unit_of(helper).file != &patch_.file() || facts_.values.is_open(helper) ||
      !Flow::guards(maker, helper).empty() ||
      std::ranges::count_if(facts_.effects.reach(helper),
                            [&](const Node* node) { return one_shot_dataset(facts_, *node); }) >
          1 ||
      !std::ranges::all_of(facts_.values.callers(helper), is_moved_call)) {
    draft_.refuse(maker, "makes a one-shot iterator, which cannot be started again");
  }
  make_initializable(patch_, maker);
  const Node& statement = statement_of(maker);
  std::string iterator(assigned_name(statement));
  if (maker.parent != &statement || iterator.empty() ||
      facts_.api.bindings(Assignment(statement).target).size() > 1) {
    iterator = patch_.fresh_name("iterator");
    patch_.insert_before(statement, patch_.assignment_code(iterator, maker));
    patch_.replace(maker, iterator);
  }
  const bool is_bare = result->is(NodeKind::kTuple) && !patch_.text(*result).starts_with('(');
  patch_.wrap(*result, is_bare ? "(" : "", cat(is_bare ? ")" : "", ", ", iterator));
}

/// A new one-shot iterator starts from the beginning. One that is made once has to be told to.
/// `site` is its maker, or the call of the helper that returns it.
void Slice::restart_iterator(const Node& maker, const Node& site, const Home& home, Moved& moved) {
  // It is started above its statement, and so once for each time that the statement runs.
  if (!Flow::guards(site, statement_of(site)).empty() || statement_of(site).is(NodeKind::kWhile) ||
      !Flow::guards(site, *unit_of(site)->node).empty())
    draft_.refuse(site, "makes a one-shot iterator in a loop or a branch of its own");
  const Node* shuffle = draw_in(draft_, code_);
  if (shuffle != nullptr && graph_seed(draft_) != nullptr)
    draft_.refuse(*shuffle, "draws anew for each iterator. With the seed of ",
                  draft_.where(*graph_seed(draft_)), ", one iterator would repeat its draws");
  const Nodes runs = find_all(code_, [&](const Node& node) {
    return node.end >= site.end && fetches_of(draft_, node) != nullptr;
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
  const bool is_returned = &site != &maker;
  const FeedSet feeds = feeds_needed(is_returned ? site : *one_shot_dataset(facts_, maker));
  if (!is_returned) {
    fed_in_place_.insert(feeds.begin(), feeds.end());
    make_initializable(patch_, maker);
  }
  Unit& unit = units_[unit_of(site) - units_.data()];
  const Node& statement = statement_of(site);
  const Node* target = site.parent == unit.node && statement.is(NodeKind::kAssign)
                           ? &Assignment(statement).target
                           : nullptr;
  std::string iterator;
  if (target != nullptr && !is_returned) {
    iterator = patch_.text(*target);
  } else {
    iterator = home.prefix + patch_.fresh_name("iterator");
    moved.exports.push_back(iterator);
    if (target != nullptr) {
      const bool is_bare = target->is(NodeKind::kTuple) && !patch_.text(*target).starts_with('(');
      patch_.wrap(*target, is_bare ? "(" : "", cat(is_bare ? ")" : "", ", ", iterator));
    } else {
      const std::string name = is_returned ? patch_.fresh_name("next_element") : iterator;
      unit.prelude += patch_.assignment_code(is_returned ? cat(name, ", ", iterator) : name, site);
      patch_.replace(site, name);
    }
  }
  const Node* opened = reaching(*session).sole();
  const bool opens_later = opened != nullptr && opened->begin > site.begin;
  for (const size_t i : feeds) keep_value(feeds_[i], {opens_later ? opened : &site});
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
