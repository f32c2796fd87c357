// A recording from Unity's Input System as a trace. Events are applied as Unity applies them, and sampled by their
// times: frame markers are not frames.
#pragma once

#include "io/recording/controls.hpp"
#include "io/references.hpp"
#include "sim/trace/sampler.hpp"

namespace locosim {

/// `notes` hears of controls that were used but are not bound, and of events that Unity would have dropped. Throws
/// Error.
std::shared_ptr<const Timeline> readRecording(const Source& source, const RecordingOptions& options,
                                              const Notes& notes);

}  // namespace locosim
