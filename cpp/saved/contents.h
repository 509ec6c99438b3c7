// What one file holds: its largest graph, and what lies around that.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "saved/read/reader.h"
#include "saved/survey.h"

namespace graphloop::saved {

/// A `tf.function` of a SavedModel.
struct TracedFunction {
  std::string trace;  ///< The name of its first.
  int64_t traces = 0;
};

/// What a MetaGraphDef has beside its graph.
struct Surroundings {
  std::string version;
  int64_t collections_in_file = 0;
  /// Only the SavedModel of 2.x has an object graph.
  int64_t objects_in_file = 0;
  /// Those with more than one trace.
  std::vector<TracedFunction> functions;
};

/// Why a file was not read to its end.
struct Failure {
  std::string type;
  std::string message;
  std::string limit;  ///< Empty unless it met one.
};

struct Contents {
  std::string name;
  Format format;
  int64_t file_bytes = 0;
  int64_t graph_count = 0;
  std::unique_ptr<Survey> graph;  ///< Null if it has none.
  Surroundings surroundings;
  bool is_size_guessed = false;
  std::optional<Failure> failure;
  bool was_stopped = false;

  bool is_whole() const { return !failure && !was_stopped; }
};

/// Takes a file in pieces of any size.
class FileReading final : private Listener {
 public:
  FileReading(std::string name, bool wants_details, NameTable names = NameTable());

  /// False once more would be of no use.
  bool add(std::string_view piece);
  /// `is_whole` is false if the caller stopped before the end.
  Contents finish(bool is_whole);

  int64_t nodes_so_far() const;

 private:
  bool enter(Role role) override;
  void leave(Role role, const Extent& extent) override;
  void number(Role role, uint64_t value) override;
  void text(Role role, std::string_view value) override;
  void guessed() override { contents_.is_size_guessed = true; }

  void read_pending(bool is_last);
  void end_graph();
  void end_meta_graph();

  Contents contents_;
  bool wants_details_;
  std::string pending_;
  std::unique_ptr<Reader> reader_;
  NameTable names_;
  std::unique_ptr<Survey> survey_;
  Surroundings surroundings_;
  /// Whether `surroundings_` are those of the graph that is kept.
  bool surrounds_kept_ = false;
};

}  // namespace graphloop::saved
