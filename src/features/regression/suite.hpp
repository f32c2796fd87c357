// Regression suites in JSON.
#pragma once

#include "base/intervals.hpp"
#include "base/numbers.hpp"
#include "features/regression/diff.hpp"
#include "io/frames/frame_log.hpp"
#include "io/frames/run_writer.hpp"
#include "io/json/document.hpp"
#include "io/preset_file.hpp"
#include "io/trace_file.hpp"
#include "sim/measure/metrics.hpp"
#include "sim/reach/reach.hpp"
#include "text/table.hpp"

namespace locosim::regression {

inline constexpr auto kSuiteKeys = std::to_array<Key>({
    kVersionKey,
    kSchemaKey,
    kNameKey,
    kDescriptionKey,
    {"defaults", KeyType::nested, "Keys that hold for each case that does not give them; \"set\" and \"expect\" merge"},
    {"cases", KeyType::nested, "The cases; at least one"},
});

inline constexpr Bounds kDecimalsBounds{0, kMaxDecimals, true};

inline constexpr auto kCaseKeys = std::to_array<Key>({
    {"name", KeyType::text, "What reports and --filter call it; unique in the suite"},
    kDescriptionKey,
    {"preset", KeyType::nested,
     "A built-in, a path relative to the suite, or a list to run with each; the defaults unless given"},
    {"set", KeyType::nested, "Stats to change in that preset, or its fixedFps or tileSize"},
    {"trace", KeyType::text, "A built-in, or a path relative to the suite; a golden and trace metrics need one"},
    {"log", KeyType::text, "A game's log, relative to the suite, to measure in place of a preset and a trace"},
    {"map", KeyType::nested, "For that log, a list of OURS=THEIRS as --map takes them"},
    {"fps", KeyType::nested,
     "A rate, or a list of rates to run at; the preset's fixed tick, the trace's own or 60 unless given", kFpsBounds},
    {"expect", KeyType::nested,
     "A range, a value with a margin, an exact number, or a word such as \"does not apply\", for each of some metrics"},
    {"reach", KeyType::nested, "A jump that must be possible, or must not be"},
    {"golden", KeyType::text,
     "The saved run to match: a .csv or .json path, which may hold {name}, {preset} and {fps}"},
    {"columns", KeyType::nested, "The names of the columns that the golden holds; the default ones unless given"},
    {"precision", KeyType::number, "The decimals that the golden holds; exact unless given", kDecimalsBounds},
    {"tolerance", KeyType::nested, "The gap to accept: a number, or one for each column with * for the rest",
     kToleranceBounds},
    {"relativeTolerance", KeyType::nested, "The same, as a fraction of the larger value", kToleranceBounds},
    {"ignore", KeyType::nested, "The names of columns to leave out of the comparison"},
});

/// All but the name and the description.
inline constexpr auto kDefaultKeys = std::span(kCaseKeys).subspan<2>();

/// A distance or a count can be beyond the limit on a preset's numbers.
inline constexpr Bounds kMetricBounds{-1e15, 1e15};

inline constexpr auto kRangeKeys = std::to_array<Key>({
    {"min", KeyType::number, "The lowest value that passes", kMetricBounds},
    {"max", KeyType::number, "The highest value that passes", kMetricBounds},
    {"value", KeyType::number, "Or the value that is expected", kMetricBounds},
    {"percent", KeyType::number, "How far from that value passes, either way; 0 unless given", kNotNegative},
});

inline constexpr auto kReachKeys = std::to_array<Key>({
    {"gap", KeyType::number, "Metres or tiles from the edge to the ledge", kPositive},
    {"rise", KeyType::number, "The ledge's height, negative for a drop; 0 unless given"},
    {"moves", KeyType::nested, "A chain of buttons, such as \"jump,jump\"; any chain or free play unless given"},
    {"walk", KeyType::flag, "Run is not held"},
    {"window", KeyType::number, "The least seconds within which the first press may come", kNotNegative},
    {"clears", KeyType::flag, "false demands that the gap cannot be crossed"},
});

struct ReachDemand {
  double gap = 0;
  double rise = 0;
  std::optional<Chain> chain;
  bool running = true;
  double window = 0;  ///< Seconds.
  bool clears = true;
};

/// The ways in which a metric has no number. A suite spells them as metricWords does.
inline constexpr std::array kAbsences{kDoesNotApply, kNever, kUnlimited};

struct Expectation {
  const Metric* metric;
  Range range;
  std::optional<double> absence = {};  ///< One of kAbsences, in place of the range.

  [[nodiscard]] bool isMetBy(double value) const {
    return absence ? metricWords(*metric, value) == metricWords(*metric, *absence) : range.holds(asCompared(value));
  }
};

struct GoldenFile {
  std::string path;
  std::string label;  ///< As the suite has it, so that reports are the same from any folder.
};

/// With one of its presets, at one of its rates.
struct SuiteCase {
  std::string name;
  std::optional<std::string> preset;  ///< As the suite has it, if it is one of a list.
  std::optional<double> fps;
  bool listsRates = false;
  Stats stats;
  std::shared_ptr<const InputSource> trace;
  std::shared_ptr<const FrameLog> log;  ///< If there is one, only the expectations count.
  std::vector<Expectation> expectations;
  std::optional<ReachDemand> reach;
  std::optional<GoldenFile> golden;
  RunStyle style;
  DiffRules rules;

  /// Its name, and its preset and its rate if it has several.
  [[nodiscard]] std::string title() const;
};

struct Suite {
  std::string name;  ///< Its own, or else its file's.
  std::vector<SuiteCase> cases;
};

/// With its presets and traces. Refuses a suite or a case that checks nothing. Throws Error.
Suite loadSuite(const std::string& path, const Notes& notes);
/// Each filter picks the case of that name, or else those whose names hold it. Throws Error if one picks none.
void keepMatching(Suite& suite, const std::vector<std::string>& filters);

/// A suite that holds each preset to its feel metrics of today, give or take `percent`, and to lacking those that it
/// lacks. It has a case for each preset and rate. `references` are as a suite in that folder would have them.
std::string firstSuite(const std::vector<LoadedPreset>& presets, const std::vector<std::string>& references,
                       const std::vector<std::optional<double>>& rates, double percent);

}  // namespace locosim::regression
