// Keeps a loaded model by its path, so that it is traced once however often it is asked for.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

/// What `tf.saved_model.save` was given is state of the loaded object, if its functions change it.
void require_saved_functions_stateless(const Draft& draft) {
  const Facts& facts = draft.facts;
  for (const Node* save : facts.effects.everywhere(kExports)) {
    if (!Call::matches(*save)) continue;
    for (const Node* argument : Call(*save).arguments) {
      for (const Source& saved : facts.values.deep(facts.values.of(value_of(*argument)), true)) {
        if (!Definition::matches(*saved.node)) continue;
        for (const Node* function : find_all(*saved.node, Definition::matches)) {
          const Node* state =
              facts.values.tracers(*function).empty()
                  ? nullptr
                  : facts.effects.find(
                        function->is(NodeKind::kLambda) ? Definition(*function).body : *function,
                        kHasEffect | kDraws);
          if (state != nullptr)
            draft.refuse(*state, "gives the saved model state that each load starts afresh");
        }
      }
    }
  }
}

void require_only_read(const Draft& draft, const Node& load) {
  const Facts& facts = draft.facts;
  for (const Node* use : uses_of_made(draft, load)) {
    if (use->is_statement()) continue;
    const Node* call = Call::matches(*use) ? use : method_call(facts, *use, kUsesModel);
    // What a SavedModel has besides its variables is the functions that were saved.
    const bool is_saved_function =
        facts.calls(load, {"tf.saved_model.load"}) && use->is(NodeKind::kAttribute) &&
        (use->text == "signatures" ||
         (is_callee(*use) && facts.values.roles(*use->parent) == kTensorFlow));
    if (is_saved_function) continue;
    if (call != nullptr) {
      require_plain_callbacks(draft, *call);
      require_no_state_in_layers(draft, *call);
    } else if (!is_one_of(use->text, {"input_shape", "output_shape", "summary"}) ||
               !is_read(*use)) {
      draft.refuse(*use, "may change the loaded model through `", use->text,
                   "`, and the next load undid that");
    }
  }
  require_saved_functions_stateless(draft);
}

/// Whether the text shows that two values are different paths.
bool are_other_paths(const Facts& facts, const Node& a, const Node& b) {
  const auto is_written = [](const Source& one) { return one.node->is(NodeKind::kStr); };
  return std::ranges::all_of(facts.values.of(a), [&](const Source& mine) {
    return is_written(mine) && std::ranges::all_of(facts.values.of(b), [&](const Source& theirs) {
             const auto name = [](const Source& one) {
               return one.node->text.substr(one.node->text.rfind('/') + 1);
             };
             return is_written(theirs) && name(mine) != name(theirs) &&
                    !mentions(mine.node->text, theirs.node->text);
           });
  });
}

bool leaves_the_file(const Facts& facts, const Node& at, const Node& path, int depth = 0) {
  constexpr int kLongestMethodChain = 3;
  if (at.is(NodeKind::kPrint) || facts.has(at, kTouchesNoFile)) return true;
  const auto call = as<Call>(at);
  if (!call) return false;
  if (facts.has(at, kSetsWeights))
    return call->argument(Call::kKeywordOnly, "callbacks") == nullptr && !call->unpacks();
  if (facts.calls(at, {"open"}) && !call->unpacks() && call->argument(0, "file") != nullptr) {
    const Node* mode = call->argument(1, "mode");
    return mode == nullptr ||
           (mode->is(NodeKind::kStr) && is_one_of(mode->text, {"r", "rb", "rt"})) ||
           are_other_paths(facts, *call->argument(0, "file"), path);
  }
  // A method of a file, a logger or a generator is as harmless as what made its object.
  return depth < kLongestMethodChain && call->receiver != nullptr &&
         !facts.api.is_library(call->callee) && !facts.has(at, kTensorFlow) &&
         facts.values.roles(at) != 0 &&
         std::ranges::all_of(
             facts.values.of(*call->receiver),
             [&](const Source& source) {
               return leaves_the_file(facts, *source.node, path, depth + 1);
             });
}

/// Whether a call is another library's, and is given nothing that has to do with the path.
bool is_unrelated(const Facts& facts, const Node& call, const Node& path) {
  const std::string& symbol = facts.api.symbol(call);
  if (!facts.values.is_unresolved(call) || symbol.empty() || symbol.starts_with("shutil.") ||
      symbol.starts_with("subprocess."))
    return false;
  return std::ranges::none_of(Call(call).arguments, [&](const Node* argument) {
    return facts.effects.derived_from(*argument, [&](const Node& part) {
      return facts.effects.derived_from(path, [&](const Node& own) {
        return own.is(NodeKind::kStr) ? same_code(own, part) : &own == &part;
      }) != nullptr;
    }) != nullptr;
  });
}

void require_file_unchanged(Draft& draft, const Node& load, const Node& path) {
  const Facts& facts = draft.facts;
  for (const Api::Unit& unit : facts.api.units()) {
    for (const Node* call : nodes_of_kind(*unit.file->root, NodeKind::kCall)) {
      const bool may_act = facts.values.is_unresolved(*call) ||
                           facts.has(*call, kExports | kReflects) ||
                           (facts.has(*call, kActs) && !facts.has(*call, kPure));
      if (!may_act || leaves_the_file(facts, *call, path)) continue;
      if (!facts.effects.may_follow(load, *call) || !facts.effects.may_follow(*call, load))
        continue;
      // A sketch's fix is never applied by default, and most of its calls are unknown.
      if (draft.profile.estimated && is_unrelated(facts, *call, path))
        add_once(draft.notes, "It takes the calls of other libraries to leave the file alone.");
      else
        draft.refuse(*call, "calls ", draft.quote(Call(*call).callee),
                     ", which may change the file between two loads");
    }
  }
}

void write_load_once(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& load = draft.target;
  if (draft.profile.tf1 || !Call::matches(load) || !facts.has(load, kLoadsModel)) throw Unfixable{};
  const Call call(load);
  if (call.arguments.empty() || call.unpacks() || patch.is_python2()) throw Unfixable{};
  const Node* path = call.argument(0, "filepath");
  if (path == nullptr) path = call.argument(0, "export_dir");
  if (path == nullptr) throw Unfixable{};
  require_only_read(draft, load);
  require_file_unchanged(draft, load, *path);
  if (const Node* seed = seed_anywhere(facts))
    draft.refuse(*seed, "sets a seed, and each load draws from it for its layers");
  for (const Node* name : nodes_of_kind(load, NodeKind::kName)) {
    if (within(*name, *path)) continue;
    const NodeSpan bindings = facts.api.bindings(*name);
    const bool is_fixed = facts.api.owner(*name).is(NodeKind::kModule) &&
                          (facts.api.is_library(*name) ||
                           (bindings.size() == 1 && Definition::matches(*bindings[0])));
    if (!is_fixed)
      draft.refuse(*name, "loads with `", name->text, "`, which could not be the key of a cache");
  }

  const std::string name = patch.fresh_name("load_once");
  const std::string parameter = uses_of(load, "path").size() > uses_of(*path, "path").size()
                                    ? patch.fresh_name("path")
                                    : "path";
  const std::string given = patch.text(*path);
  patch.replace(*path, parameter);
  const std::string code = cat("return ", patch.moved_text(load), "\n");
  patch.replace(load, cat(name, "(", given, ")"));
  insert_helper(patch, load,
                cat("@", patch.imported("functools"), ".lru_cache(maxsize=16)\ndef ", name, "(",
                    parameter, "):\n", patch.indented(code)));
  draft.title = "Load each file once";
  draft.notes.emplace_back(
      "If another process replaces the file, this one goes on with the model that it has.");
  if (facts.effects.everywhere(kShowsNames | kExports).empty())
    draft.notes.emplace_back(
        "It takes the file to hold no stateful layer, which a new load would have reset.");
}

}  // namespace

extern const FixKind kLoadOnce = {
    .id = "load-once",
    .rules = "model-per-item",
    .rank = 10,
    .summary = "Keeps the loaded models in a cache, by their paths.",
    .write = write_load_once,
};

}  // namespace graphloop::advice
