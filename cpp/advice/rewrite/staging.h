// Parts the code of a tree model into what Python computes from a tree and what the graph computes
// from that. It follows one path through the source, and writes each half out as new code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "advice/rule.h"

namespace graphloop::advice {

/// An expression's value, and code for it.
struct Staged {
  enum Kind : uint8_t {
    kShared,  ///< The same for every node of every tree, as weights and settings are.
    kData,    ///< A Python value that depends on the tree.
    kTensor,  ///< A part of the graph that depends on the tree.
    kList,
    kAlike,  ///< Any container whose items are all laid out as its one item is.
    kEach,   ///< A list over children or over trees. In the graph it has one item, for them all.
  };

  Kind kind = kShared;
  std::string code;  ///< For the graph.
  std::string data;  ///< For Python, in terms of the outermost function's parameters.
  const Node* node = nullptr;
  /// 0 if it is one value. At 1 it has a row for each node or tree, and at 2 for each of their
  /// children.
  int level = 0;
  int rank = 0;            ///< As the program wrote it.
  bool merged = false;     ///< Its first dimension was 1, and the rows take its place.
  bool is_joined = false;  ///< The program itself joined its rows, so it is no one child's.
  std::vector<Staged> items;

  bool holds(Kind wanted) const;
  bool is_laid_out_as(const Staged& other) const;
  int highest_level() const;
};
using StagedList = std::vector<Staged>;

/// What the paths through a recursive function, and the code that calls it, have in common.
struct Recursion {
  Nodes functions;  ///< One, or a method for each class of node.
  Nodes varying;    ///< The parameters of the first that differ from call to call.
  Nodes shared;     ///< Its others, and the variables that it takes from a function around it.
  std::vector<std::string> shared_names;
  std::vector<std::string> described_with;  ///< Those of them that Python needs too.
  std::string describe;                     ///< The names of the new functions.
  std::string schedule;
  std::string graph;
  bool is_batched = false;
  bool tests_for_children = false;  ///< No test tells a leaf, so one has to be added.
  bool counts_children =
      false;  ///< A loop over children is unrolled, if the text shows their number.
  std::optional<Staged> state;  ///< What it returns, once a leaf has shown that.

  Nodes data_reads;  ///< The expressions that Python goes on evaluating for each tree.
  Nodes inlined;     ///< The functions whose code has been copied.

  bool is_called_by(const Facts& facts, const Node& node) const;
  bool is_reached_from(const Facts& facts, const Node& code) const;
};

/// Stands for the arguments that `described_with` will turn out to list.
inline constexpr std::string_view kMoreArguments = "\x01";

/// `code`, in parentheses unless it binds as tightly as a call.
std::string tight(const std::string& code);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Whether a name is in the code, and not as a part of another or as an attribute.
bool mentions_name(std::string_view code, std::string_view name);
/// The value, as it is read from a variable or from other such code.
Staged named(Staged value, const std::string& name);
/// A list or a tuple that is written out.
Staged listed(StagedList items, bool is_tuple = false);
/// The value's code, without the parentheses of a tuple.
std::string bare(const Staged& value);
/// Whether the call makes a named tuple.
bool makes_record(const Facts& facts, const Node& call);

class Staging {
 public:
  /// What Python hands to the graph: numbers, or if there is no dtype, trees.
  struct Input {
    std::string name;
    std::string data;
    DType dtype = DType::kInvalid;
    Shape shape;
    bool is_each = false;  ///< `data` is a list, over children or over trees.
  };
  /// Thrown where a path ends before it returns: at a test, or with neither at a `raise`.
  struct Stop {
    std::string test;
  };

  /// For code that calls the recursion. New names keep clear of those that `code` reads.
  Staging(Draft& draft, Recursion& recursion, const Node& code);

  Staged evaluate(const Node& node);
  /// Gives what is returned, if the statements return.
  std::optional<Staged> run(NodeSpan statements);
  Staged inline_call(const Node& function, const StagedList& arguments);
  /// The one of some classes' methods that an object has. Each class makes a kind of node.
  const Node& dispatch(const Node& call, Nodes methods, const Staged& object);
  /// Throws Unfixable if copied code reads a name that means something else where it goes.
  void require_names_at_hand() const;
  /// A call of the recursive function, with a value for each of its parameters.
  Staged recurse(const Node& call, const StagedList& arguments);
  void define(const Node& name, Staged value);
  std::string unique(std::string_view wanted);

  /// Starts on the items of a `for`, all at once. False if there are known to be none.
  bool begin_each(const Node& loop, Staged iterable);
  void end_each() { --level; }
  /// Takes a test's outcome from `choices`, or else stops.
  bool decide(const Node& node, const std::string& test);
  /// Makes an input of Python data. It gets the dtype of `partner`, if there is one.
  Staged lift(const Staged& value, Staged* partner = nullptr);
  /// An input that is 0 in every row.
  Staged zeros();
  /// The value, with all the data in it lifted.
  Staged lifted(Staged value, Staged* partner = nullptr);
  /// Whether it is or holds a tensor, of any kind.
  bool is_graph(const Staged& value) const;
  /// The node's text, with these parts of it replaced.
  std::string splice(const Node& node, NodeSpan parts, const StagedList& values,
                     std::string Staged::* side = &Staged::code) const;
  void write(const Node& node, const std::string& line);
  /// Has a variable hold the value, unless its code is a name already.
  void keep(Staged& value, std::string_view name);

  Draft& draft;
  Recursion& recursion;
  int level = 0;
  bool is_node = false;          ///< It follows a path through the recursive function.
  const Node* region = nullptr;  ///< For code that stays where it is: the loop or function around.
  std::vector<bool> choices;

  std::string code;
  std::string python;               ///< The statements since the last of `choices`.
  std::vector<std::string> guards;  ///< The tests on the way that no tree has a say in.
  std::vector<Input> inputs;
  Nodes outer_names;     ///< What it reads of `region`'s scope.
  int edits = 0;         ///< Goes up whenever code is written otherwise than the program has it.
  bool gathers = false;  ///< By an index that has rows.
  std::string parents;
  std::string nodes;
  std::string state;

 private:
  struct Variable {
    const Node* owner;
    std::string name;
    Staged value;
    int level;
    bool is_own;  ///< Its code is a name that nothing else stands for.
  };
  /// A test has shown that `subject` is one of some literals, or that it is none.
  struct Known {
    std::string subject;
    Nodes literals;
    bool holds;
  };

  // staging.cpp
  std::optional<Staged> run(const Node& statement);
  std::optional<Staged> run_with(const Node& statement);
  void run_for(const Node& statement);
  bool accumulate(const Node& target, const Node& sum);
  bool append(const Node& call);
  void assign(const Node& target, Staged value);
  void require_unread_in_loop(const Node& name, int uses) const;
  std::string pattern(const Node& target, Staged value);
  std::string verbatim(const Node& node);
  void forget_items(const Node& statement);
  void note_comments(const Node& statement);
  bool test(const Node& node, const Staged& value);
  Variable* find(const Node& name);

  // staging_expressions.cpp
  Staged compute(const Node& node);
  Staged read(const Node& name);
  Staged combine(const Node& node, NodeSpan parts, StagedList values);
  Staged counted(const Staged& children, const Node& loop);
  Staged comprehend(const Node& node);
  Staged call(const Node& node);
  Staged call_helper(const Node& node, const Node& function, const Nodes& parts,
                     const StagedList& values);
  StagedList arguments_for(const Node& node, const Node& function, const StagedList& values);
  Staged choose(const Node& node, const Staged& container, const Staged& key);
  Nodes literals(const Sources& sources) const;

  const Facts& facts_;
  const Node& root_;
  NameSet taken_;
  std::vector<Variable> variables_;
  std::vector<Known> known_;
  std::vector<std::string> decided_;
  Nodes helpers_;
  std::string clause_;  ///< " for child in node.children"
  std::string item_;
  std::string each_;  ///< A list that is as long as that.
  std::string margin_;
  std::string comments_;
  const Node* loop_ = nullptr;     ///< The last one over children or trees.
  const Node* foreign_ = nullptr;  ///< A name that would mean something else in the new code.
  int depth_ = 0;
  int frozen_ = 0;  ///< Within an expression or a block that is copied, no line can be added.
};

}  // namespace graphloop::advice
