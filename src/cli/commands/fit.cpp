#include <algorithm>

#include "cli/console.hpp"
#include "cli/engine_options.hpp"
#include "cli/game_log_options.hpp"
#include "cli/output_options.hpp"
#include "cli/preset_options.hpp"
#include "cli/preset_output.hpp"
#include "io/stat_values.hpp"
#include "report/fit_report.hpp"

namespace locosim {
namespace {

Formats fitFormats() { return {Format::text, Format::json}; }

std::vector<StatId> freeStatsFrom(const Arguments& arguments) {
  arguments.refuseTogether("--free", "--keep");
  const bool namesFree = arguments.has("--free");
  const std::vector<StatId> named = statsNamedBy(arguments, namesFree ? "--free" : "--keep");
  std::vector<StatId> free;
  for (const StatId stat : kAllStats) {
    if ((std::count(named.begin(), named.end(), stat) > 0) == namesFree) free.push_back(stat);
  }
  return free;
}

Exit runFit(const Arguments& arguments) {
  const LoadedPreset start = presetFrom(arguments);
  const std::vector<StatId> free = freeStatsFrom(arguments);
  // Misses are weighed in tolerances, so it cannot be zero.
  constexpr float kFinestTolerance = 1e-6F;
  std::optional<float> tolerance = logToleranceFrom(arguments);
  if (tolerance) tolerance = std::max(*tolerance, kFinestTolerance);
  const GameLog log = gameLogFrom(arguments);
  const Destination to = standardOutputFrom(arguments, fitFormats());
  requirePresetOutputs(arguments);

  const Fit found = fit(log, start.stats, free, tolerance, threadsFrom(arguments));
  writeReportBesidePreset(
      arguments, to.format == Format::json ? fitJson(found, start.stats) : fitText(found, start.stats, to.paint));
  LoadedPreset fitted = start;
  fitted.name = "fitted";
  fitted.description.clear();
  LoadedPreset changes;
  for (const Estimate& estimate : found.estimates) {
    const StatId stat = estimate.stat;
    const bool pinned = estimate.evidence == Evidence::pinned;
    if (pinned && start.base.path.empty()) fitted.set(stat, found.stats[stat]);
    // An asset that was not the start may differ in a stat that the log only confirms.
    if (found.stats[stat] != start.stats[stat] || (pinned && stat->group != StatGroup::rule))
      changes.set(stat, found.stats[stat]);
  }
  fitted.stats = changes.stats = found.stats;
  savePreset(arguments, fitted);
  // With all stats free, a poor fit means a misread log, and its values must not reach the game.
  if (arguments.has("--patch") && found.isPoor() && free.size() == kStatCount) {
    note("the fit is poor, so the asset was not changed; to patch it all the same, name the stats with --free");
    return Exit::answerIsNo;
  }
  patchToMatch(arguments, changes);
  return Exit::done;
}

}  // namespace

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
              threadsOption(),
              formatOption(fitFormats()),
              presetOutputOption(),
              patchOption(),
          }),
          {"locosim fit --log play.csv -o fitted.json",
           "locosim fit --log play.csv --preset PlayerStats.asset --free deadZoneRemap,overspeed -o hero.json",
           "locosim fit --log play.csv --exclude 41s:44.5s --format json"},
          runFit};
}

}  // namespace locosim
