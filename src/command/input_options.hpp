// The flags that say what to play and how, the same in every command.
#pragma once

#include "command/command.hpp"
#include "io/frames/frame_log.hpp"
#include "io/preset_file.hpp"
#include "io/trace_file.hpp"
#include "sim/measure/batch.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim {

// --preset and --set, the same in every command.

Option presetOption();
Option setOption();

/// Sends notes to standard error.
Lookup notingLookup();
/// The defaults if there is neither --preset nor --patch, with --set applied.
LoadedPreset presetFrom(const Arguments& arguments, const Lookup& lookup = notingLookup());
/// One for each --preset, and at least one. --set applies to all. Names that are alike give way to the paths.
std::vector<LoadedPreset> presetsFrom(const Arguments& arguments, const Lookup& lookup = notingLookup());
void applySetOptions(const Arguments& arguments, LoadedPreset& preset, const std::string& option = "--set");
/// Those that an option such as --keep lists.
std::vector<StatId> statsNamedBy(const Arguments& arguments, const Stats& of, const std::string& option);

// --log, --map and --raw-stick, the same in every command.

Option logOption();
/// Adds the options that say how to read a table. A command with --log passes its options through this, or through
/// withTraceReadingOptions, which includes them.
std::vector<Option> withLogReadingOptions(std::vector<Option> options);

TableOptions tableOptionsFrom(const Arguments& arguments);
/// Null if there is no such option. Notes go to standard error.
std::shared_ptr<const FrameLog> logFrom(const Arguments& arguments, const std::string& option = "--log");

// --trace and --fps, the same in every command.

Option traceOption();
/// Adds the options that say how to read a trace. Every command with --trace passes its options through this.
std::vector<Option> withTraceReadingOptions(std::vector<Option> options);
Option fpsOption();
Option fpsListOption();

TraceOptions traceOptionsFrom(const Arguments& arguments);
/// Nothing if there is no --trace.
std::optional<LoadedTrace> traceFrom(const Arguments& arguments, const Lookup& lookup = notingLookup());
std::optional<double> fpsFrom(const Arguments& arguments);
/// One for each rate in --fps, or a single empty one, which means the trace's own.
std::vector<std::optional<double>> ratesFrom(const Arguments& arguments);

// --metrics, the same in every command.

/// `byDefault` ends its help, as in "the feel metrics unless given".
Option metricsOption(std::string_view byDefault);
Metrics metricsFrom(const Arguments& arguments, const Metrics& byDefault);

// --threads, --seed and --no-header, the same in every command.

Option threadsOption();
Option seedOption();
Option noHeaderOption();

unsigned threadsFrom(const Arguments& arguments);
std::uint64_t seedFrom(const Arguments& arguments);

}  // namespace locosim
