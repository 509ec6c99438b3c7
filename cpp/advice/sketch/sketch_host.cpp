// The host's hooks, and the native functions that its Python calls.
#include "advice/sketch/sketch_host.h"

#include <algorithm>

#include "advice/syntax.h"
#include "modules/tensorflow/objects.h"
#include "modules/tensorflow/runtime.h"
#include "python/python.h"
#include "python/syntax/symbols.h"

namespace graphloop::advice {
namespace {

/// A loop runs freely for this many turns in all. After that each entry gets fewer and fewer, so
/// that nested loops do not multiply.
constexpr int64_t kFreeTurns = 1200;
/// One that runs graphs has shown what it does much sooner.
constexpr int64_t kFreeRunningTurns = 64;
/// A test that waits on a counter is doubted once it has come out the same this often.
constexpr int64_t kStreakToDoubt = 8;
constexpr size_t kMostListed = 12;

std::string abridged(std::span<const std::string> items) {
  const std::string first = join(items.first(std::min(items.size(), kMostListed)), ", ");
  return items.size() > kMostListed ? cat(first, " and ", items.size() - kMostListed, " more")
                                    : first;
}

bool is_users_function(const python::Value& value) {
  const auto* method = value.as<python::BoundMethod>();
  const auto* function = (method != nullptr ? method->function : value).as<python::Function>();
  return function != nullptr && function->file().is_user();
}

int64_t activity_of(python::Vm& vm) {
  const modules::Runtime& runtime = modules::Runtime::of(vm);
  return runtime.session_runs + std::ssize(runtime.finished_traces());
}

/// `if step % 1000 == 0` or `if len(memory) < warm_up`, but not a test that ends the work.
bool waits_on_a_counter(const Node& branch) {
  const Node& body = branch[1];
  if (has_kind(body, {NodeKind::kBreak, NodeKind::kRaise}) ||
      (has_kind(body, {NodeKind::kReturn}) && has_kind(body, {NodeKind::kCall}))) {
    return false;
  }
  return has_any(branch[0], [](const Node& node) {
    if (node.is(NodeKind::kBinary)) return node.binary_op() == python::BinaryOp::kMod;
    if (!node.is(NodeKind::kCompare)) return false;
    const python::CompareOp op = node.compare_op(0);
    return op == python::CompareOp::kLt || op == python::CompareOp::kLe ||
           op == python::CompareOp::kGt || op == python::CompareOp::kGe;
  });
}

std::string_view first_parameter(const Node& function) {
  const bool has_one = function.is(NodeKind::kFunction) && function[0].size() > 0;
  return has_one ? std::string_view(function[0][0].text) : "";
}

Nodes members_used_by(const Node& function) {
  return find_all(function, [&](const Node& node) {
    return node.is(NodeKind::kAttribute) && is_name(node[0], first_parameter(function));
  });
}

/// Methods that were pasted without their class show by what they do with their first parameter:
/// one of them stores something in it, or looks up another of them there.
bool is_pasted_method(const Node& function, const Node& root) {
  Nodes group;
  for (const Node* each : body_of(root).children) {
    if (first_parameter(*each) == first_parameter(function)) group.push_back(each);
  }
  bool shares = false;
  for (const Node* each : group) {
    for (const Node* member : members_used_by(*each)) {
      // `def predict(model): model.predict()` wraps a method, and is none.
      if (member->text == each->text && each == &function) return false;
      shares = shares || python::is_target(*member) ||
               std::ranges::any_of(group, [&](const Node* other) {
                 return other != each && other->text == member->text;
               });
    }
  }
  return shares;
}

python::Value sketch_is_method(python::Vm& /*vm*/, const python::Args& args) {
  args.expect(1);
  const auto* function = args[0].as<python::Function>();
  if (function == nullptr || !function->file().is_user() ||
      first_parameter(function->node()).empty()) {
    return python::Value::boolean(false);
  }
  const Node& node = function->node();
  const Node& owner = *node.parent->parent;
  if (!owner.is(NodeKind::kClass))
    return python::Value::boolean(is_pasted_method(node, *function->file().root));
  return python::Value::boolean(
      std::none_of(node.children.begin() + 2, node.children.end(),
                   [](const Node* decorator) { return is_name(*decorator, "staticmethod"); }));
}

python::Value sketch_install(python::Vm& vm, const python::Args& args) {
  args.expect(2);
  vm.state<SketchHost>().install(vm, args[0], args.drop(1).self<python::Type>());
  return python::Value::none();
}

python::Value sketch_note_run(python::Vm& vm, const python::Args& args) {
  args.expect(1);
  modules::Runtime& runtime = modules::Runtime::of(vm);
  const modules::RunEvent event{.graph = &modules::to_graph(args[0]).info, .origin = vm.origin()};
  ++runtime.session_runs;
  for (modules::Observer* observer : runtime.observers()) observer->on_run(event);
  return python::Value::none();
}

python::Value sketch_activity(python::Vm& vm, const python::Args& /*args*/) {
  return python::Value::integer(activity_of(vm));
}

python::Value sketch_next_uncalled(python::Vm& vm, const python::Args& /*args*/) {
  return vm.state<SketchHost>().next_uncalled();
}

python::Value sketch_is_users(python::Vm& /*vm*/, const python::Args& args) {
  args.expect(1);
  return python::Value::boolean(is_users_function(args[0]));
}

python::Value sketch_is_missing_module(python::Vm& vm, const python::Args& args) {
  args.expect(1);
  return python::Value::boolean(vm.state<SketchHost>().is_missing(python::to_text(vm, args[0])));
}

python::Value sketch_assume(python::Vm& vm, const python::Args& args) {
  args.expect(1);
  vm.state<SketchHost>().assume(python::to_text(vm, args[0]));
  return python::Value::none();
}

constexpr python::FunctionSpec kSketchingFunctions[] = {
    {"install", sketch_install},     {"note_run", sketch_note_run},
    {"activity", sketch_activity},   {"next_uncalled", sketch_next_uncalled},
    {"is_users", sketch_is_users},   {"assume", sketch_assume},
    {"is_method", sketch_is_method}, {"is_missing_module", sketch_is_missing_module},
};

}  // namespace

const python::ModuleSpec kSketchingModule{.name = "_sketching", .functions = kSketchingFunctions};

void SketchHost::install(python::Vm& vm, const python::Value& handler, python::Type& opaque_class) {
  handler_ = handler;
  opaque_class_ = &opaque_class;
  vm.add_host(*this);
}

void SketchHost::assume(const std::string& text) { add_once(sentences_, text); }

bool SketchHost::is_missing(const std::string& module) const { return contains(modules_, module); }

std::vector<std::string> SketchHost::assumptions() const {
  std::vector<std::string> all{"Graphs are built but not run, so what they give is unknown."};
  if (!modules_.empty()) all.push_back(cat("These modules are unknown: ", abridged(modules_), "."));
  if (!names_.empty()) all.push_back(cat("These names are unknown: ", abridged(names_), "."));
  if (!failed_lines_.empty()) {
    all.push_back(cat("What could not be evaluated is unknown, on line",
                      failed_lines_.size() > 1 ? "s " : " ", abridged(failed_lines_), "."));
  }
  all.insert(all.end(), sentences_.begin(), sentences_.end());
  return all;
}

python::Value SketchHost::next_uncalled() {
  for (; !defined_.empty(); defined_.pop_front()) {
    if (entered_.insert(&defined_.front()->node()).second) return defined_.front();
  }
  return python::Value::none();
}

bool SketchHost::turn_begins(python::Vm& vm, const python::LoopEvent& event) {
  const int64_t activity = activity_of(vm);
  has_run_ = activity > 0;
  Turns& turns = turns_[event.loop.node];
  if (turns.taken++ == 0) turns.activity = activity;
  const int64_t free = activity > turns.activity ? kFreeRunningTurns : kFreeTurns;
  if (turns.taken <= free || event.turns < (turns.taken < 2 * free ? 4 : 1)) return true;
  assume("A long loop takes only some of its turns.");
  return false;
}

void SketchHost::function_defined(python::Vm& /*vm*/, python::Function& function) {
  const bool is_outermost = !mentions(function.qualified_name, "<");
  if (is_outermost && function.file().id == 0) defined_.emplace_back(&function);
}

void SketchHost::function_entered(python::Vm& /*vm*/, python::Function& function) {
  entered_.insert(&function.node());
}

bool SketchHost::claims(const python::Value& value) const {
  const auto* range = value.as<python::Range>();
  return range != nullptr ? range->length > kFreeTurns : &value.object()->type() == opaque_class_;
}

// A sketch's loops are too short for their counters to get anywhere.
bool SketchHost::doubts(const python::Place& branch, const python::Value& test) {
  const Node& statement = statement_of(*branch.node);
  if (!has_run_ || !test.is_number() || !statement.is(NodeKind::kIf)) return false;
  Branch& seen = branches_[&statement];
  const bool outcome = test.as_double() != 0;
  seen.streak = std::exchange(seen.last, outcome) == outcome ? seen.streak + 1 : 1;
  if (seen.streak >= kStreakToDoubt && !seen.is_doubted)
    seen.is_doubted = waits_on_a_counter(statement);
  return seen.is_doubted.value_or(false);
}

bool SketchHost::supervises(const python::Value& callee) const {
  if (!callee.is_object() || claims(callee) || is_users_function(callee)) return false;
  if (const auto* cls = callee.as<python::Type>()) {
    return cls->module != "__main__" && !callee.same(&cls->owner().type<python::Super>());
  }
  // These look at the frame that calls them.
  const auto* native = callee.as<python::NativeFunction>();
  if (native != nullptr && native->owner != nullptr && native->owner->module == "builtins")
    return false;
  if (native != nullptr)
    return !is_one_of(native->spec.name, {"globals", "locals", "vars", "dir", "__build_class__"});
  return callee.object()->type().module != "__main__";
}

python::Value SketchHost::opaque(python::Vm& vm, std::string_view label) const {
  const auto value = vm.make_as<python::Instance>(*opaque_class_);
  value->ensure_attributes().set_name("_label", vm.str(std::string(label)));
  return value;
}

python::Value SketchHost::named(python::Vm& vm, std::string_view name,
                                std::vector<std::string>& list) {
  python::Value& value = by_name_[std::string(name)];
  if (value.empty()) {
    value = opaque(vm, name);
    list.emplace_back(name);
  }
  return value;
}

python::Value SketchHost::undefined_name(python::Vm& vm, std::string_view name) {
  return named(vm, name, names_);
}

python::Value SketchHost::missing_module(python::Vm& vm, std::string_view name) {
  return named(vm, name, modules_);
}

python::Value SketchHost::failed_expression(python::Vm& vm, const python::Place& place,
                                            const python::Value& /*exception*/) {
  if (place.file->id == 0) add_once(failed_lines_, cat(place.line()));
  return opaque(vm, place.node->is(NodeKind::kAttribute) ? cat("?.", place.node->text) : "?");
}

}  // namespace graphloop::advice
