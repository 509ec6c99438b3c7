// The exception classes of `tf.errors`.
#include "base/text.h"
#include "modules/tensorflow/module.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Value;
using python::Vm;

namespace {

constexpr std::string_view kErrorModule = "tensorflow.python.framework.errors_impl.";

constexpr std::string_view kOpErrors[] = {
    "AbortedError",         "AlreadyExistsError",    "CancelledError",
    "DataLossError",        "DeadlineExceededError", "FailedPreconditionError",
    "InternalError",        "InvalidArgumentError",  "NotFoundError",
    "OutOfRangeError",      "PermissionDeniedError", "ResourceExhaustedError",
    "UnauthenticatedError", "UnavailableError",      "UnimplementedError",
    "UnknownError",
};

/// The engine gives an OpError only a message. A program gives it `(node_def, op, message)`.
Value op_error_message(Vm& vm, const Value& self) {
  const auto& args = self.get<python::Exception>().args;
  return args && !args->items.empty() ? args->items.back() : vm.str("");
}

Value op_error_str(Vm& vm, const python::Args& args) {
  return vm.str(python::to_str(vm, op_error_message(vm, &args.self<python::Exception>())));
}

constexpr python::FunctionSpec kOpErrorMethods[] = {{"__str__", op_error_str}};
constexpr python::PropertySpec kOpErrorProperties[] = {{"message", op_error_message}};

}  // namespace

void define_tensorflow_errors(Vm& vm) {
  python::Type& base = vm.define_exception(cat(kErrorModule, "OpError"), "Exception");
  base.define(kOpErrorMethods);
  base.define(kOpErrorProperties);
  for (const std::string_view name : kOpErrors)
    vm.define_exception(cat(kErrorModule, name), "OpError");
  vm.define_exception(cat(kErrorModule, "OperatorNotAllowedInGraphError"), "TypeError");
  vm.define_exception(cat(kErrorModule, "InaccessibleTensorError"), "ValueError");
}

}  // namespace graphloop::modules
