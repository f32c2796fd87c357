#include "base/words.hpp"
#include "cli/output_options.hpp"
#include "report/regression/diff_report.hpp"

namespace locosim {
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
  SavedRun expected(Source::open(*arguments.text("expected")));
  SavedRun actual(Source::open(*arguments.text("actual")));
  const Destination to = destinationFrom(arguments, diffFormats());

  const RunDiff diff = diffRuns(expected, actual, rules);
  JsonWriter json;
  if (to.format == Format::json) writeDiff(json, diff);
  writeWholeFile(to.path, to.format == Format::json ? json.result() : diffText(diff, to.paint));
  return diff.same() ? Exit::done : Exit::answerIsNo;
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

}  // namespace locosim
