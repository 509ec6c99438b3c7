// All that a native module needs. Begin with object/native.h, which shows how to write one.
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "python/object/builtin_types.h"
#include "python/object/dict.h"
#include "python/object/exception.h"
#include "python/object/function.h"
#include "python/object/library.h"
#include "python/object/native.h"
#include "python/object/protocol.h"
#include "python/object/type.h"
#include "python/object/value.h"
#include "python/vm/task.h"
#include "python/vm/vm.h"
