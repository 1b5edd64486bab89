#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <cairo.h>

#include "plot/lettering.h"

namespace kobushi {

using Colour = uint32_t;  // 0xRRGGBB

constexpr int kMostRows = 32767;  // of pixels; cairo's limit

// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array<Colour, 7> kPalette = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                            0x56B4E9, 0xD55E00, 0x000000};
constexpr Colour kInk = 0x202020;
constexpr Colour kGrid = 0xE0E0E0;
constexpr Colour kPaper = 0xF7F7F7;
constexpr Colour kWhite = 0xFFFFFF;

// `share` of the way from one colour to the other.
Colour blend(Colour from, Colour to, double share);

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  Point centre() const { return {x + width / 2, y + height / 2}; }
};

struct Picture {
  int width = 1400;
  std::string format = "png";  // or "svg"
};

// A white picture to draw on, in pixels from its top left corner.
class Canvas {
 public:
  Canvas(const Picture& picture, double height);

  void fill(const Box& box, Colour colour);
  void line(const std::vector<Point>& points, Colour colour, double thickness = 1);
  void dot(Point centre, Colour colour, double radius = 3.5);

  // `anchor` is 0 to start at the point, 0.5 to centre on it and 1 to end there. Words that are wider than
  // `room` are cut.
  void text(const std::string& words, Point at, double anchor = 0, double room = kWidestText);

  // Rows of `columns` pixels from the top down, stretched over `box`.
  void image(const Box& box, const std::vector<Colour>& pixels, int columns);

  // The file's bytes.
  std::string finish();

 private:
  void use(Colour colour);
  std::string with_words(const std::string& svg) const;

  std::unique_ptr<std::string> bytes_ = std::make_unique<std::string>();
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen_;
  std::vector<std::pair<Point, std::string>> words_;
};

}  // namespace kobushi
