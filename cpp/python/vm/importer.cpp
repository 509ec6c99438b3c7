// The `import` statement, in all its forms.
#include "python/vm/importer.h"

#include <algorithm>

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/syntax/packed.h"
#include "python/vm/causes.h"
#include "python/vm/interpreter.h"

namespace graphloop::python {
namespace {

// A source's tree and scopes take about this many times its size.
constexpr int64_t kBytesPerSourceByte = 40;

[[noreturn]] void raise_syntax_error(Vm& vm, const SourceFile& file, const SyntaxFault& fault) {
  const Ref<Exception> error =
      make_exception(*vm.exception_class(fault.type), {vm.str(fault.message)});
  error->ensure_attributes().set_name("lineno", Value::integer(fault.line));
  error->ensure_attributes().set_name("filename", vm.str(file.path));
  error->stated_cause = fault.cause;
  if (fault.cause == Cause::kLimit) error->setting = Setting::kNesting;
  if (file.is_user()) {
    error->bad_syntax = {static_cast<uint32_t>(file.id), static_cast<uint32_t>(fault.line),
                         fault.begin, fault.end};
  }
  throw Raised{error};
}

[[noreturn]] void raise_import_error(Vm& vm, std::string_view type, std::string message,
                                     std::string_view module, std::string hint) {
  const Ref<Exception> error =
      make_exception(*vm.exception_class(type), {vm.str(std::move(message))});
  error->ensure_attributes().set_name("name", &vm.intern(module));
  error->hint = std::move(hint);
  const Value* package = vm.modules().find_name(module.substr(0, module.find('.')));
  if (package != nullptr && is_library_module(vm, *package))
    error->stated_cause = Cause::kUnsupported;
  throw Raised{error};
}

Value builtin_import(Vm& vm, const Args& args) {
  const auto [name, globals, locals, from, level] =
      args.bind({"name", "globals", "locals", "fromlist", "level"}, 1);
  return vm.importer().import_statement(to_text(vm, name), from.given() && truth(vm, from));
}

constexpr FunctionSpec kImportBuiltins[] = {{"__import__", builtin_import}};

}  // namespace

// Imports each prefix of a dotted name in turn.
class Importer::Loader final : public Task {
 public:
  Loader(Importer& importer, std::string name, bool innermost, bool for_user)
      : importer_(importer), name_(std::move(name)), innermost_(innermost), for_user_(for_user) {}

  Value resume(Vm& vm, const Value& /*result*/) override {
    while (done_ < name_.size()) {
      const std::string_view prefix = current();
      Value module;
      if (const Value* known = vm.modules().find_name(prefix)) {
        module = *known;
      } else if (const ModuleSpec* spec = importer_.find_native(prefix)) {
        module = make_native(vm, *spec);
      } else if (auto source = importer_.find_source(prefix, for_user_)) {
        return run(vm, std::move(*source));
      } else {
        module = substitute(vm);
      }
      if (std::exchange(loading_, false) && parent_.is<Module>())
        parent_.get<Module>().set(last_part(), module);
      if (done_ == 0) outermost_ = module;
      parent_ = std::move(module);
      done_ = prefix.size() + 1;
    }
    return innermost_ ? parent_ : outermost_;
  }

  Value fail(Vm& vm, const Value& exception) override {
    vm.modules().remove(&vm.intern(current()));
    throw Raised{exception};
  }

 private:
  std::string_view current() const {
    return std::string_view(name_).substr(0, name_.find('.', done_));
  }
  std::string_view last_part() const { return current().substr(done_); }

  Value make_native(Vm& vm, const ModuleSpec& spec) {
    const Ref<Module> module = importer_.new_module(spec.name);
    module->define(spec.functions);
    for (const TypeSpec* type : spec.types) module->set(vm.type(*type).name, &vm.type(*type));
    if (spec.initialize != nullptr) spec.initialize(vm, *module);
    vm.modules().set_name(spec.name, module);
    loading_ = true;
    return module;
  }

  Value run(Vm& vm, Source source) {
    const std::string_view name = current();
    const Ref<Module> module = importer_.new_module(name);
    const std::string_view package =
        source.is_package ? name : name.substr(0, std::max<size_t>(done_, 1) - 1);
    module->set("__package__", vm.str(std::string(package)));
    const Value body =
        importer_.compile(*module, std::move(source.path), std::move(source.text), source.is_user);
    vm.modules().set_name(name, module);
    loading_ = true;
    return vm.call_and_resume(body, {});
  }

  // With no file, a submodule may be its parent's attribute; or a host may stand something in.
  Value substitute(Vm& vm) const {
    if (done_ > 0) {
      if (Value member = find_attr(vm, parent_, last_part()); !member.empty()) return member;
    }
    for (Host* host : vm.interpreter().hosts()) {
      if (Value stand_in = for_user_ ? host->missing_module(vm, current()) : Value();
          !stand_in.empty()) {
        return stand_in;
      }
    }
    raise_import_error(vm, "ModuleNotFoundError", cat("No module named '", current(), "'"),
                       current(), "");
  }

  Importer& importer_;
  std::string name_;
  bool innermost_;
  bool for_user_;
  size_t done_ = 0;  // Where the next part of the name starts.
  bool loading_ = false;
  Value outermost_;
  Value parent_;
};

Importer::Importer(Vm& vm)
    : vm_(vm),
      charge_(vm.budget(), Use::kObjects),
      modules_(vm.dict()),
      builtins_(new_module("builtins")),
      main_(new_module("__main__")) {
  modules_->set_name("builtins", builtins_);
  modules_->set_name("__main__", main_);
  builtins_->define(kImportBuiltins);
}

Ref<Module> Importer::new_module(std::string_view name) {
  Ref<Module> module = vm_.make<Module>(std::string(name));
  module->set("__name__", vm_.str(std::string(name)));
  module->set("__package__", Value::none());
  return module;
}

Value Importer::compile(Module& module, std::string path, std::string text, bool is_user) {
  charge_.grow(static_cast<int64_t>(text.size()) * kBytesPerSourceByte);
  Compiled& compiled = compiled_.emplace_back(
      Compiled{is_user ? parse(std::move(path), std::move(text), vm_.options().nesting_limit)
                       : unpack(std::move(path), text),
               nullptr});
  SourceFile& file = *compiled.file;
  if (is_user) {
    file.id = static_cast<int>(user_sources_.size());
    user_sources_.push_back(&file);
  }
  if (file.root == nullptr) raise_syntax_error(vm_, file, file.fault);
  try {
    compiled.scopes = std::make_unique<ScopeTable>(file);
  } catch (const SyntaxFault& fault) {
    raise_syntax_error(vm_, file, fault);
  }
  if (module.attributes()->find_name("__file__") == nullptr) {
    module.set("__doc__", docstring_of(vm_, *file.root));
    module.set("__file__", vm_.str(file.path));
  }
  return vm_.make<Function>(compiled.scopes->module(), module.attributes());
}

const ModuleSpec* Importer::find_native(std::string_view name) const {
  const auto found = std::find_if(native_.begin(), native_.end(),
                                  [&](const ModuleSpec* spec) { return spec->name == name; });
  return found != native_.end() ? *found : nullptr;
}

std::optional<Importer::Source> Importer::find_source(std::string_view name, bool for_user) const {
  std::string stem(name);
  std::replace(stem.begin(), stem.end(), '.', '/');
  const std::string paths[] = {stem + "/__init__.py", stem + ".py"};
  for (const std::string& path : paths) {
    // A script named after a library that it imports means the library.
    if (!for_user ||
        (!user_sources_.empty() && ("/" + user_sources_[0]->path).ends_with("/" + path)))
      continue;
    if (auto text = vm_.files().read(path))
      return Source{path, std::move(*text), true, &path == paths};
  }
  for (const std::string& path : paths) {
    for (const std::span<const EmbeddedFile> library : libraries_) {
      for (const EmbeddedFile& file : library) {
        if (file.path == path) return Source{path, std::string(file.text), false, &path == paths};
      }
    }
  }
  // A folder of the user's is a package even with no `__init__.py`.
  if (for_user && vm_.files().is_folder(stem))
    return Source{paths[0], pack(*parse("", "")->root), false, true};
  return std::nullopt;
}

std::string Importer::absolute(std::string_view name) const {
  const size_t dots = std::min(name.find_first_not_of('.'), name.size());
  if (dots == 0) return std::string(name);
  const Frame* frame = vm_.interpreter().code_frame();
  const Value* declared = frame != nullptr ? frame->globals->find_name("__package__") : nullptr;
  std::string package =
      declared != nullptr && declared->is<Str>() ? declared->get<Str>().text() : "";
  if (package.empty())
    throw Error("ImportError", "attempted relative import with no known parent package");
  for (size_t up = 1; up < dots; ++up) {
    const size_t last = package.rfind('.');
    if (last == std::string::npos)
      throw Error("ImportError", "attempted relative import beyond top-level package");
    package.resize(last);
  }
  return dots == name.size() ? package : cat(package, ".", name.substr(dots));
}

Value Importer::import(std::string_view name, bool innermost, bool for_user) {
  if (name.empty()) throw Error("ValueError", "Empty module name");
  if (const Value* known = modules_->find_name(name)) {
    if (!innermost) known = modules_->find_name(name.substr(0, name.find('.')));
    if (known != nullptr) return *known;
  }
  return vm_.interpreter().request(
      {.kind = Request::Kind::kTask,
       .topic = &vm_.intern(name),
       .task = std::make_unique<Loader>(*this, std::string(name), innermost, for_user)});
}

Value Importer::import_statement(std::string_view name, bool innermost) {
  return import(absolute(name), innermost, vm_.interpreter().is_in_user_code());
}

Value Importer::import_from(const Value& module, std::string_view name) {
  if (Value member = find_attr(vm_, module, name); !member.empty()) return member;
  const Value own_name = find_attr(vm_, module, "__name__");
  const std::string parent = module.is<Module>()  ? module.get<Module>().name
                             : own_name.is<Str>() ? own_name.get<Str>().text()
                                                  : type_name(vm_, module);
  const std::string submodule = cat(parent, ".", name);
  const bool for_user = vm_.interpreter().is_in_user_code();
  if (modules_->find_name(submodule) != nullptr || find_native(submodule) != nullptr ||
      find_source(submodule, for_user)) {
    return import(submodule, true, for_user);
  }
  raise_import_error(vm_, "ImportError", cat("cannot import name '", name, "' from '", parent, "'"),
                     parent, did_you_mean(name, attribute_names(vm_, module)));
}

Value Importer::import_all(const Value& module) {
  if (!module.is<Module>()) return Value::none();
  return vm_.tail_call("_core", "import_all", {module, vm_.interpreter().code_frame()->globals});
}

Value import_module(Vm& vm, std::string_view name) {
  return settle(vm, vm.importer().import(name, true, false));
}

}  // namespace graphloop::python
