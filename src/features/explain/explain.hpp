// One frame, taken apart.
#pragma once

#include "features/commands.hpp"
#include "io/preset_file.hpp"
#include "model/explanation.hpp"
#include "text/table.hpp"

namespace locosim::explaining {

struct ExplainedFrame {
  /// Plays the frame.
  ExplainedFrame(const LoadedPreset& preset, FrameToExplain which);

  std::string name;
  std::string title;
  Stats stats;
  FrameToExplain frame;
  Explanation explanation;
  Body after;
  StepResult result;
};

std::string explanationText(const ExplainedFrame& explained, Paint paint);
std::string explanationJson(const ExplainedFrame& explained);

}  // namespace locosim::explaining
