#include "advice/verify/variant.h"

#include "advice/rewrite/loop_code.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr size_t kMostFlips = 6;
constexpr size_t kMostOptions = 3;

/// Whether it is all of a count of the graph, or says that a function is being traced.
bool is_measurement(const Facts& facts, const Fault& fault, const Node& node) {
  return Call::matches(node) && (measures_the_graph(facts, node) ||
                                 (!fault.traces.empty() && announces_a_trace(facts, node)));
}

void hide_measurements(const Facts& facts, const Fault& fault, Patch& patch) {
  python::walk(*patch.file().root, [&](const Node& node) {
    if (!is_measurement(facts, fault, node)) return true;
    patch.replace(node, "1");
    return false;
  });
}

/// Scales each float literal and each tensor of ones down by its own few percent, which keeps
/// rates and probabilities valid. Counts and exponents stay.
bool perturb_floats(const Profile& profile, const Facts& facts, const Fault& fault, Patch& patch) {
  int changed = 0;
  const auto next_factor = [&] { return 0.99 - 0.007 * (changed++ % 11); };
  python::walk(*patch.file().root, [&](const Node& node) {
    if (facts.calls(node, {"int", "range", "xrange", "np.arange", "round"}) ||
        node.is(NodeKind::kFString) || is_measurement(facts, fault, node))
      return false;
    if (facts.calls(node, {"tf.ones", "tf.ones_like", "np.ones", "np.ones_like"}) &&
        is_floating(profile.value(node).dtype)) {
      patch.wrap(node, "(", cat(" * ", next_factor(), ")"));
      return false;
    }
    if (!node.is(NodeKind::kFloat)) return true;
    const Node& user = *node.parent;
    const double value = *number_of(node);
    const bool is_exponent = user.is(NodeKind::kBinary) && user.binary_op() == BinaryOp::kPow;
    constexpr double kLargestRate = 100;
    if (value != 0 && value < kLargestRate && !is_exponent) {
      const std::string digits = cat(value * next_factor());
      patch.replace(node, digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits);
    }
    return true;
  });
  return changed > 0;
}

bool shorten_loop(const Profile& profile, const Facts& facts, const Node& loop,
                  const Variant& variant, Patch& patch) {
  const std::optional<ItemCall> call = facts.values.item_call(loop);
  if (!call && !For::matches(loop)) return false;
  const int turns = *variant.turns;
  const Node* iterable = call ? call->sequences[0] : &For(loop).iterable;
  if (facts.calls(*iterable, {"enumerate"}) && Call(*iterable).only_argument() != nullptr)
    iterable = Call(*iterable).only_argument();
  if (facts.calls(*iterable, {"zip"}) && !Call(*iterable).arguments.empty() &&
      !Call(*iterable).unpacks())
    iterable = Call(*iterable).arguments[0];
  if (const Node* forwards = reversed_sequence(facts, *iterable)) iterable = forwards;
  const Sample value = profile.value(*iterable);
  if (!variant.from_the_end && !path_of(*iterable).empty() &&
      (value.is_list || value.kind == Kind::kArray)) {
    patch.wrap(*iterable, "", cat("[:", turns, "]"));
    return true;
  }
  if (value.kind != Kind::kRange || !facts.calls(*iterable, {"range", "xrange"}) ||
      Call(*iterable).unpacks())
    return false;
  const NodeSpan bounds = Call(*iterable).arguments;
  if (variant.from_the_end) {
    if (bounds.size() != 2 || !facts.effects.of(*iterable).empty()) return false;
    patch.replace(*bounds[0], cat(patch.operand(*bounds[1]), " - ", turns));
  } else if (bounds.size() == 1) {
    patch.replace(*bounds[0], cat(turns));
  } else if (facts.effects.of(*iterable).empty()) {
    const std::string step = bounds.size() == 3 ? " * " + patch.operand(*bounds[2]) : "";
    patch.replace(*bounds[1], cat(patch.operand(*bounds[0]), " + ", turns, step));
  }
  return true;
}

/// Code that puts the tensors that a function's loop computes where they will be compared.
std::string exposing_code(const Profile& profile, const Facts& facts, const Node& loop) {
  std::vector<std::string> lines;
  for (const Node* target : nodes_of_kind(body_of(loop), NodeKind::kName)) {
    if (!is_target(*target) || !profile.assigned(*target).last.is_tensor()) continue;
    const bool is_kept = std::ranges::any_of(facts.reads_of(*target, loop), [&](const Node* read) {
      return !within(*read, loop) || facts.flow.reaching_in(*read, loop).from_before;
    });
    if (is_kept)
      add_once(lines,
               cat("globals()[\"", target->text, " after the loop\"] = ", target->text, "\n"));
  }
  return join(lines, "");
}

/// Gives other values to the numeric options that go into the code being fixed.
void add_other_options(const Facts& facts, const Node& target, std::vector<Variant>& variants) {
  Nodes options;
  facts.effects.derived_from(
      Definition::matches(target) ? Definition(target).body : target, [&](const Node& node) {
        const Node* name = Call::matches(node) && facts.api.symbol(node) == ".add_argument"
                               ? Call(node).argument(0)
                               : nullptr;
        if (name != nullptr && name->text.starts_with('-') &&
            only(facts.types.kinds({{&node}}), is::kInt | is::kFloat))
          options.push_back(&node);
        return options.size() == kMostOptions;
      });
  for (const Node* option : options) {
    const Node* usual = Call(*option).argument(Call::kKeywordOnly, "default");
    const double value = usual != nullptr ? number_of(*usual).value_or(0) : 0;
    const std::string& name = Call(*option).argument(0)->text;
    if (value != 0) variants.push_back({.arguments = {name, "0"}});
    variants.push_back({.arguments = {name, facts.types.kinds({{option}}) == is::kInt
                                                ? cat(std::llround(value) + 1)
                                            : value == 0 ? "0.5"
                                                         : cat(value / 2)}});
  }
}

}  // namespace

std::string Variant::name() const {
  if (flipped != nullptr) return cat("the other way on line ", flipped->line);
  if (!arguments.empty()) return "the arguments " + join(arguments, " ");
  if (is_eager) return "TensorFlow 2";
  if (from_the_end) return cat("the last ", count_of(*turns, "turn"));
  if (!turns) return "perturbed floats";
  return cat(count_of(*turns, "turn"), perturbed ? ", perturbed floats" : "");
}

std::optional<SourcePair> write_variant(const Profile& profile, const Fault& fault,
                                        const Proposal& proposal, const Variant& variant) {
  const Facts& facts = *proposal.facts;
  const Node& target = *proposal.target.node;
  try {
    Patch base(facts.api, target);
    hide_measurements(facts, fault, base);
    if (variant.perturbed && !perturb_floats(profile, facts, fault, base)) return std::nullopt;
    if (variant.turns) {
      const Node* loop = is_loop_statement(target) || For::matches(target) ? &target
                         : fault.loop.file == &base.file()                 ? fault.loop.node
                                                                           : nullptr;
      if (loop == nullptr || !shorten_loop(profile, facts, *loop, variant, base))
        return std::nullopt;
    }
    if (variant.flipped != nullptr) base.wrap(*variant.flipped, "(not (", "))");
    if (variant.exposed && is_loop_statement(target) && !scope_of(target).is(NodeKind::kModule))
      base.insert_after(target, exposing_code(profile, facts, target));
    const std::string fixed = proposal.write(base);
    for (const Node* run : proposal.mapping.dropped_runs)
      base.replace(*run, Patch::extra(base.text(*run)));
    return SourcePair{base.marked_text(), fixed};
  } catch (const Unfixable&) {
    return std::nullopt;
  }
}

std::vector<Variant> other_inputs(const Profile& profile, const Proposal& proposal) {
  const Facts& facts = *proposal.facts;
  const Node& target = *proposal.target.node;
  const Forms forms(facts, profile);
  std::vector<Variant> variants;
  for (const Node* node : find_all(*proposal.target.file->root, Branch::matches)) {
    const Node& test = Branch(*node).test;
    const Observed seen = profile.observed(test);
    // A test of the loop's own variables is one that the fix may rewrite.
    const bool is_rewritten =
        within(test, target) && has_any(test, [&](const Node& name) {
          return name.is(NodeKind::kName) &&
                 std::ranges::any_of(facts.flow.reaching(name).definitions, [&](const Node* one) {
                   return within(*one, target) &&
                          (!one->is(NodeKind::kParameter) || profile.observed(*one).varies);
                 });
        });
    const bool is_main_guard =
        has_any(test, [](const Node& name) { return is_name(name, "__name__"); });
    if (node->is(NodeKind::kWhile) || !seen.seen() || seen.varies ||
        seen.last.kind >= Kind::kArray || is_rewritten || is_main_guard || forms.is_constant(test))
      continue;
    if (variants.size() < kMostFlips) variants.push_back({.flipped = &test});
  }
  const bool reads_arguments =
      std::ranges::any_of(facts.values.expressions(), [&](const Node* node) {
        return node->is(NodeKind::kSubscript) &&
               facts.api.symbol(Access(*node).object) == "sys.argv";
      });
  for (const char* argument : {"0", "1", "7", "2.5"}) {
    if (reads_arguments) variants.push_back({.arguments = {argument}});
  }
  add_other_options(facts, target, variants);
  if (profile.tf1 && profile.mode_guessed) variants.push_back({.turns = 3, .is_eager = true});
  return variants;
}

}  // namespace graphloop::advice
