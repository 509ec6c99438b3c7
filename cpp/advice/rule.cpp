#include "advice/rule.h"

#include <map>
#include <optional>
#include <set>

#include "advice/grounds.h"
#include "advice/noqa.h"
#include "advice/rules/rules.h"
#include "base/text.h"
#include "modules/program.h"
#include "python/syntax/layout.h"

namespace graphloop::advice {
namespace {

template <class Ranked>
std::vector<const Ranked*> by_rank(std::span<const Ranked* const> all) {
  std::vector<const Ranked*> sorted(all.begin(), all.end());
  sort_by(sorted, [](const Ranked* one) { return one->rank; });
  return sorted;
}

std::vector<const FixKind*> fixes_of(const Rule& rule) {
  std::vector<const FixKind*> fixes = by_rank(all_fixes());
  std::erase_if(fixes, [&](const FixKind* fix) {
    return !mentions(cat(" ", fix->rules, " "), cat(" ", rule.id, " "));
  });
  return fixes;
}

bool has_noqa(const Profile& profile, const Finding& finding) {
  return std::ranges::any_of(finding.locations, [&](const Location& at) {
    const SourceFile& file = *profile.files[at.file];
    // In a chain of calls over several lines, the line is that of the method's name.
    size_t offset = at.begin;
    const auto line = std::count(file.text.begin(), file.text.begin() + at.begin, '\n') + 1;
    for (auto more = at.line - line; more > 0; --more) offset = file.text.find('\n', offset) + 1;
    return is_silenced(file, offset, finding.code, finding.rule);
  });
}

/// Settles what depends on where a fault is and on how it was seen, and not on its rule.
void weigh(const Profile& profile, Fault& fault) {
  constexpr int64_t kTurnsThatWarnInATest = 50;
  Finding& finding = fault.finding;
  finding.estimated = profile.estimated;
  if (finding.is_at_least) finding.forecast.reset();
  const Stack& stack = *fault.stacks()[0];
  // A loop in the code under test will take more turns elsewhere.
  const auto is_its_test = [&](const Place& frame) {
    return is_test(*frame.file, scope_of(*frame.node)) &&
           (fault.loop.node == nullptr || fault.loop.file == frame.file);
  };
  if (finding.severity == Severity::kWarning && finding.turns < kTurnsThatWarnInATest &&
      std::ranges::any_of(stack, is_its_test))
    finding.severity = Severity::kInfo;
}

Stack frames_of(const Fault& fault) {
  Stack frames = fault.targets;
  if (fault.loop.node != nullptr) frames.push_back(fault.loop);
  for (const Stack* stack : fault.stacks())
    frames.insert(frames.end(), stack->begin(), stack->end());
  return frames;
}

Claims claims_of(const Draft& draft) {
  const Gain gain = draft.fault.gain;
  Claims claims{.gain = gain == Gain::kGraphBytes ? "bytes" : "other",
                .shares_variables = draft.mapping.shares_variables,
                .draws = any_has(draft.fault.growth, &Growth::makes_random),
                .assumption = draft.mapping.assumption};
  if (gain == Gain::kNodes && !draft.mapping.releases_traces) claims.gain = "nodes";
  for (const Node* run : draft.mapping.dropped_runs)
    claims.dropped_lines.push_back(static_cast<int>(run->line));
  std::string fixed = draft.patch.marked_text();
  for (const uint32_t offset : Patch::take_marks(fixed))
    claims.added_lines.push_back(python::LineTable(fixed).line_of(offset));
  return claims;
}

struct Written {
  Fix fix;
  Proposal proposal;
  bool second_choice = false;
};

/// The fix for the first target that takes it. Otherwise `obstacle` gets the first reason given.
std::optional<Written> write_fix(const Profile& profile, Grounds& grounds, const Fault& fault,
                                 const FixKind& kind, Unfixable& obstacle) {
  for (const Place& target : fault.targets) {
    if (target.file->path == modules::kEpilogueFile) continue;
    const auto facts = profile.estimated ? profile.grounds().along(frames_of(fault))
                                         : grounds.for_editing(*target.file);
    const auto forms = std::make_shared<Forms>(*facts, profile);
    const auto attempt = [&profile, &kind, facts, forms, fault, target](const Patch& base) {
      Draft draft{profile, *facts, *forms, fault, *target.node, base};
      kind.write(draft);
      draft.patch.import_tensorflow_if_needed();
      return draft;
    };
    try {
      Draft draft = attempt(Patch(facts->api, *target.node));
      return Written{
          {.id = std::string(kind.id),
           .title = std::move(draft.title),
           .file = static_cast<uint32_t>(target.file->id),
           .path = target.file->path,
           .edits = draft.patch.edits(),
           .notes = std::move(draft.notes),
           .leaves_inner_loops = fault.finding.rule == "unrolled-loop" && fault.targets.size() > 1,
           .claims = claims_of(draft)},
          {facts, target,
           [attempt](const Patch& base) { return attempt(base).patch.marked_text(); },
           draft.mapping, draft.needs_a_turn, draft.runs_each_turn},
          draft.second_choice};
    } catch (const Unfixable& refusal) {
      if (!refusal.reason.empty() && (obstacle.reason.empty() || obstacle.is_vague))
        obstacle = refusal;
    }
  }
  return std::nullopt;
}

Diagnosis propose_fixes(const Profile& profile, Grounds& grounds, const Rule& rule, Fault fault) {
  std::vector<Written> written;
  Unfixable obstacle;
  for (const FixKind* kind : fixes_of(rule)) {
    if (kind->makes_graph_loop && !fault.loop_loses.empty()) continue;
    if (auto next = write_fix(profile, grounds, fault, *kind, obstacle))
      written.push_back(std::move(*next));
  }
  Diagnosis diagnosis{std::move(fault)};
  Finding& finding = diagnosis.fault.finding;
  for (const bool second : {false, true}) {
    for (Written& one : written) {
      if (one.second_choice != second) continue;
      finding.fixes.push_back(std::move(one.fix));
      diagnosis.proposals.push_back(one.proposal);
    }
  }
  if (written.empty() && !diagnosis.fault.loop_loses.empty()) {
    finding.severity = Severity::kInfo;
    finding.message += " " + diagnosis.fault.loop_loses;
    finding.by_hand =
        "Leave it unrolled, unless it will take many more turns or run far less often.";
  } else if (written.empty() && !obstacle.reason.empty()) {
    finding.by_hand =
        cat("There is no safe edit, because ", obstacle.reason, ". ", finding.by_hand);
  }
  return diagnosis;
}

}  // namespace

std::vector<const Stack*> Fault::stacks() const {
  std::vector<const Stack*> all;
  all.reserve(growth.size());
  for (const Growth* one : growth) all.push_back(&one->stack);
  for (const Trace* trace : traces) all.insert(all.end(), {&trace->call, &trace->made_at});
  if (repeat != nullptr) all.push_back(&repeat->stack);
  return all;
}

bool Fault::is_made_again() const {
  std::set<uint32_t> functions;
  for (const Trace* trace : traces) functions.insert(trace->function);
  return 2 * functions.size() >= traces.size();
}

std::string Draft::where(const Node& node) const {
  const SourceFile* file = facts.api.unit_of(node).file;
  return cat("line ", node.line, file == &patch.file() ? "" : " of " + file->path);
}

std::string Draft::quote(const Node& node) const {
  constexpr size_t kLongestQuote = 48;
  const std::string_view code = facts.api.unit_of(node).file->source_of(node);
  const size_t end = std::min(code.find_first_of("\r\n"), code.find(' ', kLongestQuote));
  return cat("`", code.substr(0, end), end == std::string_view::npos ? "`" : " ...`");
}

void Draft::throw_refusal(const Node& node, std::initializer_list<Piece> what) const {
  throw Unfixable{cat(where(node), " ", concatenate(what))};
}

void Draft::note_random_draws() {
  if (any_has(fault.growth, &Growth::makes_random)) {
    notes.emplace_back("TensorFlow will draw other random numbers, from the same distributions.");
  }
}

bool announces_a_trace(const Facts& facts, const Node& node) {
  return facts.calls(node, {"print"}) && !facts.values.tracers(routine_of(node)).empty() &&
         std::ranges::all_of(Call(node).arguments,
                             [](const Node* one) { return one->is(NodeKind::kStr); }) &&
         Flow::guards(node, routine_of(node)).empty();
}

bool measures_the_graph(const Facts& facts, const Node& node) {
  const auto lists_nodes = [&](const Node& part) { return facts.has(part, kMeasuresGraph); };
  for (const Node* at = &node; at->is_expression(); at = at->parent) {
    if (facts.calls(*at, {"len"}) && has_any(*at, lists_nodes)) return true;
    if (Call::matches(*at) && lists_nodes(*at) && !facts.calls(*at, {".get_operations"}))
      return true;
  }
  return false;
}

std::vector<Diagnosis> diagnose(const Profile& profile, const DiagnosisOptions& options) {
  constexpr size_t kMostFixedUnasked = 25;
  std::vector<Diagnosis> diagnoses;
  Grounds with_callers(profile, options.program);
  for (const Rule* rule : by_rank(all_rules())) {
    // A sketch may reach one line both from its caller and by entering its function.
    std::map<std::pair<uint32_t, uint32_t>, Severity> lines;
    for (Fault& fault : rule->find(profile)) {
      Finding& finding = fault.finding;
      finding.rule = rule->id;
      if (!claim_for_trees(profile, rule->id, fault)) continue;
      finding.code = code_of(finding.rule);
      if (std::ranges::any_of(options.ignored, [&](const std::string& name) {
            return name == finding.rule || name == finding.code;
          }))
        continue;
      weigh(profile, fault);
      if (has_noqa(profile, finding) || (options.keeps && !options.keeps(fault))) continue;
      const Location& at = finding.locations[0];
      const auto [known, is_new] = lines.try_emplace({at.file, at.line}, finding.severity);
      if (profile.estimated && !is_new && known->second >= finding.severity) continue;
      known->second = finding.severity;
      diagnoses.push_back({std::move(fault)});
    }
  }
  std::ranges::stable_sort(diagnoses, is_more_serious);
  for (size_t i = 0; i < diagnoses.size(); ++i) {
    Fault& fault = diagnoses[i].fault;
    // Each fix is weighed against the whole program, so all of them would take quadratic time.
    if (i >= kMostFixedUnasked && options.program == nullptr && fault.loop_loses.empty()) {
      fault.finding.by_hand += " With so many findings, `graphloop fix` looks for this one's fix.";
      continue;
    }
    const Rule& rule = **std::ranges::find(all_rules(), fault.finding.rule, &Rule::id);
    diagnoses[i] = propose_fixes(profile, with_callers, rule, std::move(fault));
  }
  std::ranges::stable_sort(diagnoses, is_more_serious);
  return diagnoses;
}

bool is_more_serious(const Diagnosis& a, const Diagnosis& b) {
  const auto rank = [](const Finding& finding) {
    return std::pair(finding.severity, finding.bytes);
  };
  return rank(a.fault.finding) > rank(b.fault.finding);
}

std::string_view code_of(std::string_view rule) {
  const auto found = std::ranges::find(all_rules(), rule, &Rule::id);
  return found == all_rules().end() ? "" : (*found)->code;
}

std::vector<RulePage> rule_pages() {
  std::vector<RulePage> pages;
  for (const Rule* rule : by_rank(all_rules())) {
    std::string text = cat(rule->text, "\n| fix | what it does |\n|---|---|\n");
    const std::vector<const FixKind*> fixes = fixes_of(*rule);
    if (fixes.empty()) text += "| none | The finding says what to do by hand. |\n";
    for (const FixKind* fix : fixes) text += cat("| `", fix->id, "` | ", fix->summary, " |\n");
    pages.push_back({rule->id, rule->code, rule->summary, std::move(text)});
  }
  return pages;
}

}  // namespace graphloop::advice
