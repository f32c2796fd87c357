#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "command/side_on_note.hpp"
#include "features/commands.hpp"
#include "io/frames/run_writer.hpp"
#include "io/stat_values.hpp"
#include "sim/play/frame_choice.hpp"

namespace locosim::running {
namespace {

Formats runFormats() { return {Format::csv, Format::json}; }

/// The frames that end from one time to another. Nothing after them is simulated.
class Excerpt final : public FrameStream {
 public:
  Excerpt(FrameStream& whole, const Arguments& arguments)
      : whole_(whole),
        from_(arguments.number("--from", kNotNegative).value_or(0)),
        to_(arguments.number("--to", kNotNegative).value_or(std::numeric_limits<double>::infinity())) {
    if (to_ < from_) fail("--to {} is before --from {}; swap them", to_, from_);
  }

  const Frame* next() override {
    const Frame* frame = whole_.next();
    while (frame != nullptr && frame->input.endTime < from_ - FrameChoice::kRounding) frame = whole_.next();
    if (frame != nullptr) {
      pushedForward_ = pushedForward_ || frame->input.moveY != 0;
      wentForward_ = wentForward_ || frame->posZ != 0;
    }
    return frame != nullptr && frame->input.endTime <= to_ + FrameChoice::kRounding ? frame : nullptr;
  }
  [[nodiscard]] std::span<const float> memory() const override { return whole_.memory(); }
  [[nodiscard]] bool wentForward() const { return wentForward_; }
  [[nodiscard]] bool ignoredForward() const { return pushedForward_ && !wentForward_; }

 private:
  FrameStream& whole_;
  double from_;
  double to_;
  bool pushedForward_ = false;
  bool wentForward_ = false;
};

std::string summaryOf(const Totals<float>& totals, Format format, const RunStyle& style) {
  const std::optional<int> decimals = style.decimals;
  const Metrics metrics = traceMetrics();
  std::vector<double> values;
  std::vector<std::string> cells;
  for (const Metric* metric : metrics)
    cells.push_back(metricText(*metric, values.emplace_back(metric->ofRun(totals)), decimals));
  if (format == Format::csv) return (style.header ? join(namesIn(metrics), ",") + '\n' : "") + join(cells, ",") + '\n';
  JsonWriter json;
  writeMetrics(json.beginObject(), metrics, values, decimals);
  return json.end().result();
}

/// What a script prints is hidden while it is played to find out what it can do.
void showPrints(bool shown) {
  sendScriptOutputTo([shown](const std::string& line) {
    if (shown) writeToStandardError(line + '\n');
  });
}

/// The run is played as it is, for what it prints and for its errors, and again if its velocity does not tell its
/// motion.
Totals<float> totalsOfMotion(FrameStream& run, const Stats& stats, const InputSource& trace,
                             const Arguments& arguments) {
  const Totals<float> totals = totalsOfRun(run);
  if (totals.seconds == 0)
    fail("no frame ends within the times of --from and --to, so there is no summary; widen them");
  showPrints(false);
  if (!misreportsItsMotion(stats, fpsOfRun(stats, trace, fpsFrom(arguments)))) return totals;
  Run whole(stats, trace, fpsFrom(arguments), beginMeasured);
  Excerpt again(whole, arguments);
  return totalsOfRun(again);
}

Exit runRun(const Arguments& arguments) {
  arguments.refuseTogether("--summary", "--columns", "a summary has metrics in place of columns");
  RunStyle style{.decimals = decimalsFrom(arguments), .header = !arguments.has("--no-header")};
  Lookup lookup = notingLookup();
  lookup.fallsBack = true;
  showPrints(true);
  const LoadedPreset preset = presetFrom(arguments, lookup);
  if (const std::optional<std::string> columns = arguments.text("--columns")) {
    style.columns = readOption("--columns", *columns,
                               [&] { return columnsNamed(arguments.list("--columns"), preset.stats.description()); });
  }
  const LoadedTrace trace = *traceFrom(arguments, lookup);
  Run whole(preset.stats, *trace.inputs, fpsFrom(arguments));
  Excerpt run(whole, arguments);

  const Destination destination = destinationFrom(arguments, runFormats());
  Output output(destination.path);
  if (arguments.has("--summary")) {
    output.write(summaryOf(totalsOfMotion(run, preset.stats, *trace.inputs, arguments), destination.format, style));
  } else if (destination.format == Format::json) {
    writeRunJson(run, onGroundOf(trace.inputs->facts().start, preset.stats), style, output);
  } else {
    writeRunCsv(run, style, output);
  }
  output.commit();
  showPrints(false);
  if (trace.inputs->facts().setsSurface && !preset.stats.description().readsSurface)
    note("the controller never reads input.surface, so it crosses the trace's surfaces as plain ground");
  if (run.ignoredForward()) noteIdleForward(preset.stats, *trace.inputs);
  if (trace.inputs->facts().start.course && !run.wentForward() && !isSideOn(preset.stats))
    note("for this character the course runs forward, as with \"move\": [0, 1], and this run never went that way");
  return Exit::done;
}

}  // namespace

Command runCommand() {
  return {"run",
          "Simulate a preset playing a trace, and write every frame",
          "The word \"run\" may be left out. Here alone, a missing file such as run.json falls back to the built-in of "
          "that name. `locosim list` shows the built-ins, the stats and the columns.",
          withTraceReadingOptions({
              presetOption(),
              required(traceOption()),
              setOption(),
              fpsOption(),
              {"--columns", "A,B", "Write these columns; \"all\" adds the inputs needed to replay the run"},
              {"--summary", "", "Write the trace metrics in place of the frames"},
              {"--from", "SECONDS", "Leave out the frames that end before this; they are still simulated"},
              {"--to", "SECONDS", "Stop at this time"},
              noHeaderOption(),
              precisionOption(),
              formatOption(runFormats()),
              outputOption(),
          }),
          {"locosim --preset run --trace zigzag",
           "locosim --preset run --trace zigzag --set runningTurningDrag=20 --summary",
           "locosim --trace jump --fps 30 --columns time,state,pos_y --precision 3",
           "locosim --preset icy --trace tour -o tour.json"},
          runRun};
}

}  // namespace locosim::running
