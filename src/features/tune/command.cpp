#include <algorithm>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/commands.hpp"
#include "features/tune/tune.hpp"
#include "io/stat_values.hpp"

namespace locosim::tuning {
namespace {

Formats tuneFormats() { return {Format::text, Format::json}; }

Target parseTarget(const Stats& base, std::string_view text) {
  const Condition condition = parseCondition(text);
  if (findMetric(condition.name) == nullptr && base.find(condition.name))
    fail("{} is a stat, not a metric; fix it with --set, or bound it with --free", condition.name);
  return {&metricNamed(condition.name), condition.range, condition.singleValue};
}

FreeStat parseFreeStat(const Stats& base, std::string_view text) {
  const std::size_t equals = text.find('=');
  FreeStat free{statNamed(base, trimmed(text.substr(0, equals)))};
  if (equals == std::string_view::npos) return free;
  const std::vector<std::string> ends = split(text.substr(equals + 1), ':');
  if (ends.size() != 2 || !isNumeric(free.stat)) fail("write NAME, or for a number NAME=low:high with either end open");
  if (!ends[0].empty()) free.low = parseStat(free.stat, ends[0]);
  if (!ends[1].empty()) free.high = parseStat(free.stat, ends[1]);
  if (free.low && free.high && *free.low > *free.high) fail("the range is reversed; write {}:{}", ends[1], ends[0]);
  return free;
}

void readStatChoices(const Arguments& arguments, TuneRequest& request) {
  request.kept = statsNamedBy(arguments, request.base, "--keep");
  std::vector<StatId> named = request.kept;
  for (const std::string& text : arguments.list("--free")) {
    readOption("--free", text, [&] {
      const StatId stat = request.free.emplace_back(parseFreeStat(request.base, text)).stat;
      if (std::count(named.begin(), named.end(), stat) > 0) fail("name {} once, in --free or in --keep", stat->name);
      named.push_back(stat);
    });
  }
}

Exit runTune(const Arguments& arguments) {
  LoadedPreset preset = presetFrom(arguments);
  const std::optional<LoadedTrace> trace = traceFrom(arguments);
  TuneRequest request{.base = preset.stats,
                      .targets = {},
                      .trace = trace ? trace->inputs.get() : nullptr,
                      .rates = ratesFrom(arguments),
                      .seed = seedFrom(arguments),
                      .threads = threadsFrom(arguments)};
  for (const std::string& text : arguments.list("--target"))
    request.targets.push_back(readOption("--target", text, [&] { return parseTarget(request.base, text); }));
  readStatChoices(arguments, request);
  const Destination to = standardOutputFrom(arguments, tuneFormats());
  requirePresetOutputs(arguments);

  const Tuning tuning = tune(request);
  writeReportBesidePreset(arguments, to.format == Format::json ? tuningJson(tuning, request.base)
                                                               : tuningText(tuning, request.base, to.paint));
  if (!tuning.met) return Exit::answerIsNo;
  for (const StatId stat : statsThatDiffer(request.base, tuning.stats)) preset.set(stat, tuning.stats[stat]);
  savePreset(arguments, preset);
  patchToMatch(arguments, preset);
  return Exit::done;
}

}  // namespace

Command tuneCommand() {
  return {
      "tune",
      "Find the stats that give the feel you want",
      "It looks for the smallest change to the fewest stats, in round numbers, and shows every other metric that "
      "moved. NAME=value means within 1%, or within one frame for a time. With several rates, a value applies to "
      "the mean and a range to every rate.\nIf the targets cannot be met, it names those in conflict, shows the "
      "nearest result, writes no file and exits with 1.",
      withTraceReadingOptions({
          presetOption(),
          setOption(),
          required(repeatable({"--target", "CONDITION",
                               "A metric as NAME=value, NAME=low:high (either end may be open) or \"NAME<=value\""})),
          repeatable({"--free", "NAME[=LOW:HIGH]", "Change only these stats; any amount that matters unless given"}),
          repeatable({"--keep", "NAME", "Leave these stats alone"}),
          traceOption(),
          fpsListOption(),
          seedOption(),
          threadsOption(),
          formatOption(tuneFormats()),
          presetOutputOption(),
          patchOption(),
      }),
      {"locosim tune --preset run --target run_turn_slide=1.0 --target start_time=:0.3 --keep topSpeed -o tuned.json",
       "locosim tune --target jump_height=3.8: --fps 30,60,240 --free gravity=20:60",
       "locosim tune --trace zigzag --target peak_turning_speed=:4"},
      runTune};
}

}  // namespace locosim::tuning
