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

// The keys of a case that are more than a number or a text. Each reader throws Error, naming the place.

/// A case's own keys, and then those of the suite's defaults.
struct CaseFields {
  JsonValue object;
  const std::optional<JsonFields>& defaults;
  JsonFields own{object, kCaseKeys, "a case"};

  [[nodiscard]] std::optional<JsonValue> find(std::string_view name) const {
    const std::optional<JsonValue> value = own.find(name);
    return value || !defaults ? value : defaults->find(name);
  }

  /// For a key that merges: that of the defaults, and then the case's.
  [[nodiscard]] std::vector<JsonValue> findBoth(std::string_view name) const {
    std::vector<JsonValue> values;
    for (const std::optional<JsonValue>& value : {defaults ? defaults->find(name) : std::nullopt, own.find(name)}) {
      if (value) values.push_back(*value);
    }
    return values;
  }
};

bool isList(const std::optional<JsonValue>& value) { return value && value->kind() == JsonKind::array; }

/// The items of a list, or the one value that stands for such a list.
std::vector<JsonValue> oneOrMore(JsonValue value) { return isList(value) ? value.children() : std::vector{value}; }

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
  const bool hasEnds = fields.find("min") || fields.find("max");
  if (const std::optional<double> middle = fields.number("value")) {
    if (hasEnds) value.refuse(R"(give either "value" and "percent", or "min" and "max")");
    const double margin = std::abs(*middle) * fields.number("percent").value_or(0) / 100;
    const auto tidy = [](double end) { return parseNumber(fmt::format("{:.12g}", end)).value_or(end); };
    return margin == 0 ? Range{*middle, *middle} : Range{tidy(*middle - margin), tidy(*middle + margin)};
  }
  if (fields.find("percent"))
    value.refuse(R"("percent" is a margin round a "value"; add that, as in {"value": 4, "percent": 5})");
  if (!hasEnds) value.refuse(R"(this range checks nothing; give "min", "max" or both, or a "value")");
  Range range;
  range.low = fields.number("min").value_or(range.low);
  range.high = fields.number("max").value_or(range.high);
  if (range.low > range.high)
    value.refuse(fmt::format("min is {}, above the max of {}; swap them", range.low, range.high));
  return range;
}

Expectation readExpectation(const Metric& metric, JsonValue value) {
  if (value.kind() != JsonKind::text || parseNumber(value.text())) return {&metric, readRange(value)};
  for (const double absence : kAbsences) {
    if (sameName(value.text(), metricWords(metric, absence))) return {&metric, {}, absence};
  }
  value.refuse(
      mustBe(metric.name, R"(a number, a range, "does not apply", "never" or "unlimited")", value.described()));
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

/// A single empty one if none is given.
std::vector<std::optional<double>> readRates(const std::optional<JsonValue>& fps) {
  if (!fps) return {std::nullopt};
  std::vector<std::optional<double>> rates;
  for (const JsonValue item : oneOrMore(*fps)) {
    const double rate = numberOf(item, kFpsBounds);
    if (std::count(rates.begin(), rates.end(), rate) > 0)
      item.refuse(fmt::format("{} is listed twice; remove one", rate));
    rates.emplace_back(rate);
  }
  if (rates.empty()) fps->refuse("\"fps\" is empty, so the case would never run; list a rate, or remove it");
  return rates;
}

/// A case's own takes the place of that of the defaults for the same metric.
std::vector<Expectation> readExpectations(const CaseFields& fields, bool hasRun) {
  std::vector<Expectation> expectations;
  for (const JsonValue expect : fields.findBoth("expect")) {
    std::set<const Metric*> seen;
    for (const JsonValue member : membersOf(expect, "\"expect\"")) {
      const Metric* metric = readAt(member, [&] { return &metricNamed(member.key()); });
      if (metric->needsTrace() && !hasRun) {
        member.refuse(fmt::format("{} describes a run, so the case needs a \"trace\", such as zigzag", metric->name));
      }
      if (!seen.insert(metric).second) refuseRepeated(member, metric->name);
      std::erase_if(expectations, [&](const Expectation& earlier) { return earlier.metric == metric; });
      expectations.push_back(readExpectation(*metric, member));
    }
  }
  return expectations;
}

ReachDemand readReach(JsonValue reach) {
  const JsonFields fields(reach, kReachKeys, "\"reach\"");
  if (!fields.find("gap")) reach.refuse(R"("reach" needs a "gap" in metres, as in {"gap": 6, "rise": 1.5})");
  ReachDemand demand{
      fields.number("gap").value_or(0),     fields.number("rise").value_or(0),   {},
      !fields.flag("walk").value_or(false), fields.number("window").value_or(0), fields.flag("clears").value_or(true)};
  if (!demand.clears && fields.find("window")) {
    reach.refuse(R"(a gap that cannot be crossed has no "window"; remove that, or "clears": false)");
  }
  if (const std::optional<JsonValue> moves = fields.find("moves")) {
    const std::string text = join(readNames(*moves), ",");
    demand.chain = readAt(*moves, [&] { return chainNamed(text); });
  }
  return demand;
}

/// What its golden holds, and how that is compared.
void readComparison(const CaseFields& fields, SuiteCase& test) {
  if (const std::optional<JsonValue> columns = fields.find("columns")) {
    const std::vector<std::string> names = readNames(*columns);
    if (names.empty()) columns->refuse("\"columns\" is empty; name some, or remove it");
    test.style.columns = readAt(*columns, [&] { return columnsNamed(names); });
  }
  if (const std::optional<JsonValue> decimals = fields.find("precision"))
    test.style.decimals = static_cast<int>(numberOf(*decimals, kDecimalsBounds));
  test.rules.absolute = readAmounts(fields.find("tolerance"));
  test.rules.relative = readAmounts(fields.find("relativeTolerance"));
  if (const std::optional<JsonValue> ignore = fields.find("ignore")) {
    for (const std::string& name : readNames(*ignore)) readAt(*ignore, [&] { test.rules.ignore(name); });
  }
}

// The suite as a whole.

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

  /// Adds it once for each of its presets and rates.
  void readCase(JsonValue object, std::vector<SuiteCase>& cases) {
    const CaseFields fields{object, defaults_};
    const JsonFields& own = fields.own;
    if (own.find("log") || (fields.find("log") && !own.find("preset") && !own.find("trace")))
      return cases.push_back(readLogCase(fields));
    if (const std::optional<JsonValue> map = own.find("map"))
      map->refuse(R"("map" applies to a "log"; add one, or remove it)");
    SuiteCase test;
    test.name = readName(fields);
    if (const std::optional<JsonValue> trace = fields.find("trace")) test.trace = readInputs(*trace);
    const std::vector<std::optional<double>> rates = readRates(fields.find("fps"));
    test.listsRates = isList(fields.find("fps"));
    readChecks(fields, test);

    const std::optional<JsonValue> preset = fields.find("preset");
    const std::vector<JsonValue> places = oneOrMore(preset.value_or(object));
    if (preset && places.empty())
      preset->refuse("\"preset\" is empty, so the case would never run; list one, or remove it");
    std::set<std::string> listed;
    for (const JsonValue place : places) {
      const std::string reference = preset ? textOf(place) : "default";
      if (!listed.insert(reference).second) place.refuse(inQuotes(reference) + " is listed twice; remove one");
      if (isList(preset)) test.preset = reference;
      test.stats = readStats(preset ? std::optional(place) : std::nullopt, fields);
      for (const std::optional<double> fps : rates) {
        test.fps = fps ? fps : test.trace ? rateOfTrace(test.stats, *test.trace, {}) : test.stats.fixedFps;
        if (const std::optional<JsonValue> golden = fields.find("golden"))
          test.golden = readGolden(*golden, reference, test);
        cases.push_back(test);
      }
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

  std::string readName(const CaseFields& fields) {
    std::string name(trimmed(fields.own.text("name").value_or("")));
    if (name.empty()) fields.object.refuse("this case has no \"name\"; give it one");
    if (!names_.insert(name).second)
      fields.object.refuse(fmt::format("another case is named {} too; rename one", inQuotes(name)));
    return name;
  }

  /// Of the defaults, those that are about a simulation are passed over.
  SuiteCase readLogCase(const CaseFields& fields) {
    const JsonValue object = fields.object;
    SuiteCase test;
    test.name = readName(fields);
    for (const std::string_view key : {"preset", "set", "trace", "fps", "reach", "golden"}) {
      if (const std::optional<JsonValue> value = fields.own.find(key)) {
        value->refuse(fmt::format(R"(a "log" is measured as it is, so "{}" does not go with it; remove one)", key));
      }
    }
    test.expectations = readExpectations(fields, true);
    if (test.expectations.empty()) object.refuse(R"(this case checks nothing; give its "log" an "expect")");
    requireSenseWithoutGolden(fields, test);
    for (const Expectation& wanted : test.expectations) {
      if (wanted.absence)
        object.refuse(
            fmt::format("a log cannot show that {} has no value; expect that of a preset", wanted.metric->name));
      if (wanted.metric->needsTrace() || comesFromLogs(*wanted.metric)) continue;
      object.refuse(fmt::format("{} cannot come from a log; expect it of a preset", wanted.metric->name));
    }
    TableOptions options;
    if (const std::optional<JsonValue> map = fields.find("map")) {
      for (const JsonValue item : oneOrMore(*map)) {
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

  /// They do not depend on the preset or the rate.
  static void readChecks(const CaseFields& fields, SuiteCase& test) {
    test.expectations = readExpectations(fields, test.trace != nullptr);
    if (const std::optional<JsonValue> reach = fields.find("reach")) {
      test.reach = readReach(*reach);
      if (test.trace && !test.trace->facts().start.isLevel()) {
        reach->refuse(R"("reach" lays its own ground, so it would ignore the course or slope of the "trace"; )"
                      "give it a case without that trace");
      }
    }
    readComparison(fields, test);
    if (!fields.find("golden")) requireSenseWithoutGolden(fields, test);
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

  GoldenFile readGolden(JsonValue value, const std::string& preset, const SuiteCase& test) {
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
    const std::optional<double> fps = test.fps ? test.fps : test.trace->facts().fps;
    if (namesRate && !fps) value.refuse("this trace has no single rate; remove {fps} from the path");
    const std::string label = fps ? withMark(pattern, kRateMark, doubleText(*fps)) : pattern;
    const std::string path = resolveIn(lookup_.folder, label);
    // Windows and macOS take names that differ only in case for one file.
    if (!goldens_.emplace(lowercase(resolvedPath(path)), NamedGolden{path, value}).second) {
      value.refuse(fmt::format("another case has the golden {} too; give each its own", inQuotes(label)));
    }
    return {path, label};
  }

  static void requireSenseWithoutGolden(const CaseFields& fields, const SuiteCase& test) {
    if (test.expectations.empty() && !test.reach) {
      fields.object.refuse(fmt::format(R"(the case {} checks nothing; give it a "golden", an "expect" or a "reach")",
                                       inQuotes(test.name)));
    }
    for (const std::string_view key : {"columns", "precision", "tolerance", "relativeTolerance", "ignore"}) {
      if (const std::optional<JsonValue> value = fields.own.find(key)) {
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

std::string SuiteCase::title() const {
  return printable(name + (preset ? " with " + *preset : "")) +
         (listsRates && fps ? fmt::format(" at {} fps", *fps) : "");
}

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
