// The public headers, in terms of the layers beneath them.
#include "locosim/simulate.hpp"

#include "base/format.hpp"
#include "io/preset_file.hpp"
#include "io/stat_values.hpp"
#include "io/trace_file.hpp"
#include "sim/measure/evaluator.hpp"

namespace locosim {

struct Preset::Values {
  Stats stats;
};

struct Trace::Inputs {
  LoadedTrace loaded;
};

struct Inside {
  static const Stats& of(const Preset& preset) { return preset.values_->stats; }
  static const InputSource& of(const Trace& trace) { return *trace.inputs_->loaded.inputs; }

  static Preset presetOf(const Stats& stats) {
    Preset preset;
    preset.values_ = std::make_shared<Preset::Values>(Preset::Values{stats});
    return preset;
  }

  static Trace traceOf(LoadedTrace loaded) {
    Trace trace;
    trace.inputs_ = std::make_shared<Trace::Inputs>(Trace::Inputs{std::move(loaded)});
    return trace;
  }
};

namespace {

Located inMemory(const std::string& label, std::string contents) {
  return {Source::inMemory("the " + label, std::move(contents)), "", label};
}

std::optional<double> checkedRate(std::optional<double> fps) {
  if (fps && !kFpsBounds.contain(*fps)) throw Error(mustBe("fps", kFpsBounds.described(), fmt::format("{}", *fps)));
  return fps;
}

std::optional<double> metricOf(const Preset& preset, const InputSource* trace, std::string_view metric,
                               std::optional<double> fps) {
  const double value = measure({{&metricNamed(metric)}, trace, checkedRate(fps)}, Inside::of(preset)).front();
  return isNever(value) ? std::nullopt : std::optional(value);
}

}  // namespace

Preset::Preset() : values_(std::make_shared<Values>()) {}

Preset Preset::load(const std::string& nameOrPath) { return Inside::presetOf(loadPreset(nameOrPath).stats); }

Preset Preset::parse(std::string contents) {
  return Inside::presetOf(readPreset(inMemory("preset", std::move(contents)), Lookup().notes).stats);
}

float Preset::get(std::string_view stat) const { return values_->stats[statNamed(values_->stats, stat)]; }

void Preset::set(std::string_view stat, double value) {
  const StatId id = statNamed(values_->stats, stat);
  if (id->whenSet > 0 && value == kUnset) return set(stat, "unset");
  for (std::size_t place = 0; id->kind == StatKind::choice && place < id->choices.size(); ++place) {
    if (value == static_cast<double>(place)) return set(stat, id->choices[place]);
  }
  set(stat, fmt::format("{}", value));
}

void Preset::set(std::string_view stat, std::string_view value) {
  Stats stats = values_->stats;
  const StatId id = statNamed(values_->stats, stat);
  stats[id] = parseStat(id, value);
  *this = Inside::presetOf(stats);
}

Trace Trace::load(const std::string& nameOrPath) { return Inside::traceOf(loadTrace(nameOrPath)); }

Trace Trace::parse(std::string contents) {
  return Inside::traceOf(readTrace(inMemory("trace", std::move(contents)), Lookup().notes));
}

void simulate(const Preset& preset, const Trace& trace, const std::function<void(const Frame&)>& onFrame,
              std::optional<double> fps) {
  Run run(Inside::of(preset), Inside::of(trace), checkedRate(fps));
  while (const Frame* frame = run.next()) onFrame(*frame);
}

std::optional<double> measure(const Preset& preset, std::string_view metric, double fps) {
  return metricOf(preset, nullptr, metric, fps);
}

std::optional<double> measure(const Preset& preset, const Trace& trace, std::string_view metric,
                              std::optional<double> fps) {
  return metricOf(preset, &Inside::of(trace), metric, fps);
}

}  // namespace locosim
