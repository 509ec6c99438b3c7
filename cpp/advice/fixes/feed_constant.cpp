// Takes arrays out of the graph: in 1.x by feeding them, and in a tf.function by capturing them.
#include <map>

#include "advice/rewrite/dtypes.h"
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/nouns.h"

namespace graphloop::advice {
namespace {

struct Embedded {
  const Node* data;
  const Growth* growth;
};

/// Adds the outermost arrays within a call that are the growth's constant, or have as many rows.
void find_embedded(const Profile& profile, const Node& call, const Growth& growth,
                   std::vector<Embedded>& found) {
  constexpr int64_t kFewestRows = 100;
  const Shape& shape = growth.constant_shape;
  python::walk(call, [&](const Node& node) {
    const Sample value = profile.value(node);
    if (!value.is_data() || is_sequence_display(node)) return !node.is(NodeKind::kLambda);
    const bool is_it = value.shape.num_elements() == shape.num_elements();
    const bool goes_with_it = value.shape.rank() > 0 && shape.rank() > 0 &&
                              value.shape[0] == shape[0] && value.shape[0] >= kFewestRows &&
                              profile.converted_dtype(node) != DType::kInvalid;
    const bool is_known =
        std::ranges::any_of(found, [&](const Embedded& one) { return one.data == &node; });
    if ((is_it || goes_with_it) && !is_known && !node.parent->is(NodeKind::kAttribute))
      found.push_back({&node, &growth});
    return false;
  });
}

/// The call that only wraps the data and can go with it, or the data itself.
const Node& with_its_wrapper(const Facts& facts, const Node& data) {
  const Node& user = user_of(data);
  return converted_value(facts, user) == &data || facts.calls(user, {"tf.constant_initializer"})
             ? user
             : data;
}

/// The dtype that TensorFlow gives the array, or "" for its own.
std::string dtype_given(const Draft& draft, const Node& data, const DTypes::Test& is_at_hand) {
  const Facts& facts = draft.facts;
  if (facts.kinds(data) != is::kArray && !(draft.profile.value(data).kind == Kind::kArray &&
                                           only(facts.kinds(data), is::kArray | is::kUnknown)))
    draft.refuse(data, "has ", draft.quote(data), ", which may be other than one array");
  const Node& user = user_of(data);
  if (facts.calls(user, {"tf.constant_initializer"})) {
    const Node* dtype = facts.calls(user_of(user), {"tf.get_variable"})
                            ? dtype_argument(facts, user_of(user))
                            : &user;
    if (dtype == &user) throw Unfixable{};
    return dtype != nullptr ? draft.patch.text(*dtype) : draft.patch.dtype(DType::kFloat32);
  }
  const DTypes dtypes(draft, is_at_hand);
  const bool is_as_given = dtypes.keeps_own(data) &&
                           draft.profile.converted_dtype(data) == draft.profile.value(data).dtype;
  const std::optional<DTypeCode> dtype = is_as_given ? DTypeCode{} : dtypes.converted(data);
  if (!dtype)
    draft.refuse(data, "gives ", draft.quote(data), " a dtype that no tensor at hand shows");
  return dtype->code;
}

void capture_constant(Draft& draft, const Node& data) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  for (const Node* save : facts.effects.everywhere(kExports)) {
    if (facts.calls(*save, {"tf.saved_model.save"}))
      draft.refuse(*save,
                   "saves the function, and would copy a tensor that it captured into the graph "
                   "just the same");
  }
  // An attribute gets its tensor where `__init__` sets it, and anything else before the function.
  const Node* owner = data.is(NodeKind::kAttribute) && is_variable(data)
                          ? class_of_method(scope_of(data))
                          : nullptr;
  const Node* initializer = owner != nullptr ? sure_initializer(facts, scope_of(data)) : nullptr;
  const Node* place = owner != nullptr ? nullptr : &top_level_statement(data);
  for (const Node* use : initializer != nullptr ? uses_of(*initializer, path_of(data)) : Nodes{}) {
    if (is_target(*use))
      place = Flow::guards(*use, *initializer).empty() ? &statement_of(*use) : nullptr;
  }
  const auto is_made_in = [&](const Node& scope) {
    return has_any(data, [&](const Node& name) {
      return name.is(NodeKind::kName) && within(facts.api.owner(name), scope);
    });
  };
  if (owner == nullptr && is_made_in(*place)) {
    const Node& function = scope_of(data);
    place = function.is(NodeKind::kFunction) && class_of_method(function) == nullptr &&
                    !is_made_in(function)
                ? &function
                : nullptr;
  }
  if (place == nullptr || !facts.effects.of(data).empty())
    throw Unfixable{"the array does not exist yet where the function is defined"};
  const auto change = facts.effects.change(data, [&](const Change& found) {
    return facts.effects.comes_between(*found.effect, *place, data);
  });
  if (change) refuse_change(draft, *change);

  const std::string dtype = dtype_given(draft, data, [](const Node&) { return false; });
  const std::string name = cat(owner != nullptr ? root_of(data)->text + "." : "",
                               patch.fresh_name(noun_for(data) + "_tensor"));
  const std::string code = cat(name, " = ", patch.tf(), ".constant(", patch.moved_text(data),
                               dtype.empty() ? "" : ", ", dtype, ")\n");
  owner != nullptr ? patch.insert_after(*place, code)
                   : patch.insert_before(*place, code + patch.gap_above(*place));
  patch.replace(with_its_wrapper(facts, data), name);
  draft.title = "Make the tensor outside the function";
}

class Feeder {
 public:
  explicit Feeder(Draft& draft) : draft_(draft), facts_(draft.facts), patch_(draft.patch) {}

  /// Puts a placeholder in the array's place.
  void add(const Embedded& array, const Node& call) {
    for (const Node* exporter : facts_.effects.everywhere(kExports)) {
      if (!measures_the_graph(facts_, *exporter))
        draft_.refuse(*exporter, "exports the graph, which would no longer hold the array");
    }
    Nodes makers;
    for (const Node* node : facts_.values.expressions()) {
      const Node* dataset = one_shot_dataset(facts_, *node);
      if (dataset != nullptr && depends_on(*dataset, *array.data)) makers.push_back(node);
    }
    if (makers.size() > 1)
      throw Unfixable{"a one-shot iterator cannot be fed; use an initializable one"};
    const Nodes users = makers.empty() ? runs_that_need(array) : makers;
    const std::string entry = replace(*array.data, users);
    for (const Node* user : users) add_once(entries_[user], entry);
    // A variable that starts from a tensor takes its shape from it, and refuses another.
    const Node* shape =
        facts_.calls(call, {"tf.get_variable"}) ? Call(call).argument(1, "shape") : nullptr;
    if (shape != nullptr) patch_.remove_argument(shape->parent == &call ? *shape : *shape->parent);
  }

  void feed() {
    for (const auto& [user, entries] : entries_)
      one_shot_dataset(facts_, *user) != nullptr ? initialise_iterator(*user, entries)
                                                 : add_feeds(draft_, *user, entries);
  }

 private:
  bool depends_on(const Node& value, const Node& data) const {
    return facts_.effects.derived_from(value, [&](const Node& node) { return &node == &data; }) !=
           nullptr;
  }

  /// Whether fetches may need the constant, though it be through a collection.
  bool reach(const Node& fetches, const Node& data) const {
    const bool is_collected =
        std::ranges::any_of(facts_.effects.everywhere(kCollects),
                            [&](const Node* writer) { return depends_on(*writer, data); });
    return facts_.effects.derived_from(fetches, [&](const Node& node) {
      return &node == &data || (is_collected && facts_.has(node, kReadsCollections) &&
                                !facts_.has(node, kInitializes));
    }) != nullptr;
  }

  /// The calls that may run something that depends on the constant. Of one that a variable or an
  /// iterator starts from, only initializers do.
  Nodes runs_that_need(const Embedded& array) const {
    const Node& data = *array.data;
    const Growth& growth = *array.growth;
    Nodes runs;
    for (const RunSite& site : draft_.profile.run_sites) {
      if (site.graph == growth.graph && !site.stack.empty() && site.needs(growth.largest_constant))
        add_once(runs, site.stack.back().node);
    }
    if (runs.empty()) throw Unfixable{"no run needs the array, so there is nowhere to feed it"};
    const auto initializes = [&](const Node* run) {
      const Node* fetches = fetches_of(draft_, *run);
      return fetches != nullptr && facts_.effects.derived_from(*fetches, [&](const Node& node) {
        return facts_.has(node, kInitializes) ||
               is_one_of(facts_.api.symbol(node), {".initial_value", ".initialized_value"});
      }) != nullptr;
    };
    const bool is_a_start = std::ranges::all_of(runs, initializes);
    for (const Node* run : facts_.effects.everywhere(kRuns | kFinalizes)) {
      const Node* fetches = fetches_of(draft_, *run);
      const bool is_handed_on =
          !Call::matches(*run) && is_one_of(facts_.api.symbol(*run), {".run", ".eval"});
      const bool may_need =
          is_handed_on || (is_a_start ? initializes(run) || facts_.has(*run, kOpensSession)
                                      : fetches != nullptr && reach(*fetches, data));
      // One that ran and did not need it may be given other fetches another time.
      const bool is_settled = draft_.profile.runs_at(*run) && fetches != nullptr &&
                              facts_.values.deep(facts_.values.of(*fetches), false).size() == 1;
      if (may_need && !is_settled && facts_.effects.may_follow(data, *run)) add_once(runs, run);
    }
    for (const Node* run : runs) {
      if (facts_.api.unit_of(*run).file != &patch_.file() || fetches_of(draft_, *run) == nullptr)
        draft_.refuse(*run, "may need the array, and takes no feed");
    }
    return runs;
  }

  /// Returns what the users have to add to their feeds.
  std::string replace(const Node& data, const Nodes& users) {
    const Node& statement = statement_of(data);
    const Node& scope = scope_of(statement);
    const auto all_within = [&](const Node* outer) {
      return outer != nullptr &&
             std::ranges::all_of(users, [&](const Node* user) { return within(*user, *outer); });
    };
    // A placeholder that is made only at times can be fed only through a dict that may lack it.
    const bool is_sure = std::ranges::all_of(Flow::guards(data, scope), [&](const Node* guard) {
      return std::ranges::all_of(
          users, [&](const Node* user) { return contains(Flow::guards(*user, scope), guard); });
    });
    const bool is_near = is_sure && all_within(&scope);
    const bool is_member =
        is_sure && !is_near && scope.text == "__init__" && all_within(class_of_method(scope));
    const std::string prefix = is_member ? cat(self_of(scope), ".") : "";
    const bool is_far = !is_near && !is_member;
    const bool is_made_again = facts_.effects.may_follow(data, data);
    if (is_made_again &&
        (is_far ? !facts_.effects.everywhere(kMakesGraph | kResetsGraph).empty()
                : facts_.effects.find(scope.is(NodeKind::kFunction) ? scope : statement,
                                      kMakesGraph | kResetsGraph) == nullptr))
      draft_.refuse(data,
                    "may be reached several times, and each would leave a placeholder of its own");
    if (!Flow::guards(data, statement).empty()) throw Unfixable{};

    const std::string dtype = dtype_given(draft_, data, [&](const Node& path) {
      return within(path, statement) || facts_.api.owner(*root_of(path)).is(NodeKind::kModule);
    });
    std::string value = patch_.moved_text(data);
    std::string prologue;
    const auto changes_by = [&](bool mutation) {
      return facts_.effects.change(data, [&](const Change& change) {
        return (change.effect->kind >= Effect::Kind::kMutates) == mutation &&
               std::ranges::any_of(users, [&](const Node* user) {
                 return facts_.effects.comes_between(*change.effect, data, *user);
               });
      });
    };
    const bool is_mutated = changes_by(true).has_value();
    const bool is_stable =
        is_variable(data) && !is_mutated &&
        (is_far || ((is_near || data.is(NodeKind::kAttribute)) && !changes_by(false)));
    if (!is_stable) {
      const std::string kept = prefix + patch_.fresh_name(noun_for(data) + "_data");
      prologue = cat(kept, " = ", is_mutated ? patch_.operand(data) + ".copy()" : value, "\n");
      value = kept;
    }
    const std::string code =
        placeholder_code(patch_, dtype.empty() ? value + ".dtype" : dtype, value + ".shape");

    const Node& replaced = with_its_wrapper(facts_, data);
    if (&replaced != &data && Call(replaced).argument(Call::kKeywordOnly, "name") != nullptr)
      require_nodes_unnamed(draft_, replaced);
    std::string placeholder(assigned_name(statement));
    if (&replaced != &data && replaced.parent == &statement && is_near && !placeholder.empty() &&
        facts_.api.bindings(Assignment(statement).target).size() == 1) {
      patch_.replace(replaced, code);
    } else {
      placeholder = prefix + patch_.fresh_name(noun_for(data) + "_in");
      prologue += cat(placeholder, " = ", code, "\n");
      patch_.replace(replaced, placeholder);
    }
    if (is_far) prologue += cat(shared_feeds(statement), "[", placeholder, "] = ", value, "\n");
    patch_.insert_before(statement, prologue);
    return is_far ? "**" + shared_feeds_ : cat(placeholder, ": ", value);
  }

  /// A dict at the top level, for runs that cannot see the variables of the code that builds.
  const std::string& shared_feeds(const Node& first_use) {
    if (shared_feeds_.empty()) {
      shared_feeds_ = patch_.fresh_name("array_feeds");
      const Node& top = top_level_statement(first_use);
      patch_.insert_before(top, cat(shared_feeds_, " = {}\n", patch_.gap_above(top)));
    }
    return shared_feeds_;
  }

  /// A one-shot iterator takes no feed. An initializable one is fed once its session is open.
  void initialise_iterator(const Node& maker, const std::vector<std::string>& entries) {
    const Node& statement = statement_of(maker);
    const Nodes openers = facts_.effects.everywhere(kOpensSession);
    const Node* opener =
        openers.size() == 1 && &scope_of(*openers[0]) == &scope_of(maker) ? openers[0] : nullptr;
    const Node* session = opener == nullptr                    ? nullptr
                          : WithItem::matches(*opener->parent) ? WithItem(*opener->parent).target
                          : Assignment::matches(*opener->parent)
                              ? &Assignment(*opener->parent).target
                              : nullptr;
    if (session == nullptr || !is_variable(*session) ||
        !std::ranges::all_of(Flow::guards(maker, scope_of(maker)), [&](const Node* guard) {
          return opener->begin < maker.begin ||
                 contains(Flow::guards(*opener, scope_of(maker)), guard);
        })) {
      throw Unfixable{
          "a one-shot iterator cannot be fed, and no one session is at hand to start another"};
    }

    make_initializable(patch_, maker);
    std::string iterator;
    if (maker.parent == &statement && statement.is(NodeKind::kAssign)) {
      iterator = patch_.text(Assignment(statement).target);
    } else {
      iterator = patch_.fresh_name("iterator");
      patch_.insert_before(statement, patch_.assignment_code(iterator, maker));
      patch_.replace(maker, iterator);
    }
    insert_in_session(patch_, opener->begin > maker.begin ? statement_of(*opener) : statement,
                      run_code(patch_, patch_.text(*session), iterator + ".initializer", entries));
  }

  Draft& draft_;
  const Facts& facts_;
  Patch& patch_;
  std::map<const Node*, std::vector<std::string>> entries_;  ///< For each run or iterator.
  std::string shared_feeds_;
};

void write_feed_constant(Draft& draft) {
  // 2.x, run eagerly, has no placeholders.
  if (draft.profile.tf1 && draft.profile.mode_guessed) throw Unfixable{};
  Feeder feeder(draft);
  std::vector<Embedded> arrays;
  for (const Growth* growth : draft.fault.growth) {
    const bool is_large = growth == draft.fault.growth[0];
    const Node& call = is_large ? draft.target : *growth->place().node;
    if (!is_large && growth->place().file != &draft.patch.file()) continue;
    const size_t before = arrays.size();
    find_embedded(draft.profile, call, *growth, arrays);
    if (arrays.empty() || growth->turns > 1) throw Unfixable{};
    for (size_t i = before; i < arrays.size(); ++i)
      draft.profile.tf1 ? feeder.add(arrays[i], call) : capture_constant(draft, *arrays[i].data);
  }
  if (!draft.profile.tf1) return;
  feeder.feed();
  draft.title = arrays.size() == 1 ? "Feed the array through a placeholder"
                                   : "Feed the arrays through placeholders";
}

}  // namespace

extern const FixKind kFeedConstant = {
    .id = "feed-constant",
    .rules = "large-constant",
    .rank = 10,
    .summary =
        "In 1.x, puts a placeholder in its place and feeds the runs that need it: the "
        "initializer's, or each one. In a `tf.function`, converts the array outside, so that it is "
        "captured and not copied.",
    .write = write_feed_constant,
};

}  // namespace graphloop::advice
