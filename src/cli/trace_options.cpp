#include "cli/trace_options.hpp"

#include "cli/log_options.hpp"

namespace locosim {

Option traceOption() {
  return {"--trace", "TRACE", "The inputs: a built-in name, a JSON file, a CSV or TSV table, or a Unity .inputtrace"};
}

std::vector<Option> withTraceReadingOptions(std::vector<Option> options) {
  return withLogReadingOptions(std::move(options));
}

TraceOptions traceOptionsFrom(const Arguments& arguments) { return {tableOptionsFrom(arguments)}; }

Option fpsOption() { return {"--fps", "RATE", "Frames a second; the trace's own, or 60, unless given"}; }

Option fpsListOption() {
  return {"--fps", "RATES", "Frames a second, such as 60 or 30,60,144; the trace's own, or 60, unless given"};
}

std::optional<LoadedTrace> traceFrom(const Arguments& arguments, const Lookup& lookup) {
  if (!arguments.has("--trace")) return std::nullopt;
  return loadTrace(*arguments.text("--trace"), lookup, traceOptionsFrom(arguments));
}

std::optional<double> fpsFrom(const Arguments& arguments) { return arguments.number("--fps", kFpsBounds); }

std::vector<std::optional<double>> ratesFrom(const Arguments& arguments) {
  std::vector<std::optional<double>> rates;
  for (const std::string& rate : arguments.list("--fps")) rates.emplace_back(numberWithin("--fps", rate, kFpsBounds));
  if (rates.empty()) rates.emplace_back();
  return rates;
}

}  // namespace locosim
