// What learners might write for each lesson, as changes to its starting program.
import { readLessons } from "../../tools/lib/lessons.js";

/**
 * `honest` answers meet the goal, and none is the solution. `printed` keeps a graph but prints the
 * number, `deleted` leaves the work out, and each of `wrong` comes with the reason that it must get.
 * An answer is a list of replacements, or the name of one of the lesson's own programs.
 */
const ANSWERS = {
  recipe: {
    honest: [
      [
        [
          "print(sess.run(dough))",
          'print("each:", slice_each.eval({guests: party}), "g for", party)',
        ],
      ],
      [
        ["print(dough)\n", ""],
        ["sess.run(dough)", 'sess.run([dough, slice_each], {"guests:0": party})'],
      ],
    ],
    printed: [["print(sess.run(dough))", "sess.run(dough)\n    print(125.0)"]],
    deleted: [[/flour = [\s\S]*/, "print(grams * 2 / party)\n"]],
    wrong: [
      [[["sess.run(dough)", "sess.run(slice_each, {guests: 4})"]], /party = \d+, it should print/],
      [[["sess.run(dough)", "sess.run(dough) / party"]], /no run of a graph returns that/],
      [[["sess.run(dough)", "sess.run(slice_each)"]], /^it raises InvalidArgumentError on line 14/],
      [[["sess.run(dough)", "sess.run(dough / party)"]], /^it has 7 nodes/],
      [[["party = 4", "size = 4"]], /needs the line party = 4/],
      [[["sess.run(dough)", "sess.run(dough, {dough: grams * 2 / party})"]], /Python works out/],
    ],
  },
  million: {
    honest: [
      [[/for step.*\n.*/, "level = level * tf.pow(decay, turns)\nprint(level)"]],
      [
        [
          /for step.*\n.*/,
          "level = tf.while_loop(lambda x: True, lambda x: x * decay, [level], maximum_iterations=turns)",
        ],
      ],
    ],
    printed: [[/for step[\s\S]*/, "tf.Session().run(level)\nprint(0.36268267)\n"]],
    deleted: [[/for step.*\n.*/, ""]],
    wrong: [
      [[["1_000_000", "3"]], /turns = \d+ and rate = [\d.]+, it has \d+ nodes/],
      [[[/for step.*\n.*/, "level = level * rate**turns"]], /Python works out/],
      [[[/for step.*\n.*/, "level = tf.pow(decay, turns - 1)"]], /should print/],
      [[[/for step[\s\S]*/, "print(tf.Session().run(decay)[0] ** turns)\n"]], /no run of a graph/],
    ],
  },
  "one-op-a-step": {
    honest: [
      [
        ["with tf", "pay = balance.assign_add(balance * 0.001 + deposit)\nwith tf"],
        [/sess.run\(balance.assign.*/, "print(step, sess.run(pay))"],
      ],
      [
        [
          /with tf[\s\S]*/,
          `now = tf.placeholder(tf.float32)
later = now * 1.001 + deposit
value = 100.0
with tf.Session() as sess:
    for step in range(steps):
        value = sess.run(later, {now: value})
print(value)
`,
        ],
      ],
    ],
    printed: [[/for step[\s\S]*/, "print(4290.2)\n"]],
    deleted: [[/ {4}for step.*\n.*\n/, ""]],
    wrong: [["finalized", /raises RuntimeError on line 13/]],
  },
  "two-gigabytes": {
    honest: [
      [
        [
          "with tf",
          "at = tf.placeholder(tf.int64)\nop = tf.scatter_update(table, rows + at, values).op\nwith tf",
        ],
        [/sess.run\(tf.scatter.*/, "sess.run(op, {at: step})"],
        ["sess.run(total)", "sess.run(table).sum()"],
      ],
      [
        ["with tf", "new = tf.constant(values)\nwith tf"],
        ["step, values", "step, new"],
        ["rows + step", "tf.range(step, step + 1000)"],
      ],
    ],
    printed: [
      [/for step[\s\S]*/, 'print("./model-199\\n./model-399\\n./model-599\\n2697700.5")\n'],
    ],
    deleted: [[/ *sess.run\(tf.scatter.*\n/, ""]],
    wrong: [
      [
        [
          ["with tf", "new = tf.constant(values)\nwith tf"],
          ["step, values", "step, new"],
          [/ *if step.*\n.*\n/, ""],
        ],
        /does not write/,
      ],
    ],
  },
  "three-sums": {
    honest: [
      [["tf.add_n(terms)", "tf.math.accumulate_n(terms[1:], shape=[512, 512])\nprint(total)"]],
      [
        [
          /terms = .*\n.*/,
          "_, total = tf.while_loop(lambda k, t: k < count, lambda k, t: (k + 1, t + base * k), (1.0, base * 0))",
        ],
      ],
    ],
    printed: [[/print.*/, "print(5565.5)"]],
    deleted: [["tf.add_n(terms)", "base"]],
    wrong: [["builtin", /^it has 152 nodes/]],
  },
  "graph-per-example": {
    honest: [
      "fresh",
      [
        [
          "with tf",
          "before, next_word = tf.zeros([1, 2]), tf.placeholder(tf.float32)\nafter = tf.tanh(before @ weight + next_word)\nwith tf",
        ],
        ["state = tf.zeros([1, 2])", "state = np.zeros([1, 2])"],
        [/state = tf.tanh.*/, "state = sess.run(after, {before: state, next_word: word})"],
        ["sess.run(state)", "state"],
      ],
    ],
    printed: [[/for sentence[\s\S]*/, "print([0.9, -0.5])\n"]],
    deleted: [[/ {4}for sentence[\s\S]*0\]\)\n/, ""]],
    wrong: [
      [
        [
          ["state = tf.zeros", "state = np.zeros"],
          ["tf.tanh(state @ weight", "np.tanh(state @ sess.run(weight)"],
          ["sess.run(state)", "state"],
        ],
        /no run of a graph/,
      ],
    ],
  },
  "unrolled-range": {
    honest: ["explicit", "vectorised"],
    printed: [[/total = 0[\s\S]*return total/, "return tf.constant(2.002e6)"]],
    deleted: [[/ {4}for k.*\n.*\n/, "    total += start\n"]],
    wrong: [
      ["trap", /raises TypeError on line 12/],
      [[["@tf.function\n", ""]], /builds no graph/],
      [
        [
          ["start * 3", "first * 3"],
          ["return total", "return tf.constant(total)"],
        ],
        /Python works out/,
      ],
    ],
  },
  retracing: {
    honest: [
      [
        ["@tf.function", "@tf.function(input_signature=[tf.TensorSpec([], tf.float32)])"],
        ["    rate =", '    print("tracing", 1)\n    rate ='],
      ],
      [
        ["in range", "in tf.range"],
        ["print(weight.numpy())", "tf.print(weight)"],
      ],
    ],
    printed: [[/for step[\s\S]*/, "train_step(0)\nprint(3.6224954)\n"]],
    deleted: [["range(steps)", "range(1)"]],
    wrong: [
      [
        [
          [
            "    train_step(step)",
            "    train_step.python_function(step)\ntf.function(tf.sin)(0.0)",
          ],
        ],
        /no run of a graph/,
      ],
    ],
  },
  gpu: {
    honest: [
      [
        ["i < 500", "i < laps * 500"],
        ["range(laps)", "range(1)"],
        ["print(value[0])", 'print("level", value[:3])'],
      ],
      [[/for lap.*\n.*/, "value = sess.run(level * tf.pow(rate, 500.0 * laps), {level: value})"]],
    ],
    printed: [
      ["range(laps)", "range(1)"],
      ["value[0]", "0.135"],
    ],
    deleted: [["range(laps)", "range(0)"]],
    wrong: [[[["range(laps)", "range(2)"]], /^it makes 2 session runs/]],
  },
  keras: {
    honest: [
      "callback",
      [
        ["for epoch", 'sgd = keras.optimizers.SGD()\nmodel.compile(sgd, "mse")\nfor epoch'],
        [
          /model.compile\(keras.*\n.*/,
          "sgd.learning_rate.assign(rate)\n    for i in (0, 32):\n        print(model.train_on_batch(x[i : i + 32], y[i : i + 32]))",
        ],
      ],
    ],
    printed: [
      ["range(epochs)", "range(1)"],
      [/print.*/, "print([0.8, -1.4, 2.1, -2.9])"],
    ],
    deleted: [["range(epochs)", "range(1)"]],
    wrong: [
      [
        [
          ["for epoch", 'model.compile(keras.optimizers.SGD(0.1), "mse")\nfor epoch'],
          [/ {4}model.compile.*\n/, ""],
        ],
        /should print [-\d.]+ as result \d of 4/,
      ],
    ],
  },
  trees: {
    honest: [
      [
        [
          "def encode",
          "sides = [tf.placeholder(tf.float32, [1, 4]) for _ in range(2)]\njoined = join(*sides)\n\n\ndef encode",
        ],
        ["tf.gather(words, [tree])", "sess.run(words)[[tree]]"],
        [/return join\(encode.*/, "return sess.run(joined, dict(zip(sides, map(encode, tree))))"],
        ["sess.run(encode(tree))", "encode(tree)"],
      ],
      [
        [
          "def encode",
          `def postfix(tree):
    return [tree] if isinstance(tree, int) else postfix(tree[0]) + postfix(tree[1]) + [-1]


def step(i, stack):
    push = lambda: tf.concat([stack, tf.gather(words, code[i : i + 1])], 0)
    pop = lambda: tf.concat([stack[:-2], join(stack[-2:-1], stack[-1:])], 0)
    return i + 1, tf.cond(code[i] < 0, pop, push)


code = tf.placeholder(tf.int32, [None])
empty = tf.placeholder_with_default(tf.zeros([0, 4]), [None, 4])
_, stack = tf.while_loop(lambda i, _: i < tf.size(code), step, (0, empty))


def encode`,
        ],
        ["sess.run(encode(tree))", "sess.run(stack, {code: postfix(tree)})"],
      ],
    ],
    printed: [[/ {4}for tree in[\s\S]*/, "print([0.5, -0.9])\n"]],
    deleted: [
      [/return join\(encode.*/, "return words"],
      ["for tree in trees", "for tree in trees[:3]"],
    ],
    wrong: [[[["count = 40", "count = 1"]], /count = \d+ and seed = \d+, it has [\d,]+ nodes/]],
  },
  "real-job": {
    honest: [
      [["sess.run(rate.assign(value))", 'rate.load(value, sess)\n    print("rate", value)']],
      [
        [/rate = tf.Variable.*/, "rate = tf.placeholder(tf.float32)"],
        [/set_rate\(sess, 0.*\n.*/, "sess.run(train, {rate: 0.005 / step})"],
      ],
    ],
    printed: [[/ {4}for step[\s\S]*/, "print([0.9998065, -0.96203184, 1.3236718, -2.4580896])\n"]],
    deleted: [["sess.run(rate.assign(value))", "pass"]],
    wrong: [
      [
        [["sess.run(rate.assign(value))", "rate.load(0.005, sess)"]],
        /should print [-\d.]+ as result/,
      ],
    ],
  },
};

function written(programs, answer) {
  if (typeof answer === "string") return programs[answer];
  return answer.reduce((source, [old, fresh]) => {
    const changed = source.replace(old, fresh);
    if (changed === source) throw new Error(`The program has no ${old}`);
    return changed;
  }, programs.start);
}

/** Every lesson, with its answers as whole programs. */
export const LESSONS = readLessons().map((lesson) => {
  const { honest, printed, deleted, wrong } = ANSWERS[lesson.name];
  const write = (answer) => written(lesson.programs, answer);
  return {
    ...lesson,
    honest: honest.map(write),
    printed: write(printed),
    deleted: write(deleted),
    wrong: wrong.map(([answer, reason]) => [write(answer), reason]),
  };
});
