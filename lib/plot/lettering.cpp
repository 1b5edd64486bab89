#include "plot/lettering.h"

#include <algorithm>
#include <cstdlib>

#include <boost/locale/encoding_utf.hpp>

#include "base/paths.h"
#include "base/text.h"

namespace kobushi {
namespace {

constexpr size_t kMostBytes = 1000;  // more than fit in any picture

PangoContext* make_context() {
  setenv("FONTCONFIG_FILE", bundled_path("fonts/fonts.conf").c_str(), 1);
  PangoContext* context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  PangoFontDescription* font = pango_font_description_from_string("DejaVu Sans, Noto Sans CJK JP");
  pango_font_description_set_absolute_size(font, kFontSize * PANGO_SCALE);
  pango_context_set_font_description(context, font);
  pango_font_description_free(font);
  return context;
}

// XML forbids U+FFFE and U+FFFF too.
std::string drawable(const std::string& words) {
  const std::string valid = boost::locale::conv::utf_to_utf<char>(printable(words.substr(0, kMostBytes)));
  return replace_all(replace_all(valid, "\uFFFE", ""), "\uFFFF", "");
}

}  // namespace

Lettering::Lettering(const std::string& words, double room)
    : text_(drawable(words)), layout_(nullptr, g_object_unref) {
  static PangoContext* const context = make_context();
  layout_.reset(pango_layout_new(context));
  PangoLayout* layout = layout_.get();
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width(layout, pango_units_from_double(std::max(room, kFontSize)));
  pango_layout_set_text(layout, text_.c_str(), -1);
}

double Lettering::width() const {
  int width = 0;
  pango_layout_get_size(layout_.get(), &width, nullptr);
  return pango_units_to_double(width);
}

void Lettering::draw(cairo_t* pen, double left, double baseline) const {
  cairo_move_to(pen, left, baseline);
  pango_cairo_show_layout_line(pen, pango_layout_get_line_readonly(layout_.get(), 0));
  cairo_new_path(pen);
}

}  // namespace kobushi
