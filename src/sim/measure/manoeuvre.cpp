#include "sim/measure/manoeuvre.hpp"

namespace locosim {
namespace {

std::vector<Step> stepsOf(Manoeuvre manoeuvre) {
  constexpr double kRest = kPatience - kLeadIn;
  const Buttons run = manoeuvre.running ? button::run : 0;
  switch (manoeuvre.move) {
    case Move::start: return {Step::hold(kPatience, 0, 1, run)};
    case Move::stop: return {Step::hold(kPatience, 0, 0, run)};
    case Move::reverse: return {Step::hold(kPatience, 0, -1, run)};
    case Move::turn: return {Step::hold(kPatience, 1, 0, run)};
    case Move::jump: return {Step::hold(kPatience, 0, 1, run | button::jump)};
    case Move::hop: return {Step::hold(kLeadIn, 0, 0, button::jump), Step::hold(kRest, 0, 0)};
    case Move::release: return {Step::hold(kLeadIn, 0, 1, run), Step::hold(kPatience, 0, 1)};
    case Move::dash: return {Step::hold(kPatience, 0, 1, button::dash)};
    case Move::backflip:
      return {Step::hold(kLeadIn, 0, 0, button::crouch), Step::hold(kRest, 0, 0, button::crouch | button::jump)};
    case Move::glide: break;
  }
  Step offLedge = Step::hold(kPatience, 0, 1, button::glide);
  offLedge.floor = false;
  return {offLedge};
}

}  // namespace

StepTrace stepTraceOf(Manoeuvre manoeuvre) {
  StepTrace trace;
  trace.steps = stepsOf(manoeuvre);
  return trace;
}

bool applies(Manoeuvre manoeuvre, const Stats& stats) {
  if (manoeuvre.running && !respondsTo(stats, button::run)) return false;
  switch (manoeuvre.move) {
    case Move::turn: return !isSideOn(stats);
    case Move::jump:
    case Move::hop: return respondsTo(stats, button::jump);
    case Move::dash: return respondsTo(stats, button::dash);
    case Move::glide: return respondsTo(stats, button::glide);
    case Move::backflip: return stats.description().has(State::backflip);
    default: return true;
  }
}

}  // namespace locosim
