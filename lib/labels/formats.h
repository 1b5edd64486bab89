// Each format of label file, both ways. `event_reader.h` and `event_writer.h` choose among them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "labels/events.h"

namespace kobushi {

// DCASE TSV, sed_eval lists, CSV, Audacity and Sonic Visualiser's CSV. Recordings that the table does not
// name have an empty key, and events without a label an empty one.
std::vector<Recording> parse_event_table(std::string_view text);
// Under the header "filename onset offset event_label", with a column for each of `values`.
std::string event_table_header(char separator, const std::vector<std::string>& values);
std::string event_table_rows(const Recording& recording, char separator,
                             const std::vector<std::string>& values);
std::string audacity_text(const Recording& recording);
std::string sed_eval_rows(const Recording& recording);

// Praat's long and short text forms. `tier` picks a tier by name; if it is empty, all are read.
Recording parse_textgrid(std::string_view text, const std::string& tier);
// A tier for each class, since the intervals of one tier cannot overlap.
std::string textgrid_text(const Recording& recording);

// The annotations of the tag_* and segment_* namespaces, or of the namespace `tier`.
Recording parse_jams(std::string_view text, const std::string& tier);
std::string jams_text(const Recording& recording);

// A Sonic Visualiser region layer.
Recording parse_svl(std::string_view text);
std::string svl_text(const Recording& recording);

}  // namespace kobushi
