#include "cli/trace_options.hpp"

#include "cli/log_options.hpp"

namespace locosim {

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

Option fpsOption() { return {"--fps", "RATE", "Frames a second; the trace's own, or 60, unless given"}; }

Option fpsListOption() {
  return {"--fps", "RATES", "Frames a second, such as 60 or 30,60,144; the trace's own, or 60, unless given"};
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

}  // namespace locosim
