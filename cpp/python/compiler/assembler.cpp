// The stack effect of each instruction, and the tables that instructions index.
#include "python/compiler/assembler.h"

#include <algorithm>

#include "python/compiler/scopes.h"
#include "python/vm/vm.h"

namespace graphloop::python {

int32_t Assembler::stack_effect(Op op, int32_t arg, uint8_t flag) const {
  using enum Op;
  switch (op) {
    case kConstant:
    case kCopy:
    case kLoadLocal:
    case kLoadCell:
    case kLoadGlobal:
    case kLoadClassName:
    case kLoadMethod:
    case kForNext:
    case kThrow: return 1;
    case kPop:
    case kStoreLocal:
    case kStoreCell:
    case kStoreGlobal:
    case kStoreClassName:
    case kDeleteAttr:
    case kLoadItem:
    case kBinary:
    case kInplace:
    case kCompare:
    case kAppend:
    case kReturn:
    case kJumpIfFalse:
    case kJumpIfTrue:
    case kJumpIfFalseOrPop:
    case kJumpIfTrueOrPop: return -1;
    case kStoreAttr:
    case kDeleteItem:
    case kCallUnpacked: return -2;
    case kStoreItem: return -3;
    case kBuildTuple:
    case kBuildList:
    case kIntrinsic: return 1 - arg;
    case kUnpack: return arg - 1;
    case kRaise: return -arg;
    case kCall: return -code_.calls[arg].count - ((flag & kAfterLoadMethod) != 0 ? 1 : 0);
    case kMakeFunction: return 1 - code_.units[arg]->signature.defaults;
    default: return 0;
  }
}

void Assembler::emit(const Node& at, Op op, int32_t arg, uint8_t flag) {
  // Each way out of a `try` gets its own copy of the `finally`, so code can outgrow its source.
  code_.charge.grow(sizeof(Instruction) + sizeof(InstructionDetail));
  set_depth(depth_ + stack_effect(op, arg, flag));
  code_.instructions.push_back({op, flag, arg});
  code_.details.push_back({&file_.nodes[at.id], depth_});
}

void Assembler::jump(const Node& at, Op op, Label& target, uint8_t flag) {
  if (target.position_ < 0) target.jumps_.push_back(position());
  emit(at, op, target.position_, flag);
  target.depth_ = depth_;
  if (op == Op::kJumpIfFalseOrPop || op == Op::kJumpIfTrueOrPop) ++target.depth_;
  if (op == Op::kForNext || (op == Op::kPushHandler && (flag & kDropsTop) != 0)) --target.depth_;
}

void Assembler::jump_unless_top_is(const Node& at, Value marker, Label& target) {
  emit(at, Op::kCopy, 1);
  constant(at, std::move(marker));
  emit(at, Op::kCompare, static_cast<int32_t>(CompareOp::kIs));
  jump(at, Op::kJumpIfFalse, target);
}

void Assembler::bind(Label& label) {
  label.position_ = position();
  for (const int32_t jump : label.jumps_) code_.instructions[jump].arg = label.position_;
  if (label.depth_ >= 0) depth_ = label.depth_;
}

void Assembler::set_depth(int32_t depth) {
  depth_ = depth;
  // A handler's result can arrive where the instruction itself pushes nothing.
  code_.stack_size = std::max(code_.stack_size, depth + 1);
}

void Assembler::constant(const Node& at, Value value) {
  code_.constants.push_back(std::move(value));
  emit(at, Op::kConstant, static_cast<int32_t>(code_.constants.size() - 1));
}

void Assembler::text(const Node& at, std::string_view text) { constant(at, &vm_.intern(text)); }

void Assembler::intrinsic(const Node& at, Intrinsic which, size_t arguments) {
  emit(at, Op::kIntrinsic, static_cast<int32_t>(arguments), static_cast<uint8_t>(which));
}

void Assembler::call(const Node& at, size_t count, std::vector<Value> keywords, uint8_t flags) {
  code_.calls.push_back({static_cast<int32_t>(count),
                         keywords.empty() ? Ref<Tuple>() : vm_.make<Tuple>(std::move(keywords))});
  emit(at, Op::kCall, static_cast<int32_t>(code_.calls.size() - 1), flags);
}

int32_t Assembler::name_index(std::string_view name) {
  Str& text = vm_.intern(name);
  const auto [entry, added] = name_indices_.try_emplace(&text, code_.names.size());
  if (added) code_.names.push_back({&text});
  return entry->second;
}

}  // namespace graphloop::python
