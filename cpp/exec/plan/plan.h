// What runs: the part of a graph that a run needs, as straight lines of instructions over slots.
//
// A tensor lives in a slot from the instruction that makes it to the last one that reads it, so a
// chain of a million nodes uses three slots. Each block of a loop or cond is a routine of its own.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "base/budget.h"
#include "exec/kernel.h"
#include "graph/structure.h"

namespace graphloop::exec {

struct Optimized;
struct Plan;

enum class Code : uint8_t {
  kKernel,      ///< `detail` is the op's index.
  kConstant,    ///< `detail` indexes `Plan::constants`.
  kAccumulate,  ///< Adds one more input of an AccumulateNV2 to the sum so far.
  kControl,     ///< `detail` indexes `Plan::controls`.
  kFused,       ///< `detail` indexes `Optimized::regions`.
};

struct Instruction {
  graph::NodeId node = graph::kNoNode;
  uint32_t detail = 0;
  uint32_t first_operand = 0;
  uint32_t input_count = 0;
  uint32_t output_count : 24 = 0;
  Code code : 8 = Code::kKernel;
};

/// While a routine is being built, operands name values, each set once. `assign_slots` ends that.
struct Routine {
  std::span<const Operand> inputs(const Instruction& instruction) const {
    return {operands.data() + instruction.first_operand, instruction.input_count};
  }
  std::span<const Operand> outputs(const Instruction& instruction) const {
    return {operands.data() + instruction.first_operand + instruction.input_count,
            instruction.output_count};
  }
  std::span<const Operand> inputs_and_outputs(const Instruction& instruction) const {
    return {inputs(instruction).data(), instruction.input_count + instruction.output_count};
  }

  /// Adds an instruction like `instruction`, with these operands.
  void append(Instruction instruction, std::span<const Operand> inputs,
              std::span<const Operand> outputs);

  const graph::Graph* graph = nullptr;
  std::vector<Instruction> code;
  std::vector<Operand> operands;
  std::vector<Operand> results;
  uint32_t argument_count = 0;  ///< Argument `i` arrives in slot `i`.
  uint32_t slot_count = 0;
  std::vector<uint32_t> used_arguments;
};

/// Marks each value's last use, and gives values that are never live together the same slot.
void assign_slots(Routine& routine);

/// The reverse: a copy in which each slot is set once.
Routine with_single_assignment(const Routine& routine);

/// A routine as written, and the faster forms that it gets once it has run.
struct Block {
  Routine written;
  bool has_run = false;
  /// The most elements that `written` has been given. It runs again for more, since it is what
  /// measures memory.
  int64_t most_elements = 0;
  /// With only constants hoisted, and with a loop's invariants too.
  std::array<std::shared_ptr<Optimized>, 2> optimized;
};

/// A loop, cond or call. Its instruction's inputs are the arguments of its blocks.
struct Control {
  graph::Structure::Kind kind = graph::Structure::Kind::kCall;
  std::array<Block*, 2> blocks{};  ///< {condition, body}, or {if true, if false}.

  // A loop's instruction has an output for each input.
  std::vector<uint32_t> carried;  ///< The argument that each result of the body replaces.
  std::vector<bool> invariant;    ///< By argument.
  bool writes_variable = false;

  graph::FunctionPtr function;
  std::shared_ptr<Plan> callee;  ///< Planned when it is first called.
};

struct Plan {
  explicit Plan(Budget& budget) : charge(budget, Use::kObjects) {}

  Block& root() { return blocks.front(); }

  std::list<Block> blocks;
  std::vector<Control> controls;  ///< They stay where they are once planning is over.
  std::vector<Tensor> constants;
  std::vector<graph::Output> fetches;
  graph::FunctionPtr function;  ///< Keeps the graph alive, if it is a function's.
  Charge charge;
};

}  // namespace graphloop::exec
