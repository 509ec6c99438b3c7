// The kernels whose work is done by Python.
#include "exec/host_call.h"

#include "exec/kernel.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

void python_function(Context& c) {
  const auto& token = c.attr<std::string>("token");
  std::vector<Tensor> results = call_host(c, token, c.inputs(0, c.input_count()));
  if (results.size() != c.output_count()) {
    invalid(token, " returns ", results.size(), " values, but expects to see ", c.output_count(),
            " values.");
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].dtype() != c.output_dtype(i)) {
      invalid(i, "-th value returned by ", token, " is ", dtype_name(results[i].dtype()),
              ", but expects ", dtype_name(c.output_dtype(i)));
    }
    c.set_output(i, std::move(results[i]));
  }
}

void pass_results(Context& c) {
  for (size_t i = 0; i < c.output_count(); ++i) c.set_output(i, c.input(i));
}

constexpr KernelDef kHostKernels[] = {
    {"EagerPyFunc", python_function},
    {"PyFunc", python_function},
    {"PyFuncStateless", python_function},
    {"CustomGradient", pass_results},
};

}  // namespace

std::span<const KernelDef> host_kernels() { return kHostKernels; }

Suspended::Suspended(std::shared_ptr<HostCall> call)
    : Error("UnimplementedError", "An op that calls Python cannot run here"),
      call_(std::move(call)) {}

HostLink& host_link(Runtime& runtime) { return runtime.services().host; }

HostLink& host_link(const Context& context) { return context.services().host; }

std::vector<Tensor> call_host(const Context& context, const std::string& token,
                              std::vector<Tensor> inputs) {
  HostLink& link = host_link(context);
  if (const auto answered = std::exchange(link.resuming, nullptr))
    return std::move(answered->results);
  const auto call = std::make_shared<HostCall>(HostCall{token, std::move(inputs), {}, {}});
  link.unwinding = call;
  throw Suspended(call);
}

}  // namespace graphloop::exec
