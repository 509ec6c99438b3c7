// Builds the op table from its entries, once, and looks ops up in it.
#include "graph/op_def.h"

#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph {
namespace {

class OpTable {
 public:
  OpTable() {
    for (const ops::ElementwiseEntry& entry : ops::elementwise_ops()) add_elementwise(entry);
    for (const auto part :
         {ops::math_ops(), ops::reduction_ops(), ops::segment_ops(), ops::array_ops(),
          ops::joining_ops(), ops::slicing_ops(), ops::gather_ops(), ops::random_ops(),
          ops::nn_ops(), ops::image_ops(), ops::variable_ops(), ops::training_ops(),
          ops::control_flow_ops(), ops::tensor_array_ops(), ops::tensor_list_ops(), ops::io_ops(),
          ops::dataset_ops(), ops::python_ops()}) {
      for (const ops::Entry& entry : part) add(entry);
    }
  }

  std::span<const OpDef> all() const { return ops_; }

  const OpDef* find(std::string_view name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? nullptr : &ops_[found->second];
  }

 private:
  OpDef& add(const ops::Entry& entry) {
    const auto index = static_cast<uint16_t>(ops_.size());
    indices_.emplace(entry.name, index);
    OpDef& op = ops_.emplace_back();
    op.name = entry.name;
    op.index = index;
    op.state = entry.state;
    op.shape = entry.shape;
    op.gradient = entry.gradient;
    ops::parse_signature(entry.signature, op);
    return op;
  }

  void add_elementwise(const ops::ElementwiseEntry& entry) {
    OpDef& op = add({entry.name, entry.signature, ops::broadcast_shape, entry.gradient});
    std::vector<std::string_view> attr_names;
    attr_names.reserve(op.attrs.size());
    for (const AttrDef& attr : op.attrs) attr_names.push_back(attr.name);
    op.formula = parse_formula(entry.formula, attr_names);
  }

  std::vector<OpDef> ops_;
  std::unordered_map<std::string_view, uint16_t> indices_;
};

const OpTable& op_table() {
  static const OpTable table;
  return table;
}

}  // namespace

void ops::no_gradient(GradientContext& /*g*/) {}

bool OpDef::is_differentiable() const {
  return gradient != nullptr && gradient != ops::no_gradient;
}

const AttrDef* OpDef::find_attr(std::string_view attr) const {
  for (const AttrDef& each : attrs) {
    if (each.name == attr) return &each;
  }
  return nullptr;
}

std::span<const OpDef> all_ops() { return op_table().all(); }

const OpDef* find_op(std::string_view name) { return op_table().find(name); }

const OpDef& op_def(std::string_view name) {
  if (const OpDef* op = find_op(name)) return *op;
  throw Error("NotFoundError", cat("graphloop does not support the op '", name, "'."),
              Cause::kUnsupported);
}

size_t arg_size(const ArgDef& arg, const Attrs& attrs) {
  if (!arg.number_attr.empty()) return static_cast<size_t>(attrs.get<int64_t>(arg.number_attr));
  if (!arg.type_list_attr.empty()) return attrs.get<DTypes>(arg.type_list_attr).size();
  return 1;
}

}  // namespace graphloop::graph
