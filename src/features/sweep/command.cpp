#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "command/input_options.hpp"
#include "command/side_on_note.hpp"
#include "features/commands.hpp"
#include "features/sweep/results.hpp"
#include "io/conditions.hpp"

namespace locosim::sweeping {
namespace {

/// --sort holds its rows in memory.
constexpr double kMaxSortedRows = 1e6;

Formats dataFormats() { return {Format::csv, Format::jsonLines, Format::json}; }
Formats sweepFormats() { return {Format::csv, Format::jsonLines, Format::json, Format::text}; }

std::unique_ptr<SweepRows> rowsFrom(const Arguments& arguments, const Stats& base) {
  arguments.refuseTogether("--table", "--vary");
  arguments.refuseWithout("--samples", "--vary");
  arguments.refuseWithout("--seed", "--samples");
  if (const std::optional<std::string> table = arguments.text("--table"))
    return readSweepTable(Source::open(*table), base);
  if (!arguments.has("--vary")) fail("sweep needs --vary or --table; for example: --vary acceleration=8:24:0.5");
  std::vector<Axis> axes;
  for (const std::string& vary : arguments.all("--vary"))
    axes.push_back(readOption("--vary", vary, [&] { return parseAxis(base, vary); }));
  const std::optional<std::uint64_t> samples = arguments.count("--samples", 1, kMaxSweepRows);
  if (samples) return sampledRows(axes, *samples, seedFrom(arguments));
  return std::make_unique<GridRows>(axes);
}

Shard shardFrom(const Arguments& arguments) {
  for (const char* option : {"--sort", "--top"})
    arguments.refuseTogether(option, "--shard", "join the shards, then sort");
  const std::string text = arguments.text("--shard").value_or("1/1");
  return readOption("--shard", text, [&] {
    const std::vector<std::string> parts = split(text, '/');
    if (parts.size() != 2) fail("write K/N, as in 2/8 for the second of eight");
    const double count = numberWithin("N", parts[1], {1, kMaxSweepRows, true});
    return Shard{static_cast<std::uint64_t>(numberWithin("K", parts[0], {1, count, true})),
                 static_cast<std::uint64_t>(count)};
  });
}

/// A metric that is filtered or sorted on but not shown is added to the plan, after those that are.
std::size_t columnFor(std::string_view name, SweepPlan& plan) {
  const std::vector<Variable>& variables = plan.rows->variables();
  if (const std::optional<Variable> variable = findVariable(plan.base, name)) {
    const auto found = std::ranges::find(variables, *variable);
    if (found != variables.end()) return static_cast<std::size_t>(found - variables.begin());
    if (const Metric* namesake = findMetric(name); namesake == nullptr || namesake->name != name)
      fail("{} is not varied; name a metric or a varied stat", variable->name());
  }
  Metrics& metrics = plan.survey.metrics;
  const Metric* metric = &metricNamed(name);
  const auto index = static_cast<std::size_t>(std::ranges::find(metrics, metric) - metrics.begin());
  if (index == metrics.size()) metrics.push_back(metric);
  return variables.size() + index;
}

RowChoice choiceFrom(const Arguments& arguments, SweepPlan& plan) {
  arguments.refuseWithout("--sort", "--top");
  arguments.refuseWithout("--descending", "--sort");
  RowChoice choice{plan.survey.metrics};
  for (const std::string& where : arguments.all("--where")) {
    readOption("--where", where, [&] {
      const Condition condition = parseConditionIn(Units::of(plan.base), where);
      choice.filters.push_back({columnFor(condition.name, plan), condition.range});
    });
  }
  if (const std::optional<std::string> sort = arguments.text("--sort")) {
    choice.sortColumn = readOption("--sort", *sort, [&] { return columnFor(*sort, plan); });
    choice.descending = arguments.has("--descending") || sort->starts_with('-');
  }
  choice.top = arguments.count("--top", 1, choice.sortColumn ? kMaxSortedRows : kMaxSweepRows);
  return choice;
}

InstructionSet instructionSetFrom(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.text("--isa");
  std::vector<std::string_view> names;
  for (const InstructionSet set : availableInstructionSets()) {
    if (!name || sameName(nameOf(set), *name)) return set;
    names.push_back(nameOf(set));
  }
  refuseOption("--isa", *name,
               fmt::format("instruction set {} is not available here; choose from {}", inQuotes(*name), join(names)));
}

Exit runSweep(const Arguments& arguments) {
  const Stats base = presetFrom(arguments).stats;
  const std::optional<LoadedTrace> trace = traceFrom(arguments);
  const std::unique_ptr<SweepRows> rows = rowsFrom(arguments, base);
  const auto isVaried = [&](Variable variable) { return std::ranges::count(rows->variables(), variable) > 0; };
  if (arguments.has("--fps") && isVaried({})) fail("--fps does not go with a varied fps; give one of them");
  for (const StatId multiplier : surfaceStats()) {
    if (isVaried({multiplier})) requireSurface(base.description(), multiplier);
  }
  if (isVaried({slopeStat()})) requireWorld(base.description(), World::slope);
  const Metrics shown = metricsFrom(arguments, trace ? traceMetrics() : feelMetrics());
  const Survey survey{shown, trace ? trace->inputs.get() : nullptr, fpsFrom(arguments), instructionSetFrom(arguments)};
  SweepPlan plan{base, rows.get(), survey, shardFrom(arguments), threadsFrom(arguments)};
  const RowChoice choice = choiceFrom(arguments, plan);
  requirePlayable(plan);
  if (trace) noteIdleForward(base, *trace->inputs);

  // A file called .txt gets CSV unless text is asked for.
  const Destination to = destinationFrom(arguments, arguments.has("--format") ? sweepFormats() : dataFormats());
  if (to.format == Format::text) {
    writeWholeFile(to.path, sweepText(plan, choice, to.paint));
  } else {
    writeSweepData(plan, choice, to, decimalsFrom(arguments), !arguments.has("--no-header"));
  }
  return Exit::done;
}

}  // namespace

Command sweepCommand() {
  return {
      "sweep",
      "Work out metrics for many presets, on every core",
      "Each row holds the varied values and then the metrics, each exactly as `run --summary` or `measure` gives it. "
      "The last --vary changes fastest. JSON is written as one object a line.",
      withTraceReadingOptions({
          presetOption(),
          traceOption(),
          setOption(),
          fpsOption(),
          repeatable({"--vary", "NAME=VALUES",
                      "A stat, a rule or fps, over a,b,c or from:to:step; with --samples also over low:high"}),
          {"--samples", "N", "Take N evenly spread samples, in place of the whole grid"},
          seedOption(),
          {"--table", "FILE", "Take the rows from a CSV with a column for each stat, in place of --vary"},
          metricsOption("the trace metrics with --trace, else the feel metrics"),
          repeatable({"--where", "CONDITION", "Keep rows where NAME=low:high, NAME=value or \"NAME<value\" holds"}),
          {"--sort", "METRIC", "Order by this, lowest first; needs --top"},
          {"--descending", "", "Sort highest first"},
          {"--top", "N", "Keep the first N rows"},
          {"--shard", "K/N", "Work out only part K of N; cat joins the parts"},
          threadsOption(),
          {"--isa", "NAME",
           "avx512, avx2, sse2, neon or scalar; the fastest here unless given. The result is the same"},
          noHeaderOption(),
          precisionOption(),
          formatOption(sweepFormats()),
          outputOption(),
      }),
      {"locosim sweep --preset run --vary friction=8:32:4 --metrics run_stop_time,run_stop_distance --format text",
       "locosim sweep --trace zigzag --vary runningTurningDrag=10:30:0.5 --vary fps=30,60 --where peak_speed=:7.6",
       "locosim sweep --samples 10000 --vary gravity=20:60 --vary maxJumpHeight=10:20 --metrics jump_time,jump_height "
       "--where jump_height=3: --sort jump_time --top 5"},
      runSweep};
}

}  // namespace locosim::sweeping
