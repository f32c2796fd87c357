#include "features/regression/suite_run.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "sim/log/feel.hpp"
#include "sim/measure/evaluator.hpp"

namespace locosim::regression {
namespace {

RunDiff diffWithGolden(const Source& source, const SuiteCase& test, const DiffRules& rules) {
  FrameRows golden = openSavedRun(source);
  Run run(test.stats, *test.trace, test.fps);
  return diffRuns(golden, run, test.stats, test.style, rules);
}

void writeGolden(const std::string& path, const SuiteCase& test) {
  Run run(test.stats, *test.trace, test.fps);
  createFolder(folderOf(path));
  Output output(path);
  if (extensionOf(path) == "json") {
    writeRunJson(run, test.stats, test.style, output);
  } else {
    writeRunCsv(run, test.style, output);
  }
  output.commit();
}

GoldenResult checkGolden(const GoldenFile& file, const SuiteCase& test) {
  if (kindOfPath(file.path) == PathKind::missing) return {file.label, GoldenStatus::missing};
  const Source source = Source::inspect(file.path);
  RunDiff diff = diffWithGolden(source, test, test.rules);
  if (diff.same()) return {file.label, GoldenStatus::matches, std::move(diff)};
  const bool isReplaceable =
      isOwnRun(source, test, std::nullopt) || isOwnRun(source, test, diffWithGolden(source, test, DiffRules()));
  return {file.label, GoldenStatus::differs, std::move(diff), isReplaceable};
}

GoldenResult updateGolden(const GoldenFile& file, const SuiteCase& test) {
  GoldenResult result{file.label, GoldenStatus::created};
  if (kindOfPath(file.path) != PathKind::missing) {
    const Source source = Source::inspect(file.path);
    try {
      result.diff = diffWithGolden(source, test, DiffRules());
    } catch (const StepFailure&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a damaged golden is written anew
    }
    const bool current = result.diff && result.diff->same() && result.diff->stats.empty();
    if (!current && !isOwnRun(source, test, result.diff)) {
      fail(
          "{}: this does not look like a run that locosim wrote with these columns, so it is left as it is; name "
          "another file as the golden, or delete it to have it written",
          source.name());
    }
    result.status = current ? GoldenStatus::matches : GoldenStatus::updated;
  }
  if (result.status != GoldenStatus::matches) writeGolden(file.path, test);
  return result;
}

std::vector<ExpectationResult> measureLog(const SuiteCase& test) {
  CompletedLog frames(*test.log, {.fromStart = true});
  CompletedLog again(*test.log, {.fromStart = true});
  const Totals<float> totals = totalsOfRun(frames);
  const LogFeel feel(again, again.columns(), again.isSideOn());
  std::vector<ExpectationResult> results;
  for (const Expectation& wanted : test.expectations) {
    const Metric& metric = *wanted.metric;
    if (!metric.needsTrace()) {
      const LoggedValue logged = feel.of(metric);
      results.push_back({wanted, logged.value,
                         logged.count > 0 ? "from " + counted(logged.count, "manoeuvre") : feel.howToShow(metric)});
    } else if (const Columns lacking = columnsLacking(frames.columns(), metric); !lacking.empty()) {
      results.push_back({wanted, kNever, fmt::format("log {}", sourcesOf(*lacking.front()))});
    } else {
      results.push_back({wanted, metric.ofRun(totals)});
    }
  }
  if (const std::shared_ptr<const JsonRun>& run = test.log->file().json) {
    for (ExpectationResult& result : results) result.units = run->units();
  }
  return results;
}

CaseResult runCase(const SuiteCase& test, bool update) {
  CaseResult result{test};
  try {
    if (test.log) {
      result.expectations = measureLog(test);
      return result;
    }
    requireMotion(test.stats);
    Survey survey{{}, test.trace.get(), test.fps};
    for (const Expectation& wanted : test.expectations) survey.metrics.push_back(wanted.metric);
    const std::vector<double> values = measure(survey, test.stats);
    for (std::size_t i = 0; i < values.size(); ++i)
      result.expectations.push_back({test.expectations[i], values[i], {}, Units::of(test.stats)});
    if (test.reach) result.reach = checkReach(*test.reach, test.stats, survey.feelFps(test.stats));
    if (test.golden) result.golden = (update ? updateGolden : checkGolden)(*test.golden, test);
  } catch (const Error& problem) {
    result.error = problem.what();
  }
  return result;
}

}  // namespace

Verdict CaseResult::verdict() const {
  if (error) return Verdict::error;
  if (reach && !reach->holds()) return Verdict::failed;
  const bool goldenFails =
      golden && (golden->status == GoldenStatus::differs || golden->status == GoldenStatus::missing);
  return !goldenFails && std::ranges::all_of(expectations, &ExpectationResult::holds) ? Verdict::passed
                                                                                      : Verdict::failed;
}

bool CaseResult::wroteGolden() const {
  return golden && (golden->status == GoldenStatus::created || golden->status == GoldenStatus::updated);
}

std::size_t SuiteResult::count(Verdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(cases, verdict, &CaseResult::verdict));
}

SuiteResult runSuite(const Suite& suite, bool update) {
  SuiteResult result{suite.name, {}};
  for (const SuiteCase& test : suite.cases) result.cases.push_back(runCase(test, update));
  return result;
}

}  // namespace locosim::regression
