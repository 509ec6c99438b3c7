// Knows a call by the symbol that it resolves to, whatever that was imported as, and by the roles
// that the symbol has. The table of roles is in api_roles.cpp.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "advice/syntax.h"
#include "modules/project.h"

namespace graphloop::advice {

using Roles = uint64_t;

// clang-format off
enum Role : Roles {
  // Whose it is. A symbol with none of these, and no other role, may do anything.
  kTensorFlow       = Roles{1} << 0,
  kNumPy            = Roles{1} << 1,
  kPure             = Roles{1} << 2,   ///< It changes nothing, and depends on its arguments alone.

  // In Python.
  kActs             = Roles{1} << 3,   ///< It prints, draws, or reads a clock, a file or a session.
  kMutates          = Roles{1} << 4,   ///< It changes its receiver, or else its first argument.
  kReflects         = Roles{1} << 5,   ///< It may change any variable.
  kHolds            = Roles{1} << 6,   ///< Its result has the items of its receiver or arguments.
  kPicks            = Roles{1} << 7,   ///< Its result is one of those items, or an argument.
  kViews            = Roles{1} << 8,   ///< Its result may share memory with what it was given.
  kWraps            = Roles{1} << 9,   ///< Its result stands for the function that it was given.
  kLoads            = Roles{1} << 10,  ///< The form of its result comes from outside the program.
  kGivesInt         = Roles{1} << 11,
  kGivesFloat       = Roles{1} << 12,
  kGivesBool        = Roles{1} << 13,
  kGivesText        = Roles{1} << 14,
  kGivesArray       = Roles{1} << 15,
  kGivesSizes       = Roles{1} << 16,  ///< A sequence of integers.

  // What an op computes.
  kElementwise      = Roles{1} << 17,  ///< It broadcasts operands of one dtype, and gives that.
  kOneDType         = Roles{1} << 18,  ///< Its operands and its result have one dtype.
  kKeepsDType       = Roles{1} << 19,  ///< Its result has the dtype of its first argument.
  kReal             = Roles{1} << 20,  ///< It takes and gives floats only.
  kReduces          = Roles{1} << 21,
  kConverts         = Roles{1} << 22,  ///< It makes a tensor of its first argument.
  kCasts            = Roles{1} << 23,
  kGathers          = Roles{1} << 24,  ///< Its gradient is sparse.
  kReadsShape       = Roles{1} << 25,  ///< It gives Python a tensor's static shape.

  // What it does to a graph.
  kMakesVariable    = Roles{1} << 26,  ///< A new one for each call.
  kSharesVariable   = Roles{1} << 27,  ///< A new one, or one of the same name.
  kMakesPlaceholder = Roles{1} << 28,
  kDraws            = Roles{1} << 29,
  kSeeds            = Roles{1} << 30,
  kUpdates          = Roles{1} << 31,  ///< It makes an op that sets a variable to its last argument.
  kHasEffect        = Roles{1} << 32,  ///< It makes an op that changes state, prints or advances.
  kCollects         = Roles{1} << 33,  ///< It adds to a collection.
  kReadsCollections = Roles{1} << 34,
  kInitializes      = Roles{1} << 35,
  kDifferentiates   = Roles{1} << 36,
  kTrains           = Roles{1} << 37,
  kKeepsMetric      = Roles{1} << 38,
  kRuns             = Roles{1} << 39,
  kOpensSession     = Roles{1} << 40,
  kFinalizes        = Roles{1} << 41,
  kResetsGraph      = Roles{1} << 42,
  kMakesGraph       = Roles{1} << 43,
  kEntersGraph      = Roles{1} << 44,
  kScope            = Roles{1} << 45,  ///< A `with` that shapes the ops made within it.
  kNamesVariables   = Roles{1} << 46,  ///< It shows which variables there are, and their names.
  kLooksUp          = Roles{1} << 47,  ///< It finds a node by its name.
  kExports          = Roles{1} << 48,  ///< It hands the graph to another program.
  kMeasuresGraph    = Roles{1} << 49,
  kTraces           = Roles{1} << 50,
  kRecords          = Roles{1} << 51,  ///< A gradient tape.
  kInforms          = Roles{1} << 52,  ///< It only tells TensorFlow something about a tensor.

  // Keras and tf.data.
  kMakesModel       = Roles{1} << 53,
  kLoadsModel       = Roles{1} << 54,
  kUsesModel        = Roles{1} << 55,  ///< A method that leaves its model as it was.
  kSetsWeights      = Roles{1} << 56,  ///< One that changes only the values of its variables.
  kShapesModel      = Roles{1} << 57,  ///< One that changes what it computes, or how it is trained.
  kShowsNames       = Roles{1} << 58,  ///< It depends on the names that Keras gave its layers.
  kMakesDataset     = Roles{1} << 59,  ///< It starts a pipeline, and reads no file while it does.
  kVectorizes       = Roles{1} << 60,  ///< Run eagerly, it traces a function of its own.
  kTouchesNoFile    = Roles{1} << 61,  ///< It acts, but cannot change what a path holds.
  kMakesOptimizer   = Roles{1} << 62,
  kExtendsDataset   = Roles{1} << 63,  ///< A method that gives a longer pipeline.
};
// clang-format on

/// For a symbol as `Api::symbol` gives it. None, if nothing is known of it.
Roles roles_of(std::string_view symbol);
/// What a method, such as ".fit", has besides if its object is known to be TensorFlow's.
Roles roles_on_tensorflow_object(std::string_view method);

class Api {
 public:
  /// The `project`, if there is one, tells which file an import means where no run has shown it.
  explicit Api(const std::vector<const SourceFile*>& files,
               std::shared_ptr<const modules::Project> project = nullptr);

  struct Unit {
    const SourceFile* file;
    const python::Symbols& symbols;

    /// Whether it comes after the program and its modules: another of the project's, or an example.
    bool is_outside() const { return file->id != 0 && file->module.empty(); }
  };
  const std::deque<Unit>& units() const { return units_; }
  const Unit& unit_of(const Node& node) const;

  /// One spelling for a library's symbol: "tf.train.Saver" under any alias or `compat` module,
  /// "np.array", "len". For a call it is the callee's, and for any other attribute ".name". It is
  /// "" for the rest.
  const std::string& symbol(const Node& expression) const;
  Roles roles(const Node& expression) const;
  /// Whether the expression is a library's module, function or constant.
  bool is_library(const Node& expression) const;
  /// The bindings of what an import or a module's attribute takes from a file of the program.
  NodeSpan imported(const Node& expression) const;

  /// The variable that a name or a binding stands for.
  const Node& owner(const Node& name) const;
  NodeSpan bindings(const Node& name) const;

 private:
  struct Resolved {
    std::string symbol;
    NodeSpan bindings;
  };

  const Resolved& resolve(const Node& expression) const;
  const Unit* unit_named(const Unit& from, const std::string& module) const;
  Resolved follow(const Unit& from, const std::string& qualified, int depth) const;

  std::shared_ptr<const modules::Project> project_;
  std::deque<Unit> units_;
  std::unordered_map<const Node*, const Unit*> by_root_;
  mutable std::unordered_map<std::string, Roles> roles_;
  mutable std::unordered_map<const Node*, Resolved> resolved_;
};

}  // namespace graphloop::advice
