// A suite's results for programs.
#include "io/metric_text.hpp"
#include "report/regression/diff_report.hpp"
#include "report/regression/suite_report.hpp"

namespace locosim {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 3> kVerdictWords{"passed", "failed", "error"};
constexpr std::array<std::string_view, 5> kGoldenWords{"matches", "differs", "missing", "created", "updated"};

void writeGolden(JsonWriter& json, const GoldenResult& golden) {
  json.beginObject().key("path").text(golden.label);
  json.key("status").text(kGoldenWords.at(static_cast<std::size_t>(golden.status))).key("diff");
  if (golden.diff) {
    writeDiff(json, *golden.diff);
  } else {
    json.null();
  }
  json.end();
}

void writeCase(JsonWriter& json, const CaseResult& result) {
  json.beginObject().key("name").text(result.name).key("fps");
  result.fps ? json.number(*result.fps) : json.null();
  json.key("status").text(kVerdictWords.at(static_cast<std::size_t>(result.verdict()))).key("error");
  result.error ? json.text(*result.error) : json.null();
  json.key("expect").beginArray();
  for (const ExpectationResult& expectation : result.expectations) {
    const auto& [metric, range] = expectation.wanted;
    json.beginObject(Layout::oneLine).key("metric").text(metric->name);
    json.key("value").raw(metricJson(*metric, expectation.value));
    json.key("min").number(range.low).key("max").number(range.high).key("passed").flag(expectation.holds()).end();
  }
  json.end().key("golden");
  if (result.golden) {
    writeGolden(json, *result.golden);
  } else {
    json.null();
  }
  json.end();
}

}  // namespace

std::string suiteJson(const SuiteResult& suite) {
  JsonWriter json;
  json.beginObject().key("suite").text(suite.name).key("passed").count(suite.count(Verdict::passed));
  json.key("failed").count(suite.count(Verdict::failed)).key("errors").count(suite.count(Verdict::error));
  json.key("cases").beginArray();
  for (const CaseResult& result : suite.cases) writeCase(json, result);
  return json.end().end().result();
}

}  // namespace locosim
