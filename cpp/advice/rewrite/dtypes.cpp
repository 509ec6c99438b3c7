#include "advice/rewrite/dtypes.h"

namespace graphloop::advice {
namespace {

constexpr int kLongestWitnessChain = 24;
constexpr size_t kDeepestHelper = 4;

/// The one function of the program's that a call enters, or null.
const Node* helper_of(const Facts& facts, const Node& call) {
  const Nodes& callees = facts.values.callees(call);
  if (!Call::matches(call) || callees.size() != 1 || Call(call).unpacks() ||
      !facts.values.tracers(*callees[0]).empty())
    return nullptr;
  const auto is_it_or_its_template = [&](const Source& callee) {
    return callee.node == callees[0] || callee.node->is(NodeKind::kNone) ||
           facts.calls(*callee.node, {"tf.make_template"});
  };
  const bool is_plain =
      facts.values.roles(call) == 0 ||
      std::ranges::all_of(facts.values.of(Call(call).callee), is_it_or_its_template);
  return is_plain ? callees[0] : nullptr;
}

}  // namespace

const Node* result_of(const Node& function) {
  if (function.is(NodeKind::kLambda)) return &Definition(function).body;
  const Nodes returns = nodes_of_kind(function, NodeKind::kReturn);
  return returns.size() == 1 ? returns[0]->children[0] : nullptr;
}

const Node* converted_value(const Facts& facts, const Node& call) {
  if (!Call::matches(call) || !facts.has(call, kConverts)) return nullptr;
  const bool reshapes =
      facts.calls(call, {"tf.constant"}) && Call(call).argument(2, "shape") != nullptr;
  return reshapes ? nullptr : Call(call).argument(0, "value");
}

DTypes::DTypes(const Draft& draft, Test is_at_hand)
    : draft_(draft), facts_(draft.facts), forms_(draft.forms), is_at_hand_(std::move(is_at_hand)) {}

/// Code for a name or an attribute. Within a helper, that is what the caller would write.
std::optional<std::string> DTypes::reference(const Node& path) const {
  const Node* root = root_of(path);
  if (root == nullptr || path_of(path).empty() || has_any(path, [](const Node& part) {
        return part.is(NodeKind::kSubscript) && !Access(part).index->is(NodeKind::kStr);
      }))
    return std::nullopt;
  if (calls_.empty()) {
    if (is_at_hand_ && !is_at_hand_(path)) return std::nullopt;
    return draft_.patch.text(path);
  }
  const Node* definition = facts_.flow.reaching(*root).sole();
  const Node& call = *calls_.back();
  if (definition != nullptr && definition->is(NodeKind::kParameter) &&
      definition->parent->parent == helper_of(facts_, call)) {
    const Node* argument = facts_.values.argument_for(call, *definition);
    calls_.pop_back();
    const std::optional<std::string> object =
        argument != nullptr ? reference(*argument) : std::nullopt;
    calls_.push_back(&call);
    if (!object) return std::nullopt;
    return *object + path_of(path).substr(root->text.size());
  }
  const Node& owner = facts_.api.owner(*root);
  const bool is_global =
      owner.is(NodeKind::kModule) && facts_.api.bindings(*root).size() == 1 &&
      &facts_.api.unit_of(*calls_[0]).symbols.owner(*calls_[0], root->text) == &owner &&
      !within(*facts_.api.bindings(*root)[0], draft_.target);
  return is_global ? std::optional(path_of(path)) : std::nullopt;
}

std::optional<DTypeCode> DTypes::given(const Node& dtype) const {
  const std::string& symbol = facts_.api.symbol(dtype);
  if (facts_.api.is_library(dtype) || dtype.is(NodeKind::kStr)) {
    const std::string name =
        dtype.is(NodeKind::kStr) ? dtype.text : symbol.substr(symbol.rfind('.') + 1);
    if (const std::optional<DType> known = dtype_from_name(name)) return written(*known);
  }
  if (is_one_of(symbol, {".dtype", ".base_dtype"})) {
    const Node& tensor = Access(dtype).object;
    if (symbol == ".base_dtype") return given(tensor);
    if (forms_.is_tensor(tensor)) return of(tensor);
  }
  const std::optional<std::string> code = reference(dtype);
  return code ? std::optional(DTypeCode{*code}) : std::nullopt;
}

std::optional<DTypeCode> DTypes::witness(const Node& tensor, int depth) const {
  if (depth == kLongestWitnessChain ||
      (facts_.kinds(tensor) & (is::kTensor | is::kUnknown | is::kList)) == 0)
    return std::nullopt;
  const Sample seen = draft_.profile.value(tensor);
  const bool is_one = forms_.is_tensor(tensor) || contains(draft_.carried, path_of(tensor));
  if (const auto code = is_one ? reference(tensor) : std::nullopt) {
    const bool may_be_ref =
        draft_.profile.tf1 && facts_.effects.derived_from(tensor, [&](const Node& node) {
          return contains(facts_.values.of(tensor), {&node}) &&
                 facts_.has(node, kCollects | kUpdates | kReadsCollections);
        }) != nullptr;
    return DTypeCode{cat(*code, may_be_ref || (draft_.profile.tf1 && seen.kind == Kind::kVariable)
                                    ? ".dtype.base_dtype"
                                    : ".dtype")};
  }
  if (tensor.is(NodeKind::kName)) {
    const Node* definition = facts_.flow.reaching(tensor).sole();
    if (definition == nullptr) return std::nullopt;
    if (definition->is(NodeKind::kParameter) && !calls_.empty()) {
      const Node& call = *calls_.back();
      const Node* argument = facts_.values.argument_for(call, *definition);
      calls_.pop_back();
      const auto found = argument != nullptr ? witness(*argument, depth + 1) : std::nullopt;
      calls_.push_back(&call);
      return found;
    }
    if (!definition->is(NodeKind::kName)) return std::nullopt;
    const auto loop = as<For>(*definition->parent);
    const Node* value = loop ? &loop->iterable : assigned_value(*definition);
    return value != nullptr ? witness(*value, depth + 1) : std::nullopt;
  }
  if (Call::matches(tensor)) return witness_in_call(tensor, depth + 1);
  if (tensor.is(NodeKind::kSubscript))
    return forms_.is_tensor(Access(tensor).object) ? witness(Access(tensor).object, depth + 1)
                                                   : std::nullopt;
  const auto arithmetic = as<Arithmetic>(tensor);
  if (!arithmetic && !tensor.is(NodeKind::kUnary) && !is_sequence_display(tensor))
    return std::nullopt;
  for (const Node* operand : tensor.children) {
    const bool may_turn_float = arithmetic && arithmetic->op == BinaryOp::kTrueDiv &&
                                !(is_floating(draft_.profile.value(*operand).dtype) &&
                                  forms_.is_settled(*operand, Aspect::kFloatness));
    if (auto found = may_turn_float ? std::nullopt : witness(*operand, depth + 1)) return found;
  }
  return std::nullopt;
}

std::optional<DTypeCode> DTypes::witness_in_call(const Node& node, int depth) const {
  const Call call(node);
  if (const Node* helper = helper_of(facts_, node)) {
    const Node* result = result_of(*helper);
    if (result == nullptr || calls_.size() == kDeepestHelper) return std::nullopt;
    calls_.push_back(&node);
    auto found = witness(*result, depth);
    calls_.pop_back();
    return found;
  }
  if (!facts_.has(node, kTensorFlow)) return std::nullopt;
  if (const Node* dtype = dtype_argument(facts_, node)) return given(*dtype);
  if (facts_.has(node, kUpdates) && !facts_.api.is_library(call.callee) && call.receiver != nullptr)
    return witness(*call.receiver, depth);
  if (!facts_.has(node, kElementwise | kOneDType | kKeepsDType | kConverts)) return std::nullopt;
  for (const Node* argument : call.arguments) {
    if (auto found = witness(value_of(*argument), depth)) return found;
    if (!facts_.has(node, kElementwise | kOneDType)) break;
  }
  return std::nullopt;
}

std::optional<DTypeCode> DTypes::of(const Node& tensor) const {
  if (auto found = witness(tensor, 0)) return found;
  const Sample seen = draft_.profile.value(tensor);
  if (seen.kind < Kind::kEager || !forms_.is_settled(tensor, Aspect::kDType)) return std::nullopt;
  return written(seen.dtype);
}

bool DTypes::follows(const Node& tensor, const std::string& path) const {
  const DTypes of_path(draft_, [&](const Node& node) { return path_of(node) == path; });
  std::string code = of_path.witness(tensor, 0).value_or(DTypeCode{}).code;
  std::ranges::replace(code, '"', '\'');
  return code.starts_with(path + ".dtype");
}

DTypes::Landing DTypes::landing(const Node& data) const {
  const Node& user = user_of(data);
  const auto is_partner = [&](const Node& other) {
    return forms_.is_tensor(other) || contains(draft_.carried, path_of(other)) ||
           ((facts_.kinds(other) & is::kTensor) != 0 && !draft_.carried.empty() &&
            has_any(other,
                    [&](const Node& part) { return contains(draft_.carried, path_of(part)); }));
  };
  const bool is_index = user.is(NodeKind::kSubscript) && Access(user).index == &data;
  if (is_index)
    return {forms_.is_tensor(Access(user).object) ? Landing::kIndex : Landing::kNowhere};
  const bool is_operand =
      Arithmetic::matches(user) ||
      (user.is(NodeKind::kCompare) && user.compare_op(0) < python::CompareOp::kIs);
  const bool indexes = user.parent->is(NodeKind::kSubscript) && Access(*user.parent).index == &user;
  for (const Node* other :
       is_operand || (is_sequence_display(user) && !indexes) ? user.children : Nodes{}) {
    if (other != &data && is_partner(*other) &&
        (is_operand || landing(user).kind != Landing::kNowhere))
      return {Landing::kBeside, other};
  }
  if (is_sequence_display(user) || user.is(NodeKind::kSlice)) return landing(user);
  if (user.is(NodeKind::kReturn) && !facts_.values.tracers(routine_of(user)).empty())
    return {Landing::kOwn};
  return Call::matches(user) && !is_callee(data) ? landing_in_call(data, user) : Landing{};
}

DTypes::Landing DTypes::landing_in_call(const Node& data, const Node& node) const {
  const Call call(node);
  if (const Node* helper = helper_of(facts_, node)) {
    for (const Node* parameter : Definition(*helper).parameters) {
      if (facts_.values.argument_for(node, *parameter) != &data || calls_.size() == kDeepestHelper)
        continue;
      calls_.push_back(&node);
      const Nodes reads = facts_.reads_of(*parameter, *parameter);
      const bool lands = !reads.empty() && std::ranges::all_of(reads, [&](const Node* read) {
        return facts_.flow.reaching(*read).sole() == parameter && is_converted(*read);
      });
      calls_.pop_back();
      if (lands) return {Landing::kParameter, parameter, &node};
    }
    return {};
  }
  if (!facts_.has(node, kTensorFlow) || facts_.has(node, kRuns)) return {};
  const bool is_first = !call.arguments.empty() && &value_of(*call.arguments[0]) == &data;
  const Node* dtype = dtype_argument(facts_, node);
  if (is_first && facts_.has(node, kCasts)) return {Landing::kCast, dtype, &node};
  // A tensor cannot be converted, so one that is added to another has that one's dtype already.
  if (is_first && facts_.has(node, kConverts) && dtype == nullptr &&
      Arithmetic::matches(*node.parent) && landing(node).kind == Landing::kBeside &&
      of(*landing(node).node)) {
    return landing(node);
  }
  if (is_first && facts_.has(node, kConverts | kMakesVariable))
    return dtype != nullptr ? Landing{Landing::kGiven, dtype} : Landing{Landing::kOwn};
  const bool is_keyword = data.parent != &node;
  if (facts_.has(node, kUpdates) && !is_keyword) {
    const Node* variable = facts_.api.is_library(call.callee) ? call.argument(0) : call.receiver;
    const auto last = std::ranges::find_if(
        call.arguments, [](const Node* one) { return one->is(NodeKind::kKeyword); });
    if (variable != nullptr && variable != &data)
      return *(last - 1) == &data ? Landing{Landing::kBeside, variable} : Landing{Landing::kOwn};
  }
  if (facts_.has(node, kElementwise | kOneDType) && !is_keyword &&
      (facts_.has(node, kElementwise) || !only(facts_.kinds(data), is::kWhole))) {
    for (const Node* other : call.arguments) {
      if (forms_.is_tensor(value_of(*other))) return {Landing::kBeside, &value_of(*other)};
    }
    if (is_first) return {Landing::kOwn};
  }
  if (is_first && facts_.has(node, kKeepsDType)) return {Landing::kOwn};
  if (facts_.has(node, kGathers) && call.argument(1, "indices") == &data) return {Landing::kIndex};
  // Of any other parameter, only a run can tell that it takes a tensor.
  const Sample seen = draft_.profile.value(data);
  const bool was_converted =
      seen.kind == Kind::kArray || draft_.profile.converted_dtype(data) != DType::kInvalid;
  const bool is_flag =
      seen.kind == Kind::kBool && draft_.profile.converted_dtype(data) != DType::kBool;
  return was_converted && !is_flag ? Landing{Landing::kAsSeen, &data, &node} : Landing{};
}

bool DTypes::keeps_own(const Node& data) const {
  const Landing landed = landing(data);
  if (landed.kind != Landing::kParameter)
    return landed.kind == Landing::kOwn || landed.kind == Landing::kAsSeen;
  return std::ranges::all_of(facts_.reads_of(*landed.node, *landed.node),
                             [&](const Node* read) { return keeps_own(*read); });
}

const Node* DTypes::assigned_to(const Node& data) const {
  const Landing landed = landing(data);
  const bool assigns = facts_.calls(*data.parent, {"tf.assign", ".assign"}) &&
                       Call(*data.parent).argument(Call::kKeywordOnly, "validate_shape") == nullptr;
  return assigns && landed.kind == Landing::kBeside ? landed.node : nullptr;
}

std::optional<DTypeCode> DTypes::own(const Node& data) const {
  const Kinds kinds = facts_.types.leaves(data);
  if (kinds == is::kFloat) return written(DType::kFloat32);
  if (kinds == is::kBool) return written(DType::kBool);
  if (kinds == is::kText) return written(DType::kString);
  if (kinds == is::kInt) {
    // One that does not fit would become an int64.
    const Sources numbers = facts_.values.deep(facts_.values.of(data), false);
    const bool fits =
        facts_.kinds(data) == is::kInt
            ? facts_.types.range(data).fits(32)
            : std::ranges::all_of(numbers, [&](const Source& one) {
                return facts_.types.kinds({one}) != is::kInt || facts_.types.range(one).fits(32);
              });
    if (fits) return written(DType::kInt32);
    return std::nullopt;
  }
  const Sample seen = draft_.profile.value(data);
  if (seen.is_data() && forms_.is_settled(data, Aspect::kDType)) return written(seen.dtype);
  const auto array = facts_.kinds(data) == is::kArray ? reference(data) : std::nullopt;
  return array ? std::optional(DTypeCode{*array + ".dtype"}) : std::nullopt;
}

std::optional<DTypeCode> DTypes::converted(const Node& data) const { return converted(data, data); }

/// `use` is the data, or a helper's parameter that was given it.
std::optional<DTypeCode> DTypes::converted(const Node& use, const Node& data) const {
  const Landing landed = landing(use);
  std::optional<DTypeCode> found;
  switch (landed.kind) {
    case Landing::kNowhere: break;
    case Landing::kOwn: {
      const Node* whole = &use;
      while (is_sequence_display(*whole->parent) && whole->parent->parent->is_expression())
        whole = whole->parent;
      const Nodes outer = std::exchange(calls_, {});
      found = own(whole == &use ? data : *whole);
      calls_ = outer;
      break;
    }
    case Landing::kIndex: return written(DType::kInt32);
    case Landing::kBeside: return of(*landed.node);
    case Landing::kGiven: return given(*landed.node);
    case Landing::kCast:
      found = landed.node != nullptr ? given(*landed.node) : of(*landed.call);
      if (found) found->is_cast = true;
      break;
    case Landing::kParameter:
      calls_.push_back(landed.call);
      for (const Node* read : facts_.reads_of(*landed.node, *landed.node)) {
        const std::optional<DTypeCode> next = converted(*read, data);
        const bool fits = next && (!found || found->code == next->code);
        found = fits ? std::optional(DTypeCode{next->code, next->written,
                                               next->is_cast && (!found || found->is_cast)})
                     : std::nullopt;
        if (!fits) break;
      }
      calls_.pop_back();
      break;
    case Landing::kAsSeen: {
      DType dtype = draft_.profile.converted_dtype(*landed.node);
      if (dtype == DType::kInvalid) dtype = draft_.profile.value(*landed.node).dtype;
      const bool is_whole = only(facts_.types.leaves(data), is::kWhole);
      if (is_whole && landed.node != &use)
        return written(DType::kInt32);  // It is one of a list of sizes.
      if (is_whole && !is_floating(dtype)) return written(dtype);
      if (const Node* named = dtype_argument(facts_, *landed.call)) return given(*named);
      for (const Node* argument : Call(*landed.call).arguments) {
        const Node& other = value_of(*argument);
        if (forms_.is_tensor(other) && draft_.profile.value(other).dtype == dtype) return of(other);
      }
      const bool is_number = only(facts_.types.leaves(data), is::kNumber) && is_floating(dtype) &&
                             !(draft_.profile.is_unread(*landed.call)
                                   ? forms_.is_tensor(*landed.call)
                                   : draft_.profile.value(*landed.call).is_tensor());
      if (is_number || forms_.is_settled(data, Aspect::kDType)) return written(dtype);
      if (dtype == draft_.profile.value(data).dtype && calls_.empty()) return own(data);
    }
  }
  return found;
}

bool DTypes::gather(const Node& tensor, const std::string& except, Likeness& found,
                    int depth) const {
  if (only(facts_.kinds(tensor), is::kNumber) || (!except.empty() && path_of(tensor) == except))
    return true;
  if (depth == kLongestWitnessChain) return false;
  const auto add = [&](const Node& path, std::string_view suffix) {
    const std::optional<std::string> code = forms_.is_tensor(path) ? reference(path) : std::nullopt;
    if (code) add_once(found.tensors, cat(*code, suffix));
    return code.has_value();
  };
  if (add(tensor, "")) return true;
  if (forms_.is_data(tensor)) return forms_.shape(tensor).is_scalar();
  if (tensor.is(NodeKind::kName)) {
    const Node* definition = facts_.flow.reaching(tensor).sole();
    if (definition == nullptr || !definition->is(NodeKind::kName)) return false;
    if (const auto loop = as<For>(*definition->parent)) return add(loop->iterable, "[0]");
    const Node* value = assigned_value(*definition);
    return value != nullptr && gather(*value, except, found, depth + 1);
  }
  if (tensor.is(NodeKind::kSubscript))
    return only(facts_.kinds(*Access(tensor).index), is::kInt) && add(Access(tensor).object, "[0]");
  NodeSpan operands = tensor.children;
  if (const auto call = as<Call>(tensor)) {
    if (facts_.has(tensor, kReduces)) return call->only_argument() != nullptr;
    if (!facts_.has(tensor, kElementwise) || dtype_argument(facts_, tensor) != nullptr)
      return false;
    operands = call->arguments;
  } else if (const auto arithmetic = as<Arithmetic>(tensor)) {
    if (arithmetic->op == BinaryOp::kMatMul) return false;
    found.divides |= arithmetic->op == BinaryOp::kTrueDiv &&
                     !forms_.is_settled(arithmetic->left, Aspect::kFloatness);
  } else if (!tensor.is(NodeKind::kUnary)) {
    return false;
  }
  return std::ranges::all_of(operands, [&](const Node* operand) {
    return operand->is(NodeKind::kKeyword) || gather(*operand, except, found, depth + 1);
  });
}

std::optional<DTypes::Likeness> DTypes::likeness(const Node& tensor,
                                                 const std::string& except) const {
  Likeness found;
  if (gather(tensor, except, found, 0)) return found;
  return std::nullopt;
}

std::optional<std::string> DTypes::zeros_like(const Node& tensor, const std::string& except) const {
  const std::string& tf = draft_.patch.tf();
  const std::optional<Likeness> like = likeness(tensor, except);
  const Observed seen = draft_.profile.observed(tensor);
  if (like && !like->tensors.empty()) {
    // Where the run divided integers, the tensors that went in do not have the result's dtype.
    const bool divides = like->divides || !witness(tensor, 0);
    return cat(tf, ".zeros_like(", join(like->tensors, " + "), ")", divides ? " / 1" : "");
  }
  const bool is_known = seen.shape.is_fully_known() &&
                        (seen.shape.is_scalar() ? forms_.is_settled(tensor, Aspect::kRank)
                                                : forms_.is_settled(tensor, Aspect::kShape));
  const std::optional<DTypeCode> dtype = of(tensor);
  if (!dtype || (!like && !is_known)) return std::nullopt;
  return cat(tf, ".zeros(", Patch::shape(like ? Shape{} : seen.shape),
             dtype->written == DType::kFloat32 ? "" : ", " + dtype->code, ")");
}

}  // namespace graphloop::advice
