// The inspector as a WebAssembly module of its own (web/engine/saved/inspector.d.ts describes it).
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "saved/picture.h"
#include "saved/report.h"

namespace graphloop::saved {
namespace {

class Inspector {
 public:
  void open(std::string name, bool wants_picture) {
    reading_ = std::make_unique<FileReading>(std::move(name), wants_picture);
  }

  emscripten::val room() {
    return emscripten::val(
        emscripten::typed_memory_view(room_.size(), reinterpret_cast<uint8_t*>(room_.data())));
  }

  bool take(size_t bytes) { return reading_->add(std::string_view(room_).substr(0, bytes)); }
  double nodes() const { return static_cast<double>(reading_->nodes_so_far()); }

  void close(bool is_whole) {
    files_.push_back(reading_->finish(is_whole));
    reading_.reset();
  }

  std::string report(double earlier_step, double later_step) const {
    const Steps steps{static_cast<int64_t>(earlier_step), static_cast<int64_t>(later_step)};
    return report_json(files_.back(), files_.size() > 1 ? files_.data() : nullptr,
                       steps.later > steps.earlier ? std::optional(steps) : std::nullopt);
  }

  std::string pictures() const {
    return files_.back().graph ? pictures_json(*files_.back().graph) : "[]";
  }

 private:
  std::string room_ = std::string(size_t{1} << 18U, '\0');
  std::unique_ptr<FileReading> reading_;
  std::vector<Contents> files_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(inspector) {
  emscripten::class_<Inspector>("Inspector")
      .constructor()
      .function("open", &Inspector::open)
      .function("room", &Inspector::room)
      .function("take", &Inspector::take)
      .function("nodes", &Inspector::nodes)
      .function("close", &Inspector::close)
      .function("report", &Inspector::report)
      .function("pictures", &Inspector::pictures);
}

}  // namespace graphloop::saved
