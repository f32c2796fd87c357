#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "command/theme_option.hpp"
#include "features/commands.hpp"
#include "features/plot/pages.hpp"
#include "io/files/output.hpp"
#include "io/files/text.hpp"

namespace locosim::plotting {
namespace {

Formats plotFormats() { return {Format::svg, Format::html}; }

Exit runPlot(const Arguments& arguments) {
  std::vector<Source> files;
  std::vector<SweepTable> sweeps;
  std::vector<std::string> paths = arguments.all("file");
  for (const std::string& log : arguments.all("--log")) paths.push_back(log);
  // A sweep's CSV does not name its controller, so a preset may be given for the units of the stats.
  const Stats swept =
      arguments.has("--preset") && !arguments.has("--trace") ? presetsFrom(arguments)[0].stats : Stats();
  for (const std::string& path : paths) {
    const Source& file = files.emplace_back(Source::open(path));
    if (extensionOf(path) == "jsonl")
      fail("{}: a sweep is plotted from CSV; run it again with -o sweep.csv", file.name());
    if (kindOfFile(file) != FileKind::text) continue;
    if (std::optional<SweepTable> sweep = openSweep(file, swept)) sweeps.push_back(std::move(*sweep));
  }
  if (!sweeps.empty() && sweeps.size() < files.size()) {
    fail("{} is a sweep, which cannot share a plot with a run; plot them apart", sweeps[0].name());
  }
  const Destination to = destinationFrom(arguments, plotFormats());
  const std::string picture =
      sweeps.empty() ? plotRuns(arguments, files, to.format) : plotSweeps(arguments, sweeps, to.format);
  if (!arguments.has("--output") && isTerminal(stdout))
    fail("a picture cannot be shown here; add -o plot.svg or -o plot.html");
  writeWholeFile(to.path, picture);
  return Exit::done;
}

}  // namespace

Command plotCommand() {
  return {"plot",
          "Draw runs or a sweep, as an SVG picture or as a page with a cursor",
          "Runs show speed, states and inputs over time, and the path from above or from the side. Several presets, "
          "rates and files are laid over each other. The HTML page is one file that needs no network, and opens with "
          "what changed. It adds zoom, a cursor, the transitions and a map of the stick.\n"
          "A sweep's CSV gives a line for one varied stat, and a heat map for two.",
          withTraceReadingOptions({
              repeatable({"file", "FILE", "A saved run, a game's log or a sweep's CSV"}),
              repeatable(logOption()),
              repeatable(presetOption()),
              traceOption(),
              setOption(),
              repeatable({"--after", "NAME=VALUE", "Play the preset again with this changed, for a before and after"}),
              fpsListOption(),
              {"--from", "SECONDS", "Leave out what comes before this time"},
              {"--to", "SECONDS", "Leave out what comes after this time"},
              {"--columns", "A,B", "Give each of these a panel, such as vel_y or a name in a script's memory"},
              {"--metrics", "A,B", "The metrics of a sweep to draw; all that change unless given"},
              repeatable({"--where", "CONDITION", "Draw only such rows of a sweep: NAME=value or NAME=low:high"}),
              {"--title", "TEXT", "The heading"},
              themeOption(),
              formatOption(plotFormats()),
              outputOption(),
          }),
          {"locosim plot --preset run --trace zigzag -o run.svg",
           "locosim plot --preset run --trace zigzag --after runningTurningDrag=40 -o report.html",
           "locosim plot --preset default --preset icy --trace tour -o tour.html",
           "locosim plot --trace jump --fps 30,60,240 -o rates.svg", "locosim plot before.csv after.csv -o change.svg",
           "locosim plot sweep.csv --metrics run_turn_slide -o sweep.svg"},
          runPlot};
}

}  // namespace locosim::plotting
