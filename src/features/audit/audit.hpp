// Exercises a preset, finds its faults, and looks for changes that remove them.
#pragma once

#include "features/audit/probes.hpp"
#include "text/table.hpp"

namespace locosim::auditing {

// Every fault that an audit looks for.

enum class Severity { high, medium, low };

/// What a character must have for a check to have a meaning.
enum class Need {
  run,
  jump,
  noAirJump,
  tilt,
  secondAxis,
  brake,
  facing,
  brakeOrFacing,
  freeRate,
  slopes,
  walls,
  collider
};

struct FaultCheck {
  std::string_view name;  ///< The id of its finding.
  Severity severity;
  std::string_view unit;
  double threshold;  ///< A size above it is a finding.
  std::string_view sizeMeaning;
  Reading (*probe)(const Stats&, const ProbeSettings&);
  std::vector<Need> needs = {};  ///< The first that is lacking is reported.
  std::vector<double> (*screen)(std::span<const Stats>, const Reading&) = nullptr;
  /// Parts of the names of the metrics that the fault lies in, which a remedy may move as far as it must.
  std::vector<std::string_view> ownMetrics = {};
  bool liesInCode = false;  ///< A stat could only hide it, so no remedy is looked for.
};

/// The most severe first.
const std::vector<FaultCheck>& faultChecks();
/// Case and word separators do not matter. Throws Error, with a suggestion, if there is none.
const FaultCheck& faultCheckNamed(std::string_view name);

/// A check as the user asked for it.
struct AuditItem {
  const FaultCheck* check;
  double threshold;
  bool allowed = false;
};

// The search for changes to a preset that remove a fault.

struct FeelShift {
  const Metric* metric;
  double before;
  double after;
};

struct Remedy {
  /// None if nothing worked. Otherwise the whole probe was run on these stats, and found `size`.
  std::optional<Stats> stats;
  double size = 0;
  std::size_t changesTried = 0;
  std::vector<FeelShift> moves = {};  ///< The largest first.
};

/// Prefers the change that moves the feel metrics least, in round numbers, and gives none that wrecks them.
/// `found` is the reading of `stats`.
Remedy findRemedy(const AuditItem& item, const Stats& stats, const Reading& found, const ProbeSettings& settings);
/// Those of the rules for which another usual value would make the check pass.
std::vector<StatId> rulesThatDecide(const AuditItem& item, const Stats& stats, const Reading& found,
                                    const ProbeSettings& settings, const std::vector<StatId>& rules);
/// Infinite if the controller fails with these stats.
double sizeFor(const FaultCheck& check, const Stats& stats, const ProbeSettings& settings);

// The audit itself.

enum class Standing { found, allowed, passed, doesNotApply };

struct AuditResult {
  AuditItem item;
  Reading reading = {};
  Standing standing = Standing::doesNotApply;
  std::string_view lack = {};                  ///< Why it does not apply.
  Remedy remedy = {};                          ///< Not looked for where the check passed.
  std::vector<const FaultCheck*> brings = {};  ///< Those that pass now and would not with the remedy.
  std::vector<StatId> restsOn = {};            ///< The assumed rules without which there would be no fault.

  [[nodiscard]] bool isFault() const { return standing == Standing::found || standing == Standing::allowed; }
};

struct AuditRequest {
  Stats stats;
  std::vector<AuditItem> items;
  ProbeSettings settings;
  std::vector<StatId> assumed = {};  ///< Rules that the preset does not state, and that its game may not follow.
  unsigned threads = 1;
  /// Told of the work done, of kStepsPerCheck for each item, by one thread at a time.
  std::function<void(std::uint64_t)> onSteps = [](std::uint64_t) {};
};

inline constexpr std::uint64_t kStepsPerCheck = 300;

/// A result for each item, whatever the number of threads. Throws Error if the preset fails or never moves.
std::vector<AuditResult> audit(const AuditRequest& request);

// What `locosim audit` prints.

struct AuditReport {
  std::string presetName;
  std::string title;  ///< With what --set changed.
  Stats stats;
  ProbeSettings settings;
  std::vector<AuditResult> results;
  std::vector<std::string_view> notRun;  ///< Checks that --only left out.

  [[nodiscard]] auto count(Standing standing) const {
    return std::ranges::count(results, standing, &AuditResult::standing);
  }
};

/// What was measured, in plain sentences. It may be empty where the check passed.
std::string summaryOf(const AuditResult& result, const Stats& stats);
std::string auditText(const AuditReport& report, Paint paint);
std::string auditJson(const AuditReport& report);
/// The trace that reproduces a finding, with a description of what to look for.
std::string findingTraceJson(const AuditResult& result, const Stats& stats);

}  // namespace locosim::auditing
