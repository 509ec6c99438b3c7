// Backward liveness analysis, straight over the structured tree.
#include <span>
#include <utility>

#include "base/time_limit.h"
#include "python/syntax/names.h"

namespace graphloop::python {

class Liveness::Analysis {
 public:
  Analysis(Liveness& result, const Node& body, bool lambdas_escape) : result_(result) {
    find_lasting_names(body, nullptr, lambdas_escape);
  }

  // The names live before `node`, given those live after it.
  NameSet flow(const Node* node, NameSet after) {
    if (node == nullptr) return after;
    spend(std::ssize(after) * kStepsPerLiveName);
    NameSet before = transfer(*node, after);
    if (recording_) {
      add(before, on_raise_);
      Sets& sets = result_.sets_[node];
      sets = {before, std::move(after)};
      add(sets.after, on_raise_);
      for (const auto& [from, names] : lasting_) {
        if (from < node->begin) add(sets.before, names);
        if (from < node->end) add(sets.after, names);
      }
    }
    return before;
  }

 private:
  using enum NodeKind;
  // Each statement copies the set, so a long scope of many variables is quadratic.
  static constexpr int64_t kStepsPerLiveName = 200;

  // The names that are live wherever the scope's jumps lead.
  struct Jumps {
    NameSet on_break;
    NameSet on_continue;
    NameSet on_return;
  };

  static void add(NameSet& names, const NameSet& more) { names.insert(more.begin(), more.end()); }
  static NameSet joined(NameSet names, const NameSet& more) {
    add(names, more);
    return names;
  }
  static NameSet without(NameSet names, const NameSet& removed) {
    for (const std::string& name : removed) names.erase(name);
    return names;
  }
  static NameSet reads(const Node* node) {
    return node != nullptr ? names_in(*node).read : NameSet();
  }
  static NameSet through(const Node& node, const NameSet& after) {
    const NameUse use = names_in(node);
    NameSet killed = use.assigned;
    // A `:=` may be skipped by a short circuit.
    walk(node, [&](const Node& inner) {
      if (inner.is(kNamed)) killed.erase(inner[0].text);
      return !inner.is(kBlock);
    });
    return joined(without(after, killed), use.read);
  }

  // A closure may be called at any time after its definition, or on a later turn of a loop.
  void find_lasting_names(const Node& node, const Node* loop, bool lambdas_escape) {
    if (node.is(kGlobal) || node.is(kNonlocal)) {
      for (const Node* name : node.children) lasting_.emplace_back(-1, NameSet{name->text});
    } else if (node.is(kFunction) || node.is(kClass) || node.is(kLambda)) {
      if (node.is(kLambda) && !lambdas_escape) return;
      lasting_.emplace_back(loop != nullptr ? loop->begin : node.begin, reads(&node));
    } else {
      if (loop == nullptr && (node.is(kFor) || node.is(kWhile))) loop = &node;
      for (const Node* child : node.children) {
        if (child != nullptr) find_lasting_names(*child, loop, lambdas_escape);
      }
    }
  }

  NameSet transfer(const Node& node, NameSet live) {
    switch (node.kind) {
      case kBlock:
        for (size_t i = node.size(); i-- > 0;) live = flow(node.children[i], std::move(live));
        return live;
      case kIf: return through(node[0], joined(flow(&node[1], live), flow(node.children[2], live)));
      case kWhile:
      case kFor: return loop(node, live);
      case kTry: return try_statement(node, live);
      case kWith:
        live = flow(&node.last(), std::move(live));
        for (size_t i = node.size() - 1; i-- > 0;) live = through(node[i], live);
        return live;
      case kMatch: return match_statement(node, live);
      case kBreak: return jumps_.on_break;
      case kContinue: return jumps_.on_continue;
      case kReturn:
      case kRaise: return through(node, jumps_.on_return);
      default: return through(node, live);
    }
  }

  // What a turn reads before assigning does not depend on what follows it. So one pass with nothing
  // live at the loop's head finds the head's set, and a second records the body's.
  NameSet loop(const Node& node, const NameSet& after) {
    const bool is_for = node.is(kFor);
    const Node& body = node.body();
    const NameSet exit = flow(node.children[node.body_index() + 1], after);
    // A `for` whose jumps were lowered to flags has their test as a fifth child.
    const Node* test = !is_for ? &node[0] : node.size() > 4 ? &node[4] : nullptr;
    const auto head_given = [&](const NameSet& next_turn) {
      const Jumps outer = std::exchange(jumps_, {after, next_turn, jumps_.on_return});
      NameSet live = flow(&body, next_turn);
      jumps_ = outer;
      if (is_for) live = without(joined(live, target_reads(node[0])), names_bound_by(node[0]));
      return joined(joined(live, exit), reads(test));
    };
    const bool recording = std::exchange(recording_, false);
    const NameSet head = head_given({});
    recording_ = recording;
    if (recording_) head_given(head);
    return is_for ? through(node[1], head) : head;
  }

  static NameSet target_reads(const Node& target) {
    return without(reads(&target), names_bound_by(target));
  }

  NameSet try_statement(const Node& node, const NameSet& after) {
    const Node* cleanup = node.children[2];
    const Jumps outer_jumps = jumps_;
    const NameSet outer_raise = on_raise_;
    NameSet live = after;
    if (cleanup != nullptr) {
      live = flow(cleanup, joined(joined(after, jumps_.on_break), jumps_.on_continue));
      const NameSet needed = reads(cleanup);
      for (NameSet* names :
           {&jumps_.on_break, &jumps_.on_continue, &jumps_.on_return, &on_raise_}) {
        add(*names, needed);
      }
    }
    NameSet caught;
    for (const Node* handler : std::span(node.children).subspan(3)) {
      NameSet entry = flow(&handler->last(), live);
      if (handler->children[1] != nullptr) entry.erase((*handler)[1].text);
      add(caught, joined(entry, reads(handler->children[0])));
    }
    live = flow(node.children[1], std::move(live));
    add(on_raise_, caught);
    live = joined(flow(&node[0], std::move(live)), on_raise_);
    jumps_ = outer_jumps;
    on_raise_ = outer_raise;
    return live;
  }

  NameSet match_statement(const Node& node, const NameSet& after) {
    NameSet live = after;
    for (const Node* clause : std::span(node.children).subspan(1)) {
      add(live,
          through((*clause)[0], joined(flow(&clause->last(), after), reads(clause->children[1]))));
    }
    return through(node[0], live);
  }

  Liveness& result_;
  std::vector<std::pair<int64_t, NameSet>> lasting_;  // Each is live past its offset.
  Jumps jumps_;
  NameSet on_raise_;
  bool recording_ = true;
};

Liveness::Liveness(const Node& scope, bool lambdas_escape) {
  Analysis(*this, scope.body(), lambdas_escape).flow(&scope.body(), {});
}

}  // namespace graphloop::python
