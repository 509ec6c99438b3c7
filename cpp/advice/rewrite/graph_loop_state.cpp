// What a loop carries from turn to turn: each must start as a tensor of the dtype and shape that it
// will keep, for any input.
#include "advice/rewrite/graph_loop.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {
namespace {

std::string shape_code(const Patch& patch, const Shape& shape) {
  return cat(patch.tf(), ".TensorShape(", Patch::shape(shape), ")");
}

}  // namespace

GraphLoop::State GraphLoop::state_of(const Node& target) const {
  State state{.path = path_of(target)};
  const bool is_name = target.is(NodeKind::kName);
  for (const Node* use : uses_of(loop_, state.path)) {
    if (is_name && &facts_.api.owner(*use) != &facts_.api.owner(target)) continue;
    if (loop_.is(NodeKind::kFor) && !within(*use, body_)) {
      if (is_target(*use)) draft_.refuse(target, "assigns the loop's own `", state.path, "`");
      continue;
    }
    if (is_target(*use)) state.targets.push_back(use);
    if (is_read(*use) && state.early_read == nullptr &&
        facts_.flow.reaching_in(*use, loop_).from_before)
      state.early_read = use;
  }
  state.late_read = is_name ? facts_.read_after(target, loop_) : &target;
  // What an earlier run of the loop left is not a start of its own.
  Sources all;
  for (const Node* definition : facts_.flow.reaching_before(target, loop_).definitions) {
    for (const Source& source : facts_.values.given(*definition)) add_once(all, source);
  }
  if (all.empty() && state.early_read != nullptr) all = facts_.values.of(*state.early_read);
  for (const Source& source : all) {
    if (!facts_.effects.reaches(body_, *source.node)) state.start.push_back(source);
  }
  // An attribute can be read by other names.
  if (!is_name && state.early_read == nullptr && !state.start.empty()) state.early_read = &target;
  return state;
}

void GraphLoop::carry_number(const State& state) {
  const Node& target = *state.targets[0];
  if (state.late_read != nullptr) {
    draft_.refuse(*state.late_read, "reads `", state.path,
                  "`, which is a Python number and would be a tensor after a graph loop");
  }
  const DType dtype = promotion_.held(target);
  carried_.push_back({state.path, state.path + ".shape"});
  if (const Node* start = starting_assignment(facts_, loop_, target);
      start != nullptr && guard_.empty()) {
    return patch_.pass_to(Assignment(*start).value, patch_.tf() + ".constant",
                          dtype == DType::kInt32 ? "" : patch_.dtype(dtype));
  }
  if (!target.is(NodeKind::kName) || &facts_.api.owner(target) != &scope_of(loop_) ||
      std::ranges::any_of(facts_.flow.reaching_before(target, loop_).definitions,
                          [&](const Node* one) { return within(*one, loop_); }))
    draft_.refuse(target, "counts in `", state.path, "` from one run of the loop to the next");
  prologue_ += cat(state.path, " = ", patch_.tf(), ".constant(", state.path,
                   dtype == DType::kInt32 ? "" : ", " + patch_.dtype(dtype), ")\n");
}

void GraphLoop::carry_tensor(const State& state) {
  const Node& target = *state.targets[0];
  const std::string unknown = shape_code(patch_, Shape::unknown_rank());
  Nodes values;
  Kinds given = 0;
  bool is_tensor_array = false;
  for (const Node* one : state.targets) {
    given |= facts_.types.kinds(facts_.values.given(*one));
    const Node* value = assigned_value(*one);
    is_tensor_array |= value != nullptr && facts_.calls(*value, {".write"});
    const bool is_number = value != nullptr && only(facts_.kinds(*value), is::kNumber);
    if (!is_number) values.push_back(value != nullptr ? value : one);
  }
  for (const Node* value : state.early_read == nullptr ? values : Nodes{})
    require_unused_turns_harmless(draft_, loop_, *value);
  const Sample end = draft_.profile.assigned(target).last;
  const Sample start =
      state.early_read != nullptr ? draft_.profile.observed(*state.early_read).first : Sample{};
  const bool is_nest = (end.is_list && end.is_symbolic()) || end.kind == Kind::kMapping;
  if (is_tensor_array || (is_nest && start.length == end.length && !start.is_data()))
    return carried_.push_back({state.path, unknown});
  if (is_nest || !only(given, is::kTensor | is::kNumber | is::kUnknown) ||
      (end.kind != Kind::kUnseen && end.kind < Kind::kBool))
    draft_.refuse(target, "carries `", state.path, "` from turn to turn, and it is not a tensor");

  carried_.push_back({state.path, state.path + ".shape"});
  const Kinds starts = facts_.types.kinds(state.start);
  if (contains(started_, state.path)) {
    if (start.is_data())
      draft_.refuse(target, "carries `", state.path, "`, whose start cannot be seen");
    return keep_form(state, values);
  }
  if (starts == is::kArray) {
    const std::optional<DTypeCode> dtype = before_.of(*values[0]);
    if (!dtype)
      draft_.refuse(target, "gives `", state.path,
                    "` a dtype that no tensor before the loop shows");
    prologue_ +=
        cat(state.path, " = ", patch_.tf(), ".constant(", state.path, ", ", dtype->code, ")\n");
    draft_.needs_a_turn = true;
    started_.push_back(state.path);
    return keep_form(state, values);
  }
  const bool is_unset = starts == 0 || starts == is::kNone;
  if ((is_unset && state.early_read != nullptr) ||
      (!is_unset && !only(starts, is::kNumber | is::kTensor)))
    draft_.refuse(target, "carries `", state.path,
                  "`, which does not start as a number or a tensor");
  if (state.early_read == nullptr && std::ranges::none_of(state.targets, [&](const Node* one) {
        return Flow::guards(*one, loop_).empty();
      }))
    draft_.refuse(target, "sets `", state.path,
                  "` in some turns only, and it is read after the loop");
  // The widest of its values has the shape that the others broadcast to.
  const Node* widest = *std::ranges::max_element(values, {}, [&](const Node* value) {
    return std::pair(before_.zeros_like(*value, state.path).has_value(),
                     draft_.profile.value(*value).shape.rank());
  });
  start_as_tensor(state, *widest);
}

void GraphLoop::start_as_tensor(const State& state, const Node& value) {
  const std::string& tf = patch_.tf();
  std::optional<std::string> zeros = before_.zeros_like(value, state.path);
  if (!zeros) {
    const std::optional<DTypeCode> dtype = before_.of(value);
    if (!dtype)
      draft_.refuse(value, "gives `", state.path,
                    "` a dtype that depends on the input, and no tensor before the loop has it");
    zeros = cat(tf, ".zeros([], ", dtype->code, ")");
    carried_.back() = {state.path, shape_code(patch_, Shape::unknown_rank()), true};
  }
  draft_.needs_a_turn = true;
  started_.push_back(state.path);
  const Node* start = state.early_read != nullptr ? own_start(*state.targets[0]) : nullptr;
  const std::optional<double> number =
      state.start.size() == 1 ? number_of(*state.start[0].node) : std::nullopt;
  const bool starts_once = starting_assignment(facts_, loop_, *state.targets[0]) != nullptr;
  const bool is_zero = state.early_read == nullptr || (number == 0 && starts_once);
  if (start == nullptr || !number || !number_of(Assignment(*start).value)) {
    prologue_ += cat(state.path, " = ", *zeros, is_zero ? "" : " + " + state.path, "\n");
    return;
  }
  // The tensors that it is like may be made between its start and the loop.
  const std::string code =
      cat(*zeros, is_zero ? "" : " + " + patch_.text(Assignment(*start).value));
  if (sibling(*start, 1) == &loop_ && prologue_.empty())
    return patch_.replace(Assignment(*start).value, code);
  prologue_ += cat(state.path, " = ", code, "\n");
  patch_.replace_statement(*start, "");
}

/// For what starts as a tensor: a graph loop lets neither its dtype nor its static shape change.
void GraphLoop::keep_form(const State& state, const Nodes& values) {
  const bool was_converted = facts_.types.kinds(state.start) == is::kArray;
  Sources all_sources = was_converted ? Sources{} : state.start;
  for (const Node* value : values) {
    for (const Source& source : facts_.values.of(*value)) add_once(all_sources, source);
  }
  const auto is_settled = [&](Aspect aspect) {
    return forms_.is_settled(state.start, aspect) && forms_.is_settled(all_sources, aspect);
  };
  std::vector<std::string> others;
  bool is_elementwise = true;
  for (const Node* value : values) {
    if (!was_converted && !before_.follows(*value, state.path) && !is_settled(Aspect::kDType)) {
      // Its start is converted as the first turn would have converted it.
      const std::optional<DTypeCode> dtype = before_.of(*value);
      const bool is_overwritten = state.early_read == nullptr && dtype && values.size() == 1;
      if (!is_overwritten)
        draft_.refuse(*value, "may give `", state.path,
                      "` another dtype than it starts with, which a graph loop cannot");
      prologue_ +=
          cat(state.path, " = ", patch_.tf(), ".cast(", state.path, ", ", dtype->code, ")\n");
      draft_.needs_a_turn = true;
    }
    const std::optional<DTypes::Likeness> like = before_.likeness(*value, state.path);
    is_elementwise &=
        like && !uses_of(statement_of(*value), state.path).empty() && state.early_read != nullptr;
    for (const std::string& other : like ? like->tensors : std::vector<std::string>{})
      add_once(others, other);
  }
  // What it starts as has its shape already.
  const Node* first = state.early_read != nullptr && state.early_read->is(NodeKind::kName)
                          ? facts_.flow.reaching_before(*state.early_read, loop_).sole()
                          : nullptr;
  if (const Node* copied = first != nullptr ? assigned_value(*first) : nullptr;
      copied != nullptr && copied->is(NodeKind::kName)) {
    const auto& bindings = facts_.api.bindings(*copied);
    if (bindings.size() == 1 && bindings[0]->is(NodeKind::kParameter))
      std::erase(others, copied->text);
  }
  const Shape start = state.early_read != nullptr
                          ? draft_.profile.observed(*state.early_read).first.shape
                          : Shape::unknown_rank();
  Shape all = start;
  for (const Node* value : values) {
    if (draft_.profile.observed(*value).seen())
      all = all.relax(draft_.profile.observed(*value).shape);
  }
  // Sizes that the input decides stay equal from turn to turn, unless a 1 broadcasts.
  const bool held = start.has_rank() && all == start;
  const bool may_broadcast = std::ranges::count(start, 1) > 0;
  const bool is_resized = std::ranges::any_of(
      values, [&](const Node* value) { return size_from_input(draft_, *value, loop_) != nullptr; });
  if (held && ((is_elementwise && others.empty()) || is_settled(Aspect::kShape) ||
               (is_settled(Aspect::kRank) && !may_broadcast && !is_resized)))
    return;
  if (is_elementwise && !others.empty()) {
    prologue_ += cat(state.path, " = ", state.path, " + ", patch_.tf(), ".zeros_like(",
                     join(others, " + "), ", ", state.path, ".dtype)\n");
    draft_.needs_a_turn = true;
    return;
  }
  if (!is_settled(Aspect::kRank)) all = Shape::unknown_rank();
  const bool keeps_rows = forms_.is_settled(state.start, Aspect::kShape) && !held && !is_resized;
  for (int axis = 0; axis < all.rank() && !keeps_rows; ++axis) {
    if (!held || is_resized || all[axis] == 1 || !forms_.is_settled(state.start, Aspect::kShape))
      all[axis] = Shape::kUnknown;
  }
  carried_.back() = {state.path, shape_code(patch_, all), true};
}

/// For `if total is None: total = x`, `else: total = total + x`, or the same with `tf.concat`:
/// starts from zeros or from an empty tensor, so that the first turn is like the rest.
bool GraphLoop::start_from_nothing(const Node& node) {
  const auto branch = node.is(NodeKind::kIf) ? as<Branch>(node) : std::nullopt;
  if (!branch || branch->otherwise == nullptr || branch->then.size() != 1 ||
      branch->otherwise->size() != 1 || !branch->test.is(NodeKind::kCompare) ||
      assigned_name(branch->then.last()).empty()) {
    return false;
  }
  const Assignment first(branch->then.last());
  const auto later = as<Assignment>(branch->otherwise->last());
  const State state = state_of(first.target);
  const Node& tested = *branch->test.children[0];
  const python::CompareOp op = branch->test.compare_op(0);
  const bool is_unset = op == python::CompareOp::kIs && same_code(tested, first.target) &&
                        branch->test.last().is(NodeKind::kNone) &&
                        facts_.types.kinds(state.start) == is::kNone &&
                        starting_assignment(facts_, loop_, first.target) != nullptr;
  const bool is_first_turn = counter_ && op == python::CompareOp::kEq &&
                             is_name(tested, counter_->name) &&
                             patch_.text(branch->test.last()) == counter_->start;
  if ((!is_unset && !is_first_turn) || !later || !same_code(later->target, first.target) ||
      state.targets.size() != 2 ||
      (state.early_read != nullptr && state.early_read->begin < node.begin)) {
    return false;
  }

  const Node& joined = later->is_augmented ? branch->otherwise->last() : later->value;
  const bool grows = facts_.calls(joined, {"tf.concat"});
  const Node* pair = grows ? Call(joined).argument(0, "values") : &joined;
  const bool adds = Arithmetic::matches(joined) && joined.binary_op() == BinaryOp::kAdd;
  if (pair == nullptr || (grows ? !is_sequence_display(*pair) : !adds) || pair->size() != 2 ||
      !same_code(*pair->children[0], first.target) || !same_code(pair->last(), first.value) ||
      !forms_.is_tensor(first.value)) {
    return false;
  }
  std::optional<std::string> zeros = before_.zeros_like(first.value, "");
  Carried carried{state.path, state.path + ".shape"};
  if (grows) {
    const Node* axis = Call(joined).argument(1, "axis");
    const std::optional<DTypeCode> dtype = before_.of(first.value);
    Shape empty = draft_.profile.observed(first.value).shape;
    const auto along = static_cast<int>(axis != nullptr ? number_of(*axis).value_or(-1) : -1);
    if (!dtype || along < 0 || along >= empty.rank() || !empty.is_fully_known() ||
        !forms_.is_settled(first.value, along == 0 ? Aspect::kRow : Aspect::kShape)) {
      return false;
    }
    empty[along] = Shape::kUnknown;
    carried = {state.path, shape_code(patch_, empty), true};
    empty[along] = 0;
    zeros = cat(patch_.tf(), ".zeros(", Patch::shape(empty), ", ", dtype->code, ")");
  }
  if (!zeros) return false;
  carried_.push_back(carried);
  draft_.carried.push_back(state.path);
  if (const Node* start = own_start(first.target)) patch_.replace_statement(*start, "");
  prologue_ += cat(state.path, " = ", *zeros, "\n");
  draft_.needs_a_turn = true;
  return true;
}

}  // namespace graphloop::advice
