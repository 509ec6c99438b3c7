#include "modules/numpy/bindings/objects.h"

#include <vector>

namespace graphloop::modules::numpy {

State::State(Vm& vm) : print_options(vm.dict()) {
  python::Type& boolean = vm.type(scalar_spec(Kind::kBool));
  booleans = {vm.make_as<Scalar>(boolean, Number::boolean(false)),
              vm.make_as<Scalar>(boolean, Number::boolean(true))};
  vm.define_exception("numpy.exceptions.AxisError", "ValueError");
  vm.define_exception("numpy.exceptions.UFuncTypeError", "TypeError");
}

Value wrap(Vm& vm, Array array, const Value& parent) {
  Value base = Value::none();
  if (const auto* const viewed = parent.as<NdArray>()) {
    if (viewed->array.storage == array.storage) base = viewed->base.given() ? viewed->base : parent;
  }
  return vm.make<NdArray>(std::move(array), std::move(base));
}

Value wrap_number(Vm& vm, const Number& number) {
  if (number.kind == Kind::kBool) return vm.state<State>().booleans[number.to_int()];
  return vm.make_as<Scalar>(vm.type(scalar_spec(number.kind)), number);
}

Value wrap_result(Vm& vm, const Array& array, const Value& parent) {
  return array.rank() == 0 ? element_at(vm, array, 0) : wrap(vm, array, parent);
}

Value wrap_descr(Vm& vm, Descr descr) {
  if (is_text(descr.kind)) return vm.make<DtypeObject>(descr);
  Value& kept = vm.state<State>().dtypes[static_cast<int>(descr.kind)];
  if (kept.empty()) kept = vm.make<DtypeObject>(descr);
  return kept;
}

Value wrap_shape(Vm& vm, const Shape& shape) {
  std::vector<Value> lengths;
  for (const int64_t length : shape) lengths.push_back(Value::integer(length));
  return vm.tuple(std::move(lengths));
}

Value element_at(Vm& vm, const Array& array, int64_t distance) {
  if (is_numeric(array.kind())) return wrap_number(vm, array.number_at(distance));
  const Value& value = array.data<Value>()[distance];
  if (array.kind() == Kind::kObject) return value;
  python::Type& cls = vm.type(scalar_spec(array.kind()));
  if (const auto* const text = value.as<python::Str>()) {
    return vm.make_as<python::Str>(cls, text->text());
  }
  return vm.make_as<python::Bytes>(cls, value.get<python::Bytes>().data);
}

Value item_at(Vm& vm, const Array& array, int64_t distance) {
  if (is_numeric(array.kind())) return python_number(vm, array.number_at(distance));
  return array.data<Value>()[distance];
}

Value python_number(Vm& vm, const Number& number) {
  if (is_real(number.kind)) return Value::real(number.to_double());
  const int64_t integer = number.to_int();
  if (number.kind == Kind::kBool) return Value::boolean(integer != 0);
  if (number.kind == Kind::kUInt64 && integer < 0) {
    return python::parse_big_int(vm, cat(static_cast<uint64_t>(integer)), 10);
  }
  return Value::integer(integer);
}

}  // namespace graphloop::modules::numpy
