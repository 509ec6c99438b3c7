// Attributes of a native module that are written in Python, and parsed only on first use.
#include "python/stdlib/modules.h"

namespace graphloop::python {
namespace {

// Both functions capture (module, home, names).
Value lazy_getattr(Vm& vm, const Args& args) {
  args.expect(1);
  const std::vector<Value>& captured = args.callee().captured.get<Tuple>().items;
  if (!contains(vm, captured[2], args[0])) return {};
  const std::string& name = to_text(vm, args[0]);
  Value found = get_attr(vm, import_module(vm, to_text(vm, captured[1])), name);
  captured[0].get<Module>().set(name, found);
  return found;
}

Value lazy_dir(Vm& vm, const Args& args) {
  const std::vector<Value>& captured = args.callee().captured.get<Tuple>().items;
  const Ref<Set> names = vm.make<Set>();
  for (std::string& name : attribute_names(vm, captured[0])) names->add(vm.str(std::move(name)));
  for (const Value& name : captured[2].get<Tuple>().items) names->add(name);
  return names;
}

}  // namespace

void add_lazy_attributes(Vm& vm, Module& module, std::string_view home,
                         std::initializer_list<std::string_view> names) {
  std::vector<Value> known;
  known.reserve(names.size());
  for (const std::string_view name : names) known.emplace_back(&vm.intern(name));
  const Value captured = vm.tuple({&module, &vm.intern(home), vm.tuple(std::move(known))});
  for (const FunctionSpec& spec :
       {FunctionSpec{"__getattr__", lazy_getattr}, FunctionSpec{"__dir__", lazy_dir}}) {
    module.set(spec.name, vm.make<NativeFunction>(spec, captured));
  }
}

}  // namespace graphloop::python
