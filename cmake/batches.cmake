# Most of a file's compile time goes on its headers. Compiling a few neighbours as one unit makes a
# cold build several times faster, and keeps a rebuild after one edit to seconds. The price is that
# file-local names must be unique within their folder, which `npm run lint` checks.
function(compile_in_batches target)
  if(NOT GRAPHLOOP_BATCH)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    list(LENGTH in_${folder} earlier)
    list(APPEND in_${folder} "${source}")
    math(EXPR batch "${earlier} / 5")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder}_${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_precompile_headers(
    ${target} PRIVATE <algorithm> <array> <cmath> <deque> <functional> <map> <memory> <optional>
    <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector>)
endfunction()
