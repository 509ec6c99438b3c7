// The steps of a region as WGSL statements, with TensorFlow's results where WGSL's own differ.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "exec/region.h"

namespace graphloop::exec::webgpu {

/// Why a device cannot compute this step, or "" if it can.
std::string obstacle(const Step& step);

/// The variable that holds a step: "s7".
std::string step_name(size_t step);

/// Values cross to and from the device as u32 words. These give the expressions that convert.
std::string from_word(DType dtype, std::string_view word);
std::string to_word(DType dtype, std::string_view value);

/// `let s7 = s3 * s5;` for any step but an input.
std::string step_statement(const Region& region, size_t step);

/// The definitions of the functions of our own that `code` calls, directly or not.
std::string helpers_for(std::string_view code);

}  // namespace graphloop::exec::webgpu
