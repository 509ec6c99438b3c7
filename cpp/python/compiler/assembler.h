// Appends instructions to a Code, resolving jumps and tracking the depth of the stack.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "python/compiler/code.h"

namespace graphloop::python {

class Assembler {
 public:
  // A jump target. It remembers the stack's depth on arrival.
  class Label {
    friend class Assembler;
    int32_t position_ = -1;
    int32_t depth_ = -1;
    std::vector<int32_t> jumps_;  // Those that wait for the position.
  };

  Assembler(Vm& vm, const SourceFile& file, Code& code) : vm_(vm), file_(file), code_(code) {}

  // `at` is what errors and attribution will point to.
  void emit(const Node& at, Op op, int32_t arg = 0, uint8_t flag = 0);
  void jump(const Node& at, Op op, Label& target, uint8_t flag = 0);
  // Keeps the top either way.
  void jump_unless_top_is(const Node& at, Value marker, Label& target);
  void bind(Label& label);

  void constant(const Node& at, Value value);
  void text(const Node& at, std::string_view text);
  void intrinsic(const Node& at, Intrinsic which, size_t arguments);
  void call(const Node& at, size_t count, std::vector<Value> keywords = {}, uint8_t flags = 0);
  int32_t name_index(std::string_view name);
  int32_t new_slot() { return code_.slot_count++; }

  int32_t position() const { return static_cast<int32_t>(code_.instructions.size()); }
  int32_t depth() const { return depth_; }
  // For code that is reached neither from the previous instruction nor by a label.
  void set_depth(int32_t depth);

 private:
  int32_t stack_effect(Op op, int32_t arg, uint8_t flag) const;

  Vm& vm_;
  const SourceFile& file_;
  Code& code_;
  int32_t depth_ = 0;
  std::unordered_map<const Str*, int32_t> name_indices_;
};

}  // namespace graphloop::python
