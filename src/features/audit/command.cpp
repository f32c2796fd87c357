#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/audit/audit.hpp"
#include "features/commands.hpp"

namespace locosim::auditing {
namespace {

Formats auditFormats() { return {Format::text, Format::json}; }

bool listsCheck(const Arguments& arguments, const std::string& option, const FaultCheck& check) {
  const auto named = [&](const std::string& id) {
    return readOption(option, id, [&] { return &faultCheckNamed(id); });
  };
  return std::ranges::count(arguments.list(option), &check, named) > 0;
}

double thresholdOf(const Arguments& arguments, const FaultCheck& check) {
  double threshold = check.threshold;
  for (const std::string& assignment : arguments.list("--threshold")) {
    readOption("--threshold", assignment, [&] {
      const auto [id, value] = splitAssignment(assignment, "frame-rate=20");
      const FaultCheck& named = faultCheckNamed(id);
      const double number = numberWithin(named.name, value, kNotNegative);
      if (&named == &check) threshold = number;
    });
  }
  return threshold;
}

/// Slopes and walls are no part of a script that declares no collider, so its report does not speak of them.
bool isUsualFor(const FaultCheck& check, const Stats& stats) {
  return stats.description().isJudgedOnGround || std::ranges::count(check.needs, Need::collider) == 0;
}

std::vector<AuditItem> itemsFrom(const Arguments& arguments, const Stats& stats) {
  std::vector<AuditItem> items;
  for (const FaultCheck& check : faultChecks()) {
    if (arguments.has("--only") ? !listsCheck(arguments, "--only", check) : !isUsualFor(check, stats)) continue;
    items.push_back({&check, thresholdOf(arguments, check), listsCheck(arguments, "--allow", check)});
  }
  return items;
}

ProbeSettings settingsFrom(const Arguments& arguments, const Stats& stats) {
  constexpr Bounds kStickTravel{0, 1};
  ProbeSettings settings;
  settings.fps = fpsFrom(arguments).value_or(stats.usualFps());
  settings.seed = seedFrom(arguments);
  settings.budget = arguments.count("--budget", 100, 1e8);
  settings.overshoot = arguments.number("--overshoot", kStickTravel).value_or(settings.overshoot);
  settings.noise = arguments.number("--noise", kStickTravel).value_or(settings.noise);
  const auto searched = std::span(kButtonNames).subspan(1);  // all but run
  for (const std::string& name : arguments.list("--search-without")) {
    const std::optional<std::size_t> index = findName(searched, name);
    if (!index) refuseOption("--search-without", name, unknownName("button", name, searched));
    settings.unsearched |= button::jump << *index;
  }
  return settings;
}

/// An asset holds no rule, so each has its default for want of anything better, until a preset or --set states it.
std::vector<StatId> assumedRulesOf(const LoadedPreset& preset) {
  std::vector<StatId> rules;
  for (const StatId stat : preset.stats.ids()) {
    const bool isStated = preset.stated[stat.index()] || preset.stats[stat] != stat->defaultValue;
    if (preset.fromAsset && stat->is(trait::rule) && !isStated) rules.push_back(stat);
  }
  return rules;
}

std::vector<AuditResult> auditWithProgress(AuditRequest request) {
  Progress progress(request.items.size() * kStepsPerCheck, true, "steps");
  request.onSteps = [&](std::uint64_t steps) { progress.advance(steps); };
  return audit(request);
}

void writeTraces(const std::string& folder, const AuditReport& report) {
  createFolder(folder);
  std::size_t written = 0;
  for (const AuditResult& result : report.results) {
    if (!result.isFault()) continue;
    writeWholeFile(fmt::format("{}/{}.json", folder, result.item.check->name), findingTraceJson(result, report.stats));
    ++written;
  }
  note(fmt::format("wrote {} to {}", counted(written, "trace"), printable(folder)));
}

Exit runAudit(const Arguments& arguments) {
  LoadedPreset preset = presetFrom(arguments);
  // So that nothing is played at another tick than the one that is audited.
  if (preset.stats.fixedFps) preset.stats.fixedFps = fpsFrom(arguments).value_or(*preset.stats.fixedFps);
  arguments.refuseTogether("--all", "--only");
  const AuditRequest request{preset.stats, itemsFrom(arguments, preset.stats), settingsFrom(arguments, preset.stats),
                             assumedRulesOf(preset), threadsFrom(arguments)};
  const Destination to = destinationFrom(arguments, auditFormats());
  AuditReport report{preset.name, preset.title(), preset.stats, request.settings, auditWithProgress(request), {}};
  for (const FaultCheck& check : faultChecks()) {
    const auto isOfIt = [&](const AuditResult& result) { return result.item.check == &check; };
    if (isUsualFor(check, preset.stats) && std::ranges::none_of(report.results, isOfIt))
      report.notRun.push_back(check.name);
  }
  if (const std::optional<std::string> folder = arguments.text("--traces")) writeTraces(*folder, report);
  writeReport(to, report, auditText, auditJson);
  return report.count(Standing::found) > 0 ? Exit::answerIsNo : Exit::done;
}

std::string auditDetails() {
  std::string details =
      "Each finding has a measured size, a trace that reproduces it, and a remedy that was tried. Any finding that is "
      "not allowed gives exit status 1. A finding is a size above its threshold:";
  for (const FaultCheck& check : faultChecks()) {
    details += fmt::format("\n{} ({} {}): {}.", check.name, doubleText(check.threshold), check.unit, check.sizeMeaning);
  }
  return details;
}

}  // namespace

Command auditCommand() {
  const ProbeSettings usual;
  return {
      "audit",
      "Find a preset's faults before players do",
      auditDetails(),
      {
          presetOption(),
          setOption(),
          repeatable({"--allow", "ID", "Waive this finding"}),
          repeatable({"--only", "ID", "Look for this finding alone"}),
          repeatable({"--threshold", "ID=SIZE", "Report this finding only above this size"}),
          {"--all", "", "Run every check, as is the default"},
          {"--traces", "FOLDER", "Write the trace of each finding there, as ID.json"},
          {"--fps", "N", "Play at this rate; the preset's fixed tick, or 60, unless given"},
          {"--budget", "N",
           "Input patterns to search for a speed exploit; unless given, from 100 to 2000, as the controller's speed "
           "allows"},
          repeatable({"--search-without", "BUTTON", "Keep a move that is meant to be fast out of that search"}),
          {"--overshoot", "TILT",
           fmt::format("How far a released stick springs past centre; {} unless given", usual.overshoot)},
          {"--noise", "TILT", fmt::format("How far a held stick wanders; {} unless given", usual.noise)},
          seedOption(),
          threadsOption(),
          formatOption(auditFormats()),
          outputOption(),
      },
      {"locosim audit --preset run", "locosim audit --preset repaired --traces faults",
       "locosim audit --allow brake-cliff --threshold frame-rate=25 --format json",
       "locosim audit --only speed-exploit --search-without dash --budget 4000"},
      runAudit};
}

}  // namespace locosim::auditing
