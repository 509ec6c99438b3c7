// How deep a syntax tree may be. Every pass over one recurses, so the stack sets a ceiling.
#pragma once

namespace graphloop::python {

// This gives CPython's own limits: 200 brackets, and 100 levels of indentation.
inline constexpr int kDefaultNesting = 1000;

// In WebAssembly a level takes up to 550 bytes of the engine's 4 MB stack, and up to 380 of the
// JavaScript thread's, which has just under 1 MB and so runs out first.
inline constexpr int kMaxNesting = 2000;

}  // namespace graphloop::python
