#include "advice/facts/flow.h"

#include <unordered_set>
#include <utility>

namespace graphloop::advice {
namespace {

void add_all(Nodes& list, const Nodes& more) {
  for (const Node* node : more) add_once(list, node);
}

/// Whether a statement has a jump that leaves it.
bool jumps_out(const Node& node, bool in_loop) {
  if (node.is(NodeKind::kReturn) || node.is(NodeKind::kRaise)) return true;
  if (node.is(NodeKind::kBreak) || node.is(NodeKind::kContinue)) return !in_loop;
  return !Definition::matches(node) && std::ranges::any_of(node.children, [&](const Node* child) {
    return child != nullptr && jumps_out(*child, in_loop || is_loop_statement(node));
  });
}

const Node& header_of(const Node& statement) {
  if (const auto branch = as<Branch>(statement)) return branch->test;
  return For::matches(statement) ? For(statement).iterable : statement;
}

}  // namespace

/// Adds the points of one scope. `open_` are those from which control falls into the next.
class Flow::Builder {
 public:
  Builder(Flow& flow, const Node& scope) : flow_(flow) {
    const Node& body = body_of(scope);
    Point& entry = flow.points_[&body];
    if (scope.is(NodeKind::kFunction)) entry.definitions = scope[0].children;
    open_ = {&body};
    block(&body);
  }

 private:
  void pass(const Node& node, NodeSpan evaluated) {
    Point& point = flow_.points_[&node];
    add_all(point.before, std::exchange(open_, {&node}));
    for (const Node* part : evaluated) {
      if (part == nullptr) continue;
      python::walk(*part, [&](const Node& inner) {
        const bool is_place = inner.is(NodeKind::kName) || Access::matches(inner);
        if (inner.is(NodeKind::kAlias) || (is_place && is_target(inner)))
          point.definitions.push_back(&inner);
        return !inner.is(NodeKind::kAlias) && !inner.is(NodeKind::kLambda) &&
               !inner.is(NodeKind::kBlock) && !inner.is(NodeKind::kCompFor);
      });
    }
    if (tried_ != nullptr) tried_->push_back(&node);
  }

  void block(const Node* statements) {
    for (const Node* one : statements != nullptr ? statements->children : Nodes{}) statement(*one);
  }

  void statement(const Node& node) {
    if (is_loop_statement(node)) return loop(node);
    if (node.is(NodeKind::kTry)) return attempt(node);
    pass(node, node.is(NodeKind::kMatch) ? NodeSpan(node.children).first(1) : node.children);
    if (Definition::matches(node)) {
      flow_.points_[&node].definitions.push_back(&node);
      const Builder inner(flow_, node);
    } else if (node.is(NodeKind::kIf)) {
      block(&Branch(node).then);
      const Nodes taken = std::exchange(open_, {&node});
      block(Branch(node).otherwise);
      add_all(open_, taken);
    } else if (node.is(NodeKind::kWith)) {
      block(&With(node).body);
    } else if (node.is(NodeKind::kMatch)) {
      alternatives(NodeSpan(node.children).subspan(1), {&node}, {&node});
    } else if (node.is(NodeKind::kBreak) || node.is(NodeKind::kContinue)) {
      add_all(node.is(NodeKind::kBreak) ? breaks_ : continues_, std::exchange(open_, {}));
    } else if (node.is(NodeKind::kReturn) || node.is(NodeKind::kRaise)) {
      open_.clear();
    }
  }

  /// Cases or handlers, any one of which is entered from `entry`.
  void alternatives(NodeSpan clauses, const Nodes& entry, Nodes exits) {
    for (const Node* clause : clauses) {
      open_ = entry;
      pass(*clause, clause->children);
      block(&clause->last());
      add_all(exits, open_);
    }
    open_ = std::move(exits);
  }

  void loop(const Node& node) {
    const Nodes outer_breaks = std::exchange(breaks_, {});
    const Nodes outer_continues = std::exchange(continues_, {});
    const Node* header = &header_of(node);
    const Node* head = For::matches(node) ? &For(node).target : &node;
    pass(node, {&header, 1});
    if (head != &node) pass(*head, {&head, 1});
    block(&body_of(node));
    add_all(open_, continues_);
    add_all(flow_.points_[head].before, open_);
    if (head == &node) open_.clear();
    if (!header->is(NodeKind::kTrue)) open_.push_back(&node);
    const Nodes broken = std::exchange(breaks_, outer_breaks);
    continues_ = outer_continues;
    block(node.children.back());
    add_all(open_, broken);
  }

  void attempt(const Node& node) {
    pass(node, {});
    Nodes raising = {&node};
    Nodes* outer = std::exchange(tried_, &raising);
    block(node.children[0]);
    const Nodes in_body = raising;
    block(node.children[1]);
    alternatives(NodeSpan(node.children).subspan(3), in_body, open_);
    tried_ = outer;
    if (outer != nullptr) add_all(*outer, raising);
    if (node.children[2] != nullptr) add_all(open_, raising);
    block(node.children[2]);
  }

  Flow& flow_;
  Nodes open_;
  Nodes breaks_;
  Nodes continues_;
  Nodes* tried_ = nullptr;  ///< The points that may raise into the innermost `try`.
};

Flow::Flow(const Api& api) : api_(api) {
  for (const Api::Unit& unit : api.units()) const Builder builder(*this, *unit.file->root);
}

const Node& Flow::point_of(const Node& node) const {
  const Node* at = &node;
  while (!points_.contains(at)) at = at->parent;
  return *at;
}

Reaching Flow::search(const Node& read, const Node& start, const Node* region,
                      bool from_outside) const {
  const std::string path = path_of(read);
  Reaching found;
  // Returns whether the point is sure to assign the path before `limit`.
  const auto defines = [&](const Node& point, uint32_t limit) {
    bool is_sure = false;
    for (const Node* target : points_.at(&point).definitions) {
      const bool is_it =
          Access::matches(*target) ? path_of(*target) == path : python::bound_name(*target) == path;
      const bool is_walrus = target->parent->is(NodeKind::kNamed);
      const bool is_early = is_walrus || point.is(NodeKind::kWith);
      if (!is_it || (limit != UINT32_MAX && (!is_early || target->end > limit))) continue;
      add_once(found.definitions, target);
      is_sure |= !is_walrus;
    }
    return is_sure;
  };
  const Node* head = region != nullptr && For::matches(*region) ? &For(*region).target : region;
  const auto ends_at = [&](const Node& point) {
    return &point == head || &point == region || point.is(NodeKind::kBlock);
  };

  if (!from_outside && within(read, start) && defines(start, read.begin)) return found;
  found.from_before = ends_at(start);
  Nodes pending = ends_at(start) ? Nodes{} : points_.at(&start).before;
  if (from_outside)
    std::erase_if(pending, [&](const Node* point) { return within(*point, start); });
  std::unordered_set<const Node*> seen;
  while (!pending.empty()) {
    const Node& point = *pending.back();
    pending.pop_back();
    if (!seen.insert(&point).second || defines(point, UINT32_MAX)) continue;
    found.from_before |= ends_at(point);
    const Nodes& before = points_.at(&point).before;
    if (!ends_at(point)) pending.insert(pending.end(), before.begin(), before.end());
  }
  return found;
}

const Reaching& Flow::reaching(const Node& read) const {
  const auto [entry, is_new] = reaching_.try_emplace(&read);
  if (!is_new) return entry->second;
  Reaching& found = entry->second;
  const Node& scope = scope_of(read);
  const bool is_path = !read.is(NodeKind::kName);
  const bool is_own =
      is_path || (&api_.owner(read) == &scope && !routine_of(read).is(NodeKind::kLambda));
  if (is_own) found = search(read, point_of(read), nullptr);
  for (const Node* binding : is_path ? NodeSpan() : api_.bindings(read)) {
    if (!is_own || (!binding->is(NodeKind::kParameter) && &scope_of(*binding) != &scope))
      add_once(found.definitions, binding);
  }
  return found;
}

Reaching Flow::reaching_in(const Node& read, const Node& region) const {
  if (read.is(NodeKind::kName)) {
    const Node& owner = api_.owner(read);
    if (&owner != &region && within(owner, region)) return reaching(read);
  }
  // What an inner function reads is taken where the function is defined.
  const Node& scope = region.is(NodeKind::kFunction) ? region : scope_of(region);
  const Node* at = &read;
  while (&scope_of(*at) != &scope && within(scope_of(*at), scope)) at = &scope_of(*at);
  return search(read, point_of(*at), &scope == &region ? nullptr : &region);
}

Reaching Flow::reaching_before(const Node& name, const Node& statement) const {
  return search(name, statement, nullptr, /*from_outside=*/true);
}

bool Flow::leads_to(const Node& from, const Node& to, const Node* avoiding) const {
  const Node& first = point_of(from);
  const Node& last = point_of(to);
  if (&first == &last) {
    // Operands are evaluated from the left, and before what uses them.
    if (&from != &to && (from.end < to.end || within(from, to) || is_target(to))) return true;
    for (const Node* at = &from; at != &first; at = at->parent) {
      if (is_comprehension(*at) && within(to, *at)) return true;
    }
  }
  Nodes pending = points_.at(&last).before;
  std::unordered_set<const Node*> seen;
  while (!pending.empty()) {
    const Node* point = pending.back();
    pending.pop_back();
    if (point == &first) return true;
    if (point == avoiding || !seen.insert(point).second) continue;
    const Nodes& before = points_.at(point).before;
    pending.insert(pending.end(), before.begin(), before.end());
  }
  return false;
}

Nodes Flow::guards(const Node& node, const Node& region) {
  Nodes found;
  for (const Node* at = &node; at != &region && at->parent != nullptr; at = at->parent) {
    const Node& outer = *at->parent;
    if (outer.is(NodeKind::kBlock)) {
      for (const Node* earlier = sibling(*at, -1); earlier != nullptr;
           earlier = sibling(*earlier, -1)) {
        if (jumps_out(*earlier, false)) found.push_back(&header_of(*earlier));
      }
    } else if (&outer == &region) {
      break;
    } else if (Branch::matches(outer) || outer.is(NodeKind::kFor)) {
      if (at != &header_of(outer)) found.push_back(&header_of(outer));
    } else if (outer.is(NodeKind::kAnd) || outer.is(NodeKind::kOr)) {
      if (at != outer.children[0]) found.push_back(outer.children[0]);
    } else if (outer.is(NodeKind::kTry) || outer.is(NodeKind::kMatch) ||
               outer.is(NodeKind::kLambda) || (is_comprehension(outer) && !For::matches(*at))) {
      found.push_back(&outer);
    }
  }
  return found;
}

}  // namespace graphloop::advice
