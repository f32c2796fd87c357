#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/commands.hpp"
#include "features/convert/excerpt.hpp"
#include "io/asset/asset.hpp"
#include "io/asset/component.hpp"
#include "io/files/text.hpp"
#include "io/frames/json_rows.hpp"
#include "io/trace_json.hpp"
#include "sim/play/run.hpp"

namespace locosim::converting {
namespace {

Located locateEither(const std::string& reference) {
  const std::optional<std::string_view> nearTrace = nearestName(builtInNames(Shelf::traces), stemOf(reference));
  const bool namesPreset = findName(builtInNames(Shelf::presets), stemOf(reference)).has_value();
  const bool choosesCharacter = !AssetReference(reference).character.empty();
  return nearTrace && !namesPreset && !choosesCharacter ? locate(Shelf::traces, reference) : locatePreset(reference);
}

bool holdsTrace(const Located& file) {
  if (hasGodotExtension(AssetReference(file.path).path)) return false;
  const Source& source = file.source;
  const FileKind kind = requireKind(source, {FileKind::json, FileKind::text, FileKind::unityAsset, FileKind::recording},
                                    "a preset or a trace");
  if (extensionOf(file.path) == "lua" || isGameCode(file.path)) return false;
  if (kind == FileKind::text) return extensionOf(file.path) != "asset";
  if (kind != FileKind::json) return kind == FileKind::recording;
  const JsonContent content = contentOf(source);
  return content == JsonContent::run || content == JsonContent::trace;
}

void writeJson(const Arguments& arguments, const std::string& json) {
  const std::string path = destinationFrom(arguments, {Format::json}).path;
  if (hasUnityExtension(path)) {
    fail("{}: only Unity can make a new asset; duplicate one there, and give it as --patch", printable(path));
  }
  if (extensionOf(path) == "inputtrace") fail("{}: recordings are only read; write a .json file", printable(path));
  writeWholeFile(path, json);
}

void convertPreset(const Arguments& arguments, LoadedPreset preset) {
  arguments.refuseAny({"--from", "--to", "--fps", "--preset", "--map", "--raw-stick", "--bind", "--device"},
                      "does not apply to a preset; leave it out");
  applySetOptions(arguments, preset);
  requirePatchable(arguments, &preset);
  if (arguments.has("--output") || !arguments.has("--patch")) writeJson(arguments, presetJson(preset));
  applyPatch(arguments, preset);
}

/// It states nothing, and is of the controller that the asset is for.
LoadedPreset blankPresetOfPatch(const Arguments& arguments) {
  LoadedPreset blank;
  const std::string reference = arguments.text("--patch").value_or("");
  const std::string path = AssetReference(reference).path;
  if (!hasUnityExtension(path) || kindOfPath(path) != PathKind::file) return blank;
  const AssetFile asset(Source::inspect(path), reference);
  // Its values are not read, since the patch may be meant to repair them.
  const std::string text = readText(asset.source);
  PrefabResolver files({asset.source.name(), text}, asset.findPrefab);
  blank.stats = Stats(*findStatsComponent(files, nullptr, asset.character).controller);
  return blank;
}

Cut cutFrom(const Arguments& arguments) {
  constexpr Bounds kSeconds{.low = 0, .high = static_cast<double>(kMaxFrames) / kMinFps};
  Cut cut;
  cut.from = arguments.number("--from", kSeconds).value_or(cut.from);
  cut.to = arguments.number("--to", kSeconds).value_or(cut.to);
  if (cut.to <= cut.from + kSampleSlack) fail("--to must be later than --from ({}), but is {}", cut.from, cut.to);
  return cut;
}

StepTrace stepTraceOf(const Arguments& arguments, const LoadedTrace& trace, const std::string& fileName) {
  const Cut cut = cutFrom(arguments);
  const TraceFacts facts = trace.inputs->facts();
  const Stats stats = presetFrom(arguments).stats;
  const double fps =
      rateOfTrace(stats, *trace.inputs, fpsFrom(arguments)).value_or(facts.fps.value_or(stats.usualFps()));
  const auto* stepped = dynamic_cast<const StepSource*>(trace.inputs.get());
  StepTrace converted;
  if (stepped != nullptr && !arguments.has("--from") && !arguments.has("--to")) {
    converted = stepped->unpacked();  // which keeps its repeats
  } else {
    const std::unique_ptr<StepStream> steps =
        stepped != nullptr ? stepped->steps() : dynamic_cast<const Timeline&>(*trace.inputs).steps();
    try {
      converted = excerptOf(*steps, cut, fps);
    } catch (const Error& error) {
      fail("{}: {}", fileName, error.what());
    }
  }
  converted.name = trace.name;
  converted.description = trace.description;
  converted.fps = fps;
  if (cut.from > 0 && facts.start.course)
    fail("{}: its course is laid out from where it starts, so that cannot be cut off; leave out --from", fileName);
  converted.start = cut.from > 0 ? Start{.velocity = {}, .slope = facts.start.slope} : facts.start;
  if (arguments.has("--preset") || arguments.has("--set")) {
    converted.start = startAfter(stats, *trace.inputs, fpsFrom(arguments), cut.from);
  } else if (cut.from > 0) {
    note("the cut begins at rest; give --preset to begin with the velocity and facing that it has by then");
  }
  if (!facts.fps)
    note(fmt::format("{}: its frames are uneven; the timing is kept, and plays at {} fps", fileName, fps));
  return converted;
}

void writeSource(const Arguments& arguments, const LoadedPreset& preset) {
  arguments.refuseAny({"--set", "--patch", "--from", "--to", "--fps", "--preset", "--format"},
                      "does not apply to a script's source; leave it out");
  const Description& controller = preset.stats.description();
  if (controller.source.empty()) {
    fail(R"({0} is not a script; to change its rules, begin one with inherits = "{0}", as docs/scripts.md shows)",
         controller.name);
  }
  const std::string path = *arguments.text("--output");
  // Someone's own edits would be lost.
  if (kindOfPath(path) == PathKind::file && Source::open(path).whole() != controller.source) {
    fail("{}: it is there already, and differs; delete it, or name another file", printable(path));
  }
  writeWholeFile(path, controller.source, Replace::inputs);
  if (preset.stats != Stats(preset.stats.controller()))
    note("the script has its own defaults; a JSON preset that names it can hold the rest");
}

Exit runConvert(const Arguments& arguments) {
  const std::optional<std::string> input = arguments.text("input");
  if (!input && !arguments.has("--set"))
    fail("convert needs IN; for example: locosim convert PlayerStats.asset -o hero.json");
  if (!input) {
    convertPreset(arguments, blankPresetOfPatch(arguments));
    return Exit::done;
  }
  std::optional<Located> file = locateEither(*input);
  if (holdsTrace(*file)) {
    arguments.refuseAny({"--patch"}, "does not apply to a trace; leave it out");
    const LoadedTrace trace = readTrace(*file, note, traceOptionsFrom(arguments));
    writeJson(arguments, traceJson(stepTraceOf(arguments, trace, file->source.name())));
    return Exit::done;
  }
  const LoadedPreset preset = readPreset(*file, note);
  file.reset();  // it may be the asset to patch, and Windows will not replace an open file
  extensionOf(arguments.text("--output").value_or("")) == "lua" ? writeSource(arguments, preset)
                                                                : convertPreset(arguments, preset);
  return Exit::done;
}

}  // namespace

Command convertCommand() {
  return {
      "convert",
      "Turn an asset into a preset and back, or any trace into JSON",
      "A Unity asset, prefab or scene becomes a preset. With --patch, the stats that a preset itself states are "
      "written into an existing asset, and every other byte is kept.\n"
      "A table, a recording or a JSON trace becomes a JSON trace that you can edit; --from and --to cut out a moment.",
      withTraceReadingOptions({
          {"input", "IN", "A preset, a Unity asset or a trace, told apart by content; optional with --set"},
          {"-o,--output", "FILE", "Write the JSON to this file, or a shipped controller's source to a .lua file"},
          patchOption(),
          setOption(),
          {"--from", "SECONDS", "Leave out the trace before this time"},
          {"--to", "SECONDS", "Leave out the trace after this time"},
          {"--preset", "PRESET", "Begin the cut with the velocity and facing that this preset has by --from"},
          fpsOption(),
          {"--format", "FORMAT", "json, whatever the extension of -o"},
      }),
      {"locosim convert PlayerStats.asset -o hero.json", "locosim convert tight --patch PlayerStats.asset",
       "locosim convert --set topSpeed=7.5 --patch PlayerStats.asset",
       "locosim convert play.csv --from 12 --to 15 -o moment.json"},
      runConvert};
}

}  // namespace locosim::converting
