// Verifies one fix by running both versions: first as written, against the run that found the
// fault, and then in variants with perturbed floats, with few turns, and with other inputs.
#pragma once

#include <memory>
#include <vector>

#include "advice/rule.h"
#include "advice/verify/trial.h"
#include "advice/verify/variant.h"

namespace graphloop::advice {

class Verification {
 public:
  /// `baseline` is the run of `options` that `profile` describes. All must outlive this. The
  /// verdict and the checks are written to `fix`.
  Verification(const modules::ProgramOptions& options, Trial& baseline, const Profile& profile,
               const Fault& fault, const Proposal& proposal, Fix& fix);

  Status step(Deadline deadline);

 private:
  enum class Purpose : uint8_t {
    kAsWritten,   ///< Against the baseline.
    kControlled,  ///< The same again if that differed, with time and chance ruled out.
    kVariant,
  };
  struct Round {
    Purpose purpose;
    Variant variant;
  };

  bool start(const Round& round);
  std::unique_ptr<Trial> make_trial(std::string source, bool is_original, const Round& round);
  std::vector<Comparison> compare_with(const Trial& original) const;
  void keep_first_differences();
  void judge_whole(const Round& round, const Trial& original);
  void judge_variant(const Variant& variant);
  bool judge_ending(const Trial& original);
  void check_size();
  void record(std::vector<Check> checks);
  void conclude(Verdict verdict, std::string reason);

  modules::ProgramOptions options_;
  Trial& baseline_;
  const Profile& profile_;
  const Fault& fault_;
  const Proposal& proposal_;
  Fix& fix_;
  bool unfetched_;  ///< No run needed what the fault built.
  bool compared_values_ = false;
  bool concluded_ = false;
  std::vector<Round> rounds_;                  ///< Those to come, the next one last.
  std::vector<Comparison> first_differences_;  ///< Those found as written.
  std::vector<uint32_t> dropped_;              ///< Where each version's unmatched calls begin.
  std::vector<uint32_t> added_;
  std::unique_ptr<Trial> original_;
  std::unique_ptr<Trial> fixed_;
};

}  // namespace graphloop::advice
