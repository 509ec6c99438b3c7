#include "modules/project.h"

#include "api/graphloop.h"
#include "api/pasted.h"

namespace graphloop::api {
namespace {

/// Gives a notebook without the commands that are not Python.
class PlainNotebooks final : public FileSource {
 public:
  explicit PlainNotebooks(std::shared_ptr<const FileSource> files) : files_(std::move(files)) {}

  std::optional<std::string> read(const std::string& path) const override {
    std::optional<std::string> text = files_->read(path);
    if (text && path.ends_with(".ipynb")) text = PastedSource(*text).plain();
    return text;
  }
  std::optional<std::vector<std::string>> list(const std::string& folder) const override {
    return files_->list(folder);
  }

 private:
  std::shared_ptr<const FileSource> files_;
};

}  // namespace

Project::Project(std::shared_ptr<const FileSource> files, std::vector<std::string> programs,
                 std::optional<int> tensorflow)
    : snapshot_(std::make_shared<modules::Project>(
          std::make_shared<PlainNotebooks>(std::move(files)), std::move(programs),
          tensorflow ? std::optional(static_cast<modules::Mode>(*tensorflow)) : std::nullopt)) {}

bool Project::needs_checking(const std::string& path) const {
  return snapshot_->needs_checking(path);
}

}  // namespace graphloop::api
