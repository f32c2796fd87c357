#include "cli/metric_options.hpp"

#include "base/compose.hpp"
#include "io/metric_text.hpp"

namespace locosim {

Option metricsOption(std::string_view byDefault) {
  return {"--metrics", "A,B", compose("Names from `locosim list metrics`, or trace, feel or all; {}", byDefault)};
}

Metrics metricsFrom(const Arguments& arguments, const Metrics& byDefault) {
  const std::optional<std::string> names = arguments.text("--metrics");
  return names ? readOption("--metrics", *names, [&] { return metricsNamed(arguments.list("--metrics")); }) : byDefault;
}

}  // namespace locosim
