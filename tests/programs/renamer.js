// Renames everything that a Python program binds, and keeps its lines and its meaning. One name
// becomes one other throughout the file, so no scopes need to be worked out.
import { parser } from "@lezer/python";

const words = (text) => new Set(text.split(/\s+/));

/** A program may bind one of these in one scope, and mean Python's in another. */
const BUILTINS = words(`abs all any bool dict dir filter float format id input int iter len list
  map max min next object open pow print range round set slice sorted str sum tuple type vars zip`);

/** The text does not tell a program's attribute of such a name from a library's. */
const LIBRARY_MEMBERS = words(`add append apply assign batch build call clear close copy count dtype
  eval extend fit get gradient graph index initializer items iterations keys load max mean min name
  op pop predict read reset restore run sample save shape size step sum T update values variables
  weights write`);

/** Meaningless names. */
export const plainName = (index) => `q${index}`;

const SUGGESTIVE = `grad sess layer train_steps Session keras loss init_op placeholder epoch tape
  np GradientTape model build lr`.split(/\s+/);

/** Names that suggest what the thing is not. */
export function misleadingName(index) {
  const round = Math.floor(index / SUGGESTIVE.length);
  return SUGGESTIVE[index % SUGGESTIVE.length] + (round > 0 ? `_grads${round}` : "");
}

function childrenOf(node) {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const descendantsOf = (node) => [node, ...childrenOf(node).flatMap(descendantsOf)];
const follows = (node, ...kinds) => kinds.includes(node.prevSibling?.name);
const isDefinition = (node) => /^(Function|Class)Definition$/.test(node?.name);
const isKeyword = (node) => node.parent.name === "ArgList" && node.nextSibling?.name === "AssignOp";

/** The kind of the nearest sibling, in one direction, that is one of `kinds`. */
function nearest(node, direction, kinds) {
  let other = node[direction];
  while (other && !kinds.includes(other.name)) other = other[direction];
  return other?.name;
}

function isTarget(node) {
  const { parent } = node;
  if (follows(node, "as") || nearest(node, "prevSibling", ["for", "in"]) === "for") return true;
  if (parent.name === "ParamList") return !follows(node, "AssignOp");
  if (isDefinition(parent)) return follows(node, "def", "class");
  if (/^(Tuple|Array|Parenthesized)Expression$/.test(parent.name)) return isTarget(parent);
  const assigns = /^(AssignStatement|UpdateStatement|NamedExpression)$/.test(parent.name);
  return assigns && nearest(node, "nextSibling", ["AssignOp", "UpdateOp"]) !== undefined;
}

/** The class in whose body this name is bound, if it is. */
function classAround(node) {
  let outer = isDefinition(node.parent) ? node.parent.parent : node.parent;
  while (outer && !isDefinition(outer) && outer.name !== "ParamList") outer = outer.parent;
  return outer?.name === "ClassDefinition" ? outer : undefined;
}

function rootOf(node) {
  return node.name === "MemberExpression" ? rootOf(node.firstChild) : node;
}

/** What the program binds: its variables, which of them are imports, and its own attributes. */
function survey(nodes, text) {
  const [variables, imports, attributes, kept] = [new Set(), new Set(), new Set(), new Set()];
  for (const node of nodes) {
    const name = text(node);
    if (node.parent.name === "ImportStatement") {
      const isImported = nearest(node, "prevSibling", ["import"]) && !follows(node, ".");
      if (!isImported || nearest(node, "nextSibling", ["as", ","]) === "as") continue;
      imports.add(name);
      // `import os.path` binds `os`, and has no form with another name.
      (node.nextSibling?.name === "." ? kept : variables).add(name);
    } else if (node.name === "PropertyName") {
      const isOwn = text(node.parent.firstChild) === "self" && isTarget(node.parent);
      if (isOwn) attributes.add(name);
    } else if (isTarget(node)) {
      const owner = classAround(node);
      const mayOverride =
        owner?.getChild("ArgList") && text(owner.getChild("ArgList")) !== "(object)";
      const isPastedMethod = follows(node, "def") && /^\(self\b/.test(text(node.nextSibling));
      variables.add(name);
      if (owner || isPastedMethod)
        (mayOverride || LIBRARY_MEMBERS.has(name) ? kept : attributes).add(name);
    }
  }
  for (const name of LIBRARY_MEMBERS) attributes.delete(name);
  for (const name of [...BUILTINS, ...kept]) {
    variables.delete(name);
    attributes.delete(name);
  }
  return { variables, imports, attributes };
}

/** `source` with `nameAt(0)`, `nameAt(1)` and so on in place of its own names. */
export function renamed(source, nameAt) {
  const text = (node) => source.slice(node.from, node.to);
  const nodes = descendantsOf(parser.parse(source).topNode).filter(
    (node) => /^(Variable|Property)Name$/.test(node.name) && !/^__\w+__$/.test(text(node)),
  );
  const { variables, imports, attributes } = survey(nodes, text);
  const isMember = (node) => node.name === "PropertyName" || follows(node, ".");
  const parameters = new Set(nodes.filter(({ parent }) => parent.name === "ParamList").map(text));

  const isOwn = (node) => {
    // TensorFlow itself goes by this name, when it matches a signature to a method.
    if (text(node) === "self" && source.includes("input_signature")) return false;
    if (!isMember(node)) return variables.has(text(node));
    const root =
      node.parent.name === "Decorator" ? node.parent.getChild("VariableName") : rootOf(node.parent);
    return attributes.has(text(node)) && !imports.has(text(root));
  };
  const callsOwn = ({ prevSibling: callee }) => {
    const name = callee.name === "MemberExpression" ? callee.lastChild : callee;
    return isOwn(name) && !imports.has(text(name));
  };

  const taken = new Set(nodes.filter((node) => !isMember(node) && !isOwn(node)).map(text));
  const names = new Map();
  let next = 0;
  const newName = (node) => {
    while (!names.has(text(node))) {
      const name = nameAt(next++);
      if (!taken.has(name) && !source.includes(`.${name}`)) names.set(text(node), name);
    }
    return names.get(text(node));
  };

  const replacement = (node) => {
    if (!isOwn(node)) return text(node);
    if (isKeyword(node))
      return parameters.has(text(node)) && callsOwn(node.parent) ? newName(node) : text(node);
    if (node.parent.name !== "ImportStatement" || follows(node, "as")) return newName(node);
    const binds =
      nearest(node, "prevSibling", ["import"]) &&
      nearest(node, "nextSibling", ["as", ","]) !== "as";
    return binds && !isMember(node) ? `${text(node)} as ${newName(node)}` : text(node);
  };

  let [result, done] = ["", 0];
  for (const node of nodes) {
    const isModulePath = node.parent.name === "ImportStatement" && isMember(node);
    result += source.slice(done, node.from) + (isModulePath ? text(node) : replacement(node));
    done = node.to;
  }
  return result + source.slice(done);
}
