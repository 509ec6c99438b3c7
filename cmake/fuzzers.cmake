# The libFuzzer targets in tests/fuzz, which `npm run fuzz` builds and runs.
foreach(name program pasted fixer record)
  add_executable(fuzz_${name} "${PROJECT_SOURCE_DIR}/tests/fuzz/${name}.cpp")
  target_include_directories(fuzz_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests/cpp")
  target_link_libraries(fuzz_${name} PRIVATE $<IF:$<STREQUAL:${name},record>,gl_rules,gl_api>)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

add_executable(fuzz_saved "${PROJECT_SOURCE_DIR}/tests/fuzz/saved.cpp")
target_include_directories(fuzz_saved PRIVATE "${PROJECT_SOURCE_DIR}/tests/cpp")
target_link_libraries(fuzz_saved PRIVATE gl_saved)
target_link_options(fuzz_saved PRIVATE -fsanitize=fuzzer)
target_compile_options(gl_saved PRIVATE -fsanitize=fuzzer-no-link -O1)

foreach(layer base tensor graph exec syntax project python modules rules advice api)
  target_compile_options(gl_${layer} PRIVATE -fsanitize=fuzzer-no-link
                                             -fno-sanitize-coverage=trace-cmp)
endforeach()
# Most of every input's time is spent here. Optimising the rest would triple the build.
target_compile_options(gl_syntax PRIVATE -O1)
target_compile_options(gl_python PRIVATE -O1)
