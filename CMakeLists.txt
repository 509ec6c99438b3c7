# The engine, natively and under Emscripten. `npm run build` and `npm test` drive this file.
cmake_minimum_required(VERSION 3.25)
file(READ "${CMAKE_CURRENT_SOURCE_DIR}/package.json" package)
string(JSON version GET "${package}" version)
project(graphloop VERSION ${version} LANGUAGES C CXX)

set(GRAPHLOOP_PREFIX "" CACHE PATH "A prefix that holds Eigen and Catch2")
option(GRAPHLOOP_TESTS "Build the Catch2 tests" OFF)
option(GRAPHLOOP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GRAPHLOOP_FUZZ "Build the libFuzzer targets. It needs Clang." OFF)
option(GRAPHLOOP_BATCH "Compile a few files at a time, with the standard headers precompiled" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(GRAPHLOOP_WARNINGS -Wall -Wextra -Wno-missing-field-initializers)

# A fused multiply-add would round differently from TensorFlow's separate ops.
add_compile_options(-ffp-contract=off)
if(EMSCRIPTEN)
  # Eigen's vector code is turned on by -msse4.2, which Emscripten maps to WebAssembly SIMD.
  add_compile_options(-Oz -DNDEBUG -msimd128 -msse4.2 -fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
endif()
if(GRAPHLOOP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/batches.cmake)
include(cmake/dependencies.cmake)
if(EMSCRIPTEN)
  include(cmake/speed.cmake)
endif()

# A layer is the library gl_NAME, made of all that is under cpp/NAME, with its tests in
# tests/cpp/NAME. It may include only the layers that it is given.
function(add_layer name)
  set(folder "${PROJECT_SOURCE_DIR}/cpp/${name}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/cpp/api/shells/")
  if(TARGET gl_hot)
    list(FILTER sources EXCLUDE REGEX "${GRAPHLOOP_HOT}")
    list(APPEND ARGN gl_hot)
  endif()
  if(name MATCHES "^(python|modules)$")
    file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${folder}/lib/*.py")
    set(table "${PROJECT_BINARY_DIR}/embedded_${name}.cpp")
    add_custom_command(
      OUTPUT "${table}"
      COMMAND "${CMAKE_COMMAND}" -DLAYER=${name} "-DFOLDER=${folder}/lib" "-DOUTPUT=${table}" -P
              "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
      DEPENDS ${scripts} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
      VERBATIM)
    list(APPEND sources "${table}")
  endif()
  if(name STREQUAL "advice")
    set(table "${PROJECT_BINARY_DIR}/registry.cpp")
    add_custom_command(
      OUTPUT "${table}"
      COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DOUTPUT=${table}" -P
              "${PROJECT_SOURCE_DIR}/cmake/registry.cmake"
      DEPENDS ${sources} "${PROJECT_SOURCE_DIR}/cmake/registry.cmake"
      VERBATIM)
    list(APPEND sources "${table}")
  endif()
  add_library(gl_${name} STATIC ${sources})
  target_include_directories(gl_${name} PUBLIC "${PROJECT_SOURCE_DIR}/cpp")
  target_compile_options(gl_${name} PRIVATE ${GRAPHLOOP_WARNINGS})
  target_link_libraries(gl_${name} PUBLIC ${ARGN})
  compile_in_batches(gl_${name})

  file(GLOB_RECURSE tests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/cpp/${name}/*.cpp")
  if(GRAPHLOOP_TESTS AND tests)
    add_executable(test_${name} ${tests})
    target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests/cpp")
    target_compile_definitions(test_${name} PRIVATE TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(test_${name} PRIVATE gl_${name} Catch2::Catch2WithMain)
    compile_in_batches(test_${name})
    add_test(NAME ${name} COMMAND test_${name})
    # The tests interpret Python, and ASan's fake stack and deep traces would cost them minutes.
    set_tests_properties(
      ${name} PROPERTIES ENVIRONMENT
                         "ASAN_OPTIONS=detect_stack_use_after_return=0:malloc_context_size=4")
  endif()
endfunction()

enable_testing()
add_layer(base)
add_layer(tensor gl_base)
add_layer(graph gl_tensor)
add_layer(exec gl_graph eigen)
add_layer(python gl_base tree_sitter)
add_layer(modules gl_exec gl_python)
add_layer(advice gl_modules)
add_layer(api gl_advice)

include(cmake/shells.cmake)
if(GRAPHLOOP_FUZZ)
  include(cmake/fuzzers.cmake)
endif()
