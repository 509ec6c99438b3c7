#include "python/syntax/trees.h"

namespace graphloop::python {

std::unique_ptr<SourceFile> Trees::parse(std::string path, std::string text, int nesting) {
  std::pair key(path, nesting);
  for (const Trees* trees = this; trees != nullptr; trees = trees->older_.get()) {
    for (auto [at, end] = trees->files_.equal_range(key); at != end; ++at) {
      if (at->second->text == text) return std::make_unique<SourceFile>(*at->second);
    }
  }
  const auto added =
      files_.emplace(std::move(key), python::parse(std::move(path), std::move(text), nesting));
  return std::make_unique<SourceFile>(*added->second);
}

}  // namespace graphloop::python
