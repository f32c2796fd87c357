#include "io/suite/suite_file.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/preset_file.hpp"
#include "io/read_at.hpp"
#include "io/suite/case_values.hpp"

namespace locosim {
namespace {

constexpr std::string_view kRateMark = "{fps}";

std::string withRate(std::string path, double fps) {
  for (std::size_t at = 0; (at = path.find(kRateMark)) != std::string::npos;) {
    path.replace(at, kRateMark.size(), doubleText(fps));
  }
  return path;
}

class SuiteReader {
 public:
  explicit SuiteReader(Lookup lookup) : lookup_(std::move(lookup)) {}

  SuiteCase readCase(JsonValue object) {
    const JsonFields fields(object, kCaseKeys, "a case");
    SuiteCase test;
    test.name = trimmed(fields.text("name").value_or(""));
    if (test.name.empty()) object.refuse("this case has no \"name\"; give it one");
    if (!names_.insert(test.name).second) {
      object.refuse(compose("another case is named {} too; rename one", inQuotes(test.name)));
    }
    test.stats = readStats(fields);
    if (const std::optional<JsonValue> trace = fields.find("trace")) test.trace = readInputs(*trace);
    if (const std::optional<JsonValue> fps = fields.find("fps")) {
      for (const double rate : readRates(*fps)) test.rates.push_back({rate, {}});
      test.listsRates = fps->kind() == JsonKind::array;
    }
    if (test.rates.empty()) test.rates.emplace_back();
    if (const std::optional<JsonValue> expect = fields.find("expect")) {
      test.expectations = readExpectations(*expect, test.trace != nullptr);
    }
    test.style = readStyle(fields);
    test.rules = readRules(fields);
    if (const std::optional<JsonValue> golden = fields.find("golden")) {
      readGoldens(*golden, test);
    } else {
      requireSenseWithoutGolden(object, fields, test);
    }
    return test;
  }

  /// Call it once every preset and trace has been read.
  void requireGoldensAreNotInputs() const {
    for (const auto& [folded, golden] : goldens_) {
      if (kindOfPath(golden.path) != PathKind::file || !wasOpenedAsInput(golden.path)) continue;
      golden.value.refuse(compose("{} is also an input of this suite, so it cannot be a golden; name another file",
                                  inQuotes(golden.path)));
    }
  }

 private:
  struct NamedGolden {
    std::string path;
    JsonValue value;
  };

  Stats readStats(const JsonFields& fields) {
    LoadedPreset preset;
    if (const std::optional<JsonValue> value = fields.find("preset")) {
      const std::string reference = textOf(*value);
      if (!presets_.contains(reference)) {
        presets_[reference] = readAt(*value, [&] { return loadPreset(reference, lookup_).stats; });
      }
      preset.stats = presets_[reference];
    }
    if (const std::optional<JsonValue> set = fields.find("set")) applyStats(*set, preset);
    return preset.stats;
  }

  std::shared_ptr<const InputSource> readInputs(JsonValue value) {
    const std::string reference = textOf(value);
    std::shared_ptr<const InputSource>& trace = traces_[reference];
    if (!trace) trace = readAt(value, [&] { return loadTrace(reference, lookup_).inputs; });
    return trace;
  }

  void readGoldens(JsonValue value, SuiteCase& test) {
    const std::string pattern = textOf(value);
    const bool namesRate = pattern.find(kRateMark) != std::string::npos;
    if (!test.trace) value.refuse("a golden is a run, so the case needs a \"trace\", such as zigzag");
    if (extensionOf(pattern) != "csv" && extensionOf(pattern) != "json") {
      value.refuse(mustBe("\"golden\"", "a path that ends in .csv or .json", inQuotes(pattern)));
    }
    if (test.listsRates && !namesRate) {
      value.refuse(
          "with a list of rates, each needs its own golden; put {fps} in the path, as in golden/jump-{fps}.csv");
    }
    const auto compared = [&](const Column* column) { return !test.rules.ignored.contains(cellOf(*column)); };
    if (std::none_of(test.style.columns.begin(), test.style.columns.end(), compared)) {
      value.refuse("every column is ignored, so this golden checks nothing; ignore fewer");
    }
    for (CaseRate& rate : test.rates) {
      const std::optional<double> fps = rate.fps ? rate.fps : test.trace->facts().fps;
      if (namesRate && !fps) value.refuse("this trace has no single rate; remove {fps} from the path");
      const std::string label = fps ? withRate(pattern, *fps) : pattern;
      const std::string path = resolveIn(lookup_.folder, label);
      // Windows and macOS take names that differ only in case for one file.
      if (!goldens_.emplace(lowercase(path), NamedGolden{path, value}).second) {
        value.refuse(compose("another case has the golden {} too; give each its own", inQuotes(label)));
      }
      rate.golden = {path, label};
    }
  }

  static void requireSenseWithoutGolden(JsonValue object, const JsonFields& fields, const SuiteCase& test) {
    if (test.expectations.empty()) {
      object.refuse(
          compose(R"(the case {} checks nothing; give it a "golden", an "expect" or both)", inQuotes(test.name)));
    }
    for (const std::string_view key : {"columns", "precision", "tolerance", "relativeTolerance", "ignore"}) {
      if (const std::optional<JsonValue> value = fields.find(key)) {
        value->refuse(
            compose(R"("{}" applies to a golden, and this case has none; add a "golden", or remove it)", key));
      }
    }
  }

  Lookup lookup_;
  std::set<std::string> names_;
  std::map<std::string, Stats> presets_;
  std::map<std::string, std::shared_ptr<const InputSource>> traces_;
  std::map<std::string, NamedGolden> goldens_;
};

}  // namespace

Suite loadSuite(const std::string& path, const Notes& notes) {
  const JsonDocument document(Source::open(path));
  requireKnownVersion(document.root());
  const JsonFields fields(document.root(), kSuiteKeys, "a suite");
  Suite suite{fields.text("name").value_or(""), {}};
  if (suite.name.empty()) suite.name = path == "-" ? "suite" : stemOf(path);

  const std::optional<JsonValue> cases = fields.find("cases");
  SuiteReader reader({.folder = folderOf(path), .notes = notes});
  for (const JsonValue item : cases ? itemsOf(*cases) : std::vector<JsonValue>()) {
    suite.cases.push_back(reader.readCase(item));
  }
  if (suite.cases.empty()) {
    cases.value_or(document.root()).refuse("the suite has no cases, so it checks nothing; add some to \"cases\"");
  }
  reader.requireGoldensAreNotInputs();
  return suite;
}

void keepMatching(Suite& suite, const std::vector<std::string>& filters) {
  if (filters.empty()) return;
  const std::vector<std::string_view> names = namesIn(suite.cases);
  std::set<std::string> kept;
  for (const std::string& filter : filters) {
    if (filter.empty()) fail("--filter is empty; give a case's name, or part of one");
    const bool isName = std::count(names.begin(), names.end(), filter) > 0;
    bool matched = false;
    for (const std::string_view name : names) {
      if (isName ? name != filter : lowercase(name).find(lowercase(filter)) == std::string::npos) continue;
      kept.emplace(name);
      matched = true;
    }
    if (matched) continue;
    const std::optional<std::string_view> near = nearestName(names, filter);
    fail("--filter {} matches no case; {}", inQuotes(filter),
         near ? compose("did you mean {}?", inQuotes(*near)) : "give a case's name, or part of one");
  }
  std::erase_if(suite.cases, [&](const SuiteCase& test) { return !kept.contains(test.name); });
}

}  // namespace locosim
