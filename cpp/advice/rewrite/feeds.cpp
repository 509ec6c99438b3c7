#include "advice/rewrite/feeds.h"

#include "base/text.h"

namespace graphloop::advice {
namespace {

/// Whether the call is a method of the thing fetched, and not of a session.
bool runs_itself(const Draft& draft, const Node& node) {
  const Call call(node);
  if (draft.facts.calls(node, {".eval"})) return true;
  const Observed owner = draft.profile.observed(*call.receiver);
  if (owner.last.kind != Kind::kUnseen) return owner.last.is_symbolic();
  const Node* first = call.argument(0, "fetches");
  const bool is_session = std::ranges::any_of(
      draft.facts.values.of(*call.receiver),
      [&](const Source& source) { return draft.facts.has(*source.node, kOpensSession); });
  return !is_session && (first == nullptr || first->is(NodeKind::kDict));
}

/// One dict of all the entries. Python 2 cannot unpack one into a display.
std::string dict_code(const Patch& patch, const std::vector<std::string>& entries) {
  const auto is_dict = [](const std::string& entry) { return entry.starts_with("**"); };
  if (entries.size() == 1 && is_dict(entries[0])) return entries[0].substr(2);
  if (!patch.is_python2() || std::ranges::none_of(entries, is_dict))
    return cat("{", join(entries, ", "), "}");
  std::vector<std::string> lists;
  lists.reserve(entries.size());
  for (const std::string& entry : entries)
    lists.push_back(
        cat("list(", is_dict(entry) ? entry.substr(2) : cat("{", entry, "}"), ".items())"));
  return cat("dict(", join(lists, " + "), ")");
}

}  // namespace

std::string placeholder_code(const Patch& patch, std::string_view dtype, std::string_view shape) {
  return cat(patch.v1(), ".placeholder(", dtype, shape == "None" ? "" : cat(", ", shape), ")");
}

const Node* one_shot_dataset(const Facts& facts, const Node& node) {
  if (facts.calls(node, {".make_one_shot_iterator"})) return Call(node).receiver;
  return facts.calls(node, {"tf.data.make_one_shot_iterator"}) ? Call(node).argument(0, "dataset")
                                                               : nullptr;
}

void make_initializable(Patch& patch, const Node& maker) {
  const Call call(maker);
  const std::string owner =
      call.receiver != nullptr ? patch.text(*call.receiver) : patch.v1() + ".data";
  patch.replace(call.callee, owner + ".make_initializable_iterator");
}

const Node* fetches_of(const Draft& draft, const Node& call) {
  if (!draft.facts.calls(call, {".run", ".eval"})) return nullptr;
  return runs_itself(draft, call) ? Call(call).receiver : Call(call).argument(0, "fetches");
}

const Node* feed_of(const Draft& draft, const Node& call) {
  if (fetches_of(draft, call) == nullptr) return nullptr;
  return Call(call).argument(runs_itself(draft, call) ? 0 : 1, "feed_dict");
}

const Node* session_of(const Draft& draft, const Node& call) {
  return runs_itself(draft, call) ? Call(call).argument(1, "session") : Call(call).receiver;
}

std::string run_code(const Patch& patch, std::string_view session, std::string_view fetch,
                     const std::vector<std::string>& entries) {
  return cat(session, ".run(", fetch,
             entries.empty() ? "" : ", feed_dict=" + dict_code(patch, entries), ")\n");
}

void insert_in_session(Patch& patch, const Node& opening, std::string_view code) {
  if (opening.is(NodeKind::kWith)) return patch.insert_before(first_statement(opening), code);
  patch.insert_after(opening, code);
}

void add_feeds(Draft& draft, const Node& call, const std::vector<std::string>& entries) {
  Patch& patch = draft.patch;
  if (Call(call).unpacks()) draft.refuse(call, "runs the graph with arguments that cannot be seen");
  const Node* feed = feed_of(draft, call);
  const std::string fed = dict_code(patch, entries);
  if (feed == nullptr) return patch.append_item(call, "feed_dict=" + fed, /*wraps=*/true);
  if (feed->is(NodeKind::kDict) && (!patch.is_python2() || !mentions(join(entries, " "), "**")))
    return patch.append_item(*feed, join(entries, ", "), /*wraps=*/true);
  if (feed->is(NodeKind::kNone)) return patch.replace(*feed, fed);
  const bool may_be_none = (draft.facts.kinds(*feed) & (is::kNone | is::kUnknown)) != 0;
  std::vector<std::string> all = {
      cat("**", may_be_none ? cat("(", patch.operand(*feed), " or {})") : patch.operand(*feed))};
  all.insert(all.end(), entries.begin(), entries.end());
  patch.replace(*feed, dict_code(patch, all));
}

std::string private_variable(const Draft& draft, std::string_view noun, std::string_view value,
                             std::string_view dtype) {
  const bool has_company =
      !draft.facts.effects.everywhere(kCollects | kReadsCollections | kNamesVariables).empty();
  return Patch::extra(cat(draft.patch.v1(), ".Variable(", value, ", trainable=False",
                          has_company ? cat(", collections=[], name=\"", noun, "_so_far\"") : "",
                          dtype.empty() ? "" : cat(", dtype=", dtype), ")"));
}

}  // namespace graphloop::advice
