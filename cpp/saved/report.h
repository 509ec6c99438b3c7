// The report on a saved graph, as JSON (web/engine/saved/report.ts describes what it adds).
#pragma once

#include <optional>
#include <string>

#include "saved/growth.h"

namespace graphloop::saved {

/// `earlier` is null, or an earlier file of the same job.
std::string report_json(const Contents& contents, const Contents* earlier = nullptr,
                        std::optional<Steps> steps = std::nullopt);

}  // namespace graphloop::saved
