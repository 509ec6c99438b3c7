// Stages statements: variables, tests, loops and scopes.
#include "advice/rewrite/staging.h"

#include <cctype>

#include "advice/rewrite/nouns.h"
#include "advice/rewrite/rows.h"

namespace graphloop::advice {
namespace {

bool is_word_character(char c) { return c == '_' || std::isalnum(static_cast<uint8_t>(c)) != 0; }

}  // namespace

Staged named(Staged value, const std::string& name) {
  value.code = name;
  for (size_t i = 0; i < value.items.size(); ++i)
    value.items[i] = named(value.items[i], cat(name, "[", i, "]"));
  return value;
}

std::string tight(const std::string& code) {
  int depth = 0;
  char quote = 0;
  for (const char c : code) {
    if (quote != 0 || c == '"' || c == '\'') {
      quote = quote == 0 ? c : c == quote ? '\0' : quote;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (c == ')' || c == ']' || c == '}') {
      --depth;
    } else if (depth == 0 && c != '.' && !is_word_character(c)) {
      return cat("(", code, ")");
    }
  }
  return code;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

bool mentions_name(std::string_view code, std::string_view name) {
  for (size_t at = 0; (at = code.find(name, at)) != std::string_view::npos; ++at) {
    const size_t end = at + name.size();
    if ((at == 0 || (!is_word_character(code[at - 1]) && code[at - 1] != '.')) &&
        (end == code.size() || !is_word_character(code[end])))
      return true;
  }
  return false;
}

bool Staged::holds(Kind wanted) const {
  return kind == wanted ||
         std::ranges::any_of(items, [&](const Staged& item) { return item.holds(wanted); });
}

bool Staged::is_laid_out_as(const Staged& other) const {
  return kind == other.kind && level == other.level && rank == other.rank && merged == other.merged;
}

int Staged::highest_level() const {
  int highest = level;
  for (const Staged& item : items) highest = std::max(highest, item.highest_level());
  return highest;
}

bool Recursion::is_called_by(const Facts& facts, const Node& node) const {
  return std::ranges::any_of(facts.values.callees(node),
                             [&](const Node* callee) { return contains(functions, callee); });
}

bool Recursion::is_reached_from(const Facts& facts, const Node& code) const {
  return facts.effects.reaches(code, first_statement(*functions[0]));
}

Staging::Staging(Draft& draft, Recursion& recursion, const Node& code)
    : draft(draft), recursion(recursion), facts_(draft.facts), root_(code) {
  taken_ = {draft.patch.tf(), recursion.describe, recursion.schedule, recursion.graph};
  for (const Node* function : Nodes{&code, recursion.functions[0]}) {
    for (const Node* name : facts_.effects.reach(*function)) {
      if (name->is(NodeKind::kName) && facts_.api.owner(*name).is(NodeKind::kModule))
        taken_.insert(name->text);
    }
  }
}

std::string Staging::unique(std::string_view wanted) {
  if (region != nullptr) return draft.patch.fresh_name(wanted);
  std::string name(wanted);
  for (int suffix = 2; !taken_.insert(name).second; ++suffix) name = cat(wanted, "_", suffix);
  return name;
}

Staging::Variable* Staging::find(const Node& name) {
  const Node* owner = name.is(NodeKind::kParameter) ? name.parent->parent : &facts_.api.owner(name);
  for (Variable& variable : variables_) {
    if (variable.owner == owner && variable.name == name.text) return &variable;
  }
  return nullptr;
}

void Staging::define(const Node& name, Staged value) {
  const Node* owner = name.is(NodeKind::kParameter) ? name.parent->parent : &facts_.api.owner(name);
  value.is_joined |= value.kind != Staged::kEach && value.highest_level() > level;
  Variable* known = find(name);
  *(known != nullptr ? known : &variables_.emplace_back()) = {owner, name.text, std::move(value),
                                                              level, false};
}

void Staging::write(const Node& node, const std::string& line) {
  if (frozen_ > 0) draft.refuse(node, "would need a statement of its own, where none can go");
  std::string lines = cat(std::exchange(comments_, ""), line, "\n");
  for (int i = 0; i < depth_; ++i) lines = draft.patch.indented(lines);
  code += lines;
}

void Staging::keep(Staged& value, std::string_view name) {
  if (frozen_ > 0 || value.code.find_first_of("( ") == std::string::npos) return;
  const std::string variable = unique(name);
  write(root_, cat(variable, " = ", value.code));
  value = named(value, variable);
}

/// Those above it and beside it go above the next line that is written.
void Staging::note_comments(const Node& statement) {
  const std::string_view text = facts_.api.unit_of(statement).file->text;
  const size_t start = text.rfind('\n', statement.begin) + 1;
  margin_ = cat("\n", text.substr(start, statement.begin - start));
  if (region != nullptr && helpers_.empty()) return;
  std::string above;
  for (size_t end = start; end > 1;) {
    const size_t begin = text.rfind('\n', end - 2) + 1;
    const size_t first = text.find_first_not_of(" \t", begin);
    if (text[first] != '#') break;
    above.insert(0, text.substr(first, end - first));
    end = begin;
  }
  const size_t after = text.find_first_not_of(" \t)", statement.end);
  if (after != std::string_view::npos && text[after] == '#' &&
      !has_kind(statement, {NodeKind::kBlock}))
    above += cat(text.substr(after, text.find('\n', after) - after), "\n");
  comments_ += above;
}

bool Staging::decide(const Node& node, const std::string& test) {
  if (!is_node || frozen_ > 0 || level > (recursion.is_batched ? 1 : 0))
    draft.refuse(node, "builds other ops depending on ", draft.quote(node),
                 is_node ? ", child by child" : ", outside the recursion");
  const auto index = static_cast<size_t>(std::ranges::find(decided_, test) - decided_.begin());
  if (index < decided_.size()) return choices[index];
  if (index == choices.size()) throw Stop{test};
  decided_.push_back(test);
  python.clear();
  return choices[index];
}

bool Staging::test(const Node& node, const Staged& value) {
  if (is_one_of(value.data, {"True", "None is None", "not None", "not False"})) return true;
  if (is_one_of(value.data, {"False", "None", "None is not None", "not True"})) return false;
  if (value.kind == Staged::kList) return !value.items.empty();
  if (value.kind == Staged::kEach && is_node && recursion.tests_for_children) return true;
  if (value.kind != Staged::kEach && is_graph(value))
    draft.refuse(node, "tests a tensor, which may come out otherwise for each node of a batch");
  const bool holds = decide(node, value.data);
  if (value.kind == Staged::kShared) guards.push_back(cat(holds ? "" : "not ", tight(value.data)));
  if (node.is(NodeKind::kCompare) && node.size() == 2) {
    using enum python::CompareOp;
    const python::CompareOp op = node.compare_op(0);
    const Sources& right = facts_.values.of(node[1]);
    const Nodes options = literals(op >= kIn ? facts_.values.items(right) : right);
    if (op >= kIn ? draft.forms.is_constant(node[1]) && !options.empty()
                  : (op == kEq || op == kNe) && options.size() == 1)
      known_.push_back({evaluate(node[0]).data, options, holds == (op == kEq || op == kIn)});
  }
  return holds;
}

/// Defines the names of a target, and gives its code.
std::string Staging::pattern(const Node& target, Staged value) {
  if (is_sequence_display(target)) {
    if (value.level > 0 || value.kind == Staged::kEach ||
        (value.kind == Staged::kList && value.items.size() != target.size()))
      draft.refuse(target, "unpacks what the fix cannot follow");
    std::vector<std::string> names;
    for (size_t i = 0; i < target.size(); ++i) {
      Staged item = value.items.empty() ? value : value.items[i % value.items.size()];
      if (value.items.empty())
        item = {value.kind, "", cat(tight(value.data), "[", i, "]"), &target[i]};
      const std::string name = pattern(target[i], item);
      names.push_back(is_sequence_display(target[i]) ? cat("(", name, ")") : name);
    }
    return join(names, ", ") + (names.size() == 1 ? "," : "");
  }
  if (!target.is(NodeKind::kName) || value.kind == Staged::kData) {
    draft.refuse(target, "keeps a tensor in ", draft.quote(target),
                 ", and in one graph a node has no tensor of its own");
  }
  const Variable* known = find(target);
  if (known != nullptr && known->level < level && !known->value.code.empty())
    draft.refuse(target, "carries `", target.text, "` from one child or tree to the next");
  const std::string name = known != nullptr && known->is_own ? known->value.code
                           : target.text == "_"              ? target.text
                                                             : unique(target.text);
  define(target, named(std::move(value), name));
  find(target)->is_own = true;
  return name;
}

void Staging::assign(const Node& target, Staged value) {
  const bool has_data = value.holds(Staged::kData);
  if (is_sequence_display(target) && has_data) {
    // What a call gives may be an iterator.
    const std::string whole =
        value.data.ends_with(')') ? cat("list(", value.data, ")") : tight(value.data);
    int64_t shift = 0;
    for (size_t i = 0; i < target.size(); ++i) {
      const int64_t index = static_cast<int64_t>(i) - shift;
      Staged item{Staged::kData, "", cat(whole, "[", index, "]"), &target[i], value.level};
      if (target[i].is(NodeKind::kStarred)) {
        shift = std::ssize(target.children);
        item.data = cat("list(", whole, "[", index, ":",
                        index + 1 == shift ? "" : cat(index + 1 - shift), "])");
        assign(operand_of(target[i]), item);
      } else {
        // A later item may read what an earlier one's target held.
        if (Variable* known = target[i].is(NodeKind::kName) ? find(target[i]) : nullptr)
          known->is_own = false;
        assign(target[i], value.items.size() == target.size() ? value.items[i] : item);
      }
    }
  } else if (target.is(NodeKind::kName) &&
             (has_data ? !value.holds(Staged::kTensor) : value.code.empty())) {
    if (const Variable* known = find(target); known != nullptr && known->level < level)
      draft.refuse(target, "carries `", target.text, "` from one child or tree to the next");
    define(target, std::move(value));
  } else {
    value = lifted(value);
    write(target, cat(pattern(target, value), " = ", bare(value)));
  }
}

/// A batch has no sum or list so far, for the loop or a function that it calls to read.
void Staging::require_unread_in_loop(const Node& name, int uses) const {
  const Node& owner = facts_.api.owner(name);
  for (const Node* use : uses_of(owner, name.text)) {
    const bool is_in_loop = within(*use, *loop_) || (&routine_of(*use) != &routine_of(name) &&
                                                     &facts_.api.owner(*use) == &owner &&
                                                     facts_.effects.reaches(*loop_, *use));
    if (is_in_loop && --uses < 0)
      draft.refuse(name, "carries `", name.text, "` from one child or tree to the next");
  }
}

/// `total += term`, in a loop over children or trees.
bool Staging::accumulate(const Node& target, const Node& sum) {
  const auto parts = as<Arithmetic>(sum);
  if (!parts || parts->op != BinaryOp::kAdd || !target.is(NodeKind::kName) ||
      !same_code(parts->left, target) || level <= (is_node && recursion.is_batched ? 1 : 0))
    return false;
  const Variable* known = find(target);
  if (known != nullptr && known->level == level) return false;
  require_unread_in_loop(target, sum.is_expression() ? 2 : 1);
  const Staged before = evaluate(parts->left);
  Staged term = evaluate(parts->right);
  // Python can count a node's children.
  const bool is_count =
      is_node && !before.data.empty() && !term.data.empty() && !is_graph(before) && !is_graph(term);
  if (!is_count) term = Rows(*this, sum).total(term, "sum");
  --level;
  Staged after =
      is_count ? Staged{Staged::kData, "",
                        cat("sum([", term.data, clause_, "], ", before.data, ")"), nullptr, level}
               : Rows(*this, sum).add(before, term);
  after.node = &sum;
  if (known == nullptr) {
    write(target, cat(target.text, " = ", after.code));
  } else {
    assign(target, after);
  }
  ++level;
  return true;
}

bool Staging::append(const Node& call) {
  const Node* list = Call(call).receiver;
  if (facts_.api.symbol(call) != ".append" || !list->is(NodeKind::kName)) return false;
  const Node* made = facts_.flow.reaching(*list).sole();
  made = made != nullptr && made->is(NodeKind::kName) ? assigned_value(*made) : nullptr;
  const bool is_outer = find(*list) == nullptr;
  Staged value = evaluate(*list);
  Staged item = lifted(evaluate(*Call(call).arguments[0]));
  const bool is_each = is_outer ? level > 0 : find(*list)->level < level;
  const bool has_alias =
      made != nullptr &&
      std::ranges::any_of(uses_of(routine_of(call), list->text), [](const Node* use) {
        return use->parent->is(NodeKind::kAssign) && (is_read(*use) || use->parent->size() > 2);
      });
  if (made == nullptr || !made->is(NodeKind::kList) || has_alias || value.code.empty() ||
      (is_each ? made->size() + value.items.size() > 0 : value.kind != Staged::kList))
    draft.refuse(call, "adds to ", draft.quote(*list), ", which the fix cannot follow");
  if (is_each) {
    require_unread_in_loop(*list, 1);
    item = Rows(*this, call).for_all(item);
    value = {Staged::kEach, value.code, each_};
  }
  write(call, cat(value.code, ".append(", item.code, ")"));
  value.items.push_back(item);
  const int defined_at = is_each ? level - 1 : level;
  define(*list, named(value, value.code));
  find(*list)->level = defined_at;
  return true;
}

bool Staging::begin_each(const Node& loop, Staged iterable) {
  const Node& target = For(loop).target;
  if (!recursion.is_batched) throw Unfixable{};
  if (level > (is_node ? 1 : 0) || frozen_ > 0)
    draft.refuse(loop, "is a loop over trees within another loop");
  loop_ = &loop;
  if (iterable.kind == Staged::kEach && For(loop).is_plain) {
    ++level;
    assign(target, iterable.items[0]);
    return true;
  }
  if (iterable.data.empty() || iterable.holds(Staged::kTensor) ||
      (loop.is(NodeKind::kFor) && !For(loop).is_plain))
    draft.refuse(loop, "goes over ", draft.quote(For(loop).iterable),
                 " in a way that has no batched form");
  add_once(recursion.data_reads, &For(loop).iterable);
  // One name for the item, so that two loops over the same items are written alike.
  if (clause_.empty()) item_ = unique(target.is(NodeKind::kName) ? target.text : "item");
  ++level;
  assign(target, {Staged::kData, "", item_, &target, level});
  std::string clause = cat(" for ", item_, " in ", iterable.data);
  for (const Node* condition :
       loop.is(NodeKind::kFor) ? NodeSpan() : NodeSpan(loop.children).subspan(2))
    clause += " if " + evaluate(*condition).data;
  if (!clause_.empty() && clause != clause_)
    draft.refuse(loop, "is a second loop over other children or trees");
  clause_ = clause;
  each_ = For(loop).is_plain && !iterable.data.ends_with(')') ? iterable.data
                                                              : cat("[", item_, clause, "]");
  --level;
  if (is_node && recursion.tests_for_children && decide(loop, cat("len(", each_, ") == 0")))
    return false;
  ++level;
  return true;
}

void Staging::run_for(const Node& statement) {
  const Staged iterable = counted(evaluate(For(statement).iterable), statement);
  const bool has_jumps =
      has_kind(statement, {NodeKind::kBreak, NodeKind::kContinue, NodeKind::kReturn});
  if (iterable.kind == Staged::kList && !has_jumps && For(statement).is_plain) {
    for (const Staged& item : iterable.items) {
      assign(For(statement).target, item);
      run(statement.body().children);
    }
  } else if (iterable.kind == Staged::kEach || iterable.kind == Staged::kData ||
             recursion.is_reached_from(facts_, statement)) {
    if (has_jumps) draft.refuse(statement, "is a loop that may skip some children or trees");
    if (!begin_each(statement, iterable)) return;
    run(statement.body().children);
    std::erase_if(variables_, [&](const Variable& variable) { return variable.level == level; });
    end_each();
  } else {
    write(statement, verbatim(statement));
  }
}

/// The statement may have changed the lists and dicts that it names.
void Staging::forget_items(const Node& statement) {
  for (const Node* name : nodes_of_kind(statement, NodeKind::kName)) {
    Variable* known = find(*name);
    if (known == nullptr || known->value.code.empty() || level > 0) continue;
    if (known->value.kind == Staged::kList || (known->is_own && facts_.kinds(*name) == is::kDict))
      known->value = {Staged::kTensor, known->value.code};
  }
}

/// Copies a statement that acts on one value of each variable, whatever it does with them.
std::string Staging::verbatim(const Node& node) {
  const bool leaves = node.is(NodeKind::kReturn) && (is_node || !helpers_.empty());
  if (level > 0 || leaves || node.kind == NodeKind::kGlobal || node.kind >= NodeKind::kCase ||
      Definition::matches(node) || node.is(NodeKind::kTry) ||
      recursion.is_reached_from(facts_, node))
    draft.refuse(node, "is a statement that the fix cannot follow",
                 level > 0 ? " for a batch" : "");
  if (node.is(NodeKind::kName) && is_target(node)) {
    const Variable* known = find(node);
    if (known != nullptr && !known->is_own)
      draft.refuse(node, "sets `", node.text, "` only at times");
    return pattern(node, {Staged::kTensor});
  }
  if (frozen_++ == 0) forget_items(node);
  std::string text;
  if (node.is_expression() && !(is_sequence_display(node) && is_target(node))) {
    const Staged value = evaluate(node);
    if (value.holds(Staged::kData) || value.highest_level() > 0)
      draft.refuse(node, "uses ", draft.quote(node), " in a statement that the fix cannot follow");
    text = value.code;
  } else {
    Nodes parts;
    StagedList values;
    for (const Node* part : node.children) {
      if (part == nullptr) continue;
      parts.push_back(part);
      values.push_back({.code = verbatim(*part)});
    }
    text = splice(node, parts, values);
  }
  --frozen_;
  return text;
}

std::optional<Staged> Staging::run_with(const Node& statement) {
  std::vector<std::string> managers;
  for (const Node* item : With(statement).items) {
    const WithItem parts(*item);
    const Staged manager = evaluate(parts.manager);
    if (manager.kind != Staged::kShared || !facts_.has(parts.manager, kScope | kRecords))
      draft.refuse(*item, "opens ", draft.quote(parts.manager),
                   ", which may differ from node to node");
    managers.push_back(parts.target == nullptr
                           ? manager.code
                           : cat(manager.code, " as ", pattern(*parts.target, manager)));
  }
  write(statement, cat("with ", join(managers, ", "), ":"));
  const size_t size = code.size();
  ++depth_;
  std::optional<Staged> result = run(With(statement).body.children);
  if (result && result->holds(Staged::kTensor)) keep(*result = lifted(*result), "result");
  if (code.size() == size) write(statement, "pass");
  --depth_;
  return result;
}

std::optional<Staged> Staging::run(const Node& statement) {
  using enum NodeKind;
  if (is_docstring(statement) || statement.is(kPass) || statement.is(kFunction)) return {};
  note_comments(statement);
  if (statement.is(kReturn)) {
    if (statement.children[0] == nullptr) return Staged{.code = "None", .data = "None"};
    return evaluate(operand_of(statement));
  }
  if (statement.is(kWith)) return run_with(statement);
  if (statement.is(kIf)) {
    const Branch branch(statement);
    const Staged value = evaluate(branch.test);
    if (level > 0 || value.kind == Staged::kData || (is_node && !is_graph(value))) {
      const Node* block = test(branch.test, value) ? &branch.then : branch.otherwise;
      return block != nullptr ? run(block->children) : std::nullopt;
    }
  }
  const Node* call = call_in(statement);
  const auto assignment = as<Assignment>(statement);
  if (statement.is(kFor)) {
    run_for(statement);
  } else if (statement.is(kAssign) && statement.size() > 2 && statement[0].is(kName)) {
    assign(statement[0], evaluate(statement.last()));
    for (size_t i = 1; i + 1 < statement.size(); ++i) assign(statement[i], read(statement[0]));
  } else if (assignment &&
             (!Access::matches(assignment->target) ||
              evaluate(assignment->target[assignment->target.size() - 1]).kind == Staged::kData)) {
    const Node& value = assignment->is_augmented ? statement : assignment->value;
    if (!accumulate(assignment->target, value)) assign(assignment->target, evaluate(value));
  } else if (call != nullptr) {
    if (append(*call)) return {};
    const Staged value = evaluate(*call);
    if (value.kind == Staged::kData || (level > 0 && !facts_.has(*call, kInforms)))
      draft.refuse(*call, "calls ", draft.quote(Call(*call).callee), " for its effect");
    write(statement, value.code);
    forget_items(statement);
  } else if ((statement.is(kRaise) || statement.is(kAssert)) && region == nullptr &&
             statement.children[0] != nullptr && !evaluate(statement[0]).data.empty()) {
    python += compute(statement).data + "\n";
    if (statement.is(kRaise) && is_node) throw Stop{};
  } else {
    write(statement, verbatim(statement));
  }
  return {};
}

std::optional<Staged> Staging::run(NodeSpan statements) {
  for (const Node* statement : statements) {
    if (std::optional<Staged> result = run(*statement)) return result;
  }
  return {};
}

Staged Staging::lift(const Staged& value, Staged* partner) {
  const Node& node = *value.node;
  const Sample seen = draft.profile.value(node);
  const Kinds kinds = facts_.kinds(node);
  const bool is_scalar = seen.shape.is_scalar() && !seen.is_list;
  // A name for any node also stands for the lists and objects that a test has told from arrays.
  Sources sources = facts_.values.of(node);
  std::erase_if(sources, [&](const Source& source) {
    const bool is_row_of_leaf = source.depth > 0 && contains(facts_.values.of(node), {source.node});
    return !seen.is_list && (is_row_of_leaf || only(facts_.types.kinds({source}),
                                                    is::kList | is::kDict | is::kObject));
  });
  const auto is_settled = [&](Aspect aspect) {
    return draft.forms.is_settled(sources, aspect) ||
           (node.is(NodeKind::kSubscript) &&
            draft.forms.is_settled(node[0], std::min(aspect, Aspect::kRow)));
  };
  Input input{.data = value.data, .dtype = seen.dtype, .is_each = value.level > (is_node ? 1 : 0)};
  if (seen.kind == Kind::kUnseen && (kinds & is::kNumber) != 0 && (kinds & is::kArray) == 0) {
    input.dtype = (kinds & is::kFloat) != 0 ? DType::kFloat32 : DType::kInt32;
  } else if (!seen.is_data()) {
    draft.refuse(node, "builds with ", draft.quote(node),
                 ", which depends on the tree and is not known to be a number or an array");
  }
  if (!is_scalar && seen.kind != Kind::kUnseen) {
    input.shape = seen.shape;
    if (!is_settled(Aspect::kShape)) {
      if (is_node || input.is_each)
        draft.refuse(node, "builds with ", draft.quote(node),
                     ", whose shape may differ from node to node");
      for (int axis = 0; axis < input.shape.rank(); ++axis) input.shape[axis] = Shape::kUnknown;
    }
  }
  if (input.is_each && is_node)
    draft.refuse(node, "builds with ", draft.quote(node), ", which differs from child to child");
  if (frozen_ > 0 && !node.is(NodeKind::kName))
    draft.refuse(node, "computes ", draft.quote(node), " only at times");
  const bool may_turn_float = !is_floating(input.dtype) && (kinds & is::kFloat) != 0 &&
                              facts_.has(user_of(node), kConverts);
  if (partner != nullptr) {
    input.dtype = DType::kFloat64;
  } else if (may_turn_float ||
             (seen.kind == Kind::kArray && !is_scalar && !is_settled(Aspect::kDType))) {
    draft.refuse(node, "builds with ", draft.quote(node),
                 ", whose dtype may differ from one input to another");
  }
  if (input.is_each) input.data = cat("[", value.data, clause_, "]");
  ++edits;
  const auto same = std::ranges::find_if(inputs, [&](const Input& other) {
    return other.data == input.data && other.dtype == input.dtype;
  });
  input.name =
      same != inputs.end()
          ? same->name
          : unique(noun_for(node.is(NodeKind::kSubscript) && !path_of(node[1]).empty() ? node[1]
                                                                                       : node) +
                   "_in");
  if (same == inputs.end()) inputs.push_back(input);
  Staged result{Staged::kTensor, input.name, "", &node, value.level, input.shape.rank()};
  if (partner != nullptr && !partner->code.empty()) {
    keep(*partner, "operand");
    result.code =
        cat(draft.patch.tf(), ".cast(", input.name, ", ", tight(partner->code), ".dtype)");
  }
  if (value.level > 0 && result.rank > 0 && input.shape[0] == 1) {
    result.code += "[:, 0]";
    result.merged = true;
  }
  return result;
}

Staged Staging::zeros() {
  const std::string data = is_node ? "0" : cat("[0", clause_, "]");
  if (std::ranges::find(inputs, data, &Input::data) == inputs.end())
    inputs.push_back({unique("zeros"), data, DType::kInt32, {}, !is_node});
  ++edits;
  return {Staged::kTensor, std::ranges::find(inputs, data, &Input::data)->name};
}

Staged Staging::lifted(Staged value, Staged* partner) {
  if (value.kind == Staged::kData) return lift(value, partner);
  if (value.kind != Staged::kList || !value.holds(Staged::kData)) return value;
  for (Staged& item : value.items) item = lifted(item, partner);
  return listed(value.items, value.data.starts_with('('));
}

}  // namespace graphloop::advice
