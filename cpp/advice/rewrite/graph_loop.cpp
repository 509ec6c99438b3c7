#include "advice/rewrite/graph_loop.h"

#include "advice/rewrite/bindings.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// `scope.reuse_variables()`, perhaps under an `if`: how later turns share the first one's
/// variables.
bool only_turns_on_reuse(const Node& statement) {
  if (statement.is(NodeKind::kIf)) {
    return statement.children[2] == nullptr && statement[1].size() == 1 &&
           only_turns_on_reuse(statement[1][0]);
  }
  return statement.is(NodeKind::kExpression) && callee_name(statement[0]) == "reuse_variables";
}

/// Such a call makes no node, and is about the turn's own tensors.
bool only_informs_tensorflow(const Node& call) {
  return is_one_of(callee_name(call), {"watch", "set_shape"});
}

const Node& checked_loop(const Draft& draft) {
  if (!is_loop_statement(draft.target)) throw Unfixable{};
  return draft.target;
}

}  // namespace

GraphLoop::GraphLoop(Draft& draft)
    : draft_(draft),
      profile_(draft.profile),
      patch_(draft.patch),
      loop_(checked_loop(draft)),
      body_(body_of(loop_)),
      liveness_(scope_of(loop_)),
      promotion_(draft, loop_) {
  check_body();
  check_helpers();
  if (loop_.is(NodeKind::kFor)) read_header();

  NameSet done = loop_.is(NodeKind::kFor) ? python::names_bound_by(loop_[0]) : NameSet{};
  if (counter_ && python::names_in(body_).assigned.contains(counter_->name))
    throw Unfixable{cat("the body assigns the loop's own `", counter_->name, "`")};
  Nodes first_turns;
  for (const Node* statement : body_.children) {
    if (only_turns_on_reuse(*statement)) {
      // The body now runs once, so only the code after the loop needs it.
      epilogue_ +=
          patch_.text(statement->is(NodeKind::kIf) ? (*statement)[1][0] : *statement) + "\n";
      patch_.replace_statement(*statement, "");
    } else if (count_afterwards(*statement)) {
      done.insert((*statement)[0].text);
    } else if (start_from_nothing(*statement)) {
      done.insert((*statement)[1][0][0].text);
      first_turns.push_back(statement);
    } else {
      continue;
    }
    promotion_.leave(*statement);
  }

  Nodes lists;
  for (const Node* statement :
       find_all(body_, [](const Node& node) { return node.is_statement(); })) {
    const std::optional<Write> write = write_by(*statement);
    // A list that each turn starts afresh is the turn's own business.
    if (!write ||
        std::ranges::any_of(uses_of(body_, python::path_of(*write->list)), [&](const Node* use) {
          return is_target(*use) && !write_by(*use->parent);
        })) {
      continue;
    }
    if (done.insert(python::path_of(*write->list)).second) lists.push_back(write->list);
    if (statement->is(NodeKind::kAssign)) promotion_.leave((*statement)[0]);
  }
  for (const Node* list : lists) {
    for (const Node* use : uses_of(body_, python::path_of(*list))) {
      if (use->parent->is(NodeKind::kSubscript)) promotion_.leave(*use->parent);
    }
  }
  const NameSet assigned = python::names_in(body_).assigned;
  for (const Node* target : find_all(body_, [&](const Node& node) {
         const bool is_own = node.is(NodeKind::kName) && assigned.contains(node.text);
         return (is_own || is_state(node)) && is_target(node);
       })) {
    const std::string name = python::path_of(*target);
    if (done.insert(name).second) carry(name);
  }

  if (loop_.is(NodeKind::kWhile)) promotion_.rewrite_test(loop_[0]);
  promotion_.rewrite(body_);
  for (const Node* branch : first_turns) {
    promotion_.rewrite((*branch)[2]);
    patch_.replace_statement(*branch, patch_.moved_text((*branch)[2][0]) + "\n");
  }
  for (const Node* list : lists) collect(*list);
  draft.note_random_draws();
}

void GraphLoop::check_body() const {
  const auto refuse = [](const Node& node, std::string_view what) {
    throw Unfixable{cat("line ", node.line, " ", what)};
  };
  if (loop_.children.back() != nullptr) refuse(loop_, "is a loop with an `else`");
  if (profile_.runs_in(loop_)) refuse(loop_, "is a loop that also runs the graph");
  for (const Growth* growth : profile_.growth_in(loop_)) {
    if (profile_.tf1 && growth->makes_effects && growth->turns > 1) {
      refuse(*growth->place().node, "makes an op with an effect, which a tf.while_loop might skip");
    }
  }
  python::walk(body_, [&](const Node& node) {
    if (node.is(NodeKind::kFunction) || node.is(NodeKind::kLambda)) return false;
    if (node.parent == &body_ && only_turns_on_reuse(node)) return false;
    if (node.is(NodeKind::kPrint) || (node.is(NodeKind::kExpression) && is_print(node[0]))) {
      refuse(node, "prints in each turn, and the body of a graph loop runs in Python only once");
    }
    if (node.is(NodeKind::kExpression) && node[0].is(NodeKind::kCall) && !is_append(node) &&
        !write_by(node) && !only_informs_tensorflow(node[0]) && profile_.observed(node[0]).seen() &&
        profile_.growth_in(node).empty()) {
      refuse(node, "has an effect in Python, and the body of a graph loop runs there only once");
    }
    const bool jumps = node.is(NodeKind::kBreak) || node.is(NodeKind::kContinue);
    if (node.is(NodeKind::kReturn) || node.is(NodeKind::kYield) || (jumps && profile_.tf1)) {
      refuse(node, "leaves a turn early");
    }
    const bool stores = node.is(NodeKind::kSubscript) || node.is(NodeKind::kAttribute);
    if (stores && is_target(node) && !is_state(node) && !write_by(*node.parent))
      refuse(node, "stores into a Python object in each turn");
    return true;
  });
}

/// A function that the body calls may keep a log or a count, which no result would show to be lost.
void GraphLoop::check_helpers() const {
  for (const Growth* growth : profile_.growth_in(body_)) {
    bool is_inside = false;
    for (const Place& frame : growth->stack) {
      const Node& helper = scope_of(*frame.node);
      if (!std::exchange(is_inside, is_inside || within(*frame.node, body_)) ||
          !helper.is(NodeKind::kFunction)) {
        continue;
      }
      const NameSet locals = locals_of(helper);
      for (const Node* statement : find_all(helper, [](const Node& node) {
             return is_append(node) || node.is(NodeKind::kAugAssign);
           })) {
        const Node& changed = is_append(*statement) ? *receiver((*statement)[0]) : (*statement)[0];
        if (locals.contains(python::path_of(changed)) ||
            profile_.observed(changed).evaluations < 2 || changed.is(NodeKind::kSubscript) ||
            profile_.value(changed).is_tensor()) {
          continue;
        }
        throw Unfixable{
            cat("line ", changed.line, " changes `", python::path_of(changed),
                "` in each turn, and the body of a graph loop runs in Python only once")};
      }
    }
  }
}

/// Whether it is an attribute or an item that is the same place in every turn, as `self.mean` is.
bool GraphLoop::is_state(const Node& target) const {
  const bool is_fixed_item = target.is(NodeKind::kSubscript) &&
                             (target[1].is(NodeKind::kStr) || target[1].is(NodeKind::kInt));
  return (is_fixed_item || target.is(NodeKind::kAttribute)) && !python::path_of(target).empty() &&
         is_target(target) && !python::names_in(loop_).assigned.contains(root_name(target));
}

/// Moves `count += 1` out of the loop, so that `count` stays a Python number.
bool GraphLoop::count_afterwards(const Node& statement) {
  if (!counter_ || !statement.is(NodeKind::kAugAssign) || !statement[0].is(NodeKind::kName) ||
      statement.binary_op() != python::BinaryOp::kAdd || !statement[1].is(NodeKind::kInt) ||
      !profile_.value(statement).is_python_number() ||
      occurrences(loop_, statement[0].text).size() > 1 ||
      has_kind(body_, {NodeKind::kBreak, NodeKind::kContinue})) {
    return false;
  }
  const std::string turns = counter_->count();
  epilogue_ +=
      cat(statement[0].text, " += ",
          statement[1].text == "1" ? turns : cat(statement[1].text, " * ", bracketed(turns)), "\n");
  patch_.replace_statement(statement, "");
  return true;
}

/// For `if total is None: total = x`, `else: total = total + x`, or the same with `tf.concat`:
/// starts from zeros or from an empty tensor, so that the first turn is like the rest.
bool GraphLoop::start_from_nothing(const Node& branch) {
  if (!branch.is(NodeKind::kIf) || branch.children[2] == nullptr || branch[1].size() != 1 ||
      branch[2].size() != 1) {
    return false;
  }
  const SourceFile& file = patch_.file();
  const std::string name(assigned_name(branch[1][0]));
  const Node& later = branch[2][0];
  const std::string_view test = file.source_of(branch[0]);
  const bool is_first = test == name + " is None" ||
                        (counter_ && test == cat(counter_->name, " == ", counter_->start));
  if (name.empty() || !is_first ||
      (!later.is(NodeKind::kAugAssign) && assigned_name(later) != name))
    return false;

  const Node& item = branch[1][0][1];
  const Node& joined = later.is(NodeKind::kAugAssign) ? later : later[1];
  const bool grows = callee_name(joined) == "concat";
  const Node* pair = grows ? argument(joined, 0, "values") : &joined;
  const bool adds = (joined.is(NodeKind::kAugAssign) || joined.is(NodeKind::kBinary)) &&
                    joined.binary_op() == python::BinaryOp::kAdd;
  const Sample first = profile_.observed(item).first;
  if (pair == nullptr || (grows ? !is_sequence_display(*pair) : !adds) || pair->size() != 2 ||
      !is_name((*pair)[0], name) || file.source_of((*pair)[1]) != file.source_of(item) ||
      !first.is_tensor() || !first.shape.is_fully_known()) {
    return false;
  }
  const Shape whole = first.shape.relax(assigned_value(profile_, later[0]).shape);
  Shape empty = whole;
  for (int axis = 0; axis < empty.rank(); ++axis) {
    if (empty[axis] == Shape::kUnknown) empty[axis] = 0;
  }
  carried_.push_back({name, whole, grows ? std::optional(whole) : std::nullopt});
  const std::string zeros = filled_like({}, "0", first.dtype, empty);
  if (const Node* assignment = starting_assignment(loop_, name)) {
    patch_.replace(assignment->last(), zeros);
  } else {
    prologue_ += cat(name, " = ", zeros, "\n");
  }
  draft_.needs_a_turn = true;
  return true;
}

/// What a variable holds when the loop begins.
Sample GraphLoop::start_of(const std::string& name) const {
  Sample start;
  for (const Node* earlier : find_all(scope_of(loop_), [&](const Node& node) {
         if (node.end > loop_.begin) return false;
         if (node.is(NodeKind::kParameter)) return node.text == name;
         return node.is_expression() && is_target(node) && python::path_of(node) == name;
       })) {
    const Observed seen = assigned_value(profile_, *earlier);
    if (seen.seen()) start = seen.last;
  }
  if (start.kind != Kind::kUnseen) return start;
  const Nodes uses = uses_of(body_, name);
  const Node* read = first_read(uses);
  const bool is_read_first = read != nullptr && &statement_of(*read) == &statement_of(*uses[0]);
  return is_read_first ? profile_.observed(*read).first : start;
}

void GraphLoop::carry(const std::string& name) {
  const bool tested = loop_.is(NodeKind::kWhile) && !uses_of(loop_[0], name).empty();
  const bool is_path = name.find_first_of(".[") != std::string::npos;
  if (!tested && !is_path && !liveness_.before(body_).contains(name) &&
      !liveness_.after(loop_).contains(name)) {
    return;
  }

  const Sample start = start_of(name);
  Observed end;
  bool is_tensor_array = false;
  for (const Node* use : uses_of(body_, name)) {
    is_tensor_array |= use->parent->is(NodeKind::kAttribute) && use->parent->text == "write";
    const Observed seen = assigned_value(profile_, *use);
    if (is_target(*use) && seen.last.kind >= end.last.kind) end = seen;
  }
  carried_.push_back({name});
  const bool is_nest =
      (end.last.is_list && end.last.is_symbolic()) || end.last.kind == Kind::kMapping;
  if (is_tensor_array || (is_nest && start.length == end.last.length)) return;
  if (!end.last.is_tensor() && !end.last.is_python_number()) {
    throw Unfixable{cat("`", name, "` is carried from turn to turn, and is not a tensor")};
  }

  DType dtype = end.last.is_tensor() ? end.last.dtype : promotion_.dtype_for(name, end.last);
  // Rounded otherwise than in Python, `t += dt` could take a turn more or less.
  if (tested && end.last.kind == Kind::kFloat) dtype = DType::kFloat64;
  if (!end.last.is_tensor()) promotion_.add(name, dtype);
  const bool settles = end.shape.is_fully_known();
  carried_.back().shape = end.shape;
  retype_start(name, start, dtype, settles ? end.shape : start.shape);
  if (!settles && (!start.is_tensor() || start.shape != end.shape)) {
    carried_.back().invariant = start.shape.relax(end.shape);
  }
  if (tested && !profile_.tf1 && start.is_python_number() && start.dtype == dtype &&
      end.shape.is_scalar()) {
    // AutoGraph stages a `while` only if its first test gives a tensor.
    const Node* assignment = starting_assignment(loop_, name);
    if (assignment != nullptr)
      return patch_.wrap(assignment->last(), patch_.tf() + ".constant(", ")");
    prologue_ += cat(name, " = ", patch_.tf(), ".constant(", name, ")\n");
  }
}

void GraphLoop::retype_start(const std::string& name, const Sample& start, DType dtype,
                             const Shape& shape) {
  const bool is_unset = start.kind == Kind::kUnseen || start.kind == Kind::kNone;
  if (!is_unset && start.dtype == dtype && start.shape == shape) return;
  draft_.needs_a_turn = true;
  if (is_unset) {
    if (start.kind == Kind::kNone && liveness_.before(body_).contains(name)) {
      throw Unfixable{
          cat("`", name, "` starts as None, and a graph loop must start from a tensor")};
    }
    prologue_ += cat(name, " = ", filled_like({}, "0", dtype, shape), "\n");
    return;
  }
  const Node* assignment = starting_assignment(loop_, name);
  if (assignment != nullptr && is_number(assignment->last())) {
    const Node& number = assignment->last();
    return patch_.replace(number, filled_like(start, patch_.text(number), dtype, shape));
  }
  std::string value = name;
  if (start.dtype != dtype) {
    value = cat(patch_.tf(), start.is_tensor() ? ".cast(" : ".constant(", value, ", ",
                patch_.dtype(dtype), ")");
  }
  if (start.shape != shape) value += cat(" + ", filled_like({}, "0", dtype, shape));
  prologue_ += cat(name, " = ", value, "\n");
}

/// A tensor full of `number`. It takes its shape from one that the body reads, if it can, so that
/// the fix still holds when the shapes are other than they were in this run.
std::string GraphLoop::filled_like(const Sample& start, std::string_view number, DType dtype,
                                   const Shape& shape) const {
  const std::string& tf = patch_.tf();
  const std::string type = dtype == DType::kFloat32 ? "" : ", " + patch_.dtype(dtype);
  const bool is_zero = start.checksum == 0;
  if (shape.is_scalar()) {
    if (dtype != DType::kFloat32) return cat(tf, ".constant(", number, type, ")");
    const bool is_whole = number.find_first_not_of("-0123456789") == std::string_view::npos;
    return is_whole ? cat(number, ".0") : cat("float(", number, ")");
  }
  const NameSet assigned = python::names_in(loop_).assigned;
  for (const Node* variable : variables_read(body_)) {
    const Sample value = profile_.value(*variable);
    if (assigned.contains(variable->text) || !value.is_tensor()) continue;
    if (value.dtype != dtype || value.shape != shape) continue;
    return cat(tf, ".zeros_like(", python::path_of(*variable), ")",
               is_zero ? "" : cat(" + ", number));
  }
  if (is_zero) return cat(tf, ".zeros(", Patch::shape(shape), type, ")");
  return cat(tf, ".constant(", number, ", ", patch_.dtype(dtype), ", ", Patch::shape(shape), ")");
}

}  // namespace graphloop::advice
