// What a `for` runs over, as a counter and the items that each turn picks with it.
#include "advice/rewrite/graph_loop.h"
#include "base/text.h"

namespace graphloop::advice {

void GraphLoop::read_header() {
  const Node& target = loop_[0];
  const Node& iterable = loop_[1];
  counter_ = read_range(draft_, iterable);
  const Node* index = counter_ ? &target : nullptr;
  const bool enumerates = callee_name(iterable) == "enumerate" && iterable.size() >= 2 &&
                          is_sequence_display(target) && target.size() == 2;
  if (enumerates) index = &target[0];
  if (index != nullptr && !index->is(NodeKind::kName)) throw Unfixable{};

  const Node* first_number = enumerates ? argument(iterable, 1, "start") : nullptr;
  const bool counts = counter_.has_value();
  if (counts) keep_bounds();
  if (!counts) counter_.emplace();
  const Nodes writes =
      find_all(body_, [&](const Node& node) { return write_by(node).has_value(); });
  const bool is_unnamed =
      index == nullptr || first_number != nullptr || (index->text == "_" && !writes.empty());
  counter_->name = is_unnamed ? patch_.fresh_counter() : index->text;
  promotion_.add(counter_->name, DType::kInt32);
  if (counts && counter_->name != "_" && is_one_of(counter_->step, {"1", "-1"}))
    promotion_.allow_tables_by_turn(counter_->name, index_of_turn(false));
  if (first_number != nullptr) {
    bindings_ +=
        cat(index->text, " = ", counter_->name, " + ", patch_.operand(*first_number), "\n");
    promotion_.add(index->text, DType::kInt32);
  }
  if (!counts) {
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

/// Python reads a range's bounds once. A graph loop and the code after it read them again, so any
/// that the loop changes, as `for n in range(n)` does, is kept under a name of its own.
void GraphLoop::keep_bounds() {
  const NameSet assigned = python::names_in(loop_).assigned;
  const Node* forwards = reversed_sequence(loop_[1]);
  const Node& range = forwards != nullptr ? *forwards : loop_[1];
  for (size_t i = 1; i < range.size(); ++i) {
    const Node& bound = range[i];
    if (!has_any(bound, [&](const Node& node) {
          return node.is(NodeKind::kName) && assigned.contains(node.text);
        })) {
      continue;
    }
    const std::string name = patch_.fresh_name(i == 3                       ? "stride"
                                               : i == 1 && range.size() > 2 ? "start"
                                                                            : "stop");
    promotion_.add_setup(patch_.assignment_code(name, bound));
    patch_.replace(bound, name);
  }
  counter_ = read_range(draft_, loop_[1]);
}

/// Has the counter run over a sequence, and the body look its items up.
void GraphLoop::bind_items(const Node& target, const Node& items) {
  const bool backwards =
      target.is(NodeKind::kName) && callee_name(items) == "reversed" && items.size() == 2;
  const Node& sequence = backwards ? items[1] : items;
  if (callee_name(sequence) == "zip" && is_sequence_display(target) &&
      target.size() + 1 == sequence.size()) {
    for (size_t i = 0; i < target.size(); ++i) bind_items(target[i], sequence[i + 1]);
    return;
  }
  if (!target.is(NodeKind::kName)) return bind_columns(target, sequence);
  std::string source;
  std::string index = cat(backwards ? "-1 - " : "", counter_->name);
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
    const DType dtype = dtype_of_item(target);
    source = promotion_.table(sequence, dtype);
    if (profile_.value(target).is_data()) promotion_.add(target.text, dtype);
  }
  const std::string length = python::path_of(sequence).empty()
                                 ? cat("int(", source, ".shape[", axis, "])")
                                 : cat("len(", patch_.text(sequence), ")");
  counter_->stop = counter_->stop.empty() ? length : cat("min(", counter_->stop, ", ", length, ")");
  bindings_ += cat(target.text, " = ", source, "[", index, "]\n");
}

DType GraphLoop::dtype_of_item(const Node& target) const {
  const Nodes uses = occurrences(body_, target.text);
  const DType converted = uses.empty() ? DType::kInvalid : profile_.converted_dtype(*uses[0]);
  return converted != DType::kInvalid ? converted : promotion_.dtype_for(profile_.value(target));
}

/// For `for x, y in pairs`: a tensor of all the x, and one of all the y.
void GraphLoop::bind_columns(const Node& target, const Node& sequence) {
  const Sample rows = profile_.value(sequence);
  if (!is_sequence_display(target) || python::path_of(sequence).empty() ||
      (!rows.is_list && rows.kind != Kind::kArray)) {
    throw Unfixable{"the loop unpacks items that cannot be looked up by number"};
  }
  const std::string all = patch_.text(sequence);
  for (size_t i = 0; i < target.size(); ++i) {
    const Node& name = target[i];
    const Observed item = profile_.observed(name);
    if (!name.is(NodeKind::kName) || (!item.last.is_data() && !item.last.is_tensor()) ||
        item.shape != item.first.shape) {
      throw Unfixable{cat("the items of `", all, "` cannot be made into tensors")};
    }
    const DType dtype = item.last.is_data() ? dtype_of_item(name) : DType::kInvalid;
    const std::string column =
        promotion_.add_table(name.text, cat("[row[", i, "] for row in ", all, "]"), dtype);
    if (item.last.is_data()) promotion_.add(name.text, dtype);
    bindings_ += cat(name.text, " = ", column, "[", counter_->name, "]\n");
  }
  if (counter_->stop.empty()) counter_->stop = cat("len(", all, ")");
}

}  // namespace graphloop::advice
