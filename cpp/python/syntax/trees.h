// Keeps the trees of sources, so that the runs and the programs of a project parse each only once.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "python/syntax/tree.h"

namespace graphloop::python {

class Trees {
 public:
  // It also finds what `older` has, and adds nothing there.
  explicit Trees(std::shared_ptr<const Trees> older = nullptr) : older_(std::move(older)) {}

  // As `python::parse`. Files of one path and text share their nodes.
  std::unique_ptr<SourceFile> parse(std::string path, std::string text, int nesting);

 private:
  std::shared_ptr<const Trees> older_;
  std::multimap<std::pair<std::string, int>, std::unique_ptr<const SourceFile>> files_;
};

}  // namespace graphloop::python
