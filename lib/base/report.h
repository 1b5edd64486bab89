// Messages on standard error.
#pragma once

#include <string_view>

namespace kobushi {

void set_program_name(std::string_view name);

// Prints "program: message" as one line.
void report(std::string_view message);

// Shows a line that the next one, or any message, replaces. Only a terminal gets it.
void show_status(std::string_view status);
void clear_status();

}  // namespace kobushi
