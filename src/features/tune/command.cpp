#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/commands.hpp"
#include "features/tune/tune.hpp"
#include "io/stat_values.hpp"
#include "sim/log/feel.hpp"

namespace locosim::tuning {
namespace {

Formats tuneFormats() { return {Format::text, Format::json}; }

const Metric& targetMetricNamed(const Stats& base, std::string_view name) {
  if (findMetric(name) == nullptr && base.find(name))
    fail("{} is a stat, not a metric; fix it with --set or --keep, or bound it with --free", name);
  return metricNamed(name);
}

/// The preset's own value, as the mean across the rates. Throws Error if it has none.
double presentValueOf(const Metric& metric, const TuneRequest& request) {
  const double value = SpanMeter(request, {&metric}).of(request.base).front().mean;
  if (doesNotApply(value)) fail("{} does not apply to this preset, which lacks that move", metric.name);
  if (isNever(value))
    fail("{} is {} for this preset; give it a plain number with --target", metric.name, metricWords(metric, value));
  return value;
}

/// 2 for "2x" and 1.2 for "+20%"; nothing for any other text.
std::optional<double> factorIn(std::string_view text) {
  const bool percent = text.ends_with('%');
  if (!percent && !text.ends_with('x') && !text.ends_with('X')) return std::nullopt;
  const std::optional<double> number = parseNumber(text.substr(0, text.size() - 1));
  if (!number) return std::nullopt;
  if (percent && text[0] != '+' && text[0] != '-')
    fail("give the change a sign, as in +{0} or -{0}, or write a factor, as in {1}x", text, *number / 100);
  const double factor = percent ? 1 + *number / 100 : *number;
  if (factor < 0) fail("{} is less than nothing; the least is 0x, or -100%", text);
  return factor;
}

/// Makes a single value that is relative to `now` tight enough that the metric has to move. A time goes to the nearest
/// whole frame, and by at least one.
void demandAChange(Target& target, double now, const TuneRequest& request) {
  double value = target.range.low;
  if (!movedNoticeably(now, value)) return;
  double tolerance = kRelativeTolerance * std::abs(value);
  if (target.metric->kind == MetricKind::time) {
    const double frame = SpanMeter(request, {}).meanFrameSeconds();
    const double steps = std::copysign(std::max(1.0, std::round(std::abs(value - now) / frame)), value - now);
    value = secondsOfFrames(now / frame + steps, 1 / frame);
    tolerance = frame / 2;
  }
  target.range = {value, value};
  target.tolerance = std::min(tolerance, std::abs(value - now) / 2);
}

/// A condition whose values may be in pixels, or relative to the preset's.
Target parseTarget(std::string_view text, const TuneRequest& request) {
  const std::size_t sign = text.find_first_of("<=>");
  const std::size_t values = text.find_first_not_of("<=>", sign);
  std::vector<std::string> ends = values == kNotFound ? std::vector<std::string>() : split(text.substr(values), ':');
  std::optional<double> now;
  for (std::string& end : ends) {
    const std::optional<double> factor = factorIn(end);
    if (!factor && end.starts_with('+'))
      note(fmt::format("{} is the value itself, not a change; for that, write such as +20% or 1.2x", printable(end)));
    if (!factor && lowercase(end).find("px") == kNotFound) continue;
    const Metric& metric = targetMetricNamed(request.base, trimmed(text.substr(0, sign)));
    if (!factor) {
      end = doubleText(Units::of(request.base).read(metric.name, end, metric.unit));
      continue;
    }
    now = presentValueOf(metric, request);
    if (!movedNoticeably(0, *now))
      fail("{} is 0 for this preset, and so is any multiple of it; give a plain number", metric.name);
    end = floatText(static_cast<float>(std::clamp(*now * *factor, -1e31, 1e31)));
  }
  const Condition condition = parseCondition(std::string(text.substr(0, values)) + join(ends, ":"));
  Target target{&targetMetricNamed(request.base, condition.name), condition.range, condition.singleValue};
  if (now && target.singleValue) demandAChange(target, *now, request);
  return target;
}

void readTargets(const Arguments& arguments, TuneRequest& request) {
  for (const std::string& text : arguments.list("--target")) {
    request.targets.push_back(readOption("--target", text, [&] { return parseTarget(text, request); }));
  }
  for (const std::string& name : arguments.list("--hold")) {
    readOption("--hold", name, [&] {
      const Metric& metric = targetMetricNamed(request.base, name);
      if (request.aimsAt(&metric)) fail("name {} once, in --target or in --hold", metric.name);
      const double now = presentValueOf(metric, request);
      request.targets.push_back({&metric, {now, now}, true, Role::held});
    });
  }
}

bool isLikeALog(const Arguments& arguments) {
  constexpr auto kExtensions = std::to_array<std::string_view>({"csv", "tsv", "txt", "log"});
  return findName(kExtensions, extensionOf(arguments.text("--like").value_or(""))).has_value();
}

/// Never for those that it does not show.
std::vector<double> feelOfLog(const Arguments& arguments, const Metrics& metrics) {
  const std::shared_ptr<const FrameLog> log = logFrom(arguments, "--like");
  CompletedLog frames(*log, {.fromStart = true});
  const LogFeel feel(frames, frames.columns(), frames.isSideOn());
  std::vector<double> values;
  for (const Metric* metric : metrics) values.push_back(feel.of(*metric).value);
  return values;
}

std::vector<double> feelOfPreset(const Stats& stats, const Metrics& metrics, TuneRequest request) {
  requireMotion(stats);
  request.base = stats;
  std::vector<double> values;
  for (const RateSpan& reading : SpanMeter(request, metrics).of(stats)) values.push_back(reading.mean);
  return values;
}

/// Adds a target for each metric of --like that has none yet. Unless --metrics names it, both must have the move.
Lender borrowTargets(const Arguments& arguments, TuneRequest& request) {
  const std::string reference = *arguments.text("--like");
  const auto preset = isLikeALog(arguments) ? std::nullopt : std::optional(loadPreset(reference, notingLookup()));
  Metrics usual = wholeFeel();
  if (!preset) std::erase_if(usual, [](const Metric* metric) { return !comesFromLogs(*metric); });
  const Metrics metrics = metricsFrom(arguments, usual);
  const std::vector<double> values =
      preset ? feelOfPreset(preset->stats, metrics, request) : feelOfLog(arguments, metrics);
  const std::vector<double> own = feelOfPreset(request.base, metrics, request);
  Lender lender{preset ? preset->name : reference, {}};
  const Role role = arguments.has("--metrics") ? Role::borrowed : Role::wished;
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    const double value = values[i];
    if (request.aimsAt(metrics[i])) continue;
    if (isNever(value)) {
      lender.withoutValue.push_back(metrics[i]);
    } else if (role == Role::wished && doesNotApply(own[i])) {
      lender.lacked.push_back(metrics[i]);
    } else {
      request.targets.push_back({metrics[i], {value, value}, true, role});
    }
  }
  if (lender.withoutValue.size() == metrics.size()) {
    refuseOption(
        "--like", reference,
        fmt::format("it has no value for {}; `locosim measure {}` shows what it has",
                    role == Role::wished ? "any feel metric" : join(namesIn(metrics)), preset ? "--preset" : "--log"));
  }
  if (request.targets.empty()) refuseOption("--like", reference, "the preset has none of its moves; choose another");
  return lender;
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
      if (std::ranges::count(named, stat) > 0) fail("name {} once, in --free or in --keep", stat->name);
      named.push_back(stat);
    });
  }
}

Exit runTune(const Arguments& arguments) {
  if (!arguments.has("--target") && !arguments.has("--like"))
    fail("say what you want with --target, as in --target jump_height=2.5, or take it from a preset with --like");
  arguments.refuseWithout("--metrics", "--like");
  LoadedPreset preset = presetFrom(arguments);
  const std::optional<LoadedTrace> trace =
      arguments.has("--trace") || !isLikeALog(arguments) ? traceFrom(arguments) : std::nullopt;
  TuneRequest request{.base = preset.stats,
                      .targets = {},
                      .trace = trace ? trace->inputs.get() : nullptr,
                      .rates = ratesFrom(arguments),
                      .seed = seedFrom(arguments),
                      .threads = threadsFrom(arguments),
                      .stated = preset.stated};
  readTargets(arguments, request);
  const auto lender = arguments.has("--like") ? std::optional(borrowTargets(arguments, request)) : std::nullopt;
  readStatChoices(arguments, request);
  const Destination to = standardOutputFrom(arguments, tuneFormats());
  requirePresetOutputs(arguments);
  request.notInAsset = statsNotPatchable(arguments, preset);

  Tuning tuning = tune(request);
  for (const StatId stat : statsThatDiffer(request.base, tuning.stats)) preset.set(stat, tuning.stats[stat]);
  const std::string patchReport =
      tuning.met ? patchOnTrial(arguments, preset, [&](const Stats& read) { return confirm(tuning, request, read); })
                 : "nothing was patched, since not every target is met";
  writeReportBesidePreset(arguments, to.format == Format::json ? tuningJson(tuning, request.base, lender)
                                                               : tuningText(tuning, request.base, lender, to.paint));
  // Few controllers can give the whole feel of another, so the nearest is worth having.
  const auto isSettled = [](const TargetResult& result) { return result.met || result.target.role == Role::wished; };
  if (std::ranges::all_of(tuning.targets, isSettled)) savePreset(arguments, preset);
  if (walksFasterThanItRuns(tuning.stats, tuning.stats.usualFps()) &&
      !walksFasterThanItRuns(request.base, request.base.usualFps()))
    note("the character now walks faster than it runs; add a target for run_top_speed");
  if (arguments.has("--patch")) note(patchReport);
  return tuning.met ? Exit::done : Exit::answerIsNo;
}

}  // namespace

Command tuneCommand() {
  return {
      "tune",
      "Find the stats that give the feel you want",
      "It looks for the change that disturbs the rest of the feel least, in few stats and round numbers, and shows "
      "what else moved. NAME=value means within 1%, or within one frame for a time. A value may be relative to the "
      "preset's, as in 2x or +20%, or in pixels, as in 56px. With several rates, a value applies to the mean and a "
      "range to every rate.\n"
      "If the targets cannot be met, it names those in conflict, shows the nearest result, writes no file and exits "
      "with 1. --like without --metrics matches as much of the whole feel as it can, and -o saves that even so. "
      "With --patch and no --preset, the patched file is the preset.",
      withTraceReadingOptions({
          presetOption(),
          setOption(),
          repeatable({"--target", "CONDITION",
                      "A metric as NAME=value, NAME=low:high (either end may be open) or \"NAME<=value\""}),
          repeatable({"--hold", "METRIC", "Keep these metrics within 1% of what they are"}),
          {"--like", "PRESET",
           "Take the targets from this preset, of any controller, or from a game's .csv or .tsv log"},
          metricsOption("those to take from --like; the top speeds and the feel metrics unless given"),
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
       "locosim tune --preset heavy --target stop_distance=2x --hold jump_height,jump_distance",
       "locosim tune --preset floaty --like heavy --metrics jump_height,jump_time",
       "locosim tune --trace zigzag --target peak_turning_speed=:4"},
      runTune};
}

}  // namespace locosim::tuning
