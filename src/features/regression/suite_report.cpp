#include "features/regression/suite_run.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "features/regression/diff.hpp"
#include "io/stat_values.hpp"
#include "text/escaping.hpp"

namespace locosim::regression {
namespace {

// The words that all of the reports share. They hold no control characters but their own line ends.

std::string rangeWords(const Range& range) {
  if (range.low == range.high) return doubleText(range.low);
  if (std::isinf(range.high)) return "at least " + doubleText(range.low);
  if (std::isinf(range.low)) return "at most " + doubleText(range.high);
  return fmt::format("{} to {}", doubleText(range.low), doubleText(range.high));
}

/// The value is given in full, since a rounded one could seem to be within the range.
std::string missWords(const ExpectationResult& miss) {
  const Metric& metric = *miss.wanted.metric;
  if (isNever(miss.value) && !miss.grounds.empty())
    return fmt::format("{} is not in the log; {}", metric.name, miss.grounds);
  const std::string unit = metric.unit.empty() ? "" : fmt::format(" {}", miss.units.name(metric.unit));
  const std::string wanted =
      miss.wanted.absence ? inQuotes(metricWords(metric, *miss.wanted.absence)) : rangeWords(miss.wanted.range) + unit;
  if (doesNotApply(miss.value))
    return fmt::format("{} does not apply, since the character lacks that move; expected {}", metric.name, wanted);
  const std::string pixels = miss.units.inPixels(miss.value, metric.unit);
  return fmt::format("{} is {}{}, expected {}", metric.name,
                     isNever(miss.value) ? metricWords(metric, miss.value) : metricText(metric, miss.value) + unit,
                     pixels.empty() ? "" : " (" + pixels + ")", wanted);
}

std::string goldenWords(const GoldenResult& golden) {
  const std::string label = printable(golden.label);
  if (golden.status == GoldenStatus::missing) return label + " is missing; --update writes it";
  if (golden.status == GoldenStatus::created) return "wrote " + label;
  if (!golden.diff) return label + " could not be read, and is written anew";
  return fmt::format("{}: {}", label, golden.diff->same() ? "only its preset changed" : diffHeadline(*golden.diff));
}

std::string outcomeOf(const CaseResult& result) {
  if (result.verdict() != Verdict::passed) return result.verdict() == Verdict::failed ? "FAILED" : "ERROR";
  if (!result.golden || !result.wroteGolden()) return "ok";
  return result.golden->status == GoldenStatus::created ? "created" : "updated";
}

/// A line for each thing that failed or was written, without line ends. Empty for a plain pass.
std::vector<std::string> findingsOf(const CaseResult& result) {
  std::vector<std::string> findings;
  if (result.error) findings.push_back(printable(*result.error));
  for (const ExpectationResult& expectation : result.expectations) {
    if (!expectation.holds())
      findings.push_back(missWords(expectation) +
                         (isNever(expectation.value) || expectation.grounds.empty() ? "" : ", " + expectation.grounds));
  }
  if (result.reach) std::ranges::move(reachFindings(*result.reach), std::back_inserter(findings));
  if (result.golden && result.golden->status != GoldenStatus::matches) findings.push_back(goldenWords(*result.golden));
  return findings;
}

/// How the golden differed; empty unless it failed or was replaced.
std::string detailsOf(const CaseResult& result, Paint paint) {
  if (!result.golden || !result.golden->diff || result.golden->status == GoldenStatus::matches) return {};
  const RunDiff& diff = *result.golden->diff;
  const bool columnsDiffer = !diff.missingColumns.empty() || !diff.extraColumns.empty();
  const std::string hint = columnsDiffer && !result.wroteGolden()
                               ? "  if the golden is meant to hold other columns, list them in the case's \"columns\"\n"
                               : "";
  return hint + diffDetails(diff, paint);
}

/// Such as "11 passed, 1 failed; 2 goldens written".
std::string totalsOf(const SuiteResult& suite) {
  std::string text = fmt::format("{} passed", suite.count(Verdict::passed));
  if (const std::size_t failed = suite.count(Verdict::failed); failed > 0) text += fmt::format(", {} failed", failed);
  if (const std::size_t errors = suite.count(Verdict::error); errors > 0)
    text += fmt::format(", {} could not run", errors);
  const auto written = std::ranges::count_if(suite.cases, &CaseResult::wroteGolden);
  return written > 0 ? fmt::format("{}; {} written", text, counted(written, "golden")) : text;
}

// A suite's results for a terminal.

/// One retune can fail every golden, and the first few say why.
constexpr std::size_t kMostExplained = 3;

Tone toneOf(const CaseResult& result) {
  if (result.verdict() != Verdict::passed) return Tone::bad;
  return result.wroteGolden() ? Tone::changed : Tone::good;
}

bool goldenDiffers(const CaseResult& result) { return result.golden && result.golden->status == GoldenStatus::differs; }

// A suite's results for programs.

// In the order of their enums.
constexpr std::array<std::string_view, 3> kVerdictWords{"passed", "failed", "error"};
constexpr std::array<std::string_view, 5> kGoldenWords{"matches", "differs", "missing", "created", "updated"};

JsonWriter& writeGolden(JsonWriter& json, const GoldenResult& golden) {
  json.beginObject().key("path").text(golden.label);
  json.key("status").text(kGoldenWords.at(static_cast<std::size_t>(golden.status))).key("diff");
  return (golden.diff ? writeDiff(json, *golden.diff) : json.null()).end();
}

void writeReach(JsonWriter& json, const ReachResult& reach) {
  const ReachPoint* furthest = reach.best.at(reach.wanted.rise);
  json.beginObject(Layout::oneLine).key("gap").number(reach.wanted.gap).key("rise").number(reach.wanted.rise);
  json.key("moves").text(chainText(reach.best.chain));
  json.key("reach").raw(furthest != nullptr ? floatText(furthest->distance) : "null");
  json.key("clears").flag(reach.window().frames > 0);
  json.key("window_frames").count(static_cast<std::uint64_t>(reach.window().frames));
  json.key("window").raw(secondsText(reach.seconds()));
  json.key("plays").count(reach.plays);
  if (!reach.trace.empty()) json.key("trace").raw(reach.trace);
  json.key("lower_bound").flag(!reach.searchedWhole).key("passed").flag(reach.holds()).end();
}

void writeCase(JsonWriter& json, const CaseResult& result) {
  json.beginObject().key("name").text(result.test.name);
  if (result.test.preset) json.key("preset").text(*result.test.preset);
  json.key("fps");
  result.test.fps ? json.number(*result.test.fps) : json.null();
  json.key("status").text(kVerdictWords.at(static_cast<std::size_t>(result.verdict()))).key("error");
  result.error ? json.text(*result.error) : json.null();
  json.key("expect").beginArray();
  for (const ExpectationResult& expectation : result.expectations) {
    const auto& [metric, range, absence] = expectation.wanted;
    json.beginObject(Layout::oneLine).key("metric").text(metric->name);
    json.key("value").raw(metricJson(*metric, expectation.value));
    if (absence) json.key("expected").text(metricWords(*metric, *absence));
    json.key("min").number(range.low).key("max").number(range.high).key("passed").flag(expectation.holds()).end();
  }
  json.end();
  if (result.reach) writeReach(json.key("reach"), *result.reach);
  json.key("golden");
  result.golden ? writeGolden(json, *result.golden) : json.null();
  json.end();
}

// A suite's results as JUnit XML, which CI servers show as tests. Its times are 0, so it repeats to the byte.

std::string escapedLines(std::string_view text) {
  std::string lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    lines += escaped(text.substr(0, end)) + '\n';
  }
  return lines;
}

std::string caseXml(const CaseResult& result, const std::string& suiteName) {
  const std::string opener =
      fmt::format(R"(    <testcase classname="{}" name="{}" time="0")", suiteName, escaped(result.test.title()));
  const std::vector<std::string> findings = findingsOf(result);
  if (findings.empty()) return opener + "/>\n";
  const std::string body = escapedLines(join(findings, "\n") + '\n' + detailsOf(result, {}));
  if (result.verdict() == Verdict::passed) {
    return fmt::format("{}>\n      <system-out>{}</system-out>\n    </testcase>\n", opener, body);
  }
  const std::string_view tag = result.verdict() == Verdict::failed ? "failure" : "error";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opener, tag,
                     escaped(findings.front()), body);
}

// A suite's results in GitHub's and GitLab's Markdown.

/// GitHub refuses a comment of more than 65,536 characters. The table and the details each have this room.
constexpr std::size_t kRoom = 30'000;

std::string rowOf(const CaseResult& result) {
  std::vector<std::string> findings = findingsOf(result);
  for (std::string& finding : findings) finding = markdownText(finding);
  const std::string_view emphasis = result.verdict() == Verdict::passed ? "" : "**";
  return fmt::format("| {0}{1}{0} | {2} | {3} |\n", emphasis, outcomeOf(result), markdownText(result.test.title()),
                     join(findings, "<br>"));
}

std::string foldOf(const CaseResult& result) {
  const std::string details = detailsOf(result, {});
  if (details.empty()) return {};
  return fmt::format("\n#### {}\n\n<details><summary>What changed</summary>\n\n{}\n</details>\n",
                     markdownText(result.test.title()), markdownBlock(details));
}

}  // namespace

std::string suiteText(const SuiteResult& suite, Paint paint) {
  std::string text;
  std::vector<const CaseResult*> explicable;
  for (const CaseResult& result : suite.cases) {
    text += fmt::format("{} {}\n", paint(toneOf(result), fmt::format("{:8}", outcomeOf(result))), result.test.title());
    for (const std::string& finding : findingsOf(result)) text += fmt::format("{:11}{}\n", "", finding);
    if (!detailsOf(result, {}).empty()) explicable.push_back(&result);
  }
  for (const CaseResult* result : std::span(explicable).first(std::min(explicable.size(), kMostExplained))) {
    text += fmt::format("\n{}\n{}", paint(Tone::heading, "== " + result->test.title()), detailsOf(*result, paint));
  }
  const bool allPassed = suite.count(Verdict::passed) == suite.cases.size();
  text += fmt::format("\n{}.\n", paint(allPassed ? Tone::good : Tone::bad, totalsOf(suite)));
  if (std::ranges::none_of(suite.cases, goldenDiffers)) return text;
  if (explicable.size() > kMostExplained) text += "--filter NAME explains any other case. ";
  std::vector<std::string> spared;
  for (const CaseResult& result : suite.cases) {
    if (result.golden && !result.golden->isReplaceable) spared.push_back(printable(result.golden->label));
  }
  return fmt::format("{}If the change is intended, {}--update writes the goldens anew.\n", text,
                     spared.empty() ? "" : fmt::format("delete {}, and then ", join(spared)));
}

std::string suiteJson(const SuiteResult& suite) {
  JsonWriter json;
  json.beginObject().key("suite").text(suite.name).key("passed").count(suite.count(Verdict::passed));
  json.key("failed").count(suite.count(Verdict::failed)).key("errors").count(suite.count(Verdict::error));
  json.key("cases").beginArray();
  for (const CaseResult& result : suite.cases) writeCase(json, result);
  return json.end().end().result();
}

std::string suiteJUnit(const SuiteResult& suite) {
  const std::string name = escaped(suite.name);
  const std::string counts = fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="0")", name,
                                         suite.cases.size(), suite.count(Verdict::failed), suite.count(Verdict::error));
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", counts);
  for (const CaseResult& result : suite.cases) xml += caseXml(result, name);
  return xml + "  </testsuite>\n</testsuites>\n";
}

std::string suiteMarkdown(const SuiteResult& suite) {
  std::string rows;
  std::string folds;
  std::size_t unlisted = 0;
  for (const CaseResult& result : suite.cases) {
    if (findingsOf(result).empty()) continue;
    if (const std::string row = rowOf(result); rows.size() + row.size() <= kRoom) {
      rows += row;
    } else {
      ++unlisted;
    }
    if (const std::string fold = foldOf(result); folds.size() + fold.size() <= kRoom) folds += fold;
  }
  std::string text = fmt::format("### {}: {}\n", markdownText(suite.name), totalsOf(suite));
  if (!rows.empty()) text += "\n| Result | Case | What happened |\n|---|---|---|\n" + rows;
  if (unlisted > 0) text += fmt::format("\nAnd {} more.\n", unlisted);
  return text + folds;
}

}  // namespace locosim::regression
