// `Session.run`: nested fetches and feeds become one flat request, and its results take the
// fetches' shape again. A run that outlasts the time slice goes on as a Task.
#include "modules/tensorflow/session.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/text.h"
#include "graph/control_flow.h"
#include "modules/numpy/numpy.h"
#include "modules/tensorflow/hosting.h"
#include "modules/tensorflow/objects.h"
#include "modules/tensorflow/slices.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

/// The items of a list or tuple, or the tensors of slices.
std::optional<std::span<const Value>> parts_of(const Value& value) {
  if (const auto* items = python::sequence_items(value)) return *items;
  if (const auto* slices = value.as<SlicesCore>()) return slices->tensors();
  return std::nullopt;
}

class SessionRun;

/// A run that has ended at once and holds nothing, whose lists spare the next their allocations.
struct IdleRun {
  std::unique_ptr<SessionRun> run;
};

class SessionRun final : public HostingTask {
 public:
  SessionRun(Vm& vm, Runtime& runtime) : vm_(vm), runtime_(runtime) {}

  /// May ask, and so changes nothing else.
  void prepare(const SessionObject& session, Value fetches, const Value& feed_dict) {
    record_ = session.graph;
    structure_ = std::move(fetches);
    event_.graph = &record_->info;
    event_.session = session.serial;
    event_.origin = vm_.origin();
    if (feed_dict.given()) add_feeds(feed_dict);
    add_fetches(structure_);
  }

  /// After `results`.
  void clear() {
    structure_ = {};
    fetches_.clear();
    targets_.clear();
    gives_value_.clear();
    feeds_.clear();
    fed_tensors_.clear();
    next_leaf_ = next_result_ = 0;
  }

  void start(exec::Session& session) {
    ++runtime_.session_runs;
    record_->info.nodes_when_run = record_->graph().size();
    if (!runtime_.observers().empty()) announce();
    run_.emplace(session.start({.fetches = fetches_, .targets = targets_, .feeds = feeds_}));
  }

  Status step() { return run_->step(vm_.deadline()); }

  Value results() {
    for (Observer* observer : runtime_.observers()) observer->on_fetched(event_, run_->results());
    Value rebuilt = rebuild(structure_);
    run_->recycle();
    return rebuilt;
  }

 protected:
  Value proceed(Vm& vm, const Value& /*result*/) override {
    const Status status = step();
    if (status == Status::kDone) return results();
    return status == Status::kWaiting ? vm.wait() : vm.pause();
  }

 private:
  void add_fetches(const Value& fetch) {
    const python::DepthGuard guard(vm_);
    if (const auto items = parts_of(fetch)) {
      for (const Value& item : *items) add_fetches(item);
    } else if (const auto* dict = fetch.as<python::Dict>()) {
      for (const auto& [key, item, hash] : *dict) add_fetches(item);
    } else {
      add_fetch(element_for(fetch, "fetch"));
    }
  }

  void add_fetch(const Value& element) {
    const auto* tensor = element.as<SymbolicTensor>();
    const graph::NodeId node =
        tensor != nullptr ? tensor->output.node : element.get<OperationObject>().id;
    if (!graph::is_fetchable(record_->graph(), node)) {
      throw Error("ValueError", cat("Operation '", record_->graph().node(node).name(),
                                    "' has been marked as not fetchable: it is inside a "
                                    "tf.while_loop or a tf.cond."));
    }
    gives_value_.push_back(tensor != nullptr ? 1 : 0);
    if (tensor != nullptr) return fetches_.push_back(tensor->output);
    targets_.push_back(node);
  }

  Value element_for(const Value& value, std::string_view role) {
    try {
      return graph_element(vm_, *record_, value);
    } catch (const Error& error) {
      const bool is_type_error = role == "feed_dict key" || error.type() == "TypeError";
      throw Error(is_type_error ? "TypeError" : "ValueError",
                  cat("Cannot interpret the ", role, " as a Tensor: ", error.message()));
    }
  }

  void add_feeds(const Value& feed_dict) {
    const auto* dict = feed_dict.as<python::Dict>();
    if (dict == nullptr) {
      if (!python::truth(vm_, feed_dict)) return;
      throw Error("TypeError", cat("Argument `feed_dict` must be a dict, not ",
                                   python::type_name(vm_, feed_dict), "."));
    }
    feeds_.reserve(dict->size());
    for (const auto& [key, value, hash] : *dict) add_feed(key, value);
  }

  void add_feed(const Value& key, const Value& value) {
    if (const auto keys = parts_of(key)) {
      const python::DepthGuard guard(vm_);
      const std::vector<Value> values = python::to_vector(vm_, value);
      // Slices are fed a dense shape even if they have none.
      if (values.size() != (key.is<SlicesCore>() ? 3 : keys->size())) {
        throw Error("ValueError", cat("A feed_dict key of ", keys->size(), " tensors was given ",
                                      values.size(), " values."));
      }
      for (size_t i = 0; i < keys->size(); ++i) add_feed((*keys)[i], values[i]);
      return;
    }
    const Value element = element_for(key, "feed_dict key");
    const auto* tensor = element.as<SymbolicTensor>();
    if (tensor == nullptr) throw Error("TypeError", "An Operation cannot be fed, only a Tensor.");
    if (!graph::is_fetchable(record_->graph(), tensor->output.node)) {
      throw Error("ValueError", cat("Tensor '", tensor->name(), "' may not be fed."));
    }
    feeds_.push_back({tensor->output, fed_value(*tensor, value)});
  }

  Tensor fed_value(const SymbolicTensor& tensor, const Value& value) {
    if (is_tensor_like(value)) {
      throw Error("TypeError", cat("The value of a feed cannot be a tf.Tensor object. Acceptable "
                                   "feed values include Python scalars, strings, lists and numpy "
                                   "ndarrays. The key was '",
                                   tensor.name(), "'."));
    }
    Tensor fed = numpy::to_tensor(vm_, value, tensor.dtype());
    if (!tensor.shape().is_compatible_with(fed.shape())) {
      throw Error("ValueError",
                  cat("Cannot feed value of shape ", shape_text(vm_, fed.shape()), " for Tensor ",
                      tensor.name(), ", which has shape ", shape_text(vm_, tensor.shape())));
    }
    return fed;
  }

  void announce() {
    for (const exec::Feed& feed : feeds_) fed_tensors_.push_back(feed.tensor);
    event_.fetches = fetches_;
    event_.targets = targets_;
    event_.feeds = fed_tensors_;
    for (Observer* observer : runtime_.observers()) observer->on_run(event_);
  }

  /// Visits the fetches in the same order as `add_fetches`, and keeps the classes of containers.
  Value rebuild(const Value& fetch) {
    if (const auto items = parts_of(fetch)) {
      std::vector<Value> results;
      results.reserve(items->size());
      for (const Value& item : *items) results.push_back(rebuild(item));
      if (fetch.is<python::List>()) return vm_.list(std::move(results));
      if (fetch.is<SlicesCore>()) return fetched_slices(vm_, fetch, std::move(results));
      return vm_.make_as<python::Tuple>(fetch.object()->type(), std::move(results));
    }
    if (const auto* dict = fetch.as<python::Dict>()) {
      const auto results = vm_.make_as<python::Dict>(dict->type());
      results->update(*dict);
      for (size_t at = 0; at < results->entries().size(); ++at) {
        if (results->entries()[at].key.empty()) continue;
        results->value_at(at) = rebuild(results->value_at(at));
      }
      return results;
    }
    if (gives_value_[next_leaf_++] == 0) return Value::none();
    const graph::Output fetched = fetches_[next_result_];
    const Tensor& value = run_->results()[next_result_++];
    // What was fed comes back as the array that it was made into, even if it is a scalar.
    const bool stays_array = value.rank() == 0 && is_plain(value.dtype()) && is_fed(fetched);
    return stays_array ? numpy::to_ndarray(vm_, value) : numpy::to_numpy(vm_, value);
  }

  bool is_fed(graph::Output tensor) const {
    return std::any_of(feeds_.begin(), feeds_.end(),
                       [&](const exec::Feed& feed) { return feed.tensor == tensor; });
  }

  Vm& vm_;
  Runtime& runtime_;
  GraphRecord* record_ = nullptr;
  Value structure_;
  std::vector<graph::Output> fetches_;
  std::vector<graph::NodeId> targets_;
  std::vector<uint8_t>
      gives_value_;  ///< For each leaf of the structure: a tensor, not an operation.
  std::vector<exec::Feed> feeds_;
  std::vector<graph::Output> fed_tensors_;
  RunEvent event_;
  std::optional<exec::Run> run_;
  size_t next_leaf_ = 0;
  size_t next_result_ = 0;
};

OpenSession* opened(const SessionObject& session) {
  return session.graph != nullptr ? session.runtime.find_session(session.serial) : nullptr;
}

Value session_run(Vm& vm, const Args& args) {
  // The options ask for traces and timeouts, which change no result.
  const auto [self, fetches, feed_dict, options, run_metadata] =
      args.bind({"self", "fetches", "feed_dict", "options", "run_metadata"}, 2);
  const auto& session = args.self<SessionObject>();
  OpenSession* open = opened(session);
  if (open == nullptr) throw Error("RuntimeError", "Attempted to use a closed Session.");
  if (session.graph->graph().size() == 0) {
    throw Error("RuntimeError",
                "The Session graph is empty. Add operations to the graph before calling run().");
  }
  std::unique_ptr<SessionRun>& idle = vm.state<IdleRun>().run;
  std::unique_ptr<SessionRun> run = std::move(idle);
  if (!run) run = std::make_unique<SessionRun>(vm, session.runtime);
  run->prepare(session, fetches, feed_dict);
  run->start(open->session);
  try {
    if (run->step() == Status::kDone) {
      Value results = run->results();
      run->clear();
      idle = std::move(run);
      return results;
    }
  } catch (const exec::Suspended& suspended) {
    run->take_over(vm, suspended);
  }
  return vm.start(std::move(run));
}

Value session_open(Vm& /*vm*/, const Args& args) {
  args.expect(2);
  auto& session = args.self<SessionObject>();
  if (session.graph != nullptr) throw Error("RuntimeError", "The Session has been opened already.");
  session.graph = &to_graph(args[1]);
  session.serial = session.runtime.open_session(*session.graph);
  return Value::none();
}

Value session_close(Vm& /*vm*/, const Args& args) {
  const auto& session = args.self<SessionObject>();
  if (session.graph != nullptr) session.runtime.close_session(session.serial);
  return Value::none();
}

constexpr python::FunctionSpec kSessionMethods[] = {
    {"__new__",
     [](Vm& vm, const Args& args) -> Value {
       return vm.make_as<SessionObject>(args.cls(), Runtime::of(vm));
     }},
    {"_open", session_open},
    {"run", session_run},
    {"close", session_close},
};

constexpr python::PropertySpec kSessionProperties[] = {
    {"graph",
     [](Vm&, const Value& self) {
       const GraphRecord* graph = self.get<SessionObject>().graph;
       return graph != nullptr ? graph->object : Value::none();
     }},
    {"_closed",
     [](Vm&, const Value& self) {
       return Value::boolean(opened(self.get<SessionObject>()) == nullptr);
     }},
};

}  // namespace

const python::TypeSpec SessionObject::kType{
    .name = "tensorflow.SessionCore", .methods = kSessionMethods, .properties = kSessionProperties};

SessionObject::~SessionObject() {
  if (graph != nullptr) runtime.close_session(serial);
}

}  // namespace graphloop::modules
