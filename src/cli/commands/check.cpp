#include "cli/console.hpp"
#include "cli/output_options.hpp"
#include "report/regression/case_words.hpp"
#include "report/regression/suite_report.hpp"

namespace locosim {
namespace {

Formats checkFormats() { return {Format::text, Format::json, Format::markdown}; }

/// Before any golden is written.
void requireWritableReports(const Arguments& arguments, const Suite& suite) {
  std::vector<std::string> taken;
  if (!arguments.has("--output")) taken.emplace_back("-");
  for (const SuiteCase& test : suite.cases) {
    for (const CaseRate& rate : test.rates) {
      if (rate.golden) taken.push_back(rate.golden->path);
    }
  }
  for (const std::string option : {"--output", "--junit", "--markdown"}) {
    const std::optional<std::string> path = arguments.text(option);
    if (!path) continue;
    requireReplaceable(*path);
    if (kindOfPath(*path) == PathKind::deviceOrPipe) continue;
    for (const std::string& other : taken) {
      if (other != *path && !isSameFile(other, *path)) continue;
      refuseOption(option, *path, "a golden or another report goes there; name another file");
    }
    taken.push_back(*path);
  }
}

Exit runCheck(const Arguments& arguments) {
  Suite suite = loadSuite(*arguments.text("suite"), note);
  requireWritableReports(arguments, suite);
  keepMatching(suite, arguments.all("--filter"));
  const Destination to = destinationFrom(arguments, checkFormats());

  const SuiteResult result = runSuite(suite, arguments.has("--update"));
  for (const CaseResult& test : result.cases) {
    if (test.error) note(titleOf(test) + ": " + *test.error);
  }
  switch (to.format) {
    case Format::json: writeWholeFile(to.path, suiteJson(result)); break;
    case Format::markdown: writeWholeFile(to.path, suiteMarkdown(result)); break;
    default: writeWholeFile(to.path, suiteText(result, to.paint));
  }
  if (const auto path = arguments.text("--junit")) writeWholeFile(*path, suiteJUnit(result));
  if (const auto path = arguments.text("--markdown")) writeWholeFile(*path, suiteMarkdown(result));
  if (result.count(Verdict::error) > 0) return Exit::couldNotRun;
  return result.count(Verdict::failed) > 0 ? Exit::answerIsNo : Exit::done;
}

}  // namespace

Command checkCommand() {
  return {"check",
          "Run a regression suite of golden runs and metric ranges",
          "A suite is a JSON file of cases. Each holds a golden run, ranges for any metrics, or both, at one frame "
          "rate or several. Paths in it are relative to the suite:\n"
          R"({"cases": [{"name": "zigzag", "preset": "run", "trace": "zigzag", "golden": "golden/zigzag.csv"}, )"
          R"({"name": "clears the gap", "fps": [30, 60, 240], "expect": {"jump_height": {"min": 3.8}}}]})"
          "\nThe exit status is 0 if all pass, 1 if a golden differs or is missing or a range is not met, and 2 if "
          "the suite or one of its cases cannot be run.",
          {required({"suite", "SUITE", "The suite's JSON file"}),
           {"--update", "", "Write the goldens that are missing or differ, and say what changed"},
           repeatable({"--filter", "NAME", "Run only the case of this name, or else those whose names hold it"}),
           {"--junit", "FILE", "Also write the results as JUnit XML"},
           {"--markdown", "FILE", "Also write a summary for a pull request"},
           formatOption(checkFormats()),
           outputOption()},
          {"locosim check suite.json", "locosim check suite.json --update --filter zigzag",
           "locosim check suite.json --junit results.xml --markdown summary.md"},
          runCheck};
}

}  // namespace locosim
