// What nodes of one graph have in common, stored once: attribute sets, tensor types, and the
// signatures made of them. It also remembers which signature an op gave for which operands.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/budget.h"
#include "graph/op_def.h"
#include "graph/tensor_type.h"

namespace graphloop::graph {

/// All of a node but its name, edges and placement.
struct Signature {
  const OpDef* op;
  const Attrs* attrs;
  std::vector<const TensorType*> outputs;
  uint32_t num_inputs;
  int64_t bytes;  ///< Of the op and the attributes in a NodeDef.
};

class Signatures {
 public:
  /// An op, the interned attributes that it was given, and the interned types of its inputs.
  using Question = std::span<const void* const>;

  explicit Signatures(Budget& budget) : charge_(budget, Use::kGraph) {}

  const Signature& operator[](uint32_t id) const { return signatures_[id]; }
  std::span<const FunctionPtr> functions() const { return functions_; }

  /// Equal values get the same address, which never changes.
  const Attrs* intern(const Attrs& attrs);
  const TensorType* intern(const TensorType& type);
  uint32_t intern(const OpDef& op, const Attrs* attrs, std::vector<const TensorType*> outputs,
                  size_t num_inputs);

  std::optional<uint32_t> recall(Question question) const;
  void remember(Question question, uint32_t signature);

 private:
  struct Answer {
    std::vector<const void*> question;
    uint32_t signature;
  };

  void note_functions(const Attrs& attrs);

  Charge charge_;
  std::unordered_multimap<uint64_t, Attrs> attrs_;
  std::unordered_multimap<uint64_t, TensorType> types_;
  std::unordered_multimap<uint64_t, uint32_t> signature_ids_;
  std::unordered_multimap<uint64_t, Answer> answers_;
  std::vector<Signature> signatures_;
  std::vector<FunctionPtr> functions_;
  std::unordered_set<const Function*> known_functions_;
};

}  // namespace graphloop::graph
