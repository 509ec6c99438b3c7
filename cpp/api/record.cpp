// The findings of a record. All else in its report is read from it by web/record.
#include "advice/profile/record.h"

#include "advice/rule.h"
#include "advice/verify/coherence.h"
#include "api/findings.h"
#include "api/graphloop.h"
#include "base/error.h"

namespace graphloop::api {
namespace {

std::vector<advice::Finding> findings_in(const advice::Profile& profile,
                                         const advice::DiagnosisOptions& options) {
  std::vector<advice::Finding> findings;
  for (advice::Diagnosis& diagnosis : advice::diagnose(profile, options)) {
    for (advice::Fix& fix : diagnosis.fault.finding.fixes) {
      const python::SourceFile& file = *profile.files[fix.file];
      fix.reason = advice::incoherence(file, advice::apply_edits(file.text, fix.edits));
      if (!fix.reason.empty()) fix.verdict = advice::Verdict::kFailed;
      if (fix.reason.empty()) fix.reason = "it was written from a record, and has not been run";
    }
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
      const std::vector<advice::Finding> findings = findings_in(
          record.profile(), {.ignored = ignored, .program = project ? &callers : nullptr});
      FindingWriter(json, record.profile().files).write_findings(findings);
      json.key("unread").values(record.unread());
    } catch (const Error& error) {
      json.field("error", error.message());
    }
  });
  return json.take();
}

}  // namespace graphloop::api
