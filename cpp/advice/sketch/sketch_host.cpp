// The host's hooks, and the native functions that its Python calls.
#include "advice/sketch/sketch_host.h"

#include <algorithm>

#include "advice/rules/rules.h"
#include "advice/sketch/functions.h"
#include "modules/tensorflow/builder.h"
#include "modules/tensorflow/objects.h"
#include "modules/tensorflow/runtime.h"
#include "python/python.h"

namespace graphloop::advice {
namespace {

/// A loop runs freely for so many turns, or until it has given the handler so much to do, over all
/// its entries. After that each entry gets fewer and fewer, so that nested loops do not multiply.
struct Allowance {
  int64_t turns;
  int64_t handled;
};
constexpr Allowance kForBuilding = {1200, 20'000};
/// One that runs graphs has shown what it does much sooner.
constexpr Allowance kForRunning = {64, 4000};
/// One that has nothing to do with TensorFlow only prepares values.
constexpr Allowance kForOthers = {20'000, 300};
/// Enough for both branches on a counter to be tried, and then for a rule to warn.
constexpr int64_t kFewestRunningTurns = 20;
/// After so much work for the handler, it is asked whether to enter the functions of other files.
constexpr int64_t kHandledBeforeThrift = 1500;
constexpr size_t kMostListed = 12;

std::string abridged(std::span<const std::string> items) {
  const std::string first = join(items.first(std::min(items.size(), kMostListed)), ", ");
  return items.size() > kMostListed ? cat(first, " and ", items.size() - kMostListed, " more")
                                    : first;
}

int64_t activity_of(python::Vm& vm) {
  const modules::Runtime& runtime = modules::Runtime::of(vm);
  return runtime.session_runs + std::ssize(runtime.finished_traces());
}

int64_t nodes_of(python::Vm& vm) {
  const modules::GraphRecord* current = modules::Runtime::of(vm).current_graph();
  return current != nullptr ? current->graph().size() : 0;
}

/// The program's function that the value is or wraps as a method, or null.
const python::Function* users_function(const python::Value& value) {
  const auto* method = value.as<python::BoundMethod>();
  const auto* function = (method != nullptr ? method->function : value).as<python::Function>();
  return function != nullptr && function->file().is_user() ? function : nullptr;
}

bool is_library_call(const python::Value& callee) {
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

/// A native function that asks something about the text of a function of the program's.
template <bool (*kQuestion)(const SourceFile&, const Node&)>
python::Value sketch_ask(python::Vm& /*vm*/, const python::Args& args) {
  args.expect(1);
  const python::Function* function = users_function(args[0]);
  return python::Value::boolean(function != nullptr && function->node().is(NodeKind::kFunction) &&
                                kQuestion(function->file(), function->node()));
}

python::Value sketch_required(python::Vm& vm, const python::Args& args) {
  args.expect(1);
  const auto positional = vm.list();
  const auto keywords = vm.list();
  const python::Function* function = users_function(args[0]);
  NodeSpan parameters = function != nullptr ? Definition(function->node()).parameters : NodeSpan();
  if (args[0].is<python::BoundMethod>() && !parameters.empty()) parameters = parameters.subspan(1);
  for (const Node* parameter : parameters) {
    const python::ParameterKind kind = parameter->parameter_kind();
    if (default_of(*parameter) != nullptr) continue;
    if (kind <= python::ParameterKind::kPositional) positional->append(vm.str(parameter->text));
    if (kind == python::ParameterKind::kKeywordOnly) keywords->append(vm.str(parameter->text));
  }
  return vm.tuple({positional, keywords});
}

python::Value sketch_may_bind(python::Vm& vm, const python::Args& args) {
  args.expect(2);
  return python::Value::boolean(
      may_bind(args.self<python::Function>().file(), python::to_text(vm, args[1])));
}

python::Value sketch_is_set_later(python::Vm& vm, const python::Args& args) {
  args.expect(1);
  const std::vector<Place> stack = vm.stack();
  return python::Value::boolean(!stack.empty() &&
                                is_set_later(*stack.back().file, python::to_text(vm, args[0])));
}

python::Value sketch_is_decorating(python::Vm& vm, const python::Args& /*args*/) {
  const std::vector<Place> stack = vm.stack();
  const Node* node = stack.empty() ? nullptr : stack.back().node;
  return python::Value::boolean(
      node != nullptr && (Definition::matches(*node) ||
                          (node->parent->is_statement() && Definition::matches(*node->parent))));
}

python::Value sketch_unknown(python::Vm& vm, const python::Args& args) {
  args.expect(1);
  const std::string& kind = python::to_text(vm, args[0]);
  using enum modules::Unknown;
  return modules::Builder(vm, {}).unknown(DType::kFloat32, kind == "data"    ? kData
                                                           : kind == "model" ? kModel
                                                                             : kOps);
}

python::Value sketch_take_roles(python::Vm& vm, const python::Args& /*args*/) {
  const Roles roles = vm.state<SketchHost>().take_roles();
  const auto has = [&](Roles some) { return python::Value::boolean((roles & some) != 0); };
  return vm.tuple({has(kOpensSession | kMakesGraph | kResetsGraph | kMakesVariable | kExports),
                   has(kTraces | kDifferentiates | kInitializes | kUpdates)});
}

python::Value sketch_defined(python::Vm& vm, const python::Args& /*args*/) {
  return vm.list(vm.state<SketchHost>().defined());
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

python::Value sketch_effort(python::Vm& vm, const python::Args& /*args*/) {
  const auto integer = python::Value::integer;
  return vm.tuple(
      {integer(vm.state<SketchHost>().handled()), integer(activity_of(vm)), integer(nodes_of(vm))});
}

python::Value sketch_next_uncalled(python::Vm& vm, const python::Args& /*args*/) {
  return vm.state<SketchHost>().next_uncalled();
}

python::Value sketch_is_users(python::Vm& /*vm*/, const python::Args& args) {
  args.expect(1);
  return python::Value::boolean(users_function(args[0]) != nullptr);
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
    {"install", sketch_install},
    {"note_run", sketch_note_run},
    {"activity", sketch_activity},
    {"effort", sketch_effort},
    {"next_uncalled", sketch_next_uncalled},
    {"is_users", sketch_is_users},
    {"assume", sketch_assume},
    {"is_method", sketch_ask<takes_its_object>},
    {"is_test", sketch_ask<is_test>},
    {"is_traced", sketch_ask<is_decorated_to_trace>},
    {"has_one_return", sketch_ask<has_one_return>},
    {"required", sketch_required},
    {"may_bind", sketch_may_bind},
    {"is_set_later", sketch_is_set_later},
    {"unknown", sketch_unknown},
    {"take_roles", sketch_take_roles},
    {"defined", sketch_defined},
    {"is_decorating", sketch_is_decorating},
    {"is_missing_module", sketch_is_missing_module},
};

}  // namespace

const python::ModuleSpec kSketchingModule{.name = "_sketching", .functions = kSketchingFunctions};

void SketchHost::install(python::Vm& vm, const python::Value& handler, python::Type& opaque_class) {
  handler_ = handler;
  opaque_class_ = &opaque_class;
  modules::Runtime::of(vm).unknown_class = &opaque_class;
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
  while (next_defined_ < defined_.size()) {
    const python::Value& next = defined_[next_defined_++];
    if (entered_.insert(&next.get<python::Function>().node()).second) return next;
  }
  return python::Value::none();
}

bool SketchHost::turn_begins(python::Vm& vm, const python::LoopEvent& event) {
  const int64_t activity = activity_of(vm);
  has_run_ = activity > 0;
  const int64_t nodes = nodes_of(vm);
  Turns& turns = turns_[event.loop.node];
  if (event.turns > 0) {
    turns.runs_graphs |= activity != turns.activity;
    turns.builds |= nodes != turns.nodes;
    turns.handled += handled_ - turns.handled_before;
  }
  std::tie(turns.activity, turns.nodes, turns.handled_before) = std::tie(activity, nodes, handled_);
  // A comprehension that is cut gives a wrong list, which may be one of variables.
  if (event.loop.node->is(NodeKind::kCompFor) && event.turns < kForBuilding.turns &&
      turns.handled < kForBuilding.handled && !turns.runs_graphs)
    return true;
  const Allowance& free = turns.runs_graphs ? kForRunning
                          : turns.builds    ? kForBuilding
                                            : kForOthers;
  const int64_t overdrawn = std::max(turns.taken++ / free.turns, turns.handled / free.handled);
  if (overdrawn == 0 || event.turns < (overdrawn == 1 ? 4 : 1)) return true;
  if (turns.runs_graphs && turns.taken <= kFewestRunningTurns) return true;
  assume("A long loop takes only some of its turns.");
  return false;
}

void SketchHost::function_defined(python::Vm& /*vm*/, python::Function& function) {
  if (function.file().id == 0 && function.node().is(NodeKind::kFunction) &&
      definitions_.insert(&function.node()).second)
    defined_.emplace_back(&function);
}

void SketchHost::function_entered(python::Vm& /*vm*/, python::Function& function) {
  entered_.insert(&function.node());
}

bool SketchHost::claims(const python::Value& value) const {
  const auto* range = value.as<python::Range>();
  const bool is_ours = range != nullptr ? range->length > kForBuilding.turns
                                        : &value.object()->type() == opaque_class_;
  handled_ += is_ours ? 1 : 0;
  return is_ours;
}

bool SketchHost::explores_both(const python::Place& branch, const python::Value& test) {
  const auto* items = python::sequence_items(test);
  const auto* text = test.as<python::Str>();
  if (test.is_object() && items == nullptr && text == nullptr) return false;
  const bool outcome = items != nullptr  ? !items->empty()
                       : text != nullptr ? !text->text().empty()
                                         : test.is_number() && test.as_double() != 0;
  return branches_.explores_both(*profile_, branch, outcome, has_run_);
}

uint32_t SketchHost::probe(python::Vm& /*vm*/, const Place& place, const python::Value& /*value*/) {
  const Node& node = *place.node;
  const bool is_decorator = node.is_expression() && node.parent->is(NodeKind::kFunction);
  if (is_decorator || Call::matches(node)) {
    const auto [known, is_new] = roles_.try_emplace(&node);
    if (is_new)
      known->second =
          apis_.try_emplace(place.file, std::vector{place.file}).first->second.roles(node);
    seen_roles_ |= known->second;
  }
  return UINT32_MAX;
}

bool SketchHost::defers(python::Vm& vm, python::Module& package, const python::Value& body) {
  package.set("__body__", body);
  package.set("__getattr__", vm.make<python::BoundMethod>(
                                 python::get_attr(vm, handler_, "package_member"), &package));
  return true;
}

bool SketchHost::supervises(const python::Value& callee) const {
  if (const python::Function* function = users_function(callee))
    return handled_ > kHandledBeforeThrift && function->file().id != 0;
  const bool is_librarys = callee.is_object() && !claims(callee) && is_library_call(callee);
  handled_ += is_librarys ? 1 : 0;
  return is_librarys;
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
