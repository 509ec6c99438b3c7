// Writes the profile of a run as a record has it, reads that back, and gives the findings of both.
// It shares the module of the mutants, since it needs the same access to the engine.
#include <emscripten/bind.h>

#include "advice/profile/fields.h"
#include "advice/profile/record.h"
#include "advice/recorder/recorder.h"
#include "advice/rule.h"
#include "api/findings.h"

namespace graphloop::advice {
namespace {

class ProfileWriter {
 public:
  explicit ProfileWriter(Profile& profile) : profile_(profile) {}

  std::string text() {
    json_.object([&] {
      fields(*this, profile_);
      std::vector<const Node*> sampled;
      for (const auto& [node, seen] : profile_.values) sampled.push_back(node);
      json_.key("values").objects(sampled, [&](const Node* node) {
        Place place{profile_.api->unit_of(*node).file, node};
        (*this)("place", place);
        fields(*this, profile_.values[node]);
      });
      json_.key("files").objects(profile_.files, [&](const SourceFile* file) {
        json_.field("path", file->path);
        json_.field("text", file->text);
      });
      write_places();
    });
    return json_.take();
  }

  template <class T>
  void operator()(std::string_view name, T& field) {
    if constexpr (std::is_same_v<T, Place>) {
      if (field.node == nullptr) return;
    }
    json_.key(name);
    write(field);
  }

 private:
  void write_places() {
    const NodeIndex index = index_of(*profile_.files[0]->root);
    json_.key("places").array(places_, [&](const Node* node) {
      const std::pair key(int64_t{statement_of(*node).line}, python::kind_name(node->kind));
      const Nodes& alike = index.at(key);
      json_.array(std::array{0, 1, 2, 3}, [&](int part) {
        if (part == 2) return json_.value(key.second);
        json_.value(part == 0   ? 0
                    : part == 1 ? key.first
                                : std::ranges::find(alike, node) - alike.begin());
      });
    });
  }

  void write(Place& place) {
    add_once(places_, place.node);
    json_.value(std::ranges::find(places_, place.node) - places_.begin());
  }
  void write(const GraphSummary*& graph) { json_.value(graph->serial); }
  void write(DType& dtype) { json_.value(dtype == DType::kInvalid ? "" : dtype_name(dtype)); }
  void write(Shape& shape) { shape.has_rank() ? json_.values(shape) : json_.null(); }
  void write(std::string& text) { json_.value(text); }

  template <class T>
  void write(T& field) {
    if constexpr (std::is_enum_v<T>) {
      json_.value(names_of(field)[static_cast<size_t>(field)]);
    } else if constexpr (std::is_arithmetic_v<T>) {
      json_.value(field);
    } else if constexpr (requires { field.emplace_back(); }) {
      json_.array(field, [&](const auto& item) { write(const_cast<T::value_type&>(item)); });
    } else {
      json_.object([&] { fields(*this, field); });
    }
  }

  Profile& profile_;
  Json json_;
  Nodes places_;
};

std::string findings_of(const Profile& profile) {
  std::vector<Finding> findings;
  for (const Diagnosis& diagnosis : diagnose(profile)) findings.push_back(diagnosis.fault.finding);
  Json json;
  json.object([&] { api::FindingWriter(json, profile.files).write_findings(findings); });
  return json.take();
}

/// A JSON array: the findings before, and after.
std::string round_trip(const std::string& source) {
  std::string stored;
  std::string before;
  {
    Recorder recorder;
    modules::Program program({.source = source,
                              .enforce_finalize = false,
                              .observers = {&recorder},
                              .hosts = {&recorder}});
    while (program.step(Deadline::after(1)) != Status::kDone) {
    }
    while (recorder.read_graphs(program, Deadline::after(1)) != Status::kDone) {
    }
    before = findings_of(recorder.profile());
    stored = ProfileWriter(recorder.profile()).text();
  }
  return cat("[", before, ",", findings_of(Record(stored).profile()), "]");
}

}  // namespace

EMSCRIPTEN_BINDINGS(round_trip) { emscripten::function("roundTrip", &round_trip); }

}  // namespace graphloop::advice
