// All that is kept of one GraphDef as it streams by. Without details, that is a byte for each node.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "saved/kinds.h"
#include "saved/name_table.h"
#include "saved/read/reader.h"
#include "saved/repeats.h"

namespace graphloop::saved {

/// As `large-constant` has it.
inline constexpr int64_t kLargeConstantBytes = 100 * 1024;
inline constexpr NodeNumber kMostNodes = 100'000'000;
inline constexpr size_t kMostFunctions = 500'000;
inline constexpr NodeNumber kMostDetailedNodes = 5'000'000;

struct Constant {
  NodeNumber node = 0;
  std::string name;
  std::string type;  ///< "float32[3,4]".
  int64_t bytes = 0;
  bool is_lone_string = false;
  bool is_for_saver = false;
};

struct Function {
  std::string name;
  NodeNumber first = 0;
  NodeNumber end = 0;
  int64_t bytes = 0;
  uint32_t does = 0;
};

/// What a picture needs of a node.
struct Detail {
  uint32_t kind = 0;
  /// Where its part of `Details::text` and of `Details::sources` ends.
  uint32_t text_end = 0;
  uint32_t sources_end = 0;
  int64_t bytes_so_far = 0;
};

struct Details {
  /// By node number, so the first is blank.
  std::deque<Detail> nodes = {Detail()};
  /// For each node: some inputs, then a constant's type, then its name. A zero ends all but the
  /// last.
  std::string text;
  std::deque<NodeNumber> sources;

  std::string_view text_of(NodeNumber node) const;
  std::string_view name_of(NodeNumber node) const;
};

class Survey {
 public:
  /// `names` is shared by the graphs of a file, and `number` keeps theirs apart.
  Survey(NameTable& names, uint64_t number, bool wants_details);

  void begin_function();
  void name_function(std::string_view name) { functions.back().name = shortened(name); }
  void end_function(const Extent& extent);

  void begin_node();
  void set_name(std::string_view name) { name_ = name; }
  void set_op(std::string_view op);
  void set_device(std::string_view device) { device_ = hash_of(device); }
  void add_input(std::string_view input);
  bool is_constant() const { return (op_does_ & kIsConstant) != 0; }
  void set_dtype(uint64_t dtype) { dtype_ = dtype; }
  void add_dim();
  void set_dim(int64_t size) { dims_.back() = size; }
  void end_node(const Extent& extent);

  /// Also where the file ends too soon, and then `bytes` is that of what was read.
  void finish();

  int64_t node_count() const { return mark_.next - 1; }
  int64_t names_written() const { return mark_.names; }
  /// How many of the run's nodes were first read some turns later, or after it.
  int64_t read_from_afar(const Run& run) const;

  Kinds kinds;
  Repeats repeats;
  std::vector<Function> functions;
  /// The largest few, and all that are large.
  std::vector<Constant> constants;
  std::optional<Details> details;
  Amount top_level;
  int64_t bytes = 0;
  uint32_t does = 0;
  /// The bytes that they take in the file.
  int64_t constants_in_file = 0;
  int64_t nodes_in_file = 0;
  int64_t functions_in_file = 0;
  /// Nodes that come after one that reads them.
  int64_t out_of_order = 0;

 private:
  struct KnownOp {
    uint64_t hash = 0;
    std::string name;
    uint32_t does = 0;
  };

  std::string constant_type() const;
  void note_constant(uint64_t name_hash, int64_t size);
  void note_detail(uint32_t kind);
  void define(uint64_t name_hash, uint32_t node_does);

  NameTable* names_;
  uint64_t graph_seed_;
  uint64_t seed_;
  bool is_in_function_ = false;
  Mark mark_;
  /// For each node, the bit width of the distance to its first reader.
  std::deque<uint8_t> reach_ = {0};
  int64_t forgotten_reads_ = 0;
  int64_t least_constant_ = 0;
  /// The names of large constants, and their nodes.
  std::unordered_map<uint64_t, NodeNumber> large_;

  /// A cache, by the hashes of their names.
  std::array<KnownOp, 256> known_ops_;

  // The node that is being read.
  std::string name_;
  const KnownOp* op_ = nullptr;
  uint32_t op_does_ = 0;
  uint64_t device_ = 0;
  uint64_t dtype_ = 0;
  std::vector<int64_t> dims_;
  Conduct conduct_;
  int64_t inputs_ = 0;
  int64_t first_reads_ = 0;
};

}  // namespace graphloop::saved
