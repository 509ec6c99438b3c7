// Parses the signatures in the op table.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <utility>

#include "graph/ops/table.h"
#include "graph/scanner.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::array kNumbers{DType::kFloat32, DType::kFloat64, DType::kFloat16, DType::kInt32,
                              DType::kInt64,   DType::kInt8,    DType::kInt16,   DType::kUInt8,
                              DType::kUInt16,  DType::kUInt32,  DType::kUInt64};

struct NamedSet {
  std::string_view name;
  size_t first;  ///< A range of kNumbers.
  size_t last;
};

constexpr auto kNamedSets = std::to_array<NamedSet>(
    {{"real", 0, 3}, {"index", 3, 5}, {"signed", 0, 7}, {"integer", 3, 11}, {"number", 0, 11}});

// In the order of AttrKind.
constexpr auto kKindWords =
    std::to_array<std::string_view>({"bool", "int", "float", "string", "type", "shape", "func",
                                     "ints", "floats", "strings", "types", "shapes"});

DType parse_dtype(Scanner& scanner, std::string_view word) {
  const std::optional<DType> dtype = dtype_from_name(word);
  if (!dtype) scanner.fail();
  return *dtype;
}

DTypes parse_dtype_set(Scanner& scanner) {
  DTypes set;
  while (!scanner.accept("}")) {
    scanner.accept("|");
    const std::string_view word = scanner.word();
    const auto named = std::find_if(kNamedSets.begin(), kNamedSets.end(),
                                    [&](const NamedSet& each) { return each.name == word; });
    if (named == kNamedSets.end()) {
      set.push_back(parse_dtype(scanner, word));
    } else {
      set.insert(set.end(), kNumbers.begin() + named->first, kNumbers.begin() + named->last);
    }
  }
  return set;
}

double parse_number(Scanner& scanner) {
  const double sign = scanner.accept("-") ? -1 : 1;
  return sign * std::strtod(std::string(scanner.word()).c_str(), nullptr);
}

Ints parse_ints(Scanner& scanner) {
  Ints list;
  scanner.expect("[");
  while (!scanner.accept("]")) list.push_back(static_cast<int64_t>(parse_number(scanner)));
  return list;
}

AttrValue parse_default(Scanner& scanner, AttrKind kind) {
  switch (kind) {
    case AttrKind::kBool: return scanner.word() == "true";
    case AttrKind::kInt: return static_cast<int64_t>(parse_number(scanner));
    case AttrKind::kFloat: return static_cast<float>(parse_number(scanner));
    case AttrKind::kString: scanner.expect("'"); return std::string(scanner.until("'"));
    case AttrKind::kType: return parse_dtype(scanner, scanner.word());
    case AttrKind::kShape: scanner.expect("?"); return Shape::unknown_rank();
    case AttrKind::kInts: return parse_ints(scanner);
    case AttrKind::kStrings: scanner.expect("[]"); return Strings{};
    case AttrKind::kShapes: scanner.expect("[]"); return Shapes{};
    default: scanner.fail();
  }
}

AttrDef parse_attr(Scanner& scanner) {
  AttrDef attr{scanner.word(), AttrKind::kType, std::nullopt, {}};
  scanner.expect(":");
  if (scanner.accept("{")) {
    attr.allowed = parse_dtype_set(scanner);
  } else {
    const auto word = std::find(kKindWords.begin(), kKindWords.end(), scanner.word());
    if (word == kKindWords.end()) scanner.fail();
    attr.kind = static_cast<AttrKind>(word - kKindWords.begin());
  }
  if (scanner.accept("=")) attr.default_value = parse_default(scanner, attr.kind);
  return attr;
}

/// Leaves the type's word in `type_attr`, since the attributes that explain it come later.
std::vector<ArgDef> parse_args(Scanner& scanner) {
  std::vector<ArgDef> args;
  scanner.expect("(");
  while (!scanner.accept(")")) {
    scanner.accept(",");
    ArgDef& arg = args.emplace_back();
    arg.name = scanner.word();
    scanner.expect(":");
    arg.is_ref = scanner.accept("&");
    arg.type_attr = scanner.word();
    if (scanner.accept("*")) arg.number_attr = std::exchange(arg.type_attr, scanner.word());
  }
  return args;
}

void resolve_arg_type(Scanner& scanner, const OpDef& op, ArgDef& arg) {
  const AttrDef* attr = op.find_attr(arg.type_attr);
  if (attr == nullptr) {
    arg.dtype = parse_dtype(scanner, std::exchange(arg.type_attr, {}));
  } else if (attr->kind == AttrKind::kTypes) {
    arg.type_list_attr = std::exchange(arg.type_attr, {});
  }
}

}  // namespace

void parse_signature(std::string_view signature, OpDef& op) {
  Scanner scanner(signature);
  op.inputs = parse_args(scanner);
  scanner.expect("->");
  op.outputs = parse_args(scanner);
  if (scanner.accept("[")) {
    while (!scanner.accept("]")) {
      scanner.accept(",");
      op.attrs.push_back(parse_attr(scanner));
    }
  }
  if (!scanner.at_end()) scanner.fail();

  for (ArgDef& arg : op.inputs) resolve_arg_type(scanner, op, arg);
  for (ArgDef& arg : op.outputs) resolve_arg_type(scanner, op, arg);
  for (AttrDef& attr : op.attrs) {
    attr.inferred = std::any_of(op.inputs.begin(), op.inputs.end(), [&](const ArgDef& arg) {
      return arg.type_attr == attr.name || arg.type_list_attr == attr.name ||
             arg.number_attr == attr.name;
    });
  }
}

}  // namespace graphloop::graph::ops
