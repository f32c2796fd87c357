// The commands diff and check.

#include "features/commands.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/output_options.hpp"
#include "features/regression/diff.hpp"
#include "features/regression/suite_run.hpp"

namespace locosim::regression {
namespace {

Formats diffFormats() { return {Format::text, Format::json}; }

PerColumn amountsFrom(const Arguments& arguments, const std::string& option) {
  PerColumn amounts;
  for (const std::string& text : arguments.all(option)) {
    const std::size_t equals = text.find('=');
    const bool named = equals != std::string::npos;
    readOption(option, text, [&] {
      const double amount = numberWithin("the tolerance", named ? text.substr(equals + 1) : text, kToleranceBounds);
      amounts.set(named ? trimmed(std::string_view(text).substr(0, equals)) : "*", amount);
    });
  }
  return amounts;
}

Exit runDiff(const Arguments& arguments) {
  DiffRules rules{amountsFrom(arguments, "--tolerance"), amountsFrom(arguments, "--relative-tolerance"), {}};
  for (const std::string& column : arguments.list("--ignore")) {
    readOption("--ignore", column, [&] { rules.ignore(column); });
  }
  FrameRows expected = openSavedRun(Source::open(*arguments.text("expected")));
  FrameRows actual = openSavedRun(Source::open(*arguments.text("actual")));
  const Destination to = destinationFrom(arguments, diffFormats());

  const RunDiff diff = diffRuns(expected, actual, rules);
  JsonWriter json;
  if (to.format == Format::json) writeDiff(json, diff);
  writeWholeFile(to.path, to.format == Format::json ? json.result() : diffText(diff, to.paint));
  return diff.same() ? Exit::done : Exit::answerIsNo;
}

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

Command diffCommand() {
  return {"diff",
          "Compare two saved runs, and explain how they differ",
          "It shows the first difference, the transitions that moved, the largest gap in each column and the change "
          "in the metrics. The files may be CSV or JSON in any mix. Values must be equal unless a tolerance is given, "
          "and angles compare round the circle. A missing frame or column is a difference.\n"
          "The exit status is 0 if the runs match, 1 if they differ, and 2 if a file cannot be read.",
          {required({"expected", "EXPECTED", "The run as it should be; - is standard input"}),
           required({"actual", "ACTUAL", "The run as it is"}),
           repeatable({"--tolerance", "[COLUMN=]X", "Accept gaps up to X, in every column or in one"}),
           repeatable({"--relative-tolerance", "[COLUMN=]X",
                       "Accept gaps up to this fraction of the larger value, or of 180 degrees for an angle"}),
           repeatable({"--ignore", "A,B", "Leave these columns out; \"reason\" is the reasons that JSON lists"}),
           formatOption(diffFormats()), outputOption()},
          {"locosim diff before.csv after.csv",
           "locosim diff before.csv after.json --tolerance 1e-5 --tolerance facing=0.01",
           "locosim diff before.csv after.csv --ignore pos_x,pos_z --format json"},
          runDiff};
}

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

}  // namespace locosim::regression
