// Turns the lists that a loop fills into TensorArrays.
#include "advice/rewrite/graph_loop.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {
namespace {

/// The item of `[item]`, or null.
const Node* only_item(const Node& node) {
  const bool is_one =
      node.is(NodeKind::kList) && node.size() == 1 && !node.last().is(NodeKind::kStarred);
  return is_one ? &node.last() : nullptr;
}

/// The expression around a use of a list that only needs its items stacked, or null.
const Node* stacking_user(const Facts& facts, const Node& use) {
  const Node& user = *use.parent;
  if (!Call::matches(user) || Call(user).argument(0) != &use) return nullptr;
  if (facts.has(user, kReduces)) return &use;
  return stacks(facts, user) || sums(facts, user) ? &user : nullptr;
}

}  // namespace

std::optional<GraphLoop::Write> GraphLoop::write_by(const Node& statement) const {
  using Place = Write::Place;
  const auto write = [&](const Node& list, const Node* value, Place place) {
    return value != nullptr && is_variable(list) && facts_.kinds(list) == is::kList
               ? std::optional(Write{&statement, &list, value, place})
               : std::nullopt;
  };
  if (const auto append = appended_by(facts_, statement))
    return write(*append->first, append->second, Place::kEnd);
  if (const Node* node = call_in(statement); node != nullptr && facts_.calls(*node, {".insert"})) {
    const Call call(*node);
    const bool is_first = call.argument(0) != nullptr && number_of(*call.argument(0)) == 0;
    return write(*call.receiver, is_first ? call.argument(1) : nullptr, Place::kStart);
  }
  const auto assignment = as<Assignment>(statement);
  if (!assignment) return std::nullopt;
  const Node& target = assignment->target;
  if (assignment->is_augmented) return write(target, only_item(assignment->value), Place::kEnd);
  if (const auto sum = as<Arithmetic>(assignment->value)) {
    if (same_code(sum->left, target)) return write(sum->left, only_item(sum->right), Place::kEnd);
    if (same_code(sum->right, target))
      return write(sum->right, only_item(sum->left), Place::kStart);
  }
  const bool is_item =
      target.is(NodeKind::kSubscript) && statement.parent == &body_ && loop_.is(NodeKind::kFor) &&
      same_code(*Access(target).index, For(loop_).target) &&
      read_range(draft_, For(loop_).iterable) && facts_.types.range(*Access(target).index).low >= 0;
  return is_item ? write(Access(target).object, &assignment->value, Place::kCounter) : std::nullopt;
}

/// Where this turn's item goes among those of all turns, for a counter that steps by one.
std::string GraphLoop::index_of_turn(bool from_the_end) const {
  const Counter& counter = *counter_;
  const std::string last = plus(counter.stop, counter.descends ? 1 : -1);
  const std::string& origin = from_the_end ? last : counter.start;
  const std::string index = counter.descends != from_the_end ? cat(origin, " - ", counter.name)
                            : origin == "0" ? counter.name
                                            : cat(counter.name, " - ", bracketed(origin));
  return counter.dtype() == DType::kInt32
             ? index
             : cat(patch_.tf(), ".cast(", index, ", ", patch_.dtype(DType::kInt32), ")");
}

/// Whether `list[index]` is the item that was written last, as `xs[-1]` is, or `xs[i]` may be.
bool GraphLoop::reads_latest(const Node& item, const Write& write) const {
  const Node& index = *Access(item).index;
  if (is_target(item)) return false;
  if (write.place == Write::Place::kEnd && number_of(index) == -1) return true;
  const std::optional<int> offset = counter_ ? offset_from(index, counter_->name) : std::nullopt;
  if (!offset || item.begin >= write.statement->end) return false;
  if (write.place == Write::Place::kCounter) return *offset == (counter_->descends ? 1 : -1);
  const Node* start = starting_assignment(facts_, loop_, *write.list);
  if (start == nullptr || !Assignment(*start).value.is(NodeKind::kList) ||
      has_kind(*start, {NodeKind::kStarred}))
    return false;
  return counter_->step == "1" &&
         plus(counter_->start, *offset + 1) == cat(Assignment(*start).value.size());
}

void GraphLoop::collect(const Node& list) {
  const std::string path = path_of(list);
  const Write first = *write_by(statement_of(list));
  std::vector<Write> writes;
  Nodes lasts;
  for (const Node* use : uses_of(body_, path)) {
    const std::optional<Write> write = write_by(statement_of(*use));
    if (write && path_of(*write->list) == path && !within(*use, *write->value)) {
      if (use == write->list) writes.push_back(*write);
    } else if (use->parent->is(NodeKind::kSubscript) && reads_latest(*use->parent, first)) {
      lasts.push_back(use->parent);
    } else {
      draft_.refuse(*use, "uses `", path, "` while it is being filled");
    }
  }
  const Observed item = draft_.profile.observed(*first.value);
  for (const Write& write : writes) {
    if (!only(facts_.kinds(*write.value), is::kTensor | is::kUnknown) ||
        item.first.shape != item.last.shape ||
        (item.last.kind != Kind::kUnseen && !item.last.is_tensor()) || write.place != first.place) {
      draft_.refuse(*write.value, "puts in `", path, "` what may not be tensors of one shape");
    }
  }
  const std::optional<DTypeCode> dtype = before_.of(*first.value);
  if (!dtype)
    draft_.refuse(*first.value, "puts in `", path,
                  "` tensors whose dtype no tensor before the loop shows");
  const bool once_a_turn = counter_ && writes.size() == 1 && first.statement->parent == &body_ &&
                           !has_kind(body_, {NodeKind::kBreak, NodeKind::kContinue});
  const bool indexed = once_a_turn && is_one_of(counter_->step, {"1", "-1"});
  if (first.place != Write::Place::kEnd &&
      (!indexed || (first.place == Write::Place::kStart && !lasts.empty())))
    draft_.refuse(list, "does not fill `", path, "` in order");
  if (const Node* compiled = indexed ? nullptr : compiled_by(draft_, loop_))
    draft_.refuse(*compiled, "asks for XLA, under which `", path,
                  "` would need its length beforehand");
  std::string made = cat(patch_.tf(), ".TensorArray(", dtype->code,
                         ", size=", indexed ? counter_->count() : "0, dynamic_size=True", ")");

  std::string array = path;
  const Node* start = starting_assignment(facts_, loop_, list);
  const Node* items = start != nullptr && Assignment(*start).value.is(NodeKind::kList)
                          ? &Assignment(*start).value
                          : nullptr;
  // With no turn the list would stay a list, unless its own items make it a TensorArray anyway.
  const bool is_always_made = guard_.empty();
  if (items != nullptr && lasts.empty() &&
      (items->size() == 0 || (!once_a_turn && sibling(*start, 1) == &loop_)) && is_always_made &&
      stack_in_place(*start)) {
    for (size_t i = 0; i < items->size(); ++i)
      made += cat(".write(", i, ", ", patch_.moved_text(*items->children[i]), ")");
    patch_.replace_statement(*start, "");
    prologue_ += cat(array, " = ", made, "\n");
  } else if (once_a_turn) {
    if (const Node* size = size_from_input(draft_, *first.value, loop_))
      draft_.refuse(*size, "may give the items of `", path, "` different shapes, by ",
                    draft_.quote(*size));
    require_unused_items_harmless(draft_, loop_, list, *first.value);
    array = patch_.fresh_name(noun_for(list) + "_array");
    prologue_ += cat(array, " = ", made, "\n");
    unstack_into(path, array, first.place);
  } else {
    draft_.refuse(list, "fills `", path, "`, whose length would be known only when the graph runs");
  }
  carried_.push_back({array, cat(patch_.tf(), ".TensorShape(None)")});
  draft_.needs_a_turn = true;

  const std::string last = lasts.empty() ? "" : patch_.fresh_name("last_" + noun_for(list));
  for (const Node* use : lasts) patch_.replace(*use, last);
  if (!lasts.empty()) {
    const bool is_by_counter = first.place == Write::Place::kCounter;
    prologue_ +=
        cat(last, " = ", path, "[",
            is_by_counter ? plus(counter_->start, counter_->descends ? 1 : -1) : "-1", "]\n");
    carried_.push_back({last, last + ".shape"});
  }
  const bool backwards = first.place == Write::Place::kStart ||
                         (first.place == Write::Place::kCounter && counter_->descends);
  const std::string index = indexed ? index_of_turn(backwards) : array + ".size()";
  for (const Write& write : writes) {
    const std::string value = patch_.moved_text(*write.value);
    patch_.replace_statement(
        *write.statement, cat(last.empty() ? "" : cat(last, " = ", value, "\n"), array, " = ",
                              array, ".write(", index, ", ", last.empty() ? value : last, ")\n"));
  }
}

/// Has the list hold after the loop what it did before the fix.
void GraphLoop::unstack_into(const std::string& list, const std::string& array,
                             Write::Place place) {
  const Counter& counter = *counter_;
  const std::string items =
      cat(patch_.tf(), ".unstack(", array, ".stack(), ", counter.count(), ")");
  if (place == Write::Place::kEnd) {
    epilogue_ += cat(list, ".extend(", items, ")\n");
    return;
  }
  const std::string from = counter.descends ? plus(counter.stop, 1) : counter.start;
  const std::string to = counter.descends ? plus(counter.start, 1) : counter.stop;
  const std::string range =
      place == Write::Place::kStart ? ":0" : cat(from == "0" ? "" : from, ":", to);
  epilogue_ += cat(list, "[", range, "] = ", items, "\n");
}

/// If the list is afterwards only stacked, summed or reduced, has that read `list.stack()`.
bool GraphLoop::stack_in_place(const Node& start) {
  const Node& list = Assignment(start).target;
  Nodes reads = facts_.reads_of(list, start);
  for (const Node* read : facts_.reads_of(list, loop_)) add_once(reads, read);
  Nodes users;
  for (const Node* read : reads) {
    if (within(*read, loop_)) continue;
    const bool has_other_source = std::ranges::any_of(
        facts_.flow.reaching(*read).definitions,
        [&](const Node* definition) { return definition != &list && !within(*definition, loop_); });
    users.push_back(has_other_source || facts_.api.unit_of(*read).file != &patch_.file()
                        ? nullptr
                        : stacking_user(facts_, *read));
    if (users.back() == nullptr) return false;
  }
  const std::string stacked = list.text + ".stack()";
  for (const Node* user : users)
    patch_.replace(*user, sums(facts_, *user)
                              ? cat(patch_.tf(), ".reduce_sum(", stacked, ", axis=0)")
                              : stacked);
  return !users.empty();
}

}  // namespace graphloop::advice
