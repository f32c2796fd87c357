// Runs a suite's cases against their goldens and ranges.
#pragma once

#include "io/run_diff.hpp"
#include "io/suite/suite_file.hpp"

namespace locosim {

enum class GoldenStatus { matches, differs, missing, created, updated };

struct GoldenResult {
  std::string label;
  GoldenStatus status = GoldenStatus::missing;
  std::optional<RunDiff> diff = {};  ///< Nothing if there was no readable golden.
};

struct ExpectationResult {
  Expectation wanted;
  double value;

  [[nodiscard]] bool holds() const { return wanted.range.holds(value); }
};

enum class Verdict { passed, failed, error };

/// Of a case at one rate.
struct CaseResult {
  std::string name;
  std::optional<double> fps;
  bool listsRates = false;
  std::optional<GoldenResult> golden = {};
  std::vector<ExpectationResult> expectations = {};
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
/// one case does not stop the rest.
SuiteResult runSuite(const Suite& suite, bool update);

}  // namespace locosim
