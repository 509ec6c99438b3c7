// graphloop's public interface. A Job takes a program's text, works in slices, and gives the
// report as JSON (web/engine/report.ts describes its fields).
//
//   Job job({.command = Command::kCheck, .source = text});
//   while (job.step(0.01) != Status::kDone) show(job.progress());
//   use(job.report());
//
// Any number of jobs may be under way at once, on one thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/deadline.h"
#include "base/files.h"
#include "exec/webgpu/device.h"

namespace graphloop::modules {
class Project;
}  // namespace graphloop::modules

namespace graphloop::api {

/// A snapshot of a project, which its jobs may share so that each file is read and parsed once.
/// Paths are from its top.
class Project {
 public:
  /// `programs` are its scripts, modules and notebooks; `files` gives a notebook as its Python.
  /// `tensorflow` is the version that it declares.
  Project(std::shared_ptr<const FileSource> files, std::vector<std::string> programs,
          std::optional<int> tensorflow);

  /// Whether a file has TensorFlow in it, or is a program that imports one which has.
  bool needs_checking(const std::string& path) const;
  const std::shared_ptr<const modules::Project>& snapshot() const { return snapshot_; }

 private:
  std::shared_ptr<const modules::Project> snapshot_;
};

enum class Command : uint8_t {
  kRun,     ///< Runs the program as Python would.
  kCheck,   ///< Finds growth, also in a program that cannot run here.
  kFix,     ///< Applies fixes until none is left.
  kExport,  ///< Runs the program, and serialises one of its graphs.
};

enum class Format : uint8_t {
  kBinary,   ///< A .pb file.
  kText,     ///< A .pbtxt file.
  kPicture,  ///< As `Job::picture` gives, of the one graph.
};

/// Each holds for one run of the program. Unset, it has the value that the manual states.
struct Limits {
  std::optional<double> seconds;
  std::optional<int64_t> memory_bytes;
  std::optional<int64_t> nodes;
  std::optional<int64_t> output_bytes;
  std::optional<int64_t> source_bytes;
  std::optional<int64_t> recursion;
  std::optional<int64_t> nesting;
  std::optional<int64_t> integer_bits;
};

struct Request {
  Command command = Command::kRun;
  std::string source;  ///< UTF-8, as it was saved or pasted.
  std::string file = "program.py";
  std::optional<Project> project;  ///< The modules and data that it may reach.
  std::string folder = ".";        ///< Its own, in the project.
  std::vector<std::string> arguments;
  /// Python to run after the program. Unset, kCheck and kFix make up calls for what nothing calls.
  std::optional<std::string> example;
  Limits limits;

  std::optional<int> tensorflow;    ///< 1 or 2. Unset, it is read from the sources.
  std::vector<std::string> others;  ///< Other sources that count in that reading.

  std::string backend = "auto";  ///< Or "eigen", "wasm" or "webgpu".
  std::shared_ptr<exec::webgpu::Device> device;
  std::string why_no_device = "this build has no WebGPU";

  std::vector<std::string> ignored;  ///< Rules, by name or code.
  bool verify = false;               ///< kCheck: verify every fix.
  std::optional<int64_t> max_nodes;  ///< kCheck: a larger graph is an error.
  bool picture = false;              ///< kCheck: keep what `Job::picture` needs.
  bool unsafe = false;               ///< kFix: also apply unverified fixes.
  Format format = Format::kBinary;   ///< kExport.
  std::optional<size_t> graph;       ///< kExport: an index into the report's graphs, or the last.
};

class Job {
 public:
  explicit Job(Request request);
  ~Job();

  /// Works for about this long. Never throws for what the program does.
  Status step(double seconds);
  /// Ends the work early. Keep calling `step`: what was built so far is still diagnosed.
  void stop();

  /// The phase and the live totals, with what was printed since the last call. It is cheap.
  std::string progress();
  /// What is known so far. It is final after kDone.
  std::string report() const;
  /// Once the program has ended: its graphs, folded for drawing.
  std::string picture() const;
  /// After kDone, for kExport: the file's contents, unless the report has an error.
  const std::optional<std::string>& exported() const;
  /// Once the program has ended, however it did: one of the report's graphs as a .pb file, unless
  /// it is too large for one or for the memory.
  std::optional<std::string> graph_def(size_t index) const;

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

/// Applies the rules to the profile of one recorded process, which is JSON. It gives JSON too: the
/// `findings` and the files that are `unread`, or an `error`. Given the `project` in which the
/// record was made, fixes suit its other programs too.
std::string diagnose_record(std::string profile, const std::vector<std::string>& ignored,
                            const std::optional<Project>& project);

/// Each rule's name, code, summary and page of the manual, as JSON.
std::string rules();

}  // namespace graphloop::api
