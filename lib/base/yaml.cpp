#include "base/yaml.h"

#include <sstream>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {
namespace {

constexpr size_t kMaxDepth = 64;
constexpr size_t kMaxCopiedBytes = 1 << 20;

// From the parser's events: yaml-cpp's own tree takes many times the memory, and may have cycles.
class Builder : public YAML::EventHandler {
 public:
  Json document() && { return std::move(open_.front().value[0]); }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t anchor) override { add(Json(), anchor); }
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t anchor,
                const std::string& value) override {
    add(value, anchor);
  }
  void OnAlias(const YAML::Mark&, YAML::anchor_t anchor) override {
    add(copy_of(anchored_[anchor]), YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Json::array(), anchor);
  }
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Json::object(), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Json value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<std::string> key;
  };

  Json copy_of(const Json& value) {
    const std::string text = dump_json(value);
    copied_ += text.size();
    if (copied_ > kMaxCopiedBytes)
      throw Error("YAML aliases repeat more than the limit of {} MiB", kMaxCopiedBytes >> 20);
    return parse_json(text);
  }

  void open(Json empty, YAML::anchor_t anchor) {
    if (open_.size() > kMaxDepth) throw Error("YAML is nested deeper than the limit of {} levels", kMaxDepth);
    open_.push_back({.value = std::move(empty), .anchor = anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    add(std::move(done.value), done.anchor);
  }

  void add(Json value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = copy_of(value);
    Open& parent = open_.back();
    if (parent.value.is_array()) {
      parent.value.push_back(std::move(value));
    } else if (parent.key) {
      parent.value[*std::exchange(parent.key, std::nullopt)] = std::move(value);
    } else {
      parent.key = value.is_string() ? value.get<std::string>() : "";
    }
  }

  std::vector<Open> open_ = {{.value = Json::array()}};
  std::map<YAML::anchor_t, Json> anchored_;
  size_t copied_ = 0;
};

}  // namespace

Json parse_yaml(const std::string& text) {
  std::istringstream stream(text);
  Builder builder;
  try {
    YAML::Parser(stream).HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    throw Error("line {}: the YAML is malformed ({})", error.mark.line + 1, error.msg);
  }
  return std::move(builder).document();
}

double yaml_number(const Json& scalar) {
  if (scalar.is_number()) return scalar;
  if (const auto value = parse_number(scalar.is_string() ? scalar.get<std::string>() : "")) return *value;
  throw Error("{} is not a number", dump_json(scalar).substr(0, 60));
}

}  // namespace kobushi
