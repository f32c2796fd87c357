// --trace and --fps, the same in every command.
#pragma once

#include "cli/preset_options.hpp"
#include "io/trace_file.hpp"

namespace locosim {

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

}  // namespace locosim
