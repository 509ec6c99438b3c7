# The engine is downloaded by every reader, so under Emscripten it is compiled for size. These files
# are the exception: they run once for every node, turn or element. A call is dear in WebAssembly,
# where every small struct goes through memory, so they are also inlined into each other.
set(GRAPHLOOP_HOT
    "advice/profile/(profile|recorder)"
    "api/census"
    "base/(budget|deadline)"
    "exec/(buffer_pool|executor|executor_control|fused_region|peak_meter|repetition)"
    "exec/eigen/(elementwise|matmul|vectorized)"
    "exec/plan/(pruner|scheduler)"
    "graph/(graph|names|scope|signatures)"
    "modules/tensorflow/(builder|operators|scope)"
    "python/object/(dict|heap)"
    "python/vm/(attribution|execute|frames|interpreter)"
    "tensor/(buffer|shape|tensor)")
list(JOIN GRAPHLOOP_HOT "|" GRAPHLOOP_HOT)
set(GRAPHLOOP_HOT "/cpp/(${GRAPHLOOP_HOT})\\.cpp$")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cpp/*.cpp")
list(FILTER sources INCLUDE REGEX "${GRAPHLOOP_HOT}")
add_library(gl_hot STATIC ${sources})
target_include_directories(gl_hot PRIVATE "${PROJECT_SOURCE_DIR}/cpp")
target_compile_options(gl_hot PRIVATE -O2 -flto=thin ${GRAPHLOOP_WARNINGS})
target_link_libraries(gl_hot PRIVATE eigen)
# The cache keeps a relink to what an edit touched.
target_link_options(gl_hot INTERFACE -Wl,--lto-O2
                    "-Wl,--thinlto-cache-dir=${PROJECT_BINARY_DIR}/lto-cache")
compile_in_batches(gl_hot)
