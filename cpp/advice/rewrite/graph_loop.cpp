#include "advice/rewrite/graph_loop.h"

#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// For the right of a `-`, or the left of one.
std::string bracketed(const std::string& code) {
  return code.find_first_of(" +-") == std::string::npos ? code : cat("(", code, ")");
}

/// `scope.reuse_variables()`, perhaps under an `if`: how later turns share the first one's
/// variables.
bool only_turns_on_reuse(const Node& statement) {
  if (statement.is(NodeKind::kIf)) {
    return statement.children[2] == nullptr && statement[1].size() == 1 &&
           only_turns_on_reuse(statement[1][0]);
  }
  return statement.is(NodeKind::kExpression) && callee_name(statement[0]) == "reuse_variables";
}

const Node& checked_loop(const Draft& draft) {
  if (!is_loop_statement(draft.target)) throw Unfixable{};
  return draft.target;
}

}  // namespace

std::string plus(const std::string& code, int offset) {
  const bool is_literal =
      code.size() < 10 && code.find_first_not_of("0123456789") == std::string::npos;
  if (is_literal) return cat(std::stoi(code) + offset);
  const std::string undone = cat(offset < 0 ? " + " : " - ", std::abs(offset));
  if (code.ends_with(undone)) return code.substr(0, code.size() - undone.size());
  return cat(code, offset < 0 ? " - " : " + ", std::abs(offset));
}

std::string Counter::arguments() const {
  if (step != "1") return cat(start, ", ", stop, ", ", step);
  return start == "0" ? stop : cat(start, ", ", stop);
}

std::string Counter::count() const {
  if (step == "-1" && stop == "-1") return plus(start, 1);
  if (step != "1") return cat("len(range(", arguments(), "))");
  return start == "0" ? stop : cat(stop, " - ", bracketed(start));
}

std::optional<Counter> read_range(const Draft& draft, const Node& iterable) {
  if (callee_name(iterable) == "reversed" && iterable.size() == 2) {
    const std::optional<Counter> inner = read_range(draft, iterable[1]);
    if (!inner || !inner->is_plain()) return std::nullopt;
    return Counter{.start = plus(inner->stop, -1), .stop = "-1", .step = "-1", .descends = true};
  }
  const std::string_view callee = callee_name(iterable);
  const bool counts = (is_one_of(callee, {"range", "xrange"}) && receiver(iterable) == nullptr) ||
                      (callee == "arange" && is_integer(draft.profile.value(iterable).dtype));
  if (!counts || iterable.size() < 2 || argument(iterable, iterable.size() - 2) == nullptr) {
    return std::nullopt;
  }
  const auto code = [&](size_t index) {
    const Node& bound = iterable[index];
    return bound.kind > NodeKind::kBinary ? draft.patch.operand(bound)
                                          : draft.patch.moved_text(bound);
  };
  if (iterable.size() == 2) return Counter{.stop = code(1)};
  if (iterable.size() == 3) return Counter{.start = code(1), .stop = code(2)};
  return Counter{.start = code(1),
                 .stop = code(2),
                 .step = code(3),
                 .descends = draft.profile.value(iterable[3]).checksum < 0};
}

std::string new_value(const Patch& patch, const Node& assignment) {
  if (!assignment.is(NodeKind::kAugAssign)) return patch.moved_text(assignment.last());
  const Node& value = assignment[1];
  const bool binds_tighter =
      value.is(NodeKind::kBinary) && assignment.binary_op() <= python::BinaryOp::kSub &&
      value.binary_op() >= python::BinaryOp::kMul && value.binary_op() <= python::BinaryOp::kPow;
  return cat(patch.text(assignment[0]), " ", python::symbol(assignment.binary_op()), " ",
             binds_tighter ? patch.moved_text(value) : patch.operand(value));
}

Observed assigned_value(const Profile& profile, const Node& target) {
  return profile.observed(target.parent->is(NodeKind::kAugAssign) ? *target.parent : target);
}

const Node* starting_assignment(const Node& loop, std::string_view name) {
  for (const Node* before = sibling(loop, -1); before != nullptr; before = sibling(*before, -1)) {
    if (assigned_name(*before) == name) return before;
    if (!occurrences(*before, name).empty()) return nullptr;
  }
  return nullptr;
}

void replace_comprehension(Patch& patch, const Node& comprehension, std::string_view stacked,
                           std::string_view count) {
  const Node& user = *comprehension.parent;
  const std::string_view callee = user.size() == 2 ? callee_name(user) : "";
  if (is_one_of(callee, {"stack", "pack", "convert_to_tensor"})) {
    patch.replace(user, std::string(stacked));
  } else if (is_one_of(callee, {"sum", "add_n", "accumulate_n"})) {
    patch.replace(user, cat(patch.tf(), ".reduce_sum(", stacked, ", axis=0)"));
  } else if (comprehension.is(NodeKind::kListComp)) {
    patch.replace(comprehension, cat(patch.tf(), ".unstack(", stacked, ", ", count, ")"));
  } else {
    throw Unfixable{};
  }
}

GraphLoop::GraphLoop(Draft& draft)
    : draft_(draft),
      profile_(draft.profile),
      patch_(draft.patch),
      loop_(checked_loop(draft)),
      body_(body_of(loop_)),
      liveness_(scope_of(loop_)),
      promotion_(draft, loop_) {
  check_body();
  if (loop_.is(NodeKind::kFor)) read_header();

  NameSet done = loop_.is(NodeKind::kFor) ? python::names_bound_by(loop_[0]) : NameSet{};
  const NameSet assigned = python::names_in(body_).assigned;
  for (const std::string& name : done) {
    if (assigned.contains(name))
      throw Unfixable{cat("the body assigns the loop's own `", name, "`")};
  }
  for (const Node* name : nodes_of_kind(body_, NodeKind::kName)) {
    if (assigned.contains(name->text) && is_target(*name) && done.insert(name->text).second) {
      carry(name->text);
    }
  }
  if (loop_.is(NodeKind::kWhile)) promotion_.rewrite_test(loop_[0]);
  for (const Node* statement : body_.children) {
    if (!only_turns_on_reuse(*statement)) continue;
    // The body now runs once, so only the code after the loop needs it.
    epilogue_ += patch_.text(statement->is(NodeKind::kIf) ? (*statement)[1][0] : *statement) + "\n";
    promotion_.leave(*statement);
    patch_.replace_statement(*statement, "");
  }
  const Nodes writes =
      find_all(body_, [&](const Node& node) { return list_written_by(node) != nullptr; });
  for (const Node* write : writes) {
    if (write->is(NodeKind::kAssign)) promotion_.leave((*write)[0]);
  }
  promotion_.rewrite(body_);
  for (const Node* write : writes) {
    const Node& list = *list_written_by(*write);
    if (done.insert(python::path_of(list)).second) collect(list);
  }
  for (const Growth* growth : draft.fault.growth) {
    if (!growth->makes_random) continue;
    draft.notes.emplace_back(
        "TensorFlow will draw other random numbers, from the same distributions.");
    break;
  }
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
    if (node.is(NodeKind::kPrint) ||
        (node.is(NodeKind::kExpression) && node[0].is(NodeKind::kCall) &&
         is_name(node[0][0], "print"))) {
      refuse(node, "prints in each turn, and the body of a graph loop runs in Python only once");
    }
    if (node.is(NodeKind::kExpression) && node[0].is(NodeKind::kCall) && !is_append(node) &&
        profile_.observed(node[0]).seen() && profile_.growth_in(node).empty()) {
      refuse(node, "has an effect in Python, and the body of a graph loop runs there only once");
    }
    const bool jumps = node.is(NodeKind::kBreak) || node.is(NodeKind::kContinue);
    if (node.is(NodeKind::kReturn) || node.is(NodeKind::kYield) || (jumps && profile_.tf1)) {
      refuse(node, "leaves a turn early");
    }
    const bool stores =
        node.is(NodeKind::kSubscript) || (node.is(NodeKind::kAttribute) && profile_.tf1);
    if (stores && is_target(node) && list_written_by(*node.parent) == nullptr)
      refuse(node, "stores into a Python object in each turn");
    return true;
  });
}

void GraphLoop::read_header() {
  const Node& target = loop_[0];
  const Node& iterable = loop_[1];
  counter_ = read_range(draft_, iterable);
  const Node* index = counter_ ? &target : nullptr;
  const bool enumerates = callee_name(iterable) == "enumerate" && iterable.size() == 2 &&
                          is_sequence_display(target) && target.size() == 2;
  if (enumerates) index = &target[0];
  if (index != nullptr && !index->is(NodeKind::kName)) throw Unfixable{};

  if (!counter_) counter_.emplace();
  const bool is_unnamed =
      index == nullptr || (index->text == "_" && !find_all(body_, is_append).empty());
  counter_->name = is_unnamed ? patch_.fresh_counter() : index->text;
  promotion_.add(counter_->name, DType::kInt32);
  if (counter_->stop.empty()) {
    bind_items(enumerates ? target[1] : target, enumerates ? iterable[1] : iterable);
  }
  for (const std::string& name : python::names_bound_by(target)) {
    if (!liveness_.after(loop_).contains(name) || name == "_") continue;
    if (name != counter_->name) throw Unfixable{cat("`", name, "` is used after the loop")};
    epilogue_ += cat(name, " = ",
                     counter_->step == "1" ? plus(counter_->stop, -1)
                                           : cat("range(", counter_->arguments(), ")[-1]"),
                     "\n");
    draft_.needs_a_turn = true;
  }
}

/// Has the counter run over a sequence, and the body look its items up.
void GraphLoop::bind_items(const Node& target, const Node& sequence) {
  if (callee_name(sequence) == "zip" && is_sequence_display(target) &&
      target.size() + 1 == sequence.size()) {
    for (size_t i = 0; i < target.size(); ++i) bind_items(target[i], sequence[i + 1]);
    return;
  }
  if (!target.is(NodeKind::kName)) throw Unfixable{"the loop unpacks each of its items"};
  std::string source;
  std::string index = counter_->name;
  int64_t axis = 0;
  const Node* whole = callee_name(sequence) == "unstack" ? argument(sequence, 0, "value") : nullptr;
  if (whole != nullptr && !python::path_of(*whole).empty() &&
      argument(sequence, 1, "num") == nullptr) {
    const Node* given = argument(sequence, 2, "axis");
    axis = given == nullptr ? 0 : static_cast<int64_t>(profile_.value(*given).checksum);
    if (axis < 0) axis += profile_.value(*whole).shape.rank();
    for (int64_t i = 0; i < axis; ++i) index.insert(0, ":, ");
    source = patch_.text(*whole);
  } else {
    const Sample item = profile_.value(target);
    const Nodes uses = occurrences(body_, target.text);
    const DType converted = uses.empty() ? DType::kInvalid : profile_.converted_dtype(*uses[0]);
    const DType dtype = converted != DType::kInvalid ? converted : promotion_.dtype_for(item);
    source = promotion_.table(sequence, dtype);
    if (item.is_data()) promotion_.add(target.text, dtype);
  }
  const std::string length = python::path_of(sequence).empty()
                                 ? cat("int(", source, ".shape[", axis, "])")
                                 : cat("len(", patch_.text(sequence), ")");
  counter_->stop = counter_->stop.empty() ? length : cat("min(", counter_->stop, ", ", length, ")");
  bindings_ += cat(target.text, " = ", source, "[", index, "]\n");
}

void GraphLoop::carry(const std::string& name) {
  const Node& test = loop_.is(NodeKind::kWhile) ? loop_[0] : body_;
  const bool tested = loop_.is(NodeKind::kWhile) && !occurrences(test, name).empty();
  if (!tested && !liveness_.before(body_).contains(name) && !liveness_.after(loop_).contains(name))
    return;

  Sample start;
  for (const Node* earlier : find_all(scope_of(loop_), [&](const Node& node) {
         return node.text == name && node.end <= loop_.begin &&
                (node.is(NodeKind::kParameter) || (node.is(NodeKind::kName) && is_target(node)));
       })) {
    const Observed seen = assigned_value(profile_, *earlier);
    if (seen.seen()) start = seen.last;
  }
  Observed end;
  for (const Node* use : occurrences(body_, name)) {
    const Observed seen = assigned_value(profile_, *use);
    if (is_target(*use) && seen.last.kind >= end.last.kind) end = seen;
  }
  carried_.push_back({name});
  if (end.last.is_list && end.last.is_symbolic() && start.length == end.last.length) return;
  if (!end.last.is_tensor() && !end.last.is_python_number()) {
    throw Unfixable{cat("`", name, "` is carried from turn to turn, and is not a tensor")};
  }

  const DType dtype = end.last.is_tensor() ? end.last.dtype : promotion_.dtype_for(name, end.last);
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
    const bool is_digits = number.find_first_not_of("-0123456789") == std::string_view::npos;
    return is_digits ? cat(number, ".0") : cat("float(", number, ")");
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

/// The list of `list.append(value)`, or of `list[i] = value` for the loop's counter. Else null.
const Node* GraphLoop::list_written_by(const Node& statement) const {
  if (is_append(statement)) return receiver(statement[0]);
  if (!statement.is(NodeKind::kAssign) || statement.parent != &body_ || !loop_.is(NodeKind::kFor))
    return nullptr;
  const Node& target = statement[0];
  const bool is_item = target.is(NodeKind::kSubscript) && is_variable(target[0]) &&
                       is_name(target[1], loop_[0].text);
  return is_item && profile_.value(target[0]).is_list && read_range(draft_, loop_[1]) ? &target[0]
                                                                                      : nullptr;
}

/// Turns the writes to a list into writes to a TensorArray.
void GraphLoop::collect(const Node& list) {
  const std::string path = python::path_of(list);
  Nodes appends;
  Nodes lasts;
  for (const Node* use : find_all(body_, [&](const Node& node) {
         return node.is_expression() && is_variable(node) && python::path_of(node) == path;
       })) {
    const Node& statement = statement_of(*use);
    const Node& user = *use->parent;
    if (list_written_by(statement) == use && callee_name(statement[0]) != "extend") {
      appends.push_back(&statement);
    } else if (user.is(NodeKind::kSubscript) && patch_.file().source_of(user[1]) == "-1") {
      lasts.push_back(&user);
    } else {
      throw Unfixable{cat("line ", use->line, " uses `", path, "` while it is being filled")};
    }
  }
  const bool by_index = appends[0]->is(NodeKind::kAssign);
  const auto value_of = [](const Node& write) -> const Node& {
    return write.is(NodeKind::kAssign) ? write.last() : write[0][1];
  };
  const Observed item = profile_.observed(value_of(*appends[0]));
  if (!item.last.is_tensor() || item.first.shape != item.last.shape) {
    throw Unfixable{cat("what is appended to `", path, "` is not tensors of one shape")};
  }
  const bool once_a_turn = counter_ && appends.size() == 1 && appends[0]->parent == &body_ &&
                           !has_kind(body_, {NodeKind::kBreak, NodeKind::kContinue});
  const bool indexed = once_a_turn && counter_->step == "1";
  if (by_index && (!indexed || !lasts.empty()))
    throw Unfixable{cat("`", path, "` is not filled in order")};
  const std::string made =
      cat(patch_.tf(), ".TensorArray(", patch_.dtype(item.last.dtype),
          ", size=", indexed ? counter_->count() : "0, dynamic_size=True", ")");

  std::string array = path;
  const Node* assignment = list.is(NodeKind::kName) ? starting_assignment(loop_, path) : nullptr;
  const bool starts_empty = assignment != nullptr && assignment->last().is(NodeKind::kList) &&
                            assignment->last().size() == 0;
  if (starts_empty && stack_in_place(list)) {
    // The size may read what is assigned between the list and the loop.
    if (sibling(*assignment, 1) == &loop_ && promotion_.tables_code().empty()) {
      patch_.replace(assignment->last(), made);
    } else {
      patch_.replace_statement(*assignment, "");
      prologue_ += cat(array, " = ", made, "\n");
    }
  } else if (once_a_turn) {
    array = patch_.fresh_name(noun_for(list) + "_array");
    prologue_ += cat(array, " = ", made, "\n");
    const std::string items =
        cat(patch_.tf(), ".unstack(", array, ".stack(), ", counter_->count(), ")");
    epilogue_ += by_index ? cat(path, "[", counter_->start == "0" ? "" : counter_->start, ":",
                                counter_->stop, "] = ", items, "\n")
                          : cat(path, ".extend(", items, ")\n");
  } else {
    throw Unfixable{cat("the length of `", path, "` would be known only when the graph runs")};
  }
  carried_.push_back({array});
  draft_.needs_a_turn = true;

  const std::string last = lasts.empty() ? "" : patch_.fresh_name("last_" + noun_for(list));
  for (const Node* use : lasts) patch_.replace(*use, last);
  if (!lasts.empty()) {
    prologue_ += cat(last, " = ", path, "[-1]\n");
    carried_.push_back({last});
  }
  std::string index = array + ".size()";
  if (indexed)
    index = counter_->name + (counter_->start == "0" ? "" : " - " + bracketed(counter_->start));
  for (const Node* append : appends) {
    const std::string value = patch_.moved_text(value_of(*append));
    patch_.replace_statement(
        *append, cat(last.empty() ? "" : cat(last, " = ", value, "\n"), array, " = ", array,
                     ".write(", index, ", ", last.empty() ? value : last, ")\n"));
  }
}

/// If all that happens to the list afterwards is `tf.stack(list)`, makes that `list.stack()`.
bool GraphLoop::stack_in_place(const Node& list) {
  Nodes stacks;
  for (const Node* use : occurrences(body_of(scope_of(loop_)), list.text)) {
    if (use->begin < loop_.end) continue;
    const Node& user = *use->parent;
    if (!is_read(*use)) {
      if (statement_of(*use).parent != loop_.parent) return false;
      for (const Node* inner : occurrences(statement_of(*use), list.text)) {
        if (!is_read(*inner)) continue;
        if (callee_name(*inner->parent) != "stack" || inner->parent->size() != 2) return false;
        stacks.push_back(inner->parent);
      }
      break;
    }
    const Node* axis = user.is(NodeKind::kCall) ? argument(user, 1, "axis") : nullptr;
    const bool on_first_axis = user.size() == 2 || (user.size() == 3 && axis != nullptr &&
                                                    patch_.file().source_of(*axis) == "0");
    if (!is_one_of(callee_name(user), {"stack", "pack", "convert_to_tensor"}) || !on_first_axis)
      return false;
    stacks.push_back(&user);
  }
  for (const Node* call : stacks) patch_.replace(*call, list.text + ".stack()");
  return !stacks.empty();
}

}  // namespace graphloop::advice
