#include "cli/game_log_options.hpp"

#include "base/compose.hpp"
#include "cli/console.hpp"

namespace locosim {

Option excludeOption() {
  return repeatable({"--exclude", "FROM:TO", "Leave out these frames, as in 120:180, or seconds, as in 2s:3.5s"});
}

Option logToleranceOption(std::string_view byDefault) {
  return {"--tolerance", "M/S", compose("How far each axis of the velocity may be off; {}", byDefault)};
}

GameLog gameLogFrom(const Arguments& arguments) {
  std::vector<Exclusion> exclusions;
  for (const std::string& text : arguments.list("--exclude")) {
    exclusions.push_back(readOption("--exclude", text, [&] { return parseExclusion(text); }));
  }
  return readGameLog(*logFrom(arguments), exclusions, note);
}

std::optional<float> logToleranceFrom(const Arguments& arguments) {
  const std::optional<double> tolerance = arguments.number("--tolerance", kNotNegative);
  return tolerance ? std::optional(static_cast<float>(*tolerance)) : std::nullopt;
}

}  // namespace locosim
