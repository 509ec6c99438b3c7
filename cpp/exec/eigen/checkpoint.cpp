// The checkpoint format, and Saver's kernels. The index lists each tensor's name, dtype and shape,
// and the data file holds their elements in that order. A number is 8 bytes; a string is its length
// and then its bytes.
#include "exec/eigen/checkpoint.h"

#include <cstring>
#include <utility>

#include "exec/kernel.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr std::string_view kCheckpointMagic = "graphloop checkpoint 1\n";
constexpr std::string_view kIndexSuffix = ".index";
constexpr std::string_view kDataSuffix = ".data-00000-of-00001";

void put_number(std::string& file, int64_t number) {
  file.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void put_string(std::string& file, std::string_view text) {
  put_number(file, std::ssize(text));
  file += text;
}

class CheckpointFile {
 public:
  CheckpointFile(const Files& files, const std::string& prefix, std::string_view suffix)
      : path_(cat(prefix, suffix)) {
    std::optional<std::string> contents = files.read(path_);
    if (!contents) {
      throw Error("NotFoundError", cat("Failed to find any matching files for ", prefix));
    }
    contents_ = std::move(*contents);
  }

  bool at_end() const { return used_ == contents_.size(); }

  void require(bool holds) const {
    if (holds) return;
    throw Error("DataLossError",
                cat(path_,
                    " was not written by graphloop, which cannot read "
                    "TensorFlow's own checkpoints"),
                Cause::kUnsupported);
  }

  std::string_view bytes(int64_t count) {
    require(count >= 0 && std::cmp_less_equal(count, contents_.size() - used_));
    return std::string_view(contents_).substr(std::exchange(used_, used_ + count), count);
  }

  int64_t number() {
    int64_t value = 0;
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }

  std::string string() { return std::string(bytes(number())); }

 private:
  std::string path_;
  std::string contents_;
  size_t used_ = 0;
};

Tensor read_tensor(Budget& budget, CheckpointFile& index, CheckpointFile& data) {
  const DType dtype = dtype_from_name(index.string()).value_or(DType::kInvalid);
  index.require(is_plain(dtype) || dtype == DType::kString);
  Shape shape;
  for (int64_t rank = index.number(); rank > 0; --rank) shape.push_back(index.number());
  if (dtype == DType::kString) {
    index.require(shape.num_elements() >= 0);
    std::vector<std::string> strings;
    while (std::ssize(strings) < shape.num_elements()) strings.push_back(data.string());
    return Tensor::from_strings(budget, shape, std::move(strings));
  }
  Tensor tensor(budget, dtype, shape);
  const std::string_view bytes = data.bytes(tensor.byte_size());
  std::memcpy(tensor.mutable_bytes(), bytes.data(), bytes.size());
  return tensor;
}

std::span<const std::string> tensor_names(const Context& c, size_t count) {
  if (std::cmp_not_equal(c.input(1).size(), count)) {
    invalid("Got ", c.input(1).size(), " tensor names for ", count, " tensors");
  }
  for (const std::string& slice : c.input(2).strings()) {
    if (!slice.empty())
      throw Error("UnimplementedError", "Partitioned variables are not supported");
  }
  return c.input(1).strings();
}

void save(Context& c) {
  constexpr size_t kFirstTensor = 3;
  Checkpoint checkpoint;
  size_t input = kFirstTensor;
  for (const std::string& name : tensor_names(c, c.input_count() - kFirstTensor)) {
    checkpoint[name] = c.input(input++);
  }
  if (!c.services().is_dry()) write_checkpoint(c.services().files, c.string_input(0), checkpoint);
}

void restore(Context& c) {
  const Checkpoint checkpoint = read_checkpoint(c.services().files, c.budget(), c.string_input(0));
  size_t output = 0;
  for (const std::string& name : tensor_names(c, c.output_count())) {
    const auto found = checkpoint.find(name);
    if (found == checkpoint.end()) {
      throw Error("NotFoundError", cat("Key ", name, " not found in checkpoint"));
    }
    if (found->second.dtype() != c.output_dtype(output)) {
      invalid("tensor_name = ", name, "; expected dtype ", dtype_name(c.output_dtype(output)),
              " does not equal original dtype ", dtype_name(found->second.dtype()));
    }
    c.set_output(output++, found->second);
  }
}

void merge_checkpoints(Context& c) {
  if (c.services().is_dry()) return;
  Files& files = c.services().files;
  Checkpoint merged;
  for (const std::string& prefix : c.input(0).strings()) {
    merged.merge(read_checkpoint(files, c.budget(), prefix));
    files.remove(cat(prefix, kIndexSuffix));
    files.remove(cat(prefix, kDataSuffix));
    const std::string folder = normal_path(prefix + "/..");
    const auto left = files.list(folder);
    if (c.attr<bool>("delete_old_dirs") && left && left->empty()) files.remove(folder);
  }
  write_checkpoint(files, c.string_input(1), merged);
}

constexpr KernelDef kCheckpointKernels[] = {
    {"SaveV2", save},
    {"RestoreV2", restore},
    {"MergeV2Checkpoints", merge_checkpoints},
};

}  // namespace

void write_checkpoint(Files& files, const std::string& prefix, const Checkpoint& checkpoint) {
  std::string index(kCheckpointMagic);
  std::string data;
  for (const auto& [name, tensor] : checkpoint) {
    put_string(index, name);
    put_string(index, dtype_name(tensor.dtype()));
    put_number(index, tensor.rank());
    for (const int64_t size : tensor.shape()) put_number(index, size);
    for (const std::string& text : tensor.strings()) put_string(data, text);
    if (is_plain(tensor.dtype())) data.append(tensor.data<char>(), tensor.byte_size());
  }
  files.write(cat(prefix, kDataSuffix), std::move(data));
  files.write(cat(prefix, kIndexSuffix), std::move(index));
}

Checkpoint read_checkpoint(const Files& files, Budget& budget, const std::string& prefix) {
  CheckpointFile index(files, prefix, kIndexSuffix);
  CheckpointFile data(files, prefix, kDataSuffix);
  index.require(index.bytes(std::ssize(kCheckpointMagic)) == kCheckpointMagic);
  Checkpoint checkpoint;
  while (!index.at_end()) {
    const std::string name = index.string();
    checkpoint[name] = read_tensor(budget, index, data);
  }
  return checkpoint;
}

std::span<const KernelDef> checkpoint_kernels() { return kCheckpointKernels; }

}  // namespace graphloop::exec
