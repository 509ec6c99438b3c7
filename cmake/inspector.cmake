# The reader of saved graphs is a WebAssembly module of its own, so that only those who open such a
# file download it. Nearly all of it runs once for every node.
target_compile_options(gl_saved PRIVATE -O3 -flto)
add_executable(inspector "${PROJECT_SOURCE_DIR}/cpp/saved/shell/embind.cpp")
target_link_libraries(inspector PRIVATE gl_saved embind)
target_link_options(
  inspector PRIVATE -O1 -Wl,--lto-O3
  --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sASSERTIONS=0
  -sDYNAMIC_EXECUTION=0 -sSTACK_SIZE=1MB -Wl,--stack-first -sALLOW_MEMORY_GROWTH)
