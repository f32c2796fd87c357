#include "base/format.hpp"
#include "base/numbers.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/explain/explain.hpp"

namespace locosim::explaining {
namespace {

Formats explainFormats() { return {Format::text, Format::json}; }

FrameChoice choiceFrom(const Arguments& arguments) {
  arguments.refuseTogether("--frame", "--at");
  if (!arguments.has("--frame") && !arguments.has("--at")) fail("explain needs --frame N or --at SECONDS");
  return {arguments.count("--frame", 1, 1e15), arguments.number("--at", kNotNegative).value_or(0)};
}

FrameToExplain frameOfTrace(const Arguments& arguments, const Stats& stats, const FrameChoice& choice) {
  const LoadedTrace trace = *traceFrom(arguments);
  if (trace.inputs->facts().rawStick) requireRawStickRange(stats);
  if (trace.inputs->facts().setsSurface) requireSurface(stats.description());
  const std::unique_ptr<InputStream> inputs = trace.inputs->play(rateOfTrace(stats, *trace.inputs, fpsFrom(arguments)));
  const Start start = trace.inputs->facts().start;
  Stepper stepper(onGroundOf(start, stats), start);
  for (Input input; inputs->next(input); stepper.step(input)) {
    const std::uint64_t number = stepper.frame().number + 1;
    if (choice.isReachedBy(number, input))
      return {.number = number, .input = input, .before = stepper.body(), .start = start};
  }
  fail("the trace ends with frame {}, at {} s; choose one up to there", stepper.frame().number,
       secondsText(stepper.frame().input.endTime));
}

Exit runExplain(const Arguments& arguments, FindLoggedFrame frameOfLog) {
  arguments.refuseTogether("--log", "--trace", "a log holds its own inputs");
  for (const char* option : {"--tolerance", "--exclude"}) arguments.refuseWithout(option, "--log");
  if (!arguments.has("--log") && !arguments.has("--trace"))
    fail("explain needs --trace or --log, such as --trace zigzag");
  const FrameChoice choice = choiceFrom(arguments);
  const LoadedPreset preset = presetFrom(arguments);
  rulesOf(preset.stats);  // refuses a controller that cannot say what it does
  const FrameToExplain frame = (arguments.has("--log") ? frameOfLog : frameOfTrace)(arguments, preset.stats, choice);
  const Destination to = destinationFrom(arguments, explainFormats());
  writeReport(to, ExplainedFrame(preset, frame), explanationText, explanationJson);
  return Exit::done;
}

}  // namespace

ExplainedFrame::ExplainedFrame(const LoadedPreset& preset, FrameToExplain which)
    : name(preset.name),
      title(preset.title()),
      stats(onGroundOf(which.start, preset.stats)),
      frame(std::move(which)),
      after(frame.before) {
  frame.input.surface = stats.surfaceOver(frame.input.surface);
  PreparedInput prepared{frame.input, rotationBy(frame.input.cameraYaw), {}, frame.start.course.get()};
  prepared.intent = stats.controller().readStick(stats, frame.input, prepared.camera);
  result = rulesOf(stats).explain(stats, prepared, after, explanation);
}

Command explainCommand(FindLoggedFrame frameOfLog) {
  return {
      "explain",
      "Show the arithmetic of one frame, and why the state changed or did not",
      "The rules say what they do as they run, with real numbers and the stats by name. For a script it shows the "
      "inputs, what changed in the body, and the stats that were read. With --log, the frame is predicted as verify "
      "predicts it, and set beside the game's.",
      withTraceReadingOptions({
          presetOption(),
          traceOption(),
          logOption(),
          {"--frame", "N", "The frame, counted from 1 as in the frame column"},
          {"--at", "SECONDS", "The first frame that ends at this time or later"},
          setOption(),
          fpsOption(),
          {"--tolerance", "M/S", "With --log, as given to verify"},
          repeatable({"--exclude", "FROM:TO", "With --log, as given to verify"}),
          formatOption(explainFormats()),
          outputOption(),
      }),
      {"locosim explain --preset run --trace zigzag --frame 253",
       "locosim explain --preset quake3 --trace jump --at 0.6 --format json",
       "locosim explain --log play.csv --frame 40"},
      [=](const Arguments& arguments) { return runExplain(arguments, frameOfLog); }};
}

}  // namespace locosim::explaining
