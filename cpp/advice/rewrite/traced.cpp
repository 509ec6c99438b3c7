#include "advice/rewrite/traced.h"

#include <set>

#include "base/text.h"

namespace graphloop::advice {

Nodes tracing_calls(const Draft& draft) {
  Nodes calls;
  for (const Trace* trace : draft.fault.traces) {
    const Place& call = trace->call.back();
    if (call.file != &draft.patch.file() || !call.node->is(NodeKind::kCall)) {
      throw Unfixable{"the function is called from elsewhere"};
    }
    add_once(calls, call.node);
  }
  return calls;
}

bool is_made_again(const Fault& fault) {
  std::set<uint32_t> functions;
  for (const Trace* trace : fault.traces) functions.insert(trace->function);
  return 2 * functions.size() >= fault.traces.size();
}

bool is_changing_number(const Observed& seen) {
  return seen.varies && seen.last.is_data() && seen.last.kind != Kind::kBool;
}

std::string as_constant(const Patch& patch, std::string_view code, const Sample& value,
                        DType dtype) {
  const bool is_default = value.dtype == dtype && value.kind != Kind::kArray;
  return cat(patch.tf(), ".constant(", code, is_default ? "" : ", " + patch.dtype(dtype), ")");
}

void promote_body(Draft& draft, Promotion& promotion) {
  const Node& body = body_of(draft.target);
  bool prints = false;
  for (const Node* call : find_all(body, is_print)) {
    promotion.leave(*call);
    prints = true;
  }
  if (prints)
    draft.notes.emplace_back("A print in the function now runs once. Use tf.print for each call.");
  promotion.rewrite(body);
  draft.patch.insert_before(body[is_docstring(body[0]) && body.size() > 1 ? 1 : 0],
                            promotion.tables_code());
}

}  // namespace graphloop::advice
