# Writes the C++ table of a layer's embedded Python (see cpp/base/embedded.h).
# cmake -DLAYER=python -DFOLDER=cpp/python/lib -DOUTPUT=table.cpp -P embed.cmake
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*.py")
list(SORT paths)
list(LENGTH paths count)

set(rows "")
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}" text)
  string(APPEND rows "    {\"${path}\"sv, R\"embedded(${text})embedded\"sv},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include <array>

#include \"base/embedded.h\"

std::span<const graphloop::EmbeddedFile> graphloop::${LAYER}::embedded_library() {
  using namespace std::string_view_literals;
  static constexpr std::array<EmbeddedFile, ${count}> kFiles = {{
${rows}  }};
  return kFiles;
}
")
