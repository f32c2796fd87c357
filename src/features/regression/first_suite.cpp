// What `check --init` writes. Every case has been played by then, so the controller can play it.
#include "base/format.hpp"
#include "base/words.hpp"
#include "features/regression/suite.hpp"
#include "io/stat_values.hpp"
#include "sim/measure/evaluator.hpp"

namespace locosim::regression {
namespace {

void writeExpectation(JsonWriter& json, const Metric& metric, double value, double percent) {
  constexpr double kMarginOfZero = 0.001;  // where a percentage would guard only the rounding
  json.key(metric.name);
  if (isNever(value)) {
    json.text(metricWords(metric, value));
  } else if (percent > 0 && !movedNoticeably(0, value) && metric.kind != MetricKind::count) {
    json.beginObject(Layout::oneLine).key("min").number(-kMarginOfZero).key("max").number(kMarginOfZero).end();
  } else {
    // Four digits are easier to read, and are within any margin of 0.1%.
    const std::string text = percent >= 0.1 ? fmt::format("{:.4g}", value) : metricJson(metric, value);
    json.beginObject(Layout::oneLine).key("value").raw(text).key("percent").number(percent).end();
  }
}

bool isOfGround(const Metric& metric) { return metric.name.starts_with("max_") || metric.name.starts_with("wall_"); }

/// Adds them to the case that is open.
void writeChecks(JsonWriter& json, const Stats& stats, std::optional<double> fps, double percent) {
  requireMotion(stats);
  Survey survey{everyFeelMetric(), nullptr, fps};
  if (fps) json.key("fps").number(*fps);
  // The manoeuvres take a side-on character's right as its forward. Its drill also runs left, in its own axes.
  const std::shared_ptr<const InputSource> drill = isSideOn(stats) ? loadTrace("side").inputs : nullptr;
  if (drill) {
    json.key("trace").text("side");
    survey.trace = drill.get();
    for (const char* name : {"peak_speed", "distance", "peak_height", "air_time"})
      survey.metrics.push_back(&metricNamed(name));
  }
  const std::vector<double> values = measure(survey, stats);
  json.key("expect").beginObject();
  for (std::size_t i = 0; i < values.size(); ++i) {
    // That a move is absent is worth guarding, but not that a world is.
    if (!isOfGround(*survey.metrics[i]) || !doesNotApply(values[i]))
      writeExpectation(json, *survey.metrics[i], values[i], percent);
  }
  json.end();
}

}  // namespace

std::string firstSuite(const std::vector<LoadedPreset>& presets, const std::vector<std::string>& references,
                       const std::vector<std::optional<double>>& rates, double percent) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion).key("cases").beginArray();
  std::set<std::string> names;
  for (std::size_t i = 0; i < presets.size(); ++i) {
    for (const std::optional<double> fps : rates) {
      std::string name(trimmed(presets[i].name));
      if (fps && rates.size() > 1) name += fmt::format(" at {} fps", *fps);
      while (name.empty() || !names.insert(name).second) name += fmt::format("#{}", i + 1);
      json.beginObject().key("name").text(name).key("preset").text(references[i]);
      writeChecks(json, presets[i].stats, fps, percent);
      json.end();
    }
  }
  return json.end().end().result();
}

}  // namespace locosim::regression
