#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <cairo.h>

namespace kobushi {

using Colour = uint32_t;  // 0xRRGGBB

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

struct Point {
  double x = 0;
  double y = 0;
};

// A white picture to draw on, in pixels from its top left corner.
class Canvas {
 public:
  Canvas(int width, int height);

  void fill(const Box& box, Colour colour);
  void line(const std::vector<Point>& points, Colour colour, double thickness = 1);
  void dot(Point centre, Colour colour);
  // `anchor` is 0 to start at the point, 0.5 to centre on it and 1 to end there.
  void text(const std::string& words, Point at, double anchor = 0);
  double text_width(const std::string& words);
  // Rows of `columns` pixels from the top down, stretched over `box`.
  void image(const Box& box, std::vector<Colour> pixels, int columns);

  std::string png() const;

 private:
  void use(Colour colour);

  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen_;
};

}  // namespace kobushi
