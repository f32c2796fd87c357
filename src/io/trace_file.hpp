// Any trace, told apart by its content.
#pragma once

#include "io/frames/frame_rows.hpp"
#include "io/recording/controls.hpp"
#include "io/references.hpp"
#include "sim/trace/sampler.hpp"
#include "sim/trace/trace.hpp"

namespace locosim {

// A table as a trace: a frame log if it has dt, and otherwise a timeline. Both are streamed.

/// Checks every row now. Throws Error, naming the line.
std::shared_ptr<const Timeline> readTableTrace(const FrameFile& file, const Notes& notes);

struct LoadedTrace {
  std::string name;  ///< Its own, or else its file's.
  std::string description;
  std::shared_ptr<const InputSource> inputs;
};

/// How to read the formats that do not say it all themselves.
struct TraceOptions {
  TableOptions table;
  RecordingOptions recording;
};

/// A built-in or a file. Throws Error.
LoadedTrace loadTrace(const std::string& reference, const Lookup& lookup = {}, const TraceOptions& options = {});
LoadedTrace readTrace(const Located& file, const Notes& notes, const TraceOptions& options = {});

}  // namespace locosim
