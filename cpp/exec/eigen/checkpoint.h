// Checkpoints, in the run's in-memory files. They have TensorFlow's file names and a format of
// our own, so they can be read back here and nowhere else.
#pragma once

#include <map>
#include <string>

#include "base/files.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

using Checkpoint = std::map<std::string, Tensor>;

void write_checkpoint(Files& files, const std::string& prefix, const Checkpoint& checkpoint);

/// Throws NotFoundError if there is none, and DataLossError if it was not written here.
Checkpoint read_checkpoint(const Files& files, Budget& budget, const std::string& prefix);

}  // namespace graphloop::exec
