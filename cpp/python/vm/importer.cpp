// The `import` statement, in all its forms.
#include "python/vm/importer.h"

#include <algorithm>

#include "python/object/dispatch.h"
#include "python/python.h"
#include "python/syntax/packed.h"
#include "python/syntax/trees.h"
#include "python/vm/causes.h"
#include "python/vm/interpreter.h"
#include "python/vm/packs.h"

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
  const bool is_our_gap = type == "ModuleNotFoundError" && is_lacking_standard_module(module);
  if (is_our_gap) message += ": it comes with Python, but graphloop does not support it";
  const Ref<Exception> error =
      make_exception(*vm.exception_class(type), {vm.str(std::move(message))});
  error->ensure_attributes().set_name("name", &vm.intern(module));
  error->hint = std::move(hint);
  const Value* package = vm.modules().find_name(module.substr(0, module.find('.')));
  if (is_our_gap || (package != nullptr && is_library_module(*package)))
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
        if (source->embedded != nullptr) {
          std::optional<std::string> tree = read_tree(*source->embedded);
          if (!tree) return vm.wait();
          source->text = std::move(*tree);
        }
        if (const Value body = prepare(vm, std::move(*source)); !body.empty())
          return vm.call_and_resume(body, {});
        continue;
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
    give_up(vm, exception);
    return resume(vm, {});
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

  // Makes the module, and gives what is left to run of it, if anything.
  Value prepare(Vm& vm, Source source) {
    const std::string_view name = current();
    const Ref<Module> module = importer_.new_module(name);
    const std::string_view package =
        source.is_package ? name : name.substr(0, std::max<size_t>(done_, 1) - 1);
    module->set("__package__", vm.str(std::string(package)));
    loading_ = true;
    is_users_ = source.is_user;
    Value body;
    try {
      body = importer_.compile(*module, std::move(source.path), std::move(source.text), is_users_);
    } catch (const Raised& raised) {
      give_up(vm, raised.exception);
      return {};
    }
    vm.modules().set_name(name, module);
    const auto defers = [&](Host* host) { return host->defers(vm, *module, body); };
    const bool may_wait = is_users_ && source.is_package;
    return may_wait && std::ranges::any_of(vm.interpreter().hosts(), defers) ? Value() : body;
  }

  void give_up(Vm& vm, const Value& exception) {
    vm.modules().remove(&vm.intern(current()));
    const Value stand_in = is_users_ ? importer_.stand_in(current()) : Value();
    if (stand_in.empty()) throw Raised{exception};
    vm.modules().set_name(current(), stand_in);
  }

  // With no file, a submodule may be its parent's attribute; or a host may stand something in.
  Value substitute(Vm& vm) const {
    if (done_ > 0) {
      if (Value member = find_attr(vm, parent_, last_part()); !member.empty()) return member;
    }
    if (Value stand_in = for_user_ ? importer_.stand_in(current()) : Value(); !stand_in.empty())
      return stand_in;
    raise_import_error(vm, "ModuleNotFoundError", cat("No module named '", current(), "'"),
                       current(), "");
  }

  Importer& importer_;
  std::string name_;
  bool innermost_;
  bool for_user_;
  size_t done_ = 0;  // Where the next part of the name starts.
  bool loading_ = false;
  bool is_users_ = false;  // Of the module that is being loaded.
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
  Compiled& compiled = compiled_.emplace_back(Compiled{
      is_user ? parse_users(std::move(path), std::move(text)) : unpack(std::move(path), text),
      nullptr});
  SourceFile& file = *compiled.file;
  if (is_user) {
    file.id = static_cast<int>(user_sources_.size());
    user_sources_.push_back(&file);
    if (file.id == 0 && !finder().package().empty())
      module.set("__package__", vm_.str(finder().package()));
    const Value* package = module.attributes()->find_name("__package__");
    if (package != nullptr && package->is<Str>()) file.package = package->get<Str>().text();
    if (&module != &main()) file.module = module.name;
  }
  if (file.root == nullptr) raise_syntax_error(vm_, file, file.fault);
  try {
    compiled.scopes = std::make_unique<ScopeTable>(file);
  } catch (const SyntaxFault& fault) {
    raise_syntax_error(vm_, file, fault);
  }
  if (module.attributes()->find_name("__file__") == nullptr) {
    module.set("__doc__", docstring_of(vm_, *file.root));
    module.set("__file__", vm_.str(is_user ? Files::absolute(file.path) : file.path));
  }
  return vm_.make<Function>(compiled.scopes->module(), module.attributes());
}

const ModuleSpec* Importer::find_native(std::string_view name) const {
  const auto found = std::find_if(native_.begin(), native_.end(),
                                  [&](const ModuleSpec* spec) { return spec->name == name; });
  return found != native_.end() ? *found : nullptr;
}

const EmbeddedFile* Importer::find_embedded(std::string_view name) const {
  std::string stem(name);
  std::ranges::replace(stem, '.', '/');
  for (const std::span<const EmbeddedFile> library : libraries_) {
    for (const EmbeddedFile& file : library) {
      if (file.path.starts_with(stem) &&
          is_one_of(file.path.substr(stem.size()), {".py", "/__init__.py"}))
        return &file;
    }
  }
  return nullptr;
}

Finder& Importer::finder() {
  if (!finder_) finder_.emplace(vm_.files(), vm_.options().program, vm_.options().imports);
  return *finder_;
}

std::vector<std::string> Importer::search_path() {
  const Value* sys = modules_->find_name("sys");
  const Value* path = sys != nullptr && sys->is<Module>()
                          ? sys->get<Module>().attributes()->find_name("path")
                          : nullptr;
  if (path == nullptr || !path->is<List>()) return {finder().start()};
  std::vector<std::string> folders;
  for (const Value& entry : path->get<List>().items) {
    if (entry.is<Str>()) folders.push_back(vm_.files().from_top(entry.get<Str>().text()));
  }
  return folders;
}

std::optional<Importer::Source> Importer::find_source(std::string_view name, bool for_user) {
  const auto is_installed = [&](std::string_view top) {
    const auto also = vm_.options().is_installed;
    return find_embedded(top) != nullptr || find_native(top) != nullptr ||
           (also != nullptr && also(top));
  };
  if (const auto found =
          for_user ? finder().find(name, search_path(), is_installed) : std::nullopt) {
    if (found->path.empty()) return Source{"", pack(*parse("", "")->root), false, true};
    return Source{found->path, vm_.files().read(Files::absolute(found->path)).value_or(""), true,
                  found->is_package};
  }
  const EmbeddedFile* file = find_embedded(name);
  if (file == nullptr) return std::nullopt;
  return Source{std::string(file->path), "", false, file->path.ends_with("/__init__.py"), file};
}

// A file that is run twice, as the program and as a module, needs nodes of its own each time.
std::unique_ptr<SourceFile> Importer::parse_users(std::string path, std::string text) const {
  const VmOptions& options = vm_.options();
  const bool is_again =
      std::ranges::find(user_sources_, path, &SourceFile::path) != user_sources_.end();
  if (!options.trees || is_again)
    return parse(std::move(path), std::move(text), options.nesting_limit);
  return options.trees->parse(std::move(path), std::move(text), options.nesting_limit);
}

Value Importer::stand_in(std::string_view name) const {
  for (Host* host : vm_.interpreter().hosts()) {
    if (Value value = host->missing_module(vm_, name); !value.empty()) return value;
  }
  return {};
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
  const bool for_user = vm_.interpreter().is_in_user_code();
  if (!name.starts_with('.')) return import(name, innermost, for_user);
  const Frame* frame = vm_.interpreter().code_frame();
  const Value* declared = frame != nullptr ? frame->globals->find_name("__package__") : nullptr;
  const std::string package =
      declared != nullptr && declared->is<Str>() ? declared->get<Str>().text() : "";
  if (const std::string whole = absolute_name(name, package); !whole.empty())
    return import(whole, innermost, for_user);
  if (Value unknown = stand_in(name); !unknown.empty()) return unknown;
  throw Error("ImportError", package.empty()
                                 ? "attempted relative import with no known parent package"
                                 : "attempted relative import beyond top-level package");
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
  if (!module.is<Module>() && find_attr(vm_, module, "__all__").empty()) return Value::none();
  return vm_.tail_call("_core", "import_all", {module, vm_.interpreter().code_frame()->globals});
}

Value import_module(Vm& vm, std::string_view name) {
  return settle(vm, vm.importer().import(name, true, false));
}

}  // namespace graphloop::python
