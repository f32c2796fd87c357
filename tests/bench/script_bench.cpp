// Sweeps of each script on one thread, on lanes and in Lua, and their memory as the rows grow.
#include "bench/timing.hpp"

int main(int count, char** words) {
  using namespace locosim::bench;
  return runBenchmark(count, words, [](const Places& places) {
    struct Case {
      std::string preset;
      std::string first;
      std::string second;
    };
    const auto sweep = [&](const Case& one, int rows, bool onLanes) {
      std::vector<std::string> command{places.program, "sweep",
                                       "--preset",     one.preset,
                                       "--vary",       one.first,
                                       "--vary",       one.second,
                                       "--trace",      places.project + "/tests/data/minute.json",
                                       "--samples",    std::to_string(rows),
                                       "--metrics",    "peak_speed,distance,final_x,final_z",
                                       "--threads",    "1"};
      if (!onLanes) command.insert(command.end(), {"--isa", "scalar"});
      return costOf(command);
    };
    const auto millionsOfFrames = [&](const Case& one, int rows, bool onLanes) {
      constexpr double kFramesInAMinute = 3600;
      std::vector<double> seconds(5);
      for (double& each : seconds) each = sweep(one, rows, onLanes).seconds;
      return rows * kFramesInAMinute / median(seconds) / 1e6;
    };
    const Case smooth{places.project + "/tests/data/calibrate/smooth.lua", "acceleration=3:12", "run_speed=6:12"};
    for (const Case& one :
         std::vector<Case>{smooth,
                           {places.project + "/docs/walkthrough/hero.lua", "acceleration=20:60", "speed=4:9"},
                           {"starter-assets", "SprintSpeed=4:8", "SpeedChangeRate=5:15"},
                           {"unreal", "MaxAcceleration=1000:3000", "GroundFriction=4:12"},
                           {"quake3", "pm_accelerate=6:14", "pm_friction=4:8"}}) {
      const double onLanes = millionsOfFrames(one, 8192, true);
      const double inLua = millionsOfFrames(one, 64, false);
      report("{:<16}{:>4.0f} million frames/s on lanes, {:.2f} in Lua: {:.0f} times",
             one.preset.substr(one.preset.rfind('/') + 1), onLanes, inLua, onLanes / inLua);
    }
    for (const int rows : {10'000, 1'000'000})
      report("{:>7} rows of smooth.lua: {:.1f} MB", rows, sweep(smooth, rows, true).megabytes);
  });
}
