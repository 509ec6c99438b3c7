// The three parts of a `tf.IndexedSlices`, which conversions and sessions read without Python.
#include "modules/tensorflow/slices.h"

#include <array>
#include <utility>

#include "python/python.h"

namespace graphloop::modules {
namespace {

python::Value new_slices(python::Vm& vm, const python::Args& args) {
  const auto [values, indices, dense_shape] =
      args.drop(1).bind({"values", "indices", "dense_shape"}, 2);
  if (values.is<SlicesCore>()) {
    throw Error("NotImplementedError", "graphloop does not support IndexedSlices of IndexedSlices");
  }
  const auto slices = vm.make_as<SlicesCore>(args.cls());
  slices->parts = {values, indices, dense_shape.given() ? dense_shape : python::Value::none()};
  return slices;
}

template <size_t kPart>
python::Value slices_part(python::Vm& /*vm*/, const python::Value& self) {
  return self.get<SlicesCore>().parts[kPart];
}

constexpr python::FunctionSpec kSlicesMethods[] = {{"__new__", new_slices}};

constexpr python::PropertySpec kSlicesProperties[] = {
    {"values", slices_part<0>},
    {"indices", slices_part<1>},
    {"dense_shape", slices_part<2>},
};

}  // namespace

const python::TypeSpec SlicesCore::kType{
    .name = "tensorflow.SlicesCore", .methods = kSlicesMethods, .properties = kSlicesProperties};

std::span<const python::Value> SlicesCore::tensors() const {
  return std::span(parts).first(parts[2].is_none() ? 2 : 3);
}

python::Value add_up(Builder& builder, const SlicesCore& slices, Wanted wanted, NameRequest name) {
  const auto& [values, indices, dense_shape] = slices.parts;
  if (dense_shape.is_none()) {
    throw Error("ValueError", "Tensor conversion requested for IndexedSlices without dense_shape.");
  }
  python::Vm& vm = builder.vm();
  const python::DepthGuard guard(vm);
  const auto bound = [&](int64_t number) { return vm.list({python::Value::integer(number)}); };
  const python::Value rows =
      builder.apply(graph::op_def("StridedSlice"), "strided_slice",
                    std::array<python::Value, 4>{dense_shape, bound(0), bound(1), bound(1)},
                    {{"shrink_axis_mask", int64_t{1}}});
  return builder.apply(graph::op_def("UnsortedSegmentSum"), name,
                       std::array{builder.convert(values, wanted), indices, rows});
}

python::Value fetched_slices(python::Vm& vm, const python::Value& slices,
                             std::vector<python::Value> values) {
  const python::Value* cls = python::type_of(vm, slices).lookup("_fetched_as");
  if (cls == nullptr || !cls->is<python::Type>()) {
    throw Error("TypeError", "Only a tf.IndexedSlices can be fetched.");
  }
  values.resize(slices.get<SlicesCore>().parts.size(), python::Value::none());
  return vm.make_as<python::Tuple>(cls->get<python::Type>(), std::move(values));
}

}  // namespace graphloop::modules
