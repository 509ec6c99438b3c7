// What a sketch asks about the text of the program's functions.
#pragma once

#include <string_view>

#include "advice/syntax.h"

namespace graphloop::advice {

/// Whether a function takes its object as its first argument.
bool takes_its_object(const SourceFile& file, const Node& function);

/// Whether it has `@tf.function`.
bool is_decorated_to_trace(const SourceFile& file, const Node& function);
bool has_one_return(const SourceFile& file, const Node& function);

/// Whether the file asks if an object has this attribute, and so sets it only when it is needed.
bool is_set_later(const SourceFile& file, std::string_view attribute);

/// Whether running a module may give it a global of this name.
bool may_bind(const SourceFile& file, std::string_view name);

}  // namespace graphloop::advice
