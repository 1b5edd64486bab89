#pragma once

#include <memory>
#include <string>

#include <pango/pangocairo.h>

namespace kobushi {

constexpr double kFontSize = 12;
constexpr double kWidestText = 2000;

// A line of text in any script, set in the bundled fonts, so that it looks the same on every machine.
class Lettering {
 public:
  // What is wider than `room` ends in an ellipsis.
  explicit Lettering(const std::string& words, double room = kWidestText);

  // The words as valid UTF-8, without control characters.
  const std::string& text() const { return text_; }
  double width() const;
  void draw(cairo_t* pen, double left, double baseline) const;

 private:
  std::string text_;
  std::unique_ptr<PangoLayout, void (*)(void*)> layout_;
};

}  // namespace kobushi
