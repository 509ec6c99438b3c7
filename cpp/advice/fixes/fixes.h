// The fixes. Each is one file of this folder, and is listed by the rules that offer it.
#pragma once

#include "advice/rule.h"

namespace graphloop::advice {

// The target is a loop that unrolls.
extern const FixKind kWhileLoop;
extern const FixKind kTfRange;
extern const FixKind kMapFn;
extern const FixKind kVectorise;
extern const FixKind kFeedBack;
extern const FixKind kVariableState;

// The target is a loop or function that both builds and runs.
extern const FixKind kHoist;
extern const FixKind kBuildOnce;
extern const FixKind kLoadVariable;
extern const FixKind kAdvanceVariable;
extern const FixKind kResetGraph;
extern const FixKind kCarryVariables;

// The target is a function that is traced again.
extern const FixKind kPassTensors;
extern const FixKind kInputSignature;
extern const FixKind kDefineOnce;

// The target is a call.
extern const FixKind kFeedConstant;
extern const FixKind kUseAccumulateN;
extern const FixKind kUseAddN;
extern const FixKind kUseSum;

}  // namespace graphloop::advice
