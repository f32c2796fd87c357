// The cost of `reach`, beside a sweep of 32,768 presets over a minute of play. Both run on one thread.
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
  for (const std::string option :
       {"--preset=default", "--set=multiJumps=2", "--preset=floaty", "--gap=6", "--set=gravity=0"}) {
    std::vector<double> seconds;
    std::vector<double> ratios;
    for (int round = 0; round < kRounds; ++round) {
      seconds.push_back(costOf({places.program, "reach", option, "--threads=1"}).seconds);
      ratios.push_back(seconds.back() / costOf(sweep).seconds);
    }
    report("reach {}: {:.2f} s, {:.1f}x the sweep", option, median(seconds), median(ratios));
  }
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) {
  return locosim::bench::runBenchmark(count, words, locosim::bench::compareWithSweep);
}
