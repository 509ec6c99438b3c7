#include "advice/sketch/merging.h"

namespace graphloop::advice {
namespace {

uint32_t index_in(std::vector<const SourceFile*>& files, const SourceFile& file) {
  const auto found = std::ranges::find(files, file.path, &SourceFile::path);
  if (found != files.end()) return found - files.begin();
  files.push_back(&file);
  return files.size() - 1;
}

bool is_same_fault(const Fault& a, const Fault& b) {
  const Location& first = a.finding.locations[0];
  const Location& second = b.finding.locations[0];
  return (first.file == second.file && first.line == second.line) ||
         (a.finding.rule == b.finding.rule && a.loop.node != nullptr &&
          a.loop.node == b.loop.node && a.finding.severity == b.finding.severity);
}

}  // namespace

bool run_missed(const modules::Program& run, const Profile& its_profile, const Fault& fault) {
  if (run.ending() == modules::Ending::kLimit) return true;
  const auto stopped_in_loop = [&](const modules::ErrorFrame& frame) {
    const Place& loop = fault.loop;
    return its_profile.files[frame.location.file]->path == loop.file->path &&
           frame.location.begin >= loop.node->begin && frame.location.begin < loop.node->end;
  };
  if (run.error() && fault.loop.node != nullptr &&
      std::ranges::any_of(run.error()->frames, stopped_in_loop))
    return true;
  return std::ranges::any_of(fault.stacks(), [&](const Stack* stack) {
    return std::ranges::any_of(
        *stack, [&](const Place& frame) { return !its_profile.has_run(*frame.node); });
  });
}

void add_sketched(std::vector<Diagnosis>& diagnoses, std::vector<const SourceFile*>& files,
                  std::vector<Diagnosis> more, const Profile& sketch) {
  for (Diagnosis& next : more) {
    Finding& finding = next.fault.finding;
    for (Location& at : finding.locations) at.file = index_in(files, *sketch.files[at.file]);
    for (Location& at : finding.other_lines) at.file = index_in(files, *sketch.files[at.file]);
    for (Fix& fix : finding.fixes) fix.file = index_in(files, *sketch.files[fix.file]);
    const auto known = std::ranges::find_if(diagnoses, [&](const Diagnosis& other) {
      return !other.fault.finding.estimated && is_same_fault(other.fault, next.fault);
    });
    if (known == diagnoses.end()) {
      diagnoses.push_back(std::move(next));
    } else if (known->fault.finding.severity == Severity::kInfo &&
               finding.severity != Severity::kInfo && known->fault.loop_loses.empty()) {
      *known = std::move(next);
    }
  }
  std::ranges::stable_sort(diagnoses, is_more_serious);
}

}  // namespace graphloop::advice
