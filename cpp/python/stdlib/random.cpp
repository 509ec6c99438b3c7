// `_random`: the generator under lib/random.py.
#include <bit>

#include "base/time_limit.h"
#include "python/builtins/support.h"
#include "python/stdlib/mersenne_twister.h"
#include "python/stdlib/modules.h"

namespace graphloop::python {
namespace {

class RandomGenerator final : public Object {
 public:
  static const TypeSpec kType;
  MersenneTwister twister;
};

// Seeds for generators that the program gives none; under the virtual clock they are 1, 2, 3...
struct FreshSeeds {
  uint64_t count = 0;
};

BigInt fresh_seed(Vm& vm) {
  const uint64_t noise =
      vm.options().virtual_clock ? 0 : std::bit_cast<uint64_t>(monotonic_seconds());
  return BigInt::from_unsigned(noise + ++vm.state<FreshSeeds>().count);
}

MersenneTwister& self_twister(const Args& args) { return args.self<RandomGenerator>().twister; }

Value random_new(Vm& vm, const Args& args) { return vm.make_as<RandomGenerator>(args.cls()); }

Value random_seed(Vm& vm, const Args& args) {
  MersenneTwister& twister = self_twister(args);
  const auto [seed] = args.drop(1).bind({"a"}, 0);
  std::vector<uint32_t> key = (seed.given() ? to_big_int(vm, seed) : fresh_seed(vm)).words();
  if (key.empty()) key.push_back(0);
  twister = MersenneTwister(key);
  return Value::none();
}

Value random_float(Vm& /*vm*/, const Args& args) {
  args.drop(1).expect(0);
  return Value::real(self_twister(args).next_double());
}

Value random_bits(Vm& vm, const Args& args) {
  constexpr int64_t kStepsPerWord = 5;
  MersenneTwister& twister = self_twister(args);
  args.drop(1).expect(1);
  int64_t bits = to_index(vm, args[1]);
  if (bits < 0) throw Error("ValueError", "number of bits must be non-negative");
  require_int_bits(vm, bits);
  std::vector<uint32_t> words;
  for (; bits > 0; bits -= 32) {
    spend(kStepsPerWord);
    words.push_back(twister.next() >> (bits < 32 ? 32 - bits : 0));
  }
  return make_int(vm, BigInt::from_words(std::move(words)));
}

Value random_getstate(Vm& vm, const Args& args) {
  const MersenneTwister::State& state = self_twister(args).state();
  std::vector<Value> words;
  words.reserve(state.key.size() + 1);
  for (const uint32_t word : state.key) words.push_back(Value::integer(word));
  words.push_back(Value::integer(state.position));
  return vm.tuple(std::move(words));
}

Value random_setstate(Vm& vm, const Args& args) {
  args.drop(1).expect(1);
  const std::vector<Value> words = to_vector(vm, args[1]);
  MersenneTwister::State state;
  if (words.size() != state.key.size() + 1)
    throw Error("ValueError", "state vector is the wrong size");
  for (size_t i = 0; i < state.key.size(); ++i)
    state.key[i] = static_cast<uint32_t>(to_index(vm, words[i]));
  state.position = static_cast<uint32_t>(to_index(vm, words.back()));
  self_twister(args) = MersenneTwister(state);
  return Value::none();
}

constexpr FunctionSpec kRandomMethods[] = {
    {"__new__", random_new},      {"seed", random_seed},         {"random", random_float},
    {"getrandbits", random_bits}, {"getstate", random_getstate}, {"setstate", random_setstate},
};

const TypeSpec RandomGenerator::kType{.name = "_random.Random", .methods = kRandomMethods};

constexpr const TypeSpec* kRandomTypes[] = {&RandomGenerator::kType};

}  // namespace

const ModuleSpec kRandomModule{.name = "_random", .types = kRandomTypes};

}  // namespace graphloop::python
