#include "advice/verify/variant.h"

#include <cstdlib>

#include "advice/rewrite/loop_code.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

bool measures_the_graph(const SourceFile& file, const Node& node) {
  const std::string_view callee = callee_name(node);
  if (callee == "ByteSize" || callee.ends_with("_get_tracing_count")) return true;
  const std::string_view text = file.source_of(node);
  return callee == "len" && (mentions(text, "get_operations") || mentions(text, "graph_def") ||
                             mentions(text, "_nodes_by_name") || mentions(text, "_variables()"));
}

/// A `print` in a tf.function runs once a trace, and so counts the traces.
bool prints_when_traced(const Fault& fault, const Node& node) {
  return !fault.traces.empty() && is_print(node) && within(node, *fault.traces[0]->definition.node);
}

void hide_measurements(const Fault& fault, Patch& patch) {
  python::walk(*patch.file().root, [&](const Node& node) {
    if (!measures_the_graph(patch.file(), node) && !prints_when_traced(fault, node)) return true;
    patch.replace(node, "1");
    return false;
  });
}

/// Scales each float literal and each tensor of ones down by its own few percent, which keeps
/// rates and probabilities valid. Counts and exponents stay.
bool perturb_floats(const Profile& profile, const Fault& fault, Patch& patch) {
  int changed = 0;
  const auto next_factor = [&] { return 0.99 - 0.007 * (changed++ % 11); };
  python::walk(*patch.file().root, [&](const Node& node) {
    const std::string_view callee = callee_name(node);
    if (is_one_of(callee, {"int", "range", "xrange", "arange", "round"}) ||
        node.is(NodeKind::kFString) || measures_the_graph(patch.file(), node) ||
        prints_when_traced(fault, node)) {
      return false;
    }
    if (is_one_of(callee, {"ones", "ones_like"}) && is_floating(profile.value(node).dtype)) {
      patch.wrap(node, "(", cat(" * ", next_factor(), ")"));
      return false;
    }
    if (!node.is(NodeKind::kFloat)) return true;
    const Node& user = *node.parent;
    const double value = std::strtod(node.text.c_str(), nullptr);
    const bool is_exponent =
        user.is(NodeKind::kBinary) && user.binary_op() == python::BinaryOp::kPow;
    constexpr double kLargestRate = 100;
    if (value != 0 && value < kLargestRate && !is_exponent) {
      const std::string digits = cat(value * next_factor());
      patch.replace(node, digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits);
    }
    return true;
  });
  return changed > 0;
}

bool shorten_loop(const Profile& profile, const Node& loop, int turns, Patch& patch) {
  if (loop.is(NodeKind::kWhile)) return false;
  const Node* iterable = &loop[1];
  if (callee_name(*iterable) == "enumerate" && iterable->size() == 2) iterable = &(*iterable)[1];
  if (const Node* forwards = reversed_sequence(*iterable)) iterable = forwards;
  const Sample value = profile.value(*iterable);
  if (!python::path_of(*iterable).empty() && (value.is_list || value.kind == Kind::kArray)) {
    patch.wrap(*iterable, "", cat("[:", turns, "]"));
    return true;
  }
  const Node& call = *iterable;
  if (value.kind != Kind::kRange || !is_one_of(callee_name(call), {"range", "xrange"}))
    return false;
  if (call.size() == 2) {
    patch.replace(call[1], cat(turns));
  } else {
    const std::string step = call.size() == 4 ? " * " + patch.operand(call[3]) : "";
    patch.replace(call[2], cat(patch.operand(call[1]), " + ", turns, step));
  }
  return true;
}

void expose_results(const Profile& profile, const Node& loop, Patch& patch) {
  if (!is_loop_statement(loop) || scope_of(loop).is(NodeKind::kModule)) return;
  const python::Liveness liveness(scope_of(loop));
  for (const std::string& name : python::names_in(body_of(loop)).assigned) {
    if (!liveness.before(body_of(loop)).contains(name) && !liveness.after(loop).contains(name))
      continue;
    const Nodes uses = occurrences(loop, name);
    if (uses.empty() || !assigned_value(profile, *uses.back()).last.is_tensor()) continue;
    patch.insert_after(loop, cat("globals()[\"", name, " after the loop\"] = ", name, "\n"));
  }
}

}  // namespace

std::string Variant::name() const {
  if (!turns) return "perturbed floats";
  return cat(count_of(*turns, "turn"), perturbed ? ", perturbed floats" : "");
}

std::optional<SourcePair> write_variant(const Profile& profile, const Fault& fault,
                                        const Proposal& proposal, const Variant& variant) {
  const SourceFile& file = *proposal.target.file;
  const Node& target = *proposal.target.node;
  try {
    Patch original(file);
    hide_measurements(fault, original);
    if (variant.perturbed && !perturb_floats(profile, fault, original)) return std::nullopt;
    if (variant.turns) {
      const bool is_loop = is_loop_statement(target) || target.is(NodeKind::kCompFor);
      const Node* loop = is_loop ? &target : fault.loop.file == &file ? fault.loop.node : nullptr;
      if (loop == nullptr || !shorten_loop(profile, *loop, *variant.turns, original))
        return std::nullopt;
    }
    Draft draft{profile, fault, target, original};
    proposal.kind->write(draft);
    draft.patch.import_tensorflow_if_needed();
    if (variant.exposed) {
      expose_results(profile, target, original);
      expose_results(profile, target, draft.patch);
    }
    return SourcePair{apply_edits(file.text, original.edits()),
                      apply_edits(file.text, draft.patch.edits())};
  } catch (const Unfixable&) {
    return std::nullopt;
  }
}

}  // namespace graphloop::advice
