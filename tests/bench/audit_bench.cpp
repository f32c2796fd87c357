// The cost of a whole audit, for each kind of preset.
#include "bench/timing.hpp"

int main(int count, char** words) {
  using namespace locosim::bench;
  return runBenchmark(count, words, [](const Places& places) {
    for (const std::string preset :
         {"default", "repaired", "tight", "heavy", "floaty", "icy", "starter-assets", "quake3", "unreal"})
      compareWithSweep(places, "audit", "--preset=" + preset, 1);
  });
}
