// A run as its host sees it: modes, limits, pausing, and what observers hear. What programs compute
// is checked against TensorFlow's recordings in tests/conformance.
#include "modules/program.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"

namespace graphloop::modules {
namespace {

using Catch::Matchers::ContainsSubstring;

std::unique_ptr<Program> run_to_end(std::string source, ProgramOptions options = {}) {
  options.source = std::move(source);
  auto program = std::make_unique<Program>(std::move(options));
  while (program->step(Deadline::after(0.01)) != Status::kDone) {
  }
  return program;
}

std::string printed_by(std::string source) {
  const auto program = run_to_end(std::move(source));
  if (const auto& error = program->error()) return cat(error->type, ": ", error->message);
  return program->standard_output();
}

ModeChoice mode_of(std::string source) {
  return Signs(*python::parse("", std::move(source))).choose();
}

class EventLog final : public Observer {
 public:
  void on_refused(const GraphInfo&, Origin) override { add("refused"); }
  void on_run(const RunEvent& run) override { add(cat("run feeding ", run.feeds.size())); }
  void on_fetched(const RunEvent&, std::span<const Tensor> values) override {
    for (const Tensor& value : values) add(cat("fetched ", value.double_at(0)));
  }
  void on_session_closed(uint32_t, const GraphInfo&, std::span<const VariableValue> all) override {
    for (const VariableValue& left : all)
      add(cat("left ", left.name, "=", left.value.double_at(0)));
  }

  std::vector<std::string> events;

 private:
  void add(std::string event) { events.push_back(std::move(event)); }
};

TEST_CASE("The mode comes from code, not from comments or strings") {
  CHECK(mode_of("a = a * b").mode == Mode::kTf1);
  CHECK_FALSE(mode_of("a = a * b").from_evidence);
  CHECK(mode_of("# tf.Session()\nx = '''tf.placeholder'''\nx.numpy()").mode == Mode::kTf2);
  CHECK(mode_of("print(f'{x.numpy()}')").mode == Mode::kTf2);
  CHECK(mode_of("import numpy\nself.placeholder = function").from_evidence == false);
  CHECK(mode_of("@tf.function\ndef f(): pass\ntf.compat.v1.Session()").reason ==
        "uses Session on line 3");
}

TEST_CASE("A repeated run gets the first run's API") {
  const std::string source = "tf.compat.v1.Session().run(tf.ones([]))";
  const auto first = run_to_end(source);
  CHECK(first->mode().mode == Mode::kTf1);
  CHECK_FALSE(first->mode().v1_api);
  CHECK_FALSE(run_to_end(source, {.mode = first->mode().mode})->mode().v1_api);
  const std::string edited = source + "\ntf.placeholder";
  CHECK(run_to_end(edited, {.mode = first->mode().mode})->mode().v1_api);
  CHECK(run_to_end(edited, {.mode_choice = first->mode()})->error());
}

TEST_CASE("The modules that a program imports count towards its mode") {
  ProgramOptions options;
  options.files = std::make_shared<MemoryFiles>(std::map<std::string, std::string>{
      {"model.py", "import tensorflow as tf\ndouble = tf.function(lambda x: 2 * x)\n"},
      {"unused.py", "tf.Session()\n"}});
  CHECK(run_to_end("import os, model\n", options)->mode().mode == Mode::kTf2);
}

TEST_CASE("What graphloop lacks is told apart from the program's own mistakes") {
  const auto blames_graphloop = [](std::string source) {
    const auto program = run_to_end(std::move(source));
    REQUIRE(program->error());
    const bool is_unsupported = program->error()->cause == Cause::kUnsupported;
    CHECK(mentions(program->error()->message, "graphloop") == is_unsupported);
    return is_unsupported;
  };
  CHECK(blames_graphloop("tf.data.Dataset.snapshot"));
  CHECK(blames_graphloop("tf.Session().partial_run"));
  CHECK(blames_graphloop("tf.Session()\ntf.train.Checkpoint().save('a')"));
  CHECK(blames_graphloop("tf.print()\ntf.train.Checkpoint(rows=iter(tf.data.Dataset.range(3)))"));
  CHECK_FALSE(blames_graphloop("tf.Session().runn"));
  CHECK_FALSE(blames_graphloop("tf.Variable(1).numpy_value"));
  CHECK_FALSE(blames_graphloop("class Net(tf.Module): pass\nNet().weights"));
  CHECK(printed_by("from tensorflow.python.client import timeline") ==
        "ImportError: cannot import name 'timeline' from 'tensorflow.python.client'");
}

TEST_CASE("A loop under tqdm runs, and a note says that no bar is drawn") {
  const auto program = run_to_end(R"(
from tqdm.auto import tqdm, trange
import tqdm.notebook as notebook
bar = tqdm("ab", desc="letters", leave=False)
for letter in bar:
    bar.set_postfix(letter=letter)
    tqdm.write(letter)
with notebook.tqdm(total=9) as manual:
    manual.update(sum(trange(1, 4)))
print(len(bar), bar.n, manual.n)
)");
  CHECK(program->standard_output() == "a\nb\n2 2 6\n");
  CHECK(program->notes().size() == 1);
}

TEST_CASE("Opening a variable scope takes no longer for the many before it") {
  CHECK(printed_by(R"(
with tf.variable_scope("shared") as shared: pass
for _ in range(5000):
    with tf.variable_scope(None, "block") as block, tf.variable_scope(shared): pass
print(block.name)
)") == "block_4999\n");
}

TEST_CASE("Missing imports are supplied, with a note each") {
  const auto program = run_to_end("print(tf.Session().run(tf.square(np.arange(3))))");
  CHECK(program->standard_output() == "[0 1 4]\n");
  CHECK(program->notes().size() == 2);
  CHECK(run_to_end("np = 'mine'\nprint(np.upper())")->notes().empty());
}

TEST_CASE("A limit ends a run whatever it catches, and keeps what it built") {
  ProgramOptions options;
  options.limits.nodes = 500;
  const auto program = run_to_end(
      "a = tf.ones([3])\nwhile True:\n  try:\n    a = a * a\n  except Exception:\n    pass\n",
      options);
  CHECK(program->ending() == Ending::kLimit);
  CHECK(program->limit() == "nodes");
  CHECK(program->totals().nodes == 500);

  options.limits.output_bytes = 100;
  CHECK(run_to_end("while True: print('x')", options)->limit() == "output");
  options.limits.seconds = 0;
  CHECK(run_to_end("while True: pass", options)->limit() == "time");
  CHECK(run_to_end("tf.Session().run(tf.ones([10**6, 10**6]))")->limit() == "memory");
}

TEST_CASE("A list that repeats one row past all memory is refused before it is walked") {
  const std::string rows = "rows = [[[0] * 10**5] * 10**5] * 10**5\n";
  CHECK(run_to_end(rows + "tf.convert_to_tensor(rows)")->limit() == "memory");
  CHECK(run_to_end(rows + "tf.add(rows, 1)")->limit() == "memory");

  ProgramOptions options;
  options.limits.seconds = 0.2;
  CHECK(run_to_end("tf.constant([[[[]] * 10**5] * 10**5] * 10**5)", options)->limit() == "time");
}

TEST_CASE("A small program loads only the modules that it needs") {
  CHECK(printed_by(R"(
import sys
tf.Session().run(tf.constant(1.0) * 2)
print(*sorted(name[11:] for name in sys.modules if name.count(".") == 2))
)") == "_exports.core _src.arguments _src.core _src.graph_class _src.namespaces _src.sessions\n");
}

TEST_CASE("A run pauses, and can be stopped, inside a session") {
  Program program({.source =
                       "print('in')\n"
                       "tf.Session().run(tf.while_loop(lambda x: x > 0, lambda x: x * 1., [1.]))"});
  while (program.totals().session_runs == 0) {
    REQUIRE(program.step(Deadline::after(0.001)) == Status::kPaused);
  }
  CHECK(program.step(Deadline::after(0.001)) == Status::kPaused);
  program.stop();
  CHECK(program.ending() == Ending::kStopped);
  CHECK(program.standard_output() == "in\n");
}

TEST_CASE("Observers hear of runs, refusals and final variables") {
  EventLog log;
  const auto program = run_to_end(R"(
tf.constant(1)
tf.reset_default_graph()
x = tf.placeholder(tf.float32, [])
step = tf.Variable(0.0, name="total").assign(x)
sess = tf.Session()
sess.run(step, {x: 4})
sess.graph.finalize()
x + 1
)",
                                  {.observers = {&log}});
  CHECK(join(log.events, "; ") == "run feeding 1; fetched 4; refused; left total=4");
  CHECK(program->graphs().size() == 2);
  CHECK(program->error()->frames.back().location.line == 9);
}

TEST_CASE("Constants of one array share it, so a graph can pass 2 GB within a small budget") {
  ProgramOptions options;
  options.limits.memory_bytes = int64_t{64} << 20;
  const auto program = run_to_end(R"(
data = np.zeros(1 << 20)
for _ in range(520):
    tf.constant(data, tf.float32)
tf.get_default_graph().as_graph_def()
)",
                                  options);
  REQUIRE(program->error());
  CHECK(program->error()->message == "GraphDef cannot be larger than 2GB.");
}

TEST_CASE("What is unsupported is named, with the nearest that is supported") {
  CHECK_THAT(printed_by("tf.reduce_summ"), ContainsSubstring("Did you mean: 'tf.reduce_sum'?"));
  CHECK_THAT(printed_by("tf.relu"), ContainsSubstring("'tf.nn.relu'"));
  CHECK_THAT(printed_by("tf.log(tf.ones(1)).numpy()"), ContainsSubstring("'tf.compat.v1.log'"));
  CHECK_THAT(printed_by("tf.get_variable('v', [1], partitioner=len)"),
             ContainsSubstring("`partitioner`"));
}

TEST_CASE("Every name that dir() lists exists") {
  CHECK(printed_by(R"(
def visit(namespace):
    for name in dir(namespace):
        member = getattr(namespace, name)
        if type(member) is type(tf.nn) and name not in ("v1", "v2"):
            visit(member)
visit(tf.compat.v1)
visit(tf.compat.v2)
print("ok")
)") == "ok\n");
}

// TensorFlow 2.19 has neither tf.layers nor these cells without tf_keras, so they have no
// recording.
TEST_CASE("Layers name and share their variables as 1.x does") {
  CHECK(printed_by(R"(
x = tf.constant([[1.0, 2.0]])
ones = {"kernel_initializer": tf.ones_initializer()}
hidden = tf.layers.dense(x, 3, tf.nn.relu, **ones)
out = tf.layers.dense(hidden, 1, use_bias=False, **ones)
again = tf.layers.dense(-x, 3, name="dense", reuse=True)
image = tf.layers.conv2d(tf.ones([1, 4, 4, 2]), 5, 3, **ones)
flat = tf.layers.flatten(tf.layers.max_pooling2d(image, 2, 2))
normal = tf.layers.batch_normalization(tf.constant([[1.0], [3.0]]), epsilon=0, training=True)
last = tf.contrib.layers.fully_connected(x, 1, weights_initializer=tf.ones_initializer())
print(*[v.op.name for v in tf.trainable_variables()], hidden.name)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(*[value.ravel() for value in sess.run([out, again, flat, normal, last])])
)") == "dense/kernel dense/bias dense_1/kernel conv2d/kernel conv2d/bias batch_normalization/gamma "
       "batch_normalization/beta fully_connected/weights fully_connected/biases dense/Relu:0\n"
       "[9.] [-3. -3. -3.] [18. 18. 18. 18. 18.] [-1.  1.] [3.]\n");
}

TEST_CASE("Recurrent cells give the same unrolled, in a loop, and by their equations") {
  CHECK(printed_by(R"(
data = np.sin(np.arange(12.0)).reshape(2, 3, 2)
x = tf.placeholder(tf.float64, [None, 3, 2])
rnn = tf.nn.rnn_cell
cell = rnn.MultiRNNCell([rnn.BasicLSTMCell(4), rnn.GRUCell(3), rnn.BasicRNNCell(2)])
looped, state = tf.nn.dynamic_rnn(cell, x, [3, 1], dtype=tf.float64)
unrolled, _ = tf.nn.static_rnn(cell, tf.unstack(x, axis=1), None, tf.float64, [3, 1])
slopes = [tf.gradients(y, x)[0] for y in (looped, unrolled)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    a, b, final, slopes = sess.run([looped, unrolled, state, slopes], {x: data})
    kernel = sess.run(tf.trainable_variables()[0])
admit, candidate, _, emit = np.split(data[1, 0] @ kernel[:2], 4)
memory = np.tanh(candidate) / (1 + np.exp(-admit))
print(np.allclose(a, np.stack(b, 1)), np.allclose(*slopes), np.allclose(final[0].c[1], memory))
)") == "True True True\n");
}

}  // namespace
}  // namespace graphloop::modules
