// An elementwise loop with the graph taken out of it, and the interface of whatever can run one
// faster than the executor does: emitted WebAssembly, or a GPU.
//
// The executor runs a loop's first turns node by node, which checks shapes and measures memory as
// written. It then offers the rest to each accelerator in turn, and runs it itself if all decline.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/budget.h"
#include "base/deadline.h"
#include "exec/region.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

/// `do { state = turn(state, invariants) } while (go_on)`, for each element on its own.
struct FusedLoop {
  /// Its inputs are the state and then the invariants. Its outputs are the next state, with the
  /// same dtypes and uniformity, and then a uniform bool: whether another turn follows.
  /// No step fails, and every dtype is float32, float64, int32, int64 or bool.
  Region turn;
  /// A value for each input: one element if it is uniform, and otherwise `elements`.
  std::vector<Tensor> inputs;
  /// 1 when everything is uniform.
  int64_t elements = 1;

  size_t state_count() const { return turn.outputs().size() - 1; }
  StepId go_on() const { return turn.outputs().back(); }
};

/// Runs the uniform part of a loop alone on the CPU, at some tens of nanoseconds a turn. It tells
/// a device how many turns to run with no read-back.
class LoopCounter {
 public:
  explicit LoopCounter(const FusedLoop& loop);
  ~LoopCounter();

  /// Runs at most `most` turns, and returns how many it ran.
  int64_t advance(int64_t most);
  bool finished() const;
  /// The bytes of a uniform input as they are now, in its own dtype.
  const std::byte* value(size_t input) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// One loop under way. It may be destroyed at any point, when the user presses Stop.
class LoopJob {
 public:
  virtual ~LoopJob() = default;

  virtual Status step(Deadline deadline) = 0;
  /// How many turns have been run so far.
  virtual int64_t turns() const = 0;
  /// After kDone: why the job gave up, such as a lost device, or "". The executor notes the reason
  /// and runs the loop elsewhere, from the state at which it was offered.
  virtual std::string failure() const { return {}; }
  /// After kDone without a failure: the final state, in the shapes of the inputs.
  virtual std::vector<Tensor> take_state() = 0;
};

struct Offer {
  std::unique_ptr<LoopJob> job;  ///< Null to decline.
  std::string reason;            ///< Why not, for the report; "" when that is not worth a note.
};

class Offload;

class Accelerator {
 public:
  virtual ~Accelerator() = default;

  /// `loop` outlives the job. The job must not write to `loop.inputs`.
  virtual Offer offer(const FusedLoop& loop, Budget& budget) = 0;

  /// Null unless it runs single ops too.
  virtual Offload* offload() { return nullptr; }

  /// Starts whatever work it has only queued.
  virtual void flush() {}
  /// Whether work that it has started is still under way.
  virtual bool is_busy() const { return false; }
};

}  // namespace graphloop::exec
