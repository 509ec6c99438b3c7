// A run of a program whose behaviour is noted, for comparison with another's.
#pragma once

#include <memory>
#include <string>

#include "advice/verify/behaviour.h"
#include "advice/verify/unfetched.h"
#include "modules/program.h"

namespace graphloop::advice {

/// The same program with the text of one file replaced, which may be the main one.
modules::ProgramOptions with_source(modules::ProgramOptions options, const std::string& path,
                                    std::string source);

/// The type of an error, and the first line of its message.
std::string describe_error(const modules::ProgramError& error);

/// How far time and chance are ruled out, so that two versions of a program can agree. Under any
/// control the clock is virtual, and a draw's values do not depend on where in the graph its op is.
/// Draws that would have been equal still are, and others still differ.
enum class Control : uint8_t {
  kNone,
  kDrawsInOrder,  ///< Each function's draws are numbered as they come.
  /// They are numbered by the run that makes them, since an initializer that runs again also
  /// draws for every earlier model.
  kDrawsByRun,
};

class Trial final : private modules::Observer {
 public:
  Trial(modules::ProgramOptions options, Control control);

  modules::Program& program() const { return *program_; }

  /// For a run that will not be compared: noting what it fetches can cost more than fetching it.
  void ignore_values() { notes_values_ = false; }

  /// Runs the program to its end, and then completes `behaviour`. With `with_unfetched`, that
  /// includes computing what the program left behind, for at most as long as the program may take.
  Status complete(Deadline deadline, bool with_unfetched);
  const Behaviour& behaviour() const { return behaviour_; }

 private:
  void on_fetched(const modules::RunEvent& run, std::span<const Tensor> values) override;
  void on_function_result(const modules::GraphInfo& trace, Origin call,
                          std::span<const Tensor> values) override;
  void on_session_closed(uint32_t session, const modules::GraphInfo& graph,
                         std::span<const modules::VariableValue> variables) override;
  void on_run(const modules::RunEvent& /*run*/) override { has_drawn_ = false; }
  Location location(Origin origin) const;
  std::pair<uint64_t, uint64_t> choose_stream(const exec::Draw& draw, Control control);
  void note_ending();

  modules::Limits limits_;
  Behaviour behaviour_;
  std::map<uint64_t, uint64_t> draws_;                        ///< How many there have been, by key.
  std::map<std::array<uint64_t, 4>, uint64_t> seeded_draws_;  ///< Their numbers, by key and seeds.
  uint64_t runs_that_drew_ = 0;
  bool has_drawn_ = false;  ///< In the present run.
  int64_t sessions_closed_ = 0;
  bool notes_values_ = true;
  bool ending_noted_ = false;
  bool has_unfetched_ = false;
  double leftover_seconds_ = 0;
  std::unique_ptr<modules::Program> program_;
  std::unique_ptr<UnfetchedTensors> unfetched_;
};

}  // namespace graphloop::advice
