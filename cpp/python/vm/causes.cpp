#include "python/vm/causes.h"

#include <algorithm>

#include "python/python.h"
#include "python/syntax/symbols.h"

namespace graphloop::python {
namespace {

// Whether this takes an item from `sys.argv`, or unpacks it.
bool takes_an_argument(const Place& place) {
  const Node* node = place.node;
  while (!node->is(NodeKind::kSubscript) && !node->is_statement() && node->parent != nullptr &&
         is_target(*node)) {
    node = node->parent;
  }
  if (node->is(NodeKind::kAssign)) node = &node->last();
  while (node->is(NodeKind::kSubscript)) node = &(*node)[0];
  return Symbols::in(*place.file).of(*node) == "sys.argv";
}

}  // namespace

bool is_library_module(const Value& value) {
  const Module* module = value.as<Module>();
  if (module == nullptr) return false;
  const Value* file = module->attributes()->find_name("__file__");
  return file == nullptr || !file->is<Str>() || !file->get<Str>().text().starts_with(Files::kTop);
}

Cause cause_of(Vm& vm, const Value& exception) {
  Exception& error = exception.get<Exception>();
  if (error.stated_cause) return *error.stated_cause;
  const auto is = [&](std::string_view type) { return is_exception(vm, exception, type); };
  if (is("ImportError") || is("OSError") || is("EOFError") || is("NotFoundError") ||
      (is("NameError") && !is("UnboundLocalError"))) {
    return Cause::kMissingInput;
  }
  if (error.traceback.empty()) return Cause::kProgram;
  const Place& place = error.traceback.front();
  if (place.node->is(NodeKind::kRaise)) return Cause::kProgram;
  if (is("NotImplementedError") || is("UnimplementedError"))
    return error.args->items.empty() ? Cause::kProgram : Cause::kUnsupported;
  if ((is("IndexError") || is("ValueError")) && takes_an_argument(place))
    return Cause::kMissingInput;
  const Value* subject = error.ensure_attributes().find_name("obj");
  const bool lacks_member =
      is("AttributeError") && subject != nullptr && is_library_module(*subject);
  return lacks_member ? Cause::kUnsupported : Cause::kProgram;
}

}  // namespace graphloop::python
