// Liveness and slot assignment.
#include "exec/plan/plan.h"

#include <numeric>

namespace graphloop::exec {
namespace {

std::span<Operand> mutable_inputs(Routine& routine, const Instruction& instruction) {
  return std::span(routine.operands).subspan(instruction.first_operand, instruction.input_count);
}

std::span<Operand> mutable_outputs(Routine& routine, const Instruction& instruction) {
  return std::span(routine.operands)
      .subspan(instruction.first_operand + instruction.input_count, instruction.output_count);
}

void mark_last_uses(Routine& routine) {
  std::vector<bool> read_later(routine.slot_count);
  const auto mark = [&](std::span<Operand> operands) {
    for (auto operand = operands.rbegin(); operand != operands.rend(); ++operand) {
      operand->last = read_later[operand->slot] ? 0 : 1;
      read_later[operand->slot] = true;
    }
  };
  mark(routine.results);
  for (auto each = routine.code.rbegin(); each != routine.code.rend(); ++each) {
    mark(mutable_outputs(routine, *each));
    mark(mutable_inputs(routine, *each));
  }
  routine.used_arguments.clear();
  for (uint32_t argument = 0; argument < routine.argument_count; ++argument) {
    if (read_later[argument]) routine.used_arguments.push_back(argument);
  }
}

/// Where each value or slot has gone. Arguments stay where they are.
std::vector<uint32_t> identity_renaming(const Routine& routine) {
  std::vector<uint32_t> renaming(routine.slot_count);
  std::iota(renaming.begin(), renaming.begin() + routine.argument_count, 0);
  return renaming;
}

void rename(std::span<Operand> operands, const std::vector<uint32_t>& renaming) {
  for (Operand& operand : operands) operand.slot = renaming[operand.slot];
}

}  // namespace

void Routine::append(Instruction instruction, std::span<const Operand> inputs,
                     std::span<const Operand> outputs) {
  instruction.first_operand = static_cast<uint32_t>(operands.size());
  instruction.input_count = static_cast<uint32_t>(inputs.size());
  instruction.output_count = static_cast<uint32_t>(outputs.size());
  for (const Operand input : inputs) operands.push_back(input);
  for (const Operand output : outputs) operands.push_back(output);
  code.push_back(instruction);
}

void assign_slots(Routine& routine) {
  mark_last_uses(routine);
  std::vector<uint32_t> slots = identity_renaming(routine);
  std::vector<uint32_t> vacant;
  routine.slot_count = routine.argument_count;
  for (const Instruction& instruction : routine.code) {
    const std::span<Operand> inputs = mutable_inputs(routine, instruction);
    const std::span<Operand> outputs = mutable_outputs(routine, instruction);
    // Outputs are placed before inputs leave, so a kernel may read an input after setting one.
    for (const Operand output : outputs) {
      if (vacant.empty()) vacant.push_back(routine.slot_count++);
      slots[output.slot] = vacant.back();
      vacant.pop_back();
    }
    for (Operand& operand : std::span(inputs.data(), inputs.size() + outputs.size())) {
      operand.slot = slots[operand.slot];
      if (operand.last != 0) vacant.push_back(uint32_t{operand.slot});
    }
  }
  rename(routine.results, slots);
}

Routine with_single_assignment(const Routine& routine) {
  Routine copy = routine;
  std::vector<uint32_t> values = identity_renaming(routine);
  copy.slot_count = copy.argument_count;
  for (const Instruction& instruction : copy.code) {
    rename(mutable_inputs(copy, instruction), values);
    for (Operand& output : mutable_outputs(copy, instruction)) {
      values[output.slot] = copy.slot_count;
      output.slot = copy.slot_count++;
    }
  }
  rename(copy.results, values);
  return copy;
}

}  // namespace graphloop::exec
