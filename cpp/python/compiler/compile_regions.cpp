// Compiles branches, loops and short circuits. In the staged form each is also a region: the same
// instructions, with marks that let a host run any one part by itself. In the plain form a region's
// index is negative, and the marks are left out.
#include <algorithm>
#include <map>
#include <utility>

#include "python/compiler/compiler.h"
#include "python/compiler/flags.h"

namespace graphloop::python {
namespace {

bool is_rooted_in(const Node& path, const NameSet& live) {
  bool rooted = true;
  walk(path, [&](const Node& node) {
    if (node.is(NodeKind::kName) && !live.contains(node.text)) rooted = false;
    return rooted;
  });
  return rooted;
}

// What the parts of an `if` or a loop assign: the test and a loop's `else` are outside them.
NameUse assigned_by_parts(const Node& node) {
  Node parts;
  parts.kind = node.is(NodeKind::kFor) ? NodeKind::kFor : NodeKind::kBlock;
  parts.children = node.is(NodeKind::kFor)
                       ? std::vector{&node[0], &node[2]}
                       : std::vector{&node[1], node.is(NodeKind::kIf) ? node.children[2] : nullptr};
  return names_in(parts);
}

}  // namespace

void Compiler::if_statement(const Node& node) {
  const int32_t region = statement_region(node);
  const int32_t depth = out_.depth();
  Label orelse;
  Label end;
  expression(node[0]);
  stage(region, StageKind::kIf);
  out_.jump(node[0], Op::kJumpIfFalse, orelse);
  open_part(region, RegionCode::kBody);
  block(&node[1]);
  close_part(region, RegionCode::kBody, false);
  if (region >= 0 || node.children[2] != nullptr) out_.jump(node, Op::kJump, end);
  out_.bind(orelse);
  open_part(region, RegionCode::kOrElse);
  block(node.children[2]);
  close_part(region, RegionCode::kOrElse, false);
  if (region >= 0) {
    out_.jump(node, Op::kJump, end);
    after_host(region, depth);
    out_.emit(node, Op::kPop);
  }
  out_.bind(end);
}

void Compiler::while_statement(const Node& node) {
  Loop loop{node, statement_region(node)};
  const int32_t depth = out_.depth();
  Label turn;
  stage(loop.region, StageKind::kWhile);
  loop_op(node, Op::kLoopEnter);
  out_.bind(loop.top);
  loop_test(loop, node[0]);
  out_.bind(turn);
  begin_turn(node, loop.exit);
  open_part(loop.region, RegionCode::kBody);
  loop_body(loop);
  if (loop.region >= 0) {
    // The handler says whether it ran the loop.
    after_host(loop.region, depth);
    out_.jump(node, Op::kJumpIfTrue, loop.orelse);
    loop_op(node, Op::kLoopEnter);
    out_.jump(node, Op::kJump, turn);
  }
  loop_ending(loop);
}

void Compiler::for_statement(const Node& node) {
  Loop loop{node, statement_region(node)};
  const int32_t depth = out_.depth();
  Label start;
  expression(node[1]);
  stage(loop.region, StageKind::kFor);
  out_.bind(start);
  loop_op(node, Op::kLoopEnter, true);
  out_.emit(node, Op::kIterate);
  out_.bind(loop.top);
  if (node.size() > 4) loop_test(loop, node[4]);
  out_.jump(node, Op::kForNext, loop.exit);
  open_part(loop.region, RegionCode::kBody, 1);
  store(node[0]);
  begin_turn(node, loop.exit);
  loop_body(loop);
  if (loop.region >= 0) {
    // The handler gives None if it ran the loop, and else what to loop over.
    after_host(loop.region, depth);
    out_.jump_unless_top_is(node, Value::none(), start);
    out_.emit(node, Op::kPop);
    out_.jump(node, Op::kJump, loop.orelse);
  }
  loop_ending(loop);
}

void Compiler::loop_test(Loop& loop, const Node& test) {
  open_part(loop.region, RegionCode::kTest);
  expression(test);
  close_part(loop.region, RegionCode::kTest, true);
  stage(loop.region, StageKind::kLoopTest);
  out_.jump(test, Op::kJumpIfFalse, loop.exit);
}

// With the body's part open.
void Compiler::loop_body(Loop& loop) {
  Label next;
  enclosures_.push_back({Enclosure::Kind::kLoop, &loop.node, &loop.end, &next});
  block(&loop.node.body());
  enclosures_.pop_back();
  close_part(loop.region, RegionCode::kBody, false);
  out_.bind(next);
  end_turn(loop.node, loop.top);
}

void Compiler::loop_ending(Loop& loop) {
  out_.bind(loop.exit);
  leave_loop(loop.node);
  out_.bind(loop.orelse);
  block(loop.node.children[loop.node.body_index() + 1]);
  out_.bind(loop.end);
}

void Compiler::loop_op(const Node& loop, Op op, uint8_t flag) {
  if (unit_.file->is_user()) out_.emit(loop, op, 0, flag);
}

void Compiler::begin_turn(const Node& loop, Label& exit) {
  if (unit_.file->is_user()) out_.jump(loop, Op::kLoopTurn, exit);
}

void Compiler::end_turn(const Node& loop, Label& top) {
  out_.jump(loop, unit_.file->is_user() ? Op::kLoopBack : Op::kJump, top);
}

void Compiler::leave_loop(const Node& loop) {
  if (!loop.is(NodeKind::kWhile)) out_.emit(loop, Op::kPop);
  loop_op(loop, Op::kLoopExit);
}

void Compiler::conditional(const Node& node) {
  // AutoGraph does not look into a conditional expression for more of them.
  const Node* outer = options_.staged ? unit_.file->nodes[node.id].parent : nullptr;
  while (outer != nullptr && !outer->is(NodeKind::kConditional)) outer = outer->parent;
  const int32_t region = outer == nullptr ? new_region(node) : -1;
  const int32_t depth = out_.depth();
  Label orelse;
  Label end;
  expression(node[0]);
  stage(region, StageKind::kConditional);
  out_.jump(node[0], Op::kJumpIfFalse, orelse);
  open_part(region, RegionCode::kBody);
  expression(node[1]);
  close_part(region, RegionCode::kBody, true);
  out_.jump(node, Op::kJump, end);
  out_.bind(orelse);
  open_part(region, RegionCode::kOrElse);
  expression(node[2]);
  close_part(region, RegionCode::kOrElse, true);
  after_host(region, depth);
  out_.bind(end);
}

// Operands joined by `or` for a kOr, and else by `and`.
void Compiler::short_circuit(const Node& node, size_t count,
                             const std::function<void(size_t)>& operand) {
  const bool is_or = node.is(NodeKind::kOr);
  const int32_t depth = out_.depth();
  std::vector<std::pair<int32_t, Label>> open(count - 1);
  operand(0);
  for (size_t i = 1; i < count; ++i) {
    auto& [region, end] = open[i - 1];
    region = new_region(node);
    stage(region, is_or ? StageKind::kOr : StageKind::kAnd);
    out_.jump(node, is_or ? Op::kJumpIfTrueOrPop : Op::kJumpIfFalseOrPop, end);
    open_part(region, RegionCode::kBody);
    operand(i);
  }
  for (; !open.empty(); open.pop_back()) {
    auto& [region, end] = open.back();
    close_part(region, RegionCode::kBody, true);
    after_host(region, depth);
    out_.bind(end);
  }
}

int32_t Compiler::new_region(const Node& node) {
  if (!options_.staged) return -1;
  code_.regions.emplace_back().node = &unit_.file->nodes[node.id];
  return static_cast<int32_t>(code_.regions.size() - 1);
}

// Picks the state as AutoGraph does, and emits the parts that the statement itself never runs.
int32_t Compiler::statement_region(const Node& node) {
  const int32_t index = new_region(node);
  if (index < 0) return index;
  RegionCode& region = code_.regions[index];
  region.is_guard = node.is(NodeKind::kIf) && node.op == kGuard;
  NameUse use = assigned_by_parts(node);
  region.assigned = std::move(use.assigned);
  region.live_in = liveness_->before(node);
  region.live_after = liveness_->after(node);
  if (!node.is(NodeKind::kIf)) {
    if (const Node* orelse = node.children[node.body_index() + 1]) {
      region.live_after = liveness_->before(*orelse);
    }
  }

  // Ordered by whether it is needed only inside, then by name. A plain name has no node.
  std::map<std::pair<bool, std::string>, const Node*> state;
  for (const std::string& name : region.assigned) {
    const bool output = region.live_after.contains(name);
    if (output || region.live_in.contains(name)) state[{!output, name}] = nullptr;
  }
  for (const Node* path : use.assigned_paths) {
    if (is_rooted_in(*path, region.live_in)) state[{false, path_of(*path)}] = path;
  }
  std::vector<const Node*> paths;
  for (const auto& [key, path] : state) {
    region.outputs += key.first ? 0 : 1;
    region.state.push_back(key.second);
    paths.push_back(path);
  }

  Label past;
  const bool probing = std::exchange(probing_, false);
  out_.jump(node, Op::kJump, past);
  state_parts(index, paths);
  if (!node.is(NodeKind::kIf)) first_call_part(index, unit_.file->nodes[node.id]);
  out_.bind(past);
  probing_ = probing;
  return index;
}

void Compiler::stage(int32_t region, StageKind kind) {
  if (region < 0) return;
  out_.emit(*code_.regions[region].node, Op::kStage, region, static_cast<uint8_t>(kind));
}

void Compiler::after_host(int32_t region, int32_t depth) {
  if (region < 0) return;
  code_.regions[region].after_host = out_.position();
  out_.set_depth(depth + 1);
}

void Compiler::open_part(int32_t region, RegionCode::Part part, int32_t arguments) {
  if (region < 0) return;
  code_.regions[region].parts[part] = {out_.position(), -1, out_.depth() - arguments};
}

void Compiler::close_part(int32_t region, RegionCode::Part part, bool has_result) {
  if (region < 0) return;
  out_.emit(*code_.regions[region].node, Op::kPartEnd, 0, has_result);
  code_.regions[region].parts[part].end = out_.position();
}

void Compiler::state_parts(int32_t region, const std::vector<const Node*>& paths) {
  const Node& at = *code_.regions[region].node;
  const std::vector<std::string> names = code_.regions[region].state;
  const auto count = static_cast<int32_t>(names.size());

  open_part(region, RegionCode::kGetState);
  for (int32_t i = 0; i < count; ++i) {
    if (paths[i] == nullptr) {
      access(at, names[i], Access::kLoad, /*quiet=*/true);
      continue;
    }
    Label missing;
    Label next;
    out_.jump(at, Op::kPushHandler, missing, kHasExceptClause);
    expression(*paths[i]);
    out_.emit(at, Op::kPopHandler);
    out_.jump(at, Op::kJump, next);
    out_.bind(missing);
    out_.emit(at, Op::kEndHandling);
    out_.constant(at, options_.undefined);
    out_.bind(next);
  }
  out_.emit(at, Op::kBuildTuple, count);
  close_part(region, RegionCode::kGetState, true);

  // The tuple above stands in for the argument.
  open_part(region, RegionCode::kSetState, 1);
  out_.emit(at, Op::kUnpack, count);
  for (int32_t i = 0; i < count; ++i) {
    Label defined;
    Label next;
    out_.jump_unless_top_is(at, options_.undefined, defined);
    out_.emit(at, Op::kPop);
    if (paths[i] == nullptr) access(at, names[i], Access::kDelete, /*quiet=*/true);
    out_.jump(at, Op::kJump, next);
    out_.bind(defined);
    paths[i] != nullptr ? store(*paths[i]) : access(at, names[i], Access::kStore);
    out_.bind(next);
  }
  close_part(region, RegionCode::kSetState, false);
}

// AutoGraph reads a loop's options from a directive at the top of its body, before running it.
void Compiler::first_call_part(int32_t region, const Node& loop) {
  const Node& first = loop.body()[0];
  if (!first.is(NodeKind::kExpression) || !first[0].is(NodeKind::kCall) ||
      first[0][0].text != "set_loop_options") {
    return;
  }
  const Nodes arguments = Nodes(first[0].children).subspan(1);
  const auto named = std::find_if(arguments.begin(), arguments.end(), [](const Node* argument) {
    return argument->is(NodeKind::kKeyword) || argument->is(NodeKind::kDoubleStarred);
  });
  std::vector<const Node*> keywords(named, arguments.end());
  std::erase_if(keywords, [](const Node* argument) { return argument->is(NodeKind::kStarred); });
  open_part(region, RegionCode::kFirstCall);
  list_of(first, {arguments.begin(), named}, 0);
  out_.intrinsic(first, Intrinsic::kToTuple, 1);
  dict_of(first, keywords, Intrinsic::kMergeKeywords);
  out_.emit(first, Op::kBuildTuple, 2);
  close_part(region, RegionCode::kFirstCall, true);
}

}  // namespace graphloop::python
