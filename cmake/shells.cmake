# What is linked from the api layer: the WebAssembly module, or natively a program for debugging.
set(shells "${PROJECT_SOURCE_DIR}/cpp/api/shells")

if(NOT EMSCRIPTEN)
  add_executable(graphloop-native "${shells}/native.cpp")
  target_link_libraries(graphloop-native PRIVATE gl_api)
  return()
endif()

add_library(bindings OBJECT "${shells}/embind.cpp" "${shells}/embind_builder.cpp")
target_link_libraries(bindings PUBLIC gl_api gl_hot embind)
target_link_options(
  bindings INTERFACE
  --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sASSERTIONS=0
  # No eval, so that a page's content security policy can stay strict.
  -sDYNAMIC_EXECUTION=0
  # The stack comes first, so that overflowing it traps and does not overwrite data.
  -sSTACK_SIZE=4MB -Wl,--stack-first
  -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
  # Loops compiled at run time join the function table.
  -sALLOW_TABLE_GROWTH)

# Below -O2 Emscripten skips wasm-opt, which turns a link of a minute into one of seconds.
add_executable(core $<TARGET_OBJECTS:bindings>)
target_link_libraries(core PRIVATE bindings)
target_link_options(core PRIVATE -O1)

# wasm-opt is asked for by name, since Emscripten's own -Oz reorders the functions and splits the
# data in ways that compress worse. V8 compiles a function whole at its first call, so a large one is
# not merged into its only caller, which may never reach it.
set(passes --skip-pass=memory-packing --one-caller-inline-max-function-size=120 --low-memory-unused -Oz)
list(JOIN passes "," passes)
add_executable(core_release EXCLUDE_FROM_ALL $<TARGET_OBJECTS:bindings>)
target_link_libraries(core_release PRIVATE bindings)
target_link_options(core_release PRIVATE -O1 "-sBINARYEN_EXTRA_PASSES=${passes}")
set_target_properties(core_release PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY release)
execute_process(COMMAND "${EMSCRIPTEN_ROOT_PATH}/em-config" BINARYEN_ROOT OUTPUT_VARIABLE binaryen
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_custom_command(
  TARGET core_release POST_BUILD
  COMMAND node "${PROJECT_SOURCE_DIR}/tools/lib/function-order.js" "${binaryen}/bin/wasm-opt"
          "${PROJECT_BINARY_DIR}/release/core.wasm"
  VERBATIM)

# For tests/node/mutants.test.js and round-trip.test.js.
add_executable(mutants EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/tests/mutants/mutants.cpp"
                                        "${PROJECT_SOURCE_DIR}/tests/mutants/round_trip.cpp")
target_link_libraries(mutants PRIVATE bindings)
target_link_options(mutants PRIVATE -O1)
