// Paths, and the overlay of written files on supplied ones.
#include "base/files.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace graphloop {
namespace {

/// The name directly inside `folder` on the way to `path`, or "" if `path` is not below it.
std::string name_below(const std::string& folder, const std::string& path) {
  std::string prefix = folder == "." ? "" : folder;
  if (!prefix.empty() && !prefix.ends_with('/')) prefix += '/';
  if (!path.starts_with(prefix)) return "";
  return path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
}

bool is_within(const std::string& folder, const std::string& path) {
  return path == folder || !name_below(folder, path).empty();
}

int64_t stored_size(const std::string& path, const std::string& contents) {
  constexpr int64_t kEntryBytes = 64;
  return kEntryBytes + static_cast<int64_t>(path.size() + contents.size());
}

}  // namespace

std::string normal_path(std::string_view path) {
  const bool absolute = path.starts_with('/');
  std::vector<std::string> parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), part.size() + 1));
    if (part.empty() || part == ".") continue;
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != ".." || !absolute) {
      parts.emplace_back(part);
    }
  }
  if (absolute) return "/" + join(parts, "/");
  return parts.empty() ? "." : join(parts, "/");
}

MemoryFiles::MemoryFiles(const std::map<std::string, std::string>& files) {
  for (const auto& [path, contents] : files) files_[normal_path(path)] = contents;
}

std::optional<std::string> MemoryFiles::read(const std::string& path) const {
  const auto found = files_.find(path);
  if (found == files_.end()) return std::nullopt;
  return found->second;
}

std::optional<std::vector<std::string>> MemoryFiles::list(const std::string& folder) const {
  std::set<std::string> names;
  for (const auto& [path, contents] : files_) names.insert(name_below(folder, path));
  names.erase("");
  if (names.empty()) return std::nullopt;
  return std::vector<std::string>(names.begin(), names.end());
}

std::string folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : std::string(path.substr(0, slash));
}

Files::Files(Budget& budget, std::shared_ptr<const FileSource> given, std::string working_folder)
    : given_(std::move(given)),
      working_folder_(std::move(working_folder)),
      folders_{".", working_folder_},
      charge_(budget, Use::kObjects) {}

std::string Files::absolute(std::string_view path) {
  return normal_path(path.starts_with('/') ? std::string(path) : cat(kTop, '/', path));
}

std::string Files::from_top(std::string_view spelled) const {
  std::string whole =
      normal_path(spelled.starts_with('/') ? std::string(spelled)
                                           : cat(kTop, '/', working_folder_, '/', spelled));
  if (!is_within(std::string(kTop), whole)) return whole;
  return whole == kTop ? "." : whole.substr(kTop.size() + 1);
}

bool Files::may_show(const std::string& path) const {
  return may_ask_source(path) && (path.ends_with(".py") || is_within(working_folder_, path));
}

bool Files::may_ask_source(const std::string& path) const {
  if (!given_ || path.starts_with('/')) return false;
  return std::ranges::none_of(removed_, [&](const auto& gone) { return is_within(gone, path); });
}

std::optional<std::string> Files::read(std::string_view path) const {
  const std::string normal = from_top(path);
  if (const auto found = written_.find(normal); found != written_.end()) return found->second;
  return may_show(normal) ? given_->read(normal) : std::nullopt;
}

bool Files::is_file(std::string_view path) const {
  return written_.contains(from_top(path)) || read(path).has_value();
}

std::optional<std::vector<std::string>> Files::list(std::string_view folder) const {
  const std::string normal = from_top(folder);
  const auto given = may_ask_source(normal) ? given_->list(normal) : std::nullopt;
  std::set<std::string> names;
  for (const std::string& name : given.value_or(std::vector<std::string>{})) {
    if (may_show(normal_path(cat(normal, '/', name)))) names.insert(name);
  }
  for (const auto& [path, contents] : written_) names.insert(name_below(normal, path));
  for (const std::string& path : folders_) names.insert(name_below(normal, path));
  for (const char* not_a_name : {"", ".", ".."}) names.erase(not_a_name);
  if (names.empty() && !given && !folders_.contains(normal)) return std::nullopt;
  return std::vector<std::string>(names.begin(), names.end());
}

void Files::write(std::string_view path, std::string contents) {
  const std::string normal = from_top(path);
  const auto old = written_.find(normal);
  charge_.grow(stored_size(normal, contents) -
               (old == written_.end() ? 0 : stored_size(normal, old->second)));
  written_[normal] = std::move(contents);
}

void Files::append(std::string_view path, std::string_view contents) {
  const std::string normal = from_top(path);
  if (!written_.contains(normal)) write(path, read(path).value_or(""));
  charge_.grow(static_cast<int64_t>(contents.size()));
  written_[normal] += contents;
}

void Files::make_folder(std::string_view path) {
  const std::string normal = from_top(path);
  if (folders_.contains(normal)) return;
  charge_.grow(stored_size(normal, ""));
  folders_.insert(normal);
}

bool Files::remove(std::string_view path) {
  const std::string normal = from_top(path);
  if (!is_file(path) && !is_folder(path)) return false;
  std::erase_if(written_, [&](const auto& file) {
    if (!is_within(normal, file.first)) return false;
    charge_.grow(-stored_size(file.first, file.second));
    return true;
  });
  std::erase_if(folders_, [&](const auto& made) {
    return made != working_folder_ && is_within(normal, made);
  });
  if (is_file(path) || is_folder(path)) removed_.insert(normal);
  return true;
}

}  // namespace graphloop
