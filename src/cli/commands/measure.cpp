#include "cli/metric_options.hpp"
#include "cli/output_options.hpp"
#include "cli/trace_options.hpp"
#include "io/files/output.hpp"
#include "io/metric_text.hpp"
#include "report/measurements.hpp"

namespace locosim {
namespace {

Formats measureFormats() { return {Format::text, Format::csv, Format::json}; }

Measurements measurePresets(const Arguments& arguments) {
  const std::optional<LoadedTrace> trace = traceFrom(arguments);
  Measurements measured{metricsFrom(arguments, trace ? metricsNamed({"feel", "trace"}) : feelMetrics()), {}};
  for (const LoadedPreset& preset : presetsFrom(arguments)) {
    std::vector<Measurement> rates;
    for (const std::optional<double> fps : ratesFrom(arguments)) {
      const Survey survey{measured.metrics, trace ? trace->inputs.get() : nullptr, fps};
      rates.push_back({survey.feelFps(), measure(survey, preset.stats)});
      if (arguments.has("--sensitivity")) rates.back().sensitivity = sensitivityOf(survey, preset.stats);
    }
    measured.presets.push_back({preset.name, preset.stats, rates});
  }
  return measured;
}

Exit runMeasure(const Arguments& arguments) {
  const std::optional<int> decimals = decimalsFrom(arguments);
  const Measurements measured = measurePresets(arguments);
  const Destination to = destinationFrom(arguments, measureFormats());
  switch (to.format) {
    case Format::csv: writeWholeFile(to.path, measurementsCsv(measured, decimals)); break;
    case Format::json: writeWholeFile(to.path, measurementsJson(measured, decimals)); break;
    default: writeWholeFile(to.path, measurementsText(measured, to.paint));
  }
  return Exit::done;
}

}  // namespace

Command measureCommand() {
  return {"measure",
          "Put a preset's feel into numbers",
          "Each feel metric comes from a standard manoeuvre, so no trace is needed. Several presets are shown side by "
          "side with the changes marked, and several rates with their spread (max / min - 1).",
          withTraceReadingOptions({
              repeatable(presetOption()),
              setOption(),
              fpsListOption(),
              traceOption(),
              metricsOption("the feel metrics, and the trace metrics too with --trace"),
              {"--sensitivity", "", "Show which stats move which metrics, and which do nothing"},
              precisionOption(),
              formatOption(measureFormats()),
              outputOption(),
          }),
          {"locosim measure --preset run", "locosim measure --preset default --preset icy",
           "locosim measure --fps 30,60,144", "locosim measure --sensitivity --metrics run_turn_slide,jump_height"},
          runMeasure};
}

}  // namespace locosim
