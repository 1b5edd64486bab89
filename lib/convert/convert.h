#pragma once

#include <string>
#include <vector>

#include "convert/frames.h"
#include "labels/event_reader.h"
#include "labels/event_writer.h"
#include "score/lyrics.h"
#include "score/read.h"

namespace kobushi {

std::vector<std::string> conversion_formats();

void export_stream(const std::string& input, const std::string& format, const Selection& selection,
                   const std::string& output);

void convert_events(const std::vector<std::string>& inputs, const Selection& selection, EventReading reading,
                    EventWriter writer);

// The format of each input is told by its content. `recipe` is for those that have none.
void import_stream(const std::vector<std::string>& inputs, const Selection& selection, const Recipe& recipe,
                   const std::string& output);

void export_notes(const std::string& input, const ScoreChoice& choice, const LyricOptions& lyrics,
                  const std::string& output);

}  // namespace kobushi
