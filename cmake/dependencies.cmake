# The three libraries. Eigen and Catch2 come from the toolchain's prefix or the system if they are
# there, and from their own releases if not. tree-sitter's C sources come with its npm packages.
include(FetchContent)

find_path(EIGEN_INCLUDE_DIR Eigen/Core HINTS "${GRAPHLOOP_PREFIX}/include" PATH_SUFFIXES eigen3
          NO_CMAKE_FIND_ROOT_PATH)
if(NOT EIGEN_INCLUDE_DIR)
  # Naming a folder that does not exist skips Eigen's own build: only its headers are wanted.
  FetchContent_Declare(eigen GIT_REPOSITORY https://gitlab.com/libeigen/eigen.git GIT_TAG 5.0.1
                       GIT_SHALLOW ON SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(eigen)
  set(EIGEN_INCLUDE_DIR "${eigen_SOURCE_DIR}")
endif()
add_library(eigen INTERFACE)
target_include_directories(eigen SYSTEM INTERFACE "${EIGEN_INCLUDE_DIR}")

set(NODE_MODULES "${PROJECT_SOURCE_DIR}/node_modules" CACHE PATH "Where npm put the packages")
set(runtime "${NODE_MODULES}/tree-sitter/vendor/tree-sitter/lib")
set(grammar "${NODE_MODULES}/tree-sitter-python/src")
if(NOT EXISTS "${runtime}" OR NOT EXISTS "${grammar}")
  message(FATAL_ERROR "tree-sitter's sources are missing. Run `npm install` first.")
endif()
add_library(tree_sitter STATIC "${runtime}/src/lib.c" "${grammar}/parser.c" "${grammar}/scanner.c")
target_include_directories(tree_sitter SYSTEM PUBLIC "${runtime}/include" PRIVATE "${runtime}/src")
target_compile_definitions(tree_sitter PRIVATE _POSIX_C_SOURCE=200112L _DEFAULT_SOURCE)
if(NOT EMSCRIPTEN)
  # The build parses the embedded libraries, so even a debug build wants a fast parser.
  target_compile_options(tree_sitter PRIVATE -O2)
endif()
if(GRAPHLOOP_SANITIZE)
  # The grammar declares a callback with `()` where the runtime has `(void)`, which UBSan rejects.
  target_compile_options(tree_sitter PRIVATE -fno-sanitize=undefined)
endif()

if(GRAPHLOOP_TESTS)
  find_package(Catch2 3 QUIET HINTS "${GRAPHLOOP_PREFIX}")
  if(NOT Catch2_FOUND)
    FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git
                         GIT_TAG v3.8.1 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(Catch2)
  endif()
endif()
