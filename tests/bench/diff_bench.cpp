// diff on two files of a million frames, against the run that writes one; and check on suites of two sizes.
#include <fstream>

#include "bench/timing.hpp"
#include "io/files/paths.hpp"

namespace locosim::bench {
namespace {

constexpr int kRounds = 5;

/// Never at rest, so that few cells equal the one above.
constexpr const char* kMillionFrames = R"({"steps": [{"repeat": 2500, "steps": [
  {"frames": 200, "stickAngle": 0, "stickAngleTo": 360, "run": true},
  {"frames": 100, "stickAngle": 35, "stickAngleTo": -80, "run": true, "jump": true},
  {"frames": 100, "stickAngle": 100, "stickAngleTo": 170}]}]})";

void compare(const Places& places, const std::string& format) {
  const auto file = [&](const std::string& name) { return fmt::format("{}/{}.{}", places.scratch, name, format); };
  const auto write = [&](const std::string& name, const std::string& setting) {
    return costOf({places.program, "--trace", places.scratch + "/trace.json", "--set", setting, "-o", file(name)});
  };
  write("same", "turningDrag=28");
  write("retuned", "turningDrag=20");
  std::vector<double> runs;
  std::vector<double> equal;
  std::vector<double> unequal;
  double megabytes = 0;
  for (int round = 0; round < kRounds; ++round) {
    removeFile(file("golden"));  // or the run would be timed deleting the old one
    runs.push_back(write("golden", "turningDrag=28").seconds);
    const Cost same = costOf({places.program, "diff", file("golden"), file("same")});
    const Cost retuned = costOf({places.program, "diff", file("golden"), file("retuned")}, 1);
    equal.push_back(same.seconds);
    unequal.push_back(retuned.seconds);
    megabytes = std::max({megabytes, same.megabytes, retuned.megabytes});
  }
  report(
      "{:4}  run {:.2f} s; diff of equal files {:.2f} s = {:.2f} runs; after a retune {:.2f} s = {:.2f} runs; {:.0f} "
      "MB",
      format, median(runs), median(equal), median(equal) / median(runs), median(unequal),
      median(unequal) / median(runs), megabytes);
  for (const char* name : {"golden", "same", "retuned"}) removeFile(file(name));
}

/// Each case has a CSV trace and a golden of its own.
double secondsToCheck(const Places& places, int cases) {
  const std::string folder = fmt::format("{}/suite{}", places.scratch, cases);
  createFolder(folder);
  std::string suite = R"({"cases": [)";
  for (int i = 0; i < cases; ++i) {
    std::ofstream(fmt::format("{}/{}.csv", folder, i)) << "time,move_y\n0,1\n1,0\n";
    suite += fmt::format(R"({{"name": "{0}", "trace": "{0}.csv", "golden": "golden/{0}.csv"}},)", i);
  }
  std::ofstream(folder + "/suite.json") << suite << "]}";
  costOf({places.program, "check", folder + "/suite.json", "--update"});
  std::vector<double> seconds(kRounds);
  for (double& round : seconds) round = costOf({places.program, "check", folder + "/suite.json"}).seconds;
  return median(seconds);
}

void compareSuites(const Places& places) {
  const rlimit openFiles{256, 256};
  if (setrlimit(RLIMIT_NOFILE, &openFiles) != 0) fail("cannot limit the open files");
  const double small = secondsToCheck(places, 200);
  const double large = secondsToCheck(places, 2000);
  report("check, with 256 open files: 200 cases {:.2f} s; 2,000 cases {:.2f} s = {:.1f} times. The aim is about 10.",
         small, large, large / small);
}

void body(const Places& places) {
  compareSuites(places);
  std::ofstream(places.scratch + "/trace.json") << kMillionFrames;
  report("A million frames, median of {}. The aim is at most 3 runs, in under 64 MB.", kRounds);
  compare(places, "csv");
  compare(places, "json");
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) { return locosim::bench::runBenchmark(count, words, locosim::bench::body); }
