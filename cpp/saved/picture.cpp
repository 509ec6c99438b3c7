// Folds ranges of nodes into boxes, outermost first, until there are enough.
#include "saved/picture.h"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "saved/series.h"

namespace graphloop::saved {
namespace {

constexpr int64_t kBoxesInAPicture = 3000;
constexpr size_t kMostSiblings = 32;
constexpr size_t kFunctionsPictured = 11;
constexpr int kDeepestBox = 40;

struct Box {
  std::string_view kind;
  std::string label;
  NodeNumber first = 0;
  NodeNumber end = 0;
  size_t scope = 0;  ///< The length of the name scope that its nodes share.
  const Run* run = nullptr;
  int64_t repeats = 0;
  int depth = 0;
  std::vector<Box> children;
};

class Folder {
 public:
  explicit Folder(const Survey& graph) : graph_(&graph), details_(&*graph.details) {
    for (const Run& run : graph.repeats.runs()) runs_.push_back(&run);
    std::ranges::sort(runs_, {},
                      [](const Run* run) { return std::pair(run->first.next, ~run->end.next); });
  }

  Box fold(std::string label, NodeNumber first, NodeNumber end) const {
    Box whole{"graph", std::move(label), first, end};
    int64_t allowance = kBoxesInAPicture;
    for (std::deque<Box*> closed = {&whole}; !closed.empty() && allowance > 0; closed.pop_front()) {
      Box& box = *closed.front();
      if (box.kind == "node" || box.kind == "rest" || box.depth == kDeepestBox) continue;
      box.children = box.run != nullptr ? turns_of(box) : parts_of(box);
      allowance -= std::ssize(box.children);
      for (Box& child : box.children) {
        child.depth = box.depth + 1;
        closed.push_back(&child);
      }
    }
    return whole;
  }

 private:
  static std::vector<Box> turns_of(const Box& box) {
    const Run& run = *box.run;
    const NodeNumber last = std::min(run.last_turn, box.end - 1);
    std::vector<Box> turns = {{"turn", "turn 1", box.first, run.second_turn, box.scope}};
    if (last > run.second_turn)
      turns.push_back({"rest", "", run.second_turn, last, 0, nullptr, run.turns - 2});
    turns.push_back({"turn", cat("turn ", format_count(run.turns)), last, box.end, box.scope});
    return turns;
  }

  /// The name of the node up to its next slash, or all of it. So "a" goes with "a/b".
  std::string_view scope_at(NodeNumber node, size_t outer) const {
    const std::string_view name = details_->name_of(node);
    return name.substr(0, name.find('/', outer));
  }

  /// The first run that starts from `first` and before `before`, and ends past `past` in the box.
  const Run* run_among(const Box& box, NodeNumber first, NodeNumber before, NodeNumber past) const {
    const auto start = [](const Run* run) { return run->first.next; };
    for (auto run = std::ranges::lower_bound(runs_, first, {}, start);
         run != runs_.end() && start(*run) < before; ++run) {
      if ((*run)->end.next > past && (*run)->last_turn < box.end) return *run;
    }
    return nullptr;
  }

  Box part_at(const Box& box, NodeNumber first) const {
    const std::string_view scope = scope_at(first, box.scope);
    NodeNumber end = first + 1;
    while (end < box.end && scope.size() >= box.scope && scope_at(end, box.scope) == scope) ++end;
    const Run* run = run_among(box, first, end, end);
    if (run != nullptr && run->first.next == first) {
      const bool is_fault = !is_by_design(form_of(*graph_, *run));
      const std::string& op = graph_->kinds[run->lead].op;
      return {is_fault ? "loop" : "scope",
              is_fault ? op : cat(format_count(run->turns), " × ", op),
              first,
              std::min(run->end.next, box.end),
              box.scope,
              run,
              run->turns};
    }
    if (run != nullptr) end = run->first.next;
    // The node that is named after its scope has nothing left of its name.
    const auto own_part = [&](std::string_view name) {
      return std::string(name.substr(box.scope <= name.size() ? box.scope : name.rfind('/') + 1));
    };
    if (end == first + 1) return {"node", own_part(details_->name_of(first)), first, first + 1};
    return {"scope", own_part(scope), first, end, scope.size() + 1};
  }

  /// Too many parts to lay out are put into groups, which are folded again when their turn comes.
  std::vector<Box> parts_of(const Box& box) const {
    std::vector<Box> parts;
    for (NodeNumber next = box.first; next < box.end; next = parts.back().end) {
      parts.push_back(part_at(box, next));
      if (parts.size() > kMostSiblings) join_lightest(parts, box.scope);
    }
    return parts;
  }

  /// It spares the faults while there is anything else to join.
  static void join_lightest(std::vector<Box>& parts, size_t scope) {
    const auto weight = [&](size_t i) {
      return std::pair(parts[i].kind == "loop" || parts[i + 1].kind == "loop",
                       parts[i + 1].end - parts[i].first);
    };
    size_t lightest = 0;
    for (size_t i = 1; i + 1 < parts.size(); ++i) {
      if (weight(i) < weight(lightest)) lightest = i;
    }
    const auto later = parts.begin() + static_cast<ptrdiff_t>(lightest) + 1;
    Box& earlier = parts[lightest];
    if (!earlier.label.ends_with(" …")) earlier.label += " …";
    earlier = {"scope", std::move(earlier.label), earlier.first, later->end, scope};
    parts.erase(later);
  }

  const Survey* graph_;
  const Details* details_;
  std::vector<const Run*> runs_;
};

void note_leaves(const Box& box, std::vector<NodeNumber>& starts) {
  if (box.children.empty()) starts.push_back(box.first);
  for (const Box& child : box.children) note_leaves(child, starts);
}

std::set<std::array<NodeNumber, 2>> edges_of(const Box& whole, const Details& details) {
  std::vector<NodeNumber> starts;
  note_leaves(whole, starts);
  const auto leaf_of = [&](NodeNumber node) {
    return *(std::ranges::upper_bound(starts, node) - 1);
  };
  std::set<std::array<NodeNumber, 2>> edges;
  for (NodeNumber node = whole.first; node < whole.end; ++node) {
    const NodeNumber to = leaf_of(node);
    for (uint32_t i = details.nodes[node - 1].sources_end; i < details.nodes[node].sources_end;
         ++i) {
      const NodeNumber source = details.sources[i];
      if (source >= whole.first && source < to)
        edges.insert({leaf_of(source) - whole.first, to - whole.first});
    }
  }
  return edges;
}

void write_node(Json& json, const Survey& graph, NodeNumber node) {
  std::vector<std::string_view> texts;
  std::string_view rest = graph.details->text_of(node);
  for (size_t end = 0; (end = rest.find('\0')) != std::string_view::npos;
       rest.remove_prefix(end + 1))
    texts.push_back(rest.substr(0, end));
  json.field("name", rest);
  json.field("op", graph.kinds[graph.details->nodes[node].kind].op);
  json.key("inputs").values(std::span(texts).first(texts.size() - 1));
  json.key("outputs").values(std::span(texts).last(texts.back().empty() ? 0 : 1));
}

void write_box(Json& json, const Survey& graph, const Box& box, NodeNumber origin) {
  const std::deque<Detail>& nodes = graph.details->nodes;
  json.field("kind", box.kind);
  json.field("label", box.label);
  json.field("first", box.first - origin);
  json.field("end", box.end - origin);
  json.field("bytes", nodes[box.end - 1].bytes_so_far - nodes[box.first - 1].bytes_so_far);
  json.key("lines").values(std::span<const int>());
  if (box.repeats > 0) json.field("repeats", box.repeats);
  if (box.kind == "node") json.key("node").object([&] { write_node(json, graph, box.first); });
  json.key("children").objects(box.children, [&](const Box& child) {
    write_box(json, graph, child, origin);
  });
}

/// The graph's own nodes are in one range, unless the file has functions in among them.
std::vector<Function> ranges_to_picture(const Survey& graph) {
  Function own{"graph", 1, 1};
  NodeNumber next = 1;
  const auto consider = [&](NodeNumber end) {
    if (end - next > own.end - own.first) own = {"graph", next, end};
  };
  for (const Function& function : graph.functions) {
    consider(function.first);
    next = function.end;
  }
  consider(static_cast<NodeNumber>(graph.node_count() + 1));
  std::vector<Function> ranges(std::min(graph.functions.size(), kFunctionsPictured));
  const auto is_larger = [](const Function& a, const Function& b) {
    return std::pair(a.end - a.first, b.first) > std::pair(b.end - b.first, a.first);
  };
  std::ranges::partial_sort_copy(graph.functions, ranges, is_larger);
  ranges.insert(ranges.begin(), own);
  std::erase_if(ranges, [](const Function& range) { return range.first == range.end; });
  return ranges;
}

}  // namespace

std::string pictures_json(const Survey& graph) {
  if (!graph.details) return "[]";
  const Folder folder(graph);
  Json json;
  int index = 0;
  json.objects(ranges_to_picture(graph), [&](const Function& range) {
    const Box whole = folder.fold(range.name, range.first, range.end);
    json.field("graph", index++);
    write_box(json, graph, whole, whole.first);
    json.key("edges").array(edges_of(whole, *graph.details),
                            [&](const auto& ends) { json.values(ends); });
  });
  return json.take();
}

}  // namespace graphloop::saved
