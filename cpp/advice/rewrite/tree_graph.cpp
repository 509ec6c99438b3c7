#include "advice/rewrite/tree_graph.h"

#include "advice/rewrite/hazards.h"
#include "advice/rewrite/rows.h"

namespace graphloop::advice {
namespace {

constexpr size_t kMostKinds = 48;

// Here, a line that starts with B is for batches only, one with S for single nodes, and one with F
// for a table of floats.
constexpr std::string_view kSchedulerCode = R"(
def $schedule(trees):
	"""Gives each node a row: its kind, its numbers and its children's rows. Children come first."""
	nodes = []

	def visit(kind, numbers, children):
		places = []
		for child in children or []:
			places.append(visit(*child))
B		step = 0 if children is None else 1 + max([nodes[place][0] for place in places] + [0])
S		step = len(nodes)
		nodes.append((step, kind, len(nodes), numbers, places))
		return len(nodes) - 1

	roots = [visit(*tree) for tree in trees]
	nodes.sort()
	row_of = {node[2]: row for row, node in enumerate(nodes)}
	rows = [[kind] + numbers + [row_of[p] for p in places] for _, kind, _, numbers, places in nodes]
	table = $np.full([len(rows), max([len(row) for row in rows] + [$width])], -1, "$dtype")
	for i, row in enumerate(rows):
F		if any(isinstance(n, (int, $np.integer)) and abs(n) > 2**53 for n in row):
F			raise ValueError("the table cannot hold an integer above 2**53")
		table[i, :len(row)] = row
	ends = $np.cumsum($np.bincount($np.array([node[0] for node in nodes], "int32"), minlength=1))
	return table, ends.astype("int32"), $np.array([row_of[root] for root in roots], "int32")$kinds


def $inputs(make, trees):
	"""What stands in the graph for the schedule of so many trees."""
	parts = ($tf.$dtype, [None, None]), ($tf.int32, [None]), ($tf.int32, [trees])
	return tuple(make(dtype=dtype, shape=shape) for dtype, shape in parts)


def $run(schedule, leaves, inner):
B	"""One loop for any trees. Each turn computes all the nodes of one depth, kind by kind."""
S	"""One loop for any tree. Each turn computes one node."""
	table, ends, roots = schedule[:3]
	leaves, inner = [[kind for kind in kinds if kind[1]] for kinds in (leaves, inner)]

B	def compute(kinds, nodes, state):
B		if len(kinds) == 1:
B			return kinds[0][1](nodes, state)
B		batches = $tf.dynamic_partition(nodes, $kind_column, $count)
B		results = [cell(batches[kind], state) for kind, cell in kinds]
B		return $tf.nest.map_structure(lambda *parts: $tf.concat(parts, 0), *results)
S	known = {}
S
S	def compute(kinds, nodes, state):
S		def first():
S			result = kinds[0][1](nodes[0], state)
S			for i, part in enumerate($tf.nest.flatten(result)):  # All kinds must agree in shape.
S				known[i] = $tf.convert_to_tensor(part).shape.merge_with(known.get(i))
S			return $tf.nest.map_structure(lambda part: $tf.expand_dims(part, 0), result)
S
S		if len(kinds) == 1:
S			return first()
S		return $tf.cond($tf.equal(nodes[0, 0], kinds[0][0]), first, lambda: compute(kinds[1:], nodes, state))

	def state_in(done):
		return lambda rows: $tf.nest.pack_sequence_as(start, [$tf.gather(part, rows) for part in done])

	def turn(step, done):
B		new = compute(inner, table[ends[step - 1]:ends[step]], state_in(done))
S		new = compute(leaves + inner, table[step:step + 1], state_in(done))
		return step + 1, [$tf.concat(pair, 0) for pair in zip(done, $tf.nest.flatten(new))]

	start = compute(leaves, table[:ends[0]], None)
	done = $tf.nest.flatten(start)
	if inner:
		shapes = $tf.TensorShape([]), [$tf.TensorShape([None]).concatenate(part.shape[1:]) for part in done]
		_, done = $tf.while_loop(lambda step, _: step < $tf.size(ends), turn, (1, done), shapes)
	return state_in(done)(roots)
)";

/// One path through the function.
struct NodeKindCode {
  std::string body;
  std::vector<Staging::Input> inputs;
  std::vector<std::string> guards;
  std::string parents;
};

bool is_number(const Staging::Input& input) { return input.dtype != DType::kInvalid; }

Nodes recursive_calls(const Facts& facts, const Node& function) {
  Nodes calls = facts.values.callers(function);
  std::erase_if(calls, [&](const Node* call) { return !facts.effects.reaches(function, *call); });
  return calls;
}

Nodes recursive_functions(const Draft& draft) {
  for (const Stack* stack : draft.fault.stacks()) {
    for (const Place& frame : *stack) {
      const Node& routine = routine_of(*frame.node);
      if (!routine.is(NodeKind::kFunction)) continue;
      Nodes functions = {&routine};
      const Nodes calls = recursive_calls(draft.facts, routine);
      for (const Node* call : calls) {
        if (!Call::matches(*call))
          draft.refuse(*call, "recurses through a property or an operator");
        for (const Node* callee : draft.facts.values.callees(*call)) add_once(functions, callee);
      }
      if (!calls.empty()) return functions;
    }
  }
  throw Unfixable{};
}

/// In one graph a node's code is built once, and runs in a loop.
void require_only_computes(Draft& draft, const Node& function) {
  const Facts& facts = draft.facts;
  if (facts.api.unit_of(function).file != &draft.patch.file())
    draft.refuse(function, "has the recursion, and its caller is in another file");
  for (const Effect* effect : facts.effects.of(function)) {
    if (!makes_record(facts, *effect->at))
      draft.refuse(*effect->at, describe(draft, *effect),
                   " for each node, and one graph is built for them all");
  }
  for (const Node* call : facts.effects.reach(function)) {
    if (!Call::matches(*call)) continue;
    const bool is_layer = facts.has(*call, kSharesVariable) &&
                          facts.api.is_library(Call(*call).callee) &&
                          !facts.calls(*call, {"tf.get_variable"}) &&
                          Call(*call).argument(Call::kKeywordOnly, "name") == nullptr;
    if (is_layer || facts.has(*call, kMakesVariable | kMakesPlaceholder))
      draft.refuse(*call, "makes a new variable or placeholder for each node");
    if (facts.has(*call, kHasEffect | kDifferentiates | kReadsCollections) ||
        (facts.has(*call, kCollects) && !facts.has(*call, kSharesVariable)))
      draft.refuse(*call, "makes an op for each node that does more than compute its value");
  }
  // A layer that is built on first use makes such ops once.
  Nodes effects;
  for (const Growth* growth : draft.profile.growth_in(function)) {
    if (!growth->makes_effects) continue;
    effects.push_back(growth->place().node);
    if (std::ranges::count(effects, effects.back()) > 1)
      draft.refuse(*growth->place().node,
                   "makes an op with an effect, which a tf.while_loop might skip");
  }
  if (const Node* seeded = op_seed_in(draft, function))
    draft.refuse(
        *seeded,
        "has a seed, so each node draws the same values. In a graph loop each would draw new ones");
  if (const Node* compiled = compiled_by(draft, first_statement(function)))
    draft.refuse(*compiled, "asks for XLA, which takes no loop whose shapes change");
  require_nodes_unnamed(draft, function);
  require_intermediates_unused(draft, function);
}

class TreeWriter {
 public:
  TreeWriter(Draft& draft, TreeGraph& graph, TreeGraphOptions options)
      : draft_(draft),
        patch_(draft.patch),
        graph_(graph),
        recursion_(graph.recursion),
        options_(options) {}

  void write();

 private:
  void sort_parameters();
  std::string describe(std::vector<bool> choices);
  std::string add_kind(Staging& path, Staged result);
  std::string cell(const NodeKindCode& kind, const std::string& name) const;
  std::string scheduler(const std::string& run);

  Draft& draft_;
  Patch& patch_;
  TreeGraph& graph_;
  Recursion& recursion_;
  TreeGraphOptions options_;
  StagedList arguments_;
  std::vector<std::string> names_;  ///< Those that every path has to keep clear of.
  std::vector<NodeKindCode> kinds_;
  size_t paths_ = 0;
  int64_t width_ = 1;
  DType table_dtype_ = DType::kInt32;
};

/// A parameter is shared if every recursive call passes it on as it is.
void TreeWriter::sort_parameters() {
  const Facts& facts = draft_.facts;
  const Node& function = *recursion_.functions[0];
  Staging scope(draft_, recursion_, function);
  for (const char* name : {recursion_.is_batched ? "nodes" : "node", "state", "schedule"})
    names_.push_back(scope.unique(name));
  for (const Node* parameter : Definition(function).parameters) {
    const bool is_shared =
        std::ranges::all_of(recursive_calls(facts, function), [&](const Node* call) {
          const Node* given = facts.values.argument_for(*call, *parameter);
          const Node* definition = given != nullptr && is_name(*given, parameter->text)
                                       ? facts.flow.reaching(*given).sole()
                                       : nullptr;
          return definition != nullptr && definition->is(NodeKind::kParameter);
        });
    const bool is_self = parameter->text == self_of(function);
    const std::string& name = names_.emplace_back(scope.unique(!is_self    ? parameter->text
                                                               : is_shared ? "model"
                                                                           : "item"));
    (is_shared ? recursion_.shared : recursion_.varying).push_back(parameter);
    if (is_shared) recursion_.shared_names.push_back(name);
    arguments_.push_back({is_shared ? Staged::kShared : Staged::kData, is_shared ? name : "", name,
                          parameter, !is_shared && recursion_.is_batched ? 1 : 0});
  }
  NameSet captured;
  for (const Node* name : facts.effects.reach(function)) {
    if (!name->is(NodeKind::kName)) continue;
    const Node& owner = facts.api.owner(*name);
    if (!owner.is(NodeKind::kFunction) || &owner == &function || !within(function, owner) ||
        facts.api.bindings(*name)[0]->is(NodeKind::kFunction) ||
        !captured.insert(name->text).second)
      continue;
    recursion_.shared.push_back(name);
    recursion_.shared_names.push_back(
        names_.emplace_back(scope.unique(name->text == self_of(owner) ? "model" : name->text)));
  }
  if (recursion_.varying.empty())
    draft_.refuse(function, "defines a recursion that is not steered by its arguments");
}

/// Gives the `return` that describes such a node.
std::string TreeWriter::add_kind(Staging& path, Staged result) {
  const Node& function = *recursion_.functions[0];
  if (result.node == nullptr && result.data == "None")
    return "raise ValueError(\"unknown kind of node\")\n";
  const Node& returned = result.node != nullptr ? *result.node : function;
  if (result.holds(Staged::kData) || result.holds(Staged::kEach) || result.data == "None")
    draft_.refuse(returned, "returns ", draft_.quote(returned),
                  ", which is not a fixed number of tensors");
  if (recursion_.is_batched) {
    result = Rows(path, returned).as_state(result);
  } else {
    recursion_.state = {Staged::kTensor};
  }
  path.write(returned, "return " + bare(result));

  std::vector<std::string> numbers;
  std::vector<std::string> children;
  std::string more_children;
  int64_t width = 1;
  for (const Staging::Input& input : path.inputs) {
    width += input.shape.num_elements();
    if (!is_number(input)) {
      (input.is_each ? more_children : children.emplace_back()) = input.data;
    } else if (input.shape.is_scalar()) {
      if (numbers.empty() || !numbers.back().starts_with('[')) numbers.emplace_back("[]");
      numbers.back().insert(numbers.back().size() - 1,
                            cat(numbers.back() == "[]" ? "" : ", ", input.data));
    } else {
      numbers.push_back(cat("list(", patch_.imported("numpy"), ".ravel(", input.data, "))"));
    }
    if (is_number(input) && input.dtype != DType::kInt32) table_dtype_ = DType::kFloat64;
  }
  width_ = std::max(width_, width);
  std::string below = cat("[", join(children, ", "), "]");
  if (!more_children.empty())
    below = cat(children.empty() ? "" : below + " + ", "[", more_children, "]");
  graph_.gathers_in_loop |= !recursion_.is_batched || (path.gathers && below != "[]");
  kinds_.push_back({path.code, path.inputs, path.guards, path.parents});
  return cat("return ", kinds_.size() - 1, ", ", numbers.empty() ? "[]" : join(numbers, " + "),
             ", ", below == "[]" ? "None" : below, "\n");
}

/// The code that describes a node, once its first tests have had these outcomes.
std::string TreeWriter::describe(std::vector<bool> choices) {
  const Node& function = *recursion_.functions[0];
  if (++paths_ > 2 * kMostKinds)
    draft_.refuse(function, "defines a function with too many kinds of node");
  Staging path(draft_, recursion_, function);
  for (const std::string& name : names_) path.unique(name);
  path.is_node = true;
  path.level = recursion_.is_batched ? 1 : 0;
  path.choices = choices;
  path.nodes = names_[0];
  path.state = names_[1];
  path.parents = path.unique("parents");
  for (size_t i = 0; i < recursion_.shared.size(); ++i) {
    const std::string& name = recursion_.shared_names[i];
    path.define(*recursion_.shared[i], {Staged::kShared, name, name, recursion_.shared[i]});
  }
  std::string test;
  try {
    const Staged result =
        path.inline_call(path.dispatch(function, recursion_.functions, arguments_[0]), arguments_);
    path.require_names_at_hand();
    return path.python + add_kind(path, result);
  } catch (const Staging::Stop& stop) {
    test = stop.test;
  }
  if (test.empty()) return path.python;
  choices.push_back(true);
  const std::string then = patch_.indented(describe(choices));
  choices.back() = false;
  return cat(path.python, "if ", mentions(test, "\n") ? tight(test) : test, ":\n", then,
             describe(choices));
}

std::string TreeWriter::cell(const NodeKindCode& kind, const std::string& name) const {
  const std::string& tf = patch_.tf();
  const std::string& nodes = names_[0];
  std::string lines;
  int64_t column = 1;
  // Numbers come first, and the children of which there may be any number last.
  for (const int turn : {0, 1, 2}) {
    for (const Staging::Input& input : kind.inputs) {
      if (turn != (is_number(input) ? 0 : input.is_each ? 2 : 1)) continue;
      const int64_t end = column + input.shape.num_elements();
      std::string value = cat(nodes, recursion_.is_batched ? "[:, " : "[", column,
                              input.is_each             ? ":"
                              : input.shape.is_scalar() ? ""
                                                        : cat(":", end),
                              "]");
      column = end;
      const DType dtype = is_number(input) ? input.dtype : DType::kInt32;
      if (dtype != table_dtype_) value = cat(tf, ".cast(", value, ", ", patch_.dtype(dtype), ")");
      if (!input.shape.is_scalar())
        value = cat(tf, ".reshape(", value, recursion_.is_batched ? ", [-1, " : ", [",
                    Patch::shape(input.shape).substr(1), ")");
      lines += cat(input.name, " = ", value, "\n");
      if (input.is_each) {
        lines += cat(kind.parents, " = ", tf, ".where(", input.name, " >= 0)\n", input.name, ", ",
                     kind.parents, " = ", tf, ".gather_nd(", input.name, ", ", kind.parents, "), ",
                     kind.parents, "[:, 0]\n");
      }
    }
  }
  return cat("def ", name, "(", nodes, ", ", names_[1], "):\n", patch_.indented(lines + kind.body),
             "\n");
}

std::string TreeWriter::scheduler(const std::string& run) {
  std::string code;
  for (std::string_view rest = kSchedulerCode.substr(1); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n') + 1);
    rest.remove_prefix(line.size());
    if (line[0] == (recursion_.is_batched ? 'S' : 'B')) continue;
    if (line[0] == 'F' && table_dtype_ == DType::kInt32) continue;
    code += line.substr(line[0] == 'S' || line[0] == 'B' || line[0] == 'F' ? 1 : 0);
  }
  const auto fill = [&](std::string_view blank, std::string_view text) {
    code = replace_all(code, blank, text);
  };
  fill("\t", replace_all(patch_.indented("x"), "x", ""));
  fill("$schedule", recursion_.schedule);
  fill("$inputs", graph_.inputs);
  fill("$run", run);
  fill("$kind_column",
       table_dtype_ == DType::kInt32 ? "nodes[:, 0]" : "$tf.cast(nodes[:, 0], $tf.int32)");
  fill("$np", patch_.imported("numpy"));
  fill("$tf", patch_.tf());
  fill("$width", cat(width_));
  fill("$dtype", dtype_name(table_dtype_));
  fill("$count", cat(kinds_.size()));
  fill("$kinds", options_.builds_by_kinds ? ", tuple(sorted({node[1] for node in nodes}))" : "");
  return code;
}

void TreeWriter::write() {
  const Node& function = *recursion_.functions[0];
  const std::string stem =
      function.text.substr(std::min(function.text.find_first_not_of('_'), function.text.size()));
  recursion_.describe = patch_.fresh_name(stem + "_nodes");
  recursion_.graph = patch_.fresh_name(stem + "_graph");
  recursion_.schedule = patch_.fresh_name("schedule_trees");
  graph_.inputs = patch_.fresh_name("schedule_inputs");
  const std::string run = patch_.fresh_name("run_schedule");
  sort_parameters();

  // The paths that recurse can be followed only once a leaf has shown what the function returns.
  for (const bool tests_for_children : {false, true}) {
    if (recursion_.state) break;
    recursion_.tests_for_children = tests_for_children;
    describe({});
  }
  if (!recursion_.state)
    draft_.refuse(function, "defines a recursion with no leaf that the fix can see");
  kinds_.clear();
  paths_ = 0;
  std::string description = describe({});
  for (const std::string& name : recursion_.shared_names) {
    if (mentions_name(description, name)) recursion_.described_with.push_back(name);
  }
  std::vector<std::string> parameters;
  for (const Staged& argument : arguments_) {
    if (argument.kind == Staged::kData) parameters.push_back(argument.data);
  }
  std::string more;
  for (const std::string& name : recursion_.described_with) more += ", " + name;

  Staging scope(draft_, recursion_, function);
  for (const std::string& name : names_) scope.unique(name);
  std::string cells;
  std::vector<std::string> lists[2];
  for (size_t i = 0; i < kinds_.size(); ++i) {
    const bool is_leaf = std::ranges::all_of(kinds_[i].inputs, is_number);
    const std::string name = scope.unique(is_leaf ? "leaf" : "inner");
    cells += cell(kinds_[i], name);
    std::vector<std::string> needs = kinds_[i].guards;
    if (options_.builds_by_kinds) needs.push_back(cat(i, " in ", names_[2], "[3]"));
    needs.push_back(name);
    lists[is_leaf ? 0 : 1].push_back(cat("(", i, ", ", join(needs, " and "), ")"));
  }
  std::vector<std::string> shared = recursion_.shared_names;
  shared.insert(shared.begin(), names_[2]);
  graph_.code = cat(
      "def ", recursion_.describe, "(", join(parameters, ", "), more, "):\n",
      patch_.indented(cat("\"\"\"Describes a node: its kind, its numbers and its children.\"\"\"\n",
                          replace_all(description, kMoreArguments, more))),
      "\n\ndef ", recursion_.graph, "(", join(shared, ", "), "):\n",
      patch_.indented(cat(
          "\"\"\"Builds the graph for any schedule, from the ops for each kind of node.\"\"\"\n\n",
          cells,
          patch_.call_code(first_statement(function), "return " + run,
                           {names_[2], cat("[", join(lists[0], ", "), "]"),
                            cat("[", join(lists[1], ", "), "]")}))),
      "\n\n", scheduler(run));
}

}  // namespace

TreeGraph write_tree_graph(Draft& draft, TreeGraphOptions options) {
  TreeGraph graph{{.functions = recursive_functions(draft), .is_batched = options.is_batched}};
  for (const Node* function : graph.recursion.functions) {
    require_only_computes(draft, *function);
    if (Definition(*function).parameters.size() !=
        Definition(*graph.recursion.functions[0]).parameters.size())
      draft.refuse(*function, "defines a method with other parameters than those of its namesakes");
  }
  const Patch before = draft.patch;
  try {
    TreeGraph for_any_number = graph;
    TreeWriter(draft, for_any_number, options).write();
    return for_any_number;
  } catch (const Unfixable&) {
    draft.patch = before;
  }
  graph.recursion.counts_children = true;
  TreeWriter(draft, graph, options).write();
  return graph;
}

}  // namespace graphloop::advice
