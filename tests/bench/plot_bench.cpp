// What a plot of a long run costs, against writing the same run as CSV, and that memory and the file stay bounded.
#include <filesystem>
#include <fstream>

#include "timing.hpp"

namespace locosim::bench {
namespace {

void measurePlots(const Places& places) {
  const std::string trace = places.scratch + "/long.json";
  const std::string page = places.scratch + "/long.html";
  for (const int thousands : {36, 300, 1000, 10'000}) {
    std::ofstream(trace) << R"({"steps": [{"repeat": )" << thousands * 10 << R"(, "steps": [
        {"frames": 53, "stickAngle": 0, "stickAngleTo": 170, "jump": true},
        {"frames": 47, "move": [0, 1], "run": true, "cameraYawTo": 90}]}]})";
    const Cost plot = costOf({places.program, "plot", "--trace", trace, "-o", page});
    const Cost csv = costOf({places.program, "run", "--trace", trace});
    report("{} thousand frames: a page of {} kB in {:.2f} s and {:.0f} MB, {:.2f} times the time to write them as CSV",
           thousands, std::filesystem::file_size(page) / 1000, plot.seconds, plot.megabytes,
           plot.seconds / csv.seconds);
  }
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) { return locosim::bench::runBenchmark(count, words, locosim::bench::measurePlots); }
