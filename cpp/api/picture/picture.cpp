// Gives folded boxes their totals, the edges between them, and the growth of the heaviest loop.
#include "api/picture/picture.h"

#include <algorithm>
#include <set>

#include "api/census.h"
#include "api/picture/fold.h"
#include "base/json.h"
#include "base/text.h"
#include "python/vm/vm.h"

namespace graphloop::api {
namespace {

using graph::NodeId;

constexpr int64_t kBoxesInAGraph = 3000;
constexpr size_t kMostPictured = 12;
constexpr size_t kMostListed = 12;
constexpr int64_t kGrowthSamples = 200;

std::string_view kind_name(Box::Kind kind) {
  constexpr std::array kNames = {"graph", "loop", "turn", "line", "scope", "while", "rest", "node"};
  return kNames[static_cast<size_t>(kind)];
}

bool is_leaf(const Box& box) { return box.kind == Box::Kind::kNode || box.children.empty(); }

/// Gives each node the first node of the innermost box that it is in.
void note_leaves(const Box& box, std::vector<NodeId>& leaf_of) {
  if (is_leaf(box)) {
    std::fill(leaf_of.begin() + box.first, leaf_of.begin() + box.end, box.first);
  } else {
    for (const Box& child : box.children) note_leaves(child, leaf_of);
  }
}

std::set<std::array<NodeId, 2>> edges_between_leaves(const Box& whole) {
  std::vector<NodeId> leaf_of(whole.end);
  note_leaves(whole, leaf_of);
  std::set<std::array<NodeId, 2>> edges;
  for (NodeId id = 0; id < whole.end; ++id) {
    const auto add = [&](NodeId from) {
      if (leaf_of[from] != leaf_of[id]) edges.insert({leaf_of[from], leaf_of[id]});
    };
    const graph::Node node = whole.graph->node(id);
    for (const graph::Output input : node.inputs()) add(input.node);
    // Control edges would tangle the picture, so they show only where there are no others.
    if (node.op().outputs.empty() && node.inputs().empty())
      std::ranges::for_each(node.control_inputs(), add);
  }
  return edges;
}

const Box* heaviest_loop(const Box& box) {
  if (box.kind == Box::Kind::kLoop) return &box;
  if (is_leaf(box)) return nullptr;
  const Box* best = nullptr;
  for (const Box& child : box.children) {
    const Box* loop = heaviest_loop(child);
    if (loop != nullptr && (best == nullptr || loop->end - loop->first > best->end - best->first))
      best = loop;
  }
  return best;
}

class PictureWriter {
 public:
  PictureWriter(Json& json, const python::Vm& vm, std::vector<bool> needed)
      : json_(json), vm_(vm), attribution_(vm.attribution()), needed_(std::move(needed)) {}

  /// Returns the box's nodes and bytes by site, so that each node is visited only once.
  SiteCensus write_box(const Box& box) {
    SiteCensus census = is_leaf(box) ? count_by_site(*box.graph, box.first, box.end) : SiteCensus{};
    json_.key("children").objects(box.children, [&](const Box& child) {
      if (is_leaf(box)) {
        PictureWriter(json_, vm_, {}).write_box(child);
      } else {
        add_census(census, write_box(child));
      }
    });
    json_.field("kind", kind_name(box.kind));
    json_.field("label", box.label);
    json_.field("first", box.first);
    json_.field("end", box.end);
    if (box.repeats > 0) json_.field("repeats", box.repeats);
    int64_t bytes = 0;
    json_.key("lines").array(by_main_line(census, attribution_), [&](const auto& entry) {
      if (entry.first != 0) json_.value(entry.first);
      bytes += entry.second.bytes;
    });
    if (const ModuleCensus others = by_module_line(census, attribution_); !others.empty()) {
      json_.key("moduleLines").objects(others, [&](const auto& entry) {
        json_.field("path", vm_.sources()[entry.first.first]->path);
        json_.field("line", entry.first.second);
      });
    }
    json_.field("bytes", bytes);
    if (!needed_.empty() && !is_needed(box)) json_.field("pruned", true);
    if (box.kind == Box::Kind::kNode) write_node(box.graph->node(box.first));
    if (box.kind == Box::Kind::kGraph) {
      json_.key("edges").array(edges_between_leaves(box),
                               [&](const auto& ends) { json_.values(ends); });
    }
    return census;
  }

  /// The size of the graph after some of the loop's turns, the first and the last among them.
  void write_growth(const Box& loop) {
    const graph::Graph& graph = *loop.graph;
    const std::vector<NodeId> ends = turn_ends(loop, attribution_, kGrowthSamples);
    int64_t bytes = 0;
    NodeId counted = 0;
    json_.key("growth").objects(ends, [&](NodeId end) {
      for (; counted < end; ++counted) bytes += graph.node(counted).bytes();
      json_.field("turn", end == loop.first ? 0 : turn_index(loop, attribution_, end - 1) + 1);
      json_.field("nodes", end);
      json_.field("bytes", bytes);
    });
  }

 private:
  static int64_t turn_index(const Box& loop, const python::Attribution& attribution, NodeId id) {
    return attribution.turns(loop.graph->node(id).origin().turn).at(loop.loop_depth).index;
  }

  /// Where the loop starts, and then where about `count` evenly spaced turns end.
  static std::vector<NodeId> turn_ends(const Box& loop, const python::Attribution& attribution,
                                       int64_t count) {
    std::vector<NodeId> ends = {loop.first};
    const auto stride = static_cast<NodeId>(std::max<int64_t>(1, (loop.end - loop.first) / count));
    while (ends.back() < loop.end) {
      NodeId end = std::min(loop.end, ends.back() + (ends.size() == 1 ? 1 : stride));
      const int64_t turn = turn_index(loop, attribution, end - 1);
      while (end < loop.end && turn_index(loop, attribution, end) == turn) ++end;
      ends.push_back(end);
    }
    return ends;
  }

  bool is_needed(const Box& box) const {
    return std::find(needed_.begin() + box.first, needed_.begin() + box.end, true) !=
           needed_.begin() + box.end;
  }

  void write_node(graph::Node node) {
    const graph::Graph& graph = node.graph();
    std::vector<std::string> inputs;
    for (const graph::Output input :
         node.inputs().first(std::min(node.inputs().size(), kMostListed))) {
      inputs.push_back(graph.name(input));
    }
    if (node.inputs().size() > kMostListed)
      inputs.push_back(cat(node.inputs().size() - kMostListed, " more"));
    std::vector<std::string> outputs;
    for (uint32_t i = 0; i < std::min<size_t>(node.num_outputs(), kMostListed); ++i) {
      outputs.push_back(
          cat(dtype_name(graph.dtype(node.output(i))), graph.shape(node.output(i)).to_string()));
    }
    json_.key("node").object([&] {
      json_.field("name", node.name());
      json_.field("op", node.op().name);
      json_.key("inputs").values(inputs);
      json_.key("outputs").values(outputs);
    });
  }

  Json& json_;
  const python::Vm& vm_;
  const python::Attribution& attribution_;
  std::vector<bool> needed_;
};

/// The indices of the graphs to draw, in order: all of them, or the largest.
std::vector<size_t> pictured(const std::vector<const modules::GraphInfo*>& graphs) {
  std::vector<size_t> indices;
  for (size_t next = 0; next < graphs.size(); ++next) {
    indices.push_back(next);
    if (indices.size() <= kMostPictured) continue;
    // Of the smallest, the latest goes.
    const auto smallest = std::min_element(
        indices.rbegin(), indices.rend(),
        [&](size_t a, size_t b) { return graphs[a]->graph->size() < graphs[b]->graph->size(); });
    indices.erase(smallest.base() - 1);
  }
  return indices;
}

}  // namespace

std::string picture_json(const modules::Program& program, const Usage& usage,
                         std::optional<size_t> only) {
  const std::vector<const modules::GraphInfo*> graphs = program.counted_graphs();
  const python::Attribution& attribution = program.vm().attribution();
  Json json;
  json.objects(only ? std::vector{*only} : pictured(graphs), [&](size_t index) {
    const graph::Graph& graph = *graphs[index]->graph;
    int64_t allowance = kBoxesInAGraph;
    Box whole = fold_graph(graph, attribution, allowance);
    whole.label = graphs[index]->name;
    PictureWriter writer(json, program.vm(), usage.needed_nodes(graph));
    json.field("graph", index);
    writer.write_box(whole);
    if (const Box* loop = heaviest_loop(whole)) writer.write_growth(*loop);
  });
  return json.take();
}

}  // namespace graphloop::api
