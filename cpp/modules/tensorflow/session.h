// The native half of `tf.Session`.
#pragma once

#include <cstdint>

#include "modules/tensorflow/runtime.h"
#include "python/object/native.h"

namespace graphloop::modules {

class SessionObject final : public python::Object {
 public:
  static const python::TypeSpec kType;
  explicit SessionObject(Runtime& runtime) : runtime(runtime) {}
  ~SessionObject() override;

  Runtime& runtime;
  GraphRecord* graph = nullptr;  ///< Set when it is opened.
  uint32_t serial = 0;
};

}  // namespace graphloop::modules
