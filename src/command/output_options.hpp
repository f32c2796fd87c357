// The flags that say where results go, the same in every command.
#pragma once

#include "command/command.hpp"
#include "command/patching.hpp"
#include "io/files/output.hpp"
#include "io/preset_file.hpp"
#include "text/table.hpp"

namespace locosim {

// -o, --format and --precision, the same in every command.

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

/// In the format of the destination. Only a command that offers Markdown needs `markdown`.
template <class Report>
void writeReport(const Destination& to, const Report& report, std::string (*text)(const Report&, Paint),
                 std::string (*json)(const Report&), std::string (*markdown)(const Report&) = nullptr) {
  const auto unpainted = to.format == Format::json ? json : to.format == Format::markdown ? markdown : nullptr;
  writeWholeFile(to.path, unpainted != nullptr ? unpainted(report) : text(report, to.paint));
}

// -o and --patch, for the commands that print a report and make a preset.

Option presetOutputOption();

/// Throws what savePreset and patchToMatch would throw for the files as they are now, so that long work can fail first.
void requirePresetOutputs(const Arguments& arguments);
/// To standard output, unless the preset is going there.
void writeReportBesidePreset(const Arguments& arguments, const std::string& report);
/// To -o, if given. Where that is the --preset, only the values that changed are written.
void savePreset(const Arguments& arguments, const LoadedPreset& preset);

}  // namespace locosim
