// The two exceptions that cross layers: a failure that the Python program may catch, and a limit
// that it may not.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/cause.h"

namespace graphloop {

/// A failure named by its Python class, such as "ValueError" or "InvalidArgumentError".
/// The VM raises it in the program as an exception of that class.
class Error : public std::runtime_error {
 public:
  Error(std::string type, const std::string& message)
      : std::runtime_error(message), type_(std::move(type)) {}
  /// For a failure whose class does not tell its cause.
  Error(std::string type, const std::string& message, std::optional<Cause> cause,
        Setting setting = Setting::kNone)
      : std::runtime_error(message), type_(std::move(type)), cause_(cause), setting_(setting) {}

  const std::string& type() const { return type_; }
  std::string message() const { return what(); }
  std::optional<Cause> cause() const { return cause_; }
  Setting setting() const { return setting_; }

 private:
  std::string type_;
  std::optional<Cause> cause_;
  Setting setting_ = Setting::kNone;
};

/// The run went past one of its limits. It ends the run whatever handlers the program has.
class LimitError : public std::runtime_error {
 public:
  /// `limit` is its name in the report, such as "memory" or "time".
  LimitError(std::string limit, const std::string& message, Setting setting = Setting::kNone)
      : std::runtime_error(message), limit_(std::move(limit)), setting_(setting) {}

  const std::string& limit() const { return limit_; }
  std::string message() const { return what(); }
  /// What would let the run go further, if anything.
  Setting setting() const { return setting_; }

 private:
  std::string limit_;
  Setting setting_;
};

}  // namespace graphloop
