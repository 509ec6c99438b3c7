#include "advice/verify/coherence.h"

#include "advice/facts/flow.h"

namespace graphloop::advice {
namespace {

/// The names that are read where no assignment can have reached.
NameSet unassigned_reads(const SourceFile& file) {
  const Api api({&file});
  const Flow flow(api);
  NameSet names;
  for (const Node* name : nodes_of_kind(*file.root, NodeKind::kName)) {
    const bool is_declared =
        name->parent->is(NodeKind::kGlobal) || name->parent->is(NodeKind::kNonlocal);
    const bool is_supplied = api.bindings(*name).empty() && roles_of(api.symbol(*name)) != 0;
    if (is_read(*name) && !is_declared && !is_supplied && flow.reaching(*name).definitions.empty())
      names.insert(name->text);
  }
  return names;
}

}  // namespace

std::string incoherence(const SourceFile& original, std::string fixed) {
  const std::unique_ptr<SourceFile> file =
      python::parse(original.path, std::move(fixed), python::kMaxNesting);
  if (file->root == nullptr) return cat(file->fault.type, ": ", file->fault.message);
  const NameSet known = unassigned_reads(original);
  for (const std::string& name : unassigned_reads(*file)) {
    if (!known.contains(name) && name != "tf")
      return cat("`", name, "` would be read before it is assigned");
  }
  return "";
}

}  // namespace graphloop::advice
