#include "cli/game_log_options.hpp"
#include "cli/output_options.hpp"
#include "cli/preset_options.hpp"
#include "io/files/output.hpp"
#include "report/verify_report.hpp"

namespace locosim {
namespace {

constexpr std::uint64_t kStretchesShown = 10;

Formats verifyFormats() { return {Format::text, Format::json}; }

Exit runVerify(const Arguments& arguments) {
  const LoadedPreset preset = presetFrom(arguments);
  const float tolerance = logToleranceFrom(arguments).value_or(kDefaultLogTolerance);
  const std::uint64_t shown = arguments.count("--stretches", 0, 1e9).value_or(kStretchesShown);
  const GameLog log = gameLogFrom(arguments);
  const Destination to = destinationFrom(arguments, verifyFormats());
  const Agreement agreement = agreementOf(preset.stats, log, {tolerance});
  const VerifyReport report{preset.name, preset.stats, log, agreement, adviseOnRules(preset.stats, log, agreement)};
  writeWholeFile(to.path, to.format == Format::json ? verifyJson(report) : verifyText(report, shown, to.paint));
  return agreement.stretches.empty() ? Exit::done : Exit::answerIsNo;
}

}  // namespace

Command verifyCommand() {
  return {"verify",
          "Check that a preset moves as your game did in a log",
          "Each frame is predicted from the logged frame before it, so errors do not pile up. One frame beyond the "
          "tolerance gives exit status 1. The log needs dt, the inputs, vel_x and vel_z; vel_y, state and grounded are "
          "used if they are there.",
          withLogReadingOptions({
              required(logOption()),
              presetOption(),
              setOption(),
              logToleranceOption("0.001 unless given"),
              excludeOption(),
              {"--stretches", "N", "Describe this many stretches that do not match; 10 unless given, and all in JSON"},
              formatOption(verifyFormats()),
              outputOption(),
          }),
          {"locosim verify --preset PlayerStats.asset --log play.csv",
           "locosim verify --preset hero.json --log play.csv --exclude 1200:1320 --exclude 41s:44.5s",
           "locosim verify --log play.csv --raw-stick --tolerance 0.01"},
          runVerify};
}

}  // namespace locosim
