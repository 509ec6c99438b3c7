#include "advice/verify/entry_points.h"

#include "advice/grounds.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

/// A program that goes on for longer is compared as far as it got.
constexpr double kSecondsForEach = 5;

/// Whether the node is under `if __name__ == "__main__"`, where no importer gets.
bool is_for_main_only(const Node& node) {
  const auto branch = as<Branch>(top_level_statement(node));
  return branch && within(node, branch->then) &&
         has_any(branch->test, [](const Node& name) { return is_name(name, "__name__"); });
}

std::optional<uint32_t> id_in(const Trial& trial, const std::string& path) {
  const auto& sources = trial.program().vm().sources();
  const auto found = std::ranges::find(sources, path, &SourceFile::path);
  if (found == sources.end()) return std::nullopt;
  return (*found)->id;
}

}  // namespace

EntryPoints::EntryPoints(const modules::ProgramOptions& options, const Profile& profile,
                         const Fault& fault, const Proposal& proposal)
    : options_(options), proposal_(proposal) {
  const std::string& path = proposal.target.file->path;
  if (!options.project || is_for_main_only(*proposal.target.node)) return;
  if (const size_t count = outside_importers(options, profile, path).size();
      count > kMostImporters) {
    inconclusive_ =
        cat(count, " other files import ", path, ", which is more than can be examined");
    return;
  }
  waiting_ = options.project->importers_of(path);
  waiting_.push_back(path);
  std::erase_if(waiting_, [&](const std::string& one) {
    return one == options.path || !options.project->is_entry_point(one);
  });
  if (waiting_.empty()) return;
  sources_ = write_variant(profile, fault, proposal, {});
  if (sources_) return;
  inconclusive_ = cat(waiting_[0], " imports it too, and could not be compared");
  waiting_.clear();
}

EntryPoints::Side EntryPoints::start(const std::string& entry, std::string source) const {
  Side side{Patch::take_marks(source)};
  modules::ProgramOptions options =
      with_source(options_, proposal_.target.file->path, std::move(source));
  options.source = options.files->read(entry).value_or("");
  options.path = entry;
  options.epilogue.clear();
  options.arguments.clear();
  options.mode_choice.reset();
  options.limits.seconds = std::min(options.limits.seconds, kSecondsForEach);
  side.trial = std::make_unique<Trial>(std::move(options), Control::kDrawsInOrder);
  return side;
}

void EntryPoints::judge(const std::string& entry) {
  const std::string& path = proposal_.target.file->path;
  const modules::Program& before = original_.trial->program();
  const modules::Program& after = fixed_.trial->program();
  const std::string name = cat("under ", entry);
  const bool has_failed = before.ending() == modules::Ending::kFailed;
  if (after.ending() == modules::Ending::kFailed &&
      (!has_failed || before.error()->type != after.error()->type))
    return checks_.push_back({name, false, describe_error(*after.error())});
  if (has_failed && inconclusive_.empty())
    inconclusive_ = cat(entry, " imports it too, and stops here with ", before.error()->type);
  const std::optional<uint32_t> file = id_in(*original_.trial, path);
  if (!file) return;
  std::vector<std::string> names = {"runs"};
  for (const Comparison& comparison : compare(
           {original_.trial->behaviour(), *file, original_.marks},
           {fixed_.trial->behaviour(), id_in(*fixed_.trial, path).value_or(*file), fixed_.marks},
           proposal_.mapping.shares_variables)) {
    const Check& check = comparison.check;
    if (!check.passed) return checks_.push_back({name, false, cat(check.name, ": ", check.detail)});
    names.push_back(check.name);
  }
  if (!has_failed) checks_.push_back({name, true, join(names, ", ")});
}

Status EntryPoints::step(Deadline deadline) {
  for (; !waiting_.empty() && (checks_.empty() || checks_.back().passed); waiting_.pop_back()) {
    if (!original_.trial) {
      original_ = start(waiting_.back(), sources_->original);
      fixed_ = start(waiting_.back(), sources_->fixed);
    }
    for (const Side* side : {&original_, &fixed_}) {
      if (const Status status = side->trial->complete(deadline, false); status != Status::kDone)
        return status;
    }
    judge(waiting_.back());
    original_ = {};
    fixed_ = {};
  }
  return Status::kDone;
}

}  // namespace graphloop::advice
