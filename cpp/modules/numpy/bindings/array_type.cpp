// The classes `np.ndarray` and `np.generic`. They share most members: a scalar answers as its array
// of rank 0 would. Methods that are composites pass their call on to the package's Python.
#include <algorithm>
#include <vector>

#include "modules/numpy/bindings/conversion.h"
#include "modules/numpy/bindings/indexing.h"
#include "modules/numpy/bindings/objects.h"
#include "modules/numpy/bindings/printing.h"
#include "modules/numpy/bindings/ufuncs.h"
#include "modules/numpy/core/layout.h"
#include "modules/numpy/core/number_format.h"

namespace graphloop::modules::numpy {
namespace {

Array self_array(Vm& vm, const Args& args) {
  if (args.size() > 0 && args[0].is<Scalar>()) return to_array(vm, args[0]);
  return args.self<NdArray>().array;
}

/// A method's result: from a scalar, one of rank 0 is a scalar again.
Value like_self(Vm& vm, const Array& result, const Value& self) {
  return self.is<Scalar>() ? wrap_result(vm, result) : wrap(vm, result, self);
}

/// The integers after `self`, given one by one or as one sequence.
Shape spread_integers(Vm& vm, const Args& args) {
  if (args.size() == 2) return to_shape(vm, args[1]);
  Shape integers;
  for (const Value& one : args.positional().subspan(1))
    integers.push_back(python::to_index(vm, one));
  return integers;
}

/// Fills in a negative length, and checks that the shape holds `size` elements.
Shape resolved_shape(Shape shape, int64_t size) {
  const std::string asked = shape_text(shape);
  const auto is_open = [](int64_t length) { return length < 0; };
  if (std::count_if(shape.begin(), shape.end(), is_open) > 1) {
    throw Error("ValueError", "can only specify one unknown dimension");
  }
  const auto open =
      static_cast<int>(std::find_if(shape.begin(), shape.end(), is_open) - shape.begin());
  bool is_decided = true;
  if (open < shape.rank()) {
    shape[open] = 1;
    is_decided = shape.num_elements() > 0;
    if (is_decided) shape[open] = size / shape.num_elements();
  }
  if (is_decided && shape.num_elements() == size) return shape;
  throw Error("ValueError", cat("cannot reshape array of size ", size, " into shape ", asked));
}

Value array_reshape(Vm& vm, const Args& args) {
  const Array array = self_array(vm, args);
  if (args.size() < 2) throw Error("TypeError", "reshape() takes exactly 1 argument (0 given)");
  const Shape shape = resolved_shape(spread_integers(vm, args), array.size());
  const auto [order] = args.bind_keywords({"order"});
  const std::string_view letter =
      order.given() ? python::to_text(vm, order) : std::string_view("C");
  if (letter == "C") return like_self(vm, array.reshaped(shape), args[0]);
  if (letter != "F")
    throw Error("ValueError", cat("order='", letter, "' is not supported"), Cause::kUnsupported);
  Shape reversed;
  for (const int64_t length : shape) reversed.insert(0, length);
  return like_self(vm, array.transposed().reshaped(reversed).transposed(), args[0]);
}

Value array_transpose(Vm& vm, const Args& args) {
  args.expect(1, 1 + Shape::kMaxRank);
  const Array array = self_array(vm, args);
  if (args.size() == 1 || args[1].is_none()) return like_self(vm, array.transposed(), args[0]);
  const Shape asked = spread_integers(vm, args);
  if (asked.rank() != array.rank()) throw Error("ValueError", "axes don't match array");
  std::vector<int> axes;
  for (const int64_t one : asked) {
    const int axis = checked_axis(one, array.rank());
    if (std::find(axes.begin(), axes.end(), axis) != axes.end()) {
      throw Error("ValueError", "repeated axis in transpose");
    }
    axes.push_back(axis);
  }
  return like_self(vm, array.permuted(axes), args[0]);
}

Value array_astype(Vm& vm, const Args& args) {
  const auto [self, dtype, copy] = args.bind({"self", "dtype", "copy"}, 2);
  const Array array = self_array(vm, args);
  const Array cast = cast_array(vm, array, descr_argument(vm, dtype).value_or(Kind::kFloat64));
  if (cast.storage != array.storage) return like_self(vm, cast, self);
  return copy.empty() || python::truth(vm, copy)
             ? like_self(vm, copy_in_order(array, order_named("K", array)), self)
             : self;
}

/// Also `__copy__`. Its `data` is the letter of the default order.
Value array_copy(Vm& vm, const Args& args) {
  const auto [self, order] = args.bind({"self", "order"}, 1);
  const Array array = self_array(vm, args);
  const std::string letter =
      order.given() ? python::to_text(vm, order) : std::string(1, static_cast<char>(args.data()));
  return like_self(vm, copy_in_order(array, order_named(letter, array)), self);
}

Value array_item(Vm& vm, const Args& args) {
  const Array array = self_array(vm, args);
  if (args.size() > 1) return vm.tail_call("numpy._methods", "item", args);
  if (array.size() != 1) {
    throw Error("ValueError", "can only convert an array of size 1 to a Python scalar");
  }
  return item_at(vm, array, 0);
}

Value nested_lists(Vm& vm, const Array& array, int axis, int64_t distance) {
  if (axis == array.rank()) return item_at(vm, array, distance);
  const python::Ref<python::List> list = vm.list();
  for (int64_t i = 0; i < array.shape[axis]; ++i) {
    list->append(nested_lists(vm, array, axis + 1, distance + i * array.strides[axis]));
  }
  return list;
}

Value array_tolist(Vm& vm, const Args& args) {
  args.expect(1);
  return nested_lists(vm, self_array(vm, args), 0, 0);
}

Value array_tobytes(Vm& vm, const Args& args) {
  args.expect(1);
  const Array array = self_array(vm, args);
  if (!is_numeric(array.kind()))
    throw Error("TypeError", "tobytes() is only supported for numbers");
  const Array dense = array.dense(array.kind());
  return vm.bytes(std::string(dense.data<char>(), dense.size() * dense.dtype.itemsize()));
}

/// `__int__` and `__float__`, by the builtin class in `data`. NumPy took any array of one element
/// until 2.4, and TF1 scripts rely on it.
Value array_to_builtin(Vm& vm, const Args& args) {
  const Array array = self_array(vm, args);
  if (array.size() != 1) {
    throw Error("TypeError", "only 0-dimensional arrays can be converted to Python scalars");
  }
  const TypeSpec& target = args.data() != 0 ? python::kIntType : python::kFloatType;
  return python::call(vm, &vm.type(target), {item_at(vm, array, 0)});
}

Value array_index(Vm& vm, const Args& args) {
  const Array array = self_array(vm, args);
  if (array.rank() == 0 && is_integral(array.kind())) return item_at(vm, array, 0);
  throw Error("TypeError", "only integer scalar arrays can be converted to a scalar index");
}

Value array_truth(Vm& vm, const Args& args) {
  const Array array = self_array(vm, args);
  if (array.size() == 1) return Value::boolean(python::truth(vm, item_at(vm, array, 0)));
  throw Error("ValueError",
              array.size() == 0
                  ? "The truth value of an empty array is ambiguous. Use `array.size > 0` to check "
                    "that an array is not empty."
                  : "The truth value of an array with more than one element is ambiguous. Use "
                    "a.any() or a.all()");
}

Value array_format(Vm& vm, const Args& args) {
  args.expect(2);
  const Array array = self_array(vm, args);
  const std::string& spec = python::to_text(vm, args[1]);
  if (array.rank() == 0) return vm.str(python::format(vm, item_at(vm, array, 0), spec));
  if (spec.empty()) return vm.str(array_str(vm, array));
  throw Error("TypeError", "unsupported format string passed to numpy.ndarray.__format__");
}

Value array_length(Vm& /*vm*/, const Args& args) {
  const Array& array = args.self<NdArray>().array;
  if (array.rank() == 0) throw Error("TypeError", "len() of unsized object");
  return Value::integer(array.shape[0]);
}

class RowIterator final : public python::Iterator {
 public:
  explicit RowIterator(const Value& self) : self_(self), array_(self.get<NdArray>().array) {}

  Value next(Vm& vm) override {
    return index_ < array_.shape[0] ? wrap_result(vm, array_.row(index_++), self_) : Value();
  }

 private:
  Value self_;
  Array array_;
  int64_t index_ = 0;
};

Value array_iterate(Vm& vm, const Args& args) {
  if (args.self<NdArray>().array.rank() == 0)
    throw Error("TypeError", "iteration over a 0-d array");
  return vm.make<RowIterator>(args[0]);
}

Value array_new(Vm& vm, const Args& args) {
  if (&args.cls() != &vm.type<NdArray>()) {
    throw Error("TypeError", "subclasses of numpy.ndarray are not supported", Cause::kUnsupported);
  }
  return vm.tail_call("_numpy", "empty", args.drop(1));
}

Value scalar_item(Vm& vm, const Args& args) {
  return python_number(vm, args.self<Scalar>().number);
}

Value scalar_repr(Vm& vm, const Args& args) {
  const Number& number = args.self<Scalar>().number;
  if (number.kind == Kind::kBool) return vm.str(cat("np.", number_text(number), "_"));
  return vm.str(cat("np.", info(number.kind).name, "(", number_text(number), ")"));
}

enum Home : uint8_t { kMethods, kShapes, kStatistics, kSorting, kProducts, kElementwise, kPicking };
constexpr std::string_view kHomeModules[] = {
    "numpy._methods",  "numpy._shapes",      "numpy._statistics", "numpy._sorting",
    "numpy._products", "numpy._elementwise", "numpy._picking"};

/// Calls the function of the method's name in the module that `data` names.
Value pass_on(Vm& vm, const Args& args) {
  return vm.tail_call(kHomeModules[args.data()], args.callee().spec.name, args);
}

constexpr FunctionSpec kSharedMethods[] = {
    {"__getitem__", get_subscript},
    {"__format__", array_format},
    {"__copy__", array_copy, 'K'},
    {"__deepcopy__", pass_on, kMethods},
    {"__divmod__", pass_on, kMethods},
    {"__rdivmod__", pass_on, kMethods},
    {"astype", array_astype},
    {"copy", array_copy, 'C'},
    {"item", array_item},
    {"reshape", array_reshape},
    {"tobytes", array_tobytes},
    {"tostring", array_tobytes},
    {"tolist", array_tolist},
    {"transpose", array_transpose},
    reduction_spec("sum", Reduction::kSum),
    reduction_spec("prod", Reduction::kProd),
    reduction_spec("max", Reduction::kMax),
    reduction_spec("min", Reduction::kMin),
    reduction_spec("any", Reduction::kAny),
    reduction_spec("all", Reduction::kAll),
    {"flatten", pass_on, kMethods},
    {"ravel", pass_on, kShapes},
    {"repeat", pass_on, kShapes},
    {"squeeze", pass_on, kShapes},
    {"swapaxes", pass_on, kShapes},
    {"cumprod", pass_on, kStatistics},
    {"cumsum", pass_on, kStatistics},
    {"mean", pass_on, kStatistics},
    {"std", pass_on, kStatistics},
    {"var", pass_on, kStatistics},
    {"argmax", pass_on, kSorting},
    {"argmin", pass_on, kSorting},
    {"argsort", pass_on, kSorting},
    {"clip", pass_on, kElementwise},
    {"round", pass_on, kElementwise},
    {"take", pass_on, kPicking},
};

constexpr FunctionSpec kArrayOnlyMethods[] = {
    {"__new__", array_new},
    {"__setitem__", set_subscript},
    {"__len__", array_length},
    {"__iter__", array_iterate},
    {"__bool__", array_truth},
    {"__int__", array_to_builtin, 1},
    {"__float__", array_to_builtin},
    {"__index__", array_index},
    {"__str__",
     [](Vm& vm, const Args& args) { return vm.str(array_str(vm, self_array(vm, args))); }},
    {"__repr__",
     [](Vm& vm, const Args& args) { return vm.str(array_repr(vm, self_array(vm, args))); }},
    {"__array__", pass_on, kMethods},
    {"__contains__", pass_on, kMethods},
    {"compress", pass_on, kMethods},
    {"fill", pass_on, kMethods},
    {"partition", pass_on, kMethods},
    {"setflags", pass_on, kMethods},
    {"sort", pass_on, kMethods},
    {"view", pass_on, kMethods},
    {"ptp", pass_on, kStatistics},
    {"argpartition", pass_on, kSorting},
    {"searchsorted", pass_on, kSorting},
    {"dot", pass_on, kProducts},
    {"trace", pass_on, kProducts},
    {"choose", pass_on, kPicking},
    {"diagonal", pass_on, kPicking},
    {"nonzero", pass_on, kPicking},
    {"put", pass_on, kPicking},
};

constexpr FunctionSpec kScalarOnlyMethods[] = {
    {"__bool__",
     [](Vm&, const Args& args) {
       return Value::boolean(args.self<Scalar>().number.to_double() != 0);
     }},
    {"__float__",
     [](Vm&, const Args& args) { return Value::real(args.self<Scalar>().number.to_double()); }},
    {"__int__",
     [](Vm& vm, const Args& args) {
       return python::call(vm, &vm.type(python::kIntType), {scalar_item(vm, args)});
     }},
    {"__hash__",
     [](Vm& vm, const Args& args) {
       return Value::integer(python::hash(vm, scalar_item(vm, args)));
     }},
    {"__str__",
     [](Vm& vm, const Args& args) { return vm.str(number_text(args.self<Scalar>().number)); }},
    {"__repr__", scalar_repr},
    // Without this, `__getitem__` would make a scalar look iterable.
    {"__iter__",
     [](Vm& vm, const Args& args) -> Value {
       throw Error("TypeError",
                   cat("'numpy.", python::type_name(vm, args[0]), "' object is not iterable"));
     }},
    {"__round__", pass_on, kMethods},
};

void set_array_shape(Vm& vm, const Value& self, const Value& shape) {
  Array& array = self.get<NdArray>().array;
  const Array view = array.reshaped(resolved_shape(to_shape(vm, shape), array.size()));
  if (view.storage != array.storage) {
    throw Error("AttributeError",
                "Incompatible shape for in-place modification. Use `.reshape()` "
                "to make a copy with the desired shape.");
  }
  array = view;
}

Value array_strides(Vm& vm, const Value& self) {
  const Array array = to_array(vm, self);
  std::vector<Value> strides(array.rank());
  for (int axis = 0; axis < array.rank(); ++axis) {
    strides[axis] = Value::integer(array.strides[axis] * array.dtype.itemsize());
  }
  return vm.tuple(std::move(strides));
}

Value shape_property(Vm& vm, const Value& self) { return wrap_shape(vm, to_array(vm, self).shape); }

constexpr PropertySpec kSharedProperties[] = {
    {"dtype", [](Vm& vm, const Value& self) { return wrap_descr(vm, to_array(vm, self).dtype); }},
    {"ndim", [](Vm& vm, const Value& self) { return Value::integer(to_array(vm, self).rank()); }},
    {"size", [](Vm& vm, const Value& self) { return Value::integer(to_array(vm, self).size()); }},
    {"itemsize",
     [](Vm& vm, const Value& self) { return Value::integer(to_array(vm, self).dtype.itemsize()); }},
    {"nbytes",
     [](Vm& vm, const Value& self) {
       const Array array = to_array(vm, self);
       return Value::integer(array.size() * array.dtype.itemsize());
     }},
    {"strides", array_strides},
    {"T", [](Vm& vm,
             const Value& self) { return like_self(vm, to_array(vm, self).transposed(), self); }},
    {"real", [](Vm&, const Value& self) { return self; }},
};

constexpr PropertySpec kArrayOnlyProperties[] = {
    {"shape", shape_property, set_array_shape},
    {"base", [](Vm&, const Value& self) { return self.get<NdArray>().base; }},
    {"flat",
     [](Vm& vm, const Value& self) { return vm.tail_call("numpy._methods", "flatiter", {self}); }},
    {"flags",
     [](Vm& vm, const Value& self) { return vm.tail_call("numpy._methods", "flagsobj", {self}); }},
};
constexpr PropertySpec kScalarOnlyProperties[] = {{"shape", shape_property}};

template <typename Row, size_t kFirst, size_t kSecond>
constexpr std::array<Row, kFirst + kSecond> joined_rows(const Row (&first)[kFirst],
                                                        const Row (&second)[kSecond]) {
  std::array<Row, kFirst + kSecond> rows{};
  std::copy_n(second, kSecond, std::copy_n(first, kFirst, rows.begin()));
  return rows;
}

constexpr auto kArrayMethods = joined_rows(kSharedMethods, kArrayOnlyMethods);
constexpr auto kArrayProperties = joined_rows(kSharedProperties, kArrayOnlyProperties);
constexpr auto kScalarMethods = joined_rows(kSharedMethods, kScalarOnlyMethods);
constexpr auto kScalarProperties = joined_rows(kSharedProperties, kScalarOnlyProperties);

}  // namespace

const TypeSpec NdArray::kType{.name = "numpy.ndarray",
                              .methods = kArrayMethods,
                              .properties = kArrayProperties,
                              .binary = binary_operator,
                              .inplace = inplace_operator,
                              .unary = unary_operator,
                              .compare = compare_operator};

const TypeSpec Scalar::kType{.name = "numpy.generic",
                             .methods = kScalarMethods,
                             .properties = kScalarProperties,
                             .binary = binary_operator,
                             .unary = unary_operator,
                             .compare = compare_operator};

}  // namespace graphloop::modules::numpy
