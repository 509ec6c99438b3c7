// The short cut for a tf.function that is called again from eager code: usual arguments become a
// key and a list of tensors in one step. Calls with one key have one Signature, but not the
// reverse.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>

#include "modules/autograph/bindings.h"
#include "modules/numpy/numpy.h"

namespace graphloop::modules::tracing {
namespace {

using python::Value;

class CallKey {
 public:
  explicit CallKey(python::Vm& vm) : vm_(vm), tensors_(vm.list()) {}

  /// Each of these is false for a value that only Signature can describe.
  bool add(const Value& value, int depth) {
    if (const auto* tensor = value.as<EagerTensor>()) {
      put('T', static_cast<int64_t>(tensor->value.dtype()));
      for (const int64_t length : tensor->value.shape()) put('x', length);
      tensors_->append(value);
      return true;
    }
    if (numpy::is_numpy(value)) return add_array(value);
    const std::vector<Value>* items = python::sequence_items(value);
    if (items == nullptr) return add_plain(value);
    if (depth == kDeepestNest || !value.object()->type().is_native()) return false;
    put(value.is<python::List>() ? '[' : '(', std::ssize(*items));
    for (const Value& item : *items) {
      if (!add(item, depth + 1)) return false;
    }
    return true;
  }

  bool add_plain(const Value& value) {
    if (const auto* text = value.as<python::Str>(); text != nullptr && text->type().is_native()) {
      put('s', std::ssize(text->text()));
      put_bytes(text->text().data(), text->text().size());
    } else if (value.is_float()) {
      put('f', std::bit_cast<int64_t>(value.as_double()));
    } else if (value.is_int_or_bool()) {
      put(value.is_bool() ? 'b' : 'i', value.as_int());
    } else if (value.is_none()) {
      put('n', 0);
    } else {
      return false;
    }
    return true;
  }

  /// Empty if the key is too long.
  Value finish() {
    if (length_ > key_.size()) return {};
    return vm_.tuple({vm_.bytes(std::string(key_.data(), length_)), tensors_});
  }

 private:
  static constexpr int kDeepestNest = 4;

  bool add_array(const Value& array) {
    try {
      return add(Builder(vm_, {}).convert(array, {}), 0);
    } catch (const Error&) {
      return false;
    }
  }

  void put(char tag, int64_t number) {
    put_bytes(&tag, 1);
    put_bytes(&number, sizeof(number));
  }

  [[gnu::always_inline]] void put_bytes(const void* bytes, size_t count) {
    if (length_ + count <= key_.size()) std::memcpy(key_.data() + length_, bytes, count);
    length_ = std::min(length_ + count, key_.size() + 1);
  }

  python::Vm& vm_;
  std::array<char, 2048> key_;
  size_t length_ = 0;
  python::Ref<python::List> tensors_;
};

Value call_key(python::Vm& vm, const python::Args& args) {
  args.expect(2);
  CallKey key(vm);
  bool is_usual = Runtime::of(vm).executing_eagerly() && key.add(args[0], 0);
  for (const auto& [name, value, hash] : args[1].get<python::Dict>()) {
    is_usual = is_usual && key.add_plain(name) && key.add_plain(value);
  }
  const Value found = is_usual ? key.finish() : Value();
  return !found.empty() ? found : vm.tuple({Value::none(), Value::none()});
}

constexpr python::FunctionSpec kCallKeyFunctions[] = {{"call_key", call_key}};

}  // namespace

void define_call_key(python::Vm& /*vm*/, python::Module& module) {
  module.define(kCallKeyFunctions);
}

}  // namespace graphloop::modules::tracing
