// The kernels that read datasets: iterators, which keep their place between runs, and reductions.
#include "exec/data/dataset.h"

namespace graphloop::exec {
namespace data {
namespace {

struct Iterator final : Resource {
  std::function<void()> checkpoint() override {
    return [this, saved = cursor] { cursor = saved; };
  }

  std::optional<Cursor> cursor;
};

struct Optional final : Payload {
  std::optional<Element> element;
};

Tensor new_iterator(Context& context) {
  return Tensor::from_payload(context.budget(), DType::kResource, std::make_shared<Iterator>());
}

void anonymous_iterator(Context& context) { context.set_output(0, new_iterator(context)); }

void session_iterator(Context& context) {
  Tensor& handle = context.node_state();
  if (!handle.has_value()) handle = new_iterator(context);
  context.set_output(0, handle);
}

void one_shot_iterator(Context& context) {
  if (!context.node_state().has_value()) {
    const auto iterator = std::make_shared<Iterator>();
    const auto& factory = context.attr<graph::FunctionPtr>("dataset_factory");
    iterator->cursor.emplace(dataset_in(context.call(factory, {}).at(0)));
    context.node_state() = Tensor::from_payload(context.budget(), DType::kResource, iterator);
  }
  context.set_output(0, context.node_state());
}

void make_iterator(Context& context) {
  context.will_change(context.handle(1));
  context.payload<Iterator>(1).cursor.emplace(dataset_in(context.handle(0)));
}

std::optional<Element> advance(Context& context) {
  auto& cursor = context.payload<Iterator>(0).cursor;
  if (!cursor) {
    throw Error("FailedPreconditionError",
                "GetNext() failed because the iterator has not been initialized. Ensure that you "
                "have run the initializer operation for this iterator before getting the next "
                "element.");
  }
  context.will_change(context.handle(0));
  return Reader(context).next(*cursor);
}

void set_outputs(Context& context, Element element) {
  if (element.size() != context.output_count()) {
    invalid("Expected an element of ", context.output_count(), " tensors, got ", element.size());
  }
  for (size_t i = 0; i < element.size(); ++i) context.set_output(i, std::move(element[i]));
}

void get_next(Context& context) {
  std::optional<Element> element = advance(context);
  if (!element) throw Error("OutOfRangeError", "End of sequence");
  set_outputs(context, std::move(*element));
}

void get_next_as_optional(Context& context) {
  const auto optional = std::make_shared<Optional>();
  optional->element = advance(context);
  context.set_output(0, Tensor::from_payload(context.budget(), DType::kVariant, optional));
}

void optional_has_value(Context& context) {
  const bool has_value = context.payload<Optional>(0).element.has_value();
  context.set_output(0, Tensor::scalar<bool>(context.budget(), has_value));
}

void optional_get_value(Context& context) {
  const std::optional<Element>& element = context.payload<Optional>(0).element;
  if (!element) invalid("The given optional does not have a value.");
  set_outputs(context, *element);
}

void reduce_dataset(Context& context) {
  Kept<Cursor> kept(context, Cursor(dataset_in(context.handle(0))));
  Cursor& cursor = kept.value;
  if (cursor.dataset->length == kInfinite) {
    throw LimitError("time", "a loop over a dataset that repeats for ever has no way to end");
  }
  const size_t first_capture = 1 + context.output_count();
  Kept<Element> progress(context, context.inputs(1, context.output_count()));
  Element& state = progress.value;
  Kept<bool> is_calling(context);
  const Element captures = context.inputs(first_capture, context.input_count() - first_capture);
  Reader reader(context);
  for (;; is_calling.value = false) {
    if (!is_calling.value) {
      const std::optional<Element> element = reader.next(cursor);
      if (!element) break;
      state.insert(state.end(), element->begin(), element->end());
      state.insert(state.end(), captures.begin(), captures.end());
      is_calling.value = true;
    }
    state = context.call(context.attr<graph::FunctionPtr>("f"), state);
  }
  set_outputs(context, std::move(state));
}

constexpr KernelDef kIteratorKernels[] = {
    {"AnonymousIteratorV3", anonymous_iterator},
    {"IteratorV2", session_iterator},
    {"OneShotIterator", one_shot_iterator},
    {"IteratorToStringHandle", refuse_op},
    {"MakeIterator", make_iterator},
    {"IteratorGetNext", get_next},
    {"IteratorGetNextAsOptional", get_next_as_optional},
    {"OptionalHasValue", optional_has_value},
    {"OptionalGetValue", optional_get_value},
    {"ReduceDataset", reduce_dataset},
};

}  // namespace

bool reaches_handles(const Tensor& tensor) {
  const Payload* payload = tensor.has_value() ? tensor.payload().get() : nullptr;
  const auto* iterator = dynamic_cast<const Iterator*>(payload);
  if (iterator != nullptr && iterator->cursor) payload = iterator->cursor->dataset.get();
  const auto* dataset = dynamic_cast<const Dataset*>(payload);
  return dataset != nullptr && dataset->holds_handles;
}

}  // namespace data

std::span<const KernelDef> iterator_kernels() { return data::kIteratorKernels; }

}  // namespace graphloop::exec
