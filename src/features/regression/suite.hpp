// Regression suites in JSON.
#pragma once

#include "base/intervals.hpp"
#include "base/numbers.hpp"
#include "features/regression/diff.hpp"
#include "io/frames/run_writer.hpp"
#include "io/json/document.hpp"
#include "io/trace_file.hpp"
#include "sim/metrics.hpp"

namespace locosim::regression {

inline constexpr auto kSuiteKeys = std::to_array<Key>({
    kVersionKey,
    kSchemaKey,
    kNameKey,
    kDescriptionKey,
    {"cases", KeyType::nested, "The cases; at least one"},
});

inline constexpr auto kCaseKeys = std::to_array<Key>({
    {"name", KeyType::text, "What reports and --filter call it; unique in the suite"},
    kDescriptionKey,
    {"preset", KeyType::text, "A built-in, or a path relative to the suite; the defaults unless given"},
    {"set", KeyType::nested, "Stats to change in that preset"},
    {"trace", KeyType::text, "A built-in, or a path relative to the suite; a golden and trace metrics need one"},
    {"fps", KeyType::nested, "A rate, or a list of rates to run at; the trace's own, or 60, unless given", kFpsBounds},
    {"expect", KeyType::nested, "A range, or an exact number, for each of some metrics"},
    {"golden", KeyType::text, "The saved run to match: a .csv or .json path, with {fps} in it for a list of rates"},
    {"columns", KeyType::nested, "The names of the columns that the golden holds; the default ones unless given"},
    {"precision", KeyType::number, "The decimals that the golden holds; exact unless given", {0, kMaxDecimals, true}},
    {"tolerance", KeyType::nested, "The gap to accept: a number, or one for each column with * for the rest",
     kToleranceBounds},
    {"relativeTolerance", KeyType::nested, "The same, as a fraction of the larger value", kToleranceBounds},
    {"ignore", KeyType::nested, "The names of columns to leave out of the comparison"},
});

/// A distance or a count can be beyond the limit on a preset's numbers.
inline constexpr Bounds kMetricBounds{-1e15, 1e15};

inline constexpr auto kRangeKeys = std::to_array<Key>({
    {"min", KeyType::number, "The lowest value that passes", kMetricBounds},
    {"max", KeyType::number, "The highest value that passes", kMetricBounds},
});

struct Expectation {
  const Metric* metric;
  Range range;
};

struct GoldenFile {
  std::string path;
  std::string label;  ///< As the suite has it, so that reports are the same from any folder.
};

/// A case at one of its rates.
struct CaseRate {
  std::optional<double> fps;
  std::optional<GoldenFile> golden;
};

struct SuiteCase {
  std::string name;
  Stats stats;
  std::shared_ptr<const InputSource> trace;
  std::vector<CaseRate> rates;
  bool listsRates = false;
  std::vector<Expectation> expectations;
  RunStyle style;
  DiffRules rules;
};

struct Suite {
  std::string name;  ///< Its own, or else its file's.
  std::vector<SuiteCase> cases;
};

/// With its presets and traces. Refuses a suite or a case that checks nothing. Throws Error.
Suite loadSuite(const std::string& path, const Notes& notes);
/// Each filter picks the case of that name, or else those whose names hold it. Throws Error if one picks none.
void keepMatching(Suite& suite, const std::vector<std::string>& filters);

// The keys of a suite's case that are more than a number or a text. Each reader throws Error, naming the place.

std::vector<double> readRates(JsonValue fps);
std::vector<Expectation> readExpectations(JsonValue expect, bool hasTrace);
RunStyle readStyle(const JsonFields& fields);
DiffRules readRules(const JsonFields& fields);

}  // namespace locosim::regression
