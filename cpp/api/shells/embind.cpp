// The engine as JavaScript sees it (web/engine/core.d.ts). Only plain data crosses, but for two
// objects that the engine calls back: the user's files and the GPU.
#include <emscripten/bind.h>
#include <emscripten/val.h>
#include <malloc.h>

#include "api/graphloop.h"
#include "api/shells/values.h"

namespace graphloop::api {
namespace {

using emscripten::val;
namespace webgpu = exec::webgpu;

template <typename T>
val view_of(std::span<T> items) {
  return val(emscripten::typed_memory_view(items.size(), items.data()));
}
val view_of_bytes(std::span<const std::byte> bytes) {
  return view_of(std::span(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()));
}

template <typename T>
std::optional<T> optional_of(const val& value) {
  if (value.isUndefined() || value.isNull()) return std::nullopt;
  if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    return emscripten::vecFromJSArray<std::string>(value);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    return static_cast<int64_t>(std::min(value.as<double>(), 0x1p53));
  } else {
    return value.as<T>();
  }
}

template <typename T>
void read_into(T& field, const val& value) {
  field = optional_of<T>(value).value_or(field);
}

class HostFiles final : public FileSource {
 public:
  explicit HostFiles(val host) : host_(std::move(host)) {}

  std::optional<std::string> read(const std::string& path) const override {
    return optional_of<std::string>(host_.call<val>("read", path));
  }
  std::optional<std::vector<std::string>> list(const std::string& folder) const override {
    return optional_of<std::vector<std::string>>(host_.call<val>("list", folder));
  }

 private:
  val host_;
};

std::shared_ptr<const FileSource> files_from(const val& files) {
  if (files["read"].typeOf().as<std::string>() == "function")
    return std::make_shared<HostFiles>(files);
  std::map<std::string, std::string> contents;
  const val paths = val::global("Object").call<val>("keys", files);
  for (const std::string& path : emscripten::vecFromJSArray<std::string>(paths)) {
    contents[path] = files[path].as<std::string>();
  }
  return std::make_shared<MemoryFiles>(contents);
}

class HostDevice final : public webgpu::Device {
 public:
  explicit HostDevice(val host) : host_(std::move(host)) {
    read_into(info_.name, host_["name"]);
    read_into(info_.software, host_["software"]);
    read_into(info_.max_binding_bytes, host_["maxBindingBytes"]);
    read_into(info_.max_workgroups, host_["maxWorkgroups"]);
  }

  const webgpu::DeviceInfo& info() const override { return info_; }
  webgpu::BufferId create(int64_t bytes) override {
    return webgpu::BufferId{host_.call<uint32_t>("create", number(bytes))};
  }
  void destroy(webgpu::BufferId buffer) noexcept override {
    host_.call<void>("destroy", number(buffer));
  }
  void write(webgpu::BufferId buffer, int64_t offset, std::span<const std::byte> bytes) override {
    host_.call<void>("write", number(buffer), number(offset), view_of_bytes(bytes));
  }
  void dispatch(const webgpu::Dispatch& work) override {
    const std::span ids(reinterpret_cast<const uint32_t*>(work.buffers.data()),
                        work.buffers.size());
    host_.call<void>("dispatch", work.wgsl, view_of(work.parameters), view_of(ids),
                     work.workgroups);
  }
  webgpu::Ticket fence() override { return webgpu::Ticket{host_.call<uint32_t>("fence")}; }
  webgpu::Ticket read(webgpu::BufferId buffer, int64_t bytes) override {
    return webgpu::Ticket{host_.call<uint32_t>("read", number(buffer), number(bytes))};
  }
  bool is_done(webgpu::Ticket ticket) override {
    return host_.call<bool>("isDone", number(ticket));
  }
  void take(webgpu::Ticket ticket, std::span<std::byte> bytes) override {
    host_.call<void>("take", number(ticket), view_of_bytes(bytes));
  }
  std::string failure() override { return host_["failure"].as<std::string>(); }

 private:
  template <typename T>
  static double number(T value) {
    return static_cast<double>(value);
  }

  val host_;
  webgpu::DeviceInfo info_;
};

Project project_from(const val& js) {
  return {
      files_from(js["files"]),
      optional_of<std::vector<std::string>>(js["programs"]).value_or(std::vector<std::string>()),
      optional_of<int>(js["declaredTf"])};
}

Request request_from(const val& js) {
  Request request;
  const auto command = js["command"].as<std::string>();
  if (command == "check") request.command = Command::kCheck;
  if (command == "fix") request.command = Command::kFix;
  if (command == "export") request.command = Command::kExport;
  read_into(request.source, js["source"]);
  read_into(request.file, js["file"]);
  read_into(request.arguments, js["args"]);
  request.example = optional_of<std::string>(js["example"]);
  read_into(request.others, js["project"]);
  read_into(request.folder, js["folder"]);
  read_into(request.ignored, js["ignore"]);
  read_into(request.backend, js["backend"]);
  read_into(request.verify, js["verify"]);
  read_into(request.unsafe, js["unsafe"]);
  request.picture = js["onPicture"].as<bool>();
  request.max_nodes = optional_of<int64_t>(js["maxNodes"]);
  request.graph = optional_of<size_t>(js["graph"]);
  if (js["format"].strictlyEquals(val("pbtxt"))) request.format = Format::kText;
  if (js["format"].strictlyEquals(val("svg"))) request.format = Format::kPicture;
  if (js["tf"].isNumber()) request.tensorflow = js["tf"].as<int>();
  if (js["snapshot"].as<bool>()) {
    request.project = js["snapshot"].as<Project>();
  } else if (js["files"].as<bool>()) {
    request.project = project_from(js);
  }
  if (const val limits = js["limits"]; limits.as<bool>()) {
    request.limits = {
        optional_of<double>(limits["seconds"]),      optional_of<int64_t>(limits["memoryBytes"]),
        optional_of<int64_t>(limits["nodes"]),       optional_of<int64_t>(limits["outputBytes"]),
        optional_of<int64_t>(limits["sourceBytes"]), optional_of<int64_t>(limits["recursion"]),
        optional_of<int64_t>(limits["nesting"]),     optional_of<int64_t>(limits["integerBits"])};
  }
  if (js["gpu"].as<bool>()) request.device = device_from(js["gpu"]);
  read_into(request.why_no_device, js["whyNoGpu"]);
  return request;
}

std::unique_ptr<Job> start_job(const val& request) {
  return std::make_unique<Job>(request_from(request));
}

std::string step_job(Job& job, double milliseconds) {
  Status status = Status::kDone;
  try {
    status = job.step(milliseconds / 1000);
  } catch (const std::exception& fault) {
    // JavaScript cannot read a C++ exception.
    val::global("Error").new_(std::string(fault.what())).throw_();
  }
  if (status == Status::kDone) return "done";
  return status == Status::kPaused ? "paused" : "waiting";
}

val copy_exported(const Job& job) {
  if (!job.exported()) return val::undefined();
  return copy_of_bytes(std::as_bytes(std::span(*job.exported())));
}

val copy_graph_def(const Job& job, uint32_t index) {
  const std::optional<std::string> file = job.graph_def(index);
  return file ? copy_of_bytes(std::as_bytes(std::span(*file))) : val::undefined();
}

std::string diagnose(const val& js) {
  std::vector<std::string> ignored;
  read_into(ignored, js["ignore"]);
  return diagnose_record(js["profile"].as<std::string>(), ignored,
                         optional_of<Project>(js["snapshot"]));
}

double heap_bytes() { return static_cast<double>(mallinfo().uordblks); }

}  // namespace

val copy_of_bytes(std::span<const std::byte> bytes) {
  return view_of_bytes(bytes).call<val>("slice");
}

std::shared_ptr<webgpu::Device> device_from(const val& host) {
  return std::make_shared<HostDevice>(host);
}

EMSCRIPTEN_BINDINGS(graphloop) {
  emscripten::class_<Project>("Project")
      .constructor(&project_from)
      .function("needsChecking", &Project::needs_checking);
  emscripten::class_<Job>("Job")
      .constructor(&start_job)
      .function("step", &step_job)
      .function("stop", &Job::stop)
      .function("progress", &Job::progress)
      .function("report", &Job::report)
      .function("picture", &Job::picture)
      .function("graphDef", &copy_graph_def)
      .function("exported", &copy_exported);
  emscripten::function("diagnose", &diagnose);
  emscripten::function("rules", &rules);
  emscripten::function("heapBytes", &heap_bytes);
}

}  // namespace graphloop::api
