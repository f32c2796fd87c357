#include "features/regression/suite.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/places.hpp"
#include "io/files/source.hpp"
#include "io/stat_values.hpp"
#include "sim/log/feel.hpp"
#include "sim/play/run.hpp"

namespace locosim::regression {
namespace {

constexpr std::string_view kRateMark = "{fps}";
constexpr std::string_view kPresetMark = "{preset}";
constexpr std::string_view kNameMark = "{name}";

std::string withMark(std::string path, std::string_view mark, const std::string& text) {
  for (std::size_t at = 0; (at = path.find(mark, at)) != std::string::npos; at += text.size())
    path.replace(at, mark.size(), text);
  return path;
}

/// With a hyphen for each character that some system would not have in a file's name.
std::string asFileName(std::string name) {
  const auto isUnsafe = [](char c) {
    return static_cast<unsigned char>(c) <= ' ' || std::string_view(R"(<>:"/\|?*.{})").find(c) != kNotFound;
  };
  std::replace_if(name.begin(), name.end(), isUnsafe, '-');
  return name;
}

class SuiteReader {
 public:
  SuiteReader(Lookup lookup, const std::optional<JsonValue>& defaults) : lookup_(std::move(lookup)) {
    if (defaults) defaults_.emplace(*defaults, kDefaultKeys, "\"defaults\"");
  }

  /// Adds it once for each of its presets.
  void readCase(JsonValue object, std::vector<SuiteCase>& cases) {
    const JsonFields own(object, kCaseKeys, "a case");
    const CaseFields fields{own, defaults_};
    if (own.find("log") || (fields.find("log") && !own.find("preset") && !own.find("trace"))) {
      cases.push_back(readLogCase(object, fields));
      return;
    }
    if (const std::optional<JsonValue> map = own.find("map"))
      map->refuse(R"("map" applies to a "log"; add one, or remove it)");
    const SuiteCase shared = readChecks(object, fields);
    const std::optional<JsonValue> preset = fields.find("preset");
    const bool listsPresets = preset && preset->kind() == JsonKind::array;
    std::vector<std::optional<JsonValue>> presets{preset};
    if (listsPresets) {
      const std::vector<JsonValue> items = preset->children();
      if (items.empty()) preset->refuse("\"preset\" is empty, so the case would never run; list one, or remove it");
      presets.assign(items.begin(), items.end());
    }
    std::set<std::string> listed;
    for (const std::optional<JsonValue>& one : presets) {
      SuiteCase& test = cases.emplace_back(shared);
      const std::string reference = one ? textOf(*one) : "default";
      if (!listed.insert(reference).second)
        one.value_or(object).refuse(inQuotes(reference) + " is listed twice; remove one");
      if (listsPresets) test.preset = reference;
      test.stats = readStats(one, fields);
      if (std::optional<double>& fps = test.rates.front().fps; !fps)
        fps = test.trace ? rateOfTrace(test.stats, *test.trace, {}) : test.stats.fixedFps;
      if (const std::optional<JsonValue> golden = fields.find("golden")) readGoldens(*golden, reference, test);
    }
  }

  /// Call it once every preset and trace has been read.
  void requireGoldensAreNotInputs() const {
    for (const auto& [folded, golden] : goldens_) {
      if (kindOfPath(golden.path) != PathKind::file || !wasOpenedAsInput(golden.path)) continue;
      golden.value.refuse(fmt::format("{} is also an input of this suite, so it cannot be a golden; name another file",
                                      inQuotes(golden.path)));
    }
  }

 private:
  struct NamedGolden {
    std::string path;
    JsonValue value;
  };

  std::string readName(JsonValue object, const JsonFields& fields) {
    std::string name(trimmed(fields.text("name").value_or("")));
    if (name.empty()) object.refuse("this case has no \"name\"; give it one");
    if (!names_.insert(name).second)
      object.refuse(fmt::format("another case is named {} too; rename one", inQuotes(name)));
    return name;
  }

  /// Of the defaults, those that are about a simulation are passed over.
  SuiteCase readLogCase(JsonValue object, const CaseFields& fields) {
    SuiteCase test;
    test.name = readName(object, fields.own);
    test.rates.emplace_back();
    for (const std::string_view key : {"preset", "set", "trace", "fps", "reach", "golden"}) {
      if (const std::optional<JsonValue> value = fields.own.find(key)) {
        value->refuse(fmt::format(R"(a "log" is measured as it is, so "{}" does not go with it; remove one)", key));
      }
    }
    for (const JsonValue expect : fields.findBoth("expect")) addExpectations(expect, true, test.expectations);
    if (test.expectations.empty()) object.refuse(R"(this case checks nothing; give its "log" an "expect")");
    requireSenseWithoutGolden(object, fields.own, test);
    for (const Expectation& wanted : test.expectations) {
      if (wanted.absence)
        object.refuse(
            fmt::format("a log cannot show that {} has no value; expect that of a preset", wanted.metric->name));
      if (wanted.metric->needsTrace() || comesFromLogs(*wanted.metric)) continue;
      object.refuse(fmt::format("{} cannot come from a log; expect it of a preset", wanted.metric->name));
    }
    TableOptions options;
    if (const std::optional<JsonValue> map = fields.find("map")) {
      for (const JsonValue item : map->kind() == JsonKind::array ? map->children() : std::vector{*map}) {
        const std::string mapping = textOf(item);
        readAt(item, [&] { addMapping(options, mapping); });
      }
    }
    const JsonValue log = fields.find("log").value_or(object);
    const std::string path = resolveIn(lookup_.folder, textOf(log));
    test.log = readAt(
        log, [&] { return FrameLog::open(FrameFile::open(Source::open(path), options, "a log"), lookup_.notes); });
    return test;
  }

  /// All that does not depend on the preset.
  SuiteCase readChecks(JsonValue object, const CaseFields& fields) {
    SuiteCase test;
    test.name = readName(object, fields.own);
    if (const std::optional<JsonValue> trace = fields.find("trace")) test.trace = readInputs(*trace);
    if (const std::optional<JsonValue> fps = fields.find("fps")) {
      for (const double rate : readRates(*fps)) test.rates.push_back({rate, {}});
      test.listsRates = fps->kind() == JsonKind::array;
    }
    if (test.rates.empty()) test.rates.emplace_back();
    for (const JsonValue expect : fields.findBoth("expect"))
      addExpectations(expect, test.trace != nullptr, test.expectations);
    if (const std::optional<JsonValue> reach = fields.find("reach")) {
      test.reach = readReach(*reach);
      if (test.trace && !test.trace->facts().start.isLevel()) {
        reach->refuse(R"("reach" lays its own ground, so it would ignore the course or slope of the "trace"; )"
                      "give it a case without that trace");
      }
    }
    test.style = readStyle(fields);
    test.rules = readRules(fields);
    if (!fields.find("golden")) requireSenseWithoutGolden(object, fields.own, test);
    return test;
  }

  Stats readStats(const std::optional<JsonValue>& value, const CaseFields& fields) {
    LoadedPreset preset;
    if (value) {
      const std::string reference = textOf(*value);
      if (!presets_.contains(reference)) {
        presets_[reference] = readAt(*value, [&] { return loadPreset(reference, lookup_).stats; });
      }
      preset.stats = presets_[reference];
    }
    for (const JsonValue set : fields.findBoth("set")) applyStats(set, preset);
    return preset.stats;
  }

  std::shared_ptr<const InputSource> readInputs(JsonValue value) {
    const std::string reference = textOf(value);
    std::shared_ptr<const InputSource>& trace = traces_[reference];
    if (!trace) trace = readAt(value, [&] { return loadTrace(reference, lookup_).inputs; });
    return trace;
  }

  void readGoldens(JsonValue value, const std::string& preset, SuiteCase& test) {
    if (test.preset && textOf(value).find(kPresetMark) == std::string::npos) {
      value.refuse(
          "with a list of presets, each needs its own golden; put {preset} in the path, as in golden/{preset}.csv");
    }
    const std::string pattern =
        withMark(withMark(textOf(value), kPresetMark, asFileName(stemOf(resolveIn("", preset)))), kNameMark,
                 asFileName(test.name));
    const bool namesRate = pattern.find(kRateMark) != std::string::npos;
    if (const std::string advice = encodingAdvice(pattern); !advice.empty()) value.refuse("this is no path" + advice);
    if (!test.trace) value.refuse("a golden is a run, so the case needs a \"trace\", such as zigzag");
    if (extensionOf(pattern) != "csv" && extensionOf(pattern) != "json") {
      value.refuse(mustBe("\"golden\"", "a path that ends in .csv or .json", inQuotes(pattern)));
    }
    if (test.listsRates && !namesRate) {
      value.refuse(
          "with a list of rates, each needs its own golden; put {fps} in the path, as in golden/jump-{fps}.csv");
    }
    const auto compared = [&](const Column* column) { return !test.rules.ignored.contains(column); };
    if (std::ranges::none_of(test.style.columns, compared)) {
      value.refuse("every column is ignored, so this golden checks nothing; ignore fewer");
    }
    for (CaseRate& rate : test.rates) {
      const std::optional<double> fps = rate.fps ? rate.fps : test.trace->facts().fps;
      if (namesRate && !fps) value.refuse("this trace has no single rate; remove {fps} from the path");
      const std::string label = fps ? withMark(pattern, kRateMark, doubleText(*fps)) : pattern;
      const std::string path = resolveIn(lookup_.folder, label);
      // Windows and macOS take names that differ only in case for one file.
      if (!goldens_.emplace(lowercase(resolvedPath(path)), NamedGolden{path, value}).second) {
        value.refuse(fmt::format("another case has the golden {} too; give each its own", inQuotes(label)));
      }
      rate.golden = {path, label};
    }
  }

  static void requireSenseWithoutGolden(JsonValue object, const JsonFields& fields, const SuiteCase& test) {
    if (test.expectations.empty() && !test.reach) {
      object.refuse(fmt::format(R"(the case {} checks nothing; give it a "golden", an "expect" or a "reach")",
                                inQuotes(test.name)));
    }
    for (const std::string_view key : {"columns", "precision", "tolerance", "relativeTolerance", "ignore"}) {
      if (const std::optional<JsonValue> value = fields.find(key)) {
        value->refuse(
            fmt::format(R"("{}" applies to a golden, and this case has none; add a "golden", or remove it)", key));
      }
    }
  }

  Lookup lookup_;
  std::optional<JsonFields> defaults_;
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
  SuiteReader reader({.folder = folderOf(path), .notes = notes}, fields.find("defaults"));
  for (const JsonValue item : cases ? itemsOf(*cases) : std::vector<JsonValue>()) {
    reader.readCase(item, suite.cases);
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
    const bool isName = std::ranges::count(names, filter) > 0;
    bool matched = false;
    for (const std::string_view name : names) {
      if (isName ? name != filter : lowercase(name).find(lowercase(filter)) == std::string::npos) continue;
      kept.emplace(name);
      matched = true;
    }
    if (matched) continue;
    const std::optional<std::string_view> near = nearestName(names, filter);
    fail("--filter {} matches no case; {}", inQuotes(filter),
         near ? fmt::format("did you mean {}?", inQuotes(*near)) : "give a case's name, or part of one");
  }
  std::erase_if(suite.cases, [&](const SuiteCase& test) { return !kept.contains(test.name); });
}

}  // namespace locosim::regression
