// Exercises a preset, finds its faults, and looks for changes that remove them.
#pragma once

#include <span>
#include <string>

#include "features/audit/probes.hpp"
#include "text/table.hpp"

namespace locosim::auditing {

// Every fault that an audit looks for.

enum class Severity { high, medium, low };

struct FaultCheck {
  std::string_view name;  ///< The id of its finding.
  Severity severity;
  std::string_view unit;
  double threshold;  ///< A size above it is a finding.
  std::string_view sizeMeaning;
  Reading (*probe)(const Stats&, const ProbeSettings&);
  /// For a controller that names no lever for this fault.
  std::vector<Lever> (*usualLevers)(const Stats&);
  std::vector<double> (*screen)(std::span<const Stats>, std::span<const StepTrace>) = nullptr;
};

/// The most severe first.
const std::vector<FaultCheck>& faultChecks();
/// Case and word separators do not matter. Throws Error, with a suggestion, if there is none.
const FaultCheck& faultCheckNamed(std::string_view name);

// The search for changes to a preset that remove a fault.

struct Remedy {
  /// None if nothing worked. Otherwise the whole probe was run on these stats, and found `size`.
  std::optional<Stats> stats;
  double size = 0;
  std::size_t changesTried = 0;
};

/// Prefers a rule to a number, a small change to a large one, and round numbers. `found` is the reading of `stats`.
Remedy findRemedy(const FaultCheck& check, double threshold, const Stats& stats, const Reading& found,
                  const ProbeSettings& settings);

// Exercises a preset and finds its faults.

struct AuditItem {
  const FaultCheck* check;
  double threshold;
  bool allowed = false;
};

enum class Standing { found, allowed, passed };

struct AuditResult {
  AuditItem item;
  Reading reading;
  Standing standing;
  Remedy remedy = {};                          ///< Not looked for where the check passed.
  std::vector<const FaultCheck*> brings = {};  ///< Those that pass now and would not with the remedy.
};

/// A result for each item, whatever the number of threads.
std::vector<AuditResult> audit(const Stats& stats, const std::vector<AuditItem>& items, const ProbeSettings& settings,
                               unsigned threads);

// What `locosim audit` prints.

struct AuditReport {
  std::string presetName;
  Stats stats;
  ProbeSettings settings;
  std::vector<AuditResult> results;
};

std::string auditText(const AuditReport& report, Paint paint);
std::string auditJson(const AuditReport& report);
/// The trace that reproduces a finding, with a description of what to look for.
std::string findingTraceJson(const AuditResult& result);

// Each finding of an audit in plain sentences.

struct FindingWords {
  std::string summary;      ///< What was measured. May be empty where the check passed.
  std::string inTrace;      ///< What to look for when its trace is played.
  std::string_view inCode;  ///< What a programmer might change where no stat helps, if anything is known.
};

FindingWords wordsFor(const AuditResult& result);

}  // namespace locosim::auditing
