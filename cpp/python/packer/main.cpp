// A step of the build: `pack_library LAYER FOLDER OUTPUT PATH...` parses a layer's embedded Python,
// and writes it as the C++ table that base/embedded.h declares.
#include <cstdio>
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

std::string as_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const unsigned char byte : bytes) {
    literal += '\\';
    for (const int place : {64, 8, 1}) literal += static_cast<char>('0' + byte / place % 8);
  }
  return literal + "\"sv";
}

std::string table_row(const std::string& folder, const std::string& path) {
  std::ifstream source(cat(folder, "/", path), std::ios::binary);
  if (!source) throw Error("OSError", "it cannot be read");
  const auto file = parse(path, {std::istreambuf_iterator<char>(source), {}});
  if (file->root == nullptr) {
    throw Error(file->fault.type, cat("line ", file->fault.line, ": ", file->fault.message));
  }
  return cat("      {\"", path, "\"sv, ", as_literal(pack(*file->root)), "},\n");
}

int write_table(const std::vector<std::string>& arguments) {
  const std::string& folder = arguments.at(1);
  std::string rows;
  for (const std::string& path : std::span(arguments).subspan(3)) {
    try {
      rows += table_row(folder, path);
    } catch (const Error& error) {
      std::fputs(cat(folder, "/", path, ": ", error.message(), "\n").c_str(), stderr);
      return 1;
    }
  }
  std::ofstream table(arguments[2]);
  table << "#include \"base/embedded.h\"\n\n"
        << "std::span<const graphloop::EmbeddedFile> graphloop::" << arguments[0]
        << "::embedded_library() {\n"
        << "  using namespace std::string_view_literals;\n"
        << "  static constexpr EmbeddedFile kFiles[] = {\n"
        << rows << "  };\n  return kFiles;\n}\n";
  return table.flush() ? 0 : 1;
}

}  // namespace
}  // namespace graphloop::python

// NOLINTNEXTLINE(bugprone-exception-escape): a build step may end by terminating.
int main(int argc, char** argv) { return graphloop::python::write_table({argv + 1, argv + argc}); }
