// The cost of a whole audit, beside a sweep of 32,768 presets over a minute of play. Both run on one thread.
#include "bench/timing.hpp"

namespace locosim::bench {
namespace {

constexpr int kRounds = 5;

void compareWithSweep(const Places& places) {
  const std::vector<std::string> sweep{places.program,
                                       "sweep",
                                       "--trace=" + places.project + "/tests/data/minute.json",
                                       "--vary=runningTurningDrag=5:36.75:0.25",
                                       "--vary=runningAcceleration=8:23.9375:0.0625",
                                       "--metrics=peak_speed,distance,final_x,final_z",
                                       "--threads=1"};
  for (const std::string preset :
       {"default", "repaired", "tight", "heavy", "floaty", "icy", "starter-assets", "quake3", "unreal"}) {
    std::vector<double> seconds;
    std::vector<double> ratios;
    for (int round = 0; round < kRounds; ++round) {
      seconds.push_back(costOf({places.program, "audit", "--preset", preset, "--threads=1"}, 1).seconds);
      ratios.push_back(seconds.back() / costOf(sweep).seconds);
    }
    report("audit of {}: {:.2f} s, {:.1f}x the sweep", preset, median(seconds), median(ratios));
  }
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) {
  return locosim::bench::runBenchmark(count, words, locosim::bench::compareWithSweep);
}
