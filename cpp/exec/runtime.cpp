// A runtime's shared services, and eager ops.
#include "exec/runtime.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "exec/executor.h"
#include "exec/kernel.h"
#include "exec/offload.h"
#include "exec/services.h"
#include "exec/session.h"
#include "graph/inference.h"

namespace graphloop::exec {
namespace {

constexpr std::array<std::string_view, 4> kBackendNames = {"auto", "eigen", "wasm", "webgpu"};
constexpr size_t kMostNotes = 100;

/// What is a ValueError or TypeError while a graph is built is an invalid argument once it runs.
std::string type_when_running(const Error& error) {
  const bool is_python = error.type() == "ValueError" || error.type() == "TypeError";
  return is_python ? "InvalidArgumentError" : error.type();
}

}  // namespace

std::string_view backend_name(Backend backend) {
  return kBackendNames[static_cast<size_t>(backend)];
}

std::optional<Backend> backend_from_name(std::string_view name) {
  const auto found = std::ranges::find(kBackendNames, name);
  if (found == kBackendNames.end()) return std::nullopt;
  return static_cast<Backend>(found - kBackendNames.begin());
}

OpError::OpError(const Error& cause, graph::Node node)
    : Error(type_when_running(cause), cat(cause.what(), "\n\t [[{{node ", node.name(), "}}]]"),
            cause.cause(), cause.setting()) {}

Services::Services(Runtime& owner, Budget& run_budget, Files& run_files, Options run_options)
    : runtime(owner),
      budget(run_budget),
      files(run_files),
      options(std::move(run_options)),
      pool(run_budget),
      wasm(statistics) {}

Services::~Services() = default;

void Services::write(Stream stream, std::string_view text) const {
  if (options.write && !is_dry()) options.write(stream, text);
}

void Services::note(graph::Node node, std::string text) {
  Note added{node.name(), node.origin(), std::move(text)};
  if (is_dry() || notes.size() == kMostNotes) return;
  if (std::ranges::find(notes, added) == notes.end()) notes.push_back(std::move(added));
}

Tensor Services::perturbed(Tensor tensor) const {
  if (!options.perturb || !is_floating(tensor.dtype()) || tensor.dtype() == DType::kFloat16)
    return tensor;
  Tensor result(budget, tensor.dtype(), tensor.shape());
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const double value = options.perturb(tensor.double_at(i), i, tensor.shape());
    if (tensor.dtype() == DType::kFloat32) {
      result.mutable_data<float>()[i] = static_cast<float>(value);
    } else {
      result.mutable_data<double>()[i] = value;
    }
  }
  return result;
}

/// What inference said of each combination of op, attributes and dtypes that has been run eagerly.
/// Shapes are no part of it, since kernels check them.
class Runtime::EagerSignatures {
 public:
  struct Signature {
    const graph::OpDef* op;
    graph::DTypes input_dtypes;
    graph::Attrs given;
    graph::Attrs attrs;
    graph::DTypes output_dtypes;
    std::vector<Operand> operands;  ///< The inputs and then the outputs, each in a slot of its own.
  };

  std::shared_ptr<const Signature> find(const graph::OpDef& op, std::span<const Tensor> inputs,
                                        const graph::Attrs& attrs) {
    uint64_t hash = (attrs.empty() ? 0 : attrs.hash()) * 1021 + op.index;
    for (const Tensor& input : inputs) hash = hash * 31 + static_cast<uint64_t>(input.dtype());
    if (signatures_.size() > kMostSignatures) signatures_.clear();
    std::shared_ptr<const Signature>& known = signatures_[hash];
    if (!known || known->op != &op || known->given != attrs ||
        !std::ranges::equal(known->input_dtypes, inputs, {}, {}, &Tensor::dtype)) {
      known = infer(op, inputs, attrs);
    }
    return known;
  }

 private:
  static constexpr size_t kMostSignatures = 4096;

  static std::shared_ptr<const Signature> infer(const graph::OpDef& op,
                                                std::span<const Tensor> inputs,
                                                const graph::Attrs& attrs) {
    graph::Inference inference = graph::infer(op, inputs, attrs);
    Signature signature{.op = &op, .given = attrs, .attrs = std::move(inference.attrs)};
    for (const Tensor& input : inputs) signature.input_dtypes.push_back(input.dtype());
    for (const auto& output : inference.outputs) signature.output_dtypes.push_back(output.dtype);
    for (uint32_t slot = 0; slot < inputs.size() + inference.outputs.size(); ++slot) {
      signature.operands.push_back({slot, 0});
    }
    return std::make_shared<const Signature>(std::move(signature));
  }

  std::unordered_map<uint64_t, std::shared_ptr<const Signature>> signatures_;
};

Runtime::Runtime(Budget& budget, Files& files, Options options)
    : services_(std::make_unique<Services>(*this, budget, files, std::move(options))),
      eager_session_(std::make_unique<Session>(*this, nullptr)),
      eager_signatures_(std::make_unique<EagerSignatures>()) {}

Runtime::~Runtime() = default;

Budget& Runtime::budget() const { return services_->budget; }

const Options& Runtime::options() const { return services_->options; }

Backend Runtime::backend() const {
  const Backend asked = options().backend;
  const bool stands = asked == Backend::kEigen || (asked == Backend::kWebGpu && options().gpu);
  return stands ? asked : Backend::kWasm;
}

const Statistics& Runtime::statistics() const { return services_->statistics; }

std::span<const Note> Runtime::notes() const { return services_->notes; }

std::span<const TensorLifetime> Runtime::timeline() const { return services_->timeline; }

bool Runtime::bring_back_variables() {
  Offload* offload = backend() == Backend::kWebGpu ? options().gpu->offload() : nullptr;
  return offload == nullptr || offload->bring_back_resources(*services_);
}

void Runtime::run_op(const graph::OpDef& op, std::span<const Tensor> inputs,
                     const graph::Attrs& attrs, std::vector<Tensor>& outputs, Origin origin) {
  const auto signature = eager_signatures_->find(op, inputs, attrs);
  std::vector<Tensor> slots(signature->operands.size());
  std::ranges::copy(inputs, slots.begin());
  const std::span<const Operand> operands = signature->operands;
  const OpCall call{.op = &op,
                    .slots = slots.data(),
                    .inputs = operands.first(inputs.size()),
                    .outputs = operands.subspan(inputs.size()),
                    .attrs = &signature->attrs,
                    .output_dtypes = signature->output_dtypes.data(),
                    .origin = origin};
  Context context(eager_session_->state(), call);
  const Kernel kernel = kernel_for(op).run;
  try {
    (kernel != nullptr ? kernel : refuse_op)(context);
  } catch (const Suspended&) {
    throw;
  } catch (const Error& error) {
    throw Error(type_when_running(error), error.message());
  }
  ++services_->statistics.eager_ops;
  outputs.assign(std::make_move_iterator(slots.begin() + std::ssize(inputs)),
                 std::make_move_iterator(slots.end()));
}

Tensor Runtime::run_op(std::string_view op, std::initializer_list<Tensor> inputs,
                       const graph::Attrs& attrs) {
  std::vector<Tensor> outputs;
  run_op(graph::op_def(op), inputs, attrs, outputs);
  return outputs.empty() ? Tensor() : std::move(outputs.front());
}

void Runtime::restart_seeded_ops() { eager_session_->state().seeded_draws.clear(); }

}  // namespace graphloop::exec
