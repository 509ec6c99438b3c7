// At each node the longer of two ranges wins: its Python loop's, or its name scope's. That nests a
// loop within a scope and a scope within a loop alike.
#include "api/picture/fold.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "graph/function.h"
#include "python/syntax/tree.h"

namespace graphloop::api {
namespace {

using graph::NodeId;

constexpr size_t kMostTurnsShown = 4;
constexpr size_t kCrowd = 24;  ///< More boxes than this side by side are gathered by line.
constexpr size_t kMostSideBySide = 60;
constexpr int kDeepestBox = 24;

/// How many loops and scopes enclose a box, and how many boxes in all.
struct Depth {
  size_t loops = 0;
  size_t scopes = 0;
  int boxes = 0;
};

/// A box that has not been opened yet. A million of these are affordable.
struct Span {
  Box::Kind kind;
  NodeId first;
  NodeId end;
  Depth depth;
};

class Folder {
 public:
  Folder(const graph::Graph& graph, const python::Attribution& attribution, int64_t& allowance)
      : graph_(graph), attribution_(attribution), allowance_(allowance) {}

  Box open(const Span& span) {
    Box box{span.kind, &graph_, span.first, span.end, label_of(span)};
    box.loop_depth = span.depth.loops;
    --allowance_;
    Depth inner = span.depth;
    ++inner.boxes;
    if (span.kind == Box::Kind::kLoop) {
      add_turns(box, inner);
    } else if (allowance_ <= 0 || inner.boxes > kDeepestBox || span.kind == Box::Kind::kRest) {
      return box;
    } else if (span.kind == Box::Kind::kNode) {
      add_bodies(box, inner);
    } else {
      if (span.kind == Box::Kind::kScope) ++inner.scopes;
      if (span.kind == Box::Kind::kTurn) ++inner.loops;
      add_parts(box, inner);
    }
    return box;
  }

 private:
  /// The turn of the loop at this depth, or one whose `loop` is 0.
  python::Turn turn_at(NodeId id, size_t depth) {
    if (const TurnId turn = graph_.node(id).origin().turn; turn != known_turn_) {
      known_turn_ = turn;
      turns_.clear();
      for (TurnId at = turn; at != 0; at = turns_.back().outer)
        turns_.push_back(attribution_.turn(at));
    }
    return depth < turns_.size() ? turns_[turns_.size() - 1 - depth] : python::Turn{};
  }

  /// The first `depth + 1` parts of a node's name, or the root if it has fewer.
  graph::Name scope_at(NodeId id, size_t depth) {
    path_.clear();
    graph::Name name = graph_.node(id).stored_name();
    for (; !name.is_root(); name = graph_.names().parent(name)) path_.push_back(name);
    return depth < path_.size() ? path_[path_.size() - 1 - depth] : graph::Name{};
  }

  template <typename Key>
  static NodeId end_of_same(NodeId first, NodeId end, Key key) {
    const auto wanted = key(first);
    NodeId id = first + 1;
    while (id < end && key(id) == wanted) ++id;
    return id;
  }

  Span span_at(NodeId first, NodeId end, Depth depth) {
    Span span{Box::Kind::kNode, first, first + 1, depth};
    if (!scope_at(first, depth.scopes).is_root()) {
      span.end = end_of_same(first, end, [&](NodeId id) { return scope_at(id, depth.scopes); });
      if (span.end > first + 1) span.kind = Box::Kind::kScope;
    }
    // A loop that made these nodes in a single turn is no loop to the reader; look within it.
    for (; turn_at(first, depth.loops).loop != 0; ++depth.loops) {
      end = end_of_same(first, end, [&](NodeId id) { return turn_at(id, depth.loops).entry; });
      if (end <= span.end) break;
      if (turn_at(first, depth.loops).index != turn_at(end - 1, depth.loops).index) {
        return {Box::Kind::kLoop, first, end, depth};
      }
    }
    return span;
  }

  uint32_t line_of(NodeId id) const {
    return attribution_.location(graph_.node(id).origin().site).line;
  }

  std::vector<Span> gathered_by_line(const std::vector<Span>& spans) const {
    std::vector<Span> lines;
    for (const Span& span : spans) {
      if (lines.empty() || span.kind == Box::Kind::kLoop || lines.back().kind == Box::Kind::kLoop ||
          line_of(span.first) != line_of(lines.back().first)) {
        lines.push_back(span);
      } else {
        lines.back().kind = Box::Kind::kLine;
        lines.back().end = span.end;
      }
    }
    return lines.size() > 1 ? lines : spans;
  }

  void add_parts(Box& box, Depth depth) {
    std::vector<Span> spans;
    for (NodeId id = box.first; id < box.end; id = spans.back().end) {
      spans.push_back(span_at(id, box.end, depth));
    }
    if (spans.size() > kCrowd) spans = gathered_by_line(spans);
    if (spans.size() > kMostSideBySide) {
      const auto rest = spans.begin() + (kCrowd / 2);
      const auto tail = spans.end() - (kCrowd / 2);
      *rest = {Box::Kind::kRest, rest->first, tail->first, depth};
      spans.erase(rest + 1, tail);
    }
    for (const Span& span : spans) box.children.push_back(open(span));
    const bool has_loop_cond = std::ranges::any_of(box.children, [&](const Box& child) {
      return graph_.node(child.end - 1).op().name == "LoopCond";
    });
    if (box.kind == Box::Kind::kScope && has_loop_cond) box.kind = Box::Kind::kWhile;
  }

  void add_turns(Box& box, Depth depth) {
    std::vector<NodeId> starts;
    for (NodeId id = box.first; id < box.end; ++box.repeats) {
      if (starts.size() == kMostTurnsShown) starts.pop_back();
      starts.push_back(id);
      id = end_of_same(id, box.end, [&](NodeId at) { return turn_at(at, depth.loops).index; });
    }
    if (allowance_ <= 0 || depth.boxes > kDeepestBox) return;
    const bool is_long = std::cmp_greater(box.repeats, kMostTurnsShown);
    if (is_long) starts = {starts[0], starts[1], starts.back()};
    starts.push_back(box.end);
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
      const bool is_rest = is_long && i == 1;
      box.children.push_back(
          open({is_rest ? Box::Kind::kRest : Box::Kind::kTurn, starts[i], starts[i + 1], depth}));
      if (is_rest) box.children.back().repeats = box.repeats - 2;
    }
  }

  void add_bodies(Box& box, Depth depth) {
    for (const graph::Attr& attr : graph_.node(box.first).attrs()) {
      const auto* function = std::get_if<graph::FunctionPtr>(&attr.value);
      if (function == nullptr || *function == nullptr) continue;
      const graph::Graph& body = *(*function)->graph;
      box.children.push_back(
          Folder(body, attribution_, allowance_)
              .open({Box::Kind::kGraph, 0, body.size(), {.boxes = depth.boxes}}));
      box.children.back().label = attr.name;
    }
  }

  /// A name without the scopes that the boxes around it show.
  std::string relative_name(graph::Name name, const Span& span) {
    std::string whole = graph_.names().spell(name);
    if (span.depth.scopes == 0) return whole;
    const size_t shown = graph_.names().length(scope_at(span.first, span.depth.scopes - 1));
    return shown < whole.size() ? whole.substr(shown + 1) : whole.substr(whole.rfind('/') + 1);
  }

  std::string label_of(const Span& span) {
    switch (span.kind) {
      case Box::Kind::kLoop: {
        const SiteId loop = turn_at(span.first, span.depth.loops).loop;
        return cat("loop on line ", attribution_.location(loop).line);
      }
      case Box::Kind::kTurn:
        return cat("turn ", format_count(turn_at(span.first, span.depth.loops).index + 1));
      case Box::Kind::kLine: return cat("line ", line_of(span.first));
      case Box::Kind::kScope: return relative_name(scope_at(span.first, span.depth.scopes), span);
      case Box::Kind::kNode: return relative_name(graph_.node(span.first).stored_name(), span);
      default: return "";
    }
  }

  const graph::Graph& graph_;
  const python::Attribution& attribution_;
  int64_t& allowance_;
  TurnId known_turn_ = 0;
  std::vector<python::Turn> turns_;  ///< Of `known_turn_`, innermost first.
  std::vector<graph::Name> path_;
};

}  // namespace

Box fold_graph(const graph::Graph& graph, const python::Attribution& attribution,
               int64_t& allowance) {
  return Folder(graph, attribution, allowance).open({Box::Kind::kGraph, 0, graph.size(), {}});
}

}  // namespace graphloop::api
