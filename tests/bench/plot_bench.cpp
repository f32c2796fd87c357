// What a plot of a long run costs, against writing the same run as CSV, and that neither memory nor the file grows.
#include <filesystem>
#include <fstream>

#include "timing.hpp"

namespace locosim::bench {
namespace {

void measurePlots(const Places& places) {
  const std::string trace = places.scratch + "/long.json";
  const std::string page = places.scratch + "/long.html";
  for (const int millions : {1, 10}) {
    std::ofstream(trace) << R"({"steps": [{"repeat": )" << millions * 10'000 << R"(, "steps": [
        {"frames": 53, "stickAngle": 0, "stickAngleTo": 170, "jump": true},
        {"frames": 47, "move": [0, 1], "run": true, "cameraYawTo": 90}]}]})";
    const Cost plot = costOf({places.program, "plot", "--trace", trace, "-o", page});
    const Cost csv = costOf({places.program, "run", "--trace", trace});
    report("{} million frames: a page of {} kB in {:.2f} s and {:.0f} MB, {:.2f} times the time to write them as CSV",
           millions, std::filesystem::file_size(page) / 1000, plot.seconds, plot.megabytes, plot.seconds / csv.seconds);
  }
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) { return locosim::bench::runBenchmark(count, words, locosim::bench::measurePlots); }
