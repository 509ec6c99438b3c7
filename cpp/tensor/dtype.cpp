// The table of dtypes.
#include "tensor/dtype.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace graphloop {
namespace {

struct DTypeRow {
  DType dtype;
  std::string_view name;
  std::string_view enum_name;
  int size;
};

constexpr auto kDTypeRows = std::to_array<DTypeRow>({
    {DType::kFloat32, "float32", "DT_FLOAT", 4},
    {DType::kFloat64, "float64", "DT_DOUBLE", 8},
    {DType::kFloat16, "float16", "DT_HALF", 2},
    {DType::kInt8, "int8", "DT_INT8", 1},
    {DType::kInt16, "int16", "DT_INT16", 2},
    {DType::kInt32, "int32", "DT_INT32", 4},
    {DType::kInt64, "int64", "DT_INT64", 8},
    {DType::kUInt8, "uint8", "DT_UINT8", 1},
    {DType::kUInt16, "uint16", "DT_UINT16", 2},
    {DType::kUInt32, "uint32", "DT_UINT32", 4},
    {DType::kUInt64, "uint64", "DT_UINT64", 8},
    {DType::kBool, "bool", "DT_BOOL", 1},
    {DType::kString, "string", "DT_STRING", 0},
    {DType::kResource, "resource", "DT_RESOURCE", 0},
    {DType::kVariant, "variant", "DT_VARIANT", 0},
});

constexpr auto kRowsByNumber = [] {
  std::array<DTypeRow, static_cast<size_t>(DType::kUInt64) + 1> rows{};
  rows.fill({DType::kInvalid, "invalid", "DT_INVALID", 0});
  for (const DTypeRow& row : kDTypeRows) rows[static_cast<size_t>(row.dtype)] = row;
  return rows;
}();

const DTypeRow& row_of(DType dtype) {
  const auto number = static_cast<size_t>(dtype);
  return kRowsByNumber[number < kRowsByNumber.size() ? number : 0];
}

}  // namespace

std::string_view dtype_name(DType dtype) { return row_of(dtype).name; }
std::string_view dtype_enum_name(DType dtype) { return row_of(dtype).enum_name; }
int dtype_size(DType dtype) { return row_of(dtype).size; }

std::optional<DType> dtype_from_name(std::string_view name) {
  for (const DTypeRow& row : kDTypeRows) {
    if (row.name == name) return row.dtype;
  }
  return std::nullopt;
}

void throw_not_plain(DType dtype) {
  if (dtype == DType::kFloat16)
    throw Error("UnimplementedError", "graphloop does not support this op on float16");
  throw Error("TypeError", cat("expected numbers or bools, but got dtype ", dtype_name(dtype)));
}

}  // namespace graphloop
