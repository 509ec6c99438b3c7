// The findings of a record. All else in its report is read from it by web/record.
#include "advice/profile/record.h"

#include "advice/grounds.h"
#include "advice/rule.h"
#include "advice/verify/coherence.h"
#include "advice/verify/coverage.h"
#include "api/findings.h"
#include "api/graphloop.h"
#include "base/error.h"

namespace graphloop::api {
namespace {

/// Why a fix of the fault stays unverified even if the job does the same with it, or "".
std::string why_unverifiable(const advice::Profile& profile, const advice::Fault& fault,
                             const modules::ProgramOptions& callers) {
  if (fault.targets.empty()) return "";
  const python::SourceFile& file = *fault.targets[0].file;
  if (advice::outside_importers(callers, profile, file.path).size() > advice::kMostImporters)
    return cat("more files import ", file.path, " than can be examined");
  // The probe looks only for the ends of loops among what a run needs.
  if (!fault.growth.empty() && fault.growth[0]->turns > 1 && advice::is_unfetched(profile, fault))
    return "no run of the job was seen to need the loop's result";
  return advice::uncovered_lines(nullptr, profile, fault, *profile.grounds().for_editing(file),
                                 {.file = static_cast<uint32_t>(file.id)});
}

std::vector<advice::Finding> findings_in(const advice::Profile& profile,
                                         const advice::DiagnosisOptions& options,
                                         std::vector<std::string>& obstacles) {
  std::vector<advice::Finding> findings;
  for (advice::Diagnosis& diagnosis : advice::diagnose(profile, options)) {
    std::erase_if(diagnosis.fault.finding.fixes, [&](const advice::Fix& fix) {
      return !profile.files[fix.file]->fault.message.empty();
    });
    for (advice::Fix& fix : diagnosis.fault.finding.fixes) {
      const python::SourceFile& file = *profile.files[fix.file];
      fix.reason = advice::incoherence(file, advice::apply_edits(file.text, fix.edits));
      if (!fix.reason.empty()) fix.verdict = advice::Verdict::kFailed;
      if (fix.reason.empty()) fix.reason = "it was written from a record, and has not been run";
    }
    if (options.program != nullptr)
      obstacles.push_back(why_unverifiable(profile, diagnosis.fault, *options.program));
    findings.push_back(std::move(diagnosis.fault.finding));
  }
  return findings;
}

}  // namespace

std::string diagnose_record(std::string profile, const std::vector<std::string>& ignored,
                            const std::optional<Project>& project) {
  modules::ProgramOptions callers;
  if (project) {
    callers.files = callers.project = project->snapshot();
    callers.trees = std::make_shared<python::Trees>(callers.project->trees());
  }
  Json json;
  json.object([&] {
    try {
      const advice::Record record(std::move(profile), callers.project);
      std::vector<std::string> obstacles;
      const std::vector<advice::Finding> findings =
          findings_in(record.profile(),
                      {.ignored = ignored, .program = project ? &callers : nullptr}, obstacles);
      FindingWriter(json, record.profile().files).write_findings(findings);
      json.key("obstacles").values(obstacles);
      json.key("unread").values(record.unread());
    } catch (const Error& error) {
      json.field("error", error.message());
    }
  });
  return json.take();
}

}  // namespace graphloop::api
