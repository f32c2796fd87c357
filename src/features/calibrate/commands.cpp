// The commands verify and fit.
#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/calibrate/fit.hpp"
#include "features/commands.hpp"
#include "io/files/output.hpp"
#include "io/stat_values.hpp"

namespace locosim::calibration {
namespace {

constexpr std::uint64_t kStretchesShown = 10;

Option excludeOption() {
  return repeatable({"--exclude", "FROM:TO", "Leave out these frames, as in 120:180, or seconds, as in 2s:3.5s"});
}

Option rowRateOption() { return {"--fps", "RATE", "Rows a second, for a log with neither dt nor time"}; }

Option logToleranceOption(std::string_view byDefault) {
  return {"--tolerance", "M/S", fmt::format("How far each axis of the velocity may be off; {}", byDefault)};
}

GameLog gameLogFrom(const Arguments& arguments, const Stats& stats) {
  rulesOf(stats);  // refuses a controller that cannot step from a logged frame
  if (onGroundOf({}, stats).slope() != 0 && stats.description().slides())
    fail("a log does not say how move(body) slid, so it cannot be checked on a slope; --exclude those frames instead");
  std::vector<Exclusion> exclusions;
  for (const std::string& text : arguments.list("--exclude")) {
    exclusions.push_back(readOption("--exclude", text, [&] { return parseExclusion(text); }));
  }
  const std::shared_ptr<const FrameLog> file = logFrom(arguments);
  if (file->has("dt") || file->has("time"))
    arguments.refuseTogether("--log", "--fps", "the log has its own times; to ignore them, add --map dt= --map time=");
  return readGameLog(*file, stats, exclusions, note);
}

std::optional<float> logToleranceFrom(const Arguments& arguments) {
  const std::optional<double> tolerance = arguments.number("--tolerance", kNotNegative);
  return tolerance ? std::optional(static_cast<float>(*tolerance)) : std::nullopt;
}

Formats calibrationFormats() { return {Format::text, Format::json}; }

Exit runVerify(const Arguments& arguments) {
  const LoadedPreset preset = presetFrom(arguments);
  const float tolerance = logToleranceFrom(arguments).value_or(kDefaultLogTolerance);
  const std::uint64_t shown = arguments.count("--stretches", 0, 1e9).value_or(kStretchesShown);
  const GameLog log = gameLogFrom(arguments, preset.stats);
  const Destination to = destinationFrom(arguments, calibrationFormats());
  const VerifyReport report{preset, log, arguments.text("--log").value_or("-"), shown,
                            verdictOf(preset.stats, log, tolerance)};
  writeReport(to, report, verifyText, verifyJson);
  return report.agreement.passes() ? Exit::done : Exit::answerIsNo;
}

std::vector<StatId> freeStatsFrom(const Arguments& arguments, const Stats& stats) {
  arguments.refuseTogether("--free", "--keep");
  const bool namesFree = arguments.has("--free");
  const std::vector<StatId> named = statsNamedBy(arguments, stats, namesFree ? "--free" : "--keep");
  for (const StatId stat : named) {
    if (namesFree && std::ranges::count(stats.ids(), stat) == 0)
      refuseOption("--free", stat->name,
                   "fit finds the character's stats, and not the ground's; give this one with --set");
  }
  std::vector<StatId> free;
  for (const StatId stat : stats.ids()) {
    if ((std::count(named.begin(), named.end(), stat) > 0) == namesFree) free.push_back(stat);
  }
  return free;
}

Exit patchWithFit(const Arguments& arguments, const Fit& found, const Stats& start) {
  const Patch patch = patchOf(found, start, arguments.has("--free"));
  if (patch.refused) {
    note(found.dtIsInDoubt
             ? "dt has too few digits, so the asset was not changed; log it in full, or give the game's rate"
             : "the fit is poor, so the asset was not changed; leave out walls and slopes with --exclude, or name with "
               "--free the stats that the misses do not touch");
    return Exit::answerIsNo;
  }
  LoadedPreset changes;
  changes.stats = start;
  for (const StatId stat : patch.stats) changes.set(stat, found.stats[stat]);
  patchToMatch(arguments, changes);
  if (patch.withheld.empty()) return Exit::done;
  note(
      fmt::format("not patched, since the log rules out the old value but does not fix a new one: {}; record more of "
                  "those moves, or use --keep for a stat that trades off",
                  join(namesIn(patch.withheld))));
  return Exit::answerIsNo;
}

Exit runFit(const Arguments& arguments) {
  const LoadedPreset start = presetFrom(arguments);
  const std::vector<StatId> free = freeStatsFrom(arguments, start.stats);
  // Misses are weighed in tolerances, so it cannot be zero.
  constexpr float kFinestTolerance = 1e-6F;
  std::optional<float> tolerance = logToleranceFrom(arguments);
  if (tolerance) tolerance = std::max(*tolerance, kFinestTolerance);
  const GameLog log = gameLogFrom(arguments, start.stats);
  const Destination to = standardOutputFrom(arguments, calibrationFormats());
  requirePresetOutputs(arguments);

  const Fit found = fit(log, start.stats, free, tolerance, threadsFrom(arguments));
  writeReportBesidePreset(
      arguments, to.format == Format::json ? fitJson(found, start.stats) : fitText(found, start.stats, to.paint));
  LoadedPreset fitted = start;
  fitted.name = "fitted";
  fitted.description.clear();
  for (const Estimate& estimate : found.estimates) {
    const StatId stat = estimate.stat;
    if (estimate.evidence == Evidence::pinned && start.base.path.empty() && !stat->is(trait::optional))
      fitted.set(stat, found.stats[stat]);
  }
  fitted.stats = found.stats;
  savePreset(arguments, fitted);
  if (arguments.has("--patch")) return patchWithFit(arguments, found, start.stats);
  return found.after.isGroundless() ? Exit::answerIsNo : Exit::done;
}

}  // namespace

FrameToExplain frameOfLog(const Arguments& arguments, const Stats& stats, const FrameChoice& choice) {
  const float tolerance = logToleranceFrom(arguments).value_or(kDefaultLogTolerance);
  return loggedFrame(stats, gameLogFrom(arguments, stats), tolerance, choice);
}

Command verifyCommand() {
  return {
      "verify",
      "Check that a preset moves as your game did in a log",
      "Each frame is predicted from the logged frame before it, so errors pile up only in what is not logged, such "
      "as a script's memory. One frame beyond the tolerance gives exit status 1. The log needs dt, the inputs, "
      "vel_x and, unless it is side-on, vel_z; vel_y, positions, state and grounded are compared if they are there.",
      withLogReadingOptions({
          required(logOption()),
          presetOption(),
          setOption(),
          logToleranceOption("0.001 unless given"),
          excludeOption(),
          rowRateOption(),
          {"--stretches", "N", "Describe this many stretches that do not match; 10 unless given, and all in JSON"},
          formatOption(calibrationFormats()),
          outputOption(),
      }),
      {"locosim verify --preset PlayerStats.asset --log play.csv",
       "locosim verify --preset hero.json --log play.csv --exclude 1200:1320 --exclude 41s:44.5s",
       "locosim verify --log play.csv --raw-stick --tolerance 0.01"},
      runVerify};
}

Command fitCommand() {
  return {"fit",
          "Recover stats and rules from a game's log",
          "It starts from --preset and changes only what the log shows to be different. It reports the error left, and "
          "the stats that the log never exercised. A few frames spoiled by collisions do no harm.",
          withLogReadingOptions({
              required(logOption()),
              presetOption(),
              setOption(),
              repeatable({"--free", "A,B", "Fit these stats and rules alone"}),
              repeatable({"--keep", "A,B", "Fit all but these"}),
              logToleranceOption("0.001 unless given, or more if the log is rounded"),
              excludeOption(),
              rowRateOption(),
              threadsOption(),
              formatOption(calibrationFormats()),
              presetOutputOption(),
              patchOption(),
          }),
          {"locosim fit --log play.csv -o fitted.json",
           "locosim fit --log play.csv --preset PlayerStats.asset --free deadZoneRemap,overspeed -o hero.json",
           "locosim fit --log play.csv --exclude 41s:44.5s --format json"},
          runFit};
}

}  // namespace locosim::calibration
