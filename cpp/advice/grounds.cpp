#include "advice/grounds.h"

namespace graphloop::advice {

struct Grounds::Whole {
  std::vector<std::unique_ptr<SourceFile>> outside;
  std::optional<Api> api;
  std::optional<Facts> facts;
};

std::vector<std::string> outside_importers(const modules::ProgramOptions& program,
                                           const Profile& profile, const std::string& path) {
  if (!program.project) return {};
  std::vector<std::string> paths = program.project->importers_of(path);
  std::erase_if(paths, [&](const std::string& one) {
    return std::ranges::find(profile.files, one, &SourceFile::path) != profile.files.end();
  });
  return paths;
}

std::shared_ptr<const Facts> Grounds::for_editing(const SourceFile& file) {
  std::vector<std::string> more;
  if (program_ != nullptr) more = outside_importers(*program_, profile_, file.path);
  if (more.size() > kMostImporters) more.clear();
  return of(profile_.files, more);
}

std::shared_ptr<const Facts> Grounds::along(const Stack& stack) {
  std::vector<const SourceFile*> files;
  for (const SourceFile* file : profile_.files) {
    if (std::ranges::find(stack, file, &Place::file) != stack.end()) files.push_back(file);
  }
  return of(files, {});
}

std::shared_ptr<const Facts> Grounds::of(const std::vector<const SourceFile*>& files,
                                         const std::vector<std::string>& more) {
  std::vector<std::string> key = more;
  for (const SourceFile* file : files) key.push_back(cat(file->id));
  std::shared_ptr<const Facts>& known = known_[key];
  if (known) return known;
  const auto whole = std::make_shared<Whole>();
  std::vector<const SourceFile*> all = files;
  for (const std::string& path : more) {
    SourceFile& file = *whole->outside.emplace_back(program_->trees->parse(
        path, program_->files->read(path).value_or(""), python::kDefaultNesting));
    file.id = static_cast<int>(all.size());
    all.push_back(&file);
  }
  whole->facts.emplace(whole->api.emplace(all, profile_.project));
  return known = {whole, &*whole->facts};
}

}  // namespace graphloop::advice
