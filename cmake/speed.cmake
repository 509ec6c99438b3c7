# The engine is downloaded by every reader, so under Emscripten it is compiled for size. These files
# are the exception: they run once for every node, turn or element. A call is dear in WebAssembly,
# where every small struct goes through memory, so they are also inlined into each other.
set(hot
    "advice/(profile/observed|recorder/recorder|recorder/sampling)"
    "api/census"
    "exec/(buffer_pool|executor|executor_control|fused_region|kernel|peak_meter|repetition|session)"
    "exec/eigen/(elementwise|matmul|tile_program|vectorized)"
    "exec/plan/(plan|pruner|scheduler)"
    "graph/(graph|names|node_bytes|scope|signatures)"
    "modules/tensorflow/(builder|operators|scope|session)"
    "modules/numpy/numpy"
    "python/object/(attributes|calls|dict|heap|native|operators)"
    "python/vm/(attribution|execute|frames|inspection|interpreter)"
    "tensor/(buffer|dtype|shape|tensor)")
list(JOIN hot "|" hot)
add_sources(hot "(${hot})\\.cpp$" eigen)
target_compile_options(gl_hot PRIVATE -O2 -flto=thin)
# The cache keeps a relink to what an edit touched.
target_link_options(gl_hot INTERFACE -Wl,--lto-O2
                    "-Wl,--thinlto-cache-dir=${PROJECT_BINARY_DIR}/lto-cache")
