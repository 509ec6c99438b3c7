// What a `for` runs over, as a counter and the items that each turn picks with it.
#include "advice/rewrite/graph_loop.h"

namespace graphloop::advice {

void GraphLoop::read_header() {
  const For header(loop_);
  const Node& target = header.target;
  counter_ = read_range(draft_, header.iterable);
  const bool counts = counter_.has_value();
  const bool enumerates = facts_.calls(header.iterable, {"enumerate"}) &&
                          is_sequence_display(target) && target.size() == 2 &&
                          Call(header.iterable).argument(0) != nullptr;
  const Node* index = counts ? &target : enumerates ? target.children[0] : nullptr;
  if (index != nullptr && !index->is(NodeKind::kName)) throw Unfixable{};

  const Node* first_number = enumerates ? Call(header.iterable).argument(1, "start") : nullptr;
  counts ? keep_bounds() : void(counter_.emplace());
  const bool is_unnamed = index == nullptr || first_number != nullptr ||
                          (index->text == "_" && facts_.reads_of(*index, loop_).empty());
  const bool needs_a_name = is_while_loop() || !counts || has_any(body_, [&](const Node& node) {
                              return node.is_statement() && write_by(node);
                            });
  counter_->name = is_unnamed && needs_a_name ? patch_.fresh_counter() : index->text;
  if (index != nullptr)
    promotion_.add(*index,
                   first_number != nullptr ? promotion_.wide_enough(*index) : counter_->dtype());
  if (counts && !is_unnamed && is_one_of(counter_->step, {"1", "-1"}) && kept_bounds_.empty())
    promotion_.allow_tables_by_turn(counter_->name, index_of_turn(false));
  if (first_number != nullptr) {
    const DType dtype = promotion_.held(*index);
    bindings_ += cat(index->text, " = ",
                     dtype == DType::kInt32 ? counter_->name
                                            : cat(patch_.tf(), ".cast(", counter_->name, ", ",
                                                  patch_.dtype(dtype), ")"),
                     " + ", patch_.operand(*first_number), "\n");
  }
  if (!counts)
    bind_items(enumerates ? target.last() : target,
               enumerates ? *Call(header.iterable).argument(0) : header.iterable);
  if (forms_.may_be_empty(header.iterable) && guard_.empty()) guard_ = counter_->has_a_turn();

  for (const Node* name : nodes_of_kind(target, NodeKind::kName)) {
    const Node* read = facts_.read_after(*name, target);
    if (read == nullptr ||
        std::ranges::all_of(facts_.reads_of(*name, target),
                            [&](const Node* one) { return within(*one, body_); }))
      continue;
    if (name->text != counter_->name || has_kind(body_, {NodeKind::kBreak}))
      draft_.refuse(*facts_.read_after(*name, loop_), "reads `", name->text, "` after the loop");
    epilogue_ += cat(name->text, " = ",
                     counter_->step == "1" ? plus(counter_->stop, -1)
                                           : cat("range(", counter_->arguments(), ")[-1]"),
                     "\n");
    draft_.needs_a_turn = true;
  }
}

/// Python reads a range's bounds once. A graph loop and the code around it read them again, so any
/// that could then be another, as in `for n in range(n)`, is kept under a name of its own.
void GraphLoop::keep_bounds() {
  const Node& iterable = For(loop_).iterable;
  const Node* forwards = reversed_sequence(facts_, iterable);
  const NodeSpan bounds = Call(forwards != nullptr ? *forwards : iterable).arguments;
  for (size_t i = 0; i < bounds.size(); ++i) {
    const Node& bound = *bounds[i];
    const bool changes = !facts_.effects.of(bound).empty() ||
                         facts_.effects.change(bound, [&](const Change& change) {
                           return facts_.effects.reaches(loop_, *change.effect->at);
                         });
    if (!changes) continue;
    const std::string name = patch_.fresh_name(i == 2                        ? "stride"
                                               : i == 0 && bounds.size() > 1 ? "start"
                                                                             : "stop");
    kept_bounds_ += patch_.assignment_code(name, bound);
    patch_.replace(bound, name);
  }
  counter_ = read_range(draft_, iterable);
}

/// Has the counter run over a sequence, and the body look its items up.
void GraphLoop::bind_items(const Node& target, const Node& items) {
  const Node* forwards = facts_.calls(items, {"reversed"}) ? Call(items).only_argument() : nullptr;
  const bool backwards = forwards != nullptr && target.is(NodeKind::kName);
  const Node& sequence = backwards ? *forwards : items;
  if (facts_.calls(sequence, {"zip"}) && is_sequence_display(target) &&
      target.size() == Call(sequence).arguments.size()) {
    for (size_t i = 0; i < target.size(); ++i)
      bind_items(*target.children[i], *Call(sequence).arguments[i]);
    return;
  }
  const auto change = facts_.effects.change(sequence, [&](const Change& found) {
    return facts_.effects.reaches(body_, *found.effect->at);
  });
  if (change || !facts_.effects.of(sequence).empty() ||
      std::ranges::any_of(facts_.effects.of(loop_),
                          [&](const Effect* effect) { return effect->subject == &sequence; }))
    draft_.refuse(sequence, "goes over ", draft_.quote(sequence),
                  ", which may change or be used up as it goes");
  if (!target.is(NodeKind::kName)) return bind_columns(target, sequence);

  std::string source;
  std::string index = cat(backwards ? "-1 - " : "", counter_->name);
  std::string length = cat("len(", patch_.text(sequence), ")");
  const Node* whole =
      facts_.calls(sequence, {"tf.unstack"}) ? Call(sequence).argument(0, "value") : nullptr;
  const Node* axis = whole != nullptr ? Call(sequence).argument(2, "axis") : nullptr;
  const auto along = static_cast<int>(axis != nullptr ? number_of(*axis).value_or(-1) : 0);
  if (whole != nullptr && !path_of(*whole).empty() && forms_.is_tensor(*whole) && along >= 0 &&
      along < Shape::kMaxRank && Call(sequence).argument(1, "num") == nullptr) {
    for (int i = 0; i < along; ++i) index.insert(0, ":, ");
    source = patch_.text(*whole);
    length = cat("int(", source, ".shape[", along, "])");
  } else {
    DType dtype = DType::kInvalid;
    source = promotion_.table(sequence, target, dtype);
    if (dtype != DType::kInvalid) promotion_.add(target, dtype);
  }
  counter_->stop = counter_->stop.empty() ? length : cat("min(", counter_->stop, ", ", length, ")");
  bindings_ += cat(target.text, " = ", source, "[", index, "]\n");
}

/// For `for x, y in pairs`: a tensor of all the x, and one of all the y.
void GraphLoop::bind_columns(const Node& target, const Node& sequence) {
  if (!is_sequence_display(target) || path_of(sequence).empty() ||
      !only(facts_.kinds(sequence), is::kList | is::kArray))
    draft_.refuse(sequence, "unpacks items that cannot be looked up by number");
  const std::string all = patch_.text(sequence);
  const std::string row = patch_.fresh_name("row");
  for (size_t i = 0; i < target.size(); ++i) {
    const Node& name = *target.children[i];
    if (!name.is(NodeKind::kName) || !forms_.is_settled(name, Aspect::kAlike))
      draft_.refuse(sequence, "needs the items of `", all,
                    "` in tensors, and their shapes may differ");
    DType dtype = DType::kInvalid;
    const std::string column = promotion_.add_table(
        name.text, cat("[", row, "[", i, "] for ", row, " in ", all, "]"), name, dtype);
    if (dtype != DType::kInvalid) promotion_.add(name, dtype);
    bindings_ += cat(name.text, " = ", column, "[", counter_->name, "]\n");
  }
  const std::string length = cat("len(", all, ")");
  counter_->stop = counter_->stop.empty() ? length : cat("min(", counter_->stop, ", ", length, ")");
}

}  // namespace graphloop::advice
