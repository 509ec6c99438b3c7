// Variables, with copy on write.
#include "exec/variable.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "exec/services.h"

namespace graphloop::exec {

Variable::Variable(Kind kind, std::string name, std::shared_ptr<int64_t> total_bytes)
    : kind_(kind), name_(std::move(name)), total_bytes_(std::move(total_bytes)) {}

Variable::~Variable() { assign({}); }

const Tensor& Variable::value() const {
  if (is_initialized()) return value_;
  throw Error("FailedPreconditionError",
              kind_ == Kind::kReference ? cat("Attempting to use uninitialized value ", name_)
                                        : cat("Could not find variable ", name_,
                                              ". It may have been deleted, or never initialized."));
}

Tensor& Variable::mutable_value(Budget& budget) {
  if (!value().is_unique()) value_ = value_.clone(budget);
  return value_;
}

void Variable::assign(Tensor value) {
  if (value_.has_value()) *total_bytes_ -= value_.byte_size();
  value_ = std::move(value);
  if (value_.has_value()) *total_bytes_ += value_.byte_size();
}

std::function<void()> Variable::checkpoint() {
  return [this, value = value_] { assign(value); };
}

Tensor make_variable(Runtime& runtime, std::string name, Tensor value) {
  auto variable = std::make_shared<Variable>(Variable::Kind::kResource, std::move(name),
                                             runtime.services().variable_bytes);
  variable->assign(std::move(value));
  return Tensor::from_payload(runtime.budget(), DType::kResource, std::move(variable));
}

Variable* variable_of(const Tensor& handle) {
  if (handle.dtype() != DType::kResource || !handle.has_value()) return nullptr;
  // The class is final, and this is much quicker than a dynamic_cast.
  Payload* payload = handle.payload().get();
  const bool is_variable = payload != nullptr && typeid(*payload) == typeid(Variable);
  return is_variable ? static_cast<Variable*>(payload) : nullptr;
}

}  // namespace graphloop::exec
