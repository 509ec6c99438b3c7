// Giving each step a tile, and running the steps over them.
#include "exec/eigen/tile_program.h"

#include <algorithm>
#include <cstring>

#include "exec/eigen/copy.h"

namespace graphloop::exec {
namespace {

constexpr int64_t kTileElements = 1024;
constexpr size_t kTileBytes = kTileElements * sizeof(double);

}  // namespace

bool is_row_of(const Shape& row, const Shape& shape) {
  if (!row.has_rank() || row.rank() > shape.rank()) return false;
  const int64_t* first = row.begin();
  while (first != row.end() && *first == 1) ++first;
  return std::equal(first, row.end(), shape.end() - (row.end() - first));
}

TileProgram::TileProgram(const Region& region)
    : places_(region.steps().size()), outputs_(region.outputs().begin(), region.outputs().end()) {
  for (size_t id = 0; id < places_.size(); ++id) {
    const Step& step = region[id];
    places_[id].element_size = dtype_size(step.dtype);
    if (step.primitive == Primitive::kConstant) {
      Constant& constant = constants_.emplace_back(Constant{static_cast<StepId>(id), 0});
      store_constant(step, reinterpret_cast<std::byte*>(&constant.bits));
    } else if (step.primitive != Primitive::kInput) {
      operations_.push_back({{region, step}, static_cast<StepId>(id), step.operands});
      const auto output = std::ranges::find(outputs_, id);
      if (output != outputs_.end())
        places_[id].output = static_cast<int>(output - outputs_.begin());
    }
  }
  assign_tiles(region);
  is_one_step_ = operations_.size() == 1 && constants_.empty() &&
                 outputs_ == std::vector{operations_.front().step};
}

void TileProgram::assign_tiles(const Region& region) {
  std::vector<int> reads_left(places_.size());
  for (const Step& step : region.steps()) {
    for (const StepId operand : step.used_operands()) ++reads_left[operand];
  }
  // An input or constant is spread over its tile once, so it keeps that tile to itself.
  const auto is_spread = [&](size_t id) { return region[id].used_operands().empty(); };
  std::vector<uint32_t> vacant;
  for (size_t id = 0; id < places_.size(); ++id) {
    if (vacant.empty() || is_spread(id)) vacant.push_back(tile_count_++);
    places_[id].tile = vacant.back();
    vacant.pop_back();
    for (const StepId operand : region[id].used_operands()) {
      if (--reads_left[operand] == 0 && !is_spread(operand))
        vacant.push_back(places_[operand].tile);
    }
  }
}

void TileProgram::run(std::span<const Source> inputs, std::span<std::byte* const> outputs,
                      int64_t count, TileScratch& scratch, int64_t period) {
  if (count == 0) return;
  if (is_one_step_ && period == 0 && count <= INT32_MAX &&
      std::ranges::none_of(inputs, &Source::uniform)) {
    const auto& [kernel, step, operands] = operations_.front();
    return kernel.run(outputs.front(), inputs[operands[0]].data, inputs[operands[1]].data,
                      inputs[operands[2]].data, static_cast<int>(count));
  }
  if (scratch.size() < tile_count_ * kTileBytes) scratch.resize(tile_count_ * kTileBytes);
  for (Place& place : places_) place.data = scratch.data() + place.tile * kTileBytes;
  const auto spread = [&](const Place& place, const void* element) {
    fill_elements(place.data, element, place.element_size, std::min(count, kTileElements));
  };
  for (const Constant& constant : constants_) spread(places_[constant.step], &constant.bits);
  // A tile holds whole vectors of short rows, and is filled with them once. A long row is read
  // where it lies.
  const bool has_long_rows = period > kTileElements / 4;
  const int64_t unit = period == 0 || has_long_rows ? 1 : 4 * period;
  const int64_t tile = kTileElements / unit * unit;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Place& place = places_[i];
    if (inputs[i].uniform) spread(place, inputs[i].data);
    if (!inputs[i].repeats || has_long_rows) continue;
    const int64_t bytes = std::min(count, tile) * place.element_size;
    std::memcpy(place.data, inputs[i].data, period * place.element_size);
    for (int64_t at = period * place.element_size; at < bytes; at *= 2) {
      std::memcpy(place.data + at, place.data, std::min(at, bytes - at));
    }
  }

  int length = 0;
  for (int64_t first = 0; first < count; first += length) {
    const int64_t column = has_long_rows ? first % period : 0;
    length = static_cast<int>(std::min(has_long_rows ? period - column : count - first, tile));
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto [data, uniform, repeats] = inputs[i];
      if (uniform || (repeats && !has_long_rows)) continue;
      places_[i].data =
          const_cast<std::byte*>(data) + (repeats ? column : first) * places_[i].element_size;
    }
    for (const auto& [kernel, step, operands] : operations_) {
      Place& place = places_[step];
      if (place.output != kNoOutput)
        place.data = outputs[place.output] + first * place.element_size;
      kernel.run(place.data, places_[operands[0]].data, places_[operands[1]].data,
                 places_[operands[2]].data, length);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Place& place = places_[outputs_[i]];
      std::byte* target = outputs[i] + first * place.element_size;
      if (target != place.data) std::memcpy(target, place.data, length * place.element_size);
    }
  }
}

}  // namespace graphloop::exec
