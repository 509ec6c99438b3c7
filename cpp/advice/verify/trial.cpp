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

modules::ProgramOptions with_source(modules::ProgramOptions options, uint32_t file,
                                    const std::string& path, std::string source) {
  if (file == 0) {
    options.source = std::move(source);
  } else {
    options.files =
        std::make_shared<FilesWithOneChanged>(options.files, normal_path(path), std::move(source));
  }
  return options;
}

Trial::Trial(modules::ProgramOptions options, Control control) : limits_(options.limits) {
  options.observers.push_back(this);
  if (control != Control::kNone) {
    options.virtual_clock = true;
    options.execution.ignore_seeds = true;
    options.execution.random_key = [this, control](Origin origin) {
      return control == Control::kSameDraws ? 0 : random_key(origin);
    };
  }
  program_ = std::make_unique<modules::Program>(std::move(options));
}

/// A fix moves a call and may rename its arguments, but keeps the function that it calls.
uint64_t Trial::random_key(Origin origin) const {
  if (origin.site == 0) return 0;
  const Node& call = *program_->vm().attribution().site(origin.site).place.node;
  return std::hash<std::string_view>()(callee_name(call));
}

void Trial::on_fetched(const modules::RunEvent& /*run*/, std::span<const Tensor> values) {
  if (!notes_values_) return;
  for (const Tensor& value : values) behaviour_.fetched.add(value);
}

void Trial::on_function_result(const modules::GraphInfo& /*trace*/, Origin /*call*/,
                               std::span<const Tensor> values) {
  behaviour_.called_a_trace = true;
  if (!notes_values_) return;
  for (const Tensor& value : values) behaviour_.fetched.add(value);
}

void Trial::on_session_closed(uint32_t /*session*/, const modules::GraphInfo& /*graph*/,
                              std::span<const modules::VariableValue> variables) {
  for (const modules::VariableValue& variable : variables) behaviour_.variables.add(variable.value);
}

void Trial::note_ending() {
  behaviour_.finished = program_->ending() == modules::Ending::kFinished;
  behaviour_.output = program_->standard_output();
  if (!behaviour_.finished) return;
  behaviour_.files = program_->files().written();
  for (const auto& [path, tensor] : tensors_in_globals(*program_))
    behaviour_.variables.add(tensor.data);
}

Status Trial::complete(Deadline deadline, bool leftovers) {
  if (program_->ending() == modules::Ending::kRunning) {
    if (const Status status = program_->step(deadline); status != Status::kDone) return status;
  }
  if (!std::exchange(ending_noted_, true)) note_ending();
  if (!leftovers || has_leftovers_ || !behaviour_.finished) return Status::kDone;

  const double start = monotonic_seconds();
  if (!leftovers_) leftovers_ = std::make_unique<Leftovers>(*program_, limits_.memory_bytes);
  const double allowed = std::min(deadline.seconds_left(), limits_.seconds - leftover_seconds_);
  const Status status = leftovers_->step(Deadline::after(allowed));
  leftover_seconds_ += monotonic_seconds() - start;
  if (status != Status::kDone && leftover_seconds_ < limits_.seconds) return status;
  behaviour_.left_behind = std::move(leftovers_->values());
  leftovers_.reset();
  has_leftovers_ = true;
  return Status::kDone;
}

}  // namespace graphloop::advice
