#include "plot/canvas.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include <cairo-svg.h>
#include <pugixml.hpp>

#include "base/error.h"

namespace kobushi {
namespace {

cairo_status_t append(void* bytes, const unsigned char* data, unsigned size) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), size);
  return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t* make_surface(const Picture& picture, double height, std::string* bytes) {
  if (height > kMostRows)
    throw Error("the picture would be taller than the limit of {} pixels; draw less", kMostRows);
  const auto rows = static_cast<int>(height);
  if (picture.format == "png") return cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture.width, rows);
  cairo_surface_t* surface = cairo_svg_surface_create_for_stream(append, bytes, picture.width, rows);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) throw Error("cannot draw: {}", cairo_status_to_string(status));
}

}  // namespace

Colour blend(Colour from, Colour to, double share) {
  Colour colour = 0;
  for (const int shift : {0, 8, 16})
    colour |= static_cast<Colour>(std::lerp(from >> shift & 0xFF, to >> shift & 0xFF, share)) << shift;
  return colour;
}

Canvas::Canvas(const Picture& picture, double height)
    : surface_(make_surface(picture, height, bytes_.get()), cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
  use(kWhite);
  cairo_paint(pen_.get());
}

void Canvas::use(Colour colour) {
  cairo_set_source_rgb(pen_.get(), (colour >> 16) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                       (colour & 0xFF) / 255.0);
}

void Canvas::fill(const Box& box, Colour colour) {
  use(colour);
  cairo_rectangle(pen_.get(), box.x, box.y, box.width, box.height);
  cairo_fill(pen_.get());
}

void Canvas::line(const std::vector<Point>& points, Colour colour, double thickness) {
  use(colour);
  cairo_new_path(pen_.get());
  cairo_set_line_width(pen_.get(), thickness);
  cairo_set_line_join(pen_.get(), CAIRO_LINE_JOIN_BEVEL);
  for (const Point& point : points) cairo_line_to(pen_.get(), point.x, point.y);
  cairo_stroke(pen_.get());
}

void Canvas::dot(Point centre, Colour colour, double radius) {
  use(colour);
  cairo_arc(pen_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(pen_.get());
}

void Canvas::text(const std::string& words, Point at, double anchor, double room) {
  const Lettering lettering(words, room);
  const Point start{at.x - anchor * lettering.width(), at.y + 0.35 * kFontSize};
  use(kInk);
  lettering.draw(pen_.get(), start.x, start.y);
  words_.emplace_back(start, lettering.text());
}

void Canvas::image(const Box& box, const std::vector<Colour>& pixels, int columns) {
  const int rows = static_cast<int>(pixels.size()) / columns;
  cairo_surface_t* source = cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns, rows);
  check(cairo_surface_status(source));
  std::ranges::copy(pixels, reinterpret_cast<Colour*>(cairo_image_surface_get_data(source)));
  cairo_surface_mark_dirty(source);
  cairo_save(pen_.get());
  cairo_translate(pen_.get(), box.x, box.y);
  cairo_scale(pen_.get(), box.width / columns, box.height / rows);
  cairo_set_source_surface(pen_.get(), source, 0, 0);
  cairo_rectangle(pen_.get(), 0, 0, columns, rows);
  cairo_fill(pen_.get());
  cairo_restore(pen_.get());
  cairo_surface_destroy(source);
}

// cairo's letters are outlines, which need no font to be seen. Unseen text over them can be searched and
// copied.
std::string Canvas::with_words(const std::string& svg) const {
  pugi::xml_document document;
  document.load_string(svg.c_str());
  pugi::xml_node layer = document.document_element().append_child("g");
  layer.append_attribute("fill-opacity") = 0;
  layer.append_attribute("font-family") = "DejaVu Sans, sans-serif";
  layer.append_attribute("font-size") = kFontSize;
  for (const auto& [start, words] : words_) {
    pugi::xml_node text = layer.append_child("text");
    text.append_attribute("x") = std::lround(start.x);
    text.append_attribute("y") = std::lround(start.y);
    text.text() = words.c_str();
  }
  std::ostringstream bytes;
  document.save(bytes, "");
  return bytes.str();
}

std::string Canvas::finish() {
  check(cairo_status(pen_.get()));
  if (cairo_surface_get_type(surface_.get()) == CAIRO_SURFACE_TYPE_IMAGE) {
    check(cairo_surface_write_to_png_stream(surface_.get(), append, bytes_.get()));
    return *bytes_;
  }
  cairo_surface_finish(surface_.get());
  check(cairo_surface_status(surface_.get()));
  return with_words(*bytes_);
}

}  // namespace kobushi
