// The calls that make each op, and the loop that each form of series comes from.
#include "saved/causes.h"

#include <array>

#include "base/text.h"

namespace graphloop::saved {
namespace {

/// Where an op is not made by the function of its own name.
constexpr auto kCallsByOp = std::to_array<std::array<std::string_view, 2>>({
    {"Assign", "tf.assign(variable, value)"},
    {"AssignVariableOp", "variable.assign(value)"},
    {"AssignAddVariableOp", "variable.assign_add(value)"},
    {"AssignSubVariableOp", "variable.assign_sub(value)"},
    {"ReadVariableOp", "variable.read_value()"},
    {"ResourceScatterNdUpdate", "tf.scatter_nd_update(...)"},
    {"ResourceScatterUpdate", "tf.scatter_update(...)"},
    {"IteratorGetNext", "iterator.get_next()"},
    {"StridedSlice", "tensor[i]"},
    {"Const", "tf.constant(value)"},
    {"NoOp", "tf.group(...)"},
    {"ArgMax", "tf.argmax(...)"},
    {"ArgMin", "tf.argmin(...)"},
    {"MatMul", "tf.matmul(a, b)"},
    {"Mean", "tf.reduce_mean(...)"},
    {"Sum", "tf.reduce_sum(...)"},
    {"Max", "tf.reduce_max(...)"},
    {"Add", "a + b"},
    {"AddV2", "a + b"},
    {"Sub", "a - b"},
    {"Mul", "a * b"},
    {"RealDiv", "a / b"},
    {"Pack", "tf.stack(...)"},
    {"Softmax", "tf.nn.softmax(...)"},
    {"MergeSummary", "tf.summary.merge_all()"},
    {"ScalarSummary", "tf.summary.scalar(...)"},
    {"ScatterNdUpdate", "tf.scatter_nd_update(...)"},
    {"ScatterUpdate", "tf.scatter_update(...)"},
    {"ScatterAdd", "tf.scatter_add(...)"},
    {"AssignAdd", "tf.assign_add(variable, value)"},
    {"AssignSub", "tf.assign_sub(variable, value)"},
    {"ConcatV2", "tf.concat(...)"},
    {"GatherV2", "tf.gather(...)"},
    {"Reshape", "tf.reshape(...)"},
    {"Cast", "tf.cast(...)"},
    {"OneHot", "tf.one_hot(...)"},
});

std::string call_behind(const Series& series) {
  if ((series.does & kTrains) != 0) return "optimizer.minimize(loss)";
  if ((series.does & kInitialises) != 0) return "tf.global_variables_initializer()";
  for (const auto& [op, call] : kCallsByOp) {
    if (op == series.op) return std::string(call);
  }
  return "make_op(...)";
}

UsualCause cause_of_repeats(const Series& series) {
  if ((series.does & kSaves) != 0) {
    return {"for step in range(steps):\n    tf.train.Saver().save(sess, path)",
            "Make one Saver before the loop, and call its `save` inside."};
  }
  return {cat("for step in range(steps):\n    sess.run(", call_behind(series), ")"),
          "Build the op once, before the loop, and feed what changes through a placeholder. After "
          "`sess.graph.finalize()`, the line that makes it raises an error."};
}

}  // namespace

UsualCause usual_cause(const Series& series) {
  switch (series.form) {
    case Form::kRebuilt:
      return {"for sample in samples:\n    sess.run(build_graph(sample))",
              "Build one graph for all samples, with placeholders and `tf.while_loop`."};
    case Form::kModels:
      return {"for fold in folds:\n    model = build_model()",
              "Build one model and initialise it again, or call `tf.reset_default_graph()` before "
              "each."};
    case Form::kChain:
      return {"for step in range(steps):\n    state = update(state)",
              "Use `tf.while_loop`, or in a `tf.function` loop over `tf.range`. For a recurrent "
              "layer, leave out `unroll=True`."};
    case Form::kSideBySide:
      return {"results = [compute(x, i) for i in range(count)]",
              "Compute them all at once by broadcasting, or use `tf.map_fn`."};
    case Form::kDatasets:
      return {"for path in paths:\n    rows = rows.concatenate(read(path))",
              "Make one dataset of the paths, and read each in `flat_map`."};
    case Form::kTraces:
      return {
          "for step in range(steps):\n    function(batch, step)  # a Python number, or a new shape",
          "Pass what changes as a tensor, or give the function an `input_signature`."};
    case Form::kPipelines:
      return {"for epoch in range(epochs):\n    batches = rows.map(prepare)",
              "Build the pipeline once, before the loop."};
    default: return cause_of_repeats(series);
  }
}

}  // namespace graphloop::saved
