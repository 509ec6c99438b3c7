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

# The library gl_NAME, made of the sources under a folder of cpp that no earlier library has taken.
file(GLOB_RECURSE unclaimed CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cpp/*.cpp")
list(FILTER unclaimed EXCLUDE REGEX "/cpp/(api/shells|python/packer|saved/shell)/")
set_property(GLOBAL PROPERTY unclaimed ${unclaimed})
function(add_sources name pattern)
  get_property(sources GLOBAL PROPERTY unclaimed)
  set(rest ${sources})
  list(FILTER sources INCLUDE REGEX "/cpp/${pattern}")
  list(REMOVE_ITEM rest ${sources})
  set_property(GLOBAL PROPERTY unclaimed ${rest})
  add_library(gl_${name} STATIC ${sources})
  target_include_directories(gl_${name} PUBLIC "${PROJECT_SOURCE_DIR}/cpp")
  target_compile_options(gl_${name} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  target_link_libraries(gl_${name} PUBLIC ${ARGN})
  compile_in_batches(gl_${name})
endfunction()

# The tests in tests/cpp/NAME, which are linked with gl_NAME alone.
function(add_tests name)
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

# A layer is all that is under cpp/NAME, with its tests. It may include only the layers that it is
# given.
function(add_layer name)
  add_sources(${name} "${name}/" ${ARGN})
  add_tests(${name})
endfunction()

enable_testing()
add_layer(base)
add_layer(saved gl_base)
add_sources(syntax "python/syntax/" gl_base tree_sitter)
if(EMSCRIPTEN)
  include(cmake/speed.cmake)
  include(cmake/inspector.cmake)
endif()
add_layer(tensor gl_base)
# Rules and fixes need a project's text and a profile, and neither the VM nor a graph.
add_sources(project "(python/vm/finder|modules/(mode|project))\\.cpp" gl_syntax)
add_sources(
  rules "advice/((facts|fixes|profile|rewrite|rules)/|(finding|grounds|noqa|rule|syntax)\\.cpp)"
  gl_project gl_tensor)
add_tests(rules)
add_layer(graph gl_tensor)
add_layer(exec gl_graph eigen)
add_layer(python gl_project)
add_layer(modules gl_exec gl_python)
add_layer(advice gl_rules gl_modules)
add_layer(api gl_advice)

include(cmake/embed.cmake)
embed_library(python)
embed_library(modules)

get_target_property(advice_sources gl_rules SOURCES)
add_custom_command(
  OUTPUT "${PROJECT_BINARY_DIR}/registry.cpp"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${advice_sources}" -DOUTPUT=registry.cpp -P
          "${PROJECT_SOURCE_DIR}/cmake/registry.cmake"
  DEPENDS ${advice_sources} "${PROJECT_SOURCE_DIR}/cmake/registry.cmake"
  VERBATIM)
target_sources(gl_rules PRIVATE "${PROJECT_BINARY_DIR}/registry.cpp")

include(cmake/shells.cmake)
if(GRAPHLOOP_FUZZ)
  include(cmake/fuzzers.cmake)
endif()
