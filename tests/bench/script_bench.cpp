// Sweeps of each script on one thread, and their memory as the rows grow.
#include "bench/timing.hpp"

int main(int count, char** words) {
  using namespace locosim::bench;
  return runBenchmark(count, words, [](const Places& places) {
    constexpr double kFramesInAMinute = 3600;
    const auto sweep = [&](const std::string& preset, const std::string& varied, int rows) {
      return costOf({places.program, "sweep", "--preset", preset, "--trace", places.project + "/tests/data/minute.json",
                     "--vary", varied, "--samples", std::to_string(rows), "--metrics", "distance", "--threads", "1"});
    };
    const std::string smooth = places.project + "/tests/data/calibrate/smooth.lua";
    for (const auto& [preset, varied] : std::vector<std::pair<std::string, std::string>>{
             {smooth, "acceleration=3:12"},
             {places.project + "/docs/walkthrough/hero.lua", "acceleration=20:60"},
             {"quake3", "g_speed=200:400"},
             {"starter-assets", "SprintSpeed=4:8"},
             {"unreal", "MaxWalkSpeed=400:800"}}) {
      std::vector<double> seconds(5);
      for (double& each : seconds) each = sweep(preset, varied, 256).seconds;
      report("{:<16}{:>5.2f} million frames/s", preset.substr(preset.rfind('/') + 1),
             256 * kFramesInAMinute / median(seconds) / 1e6);
    }
    for (const int rows : {1000, 10000})
      report("{:>6} rows of smooth.lua: {:.1f} MB", rows, sweep(smooth, "acceleration=3:12", rows).megabytes);
  });
}
