// Simulates the presets and reads the files of a plot of runs, and words its caption.
#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "cli/console.hpp"
#include "cli/log_options.hpp"
#include "cli/plot/pictures.hpp"
#include "cli/trace_options.hpp"
#include "io/recorded_run.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

constexpr Bounds kMomentBounds{0, 1e12};

Span windowFrom(const Arguments& arguments) {
  const Span window{arguments.number("--from", kMomentBounds).value_or(kAllTime.from),
                    arguments.number("--to", kMomentBounds).value_or(kAllTime.to)};
  if (arguments.has("--from") && window.from >= window.to) {
    fail("--from {} is not before --to {}; give the earlier time first", window.from, window.to);
  }
  return window;
}

/// With --after, each preset is followed by its changed self.
std::vector<LoadedPreset> withAfters(const Arguments& arguments, const std::vector<LoadedPreset>& given) {
  if (!arguments.has("--after")) return given;
  std::vector<LoadedPreset> presets;
  for (const LoadedPreset& preset : given) {
    presets.push_back(preset);
    if (given.size() == 1) presets.back().name = "before";
    presets.push_back(preset);
    presets.back().name = given.size() == 1 ? "after" : preset.name + ", after";
    applySetOptions(arguments, presets.back(), "--after");
  }
  return presets;
}

RunOutline outlineWithin(FrameStream& frames, const Arguments& arguments, std::size_t runCount,
                         const std::string& name) {
  RunOutline outline = outlineOf(frames, windowFrom(arguments), runCount);
  if (outline.frameCount > 0) return outline;
  if (!arguments.has("--from") && !arguments.has("--to"))
    fail("{}: it holds no frames, so there is nothing to plot", name);
  fail("{}: no frame ends between --from and --to; they are seconds from the start, so widen them", name);
}

PlottedRun readRun(const Arguments& arguments, const Source& file, const std::string& name, std::size_t runCount) {
  RecordedRun frames(file, tableOptionsFrom(arguments), note);
  PlottedRun run{name, {}, frames.columns(), frames.preset()};
  constexpr std::array<std::string_view, 5> kResults{"speed", "state", "pos_y", "forward_speed", "turning_speed"};
  if (std::none_of(kResults.begin(), kResults.end(), [&](std::string_view column) { return run.has(column); })) {
    fail(
        "{0}: it holds no results to plot, such as speed or vel_x and vel_z; name them with --map, or simulate its "
        "inputs with --trace {0}",
        file.name());
  }
  run.outline = outlineWithin(frames, arguments, runCount, file.name());
  run.hasReasons = frames.hasReasons();
  run.caveats = frames.caveats();
  return run;
}

/// Such as "turningDrag 28 → 14", if two presets differ in few enough stats to say so.
std::string changesBetween(const PlottedRuns& runs) {
  constexpr std::size_t kMostChanges = 6;
  if (runs.size() != 2 || !runs[0].stats || !runs[1].stats) return {};
  std::vector<std::string> changes;
  for (const StatId stat : statsThatDiffer(*runs[0].stats, *runs[1].stats)) {
    changes.push_back(compose("{} {} → {}", stat->name, statText(stat, (*runs[0].stats)[stat]),
                              statText(stat, (*runs[1].stats)[stat])));
  }
  return changes.size() <= kMostChanges ? join(changes) : compose("{} stats differ", changes.size());
}

std::string subtitleOf(const Arguments& arguments, const PlottedRuns& runs, const std::optional<LoadedTrace>& trace) {
  std::vector<std::string> parts{trace ? trace->description : ""};
  const RunOutline& first = runs.front().outline;
  if (runs.size() == 1)
    parts.push_back(
        compose("{} in {} s", counted(first.frameCount, "frame"), roundedText(first.time.to - first.time.from)));
  const auto sameRate = [&](const PlottedRun& run) { return run.fps && run.fps == runs[0].fps; };
  if (std::all_of(runs.begin(), runs.end(), sameRate)) parts.push_back(compose("{} fps", *runs[0].fps));
  if (arguments.has("--set")) parts.push_back("with " + join(arguments.all("--set")));
  if (arguments.has("--after") && runs.size() > 2) parts.push_back("after: " + join(arguments.all("--after")));
  parts.push_back(changesBetween(runs));
  std::erase(parts, "");
  return join(parts, " · ");
}

std::string titleOf(const std::vector<std::string>& names, const std::optional<LoadedTrace>& trace) {
  const std::string who =
      names.size() <= 3 ? join(names, " vs ") : compose("{} {}", names.size(), trace ? "presets" : "runs");
  return trace ? compose("{} playing {}", who, trace->name) : who;
}

}  // namespace

RunPicture runPictureFrom(const Arguments& arguments, const std::vector<Source>& files) {
  // traceFrom refuses --map without --trace, but here it may be for the files.
  const std::optional<LoadedTrace> trace = arguments.has("--trace") ? traceFrom(arguments) : std::nullopt;
  const std::vector<LoadedPreset> given = trace ? presetsFrom(arguments) : std::vector<LoadedPreset>();
  const std::vector<LoadedPreset> presets = withAfters(arguments, given);
  const std::vector<std::optional<double>> rates = ratesFrom(arguments);
  const std::size_t runCount = files.size() + presets.size() * rates.size();
  requireFewEnough(runCount, "runs");

  PlottedRuns runs;
  std::vector<std::string> names;
  for (const Source& file : files) names.push_back(file.name());
  names = fileLabels(names);
  for (std::size_t i = 0; i < files.size(); ++i) runs.push_back(readRun(arguments, files[i], names[i], runCount));
  for (const LoadedPreset& preset : given) names.push_back(preset.name);
  for (const LoadedPreset& preset : presets) {
    for (const std::optional<double> fps : rates) {
      Run frames(preset.stats, *trace->inputs, fps);
      runs.push_back({.name = rates.size() > 1 ? compose("{}{} fps", presets.size() > 1 ? preset.name + ", " : "", *fps)
                                               : preset.name,
                      .outline = outlineWithin(frames, arguments, runCount, "the trace"),
                      .columns = defaultColumns(),
                      .stats = preset.stats,
                      .fps = fps ? fps : trace->inputs->facts().fps,
                      .simulated = true,
                      .hasReasons = true});
    }
  }
  Caption caption{titleOf(names, trace) + (arguments.has("--after") ? ", before and after" : ""),
                  subtitleOf(arguments, runs, trace)};
  return {std::move(runs), std::move(caption)};
}

}  // namespace locosim
