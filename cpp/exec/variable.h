// Mutable state behind a resource tensor. A variable lives for as long as some handle to it does.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "tensor/tensor.h"

namespace graphloop::exec {

class Runtime;

/// State that outlasts a run.
class Resource : public Payload {
 public:
  /// Returns what puts it back as it is now, for a dry run.
  virtual std::function<void()> checkpoint() = 0;
};

class Variable final : public Resource {
 public:
  /// A reference is a 1.x VariableV2, which stands for its current value wherever a value is
  /// needed.
  enum class Kind : uint8_t { kReference, kResource };

  /// Its size is counted in `*total_bytes`.
  Variable(Kind kind, std::string name, std::shared_ptr<int64_t> total_bytes);
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() override;

  Kind kind() const { return kind_; }
  const std::string& name() const { return name_; }
  bool is_initialized() const { return value_.has_value(); }

  /// Throws FailedPreconditionError if there is none. A copy is a snapshot: no update changes it.
  const Tensor& value() const;
  /// The value, to update in place. It is copied first if a snapshot shares it.
  Tensor& mutable_value(Budget& budget);
  void assign(Tensor value);

  std::function<void()> checkpoint() override;

 private:
  Kind kind_;
  std::string name_;
  Tensor value_;
  std::shared_ptr<int64_t> total_bytes_;
};

/// The handle of a new resource variable, for eager code. `value` may be empty.
Tensor make_variable(Runtime& runtime, std::string name, Tensor value = {});

/// Null if `handle` is anything else.
Variable* variable_of(const Tensor& handle);

}  // namespace graphloop::exec
