// Sending tensors once, and reading them back once.
#include "exec/webgpu/tensors.h"

#include <utility>

#include "exec/offload.h"
#include "tensor/cast.h"

namespace graphloop::exec::webgpu {
namespace {

/// The payload of a tensor on the device.
struct OnDevice final : Payload {
  OnDevice(Charge its_charge, Storage its_storage)
      : charge(std::move(its_charge)), storage(std::move(its_storage)) {}

  Charge charge;
  Storage storage;
  std::optional<Ticket> reading;
  Tensor fetched;
};

OnDevice& on_device(const Tensor& tensor) { return static_cast<OnDevice&>(*tensor.payload()); }

}  // namespace

Tensor DeviceTensors::allocate(Budget& budget, DType dtype, const Shape& shape) {
  const int64_t count = shape.num_elements();
  if (count > memory_.device().info().max_binding_bytes / kWordBytes) {
    invalid("The tensor is larger than the adapter can bind");
  }
  Charge charge(budget, Use::kTensors, count * dtype_size(dtype));
  auto payload = std::make_shared<OnDevice>(std::move(charge), memory_.allocate(count));
  return {dtype, shape, std::make_shared<Buffer>(budget, std::move(payload))};
}

Storage DeviceTensors::storage_of(Budget& budget, const Tensor& tensor) {
  if (is_on_device(tensor)) return on_device(tensor).storage;
  if (const auto sent = copies_.find(tensor.buffer()); sent != copies_.end()) return sent->second;
  sweep();
  const Tensor words = cast(budget, tensor, word_dtype(tensor.dtype()));
  Storage storage = memory_.allocate(words.size());
  memory_.write(storage, 0, {words.bytes(), static_cast<size_t>(words.byte_size())});
  // A view of the start of a buffer would not serve for the rest of it.
  if (tensor.byte_size() == tensor.buffer()->size()) copies_[tensor.buffer()] = storage;
  return storage;
}

std::optional<Tensor> DeviceTensors::fetch(Budget& budget, const Tensor& tensor,
                                           bool keep_on_device) {
  OnDevice& source = on_device(tensor);
  if (!source.fetched.has_value()) {
    Device& device = memory_.device();
    if (!source.reading) source.reading = memory_.read(source.storage, tensor.size() * kWordBytes);
    if (!device.is_done(*source.reading)) return std::nullopt;
    if (const std::string failure = device.failure(); !failure.empty()) {
      throw Error("InternalError", cat("The tensors on the GPU are lost, since ", failure,
                                       ". Run the program again with the wasm backend."));
    }
    Tensor words(budget, word_dtype(tensor.dtype()), tensor.shape());
    device.take(*source.reading, {words.mutable_bytes(), static_cast<size_t>(words.byte_size())});
    source.fetched = cast(budget, words, tensor.dtype());
    source.charge.resize(0);
  }
  if (keep_on_device) copies_[source.fetched.buffer()] = source.storage;
  return source.fetched.reshaped(tensor.shape());
}

void DeviceTensors::sweep() {
  std::erase_if(copies_, [](const auto& copy) { return copy.first.use_count() == 1; });
}

}  // namespace graphloop::exec::webgpu
