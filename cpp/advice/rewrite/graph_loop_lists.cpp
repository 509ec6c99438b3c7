// Turns the lists that a loop fills into TensorArrays.
#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/graph_loop.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

bool is_list_of_one(const Node& node) {
  return node.is(NodeKind::kList) && node.size() == 1 && !node[0].is(NodeKind::kStarred);
}

/// Whether `list[index]` is the item that was appended last, as `xs[-1]` is, or `xs[i]` may be.
bool reads_latest(const Profile& profile, const Node& subscript) {
  const Observed list = profile.observed(subscript[0]);
  const Observed index = profile.observed(subscript[1]);
  if (index.last.kind != Kind::kInt || is_target(subscript)) return false;
  if (is_number(subscript[1])) return index.last.checksum == -1;
  return index.first.checksum + 1 == static_cast<double>(list.first.length) &&
         index.last.checksum + 1 == static_cast<double>(list.last.length);
}

/// The expression around a use of a list that only needs its items stacked, or null.
const Node* stacking_user(const SourceFile& file, const Node& use) {
  const Node& user = *use.parent;
  const std::string_view callee = callee_name(user);
  if (callee.empty() || argument(user, 0) != &use) return nullptr;
  if (callee.starts_with("reduce_")) return &use;
  const Node* axis = argument(user, 1, "axis");
  const bool on_first_axis =
      user.size() == 2 || (user.size() == 3 && axis != nullptr && file.source_of(*axis) == "0");
  return (stacks(user) && on_first_axis) || sums(user) ? &user : nullptr;
}

}  // namespace

std::optional<GraphLoop::Write> GraphLoop::write_by(const Node& statement) const {
  using Place = Write::Place;
  const auto write = [&](const Node& list, const Node& value, Place place) {
    return is_variable(list) && profile_.value(list).is_list
               ? std::optional(Write{&statement, &list, &value, place})
               : std::nullopt;
  };
  if (statement.is(NodeKind::kExpression) && receiver(statement[0]) != nullptr) {
    const Node& call = statement[0];
    if (callee_name(call) == "append" && call.size() == 2)
      return write(*receiver(call), call[1], Place::kEnd);
    if (callee_name(call) == "insert" && call.size() == 3 &&
        patch_.file().source_of(call[1]) == "0")
      return write(*receiver(call), call[2], Place::kStart);
  }
  if (statement.is(NodeKind::kAugAssign) && is_list_of_one(statement[1]))
    return write(statement[0], statement[1][0], Place::kEnd);
  if (!statement.is(NodeKind::kAssign) || statement.size() != 2) return std::nullopt;

  const Node& target = statement[0];
  const Node& value = statement[1];
  for (size_t side = 0; side < 2 && value.is(NodeKind::kBinary); ++side) {
    if (is_list_of_one(value[side]) && python::path_of(value[1 - side]) == python::path_of(target))
      return write(value[1 - side], value[side][0], side == 0 ? Place::kStart : Place::kEnd);
  }
  const bool is_item = target.is(NodeKind::kSubscript) && statement.parent == &body_ &&
                       loop_.is(NodeKind::kFor) && is_name(target[1], loop_[0].text) &&
                       read_range(draft_, loop_[1]);
  return is_item ? write(target[0], value, Place::kCounter) : std::nullopt;
}

/// Where this turn's item goes among those of all turns, for a counter that steps by one.
std::string GraphLoop::index_of_turn(bool from_the_end) const {
  const Counter& counter = *counter_;
  const std::string last = plus(counter.stop, counter.descends ? 1 : -1);
  const std::string& origin = from_the_end ? last : counter.start;
  if (counter.descends != from_the_end) return cat(origin, " - ", counter.name);
  return origin == "0" ? counter.name : cat(counter.name, " - ", bracketed(origin));
}

void GraphLoop::collect(const Node& list) {
  const std::string path = python::path_of(list);
  const bool is_by_counter = write_by(statement_of(list))->place == Write::Place::kCounter;
  const auto reads_previous = [&](const Node& item) {
    std::string index(patch_.file().source_of(item[1]));
    std::erase(index, ' ');
    return index == counter_->name + (counter_->descends ? "+1" : "-1") &&
           item.begin < statement_of(list).end;
  };
  std::vector<Write> writes;
  Nodes lasts;
  for (const Node* use : uses_of(body_, path)) {
    const std::optional<Write> write = write_by(statement_of(*use));
    if (write && python::path_of(*write->list) == path && !within(*use, *write->value)) {
      if (use == write->list) writes.push_back(*write);
    } else if (use->parent->is(NodeKind::kSubscript) &&
               (is_by_counter ? reads_previous(*use->parent)
                              : reads_latest(profile_, *use->parent))) {
      lasts.push_back(use->parent);
    } else {
      throw Unfixable{cat("line ", use->line, " uses `", path, "` while it is being filled")};
    }
  }
  const Write::Place place = writes[0].place;
  const Observed item = profile_.observed(*writes[0].value);
  if (!item.last.is_tensor() || item.first.shape != item.last.shape) {
    throw Unfixable{cat("what is appended to `", path, "` is not tensors of one shape")};
  }
  const bool once_a_turn = counter_ && writes.size() == 1 &&
                           writes[0].statement->parent == &body_ &&
                           !has_kind(body_, {NodeKind::kBreak, NodeKind::kContinue});
  const bool indexed = once_a_turn && is_one_of(counter_->step, {"1", "-1"});
  if (place != Write::Place::kEnd && (!indexed || (!is_by_counter && !lasts.empty())))
    throw Unfixable{cat("`", path, "` is not filled in order")};
  std::string made = cat(patch_.tf(), ".TensorArray(", patch_.dtype(item.last.dtype),
                         ", size=", indexed ? counter_->count() : "0, dynamic_size=True", ")");

  std::string array = path;
  const Node* assignment = list.is(NodeKind::kName) ? starting_assignment(loop_, path) : nullptr;
  const Node* items = assignment != nullptr && assignment->last().is(NodeKind::kList)
                          ? &assignment->last()
                          : nullptr;
  if (items != nullptr && lasts.empty() && (items->size() == 0 || !once_a_turn) &&
      stack_in_place(list)) {
    for (size_t i = 0; i < items->size(); ++i)
      made += cat(".write(", i, ", ", patch_.moved_text((*items)[i]), ")");
    // The size may read what is assigned between the list and the loop.
    if (items->size() > 0 ||
        (sibling(*assignment, 1) == &loop_ && promotion_.tables_code().empty())) {
      patch_.replace(assignment->last(), made);
    } else {
      patch_.replace_statement(*assignment, "");
      prologue_ += cat(array, " = ", made, "\n");
    }
  } else if (once_a_turn) {
    array = patch_.fresh_name(noun_for(list) + "_array");
    prologue_ += cat(array, " = ", made, "\n");
    unstack_into(path, array, place);
  } else {
    throw Unfixable{cat("the length of `", path, "` would be known only when the graph runs")};
  }
  carried_.push_back({array});
  draft_.needs_a_turn = true;

  const std::string last = lasts.empty() ? "" : patch_.fresh_name("last_" + noun_for(list));
  for (const Node* use : lasts) patch_.replace(*use, last);
  if (!lasts.empty()) {
    prologue_ +=
        cat(last, " = ", path, "[",
            is_by_counter ? plus(counter_->start, counter_->descends ? 1 : -1) : "-1", "]\n");
    carried_.push_back({last});
  }
  const bool backwards =
      place == Write::Place::kStart || (place == Write::Place::kCounter && counter_->descends);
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
bool GraphLoop::stack_in_place(const Node& list) {
  Nodes users;
  const Node* reassignment = nullptr;
  for (const Node* use : occurrences(body_of(scope_of(loop_)), list.text)) {
    if (use->begin < loop_.end) continue;
    if (reassignment != nullptr && !within(*use, *reassignment)) break;
    if (!is_read(*use)) {
      reassignment = &statement_of(*use);
      if (reassignment->parent != loop_.parent) return false;
      continue;
    }
    users.push_back(stacking_user(patch_.file(), *use));
    if (users.back() == nullptr) return false;
  }
  const std::string stacked = list.text + ".stack()";
  for (const Node* user : users)
    patch_.replace(*user,
                   sums(*user) ? cat(patch_.tf(), ".reduce_sum(", stacked, ", axis=0)") : stacked);
  return !users.empty();
}

}  // namespace graphloop::advice
