// `_numpy`: the functions that have to be native, on which the package's Python builds the rest.
// cpp/modules/lib/_numpy.pyi says what each does.
#include <algorithm>
#include <vector>

#include "modules/numpy/bindings/conversion.h"
#include "modules/numpy/bindings/printing.h"
#include "modules/numpy/bindings/ufuncs.h"
#include "modules/numpy/core/combine.h"
#include "modules/numpy/core/layout.h"
#include "modules/numpy/core/search.h"
#include "modules/numpy/numpy.h"
#include "modules/numpy/random/bit_generator_type.h"

namespace graphloop::modules::numpy {
namespace {

AxisOrder order_argument(Vm& vm, const Value& order, const Array& like) {
  return order_named(order.given() ? python::to_text(vm, order) : std::string_view("K"), like);
}

/// Without a copy, "A" and "K" take any layout.
Array in_asked_order(Vm& vm, const Array& array, const Value& order) {
  if (!order.given()) return array;
  const AxisOrder asked = order_argument(vm, order, array);
  const std::string& letter = python::to_text(vm, order);
  return letter == "A" || letter == "K" ? array : in_order(array, asked);
}

Value np_asarray(Vm& vm, const Args& args) {
  const auto [value, dtype, order] = args.bind({"a", "dtype", "order"}, 1);
  const Array array = in_asked_order(vm, to_array(vm, value, descr_argument(vm, dtype)), order);
  const auto* const given = value.as<NdArray>();
  return given != nullptr && given->array.storage == array.storage ? value : wrap(vm, array);
}

Value np_array(Vm& vm, const Args& args) {
  const auto [value, dtype, copy, order, ndmin] =
      args.bind({"object", "dtype", "copy", "order", "ndmin"}, 1);
  Array array = to_array(vm, value, descr_argument(vm, dtype));
  const bool is_shared = array.storage.use_count() > 1;
  const bool copies = is_shared && (copy.empty() || python::truth(vm, copy));
  array = copies ? copy_in_order(array, order_argument(vm, order, array))
                 : in_asked_order(vm, array, order);
  Shape shape = array.shape;
  while (ndmin.given() && shape.rank() < python::to_index(vm, ndmin)) shape.insert(0, 1);
  return wrap(vm, shape == array.shape ? array : array.reshaped(shape), value);
}

enum Filling : uint8_t { kZeros, kOnes, kEmpty };

/// `empty` is zeros too, so that no run depends on what memory held.
Value np_filled(Vm& vm, const Args& args) {
  const auto [shape, dtype, order] = args.bind({"shape", "dtype", "order"}, 1);
  Descr descr = descr_argument(vm, dtype).value_or(Kind::kFloat64);
  if (is_text(descr.kind) && descr.width == 0) descr.width = 1;
  const Array array = Array::allocate(vm.budget(), descr, to_shape(vm, shape));
  if (args.data() != kOnes && is_numeric(descr.kind)) {
    std::fill_n(array.mutable_bytes(), array.size() * descr.itemsize(), std::byte{0});
  } else if (args.data() != kOnes && is_text(descr.kind)) {
    assign(array, to_array(vm, vm.str(""), descr));
  } else if (args.data() != kEmpty) {
    assign(array, to_array(vm, Value::integer(args.data()), descr));
  }
  return wrap(vm, in_asked_order(vm, array, order));
}

Value np_iota(Vm& vm, const Args& args) {
  args.expect(1);
  const Array array = Array::allocate(vm.budget(), Kind::kInt64, {python::to_index(vm, args[0])});
  int64_t next = 0;
  for (int64_t& element : std::span(array.mutable_data<int64_t>(), array.size())) element = next++;
  return wrap(vm, array);
}

Value np_from_bytes(Vm& vm, const Args& args) {
  args.expect(2);
  const std::string& bytes = args.self<python::Bytes>().data;
  const Descr descr = descr_argument(vm, args[1]).value_or(Kind::kFloat64);
  if (!is_numeric(descr.kind)) throw Error("TypeError", "only numbers can be read from bytes");
  if (std::ssize(bytes) % descr.itemsize() != 0) {
    throw Error("ValueError", "buffer size must be a multiple of element size");
  }
  // Not every byte is a valid bool.
  const Kind raw = descr.kind == Kind::kBool ? Kind::kUInt8 : descr.kind;
  const Array array = Array::allocate(vm.budget(), raw, {std::ssize(bytes) / descr.itemsize()});
  std::copy(bytes.begin(), bytes.end(), array.mutable_data<char>());
  return wrap(vm, array.dense(descr.kind));
}

Value np_broadcast_to(Vm& vm, const Args& args) {
  const auto [value, target] = args.bind({"array", "shape"}, 2);
  const Array array = to_array(vm, value);
  const Shape shape = to_shape(vm, target);
  if (!shape.is_fully_known() || !array.broadcasts_to(shape)) {
    throw Error("ValueError", cat("operands could not be broadcast together: ",
                                  shape_text(array.shape), " to ", shape_text(shape)));
  }
  Array view = array.broadcast_to(shape);
  vm.budget().require(view.size());  // It takes no memory, but a pass over it cannot pause.
  view.writeable = false;
  return wrap(vm, view, value);
}

Value np_main_diagonal(Vm& vm, const Args& args) {
  args.expect(1);
  const Array& array = args.self<NdArray>().array;
  const int rows = checked_axis(-2, array.rank());
  Array view = array.corner();
  for (int axis = 0; axis < rows; ++axis) view.add_axis(array.shape[axis], array.strides[axis]);
  view.add_axis(std::min(array.shape[rows], array.shape[rows + 1]),
                array.strides[rows] + array.strides[rows + 1]);
  view.writeable = false;
  return wrap(vm, view, args[0]);
}

Value np_writeable(Vm& vm, const Args& args) {
  args.expect(1, 2);
  Array& array = args.self<NdArray>().array;
  if (args.size() == 2) array.writeable = python::truth(vm, args[1]);
  return Value::boolean(array.writeable);
}

std::vector<Operand> operands_from(Vm& vm, std::span<const Value> values) {
  std::vector<Operand> operands;
  operands.reserve(values.size());
  for (const Value& value : values) operands.emplace_back(vm, value);
  return operands;
}

Value np_result_type(Vm& vm, const Args& args) {
  args.expect(1, SIZE_MAX);
  std::vector<Value> values;
  for (const Value& value : args.positional()) {
    const std::optional<Descr> descr = find_descr(vm, value);
    values.push_back(descr ? wrap(vm, Array::allocate(vm.budget(), *descr, {0})) : value);
  }
  return wrap_descr(vm, result_type(operands_from(vm, values)));
}

Value np_concatenate(Vm& vm, const Args& args) {
  const auto [sequence, axis, dtype] = args.bind({"arrays", "axis", "dtype"}, 1);
  std::vector<Array> parts;
  for (const Value& part : python::to_vector(vm, sequence)) parts.push_back(to_array(vm, part));
  if (parts.empty()) throw Error("ValueError", "need at least one array to concatenate");
  Descr descr = parts.front().dtype;
  for (const Array& part : parts) descr = promote(descr, part.dtype);
  descr = descr_argument(vm, dtype).value_or(descr);
  for (Array& part : parts) {
    part = cast_array(vm, axis.is_none() ? part.reshaped({part.size()}) : part, descr);
  }
  return wrap(vm, concatenate_arrays(parts, axis.given() ? python::to_index(vm, axis) : 0));
}

Array truth_of(Vm& vm, const Value& value) {
  const Array array = to_array(vm, value);
  return is_numeric(array.kind()) ? array : cast_array(vm, array, Kind::kBool);
}

Value np_where(Vm& vm, const Args& args) {
  args.expect(1, 3);
  if (args.size() == 2)
    throw Error("ValueError", "either both or neither of x and y should be given");
  const Array condition = truth_of(vm, args[0]);
  if (args.size() == 1) {
    if (condition.rank() == 0)
      throw Error("ValueError", "Calling nonzero on 0d arrays is not allowed.");
    std::vector<Value> coordinates;
    for (const Array& along : nonzero(condition)) coordinates.push_back(wrap(vm, along));
    return vm.tuple(std::move(coordinates));
  }
  const std::vector<Operand> choices = operands_from(vm, args.positional().subspan(1));
  const Descr descr = result_type(choices);
  const std::array operands{condition, cast_array(vm, choices[0].array(vm, descr.kind), descr),
                            cast_array(vm, choices[1].array(vm, descr.kind), descr)};
  return wrap(vm, laid_out_like(choose_where(condition, operands[1], operands[2]), operands));
}

Value np_matmul(Vm& vm, const Args& args) {
  args.expect(2);
  return wrap_result(vm, matrix_product(to_array(vm, args[0]), to_array(vm, args[1])));
}

/// The first argument of a search, which the package has made a numeric array with rows.
const Array& searched_rows(const Args& args) {
  const Array& array = args.self<NdArray>().array;
  if (is_numeric(array.kind()) && array.rank() > 0) return array;
  throw Error("TypeError", cat(args.callee().spec.name, "() takes a numeric array with an axis"));
}

Value np_extreme_of_rows(Vm& vm, const Args& args) {
  args.expect(2);
  const Array& rows = searched_rows(args);
  const bool greatest = python::truth(vm, args[1]);
  if (rows.shape[rows.rank() - 1] == 0) {
    throw Error("ValueError",
                cat("attempt to get ", greatest ? "argmax" : "argmin", " of an empty sequence"));
  }
  return wrap_result(vm, extreme_of_rows(rows, greatest));
}

Value np_insertion_points(Vm& vm, const Args& args) {
  args.expect(3);
  const Array& sorted = searched_rows(args);
  return wrap_result(vm, insertion_points(sorted, to_array(vm, args[1], sorted.dtype),
                                          python::truth(vm, args[2])));
}

Value np_array_text(Vm& vm, const Args& args) {
  args.expect(4);
  const int64_t indent = python::length(vm, args[2]);
  return vm.str(array_text(vm, to_array(vm, args[0]), python::to_text(vm, args[1]), indent,
                           python::length(vm, args[3])));
}

constexpr FunctionSpec kNumpyFunctions[] = {
    {"array", np_array},
    {"asarray", np_asarray},
    {"zeros", np_filled, kZeros},
    {"ones", np_filled, kOnes},
    {"empty", np_filled, kEmpty},
    {"broadcast_to", np_broadcast_to},
    {"concatenate", np_concatenate},
    {"where", np_where},
    {"matmul", np_matmul},
    {"result_type", np_result_type},
    reduction_spec("sum", Reduction::kSum),
    reduction_spec("prod", Reduction::kProd),
    reduction_spec("max", Reduction::kMax),
    reduction_spec("min", Reduction::kMin),
    reduction_spec("any", Reduction::kAny),
    reduction_spec("all", Reduction::kAll),
    {"_iota", np_iota},
    {"_from_bytes", np_from_bytes},
    {"_main_diagonal", np_main_diagonal},
    {"_writeable", np_writeable},
    {"_argsort_rows",
     [](Vm& vm, const Args& args) { return wrap(vm, argsort_rows(searched_rows(args))); }},
    {"_extreme_of_rows", np_extreme_of_rows},
    {"_insertion_points", np_insertion_points},
    {"_array_text", np_array_text},
};

void initialize_numpy(Vm& vm, python::Module& module) {
  const auto add_class = [&](python::Type& cls) { module.set(cls.name, &cls); };
  add_class(vm.type<NdArray>());
  add_class(vm.type<DtypeObject>());
  add_class(vm.type(bit_generator_spec()));
  for (const TypeSpec* spec : abstract_scalar_specs()) add_class(vm.type(*spec));
  for (int i = 0; i < kKindCount; ++i) add_class(vm.type(scalar_spec(static_cast<Kind>(i))));
  define_ufuncs(vm, module);
  const State& state = vm.state<State>();
  module.set("False_", state.booleans[0]);
  module.set("True_", state.booleans[1]);
  module.set("_print_options", state.print_options);
  module.set("_AxisError", vm.exception_class("AxisError"));
}

}  // namespace

const python::ModuleSpec kModule{
    .name = "_numpy", .functions = kNumpyFunctions, .initialize = initialize_numpy};

}  // namespace graphloop::modules::numpy
