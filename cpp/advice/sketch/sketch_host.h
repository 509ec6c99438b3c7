// The sketch's place in the VM: it supplies opaque values, hands them and library calls to the
// Python in modules/lib/_sketch, and cuts loops short.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "advice/sketch/branches.h"
#include "python/object/function.h"
#include "python/vm/host.h"

namespace graphloop::advice {

/// `_sketching`, which `modules/lib/_sketching.pyi` describes.
extern const python::ModuleSpec kSketchingModule;

/// A state of the run: `vm.state<SketchHost>()`.
class SketchHost final : public python::Host {
 public:
  void install(python::Vm& vm, const python::Value& handler, python::Type& opaque_class);
  /// The profile that is being made of the sketch.
  void watch(const Profile& profile) { profile_ = &profile; }
  void assume_calls() { branches_.assume_calls(); }
  void assume(const std::string& text);
  std::vector<std::string> assumptions() const;
  bool is_missing(const std::string& module) const;
  /// The main file's functions so far, one for each `def`.
  const std::vector<python::Value>& defined() const { return defined_; }
  python::Value next_uncalled();
  /// The calls and tests that went to Python, which is what takes time.
  int64_t handled() const { return handled_; }
  /// The roles of the calls since this was last asked.
  Roles take_roles() { return std::exchange(seen_roles_, 0); }

  bool probes_values() const override { return true; }
  uint32_t probe(python::Vm& vm, const Place& place, const python::Value& value) override;

  bool watches_loops() const override { return true; }
  bool turn_begins(python::Vm& vm, const python::LoopEvent& event) override;
  void function_defined(python::Vm& vm, python::Function& function) override;
  void function_entered(python::Vm& vm, python::Function& function) override;

  bool stages() const override { return true; }
  bool claims(const python::Value& value) const override;
  bool explores_both(const python::Place& branch, const python::Value& test) override;
  bool supervises(const python::Value& callee) const override;
  python::Value handler() const override { return handler_; }

  python::Value undefined_name(python::Vm& vm, std::string_view name) override;
  python::Value missing_module(python::Vm& vm, std::string_view name) override;
  bool defers(python::Vm& vm, python::Module& package, const python::Value& body) override;
  python::Value failed_expression(python::Vm& vm, const python::Place& place,
                                  const python::Value& exception) override;

 private:
  struct Turns {
    int64_t taken = 0;  ///< These four are over all entries of the loop.
    int64_t handled = 0;
    bool runs_graphs = false;
    bool builds = false;
    int64_t activity = 0;  ///< These three are from when the latest turn began.
    int64_t nodes = 0;
    int64_t handled_before = 0;
  };

  python::Value opaque(python::Vm& vm, std::string_view label) const;
  python::Value named(python::Vm& vm, std::string_view name, std::vector<std::string>& list);

  python::Value handler_;
  python::Type* opaque_class_ = nullptr;
  std::unordered_map<std::string, python::Value> by_name_;
  std::unordered_map<const python::Node*, Turns> turns_;
  const Profile* profile_ = nullptr;
  Branches branches_;
  std::unordered_map<const SourceFile*, Api> apis_;
  std::unordered_map<const Node*, Roles> roles_;
  Roles seen_roles_ = 0;
  mutable int64_t handled_ = 0;
  bool has_run_ = false;  ///< A graph was run or traced before some turn.
  std::vector<python::Value> defined_;
  size_t next_defined_ = 0;
  std::unordered_set<const Node*> definitions_;
  std::unordered_set<const python::Node*> entered_;

  std::vector<std::string> modules_;
  std::vector<std::string> names_;
  std::vector<std::string> failed_lines_;
  std::vector<std::string> sentences_;
};

}  // namespace graphloop::advice
