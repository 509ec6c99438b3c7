// Leads what a reader finds to the survey of the graph that it is in.
#include "saved/contents.h"

#include <utility>

#include "base/error.h"

namespace graphloop::saved {

FileReading::FileReading(std::string name, bool wants_details, NameTable names)
    : wants_details_(wants_details), names_(std::move(names)) {
  contents_.name = std::move(name);
}

bool FileReading::add(std::string_view piece) {
  if (contents_.failure) return false;
  contents_.file_bytes += std::ssize(piece);
  pending_ += piece;
  if (reader_ || pending_.size() >= kOpeningBytes) read_pending(false);
  return !contents_.failure;
}

void FileReading::read_pending(bool is_last) {
  try {
    if (!reader_) {
      const std::string_view opening = std::string_view(pending_).substr(0, kOpeningBytes);
      const auto [root, is_text] = contents_.format = format_of(opening, contents_.name);
      reader_ = (is_text ? text_reader : binary_reader)(*root, *this);
    }
    pending_.erase(0, reader_->read(pending_));
    if (is_last) reader_->finish(pending_);
  } catch (const Error& error) {
    contents_.failure = {error.type(), error.message()};
  } catch (const LimitError& error) {
    contents_.failure = {"LimitError", error.message(), error.limit()};
  }
}

Contents FileReading::finish(bool is_whole) {
  if (is_whole && !contents_.failure) read_pending(true);
  contents_.was_stopped = !is_whole;
  if (survey_) end_graph();
  end_meta_graph();
  if (is_whole && !contents_.failure && !contents_.graph) {
    contents_.failure = {"InputError", contents_.format.root == &kEventRecord
                                           ? "This event file holds no graph. A job writes its "
                                             "graph once, so try the folder's other files."
                                           : "This file holds no graph."};
  }
  return std::move(contents_);
}

int64_t FileReading::nodes_so_far() const {
  const Survey* survey = survey_ ? survey_.get() : contents_.graph.get();
  return survey != nullptr ? survey->node_count() : 0;
}

void FileReading::end_graph() {
  survey_->finish();
  surrounds_kept_ = !contents_.graph || survey_->bytes >= contents_.graph->bytes;
  if (surrounds_kept_) {
    contents_.graph = std::move(survey_);
    contents_.surroundings = {};
  }
  survey_.reset();
}

void FileReading::end_meta_graph() {
  if (std::exchange(surrounds_kept_, false)) contents_.surroundings = std::move(surroundings_);
  surroundings_ = {};
}

bool FileReading::enter(Role role) {
  switch (role) {
    case Role::kGraph:
      survey_ = std::make_unique<Survey>(names_, ++contents_.graph_count, wants_details_);
      break;
    case Role::kMetaGraph: end_meta_graph(); break;
    case Role::kTracedFunction: surroundings_.functions.emplace_back(); break;
    case Role::kFunction: survey_->begin_function(); break;
    case Role::kNode: survey_->begin_node(); break;
    case Role::kAttr: return survey_->is_constant();
    case Role::kDim: survey_->add_dim(); break;
    default: break;
  }
  return true;
}

void FileReading::leave(Role role, const Extent& extent) {
  switch (role) {
    case Role::kNode: survey_->end_node(extent); break;
    case Role::kFunction: survey_->end_function(extent); break;
    case Role::kGraph:
      survey_->bytes = extent.contents;
      end_graph();
      break;
    case Role::kMetaGraph: end_meta_graph(); break;
    case Role::kCollection: surroundings_.collections_in_file += extent.in_file; break;
    case Role::kObjectGraph: surroundings_.objects_in_file += extent.in_file; break;
    case Role::kTracedFunction:
      if (surroundings_.functions.back().traces < 2) surroundings_.functions.pop_back();
      break;
    default: break;
  }
}

void FileReading::number(Role role, uint64_t value) {
  if (role == Role::kDType) survey_->set_dtype(value);
  if (role == Role::kDimSize) survey_->set_dim(static_cast<int64_t>(value));
}

void FileReading::text(Role role, std::string_view value) {
  switch (role) {
    case Role::kName: survey_->set_name(value); break;
    case Role::kOp: survey_->set_op(value); break;
    case Role::kInput: survey_->add_input(value); break;
    case Role::kDevice: survey_->set_device(value); break;
    case Role::kFunctionName: survey_->name_function(value); break;
    case Role::kVersion: surroundings_.version = shortened(value); break;
    case Role::kTrace:
      if (++surroundings_.functions.back().traces == 1)
        surroundings_.functions.back().trace = shortened(value);
      break;
    default: break;
  }
}

}  // namespace graphloop::saved
