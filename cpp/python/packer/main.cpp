// A step of the build: `pack_library LAYER FOLDER OUTPUT PATH...` parses a layer's embedded Python,
// and writes it as the C++ table that base/embedded.h declares. For WebAssembly the table has only
// the paths, and the trees go beside it in LAYER.trees (web/engine/archive.ts).
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "python/syntax/packed.h"

namespace graphloop::python {
namespace {

#ifdef __EMSCRIPTEN__
constexpr bool kTableHasTrees = false;
#else
constexpr bool kTableHasTrees = true;
#endif

std::string as_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const unsigned char byte : bytes) {
    literal += '\\';
    for (const int place : {64, 8, 1}) literal += static_cast<char>('0' + byte / place % 8);
  }
  return literal + "\"sv";
}

std::string tree_of(const std::string& folder, const std::string& path) {
  std::ifstream source(cat(folder, "/", path), std::ios::binary);
  if (!source) throw Error("OSError", "it cannot be read");
  const auto file = parse(path, {std::istreambuf_iterator<char>(source), {}});
  if (file->root == nullptr) {
    throw Error(file->fault.type, cat("line ", file->fault.line, ": ", file->fault.message));
  }
  return pack(*file->root);
}

/// A table that stays as it was needs no compiling and no linking.
bool write_if_changed(const std::filesystem::path& path, const std::string& text) {
  std::ifstream old(path, std::ios::binary);
  if (std::string(std::istreambuf_iterator<char>(old), {}) == text) return true;
  return static_cast<bool>(std::ofstream(path, std::ios::binary) << text << std::flush);
}

int write_table(const std::vector<std::string>& arguments) {
  const std::string& folder = arguments.at(1);
  std::string rows;
  std::string archive;
  for (const std::string& path : std::span(arguments).subspan(3)) {
    try {
      const std::string tree = tree_of(folder, path);
      rows += cat("      {\"", path, "\"sv, ", as_literal(kTableHasTrees ? tree : ""), "},\n");
      archive += cat(tree.size(), " ", path, "\n", tree);
    } catch (const Error& error) {
      std::fputs(cat(folder, "/", path, ": ", error.message(), "\n").c_str(), stderr);
      return 1;
    }
  }
  const std::string table =
      cat("#include \"base/embedded.h\"\n\nstd::span<const graphloop::EmbeddedFile> graphloop::",
          arguments[0],
          "::embedded_library() {\n"
          "  using namespace std::string_view_literals;\n"
          "  static constexpr EmbeddedFile kFiles[] = {\n",
          rows, "  };\n  return kFiles;\n}\n");
  const auto beside = std::filesystem::path(arguments[2]).replace_filename(arguments[0] + ".trees");
  const bool has_trees = kTableHasTrees || write_if_changed(beside, archive);
  return has_trees && write_if_changed(arguments[2], table) ? 0 : 1;
}

}  // namespace
}  // namespace graphloop::python

// NOLINTNEXTLINE(bugprone-exception-escape): a build step may end by terminating.
int main(int argc, char** argv) { return graphloop::python::write_table({argv + 1, argv + argc}); }
