// Breaks each verified fix of a program in several ways, and has verification judge the results.
// It is linked as WebAssembly, where a run costs far less than under the sanitizers.
#include <emscripten/bind.h>

#include "advice/recorder/recorder.h"
#include "advice/verify/verification.h"

namespace graphloop::advice {
namespace {

struct Mutation {
  std::string_view name;
  /// The code to put in the place of a node, or "" if the mutation is not for that one.
  std::string (*apply)(const Api& api, const Node& node);
};

std::string code_of(const Api& api, const Node& node) {
  return cat("(", api.unit_of(node).file->source_of(node), ")");
}

bool is_call_of(const Api& api, const Node& node, std::string_view symbol) {
  return Call::matches(node) && api.symbol(node) == symbol;
}

std::string drop_a_cast(const Api& api, const Node& node) {
  return is_call_of(api, node, "tf.cast") ? code_of(api, *Call(node).arguments[0]) : "";
}

std::string swap_operands(const Api& api, const Node& node) {
  if (!node.is(NodeKind::kBinary) || node.binary_op() == BinaryOp::kAdd ||
      node.binary_op() == BinaryOp::kMul)
    return "";
  const Arithmetic parts(node);
  return cat("(", code_of(api, parts.right), python::symbol(parts.op), code_of(api, parts.left),
             ")");
}

std::string lose_a_turn(const Api& api, const Node& node) {
  if (is_call_of(api, node, "tf.range")) return code_of(api, node) + "[1:]";
  if (node.parent != nullptr && node.parent->is(NodeKind::kFor) && is_call_of(api, node, "range"))
    return cat("list", code_of(api, node), "[1:]");
  // A loop in the graph starts from its second turn.
  if (!is_call_of(api, node, "tf.while_loop")) return "";
  const Call loop(node);
  const Node& starts = *loop.arguments[2];
  std::vector<std::string> arguments;
  for (const Node* argument : loop.arguments)
    arguments.emplace_back(api.unit_of(node).file->source_of(*argument));
  arguments[2] = cat("(lambda s: [", arguments[1], "(*s)[0]] + s[1:])(", arguments[2], ")");
  const bool counts = starts.size() > 1 && !starts.children[0]->is(NodeKind::kName);
  return counts ? cat(code_of(api, loop.callee), "(", join(arguments, ", "), ")") : "";
}

std::string freeze_a_value(const Api& api, const Node& node) {
  const Node* user = node.parent;
  const bool is_fed = user != nullptr && user->is(NodeKind::kPair) && &node == &user->last();
  const bool is_passed = is_call_of(api, node, "tf.constant") && Call::matches(user_of(node));
  const bool is_loaded =
      user != nullptr && is_call_of(api, *user, ".load") && &node == Call(*user).arguments[0];
  return is_fed || is_passed || is_loaded
             ? cat("globals().setdefault('frozen', ", code_of(api, node), ")")
             : "";
}

constexpr Mutation kMutations[] = {{"drop a cast", drop_a_cast},
                                   {"swap operands", swap_operands},
                                   {"lose a turn", lose_a_turn},
                                   {"freeze a value", freeze_a_value}};

/// What tells a node from others in any variant of the text, where numbers and the bounds of
/// loops may be others.
std::string signature_of(const Node& node) {
  if (number_of(node) || node.is(NodeKind::kLambda)) return "#";
  if (Call::matches(node) && node.parent->is(NodeKind::kFor))
    return signature_of(Call(node).callee) + signature_of(For(*node.parent).target);
  std::string signature = cat(static_cast<int>(node.kind), node.text, "(");
  for (const Node* child : node.children)
    signature += child != nullptr ? signature_of(*child) : "-";
  return signature + ")";
}

/// A fixed text with its marks taken out, and its tree.
struct Parsed {
  explicit Parsed(std::string text)
      : marks(Patch::take_marks(text)),
        file(python::parse("fixed.py", std::move(text))),
        api({file.get()}) {}

  /// With one node mutated, and the marks put back.
  std::string mutated(const Mutation& mutation, const std::string& signature) const {
    std::vector<Edit> edits;
    for (const Node* node :
         find_all(*file->root, [&](const Node& one) { return signature_of(one) == signature; })) {
      std::string code = mutation.apply(api, *node);
      if (edits.empty() && !code.empty())
        edits.push_back({node->begin, node->end, std::move(code)});
    }
    for (const uint32_t mark : marks) {
      if (edits.empty() || mark < edits[0].begin || mark >= edits[0].end)
        edits.push_back({mark, mark, Patch::extra("")});
    }
    sort_by(edits, [](const Edit& edit) { return edit.begin; });
    return apply_edits(file->text, edits);
  }

  std::vector<uint32_t> marks;
  std::unique_ptr<SourceFile> file;
  Api api;
};

template <class Step>
void finish(Step step) {
  while (step(Deadline::after(1)) != Status::kDone) {
  }
}

/// Whether an edit wrote the node, or moved it.
bool is_written(const Fix& fix, const Node& node) {
  int64_t shift = 0;
  return std::ranges::any_of(fix.edits, [&](const Edit& edit) {
    const int64_t begin = edit.begin + shift;
    shift += std::ssize(edit.text) - int64_t{edit.end - edit.begin};
    return node.begin >= begin && node.end <= begin + std::ssize(edit.text);
  });
}

/// One line for each mutant: its verdict, the fix, the mutation and the code that it changed.
std::string judge_mutants(const std::string& source) {
  const modules::ProgramOptions options{.source = source};
  Recorder recorder;
  modules::ProgramOptions recorded = options;
  recorded.observers = {&recorder};
  recorded.hosts = {&recorder};
  recorded.enforce_finalize = false;
  Trial baseline(recorded, Control::kNone);
  finish([&](Deadline deadline) { return baseline.complete(deadline, false); });
  finish([&](Deadline deadline) { return recorder.read_graphs(baseline.program(), deadline); });

  std::string lines;
  for (const Diagnosis& diagnosis : diagnose(recorder.profile())) {
    for (size_t i = 0; i < diagnosis.proposals.size(); ++i) {
      const Proposal& proposal = diagnosis.proposals[i];
      const auto verdict_on = [&](const Proposal& tried) {
        Fix fix = diagnosis.fault.finding.fixes[i];
        Verification verification(options, baseline, recorder.profile(), diagnosis.fault, tried,
                                  fix);
        finish([&](Deadline deadline) { return verification.step(deadline); });
        return fix.verdict;
      };
      const Fix& fix = diagnosis.fault.finding.fixes[i];
      const Verdict verdict = verdict_on(proposal);
      lines += cat(verdict_name(verdict), "\t", fix.id, "\tnone\t\n");
      if (verdict != Verdict::kVerified) continue;
      const Parsed fixed(apply_edits(source, fix.edits));
      for (const Mutation& mutation : kMutations) {
        std::vector<std::string> tried;
        for (const Node* node :
             find_all(*fixed.file->root, [&](const Node& one) { return is_written(fix, one); })) {
          const std::string signature = signature_of(*node);
          if (mutation.apply(fixed.api, *node).empty() || contains(tried, signature)) continue;
          tried.push_back(signature);
          Proposal mutant = proposal;
          mutant.write = [&](const Patch& base) {
            return Parsed(proposal.write(base)).mutated(mutation, signature);
          };
          const std::string_view code = fixed.file->source_of(*node);
          lines += cat(verdict_name(verdict_on(mutant)), "\t", fix.id, "\t", mutation.name, "\t",
                       code.substr(0, code.find('\n')), "\n");
        }
      }
    }
  }
  return lines;
}

}  // namespace

EMSCRIPTEN_BINDINGS(mutants) { emscripten::function("judgeMutants", &judge_mutants); }

}  // namespace graphloop::advice
