// The two exceptions that cross layers: a failure that the Python program may catch, and a limit
// that it may not.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace graphloop {

/// A failure named by its Python class, such as "ValueError" or "InvalidArgumentError".
/// The VM raises it in the program as an exception of that class.
class Error : public std::runtime_error {
 public:
  Error(std::string type, const std::string& message)
      : std::runtime_error(message), type_(std::move(type)) {}

  const std::string& type() const { return type_; }
  std::string message() const { return what(); }

 private:
  std::string type_;
};

/// The run went past one of its limits. It ends the run whatever handlers the program has.
class LimitError : public std::runtime_error {
 public:
  /// `limit` is its name in the report, such as "memory" or "time".
  LimitError(std::string limit, const std::string& message)
      : std::runtime_error(message), limit_(std::move(limit)) {}

  const std::string& limit() const { return limit_; }
  std::string message() const { return what(); }

 private:
  std::string limit_;
};

}  // namespace graphloop
