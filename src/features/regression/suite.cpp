#include "features/regression/suite.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "features/commands.hpp"
#include "io/files/source.hpp"
#include "io/json/schema.hpp"
#include "io/preset_file.hpp"

namespace locosim::regression {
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
      object.refuse(fmt::format("another case is named {} too; rename one", inQuotes(test.name)));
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
      golden.value.refuse(fmt::format("{} is also an input of this suite, so it cannot be a golden; name another file",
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
    if (const std::string advice = encodingAdvice(pattern); !advice.empty()) value.refuse("this is no path" + advice);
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
        value.refuse(fmt::format("another case has the golden {} too; give each its own", inQuotes(label)));
      }
      rate.golden = {path, label};
    }
  }

  static void requireSenseWithoutGolden(JsonValue object, const JsonFields& fields, const SuiteCase& test) {
    if (test.expectations.empty()) {
      object.refuse(
          fmt::format(R"(the case {} checks nothing; give it a "golden", an "expect" or both)", inQuotes(test.name)));
    }
    for (const std::string_view key : {"columns", "precision", "tolerance", "relativeTolerance", "ignore"}) {
      if (const std::optional<JsonValue> value = fields.find(key)) {
        value->refuse(
            fmt::format(R"("{}" applies to a golden, and this case has none; add a "golden", or remove it)", key));
      }
    }
  }

  Lookup lookup_;
  std::set<std::string> names_;
  std::map<std::string, Stats> presets_;
  std::map<std::string, std::shared_ptr<const InputSource>> traces_;
  std::map<std::string, NamedGolden> goldens_;
};

/// A list, or one text with commas in it as on the command line.
std::vector<std::string> readNames(JsonValue names) {
  if (names.kind() == JsonKind::text) return split(names.text(), ',');
  std::vector<std::string> texts;
  for (const JsonValue item : itemsOf(names)) texts.push_back(textOf(item));
  return texts;
}

Range readRange(JsonValue value) {
  if (value.kind() == JsonKind::array) value.refuse(R"(write a range as {"min": 1, "max": 2})");
  if (value.kind() != JsonKind::object) {
    const double exact = numberOf(value, kMetricBounds);
    return {exact, exact};
  }
  const JsonFields fields(value, kRangeKeys, "a range");
  if (!fields.find("min") && !fields.find("max"))
    value.refuse(R"(this range checks nothing; give "min", "max" or both)");
  Range range;
  range.low = fields.number("min").value_or(range.low);
  range.high = fields.number("max").value_or(range.high);
  if (range.low > range.high)
    value.refuse(fmt::format("min is {}, above the max of {}; swap them", range.low, range.high));
  return range;
}

PerColumn readAmounts(const std::optional<JsonValue>& value) {
  PerColumn amounts;
  if (!value) return amounts;
  if (value->kind() != JsonKind::object) amounts.set("*", numberOf(*value, kToleranceBounds));
  for (const JsonValue member : value->children()) {
    const double amount = numberOf(member, kToleranceBounds);
    readAt(member, [&] { amounts.set(member.key(), amount); });
  }
  return amounts;
}

void addExpectations(JsonWriter& json) {
  for (const Metric& metric : metricTable()) {
    json.key(metric.name).beginObject(Layout::oneLine).key("description").text(metric.meaning);
    json.key("allOf").raw(R"([{"$ref": "#/definitions/range"}])").end();
  }
}

void describeCasePart(JsonWriter& json, const Key& key) {
  if (key.name == "set") return describeObject(json, [&] { addStats(json, Stats()); });
  if (key.name == "expect") return describeObject(json, [&] { addExpectations(json); });
  std::vector<std::string_view> columns = namesIn(columnTable());
  const auto number = [&] { describeNumber(json, key.bounds); };
  if (key.name == "fps") return describeEither(json, number, [&] { describeList(json, number); });
  if (key.name == "columns" || key.name == "ignore") {
    if (key.name == "columns") columns.insert(columns.end(), {"all", "default"});
    const auto list = [&] { describeList(json, [&] { json.key("enum").texts(columns); }); };
    return describeEither(json, list, [&] { json.key("type").text("string"); });
  }
  columns.emplace_back("*");
  describeEither(json, number, [&] {
    json.key("type").text("object").key("propertyNames").beginObject().key("enum").texts(columns);
    describeNumber(json.end().key("additionalProperties").beginObject(), key.bounds);
    json.end();
  });
}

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
         near ? fmt::format("did you mean {}?", inQuotes(*near)) : "give a case's name, or part of one");
  }
  std::erase_if(suite.cases, [&](const SuiteCase& test) { return !kept.contains(test.name); });
}

std::vector<double> readRates(JsonValue fps) {
  if (fps.kind() != JsonKind::array) return {numberOf(fps, kFpsBounds)};
  std::vector<double> rates;
  for (const JsonValue item : fps.children()) {
    const double rate = numberOf(item, kFpsBounds);
    if (std::count(rates.begin(), rates.end(), rate) > 0)
      item.refuse(fmt::format("{} is listed twice; remove one", rate));
    rates.push_back(rate);
  }
  if (rates.empty()) fps.refuse("\"fps\" is empty, so the case would never run; list a rate, or remove it");
  return rates;
}

std::vector<Expectation> readExpectations(JsonValue expect, bool hasTrace) {
  std::vector<Expectation> expectations;
  for (const JsonValue member : membersOf(expect, "\"expect\"")) {
    const Metric* metric = readAt(member, [&] { return &metricNamed(member.key()); });
    if (metric->needsTrace() && !hasTrace) {
      member.refuse(fmt::format("{} describes a run, so the case needs a \"trace\", such as zigzag", metric->name));
    }
    const auto repeats = [&](const Expectation& earlier) { return earlier.metric == metric; };
    if (std::any_of(expectations.begin(), expectations.end(), repeats)) refuseRepeated(member, metric->name);
    expectations.push_back({metric, readRange(member)});
  }
  return expectations;
}

RunStyle readStyle(const JsonFields& fields) {
  RunStyle style;
  if (const std::optional<JsonValue> columns = fields.find("columns")) {
    const std::vector<std::string> names = readNames(*columns);
    if (names.empty()) columns->refuse("\"columns\" is empty; name some, or remove it");
    style.columns = readAt(*columns, [&] { return columnsNamed(names); });
  }
  if (const std::optional<double> decimals = fields.number("precision")) style.decimals = static_cast<int>(*decimals);
  return style;
}

DiffRules readRules(const JsonFields& fields) {
  DiffRules rules;
  rules.absolute = readAmounts(fields.find("tolerance"));
  rules.relative = readAmounts(fields.find("relativeTolerance"));
  if (const std::optional<JsonValue> ignore = fields.find("ignore")) {
    for (const std::string& name : readNames(*ignore)) readAt(*ignore, [&] { rules.ignore(name); });
  }
  return rules;
}

void describeSuite(JsonWriter& json) {
  describeKeys(json, kSuiteKeys, [](JsonWriter& cases, const Key& /*key*/) {
    describeList(cases, [&] {
      describeKeys(cases, kCaseKeys, describeCasePart);
      require(cases, {"name"});
      cases.key("anyOf").raw(R"([{"required": ["golden"]}, {"required": ["expect"]}])");
    });
  });
  require(json, {"cases"});
  json.key("definitions").beginObject().key("range").beginObject();
  describeEither(
      json, [&] { describeNumber(json, kMetricBounds); },
      [&] { describeKeys(json.key("minProperties").count(1), kRangeKeys); });
  json.end().end();
}

}  // namespace locosim::regression
