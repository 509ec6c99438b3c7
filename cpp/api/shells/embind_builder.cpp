// A graph and its session, for the JavaScript graph builder (web/engine/builder). That side checks
// and converts its arguments; this one is as thin as it can be, since every reader downloads it.
#include <emscripten/bind.h>

#include "api/shells/values.h"
#include "base/text.h"
#include "exec/session.h"
#include "exec/webgpu/gpu.h"
#include "graph/control_flow.h"
#include "graph/graph_def.h"

namespace graphloop::api {
namespace {

using emscripten::val;
using Outputs = std::vector<graph::Output>;

std::string text_of(const val& js) { return js.as<std::string>(); }
uint32_t length_of(const val& js) { return js["length"].as<uint32_t>(); }
int64_t int_of(const val& js) { return static_cast<int64_t>(js.as<double>()); }

graph::Ints ints_of(const val& js) {
  graph::Ints ints(length_of(js));
  for (uint32_t i = 0; i < ints.size(); ++i) ints[i] = js[i].isNull() ? -1 : int_of(js[i]);
  return ints;
}

Shape shape_of(const val& js) { return js.isNull() ? Shape::unknown_rank() : Shape(ints_of(js)); }

DType dtype_of(const val& js) {
  if (const auto dtype = dtype_from_name(text_of(js))) return *dtype;
  throw Error("TypeError", cat("There is no dtype called ", text_of(js), '.'));
}

Outputs outputs_of(const val& js) {
  Outputs outputs(length_of(js));
  for (uint32_t i = 0; i < outputs.size(); ++i) {
    outputs[i] = {js[i]["node"].as<uint32_t>(), js[i]["index"].as<uint32_t>()};
  }
  return outputs;
}

graph::AttrValue attr_of(const graph::OpDef& op, const std::string& name, const val& js) {
  using enum graph::AttrKind;
  const graph::AttrDef* attr = op.find_attr(name);
  if (attr == nullptr) throw Error("TypeError", cat(op.name, " has no attribute ", name, '.'));
  const graph::AttrKind kind = attr->kind;
  if (kind == kBool && (js.isTrue() || js.isFalse())) return js.isTrue();
  if (kind == kInt && js.isNumber()) return int_of(js);
  if (kind == kFloat && js.isNumber()) return static_cast<float>(js.as<double>());
  if (kind == kString && js.isString()) return text_of(js);
  if (kind == kType && js.isString()) return dtype_of(js);
  if (kind == kShape && (js.isArray() || js.isNull())) return shape_of(js);
  if (kind == kInts && js.isArray()) return ints_of(js);
  throw Error("TypeError", cat("Attribute ", name, " of ", op.name, " must be of type ",
                               graph::name_of(kind), '.'));
}

val js_type(DType dtype, const Shape& shape) {
  val js = val::object();
  val dims = shape.has_rank() ? val::array() : val::null();
  for (int axis = 0; axis < shape.rank(); ++axis) {
    dims.set(axis, shape[axis] < 0 ? val::null() : val(static_cast<double>(shape[axis])));
  }
  js.set("dtype", std::string(dtype_name(dtype)));
  js.set("shape", dims);
  return js;
}

exec::Options options_of(const val& js) {
  exec::Options options;
  options.backend = exec::backend_from_name(text_of(js["backend"])).value_or(options.backend);
  if (js["gpu"].as<bool>())
    options.gpu = std::make_shared<exec::webgpu::Gpu>(device_from(js["gpu"]));
  return options;
}

class Builder {
 public:
  explicit Builder(const val& js)
      : budget_(int_of(js["memoryBytes"])), runtime_(budget_, files_, options_of(js)) {}

  /// A failure comes back as `{error, message}`: an exception that left WebAssembly would not give
  /// back its share of the stack.
  val call(const std::string& method, const val& js) {
    try {
      return dispatch(method, js);
    } catch (const Error& error) {
      return failure(error.type(), error.what());
    } catch (const LimitError& error) {
      return failure("LimitError", error.what());
    } catch (const std::exception& error) {
      return failure("InternalError", error.what());
    }
  }

 private:
  static val failure(const std::string& type, const std::string& message) {
    val js = val::object();
    js.set("error", type);
    js.set("message", message);
    return js;
  }

  val dispatch(std::string_view method, const val& js) {
    if (method == "add") return add(js);
    if (method == "constant") {
      return described({graph_->add_constant(tensor_of(js), name_of(js["name"]))});
    }
    if (method == "name") return val(graph_->name(outputs_of(js)[0]));
    if (method == "enterScope") enter_scope(js);
    if (method == "leaveScope") leave_scope();
    if (method == "beginLoop") return described(graph::begin_loop(*graph_, outputs_of(js)));
    if (method == "beginBody") return described(graph::begin_loop_body(*graph_, outputs_of(js)[0]));
    if (method == "endLoop") return described(graph::end_loop(*graph_, outputs_of(js)));
    if (method == "start") start(js);
    if (method == "step") return step(js.as<double>());
    if (method == "endRun") run_.reset();
    if (method == "counts") return counts();
    if (method == "graphDef") {
      const std::string bytes = graph::graph_def_binary(*graph_);
      return copy_of_bytes(std::as_bytes(std::span(bytes)));
    }
    return val::undefined();
  }

  graph::Name name_of(const val& js) {
    const std::string name = text_of(js);
    if (!graph::is_valid_name(name, false) || name.ends_with('/')) {
      throw Error("ValueError", cat('\'', name, "' is not a valid node name."));
    }
    return graph_->unique_name(name);
  }

  Tensor tensor_of(const val& js) {
    Tensor tensor(budget_, dtype_of(js["dtype"]), shape_of(js["shape"]));
    auto* bytes = reinterpret_cast<uint8_t*>(tensor.mutable_bytes());
    val(emscripten::typed_memory_view(tensor.byte_size(), bytes)).call<void>("set", js["bytes"]);
    return tensor;
  }

  val described(const Outputs& outputs) const {
    val list = val::array();
    for (uint32_t i = 0; i < outputs.size(); ++i) {
      val js = js_type(graph_->dtype(outputs[i]), graph_->shape(outputs[i]));
      js.set("node", outputs[i].node);
      js.set("index", outputs[i].index);
      list.set(i, js);
    }
    return list;
  }

  val add(const val& js) {
    const graph::OpDef& op = graph::op_def(text_of(js["op"]));
    graph::Attrs attrs;
    const val entries = js["attrs"];
    for (uint32_t i = 0; i < length_of(entries); ++i) {
      const std::string name = text_of(entries[i][0U]);
      attrs.set(name, attr_of(op, name, entries[i][1U]));
    }
    const graph::NodeId id = graph_->add(op, outputs_of(js["inputs"]), attrs, name_of(js["name"]));
    return described(graph_->node(id).outputs());
  }

  void enter_scope(const val& name) {
    const graph::Name inner = name_of(name);
    outer_.emplace_back(graph_->scope().name, graph_->scope().context);
    graph_->scope().name = inner;
  }

  void leave_scope() {
    std::tie(graph_->scope().name, graph_->scope().context) = outer_.back();
    outer_.pop_back();
  }

  void start(const val& js) {
    const Outputs fetches = outputs_of(js["fetches"]);
    const Outputs fed = outputs_of(js["fed"]);
    for (const Outputs* outputs : {&fetches, &fed}) {
      for (const graph::Output output : *outputs) {
        if (graph::is_fetchable(*graph_, output.node)) continue;
        throw Error("ValueError", cat(graph_->name(output),
                                      " is inside a loop. Use the tensors "
                                      "that whileLoop returned."));
      }
    }
    std::vector<exec::Feed> feeds(fed.size());
    for (uint32_t i = 0; i < fed.size(); ++i) feeds[i] = {fed[i], tensor_of(js["values"][i])};
    run_.emplace(session_.start({.fetches = fetches, .feeds = feeds}));
  }

  val step(double milliseconds) {
    const Status status = run_->step(Deadline::after(milliseconds / 1000));
    if (status != Status::kDone) return val(status == Status::kPaused ? "paused" : "waiting");
    val list = val::array();
    for (uint32_t i = 0; const Tensor& result : run_->results()) {
      val js = js_type(result.dtype(), result.shape());
      js.set("bytes", copy_of_bytes({result.bytes(), static_cast<size_t>(result.byte_size())}));
      list.set(i++, js);
    }
    return list;
  }

  val counts() const {
    val ops = val::object();
    const graph::Totals& totals = graph_->totals();
    for (size_t op = 0; op < totals.ops.size(); ++op) {
      if (totals.ops[op] == 0) continue;
      ops.set(std::string(graph::all_ops()[op].name), static_cast<double>(totals.ops[op]));
    }
    val js = val::object();
    js.set("nodes", static_cast<double>(totals.nodes));
    js.set("ops", ops);
    js.set("graphBytes", static_cast<double>(graph::graph_def_bytes(*graph_)));
    js.set("tensorBytes", static_cast<double>(budget_.used(Use::kTensors)));
    js.set("tensorPeakBytes", static_cast<double>(runtime_.statistics().tensor_peak_bytes));
    return js;
  }

  Budget budget_;
  Files files_{budget_};
  exec::Runtime runtime_;
  std::shared_ptr<graph::Graph> graph_ = std::make_shared<graph::Graph>(budget_);
  exec::Session session_{runtime_, graph_};
  std::vector<std::pair<graph::Name, graph::ContextId>> outer_;
  std::optional<exec::Run> run_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(builder) {
  emscripten::class_<Builder>("Builder").constructor<const val&>().function("call", &Builder::call);
}

}  // namespace graphloop::api
