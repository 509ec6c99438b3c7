// Questions with too little code to show growth: a name, the text, its topic and the line for that.

const UPDATE = "w = tf.scatter_nd_update(w, indices, updates)";
const LOOKUP = `w = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="h1")[0]\n${UPDATE}\n`;
const TOO_LARGE = `Traceback (most recent call last):
  File "train.py", line 88, in <module>
    saver.save(sess, path)
ValueError: GraphDef cannot be larger than 2GB.
`;

export const POSTED = [
  ["an update", LOOKUP, "update", UPDATE],
  [
    "an update with its traceback",
    `${LOOKUP}\nAfter a while, when saving, I get:\n\n${TOO_LARGE}`,
    "update",
    UPDATE,
  ],
  [
    "an update under a title that quotes the error",
    `ValueError: GraphDef cannot be larger than 2GB when I change weights\n\nI change a few rows in each iteration, like so:\n\n${LOOKUP.replace(/^(?=.)/gm, "    ")}\nWhat's going on?\n`,
    "update",
    UPDATE,
  ],
  ["a sum", "tensors = []\ntotal = sum(tensors)\n", "sum", "total = sum(tensors)"],
  ["add_n", "tensors = []\ntotal = tf.add_n(tensors)\n", "sum", "total = tf.add_n(tensors)"],
  [
    "a sum with an omission",
    "Which is better for a long list?\ntensors = []\nfor i in range(n):\n    .....\ntotal = sum(tensors)\n",
    "sum",
    "total = sum(tensors)",
  ],
  [
    "a loop over a graph's ops",
    "old = tf.get_default_graph()\nfor op in old.get_operations():\n    # copy it, unless it is unwanted\n",
    "removal",
    "for op in old.get_operations():",
  ],
  [
    "a reset",
    "I know that I can call\n\n    tf.reset_default_graph()\n\nbut how do I keep my variables?\n",
    "removal",
    "tf.reset_default_graph()",
  ],
  ["a bare reset", "tf.reset_default_graph()\n", "removal", "tf.reset_default_graph()"],
  [
    "a method's body",
    "    q = self.sess.run(tf.argmax(self.q, 1), {self.s: state})\n    return q[0]\n",
    "step",
    "q = self.sess.run(tf.argmax(self.q, 1), {self.s: state})",
  ],
  [
    "a model that is built out of sight",
    "I use this code:\n\n```\nfor fold in range(10):\n    model = build()\n    model.fit(X, y)\n```\nMemory goes up with each fold.\n",
    "model",
    undefined,
  ],
  ["words alone", "Is it possible to remove nodes from a graph?\n", "removal", undefined],
];
