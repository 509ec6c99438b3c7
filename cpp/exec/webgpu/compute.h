// The few ways of launching a shader that all of the device's ops are made of. Their arguments may
// be on the CPU or on the device, and must be float32, int32 or bool, and not empty. Their results
// are on the device.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exec/eigen/copy.h"
#include "exec/eigen/indexing.h"
#include "exec/region.h"
#include "exec/webgpu/tensors.h"

namespace graphloop::exec::webgpu {

inline int64_t parts_of(int64_t count, int64_t size) { return (count + size - 1) / size; }

class Compute {
 public:
  /// What a shader is given.
  struct Launch {
    std::string code;
    std::vector<int64_t> parameters;  ///< The shader reads them as `p(1)` and up.
    std::vector<Tensor> inputs;       ///< `in0` and up.
    std::vector<Tensor> outputs;      ///< `out0` and up.
    int64_t work = 1;                 ///< Roughly the operations of one invocation.
  };

  /// An output of `map`.
  struct Result {
    DType dtype;
    std::string value;
  };

  /// `work` grows by an estimate of the arithmetic that is queued.
  Compute(Memory& memory, DeviceTensors& tensors, Budget& budget, int64_t& work)
      : memory_(memory), tensors_(tensors), budget_(budget), work_(work) {}

  Tensor allocate(DType dtype, const Shape& shape) {
    return tensors_.allocate(budget_, dtype, shape);
  }

  /// Whether `map` has enough buffers and parameters for these.
  bool fits(std::span<const Tensor> inputs) const;
  /// Runs a region on inputs that broadcast to `shape`.
  std::vector<Tensor> map(const Region& region, std::span<const Tensor> inputs, const Shape& shape);
  /// The same for statements, which find the inputs' elements in `s0` and up.
  std::vector<Tensor> map(std::string_view statements, std::span<const Result> results,
                          std::span<const Tensor> inputs, const Shape& shape);

  /// A tensor whose element `i` is what the function named by `launch.code` gives for `i`.
  Tensor generate(DType dtype, const Shape& shape, Launch launch);
  /// Runs `launch.code` as statements, for each `i` below `count`.
  void for_each(int64_t count, Launch launch);
  /// Runs the function of shaders/rows.wgsl that `launch.code` names, along an axis of input 0.
  void for_each_row(int axis, Launch launch);

  /// The two views have one shape.
  void copy(const Tensor& target, const View& to, const Tensor& source, const View& from);
  /// The elements of `view`, as a tensor of `shape`.
  Tensor copy_of(const Tensor& source, const View& view, const Shape& shape);

  /// Folds each axis whose bit is set in `axes`, with a binary primitive, and leaves it with
  /// size 1.
  Tensor reduce(const Tensor& x, unsigned axes, Primitive primitive);

  /// `batch` products of two inputs, whose elements come from the functions `CODE_left` and
  /// `CODE_right`. The parameters become `p(6)` and up.
  Tensor multiply(int64_t batch, int64_t rows, int64_t depth, int64_t columns, Launch launch);

  Tensor gather(const Tensor& source, const Selection& selection);
  /// A copy of `before` in which each selected block is combined with its updates, in their order.
  /// With no primitive, the last update replaces it.
  Tensor scatter(const Tensor& before, const Selection& selection, const Tensor& updates,
                 std::optional<Primitive> primitive);

 private:
  /// Runs `launch.code` as statements, which know their `group`, their `lane` in it, and `i`.
  void submit(const Launch& launch, int64_t groups, int64_t lanes, std::string_view functions = "");
  /// Binds an input of `map`, and gives the expression for its word at `i`.
  std::string bind_element(Launch& launch, const Tensor& input, const Shape& shape);
  Tensor reduce_axis(const Tensor& x, const AroundAxis& around, Primitive primitive);

  Memory& memory_;
  DeviceTensors& tensors_;
  Budget& budget_;
  int64_t& work_;
};

}  // namespace graphloop::exec::webgpu
