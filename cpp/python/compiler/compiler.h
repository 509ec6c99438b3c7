// Compiles one unit's tree to bytecode, in its plain form or its staged one (see vm/host.h).
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "python/compiler/assembler.h"
#include "python/compiler/code.h"
#include "python/compiler/flags.h"
#include "python/compiler/scopes.h"

namespace graphloop::python {

struct CompileOptions {
  bool staged = false;
  bool probes = false;
  // Values that compiled code refers to.
  Value build_class;
  Value undefined;
};

class Compiler {
 public:
  static std::unique_ptr<Code> compile(Vm& vm, Unit& unit, const CompileOptions& options);

 private:
  using Label = Assembler::Label;
  using Nodes = std::span<const Node* const>;
  using Emitter = std::function<void()>;
  enum class Access : uint8_t { kLoad, kStore, kDelete };

  // A construct that `break`, `continue` and `return` must wind up on their way out.
  struct Enclosure {
    enum class Kind : uint8_t { kLoop, kTryBody, kFinally, kWith, kHandler };
    Kind kind;
    const Node* node;
    Label* on_break = nullptr;
    Label* on_continue = nullptr;
  };

  // A `while` or `for` statement that is being compiled.
  struct Loop {
    const Node& node;
    int32_t region;
    Label top;
    Label exit;    // Where it has run out.
    Label orelse;  // The same, once it has been left.
    Label end;
  };

  Compiler(Vm& vm, Code& code, const CompileOptions& options);

  // compiler.cpp
  void unit_body();
  void class_body();
  void access(const Node& at, std::string_view name, Access how, bool quiet = false);
  int32_t member_index(std::string_view name);
  void store(const Node& target);
  void unpack(const Node& target);
  void remove(const Node& target);
  void probe(const Node& node);
  void make_function(const Node& node);
  void definition(const Node& node);

  // compile_expressions.cpp
  void expression(const Node& node);
  void expression_or_none(const Node& at, const Node* node);
  bool literal(const Node& node);
  Value number(const Node& node, bool negated);
  void operation(const Node& node);
  void binary(const Node& node, Op op);
  void sequence(const Node& node);
  void list_of(const Node& at, Nodes items, size_t leading);
  void dict_of(const Node& at, Nodes items, Intrinsic merge);
  void call(const Node& node);
  bool implicit_super(const Node& node);
  void call_with(const Node& at, Nodes arguments, size_t leading, uint8_t flags);
  void comparison(const Node& node);
  void formatted_string(const Node& node);
  void comprehension(const Node& node);
  void comprehension_clause(const Node& node, size_t index);
  void yield_from(const Node& node);

  // compile_statements.cpp
  void block(const Node* node);
  void statement(const Node& node);
  void augmented_assignment(const Node& node);
  void annotated_assignment(const Node& node);
  void assert_statement(const Node& node);
  void import_statement(const Node& node);
  void return_statement(const Node& node);
  void loop_jump(const Node& node);
  void wind_up(size_t index);
  void enclosed(const Enclosure& enclosure, const Emitter& emit);
  void try_statement(const Node& node);
  void try_except(const Node& node);
  void with_statement(const Node& node, size_t item);

  // compile_regions.cpp
  void if_statement(const Node& node);
  void while_statement(const Node& node);
  void for_statement(const Node& node);
  void loop_test(Loop& loop, const Node& test);
  void loop_body(Loop& loop);
  void loop_ending(Loop& loop);
  void loop_op(const Node& loop, Op op, uint8_t flag = 0);
  void begin_turn(const Node& loop, Label& exit);
  void end_turn(const Node& loop, Label& top);
  void leave_loop(const Node& loop);
  void conditional(const Node& node);
  void short_circuit(const Node& node, size_t count, const std::function<void(size_t)>& operand);
  int32_t new_region(const Node& node);
  int32_t statement_region(const Node& node);
  void stage(int32_t region, StageKind kind);
  void after_host(int32_t region, int32_t depth);
  void open_part(int32_t region, RegionCode::Part part, int32_t arguments = 0);
  void close_part(int32_t region, RegionCode::Part part, bool has_result);
  void state_parts(int32_t region, const std::vector<const Node*>& paths);
  void first_call_part(int32_t region, const Node& loop);

  // compile_patterns.cpp
  void match_statement(const Node& node);
  void pattern(const Node& node, int32_t subject, Label& mismatch);
  void destructure(const Node& node, int32_t subject, Label& mismatch);
  std::vector<const Node*> pattern_operands(const Node& node);

  Vm& vm_;
  Code& code_;
  Unit& unit_;
  const CompileOptions& options_;
  Assembler out_;
  Scope* scope_;
  bool probing_;
  std::vector<Enclosure> enclosures_;

  // For the staged form.
  FlaggedTree flagged_;
  std::optional<Liveness> liveness_;
  std::unordered_map<std::string_view, int32_t> flag_slots_;
};

}  // namespace graphloop::python
