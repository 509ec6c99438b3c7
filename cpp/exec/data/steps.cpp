// One pass over a pipeline: each step pulls what it needs from the cursors of its inputs.
#include "exec/data/steps.h"

#include "base/time_limit.h"
#include "exec/eigen/copy.h"
#include "exec/services.h"
#include "tensor/cast.h"

namespace graphloop::exec::data {
namespace {

/// One op may pass over any number of elements, as a filter that takes none does.
constexpr int64_t kStepsPerElement = 1000;

Element row_of(Reader& reader, const Element& tensors, int64_t index) {
  Element row;
  row.reserve(tensors.size());
  for (const Tensor& tensor : tensors) {
    if (tensor.rank() == 0 || tensor.shape()[0] != tensors[0].shape()[0]) {
      invalid("All components must have the same size in the 0th dimension");
    }
    row.push_back(slice_at(reader.context().services().pool, tensor, index));
  }
  return row;
}

int64_t row_count(const Element& tensors) {
  if (tensors.at(0).rank() == 0) invalid("Cannot take the rows of a scalar");
  return tensors[0].shape()[0];
}

/// The budget counts a tensor's elements alone, which are the least part of a buffered scalar.
void require_room(Reader& reader, int64_t held, const Element& element) {
  constexpr int64_t kBytesPerTensor = sizeof(Tensor) + sizeof(Buffer);
  reader.context().budget().require(held * std::ssize(element) * kBytesPerTensor);
}

/// The input's next element, or the one that was being worked on when the step was suspended.
struct Drawn : Kept<Next> {
  Drawn(Reader& reader, Cursor& cursor) : Kept(reader.context()) {
    if (!value) value = reader.next(cursor.inputs[0]);
  }
};

bool holds_for(Reader& reader, const Dataset& dataset, const Element& element) {
  const Tensor answer = reader.call(dataset, element).at(0);
  if (answer.size() != 1) invalid("A dataset's predicate must return a scalar bool");
  return answer.int_at(0) != 0;
}

}  // namespace

Next Reader::next(Cursor& cursor) {
  spend(kStepsPerElement);
  if (cursor.inputs.empty()) {
    for (const auto& input : cursor.dataset->inputs) cursor.inputs.emplace_back(input);
  }
  return cursor.dataset->step(*this, cursor);
}

Element Reader::call(const Dataset& dataset, Element arguments) {
  arguments.insert(arguments.end(), dataset.captures.begin(), dataset.captures.end());
  return context_.call(dataset.function, arguments);
}

Next next_whole(Reader& /*reader*/, Cursor& cursor) {
  return cursor.position++ == 0 ? Next(cursor.dataset->tensors) : std::nullopt;
}

Next next_slice(Reader& reader, Cursor& cursor) {
  const Element& tensors = cursor.dataset->tensors;
  if (cursor.position >= row_count(tensors)) return std::nullopt;
  return row_of(reader, tensors, cursor.position++);
}

Next next_in_range(Reader& reader, Cursor& cursor) {
  if (cursor.position >= cursor.dataset->length) return std::nullopt;
  const auto [start, step, dtype] = cursor.dataset->numbers;
  Budget& budget = reader.context().budget();
  const Tensor value = Tensor::scalar<int64_t>(budget, start + (step * cursor.position++));
  return Element{cast(budget, value, static_cast<DType>(dtype))};
}

Next next_batch(Reader& reader, Cursor& cursor) {
  const int64_t size = cursor.dataset->numbers[0];
  const bool drops_remainder = cursor.dataset->numbers[1] != 0;
  Kept<std::vector<Element>> kept(reader.context());
  std::vector<Element>& columns = kept.value;
  int64_t count = columns.empty() ? 0 : std::ssize(columns[0]);
  for (; count < size; ++count) {
    Next element = reader.next(cursor.inputs[0]);
    if (!element) break;
    require_room(reader, count, *element);
    columns.resize(element->size());
    for (size_t i = 0; i < columns.size(); ++i) columns[i].push_back(std::move((*element)[i]));
  }
  if (count == 0 || (drops_remainder && count < size)) return std::nullopt;
  Element batch;
  for (const auto& column : columns)
    batch.push_back(stack(reader.context().services().pool, column));
  return batch;
}

Next next_unbatched(Reader& reader, Cursor& cursor) {
  while (cursor.held.empty() || cursor.position == row_count(cursor.held[0])) {
    Next batch = reader.next(cursor.inputs[0]);
    if (!batch) return std::nullopt;
    cursor.held = {std::move(*batch)};
    cursor.position = 0;
  }
  return row_of(reader, cursor.held[0], cursor.position++);
}

/// Draws as TensorFlow does, so that a seed gives the same order.
Next next_shuffled(Reader& reader, Cursor& cursor) {
  const Dataset& dataset = *cursor.dataset;
  if (!cursor.random) {
    const int64_t seed = dataset.seeds ? dataset.seeds->next() : dataset.numbers[1];
    const int64_t seed2 = dataset.seeds ? dataset.seeds->next() : dataset.numbers[2];
    cursor.random.emplace(seed, seed2, 0);
  }
  std::deque<Element>& buffer = cursor.held;
  while (dataset.numbers[0] < 0 || std::ssize(buffer) < dataset.numbers[0]) {
    Next element = reader.next(cursor.inputs[0]);
    if (!element) break;
    require_room(reader, std::ssize(buffer), *element);
    buffer.push_back(std::move(*element));
  }
  if (buffer.empty()) return std::nullopt;
  std::swap(buffer.front(), buffer[cursor.random->next() % buffer.size()]);
  Element chosen = std::move(buffer.front());
  buffer.pop_front();
  return chosen;
}

Next next_repeated(Reader& reader, Cursor& cursor) {
  const int64_t count = cursor.dataset->numbers[0];
  Kept<bool> is_fresh(reader.context());
  for (; count < 0 || cursor.position < count; is_fresh.value = true) {
    if (Next element = reader.next(cursor.inputs[0])) return element;
    if (is_fresh.value) break;
    ++cursor.position;
    cursor.inputs[0] = Cursor(cursor.dataset->inputs[0]);
  }
  return std::nullopt;
}

Next next_strided(Reader& reader, Cursor& cursor) {
  const auto [first, stride, count] = cursor.dataset->numbers;
  if (cursor.position == count) return std::nullopt;
  Kept<int64_t> skips(reader.context(), cursor.position == 0 ? first : stride - 1);
  for (; skips.value > 0; --skips.value) {
    if (!reader.next(cursor.inputs[0])) return std::nullopt;
  }
  Next element = reader.next(cursor.inputs[0]);
  ++cursor.position;
  return element;
}

/// Only a pass that reaches the end fills the cache.
Next next_cached(Reader& reader, Cursor& cursor) {
  auto& cached = cursor.dataset->cached;
  if (cached) {
    if (cursor.position >= std::ssize(*cached)) return std::nullopt;
    return (*cached)[static_cast<size_t>(cursor.position++)];
  }
  Next element = reader.next(cursor.inputs[0]);
  if (element) {
    require_room(reader, cursor.position, *element);
    cursor.held.push_back(*element);
    ++cursor.position;
  } else if (!reader.context().services().is_dry()) {
    cached = std::move(cursor.held);
  }
  return element;
}

Next next_joined(Reader& reader, Cursor& cursor) {
  for (; cursor.position < std::ssize(cursor.inputs); ++cursor.position) {
    Cursor& input = cursor.inputs[static_cast<size_t>(cursor.position)];
    if (Next element = reader.next(input)) return element;
    input.inputs.clear();
  }
  return std::nullopt;
}

Next next_zipped(Reader& reader, Cursor& cursor) {
  Kept<Element> kept(reader.context());
  Element& zipped = kept.value;
  for (Kept<int64_t> i(reader.context()); i.value < std::ssize(cursor.inputs); ++i.value) {
    const Next part = reader.next(cursor.inputs[static_cast<size_t>(i.value)]);
    if (!part) return std::nullopt;
    zipped.insert(zipped.end(), part->begin(), part->end());
  }
  return std::move(zipped);
}

Next next_mapped(Reader& reader, Cursor& cursor) {
  const Drawn element(reader, cursor);
  return element.value ? Next(reader.call(*cursor.dataset, *element.value)) : std::nullopt;
}

/// A second input, if there is one, is the pass over the function's latest result.
Next next_flat_mapped(Reader& reader, Cursor& cursor) {
  while (true) {
    if (cursor.inputs.size() > 1) {
      if (Next element = reader.next(cursor.inputs[1])) return element;
      cursor.inputs.pop_back();
    }
    const Next result = next_mapped(reader, cursor);
    if (!result) return std::nullopt;
    cursor.inputs.emplace_back(dataset_in(result->at(0)));
  }
}

Next next_filtered(Reader& reader, Cursor& cursor) {
  while (true) {
    const Drawn element(reader, cursor);
    if (!element.value || holds_for(reader, *cursor.dataset, *element.value)) return element.value;
  }
}

Next next_while(Reader& reader, Cursor& cursor) {
  if (cursor.position < 0) return std::nullopt;
  const Drawn element(reader, cursor);
  if (element.value && holds_for(reader, *cursor.dataset, *element.value)) return element.value;
  cursor.position = -1;
  return std::nullopt;
}

/// Given 0 and the dataset's inputs, Python starts a pass and gives its number. Given that number,
/// it gives an element, or nothing at the end.
Next next_from_python(Reader& reader, Cursor& cursor) {
  const auto ask = [&](Element inputs) {
    inputs.insert(inputs.begin(), Tensor::scalar(reader.context().budget(), cursor.position));
    return call_host(reader.context(), cursor.dataset->token, std::move(inputs));
  };
  if (cursor.position == 0) cursor.position = ask(cursor.dataset->tensors).at(0).int_at(0);
  Element element = ask({});
  return element.empty() ? std::nullopt : Next(std::move(element));
}

Next next_scanned(Reader& reader, Cursor& cursor) {
  const Drawn drawn(reader, cursor);
  const Next& element = drawn.value;
  if (!element) return std::nullopt;
  if (cursor.held.empty()) cursor.held.push_back(cursor.dataset->tensors);
  Element& state = cursor.held[0];
  Element arguments = state;
  arguments.insert(arguments.end(), element->begin(), element->end());
  const Element results = reader.call(*cursor.dataset, std::move(arguments));
  const auto outputs = results.begin() + std::ssize(state);
  state.assign(results.begin(), outputs);
  return Element(outputs, results.end());
}

}  // namespace graphloop::exec::data
