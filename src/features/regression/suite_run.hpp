// Runs a suite's cases against their goldens and ranges.
#pragma once

#include "features/regression/diff.hpp"
#include "features/regression/suite.hpp"
#include "text/table.hpp"

namespace locosim::regression {

enum class GoldenStatus { matches, differs, missing, created, updated };

struct GoldenResult {
  std::string label;
  GoldenStatus status = GoldenStatus::missing;
  std::optional<RunDiff> diff = {};  ///< Nothing if there was no readable golden.
  bool isReplaceable = true;         ///< By --update.
};

struct ExpectationResult {
  const Expectation& wanted;
  double value;
  std::string grounds = {};  ///< Of a log: what the value rests on, or how to get one.
  Units units = {};

  [[nodiscard]] bool holds() const { return wanted.isMetBy(value); }
};

struct ReachResult {
  ReachDemand wanted;
  double fps;
  Units units;
  ChainReach best = {};  ///< The simplest chain that settles it, or else the nearest to doing so. It may be free play.
  std::size_t plays = 0;
  bool searchedWhole = true;
  std::string trace = {};                            ///< Of a gate that fails: the JSON of one that clears it.
  std::optional<std::vector<double>> passesAt = {};  ///< Of some usual rates, if it fails and has no fixed tick.

  [[nodiscard]] const Window& window() const { return best.windows.front(); }
  [[nodiscard]] double seconds() const { return window().frames / fps; }
  [[nodiscard]] bool holds() const;
};

ReachResult checkReach(const ReachDemand& wanted, const Stats& stats, double fps);
/// By how much it fails and what decides that, how near a gate that holds is to failing, or what makes a jump whose
/// moves are not named. Otherwise none.
std::vector<std::string> reachFindings(const ReachResult& result);

/// Whether --update may replace this file. `diff` is against the case's run, if the file could be read.
bool isOwnRun(const Source& source, const SuiteCase& test, const std::optional<RunDiff>& diff);

enum class Verdict { passed, failed, error };

struct CaseResult {
  const SuiteCase& test;
  std::optional<GoldenResult> golden = {};
  std::vector<ExpectationResult> expectations = {};
  std::optional<ReachResult> reach = {};
  std::optional<std::string> error = {};  ///< Why it could not be run in full.

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] bool wroteGolden() const;
};

struct SuiteResult {
  std::string name;
  std::vector<CaseResult> cases;

  [[nodiscard]] std::size_t count(Verdict verdict) const;
};

/// With `update`, a golden that is missing or in any way not the run is written anew, whole or not at all. An error in
/// one case does not stop the rest. The suite must outlive the result.
SuiteResult runSuite(const Suite& suite, bool update);

// What `locosim check` prints. Every format stays valid whatever a case is named.

std::string suiteText(const SuiteResult& suite, Paint paint);
std::string suiteJson(const SuiteResult& suite);
std::string suiteJUnit(const SuiteResult& suite);
/// Short enough for a comment on a pull request.
std::string suiteMarkdown(const SuiteResult& suite);

}  // namespace locosim::regression
