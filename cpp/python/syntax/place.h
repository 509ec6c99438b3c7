// A place in a program: the expression or statement that a frame is running.
#pragma once

#include <string_view>

#include "base/origin.h"

namespace graphloop::python {

struct Node;
struct SourceFile;

struct Place {
  const SourceFile* file = nullptr;
  const Node* node = nullptr;

  // The line that CPython reports: that of the method's name in a call chain, else the first.
  int line() const;
  // The name of the function or class around it, or "<module>".
  std::string_view function() const;
  Location location() const;
};

}  // namespace graphloop::python
