#include "model/model_file.h"

#include <filesystem>

#include "base/bytes.h"
#include "base/file_kind.h"
#include "base/output.h"
#include "base/paths.h"

namespace kobushi {
namespace {

constexpr size_t kMaxHeaderBytes = 16 << 20;

TensorBytes parse_tensor(const Json& entry, std::string_view data) {
  TensorBytes tensor{.dtype = entry.at("dtype"), .shape = entry.at("shape")};
  const size_t begin = entry.at("data_offsets").at(0);
  const size_t end = entry.at("data_offsets").at(1);
  if (begin > end || end > data.size()) throw Error("the file is cut short");
  size_t size = element_size(tensor.dtype);
  for (const int64_t extent : tensor.shape) {
    if (extent < 0 || __builtin_mul_overflow(size, extent, &size)) throw Error("the shape is impossible");
  }
  if (size != end - begin) throw Error("the shape does not fit the data");
  tensor.bytes = data.substr(begin, size);
  return tensor;
}

MappedFile map_model(Input input) {
  const FileKind kind = file_kind(input);
  if (kind != FileKind::kModel) throw Error("{}: is {}, not a model", input.name(), describe(kind));
  return MappedFile(input);
}

}  // namespace

size_t element_size(const std::string& dtype) {
  static const std::map<std::string, size_t> sizes = {{"F64", 8},  {"I64", 8}, {"F32", 4}, {"I32", 4},
                                                      {"BF16", 2}, {"F16", 2}, {"U8", 1}};
  if (!sizes.contains(dtype)) throw Error("unknown number type '{}'", dtype);
  return sizes.at(dtype);
}

Safetensors parse_safetensors(std::string_view file) {
  ByteReader bytes(file);
  const auto header_size = bytes.number<uint64_t>();
  if (header_size > kMaxHeaderBytes)
    throw Error("the header is larger than the limit of {} MiB", kMaxHeaderBytes >> 20);
  const Json header = parse_json(bytes.bytes(header_size));
  Safetensors content;
  for (const auto& entry : header.items()) {
    if (entry.key() == "__metadata__") {
      content.metadata = entry.value();
    } else {
      content.tensors[entry.key()] =
          at_place("tensor " + entry.key(), [&] { return parse_tensor(entry.value(), bytes.rest()); });
    }
  }
  return content;
}

ModelFile::ModelFile(Input input) : name_(input.name()), file_(map_model(std::move(input))) {
  at_place(name_, [&] { parse(); });
}

void ModelFile::parse() {
  Safetensors content = parse_safetensors(file_.bytes());
  if (!content.metadata.contains("kobushi"))
    throw Error("is a safetensors file, but no Kobushi model; model-import takes vocoders");
  description_ = parse_json(content.metadata["kobushi"].get<std::string>());
  if (const int version = description_.at("version"); version != kModelVersion) {
    throw Error("the model has version {}, and this release reads {}; update Kobushi", version,
                kModelVersion);
  }
  tensors_ = std::move(content.tensors);
}

const Json& ModelFile::part(const char* field, const char* what) const {
  if (!description_.contains(field))
    throw Error("holds no {}: it is a {} model", what, description_.value("kind", "nameless"));
  return description_[field];
}

std::string model_path(const std::string& model) {
  const std::string bundled = bundled_path("models/" + model + ".safetensors");
  const bool is_name = model.find_first_of("/.") == std::string::npos;
  return is_name && std::filesystem::exists(bundled) ? bundled : model;
}

void write_model(const std::string& path, Json description, const StoredTensors& tensors) {
  description["version"] = kModelVersion;
  Json header = {{"__metadata__", {{"kobushi", dump_json(description)}}}};
  size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const size_t end = offset + tensor.bytes.size();
    header[name] = {{"dtype", tensor.dtype}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = dump_json(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  Output output(path, Output::Content::kBinary);
  output.make_durable();
  output.write(pack(uint64_t{text.size()}) + text);
  for (const auto& [name, tensor] : tensors) output.write(tensor.bytes);
  output.commit();
}

}  // namespace kobushi
