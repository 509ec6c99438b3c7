// Takes arrays out of the graph: in 1.x by feeding them, and in a tf.function by capturing them.
#include <map>

#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

struct Embedded {
  const Node* data;
  DType dtype;
  const Growth* growth;
};

/// Adds the outermost arrays within a call that are the growth's constant, or have as many rows.
void find_embedded(const Profile& profile, const Node& call, const Growth& growth,
                   std::vector<Embedded>& found) {
  constexpr int64_t kFewestRows = 100;
  const graph::TensorType& type = growth.constant_type();
  python::walk(call, [&](const Node& node) {
    const Sample value = profile.value(node);
    if (!value.is_data() || is_sequence_display(node)) return !node.is(NodeKind::kLambda);
    const bool is_it = value.shape.num_elements() == type.shape.num_elements();
    const bool goes_with_it = value.shape.rank() > 0 && type.shape.rank() > 0 &&
                              value.shape[0] == type.shape[0] && value.shape[0] >= kFewestRows;
    const DType dtype = is_it ? type.dtype : profile.converted_dtype(node);
    const bool is_known = std::any_of(found.begin(), found.end(),
                                      [&](const Embedded& one) { return one.data == &node; });
    if ((is_it || goes_with_it) && dtype != DType::kInvalid && !is_known &&
        !node.parent->is(NodeKind::kAttribute)) {
      found.push_back({&node, dtype, &growth});
    }
    return false;
  });
}

/// The call that only wraps the data and can go with it, or the data itself.
const Node* with_its_wrapper(const Node& data) {
  const Node& user = user_of(data);
  return converted_value(user) == &data || callee_name(user) == "constant_initializer" ? &user
                                                                                       : &data;
}

/// The statement of `__init__` that last sets `self.name`, or null.
const Node* set_in_initializer(const Node& attribute) {
  const Node* owner = class_of_method(scope_of(attribute));
  if (owner == nullptr || initializer_of(*owner) == nullptr) return nullptr;
  const Bindings bindings(*initializer_of(*owner));
  const std::vector<const Binding*> all = bindings.of(python::path_of(attribute));
  return all.empty() ? nullptr : all.back()->statement;
}

void capture_constant(Draft& draft, const Embedded& array) {
  Patch& patch = draft.patch;
  const Node& data = *array.data;
  const Node* setter = data.is(NodeKind::kAttribute) ? set_in_initializer(data) : nullptr;
  const Node& function = top_level_statement(data);
  const Node& root = *patch.file().root;
  const Bindings globals(root);
  for (const Node* variable : setter != nullptr ? Nodes{} : variables_read(data)) {
    const std::vector<const Binding*> bindings = globals.of(python::path_of(*variable));
    if (inner_binder(*variable, root) != nullptr || bindings.empty() ||
        bindings.back()->from > function.begin) {
      throw Unfixable{"the array does not exist yet where the function is defined"};
    }
  }
  const std::string name =
      (setter != nullptr ? "self." : "") + patch.fresh_name(noun_for(data) + "_tensor");
  const std::string code = cat(name, " = ", patch.tf(), ".constant(", patch.moved_text(data), ", ",
                               patch.dtype(array.dtype), ")\n");
  if (setter != nullptr) {
    patch.insert_after(*setter, code);
  } else {
    patch.insert_before(function, code + patch.gap_above(function));
  }
  patch.replace(*with_its_wrapper(data), name);
  draft.title = "Make the tensor outside the function";
}

class Feeder {
 public:
  explicit Feeder(Draft& draft) : profile_(draft.profile), patch_(draft.patch) {}

  /// Puts a placeholder in the array's place.
  void add(const Embedded& array, const Node& call) {
    const Nodes makers = callee_name(call).starts_with("from_tensor")
                             ? find_all(*patch_.file().root, makes_one_shot_iterator)
                             : Nodes{};
    if (makers.size() > 1)
      throw Unfixable{"a one-shot iterator cannot be fed; use an initializable one"};
    const Nodes users = makers.empty() ? runs_that_need(*array.growth) : makers;
    const std::string entry = replace(array, users);
    for (const Node* user : users) add_once(entries_[user], entry);
    // A variable that starts from a tensor takes its shape from it, and refuses another.
    const Node* shape = callee_name(call) == "get_variable" ? argument(call, 1, "shape") : nullptr;
    if (shape != nullptr) patch_.remove_argument(shape->parent == &call ? *shape : *shape->parent);
  }

  void feed() {
    for (const auto& [user, entries] : entries_) {
      if (makes_one_shot_iterator(*user)) {
        initialise_iterator(*user, entries);
      } else {
        add_feeds(profile_, patch_, *user, entries);
      }
    }
  }

 private:
  /// The calls that run something that depends on the constant, each once.
  Nodes runs_that_need(const Growth& growth) const {
    Nodes runs;
    for (const RunSite& site : profile_.run_sites) {
      if (site.graph != growth.graph || site.stack.empty() || !site.needs(growth.largest_constant))
        continue;
      const Place& run = site.stack.back();
      if (run.file != &patch_.file() || fetches_of(profile_, *run.node) == nullptr) {
        throw Unfixable{cat("the call on line ", run.line(), " needs the array and takes no feed")};
      }
      add_once(runs, run.node);
    }
    if (runs.empty()) throw Unfixable{"no run needs the array, so there is nowhere to feed it"};
    return runs;
  }

  /// Returns what the users have to add to their feeds.
  std::string replace(const Embedded& array, const Nodes& users) {
    const Node& data = *array.data;
    const Node& statement = statement_of(data);
    const Node& scope = scope_of(statement);
    const auto all_within = [&](const Node* outer) {
      return outer != nullptr && std::all_of(users.begin(), users.end(), [&](const Node* user) {
               return within(*user, *outer);
             });
    };
    const bool is_near = all_within(&scope);
    const std::string prefix = !is_near && all_within(class_of_method(scope)) ? "self." : "";
    const bool is_far = !is_near && prefix.empty();

    const Node& replaced = *with_its_wrapper(data);
    const std::string code = placeholder_code(patch_, array.dtype, profile_.value(data).shape);
    std::string value = patch_.moved_text(data);
    const Bindings bindings(scope);
    const std::vector<const Binding*> assignments = bindings.of(python::path_of(data));
    const bool is_stable = is_variable(data) && (is_near || data.is(NodeKind::kAttribute)) &&
                           (assignments.empty() || assignments.back()->from <= data.begin);
    std::string prologue;
    if (!is_stable && !is_far) {
      const std::string kept = prefix + patch_.fresh_name(noun_for(data) + "_data");
      prologue = cat(kept, " = ", std::exchange(value, kept), "\n");
    }

    std::string placeholder(assigned_name(statement));
    if (&replaced != &data && replaced.parent == &statement && is_near && !placeholder.empty() &&
        bindings.of(placeholder).size() == 1) {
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
    const Node& scope = scope_of(maker);
    const Nodes runs = find_all(scope, [&](const Node& node) {
      return node.begin > maker.end && &scope_of(node) == &scope &&
             fetches_of(profile_, node) != nullptr;
    });
    const Node* session = runs.empty() ? nullptr : session_of(profile_, *runs[0]);
    if (session == nullptr || !is_variable(*session))
      throw Unfixable{
          "a one-shot iterator cannot be fed, and no session is at hand to start another"};

    patch_.replace(maker[0], patch_.text(*receiver(maker)) + ".make_initializable_iterator");
    std::string iterator;
    if (maker.parent == &statement && statement.is(NodeKind::kAssign)) {
      iterator = patch_.text(statement[0]);
    } else {
      iterator = patch_.fresh_name("iterator");
      patch_.insert_before(statement, patch_.assignment_code(iterator, maker));
      patch_.replace(maker, iterator);
    }
    const std::string code = run_code(patch_.text(*session), iterator + ".initializer", entries);
    const Bindings bindings(scope);
    const Binding* opened = bindings.reaching(*session);
    insert_in_session(
        patch_, opened != nullptr && opened->from > maker.begin ? *opened->statement : statement,
        code);
  }

  const Profile& profile_;
  Patch& patch_;
  std::map<const Node*, std::vector<std::string>> entries_;  ///< For each run or iterator.
  std::string shared_feeds_;
};

void write_feed_constant(Draft& draft) {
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
      draft.profile.tf1 ? feeder.add(arrays[i], call) : capture_constant(draft, arrays[i]);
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
