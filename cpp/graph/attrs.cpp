// Look-up, ordering and hashing of attribute sets.
#include "graph/attrs.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/error.h"
#include "base/text.h"
#include "graph/hash.h"

namespace graphloop::graph {
namespace {

struct AttrHasher {
  uint64_t operator()(bool value) const { return value ? 1 : 0; }
  uint64_t operator()(int64_t value) const { return static_cast<uint64_t>(value); }
  uint64_t operator()(float value) const { return std::bit_cast<uint32_t>(value); }
  uint64_t operator()(DType value) const { return static_cast<uint64_t>(value); }
  uint64_t operator()(const std::string& value) const { return std::hash<std::string>{}(value); }
  uint64_t operator()(const Shape& value) const { return value.hash(); }
  uint64_t operator()(const FunctionPtr& value) const { return mix(0, value.get()); }

  template <typename T>
  uint64_t operator()(const std::vector<T>& list) const {
    uint64_t hash = list.size();
    for (const T& element : list) hash = mix(hash, (*this)(element));
    return hash;
  }
};

}  // namespace

std::string_view name_of(AttrKind kind) {
  static constexpr std::array<std::string_view, std::variant_size_v<AttrValue>> kNames{
      "bool", "int",       "float",       "string",       "type",       "shape",
      "func", "list(int)", "list(float)", "list(string)", "list(type)", "list(shape)"};
  return kNames[static_cast<size_t>(kind)];
}

Attrs::Attrs(std::initializer_list<Attr> attrs) {
  items_.reserve(attrs.size());
  for (const Attr& attr : attrs) set(attr.name, attr.value);
}

void Attrs::set(std::string_view name, AttrValue value) {
  const auto place = std::find_if(items_.begin(), items_.end(),
                                  [&](const Attr& attr) { return attr.name >= name; });
  if (place != items_.end() && place->name == name) {
    place->value = std::move(value);
  } else {
    items_.insert(place, {std::string(name), std::move(value)});
  }
}

const AttrValue* Attrs::find(std::string_view name) const {
  for (const Attr& attr : items_) {
    if (attr.name == name) return &attr.value;
  }
  return nullptr;
}

const AttrValue& Attrs::at(std::string_view name) const {
  if (const AttrValue* value = find(name)) return *value;
  throw Error("ValueError", cat("Operation has no attr named '", name, "'."));
}

uint64_t Attrs::hash() const {
  uint64_t hash = 0;
  for (const Attr& attr : items_) {
    hash = mix(mix(hash, attr.name.size()), std::visit(AttrHasher{}, attr.value));
  }
  return hash;
}

}  // namespace graphloop::graph
