#include "plot/canvas.h"

#include <numbers>

#include <boost/locale/encoding_utf.hpp>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {
namespace {

constexpr double kFontSize = 12;

// cairo gives up on the whole picture at a byte that is not UTF-8.
std::string drawable(const std::string& words) {
  return boost::locale::conv::utf_to_utf<char>(printable(words));
}

}  // namespace

Canvas::Canvas(int width, int height)
    : surface_(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
  use(0xFFFFFF);
  cairo_paint(pen_.get());
  cairo_select_font_face(pen_.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(pen_.get(), kFontSize);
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

void Canvas::dot(Point centre, Colour colour) {
  use(colour);
  cairo_arc(pen_.get(), centre.x, centre.y, 3.5, 0, 2 * std::numbers::pi);
  cairo_fill(pen_.get());
}

double Canvas::text_width(const std::string& words) {
  cairo_text_extents_t extents;
  cairo_text_extents(pen_.get(), drawable(words).c_str(), &extents);
  return extents.x_advance;
}

void Canvas::text(const std::string& words, Point at, double anchor) {
  use(0x202020);
  cairo_move_to(pen_.get(), at.x - anchor * text_width(words), at.y + 0.35 * kFontSize);
  cairo_show_text(pen_.get(), drawable(words).c_str());
  cairo_new_path(pen_.get());
}

void Canvas::image(const Box& box, std::vector<Colour> pixels, int columns) {
  const int rows = static_cast<int>(pixels.size()) / columns;
  cairo_surface_t* source = cairo_image_surface_create_for_data(
      reinterpret_cast<unsigned char*>(pixels.data()), CAIRO_FORMAT_RGB24, columns, rows, 4 * columns);
  cairo_save(pen_.get());
  cairo_translate(pen_.get(), box.x, box.y);
  cairo_scale(pen_.get(), box.width / columns, box.height / rows);
  cairo_set_source_surface(pen_.get(), source, 0, 0);
  cairo_pattern_set_extend(cairo_get_source(pen_.get()), CAIRO_EXTEND_PAD);
  cairo_rectangle(pen_.get(), 0, 0, columns, rows);
  cairo_fill(pen_.get());
  cairo_restore(pen_.get());
  cairo_surface_finish(source);
  cairo_surface_destroy(source);
}

std::string Canvas::png() const {
  std::string bytes;
  const auto append = [](void* target, const unsigned char* data, unsigned size) {
    static_cast<std::string*>(target)->append(reinterpret_cast<const char*>(data), size);
    return CAIRO_STATUS_SUCCESS;
  };
  for (const cairo_status_t status :
       {cairo_status(pen_.get()), cairo_surface_write_to_png_stream(surface_.get(), append, &bytes)}) {
    if (status != CAIRO_STATUS_SUCCESS) throw Error("cannot draw: {}", cairo_status_to_string(status));
  }
  return bytes;
}

}  // namespace kobushi
