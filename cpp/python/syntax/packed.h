// The form in which the embedded libraries are shipped: syntax trees, as bytes. Reading one back is
// many times quicker than parsing, and it is smaller than its source, since it has no comments,
// docstrings, annotations or positions.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "python/syntax/tree.h"

namespace graphloop::python {

// Throws ValueError for the one kind of literal that it cannot hold.
std::string pack(const Node& module);

// `bytes` are trusted to be what `pack` gave.
std::unique_ptr<SourceFile> unpack(std::string path, std::string_view bytes);

}  // namespace graphloop::python
