// Finds, compiles and runs modules, and keeps the sources of a run.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded.h"
#include "python/compiler/scopes.h"
#include "python/object/function.h"
#include "python/vm/finder.h"

namespace graphloop::python {

class Importer {
 public:
  explicit Importer(Vm& vm);

  void add(const ModuleSpec& spec) { native_.push_back(&spec); }
  void add(std::span<const EmbeddedFile> library) { libraries_.push_back(library); }

  Dict& modules() const { return *modules_; }
  Module& builtins() const { return *builtins_; }
  Module& main() const { return *main_; }
  const std::vector<const SourceFile*>& sources() const { return user_sources_; }

  Finder& finder();

  // A function that runs `text` in the module's globals. Raises SyntaxError. Unless it is the
  // user's, the text is a packed tree.
  Value compile(Module& module, std::string path, std::string text, bool is_user);

  // These four may tail-call. A name may have leading dots. The result is the module that the name
  // ends with if `innermost`, else the one that it starts with.
  Value import(std::string_view name, bool innermost, bool for_user);
  Value import_statement(std::string_view name, bool innermost);
  Value import_from(const Value& module, std::string_view name);
  Value import_all(const Value& module);

 private:
  class Loader;
  struct Source {
    std::string path;
    std::string text;
    bool is_user = false;
    bool is_package = false;
    const EmbeddedFile* embedded = nullptr;  // If it is set, `text` has yet to be read from it.
  };
  struct Compiled {
    std::unique_ptr<SourceFile> file;
    std::unique_ptr<ScopeTable> scopes;
  };

  Ref<Module> new_module(std::string_view name);
  const ModuleSpec* find_native(std::string_view name) const;
  const EmbeddedFile* find_embedded(std::string_view name) const;
  std::vector<std::string> search_path();
  std::optional<Source> find_source(std::string_view name, bool for_user);
  std::unique_ptr<SourceFile> parse_users(std::string path, std::string text) const;
  Value stand_in(std::string_view name) const;

  Vm& vm_;
  std::vector<const ModuleSpec*> native_;
  std::vector<std::span<const EmbeddedFile>> libraries_;
  std::deque<Compiled> compiled_;
  std::vector<const SourceFile*> user_sources_;
  std::optional<Finder> finder_;
  Charge charge_;
  Ref<Dict> modules_;
  Ref<Module> builtins_;
  Ref<Module> main_;
};

}  // namespace graphloop::python
