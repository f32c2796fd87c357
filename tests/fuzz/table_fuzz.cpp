// Reads any bytes as frames, in a table or in JSON: as a trace, as a game's log and as a saved run.
#include <cmath>

#include "checks.hpp"
#include "io/frames/frame_log.hpp"
#include "io/trace_file.hpp"
#include "sim/log/feel.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locosim;
  using namespace locosim::fuzz;
  const Source source = fileOf({data, data + size}).source;
  TableOptions options;
  if (source.head(2) == "ms") addMapping(options, "dt=ms/1000");
  if (source.head(3) == "POS") {
    for (const char* mapping : {"time=#2", "move_y=3", "pos_x=#4.x", "pos_z=#4.z"}) addMapping(options, mapping);
  }
  options.fps = kDefaultFps;
  FrameFile file{source, options, nullptr};
  if (!accepts([&] { file = FrameFile::open(source, options, "frames"); })) return 0;

  std::shared_ptr<const Timeline> trace;
  if (accepts([&] { trace = readTableTrace(file, takeNote); })) checkTimeline(*trace);

  accepts([&] {
    const std::shared_ptr<const FrameLog> log = FrameLog::open(file, takeNote);
    CompletedLog frames(*log, {.fromStart = true});
    const Totals<float> totals = totalsOfRun(frames);
    for (const Metric* metric : metricsKnownFrom(frames.columns())) {
      require(std::isfinite(metric->ofRun(totals)), "a log's metrics are finite");
    }
    CompletedLog again(*log, {.fromStart = true, .maxSpeed = 100});
    const LogFeel feel(again, again.columns());
    for (const Metric* metric : logFeelMetrics()) {
      require(feel.of(*metric).count == 0 || std::isfinite(feel.of(*metric).value), "the feel that is found is finite");
    }
  });

  accepts([&] {
    Frame frame;
    for (FrameRows rows(file, RowCells::asSaved); rows.next();) rows.read(frame);
  });
  return 0;
}
