// The syntax tree. There is one node type, so that any pass can walk it generically: a node's kind
// fixes what its children mean.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/cause.h"
#include "python/syntax/nesting.h"
#include "python/syntax/operators.h"

namespace graphloop::python {

// Beside each kind are its children in order. `x?` may be null, and `x...` is any number. A name in
// `text` is normalised (identifiers.h), so it may be shorter than its range.
enum class NodeKind : uint8_t {
  // Expressions.
  kName,  // `text`
  kNone,
  kTrue,
  kFalse,
  kEllipsis,
  kInt,            // `text` is the literal in lower case, with no `_` or `L`: "12", "0x1f"
  kFloat,          // `text` likewise
  kImaginary,      // `text` likewise, with no `j`
  kStr,            // `text` is the value; adjacent literals are joined
  kBytes,          // `text` is the value
  kFString,        // (kStr | kField)...
  kField,          // value, kFString? (the format); `op` is the conversion: 0, 'r', 's' or 'a'
  kTuple,          // item...
  kList,           // item...
  kSet,            // item...
  kDict,           // (kPair | kDoubleStarred)...
  kPair,           // key, value
  kStarred,        // value
  kDoubleStarred,  // value
  kAttribute,      // object; `text` is the name, which ends the node's range
  kSubscript,      // object, index
  kSlice,          // start?, stop?, step?
  kCall,           // callee, (argument | kStarred | kKeyword | kDoubleStarred)...
  kKeyword,        // value; `text` is the name
  kUnary,          // operand; `unary_op()`
  kBinary,         // left, right; `binary_op()`
  kCompare,        // left, right...; `compare_op(i)` stands after child i
  kNot,            // operand
  kAnd,            // operand, operand...
  kOr,             // operand, operand...
  kConditional,    // test, value if true, value if false
  kNamed,          // kName, value: `name := value`
  kLambda,         // kParameters, value
  kListComp,       // item, kCompFor...
  kSetComp,        // item, kCompFor...
  kDictComp,       // kPair, kCompFor...
  kGenerator,      // item, kCompFor...
  kCompFor,        // target, iterable, condition...
  kYield,          // value?
  kYieldFrom,      // value

  // Statements.
  kExpression,  // value
  kAssign,      // target..., value
  kAugAssign,   // target, value; `binary_op()`
  kAnnAssign,   // target, value?; `text` is the annotation's source
  kDelete,      // target...
  kPass,
  kBreak,
  kContinue,
  kReturn,      // value?
  kRaise,       // exception?, cause?
  kAssert,      // test, message?
  kPrint,       // file?, value...: Python 2's statement; `op` is 1 after a trailing comma
  kGlobal,      // kName...
  kNonlocal,    // kName...
  kImport,      // kAlias...
  kImportFrom,  // kAlias...; `text` is the module with its leading dots
  kIf,          // test, kBlock, kBlock?. An `elif` is a kIf with `op` 1, alone in the last block
  kWhile,       // test, kBlock, kBlock? (else)
  kFor,         // target, iterable, kBlock, kBlock? (else)
  kTry,         // kBlock, kBlock? (else), kBlock? (finally), kExcept...
  kWith,        // kWithItem..., kBlock
  kMatch,       // subject, kCase...
  kFunction,    // kParameters, kBlock, decorator...; `text` is the name; starts at `def`
  kClass,       // kArguments, kBlock, decorator...; `text` is the name; starts at `class`

  // Parts of statements.
  kModule,      // kBlock
  kBlock,       // statement...; spans from its first statement to its last
  kAlias,       // kName? (after `as`); `text` is the dotted name imported, or "*"
  kExcept,      // class?, kName?, kBlock
  kWithItem,    // manager, target?
  kParameters,  // kParameter...
  kParameter,   // default?, kStr? (the annotation's source); `text` is the name; `parameter_kind()`
  kArguments,   // as a call's
  kCase,        // pattern, guard?, kBlock

  // Patterns. Any expression in a pattern's place is a value to compare with.
  kPatternAs,        // pattern?, kName?: a capture, `_`, or `pattern as name`
  kPatternOr,        // pattern...
  kPatternSequence,  // (pattern | kPatternStar)...
  kPatternStar,      // kName?
  kPatternMapping,   // (kPair of key and pattern | kPatternStar)...
  kPatternClass,     // class, (pattern | kKeyword of a pattern)...
};

enum class ParameterKind : uint8_t {
  kPositionalOnly,
  kPositional,
  kVarPositional,
  kKeywordOnly,
  kVarKeyword,
};

struct Node {
  NodeKind kind = NodeKind::kPass;
  uint8_t op = 0;
  bool parenthesized = false;  // The range leaves such parentheses out, but for a tuple's own.
  uint32_t id = 0;             // Its index in `SourceFile::nodes`.
  uint32_t begin = 0;          // Bytes of the source, `end` exclusive.
  uint32_t end = 0;
  int32_t line = 0;  // From 1.
  int32_t end_line = 0;
  std::string text;
  std::vector<const Node*> children;
  const Node* parent = nullptr;

  bool is(NodeKind other) const { return kind == other; }
  bool is_expression() const { return kind <= NodeKind::kYieldFrom; }
  bool is_statement() const { return kind >= NodeKind::kExpression && kind <= NodeKind::kClass; }
  // For a child that is never null.
  const Node& operator[](size_t index) const { return *children[index]; }
  const Node& last() const { return *children.back(); }
  size_t size() const { return children.size(); }
  // Of a module, function, lambda, class or loop. A loop's `else` comes next.
  size_t body_index() const { return is(NodeKind::kModule) ? 0 : is(NodeKind::kFor) ? 2 : 1; }
  const Node& body() const { return *children[body_index()]; }

  UnaryOp unary_op() const { return static_cast<UnaryOp>(op); }
  BinaryOp binary_op() const { return static_cast<BinaryOp>(op); }
  CompareOp compare_op(size_t index) const { return static_cast<CompareOp>(text[index]); }
  ParameterKind parameter_kind() const { return static_cast<ParameterKind>(op); }
};

// Calls `visit(node)` on `root` and all below it, parents first, and skips the children of a node
// for which it returns false. The parser bounds a tree's depth, so passes may recurse.
template <class Visit>
void walk(const Node& root, const Visit& visit) {
  if (!visit(root)) return;
  for (const Node* child : root.children) {
    if (child != nullptr) walk(*child, visit);
  }
}

// Why a source is not Python.
struct SyntaxFault {
  std::string type;  // "SyntaxError", "IndentationError" or "TabError".
  std::string message;
  int line = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  Cause cause = Cause::kProgram;  // kLimit is the limit on nesting.
};

class Symbols;

// What the copies of a SourceFile share.
struct Syntax {
  std::deque<Node> nodes;
  std::shared_ptr<const Symbols> symbols;  // For `Symbols::in`.
};

// A source and its tree.
struct SourceFile {
  std::string path;
  std::string module;   // The name that it was imported by, if it was.
  std::string package;  // What its relative imports start from.
  std::string text;
  // Its index in `Vm::sources()`, the main file being 0; negative for embedded Python.
  int id = -1;
  const Node* root = nullptr;  // A kModule. Null when there is a fault.
  SyntaxFault fault;
  std::shared_ptr<Syntax> syntax = std::make_shared<Syntax>();
  std::deque<Node>& nodes = syntax->nodes;
  // It has a `print` statement, so it is Python 2, and does not import `division` from the future.
  bool classic_division = false;

  bool is_user() const { return id >= 0; }
  std::string_view source_of(const Node& node) const {
    return std::string_view(text).substr(node.begin, node.end - node.begin);
  }
};

// Parses UTF-8 `text`. Bad syntax leaves `fault` set, and so does a tree deeper than `nesting`. Of
// that, brackets may take a fifth and indentation a tenth.
std::unique_ptr<SourceFile> parse(std::string path, std::string text,
                                  int nesting = kDefaultNesting);

// "AugAssign". Records hold these names, so they never change.
std::string_view kind_name(NodeKind kind);

// The tree as an S-expression, for tests and debugging: "(Assign a (Binary* a b))".
std::string dump(const Node& node);

}  // namespace graphloop::python
