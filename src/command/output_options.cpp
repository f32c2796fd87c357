#include "command/output_options.hpp"

#include <array>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "io/files/text.hpp"
#include "io/preset_edit.hpp"

namespace locosim {
namespace {

/// In the order of Format: its name, and another extension that means it.
constexpr std::array<std::array<std::string_view, 2>, 7> kFormatWords{{
    {"text", "txt"},
    {"csv", "csv"},
    {"json", "json"},
    {"jsonl", "ndjson"},
    {"markdown", "md"},
    {"svg", "svg"},
    {"html", "htm"},
}};

const std::array<std::string_view, 2>& spellingsOf(Format format) {
  return kFormatWords.at(static_cast<std::size_t>(format));
}

std::string formatNames(const Formats& formats) {
  std::vector<std::string_view> names;
  for (const Format format : formats) names.push_back(spellingsOf(format)[0]);
  return join(names);
}

std::optional<Format> formatMeantBy(std::string_view word, const Formats& formats) {
  for (const Format format : formats) {
    if (findName(spellingsOf(format), word)) return format;
  }
  return std::nullopt;
}

Destination destinationAt(const std::string& path, const Arguments& arguments, const Formats& formats) {
  const std::optional<std::string> asked = arguments.text("--format");
  const std::string extension = extensionOf(path);
  const std::optional<Format> format = formatMeantBy(asked.value_or(extension), formats);
  if (asked && !format) throw Error(mustBe("--format", "one of " + formatNames(formats), inQuotes(*asked)));

  // Such an extension promises a format; any other, such as .out or .txt, is only a name.
  constexpr std::array<std::string_view, 9> kTelling{"csv",  "tsv", "json", "jsonl", "svg",
                                                     "html", "png", "pdf",  "xlsx"};
  if (!format && findName(kTelling, extension)) {
    fail("{}: this command cannot write .{} files; use another extension, or give --format: {}", printable(path),
         extension, formatNames(formats));
  }
  return {path, format.value_or(formats.front()), {path == "-" && wantsColour(stdout)}};
}

/// A JSON preset may be given new values, but no other input may be written over.
bool isPresetThatWasRead(const Arguments& arguments, const std::string& path) {
  const std::string preset = arguments.text("--preset").value_or("-");
  return path != "-" && preset != "-" && kindOfPath(path) == PathKind::file && isSamePlace(path, preset) &&
         wasOpenedAsInput(path) && kindOfFile(Source::inspect(path)) == FileKind::json;
}

/// A report may show garbled text, but a file that takes the place of its source must not keep it.
void refuseToSaveGarbledText(const std::string& path) {
  if (const std::string remark = garbledInput(); !remark.empty() && path != "-") throw Error(remark);
}

}  // namespace

Option outputOption() { return {"-o,--output", "FILE", "Write to this file, in the format that its extension names"}; }

Option formatOption(const Formats& formats) {
  return {"--format", "FORMAT",
          fmt::format("One of {}; {} unless given", formatNames(formats), spellingsOf(formats[0])[0])};
}

Option precisionOption() {
  return {"--precision", "N", "Write N decimals in CSV and JSON, in place of the shortest exact text"};
}

Destination destinationFrom(const Arguments& arguments, const Formats& formats) {
  const std::string path = arguments.text("--output").value_or("-");
  requireReplaceable(path);
  if (formats == Formats{Format::json}) refuseToSaveGarbledText(path);
  return destinationAt(path, arguments, formats);
}

Destination standardOutputFrom(const Arguments& arguments, const Formats& formats) {
  return destinationAt("-", arguments, formats);
}

std::optional<int> decimalsFrom(const Arguments& arguments) {
  const std::optional<std::uint64_t> decimals = arguments.count("--precision", 0, kMaxDecimals);
  return decimals ? std::optional(static_cast<int>(*decimals)) : std::nullopt;
}

Option presetOutputOption() { return {"-o,--output", "FILE", "Write the result to this JSON preset"}; }

void requirePresetOutputs(const Arguments& arguments) {
  requireReplaceable("-");
  if (const std::optional<std::string> path = arguments.text("--output")) {
    const bool edits = isPresetThatWasRead(arguments, *path);
    requireReplaceable(*path, edits ? Replace::inputs : Replace::others);
    if (edits) requireEditablePreset(Source::inspect(*path));
    refuseToSaveGarbledText(*path);
    if (hasUnityExtension(*path) || extensionOf(*path) == "csv") {
      refuseOption("-o", *path, "a preset is JSON; name a .json file, or edit an asset with --patch");
    }
    OutputClaims claims;
    claims.claim("-", "the report");
    claims.claim(*path, "-o");
  }
  requirePatchable(arguments);
}

void writeReportBesidePreset(const Arguments& arguments, const std::string& report) {
  if (arguments.text("--output") == "-") return writeToStandardError(report);
  writeWholeFile("-", report);
}

void savePreset(const Arguments& arguments, const LoadedPreset& preset) {
  if (const std::optional<std::string> path = arguments.text("--output")) {
    const bool hasPlace = *path != "-" && kindOfPath(*path) != PathKind::deviceOrPipe;
    if (isPresetThatWasRead(arguments, *path)) {
      editFile(*path, Replace::inputs, [&](const Source& file) {
        return editedPreset(file, preset.stats,
                            statsThatDiffer(loadPreset(*arguments.text("--preset")).stats, preset.stats));
      });
    } else {
      writeWholeFile(*path, presetJson(preset, hasPlace ? path : std::nullopt));
    }
    if (*path != "-") note(fmt::format("wrote {}", printable(*path)));
  }
}

}  // namespace locosim
