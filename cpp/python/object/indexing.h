// What the builtin sequences share: reading a subscript, and growing within the budget.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "python/object/builtin_types.h"

namespace graphloop::python {

// The position that `key` selects in a sequence of `length`; `what` names it in errors.
int64_t position_in(Vm& vm, const Value& key, int64_t length, std::string_view kind,
                    std::string_view what);

// For `sequence * count`, in either order: how many times, if the other operand is an int. Refuses
// a result that would pass the budget, at `bytes` a copy.
std::optional<int64_t> repeat_count(Vm& vm, const Value& count, size_t bytes);

// Asks the budget for room for `count` times `bytes`, even where that overflows.
void require_room(Vm& vm, int64_t count, size_t bytes);

}  // namespace graphloop::python
