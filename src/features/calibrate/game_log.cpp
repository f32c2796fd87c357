#include "features/calibrate/game_log.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim::calibration {
namespace {

constexpr std::size_t kMostStatesNamed = 6;

bool isExcluded(const Frame& frame, const std::vector<Exclusion>& exclusions) {
  return std::any_of(exclusions.begin(), exclusions.end(), [&](const Exclusion& exclusion) {
    return exclusion.range.holds(exclusion.inSeconds ? frame.input.endTime : static_cast<double>(frame.number));
  });
}

void requireComparedRow(const GameLog& log, const std::string& name) {
  const auto anyRowIs = [&](RowUse use) {
    return std::any_of(log.rows.begin() + 1, log.rows.end(), [&](const LogRow& row) { return row.use == use; });
  };
  if (anyRowIs(RowUse::compared)) return;
  if (anyRowIs(RowUse::unmodelled)) {
    fail("{}: no frame is in a state that the model has; to ignore the state column, add --map state=", name);
  }
  if (anyRowIs(RowUse::excluded)) fail("{}: --exclude leaves no frame to compare; narrow it", name);
  fail("{}: it has one frame, which only sets the start; record at least two", name);
}

}  // namespace

double roundingOf(const GameLog& log) {
  for (const double parts : {1e1, 1e2, 1e3, 1e4, 1e5}) {
    const auto onGrid = [&](float value) { return static_cast<float>(std::round(value * parts) / parts) == value; };
    const auto rounded = [&](const LogRow& row) { return onGrid(row.velocity.x) && onGrid(row.velocity.z); };
    if (std::all_of(log.rows.begin(), log.rows.end(), rounded)) return 1 / parts;
  }
  return 0;
}

Exclusion parseExclusion(std::string_view text) {
  std::vector<std::string> ends = split(text, text.find(':') == std::string_view::npos ? '-' : ':');
  if (ends.size() == 1) ends.push_back(ends.front());
  const auto refuse = [] { fail("write frames as 120:180 or 120, or seconds as 2s:3.5s"); };
  if (ends.size() != 2 || (ends[0].empty() && ends[1].empty())) refuse();
  Exclusion exclusion{{}, ends[0].ends_with('s') || ends[1].ends_with('s')};
  const auto read = [&](std::string_view end, double& into) {
    if (end.empty()) return;
    const double number = parseNumber(end.ends_with('s') ? end.substr(0, end.size() - 1) : end).value_or(-1);
    if (number < 0 || (!exclusion.inSeconds && number != std::floor(number))) refuse();
    into = number;
  };
  read(ends[0], exclusion.range.low);
  read(ends[1], exclusion.range.high);
  if (exclusion.range.low > exclusion.range.high) fail("it ends before it begins; put the earlier end first");
  return exclusion;
}

GameLog readGameLog(const FrameLog& file, const Description& controller, const std::vector<Exclusion>& exclusions,
                    const Notes& notes) {
  file.requireInputs();
  file.require("vel_x");
  file.require("vel_z");
  GameLog log;
  log.has = {file.has("vel_y"), file.has("pos_y"), file.has("facing"), file.has("state"), file.has("grounded")};
  log.rows.reserve(file.frameCount());
  std::vector<std::string> otherStates;
  bool wasInOtherState = false;
  const std::unique_ptr<FrameLogReader> frames = file.read();
  while (const Frame* frame = frames->next()) {
    const bool inOtherState = log.has.state && !controller.has(frame->state);
    const RowUse use = isExcluded(*frame, exclusions)    ? RowUse::excluded
                       : inOtherState || wasInOtherState ? RowUse::unmodelled
                                                         : RowUse::compared;
    wasInOtherState = inOtherState;
    if (inOtherState && otherStates.size() < kMostStatesNamed) {
      const std::string name = inQuotes(nameOf(frame->state));
      if (std::count(otherStates.begin(), otherStates.end(), name) == 0) otherStates.push_back(name);
    }
    log.rawStick = log.rawStick || frame->input.rawStick;
    log.rows.push_back({frame->input,
                        rotationBy(frame->input.cameraYaw),
                        {frame->velX, frame->velZ},
                        frame->velY,
                        frame->posY,
                        frame->facing,
                        frame->state,
                        frame->grounded,
                        use,
                        frames->line()});
  }
  requireComparedRow(log, file.name());
  if (!otherStates.empty()) {
    notes(fmt::format("{}: left out the frames in states that the model lacks: {}", file.name(), join(otherStates)));
  }
  return log;
}

}  // namespace locosim::calibration
