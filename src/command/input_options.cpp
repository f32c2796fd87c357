#include "command/input_options.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/parallel.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "command/patching.hpp"
#include "io/stat_values.hpp"

namespace locosim {

Option presetOption() {
  return {"--preset", "PRESET",
          "A built-in name, a JSON file, a Godot scene, a Unity asset or a Lua script; the platformer unless given"};
}

Option setOption() { return repeatable({"--set", "NAME=VALUE", "Change a stat or a rule"}); }

Lookup notingLookup() { return {.notes = note}; }

void applySetOptions(const Arguments& arguments, LoadedPreset& preset, const std::string& option) try {
  for (const std::string& assignment : arguments.all(option)) {
    readOption(option, assignment, [&] {
      const auto [name, value] = splitAssignment(assignment, "topSpeed=7.5");
      const StatId stat = statNamed(preset.stats, name);
      preset.set(stat, parseStat(stat, value));
      preset.changes +=
          fmt::format("{}{}={}", preset.changes.empty() ? "" : ", ", stat->name, statText(stat, preset.stats[stat]));
    });
  }
} catch (const Error& error) {
  if (presetReferences(arguments).size() < 2) throw;
  fail("{}: {}", printable(preset.name), error.what());
}

LoadedPreset presetFrom(const Arguments& arguments, const Lookup& lookup) {
  return presetsFrom(arguments, lookup).front();
}

std::vector<LoadedPreset> presetsFrom(const Arguments& arguments, const Lookup& lookup) {
  const std::vector<std::string> references = presetReferences(arguments);
  std::vector<LoadedPreset> presets;
  std::vector<std::string> names;
  for (const std::string& reference : references)
    names.push_back(presets.emplace_back(loadPreset(reference, lookup)).name);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(names, names[i]) > 1) presets[i].name = references[i];
  }
  if (presets.empty()) presets.emplace_back();
  for (LoadedPreset& preset : presets) {
    applySetOptions(arguments, preset);
    if (const Description& controller = preset.stats.description(); controller.forgetsToMove)
      note(printable(controller.name) + " sets a velocity but never moves the body; end `step` with move(body)");
  }
  return presets;
}

std::vector<StatId> statsNamedBy(const Arguments& arguments, const Stats& of, const std::string& option) {
  std::vector<StatId> stats;
  for (const std::string& name : arguments.list(option))
    stats.push_back(readOption(option, name, [&] { return statNamed(of, name); }));
  return stats;
}

Option logOption() {
  return {"--log", "LOG", "A game's log: a CSV or TSV table with a row for each frame, or a saved run"};
}

std::vector<Option> withLogReadingOptions(std::vector<Option> options) {
  options.push_back(repeatable(
      {"--map", "OURS=YOURS",
       "Name a table's column, as in move_x=StickX or dt=FrameMs/1000; with nothing after the =, ignore it"}));
  options.push_back({"--raw-stick", "", "The stick is as the device reports it, before the engine's round dead zone"});
  return options;
}

TableOptions tableOptionsFrom(const Arguments& arguments) {
  TableOptions options{.mappings = {}, .rawStick = arguments.has("--raw-stick")};
  if (arguments.list("--fps").size() == 1) options.fps = fpsFrom(arguments);
  for (const std::string& mapping : arguments.all("--map")) {
    readOption("--map", mapping, [&] { addMapping(options, mapping); });
  }
  return options;
}

std::shared_ptr<const FrameLog> logFrom(const Arguments& arguments, const std::string& option) {
  const std::optional<std::string> path = arguments.text(option);
  if (!path) return nullptr;
  const TableOptions options = tableOptionsFrom(arguments);
  return FrameLog::open(FrameFile::open(Source::open(*path), options, "a log"), note);
}

Option traceOption() {
  return {"--trace", "TRACE", "The inputs: a built-in name, a JSON file, a CSV or TSV table, or a Unity .inputtrace"};
}

std::vector<Option> withTraceReadingOptions(std::vector<Option> options) {
  options = withLogReadingOptions(std::move(options));
  options.push_back(
      repeatable({"--bind", "ACTION=CONTROLS", "In a recording, bind an action, as in dash=e,east or move=arrows"}));
  options.push_back(
      repeatable({"--device", "NAME", "In a recording, read only this device, by its layout's name or its id"}));
  return options;
}

TraceOptions traceOptionsFrom(const Arguments& arguments) {
  TraceOptions options{tableOptionsFrom(arguments), {}};
  options.recording.devices = arguments.list("--device");
  for (const std::string& binding : arguments.all("--bind")) {
    readOption("--bind", binding, [&] { rebind(options.recording, binding); });
  }
  return options;
}

Option fpsOption() {
  return {"--fps", "RATE", "Frames a second; the preset's fixed tick, the trace's own rate or 60 unless given"};
}

Option fpsListOption() {
  return {"--fps", "RATES",
          "Frames a second, such as 60 or 30,60,144; the preset's fixed tick, the trace's own rate or 60 unless given"};
}

std::optional<LoadedTrace> traceFrom(const Arguments& arguments, const Lookup& lookup) {
  for (const char* option : {"--map", "--raw-stick", "--bind", "--device"}) arguments.refuseWithout(option, "--trace");
  if (!arguments.has("--trace")) return std::nullopt;
  return loadTrace(*arguments.text("--trace"), lookup, traceOptionsFrom(arguments));
}

std::optional<double> fpsFrom(const Arguments& arguments) {
  if (arguments.list("--fps").size() > 1) {
    refuseOption(
        "--fps", *arguments.text("--fps"),
        "give one rate here, with a point for any decimals; for several, use measure, or sweep with --vary fps=30,60");
  }
  return arguments.number("--fps", kFpsBounds);
}

std::vector<std::optional<double>> ratesFrom(const Arguments& arguments) {
  std::vector<std::optional<double>> rates;
  for (const std::string& rate : arguments.list("--fps")) rates.emplace_back(numberWithin("--fps", rate, kFpsBounds));
  if (rates.empty()) rates.emplace_back();
  return rates;
}

Option metricsOption(std::string_view byDefault) {
  return {"--metrics", "A,B",
          fmt::format("Names from `locosim list metrics`, or trace, feel, all (those two) or every; {}", byDefault)};
}

Metrics metricsFrom(const Arguments& arguments, const Metrics& byDefault) {
  const std::optional<std::string> names = arguments.text("--metrics");
  if (!names) return byDefault;
  if (sameName(*names, "every") && std::ranges::none_of(byDefault, &Metric::needsTrace) && !arguments.has("--trace"))
    return everyFeelMetric();
  return readOption("--metrics", *names, [&] { return metricsNamed(arguments.list("--metrics")); });
}

Option threadsOption() {
  return {"--threads", "N", "How many threads to use; all cores unless given. The result is the same"};
}

Option noHeaderOption() { return {"--no-header", "", "Leave out the first line of CSV, which names the columns"}; }

Option seedOption() { return {"--seed", "N", "Seeds the random choices; 1 unless given"}; }

unsigned threadsFrom(const Arguments& arguments) {
  return static_cast<unsigned>(arguments.count("--threads", 1, kMaxThreads).value_or(availableThreads()));
}

std::uint64_t seedFrom(const Arguments& arguments) {
  constexpr double kLargestExactSeed = 9e15;
  return arguments.count("--seed", 0, kLargestExactSeed).value_or(1);
}

}  // namespace locosim
