// `_files`: the run's in-memory file system, on which `open`, `os` and `pathlib` are written.
#include "python/stdlib/modules.h"

namespace graphloop::python {
namespace {

const std::string& path_argument(Vm& vm, const Args& args, size_t count = 1) {
  args.expect(count);
  return to_text(vm, args[0], "path");
}

Value files_read(Vm& vm, const Args& args) {
  std::optional<std::string> data = vm.files().read(path_argument(vm, args));
  return data ? vm.bytes(std::move(*data)) : Value::none();
}

Value files_write(Vm& vm, const Args& args) {
  const std::string& path = path_argument(vm, args, 2);
  vm.files().write(path, args.drop(1).self<Bytes>().data);
  return Value::none();
}

Value files_append(Vm& vm, const Args& args) {
  const std::string& path = path_argument(vm, args, 2);
  vm.files().append(path, args.drop(1).self<Bytes>().data);
  return Value::none();
}

Value files_is_file(Vm& vm, const Args& args) {
  return Value::boolean(vm.files().is_file(path_argument(vm, args)));
}

Value files_names(Vm& vm, const Args& args) {
  const auto names = vm.files().list(path_argument(vm, args));
  if (!names) return Value::none();
  const Ref<List> list = vm.list();
  for (const std::string& name : *names) list->append(vm.str(name));
  return list;
}

Value files_make_folder(Vm& vm, const Args& args) {
  vm.files().make_folder(path_argument(vm, args));
  return Value::none();
}

Value files_remove(Vm& vm, const Args& args) {
  return Value::boolean(vm.files().remove(path_argument(vm, args)));
}

Value files_working_folder(Vm& vm, const Args& /*args*/) {
  return vm.str(Files::absolute(vm.files().working_folder()));
}

constexpr FunctionSpec kFilesFunctions[] = {
    {"read", files_read},     {"write", files_write},
    {"append", files_append}, {"is_file", files_is_file},
    {"names", files_names},   {"make_folder", files_make_folder},
    {"remove", files_remove}, {"working_folder", files_working_folder},
};

}  // namespace

const ModuleSpec kFilesModule{.name = "_files", .functions = kFilesFunctions};

}  // namespace graphloop::python
