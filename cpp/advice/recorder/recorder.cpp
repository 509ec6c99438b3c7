#include "advice/recorder/recorder.h"

#include <bit>
#include <cmath>

#include "advice/recorder/sampling.h"
#include "graph/function.h"
#include "graph/graph_def.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

constexpr size_t kMostRoots = 64;
constexpr size_t kMostConversions = 24;
/// A stack's later turns repeat its first ones, so only their sizes are read.
constexpr int64_t kTurnsReadClosely = 8;
constexpr graph::NodeId kNodesBetweenClockReads = 4096;

int64_t bytes_of_output(graph::Node node) {
  const graph::TensorType& type = node.graph().type(node.output());
  const int64_t elements = type.shape.num_elements();
  return std::clamp<int64_t>(elements, 0, INT64_MAX >> 32) * dtype_size(type.dtype);
}

void note_conversion(Growth& growth, size_t ordinal, graph::Node node) {
  if (ordinal >= kMostConversions) return;
  const Tensor value = node.value();
  const Conversion conversion{value.dtype(), value.size(), checksum_of(value)};
  if (ordinal == growth.conversions.size()) return growth.conversions.push_back(conversion);
  growth.conversions[ordinal].varies |= growth.conversions[ordinal].checksum != conversion.checksum;
}

void note_op(Growth& growth, graph::Node node) {
  const graph::OpDef& op = node.op();
  const std::string_view name = op.name;
  const bool is_variable = is_one_of(name, {"VariableV2", "VarHandleOp"});
  growth.makes_variables |= is_variable;
  growth.remakes_variables |= is_variable && growth.turns > 1;
  growth.makes_placeholders |= is_one_of(name, {"Placeholder", "PlaceholderWithDefault"}) &&
                               node.graph().kind() == graph::Graph::Kind::kTopLevel;
  growth.makes_random |= op.state == graph::State::kRandom;
  growth.makes_effects |= op.state == graph::State::kChanges;
  if (is_one_of(name, {"Add", "AddV2", "AddN", "AccumulateNV2"})) {
    growth.terms += std::ssize(node.inputs()) - (growth.terms == 0 ? 0 : 1);
    for (const graph::Output input : node.inputs()) {
      const graph::Node term = node.graph().node(input);
      const bool is_computed = !term.inputs().empty() && term.origin().site != node.origin().site &&
                               !is_one_of(term.op().name, {"Identity", "ReadVariableOp"});
      if (is_computed) growth.term_bytes += bytes_of_output(node);
    }
  }
}

void note_unknown(Growth& growth, modules::Unknown kind) {
  growth.embeds_a_file |= kind == modules::Unknown::kData;
  growth.has_unknown_ops |= kind != modules::Unknown::kValue;
  growth.makes_variables |= kind == modules::Unknown::kModel;
  growth.remakes_variables |= kind == modules::Unknown::kModel && growth.turns > 1;
}

/// For each node, whether a run of the roots needs it.
std::vector<bool> needed_by(const graph::Graph& graph, std::vector<graph::NodeId> pending) {
  std::vector<bool> seen(graph.size());
  while (!pending.empty()) {
    const graph::Node next = graph.node(pending.back());
    pending.pop_back();
    if (seen[next.id()]) continue;
    seen[next.id()] = true;
    for (const graph::Output input : next.inputs()) pending.push_back(input.node);
    for (const graph::NodeId input : next.control_inputs()) pending.push_back(input);
  }
  return seen;
}

/// Whether a node is a gradient, or a few ops on from one, as a clipped one is.
bool is_gradient(const Profile& profile, const modules::GraphInfo& info, graph::NodeId node) {
  constexpr size_t kMostSteps = 48;
  std::vector<graph::NodeId> nodes = {node};
  for (size_t i = 0; i < std::min(nodes.size(), kMostSteps); ++i) {
    for (const Growth& growth : profile.growth) {
      if (growth.graph->serial == info.serial && growth.first_node <= nodes[i] &&
          nodes[i] <= growth.last_node && profile.calls(*growth.place().node, kDifferentiates)) {
        return true;
      }
    }
    for (const graph::Output input : info.graph->node(nodes[i]).inputs())
      add_once(nodes, input.node);
  }
  return false;
}

Place find_definition(const python::Vm& vm, const Location& location) {
  if (location.line == 0 || location.file >= vm.sources().size()) return {};
  const SourceFile* file = vm.sources()[location.file];
  const Nodes found = find_all(*file->root, [&](const Node& node) {
    return (node.is(NodeKind::kFunction) || node.is(NodeKind::kLambda)) &&
           node.begin == location.begin;
  });
  return found.empty() ? Place{} : Place{file, found.front()};
}

}  // namespace

uint32_t Recorder::probe(python::Vm& vm, const Place& place, const python::Value& value) {
  return profile_.values[place.node].add(sample_of(vm, value), vm.budget().used(Use::kGraph));
}

void Recorder::on_finalized(const modules::GraphInfo& graph, Origin origin) {
  History& history = histories_[graph.serial];
  if (history.size_when_finalized != graph::kNoNode) return;
  history.size_when_finalized = graph.graph->size();
  history.finalized_at = origin.site;
}

void Recorder::on_repeat(const modules::RepeatEvent& repeat) {
  modules::RepeatEvent& longest = repeats_[{repeat.origin.site, repeat.declared}];
  if (repeat.count >= longest.count) longest = repeat;
}

void Recorder::on_run(const modules::RunEvent& run) {
  std::vector<graph::NodeId>& sizes = histories_[run.graph->serial].sizes_when_run;
  if (sizes.empty() || sizes.back() != run.graph->graph->size()) {
    sizes.push_back(run.graph->graph->size());
  }

  Runs& runs = runs_[{run.graph->serial, run.origin.site}];
  RunSite& site = runs.site;
  if (site.runs++ == 0 || runs.last_session != run.session) ++site.sessions;
  runs.last_session = run.session;
  const auto add_root = [&](graph::NodeId node) {
    if (runs.roots.size() < kMostRoots) add_once(runs.roots, node);
  };
  for (const graph::Output fetch : run.fetches) add_root(fetch.node);
  for (const graph::NodeId target : run.targets) add_root(target);
}

/// A body is, and so is what a library traces for itself within a trace.
bool Recorder::is_part_of_outer(const modules::GraphInfo& info) {
  if (!info.outer) return false;
  return info.kind == modules::GraphInfo::Kind::kBody ||
         (!histories_[info.serial].is_reported &&
          graphs_[*info.outer]->kind != modules::GraphInfo::Kind::kTopLevel);
}

void Recorder::on_trace(const modules::TraceEvent& trace) {
  traces_.push_back(trace);
  histories_[trace.graph->serial].is_reported = true;
}

Status Recorder::read_graphs(const modules::Program& program, Deadline deadline) {
  if (graphs_.empty()) {
    graphs_ = program.all_graphs();
    for (const modules::GraphInfo* info : graphs_) {
      profile_.graphs.push_back({info->serial, info->name,
                                 info->kind != modules::GraphInfo::Kind::kTopLevel,
                                 info->nodes_when_run > 0, info->graph->is_stateful()});
    }
  }
  const python::Attribution& attribution = program.vm().attribution();
  for (; next_graph_ < graphs_.size(); ++next_graph_, next_node_ = 0, round_ = 0) {
    const modules::GraphInfo& info = *graphs_[next_graph_];
    const modules::GraphInfo* root = &info;
    while (is_part_of_outer(*root)) root = graphs_[*root->outer];
    const History& history = histories_[info.serial];
    while (next_node_ < info.graph->size()) {
      while (round_ < history.sizes_when_run.size() &&
             history.sizes_when_run[round_] <= next_node_) {
        ++round_;
      }
      read_node(attribution, *root, info.graph->node(next_node_++));
      if (next_node_ % kNodesBetweenClockReads == 0 && deadline.passed()) return Status::kPaused;
    }
  }
  finish(program);
  return Status::kDone;
}

void Recorder::read_node(const python::Attribution& attribution, const modules::GraphInfo& root,
                         graph::Node node) {
  const Origin origin = node.origin();
  if (origin.site == 0) return;
  Cursor& cursor = cursors_[(uint64_t{root.serial} << 32U) | origin.site];
  if (cursor.growth == nullptr) {
    cursor.growth = &profile_.growth.emplace_back(
        Growth{.stack = attribution.stack(origin.site), .graph = &profile_.graphs[root.serial]});
  }
  Growth& growth = *cursor.growth;
  // Bodies are read after the graph that holds them, and would count the same turns again.
  const bool in_root = &node.graph() == root.graph.get();
  cursor.in_root |= in_root;
  if (in_root == cursor.in_root &&
      (growth.turns == 0 || cursor.turn != origin.turn || cursor.round != round_)) {
    begin_turn(attribution, cursor, origin.turn);
    growth.after_finalize |= node.id() >= histories_[root.serial].size_when_finalized;
  }

  const int64_t bytes = node.bytes();
  ++growth.nodes;
  if (in_root) growth.first_node = std::min(growth.first_node, growth.last_node = node.id());
  growth.bytes += bytes;
  ++growth.names;
  for (const graph::Output input : node.inputs()) {
    const Origin from = node.graph().node(input).origin();
    if (from.turn != 0 || from.site == origin.site) ++growth.names;
  }
  if (growth.turns > kTurnsReadClosely) return;
  if (const auto found = unknowns_.find({&node.graph(), node.id()}); found != unknowns_.end())
    return note_unknown(growth, found->second);
  if (node.op().state == graph::State::kRandom && node.attr<int64_t>("seed") != 0) {
    growth.repeats_a_seed |= contains(cursor.seeds, node.attr<int64_t>("seed2"));
    cursor.seeds.push_back(node.attr<int64_t>("seed2"));
  }
  if (!node.is_constant()) return note_op(growth, node);
  note_conversion(growth, cursor.constants++, node);
  if (bytes > growth.largest_constant_bytes && in_root) {
    growth.largest_constant = node.id();
    growth.largest_constant_bytes = bytes;
    growth.constant_dtype = node.graph().type(node.output()).dtype;
    growth.constant_shape = node.graph().type(node.output()).shape;
  }
}

void Recorder::begin_turn(const python::Attribution& attribution, Cursor& cursor, TurnId turn) {
  Growth& growth = *cursor.growth;
  const bool new_round = growth.turns == 0 || cursor.round != round_;
  if (std::has_single_bit(static_cast<uint64_t>(growth.turns)))
    growth.bytes_by_doubling.push_back(growth.bytes);
  // The assign that initialises a shared variable is no part of what the later turns do.
  if (++growth.turns == 2 && growth.makes_variables) growth.makes_effects = false;
  growth.rounds += new_round ? 1 : 0;
  cursor.turn = turn;
  cursor.round = round_;
  cursor.constants = 0;

  scratch_.clear();
  for (TurnId id = turn; id != 0; id = scratch_.back().outer)
    scratch_.push_back(attribution.turn(id));
  std::reverse(scratch_.begin(), scratch_.end());
  bool counted = false;
  for (size_t depth = 0; depth < scratch_.size(); ++depth) {
    const python::Turn& now = scratch_[depth];
    if (depth == growth.loops.size()) growth.loops.push_back({attribution.site(now.loop).place});
    Repeat& repeat = growth.loops[depth];
    repeat.longest = std::max(repeat.longest, now.index + 1);
    if (counted || depth >= cursor.loops.size()) continue;
    const python::Turn& before = cursor.loops[depth];
    counted = now.entry != before.entry || now.index != before.index;
    if (!counted || now.entry != before.entry) continue;
    ++(new_round ? repeat.across_runs : repeat.within_run);
    repeat.advance += now.index - before.index;
  }
  std::swap(cursor.loops, scratch_);
}

/// What a call would have built is known only by its roles.
void Recorder::settle_unknowns(const python::Attribution& attribution) {
  for (Growth& growth : profile_.growth) {
    const Node& call = *growth.place().node;
    if (growth.has_unknown_ops) {
      if (!growth.graph->is_trace && profile_.calls(call, kMakesVariable | kSharesVariable))
        note_unknown(growth, modules::Unknown::kModel);
      growth.makes_effects |= profile_.calls(call, kUpdates);
    }
    // Functions that nothing calls are entered in no order that the program has.
    if (!growth.after_finalize) continue;
    const Stack finalizer = attribution.stack(histories_[growth.graph->serial].finalized_at);
    growth.after_finalize =
        !finalizer.empty() && &routine_of(*finalizer[0].node) == &routine_of(*growth.stack[0].node);
  }
}

void Recorder::mark_gradients() {
  for (auto& [node, seen] : profile_.values) {
    Sample& items = seen.last;
    if (items.is_list && items.node != graph::kNoNode && For::matches(*node->parent))
      items.holds_gradients = is_gradient(profile_, *graphs_[items.graph], items.node);
  }
}

void Recorder::finish(const modules::Program& program) {
  const python::Attribution& attribution = program.vm().attribution();
  profile_.tf1 = program.mode().mode == modules::Mode::kTf1;
  profile_.mode_guessed = !program.mode().from_evidence;
  profile_.files = program.vm().sources();
  profile_.project = program.project();
  profile_.api = std::make_shared<Api>(profile_.files, profile_.project);
  if (profile_.estimated) settle_unknowns(attribution);
  mark_gradients();
  for (auto& [key, runs] : runs_) {
    runs.site.stack = attribution.stack(key.second);
    runs.site.graph = &profile_.graphs[key.first];
    const std::vector<bool> is_needed = needed_by(*graphs_[key.first]->graph, runs.roots);
    for (const Growth& growth : profile_.growth) {
      for (const graph::NodeId node : {growth.last_node, growth.largest_constant}) {
        if (growth.graph == runs.site.graph && node != graph::kNoNode && is_needed[node])
          runs.site.needed.push_back(node);
      }
    }
    profile_.run_sites.push_back(std::move(runs.site));
  }
  for (const modules::TraceEvent& event : traces_) {
    const graph::Graph& graph = *event.graph->graph;
    Trace trace{.graph = &profile_.graphs[event.graph->serial],
                .function = event.function,
                .definition = find_definition(program.vm(), event.definition),
                .made_at = attribution.stack(event.function_origin.site),
                .call = attribution.stack(event.call.site),
                .reason = event.reason,
                .nodes = graph.size() + graph::inner_nodes(graph),
                .bytes = graph::graph_def_bytes(graph),
                .calls = histories_[event.graph->serial].calls};
    // A sketch calls what a library returns, as the library's user would.
    if (profile_.estimated && trace.call.empty()) trace.call = trace.made_at;
    for (const python::Turn& turn : attribution.turns(event.call.turn)) {
      if (trace.loops.empty()) trace.turn = turn.index;
      trace.loops.push_back(attribution.site(turn.loop).place);
    }
    (event.graph->is_library ? profile_.library : profile_.traces).push_back(std::move(trace));
  }
  for (const auto& [sites, event] : repeats_) {
    LibraryRepeat& repeat =
        profile_.repeats.emplace_back(LibraryRepeat{event.kind,
                                                    attribution.stack(sites.first),
                                                    attribution.stack(sites.second),
                                                    {},
                                                    event.count,
                                                    event.nodes,
                                                    event.bytes});
    for (const python::Turn& turn : attribution.turns(event.origin.turn))
      repeat.loops.push_back(attribution.site(turn.loop).place);
  }
  repeats_.clear();
  runs_.clear();
  traces_.clear();
  cursors_.clear();
}

}  // namespace graphloop::advice
