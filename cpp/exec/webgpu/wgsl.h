// The steps of a region as WGSL statements. Where WGSL's own results differ from TensorFlow's, they
// call the functions of the folder `shaders`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "exec/region.h"

namespace graphloop::exec::webgpu {

/// Why a device cannot compute with this dtype, or "" if it can.
std::string obstacle(DType dtype);
/// The same for a step. An int64 that fits a word may be compared, chosen and cast, which is all
/// that the result of an argmax needs.
std::string obstacle(const Region& region, const Step& step);

/// The variable that holds a step: "s7".
std::string step_name(size_t step);

/// Values cross to and from the device as u32 words. These give the expressions that convert.
std::string from_word(DType dtype, std::string_view word);
std::string to_word(DType dtype, std::string_view value);

/// `let s7 = s3 * s5;` for any step but an input.
std::string step_statement(const Region& region, size_t step);

}  // namespace graphloop::exec::webgpu
