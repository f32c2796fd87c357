// -o, --format and --precision, the same in every command.
#pragma once

#include "cli/command.hpp"
#include "report/text_table.hpp"

namespace locosim {

enum class Format { text, csv, json, jsonLines, markdown, svg, html };

/// Those that a command can write, its default first.
using Formats = std::vector<Format>;

Option outputOption();
Option formatOption(const Formats& formats);
Option precisionOption();

struct Destination {
  std::string path;  ///< "-" for standard output.
  Format format;
  Paint paint;
};

/// --format decides, or else the extension of -o. Call it once the inputs are open and before any long work: it
/// refuses a path that must not be replaced.
Destination destinationFrom(const Arguments& arguments, const Formats& formats);
/// For a command whose -o is not its report: standard output, in the --format.
Destination standardOutputFrom(const Arguments& arguments, const Formats& formats);
std::optional<int> decimalsFrom(const Arguments& arguments);

}  // namespace locosim
