// Builds the profile of a run. While the program runs it notes only the runs, the traces and a
// thinning sample of values. Each node already knows its stack and its turn, so growth is read
// from the graphs afterwards, and a loop of a million turns pays nothing for being watched.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "advice/profile/profile.h"
#include "modules/program.h"
#include "python/vm/attribution.h"
#include "python/vm/host.h"

namespace graphloop::advice {

class Recorder final : public modules::Observer, public python::Host {
 public:
  /// Call once the program has ended, until it gives kDone.
  Status read_graphs(const modules::Program& program, Deadline deadline);
  const Profile& profile() const { return profile_; }
  Profile& profile() { return profile_; }
  /// Whether a finalized graph refused a node.
  bool was_refused() const { return refused_; }

  void on_run(const modules::RunEvent& run) override;
  void on_trace(const modules::TraceEvent& trace) override;
  void on_function_result(const modules::GraphInfo& trace, Origin /*call*/,
                          std::span<const Tensor> /*values*/) override {
    ++histories_[trace.serial].calls;
  }
  void on_repeat(const modules::RepeatEvent& repeat) override;
  void on_refused(const modules::GraphInfo& /*graph*/, Origin /*origin*/) override {
    refused_ = true;
  }
  void on_finalized(const modules::GraphInfo& graph, Origin origin) override;
  void on_unknown(const modules::GraphInfo& graph, graph::NodeId node,
                  modules::Unknown kind) override {
    unknowns_[{graph.graph.get(), node}] = kind;
  }

  bool probes_values() const override { return true; }
  uint32_t probe(python::Vm& vm, const Place& place, const python::Value& value) override;

 private:
  struct History {
    std::vector<graph::NodeId> sizes_when_run;  ///< Increasing.
    graph::NodeId size_when_finalized = graph::kNoNode;
    SiteId finalized_at = 0;
    int64_t calls = 0;
    bool is_reported = false;  ///< As a trace of its own.
  };
  struct Runs {
    RunSite site;
    std::vector<graph::NodeId> roots;  ///< The first few distinct nodes that it asked for.
    uint32_t last_session = 0;
  };
  /// Where a stack was when it last made a node.
  struct Cursor {
    Growth* growth = nullptr;
    TurnId turn = 0;
    size_t round = 0;
    bool in_root = false;        ///< It has made nodes outside any body.
    size_t constants = 0;        ///< Made in this turn.
    std::vector<int64_t> seeds;  ///< Of its random ops so far.
    std::vector<python::Turn> loops;
  };

  bool is_part_of_outer(const modules::GraphInfo& info);
  void read_node(const python::Attribution& attribution, const modules::GraphInfo& root,
                 graph::Node node);
  void begin_turn(const python::Attribution& attribution, Cursor& cursor, TurnId turn);
  void settle_unknowns(const python::Attribution& attribution);
  void mark_gradients();
  void finish(const modules::Program& program);

  Profile profile_;
  bool refused_ = false;
  std::map<uint32_t, History> histories_;
  std::map<std::pair<uint32_t, SiteId>, Runs> runs_;
  std::vector<modules::TraceEvent> traces_;
  std::map<std::pair<SiteId, SiteId>, modules::RepeatEvent> repeats_;  ///< By both sites.
  std::map<std::pair<const graph::Graph*, graph::NodeId>, modules::Unknown> unknowns_;

  // Reading.
  std::vector<const modules::GraphInfo*> graphs_;
  size_t next_graph_ = 0;
  graph::NodeId next_node_ = 0;
  size_t round_ = 0;
  std::unordered_map<uint64_t, Cursor> cursors_;  ///< By graph and site.
  std::vector<python::Turn> scratch_;
};

}  // namespace graphloop::advice
