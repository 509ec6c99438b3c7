#include "modules/numpy/random/bit_generator_type.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/deadline.h"
#include "modules/numpy/bindings/conversion.h"
#include "modules/numpy/core/stream.h"
#include "modules/numpy/random/distributions.h"

namespace graphloop::modules::numpy {
namespace {

using python::MersenneTwister;

class BitGeneratorObject final : public python::Object {
 public:
  static const TypeSpec kType;
  explicit BitGeneratorObject(const BitGenerator& bits) : bits(bits) {}

  BitGenerator bits;
};

template <typename T>
std::span<const T> elements_of(const Array& dense) {
  return {dense.data<T>(), static_cast<size_t>(dense.size())};
}

Array seed_words(Vm& vm, const Value& value, Kind kind, int64_t count) {
  Array words = to_array(vm, value, kind).dense(kind);
  if (words.size() == 0 || (count > 0 && words.size() != count)) {
    throw Error("ValueError", "the seed or state has the wrong length");
  }
  return words;
}

/// How many unseeded generators a run has made.
struct UnseededCount {
  int64_t count = 0;
};

/// A seed that differs between generators, and between runs unless the clock is virtual.
Value fresh_seed(Vm& vm, const Args& /*args*/) {
  const int64_t noise =
      vm.options().virtual_clock ? 0 : std::bit_cast<int64_t>(monotonic_seconds()) % INT32_MAX;
  return Value::integer((noise + ++vm.state<UnseededCount>().count * 0x9E3779B9) & UINT32_MAX);
}

Value seeded_twister(Vm& vm, const Args& args) {
  args.expect(1);
  const Array key = seed_words(vm, args[0], Kind::kUInt32, 0);
  const std::span<const uint32_t> words = elements_of<uint32_t>(key);
  return vm.make<BitGeneratorObject>(
      BitGenerator(key.rank() == 0 ? MersenneTwister(words[0]) : MersenneTwister(words)));
}

Value seeded_pcg(Vm& vm, const Args& args) {
  args.expect(1);
  const Array seed = seed_words(vm, args[0], Kind::kUInt64, 4);
  return vm.make<BitGeneratorObject>(BitGenerator(Pcg64(elements_of<uint64_t>(seed).first<4>())));
}

Value restored_twister(Vm& vm, const Args& args) {
  args.expect(3);
  MersenneTwister::State state;
  const Array key = seed_words(vm, args[0], Kind::kUInt32, MersenneTwister::kSize);
  std::copy_n(key.data<uint32_t>(), key.size(), state.key.begin());
  state.position = std::clamp<int64_t>(python::to_index(vm, args[1]), 0, MersenneTwister::kSize);
  if (state.key == decltype(state.key){})
    throw Error("ValueError", "the state must not be all zero");
  BitGenerator bits{MersenneTwister(state)};
  if (args[2].given()) bits.spare_normal = python::to_double(vm, args[2]);
  return vm.make<BitGeneratorObject>(bits);
}

Value twister_state(Vm& vm, const Args& args) {
  const BitGenerator& bits = args.self<BitGeneratorObject>().bits;
  if (!bits.is_legacy()) throw Error("TypeError", "only the state of MT19937 can be read");
  const MersenneTwister::State& state = bits.twister()->state();
  const Array key = Array::allocate(vm.budget(), Kind::kUInt32, {MersenneTwister::kSize});
  std::copy(state.key.begin(), state.key.end(), key.mutable_data<uint32_t>());
  return vm.tuple({wrap(vm, key), Value::integer(state.position),
                   bits.spare_normal ? Value::real(*bits.spare_normal) : Value::none()});
}

/// The parameter at `index` of a call `(self, shape, parameters...)`, for each element in turn.
Array parameter_for(Vm& vm, const Args& args, size_t index, Kind kind, const Shape& shape) {
  const Array given = to_array(vm, index < args.size() ? args[index] : Value::integer(0), kind);
  if (given.broadcasts_to(shape)) return given.broadcast_to(shape);
  throw Error("ValueError", cat("shape mismatch: a parameter of shape ", shape_text(given.shape),
                                " cannot be broadcast to the size ", shape_text(shape)));
}

enum Distribution : uint8_t {
  kUniform,
  kNormal,
  kSingleNormal,
  kExponential,
  kGamma,
  kBeta,
  kPoisson,
  kBinomial
};

double draw_one(Sampler& sampler, int distribution, double a, double b) {
  switch (distribution) {
    case kUniform: return sampler.uniform();
    case kNormal: return sampler.normal();
    case kSingleNormal: return sampler.ziggurat_normal(true);
    case kExponential: return sampler.exponential();
    case kGamma: return sampler.gamma(a);
    case kBeta: return sampler.beta(a, b);
    case kPoisson: return sampler.poisson(a);
    default: return sampler.binomial(a, b);
  }
}

Value draw_reals(Vm& vm, const Args& args) {
  args.expect(2, 4);
  Sampler sampler(args.self<BitGeneratorObject>().bits, vm.state<Ziggurats>());
  const Array draws = Array::allocate(vm.budget(), Kind::kFloat64, to_shape(vm, args[1]));
  const Array first = parameter_for(vm, args, 2, Kind::kFloat64, draws.shape);
  const Array second = parameter_for(vm, args, 3, Kind::kFloat64, draws.shape);
  Cursor firsts(first);
  Cursor seconds(second);
  const int distribution = args.data();
  for (double& draw : std::span(draws.mutable_data<double>(), draws.size())) {
    const double a = distribution < kGamma ? 0 : first.data<double>()[firsts.next()];
    const double b = distribution < kGamma ? 0 : second.data<double>()[seconds.next()];
    draw = std::isnan(a + b) ? NAN : draw_one(sampler, distribution, a, b);
  }
  return wrap(vm, draws);
}

Value draw_integers(Vm& vm, const Args& args) {
  args.expect(4);
  BitGenerator& bits = args.self<BitGeneratorObject>().bits;
  const Array draws = Array::allocate(vm.budget(), Kind::kUInt64, to_shape(vm, args[1]));
  const Array most = parameter_for(vm, args, 2, Kind::kUInt64, draws.shape);
  const Descr type = descr_argument(vm, args[3]).value_or(Kind::kInt64);
  const int width = type.kind == Kind::kBool ? 1 : 8 * std::min(info(type.kind).size, 8);
  BoundedIntegers integers(bits, width, bits.is_legacy());
  Cursor cursor(most);
  for (uint64_t& draw : std::span(draws.mutable_data<uint64_t>(), draws.size())) {
    draw = integers.next(most.data<uint64_t>()[cursor.next()]);
  }
  return wrap(vm, draws);
}

Value draw_permutation(Vm& vm, const Args& args) {
  args.expect(2);
  BoundedIntegers integers(args.self<BitGeneratorObject>().bits, 64, true);
  const Array order = Array::allocate(vm.budget(), Kind::kInt64, {python::to_index(vm, args[1])});
  const std::span positions(order.mutable_data<int64_t>(), order.size());
  std::iota(positions.begin(), positions.end(), 0);
  for (int64_t i = order.size() - 1; i > 0; --i)
    std::swap(positions[i], positions[integers.next(i)]);
  return wrap(vm, order);
}

constexpr FunctionSpec kBitGeneratorMethods[] = {
    {"fresh_seed", fresh_seed, 0, python::Binding::kStaticMethod},
    {"mt19937", seeded_twister, 0, python::Binding::kStaticMethod},
    {"pcg64", seeded_pcg, 0, python::Binding::kStaticMethod},
    {"restore", restored_twister, 0, python::Binding::kStaticMethod},
    {"state", twister_state},
    {"uniform", draw_reals, kUniform},
    {"normal", draw_reals, kNormal},
    {"single_normal", draw_reals, kSingleNormal},
    {"exponential", draw_reals, kExponential},
    {"gamma", draw_reals, kGamma},
    {"beta", draw_reals, kBeta},
    {"poisson", draw_reals, kPoisson},
    {"binomial", draw_reals, kBinomial},
    {"integers", draw_integers},
    {"permutation", draw_permutation},
};

const TypeSpec BitGeneratorObject::kType{.name = "numpy._BitGenerator",
                                         .methods = kBitGeneratorMethods};

}  // namespace

const TypeSpec& bit_generator_spec() { return BitGeneratorObject::kType; }

}  // namespace graphloop::modules::numpy
