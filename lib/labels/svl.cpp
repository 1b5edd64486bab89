#include <cmath>
#include <sstream>

#include <pugixml.hpp>

#include "base/error.h"
#include "base/text.h"
#include "labels/formats.h"

namespace kobushi {
namespace {

constexpr int kWrittenRate = 44100;  // Sonic Visualiser's usual rate; 10 ms is a whole number of its samples

}  // namespace

Recording parse_svl(std::string_view text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
    throw Error("the XML is cut short or malformed ({})", result.description());
  }
  const pugi::xml_node data = document.child("sv").child("data");
  if (!data) throw Error("is XML, but not a Sonic Visualiser layer");
  const auto number = [](pugi::xml_node node, const char* name) {
    if (const auto value = parse_number(node.attribute(name).value())) return *value;
    throw Error("a <{}> has no {}; export a region layer", node.name(), name);
  };
  Recording recording;
  for (const pugi::xml_node dataset : data.children("dataset")) {
    const double rate = number(
        data.find_child_by_attribute("model", "dataset", dataset.attribute("id").value()), "sampleRate");
    for (const pugi::xml_node point : dataset.children("point")) {
      const double frame = number(point, "frame");
      recording.events.push_back({.onset = frame / rate,
                                  .offset = (frame + number(point, "duration")) / rate,
                                  .label = std::string(trim(point.attribute("label").value()))});
    }
  }
  return recording;
}

std::string svl_text(const Recording& recording) {
  pugi::xml_document document;
  document.load_string(R"(<!DOCTYPE sonic-visualiser><sv><data>
    <model id="1" name="" type="sparse" dimensions="3" subtype="region" resolution="1" notifyOnAdd="true" dataset="0"/>
    <dataset id="0" dimensions="3"/></data><display><layer id="2" type="regions" name="Regions" model="1"/></display></sv>)",
                       pugi::parse_default | pugi::parse_doctype);
  const pugi::xml_node data = document.child("sv").child("data");
  data.child("model").append_attribute("sampleRate") = kWrittenRate;
  std::map<std::string, size_t> heights;  // each class has its own
  for (const Event& event : recording.events) {
    pugi::xml_node point = data.child("dataset").append_child("point");
    point.append_attribute("frame") = std::llround(event.onset * kWrittenRate);
    point.append_attribute("value") = heights.try_emplace(event.label, heights.size()).first->second;
    point.append_attribute("duration") =
        std::llround(event.offset * kWrittenRate) - std::llround(event.onset * kWrittenRate);
    point.append_attribute("label") = event.label.c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace kobushi
