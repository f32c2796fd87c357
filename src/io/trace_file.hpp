// Any trace, told apart by its content.
#pragma once

#include "io/references.hpp"
#include "io/table/table_options.hpp"
#include "io/unity/bindings.hpp"
#include "sim/input_source.hpp"

namespace locosim {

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
