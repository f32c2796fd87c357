#include "report/regression/case_words.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/metric_text.hpp"
#include "report/regression/diff_report.hpp"

namespace locosim {
namespace {

std::string rangeWords(const Range& range) {
  if (range.low == range.high) return doubleText(range.low);
  if (std::isinf(range.high)) return "at least " + doubleText(range.low);
  if (std::isinf(range.low)) return "at most " + doubleText(range.high);
  return compose("{} to {}", doubleText(range.low), doubleText(range.high));
}

/// The value is given in full, since a rounded one could seem to be within the range.
std::string missWords(const ExpectationResult& miss) {
  const Metric& metric = *miss.wanted.metric;
  const std::string unit = metric.unit.empty() ? "" : compose(" {}", metric.unit);
  return compose("{} is {}, expected {}{}", metric.name,
                 isNever(miss.value) ? "never" : metricText(metric, miss.value) + unit, rangeWords(miss.wanted.range),
                 unit);
}

std::string goldenWords(const GoldenResult& golden) {
  const std::string label = printable(golden.label);
  if (golden.status == GoldenStatus::missing) return label + " is missing; --update writes it";
  if (golden.status == GoldenStatus::created) return "wrote " + label;
  if (!golden.diff) return label + " could not be read, and is written anew";
  return compose("{}: {}", label, golden.diff->same() ? "only its preset changed" : diffHeadline(*golden.diff));
}

}  // namespace

std::string titleOf(const CaseResult& result) {
  return printable(result.name) + (result.listsRates && result.fps ? compose(" at {} fps", *result.fps) : "");
}

std::string outcomeOf(const CaseResult& result) {
  if (result.verdict() != Verdict::passed) return result.verdict() == Verdict::failed ? "FAILED" : "ERROR";
  if (!result.golden || !result.wroteGolden()) return "ok";
  return result.golden->status == GoldenStatus::created ? "created" : "updated";
}

std::vector<std::string> findingsOf(const CaseResult& result) {
  std::vector<std::string> findings;
  if (result.error) findings.push_back(printable(*result.error));
  for (const ExpectationResult& expectation : result.expectations) {
    if (!expectation.holds()) findings.push_back(missWords(expectation));
  }
  if (result.golden && result.golden->status != GoldenStatus::matches) findings.push_back(goldenWords(*result.golden));
  return findings;
}

std::string detailsOf(const CaseResult& result, Paint paint) {
  if (!result.golden || !result.golden->diff || result.golden->status == GoldenStatus::matches) return {};
  const RunDiff& diff = *result.golden->diff;
  const bool columnsDiffer = !diff.missingColumns.empty() || !diff.extraColumns.empty();
  const std::string hint = columnsDiffer && !result.wroteGolden()
                               ? "  if the golden is meant to hold other columns, list them in the case's \"columns\"\n"
                               : "";
  return hint + diffDetails(diff, paint);
}

std::string totalsOf(const SuiteResult& suite) {
  std::string text = compose("{} passed", suite.count(Verdict::passed));
  if (const std::size_t failed = suite.count(Verdict::failed); failed > 0) text += compose(", {} failed", failed);
  if (const std::size_t errors = suite.count(Verdict::error); errors > 0) text += compose(", {} could not run", errors);
  const auto written =
      std::count_if(suite.cases.begin(), suite.cases.end(), [](const CaseResult& c) { return c.wroteGolden(); });
  return written > 0 ? compose("{}; {} written", text, counted(written, "golden")) : text;
}

}  // namespace locosim
