#include "advice/rewrite/rows.h"

namespace graphloop::advice {
namespace {

int axes_of(const Staged& value) { return value.rank + (value.merged ? 0 : 1); }

Staged with_code(Staged value, std::string code) {
  value.code = std::move(code);
  return value;
}

Staged all_like(const Staged& item, const std::string& code) {
  Staged list{Staged::kAlike, code};
  list.items = {item};
  return list;
}

}  // namespace

void Rows::refuse() const {
  staging_.draft.refuse(node_, "has ", staging_.draft.quote(node_),
                        ", which may act otherwise on a batch");
}

/// For what has no rows, it finds the rank.
Staged Rows::tensor(Staged value) {
  const Draft& draft = staging_.draft;
  if (value.kind == Staged::kEach || (value.kind == Staged::kList && value.highest_level() > 0))
    return stack(value, 0);
  if (value.highest_level() > 0) return value.kind == Staged::kTensor ? value : (refuse(), value);
  if (value.node == nullptr) refuse();
  Sources sources = draft.facts.values.of(*value.node);
  // What an inherited method made is not known to the facts, which add the attribute itself.
  if (sources.size() > 1 && value.node->is(NodeKind::kAttribute))
    std::erase(sources, Source{value.node});
  if (only(draft.facts.kinds(*value.node), is::kNumber | is::kText | is::kNone) ||
      draft.facts.api.is_library(*value.node))
    return value;
  const Node* sampled = value.node;
  if (draft.profile.value(*sampled).kind == Kind::kUnseen && sources.size() == 1 &&
      sources[0].depth == 0)
    sampled = sources[0].node;
  const Sample seen = draft.profile.value(*sampled);
  const Node* maker = sources.size() == 1 && sources[0].depth == 0 ? sources[0].node : nullptr;
  if (maker != nullptr && draft.facts.calls(*maker, {"tf.Variable"}))
    maker = Call(*maker).argument(0, "initial_value");
  const Node* shape = nullptr;
  if (maker != nullptr && Call::matches(*maker) &&
      is_one_of(draft.facts.api.symbol(*maker), {".add_weight", "tf.get_variable"}))
    shape = Call(*maker).argument(1, "shape");
  if (maker != nullptr && draft.facts.calls(*maker, {"tf.zeros", "tf.ones", "tf.random.normal"}))
    shape = Call(*maker).argument(0, "shape");
  if (shape != nullptr && is_sequence_display(*shape) && !has_kind(*shape, {NodeKind::kStarred})) {
    value.rank = static_cast<int>(shape->size());
    value.merged = value.rank > 0 && number_of((*shape)[0]) == 1;
    return value;
  }
  if (seen.kind < Kind::kBool || !seen.shape.has_rank() ||
      !(seen.is_python_number() || draft.forms.is_settled(*value.node, Aspect::kRank)))
    draft.refuse(node_, "uses ", draft.quote(*value.node), ", whose rank the text does not show");
  value.rank = seen.shape.rank();
  // One row in this run may be several in another.
  value.merged = value.rank > 0 && seen.shape[0] == 1 && draft.forms.shape(*sampled)[0] == 1;
  return value;
}

Staged Rows::unmerged(Staged value) {
  if (value.level > staging_.level) refuse();
  if (value.level == 0 || !std::exchange(value.merged, false)) return value;
  ++staging_.edits;
  return with_code(value, tight(value.code) + "[:, None]");
}

Staged Rows::at_level(Staged value, int level) {
  if (value.level == 0) {
    const Staged zero = staging_.zeros();
    value.code = cat(tf_, ".gather(", value.merged ? dense(value) : cat("[", value.code, "]"), ", ",
                     zero.code, ")");
    value.kind = Staged::kTensor;
    value.level = 1;
  }
  if (value.level < level) {
    ++staging_.edits;
    value.code = cat(tf_, ".gather(", value.code, ", ", staging_.parents, ")");
    value.level = level;
  }
  return value;
}

Staged Rows::for_all(Staged value) {
  if (value.kind == Staged::kAlike && value.items[0].level == staging_.level) return value;
  if (value.kind != Staged::kList) {
    value = tensor(value);
    if (value.level > staging_.level) refuse();
    return at_level(value, staging_.level);
  }
  const int edits = staging_.edits;
  for (Staged& item : value.items) item = for_all(item);
  return edits == staging_.edits ? value : listed(value.items, /*is_tuple=*/true);
}

Staged Rows::as_state(Staged value) {
  std::optional<Staged>& state = staging_.recursion.state;
  value = for_all(value);
  if (!state) state = value;
  const bool is_list = value.kind == Staged::kList && state->kind == Staged::kList;
  if (value.kind != state->kind && (value.items.empty() || state->items.empty())) refuse();
  if (is_list && value.items.size() != state->items.size()) refuse();
  const int edits = staging_.edits;
  const size_t count = std::max<size_t>({1, value.items.size(), state->items.size()});
  for (size_t i = 0; i < count; ++i) {
    Staged& item = value.items.empty() ? value : value.items[i % value.items.size()];
    const Staged& wanted = state->items.empty() ? *state : state->items[i % state->items.size()];
    if (item.kind != Staged::kTensor || item.rank != wanted.rank) refuse();
    if (item.merged == wanted.merged) continue;
    if (!is_list && !value.items.empty()) refuse();
    item = item.merged ? unmerged(item) : with_code(item, cat(tf_, ".squeeze(", item.code, ", 1)"));
    ++staging_.edits;
  }
  return is_list && edits != staging_.edits ? listed(value.items, /*is_tuple=*/true) : value;
}

Staged Rows::only_row(const std::string& rows) {
  Staged state = named(*staging_.recursion.state, rows);
  const auto merged = std::ranges::count(state.items, true, &Staged::merged);
  if (state.merged || (merged > 0 && merged == std::ssize(state.items)))
    return {Staged::kTensor, rows};
  if (merged == 0)
    return {Staged::kTensor, cat(tf_, ".nest.map_structure(lambda rows: rows[0], ", rows, ")")};
  staging_.keep(state, "states");
  for (Staged& item : state.items) item.code += item.merged ? "" : "[0]";
  return {Staged::kTensor, listed(state.items, /*is_tuple=*/true).code};
}

/// An index gives a dense gradient, and a gather a sparse one, unless it is of a slice.
std::string Rows::dense(const Staged& table) const {
  return staging_.draft.facts.effects.everywhere(kDifferentiates).empty()
             ? table.code
             : tight(table.code) + "[:]";
}

Staged Rows::one_row(const Staged& table, Staged index) {
  index.merged = index.level > 0;
  if (index.merged) index.rank = tensor(table).rank;
  return with_code(index, cat(tf_, ".gather(", dense(table), ", ",
                              index.merged ? index.code : cat("[", index.code, "]"), ")"));
}

Staged Rows::total(const Staged& value, std::string_view how) {
  Staged result = tensor(value);
  result = at_level(result, staging_.is_node ? 2 : 1);
  --result.level;
  ++staging_.edits;
  return with_code(result, staging_.is_node ? cat(tf_, ".math.unsorted_segment_", how, "(",
                                                  result.code, ", ", staging_.parents, ", ", tf_,
                                                  ".shape(", staging_.nodes, ")[0])")
                                            : cat(tf_, ".reduce_", how, "(", result.code, ", 0",
                                                  result.merged ? ", keepdims=True)" : ")"));
}

/// Lines the operands up, and gives the layout of the result.
Staged Rows::broadcast(const std::vector<Staged*>& operands) {
  Staged result{Staged::kTensor};
  for (Staged* operand : operands) {
    *operand = tensor(*operand);
    result.level = std::max(result.level, operand->level);
    result.rank = std::max(result.rank, operand->rank);
  }
  result.merged = result.rank > 0 && std::ranges::all_of(operands, [&](const Staged* operand) {
                    return operand->merged || operand->rank < result.rank;
                  });
  for (Staged* operand : operands) {
    if (operand->level == 0) continue;
    if (operand->level > staging_.level && !(result.merged && operand->rank == result.rank))
      refuse();
    *operand = at_level(*operand, result.level);
    std::string index;
    for (int axes = axes_of(*operand); axes < axes_of(result); ++axes) index += ", None";
    if (index.empty()) continue;
    operand->code = cat(tight(operand->code), "[:", index, "]");
    ++staging_.edits;
  }
  return result;
}

Staged Rows::add(const Staged& left, const Staged& right) {
  StagedList terms = {staging_.lifted(left), right};
  const Staged result = right.level == 0 ? right : broadcast({terms.data(), &terms[1]});
  return with_code(result, cat(tight(terms[0].code), " + ", terms[1].code));
}

/// `value[None]`
Staged Rows::expanded(const Staged& value) {
  Staged result = unmerged(value);
  ++staging_.edits;
  ++result.rank;
  result.merged = true;
  return result;
}

Staged Rows::stack(const Staged& list, int axis) {
  if (list.kind == Staged::kEach) {
    if (axis != 0 || list.items[0].kind != Staged::kTensor || list.items[0].level <= staging_.level)
      refuse();
    ++staging_.level;
    Staged result = expanded(list.items[0]);
    // Outside the recursion, the program's own rows are the trees.
    if (--staging_.level == 0) result.level = 0;
    return result;
  }
  StagedList items = list.items;
  for (Staged& item : items) item = unmerged(at_level(tensor(item), list.highest_level()));
  if (list.kind == Staged::kList && items.size() == 1 && axis == 0) return expanded(items[0]);
  if (list.kind == Staged::kAlike && list.items[0].merged) refuse();
  Staged result = items[0];
  ++staging_.edits;
  ++result.rank;
  return with_code(
      result, cat(tf_, ".stack(", list.kind == Staged::kList ? listed(items).code : list.code, ", ",
                  axis < 0 ? axis : axis + 1, ")"));
}

Staged Rows::written(Staged layout, int more_ranks) {
  layout.code = staging_.splice(node_, parts_, values_);
  if (!more_.empty())
    layout.code.insert(layout.code.find_last_not_of(", \n", layout.code.size() - 2) + 1, more_);
  layout.rank += more_ranks;
  return layout;
}

Staged* Rows::argument(size_t position, std::string_view keyword) {
  const auto found = std::ranges::find(parts_, Call(node_).argument(position, keyword));
  return found == parts_.end() ? nullptr : &values_[found - parts_.begin()];
}

/// An integer that the text settles, also if it is alone in a list.
std::optional<int> Rows::constant(const Staged* value) const {
  if (value == nullptr || value->data == "None") return std::nullopt;
  if (value->items.size() == 1) return constant(value->items.data());
  if (value->kind != Staged::kShared || value->node == nullptr) refuse();
  const Range range = staging_.draft.facts.types.range(*value->node);
  if (!range.is_one_value() || !range.fits(8)) refuse();
  return static_cast<int>(range.low);
}

/// Rewrites the call's `axis` for the rows, and gives the axis that the program meant.
int Rows::place_axis(Staged& value, size_t position, std::optional<int> usual, int more_ranks) {
  Staged* given = argument(position, "axis");
  const std::optional<int> axis = given != nullptr ? constant(given) : usual;
  const bool has_others = std::ranges::any_of(Call(node_).arguments, [](const Node* one) {
    return one->is(NodeKind::kKeyword) &&
           is_one_of(one->text, {"dim", "reduction_indices", "squeeze_dims"});
  });
  if (!axis || has_others) refuse();
  const int meant = *axis < 0 ? *axis + value.rank + more_ranks : *axis;
  if (meant == 0) value = unmerged(value);
  if (value.merged || *axis < 0) return meant;
  (given != nullptr ? given->code : more_) = cat(given != nullptr ? "" : ", axis=", meant + 1);
  ++staging_.edits;
  return meant;
}

Staged Rows::product(Staged& left, Staged& right, bool is_by_vector) {
  left = tensor(left);
  right = tensor(right);
  if (left.rank != 2 || right.rank != (is_by_vector ? 1 : 2)) refuse();
  const bool is_plain = !Call::matches(node_) || (argument(2, "transpose_a") == nullptr &&
                                                  argument(4, "adjoint_a") == nullptr);
  if (left.level > 0 && left.merged && right.level == 0 && is_plain)
    return written(left, is_by_vector ? -1 : 0);
  const int level = std::max(left.level, right.level);
  for (Staged* operand : {&left, &right}) {
    if (operand->level > 0) *operand = unmerged(at_level(*operand, level));
  }
  return written({Staged::kTensor, "", "", nullptr, level, right.rank});
}

Staged Rows::einsum() {
  if (!parts_[1]->is(NodeKind::kStr)) refuse();
  const std::string given = replace_all(parts_[1]->text, " ", "");
  const size_t arrow = given.find("->");
  if (arrow == std::string::npos || given.find_first_of("z.") != std::string::npos) refuse();
  Staged result{
      Staged::kTensor, "", "", nullptr, staging_.level, static_cast<int>(given.size() - arrow - 2)};
  std::string equation;
  for (size_t i = 2, at = 0; at < arrow && i < values_.size(); ++i) {
    const size_t end = std::min(given.find(',', at), arrow);
    const bool has_rows = values_[i].highest_level() > 0;
    if (has_rows) values_[i] = unmerged(at_level(tensor(values_[i]), result.level));
    equation += cat(at == 0 ? "" : ",", has_rows ? "z" : "", given.substr(at, end - at));
    at = end + 1;
  }
  values_[1].code = cat("\"", equation, "->z", given.substr(arrow + 2), "\"");
  ++staging_.edits;
  return written(result);
}

Staged Rows::reduce(std::string_view name, Staged& value) {
  const bool is_norm = name == "norm";
  const Staged* keeps = argument(is_norm ? 3 : 2, "keepdims");
  if (keeps == nullptr) keeps = argument(Call::kKeywordOnly, "keep_dims");
  if (keeps != nullptr && !is_one_of(keeps->data, {"True", "False"})) refuse();
  const int change = keeps != nullptr && keeps->data == "True" ? 0 : -1;
  const size_t position = is_norm ? 2 : 1;
  if (value.level > staging_.level && constant(argument(position, "axis")) == 0) {
    if (!is_one_of(name, {"reduce_sum", "reduce_mean", "reduce_max", "reduce_min"})) refuse();
    Staged result = total(value, name.substr(name.find('_') + 1));
    result.rank += change;
    result.merged = change == 0;
    return result;
  }
  if (Call(node_).arguments.size() > 1) {
    place_axis(value, position, std::nullopt);
    return written(value, change);
  }
  if (value.level > staging_.level || (is_norm && axes_of(value) != 2)) refuse();
  std::vector<std::string> axes;
  for (int axis = 1; axis < axes_of(value); ++axis) axes.push_back(cat(axis));
  more_ = cat(", axis=", axes.size() == 1 ? axes[0] : cat("[", join(axes, ", "), "]"));
  ++staging_.edits;
  const Staged result{Staged::kTensor, axes.empty() ? value.code : "", "", nullptr, value.level};
  return axes.empty() ? result : written(result);
}

Staged Rows::reshape(Staged& value) {
  Staged* shape = argument(1, "shape");
  if (shape == nullptr || shape->kind != Staged::kList || shape->highest_level() > 0 ||
      value.level > staging_.level)
    refuse();
  Staged result{Staged::kTensor, value.code,  "",
                nullptr,         value.level, static_cast<int>(shape->items.size())};
  StagedList sizes = shape->items;
  result.merged = !sizes.empty() && sizes[0].data == "1";
  if (result.merged) sizes.erase(sizes.begin());
  ++staging_.edits;
  if (sizes.size() == 1 && axes_of(value) == 2) return result;
  const bool is_open = std::ranges::any_of(sizes, [&](const Staged& size) {
    return staging_.draft.facts.types.range(*size.node).high < 0;
  });
  if (is_open && sizes.size() == 2 && sizes[1].data == "1" && axes_of(value) == 2)
    return with_code(result, tight(value.code) + "[:, :, None]");
  if (is_open) staging_.keep(value, "rows");
  sizes.insert(sizes.begin(), {.code = is_open ? cat(tf_, ".shape(", value.code, ")[0]") : "-1"});
  shape->code = listed(sizes).code;
  return written(result);
}

Staged Rows::call_on_list(std::string_view name, Staged& list) {
  if (name == "stack") return stack(list, constant(argument(1, "axis")).value_or(0));
  if (name != "concat") {
    Staged* start = name == "sum" ? argument(1, "start") : nullptr;
    if (list.kind == Staged::kEach)
      return start != nullptr ? add(*start, total(list.items[0], "sum"))
                              : total(list.items[0], "sum");
    if (start != nullptr) refuse();
  }
  if (list.kind == Staged::kEach) {
    Staged result = list.items[0];
    if (!result.merged || constant(argument(1, "axis")) != 0 || result.level <= staging_.level)
      refuse();
    if (staging_.level == 0) result.level = 0;
    return result;
  }
  const int edits = staging_.edits;
  const int level = list.highest_level();
  for (Staged& item : list.items) item = at_level(tensor(item), level);
  Staged result = list.items[0];
  result.merged = std::ranges::all_of(list.items, &Staged::merged);
  const int axis = name == "concat" ? constant(argument(1, "axis")).value_or(0) : 1;
  if (axis == 0 || axis == -result.rank) result.merged = false;
  for (Staged& item : list.items) {
    if (item.rank != result.rank) refuse();
    if (!result.merged) item = unmerged(item);
  }
  if (edits != staging_.edits)
    list.code = list.kind == Staged::kList ? listed(list.items).code : (refuse(), "");
  if (name == "concat") place_axis(result, 1, std::nullopt);
  return written(result);
}

/// For an op whose other arguments have no rows.
Staged Rows::call_on_tensor(std::string_view name, Staged& value) {
  const Facts& facts = staging_.draft.facts;
  if (facts.has(node_, kCasts | kConverts) || is_one_of(name, {"nn.bias_add", "one_hot"}) ||
      (is_one_of(name, {"nn.dropout", "layers.dropout", "Dropout"}) &&
       argument(2, "noise_shape") == nullptr)) {
    if (name == "one_hot" && argument(4, "axis") != nullptr) refuse();
    if (name == "nn.bias_add" && axes_of(value) < 2) refuse();
    return written(value, name == "one_hot" ? 1 : 0);
  }
  if (is_one_of(name, {"layers.dense", "Dense"}) && axes_of(value) > 1) return written(value);
  if (name == "nn.xw_plus_b" && value.merged && value.rank == 2) return written(value);
  staging_.gathers |= name == "Embedding";
  if (name == "Embedding") return written(value, 1);
  if (name == "reshape") return reshape(value);
  if (facts.has(node_, kReduces)) return reduce(name, value);
  if (name == "transpose" && value.rank == 2 && values_.size() == 2) {
    value = unmerged(value);
    more_ = ", [0, 2, 1]";
    ++staging_.edits;
    return written(value);
  }
  if (name == "expand_dims") {
    if (constant(argument(1, "axis")) == 0) return expanded(value);
    place_axis(value, 1, std::nullopt, 1);
    return written(value, 1);
  }
  if (name == "squeeze" && value.merged && value.level <= staging_.level &&
      constant(argument(1, "axis")) == 0) {
    ++staging_.edits;
    return {Staged::kTensor, value.code, "", nullptr, value.level, value.rank - 1};
  }
  const bool splits = is_one_of(name, {"split", "unstack"});
  const bool is_softmax = is_one_of(name, {"nn.softmax", "nn.log_softmax"});
  const bool drops = is_one_of(name, {"squeeze", "unstack", "argmax", "argmin"});
  if (!splits && !is_softmax && !drops && !name.ends_with("l2_normalize")) refuse();
  place_axis(value, splits ? 2 : 1,
             splits       ? std::optional(0)
             : is_softmax ? std::optional(-1)
                          : std::nullopt);
  const Staged result = written(value, drops ? -1 : 0);
  return splits ? all_like(result, result.code) : result;
}

Staged Rows::call() {
  const Facts& facts = staging_.draft.facts;
  const Node& callee = *values_[0].node;
  const Sources& sources = facts.values.of(callee);
  if (values_.size() < 2 || values_[0].kind != Staged::kShared || sources.empty() ||
      Call(node_).unpacks())
    refuse();
  if (makes_record(facts, node_)) {
    for (size_t i = 1; i < values_.size(); ++i) {
      values_[i] = for_all(values_[i]);
      if (!values_[i].is_laid_out_as(values_[1])) refuse();
    }
    return all_like(values_[1], written({}).code);
  }
  // A function is known by its symbol, and a layer by the class that made it.
  const Node& maker = *sources[0].node;
  std::string_view name = facts.api.symbol(maker);
  const auto is_elementwise = [&](const Source& source) {
    return !Call::matches(*source.node) && facts.has(*source.node, kElementwise) &&
           facts.has(*source.node, kTensorFlow);
  };
  const bool is_each_alone = std::ranges::all_of(sources, is_elementwise) ||
                             name == "tf.nn.sigmoid_cross_entropy_with_logits";
  for (const Source& source : sources) {
    if (source.depth > 0 || (!is_each_alone && facts.api.symbol(*source.node) != name)) refuse();
  }
  if (!name.starts_with("tf.") && name != "sum") refuse();
  const Call layer(Call::matches(maker) ? maker : node_);
  const Node* activation = (name.ends_with(".Dense") || name.ends_with(".dense"))
                               ? layer.argument(Call::matches(maker) ? 1 : 2, "activation")
                               : nullptr;
  if (layer.argument(Call::kKeywordOnly, "noise_shape") != nullptr ||
      (activation != nullptr && !only(facts.kinds(*activation), is::kText | is::kNone) &&
       !std::ranges::all_of(facts.values.of(*activation), is_elementwise)))
    refuse();
  name.remove_prefix(Call::matches(maker) ? name.rfind('.') + 1 : name.find('.') + 1);

  std::vector<Staged*> operands;
  for (size_t i = 1; i < values_.size(); ++i) operands.push_back(&values_[i]);
  if (is_each_alone) return written(broadcast(operands));
  Staged& first = values_[1];
  if (name == "einsum") return einsum();
  if (is_one_of(name, {"concat", "stack", "add_n", "accumulate_n", "sum"}))
    return first.kind >= Staged::kList ? call_on_list(name, first) : (refuse(), first);
  if (mentions(name, "softmax_cross_entropy_with_logits")) {
    Staged* labels = argument(Call::kKeywordOnly, "labels");
    Staged* logits = argument(Call::kKeywordOnly, "logits");
    if (labels == nullptr || logits == nullptr || values_.size() > 3) refuse();
    for (Staged* operand : operands) *operand = at_level(tensor(*operand), staging_.level);
    if (labels->merged != logits->merged) {
      for (Staged* operand : operands) *operand = unmerged(*operand);
    }
    return written(*logits, -1);
  }
  if (values_.size() > 2 && parts_[1]->parent == &node_ && parts_[2]->parent == &node_) {
    Staged& second = values_[2];
    if (is_one_of(name, {"matmul", "matvec"})) return product(first, second, name == "matvec");
    if (is_one_of(name, {"gather", "nn.embedding_lookup"}) && first.highest_level() == 0 &&
        values_.size() == 3) {
      second = tensor(second);
      staging_.gathers = true;
      return written(second, tensor(first).rank - 1);
    }
    if (name == "tensordot" && constant(argument(2, "axes")) == 1) {
      first = tensor(first);
      second = tensor(second);
      if (second.level == 0 && axes_of(first) > 1) return written(first, second.rank - 2);
      if (first.level > 0 || first.rank != 2 || second.rank != 1 || second.merged) refuse();
      ++staging_.edits;
      return with_code(second, cat(tf_, ".linalg.matvec(", first.code, ", ", second.code, ")"));
    }
  }
  for (size_t i = 2; i < values_.size(); ++i) {
    if (values_[i].highest_level() > 0) refuse();
  }
  first = tensor(first);
  return first.level == 0 ? written(first) : call_on_tensor(name, first);
}

Staged Rows::subscript() {
  Staged& value = values_[0];
  Staged& index = values_[1];
  if (value.highest_level() == 0 && index.kind == Staged::kTensor &&
      !node_[1].is(NodeKind::kSlice) && !node_[1].is(NodeKind::kTuple) && index.rank == 0) {
    index.rank = tensor(value).rank - 1;
    // An index may count from the end, which a gather does not.
    staging_.keep(value, "table");
    return with_code(
        index, cat(tf_, ".gather(", dense(value), ", ", tight(index.code), " % ", tf_, ".shape(",
                   value.code, ", out_type=", tight(index.code), ".dtype)[0])"));
  }
  if (value.kind != Staged::kTensor || index.kind != Staged::kShared) refuse();
  const Nodes parts = node_[1].is(NodeKind::kTuple) ? node_[1].children : Nodes{&node_[1]};
  const auto is_whole = [](const Node* part) {
    return part->is(NodeKind::kSlice) && std::ranges::count(part->children, nullptr) == 3;
  };
  int change = 0;
  for (const Node* part : parts) {
    const Kinds kinds = staging_.draft.facts.kinds(*part);
    if (part->is(NodeKind::kSlice) || part->is(NodeKind::kEllipsis)) continue;
    if (kinds != is::kInt && kinds != is::kNone) refuse();
    change += kinds == is::kInt ? -1 : 1;
  }
  const bool skips_first = parts[0]->is(NodeKind::kEllipsis) && std::ssize(parts) <= value.rank;
  if (value.merged && (is_whole(parts[0]) || skips_first)) return written(value, change);
  if (parts.empty() || value.level > staging_.level) refuse();
  ++staging_.edits;
  if (std::all_of(parts.begin() + 1, parts.end(), is_whole)) {
    if (change > 0 && !parts[0]->is(NodeKind::kSlice)) return expanded(value);
    if (value.merged && number_of(*parts[0]) == 0)
      return {Staged::kTensor, value.code, "", nullptr, value.level, value.rank - 1};
  }
  if (node_[1].parenthesized) refuse();
  value = unmerged(value);
  index.code.insert(0, ":, ");
  return written(value, change);
}

Staged Rows::apply(NodeSpan parts, StagedList values) {
  using enum NodeKind;
  parts_ = parts;
  values_ = std::move(values);
  if (node_.is(kCall)) return call();
  if (node_.is(kSubscript)) return subscript();
  if (node_.is(kAttribute) && node_.text == "dtype") return written({});
  std::vector<Staged*> operands;
  for (Staged& value : values_) {
    if (value.kind > Staged::kTensor) refuse();
    operands.push_back(&value);
  }
  if (node_.is(kDict) && std::ranges::all_of(values_, [&](const Staged& value) {
        return value.is_laid_out_as(values_[0]);
      }))
    return all_like(values_[0], written({}).code);
  if (node_.is(kBinary) && node_.binary_op() == BinaryOp::kMatMul)
    return product(values_[0], values_[1], false);
  if (node_.is(kAugAssign) && node_.binary_op() != BinaryOp::kMatMul) {
    const Staged result = broadcast(operands);
    return with_code(
        result, cat(values_[0].code, " ", symbol(node_.binary_op()), " ", tight(values_[1].code)));
  }
  if (!node_.is(kBinary) && !node_.is(kUnary) &&
      !(node_.is(kCompare) && node_.compare_op(0) < python::CompareOp::kIs &&
        node_.compare_op(0) != python::CompareOp::kEq &&
        node_.compare_op(0) != python::CompareOp::kNe))
    refuse();
  return written(broadcast(operands));
}

}  // namespace graphloop::advice
