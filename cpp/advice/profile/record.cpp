// JSON is a Python expression, so the engine's own parser reads it.
#include "advice/profile/record.h"

#include <type_traits>

#include "advice/profile/fields.h"
#include "base/error.h"

namespace graphloop::advice {
namespace {

/// No job counts this far, and sums of such counts cannot overflow.
constexpr double kLargestCount = 0x1p42;
/// The same, for counts that rules multiply together.
constexpr int64_t kMostRecordedTurns = int64_t{1} << 30;

[[noreturn]] void damaged(std::string_view what) {
  throw Error("ValueError", cat("its profile has ", what));
}

const Node* member_of(const Node& object, std::string_view name) {
  if (!object.is(NodeKind::kDict)) damaged("something else in place of an object");
  for (const Node* pair : object.children) {
    if (pair->is(NodeKind::kPair) && (*pair)[0].text == name) return &pair->last();
  }
  return nullptr;
}

NodeSpan items_in(const Node* list) {
  if (list != nullptr && !list->is(NodeKind::kList)) damaged("something else in place of a list");
  return list != nullptr ? NodeSpan(list->children) : NodeSpan();
}

int64_t count_in(const Node& number) {
  const double value = number_of(number).value_or(-2);
  if (value < -1 || value > kLargestCount) damaged("something else in place of a count");
  return static_cast<int64_t>(value);
}

/// The node that was meant; or if two parsers disagree, the statement that holds its line.
const Node* node_at(const NodeIndex& index, int64_t line, std::string_view kind, size_t nth) {
  const auto exact = index.find({line, kind});
  if (exact != index.end() && nth < exact->second.size()) return exact->second[nth];
  for (auto near = std::make_reverse_iterator(index.lower_bound({line + 1, ""}));
       near != index.rend(); ++near) {
    if (near->second[0]->is_statement()) return near->second[0];
  }
  return nullptr;
}

/// The engine runs no coroutine, and so parses none. With these words masked, and every offset as
/// it was, a file's calls and loops can still be found. It keeps its fault, and gets no fix.
std::unique_ptr<SourceFile> parse_recorded(const std::string& path, const std::string& text) {
  constexpr std::pair<std::string_view, std::string_view> kMasks[] = {{"async def", "def      "},
                                                                      {"async for", "for      "},
                                                                      {"async with", "with      "},
                                                                      {"await ", "~     "},
                                                                      {"await(", "~    ("}};
  std::unique_ptr<SourceFile> file = python::parse(path, text);
  if (file->root != nullptr) return file;
  std::string masked = text;
  for (const auto& [word, mask] : kMasks) {
    for (size_t at = 0; (at = masked.find(word, at)) != std::string::npos;)
      masked.replace(at, word.size(), mask);
  }
  std::unique_ptr<SourceFile> readable = python::parse(path, std::move(masked));
  if (readable->root == nullptr) return readable;
  readable->text = text;
  readable->fault = file->fault;
  return readable;
}

bool is_a_loop(const Place& place) {
  return place.node != nullptr && (For::matches(*place.node) || place.node->is(NodeKind::kWhile));
}

void keep_loops(std::vector<Place>& places) {
  std::erase_if(places, [](const Place& place) { return !is_a_loop(place); });
}

void leave_out_the_unusable(Profile& profile) {
  std::erase_if(profile.growth, [](const Growth& growth) {
    return growth.stack.empty() || growth.graph == nullptr || growth.turns < 1 || growth.rounds < 1;
  });
  for (Growth& growth : profile.growth) {
    std::erase_if(growth.loops, [](const Repeat& repeat) { return !is_a_loop(repeat.loop); });
    growth.turns = std::min(growth.turns, kMostRecordedTurns);
    for (Repeat& repeat : growth.loops)
      repeat.longest = std::clamp<int64_t>(repeat.longest, 1, kMostRecordedTurns);
  }
  for (std::vector<Trace>* traces : {&profile.traces, &profile.library}) {
    std::erase_if(*traces, [](const Trace& trace) { return trace.graph == nullptr; });
    for (Trace& trace : *traces) {
      keep_loops(trace.loops);
      const Node* definition = trace.definition.node;
      if (definition != nullptr && !definition->is(NodeKind::kFunction) &&
          !definition->is(NodeKind::kLambda))
        trace.definition = {};
    }
  }
  for (LibraryRepeat& repeat : profile.repeats) keep_loops(repeat.loops);
}

}  // namespace

NodeIndex index_of(const Node& root) {
  NodeIndex index;
  python::walk(root, [&](const Node& node) {
    if (!node.is(NodeKind::kModule) && !node.is(NodeKind::kBlock))
      index[{statement_of(node).line, python::kind_name(node.kind)}].push_back(&node);
    return true;
  });
  return index;
}

class Record::Reader {
 public:
  Reader(Record& record, const Node& whole) : record_(record), object_(&whole) {
    for (const Node* file : items_in(member_of(whole, "files"))) read_file(*file);
    for (const Node* place : items_in(member_of(whole, "places"))) read_place(items_in(place));
    read(whole, record.profile_);
    for (const Node* value : items_in(member_of(whole, "values"))) {
      Place place;
      object_ = value;
      (*this)("place", place);
      if (place.node != nullptr) read(*value, record.profile_.values[place.node]);
    }
  }

  /// A field that is missing keeps its default.
  template <class T>
  void operator()(std::string_view name, T& field) {
    if (const Node* value = member_of(*object_, name)) read(*value, field);
  }

 private:
  void read_file(const Node& row) {
    std::string path;
    std::string text;
    object_ = &row;
    (*this)("path", path);
    (*this)("text", text);
    SourceFile& file = *record_.files_.emplace_back(parse_recorded(path, text));
    if (file.root == nullptr) {
      record_.unread_.push_back(cat(path, ":", file.fault.line, ": ", file.fault.message));
      indexes_.emplace_back();
      return;
    }
    (*this)("module", file.module);
    (*this)("package", file.package);
    file.id = static_cast<int>(record_.profile_.files.size());
    record_.profile_.files.push_back(&file);
    indexes_.push_back(index_of(*file.root));
  }

  void read_place(NodeSpan parts) {
    if (parts.size() != 4) damaged("a place that is not four items");
    const size_t file = index_in(*parts[0], indexes_.size());
    const Node* node = node_at(indexes_[file], count_in(*parts[1]), parts[2]->text,
                               static_cast<size_t>(count_in(*parts[3])));
    places_.push_back(node != nullptr ? Place{record_.files_[file].get(), node} : Place{});
  }

  static size_t index_in(const Node& value, size_t size) {
    const int64_t index = count_in(value);
    if (index < 0 || std::cmp_greater_equal(index, size)) damaged("an index that leads nowhere");
    return static_cast<size_t>(index);
  }

  static void read(const Node& value, bool& field) { field = value.text == "true"; }
  static void read(const Node& value, int64_t& field) {
    field = std::max<int64_t>(0, count_in(value));
  }
  static void read(const Node& value, uint32_t& field) {
    field = static_cast<uint32_t>(count_in(value));
  }
  static void read(const Node& value, double& field) { field = number_of(value).value_or(0); }
  static void read(const Node& value, std::string& field) { field = value.text; }
  static void read(const Node& value, DType& field) {
    field = dtype_from_name(value.text).value_or(DType::kInvalid);
  }
  /// Null, or more dimensions than a Shape holds, is a shape of unknown rank.
  static void read(const Node& value, Shape& field) {
    field = Shape::unknown_rank();
    if (!value.is(NodeKind::kList) || value.size() > Shape::kMaxRank) return;
    Shape shape;
    for (const Node* size : value.children) shape.push_back(count_in(*size));
    if (static_cast<double>(shape.num_elements()) <= kLargestCount) field = shape;
  }
  void read(const Node& value, Place& field) { field = places_[index_in(value, places_.size())]; }
  void read(const Node& value, const GraphSummary*& field) {
    const std::deque<GraphSummary>& graphs = record_.profile_.graphs;
    field = &graphs[index_in(value, graphs.size())];
  }

  template <class T>
  void read(const Node& value, T& field) {
    if constexpr (std::is_enum_v<T>) {
      const auto names = names_of(field);
      const auto found = std::ranges::find(names, value.text);
      if (found != names.end()) field = static_cast<T>(found - names.begin());
    } else if constexpr (requires { field.emplace_back(); }) {
      for (const Node* item : items_in(&value)) read(*item, field.emplace_back());
      if constexpr (std::is_same_v<T, Stack>)
        std::erase_if(field, [](const Place& place) { return place.node == nullptr; });
    } else {
      const Node* outer = std::exchange(object_, &value);
      fields(*this, field);
      object_ = outer;
    }
  }

  Record& record_;
  const Node* object_;
  std::vector<NodeIndex> indexes_;  ///< For each of the record's files.
  std::vector<Place> places_;
};

Record::Record(std::string json, std::shared_ptr<const modules::Project> project) {
  const std::unique_ptr<SourceFile> parsed = python::parse("profile", std::move(json));
  const Node* block = parsed->root != nullptr ? &parsed->root->body() : nullptr;
  if (block == nullptr || block->size() != 1 || !block->last().is(NodeKind::kExpression))
    damaged("text that is not JSON");
  profile_.has_gaps = true;  // Unless it says otherwise, which the probe never does.
  const Reader reader(*this, operand_of(block->last()));
  leave_out_the_unusable(profile_);
  profile_.project = std::move(project);
  profile_.api = std::make_shared<Api>(profile_.files, profile_.project);
}

}  // namespace graphloop::advice
