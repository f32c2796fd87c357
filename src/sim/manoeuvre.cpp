#include "sim/manoeuvre.hpp"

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

Script scriptOf(Manoeuvre manoeuvre) {
  Script script;
  script.steps = stepsOf(manoeuvre);
  return script;
}

}  // namespace locosim
