// Replays straight runs of nodes, and keeps a stack of them for the loops, conds and calls between.
#include "modules/autograph/replay.h"

#include <algorithm>
#include <unordered_set>

#include "modules/tensorflow/hosting.h"
#include "python/python.h"

namespace graphloop::modules::tracing {

using python::Value;

const Value* Replay::find(graph::Output output) const {
  for (const OutputValues* values : {&values_, known_}) {
    if (values == nullptr) continue;
    if (const auto found = values->find(output.key()); found != values->end()) {
      return &found->second;
    }
  }
  return nullptr;
}

const Value& Replay::value_of(graph::Output output) const { return *find(output); }

std::vector<Value> Replay::values_of(std::span<const graph::Output> outputs) const {
  std::vector<Value> values;
  values.reserve(outputs.size());
  for (const graph::Output output : outputs) values.push_back(value_of(output));
  return values;
}

void Replay::schedule(std::span<const graph::Output> results,
                      std::span<const graph::NodeId> effects, Follow follow) {
  std::unordered_set<graph::NodeId> seen;
  const auto need = [&](graph::Output output) {
    if (find(output) == nullptr && seen.insert(output.node).second) pending_.push_back(output.node);
  };
  for (const graph::Output result : results) need(result);
  for (const graph::NodeId effect : effects) need({effect, 0});
  // NOLINTNEXTLINE(modernize-loop-convert): `need` appends.
  for (size_t i = 0; i < pending_.size(); ++i) {
    const graph::Node node = graph_->node(pending_[i]);
    if (node.op().name == "Placeholder") {
      throw Error("LookupError", cat("The placeholder '", node.name(), "' has no value."));
    }
    for (const graph::Output input : node.inputs()) need(input);
    if (follow == Follow::kData) continue;
    for (const graph::NodeId control : node.control_inputs()) need({control, 0});
  }
  std::sort(pending_.rbegin(), pending_.rend());
}

std::optional<graph::Node> Replay::advance(Builder& builder) {
  while (!pending_.empty()) {
    const graph::Node node = graph_->node(pending_.back());
    const auto inputs = node.inputs();
    // A gradient may have given an earlier While some later inputs, which then go first.
    const auto missing = std::find_if(inputs.begin(), inputs.end(),
                                      [&](graph::Output input) { return find(input) == nullptr; });
    if (missing != inputs.end()) {
      const auto source = std::find(pending_.begin(), pending_.end(), missing->node);
      std::rotate(source, source + 1, pending_.end());
      continue;
    }
    if (builder.is_eager() && (graph::ends_structure(node) || node.op().name == "EagerPyFunc")) {
      pending_.pop_back();
      return node;
    }
    // It stays pending if it is suspended.
    std::vector<Value> outputs = repeat(builder, node, values_of(inputs), node.op().name);
    pending_.pop_back();
    for (uint32_t i = 0; i < outputs.size(); ++i) bind(node.output(i), std::move(outputs[i]));
  }
  return std::nullopt;
}

std::vector<Value> repeat(Builder& builder, graph::Node node, std::span<const Value> inputs,
                          NameRequest name) {
  const graph::OpDef& op = node.op();
  if (node.is_constant()) return {builder.constant(node.value(), name)};
  graph::Attrs attrs;
  for (const graph::AttrDef& attr : op.attrs) attrs.set(attr.name, node.attrs().at(attr.name));
  const Value result = builder.emit(op, builder.unique_name(name), inputs, attrs);
  if (const std::vector<Value>* list = python::sequence_items(result)) return *list;
  return std::vector<Value>(node.num_outputs(), result);
}

namespace {

class BlockReplay final : public HostingTask {
 public:
  BlockReplay(graph::Block block, std::vector<Value> inputs, Replay::Follow follow, Value owner,
              AfterReplay after, const OutputValues* known)
      : owner_(std::move(owner)), after_(std::move(after)) {
    graph::Structure call{};
    call.kind = graph::Structure::Kind::kCall;
    call.blocks.push_back(std::move(block));
    frames_.push_back({std::move(call), std::move(inputs)});
    start(0, follow, known);
  }

 protected:
  Value proceed(python::Vm& vm, const Value& result) override {
    if (const auto node = std::exchange(in_python_, std::nullopt)) {
      const std::vector<Value> outputs = python::to_vector(vm, result);
      if (outputs.size() != node->num_outputs())
        throw Error("InvalidArgumentError", "A Python function gave the wrong number of values.");
      for (uint32_t i = 0; i < outputs.size(); ++i)
        frames_.back().replay->bind(node->output(i), outputs[i]);
    }
    if (!Runtime::of(vm).execution().bring_back_variables()) return vm.wait();
    Builder builder(vm, {});
    do {
      if (const auto node = frames_.back().replay->advance(builder)) {
        if (!graph::ends_structure(*node)) {
          // Python gets the very tensors that the tapes know, and so they see what it does.
          in_python_ = node;
          return call_back(vm, "run_taped", node->attr<std::string>("token"),
                           frames_.back().replay->values_of(node->inputs()));
        }
        enter(*node);
      } else if (auto results = finish_block()) {
        if (frames_.size() == 1) {
          if (after_) after_(*results);
          return vm.list(std::move(*results));
        }
        leave(*results);
      }
    } while (!vm.deadline().passed());
    return vm.pause();
  }

 private:
  struct Frame {
    graph::Structure structure;
    std::vector<Value> operands;  ///< Its inputs; in a loop, their current values.
    size_t block = 0;
    std::unique_ptr<Replay> replay = nullptr;
  };

  static bool holds(const Value& predicate) {
    const Tensor& value = predicate.get<EagerTensor>().value;
    if (value.size() != 1) throw Error("InvalidArgumentError", "A condition must be a scalar.");
    return value.int_at(0) != 0;
  }

  void start(size_t index, Replay::Follow follow = Replay::Follow::kDataAndControl,
             const OutputValues* known = nullptr) {
    Frame& frame = frames_.back();
    const graph::Block& block = frame.structure.blocks[index];
    frame.block = index;
    frame.replay = std::make_unique<Replay>(*block.graph, known);
    for (const auto& [inner, input] : block.bindings)
      frame.replay->bind(inner, frame.operands[input]);
    frame.replay->schedule(block.results, block.effects, follow);
  }

  void enter(graph::Node node) {
    graph::Structure structure = graph::structure_of(node);
    std::vector<Value> operands = frames_.back().replay->values_of(structure.inputs);
    const bool is_else = structure.kind == graph::Structure::Kind::kBranch && !holds(operands[0]);
    frames_.push_back({std::move(structure), std::move(operands)});
    start(is_else ? 1 : 0);
  }

  /// The structure's results; or nothing, if it is a loop and another block has begun.
  std::optional<std::vector<Value>> finish_block() {
    Frame& frame = frames_.back();
    std::vector<Value> results =
        frame.replay->values_of(frame.structure.blocks[frame.block].results);
    if (frame.structure.kind != graph::Structure::Kind::kLoop) return results;
    const bool was_body = frame.block == 1;
    if (!was_body && !holds(results[0])) return std::move(frame.operands);
    if (was_body) frame.operands = std::move(results);
    start(was_body ? 0 : 1);
    return std::nullopt;
  }

  void leave(std::span<const Value> results) {
    const std::vector<graph::Output> outputs = std::move(frames_.back().structure.outputs);
    frames_.pop_back();
    for (size_t i = 0; i < outputs.size(); ++i) frames_.back().replay->bind(outputs[i], results[i]);
  }

  Value owner_;
  AfterReplay after_;
  std::vector<Frame> frames_;
  std::optional<graph::Node> in_python_;
};

}  // namespace

std::unique_ptr<python::Task> replay_block(graph::Block block, std::vector<Value> inputs,
                                           Replay::Follow follow, Value owner, AfterReplay after,
                                           const OutputValues* known) {
  return std::make_unique<BlockReplay>(std::move(block), std::move(inputs), follow,
                                       std::move(owner), std::move(after), known);
}

}  // namespace graphloop::modules::tracing
