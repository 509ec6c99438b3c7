# A layer's lib folder is parsed while building, and embedded as syntax trees. For WebAssembly the
# trees are left in NAME.trees, which tools/lib/packs.js cuts into packs.
add_executable(pack_library "${PROJECT_SOURCE_DIR}/cpp/python/packer/main.cpp")
target_link_libraries(pack_library PRIVATE gl_syntax)
if(EMSCRIPTEN)
  # CMake runs it with Node, which would take a .js file here for an ES module.
  set_target_properties(pack_library PROPERTIES SUFFIX .cjs)
  target_link_options(pack_library PRIVATE -O1 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
endif()

function(embed_library name)
  set(folder "${PROJECT_SOURCE_DIR}/cpp/${name}/lib")
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.py")
  list(TRANSFORM paths PREPEND "${folder}/" OUTPUT_VARIABLE scripts)
  set(table "${PROJECT_BINARY_DIR}/embedded_${name}.cpp")
  add_custom_command(
    OUTPUT "${table}"
    COMMAND pack_library ${name} "${folder}" "${table}" ${paths}
    DEPENDS pack_library ${scripts}
    VERBATIM)
  target_sources(gl_${name} PRIVATE "${table}")
  set_source_files_properties("${table}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
