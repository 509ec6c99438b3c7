// The attributes of a node: a few named values, of the kinds that TensorFlow's AttrValue holds.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "tensor/tensor.h"

namespace graphloop::graph {

struct Function;
using FunctionPtr = std::shared_ptr<const Function>;

using Ints = std::vector<int64_t>;
using Floats = std::vector<float>;
using Strings = std::vector<std::string>;
using DTypes = std::vector<DType>;
using Shapes = std::vector<Shape>;

/// In the order of AttrValue's alternatives.
enum class AttrKind : uint8_t {
  kBool,
  kInt,
  kFloat,
  kString,
  kType,
  kShape,
  kFunction,
  kInts,
  kFloats,
  kStrings,
  kTypes,
  kShapes,
};

/// There is no tensor alternative: a Const's value is kept apart, as `Node::value()`.
using AttrValue = std::variant<bool, int64_t, float, std::string, DType, Shape, FunctionPtr, Ints,
                               Floats, Strings, DTypes, Shapes>;

inline AttrKind kind_of(const AttrValue& value) { return static_cast<AttrKind>(value.index()); }

/// TensorFlow's word for the kind: "int", "list(type)".
std::string_view name_of(AttrKind kind);

struct Attr {
  std::string name;
  AttrValue value;

  bool operator==(const Attr&) const = default;
};

/// A set of attributes, sorted by name.
class Attrs {
 public:
  Attrs() = default;
  Attrs(std::initializer_list<Attr> attrs);

  /// Adds or replaces.
  void set(std::string_view name, AttrValue value);

  /// Null if absent.
  const AttrValue* find(std::string_view name) const;

  /// Throws ValueError if absent.
  const AttrValue& at(std::string_view name) const;

  /// `attrs.get<int64_t>("axis")`. After inference every attribute of the op is present.
  template <typename T>
  const T& get(std::string_view name) const {
    return std::get<T>(at(name));
  }

  bool empty() const { return items_.empty(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

  uint64_t hash() const;
  bool operator==(const Attrs&) const = default;

 private:
  std::vector<Attr> items_;
};

}  // namespace graphloop::graph
