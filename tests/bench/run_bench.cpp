// The main job: starting up, writing CSV, and memory over a long run.
#include <cstdio>
#include <fstream>

#include "bench/timing.hpp"
#include "io/frames/run_writer.hpp"
#include "io/trace_file.hpp"

namespace locosim::bench {
namespace {

void startUp(const Places& places) {
  std::vector<double> nothing;
  std::vector<double> job;
  for (int round = 0; round < 500; ++round) {
    nothing.push_back(costOf({"/bin/true"}).seconds);
    job.push_back(costOf({places.program, "--preset", "run.json", "--trace", "zigzag.json"}).seconds);
  }
  report("the main job takes {:.2f} ms, {:.1f} times /bin/true", 1000 * median(job), median(job) / median(nothing));
}

void longRun(const Places& places) {
  // A change of state on every frame is the hardest case for JSON, which lists them after the frames.
  const std::string trace = places.scratch + "/flicker.json";
  std::ofstream(trace) << R"({"steps": [{"repeat": 5e6, "steps": [{"frames": 1, "crouch": true}, {"frames": 1}]}]})";
  for (const char* format : {"csv", "json"}) {
    const Cost cost = costOf({places.program, "--trace", trace, "--format", format});
    report("10 million frames as {}: {:.1f} s, {:.1f} MB", format, cost.seconds, cost.megabytes);
  }
}

class Replay final : public FrameStream {
 public:
  explicit Replay(const std::vector<Frame>& frames) : frames_(frames) {}
  const Frame* next() override { return done_ < frames_.size() ? &frames_[done_++] : nullptr; }

 private:
  const std::vector<Frame>& frames_;
  std::size_t done_ = 0;
};

/// printf is spared the columns of words, and the simulation is timed for neither.
void writing(const Places& places) {
  const LoadedTrace trace = loadTrace(places.project + "/tests/data/minute.json");
  Run run({}, *trace.inputs, 1000);
  std::vector<Frame> frames;
  std::vector<double> numbers;
  while (const Frame* frame = run.next()) {
    frames.push_back(*frame);
    for (const Column* column : defaultColumns()) {
      if (column->kind == ColumnKind::number || column->kind == ColumnKind::angle)
        numbers.push_back(column->get(*frame));
    }
  }
  std::vector<double> ratios;
  for (int round = 0; round < 9; ++round) {
    const double theirs = secondsFor([&] {
      const FileHandle sink = openFile("/dev/null", "w");
      for (const double number : numbers) static_cast<void>(std::fprintf(sink.get(), "%.9g,", number));
    });
    ratios.push_back(theirs / secondsFor([&] {
                       Replay replay(frames);
                       Output output("/dev/null");
                       writeRunCsv(replay, {}, output);
                       output.commit();
                     }));
  }
  report("CSV is written {:.1f} times as fast as printf(\"%.9g\")", median(ratios));
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) {
  using namespace locosim::bench;
  return runBenchmark(count, words, [](const Places& places) {
    startUp(places);
    longRun(places);
    writing(places);
  });
}
