// The few shaders that all of the device's ops are made of. Their arguments may be on the CPU or on
// the device, and must be float32, int32 or bool, and not empty. Their results are on the device.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "exec/eigen/copy.h"
#include "exec/eigen/indexing.h"
#include "exec/region.h"
#include "exec/webgpu/tensors.h"

namespace graphloop::exec::webgpu {

class Compute {
 public:
  /// Every adapter offers this many storage buffers to a shader.
  static constexpr size_t kMostBuffers = 8;

  /// `work` grows by an estimate of the arithmetic that is queued.
  Compute(Memory& memory, DeviceTensors& tensors, Budget& budget, int64_t& work)
      : memory_(memory), tensors_(tensors), budget_(budget), work_(work) {}

  Tensor allocate(DType dtype, const Shape& shape) {
    return tensors_.allocate(budget_, dtype, shape);
  }

  /// Whether `map` has enough buffers and parameters for these.
  static bool fits(const Region& region, std::span<const Tensor> inputs);
  /// Runs a region on inputs that broadcast to `shape`.
  std::vector<Tensor> map(const Region& region, std::span<const Tensor> inputs, const Shape& shape);

  /// The two views have one shape.
  void copy(const Tensor& target, const View& to, const Tensor& source, const View& from);
  /// The elements of `view`, as a tensor of `shape`.
  Tensor copy_of(const Tensor& source, const View& view, const Shape& shape);

  /// Folds each axis whose bit is set in `axes`, with a binary primitive, and leaves it with
  /// size 1.
  Tensor reduce(const Tensor& x, unsigned axes, Primitive primitive);

  Tensor matmul(const Tensor& a, const Tensor& b, bool transpose_a, bool transpose_b);

  Tensor gather(const Tensor& source, const Selection& selection);
  /// A copy of `before` in which each selected block is combined with its updates, in their order.
  /// With no primitive, the last update replaces it.
  Tensor scatter(const Tensor& before, const Selection& selection, const Tensor& updates,
                 std::optional<Primitive> primitive);

 private:
  struct Launch {
    std::string code;  ///< The entry point, and whatever it needs but bindings and helpers.
    std::vector<int64_t> parameters;  ///< The shader reads them as `p(1)` and up.
    std::vector<Tensor> inputs;
    std::vector<Tensor> outputs;
    int64_t workgroups = 0;
    int64_t work_per_workgroup = 0;
  };

  /// Runs `launch.code` as statements, for each `i` below `count`.
  void for_each(int64_t count, int64_t work_per_element, Launch launch);
  void submit(const Launch& launch);
  Tensor reduce_axis(const Tensor& x, const AroundAxis& around, Primitive primitive);

  Memory& memory_;
  DeviceTensors& tensors_;
  Budget& budget_;
  int64_t& work_;
};

}  // namespace graphloop::exec::webgpu
