// Follows each node's inputs, and hands it to the kinds, the repeats and the constants.
#include "saved/survey.h"

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace graphloop::saved {
namespace {

constexpr size_t kConstantsKept = 10;
constexpr size_t kMostDims = 32;
constexpr int64_t kInputsKept = 12;
constexpr size_t kMostDetailedBytes = size_t{400} << 20U;
constexpr uint64_t kStringDType = 7;

/// Whether "split:5" names a later output than ops with a fixed number of them have.
bool is_later_output(std::string_view input) {
  const std::string_view port = input.substr(input.rfind(':') + 1);
  return !port.empty() && port[0] >= '1' && port[0] <= '9' && (port.size() > 1 || port[0] > '3');
}

}  // namespace

std::string_view Details::text_of(NodeNumber node) const {
  const uint32_t start = nodes[node - 1].text_end;
  return std::string_view(text).substr(start, nodes[node].text_end - start);
}

std::string_view Details::name_of(NodeNumber node) const {
  const std::string_view all = text_of(node);
  return all.substr(all.rfind('\0') + 1);
}

Survey::Survey(NameTable& names, uint64_t number, bool wants_details)
    : names_(&names), graph_seed_(number << 32U), seed_(graph_seed_) {
  if (wants_details) details.emplace();
}

void Survey::begin_function() {
  if (functions.size() == kMostFunctions)
    throw LimitError("nodes", cat("It has over ", count_of(kMostFunctions, "function"), "."));
  functions.push_back({.first = mark_.next, .end = mark_.next});
  seed_ = graph_seed_ + functions.size();
  repeats.restart(is_in_function_ = true);
}

void Survey::end_function(const Extent& extent) {
  functions.back().bytes = extent.framed;
  functions_in_file += extent.in_file;
  seed_ = graph_seed_;
  repeats.restart(is_in_function_ = false);
}

void Survey::begin_node() {
  if (mark_.next > kMostNodes)
    throw LimitError("nodes", cat("It has over ", count_of(kMostNodes, "node"), "."));
  name_.clear();
  op_ = nullptr;
  dims_.clear();
  op_does_ = 0;
  device_ = dtype_ = 0;
  inputs_ = first_reads_ = 0;
  conduct_ = {};
}

void Survey::set_op(std::string_view op) {
  const uint64_t hash = hash_of(op);
  KnownOp& known = known_ops_[hash % known_ops_.size()];
  if (known.hash != hash) known = {hash, std::string(op), what_op_does(op)};
  op_ = op.empty() ? nullptr : &known;
  op_does_ = known.does;
}

void Survey::add_dim() {
  if (dims_.size() < kMostDims) dims_.push_back(0);
}

void Survey::add_input(std::string_view input) {
  const bool is_control = input.starts_with('^');
  const std::string_view tensor = input.substr(is_control ? 1 : 0);
  const auto colon = static_cast<size_t>(std::ranges::find(tensor, ':') - tensor.begin());
  const uint64_t hash = hash_of(tensor.substr(0, colon), seed_);
  NameTable::Entry& source = (*names_)[hash];
  const NodeNumber node = mark_.next;
  ++inputs_;
  if (details && inputs_ <= kInputsKept) details->text.append(shortened(input)).push_back('\0');
  if (details && source.node != 0 && (!is_control || op_does_ == 0))
    details->sources.push_back(source.node);
  if (details && details->text.size() + (4 * details->sources.size()) > kMostDetailedBytes)
    details.reset();
  if ((op_does_ & (kSaves | kRestores)) != 0 && large_.contains(hash)) {
    const auto found = std::ranges::lower_bound(constants, large_[hash], {}, &Constant::node);
    found->is_for_saver = found->type.starts_with("string");
  }
  // The back edge of a 1.x loop.
  if (source.last_touch == 0 && (op_does_ & kIsMerge) != 0) return;

  if (source.last_touch == 0 && !is_in_function_) ++forgotten_reads_;
  if (source.node != 0 && source.last_touch == source.node) {
    reach_[source.node] = static_cast<uint8_t>(std::bit_width(node - source.node));
    ++first_reads_;
  }
  if (inputs_ == 1 && (op_does_ & kTakesVariable) != 0 && source.is_variable == 0) {
    source.is_variable = 1;
    // The graph of a trace has a placeholder for each variable, just before its first use.
    if (source.node + 1 == node) conduct_.does |= kIsVariable;
  }
  Conduct edge{.input = source.node, .touch = source.last_touch};
  if (colon < tensor.size() && is_later_output(tensor)) edge.bundle = source.node;
  if (!is_control) edge.depth = source.depth + 1;
  if (!is_control && source.is_variable != 0) {
    edge.variable = source.node;
    edge.variable_touch = source.last_touch;
  }
  conduct_.add(edge);
  source.last_touch = node;
}

void Survey::define(uint64_t name_hash, uint32_t node_does) {
  NameTable::Entry& entry = (*names_)[name_hash];
  const bool was_read = entry.node == 0 && entry.last_touch != 0;
  out_of_order += was_read ? 1 : 0;
  reach_.push_back(was_read ? UINT8_MAX : 0);
  const bool passes_variable =
      (node_does & kIsIdentity) != 0 && conduct_.variable != Conduct::kNothing;
  entry.node = entry.last_touch = mark_.next;
  entry.depth = conduct_.depth;
  entry.is_variable = (node_does & kIsVariable) != 0 || passes_variable ? 1 : 0;
}

void Survey::end_node(const Extent& extent) {
  if (op_ == nullptr)
    throw Error("DecodeError",
                cat("The file is damaged: node ", format_count(mark_.next), " has no op."));
  const uint32_t index = kinds.find(op_->name, name_, op_->hash + device_);
  Kind& kind = kinds[index];
  const uint64_t name_hash = hash_of(name_, seed_);
  conduct_.does |= kind.does | (dims_.size() >= 2 ? kIsMatrix : 0U);
  does |= kind.does;
  define(name_hash, kind.does);

  const Amount amount{1, extent.framed};
  (is_in_function_ ? kind.in_functions : kind.in_graph) += amount;
  if (is_in_function_) {
    ++functions.back().end;
    functions.back().does |= kind.does;
  } else {
    top_level += amount;
    (is_constant() ? constants_in_file : nodes_in_file) += extent.in_file;
  }
  if (is_constant() && extent.framed > least_constant_) note_constant(name_hash, extent.framed);

  const Mark before = mark_;
  mark_ = {before.next + 1, before.bytes + extent.framed, before.names + 1 + first_reads_};
  repeats.add(kinds, index, conduct_, before, mark_);
  if (details) note_detail(index);
}

std::string Survey::constant_type() const {
  std::vector<std::string> sizes;
  sizes.reserve(dims_.size());
  for (const int64_t size : dims_) sizes.push_back(cat(size));
  return cat(dtype_label(dtype_), "[", join(sizes, ","), "]");
}

void Survey::note_constant(uint64_t name_hash, int64_t size) {
  constants.push_back({mark_.next, shortened(name_), constant_type(), size,
                       dtype_ == kStringDType && dims_.empty()});
  if (size >= kLargeConstantBytes) large_[name_hash] = mark_.next;
  if (constants.size() <= kConstantsKept || least_constant_ == kLargeConstantBytes - 1) return;
  const auto smallest = std::ranges::min_element(constants, {}, &Constant::bytes);
  least_constant_ = std::min(smallest->bytes, kLargeConstantBytes - 1);
  if (smallest->bytes < kLargeConstantBytes) constants.erase(smallest);
}

void Survey::note_detail(uint32_t kind) {
  if (is_constant()) details->text += constant_type();
  details->text += '\0';
  details->text += shortened(name_);
  details->nodes.push_back({kind, static_cast<uint32_t>(details->text.size()),
                            static_cast<uint32_t>(details->sources.size()), mark_.bytes});
  if (node_count() > kMostDetailedNodes || details->text.size() > kMostDetailedBytes)
    details.reset();
}

void Survey::finish() {
  repeats.restart(false);
  bytes = std::max(bytes, mark_.bytes);
  std::ranges::stable_sort(constants, std::greater(), &Constant::bytes);
}

int64_t Survey::read_from_afar(const Run& run) const {
  const auto turn = static_cast<uint64_t>(run.amount().nodes / run.turns);
  const int near = std::bit_width(turn) + 1;
  const int64_t known =
      std::count_if(reach_.begin() + run.first.next, reach_.begin() + run.end.next,
                    [&](uint8_t reach) { return reach > near; });
  return known + (run.amount().nodes > NameTable::kMemory ? forgotten_reads_ : 0);
}

}  // namespace graphloop::saved
