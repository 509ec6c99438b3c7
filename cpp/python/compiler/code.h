// Bytecode for a stack machine. An instruction leaves its operands on the stack until it has
// finished, so that it can be run again after asking for Python code (see object/native.h).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/budget.h"
#include "base/origin.h"
#include "python/object/builtin_types.h"
#include "python/syntax/names.h"
#include "python/syntax/tree.h"

namespace graphloop::python {

struct Unit;

// Comments give the stack before and after, top last.
enum class Op : uint8_t {
  kConstant,  // -> constants[arg]
  kPop,
  kCopy,  // Pushes the item `arg` from the top, which is 1.
  kSwap,  // Exchanges the top with that item.

  // Variables, in threes. With `flag`, an unbound one loads as the undefined marker and is no error
  // to delete. Locals and cells are slots of the frame, and the others are names[arg].
  kLoadLocal,
  kStoreLocal,
  kDeleteLocal,
  kLoadCell,
  kStoreCell,
  kDeleteCell,
  kLoadGlobal,
  kStoreGlobal,
  kDeleteGlobal,
  kLoadClassName,  // The namespace of a class body is its slot 0.
  kStoreClassName,
  kDeleteClassName,
  kMakeCell,

  kLoadAttr,    // object -> value
  kLoadMethod,  // object -> function, self; or empty, callable
  kStoreAttr,   // value, object ->
  kDeleteAttr,  // object ->
  kLoadItem,    // object, key -> value
  kStoreItem,   // value, object, key ->
  kDeleteItem,  // object, key ->

  kUnary,    // operand -> result
  kBinary,   // left, right -> result. `flag` asks for Python 2's division.
  kInplace,  // The same.
  kCompare,  // left, right -> result
  kNot,      // operand -> result. With `flag`, a host may claim it.

  kBuildTuple,  // `arg` items -> tuple
  kBuildList,   // `arg` items -> list
  kAppend,      // item ->, into the list that is then `arg` from the top
  kUnpack,      // iterable -> `arg` items, the first on top
  kIntrinsic,   // `arg` arguments -> the result of Intrinsic `flag`

  kCall,          // callable, [self], the arguments of calls[arg] -> result. See CallFlags.
  kCallUnpacked,  // callable, list, dict -> result
  kMakeFunction,  // the defaults of units[arg] -> function
  kReturn,        // value ->
  kYield,         // value -> what is sent
  kSend,          // iterator, sent -> iterator, yielded; or jumps with iterator, returned
  kThrow,         // The same, throwing the handled exception: iterator -> iterator, yielded

  kJump,
  kJumpIfFalse,       // test ->
  kJumpIfTrue,        // test ->
  kJumpIfFalseOrPop,  // Keeps the test when it jumps.
  kJumpIfTrueOrPop,
  kIterate,  // iterable -> iterator
  kForNext,  // iterator -> iterator, item; or jumps with the iterator

  // In user code only, for attribution and hosts.
  kLoopEnter,  // With `flag`, the iterable is on top.
  kLoopTurn,   // Jumps if a host ends the loop.
  kLoopBack,   // Jumps.
  kLoopExit,
  kProbe,    // Reports the top, after skipping `arg` times.
  kStage,    // Offers regions[arg] to the hosts, as StageKind `flag`.
  kPartEnd,  // Ends a frame that runs just this part, returning the top if `flag`.

  kPushHandler,  // On an exception, jumps with the stack as it is now. See HandlerFlags.
  kPopHandler,
  kEndHandling,
  kRaise,    // [exception, [cause]] ->, by `arg`
  kReraise,  // Raises the handled exception again.
};

enum CallFlags : uint8_t { kAfterLoadMethod = 1, kInterceptable = 2 };
enum HandlerFlags : uint8_t { kDropsTop = 1, kHasExceptClause = 2 };
enum class StageKind : uint8_t { kIf, kFor, kWhile, kLoopTest, kConditional, kAnd, kOr };

// Rare or bulky operations, which are native functions and not instructions.
enum class Intrinsic : uint8_t {
  kBuildDict,          // key, value... -> dict
  kBuildSlice,         // start, stop, step -> slice
  kExtend,             // list, iterable -> list
  kMergeDict,          // dict, mapping -> dict
  kMergeKeywords,      // The same, but a repeated key is an error.
  kToTuple,            // list -> tuple
  kToSet,              // list -> set
  kSplitStarred,       // iterable, count before, count after -> a tuple with the middle as one list
  kFormatField,        // value, conversion, format -> str
  kJoinStrings,        // str... -> str
  kImaginary,          // float -> complex
  kPrint,              // end, file, value... -> None
  kImport,             // name, whether the innermost module is wanted -> module
  kImportFrom,         // module, name -> value
  kImportAll,          // module -> None
  kAnnotate,           // namespace, name, annotation -> None
  kContextMethod,      // manager, Special -> bound method
  kExitWithException,  // `__exit__` -> its result for the handled exception
  kHandledException,   // -> exception
  kExceptionMatches,   // class or tuple -> bool
  kMatchSequence,      // subject, count before any star, count after it or -1 -> tuple or None
  kMatchMapping,       // subject, key... -> tuple of the values and a dict of the rest, or None
  kMatchClass,         // subject, class, positional count, attribute... -> tuple or None
};

struct Instruction {
  Op op;
  uint8_t flag;
  int32_t arg;
};

// What the VM needs of an instruction only now and then.
struct InstructionDetail {
  const Node* node;
  int32_t depth_after;  // Of the stack.
  // The site last interned here, and the caller that it was for.
  SiteId site = 0;
  SiteId caller = 0;
};

struct CodeName {
  Str* text;
  int32_t position = 0;  // Where it was last found among the globals.
};

struct CallShape {
  int32_t count;  // Keyword arguments included.
  Ref<Tuple> keywords;
};

// A stretch of code that the VM runs through as usual, and that a host can also run by itself.
struct RegionPart {
  int32_t entry = -1;  // Negative when the region has no such part.
  int32_t end = -1;    // The position after its kPartEnd.
  int32_t depth = 0;   // Of the stack, beneath its argument if it takes one.
};

struct RegionCode {
  enum Part : uint8_t { kBody, kOrElse, kTest, kGetState, kSetState, kFirstCall, kPartCount };

  const Node* node = nullptr;
  bool is_guard = false;  // It tests the flag of a jump, and is no `if` of the source's.
  RegionPart parts[kPartCount];
  int32_t after_host = 0;  // Where to go on, with the handler's result pushed.
  std::vector<std::string> state;
  int outputs = 0;
  NameSet assigned;
  NameSet live_in;
  NameSet live_after;
};

struct Code {
  Code(Unit& unit, Budget& budget) : unit(unit), charge(budget, Use::kObjects) {}

  Unit& unit;
  Charge charge;
  std::vector<Instruction> instructions;
  std::vector<InstructionDetail> details;
  std::vector<Value> constants;
  std::vector<CodeName> names;
  std::vector<CallShape> calls;
  std::vector<Unit*> units;
  std::vector<RegionCode> regions;
  int32_t slot_count = 0;  // The unit's variables, then flags and temporaries.
  int32_t stack_size = 0;
};

}  // namespace graphloop::python
