// The commands diff and check.

#include "features/commands.hpp"
#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/regression/diff.hpp"
#include "features/regression/preset_diff.hpp"
#include "features/regression/suite_run.hpp"
#include "io/asset/asset.hpp"
#include "io/files/text.hpp"

namespace locosim::regression {
namespace {

Formats regressionFormats() { return {Format::text, Format::json, Format::markdown}; }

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

bool isBuiltIn(const std::string& reference) {
  const PathKind kind = kindOfPath(reference);
  return !hasFolder(reference) && reference != "-" && extensionOf(reference).empty() &&
         (kind == PathKind::missing || kind == PathKind::folder);
}

/// One side of a diff. It is opened only once, since it may be a pipe.
struct Operand {
  std::string reference;
  /// Empty for a reference that is not the name of a file, such as a built-in or Level.unity#Player.
  std::optional<Source> source = isBuiltIn(reference) || !AssetReference(reference).character.empty()
                                     ? std::nullopt
                                     : std::optional(Source::open(reference));

  /// As Git gives the side on which a file does not exist.
  [[nodiscard]] bool isAbsent() const { return reference == "/dev/null" || lowercase(reference) == "nul"; }
  [[nodiscard]] bool isPreset() const {
    if (!source || extensionOf(reference) == "lua" || hasGodotExtension(reference)) return true;
    const FileKind kind = kindOfFile(*source);
    return kind == FileKind::unityAsset || (kind == FileKind::json && !isSavedRun(*source));
  }
  [[nodiscard]] LoadedPreset preset() const {
    if (!source) return loadPreset(reference, notingLookup());
    return readPreset({*source, reference == "-" ? "" : reference, stemOf(reference)}, note);
  }
  [[nodiscard]] FrameRows run() const {
    if (source) return openSavedRun(*source);
    if (!isBuiltIn(reference)) fail("{} is a preset, so compare it with another preset", printable(reference));
    fail("{}: no such file. A built-in preset can be compared only with another preset", printable(reference));
  }
};

Exit runPresetDiff(const Arguments& arguments, const Operand& before, const Operand& after) {
  arguments.refuseAny({"--tolerance", "--relative-tolerance", "--ignore"},
                      "is for runs, but these are presets; leave it out");
  const LoadedPreset first = (before.isAbsent() ? after : before).preset();
  LoadedPreset second;
  second.stats = Stats(first.stats.controller());
  if (!before.isAbsent() && !after.isAbsent()) second = after.preset();
  const Metrics metrics = metricsFrom(arguments, everyFeelMetric());
  for (const Metric* metric : metrics) {
    if (metric->needsTrace()) fail("{} describes a run; save a run of each preset and compare those", metric->name);
  }
  const std::vector<std::optional<double>> rates = ratesFrom(arguments);
  const Destination to = destinationFrom(arguments, regressionFormats());
  const PresetDiff diff =
      before.isAbsent() ? diffPresets(second, first, metrics, rates) : diffPresets(first, second, metrics, rates);
  writeReport(to, diff, presetDiffText, presetDiffJson, presetDiffMarkdown);
  return diff.same() ? Exit::done : Exit::answerIsNo;
}

Exit runDiff(const Arguments& arguments) {
  DiffRules rules{amountsFrom(arguments, "--tolerance"), amountsFrom(arguments, "--relative-tolerance"), {}};
  for (const std::string& column : arguments.list("--ignore")) {
    readOption("--ignore", column, [&] { rules.ignore(column); });
  }
  const Operand before{*arguments.text("expected")};
  const Operand after{*arguments.text("actual")};
  if (before.isPreset() ? after.isAbsent() || after.isPreset() : before.isAbsent() && after.isPreset()) {
    return runPresetDiff(arguments, before, after);
  }
  arguments.refuseAny({"--fps", "--metrics"}, "is for two presets, but here is a saved run; leave it out");
  FrameRows expected = before.run();
  FrameRows actual = after.run();
  const Destination to = destinationFrom(arguments, regressionFormats());

  const RunDiff diff = diffRuns(expected, actual, rules);
  writeReport(to, diff, diffText, diffJson, diffMarkdown);
  return diff.same() ? Exit::done : Exit::answerIsNo;
}

/// Percent.
constexpr double kFirstMargin = 5;

/// Before any golden is written.
void requireWritableReports(const Arguments& arguments, const Suite& suite) {
  OutputClaims claims;
  for (const SuiteCase& test : suite.cases) {
    if (test.golden) claims.claim(test.golden->path, "the golden of " + inQuotes(test.name));
  }
  bool printed = false;
  for (const std::string option : {"--output", "--junit", "--markdown"}) {
    if (option != "--output" && !arguments.has(option)) continue;
    const std::string path = arguments.text(option).value_or("-");
    if (path == "-" && std::exchange(printed, true))
      refuseOption(option, path, "another report goes there; name a file");
    requireReplaceable(path);
    claims.claim(path, arguments.has(option) ? option : "the report");
  }
}

Exit runInit(const Arguments& arguments) {
  arguments.refuseAny({"--update", "--filter", "--junit", "--markdown", "--format"},
                      "runs a suite, and --init only writes one; leave it out");
  if (arguments.has("suite") && arguments.has("--output")) fail("name the suite once, either with -o or without");
  const std::string path = arguments.text("suite").value_or(arguments.text("--output").value_or("suite.json"));
  if (path != "-" && kindOfPath(path) == PathKind::file) {
    fail("{}: it exists already, and --init never replaces a file; name another, or delete it first", printable(path));
  }
  std::vector<std::string> references = arguments.all("--preset");
  if (references.empty()) references.emplace_back("default");
  const std::vector<std::string_view> builtIns = builtInNames(Shelf::presets);
  for (std::string& reference : references) {
    if (reference == "-") fail("a suite cannot name standard input; give --preset a file");
    if (isBuiltIn(reference) || std::ranges::count(builtIns, reference) > 0) continue;
    reference = pathFrom(folderOf(path), reference);
  }
  const std::vector<std::optional<double>> rates = ratesFrom(arguments);
  const std::string suite = firstSuite(presetsFrom(arguments), references, rates,
                                       arguments.number("--margin", kNotNegative).value_or(kFirstMargin));
  createFolder(folderOf(path));
  writeWholeFile(path, suite);
  if (path != "-")
    note(fmt::format("wrote {0}, with {1}; `locosim check {0}` runs it", printable(path),
                     counted(references.size() * rates.size(), "case")));
  return Exit::done;
}

Exit runCheck(const Arguments& arguments) {
  if (arguments.has("--init")) return runInit(arguments);
  for (const char* option : {"--preset", "--margin", "--fps"}) arguments.refuseWithout(option, "--init");
  if (!arguments.has("suite"))
    fail("check needs a SUITE, such as suite.json; `locosim check --init` writes a first one");
  Suite suite = loadSuite(*arguments.text("suite"), note);
  requireWritableReports(arguments, suite);
  keepMatching(suite, arguments.all("--filter"));
  const Destination to = destinationFrom(arguments, regressionFormats());

  const SuiteResult result = runSuite(suite, arguments.has("--update"));
  const bool showsErrors = to.format == Format::text && to.path == "-" && isTerminal(stdout);
  for (const CaseResult& one : result.cases) {
    if (one.error && !showsErrors) note(one.test.title() + ": " + *one.error);
  }
  writeReport(to, result, suiteText, suiteJson, suiteMarkdown);
  if (const auto path = arguments.text("--junit")) writeWholeFile(*path, suiteJUnit(result));
  if (const auto path = arguments.text("--markdown")) writeWholeFile(*path, suiteMarkdown(result));
  if (arguments.has("--update") && result.count(Verdict::failed) > 0)
    note(R"(--update writes only goldens; to accept the rest, edit the suite's "expect" or "reach")");
  if (result.count(Verdict::error) > 0) return Exit::couldNotRun;
  return result.count(Verdict::failed) > 0 ? Exit::answerIsNo : Exit::done;
}

}  // namespace

Command diffCommand() {
  return {"diff",
          "Compare two presets or two saved runs, and explain how they differ",
          "For two presets, assets or scripts it shows the stats, other fields and rules that differ, and every feel "
          "metric that moved.\n"
          "For two runs it shows the first difference, the transitions that moved, the largest gap in each column and "
          "the change in the metrics. The files may be CSV or JSON in any mix. Values must be equal unless a tolerance "
          "is given, and angles compare round the circle. A missing frame or column is a difference.\n"
          "The exit status is 0 if they match, 1 if they differ, and 2 if a file cannot be read.",
          {required({"expected", "EXPECTED", "The preset or run as it was, or should be; - is standard input"}),
           required({"actual", "ACTUAL", "The preset or run as it is"}), fpsListOption(),
           metricsOption("all the feel metrics unless given"),
           repeatable({"--tolerance", "[COLUMN=]X", "Accept gaps up to X, in every column or in one"}),
           repeatable({"--relative-tolerance", "[COLUMN=]X",
                       "Accept gaps up to this fraction of the larger value, or of 180 degrees for an angle"}),
           repeatable({"--ignore", "A,B", "Leave these columns out; \"reason\" is the reasons that JSON lists"}),
           formatOption(regressionFormats()), outputOption()},
          {"locosim diff default PlayerStats.asset --format markdown", "locosim diff before.csv after.csv",
           "locosim diff before.csv after.json --tolerance 1e-5 --tolerance facing=0.01",
           "locosim diff before.csv after.csv --ignore pos_x,pos_z --format json"},
          runDiff};
}

Command checkCommand() {
  return {"check",
          "Run a regression suite of golden runs, metric ranges and jumps",
          "A suite is a JSON file of cases. Each holds a golden run, ranges for any metrics or a jump to make, at one "
          "frame rate or several. Paths in it are relative to the suite:\n"
          R"({"cases": [{"name": "zigzag", "preset": "run", "trace": "zigzag", "golden": "golden/zigzag.csv"}, )"
          R"({"name": "clears the gap", "fps": [30, 60, 240], "expect": {"jump_height": {"min": 3.8}}}]})"
          "\nThe exit status is 0 if all pass, 1 if a golden differs or is missing or a range or a jump is not met, "
          "and 2 if the suite or one of its cases cannot be run.",
          {{"suite", "SUITE", "The suite's JSON file"},
           {"--init", "", "Write a first suite, with each preset's feel metrics of today; to suite.json unless named"},
           repeatable(presetOption()),
           {"--margin", "PERCENT", "With --init, how far each metric may move; 5 unless given"},
           {"--fps", "RATES",
            "With --init, write a case at each of these rates; the preset's fixed tick or 60 unless given"},
           {"--update", "", "Write the goldens that are missing or differ, and say what changed"},
           repeatable({"--filter", "NAME", "Run only the case of this name, or else those whose names hold it"}),
           {"--junit", "FILE", "Also write the results as JUnit XML"},
           {"--markdown", "FILE", "Also write a summary for a pull request"},
           formatOption(regressionFormats()),
           outputOption()},
          {"locosim check first.json --init --preset PlayerStats.asset", "locosim check suite.json",
           "locosim check suite.json --update --filter zigzag",
           "locosim check suite.json --junit results.xml --markdown summary.md"},
          runCheck};
}

}  // namespace locosim::regression
