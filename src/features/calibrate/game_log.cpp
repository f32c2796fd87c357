#include "features/calibrate/game_log.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/units.hpp"
#include "sim/log/ground.hpp"
#include "sim/play/abilities.hpp"
#include "sim/trace/trace.hpp"

namespace locosim::calibration {
namespace {

constexpr std::size_t kMostStatesNamed = 6;

bool isExcluded(const Frame& frame, const std::vector<Exclusion>& exclusions) {
  return std::any_of(exclusions.begin(), exclusions.end(), [&](const Exclusion& exclusion) {
    return exclusion.range.holds(exclusion.inSeconds ? frame.input.endTime : static_cast<double>(frame.number));
  });
}

/// The same for "roll", "Rolling", "ROLL_STATE" and "Hero.RollState".
std::string stemOf(State state) {
  const std::string_view name = nameOf(state);
  std::string stem = lowercase(name.substr(name.find_last_of(".:/") + 1));
  std::erase_if(stem, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  for (const std::string_view prefix : {"player", "state"}) {
    if (stem.size() > prefix.size() && stem.starts_with(prefix)) stem.erase(0, prefix.size());
  }
  for (const std::string_view suffix : {"state", "player", "ing", "e"}) {
    if (stem.size() > suffix.size() + 1 && stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
  }
  stem.erase(std::unique(stem.begin(), stem.end()), stem.end());
  return stem == "airdiv" ? "div" : stem;
}

/// The controller's state that a logged one stands for, if any.
std::optional<State> stateMeant(State logged, const Description& controller) {
  if (controller.has(logged)) return logged;
  for (const bool exactly : {true, false}) {
    for (const State state : controller.states) {
      if (exactly ? sameName(nameOf(state), nameOf(logged)) : stemOf(state) == stemOf(logged)) return state;
    }
  }
  return std::nullopt;
}

bool isOnGrid(float value, double parts) { return static_cast<float>(std::round(value * parts) / parts) == value; }

double roundingOf(const GameLog& log, Vec<float> LogRow::*vector) {
  constexpr std::size_t kTellingValues = 12;
  std::set<float> values;
  for (auto row = log.rows.begin(); row != log.rows.end() && values.size() < kTellingValues; ++row) {
    values.insert({std::fabs(((*row).*vector).x), std::fabs(((*row).*vector).z)});
  }
  if (values.size() < kTellingValues) return 0;
  for (const double parts : {1e1, 1e2, 1e3, 1e4, 1e5}) {
    const auto rounded = [&](const LogRow& row) {
      return isOnGrid((row.*vector).x, parts) && isOnGrid((row.*vector).z, parts);
    };
    if (std::all_of(log.rows.begin(), log.rows.end(), rounded)) return 1 / parts;
  }
  return 0;
}

double dtRoundingOf(const GameLog& log) {
  // Above this rate, a whole one may stand for another: 0.008 is 125 fps, or 120 rounded.
  constexpr double kPlainFps = 100;
  const float dt = log.rows.front().input.dt;
  const double fps = std::round(1 / static_cast<double>(dt));
  if (log.isSteady() && fps <= kPlainFps && static_cast<float>(1 / fps) == dt) return 0;
  for (const double parts : {1e3, 1e4, 1e5}) {
    if (std::ranges::all_of(log.rows, [&](const LogRow& row) { return isOnGrid(row.input.dt, parts); }))
      return 1 / parts;
  }
  return 0;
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

/// A recorder may write the column and leave every cell empty, which reads as "?".
bool namesStates(const FrameLog& file) {
  if (!file.has("state")) return false;
  const std::unique_ptr<FrameLogReader> frames = file.read();
  while (const Frame* frame = frames->next()) {
    if (nameOf(frame->state) != "?") return true;
  }
  return false;
}

}  // namespace

void GameLog::survey() {
  std::vector<VerticalSample> samples;
  for (const LogRow& row : rows) {
    samples.push_back({row.input.endTime, has.height ? row.height : row.verticalVelocity,
                       ((row.input.held | row.input.pressed) & button::jump) != 0});
  }
  const LoggedGround ground = groundOf(samples, has.height             ? GroundClue::height
                                                : has.verticalVelocity ? GroundClue::verticalVelocity
                                                                       : GroundClue::none);
  level = ground.level && (showsHeight() || !has.grounded);
  for (std::size_t row = 0; row < rows.size() && !has.grounded; ++row) {
    rows[row].grounded = ground.frames[row].grounded;
    rows[row].groundIsCertain = ground.frames[row].certain;
  }
  rounding = roundingOf(*this, &LogRow::velocity);
  positionRounding = static_cast<float>(std::max(rounding, roundingOf(*this, &LogRow::position)));
}

bool GameLog::isSteady() const {
  return std::ranges::all_of(rows, [&](const LogRow& row) { return row.input.dt == rows.front().input.dt; });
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

GameLog readGameLog(const FrameLog& file, const Stats& stats, const std::vector<Exclusion>& exclusions,
                    const Notes& notes) {
  file.requireInputs();
  file.require("vel_x");
  file.require("vel_z");
  GameLog log;
  log.has = {file.has("vel_y"),    file.has("pos_y"), file.has("facing"), namesStates(file),
             file.has("grounded"), file.has("pos_x"), file.has("pos_z")};
  log.speedUnit = Units::of(stats).name("m/s");
  log.rows.reserve(file.frameCount());
  std::vector<std::string> otherStates;
  std::map<State, std::optional<State>> meanings;
  bool wasInOtherState = false;
  const std::unique_ptr<FrameLogReader> frames = file.read();
  while (const Frame* frame = frames->next()) {
    if (!meanings.contains(frame->state)) meanings[frame->state] = stateMeant(frame->state, stats.description());
    const std::optional<State> state = meanings[frame->state];
    const bool inOtherState = log.has.state && !state;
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
                        log.has.state ? state.value_or(frame->state) : State::idle,
                        frame->grounded,
                        use,
                        frames->line(),
                        {frame->posX, frame->posZ}});
  }
  if (!file.has("vel_z") && std::ranges::any_of(log.rows, [](const LogRow& row) { return row.input.moveY != 0; }) &&
      !isSideOn(stats))
    fail("{}: it needs a vel_z column, since the preset is not side-on; add one, or name it with --map", file.name());
  requireComparedRow(log, file.name());
  if (log.rawStick) requireRawStickRange(stats);
  log.survey();
  if (file.has("dt") || file.has("time")) log.dtRounding = dtRoundingOf(log);
  if (!otherStates.empty()) {
    notes(fmt::format("{}: left out the frames in states that the model lacks: {}", file.name(), join(otherStates)));
  }
  return log;
}

}  // namespace locosim::calibration
