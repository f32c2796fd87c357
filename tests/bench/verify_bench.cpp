// How often verify and fit are wrong. It ignores the arguments that scripts/bench.sh gives it; by hand, it takes
// --verify LOGS, --fit LOGS and --from SEED.
#include <algorithm>
#include <ctime>
#include <iostream>
#include <string>

#include "base/format.hpp"
#include "features/calibrate/study.hpp"

namespace {

using namespace locosim;
using namespace locosim::test;

constexpr double kLogSeconds = 30;

std::string_view kindOf(std::uint64_t seed) { return kStudyLogs[seed % kStudyLogs.size()]; }

void studyVerify(std::uint64_t first, std::uint64_t logs) {
  struct Tally {
    int right = 0, alarms = 0, differing = 0, passes = 0;
  };
  std::array<Tally, kStudyLogs.size()> tallies;
  for (std::uint64_t seed = first; seed < first + logs; ++seed) {
    if (kindOf(seed) == "collisions") continue;
    Tally& tally = tallies[seed % kStudyLogs.size()];
    for (const Flaw flaw : {Flaw::none, Flaw::stat, Flaw::rule}) {
      const StudyCase made = studyCase(seed, flaw, kLogSeconds, 1);
      if (flaw != Flaw::none && !made.differs) continue;
      ++(made.differs ? tally.differing : tally.right);
      const calibration::Agreement agreement = verdictOn(made);
      if (agreement.passes() != made.differs) continue;
      ++(made.differs ? tally.passes : tally.alarms);
      fmt::print("  seed {} ({}): false {}", seed, kindOf(seed), made.differs ? "pass" : "alarm");
      for (const StatId stat : statsThatDiffer(made.game, made.preset))
        fmt::print(", {} {} for {}", stat->name, made.preset[stat], made.game[stat]);
      if (!agreement.stretches.empty()) fmt::print(" at frame {}", agreement.stretches.front().firstRow + 1);
      if (agreement.rival) fmt::print("; it names {}", agreement.rival->first->name);
      if (made.differs && agreement.groundUntold > 0) fmt::print("; it leaves out frames for their ground");
      if (made.differs && agreement.turnedLaunches > 0) fmt::print("; it warns of turned launches");
      if (made.differs && agreement.facingMisses > 0) fmt::print("; it warns of the facing");
      fmt::print("\n");
    }
  }
  for (std::size_t kind = 0; kind < tallies.size(); ++kind) {
    const Tally& tally = tallies[kind];
    if (tally.right == 0) continue;
    fmt::print("verify, {}: {} false alarms in {} true presets, {} false passes in {} that differ\n", kindOf(kind),
               tally.alarms, tally.right, tally.passes, tally.differing);
  }
}

void studyFit(std::uint64_t first, std::uint64_t logs) {
  constexpr std::array<std::string_view, 4> kStarts{"five wrong stats", "the defaults", "a rule that the model lacks",
                                                    "the true preset"};
  for (std::size_t start = 0; start < kStarts.size(); ++start) {
    int fits = 0, patching = 0, refused = 0, wrong = 0;
    std::size_t values = 0, withheld = 0;
    const std::clock_t began = std::clock();
    for (std::uint64_t seed = first; seed < first + logs; ++seed) {
      if (seed / kStudyLogs.size() % kStarts.size() != start) continue;
      StudyCase made = studyCase(seed, start == 0 ? Flaw::stat : start == 2 ? Flaw::rule : Flaw::none, kLogSeconds, 5);
      if (start == 1) made.preset = {};
      const calibration::Fit found = calibration::fit(made.log, made.preset, made.preset.ids(), {});
      const calibration::Patch patch = calibration::patchOf(found, made.preset, false);
      const std::vector<StatId> stats = wronglyPatched(found, made.preset, made.game);
      for (const StatId stat : stats) {
        fmt::print("  seed {} ({}): {} {} for {}\n", seed, kindOf(seed), stat->name, found.stats[stat],
                   made.game[stat]);
      }
      if (patch.refused && !(start == 2 && made.differs)) {
        fmt::print("  seed {} ({}): refused, with {} frames left\n", seed, kindOf(seed),
                   found.after.compared - found.after.matched);
      }
      ++fits;
      refused += patch.refused ? 1 : 0;
      wrong += stats.empty() ? 0 : 1;
      const auto changed = [&](StatId stat) { return found.stats[stat] != made.preset[stat]; };
      values += static_cast<std::size_t>(std::ranges::count_if(patch.stats, changed));
      patching += std::ranges::any_of(patch.stats, changed) ? 1 : 0;
      withheld += patch.refused ? 0 : patch.withheld.size();
    }
    fmt::print(
        "fit from {}: {} wrong patches in {} logs; {} refused, {} patched with {} values, {} withheld; {:.2f} s each\n",
        kStarts[start], wrong, fits, refused, patching, values, withheld,
        static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC / std::max(fits, 1));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const auto option = [&](std::string_view name, std::uint64_t otherwise) -> std::uint64_t {
    for (int i = 1; i + 1 < argc; ++i) {
      if (argv[i] == name) return std::stoull(argv[i + 1]);
    }
    return otherwise;
  };
  studyVerify(option("--from", 0), option("--verify", 600));
  studyFit(option("--from", 0), option("--fit", 120));
  return 0;

} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
