#include "advice/verify/trial.h"

#include "advice/syntax.h"
#include "python/vm/attribution.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

class FilesWithOneChanged final : public FileSource {
 public:
  FilesWithOneChanged(std::shared_ptr<const FileSource> files, std::string path, std::string text)
      : files_(std::move(files)), path_(std::move(path)), text_(std::move(text)) {}

  std::optional<std::string> read(const std::string& path) const override {
    return path == path_ ? text_ : files_->read(path);
  }
  std::optional<std::vector<std::string>> list(const std::string& folder) const override {
    return files_->list(folder);
  }

 private:
  std::shared_ptr<const FileSource> files_;
  std::string path_;
  std::string text_;
};

}  // namespace

modules::ProgramOptions with_source(modules::ProgramOptions options, const std::string& path,
                                    std::string source) {
  if (path == options.path) options.source = source;
  if (options.files)
    options.files = std::make_shared<FilesWithOneChanged>(options.files, path, std::move(source));
  options.trees = std::make_shared<python::Trees>(options.trees);
  return options;
}

std::string describe_error(const modules::ProgramError& error) {
  return cat(error.type, ": ", error.message.substr(0, error.message.find('\n')));
}

Trial::Trial(modules::ProgramOptions options, Control control) : limits_(options.limits) {
  options.observers.push_back(this);
  if (control != Control::kNone) {
    options.virtual_clock = true;
    options.execution.choose_stream = [this, control](const exec::Draw& draw) {
      return choose_stream(draw, control);
    };
  }
  program_ = std::make_unique<modules::Program>(std::move(options));
}

Location Trial::location(Origin origin) const {
  return program_->vm().attribution().location(origin.site);
}

/// A fix moves a call and may rename its arguments, but keeps the function that it calls.
std::pair<uint64_t, uint64_t> Trial::choose_stream(const exec::Draw& draw, Control control) {
  const Node* site = program_->vm().attribution().site(draw.origin.site).place.node;
  const bool is_seeded = draw.seeds[0] != 0 || draw.seeds[1] != 0;
  std::string_view function =
      site != nullptr && Call::matches(*site) ? Call(*site).callee.text : std::string_view();
  // A one-shot iterator makes its own copy of the pipeline, in which it is the shuffle that draws.
  if (function == "make_one_shot_iterator") function = "shuffle";
  const uint64_t key = 2 * uint64_t{std::hash<std::string_view>()(function)} + (is_seeded ? 1 : 0);
  if (!std::exchange(has_drawn_, true)) ++runs_that_drew_;
  const uint64_t next = control == Control::kDrawsByRun ? runs_that_drew_ : draws_[key]++;
  if (!is_seeded) return {key, next};
  return {key, seeded_draws_.try_emplace({key, draw.seeds[0], draw.seeds[1], draw.seeds[2]}, next)
                   .first->second};
}

void Trial::on_fetched(const modules::RunEvent& run, std::span<const Tensor> values) {
  if (!notes_values_) return;
  for (const Tensor& value : values) behaviour_.fetched.add(value, location(run.origin));
}

void Trial::on_function_result(const modules::GraphInfo& /*trace*/, Origin call,
                               std::span<const Tensor> values) {
  behaviour_.called_a_trace = true;
  if (!notes_values_) return;
  for (const Tensor& value : values) behaviour_.fetched.add(value, location(call));
}

void Trial::on_session_closed(uint32_t /*session*/, const modules::GraphInfo& /*graph*/,
                              std::span<const modules::VariableValue> variables) {
  ++sessions_closed_;
  for (const modules::VariableValue& variable : variables)
    behaviour_.variables.add(variable.value, location(variable.origin), variable.name,
                             sessions_closed_);
}

void Trial::note_ending() {
  behaviour_.finished = program_->ending() == modules::Ending::kFinished;
  behaviour_.output = program_->standard_output();
  if (!behaviour_.finished) return;
  behaviour_.files = program_->files().written();
  for (const auto& [path, tensor] : tensors_in_globals(*program_)) {
    if (tensor.kind == modules::Description::Kind::kVariable)
      behaviour_.variables.add(tensor.data, {}, path);
  }
}

Status Trial::complete(Deadline deadline, bool with_unfetched) {
  if (program_->ending() == modules::Ending::kRunning) {
    if (const Status status = program_->step(deadline); status != Status::kDone) return status;
  }
  if (!std::exchange(ending_noted_, true)) note_ending();
  if (!with_unfetched || has_unfetched_ || !behaviour_.finished) return Status::kDone;

  const double start = monotonic_seconds();
  if (!unfetched_) unfetched_ = std::make_unique<UnfetchedTensors>(*program_, limits_.memory_bytes);
  const double allowed = std::min(deadline.seconds_left(), limits_.seconds - leftover_seconds_);
  const Status status = unfetched_->step(Deadline::after(allowed));
  leftover_seconds_ += monotonic_seconds() - start;
  if (status != Status::kDone && leftover_seconds_ < limits_.seconds) return status;
  behaviour_.left_behind = std::move(unfetched_->values());
  unfetched_.reset();
  has_unfetched_ = true;
  return Status::kDone;
}

}  // namespace graphloop::advice
