// Reads any bytes as a table: as a trace, and as a game's log.
#include <cmath>

#include "checks.hpp"
#include "io/log_metrics.hpp"
#include "io/table_trace.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locosim;
  using namespace locosim::fuzz;
  const Source source = fileOf({data, data + size}).source;
  TableOptions options;
  if (source.head(2) == "ms") addMapping(options, "dt=ms/1000");

  std::shared_ptr<const Timeline> trace;
  if (accepts([&] { trace = readTableTrace(source, options, takeNote); })) checkTimeline(*trace);

  accepts([&] {
    const std::shared_ptr<const FrameLog> log = FrameLog::open(source, options, takeNote);
    const Metrics metrics = traceMetrics();
    const std::vector<double> values = measureLog(*log, metrics);
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      require(std::isfinite(values[i]) != columnsLacking(*log, *metrics[i]).has_value(), "a log's metrics are finite");
    }
  });
  return 0;
}
