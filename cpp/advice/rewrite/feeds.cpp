#include "advice/rewrite/feeds.h"

#include "base/text.h"

namespace graphloop::advice {
namespace {

/// Whether the call is a method of the thing fetched, and not of a session.
bool runs_itself(const Profile& profile, const Node& call) {
  const Observed owner = profile.observed(*receiver(call));
  return callee_name(call) == "eval" ||
         (owner.seen() ? owner.last.is_symbolic() : argument(call, 0, "fetches") == nullptr);
}

std::string feed_argument(const std::vector<std::string>& entries) {
  if (entries.size() == 1 && entries[0].starts_with("**"))
    return "feed_dict=" + entries[0].substr(2);
  return cat("feed_dict={", join(entries, ", "), "}");
}

}  // namespace

std::string placeholder_code(const Patch& patch, DType dtype, const Shape& shape) {
  return cat(patch.v1(), ".placeholder(", patch.dtype(dtype), ", ", Patch::shape(shape), ")");
}

DType dtype_to_feed(const Profile& profile, const Node& data) {
  const DType converted = profile.converted_dtype(data);
  return converted != DType::kInvalid ? converted : profile.value(data).dtype;
}

std::string noun_for(const Node& expression) {
  if (expression.is(NodeKind::kName) || expression.is(NodeKind::kAttribute)) {
    const size_t start = expression.text.find_first_not_of('_');
    return start == std::string::npos ? "value" : expression.text.substr(start);
  }
  if (expression.is(NodeKind::kSubscript) && expression[1].is(NodeKind::kStr)) {
    const std::string& key = expression[1].text;
    if (!key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos)
      return key;
  }
  if (expression.is(NodeKind::kCall)) {
    const std::string_view callee = callee_name(expression);
    if (is_one_of(callee, {"astype", "reshape", "copy", "flatten"}) &&
        receiver(expression) != nullptr && !is_name(*receiver(expression), "np")) {
      return noun_for(*receiver(expression));
    }
    for (const std::string_view verb : {"next_", "get_", "load_", "read_", "make_", "sample_"}) {
      if (callee.starts_with(verb) && callee != verb)
        return std::string(callee.substr(verb.size()));
    }
    const bool converts = is_one_of(callee, {"array", "asarray", "float", "int", "float32"});
    return converts && expression.size() > 1 ? noun_for(expression[1]) : "value";
  }
  for (const Node* child : expression.children) {
    if (child == nullptr) continue;
    if (std::string noun = noun_for(*child); noun != "value") return noun;
  }
  return "value";
}

std::string noun_for_use(const Profile& profile, const Node& expression) {
  const Node& user = *expression.parent;
  if (expression.kind <= NodeKind::kCall) return noun_for(expression);
  if (user.is(NodeKind::kSlice)) return user.children[0] == &expression ? "start" : "stop";
  if (user.is(NodeKind::kKeyword)) return user.text;
  if (callee_name(user) == "assign" && receiver(user) != nullptr && &expression == &user.last())
    return noun_for(user.size() == 2 ? *receiver(user) : user[1]);
  for (const Growth* growth :
       user.is(NodeKind::kCall) ? profile.growth_in(user) : std::vector<const Growth*>{}) {
    for (size_t depth = 1; depth < growth->stack.size(); ++depth) {
      const Node& callee = scope_of(*growth->stack[depth].node);
      if (growth->stack[depth - 1].node != &user || !callee.is(NodeKind::kFunction)) continue;
      const size_t bound = class_of_method(callee) != nullptr ? 1 : 0;
      for (size_t i = bound; i < callee[0].size(); ++i) {
        if (argument(user, i - bound) == &expression) return callee[0][i].text;
      }
    }
  }
  return noun_for(expression);
}

const Node* converted_value(const Node& call) {
  const std::string_view callee = callee_name(call);
  if (!is_one_of(callee, {"constant", "convert_to_tensor"})) return nullptr;
  if (callee == "constant" && argument(call, 2, "shape") != nullptr) return nullptr;
  return argument(call, 0, "value");
}

bool makes_variable(const Node& node) {
  return is_one_of(callee_name(node), {"Variable", "get_variable"});
}

bool makes_one_shot_iterator(const Node& node) {
  return callee_name(node) == "make_one_shot_iterator" && receiver(node) != nullptr;
}

bool initializes_variables(const Node& node) {
  const std::string_view callee = callee_name(node);
  return callee.ends_with("variables_initializer") || callee.starts_with("initialize_");
}

const Node* fetches_of(const Profile& profile, const Node& call) {
  if (receiver(call) == nullptr || !is_one_of(callee_name(call), {"run", "eval"})) return nullptr;
  const bool is_innermost = std::any_of(
      profile.run_sites.begin(), profile.run_sites.end(),
      [&](const RunSite& site) { return !site.stack.empty() && site.stack.back().node == &call; });
  if (!is_innermost && profile.observed(*receiver(call)).seen()) return nullptr;
  return runs_itself(profile, call) ? receiver(call) : argument(call, 0, "fetches");
}

const Node* session_of(const Profile& profile, const Node& call) {
  return runs_itself(profile, call) ? argument(call, 1, "session") : receiver(call);
}

std::string run_code(std::string_view session, std::string_view fetch,
                     const std::vector<std::string>& entries) {
  return cat(session, ".run(", fetch, entries.empty() ? "" : ", " + feed_argument(entries), ")\n");
}

void insert_in_session(Patch& patch, const Node& opening, std::string_view code) {
  if (opening.is(NodeKind::kWith)) return patch.insert_before(body_of(opening)[0], code);
  patch.insert_after(opening, code);
}

void add_feeds(const Profile& profile, Patch& patch, const Node& call,
               const std::vector<std::string>& entries) {
  const std::string items = join(entries, ", ");
  const Node* feed = argument(call, runs_itself(profile, call) ? 0 : 1, "feed_dict");
  if (feed == nullptr) {
    patch.append_item(call, feed_argument(entries), /*wraps=*/true);
  } else if (feed->is(NodeKind::kDict)) {
    patch.append_item(*feed, items, /*wraps=*/true);
  } else if (profile.value(*feed).kind == Kind::kNone) {
    patch.replace(*feed, cat("{", items, "}"));
  } else {
    patch.replace(*feed, cat("{**", patch.operand(*feed), ", ", items, "}"));
  }
}

}  // namespace graphloop::advice
