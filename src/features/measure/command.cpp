#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "command/side_on_note.hpp"
#include "features/commands.hpp"
#include "features/measure/measure.hpp"
#include "io/stat_values.hpp"

namespace locosim::measuring {
namespace {

Formats measureFormats() { return {Format::text, Format::csv, Format::json}; }

/// Text has more than data, whose default columns are frozen.
Metrics usualFeel(Format format) {
  Metrics metrics = feelMetrics();
  const auto putBefore = [&](std::string_view next, const std::vector<std::string>& names) {
    const Metrics more = metricsNamed(names);
    metrics.insert(std::ranges::find(metrics, &metricNamed(next)), more.begin(), more.end());
  };
  if (format != Format::text) return metrics;
  putBefore("start_time", {"top_speed"});
  putBefore("jump_time", {"jump_delay"});
  putBefore("jump_height", {"apex_time"});
  putBefore("run_start_time", {"coyote_time", "jump_buffer", "run_top_speed"});
  return metrics;
}

/// Data has the preset's plain name.
std::string nameFor(const LoadedPreset& preset, Format format) {
  return format == Format::text ? preset.title() : preset.name;
}

Measurements measurePresets(const Arguments& arguments, Format format) {
  const std::optional<LoadedTrace> trace = traceFrom(arguments);
  Measurements measured{usualFeel(format), {}, arguments.has("--metrics")};
  if (trace) std::ranges::copy(traceMetrics(), std::back_inserter(measured.metrics));
  for (const Metric* metric : everyFeelMetric()) {
    if (arguments.has("--sensitivity") && std::ranges::count(measured.metrics, metric) == 0)
      measured.metrics.push_back(metric);
  }
  measured.metrics = metricsFrom(arguments, measured.metrics);
  for (const LoadedPreset& preset : presetsFrom(arguments)) {
    requireMotion(preset.stats);
    if (trace) noteIdleForward(preset.stats, *trace->inputs);
    std::vector<Measurement> rates;
    for (const std::optional<double> fps : ratesFrom(arguments)) {
      const Survey survey{measured.metrics, trace ? trace->inputs.get() : nullptr, fps};
      rates.push_back({survey.feelFps(preset.stats), measure(survey, preset.stats)});
      if (arguments.has("--sensitivity")) rates.back().sensitivity = sensitivityOf(survey, preset.stats);
    }
    measured.presets.push_back({nameFor(preset, format), preset.stats, rates});
  }
  return measured;
}

/// Data keeps every metric, so that its shape does not depend on the log. Text leaves out those that are not known.
Metrics metricsOfLog(const Arguments& arguments, const FrameLog& log, const Columns& columns, Format format) {
  if (metricsKnownFrom(columns).empty()) log.require("vel_x");
  Metrics kept;
  std::vector<std::string> unknown;
  for (const Metric* metric : metricsFrom(arguments, traceMetrics())) {
    const Columns lacking = metric->needsTrace() ? columnsLacking(columns, *metric) : Columns();
    if (!lacking.empty()) unknown.push_back(fmt::format("{} (needs {})", metric->name, sourcesOf(*lacking.front())));
    if (lacking.empty() || format != Format::text) kept.push_back(metric);
  }
  const std::string remark = fmt::format("{}: too little is logged for {}", log.name(), join(unknown));
  if (kept.empty()) fail("{}; log that too, or choose other metrics", remark);
  if (!unknown.empty()) note(remark);
  return kept;
}

void noteTeleports(const CompletedLog::Teleports& teleports, const std::string& name, bool leftOut) {
  if (teleports.count == 0) return;
  const std::string place = fmt::format("{}:{}", name, teleports.firstLine);
  if (leftOut)
    return note(
        fmt::format("{}: left out {} faster than --max-speed, from here on", place, counted(teleports.count, "frame")));
  note(fmt::format(
      "{}: the position leaps at {} m/s{}, as in a teleport or a respawn; to leave that out, add --max-speed {}", place,
      roundedText(teleports.slowest),
      teleports.count > 1 ? fmt::format(" or more, here and on {} more", teleports.count - 1) : "",
      roundedText(teleports.slowest / 2, 2)));
}

std::shared_ptr<const FrameLog> gameLogFrom(const Arguments& arguments) {
  arguments.refuseWithout("--max-speed", "--log");
  if (!arguments.has("--log")) return nullptr;
  constexpr std::string_view kAdvice = "to simulate a log's inputs, give it as --trace";
  for (const char* other : {"--trace", "--sensitivity"}) arguments.refuseTogether("--log", other, kAdvice);
  fpsFrom(arguments);  // refuses several rates
  std::shared_ptr<const FrameLog> log = logFrom(arguments);
  if (log->has("dt") || log->has("time")) arguments.refuseTogether("--log", "--fps", kAdvice);
  return log;
}

/// A line for each thing to do.
void noteUnseenFeel(const LogFeel& feel, const Metrics& wanted, const std::string& name) {
  std::vector<std::string_view> unseen;
  std::vector<std::string> advice;
  for (const Metric* metric : wanted) {
    if (metric->needsTrace() || !isNever(feel.of(*metric).value) || doesNotApply(feel.of(*metric).value)) continue;
    unseen.push_back(metric->name);
    advice.push_back(feel.howToShow(*metric));
  }
  if (unseen.empty()) return;
  note(fmt::format(
      "{}: not all of the feel is in it. Manoeuvres count on plain, level ground with the camera still:\n  {}", name,
      join(linesByText(unseen, advice), "\n  ")));
}

Measurements measureGame(const Arguments& arguments, const FrameLog& log, Format format) {
  const bool hasPresets = arguments.has("--preset") || arguments.has("--set");
  const std::vector<LoadedPreset> presets = hasPresets ? presetsFrom(arguments) : std::vector<LoadedPreset>();
  // A table does not say what its lengths are, so it is taken to be like the preset beside it.
  const Units units = log.file().json ? log.file().json->units() : hasPresets ? Units::of(presets[0].stats) : Units();
  Completion how{.fromStart = true};
  if (const std::optional<std::string> most = arguments.text("--max-speed"))
    how.maxSpeed = units.read("--max-speed", *most, "m/s", kPositive);
  CompletedLog frames(log, how);
  Measurements measured{metricsOfLog(arguments, log, frames.columns(), format), {}};
  const Totals<float> totals = totalsOfRun(frames);
  noteTeleports(frames.teleports(), log.name(), how.maxSpeed.has_value());

  std::optional<LogFeel> feel;
  const bool offersFeel = format == Format::text && !arguments.has("--metrics");
  if (offersFeel || !std::ranges::all_of(measured.metrics, &Metric::needsTrace)) {
    CompletedLog again(log, how);
    feel.emplace(again, again.columns(), log.isSideOn());
    noteUnseenFeel(*feel, offersFeel ? logFeelMetrics() : measured.metrics, log.name());
  }
  for (const Metric* metric : logFeelMetrics()) {
    if (offersFeel && feel->of(*metric).count > 0) measured.metrics.push_back(metric);
  }
  Measurement game{log.typicalFps(), {}};
  for (const Metric* metric : measured.metrics) {
    if (feel) game.logged.push_back(feel->of(*metric));
    game.values.push_back(!metric->needsTrace()                               ? game.logged.back().value
                          : columnsLacking(frames.columns(), *metric).empty() ? metric->ofRun(totals)
                                                                              : kNever);
  }
  measured.presets.push_back({log.name(), {}, {game}, units});
  if (hasPresets) log.requireInputs();
  for (const LoadedPreset& preset : presets) {
    requireMotion(preset.stats);
    const double fps = preset.stats.fixedFps.value_or(game.fps);
    Measurement played{fps, measure({measured.metrics, &log}, preset.stats)};
    // The manoeuvres of an uneven log are played at its mean rate, but its inputs keep their own frames.
    for (std::size_t i = 0; !log.facts().fps && i < played.values.size(); ++i) {
      if (!measured.metrics[i]->needsTrace())
        played.values[i] = measure({{measured.metrics[i]}, nullptr, fps}, preset.stats)[0];
    }
    measured.presets.push_back({nameFor(preset, format), preset.stats, {played}});
  }
  return measured;
}

Exit runMeasure(const Arguments& arguments) {
  const std::optional<int> decimals = decimalsFrom(arguments);
  const std::shared_ptr<const FrameLog> log = gameLogFrom(arguments);
  const Format format = destinationFrom(arguments, measureFormats()).format;
  const Measurements measured = log ? measureGame(arguments, *log, format) : measurePresets(arguments, format);
  const Destination to = destinationFrom(arguments, measureFormats());
  const bool header = !arguments.has("--no-header");
  writeWholeFile(to.path, format == Format::csv    ? measurementsCsv(measured, decimals, header)
                          : format == Format::json ? measurementsJson(measured, decimals)
                                                   : measurementsText(measured, to.paint));
  return Exit::done;
}

}  // namespace

Command measureCommand() {
  return {
      "measure",
      "Put a preset's feel into numbers",
      "Each feel metric comes from a standard manoeuvre, so no trace is needed. Several presets are shown side by "
      "side with the changes marked, and several rates with their spread (max / min - 1).\n"
      "With --log, the metrics are taken from what a game logged, with no model: the feel metrics from the clean "
      "starts, stops, turns and jumps in it, which the built-in trace drill shows, or side for a side-on game. Any "
      "--preset is shown beside it.",
      withTraceReadingOptions({
          repeatable(presetOption()),
          setOption(),
          fpsListOption(),
          traceOption(),
          logOption(),
          {"--max-speed", "M/S", "In a log, leave out the frames that move faster, such as teleports"},
          metricsOption("the feel metrics, and the trace metrics too with --trace"),
          {"--sensitivity", "",
           "Show which stats move which metrics, of all the feel metrics unless given, and why the rest do nothing"},
          noHeaderOption(),
          precisionOption(),
          formatOption(measureFormats()),
          outputOption(),
      }),
      {"locosim measure --preset run", "locosim measure --preset default --preset icy",
       "locosim measure --fps 30,60,144", "locosim measure --sensitivity --metrics run_turn_slide,jump_height",
       "locosim measure --log play.csv", "locosim measure --log play.csv --metrics top_speed,stop_time --format csv"},
      runMeasure};
}

}  // namespace locosim::measuring
