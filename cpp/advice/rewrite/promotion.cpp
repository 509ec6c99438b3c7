#include "advice/rewrite/promotion.h"

#include "advice/rewrite/feeds.h"
#include "advice/rewrite/loop_code.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr DType kUnpromoted = DType::kInvalid;
/// A longer table would be a large constant.
constexpr int64_t kLongestTable = 4096;

/// TensorFlow's function for one of `math`, NumPy or the builtins, or "".
std::string_view tensor_function(const Node& call) {
  const std::string_view callee = callee_name(call);
  if (receiver(call) == nullptr) {
    if (call.size() != 3) return {};
    return callee == "min" ? "minimum" : callee == "max" ? "maximum" : "";
  }
  if (!is_one_of(root_name(call), {"math", "np", "numpy"})) return {};
  if (is_one_of(callee, {"sin", "cos", "tan", "tanh", "exp", "sqrt", "abs", "square", "minimum",
                         "maximum", "pow"})) {
    return callee;
  }
  return callee == "log" && call.size() == 2 ? "math.log" : callee == "power" ? "pow" : "";
}

bool defines(const Node& root, std::string_view function) {
  return has_any(root, [&](const Node& node) {
    return node.is(NodeKind::kFunction) && node.text == function;
  });
}

}  // namespace

Promotion::Promotion(Draft& draft, const Node& code)
    : profile_(draft.profile),
      patch_(draft.patch),
      code_(code),
      body_(is_comprehension(code) ? code[0] : body_of(code)) {
  int doubles_over_floats = 0;
  python::walk(code, [&](const Node& node) {
    const Sample value = profile_.value(node);
    if (value.is_tensor() && is_floating(value.dtype)) {
      doubles_over_floats += value.dtype == DType::kFloat64 ? 1 : -1;
    }
    return true;
  });
  if (doubles_over_floats > 0) real_ = DType::kFloat64;
}

DType Promotion::dtype_for(const Sample& value) const {
  if (is_floating(value.dtype)) return real_;
  return value.dtype == DType::kBool ? DType::kBool : DType::kInt32;
}

DType Promotion::dtype_for(std::string_view name, const Sample& value) const {
  for (const Node* use : is_floating(value.dtype) ? occurrences(body_, name) : Nodes{}) {
    const DType converted = is_read(*use) ? profile_.converted_dtype(*use) : kUnpromoted;
    if (is_floating(converted)) return converted;
  }
  return dtype_for(value);
}

void Promotion::refuse(const Node& node, std::string_view what) const {
  throw Unfixable{cat("line ", node.line, " needs a Python number for ", what)};
}

void Promotion::coerce(const Node& node, DType have, DType want) {
  if (have == kUnpromoted || want == kUnpromoted || have == want) return;
  patch_.pass_to(node, patch_.tf() + ".cast", patch_.dtype(want));
}

std::string Promotion::table(const Node& sequence, DType dtype) {
  const std::string text = patch_.moved_text(sequence);
  const auto [entry, is_new] = tables_.try_emplace(text);
  if (!is_new) return entry->second;
  const Sample value = profile_.value(sequence);
  const NameSet assigned = python::names_in(code_.is(NodeKind::kFunction) ? body_ : code_).assigned;
  const NameSet read = python::names_in(sequence).read;
  const bool changes = within(sequence, body_) &&
                       std::any_of(read.begin(), read.end(), [&](const std::string& name) {
                         return assigned.contains(name);
                       });
  if (changes || value.ragged || (!value.is_data() && value.kind < Kind::kEager)) {
    throw Unfixable{cat("the items of `", text, "` cannot be made into one tensor")};
  }
  return entry->second = add_table(noun_for(sequence), text, value.is_data() ? dtype : kUnpromoted);
}

std::string Promotion::add_table(const std::string& noun, const std::string& items, DType dtype) {
  std::string name = patch_.fresh_name(noun + "_tensor");
  tables_code_ +=
      cat(name, " = ", patch_.tf(),
          dtype != kUnpromoted ? cat(".constant(", items, ", ", patch_.dtype(dtype), ")\n")
                               : cat(".stack(", items, ")\n"));
  return name;
}

void Promotion::allow_tables_by_turn(std::string counter, std::string index) {
  if (profile_.value(code_[1]).length > kLongestTable) return;
  counter_ = std::move(counter);
  index_of_turn_ = std::move(index);
}

DType Promotion::tabulate(const Node& call) {
  const Observed seen = profile_.observed(call);
  if (counter_.empty() || !seen.varies || !seen.last.is_data() || seen.shape != seen.first.shape ||
      !tensor_function(call).empty() || !profile_.growth_in(call).empty() ||
      is_one_of(callee_name(call), {"float", "int", "float32", "float64", "abs", "len"})) {
    return kUnpromoted;
  }
  const NameSet assigned = python::names_in(body_).assigned;
  for (const std::string& name : python::names_in(call).read) {
    if (assigned.contains(name)) return kUnpromoted;
  }
  const DType converted = profile_.converted_dtype(call);
  const DType dtype = converted != kUnpromoted ? converted : dtype_for(seen.last);
  const std::string items = cat("[", patch_.moved_text(call), " for ", counter_, " in ",
                                patch_.moved_text(code_[1]), "]");
  const std::string noun =
      noun_for(call) == "value" ? std::string(callee_name(call)) : noun_for(call);
  patch_.replace(call, cat(add_table(noun, items, dtype), "[", index_of_turn_, "]"));
  return dtype;
}

DType Promotion::rewrite(const Node& node) {
  if (const auto left = left_.find(&node); left != left_.end()) return left->second;
  switch (node.kind) {
    case NodeKind::kName: {
      const auto found = dtypes_.find(node.text);
      if (found == dtypes_.end()) return kUnpromoted;
      const Node* binder = inner_binder(node, body_);
      const bool is_ours = binder == nullptr || contains(entered_, binder);
      return is_ours && !profile_.value(node).is_tensor() ? found->second : kUnpromoted;
    }
    case NodeKind::kUnary:
    case NodeKind::kKeyword: return rewrite(node[0]);
    case NodeKind::kBinary:
    case NodeKind::kAugAssign: return rewrite_arithmetic(node);
    case NodeKind::kCompare: return rewrite_comparison(node);
    case NodeKind::kSubscript: return rewrite_subscript(node);
    case NodeKind::kCall: return rewrite_call(node);
    case NodeKind::kAssign: rewrite_assignment(node); return kUnpromoted;
    case NodeKind::kIf: rewrite_if(node); return kUnpromoted;
    default: break;
  }
  DType promoted = kUnpromoted;
  for (const Node* child : node.children) {
    if (child == nullptr) continue;
    const DType dtype = rewrite(*child);
    if (dtype == kUnpromoted) continue;
    promoted = dtype;
    if (node.is(NodeKind::kFor) && node[0].is(NodeKind::kName)) add(node[0].text, dtype);
  }
  if (promoted == kUnpromoted) return kUnpromoted;
  if (node.is(NodeKind::kField)) refuse(node, "a string");
  if (node.is(NodeKind::kCompFor)) refuse(node, "a comprehension");
  const bool branches = node.kind >= NodeKind::kNot && node.kind <= NodeKind::kConditional;
  if (profile_.tf1 && (branches || is_loop_statement(node))) refuse(node, "a Python condition");
  if (node.is(NodeKind::kConditional)) {
    const Sample value = profile_.value(node);
    return value.is_data() ? dtype_for(value) : kUnpromoted;
  }
  return node.is_expression() ? promoted : kUnpromoted;
}

void Promotion::rewrite_test(const Node& test) {
  const DType dtype = rewrite(test);
  if (dtype == kUnpromoted || dtype == DType::kBool) return;
  patch_.replace(test, profile_.tf1 ? cat(patch_.tf(), ".not_equal(", patch_.text(test), ", 0)")
                                    : cat(patch_.text(test), " != 0"));
}

DType Promotion::rewrite_arithmetic(const Node& node) {
  const DType left = rewrite(node[0]);
  const DType right = rewrite(node[1]);
  if (left == kUnpromoted && right == kUnpromoted) return kUnpromoted;
  const Sample result = profile_.value(node);
  if (profile_.value(node[0]).kind == Kind::kText) refuse(node, "a string");

  DType want = left != kUnpromoted ? left : right;
  if (result.is_tensor()) {
    // `int32 / int32` is a float64, so the other operand knows better than the result.
    const Sample other = profile_.value(node[left == kUnpromoted ? 0 : 1]);
    want = other.is_tensor() ? other.dtype : result.dtype;
  } else if (is_floating(result.dtype)) {
    want = is_floating(left) ? left : is_floating(right) ? right : real_;
  } else if (want == DType::kBool && result.dtype != DType::kBool) {
    want = DType::kInt32;
  }
  if (node.is(NodeKind::kBinary)) coerce(node[0], left, want);
  coerce(node[1], right, want);
  if (result.is_tensor()) return kUnpromoted;
  if (node.is(NodeKind::kAugAssign) && node[0].is(NodeKind::kName)) add(node[0].text, want);
  return node.is(NodeKind::kBinary) ? want : kUnpromoted;
}

DType Promotion::rewrite_comparison(const Node& node) {
  std::vector<DType> dtypes;
  dtypes.reserve(node.size());
  DType want = kUnpromoted;
  for (const Node* operand : node.children) dtypes.push_back(rewrite(*operand));
  if (std::count(dtypes.begin(), dtypes.end(), kUnpromoted) == std::ssize(dtypes))
    return kUnpromoted;
  for (size_t i = 0; i < node.size(); ++i) {
    const Sample value = profile_.value(node[i]);
    if (value.is_tensor()) {
      want = value.dtype;
      break;
    }
    if (is_floating(dtypes[i])) want = dtypes[i];
    if (is_floating(value.dtype) && want == kUnpromoted) want = real_;
  }
  for (size_t i = 0; i < node.size(); ++i) coerce(node[i], dtypes[i], want);

  const python::CompareOp op = node.compare_op(0);
  if (op >= python::CompareOp::kIn || (profile_.tf1 && node.size() > 2))
    refuse(node, "a comparison");
  if (op >= python::CompareOp::kIs) return kUnpromoted;
  if (profile_.tf1 && (op == python::CompareOp::kEq || op == python::CompareOp::kNe)) {
    // In 1.x, `==` asks whether two tensors are the same object.
    patch_.replace(node, cat(patch_.tf(), op == python::CompareOp::kEq ? ".equal(" : ".not_equal(",
                             patch_.text(node[0]), ", ", patch_.text(node[1]), ")"));
  }
  return profile_.value(node).is_tensor() ? kUnpromoted : DType::kBool;
}

DType Promotion::rewrite_subscript(const Node& node) {
  const DType of_object = rewrite(node[0]);
  const DType of_index = rewrite(node[1]);
  const Sample object = profile_.value(node[0]);
  if (of_object != kUnpromoted || of_index == kUnpromoted || object.is_tensor()) return of_object;
  if (is_target(node)) refuse(node, "the place that it assigns to");
  const Sample item = profile_.value(node);
  const DType converted = profile_.converted_dtype(node);
  const DType dtype = converted != kUnpromoted ? converted : dtype_for(item);
  patch_.replace(node[0], table(node[0], dtype));
  return item.is_data() ? dtype : kUnpromoted;
}

DType Promotion::rewrite_call(const Node& node) {
  if (const DType tabulated = tabulate(node); tabulated != kUnpromoted) return tabulated;
  if (callee_name(node) == "name_scope" && node.size() == 2 && profile_.observed(node[1]).varies) {
    patch_.replace(node[1], "\"turn\"");
    return kUnpromoted;
  }
  const DType of_receiver = receiver(node) != nullptr ? rewrite(*receiver(node)) : kUnpromoted;
  if (of_receiver != kUnpromoted) refuse(node, cat("`.", callee_name(node), "`"));
  std::vector<std::pair<const Node*, DType>> promoted;
  for (size_t i = 1; i < node.size(); ++i) {
    const Node& given = node[i];
    if (given.is(NodeKind::kKeyword) && given.text == "name" && node.size() > 2 &&
        profile_.observed(given[0]).varies) {
      patch_.remove_argument(given);
    } else if (given.is(NodeKind::kKeyword) && given.text == "reuse" &&
               profile_.observed(given[0]).varies) {
      // `reuse=step > 0` has the first turn make what the others share.
      patch_.replace_by_atom(given[0], patch_.v1() + ".AUTO_REUSE");
    } else if (const DType dtype = rewrite(given); dtype != kUnpromoted) {
      promoted.emplace_back(given.is(NodeKind::kKeyword) ? &given[0] : &given, dtype);
    }
  }
  if (promoted.empty()) return kUnpromoted;

  const std::string_view callee = callee_name(node);
  const Sample result = profile_.value(node);
  const auto [first, first_dtype] = promoted[0];
  const bool is_conversion =
      converted_value(node) == first ||
      (node.size() == 2 && is_one_of(callee, {"float", "int", "float32", "float64"}));
  if (is_conversion) {
    const DType want = result.is_tensor() ? result.dtype : dtype_for(result);
    patch_.replace(node, want == first_dtype ? patch_.operand(*first)
                                             : cat(patch_.tf(), ".cast(", patch_.text(*first), ", ",
                                                   patch_.dtype(want), ")"));
    return result.is_tensor() ? kUnpromoted : want;
  }
  if (const std::string_view function = tensor_function(node); !function.empty()) {
    const DType want = is_floating(first_dtype) ? first_dtype : dtype_for(result);
    for (const auto& [given, dtype] : promoted) coerce(*given, dtype, want);
    patch_.replace(node[0], cat(patch_.tf(), ".", function));
    return want;
  }
  if (is_name(node[0], "len")) {
    patch_.replace(node, cat(patch_.tf(), ".shape(", patch_.text(*first), ")[0]"));
    return DType::kInt32;
  }
  if (is_name(node[0], "abs") || (result.kind == Kind::kRange && !profile_.tf1)) return first_dtype;
  if (is_one_of(callee, {"cast", "to_float", "append"})) return kUnpromoted;
  if (!profile_.tf1 && result.is_python_number() && defines(*patch_.file().root, callee)) {
    // AutoGraph converts the program's own functions too.
    const DType want = dtype_for(result);
    for (const auto& [given, dtype] : promoted) coerce(*given, dtype, want);
    return want;
  }
  if (profile_.growth_in(node).empty() && !result.is_tensor() && result.kind != Kind::kUnseen) {
    refuse(node, cat("`", patch_.file().source_of(node[0]), "`"));
  }
  for (const auto& [given, dtype] : promoted) {
    const DType converted =
        is_sequence_display(*given) ? kUnpromoted : profile_.converted_dtype(*given);
    coerce(*given, dtype, converted);
  }
  return kUnpromoted;
}

void Promotion::rewrite_assignment(const Node& node) {
  const auto assign = [&](const Node& target, const Node& value) {
    const DType dtype = rewrite(value);
    if (!target.is(NodeKind::kName)) {
      rewrite(target);
    } else if (const auto known = dtypes_.find(target.text); known != dtypes_.end()) {
      coerce(value, dtype, known->second);
    } else if (dtype != kUnpromoted && !is_sequence_display(value)) {
      add(target.text, dtype);
    }
  };
  const Node& value = node.last();
  if (is_sequence_display(node[0]) && is_sequence_display(value) &&
      node[0].size() == value.size()) {
    for (size_t i = 0; i < value.size(); ++i) assign(node[0][i], value[i]);
  } else {
    assign(node[0], value);
  }
}

/// AutoGraph stages an `if` by itself. In 1.x one that sets a single variable becomes a tf.cond.
void Promotion::rewrite_if(const Node& node) {
  const NameSet read = python::names_in(node[0]).read;
  const bool is_staged = std::any_of(
      read.begin(), read.end(), [&](const std::string& name) { return dtypes_.contains(name); });
  rewrite_test(node[0]);
  const Node* otherwise = node.children[2];
  rewrite(node[1]);
  if (otherwise != nullptr) rewrite(*otherwise);
  if (!profile_.tf1 || !is_staged) return;

  const auto sole_target = [](const Node& block) -> std::string_view {
    const bool assigns = block[0].is(NodeKind::kAugAssign) || !assigned_name(block[0]).empty();
    if (block.size() != 1 || !assigns || !block[0][0].is(NodeKind::kName)) return {};
    return block[0][0].text;
  };
  const std::string_view name = sole_target(node[1]);
  if (name.empty() || node.op == 1 || (otherwise != nullptr && sole_target(*otherwise) != name)) {
    refuse(node, "a Python condition");
  }
  const std::string kept =
      otherwise != nullptr ? new_value(patch_, (*otherwise)[0]) : std::string(name);
  patch_.replace_statement(
      node, patch_.call_code(node, cat(name, " = ", patch_.tf(), ".cond"),
                             {patch_.moved_text(node[0]),
                              "lambda: " + new_value(patch_, node[1][0]), "lambda: " + kept}));
}

}  // namespace graphloop::advice
