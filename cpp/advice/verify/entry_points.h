// Compares the two versions of a file under each of the project's other programs that import it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "advice/rule.h"
#include "advice/verify/trial.h"
#include "advice/verify/variant.h"

namespace graphloop::advice {

class EntryPoints {
 public:
  /// `options` are those of the run that `profile` describes. All must outlive this.
  EntryPoints(const modules::ProgramOptions& options, const Profile& profile, const Fault& fault,
              const Proposal& proposal);

  Status step(Deadline deadline);
  /// One for each program that was compared, up to the first that failed.
  std::vector<Check>& checks() { return checks_; }
  /// Why they say too little, or "".
  const std::string& inconclusive() const { return inconclusive_; }

 private:
  struct Side {
    std::vector<uint32_t> marks;
    std::unique_ptr<Trial> trial;
  };

  Side start(const std::string& entry, std::string source) const;
  void judge(const std::string& entry);

  const modules::ProgramOptions& options_;
  const Proposal& proposal_;
  std::vector<std::string> waiting_;
  std::optional<SourcePair> sources_;
  Side original_;
  Side fixed_;
  std::vector<Check> checks_;
  std::string inconclusive_;
};

}  // namespace graphloop::advice
