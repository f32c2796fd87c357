#include "features/plot/pages.hpp"

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/side_on_note.hpp"
#include "command/theme_option.hpp"
#include "io/frames/frame_log.hpp"
#include "io/stat_values.hpp"

namespace locosim::plotting {
namespace {

Standalone standaloneFrom(const Arguments& arguments, const Caption& caption) {
  return {{arguments.text("--title").value_or(caption.title), caption.subtitle}, themeFrom(arguments)};
}

/// Each file's name without its folder, unless that would make two alike.
template <class File>
std::vector<std::string> fileLabels(const std::vector<File>& files) {
  const auto shortName = [](const File& file) { return file.name().substr(file.name().find_last_of("/\\") + 1); };
  std::vector<std::string> labels;
  for (const File& file : files)
    labels.push_back(std::ranges::count(files, shortName(file), shortName) > 1 ? file.name() : shortName(file));
  return labels;
}

void requireFewEnough(std::size_t count, std::string_view what) {
  if (count <= kMostSeries) return;
  fail("that makes {} {}, and more than {} cannot be told apart in one plot; split them over several", count, what,
       kMostSeries);
}

// Simulates the presets and reads the files of a plot of runs, and words its caption.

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
    applySetOptions(arguments, presets.back(), "--after");
    presets.back().name = given.size() == 1 ? "after" : preset.name + ", after";
  }
  return presets;
}

/// What the runs of a plot share.
struct Plotting {
  const Arguments& arguments;
  std::size_t runCount;
  std::vector<std::string> fieldNames = {};  ///< All that --columns could name in the runs so far.
};

/// Gives the run its fields and its outline. `log` is that of the frames, if they are read.
void outlineRun(Plotting& plot, PlottedRun& run, FrameStream& frames, const Fields& fields, const FrameLog* log) {
  const Arguments& arguments = plot.arguments;
  run.fields = chosenFields(fields, arguments.list("--columns"));
  run.outline = outlineOf(frames, windowFrom(arguments), plot.runCount, run.fields, log);
  for (const Field& field : fields) plot.fieldNames.push_back(field.name);
  if (run.outline.frameCount > 0) return;
  const std::string name = log != nullptr ? log->name() : "the trace";
  if (!arguments.has("--from") && !arguments.has("--to"))
    fail("{}: it holds no frames, so there is nothing to plot", name);
  fail("{}: no frame ends between --from and --to; they are seconds from the start, and it lasts {} s, so widen them",
       name, secondsText(run.outline.time.to));
}

void requireNamedFields(const Plotting& plot, const PlottedRuns& runs) {
  const std::vector<std::string_view> known(plot.fieldNames.begin(), plot.fieldNames.end());
  const std::string_view advice = plot.arguments.has("--trace")
                                      ? "give one from `locosim list columns`, a script's memory or the file"
                                      : "give one that the file holds, or save the run again with it in --columns";
  for (const std::string& name : plot.arguments.list("--columns")) {
    const std::optional<std::size_t> index = findName(known, name);
    if (!index) fail("--columns: {}", unknownName("column of numbers", name, known, advice));
    if (!anyHas(runs, Field{std::string(known[*index])}.key()))
      fail("--columns: {} holds no numbers, so it cannot have a panel; leave it out", inQuotes(name));
  }
}

/// Every panel, view and table that needs a second axis is then left out, as for a file that lacks it.
void dropSecondAxis(PlottedRun& run) {
  constexpr std::array<std::string_view, 4> kSecondAxis{"pos_z", "turning_speed", "turning_x", "turning_z"};
  std::erase_if(run.columns, [&](const Column* column) { return std::ranges::count(kSecondAxis, column->name) > 0; });
}

/// A table does not say what its lengths are, so it has those of the preset, if there is one.
PlottedRun readRun(Plotting& plot, const Source& file, const std::string& name, const Units& ofPreset) {
  const FrameFile saved = FrameFile::open(file, tableOptionsFrom(plot.arguments), "a saved run or a log");
  const std::shared_ptr<const FrameLog> log = FrameLog::open(saved, note);
  CompletedLog frames(*log, {.prefersTime = true});
  PlottedRun run{name, {}, frames.columns(), saved.json ? saved.json->preset() : std::nullopt};
  constexpr std::array<std::string_view, 5> kResults{"speed", "state", "pos_y", "forward_speed", "turning_speed"};
  if (std::ranges::none_of(kResults, [&](std::string_view column) { return run.has(column); })) {
    fail(
        "{0}: it holds no results to plot, such as speed or vel_x and vel_z; name them with --map, or simulate its "
        "inputs with --trace {0}",
        file.name());
  }
  outlineRun(plot, run, frames, fieldsOf(*log, run.columns), log.get());
  run.hasReasons = saved.json && saved.json->listsTransitions();
  if (run.stats && run.stats->slope() != 0) run.ground = {planeAt(run.stats->slope())};
  run.caveats = frames.caveats();
  run.units = saved.json ? saved.json->units() : ofPreset;
  run.namesUnit = saved.json || plot.arguments.has("--preset") || plot.arguments.has("--trace");
  run.sideOn = run.stats ? isSideOn(*run.stats) : log->isSideOn();
  if (frames.teleports().count > 0) run.outline.longestJump = {};  // it may be a fall and a respawn
  return run;
}

PlottedRun playRun(Plotting& plot, const LoadedPreset& preset, const InputSource& trace, std::optional<double> fps) {
  Run frames(preset.stats, trace, fps);
  const std::optional<double> rate = rateOfTrace(preset.stats, trace, fps);
  PlottedRun run{.name = preset.name,
                 .outline = {},
                 .columns = defaultColumns(),
                 .stats = preset.stats,
                 .fps = rate ? rate : trace.facts().fps,
                 .feelFps = fps ? fps : preset.stats.fixedFps,
                 .units = Units::of(preset.stats),
                 .sideOn = isSideOn(preset.stats),
                 .simulated = true,
                 .hasReasons = true};
  const Start start = trace.facts().start;
  if (start.course) run.ground = start.course->solids();
  if (const float slope = onGroundOf(start, preset.stats).slope(); slope != 0) run.ground = {planeAt(slope)};
  outlineRun(plot, run, frames, fieldsOf(preset.stats.description(), !run.ground.empty()), nullptr);
  noteIdleForward(preset.stats, trace);
  return run;
}

/// Tables share the axes of the runs that name their unit, so they take that unit if there is only one.
void shareUnit(PlottedRuns& runs) {
  const auto named = std::ranges::find_if(runs, &PlottedRun::namesUnit);
  const auto differs = [&](const PlottedRun& run) { return run.namesUnit && run.units != named->units; };
  if (named == runs.end() || std::ranges::any_of(runs, differs)) return;
  for (PlottedRun& run : runs) {
    run.units = named->units;
    run.namesUnit = true;
  }
}

/// With no trace to play, a preset can only give the files their unit.
void requireSomethingToDraw(const Arguments& arguments, const std::vector<Source>& files) {
  if (arguments.has("--trace")) return;
  if (files.empty())
    fail("plot needs --trace or a file; for example: locosim plot --preset run --trace zigzag -o run.svg");
  const std::string advice =
      fmt::format("needs inputs to play; add --trace, such as --trace {} to replay that file's", files[0].name());
  arguments.refuseAny({"--set", "--after", "--fps", "--bind", "--device"}, advice);
  if (arguments.all("--preset").size() > 1) arguments.refuseAny({"--preset"}, advice);
  if (arguments.has("--preset")) note("--preset gives only the unit here; to be drawn too, it " + advice);
}

/// Such as "50 fps", or "side at 60 fps, pixel at 50 fps". The legend has the rates that --fps listed.
std::string ratesOf(const Arguments& arguments, const PlottedRuns& runs) {
  if (runs[0].fps && std::ranges::count(runs, runs[0].fps, &PlottedRun::fps) == std::ssize(runs))
    return fmt::format("{} fps", *runs[0].fps);
  std::vector<std::string> ticks;
  for (const PlottedRun& run : runs) {
    if (run.fps) ticks.push_back(fmt::format("{} at {} fps", run.name, *run.fps));
  }
  const bool anyIsFixed = std::ranges::any_of(runs, [](const PlottedRun& run) { return run.feelFps.has_value(); });
  return anyIsFixed && !arguments.has("--fps") ? join(ticks) : "";
}

/// Such as "turningDrag 28 → 14", if two presets differ in few enough stats to say so.
std::string changesBetween(const PlottedRuns& runs) {
  constexpr std::size_t kMostChanges = 6;
  if (runs.size() != 2 || !runs[0].stats || !runs[1].stats) return {};
  const Description& first = runs[0].stats->description();
  const Description& second = runs[1].stats->description();
  if (&first != &second) return fmt::format("controller {} → {}", first.name, second.name);
  std::vector<std::string> changes;
  for (const StatId stat : statsThatDiffer(*runs[0].stats, *runs[1].stats)) {
    changes.push_back(fmt::format("{} {} → {}", stat->name, statText(stat, (*runs[0].stats)[stat]),
                                  statText(stat, (*runs[1].stats)[stat])));
  }
  return changes.size() <= kMostChanges ? join(changes) : fmt::format("{} stats differ", changes.size());
}

std::string subtitleOf(const Arguments& arguments, const PlottedRuns& runs, const std::optional<LoadedTrace>& trace) {
  std::vector<std::string> parts{trace ? trace->description : ""};
  const RunOutline& first = runs.front().outline;
  if (runs.size() == 1)
    parts.push_back(
        fmt::format("{} in {} s", counted(first.frameCount, "frame"), roundedText(first.time.to - first.time.from)));
  parts.push_back(ratesOf(arguments, runs));
  if (arguments.has("--set") && arguments.has("--title")) parts.push_back("with " + join(arguments.all("--set")));
  if (arguments.has("--after") && runs.size() > 2) parts.push_back("after: " + join(arguments.all("--after")));
  parts.push_back(changesBetween(runs));
  std::erase(parts, "");
  return join(parts, " · ");
}

std::string titleOf(std::vector<std::string> names, const std::vector<LoadedPreset>& presets,
                    const std::optional<LoadedTrace>& trace) {
  for (const LoadedPreset& preset : presets) names.push_back(preset.name);
  // --set changes every preset, so it is said once.
  LoadedPreset all = presets.empty() ? LoadedPreset() : presets.back();
  all.name = names.size() <= 3 ? join(names, " vs ") : fmt::format("{} {}", names.size(), trace ? "presets" : "runs");
  const std::string who = all.title();
  return trace ? fmt::format("{} playing {}", who, trace->name) : who;
}

// Checks that sweeps can be drawn, and words their caption.

std::string axisNames(const SweepOutline& sweep, std::string_view separator) {
  std::vector<std::string_view> names;
  for (const SweepAxis& axis : sweep.axes) names.push_back(axis.variable.name());
  return join(names, separator);
}

void requireDrawable(const SweepTable& table, const SweepOutline& sweep) {
  if (sweep.axes.size() <= 2) return;
  const SweepAxis& last = sweep.axes.back();
  fail("{}: it varies {}, and a plot shows one or two; {}", table.name(), axisNames(sweep, ", "),
       last.binned ? "sweep fewer at once"
                   : fmt::format("hold the others still, as in --where {}={}", last.variable.name(),
                                 variableText(last.variable, last.values[0])));
}

/// Each table has its own idea of a script's stat.
bool areAlike(Variable a, Variable b) {
  if (!a.stat || !b.stat) return a == b;
  return sameName(a.name(), b.name()) && isCategory(a) == isCategory(b) &&
         std::ranges::equal((*a.stat)->choices, (*b.stat)->choices);
}

Caption captionOf(const Arguments& arguments, const PlottedSweeps& sweeps) {
  const SweepOutline& first = sweeps[0];
  std::vector<std::string> parts;
  if (sweeps.size() == 1) {
    parts.push_back(fmt::format("{} of {}", counted(first.rowCount, "row"), sweeps[0].name));
    for (const SweepAxis& axis : first.fixed) {
      if (!arguments.has("--where"))
        parts.push_back(fmt::format("{} {}", axis.variable.name(), valueLabel(axis.variable, axis.values[0])));
    }
  }
  if (arguments.has("--where")) parts.push_back("where " + join(arguments.all("--where")));
  const std::string_view what = first.metrics.size() == 1 ? first.metrics[0].name : "Metrics";
  return {fmt::format("{} by {}", what, axisNames(first, " and ")), join(parts, " · ")};
}

}  // namespace

std::string plotRuns(const Arguments& arguments, const std::vector<Source>& files, Format format) {
  arguments.refuseAny({"--metrics", "--where"}, "is for a sweep's CSV, and none was given; leave it out");
  const std::vector<LoadedPreset> named = presetsFrom(arguments);
  const Units ofPreset = Units::of(named[0].stats);
  requireSomethingToDraw(arguments, files);

  // traceFrom refuses --map without --trace, but here it may be for the files.
  const std::optional<LoadedTrace> trace = arguments.has("--trace") ? traceFrom(arguments) : std::nullopt;
  const std::vector<LoadedPreset> given = trace ? named : std::vector<LoadedPreset>();
  const std::vector<LoadedPreset> presets = withAfters(arguments, given);
  const std::vector<std::optional<double>> rates = ratesFrom(arguments);
  Plotting plot{arguments, files.size() + presets.size() * rates.size()};
  requireFewEnough(plot.runCount, "runs");

  PlottedRuns runs;
  const std::vector<std::string> names = fileLabels(files);
  for (std::size_t i = 0; i < files.size(); ++i) runs.push_back(readRun(plot, files[i], names[i], ofPreset));
  for (const LoadedPreset& preset : presets) {
    for (const std::optional<double> fps : rates) {
      runs.push_back(playRun(plot, preset, *trace->inputs, fps));
      if (rates.size() > 1)
        runs.back().name = fmt::format("{}{} fps", presets.size() > 1 ? preset.name + ", " : "", *fps);
    }
  }
  requireNamedFields(plot, runs);
  shareUnit(runs);
  for (PlottedRun& run : runs) {
    if (run.sideOn) dropSecondAxis(run);
  }
  colourStates(runs);
  const std::string title = titleOf(names, given, trace) + (arguments.has("--after") ? ", before and after" : "");
  const Standalone standalone = standaloneFrom(arguments, {title, subtitleOf(arguments, runs, trace)});
  return format == Format::html ? runPage(runs, standalone) : runFigure(runs, standalone).svg;
}

std::string plotSweeps(const Arguments& arguments, const std::vector<SweepTable>& tables, Format format) {
  arguments.refuseAny({"--trace", "--set", "--after", "--fps", "--from", "--to", "--columns", "--map", "--raw-stick",
                       "--bind", "--device"},
                      fmt::format("is for runs, but {} is a sweep; leave it out", tables[0].name()));

  requireFewEnough(tables.size(), "sweeps");
  const Metrics metrics = metricsFrom(arguments, tables[0].metrics);
  const bool namesUnit = arguments.has("--preset") || std::ranges::all_of(tables, &SweepTable::knowsItsStats);
  const std::vector<std::string> names = fileLabels(tables);
  PlottedSweeps sweeps;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    SweepOutline& sweep = sweeps.emplace_back(outlineOfTable(tables[i], arguments.all("--where"), metrics));
    sweep.name = names[i];
    for (Metric& metric : sweep.metrics) metric = asPlotted(metric, namesUnit);
    requireDrawable(tables[i], sweep);
    if (tables.size() > 1 && (sweep.axes.size() > 1 || !areAlike(sweep.axes[0].variable, sweeps[0].axes[0].variable))) {
      fail("{}: it varies {}, but sweeps overlay only if all vary the same one stat; plot it alone", tables[i].name(),
           axisNames(sweep, " and "));
    }
  }
  return (format == Format::html ? sweepPage : sweepFigure)(sweeps, !arguments.has("--metrics"),
                                                            standaloneFrom(arguments, captionOf(arguments, sweeps)));
}

}  // namespace locosim::plotting
