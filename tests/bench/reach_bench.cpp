// The cost of `reach`, for easy and for hard presets.
#include "bench/timing.hpp"

int main(int count, char** words) {
  using namespace locosim::bench;
  return runBenchmark(count, words, [](const Places& places) {
    for (const std::string option :
         {"--preset=default", "--set=multiJumps=2", "--preset=floaty", "--gap=6", "--set=gravity=0"})
      compareWithSweep(places, "reach", option, 0);
  });
}
