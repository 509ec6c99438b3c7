// Programs that embed a large array in a graph.
import { block } from "./draft.js";
import { experiment, guarded, inSession } from "./loops.js";
import { literal } from "./numbers.js";
import { array, bounded, chooseData, show } from "./tensors.js";

function begin(p) {
  chooseData(p);
  const rows = p.chance(0.6) ? p.option("rows", 9000, [4, 50]) : "9000";
  return `data = ${array(p, rows, p.width)}`;
}

const scoreOf = (p, table) =>
  `tf.reduce_sum(${bounded(p, `tf.gather(${table}, ids) * ${literal(p)}`)}, 0)`;

export function constantInSession(p) {
  const data = begin(p);
  const table = p.pick(["tf.constant(data)", "tf.convert_to_tensor(data)", "tf.Variable(data)"]);
  const scored = (session) => show(p, "score", `${session}.run(score, {ids: [1, 3]})`);
  const under = (...statements) => block(`if ${p.flag("extra")}`, statements);
  const hazard = p.perhaps(
    {
      "array changes afterwards": () => ({ built: under(p.pick(["data += 1", "data[1] = 9"])) }),
      "array is rebound": () => ({ built: under("data = data[::-1] + 1") }),
      "run under a flag": () => ({ run: under(show(p, "row", "sess.run(table)[2]")) }),
      "run by name": () => ({
        run: under(show(p, "named", 'sess.run("score:0", {"ids:0": [2]})')),
      }),
      "run in a helper": () => {
        const fetch = "return tensor.eval({ids: [0]}, sess)";
        p.definitions.push(block("def peek(sess, tensor, ids)", fetch));
        return { run: under(show(p, "peek", "peek(sess, score, ids)")) };
      },
      "second session": () => ({ after: under(inSession(p, scored("sess"))) }),
      "graph is exported":
        !table.includes("Variable") &&
        (() => ({
          after: under(
            "exported = tf.get_default_graph().as_graph_def()",
            block(
              "with tf.Graph().as_default(), tf.Session() as served",
              'tf.import_graph_def(exported, name="")',
              show(p, "served", 'served.run("score:0", {"ids:0": [2]})'),
            ),
          ),
        })),
    },
    0.9,
  );
  return experiment(
    p,
    data,
    'ids = tf.placeholder(tf.int32, [None], name="ids")',
    `table = ${table}`,
    `score = tf.identity(${scoreOf(p, "table")}, name="score")`,
    hazard.built,
    inSession(p, scored("sess"), hazard.run),
    hazard.after,
  );
}

export function constantInFunction(p) {
  const data = begin(p);
  const under = (...statements) => block(`if ${p.flag("extra")}`, statements);
  const change = () => under(p.pick(["data += 1", "data[1] = 9", "data = data[::-1] + 1"]));
  const hazard = p.perhaps(
    {
      "array changes before the call": () => ({ defined: change() }),
      "array changes between traces": () => ({ called: change() }),
      "array is used as NumPy": () => ({ called: under(show(p, "peak", "data.max()")) }),
      "array is used as NumPy inside": () => ({ inside: under("ids = ids + int(data.argmin())") }),
    },
    0.9,
  );
  const score = scoreOf(p, p.pick(["data", "tf.constant(data)"]));
  return [
    data,
    "@tf.function",
    block("def score(ids)", hazard.inside, `return ${score}`),
    hazard.defined,
    guarded(
      p,
      show(p, "score", "score(tf.constant([1, 3]))"),
      hazard.called,
      show(p, "again", "score(tf.constant([0, 1, 2]))"),
    ),
  ];
}
