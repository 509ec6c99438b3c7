// Joins what a sketch found to what the run measured. The two must share their syntax trees.
#pragma once

#include <vector>

#include "advice/rule.h"
#include "modules/program.h"

namespace graphloop::advice {

/// Whether a sketch's fault is in code that the run did not get to, or did not get through.
bool run_missed(const modules::Program& run, const Profile& its_profile, const Fault& fault);

/// Adds those of `more` that are not there already, or that are more serious than what is. `files`
/// are those that `diagnoses` refer to, and get any others that the sketch imported.
void add_sketched(std::vector<Diagnosis>& diagnoses, std::vector<const SourceFile*>& files,
                  std::vector<Diagnosis> more, const Profile& sketch);

}  // namespace graphloop::advice
