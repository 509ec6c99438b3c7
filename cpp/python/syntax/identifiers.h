// Python reads names in Unicode's form NFKC, so that `µ` (micro) and `μ` (mu) are one variable. The
// whole of that takes large tables; this covers the variant letters that people put in formulas.
#pragma once

#include <string>
#include <string_view>

namespace graphloop::python {

std::string normalized_name(std::string_view name);

}  // namespace graphloop::python
