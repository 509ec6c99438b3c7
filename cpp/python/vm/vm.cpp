// Sets up a run, starts its code, and reports how that ended.
#include "python/vm/vm.h"

#include <algorithm>

#include "base/time_limit.h"
#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/vm/causes.h"
#include "python/vm/importer.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

// Empty if Python code that it needs raises: a report must not fail in its turn.
template <class Describe>
std::string or_nothing(const Describe& describe) {
  try {
    return describe();
  } catch (const Raised&) {
    return "";
  } catch (const Error&) {
    return "";
  }
}

std::string hint_for(Vm& vm, const Value& exception) {
  Exception& error = exception.get<Exception>();
  const Value* subject = error.ensure_attributes().find_name("obj");
  const Value* name = error.ensure_attributes().find_name("name");
  if (subject == nullptr || name == nullptr || !is_exception(vm, exception, "AttributeError"))
    return error.hint;
  std::vector<std::string> names;
  const Value listing = call(vm, get_attr(vm, &vm.builtins(), "dir"), {*subject});
  for (const Value& known : to_vector(vm, listing)) names.push_back(to_text(vm, known));
  return did_you_mean(to_text(vm, *name), names);
}

bool is_clean_exit(Vm& vm, const Value& exception) {
  if (!is_exception(vm, exception, "SystemExit")) return false;
  const std::vector<Value>& args = exception.get<Exception>().args->items;
  return args.empty() || args[0].is_none() || (args[0].is_int_or_bool() && args[0].as_int() == 0);
}

// The bottom frame. It turns an uncaught exception into the run's Failure.
class RootTask final : public Task {
 public:
  // `begin` returns a request.
  explicit RootTask(std::function<Value()> begin) : begin_(std::move(begin)) {}

  Value resume(Vm& vm, const Value& result) override {
    if (!exception_.empty()) return report(vm);
    if (!result.empty()) return result;
    try {
      return begin_();
    } catch (const Raised& raised) {
      return fail(vm, raised.exception);
    }
  }

  Value fail(Vm& vm, const Value& exception) override {
    exception_ = exception;
    return is_clean_exit(vm, exception) ? Value::none() : report(vm);
  }

 private:
  Value report(Vm& vm) const {
    const Exception& error = exception_.get<Exception>();
    Failure failure{.type = error.type().name,
                    .cause = cause_of(vm, exception_),
                    .setting = error.setting,
                    .exception = exception_};
    failure.message = or_nothing([&] { return to_str(vm, exception_); });
    failure.hint = or_nothing([&] { return hint_for(vm, exception_); });
    failure.message += failure.hint;
    failure.places.assign(error.traceback.rbegin(), error.traceback.rend());
    for (const Place& place : failure.places) failure.locations.push_back(place.location());
    if (error.bad_syntax.line != 0) failure.locations.push_back(error.bad_syntax);
    vm.interpreter().failure = std::move(failure);
    return Value::none();
  }

  std::function<Value()> begin_;
  Value exception_;
};

// Calls a module's function, once the module is imported.
class LateCallTask final : public Task {
 public:
  LateCallTask(std::string_view module, std::string_view function, const Args& args)
      : module_(module),
        function_(function),
        args_(args.values().begin(), args.values().end()),
        keywords_(const_cast<Tuple*>(args.names())) {}

  Value resume(Vm& vm, const Value& /*result*/) override {
    const Value function = get_attr(vm, import_module(vm, module_), function_);
    return vm.tail_call(function, Args(args_, keywords_.get()));
  }

 private:
  std::string module_;
  std::string function_;
  std::vector<Value> args_;
  Ref<Tuple> keywords_;
};

Request call_request(const Value& callable, const Args& args, Request::Purpose purpose) {
  return {.purpose = purpose,
          .target = callable,
          .args = {args.values().begin(), args.values().end()},
          .keywords = const_cast<Tuple*>(args.names())};
}

void set_dotted_name(Type& type, std::string_view name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return;
  type.module = name.substr(0, dot);
  type.qualified_name = type.name = name.substr(dot + 1);
}

}  // namespace

Vm::Vm(Budget& budget, Files& files, VmOptions options)
    : heap_(budget),
      files_(files),
      options_(std::move(options)),
      interpreter_(std::make_unique<Interpreter>(*this)) {
  make_root_types();
  ellipsis_ = heap_.make<Instance>(&type(kEllipsisType));
  not_implemented_ = heap_.make<Instance>(&type(kNotImplementedType));
  importer_ = std::make_unique<Importer>(*this);
  install_classes(*this);
  install_exceptions(*this);
  install_frame_builtins(*this);
  install_library(*this);
}

// Tasks may still use objects as they end, and objects their modules' states.
Vm::~Vm() {
  interpreter_.reset();
  heap_.destroy_objects();
  while (!states_.empty()) states_.pop_back();
}

// Each of `object` and `type` needs the other.
void Vm::make_root_types() {
  const Ref<Type> object =
      heap_.make<Type>(nullptr, *this, "object", std::vector<Type*>(), &kObjectType);
  const Ref<Type> type =
      heap_.make<Type>(nullptr, *this, "type", std::vector{object.get()}, &Type::kType);
  for (Type* root : {object.get(), type.get()}) {
    Heap::set_type(*root, *type);
    known_[&root->native_spec()] = root;
  }
  object->define_from_spec();
  type->define_from_spec();
}

void* Vm::make_type(Vm& vm, const void* key) {
  const auto& spec = *static_cast<const TypeSpec*>(key);
  std::vector<Type*> bases{&vm.type(spec.base != nullptr ? *spec.base : kObjectType)};
  if (spec.second_base != nullptr) bases.push_back(&vm.type(*spec.second_base));
  const Ref<Type> type =
      vm.heap_.make<Type>(&vm.type<Type>(), vm, std::string(spec.name), std::move(bases), &spec);
  set_dotted_name(*type, spec.name);
  vm.known_[key] = type.get();  // Defining its methods makes objects, perhaps of this very class.
  type->define_from_spec();
  return type.get();
}

void* Vm::lookup_slowly(const void* key, Factory factory) {
  const auto found = known_.find(key);
  void* value = found != known_.end() ? found->second : factory(*this, key);
  known_[key] = value;
  recent_[cache_slot(key)] = {key, value};
  return value;
}

void* Vm::keep(void* state, void (*destroy)(void*)) {
  return states_.emplace_back(state, destroy).get();
}

void Vm::check_layout(const Type& cls, const TypeSpec& layout) {
  const auto extends = [&](const TypeSpec& spec) { return cls.is_subtype_of(type(spec)); };
  // A few layouts are not those of a class of their own.
  const bool fits = &layout == &Boxed::kType      ? extends(kIntType) || extends(kFloatType)
                    : &layout == &Instance::kType ? &cls.native_spec() == &kObjectType
                    : &layout == &Set::kType      ? extends(layout) || extends(kFrozenSetType)
                    : layout.base == &kIntType    ? extends(kIntType)
                                                  : extends(layout);
  if (!fits) throw Error("TypeError", cat(cls.name, " is not a subtype of ", layout.name));
}

void Vm::add_module(const ModuleSpec& spec) { importer_->add(spec); }
void Vm::add_library(std::span<const EmbeddedFile> library) { importer_->add(library); }
void Vm::add_host(Host& host) { interpreter_->add_host(host); }

void Vm::start_main(std::string path, std::string source) {
  interpreter_->start(
      std::make_unique<RootTask>([this, path = std::move(path), source = std::move(source)] {
        return call_and_resume(importer_->compile(main_module(), path, source, true), {});
      }));
}

void Vm::start_call(const Value& callable, std::vector<Value> args) {
  interpreter_->start(std::make_unique<RootTask>(
      [this, callable, args = std::move(args)] { return call_and_resume(callable, Args(args)); }));
}

Status Vm::step(Deadline deadline) { return interpreter_->step(deadline); }
void Vm::abort(std::string limit, std::string message, Setting setting) {
  interpreter_->abort(std::move(limit), std::move(message), setting);
}

const std::optional<Failure>& Vm::failure() const { return interpreter_->failure; }
const Value& Vm::result() const { return interpreter_->result; }
Module& Vm::main_module() const { return importer_->main(); }
Module& Vm::builtins() const { return importer_->builtins(); }
Dict& Vm::modules() const { return importer_->modules(); }
const std::vector<const SourceFile*>& Vm::sources() const { return importer_->sources(); }

Value Vm::str(std::string text) {
  spend(std::ssize(text));
  return make<Str>(std::move(text));
}
Value Vm::bytes(std::string data) {
  spend(std::ssize(data));
  return make<Bytes>(std::move(data));
}
Value Vm::tuple(std::vector<Value> items) { return make<Tuple>(std::move(items)); }
Ref<Dict> Vm::dict() { return make<Dict>(); }

Ref<List> Vm::list(std::vector<Value> items) {
  spend(std::ssize(items));
  Ref<List> list = make<List>();
  list->items = std::move(items);
  list->reserve(list->items.size());
  return list;
}

Str& Vm::intern(std::string_view text) {
  if (const auto found = interned_.find(text); found != interned_.end()) return *found->second;
  const Ref<Str> fresh = make<Str>(std::string(text));
  return *interned_.try_emplace(fresh->text(), fresh).first->second;
}

Type* Vm::exception_class(std::string_view name) const {
  const auto found = exception_classes_.find(std::string(name));
  return found != exception_classes_.end() ? found->second : nullptr;
}

void Vm::register_exception(std::string name, Type& cls) {
  exception_classes_[std::move(name)] = &cls;
}

Type& Vm::define_exception(std::string_view name, std::string_view base) {
  const Ref<Type> cls =
      make<Type>(*this, std::string(name), std::vector{exception_class(base)}, nullptr);
  set_dotted_name(*cls, name);
  register_exception(cls->name, *cls);
  return *cls;
}

Value Vm::tail_call(const Value& callable, const Args& args) {
  return interpreter_->request(call_request(callable, args, Request::Purpose::kResult));
}

Value Vm::tail_call(const Value& callable, std::initializer_list<Value> args) {
  return tail_call(callable, Args({args.begin(), args.size()}));
}

Value Vm::tail_call(std::string_view module, std::string_view function, const Args& args) {
  const Value* loaded = modules().find_name(module);
  if (loaded != nullptr && loaded->is<Module>()) {
    if (const Value* found = loaded->object()->attributes()->find_name(function)) {
      Request request = call_request(*found, args, Request::Purpose::kResult);
      request.topic = &intern(function);
      return interpreter_->request(std::move(request));
    }
  }
  return interpreter_->request({.kind = Request::Kind::kTask,
                                .topic = &intern(function),
                                .args = {args.values().begin(), args.values().end()},
                                .task = std::make_unique<LateCallTask>(module, function, args)});
}

Value Vm::tail_call(std::string_view module, std::string_view function,
                    std::initializer_list<Value> args) {
  return tail_call(module, function, Args({args.begin(), args.size()}));
}

Value Vm::start(std::unique_ptr<Task> task) {
  return interpreter_->request({.kind = Request::Kind::kTask, .task = std::move(task)});
}

Value Vm::call_and_resume(const Value& callable, const Args& args) {
  return interpreter_->request(call_request(callable, args, Request::Purpose::kInput));
}

Value Vm::call_and_resume(const Value& callable, std::initializer_list<Value> args) {
  return call_and_resume(callable, Args({args.begin(), args.size()}));
}

Value Vm::pause() {
  return interpreter_->request(
      {.kind = Request::Kind::kPause, .purpose = Request::Purpose::kInput});
}

Value Vm::wait() {
  return interpreter_->request({.kind = Request::Kind::kWait, .purpose = Request::Purpose::kInput});
}

Deadline Vm::deadline() const { return interpreter_->deadline(); }
Origin Vm::origin() { return interpreter_->origin(); }
const Attribution& Vm::attribution() const { return interpreter_->attribution(); }
std::vector<Place> Vm::stack() const { return interpreter_->stack(); }
Value Vm::handled_exception() const { return interpreter_->handled_exception(); }

std::vector<std::pair<std::string, Value>> Vm::variables() const {
  const Frame* frame = interpreter_->user_frame();
  return frame != nullptr ? variables_of(*frame) : std::vector<std::pair<std::string, Value>>();
}

void Vm::write(Stream stream, std::string_view text) const {
  if (options_.write) options_.write(stream, text);
}

void Vm::note(std::string text) {
  if (std::find(notes_.begin(), notes_.end(), text) == notes_.end())
    notes_.push_back(std::move(text));
}

}  // namespace graphloop::python
