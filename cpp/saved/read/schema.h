// The parts of TensorFlow's .proto files that the readers know: all of a GraphDef, so that one in
// text can be sized as if it were serialised, and of the messages around it only the way in.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace graphloop::saved {

/// What a field is to the inspector. One with no role is passed over, with all that is in it.
enum class Role : uint8_t {
  kNone,
  kWayIn,
  kMetaGraph,
  kVersion,
  kCollection,
  kObjectGraph,
  kTracedFunction,
  kTrace,
  kGraph,
  kFunction,
  kFunctionName,
  kNode,
  kName,
  kOp,
  kInput,
  kDevice,
  kAttr,
  kDType,
  kDim,
  kDimSize,
};

enum class Type : uint8_t { kMessage, kString, kInt, kFloat, kDouble, kDType, kFullType };

enum class Presence : uint8_t {
  kUnlessZero,
  kAlways,  ///< In a oneof, a map's entry or a list of strings.
  kPacked,
};

struct Field;
using Message = std::span<const Field>;

struct Field {
  uint32_t number = 0;
  std::string_view name;
  Type type = Type::kMessage;
  Presence presence = Presence::kAlways;
  Role role = Role::kNone;
  /// A function, since messages hold each other.
  Message (*fields)() = nullptr;
};

/// Fields that stand for a whole file, or for one record of an event file.
extern const Field kGraphDefFile;
extern const Field kMetaGraphFile;
extern const Field kSavedModelFile;
extern const Field kEventRecord;

/// "float32"; for a dtype newer than this table, its number.
std::string dtype_label(uint64_t number);
/// The number of "DT_FLOAT".
std::optional<uint64_t> dtype_number(std::string_view name);

}  // namespace graphloop::saved
