#include "advice/rule.h"

#include <cctype>
#include <optional>
#include <set>

#include "base/text.h"
#include "modules/program.h"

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

/// Whether a line has a bare `# noqa`, or one that lists the rule.
bool line_silences(std::string_view line, std::string_view rule) {
  const size_t hash = line.find('#');
  const size_t mark = line.find("noqa", hash);
  if (mark == std::string_view::npos) return false;
  std::string_view rest = line.substr(mark + 4);
  if (!rest.starts_with(':'))
    return rest.empty() || std::isspace(static_cast<uint8_t>(rest[0])) != 0;
  while (!rest.empty() && rest[0] != '#') {
    rest.remove_prefix(1);
    const std::string_view word = rest.substr(0, rest.find_first_of(", \t\r#"));
    if (word == rule) return true;
    rest.remove_prefix(word.size());
  }
  return false;
}

bool is_silenced(const Profile& profile, const Finding& finding) {
  return std::any_of(finding.locations.begin(), finding.locations.end(), [&](const Location& at) {
    std::string_view text = profile.files[at.file]->text;
    for (uint32_t line = 1; line < at.line; ++line) text.remove_prefix(text.find('\n') + 1);
    return line_silences(text.substr(0, text.find('\n')), finding.rule);
  });
}

struct Written {
  Fix fix;
  Proposal proposal;
  bool second_choice = false;
};

/// The fix for the first target that takes it. Otherwise `obstacle` gets the first reason given.
std::optional<Written> write_fix(const Profile& profile, const std::shared_ptr<const Facts>& facts,
                                 const Fault& fault, const FixKind& kind, Unfixable& obstacle) {
  const auto forms = std::make_shared<Forms>(*facts, profile);
  for (const Place& target : fault.targets) {
    if (target.file->path == modules::kEpilogueFile) continue;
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
           .leaves_inner_loops = fault.finding.rule == "unrolled-loop" && fault.targets.size() > 1},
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

Diagnosis propose_fixes(const Profile& profile, const std::shared_ptr<const Facts>& facts,
                        const Rule& rule, Fault fault) {
  std::vector<Written> written;
  Unfixable obstacle;
  for (const FixKind* kind : fixes_of(rule)) {
    if (kind->makes_graph_loop && !fault.loop_loses.empty()) continue;
    if (auto next = write_fix(profile, facts, fault, *kind, obstacle))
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

std::vector<Diagnosis> diagnose(const Profile& profile) {
  std::vector<Diagnosis> diagnoses;
  std::shared_ptr<const Facts> facts;
  for (const Rule* rule : by_rank(all_rules())) {
    for (Fault& fault : rule->find(profile)) {
      fault.finding.rule = rule->id;
      fault.finding.estimated = profile.estimated;
      if (is_silenced(profile, fault.finding)) continue;
      // A sketch may reach one line both from its caller and by entering its function.
      const bool is_known =
          std::any_of(diagnoses.begin(), diagnoses.end(), [&](const Diagnosis& other) {
            const Finding& theirs = other.fault.finding;
            const Location& at = fault.finding.locations[0];
            return theirs.rule == rule->id && theirs.severity >= fault.finding.severity &&
                   theirs.locations[0].file == at.file && theirs.locations[0].line == at.line;
          });
      if (profile.estimated && is_known) continue;
      const auto rank = [](const Finding& finding) {
        return std::pair(finding.severity, finding.bytes);
      };
      if (!facts) facts = std::make_shared<Facts>(*profile.api);
      Diagnosis next = propose_fixes(profile, facts, *rule, std::move(fault));
      const auto place = std::ranges::find_if(diagnoses, [&](const Diagnosis& other) {
        return rank(other.fault.finding) < rank(next.fault.finding);
      });
      diagnoses.insert(place, std::move(next));
    }
  }
  return diagnoses;
}

std::vector<RulePage> rule_pages() {
  std::vector<RulePage> pages;
  for (const Rule* rule : by_rank(all_rules())) {
    std::string text = cat(rule->text, "\n| fix | what it does |\n|---|---|\n");
    const std::vector<const FixKind*> fixes = fixes_of(*rule);
    if (fixes.empty()) text += "| none | The finding says what to do by hand. |\n";
    for (const FixKind* fix : fixes) text += cat("| `", fix->id, "` | ", fix->summary, " |\n");
    pages.push_back({rule->id, rule->summary, std::move(text)});
  }
  return pages;
}

}  // namespace graphloop::advice
