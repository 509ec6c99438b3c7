// What must hold when any bytes at all are opened as a saved graph.
#pragma once

#include <string>
#include <string_view>

#include "saved/picture.h"
#include "saved/report.h"

namespace graphloop::saved::testing {

/// The table of names is small, so that it forgets as it would in a large file.
inline Contents read_in_pieces(std::string_view file, size_t piece) {
  FileReading reading("file", true, NameTable(256));
  for (size_t at = 0; at < file.size();) {
    // Nothing is read before the opening is there.
    const size_t size = at == 0 && piece < kOpeningBytes ? kOpeningBytes : piece;
    reading.add(file.substr(at, size));
    at += size;
  }
  return reading.finish(true);
}

/// The property that is broken, or "".
inline std::string try_saved(std::string_view file) {
  const Contents whole = read_in_pieces(file, file.size());
  Contents pieces = read_in_pieces(file, 1 + (file.size() % 7));
  pieces.file_bytes = whole.file_bytes;
  if (report_json(whole) != report_json(pieces)) return "the report depends on the pieces";
  if (!whole.graph) return whole.failure ? "" : "there is neither a graph nor an error";
  if (pictures_json(*whole.graph) != pictures_json(*pieces.graph))
    return "the picture depends on the pieces";

  int64_t nodes = 0;
  for (const Share& share : shares_by_op(*whole.graph)) nodes += share.amount.nodes;
  if (nodes != whole.graph->node_count()) return "the ops do not add up to the nodes";
  for (const Series& series : series_of(whole)) {
    if (series.turns < 3 || series.amount.nodes > nodes || series.amount.bytes > whole.graph->bytes)
      return "a series does not fit in its graph";
  }
  const Contents start = read_in_pieces(file.substr(0, file.size() / 2), file.size());
  return report_json(whole, &start, Steps{1, 2}).empty() ? "there is no report on two files" : "";
}

}  // namespace graphloop::saved::testing
