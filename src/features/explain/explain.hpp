// One frame, taken apart.
#pragma once

#include "features/commands.hpp"
#include "model/explanation.hpp"
#include "text/table.hpp"

namespace locosim::explaining {

struct ExplainedFrame {
  /// Plays the frame. The stats must outlive it.
  ExplainedFrame(std::string presetName, const Stats& preset, FrameToExplain which);

  std::string name;
  const Stats& stats;
  FrameToExplain frame;
  Explanation explanation;
  Body after;
  StepResult result;
};

std::string explanationText(const ExplainedFrame& explained, Paint paint);
std::string explanationJson(const ExplainedFrame& explained);

}  // namespace locosim::explaining
