// Edits to one source file, made from the inside out. Reading a node's text gives it with the edits
// made so far, so a fix can rewrite an expression, then move the statement that holds it, and
// whatever it did not touch keeps its comments and layout.
//
// "Code" here is whole lines, each ending in a newline, indented as if at the top of a file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "advice/facts/api.h"
#include "advice/finding.h"
#include "tensor/dtype.h"
#include "tensor/shape.h"

namespace graphloop::advice {

/// Thrown by a fix that cannot be written safely. The reason is a clause for the user to read;
/// it is empty when the fix is simply meant for other code.
struct Unfixable {
  std::string reason;
  bool is_vague = false;  ///< Another fix is meant for such code, and its reason says more.
};

class Patch {
 public:
  /// For the file of `place`, where the names that it writes must mean what it means by them.
  Patch(const Api& api, const Node& place);

  const SourceFile& file() const { return *file_; }
  /// Sorted, and with the file's own line ends.
  std::vector<Edit> edits() const;
  /// Marks the code of a call that runs the graph or makes a variable, and that the original has
  /// no counterpart for.
  static std::string extra(std::string_view call);
  /// The edited text, with those marks in it.
  std::string marked_text() const;
  /// Takes the marks out of such a text, and returns where the calls then begin.
  static std::vector<uint32_t> take_marks(std::string& text);
  /// Whether the file is written for Python 2, or to run on that too.
  bool is_python2() const { return is_python2_; }

  // Expressions.

  std::string text(const Node& node) const;
  /// For use in new code: lines after the first lose the statement's indentation.
  std::string moved_text(const Node& node) const;
  /// `name = node` and a newline. Lines that were aligned with the first still are.
  std::string assignment_code(std::string_view name, const Node& node) const;
  /// `moved_text`, in parentheses unless it binds as tightly as a call.
  std::string operand(const Node& node) const;
  void replace(const Node& node, std::string text);
  /// For text that needs no parentheses, such as a name or a call. The node's own go too.
  void replace_by_atom(const Node& node, std::string text);
  void wrap(const Node& node, std::string_view before, std::string_view after);
  /// Puts `text`, which binds as `inner` does, in the place of a call around it. It gets
  /// parentheses if it needed that call's.
  void unwrap(const Node& outer, const Node& inner, const std::string& text);
  /// Makes the node the first argument of a call, which takes over its parentheses if it has any.
  void pass_to(const Node& node, std::string_view callee, std::string_view more_arguments);
  /// Adds a last argument to a call, or a last item to a display. If it `wraps`, one that would
  /// make the line too long goes on the next, under the first.
  void append_item(const Node& brackets, std::string_view item, bool wraps = false);
  /// `head(a, b)` to go where `place` is, on several lines if it would be too long there.
  std::string call_text(const Node& place, std::string_view head,
                        const std::vector<std::string>& arguments) const;
  /// Drops an argument that is not the call's only one.
  void remove_argument(const Node& given);

  // Statements. A statement's lines include its decorators and the comments just above it.

  /// Removes a statement, and perhaps the blank lines below it, and returns its code.
  std::string cut(const Node& statement, bool with_gap = false);
  /// The code of a compound statement's first block, with every comment below the header.
  std::string body_code(const Node& compound) const;
  /// The comment that ends a compound statement's header, with the space before it, or "".
  std::string header_comment(const Node& compound) const;
  /// Keeps the comments above the statement.
  void replace_statement(const Node& statement, std::string_view code);
  void insert_before(const Node& statement, std::string_view code);
  /// The same, but also before all that was inserted there so far.
  void insert_first(const Node& statement, std::string_view code);
  void insert_after(const Node& statement, std::string_view code);
  /// The file's name for a module, which is imported if it has none.
  std::string imported(std::string_view module);
  /// For a file with no name for TensorFlow itself. Call it after the last edit.
  void import_tensorflow_if_needed();
  /// The blank lines that set a statement apart from the one before: one, or two if it has two.
  std::string gap_above(const Node& statement) const;
  /// Whether the line just above a statement holds code of the same block.
  bool follows_directly(const Node& statement) const;
  /// `code` one level deeper.
  std::string indented(std::string_view code) const;
  /// `head(a, b)` and a newline, with one argument to a line if it would be too long at `beside`.
  std::string call_code(const Node& beside, std::string_view head,
                        const std::vector<std::string>& arguments) const;

  // Names.

  /// `wanted`, or the nearest thing to it that the file does not use. It is then taken.
  std::string fresh_name(std::string_view wanted);
  std::string fresh_counter();
  /// A name for the last value of a counter, which nothing reads: `_`, unless the file reads that.
  std::string unused_name(std::string_view counter);
  /// What the file calls TensorFlow, and where it finds the 1.x API.
  const std::string& tf() const { return tf_; }
  const std::string& v1() const { return v1_; }
  std::string dtype(DType dtype) const;
  /// "[None, 3]", or "None" for an unknown rank.
  static std::string shape(const Shape& shape);

 private:
  std::string text(uint32_t begin, uint32_t end) const;
  void replace(uint32_t begin, uint32_t end, std::string text);
  bool lost_parentheses(const Node& node) const;
  uint32_t line_start(uint32_t position) const;
  uint32_t line_end(uint32_t position) const;
  std::string_view indent_at(uint32_t position) const;
  uint32_t first_line(const Node& statement) const;
  uint32_t first_comment(const Node& statement) const;
  uint32_t past_last_line(const Node& statement) const;
  uint32_t header_end(const Node& compound) const;
  void read_conventions();
  void read_names_for_tensorflow();
  bool is_visible(const Node& name) const;
  void add_import(std::string_view module, std::string_view name);

  const Api* api_;
  const Node* place_;
  const SourceFile* file_;
  std::string_view source_;
  std::vector<Edit> edits_;  ///< Sorted. Insertions at one place stay in the order they were made.
  NameSet names_;
  std::map<std::string, std::string, std::less<>> imported_;
  bool is_python2_ = false;
  std::string indent_ = "    ";
  std::string tf_;
  std::string v1_;
  /// What to import as `tf_`, if the file has no name for it.
  std::string_view unbound_module_;
};

}  // namespace graphloop::advice
