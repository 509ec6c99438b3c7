// One run of a Python program: its objects, classes and modules, and the machine that steps it.
//
//   Vm vm(budget, files, options);
//   vm.add_module(kMyModule);
//   vm.start_main("main.py", source);
//   while (vm.step(Deadline::after(0.01)) != Status::kDone) {}
//   if (vm.failure()) ...
#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/budget.h"
#include "base/deadline.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/origin.h"
#include "python/object/builtin_types.h"
#include "python/object/dict.h"
#include "python/object/exception.h"
#include "python/object/heap.h"
#include "python/object/native.h"
#include "python/syntax/nesting.h"

namespace graphloop::python {

class Attribution;
class Host;
class Importer;
class Interpreter;
class Task;
class Trees;

enum class Stream : uint8_t { kStdout, kStderr };

struct VmOptions {
  // Receives what the program prints, and may throw LimitError. Unset, the output is dropped.
  std::function<void(Stream stream, std::string_view text)> write;
  std::vector<std::string> arguments;  // `sys.argv[1:]`
  // The main file's path from the top of the project, and its `imported_names`.
  std::string program;
  std::vector<std::string> imports;
  // Whether a top-level module that is neither native nor embedded is a library's all the same.
  bool (*is_installed)(std::string_view name) = nullptr;
  std::shared_ptr<Trees> trees;  // Parses the user's sources, if it is set.
  // Whether `time` and unseeded random numbers must be the same in every run.
  bool virtual_clock = false;
  int recursion_limit = 1000;
  int nesting_limit = kDefaultNesting;      // At most `kMaxNesting`.
  int64_t integer_bits = int64_t{1} << 20;  // An int that fits 64 bits is never refused.
};

// How a run ended badly: an uncaught exception, bad syntax, or a limit.
struct Failure {
  std::string type;  // The class's bare name, or "LimitError".
  std::string message;
  std::string hint;   // The end of `message`, if it suggests a near name.
  std::string limit;  // The name of the limit, for a LimitError.
  Cause cause = Cause::kProgram;
  Setting setting = Setting::kNone;
  // The user frames, outermost first. For bad syntax, the last is the fault's own range.
  std::vector<Location> locations;
  std::vector<Place> places;  // The same frames, but for that last one.
  Value exception;            // Empty for a limit.
};

class Vm {
 public:
  Vm(Budget& budget, Files& files, VmOptions options = {});
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  ~Vm();

  // ---- Setting up. Specs, libraries and hosts must outlive the run. ----

  // `import` looks for a native module, then one of the user's (finder.h), then an embedded one.
  // Embedded code never gets the user's.
  void add_module(const ModuleSpec& spec);
  void add_library(std::span<const EmbeddedFile> library);
  void add_host(Host& host);

  // ---- Running. One `start_*` at a time; another may follow once `step` has given kDone. ----

  // Runs `source` as `__main__`. A later call runs more source in the same globals.
  void start_main(std::string path, std::string source);
  void start_call(const Value& callable, std::vector<Value> args);
  // Never throws for what the program does. `SystemExit` with None or 0 is no failure.
  Status step(Deadline deadline);
  // Ends the run where it stands, with a LimitError. For the time limit, and for Stop.
  void abort(std::string limit, std::string message, Setting setting = Setting::kNone);

  const std::optional<Failure>& failure() const;
  // What `start_call`'s callable returned.
  const Value& result() const;
  Module& main_module() const;
  // The user's sources, by `Location::file`: the main one, then siblings as they were imported.
  const std::vector<const SourceFile*>& sources() const;

  // ---- Making values. All charge the budget. ----

  template <class T, class... Arguments>
  Ref<T> make(Arguments&&... arguments) {
    return heap_.make<T>(&type(T::kType), std::forward<Arguments>(arguments)...);
  }
  // As an instance of `cls`, which must be T's class or a subclass of it: else TypeError.
  template <class T, class... Arguments>
  Ref<T> make_as(Type& cls, Arguments&&... arguments) {
    check_layout(cls, T::kType);
    return heap_.make<T>(&cls, std::forward<Arguments>(arguments)...);
  }
  Value str(std::string text);
  Value bytes(std::string data);
  Value tuple(std::vector<Value> items);
  Ref<List> list(std::vector<Value> items = {});
  Ref<Dict> dict();
  // The one Str of this text, which lives as long as the run.
  Str& intern(std::string_view text);
  const Value& ellipsis() const { return ellipsis_; }
  const Value& not_implemented() const { return not_implemented_; }

  // ---- Classes, modules and state. ----

  // The class that a spec describes, made on first use.
  Type& type(const TypeSpec& spec) { return *static_cast<Type*>(lookup(&spec, make_type)); }
  template <class T>
  Type& type() {
    return type(T::kType);
  }

  // The run's one T, for a native module's state: made on first use, from `Vm&` if it can be.
  // It may hold Values. It is destroyed after all objects are, and must not follow its references.
  template <class T>
  T& state() {
    return *static_cast<T*>(
        lookup(static_cast<const void*>(&kStateKey<T>), [](Vm& vm, const void*) -> void* {
          if constexpr (std::is_constructible_v<T, Vm&>) {
            return vm.keep(new T(vm), [](void* state) { delete static_cast<T*>(state); });
          } else {
            return vm.keep(new T(), [](void* state) { delete static_cast<T*>(state); });
          }
        }));
  }

  // The class that `Error(name, ...)` raises, or null. An unknown name raises a RuntimeError.
  Type* exception_class(std::string_view name) const;
  void register_exception(std::string name, Type& cls);
  // Makes and registers a class; `name` may have its module in front: "numpy.AxisError".
  Type& define_exception(std::string_view name, std::string_view base);

  Module& builtins() const;
  Dict& modules() const;  // `sys.modules`

  // ---- For a native function or a Task to return. ----

  // The callable's result, or its exception, becomes the native function's.
  Value tail_call(const Value& callable, std::initializer_list<Value> args);
  Value tail_call(const Value& callable, const Args& args);
  // The same for a function of a module, which is imported if need be.
  Value tail_call(std::string_view module, std::string_view function, const Args& args);
  Value tail_call(std::string_view module, std::string_view function,
                  std::initializer_list<Value> args);
  Value start(std::unique_ptr<Task> task);
  // These three are for a Task only: see task.h.
  Value call_and_resume(const Value& callable, std::initializer_list<Value> args);
  Value call_and_resume(const Value& callable, const Args& args);
  Value pause();
  Value wait();
  // The end of the current slice.
  Deadline deadline() const;

  // ---- Looking at the running program. ----

  // The user frames and loop turns that led here, in constant time. See attribution.h.
  Origin origin();
  const Attribution& attribution() const;
  // The user frames, outermost first.
  std::vector<Place> stack() const;
  // A variable as the innermost user frame sees it (builtins aside), or an empty value.
  Value variable(std::string_view name) const;
  // That frame's own bound variables: its globals, if it is a module's.
  std::vector<std::pair<std::string, Value>> variables() const;
  // The exception that an `except` or `finally` is handling, or None: for `sys.exc_info`.
  Value handled_exception() const;

  // ---- The surroundings. ----

  Budget& budget() const { return heap_.budget(); }
  Files& files() const { return files_; }
  VmOptions& options() { return options_; }
  void write(Stream stream, std::string_view text) const;
  // A remark for the report, such as that plots are not drawn. Each text is kept once.
  void note(std::string text);
  const std::vector<std::string>& notes() const { return notes_; }

  // The core's own parts.
  Heap& heap() { return heap_; }
  Interpreter& interpreter() const { return *interpreter_; }
  Importer& importer() const { return *importer_; }

 private:
  using Factory = void* (*)(Vm & vm, const void* key);
  template <class T>
  static constexpr const T* kStateKey = nullptr;

  // Classes and states are both found by an address, through a small cache.
  void* lookup(const void* key, Factory factory) {
    const Known& known = recent_[cache_slot(key)];
    return known.key == key ? known.value : lookup_slowly(key, factory);
  }
  static size_t cache_slot(const void* key) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(key) * 2654435761U) >> 23;
  }
  void* lookup_slowly(const void* key, Factory factory);
  static void* make_type(Vm& vm, const void* spec);
  void* keep(void* state, void (*destroy)(void*));
  void check_layout(const Type& cls, const TypeSpec& layout);
  void make_root_types();

  struct Known {
    const void* key = nullptr;
    void* value = nullptr;
  };

  Heap heap_;
  Files& files_;
  VmOptions options_;
  std::array<Known, 512> recent_{};
  std::unordered_map<const void*, void*> known_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> states_;
  std::unordered_map<std::string_view, Ref<Str>> interned_;
  std::unordered_map<std::string, Type*> exception_classes_;
  std::vector<std::string> notes_;
  Value ellipsis_;
  Value not_implemented_;
  std::unique_ptr<Importer> importer_;
  std::unique_ptr<Interpreter> interpreter_;
};

}  // namespace graphloop::python
