// Replaces `functools.reduce`, `itertools.accumulate` and `map` by tf.foldl, tf.scan and tf.map_fn,
// which call the same function once, on a row of a tensor.
#include "advice/rewrite/elements.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/settling.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {
namespace {

/// The program's function that a call is given, or null for one of a library's.
const Node* own_function(const Draft& draft, const ItemCall& parts) {
  if (parts.function == nullptr || draft.facts.api.is_library(*parts.function)) return nullptr;
  const Sources& sources = draft.facts.values.of(*parts.function);
  if (sources.size() != 1 || !sources[0].is_routine() ||
      draft.facts.values.item_parameters(draft.target, sources[0]).empty())
    draft.refuse(*parts.function, "is given ", draft.quote(*parts.function),
                 ", which is not always one plain function");
  return sources[0].node;
}

ItemCall parts_of(const Draft& draft, ItemCall::Kind kind) {
  const std::optional<ItemCall> parts = draft.facts.values.item_call(draft.target);
  if (!parts || parts->kind != kind) throw Unfixable{};
  return *parts;
}

class FunctionalOp {
 public:
  FunctionalOp(Draft& draft, ItemCall::Kind kind, std::string_view name)
      : draft_(draft),
        facts_(draft.facts),
        patch_(draft.patch),
        call_(draft.target),
        name_(name),
        parts_(parts_of(draft, kind)),
        step_(own_function(draft, parts_)),
        promotion_(draft, step_ != nullptr ? *step_ : Call(call_).callee) {
    require_one_build_enough(draft, call_, name);
    require_fit_for_keras(draft, call_);
    if (step_ != nullptr) {
      parameters_ = facts_.values.item_parameters(call_, {step_});
      result_ = result_of(*step_);
      if (result_ == nullptr) draft.refuse(*step_, "defines a function with several results");
    }
    for (size_t i = 0; i < parts_.sequences.size(); ++i) add_sequence(i);
    setup_ = promotion_.tables_code();
    if (has_numbers_) rewrite_step();
    draft.title = cat("Rewrite the `", Call(call_).callee.text, "` as `tf.", name, "`");
  }

  void write_foldl() {
    const Elements& items = elements_[0];
    std::vector<std::string> arguments = {function_code(), items.tensor};
    if (parts_.start != nullptr) arguments.push_back(patch_.moved_text(*parts_.start));
    std::string first_step;
    if (!keeps_its_form()) {
      // The first step may broadcast or convert the start, which a step in the loop may not.
      if (parts_.start == nullptr || !settles()) refuse_form();
      name_lambda(arguments[0]);
      arguments[2] = cat(arguments[0], "(", arguments[2], ", ", items.tensor, "[0])");
      arguments[1] += "[1:]";
      first_step = arguments[2];
    }
    std::string code = graph_loop_call(draft_, call_, name_, arguments);
    // 1.x cannot take a gradient for the rows of a loop that has none.
    if (!first_step.empty() && draft_.profile.tf1 && !has_numbers_ &&
        !draft_.forms.is_settled(*parts_.sequences[0], Aspect::kShape) &&
        !facts_.effects.everywhere(kDifferentiates).empty())
      code = cat("(", code, " if ", items.counter.count(), " > 1 else ", first_step, ")");
    draft_.needs_a_turn =
        parts_.start == nullptr || !draft_.forms.may_be_empty(*parts_.sequences[0]);
    if (!draft_.needs_a_turn)
      code = if_any_turn(draft_, call_, code, items.counter, patch_.operand(*parts_.start));
    patch_.replace(call_, code);
    insert_setup(draft_, call_, setup_);
  }

  void write_scan() {
    if (!keeps_its_form()) refuse_form();
    std::vector<std::string> arguments = {function_code(), elements_[0].tensor};
    if (parts_.start == nullptr) return replace_results(arguments);
    if (draw_in(draft_, *parts_.start) != nullptr) throw Unfixable{};
    arguments.push_back(patch_.moved_text(*parts_.start));
    replace_results(arguments, arguments.back());
  }

  void write_map_fn() {
    std::vector<std::string> arguments = {function_code(), elements_[0].tensor};
    const bool is_zipped = elements_.size() > 1;
    std::string dtype = result_dtype();
    if (is_zipped || dtype.empty()) name_lambda(arguments[0]);
    const auto call_on_row = [&](std::string_view index) {
      std::vector<std::string> rows;
      rows.reserve(elements_.size());
      for (const Elements& items : elements_) rows.push_back(cat(items.tensor, "[", index, "]"));
      return cat(arguments[0], "(", join(rows, ", "), ")");
    };
    if (dtype.empty()) dtype = call_on_row("0") + ".dtype";
    if (is_zipped) {
      std::vector<std::string> counts;
      counts.reserve(elements_.size());
      for (const Elements& items : elements_) counts.push_back(items.counter.count());
      elements_[0].counter = {.stop = cat("min(", join(counts, ", "), ")")};
      const std::string index = patch_.fresh_counter();
      arguments = {cat("lambda ", index, ": ", call_on_row(index)),
                   elements_[0].counter.tensor(patch_)};
    }
    // By default the results have the dtype of the elements.
    if (is_zipped || dtype != elements_[0].tensor + ".dtype")
      arguments.push_back(output_dtype_argument(draft_, dtype));
    replace_results(arguments);
  }

 private:
  const Node* item_parameter(size_t sequence) const {
    if (step_ == nullptr) return nullptr;
    return parameters_[parts_.kind == ItemCall::kMap ? sequence : 1];
  }

  void add_sequence(size_t position) {
    const Node& sequence = *parts_.sequences[position];
    const Node* parameter = item_parameter(position);
    const Node* forwards = reversed_sequence(facts_, sequence);
    const Kind seen = draft_.profile.value(forwards != nullptr ? *forwards : sequence).kind;
    const Kinds kinds = facts_.types.leaves(sequence);
    const bool are_numbers = only(kinds, is::kNumber | is::kArray);
    // A fold with no start begins with the first item, and Python would go on computing with that.
    const bool can_be_promoted =
        parameter != nullptr && (parts_.kind == ItemCall::kMap || parts_.start != nullptr);
    if (are_numbers ? !can_be_promoted : kinds != is::kTensor || seen < Kind::kEager)
      draft_.refuse(sequence, "goes over ", draft_.quote(sequence),
                    ", whose items may not be tensors");
    Elements items =
        elements_of(draft_, promotion_, sequence, parameter != nullptr ? *parameter : sequence);
    // A range is made whether or not it is empty.
    if (parts_.sequences.size() > 1 && items.counter.start != "0") throw Unfixable{};
    if (items.dtype != DType::kInvalid) promotion_.add(*parameter, items.dtype);
    has_numbers_ |= are_numbers;
    elements_.push_back(std::move(items));
  }

  /// Unlike tf.map_fn, tf.foldl and tf.scan call their function without AutoGraph.
  void require_no_test_of_items() const {
    const Nodes reads = facts_.reads_of(*parameters_[1], *parameters_[1]);
    for (const Node* node : facts_.effects.reach(Definition(*step_).body)) {
      const bool tests = Branch::matches(*node) || node->is(NodeKind::kFor) ||
                         (node->kind >= NodeKind::kNot && node->kind <= NodeKind::kOr);
      const Node* tested = Branch::matches(*node) ? &Branch(*node).test
                           : For::matches(*node)  ? &For(*node).iterable
                                                  : node;
      if (tests && facts_.effects.derived_from(*tested, [&](const Node& part) {
            return contains(reads, &part);
          }) != nullptr)
        draft_.refuse(*tested, "has Python decide by the item, and `tf.", name_,
                      "` runs no AutoGraph on its function");
    }
  }

  /// Has the function take tensors where it took Python's numbers.
  void rewrite_step() {
    if (facts_.values.callers(*step_).size() > 1 ||
        facts_.api.unit_of(*step_).file != &patch_.file())
      draft_.refuse(*step_, "defines a function that would have to change, and has other users");
    if (!draft_.profile.tf1 && step_ != parts_.function && parts_.kind != ItemCall::kMap)
      require_no_test_of_items();
    promotion_.spread();
    for (size_t i = 0; i < elements_.size(); ++i) {
      if (promotion_.held(*item_parameter(i)) != elements_[i].dtype) throw Unfixable{};
    }
    promotion_.rewrite(Definition(*step_).body);
    if (promotion_.tables_code() == setup_) return;
    // The tables that it reads go above the call, so it has to be there too.
    if (step_ == parts_.function) {
      setup_ = promotion_.tables_code();
    } else if (step_->is(NodeKind::kFunction)) {
      patch_.insert_before(first_statement(*step_), promotion_.tables_code().substr(setup_.size()));
    } else {
      throw Unfixable{};
    }
  }

  std::string function_code() const {
    return parts_.function != nullptr ? patch_.moved_text(*parts_.function) : patch_.tf() + ".add";
  }

  /// For code that calls the function as well as passing it.
  void name_lambda(std::string& function) {
    if (step_ == nullptr || step_ != parts_.function) return;
    function = patch_.fresh_name("step");
    std::vector<std::string> names;
    for (const Node* parameter : parameters_) names.push_back(parameter->text);
    if (names.size() != Definition(*step_).parameters.size()) throw Unfixable{};
    setup_ += cat("def ", function, "(", join(names, ", "), "):\n",
                  patch_.indented(cat("return ", patch_.moved_text(*result_), "\n")), "\n");
  }

  /// Whether a library's function gives the dtype of its operands, and broadcasts them.
  bool is_elementwise() const {
    return parts_.function == nullptr || facts_.has(*parts_.function, kElementwise) ||
           is_one_of(facts_.api.symbol(*parts_.function),
                     {"operator.add", "operator.sub", "operator.mul"});
  }

  /// Whether each step gives a tensor of the dtype and the shape that the first one is given.
  bool keeps_its_form() const {
    if (step_ == nullptr) {
      return parts_.start == nullptr &&
             (is_elementwise() || facts_.api.symbol(*parts_.function) == "tf.matmul");
    }
    const Node& state = *parameters_[0];
    if (facts_.reads_of(state, state).empty()) refuse_form();
    // A scan keeps every step's result, and a dimension that is None may broadcast in one.
    if (has_settled_form(draft_, state, *result_) &&
        (parts_.kind == ItemCall::kReduce || draft_.profile.value(*result_).shape.is_fully_known()))
      return true;
    // Or it only combines the state and the items, which all have one form.
    const DTypes dtypes(draft_, [&](const Node& path) {
      return !within(path, *step_) || facts_.flow.reaching(*root_of(path)).sole() == &state ||
             facts_.flow.reaching(*root_of(path)).sole() == parameters_[1];
    });
    std::optional<DTypes::Likeness> like = dtypes.likeness(*result_, state.text);
    if (like && parts_.start == nullptr) std::erase(like->tensors, parameters_[1]->text);
    return like && like->tensors.empty() && facts_.kinds(state) == is::kTensor &&
           facts_.api.bindings(state).size() == 1 && dtypes.follows(*result_, state.text);
  }

  bool settles() const {
    if (step_ == nullptr) return is_elementwise();
    return draft_.forms.is_tensor(*result_) &&
           settles_in_one_step(facts_, *step_, *result_, *parameters_[0], {});
  }

  [[noreturn]] void refuse_form() const {
    draft_.refuse(call_, "may change the dtype or the shape of its result from step to step, ",
                  "which `tf.", name_, "` cannot");
  }

  /// Code for the dtype of the function's results, or "".
  std::string result_dtype() const {
    if (step_ == nullptr) {
      if (!is_elementwise()) throw Unfixable{};
      return elements_[0].tensor + ".dtype";
    }
    const std::optional<DTypeCode> dtype =
        DTypes(draft_, [&](const Node& path) {
          const Node& root = *root_of(path);
          if (facts_.flow.reaching(root).sole() == parameters_[0]) return &root == &path;
          return root.text != parameters_[0]->text && !within(facts_.api.owner(root), *step_) &&
                 &facts_.api.unit_of(call_).symbols.owner(call_, root.text) ==
                     &facts_.api.owner(root);
        }).of(*result_);
    if (!dtype) return "";
    const std::string of_item = parameters_[0]->text + ".dtype";
    if (dtype->code.starts_with(of_item)) return elements_[0].tensor + ".dtype";
    return dtype->code;
  }

  /// Puts the op in the place of the list that is made of the call. `first` is an item before its
  /// results.
  void replace_results(const std::vector<std::string>& arguments, const std::string& first = {}) {
    const Node& user = *call_.parent;
    const bool is_listed = facts_.calls(user, {"list", "tuple"});
    const Node& list = is_listed ? user : call_;
    if (step_ != nullptr) {
      require_stackable(draft_, call_, *result_);
      require_unused_items_harmless(draft_, call_, list, *result_);
    }
    std::string code = graph_loop_call(draft_, call_, name_, arguments);
    if (!first.empty()) code = cat(patch_.tf(), ".concat([[", first, "], ", code, "], 0)");
    draft_.needs_a_turn = false;
    replace_list(draft_, list, code, elements_[0].counter, first);
    insert_setup(draft_, call_, setup_);
  }

  Draft& draft_;
  const Facts& facts_;
  Patch& patch_;
  const Node& call_;
  std::string_view name_;
  ItemCall parts_;
  const Node* step_;
  Promotion promotion_;
  Nodes parameters_;
  const Node* result_ = nullptr;
  std::vector<Elements> elements_;  ///< For each sequence.
  bool has_numbers_ = false;
  std::string setup_;  ///< Statements that go above the call's.
};

void write_foldl(Draft& draft) { FunctionalOp(draft, ItemCall::kReduce, "foldl").write_foldl(); }
void write_scan(Draft& draft) { FunctionalOp(draft, ItemCall::kAccumulate, "scan").write_scan(); }
void write_map(Draft& draft) { FunctionalOp(draft, ItemCall::kMap, "map_fn").write_map_fn(); }

}  // namespace

extern const FixKind kFoldl = {
    .id = "foldl",
    .rules = "unrolled-calls",
    .rank = 10,
    .summary = "Turns `functools.reduce` into `tf.foldl`.",
    .write = write_foldl,
    .makes_graph_loop = true,
};

extern const FixKind kScan = {
    .id = "scan",
    .rules = "unrolled-calls",
    .rank = 20,
    .summary = "Turns `itertools.accumulate` into `tf.scan`.",
    .write = write_scan,
    .makes_graph_loop = true,
};

extern const FixKind kMapCalls = {
    .id = "map-fn",
    .rules = "unrolled-calls",
    .rank = 30,
    .summary = "Turns `map` into `tf.map_fn`.",
    .write = write_map,
    .makes_graph_loop = true,
};

}  // namespace graphloop::advice
