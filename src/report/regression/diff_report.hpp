// What `locosim diff` prints, and `locosim check` for each golden.
#pragma once

#include "io/json/writer.hpp"
#include "io/run_diff.hpp"
#include "report/text_table.hpp"

namespace locosim {

/// One line with no full stop, such as "first difference at frame 84 (1.4 s): speed is 5.25, expected 5.3".
std::string diffHeadline(const RunDiff& diff);
/// The lines and tables that explain the headline. Empty for identical runs.
std::string diffDetails(const RunDiff& diff, Paint paint);
std::string diffText(const RunDiff& diff, Paint paint);

/// Writes an object.
void writeDiff(JsonWriter& json, const RunDiff& diff);

}  // namespace locosim
