#include "checkpoint/checkpoint.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/file_kind.h"
#include "base/zip.h"
#include "checkpoint/pickle.h"
#include "model/model_file.h"

namespace kobushi {
namespace {

using enum PickleValue::Kind;

constexpr int kMaxDepth = 16;
constexpr size_t kMaxPickleBytes = 64 << 20;
constexpr size_t kMaxAxes = 8;

// A view into a storage, in elements.
struct View {
  std::string dtype;  // as safetensors names it
  std::string storage;
  int64_t offset = 0;
  std::vector<int64_t> shape, strides;
};

std::string dtype_of(const PickleValue& persistent) {
  static const std::map<std::string, std::string> names = {
      {"Float", "F32"}, {"Half", "F16"}, {"BFloat16", "BF16"}, {"Double", "F64"},
      {"Long", "I64"},  {"Int", "I32"},  {"Byte", "U8"},       {"Bool", "U8"}};
  for (const auto& [name, dtype] : names) {
    if (persistent.item(1).text == std::format("torch.{}Storage", name)) return dtype;
  }
  throw Error("holds a {}, which is no tensor of weights", persistent.item(1).text);
}

// Copies arrays out of storages, but never more in all than the file could honestly hold.
class Copier {
 public:
  explicit Copier(size_t file_bytes) : values_left_(4 * file_bytes) {}

  void add(const std::string& name, const View& view, std::string_view storage) {
    if (view.dtype.find('F') == std::string::npos) return;
    const auto width = static_cast<int64_t>(element_size(view.dtype));
    const int64_t stored = std::ssize(storage) / width;
    double count = 1;
    auto last = static_cast<double>(view.offset);
    for (size_t axis = 0; axis < view.shape.size(); ++axis) {
      if (view.shape[axis] == 0) return;
      if (view.shape[axis] < 0 || view.strides[axis] < 0)
        throw Error("tensor {} has an impossible shape", name);
      count *= static_cast<double>(view.shape[axis]);
      last += static_cast<double>(view.shape[axis] - 1) * static_cast<double>(view.strides[axis]);
    }
    if (view.offset < 0 || last >= static_cast<double>(stored))
      throw Error("tensor {} reaches past its data; the file is cut short or damaged", name);
    if (count > static_cast<double>(values_left_)) throw Error("the tensors are far larger than the file");
    values_left_ -= static_cast<size_t>(count);
    Array& array =
        arrays[name] = {.shape = view.shape, .values = std::vector<float>(static_cast<size_t>(count))};
    for (int64_t i = 0; i < std::ssize(array.values); ++i) {
      int64_t place = view.offset;
      for (int64_t axis = std::ssize(view.shape) - 1, rest = i; axis >= 0; rest /= view.shape[axis--])
        place += rest % view.shape[axis] * view.strides[axis];
      ByteReader bytes(storage.substr(place * width));
      array.values[i] = width == 4   ? bytes.number<float>()
                        : width == 8 ? static_cast<float>(bytes.number<double>())
                        : view.dtype == "F16"
                            ? static_cast<float>(bytes.number<_Float16>())
                            : std::bit_cast<float>(uint32_t{bytes.number<uint16_t>()} << 16);
    }
  }

  Arrays arrays;

 private:
  size_t values_left_;
};

// Finds the tensors in nested dictionaries, and every storage that the pickle mentions anywhere.
struct Contents {
  explicit Contents(const Unpickler& pickle, const PickleValue& root) {
    visit(root, "", 0);
    for (const PickleValue& value : pickle.values()) {
      if (value.kind == kPersistent && value.item(0).text == "storage")
        dtypes[value.item(2).text] = dtype_of(value);
    }
  }

  void visit(const PickleValue& value, const std::string& name, int depth) {
    if (depth > kMaxDepth)
      throw Error("dictionaries are nested deeper than the limit of {} levels", kMaxDepth);
    if (value.kind == kCall && value.text.starts_with("torch._utils._rebuild_parameter"))
      return visit(value.item(0), name, depth + 1);
    if (value.kind == kCall && value.text.starts_with("torch._utils._rebuild_tensor")) {
      View& view = views[name] = {.dtype = dtype_of(value.item(0)),
                                  .storage = value.item(0).item(2).text,
                                  .offset = value.item(1).as_integer()};
      if (value.item(2).items.size() > kMaxAxes)
        throw Error("tensor {} has more than {} axes", name, kMaxAxes);
      for (size_t axis = 0; axis < value.item(2).items.size(); ++axis) {
        view.shape.push_back(value.item(2).item(axis).as_integer());
        view.strides.push_back(value.item(3).item(axis).as_integer());
      }
    }
    if (value.kind != kDictionary || !seen.insert(&value).second) return;
    for (size_t i = 0; i + 1 < value.items.size(); i += 2) {
      if (value.item(i).kind == kText)
        visit(value.item(i + 1), name + (name.empty() ? "" : ".") + value.item(i).text, depth + 1);
    }
  }

  std::map<std::string, View> views;
  std::map<std::string, std::string> dtypes;  // by storage
  std::set<const PickleValue*> seen;
};

// Five pickles (a magic number, a version, facts on the machine, the object, the storages' keys), then the
// storages.
void read_legacy(std::string_view file, bool (*wanted)(const std::string&), Copier& copier) {
  ByteReader bytes(file);
  Unpickler pickle;
  constexpr auto kMagic = static_cast<int64_t>(0xA86A20F9469CFC6C);  // its low 64 bits
  if (pickle.load(bytes).integer != kMagic) throw Error("is a pickle, but not one from torch.save");
  pickle.load(bytes);
  pickle.load(bytes);
  const Contents contents(pickle, pickle.load(bytes));
  std::map<std::string, std::string_view> storages;
  for (const PickleValue* key : pickle.load(bytes).items) {
    if (!contents.dtypes.contains(key->text)) throw Error("the file lists a storage that no tensor uses");
    const auto count = bytes.number<uint64_t>();
    storages[key->text] =
        bytes.bytes(std::min<uint64_t>(count, file.size()) * element_size(contents.dtypes.at(key->text)));
  }
  for (const auto& [name, view] : contents.views) {
    if (wanted(name)) copier.add(name, view, storages[view.storage]);
  }
}

void read_zip(std::string_view file, bool (*wanted)(const std::string&), Copier& copier) {
  ZipArchive archive(file, 4 * file.size() + kMaxPickleBytes);
  const std::vector<std::string> names = archive.names();
  const auto index =
      std::ranges::find_if(names, [](const std::string& name) { return name.ends_with("/data.pkl"); });
  if (index == names.end()) throw Error("is a zip archive, but no checkpoint; unpack it first");
  const std::string pickled = archive.read(*index);
  ByteReader bytes(pickled);
  Unpickler pickle;
  const Contents contents(pickle, pickle.load(bytes));
  std::map<std::string, std::string> storages;
  for (const auto& [name, view] : contents.views) {
    if (!wanted(name)) continue;
    if (!storages.contains(view.storage))
      storages[view.storage] = archive.read(index->substr(0, index->size() - 4) + '/' + view.storage);
    copier.add(name, view, storages[view.storage]);
  }
}

void read_safetensors(std::string_view file, bool (*wanted)(const std::string&), Copier& copier) {
  for (const auto& [name, tensor] : parse_safetensors(file).tensors) {
    if (!wanted(name) || tensor.bytes.empty()) continue;
    View view{.dtype = tensor.dtype,
              .shape = tensor.shape,
              .strides = std::vector<int64_t>(tensor.shape.size(), 1)};
    for (size_t axis = view.shape.size(); axis-- > 1;)
      view.strides[axis - 1] = view.strides[axis] * view.shape[axis];
    copier.add(name, view, tensor.bytes);
  }
}

}  // namespace

void check_checkpoint_size(size_t bytes) {
  constexpr size_t kMaxGib = 4;
  if (bytes > kMaxGib << 30) throw Error("is larger than the limit of {} GiB", kMaxGib);
}

Arrays parse_checkpoint(std::string_view bytes, bool (*wanted)(const std::string& name)) {
  check_checkpoint_size(bytes.size());
  Copier copier(bytes.size());
  if (file_kind(bytes) == FileKind::kModel) {
    read_safetensors(bytes, wanted, copier);
  } else if (bytes.starts_with("PK")) {
    read_zip(bytes, wanted, copier);
  } else if (bytes.starts_with('\x80')) {
    read_legacy(bytes, wanted, copier);
  } else {
    throw Error("is no checkpoint: neither torch.save's nor safetensors{}",
                bytes.starts_with("version https://git-lfs") ? "; it is a Git LFS pointer" : "");
  }
  return std::move(copier.arrays);
}

}  // namespace kobushi
